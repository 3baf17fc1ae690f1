//! What the rest of the program knows about Spark.

use std::rc::Rc;

use super::Spark;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::log_wording::LogEvent;
use crate::frameworks::profile::{Capabilities, Profile};
use crate::frameworks::tactics::{Change, Release, Tactic, WorkloadTactic};
use crate::model::{SparkConf, SparkSpec, Workload};
use crate::protocol::Reason;
use crate::units::{Catalog, ResourceKind, Version};

/// The first release whose backend reads `spark.executor.cores`, runs several executors on an
/// agent, and declines for long once it has all its cores.
const SPARK_2: Version = Version(2, 0, 0);

/// The first release that can ask for GPUs, and declares the capability if it does.
const ASKS_FOR_GPUS: Version = Version(2, 1, 0);

impl Profile for Rc<SparkSpec> {
    fn new_scheduler(&self, _setup: &SchedulerSetup) -> Box<dyn AnyScheduler> {
        boxed(Spark::new(self.clone()))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            workers_exit_with_scheduler: true,
            sizes_executors_by_offer: true,
            worker_noun: Some("executor"),
            ..Capabilities::default()
        }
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

    fn settings_for(&self, tactic: Tactic) -> Change {
        let release = Release::new(SparkSpec::VERSION, self.version);
        let has_maximum = self.cores_max < u64::MAX;
        let changed = match tactic {
            Tactic::SizeExecutors { agent_cores } => release.at_least(SPARK_2).set(
                SparkConf::EXECUTOR_CORES,
                even_executor_cores(self, agent_cores),
            ),
            Tactic::ShareAgentsAmongExecutors => release
                .at_least(SPARK_2)
                .set(SparkSpec::ONE_EXECUTOR_PER_AGENT, false),
            Tactic::RefuseLongWhenIdle if has_maximum && self.refuse_at_cores_max.is_none() => {
                release
                    .at_least(SPARK_2)
                    .set(SparkSpec::LONG_DECLINE_AT_CORES_MAX, true)
            }
            Tactic::ForgetAgentFailures => release.set(SparkSpec::AGENT_FAILURE_EXPIRY, "30secs"),
            Tactic::NeverBarAgents => release.set(SparkSpec::MAX_AGENT_FAILURES, 1_000_000),
            Tactic::UnlimitedExecutors if self.dynamic.is_some() => {
                release.set(SparkConf::DYNAMIC_ALLOCATION_MAX_EXECUTORS, "none")
            }
            Tactic::DoubleCores if has_maximum => {
                let one_executor = self.executor_cores.unwrap_or(self.task_cpus);
                release.set(SparkConf::CORES_MAX, (self.cores_max * 2).max(one_executor))
            }
            Tactic::CapCores(cores) => release.set(SparkConf::CORES_MAX, cores),
            Tactic::DeclareGpus => release
                .at_least(ASKS_FOR_GPUS)
                .set(SparkConf::MESOS_GPUS_MAX, 1),
            Tactic::AnyAttributes => release.set(SparkConf::MESOS_CONSTRAINTS, "none"),
            Tactic::ShortFailoverTimeout => {
                release.set(SparkConf::MESOS_DRIVER_FAILOVER_TIMEOUT, 20)
            }
            _ => release,
        };
        changed.into_change()
    }

    /// Every job runs in the same executors, so it is those that ask for less.
    fn settings_for_workload(
        &self,
        _workload: Workload,
        tactic: &WorkloadTactic,
        _catalog: &Catalog,
    ) -> Vec<String> {
        let WorkloadTactic::AskForLess { kind, by } = *tactic else {
            return Vec::new();
        };
        let allowed = self.smallest_executor().scalars.get(kind) - by;
        match kind {
            ResourceKind::CPUS if allowed.floor() > 0 => {
                vec![SparkConf::EXECUTOR_CORES.assign(allowed.floor())]
            }
            ResourceKind::MEM => match self.heap_within(allowed) {
                0 => Vec::new(),
                heap => vec![SparkConf::EXECUTOR_MEMORY.assign(format!("{heap}m"))],
            },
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

/// The largest size of executor that fits twice on the largest agent and divides
/// `spark.cores.max`. With no such maximum, the size divides that agent's cores.
fn even_executor_cores(spec: &SparkSpec, agent_cores: u64) -> u64 {
    let has_maximum = spec.cores_max < u64::MAX;
    let to_divide = if has_maximum {
        spec.cores_max
    } else {
        agent_cores
    };
    let size = (1..=agent_cores / 2)
        .rev()
        .find(|size| to_divide.is_multiple_of(*size));
    size.unwrap_or(1)
}
