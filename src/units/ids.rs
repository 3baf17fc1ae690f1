//! The ids of agents, frameworks, roles, offers, tasks and executors.
//!
//! Mesos's ids are strings. Ours are small numbers, and the logs spell them as Mesos would.

use serde::{Deserialize, Serialize};

/// Declares ids that are positions in a list.
macro_rules! index_ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

index_ids! {
    /// An agent's position in the scenario, which lists agents in natural order of name.
    AgentId;
    /// A framework's position in the scenario.
    ///
    /// This names the scheduler for the whole run. It may register with the master several times,
    /// and get another [`FrameworkId`] each time.
    SchedulerId;
    /// A role's position in the [`Catalog`](super::Catalog).
    RoleId;
    /// A workload's position among its framework's apps, or among its entries of `work`.
    WorkloadIndex;
}

/// Something that a user wants to run: a service, or the jobs of one entry of `work`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WorkloadId {
    pub scheduler: SchedulerId,
    pub index: WorkloadIndex,
}

/// Whose a task, a booking or a sample is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Owner {
    pub scheduler: SchedulerId,
    /// This is unset for what serves the whole framework, such as a worker process or an offer.
    pub workload: Option<WorkloadIndex>,
}

impl From<SchedulerId> for Owner {
    fn from(scheduler: SchedulerId) -> Self {
        Self {
            scheduler,
            workload: None,
        }
    }
}

impl From<WorkloadId> for Owner {
    fn from(id: WorkloadId) -> Self {
        Self {
            scheduler: id.scheduler,
            workload: Some(id.index),
        }
    }
}

impl Owner {
    pub fn workload_id(self) -> Option<WorkloadId> {
        Some(WorkloadId {
            scheduler: self.scheduler,
            index: self.workload?,
        })
    }
}

/// One arrival of an entry of `work`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JobId {
    pub workload: WorkloadId,
    /// The jobs of one workload are numbered from 1, in order of arrival.
    pub number: u64,
}

impl RoleId {
    /// The default role, `*`. As the owner of resources, it means that they are unreserved.
    pub const ANY: Self = Self(0);
}

/// One registration of a scheduler with the master, like Mesos's `FrameworkID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FrameworkId {
    /// Registrations are numbered across the cluster, in order of arrival.
    pub number: u32,
    pub scheduler: SchedulerId,
}

impl FrameworkId {
    pub fn index(self) -> usize {
        self.number as usize
    }
}

/// Offers are numbered in the order that they are made, and no number is used twice in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OfferId(pub u64);

impl From<u64> for OfferId {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl From<OfferId> for u64 {
    fn from(id: OfferId) -> Self {
        id.0
    }
}

/// Names a task. Each framework numbers its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TaskId {
    pub framework: FrameworkId,
    pub number: u64,
}

/// Names an executor. It has the number of the task that it was started for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExecutorId {
    pub framework: FrameworkId,
    pub number: u64,
}

impl ExecutorId {
    /// The id of the executor that is started for this task.
    pub fn for_task(task: TaskId) -> Self {
        Self {
            framework: task.framework,
            number: task.number,
        }
    }

    /// The task that this executor was started for. A command executor runs no other.
    pub fn first_task(self) -> TaskId {
        TaskId {
            framework: self.framework,
            number: self.number,
        }
    }
}
