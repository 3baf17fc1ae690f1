//! What the rest of the program knows about Jenkins.

use std::rc::Rc;

use super::Jenkins;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::profile::{Capabilities, Profile, Tactic, TaskShape};
use crate::model::{JenkinsSpec, Work};
use crate::units::{ResourceRequest, Time};

impl Profile for Rc<JenkinsSpec> {
    fn new_scheduler(&self, _setup: &SchedulerSetup) -> Box<dyn AnyScheduler> {
        boxed(Jenkins::new(self.clone()))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    fn task_shapes<'a>(
        &'a self,
        _work: &'a [Rc<Work>],
        next_need: &'a ResourceRequest,
    ) -> Vec<TaskShape<'a>> {
        let build_agent = TaskShape::new(Time::ZERO, next_need, |agent| {
            self.admits(&agent.attributes)
        });
        vec![build_agent]
    }

    fn settings_for(&self, tactic: Tactic) -> Vec<String> {
        match tactic {
            Tactic::SuppressWhenIdle => vec![JenkinsSpec::SUPPRESS_WHEN_IDLE.assign(true)],
            Tactic::RefuseLongWhenIdle => vec![
                JenkinsSpec::IDLE_DECLINE.assign("1hrs"),
                JenkinsSpec::REVIVE_ON_REQUEST.assign(true),
            ],
            _ => Vec::new(),
        }
    }
}
