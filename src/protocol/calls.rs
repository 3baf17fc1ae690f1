//! What schedulers and operators ask of the master, and the errors that a scheduler can get back.

use std::fmt;

use thin_vec::ThinVec;

use super::{DriverPid, Operation, Quota, StatusUpdate, TaskInfo, Unavailability};
use crate::units::{AgentId, Duration, FrameworkId, OfferId, RoleId, SchedulerId, TaskId};

/// What a subscribed scheduler asks of the master: Mesos's `scheduler::Call`.
#[derive(Clone, Debug)]
pub enum Call {
    /// Applies `operations` to `offers`, which must all be of one agent and one role, and launches
    /// `tasks` on them. With neither, it declines them. `Master::accept` handles it.
    Accept {
        offers: ThinVec<OfferId>,
        operations: ThinVec<Operation>,
        tasks: Vec<TaskInfo>,
        /// The `refuse_seconds` for what is left over. `None` means [`Call::DEFAULT_REFUSAL`].
        refuse: Option<Duration>,
    },
    /// Gives an offer back. `Master::decline` handles it.
    Decline {
        offer: OfferId,
        /// The `refuse_seconds` of the filter. `None` means [`Call::DEFAULT_REFUSAL`].
        refuse: Option<Duration>,
    },
    /// Asks for a task to be killed. `Master::kill` handles it.
    Kill { task: TaskId, agent: AgentId },
    /// Lets the agent send the task's next update. `Master::acknowledge` handles it.
    Acknowledge(StatusUpdate),
    /// Asks for the state of these tasks. With none named it is implicit, and asks for all that the
    /// master knows. `Master::reconcile` handles it.
    Reconcile(Vec<(TaskId, AgentId)>),
    /// Clears the framework's filters and ends its suppression. `Master::revive` handles it.
    Revive,
    /// Stops offers until the next REVIVE. `Master::suppress` handles it.
    Suppress,
    /// Removes the framework and kills its tasks. `Master::teardown` handles it.
    Teardown,
}

impl Call {
    /// Mesos's default for `Filters.refuse_seconds`.
    pub const DEFAULT_REFUSAL: Duration = Duration::from_secs(5);

    /// The type of the call, as Mesos spells it.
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

/// A SUBSCRIBE call. It is not a [`Call`], because its sender may have no framework id yet.
#[derive(Clone, Copy, Debug)]
pub struct Subscription {
    pub scheduler: SchedulerId,
    /// Which of the scheduler's drivers sent it.
    pub pid: DriverPid,
    /// The framework that the driver claims to be. Without one, the master assigns a new id.
    pub id: Option<FrameworkId>,
    /// Whether to take over from another driver of the same framework. A driver that was made with
    /// an id sets this until it has been registered.
    pub force: bool,
    /// Whether it stands for a subscription that is older than the run, because the framework has
    /// tasks in place at time 0. No agent then needs to be told of a new driver.
    pub predates_run: bool,
}

/// What an operator asks of the master over HTTP.
#[derive(Clone, Debug)]
pub enum OperatorCall {
    /// A request that changes nothing, and keeps the master busy for this long.
    Request(Duration),
    /// Stops offering the agent and kills its tasks, as `Master::Http::drainAgent` does.
    Drain(AgentId),
    /// Offers a drained agent again, as `Master::Http::reactivateAgent` does.
    Reactivate(AgentId),
    /// Follows `Master::WeightsHandler::update` or `Master::QuotaHandler::update`.
    ChangeRole(RoleId, RoleChange),
    /// Adds a window for these agents to the maintenance schedule, as
    /// `Master::Http::_updateMaintenanceSchedule` does.
    ScheduleMaintenance(Vec<AgentId>, Unavailability),
    /// Follows `Master::Http::_startMaintenance`.
    MachineDown(AgentId),
    /// Follows `Master::Http::_stopMaintenance`.
    MachineUp(AgentId),
}

/// A role's new weight or quota, which replaces the old one.
#[derive(Clone, Debug)]
pub enum RoleChange {
    Weight(f64),
    Quota(Box<Quota>),
}

/// The reason in a `FrameworkErrorMessage`. It displays as Mesos words it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DriverError {
    /// The driver subscribed with the id of a framework that has been removed.
    Removed,
    /// Another driver has taken over the framework.
    FailedOver,
    /// The framework's rate limiter already holds this many messages, which is its capacity.
    CapacityExceeded(u64),
}

impl fmt::Display for DriverError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Removed => f.write_str("Framework has been removed"),
            Self::FailedOver => f.write_str("Framework failed over"),
            Self::CapacityExceeded(capacity) => write!(
                f,
                "Message mesos.scheduler.Call dropped: capacity({capacity}) exceeded"
            ),
        }
    }
}
