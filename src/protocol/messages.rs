//! What one actor sends to another, or to itself as the next step of some work.

use super::{
    AgentReport, AllocationTrigger, FrameworkInfo, Grant, Offer, Quota, StatusUpdate, TaskInfo,
    TaskState,
};
use crate::units::{
    AgentId, Duration, ExecutorId, FrameworkId, OfferId, Resources, RoleId, SchedulerId, TaskId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Actor {
    Master,
    Allocator,
    /// The master's health checks. They have their own mailbox, so a swamped master keeps its agents.
    Pinger,
    /// Performs the scenario's events.
    Script,
    Agent(AgentId),
    Scheduler(SchedulerId),
}

impl Actor {
    pub fn agent(self) -> Option<AgentId> {
        if let Self::Agent(agent) = self {
            Some(agent)
        } else {
            None
        }
    }

    pub fn scheduler(self) -> Option<SchedulerId> {
        if let Self::Scheduler(scheduler) = self {
            Some(scheduler)
        } else {
            None
        }
    }

    /// The actor that stands for the whole process this one lives in.
    pub fn process(self) -> Self {
        if matches!(self, Self::Allocator | Self::Pinger) {
            Self::Master
        } else {
            self
        }
    }
}

#[derive(Clone, Debug)]
pub enum Message {
    Master(ToMaster),
    Allocator(ToAllocator),
    Pinger(ToPinger),
    Agent(AgentId, ToAgent),
    Driver(SchedulerId, ToDriver),
}

impl Message {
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    Crash {
        how: Crash,
        down_for: Duration,
    },
    /// It has been down so long that others give up: ZooKeeper on a master, or executors on their agent.
    Expire,
    Boot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crash {
    Process,
    /// The machine goes too, so an agent's socket stays open and none of its tasks survives.
    PowerOff,
    OutOfMemory,
}

/// What a scheduler asks of the master. With no `refuse`, Mesos's default filter applies.
#[derive(Clone, Debug)]
pub enum Call {
    Accept {
        offers: Vec<OfferId>,
        tasks: Vec<TaskInfo>,
        refuse: Option<Duration>,
    },
    Decline {
        offer: OfferId,
        refuse: Option<Duration>,
    },
    Kill {
        task: TaskId,
        agent: AgentId,
    },
    Acknowledge(StatusUpdate),
    /// With no tasks named, it is implicit.
    Reconcile(Vec<(TaskId, AgentId)>),
    Revive,
    Suppress,
    Teardown,
}

impl Call {
    pub const DEFAULT_REFUSAL: Duration = Duration::from_secs(5);

    pub fn name(&self) -> &'static str {
        match self {
            Self::Accept { .. } => "ACCEPT",
            Self::Decline { .. } => "DECLINE",
            Self::Kill { .. } => "KILL",
            Self::Acknowledge(_) => "ACKNOWLEDGE",
            Self::Reconcile(_) => "RECONCILE",
            Self::Revive => "REVIVE",
            Self::Suppress => "SUPPRESS",
            Self::Teardown => "TEARDOWN",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Subscription {
    pub scheduler: SchedulerId,
    /// Tells one driver of a scheduler from the next, as a process id would.
    pub address: u32,
    pub id: Option<FrameworkId>,
    /// Set by a driver that was made with an id, until it has been registered.
    pub force: bool,
}

/// What an operator asks of the master.
#[derive(Clone, Debug)]
pub enum OperatorCall {
    /// An HTTP request that takes this long to answer.
    Request(Duration),
    Drain(AgentId),
    Reactivate(AgentId),
    ChangeRole(RoleId, RoleChange),
}

#[derive(Clone, Debug)]
pub enum RoleChange {
    Weight(f64),
    Quota(Box<Quota>),
}

#[derive(Clone, Debug)]
pub enum ToMaster {
    RegisterAgent(AgentId, Box<AgentReport>),
    AgentSocketClosed(AgentId),
    /// Too many pings have gone unanswered.
    AgentUnresponsive(AgentId),
    Subscribe(Subscription),
    /// The second step of a SUBSCRIBE, after authorization.
    FinishSubscribe(Subscription),
    Call(FrameworkId, Call),
    /// The second step of an ACCEPT, with the offers' resources added up.
    FinishAccept {
        offered: Box<Grant>,
        tasks: Vec<TaskInfo>,
        refuse: Duration,
        removals_seen: u64,
    },
    /// All that one allocation granted. Grants on an agent removed later than `removals_seen` are void.
    Allocated {
        grants: Vec<Grant>,
        removals_seen: u64,
    },
    /// `latest` is the task's newest state on the agent, which may be ahead of the update.
    Status {
        update: StatusUpdate,
        latest: TaskState,
    },
    ExecutorExited(ExecutorId),
    SocketClosed {
        scheduler: SchedulerId,
        address: u32,
    },
    Operate(OperatorCall),
}

#[derive(Clone, Debug)]
pub enum ToAllocator {
    /// With what its tasks already use.
    AddAgent {
        agent: AgentId,
        total: Box<Resources>,
        used: Vec<Grant>,
        active: bool,
    },
    SetAgentActive(AgentId, bool),
    RemoveAgent(AgentId),
    AddFramework {
        framework: FrameworkId,
        info: FrameworkInfo,
        active: bool,
    },
    ActivateFramework(FrameworkId),
    DeactivateFramework(FrameworkId),
    RemoveFramework(FrameworkId),
    Recover {
        returned: Box<Grant>,
        refuse: Duration,
    },
    Suppress(FrameworkId),
    Revive(FrameworkId),
    ChangeRole(RoleId, RoleChange),
    /// A run that waited in the mailbox, so that other requests could merge into it.
    Run(AllocationTrigger),
}

#[derive(Clone, Debug)]
pub enum ToPinger {
    Watch(AgentId),
    Pong(AgentId),
}

#[derive(Clone, Debug)]
pub enum ToAgent {
    /// ZooKeeper names the leading master by its term, or says that there is none.
    Leader(Option<u32>),
    /// With what the master believes to be there, for the agent to correct.
    Registered {
        term: u32,
        tasks: Vec<TaskId>,
        executors: Vec<ExecutorId>,
    },
    Ping,
    /// `new_executor` says that the master has charged for an executor that has to be started.
    RunTask {
        task: Box<TaskInfo>,
        new_executor: bool,
    },
    Kill(TaskId),
    Acknowledged(StatusUpdate),
    /// Its driver has subscribed again.
    UpdateFramework(FrameworkId),
    ShutdownFramework(FrameworkId),
    /// The master will not have it back with what it runs.
    Shutdown,
    Drain,
}

#[derive(Clone, Debug)]
pub enum ToDriver {
    /// The scheduler's process starts, inside `host` if a task runs it.
    Start {
        host: Option<TaskId>,
    },
    /// It leaves in good order.
    Stop,
    /// The task that it ran in has ended.
    HostEnded(TaskId),
    Leader(Option<u32>),
    Registered {
        framework: FrameworkId,
        address: u32,
        term: u32,
    },
    /// Any error aborts the driver.
    Error {
        address: u32,
        error: DriverError,
    },
    Offers(FrameworkId, Vec<Offer>),
    Rescind(FrameworkId, OfferId),
    Status(StatusUpdate),
    AgentLost(FrameworkId, AgentId),
    /// A call waits at the tail of the driver's own mailbox before it is sent.
    Send {
        incarnation: u32,
        framework: FrameworkId,
        call: Call,
    },
    /// A worker process calls in, past Mesos.
    WorkerConnected(TaskId),
    WorkerGone(TaskId),
    Scale {
        app: usize,
        instances: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DriverError {
    Removed,
    FailedOver,
    CapacityExceeded(u64),
}

impl std::fmt::Display for DriverError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Removed => f.write_str("Framework has been removed"),
            Self::FailedOver => f.write_str("Framework failed over"),
            Self::CapacityExceeded(capacity) => {
                write!(
                    f,
                    "Message mesos.scheduler.Call dropped: capacity({capacity}) exceeded"
                )
            }
        }
    }
}
