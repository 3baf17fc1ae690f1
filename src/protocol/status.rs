//! The states of tasks and executors, and the status updates that report a task's.

use strum::{EnumString, IntoStaticStr, VariantNames};

use crate::units::text::suggest;
use crate::units::{AgentId, TaskId};

/// Mesos's `TaskState`. It parses from Mesos's spelling.
///
/// Only a partition-aware framework is told `Dropped`, `Gone`, `Unreachable` or `Unknown`. Any
/// other is told `Lost` instead.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[strum(parse_err_ty = String, parse_err_fn = unknown_state)]
pub enum TaskState {
    /// The master has accepted it, and its executor has not yet started it.
    #[strum(serialize = "TASK_STAGING")]
    Staging,
    /// Its executor has begun to start it.
    #[strum(serialize = "TASK_STARTING")]
    Starting,
    /// It is running.
    #[strum(serialize = "TASK_RUNNING")]
    Running,
    /// Its executor is killing it. No simulated agent sends this.
    #[strum(serialize = "TASK_KILLING")]
    Killing,
    /// It exited successfully.
    #[strum(serialize = "TASK_FINISHED")]
    Finished,
    /// It, or its executor, failed.
    #[strum(serialize = "TASK_FAILED")]
    Failed,
    /// It was killed.
    #[strum(serialize = "TASK_KILLED")]
    Killed,
    /// Its description was invalid, so it was never launched.
    #[strum(serialize = "TASK_ERROR")]
    Error,
    /// Mesos has lost track of it. It may still be running.
    #[strum(serialize = "TASK_LOST")]
    Lost,
    /// Its launch failed for a passing reason, such as a rescinded offer.
    #[strum(serialize = "TASK_DROPPED")]
    Dropped,
    /// It is certainly not running.
    #[strum(serialize = "TASK_GONE")]
    Gone,
    /// An operator has declared its agent gone. No simulated master sends this.
    #[strum(serialize = "TASK_GONE_BY_OPERATOR")]
    GoneByOperator,
    /// Its agent is unreachable. It may come back.
    #[strum(serialize = "TASK_UNREACHABLE")]
    Unreachable,
    /// The master knows nothing of it.
    #[strum(serialize = "TASK_UNKNOWN")]
    Unknown,
}

impl TaskState {
    /// Every state, as Mesos spells it.
    pub const NAMES: &[&str] = Self::VARIANTS;

    /// Mesos's spelling.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether Mesos regards the task as over.
    pub fn is_terminal(self) -> bool {
        match self {
            Self::Finished
            | Self::Failed
            | Self::Killed
            | Self::Error
            | Self::Lost
            | Self::Dropped
            | Self::Gone
            | Self::GoneByOperator => true,
            Self::Staging
            | Self::Starting
            | Self::Running
            | Self::Killing
            | Self::Unreachable
            | Self::Unknown => false,
        }
    }
}

/// The message for a name that is no state's.
fn unknown_state(name: &str) -> String {
    let suggestion = suggest(name, TaskState::NAMES.iter().copied());
    format!("`{name}` is not known to Mesos.{suggestion}")
}

/// Why a task is in the state that an update reports: Mesos's `TaskStatus::Reason`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
pub enum Reason {
    /// Its ACCEPT named an offer that could not be used.
    #[strum(serialize = "REASON_INVALID_OFFERS")]
    InvalidOffers,
    /// It did not fit its offers, asked for nothing, or reused an id.
    #[strum(serialize = "REASON_TASK_INVALID")]
    TaskInvalid,
    /// The update answers a question, from the framework or from the master to an agent.
    #[strum(serialize = "REASON_RECONCILIATION")]
    Reconciliation,
    /// The driver had no master to send its launch to.
    #[strum(serialize = "REASON_MASTER_DISCONNECTED")]
    MasterDisconnected,
    /// It was killed before an executor had started it.
    #[strum(serialize = "REASON_TASK_KILLED_DURING_LAUNCH")]
    KilledDuringLaunch,
    /// Its executor has exited, or is about to.
    #[strum(serialize = "REASON_EXECUTOR_TERMINATED")]
    ExecutorTerminated,
    /// Its executor did not register in time.
    #[strum(serialize = "REASON_EXECUTOR_REGISTRATION_TIMEOUT")]
    ExecutorRegistrationTimeout,
    /// Its agent has been marked unreachable.
    #[strum(serialize = "REASON_SLAVE_REMOVED")]
    AgentRemoved,
    /// Its agent's socket has closed.
    #[strum(serialize = "REASON_SLAVE_DISCONNECTED")]
    AgentDisconnected,
    /// It did not survive the end of its agent's process.
    #[strum(serialize = "REASON_SLAVE_RESTARTED")]
    AgentRestarted,
    /// Its agent was unreachable, and has come back with it.
    #[strum(serialize = "REASON_SLAVE_REREGISTERED")]
    AgentReregistered,
    /// Its framework has been removed.
    #[strum(serialize = "REASON_FRAMEWORK_REMOVED")]
    FrameworkRemoved,
    /// An operator has drained its agent.
    #[strum(serialize = "REASON_SLAVE_DRAINING")]
    AgentDraining,
}

impl Reason {
    /// Mesos's spelling.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Mesos's `StatusUpdate`. It has no UUID, so an acknowledgement matches its update by equality.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StatusUpdate {
    pub task: TaskId,
    pub agent: AgentId,
    pub state: TaskState,
    pub reason: Option<Reason>,
    /// Whether an agent made it. Only those updates are acknowledged and retried.
    pub from_agent: bool,
    /// The result of the executor's health check, if that is what it reports.
    pub healthy: Option<bool>,
}

impl StatusUpdate {
    /// An update that the master or a driver makes. It is sent once, and never acknowledged.
    pub fn synthetic(task: TaskId, agent: AgentId, state: TaskState, reason: Reason) -> Self {
        Self {
            task,
            agent,
            state,
            reason: Some(reason),
            from_agent: false,
            healthy: None,
        }
    }
}

/// The state of an executor on its agent, as in Mesos's `Executor::State`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutorState {
    /// It has been launched, and its tasks wait until it calls its agent.
    Registering,
    /// It has registered, and starts the tasks that it is given.
    Running,
    /// It is being shut down, and takes no more tasks.
    Terminating,
    /// It has exited.
    Terminated,
}
