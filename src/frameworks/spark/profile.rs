//! What the rest of the program knows about Spark.

use std::rc::Rc;

use crate::frameworks::profile::{Capabilities, Profile, TaskShape};
use crate::model::{SparkSpec, Work};
use crate::units::{ResourceRequest, Time};

impl Profile for Rc<SparkSpec> {
    fn capabilities(&self) -> Capabilities {
        Capabilities {
            workers_exit_with_scheduler: true,
            sizes_executors_by_offer: true,
            ..Capabilities::default()
        }
    }

    fn task_shapes<'a>(
        &'a self,
        _work: &'a [Rc<Work>],
        next_need: &'a ResourceRequest,
    ) -> Vec<TaskShape<'a>> {
        let executor = TaskShape::new(Time::ZERO, next_need, |agent| {
            self.constraints.admit(&agent.attributes)
        });
        vec![executor]
    }
}
