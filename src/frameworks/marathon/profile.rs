//! What the rest of the program knows about Marathon.

use std::rc::Rc;

use super::Marathon;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::common::constraint_counts::admits_first_task;
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::profile::{Capabilities, Profile, TaskShape};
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
            let first_wanted = app.sizes.iter().find(|(_, instances)| *instances > 0);
            if let Some(&(from, _)) = first_wanted {
                shapes.push(TaskShape::new(from, &app.need, |agent| {
                    admits_first_task(&app.constraints, agent)
                }));
            }
        }
        shapes
    }

    fn services(&self) -> &[App] {
        &self.apps
    }
}
