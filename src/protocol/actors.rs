//! The actors of a run, the processes that they live in, and the signals that act on a process.

use std::slice;

use crate::units::{AgentId, Duration, SchedulerId};

/// Something with a mailbox, which handles one thing at a time, like a libprocess `Process`.
///
/// The master, the allocator and the pinger share one operating-system process: they die together,
/// and messages between them do not cross the network. Each agent and each scheduler is an
/// operating-system process of its own. The script has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Actor {
    /// Mesos's `Master`.
    Master,
    /// Mesos's `HierarchicalAllocatorProcess`.
    Allocator,
    /// The master's health checks, which stand for one `SlaveObserver` for each agent. They have
    /// their own mailbox, so a swamped master keeps its agents.
    Pinger,
    /// Performs the scenario's events. It is no part of Mesos.
    Script,
    /// Mesos's `Slave`.
    Agent(AgentId),
    /// A framework's scheduler together with its driver, Mesos's `SchedulerProcess`.
    Scheduler(SchedulerId),
}

impl Actor {
    /// The agent's id, if this is an agent.
    pub fn agent(self) -> Option<AgentId> {
        if let Self::Agent(agent) = self {
            Some(agent)
        } else {
            None
        }
    }

    /// The scheduler's id, if this is a scheduler.
    pub fn scheduler(self) -> Option<SchedulerId> {
        if let Self::Scheduler(scheduler) = self {
            Some(scheduler)
        } else {
            None
        }
    }

    /// The actor that stands for the whole process that this one lives in.
    pub fn process(self) -> Self {
        match self {
            Self::Master | Self::Allocator | Self::Pinger => Self::Master,
            Self::Script | Self::Agent(_) | Self::Scheduler(_) => self,
        }
    }

    /// The actors that live in the process that this one stands for, itself included. Call this on
    /// the result of [`process`](Self::process).
    pub fn actors_in_process(&self) -> &[Self] {
        if *self == Self::Master {
            &[Self::Master, Self::Allocator, Self::Pinger]
        } else {
            slice::from_ref(self)
        }
    }

    /// Whether its mailbox stays open after a crash. A scheduler's does, because its next process
    /// may be started by a message.
    pub fn receives_while_down(self) -> bool {
        matches!(self, Self::Scheduler(_))
    }
}

/// Something that happens to a whole process. It acts at once, however full the mailbox is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// The process dies, and boots again after `down_for`, which may be forever.
    Crash { how: Crash, down_for: Duration },
    /// The process has been down so long that others give up on it: ZooKeeper ends a master's
    /// session, or an agent's executors pass its `--recovery_timeout`.
    ///
    /// It is ignored if the process has since booted or crashed again.
    Expire,
    /// The process starts again. This is ignored if it has since started or crashed again.
    Boot,
}

/// How a process dies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crash {
    /// Only the process dies, so its sockets close.
    Process,
    /// The machine goes too, so an agent's socket stays open and none of its tasks survives.
    PowerOff,
    /// The master's mailbox has reached the scenario's limit.
    OutOfMemory,
}
