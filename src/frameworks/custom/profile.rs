//! What the rest of the program knows about the custom scheduler.

use std::rc::Rc;

use super::Custom;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::common::constraint_counts::admits_first_task;
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::profile::{Capabilities, Profile, Tactic, TaskShape};
use crate::model::{CustomSpec, Placement, RevivePolicy, Work};
use crate::units::ResourceRequest;

impl Profile for Rc<CustomSpec> {
    fn new_scheduler(&self, setup: &SchedulerSetup) -> Box<dyn AnyScheduler> {
        boxed(Custom::new(self.clone(), setup))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            stores_state: self.stores_state,
            ..Capabilities::default()
        }
    }

    fn task_shapes<'a>(
        &'a self,
        work: &'a [Rc<Work>],
        _next_need: &'a ResourceRequest,
    ) -> Vec<TaskShape<'a>> {
        let mut shapes = Vec::new();
        for work in work {
            for stage in work.stages.iter().filter(|stage| stage.tasks > 0) {
                let mut shape = TaskShape::new(work.at, &stage.need, |agent| {
                    admits_first_task(&work.constraints, agent)
                });
                if work.gang {
                    shape.gang_size = stage.tasks;
                    shape.max_per_agent = self.tasks_per_offer;
                }
                shapes.push(shape);
            }
        }
        shapes
    }

    fn settings_for(&self, tactic: Tactic) -> Vec<String> {
        match tactic {
            Tactic::SuppressWhenIdle => vec![
                CustomSpec::SUPPRESS_WHEN_IDLE.assign(true),
                CustomSpec::REVIVE.assign(RevivePolicy::OnNewWork),
            ],
            Tactic::RefuseLongWhenIdle => vec![
                CustomSpec::IDLE_REFUSE_SECONDS.assign("1hrs"),
                CustomSpec::REVIVE.assign(RevivePolicy::OnNewWork),
            ],
            Tactic::HoldNoOffers => vec![CustomSpec::HOLD.assign("0secs")],
            Tactic::HoldOffersBriefly => vec![
                CustomSpec::HOLD.assign("5secs"),
                CustomSpec::HOLD_JITTER.assign("2secs"),
                CustomSpec::DECLINE_REFUSE_SECONDS.assign("30secs"),
            ],
            Tactic::HoldAndMergeOffers => vec![
                CustomSpec::HOLD.assign("forever"),
                CustomSpec::MERGE_OFFERS.assign(true),
            ],
            Tactic::OneTaskPerOffer => vec![
                CustomSpec::TASKS_PER_OFFER.assign(1),
                CustomSpec::ACCEPT_REFUSE_SECONDS.assign(0),
            ],
            Tactic::PackTightly => vec![CustomSpec::PLACEMENT.assign(Placement::BestFit)],
            Tactic::ShortFailoverTimeout => vec![CustomSpec::FAILOVER_TIMEOUT.assign("20secs")],
            _ => Vec::new(),
        }
    }
}
