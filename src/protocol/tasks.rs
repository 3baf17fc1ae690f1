//! What a framework asks Mesos to run.

use std::rc::Rc;

use super::{Grant, Offer};
use crate::units::{
    AgentId, Duration, ExecutorId, IdMap, Resources, RoleId, SchedulerId, TaskId, WorkloadIndex,
};

/// Mesos's `TaskInfo`. In place of a command, it says what that command would do.
#[derive(Clone, Debug)]
pub struct TaskInfo {
    pub id: TaskId,
    pub agent: AgentId,
    pub shape: Rc<TaskShape>,
    /// How long it runs if nothing kills it. This may be forever.
    pub run_for: Duration,
    /// Whether it then ends as failed rather than finished.
    pub fails: bool,
    /// The shared executor that runs it. Without one, it gets a command executor of its own.
    pub executor: Option<Box<ExecutorInfo>>,
    /// The scheduler that runs inside this task, if there is one.
    pub hosts: Option<SchedulerId>,
    /// How long it must have been running before it passes a check. This may be forever.
    pub startup_time: Duration,
}

/// The part of a [`TaskInfo`] that the tasks of one workload usually have in common.
///
/// The agent, the master and the ledger each keep a record of every task, and every snapshot copies
/// those. The records point to a shape, which [`TaskShapes`] lets thousands of them share.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TaskShape {
    pub role: RoleId,
    /// The name of the work or app that it belongs to.
    pub label: Rc<str>,
    /// The workload that it runs. A worker process has none, since it serves them all.
    pub workload: Option<WorkloadIndex>,
    pub resources: Resources,
    /// If it is a worker process, how long after its start it calls its scheduler directly.
    pub connects_after: Option<Duration>,
    /// The health check that its executor runs.
    pub health_check: Option<Box<HealthCheck>>,
}

impl TaskShape {
    /// The shape of a task that uses `resources` out of the offer, with every other field unset.
    pub fn from_offer(offer: &Offer, label: Rc<str>, resources: Resources) -> Self {
        Self {
            role: offer.role,
            label,
            workload: None,
            resources,
            connects_after: None,
            health_check: None,
        }
    }
}

/// The shape of the last task of each of one framework's workloads.
#[derive(Clone, Debug, Default)]
pub struct TaskShapes {
    latest: IdMap<Option<WorkloadIndex>, Rc<TaskShape>>,
}

impl TaskShapes {
    /// Returns the workload's last shape if that is the same, and otherwise keeps this one.
    pub fn share(&mut self, shape: TaskShape) -> Rc<TaskShape> {
        if let Some(latest) = self.latest.get(&shape.workload)
            && **latest == shape
        {
            return Rc::clone(latest);
        }
        let shape = Rc::new(shape);
        self.latest.insert(shape.workload, Rc::clone(&shape));
        shape
    }
}

/// Mesos's `HealthCheck`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HealthCheck {
    /// The wait before the first check.
    pub delay: Duration,
    pub interval: Duration,
    /// Failures within this time of the task's start do not count.
    pub grace_period: Duration,
    /// The executor kills the task at this many failures, unless it is 0.
    pub consecutive_failures: u64,
}

/// A request that a scheduler makes straight to one of its tasks, to see whether it answers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Probe {
    /// A health check, with the number of the round that it belongs to.
    Health(u64),
    Readiness,
}

/// The task that a scheduler's process runs in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HostTask {
    pub task: TaskId,
    pub agent: AgentId,
}

/// Mesos's `ExecutorInfo`, for an executor that several tasks share.
#[derive(Clone, Debug)]
pub struct ExecutorInfo {
    pub id: ExecutorId,
    /// Its own resources, which are taken from the offer only if it has to be started.
    pub resources: Resources,
    /// How long it stays once it has no task.
    pub idle_timeout: Duration,
}

impl TaskInfo {
    /// A task that runs on the offer's agent until it is killed.
    pub fn from_offer(offer: &Offer, number: u64, shape: Rc<TaskShape>) -> Self {
        Self {
            id: TaskId {
                framework: offer.framework,
                number,
            },
            agent: offer.agent,
            shape,
            run_for: Duration::FOREVER,
            fails: false,
            executor: None,
            hosts: None,
            startup_time: Duration::ZERO,
        }
    }

    /// Books the resources of its shared executor to its framework and role on its agent.
    pub fn executor_booking(&self, executor: &ExecutorInfo) -> Grant {
        Grant {
            framework: self.id.framework,
            agent: self.agent,
            role: self.shape.role,
            resources: executor.resources.clone(),
        }
    }

    /// The executor that runs it, whether shared or its own.
    pub fn executor_id(&self) -> ExecutorId {
        match &self.executor {
            Some(shared) => shared.id,
            None => ExecutorId::for_task(self.id),
        }
    }
}
