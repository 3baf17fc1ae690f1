//! The obstacles that can keep a task off an agent.

use super::survey::Absence;
use crate::allocator::eligibility::Obstacle;
use crate::frameworks::Objection;
use crate::units::{ResourceKind, RoleId, SchedulerId};

/// The first thing that keeps the task off one agent. The variants are in the order of testing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stop {
    Away(Absence),
    // These would stop the task even if the agent were empty.
    TooSmall,
    TooFewPorts,
    KeptForGpus,
    Reserved(RoleId),
    NotAccepted,
    NotItsVolume,
    Attributes,
    Constraint(usize),
    /// The scheduler or the master would launch nothing just now, on any agent.
    NotLaunching,
    Barred,
    HasExecutor,
    Maintenance,
    HasGpus,
    NotPreferred,
    PassedOver,
    OwnQuota,
    /// Too much of this resource is in use.
    Occupied(ResourceKind),
    PortsTaken,
    Headroom,
    BelowMinimumOffer,
    /// The allocator is not running, or is not considering the framework.
    NotAllocating,
    HeldBy(SchedulerId),
    /// The framework itself holds the room, in offers that are each too small.
    Split,
    Filtered,
}

impl Stop {
    /// Whether it would stop the task even on an empty agent of an empty cluster.
    pub fn is_of_size_or_role(self) -> bool {
        (Self::TooSmall..=Self::NotAccepted).contains(&self)
    }

    /// Whether the scheduler rules the agent out by a rule of its own.
    pub fn is_objection(self) -> bool {
        (Self::NotItsVolume..=Self::PassedOver).contains(&self) && self != Self::NotLaunching
    }

    pub fn is_lack_of_room(self) -> bool {
        matches!(self, Self::Occupied(_) | Self::PortsTaken)
    }
}

impl From<Objection> for Stop {
    fn from(objection: Objection) -> Self {
        match objection {
            Objection::Constraint(position) => Self::Constraint(position),
            Objection::Attributes => Self::Attributes,
            Objection::NotItsVolume => Self::NotItsVolume,
            Objection::Maintenance => Self::Maintenance,
            Objection::Barred => Self::Barred,
            Objection::HasExecutor => Self::HasExecutor,
            Objection::NotPreferred => Self::NotPreferred,
            Objection::PassedOver => Self::PassedOver,
        }
    }
}

impl From<Obstacle> for Stop {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::TooLarge(shortfall) if shortfall.kind.is_none() => Self::TooFewPorts,
            Obstacle::TooLarge(_) => Self::TooSmall,
            Obstacle::KeptForGpus => Self::KeptForGpus,
            Obstacle::Reserved(owner) => Self::Reserved(owner),
            Obstacle::Occupied(shortfall) => {
                shortfall.kind.map_or(Self::PortsTaken, Self::Occupied)
            }
            Obstacle::OwnQuota => Self::OwnQuota,
            Obstacle::Headroom => Self::Headroom,
            Obstacle::BelowMinimumOffer => Self::BelowMinimumOffer,
        }
    }
}
