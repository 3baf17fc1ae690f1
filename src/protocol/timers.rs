//! The timers that each actor sets for itself, as libprocess's `delay` does.
//!
//! A timer is never taken out of the event queue by its owner. Instead it carries enough for the
//! owner to tell that it has gone *stale*, and each case below says when that is. The engine asks
//! `Cluster::is_cancelled` when the timer is due, and a stale one is not an event. A live one
//! waits in the mailbox like a message, so its owner checks it again before acting on it.
//!
//! A timer also dies with its owner's process, unless [`Payload::outlives_process`] says otherwise.
//!
//! [`Payload::outlives_process`]: super::Payload::outlives_process

use super::{Actor, DriverPid, Incarnation, RegistrationRound, TaskState, ToMaster, WatchRound};
use crate::units::{AgentId, Duration, ExecutorId, FrameworkId, OfferId, SchedulerId, TaskId};

/// A timer together with its owner.
#[derive(Clone, Debug)]
pub enum Timer {
    Master(MasterTimer),
    Allocator(AllocatorTimer),
    Pinger(PingerTimer),
    Agent(AgentId, AgentTimer),
    Driver(SchedulerId, DriverTimer),
}

impl Timer {
    /// The actor that handles it.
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

/// The master's timers.
#[derive(Clone, Debug)]
pub enum MasterTimer {
    /// The agents that a new master knows only from the registry have had their time to register:
    /// `Master::recoveredSlavesTimeout`. It is never stale.
    ReregistrationTimeout,
    /// A rate limiter lets out a message that it has held back: `Master::throttled`. It is never
    /// stale.
    Throttled {
        /// The limiter's position among the scenario's rate limits.
        limiter: usize,
        message: Box<ToMaster>,
    },
    /// An offer has gone unanswered for `--offer_timeout`: `Master::offerTimeout`.
    ///
    /// Stale once the offer has ended in any other way.
    OfferTimeout(OfferId),
    /// A disconnected framework has had its time to come back: `Master::frameworkFailoverTimeout`.
    ///
    /// Stale unless the framework is still disconnected, and this is still its latest driver.
    FailoverTimeout {
        framework: FrameworkId,
        pid: DriverPid,
    },
}

/// The allocator's timers.
#[derive(Clone, Debug)]
pub enum AllocatorTimer {
    /// `--allocation_interval` has passed since the last periodic run ended. It is never stale.
    Tick,
    /// A new allocator has waited as long as it will for the agents to come back. It is never stale.
    RecoveryTimeout,
}

/// The timers of the master's health checks.
#[derive(Clone, Debug)]
pub enum PingerTimer {
    /// The wait for a pong is over, and the next ping is due: `SlaveObserver::timeout`.
    ///
    /// Stale once the agent has been given up on, or has registered again.
    Timeout { agent: AgentId, round: WatchRound },
}

/// An agent's timers. Executors and tasks are not actors, so what they do is a timer here too.
#[derive(Clone, Debug)]
pub enum AgentTimer {
    /// The agent's process starts for the first time. It is never stale.
    Start,
    /// A registration is due: `Slave::doReliableRegistration`.
    ///
    /// Stale once the agent is registered, has no master, or has begun another round.
    Register {
        round: RegistrationRound,
        /// The attempt after this one comes within this time.
        backoff: Duration,
    },
    /// No ping has come for so long that the agent registers again: `Slave::pingTimeout`.
    ///
    /// It holds the number of times that the agent had heard from its master, by a ping or an
    /// answer to a registration. It is stale once that number has risen.
    PingTimeout(u64),
    /// An executor has started, and calls its agent: `Slave::registerExecutor`.
    ///
    /// Stale unless the executor is still registering.
    ExecutorRegistered(ExecutorId),
    /// An executor has exited at its start (`Slave::executorTerminated`), or has not registered in
    /// time (`Slave::registerExecutorTimeout`).
    ///
    /// Stale unless the executor is still registering.
    ExecutorFailed {
        executor: ExecutorId,
        /// Whether it has not registered in time, rather than exited.
        timed_out: bool,
    },
    /// A shared executor has had no task for its idle timeout, and exits.
    ///
    /// Stale once the executor has ended, or has been given another task.
    ExecutorIdle {
        executor: ExecutorId,
        /// How many tasks it had been given when it fell idle.
        tasks_given: u64,
    },
    /// A task's process exits, by itself or after a signal.
    ///
    /// Stale unless the task is still running.
    TaskExited { task: TaskId, state: TaskState },
    /// The worker process in a task has started up, and calls its scheduler.
    ///
    /// Stale unless the task is still running.
    WorkerConnects(TaskId),
    /// The scheduler that a task hosts has booted.
    ///
    /// Stale unless the task is still running.
    HostedSchedulerBooted(TaskId),
    /// An executor checks its task's health: `HealthCheckerProcess::performSingleCheck`.
    ///
    /// Stale unless the task is still running.
    HealthCheck {
        task: TaskId,
        /// How many failures have been counted so far.
        failures: u64,
    },
    /// A status update has not been acknowledged: `TaskStatusUpdateManagerProcess::timeout`.
    ///
    /// Stale once an update of the task has been sent or acknowledged since, and while the agent is
    /// not registered.
    ResendUpdate {
        task: TaskId,
        /// How many sends and acknowledgements the task's stream had seen when this was set.
        version: u32,
        /// How long this timer was set for. The next wait is twice as long.
        waited: Duration,
    },
}

/// The timers of a scheduler's process.
#[derive(Clone, Copy, Debug)]
pub enum DriverTimer {
    /// A SUBSCRIBE has had no answer: `SchedulerProcess::doReliableRegistration`.
    ///
    /// Stale once the driver is no longer subscribing, or has begun another round.
    RetrySubscribe {
        round: RegistrationRound,
        /// The attempt after this one comes within this time.
        backoff: Duration,
    },
    /// A timer of the scheduler's own code, rather than of Mesos's driver.
    ///
    /// Stale once the process that set it has ended.
    Process {
        incarnation: Incarnation,
        timer: ProcessTimer,
    },
}

/// The timers that die with a scheduler's process. Unless a case says more, only that makes it
/// stale.
#[derive(Clone, Copy, Debug)]
pub enum ProcessTimer {
    /// One or more of the scenario's jobs are due.
    WorkDue,
    /// A timer that the scheduler set, by its token. Stale once the scheduler has cancelled it.
    Scheduler(u64),
    /// It is time to ask the master about the framework's tasks.
    ///
    /// Stale unless the driver is subscribed, and has not looked for a master since this round.
    Reconcile(RegistrationRound),
    /// The scheduler has waited as long as it will for news of this task.
    GiveUpOn(TaskId),
    /// The offer thread is through with its batch.
    OffersConsidered,
}
