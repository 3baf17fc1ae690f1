//! What the rest of the program knows about Jenkins.

use std::rc::Rc;

use super::Jenkins;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::profile::{Capabilities, Profile, TaskShape};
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
}
