//! What actors report. Nothing in a run may depend on who is listening.

use super::RoleChange;
use super::{
    Actor, Call, Decision, DriverError, Envelope, Interest, Message, Offer, Reason, StatusUpdate,
    Subscription, TaskInfo, TaskState,
};
use crate::units::{
    AgentId, Duration, ExecutorId, FrameworkId, OfferId, ResourceRequest, Resources, RoleId,
    SchedulerId, Shortfall, TaskId, Time,
};
use std::rc::Rc;

pub trait Observer {
    /// Whether it wants every step of each allocation, which is slow.
    fn interest(&self) -> Option<Interest> {
        None
    }

    /// An actor takes a message from its mailbox. The facts that follow are what it does with it.
    fn handling(&mut self, _now: Time, _envelope: &Envelope) {}

    fn fact(&mut self, now: Time, fact: &Fact<'_>);
}

impl Observer for () {
    fn fact(&mut self, _: Time, _: &Fact<'_>) {}
}

impl<T: Observer + ?Sized> Observer for &mut T {
    fn interest(&self) -> Option<Interest> {
        (**self).interest()
    }

    fn handling(&mut self, now: Time, envelope: &Envelope) {
        (**self).handling(now, envelope);
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        (**self).fact(now, fact);
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn interest(&self) -> Option<Interest> {
        self.0.interest().or(self.1.interest())
    }

    fn handling(&mut self, now: Time, envelope: &Envelope) {
        self.0.handling(now, envelope);
        self.1.handling(now, envelope);
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        self.0.fact(now, fact);
        self.1.fact(now, fact);
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Fact<'a> {
    /// A mailbox has grown or shrunk. `oldest` is when the message now at its head arrived.
    Backlog {
        actor: Actor,
        depth: usize,
        oldest: Time,
    },
    /// A message leaves one process for another.
    MessageSent(&'a Message),
    MessageLost {
        sender: Actor,
        message: &'a Message,
        why: LossReason,
    },
    /// One of the scenario's events acts on these.
    Scripted {
        event: usize,
        targets: &'a [Actor],
    },
    MasterCrashed,
    MasterElected,
    Decided(Decision<'a>),
    AllocationRan {
        cause: AllocationTrigger,
        agents: usize,
        grants: usize,
        is_full: bool,
    },
    /// How many filters each scheduler has in force, as of a periodic allocation.
    FiltersCounted(&'a [u64]),

    /// The master has admitted the agent, with these resources.
    AgentAdded {
        agent: AgentId,
        total: &'a Resources,
    },
    /// The allocator has applied a new weight or quota.
    RoleChanged {
        role: RoleId,
        change: &'a RoleChange,
    },
    /// It is not offered while it is disconnected or drained.
    AgentActive(AgentId, bool),
    /// It is marked unreachable, or the master that knew it has died.
    AgentRemoved {
        agent: AgentId,
        is_unreachable: bool,
    },
    SubscribeSent(SchedulerId),
    DriverRegistered(FrameworkId),
    SubscribeReceived(Subscription),
    Subscribed {
        framework: FrameworkId,
        address: u32,
        outcome: SubscribeOutcome,
    },
    ErrorSent {
        scheduler: SchedulerId,
        address: u32,
        error: DriverError,
    },
    FrameworkDisconnected {
        framework: FrameworkId,
        failover_timeout: Duration,
    },
    FrameworkRemoved(FrameworkId),
    /// The master acts on a call. For an ACCEPT or a DECLINE, `agent` is that of its offers.
    CallProcessed {
        framework: FrameworkId,
        call: &'a Call,
        agent: Option<AgentId>,
    },
    /// The call named an offer that is no longer outstanding.
    StaleOffer {
        call: &'a Call,
        offer: OfferId,
    },
    OffersSent {
        framework: FrameworkId,
        offers: &'a [Offer],
    },
    OfferEnded {
        offer: &'a Offer,
        fate: OfferFate,
    },
    TaskLaunched {
        task: &'a TaskInfo,
        new_executor: bool,
    },
    /// The master books resources to a task or an executor.
    ResourcesUsed {
        framework: FrameworkId,
        agent: AgentId,
        resources: &'a Resources,
    },
    ResourcesFreed {
        framework: FrameworkId,
        agent: AgentId,
        resources: &'a Resources,
    },
    UpdateReceived(StatusUpdate),
    UpdateForwarded(StatusUpdate),

    /// The truth about a task, whether or not its framework ever hears of it.
    TaskChanged {
        task: TaskId,
        agent: AgentId,
        from: Option<TaskState>,
        to: TaskState,
        reason: Option<Reason>,
    },
    /// An agent has received the task.
    TaskArrived {
        task: TaskId,
        agent: AgentId,
    },
    /// Mesos declares the task over without having seen it end. It may well be running.
    TaskWrittenOff(StatusUpdate),
    /// A scheduler has decided to launch the task, and counts it from now on.
    TaskRequested {
        task: TaskId,
        agent: AgentId,
    },
    /// A scheduler, or its driver, has decided to kill the task.
    KillRequested {
        task: TaskId,
        reason: KillReason,
    },
    /// A scheduler stops counting the task: it has been told of its end, or has lost its memory.
    TaskReleased(TaskId),
    /// A scheduler's callback is given the update.
    UpdateHeard(StatusUpdate),
    /// An agent sends an update, for the first time or again.
    UpdateSent {
        update: StatusUpdate,
        again: bool,
    },
    ExecutorStarted {
        executor: ExecutorId,
        agent: AgentId,
        label: &'a Rc<str>,
        resources: &'a Resources,
        is_shared: bool,
    },
    ExecutorChanged {
        executor: ExecutorId,
        state: ExecutorState,
    },
    /// Just before it is reported terminated.
    ExecutorEnded {
        executor: ExecutorId,
        why: ExecutorEndReason,
    },
    /// How many pieces of work it is running.
    ExecutorLoad {
        executor: ExecutorId,
        load: u64,
    },

    WorkArrived {
        scheduler: SchedulerId,
        label: &'a str,
        count: u64,
    },
    WorkStarted {
        scheduler: SchedulerId,
        label: &'a str,
        waited: Duration,
    },
    WorkFinished {
        scheduler: SchedulerId,
        label: &'a str,
    },
    /// The framework's queue, what it would ask of Mesos next, and how many of those.
    Demand {
        scheduler: SchedulerId,
        waiting: u64,
        next: Option<&'a ResourceRequest>,
        wanted: u64,
        barred_agents: u64,
        /// A process that has died may have stored its queue, but can take no offer.
        is_down: bool,
    },
    /// A scheduler's callback is given this many offers.
    OffersConsidered {
        scheduler: SchedulerId,
        count: usize,
    },
    /// The framework's own reason for not using an offer.
    Refused {
        scheduler: SchedulerId,
        why: DeclineReason,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LossReason {
    /// By the scenario's event with this index.
    Event(usize),
    ReceiverDown,
}

/// What the master made of a SUBSCRIBE.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SubscribeOutcome {
    Registered,
    /// A duplicate with no id, which only gets the reply once more.
    Duplicate,
    /// Taken for a new driver: its offers are discarded without a word.
    FailedOver,
    /// The same driver, back after losing the master: its offers are rescinded.
    Reregistered,
}

/// Why an allocation ran.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AllocationTrigger {
    Interval,
    AgentAdded(AgentId),
    FrameworkAdded(FrameworkId),
    Revived(FrameworkId),
    RoleChanged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfferFate {
    Accepted,
    Declined,
    /// Taken back, and the framework told.
    Rescinded,
    /// Taken back without a word.
    Discarded,
}

impl OfferFate {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Declined => "declined",
            Self::Rescinded => "rescinded",
            Self::Discarded => "discarded",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutorState {
    Registering,
    Running,
    Terminating,
    Terminated,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeclineReason {
    NothingToRun,
    TooSmall(Shortfall),
    Constraints,
    /// Launches are held back after a failure, or by a throttle.
    BackingOff,
    CoresAtMax {
        counted: u64,
        most: u64,
    },
    ExecutorsAtLimit {
        counted: u64,
        limit: u64,
    },
    AgentBarred,
    AgentHasExecutor,
    GangIncomplete,
    AwaitingPreferredAgent,
    HoldEnded,
}

/// Why a framework kills one of its own tasks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KillReason {
    /// Spark's dynamic allocation found the executor idle for too long.
    DynamicAllocation,
    /// A worker process had nothing to do for too long.
    Idle,
    /// Its app now wants fewer instances.
    ScaledDown,
    /// It did not start within the launch timeout.
    LaunchTimedOut,
    /// The scheduler had given it up for lost, and then heard that it was alive.
    GivenUpForLost,
}

/// Why an executor ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExecutorEndReason {
    TaskFinished,
    TaskFailed,
    Killed,
    Drained,
    FrameworkShutDown,
    AgentShutDown,
    AgentCrashed,
    AgentStayedDown,
    FailedAtStart,
    NeverRegistered,
    Idle,
}
