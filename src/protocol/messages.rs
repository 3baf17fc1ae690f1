//! What one actor sends to another, or to itself as the next step of some work.
//!
//! There is one enum for each kind of receiver. Some cases stand for a protobuf message that
//! crosses the network, and the others for a libprocess dispatch or for news from outside Mesos.
//! [`Message::kind`] tells them apart.

use std::rc::Rc;

use thin_vec::ThinVec;

use super::{
    Actor, AgentReport, AllocationTrigger, AppUpdate, Call, DriverError, DriverPid, FrameworkInfo,
    Grant, HostTask, Incarnation, Offer, Operation, OperatorCall, Probe, Reservation, RoleChange,
    StatusUpdate, Subscription, TaskInfo, TaskState, Term,
};
use crate::units::{
    AgentId, Duration, ExecutorId, FrameworkId, OfferId, Resources, RoleId, SchedulerId, TaskId,
};

/// A message together with its receiver.
#[derive(Clone, Debug)]
pub enum Message {
    Master(ToMaster),
    Allocator(ToAllocator),
    Pinger(ToPinger),
    Agent(AgentId, ToAgent),
    Driver(SchedulerId, ToDriver),
}

impl Message {
    /// The actor whose mailbox it goes to.
    pub fn receiver(&self) -> Actor {
        match self {
            Self::Master(_) => Actor::Master,
            Self::Allocator(_) => Actor::Allocator,
            Self::Pinger(_) => Actor::Pinger,
            Self::Agent(agent, _) => Actor::Agent(*agent),
            Self::Driver(scheduler, _) => Actor::Scheduler(*scheduler),
        }
    }
}

/// What the master receives.
///
/// Two cases carry resources that were set aside before they were sent. Their `removals_seen` is
/// how many agents this master had removed by then. If the agent has been removed since, the
/// allocator has forgotten those resources, and they must be neither used nor recovered.
#[derive(Clone, Debug)]
pub enum ToMaster {
    /// A `RegisterSlaveMessage` or a `ReregisterSlaveMessage`.
    RegisterAgent(AgentId, Box<AgentReport>),
    /// An agent's process has died. libprocess tells the master through `Master::exited`.
    AgentSocketClosed(AgentId),
    /// Too many pings have gone unanswered, so the pinger dispatches `Master::markUnreachable`.
    AgentUnresponsive(AgentId),
    /// A SUBSCRIBE call, for `Master::subscribe`.
    Subscribe(Subscription),
    /// The second step of a SUBSCRIBE, after authorization: `Master::_subscribe`.
    FinishSubscribe(Subscription),
    /// Any other call from a scheduler, for `Master::receive`.
    Call(FrameworkId, Call),
    /// The second step of an ACCEPT, after authorization: `Master::_accept`.
    FinishAccept {
        /// The resources of the accepted offers, added up.
        offered: Box<Grant>,
        operations: ThinVec<Operation>,
        tasks: Vec<TaskInfo>,
        /// How long the framework refuses what the tasks leave over.
        refuse: Duration,
        removals_seen: u64,
    },
    /// All that one allocation granted, grouped by framework, for `Master::offer`.
    Allocated {
        grants: Vec<Grant>,
        removals_seen: u64,
    },
    /// An agent's `StatusUpdateMessage`.
    StatusUpdate {
        update: StatusUpdate,
        /// The task's newest state on the agent, which may be ahead of the update.
        latest: TaskState,
    },
    /// An `ExitedExecutorMessage`. It is sent only for shared executors, because only they have
    /// resources of their own.
    ExecutorExited(ExecutorId),
    /// A scheduler's process has died. libprocess tells the master through `Master::exited`.
    DriverSocketClosed {
        scheduler: SchedulerId,
        pid: DriverPid,
    },
    /// An operator's HTTP request.
    Operator(OperatorCall),
}

/// What the allocator receives. Each case names a method of `HierarchicalAllocatorProcess`.
#[derive(Clone, Debug)]
pub enum ToAllocator {
    /// `addSlave`.
    AddAgent {
        agent: AgentId,
        total: Box<Resources>,
        /// What its tasks and executors already use.
        used: Vec<Grant>,
        /// Whether it may be offered.
        active: bool,
    },
    /// `activateSlave` if true, and `deactivateSlave` if false.
    SetAgentActive(AgentId, bool),
    /// `removeSlave`.
    RemoveAgent(AgentId),
    /// `addFramework`.
    AddFramework {
        framework: FrameworkId,
        info: FrameworkInfo,
        /// False for a framework that the master knows only from its agents' reports.
        active: bool,
    },
    /// `activateFramework`.
    ActivateFramework(FrameworkId),
    /// `deactivateFramework`.
    DeactivateFramework(FrameworkId),
    /// `removeFramework`.
    RemoveFramework(FrameworkId),
    /// `recoverResources`.
    Recover {
        returned: Box<Grant>,
        /// How long the framework refuses them. Zero sets no filter.
        refuse: Duration,
    },
    /// `updateAllocation`: a part of what a framework holds has been reserved or unreserved.
    Convert {
        from: Box<Grant>,
        to: Box<Resources>,
    },
    /// `updateUnavailability`.
    ChangeSchedule,
    /// `suppressOffers`.
    Suppress(FrameworkId),
    /// `reviveOffers`.
    Revive(FrameworkId),
    /// `updateWeights` or `updateQuota`.
    ChangeRole(RoleId, RoleChange),
    /// `_generateOffers`: a run that waited in the mailbox, so that other requests for a run could
    /// merge into it.
    Run(AllocationTrigger),
}

