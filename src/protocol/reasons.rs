//! The causes and outcomes that [facts](super::Fact) carry.
//!
//! Mesos has no such types. They record what an actor knew when it acted, so that an explanation
//! never has to guess.

use crate::units::{AgentId, FrameworkId, Shortfall};

/// Why a message was lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LossReason {
    /// The scenario's event at this position dropped it, or partitioned the network.
    Event(usize),
    /// Its receiver was down, or had restarted since it was sent.
    ReceiverDown,
}

/// What the master made of a SUBSCRIBE.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SubscribeOutcome {
    /// It is the framework's first subscription with this master.
    Registered,
    /// It repeats an earlier one that had no id, and only gets the reply once more.
    Duplicate,
    /// It is taken to be from a new driver, so the framework's offers are discarded.
    FailedOver,
    /// The same driver is back after losing the master, so the framework's offers are rescinded.
    Reregistered,
}

/// Why an allocation ran.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AllocationTrigger {
    /// The allocation interval has passed.
    Interval,
    /// An agent has been added. The run covers only that agent.
    AgentAdded(AgentId),
    /// A framework has been added or activated.
    FrameworkAdded(FrameworkId),
    /// A framework has sent a REVIVE.
    Revived(FrameworkId),
    /// A weight or a quota has changed.
    RoleChanged,
    /// The maintenance schedule has changed.
    ScheduleChanged,
}

/// How an offer ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfferFate {
    /// An ACCEPT with at least one task or other operation used it.
    Accepted,
    /// A DECLINE, or an ACCEPT with neither tasks nor other operations, gave it back.
    Declined,
    /// The master took it back and told the framework, as `Master::rescindOffer` does.
    Rescinded,
    /// The master took it back without telling the framework, as `Master::discardOffer` does.
    Discarded,
}

impl OfferFate {
    /// The word for it in output.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Declined => "declined",
            Self::Rescinded => "rescinded",
            Self::Discarded => "discarded",
        }
    }
}

/// Why a scheduler did not use an offer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeclineReason {
    /// It has no work waiting.
    NothingToRun,
    /// The offer lacks this much for the next task.
    TooSmall(Shortfall),
    /// The agent fails the work's placement constraints.
    Constraints,
    /// Launches are held back after a failure, or by a throttle.
    BackingOff,
    /// Spark counts so many cores as its own that it may take no more under `spark.cores.max`.
    CoresAtMax { counted: u64, max: u64 },
    /// Spark counts as many executors as it wants.
    ExecutorsAtLimit { counted: u64, limit: u64 },
    /// The scheduler refuses to use this agent, after failures on it.
    AgentBarred,
    /// The scheduler runs one executor on each agent, and has one here.
    AgentHasExecutor,
    /// The tasks of a gang start together, and the offers at hand do not fit them all.
    GangIncomplete,
    /// The work prefers another agent, and is still willing to wait for it.
    AwaitingPreferredAgent,
    /// The scheduler has held the offer for as long as it holds any.
    HoldEnded,
    /// The agent's window of maintenance is near, or has begun.
    Maintenance,
    /// The offer has GPUs, and the work needs none.
    ScarceGpus,
    /// The work has a volume, and the offer does not hold it.
    NotItsVolume,
    /// The offer is for another role than the work's.
    OtherRole,
    /// A waiting task would have fitted, and a script or a player chose not to launch it.
    PassedOver,
}

/// Why a framework kills one of its own tasks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KillReason {
    /// Spark's dynamic allocation found the executor idle for too long.
    DynamicAllocation,
    /// A worker process had nothing to do for too long.
    Idle,
    /// The task's app wants fewer instances.
    ScaledDown,
    /// A deployment replaces the task by one of a new release.
    Replaced,
    /// The task has failed too many health checks.
    Unhealthy,
    /// The task did not start within the launch timeout.
    LaunchTimedOut,
    /// The scheduler had given the task up for lost, and then heard that it was alive.
    GivenUpForLost,
    /// The framework's script asked for it.
    Script,
}

/// Why an executor ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExecutorEndReason {
    /// Its task finished.
    TaskFinished,
    /// Its task failed.
    TaskFailed,
    /// Its task was killed on request.
    Killed,
    /// An operator drained its agent.
    Drained,
    /// The master shut its framework down on this agent.
    FrameworkShutDown,
    /// The master would not have its agent back with what it ran, or its machine was taken down.
    AgentShutDown,
    /// Its agent lost power, or crashed and its framework does not checkpoint.
    AgentCrashed,
    /// Its agent stayed down for longer than `--recovery_timeout`.
    AgentStayedDown,
    /// It exited before it had registered.
    FailedAtStart,
    /// It did not register within `--executor_registration_timeout`.
    NeverRegistered,
    /// It is a shared executor, and had no task for its idle timeout.
    Idle,
}
