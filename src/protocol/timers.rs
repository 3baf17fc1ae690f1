//! The timers that each actor sets for itself.

use super::{Actor, TaskState, ToMaster};
use crate::units::{AgentId, Duration, ExecutorId, FrameworkId, OfferId, SchedulerId, TaskId};

#[derive(Clone, Debug)]
pub enum Timer {
    Master(MasterTimer),
    Allocator(AllocatorTimer),
    Pinger(PingerTimer),
    Agent(AgentId, AgentTimer),
    Driver(SchedulerId, DriverTimer),
}

impl Timer {
    pub fn owner(&self) -> Actor {
        match self {
            Self::Master(_) => Actor::Master,
            Self::Allocator(_) => Actor::Allocator,
            Self::Pinger(_) => Actor::Pinger,
            Self::Agent(agent, _) => Actor::Agent(*agent),
            Self::Driver(scheduler, _) => Actor::Scheduler(*scheduler),
        }
    }
}

#[derive(Clone, Debug)]
pub enum MasterTimer {
    /// The agents that a new master knows only from the registry have had their time.
    ReregistrationTimeout,
    /// A rate limiter lets a message out.
    Released {
        limiter: usize,
        message: Box<ToMaster>,
    },
    OfferTimeout(OfferId),
    /// Stale unless the framework's driver is still the one at `address`.
    FailoverTimeout {
        framework: FrameworkId,
        address: u32,
    },
}

#[derive(Clone, Debug)]
pub enum AllocatorTimer {
    /// The allocation interval has passed.
    Tick,
}

#[derive(Clone, Debug)]
pub enum PingerTimer {
    /// The wait for a pong is over. `round` tells one watch of an agent from the next.
    Timeout { agent: AgentId, round: u64 },
}

#[derive(Clone, Debug)]
pub enum AgentTimer {
    Start,
    /// Send a registration, and try again within `backoff`.
    Register {
        round: u32,
        backoff: Duration,
    },
    /// Stale unless exactly this many pings have been heard.
    PingTimeout(u64),
    ExecutorRegistered(ExecutorId),
    /// It has exited at its start, or has not registered in time.
    ExecutorFailed {
        executor: ExecutorId,
        timed_out: bool,
    },
    /// Stale unless the executor has been given exactly `tasks_given` tasks.
    ExecutorIdle {
        executor: ExecutorId,
        tasks_given: u64,
    },
    /// The task's process exits, by itself or after a signal.
    TaskExited {
        task: TaskId,
        state: TaskState,
    },
    TaskConnects(TaskId),
    /// The scheduler that the task hosts has booted.
    HostedReady(TaskId),
    /// Stale unless the task's updates have been sent exactly `sends` times.
    ResendUpdate {
        task: TaskId,
        sends: u32,
        waited: Duration,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum DriverTimer {
    /// A SUBSCRIBE has had no answer. `round` tells one search for a master from the next.
    RetrySubscribe { round: u32, backoff: Duration },
    /// A timer that dies with the scheduler's process, which `incarnation` names.
    Process {
        incarnation: u32,
        timer: ProcessTimer,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum ProcessTimer {
    /// One or more of the scenario's jobs are due.
    Work,
    /// The scheduler's own, by its token.
    Scheduler(u64),
    /// Stale once the driver has looked for a master again.
    Reconcile(u32),
    GiveUpOn(TaskId),
    /// The offer thread is through with its batch.
    OffersConsidered,
}
