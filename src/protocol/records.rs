//! The descriptions of frameworks, agents and resources that messages carry.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Reservation, TaskShape, TaskState};
use crate::units::{
    AgentId, Attributes, Duration, ExecutorId, FrameworkId, OfferId, Quantities, ResourceKind,
    Resources, RoleId, Scalar, TaskId, Time,
};

/// How a framework describes itself: the parts of Mesos's `FrameworkInfo` that affect a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrameworkInfo {
    pub roles: Vec<RoleId>,
    /// Whether it has the `GPU_RESOURCES` capability.
    pub gpu_resources: bool,
    /// How long the master keeps its tasks after its driver disconnects. The master treats `None`
    /// as zero, but a driver's backoff tells the two apart.
    pub failover_timeout: Option<Duration>,
    /// Whether its executors outlive their agent's process.
    pub checkpoint: bool,
    /// Whether it has the `PARTITION_AWARE` capability.
    pub partition_aware: bool,
}

/// What a role is guaranteed, and what it may have at most.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Quota {
    pub guarantees: Quantities,
    /// A kind that is not listed is unlimited, while a listed zero forbids it.
    pub limits: Vec<(ResourceKind, Scalar)>,
}

impl Quota {
    /// Whether it has any guarantee or limit.
    pub fn is_set(&self) -> bool {
        *self != Self::default()
    }
}

/// What every offer says of its agent, besides the resources on offer.
#[derive(Clone, Debug, Default)]
pub struct AgentInfo {
    /// Its name in the scenario.
    pub name: String,
    pub hostname: String,
    pub attributes: Attributes,
    /// The reservations that frameworks have made on it, whether or not they are in use.
    pub reservations: Vec<Reservation>,
    /// Its window of maintenance, if one is scheduled. Only the master knows of this.
    pub unavailability: Option<Unavailability>,
}

/// Mesos's `Unavailability`: a time during which a machine is expected to be down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unavailability {
    pub start: Time,
    /// This is [`Time::NEVER`] for a window that has no length.
    pub end: Time,
}

impl AgentInfo {
    /// The value that a placement constraint on `field` compares: the host name, or an attribute.
    pub fn field(&self, field: &str) -> Option<Cow<'_, str>> {
        if matches!(field, "hostname" | "@hostname") {
            return Some(Cow::from(&self.hostname));
        }
        let value = self.attributes.get(field)?;
        Some(Cow::from(value.to_string()))
    }
}

/// What an agent says that it has and runs, when it registers. A master knows nothing else of it.
#[derive(Clone, Debug)]
pub struct AgentReport {
    pub info: Rc<AgentInfo>,
    /// All of its resources, whether or not they are in use.
    pub total: Rc<Resources>,
    /// Whether its machine has rebooted, in a release of Mesos where that costs an agent its id.
    pub has_new_id: bool,
    /// Its live tasks, and then the ended ones whose last update is not yet acknowledged.
    pub tasks: Vec<ReportedTask>,
    /// Its shared executors.
    pub executors: Vec<ReportedExecutor>,
}

/// A task in an [`AgentReport`].
#[derive(Clone, Debug)]
pub struct ReportedTask {
    pub id: TaskId,
    /// Its resources are empty if it has ended.
    pub shape: Rc<TaskShape>,
    pub state: TaskState,
}

/// A shared executor in an [`AgentReport`].
#[derive(Clone, Debug)]
pub struct ReportedExecutor {
    pub id: ExecutorId,
    /// What it uses besides the resources of its tasks.
    pub booking: Grant,
}

/// Resources on one agent that are allocated to one framework in one of its roles.
///
/// The allocator makes a grant, and the master turns it into an [`Offer`]. The part that a task or
/// an executor takes is its *booking*. Every part goes back to the allocator as a grant in the end.
#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub framework: FrameworkId,
    pub agent: AgentId,
    pub role: RoleId,
    pub resources: Resources,
}

/// Mesos's `Offer`: a [`Grant`] that the master has put to a framework.
#[derive(Clone, Debug)]
pub struct Offer {
    pub id: OfferId,
    pub framework: FrameworkId,
    pub agent: AgentId,
    pub role: RoleId,
    pub resources: Resources,
    pub agent_info: Rc<AgentInfo>,
    /// When the master made it.
    pub made_at: Time,
}

impl Offer {
    /// The grant that it was made from.
    pub fn into_grant(self) -> Grant {
        Grant {
            framework: self.framework,
            agent: self.agent,
            role: self.role,
            resources: self.resources,
        }
    }
}
