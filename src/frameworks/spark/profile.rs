//! What the rest of the program knows about Spark.

use std::rc::Rc;

use super::Spark;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::log_wording::LogEvent;
use crate::frameworks::profile::{Capabilities, Profile, Tactic, TaskShape};
use crate::model::{SparkConf, SparkSpec, Work};
use crate::protocol::Reason;
use crate::units::{ResourceRequest, Time, Version};

/// The first release whose backend reads `spark.executor.cores`.
const SIZES_EXECUTORS: Version = Version(2, 0, 0);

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
            self.constraints.admits(&agent.attributes)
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

    fn declared_needs(&self) -> Vec<ResourceRequest> {
        vec![self.smallest_executor()]
    }

    fn settings_for(&self, tactic: Tactic) -> Vec<String> {
        match tactic {
            Tactic::SizeExecutors { agent_cores } => {
                vec![executor_cores_setting(self, agent_cores)]
            }
            Tactic::UpgradeAndSizeExecutors { agent_cores } if self.version < SIZES_EXECUTORS => {
                vec![
                    SparkSpec::VERSION.assign("2.0"),
                    executor_cores_setting(self, agent_cores),
                ]
            }
            Tactic::ForgetAgentFailures => vec![SparkSpec::AGENT_FAILURE_EXPIRY.assign("30secs")],
            Tactic::UnlimitedExecutors => {
                vec![SparkConf::DYNAMIC_ALLOCATION_MAX_EXECUTORS.assign("none")]
            }
            Tactic::ShortFailoverTimeout => {
                vec![SparkConf::MESOS_DRIVER_FAILOVER_TIMEOUT.assign(20)]
            }
            _ => Vec::new(),
        }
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

/// Sets `spark.executor.cores` to the largest size that fits twice on the largest agent and divides
/// `spark.cores.max`. With no such maximum, the size divides that agent's cores.
fn executor_cores_setting(spec: &SparkSpec, agent_cores: u64) -> String {
    let has_maximum = spec.cores_max < u64::MAX;
    let to_divide = if has_maximum {
        spec.cores_max
    } else {
        agent_cores
    };
    let size = (1..=agent_cores / 2)
        .rev()
        .find(|size| to_divide.is_multiple_of(*size));
    SparkConf::EXECUTOR_CORES.assign(size.unwrap_or(1))
}
