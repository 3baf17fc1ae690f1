//! What messages carry.

use std::borrow::Cow;
use std::rc::Rc;

use crate::units::{
    AgentId, Attributes, Duration, ExecutorId, FrameworkId, OfferId, Quantities, ResourceKind,
    Resources, RoleId, Scalar, SchedulerId, TaskId, Time,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameworkInfo {
    pub roles: Vec<RoleId>,
    pub gpu_resources: bool,
    /// Absent is not the same as zero to a driver.
    pub failover_timeout: Option<Duration>,
    /// Whether its executors outlive their agent's process.
    pub checkpoint: bool,
    pub partition_aware: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quota {
    pub guarantees: Quantities,
    /// A kind that is not listed is unlimited, while a listed zero forbids.
    pub limits: Vec<(ResourceKind, Scalar)>,
}

impl Quota {
    pub fn is_set(&self) -> bool {
        *self != Self::default()
    }
}

/// How an agent describes itself. Every offer carries this, as in Mesos.
#[derive(Clone, Debug, Default)]
pub struct AgentInfo {
    pub name: String,
    pub hostname: String,
    pub attributes: Attributes,
}

impl AgentInfo {
    /// The value that a placement constraint on `field` compares: the host name, or an attribute.
    pub fn field(&self, field: &str) -> Option<Cow<'_, str>> {
        match field {
            "hostname" | "@hostname" => Some(Cow::from(&self.hostname)),
            _ => self
                .attributes
                .get(field)
                .map(|value| Cow::from(value.to_string())),
        }
    }
}

/// What an agent says that it has and runs, when it registers.
#[derive(Clone, Debug)]
pub struct AgentReport {
    pub info: Rc<AgentInfo>,
    pub total: Resources,
    pub tasks: Vec<(TaskId, Grant, TaskState)>,
    pub executors: Vec<(ExecutorId, Grant)>,
}

/// The allocator's decision, which the master turns into an offer.
#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub framework: FrameworkId,
    pub agent: AgentId,
    pub role: RoleId,
    pub resources: Resources,
}

#[derive(Clone, Debug)]
pub struct Offer {
    pub id: OfferId,
    pub framework: FrameworkId,
    pub agent: AgentId,
    pub role: RoleId,
    pub resources: Resources,
    pub agent_info: Rc<AgentInfo>,
    pub made: Time,
}

/// A task, with what its command would do in place of the command.
#[derive(Clone, Debug)]
pub struct TaskInfo {
    pub id: TaskId,
    pub agent: AgentId,
    pub role: RoleId,
    /// The work or app it belongs to.
    pub label: Rc<str>,
    pub resources: Resources,
    pub run_for: Duration,
    /// Whether it ends as failed rather than finished.
    pub fails: bool,
    /// Without one it gets a command executor of its own.
    pub executor: Option<Box<ExecutorInfo>>,
    /// Set for a worker process that calls its scheduler directly, this long after it starts.
    pub connects_after: Option<Duration>,
    /// The scheduler that this task is the process of.
    pub hosts: Option<SchedulerId>,
}

/// An executor that several tasks share.
#[derive(Clone, Debug)]
pub struct ExecutorInfo {
    pub id: ExecutorId,
    /// Charged only if the executor has to be started.
    pub resources: Resources,
    pub idle_timeout: Duration,
}

impl TaskInfo {
    /// A task that runs on the offer's agent until it is killed.
    pub fn on(offer: &Offer, number: u64, label: Rc<str>, resources: Resources) -> Self {
        Self {
            id: TaskId {
                framework: offer.framework,
                number,
            },
            agent: offer.agent,
            role: offer.role,
            label,
            resources,
            run_for: Duration::FOREVER,
            fails: false,
            executor: None,
            connects_after: None,
            hosts: None,
        }
    }

    pub fn grant_of(&self, resources: &Resources) -> Grant {
        Grant {
            framework: self.id.framework,
            agent: self.agent,
            role: self.role,
            resources: resources.clone(),
        }
    }

    pub fn executor_id(&self) -> ExecutorId {
        self.executor
            .as_ref()
            .map_or(ExecutorId::for_task(self.id), |executor| executor.id)
    }
}

macro_rules! spelled {
    ($name:ident { $($variant:ident = $spelling:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($variant,)* }

        impl $name {
            #[allow(dead_code, reason = "reasons are never listed")]
            pub const NAMES: &[&str] = &[$($spelling,)*];

            /// Mesos's spelling.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $spelling,)* }
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(name: &str) -> Result<Self, String> {
                match name {
                    $($spelling => Ok(Self::$variant),)*
                    _ => Err(format!("`{name}` is not known to Mesos.{}", crate::units::text::suggest(name, [$($spelling),*]))),
                }
            }
        }
    };
}

spelled!(TaskState {
    Staging = "TASK_STAGING",
    Starting = "TASK_STARTING",
    Running = "TASK_RUNNING",
    Killing = "TASK_KILLING",
    Finished = "TASK_FINISHED",
    Failed = "TASK_FAILED",
    Killed = "TASK_KILLED",
    Error = "TASK_ERROR",
    Lost = "TASK_LOST",
    Dropped = "TASK_DROPPED",
    Gone = "TASK_GONE",
    GoneByOperator = "TASK_GONE_BY_OPERATOR",
    Unreachable = "TASK_UNREACHABLE",
    Unknown = "TASK_UNKNOWN",
});

impl TaskState {
    pub fn is_terminal(self) -> bool {
        !matches!(
            self,
            Self::Staging
                | Self::Starting
                | Self::Running
                | Self::Killing
                | Self::Unreachable
                | Self::Unknown
        )
    }
}

spelled!(Reason {
    InvalidOffers = "REASON_INVALID_OFFERS",
    TaskInvalid = "REASON_TASK_INVALID",
    Reconciliation = "REASON_RECONCILIATION",
    MasterDisconnected = "REASON_MASTER_DISCONNECTED",
    KilledDuringLaunch = "REASON_TASK_KILLED_DURING_LAUNCH",
    ExecutorTerminated = "REASON_EXECUTOR_TERMINATED",
    ExecutorRegistrationTimeout = "REASON_EXECUTOR_REGISTRATION_TIMEOUT",
    AgentRemoved = "REASON_SLAVE_REMOVED",
    AgentDisconnected = "REASON_SLAVE_DISCONNECTED",
    AgentRestarted = "REASON_SLAVE_RESTARTED",
    AgentReregistered = "REASON_SLAVE_REREGISTERED",
    AgentDraining = "REASON_SLAVE_DRAINING",
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatusUpdate {
    pub task: TaskId,
    pub agent: AgentId,
    pub state: TaskState,
    pub reason: Option<Reason>,
    /// Only an agent's updates are acknowledged and retried.
    pub from_agent: bool,
}

impl StatusUpdate {
    /// One that the master or a driver makes. It is sent once, and never acknowledged.
    pub fn synthetic(task: TaskId, agent: AgentId, state: TaskState, reason: Reason) -> Self {
        Self {
            task,
            agent,
            state,
            reason: Some(reason),
            from_agent: false,
        }
    }
}
