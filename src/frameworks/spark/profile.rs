//! What the rest of the program knows about Spark.

use std::rc::Rc;

use super::Spark;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::log_wording::LogEvent;
use crate::frameworks::profile::{Capabilities, Profile, TaskShape};
use crate::model::{SparkSpec, Work};
use crate::protocol::Reason;
use crate::units::{ResourceRequest, Time};

impl Profile for Rc<SparkSpec> {
    fn new_scheduler(&self, _setup: &SchedulerSetup) -> Box<dyn AnyScheduler> {
        boxed(Spark::new(self.clone()))
    }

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

    fn log_lines(&self, event: LogEvent) -> Vec<String> {
        let mut messages = vec![log_message(event)];
        // The launch never happened, so no executor has registered under that number.
        if let LogEvent::StatusUpdate(update) = event
            && update.reason == Some(Reason::InvalidOffers)
        {
            let number = update.task.number;
            messages.push(format!("Asked to remove non-existent executor {number}"));
        }
        let with_logger = |message| format!("MesosCoarseGrainedSchedulerBackend: {message}");
        messages.into_iter().map(with_logger).collect()
    }
}

/// The event in Spark's words. An executor has the number of its Mesos task.
fn log_message(event: LogEvent) -> String {
    match event {
        LogEvent::AgentLost { agent_id } => format!("Mesos slave lost: {agent_id}"),
        LogEvent::WorkerConnected(task) => format!("Registered executor with ID {}", task.number),
        LogEvent::WorkerGone(task) => format!("Disabling executor {}", task.number),
        LogEvent::Launching { task, agent_name } => {
            format!("Launching Mesos task {} on {agent_name}", task.number)
        }
        LogEvent::Killing(task) => format!("Requesting to kill executor(s) {}", task.number),
        LogEvent::StatusUpdate(update) => {
            let state = update.state.name();
            format!("Mesos task {} is now {state}", update.task.number)
        }
    }
}
