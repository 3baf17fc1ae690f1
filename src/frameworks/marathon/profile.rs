//! What the rest of the program knows about Marathon.

use std::rc::Rc;

use super::Marathon;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::common::constraint_counts::admits_first_task;
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::profile::{Capabilities, Profile, Tactic, TaskShape};
use crate::model::{App, MarathonSpec, Work};
use crate::units::ResourceRequest;

impl Profile for Rc<MarathonSpec> {
    fn new_scheduler(&self, setup: &SchedulerSetup) -> Box<dyn AnyScheduler> {
        boxed(Marathon::new(self.clone(), setup))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            stores_state: true,
            runs_services: true,
            ..Capabilities::default()
        }
    }

    fn task_shapes<'a>(
        &'a self,
        _work: &'a [Rc<Work>],
        _next_need: &'a ResourceRequest,
    ) -> Vec<TaskShape<'a>> {
        let mut shapes = Vec::new();
        for app in &self.apps {
            let first_wanted = app.scalings.iter().find(|scaling| scaling.instances > 0);
            if let Some(scaling) = first_wanted {
                shapes.push(TaskShape::new(scaling.at, &app.need, |agent| {
                    admits_first_task(&app.constraints, agent)
                }));
            }
        }
        shapes
    }

    fn services(&self) -> &[App] {
        &self.apps
    }

    fn declared_needs(&self) -> Vec<ResourceRequest> {
        self.apps.iter().map(|app| app.need.clone()).collect()
    }

    fn settings_for(&self, tactic: Tactic) -> Vec<String> {
        match tactic {
            Tactic::SuppressWhenIdle => vec![MarathonSpec::SUPPRESS_OFFERS.assign(true)],
            Tactic::RefuseLongWhenIdle => vec![
                MarathonSpec::DECLINE_OFFER_DURATION.assign("2mins"),
                MarathonSpec::REVIVE_OFFERS_FOR_NEW_APPS.assign(true),
            ],
            Tactic::ShortFailoverTimeout => vec![MarathonSpec::FAILOVER_TIMEOUT.assign("20secs")],
            _ => Vec::new(),
        }
    }
}