/// What the master's health checks receive.
#[derive(Clone, Debug)]
pub enum ToPinger {
    /// Starts pinging an agent that has registered, as spawning a `SlaveObserver` does.
    Watch(AgentId),
    /// Stops pinging an agent that has been removed, as terminating its `SlaveObserver` does.
    Forget(AgentId),
    /// A `PongSlaveMessage`.
    Pong(AgentId),
}

/// What an agent receives.
#[derive(Clone, Debug)]
pub enum ToAgent {
    /// ZooKeeper names the leading master, or says that there is none: `Slave::detected`.
    Leader(Option<Term>),
    /// A `SlaveRegisteredMessage` or a `SlaveReregisteredMessage`. It lists what the master
    /// believes to be on the agent, for the agent to correct.
    Registered {
        term: Term,
        tasks: Vec<TaskId>,
        executors: Vec<ExecutorId>,
    },
    /// A `PingSlaveMessage`.
    Ping,
    /// A `RunTaskMessage`.
    RunTask {
        task: TaskInfo,
        /// Whether the master has charged for an executor that has to be started.
        new_executor: bool,
    },
    /// A `KillTaskMessage`.
    KillTask(TaskId),
    /// A `StatusUpdateAcknowledgementMessage`.
    Acknowledged(StatusUpdate),
    /// An `UpdateFrameworkMessage`: the framework's driver has subscribed again.
    UpdateFramework(FrameworkId),
    /// A `ShutdownFrameworkMessage`.
    ShutdownFramework(FrameworkId),
    /// A `ShutdownMessage`: the master will not have the agent back with what it runs, or its
    /// machine is being taken down for maintenance.
    Shutdown,
    /// A `DrainSlaveMessage`: every task is to be killed.
    Drain,
    /// A `CheckpointResourcesMessage`, with all that the agent now has.
    CheckpointResources {
        total: Rc<Resources>,
        reservations: Vec<Reservation>,
    },
    /// A scheduler's request to one of the agent's tasks, past Mesos.
    Probe(TaskId, Probe),
    /// The scheduler that is this task's process has exited of its own accord.
    HostedSchedulerExited(TaskId),
}

/// What a scheduler's process receives.
#[derive(Clone, Debug)]
pub enum ToDriver {
    /// The scheduler's process starts.
    Start {
        /// The task that it runs in, if another framework launched it.
        host: Option<HostTask>,
    },
    /// The scheduler tears its framework down, and leaves for good.
    Stop,
    /// The task that the scheduler ran in has ended.
    HostEnded(TaskId),
    /// ZooKeeper names the leading master, or says that there is none:
    /// `SchedulerProcess::detected`.
    Leader(Option<Term>),
    /// A `FrameworkRegisteredMessage` or a `FrameworkReregisteredMessage`.
    Registered {
        framework: FrameworkId,
        /// The driver that it answers.
        pid: DriverPid,
        term: Term,
    },
    /// A `FrameworkErrorMessage`. Any error aborts the driver.
    Error {
        /// The driver that it is meant for.
        pid: DriverPid,
        error: DriverError,
    },
    /// A `ResourceOffersMessage`.
    Offers(FrameworkId, Vec<Offer>),
    /// A `RescindResourceOfferMessage`.
    Rescind(FrameworkId, OfferId),
    /// A `StatusUpdateMessage`.
    StatusUpdate(StatusUpdate),
    /// A `LostSlaveMessage`.
    AgentLost(FrameworkId, AgentId),
    /// A call that the scheduler has made. `MesosSchedulerDriver` dispatches it to its own process,
    /// so it waits at the tail of the driver's mailbox before it is sent.
    SendCall {
        /// The process that made the call. The call dies with it.
        incarnation: Incarnation,
        framework: FrameworkId,
        call: Call,
    },
    /// The worker process in this task calls its scheduler directly, past Mesos.
    WorkerConnected(TaskId),
    /// The worker process in this task has ended, and its direct connection with it.
    WorkerGone(TaskId),
    /// A task's answer to a [`ToAgent::Probe`], or its host's refusal of the connection.
    ProbeAnswered {
        task: TaskId,
        probe: Probe,
        has_passed: bool,
    },
    /// An operator gives one of Marathon's apps a new release.
    Deploy { app: usize, update: Box<AppUpdate> },
    /// The scenario wants this many instances of an app from now on. It matters only until the
    /// scheduler has first started, since that knows its apps for itself.
    ServiceDue { app: usize, instances: u64 },
    /// An operator sets the number of instances of one of Marathon's apps.
    Scale {
        /// The app's position among the framework's apps.
        app: usize,
        instances: u64,
    },
}
