//! The reasons for which work waits.

use serde::{Deserialize, Serialize};

use crate::units::{Duration, ResourceKind, RoleId, Scalar, SchedulerId};

/// The kind of a [`Reason`]. Its name is in the JSON output, and is a promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    TooLarge,
    Role,
    Gpu,
    Port,
    Constraint,
    QuotaLimit,
    QuotaHeadroom,
    ClusterFull,
    Fragmented,
    HeldOffers,
    NotOffered,
    OwnFilter,
    OwnPolicy,
    Outage,
    Volume,
    /// Its new instances have been placed, and its deployment still cannot go on.
    Deployment,
    Unhealthy,
    /// Nothing is in the way. What is missing has been launched, and has yet to run.
    Starting,
}

impl Cause {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Why a workload waits, in the detail that findings and remedies need.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    /// No agent has enough of some resource even when it is empty, or there is no agent.
    TooLarge,
    /// Each task of a gang would fit, but the empty cluster has no room for them all.
    GangTooLarge,
    /// The agents are large enough only with what is reserved for this role.
    Reserved(RoleId),
    /// The app accepts only reservations that it is not offered. It would be offered them if its
    /// framework were in the `joinable` role.
    NotAccepted {
        joinable: Option<RoleId>,
    },
    KeptForGpus,
    /// No agent has enough ports even when it is empty.
    TooFewPorts,
    PortsTaken,
    /// It needs no GPUs, and its scheduler keeps it off agents that have some free.
    AvoidsGpus,
    /// It must return to its volumes, and their agents are not in service.
    VolumeAway,
    /// Their agents are back, and no longer have them.
    VolumeGone,
    /// The workload's constraint at this position rules out the agents that have room.
    Constraint(usize),
    /// The attributes that its framework asks of all its agents do so.
    Attributes,

    /// This role has reached its limit or, before Mesos 1.9, its guarantee.
    QuotaLimit(RoleId),
    /// What is left of this role's quota goes in offers that each lack something.
    QuotaCut(RoleId),
    /// What is free is kept for the guarantee of `role`, which is idle if it has no use for it.
    Headroom {
        role: RoleId,
        is_idle: bool,
    },
    /// `holder` is unset if no other framework has any of the scarce resource.
    ClusterFull {
        holder: Option<Occupier>,
    },
    /// Enough is free, but not on one agent.
    Fragmented {
        holder: Option<Occupier>,
    },

    /// The room that it needs is in offers that have not been answered.
    HeldOffers(Holder),
    /// Its own framework holds the room, in offers that are each too small.
    SplitOffers(Holder),
    /// There is room, and frameworks that are served before it keep being offered that.
    ServedLast,
    /// The room is less than `min_allocatable_resources`.
    BelowMinimumOffer,
    /// There is room, and it is only waiting for the next allocation.
    InLine,
    /// Its framework has refused the agents that have room.
    OwnFilter {
        has_overtaken_revive: bool,
    },

    Suppressed,
    Backoff,
    LaunchTokens,
    CoresMax,
    ExecutorLimit,
    /// Its framework has not yet asked Mesos for a worker process.
    NoWorkerRequested,
    BarredAgents,
    OneExecutorPerAgent,
    LocalityWait,
    /// Its script, or its player, has given back offers that it would have fitted.
    PassedOver,
    /// The cluster has room for its gang, but its scheduler is never offered all that at once.
    GangScattered,
    /// Its scheduler is giving unreachable instances time to come back.
    AwaitingUnreachable,
    /// Its scheduler refuses the agents that have room, because of their maintenance.
    Maintenance,
    /// A deployment waits for new instances that run, and that do not pass their checks.
    NotReady,
    /// Outside any deployment, instances run and do not pass their checks.
    Unhealthy,
    /// A deployment waits for old instances that have been asked to stop.
    OldInstancesLinger,

    Outage(Outage),
    Starting,
}

/// The other framework that has most of a scarce resource.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occupier {
    pub scheduler: SchedulerId,
    pub kind: ResourceKind,
    /// How much of it the frameworks of its group have between them.
    pub amount: Scalar,
}

/// A framework that has offers and does not answer them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Holder {
    pub scheduler: SchedulerId,
    /// The age of the oldest such offer, or how long it kept its last one if that was longer.
    pub holds_for: Duration,
    /// Whether it is paused or cut off, while the master still takes it to be connected.
    pub is_stopped: bool,
    /// Whether it is working through a backlog, and has not yet got to the offers.
    pub is_behind: bool,
}

/// What is down, or too far behind.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outage {
    Master,
    AllocatorPaused,
    AllocatorBehind,
    /// After a failover, the allocator is waiting for agents to come back.
    AllocatorRecovering,
    /// The workload's own scheduler is not running, is paused, or is not subscribed.
    Scheduler,
    SchedulerBehind,
    /// The only agents that suit it are not in service.
    Agents,
    /// Its tasks are on dead agents that the master has not yet removed.
    Undetected,
    /// Its tasks have ended, and its scheduler has not heard.
    Unheard,
}

impl Reason {
    pub fn cause(self) -> Cause {
        match self {
            Self::TooLarge | Self::GangTooLarge => Cause::TooLarge,
            Self::Reserved(_) | Self::NotAccepted { .. } => Cause::Role,
            Self::KeptForGpus | Self::AvoidsGpus => Cause::Gpu,
            Self::VolumeAway | Self::VolumeGone => Cause::Volume,
            Self::Unhealthy => Cause::Unhealthy,
            Self::NotReady | Self::OldInstancesLinger => Cause::Deployment,
            Self::TooFewPorts | Self::PortsTaken => Cause::Port,
            Self::Constraint(_) | Self::Attributes => Cause::Constraint,
            Self::QuotaLimit(_) | Self::QuotaCut(_) => Cause::QuotaLimit,
            Self::Headroom { .. } => Cause::QuotaHeadroom,
            Self::ClusterFull { .. } => Cause::ClusterFull,
            Self::Fragmented { .. } => Cause::Fragmented,
            Self::HeldOffers(_) | Self::SplitOffers(_) => Cause::HeldOffers,
            Self::ServedLast | Self::BelowMinimumOffer | Self::InLine => Cause::NotOffered,
            Self::OwnFilter { .. } => Cause::OwnFilter,
            Self::Suppressed
            | Self::Backoff
            | Self::LaunchTokens
            | Self::CoresMax
            | Self::ExecutorLimit
            | Self::NoWorkerRequested
            | Self::BarredAgents
            | Self::OneExecutorPerAgent
            | Self::LocalityWait
            | Self::PassedOver
            | Self::GangScattered
            | Self::Maintenance
            | Self::AwaitingUnreachable => Cause::OwnPolicy,
            Self::Outage(_) => Cause::Outage,
            Self::Starting => Cause::Starting,
        }
    }
}
