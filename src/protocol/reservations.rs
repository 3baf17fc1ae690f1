//! Dynamic reservations and persistent volumes, and the operations that make and undo them.

use crate::units::{ResourceKind, ResourceSet, Resources, RoleId, Scalar, SchedulerId};

/// What the labels of a reservation say: who made it, and which of theirs it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReservationId {
    pub scheduler: SchedulerId,
    pub number: u64,
}

/// Resources on one agent that a framework has reserved for its role.
///
/// In an agent's total, an offer or a booking they are simply reserved for the role. This record
/// stands for the labels that tell them from the role's other reservations on that agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Reservation {
    pub id: ReservationId,
    pub role: RoleId,
    pub set: ResourceSet,
    /// How much of its disk is a persistent volume, if any is.
    pub volume: Option<Scalar>,
}

impl Reservation {
    /// Its resources while it stands.
    pub fn reserved(&self) -> Resources {
        self.under(self.role)
    }

    /// The same resources before it is made, and after it is undone.
    pub fn unreserved(&self) -> Resources {
        self.under(RoleId::ANY)
    }

    fn under(&self, role: RoleId) -> Resources {
        let mut resources = Resources::default();
        resources.add_set(role, &self.set);
        resources
    }

    pub fn has_room_for_volume(&self, size: Scalar) -> bool {
        self.volume.is_none() && size <= self.set.scalars.get(ResourceKind::DISK)
    }
}

/// Mesos's `Offer::Operation`, other than a launch. An ACCEPT applies these in order, and then
/// launches its tasks.
#[derive(Clone, Debug)]
pub enum Operation {
    /// Reserves unreserved resources of the offer for the offer's role.
    Reserve(ReservationId, ResourceSet),
    /// Makes a persistent volume of this size out of a reservation's disk.
    Create(ReservationId, Scalar),
    /// Turns a reservation's volume back into plain disk.
    Destroy(ReservationId),
    Unreserve(ReservationId),
}

impl Operation {
    /// Its type, as Mesos spells it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Reserve(..) => "RESERVE",
            Self::Create(..) => "CREATE",
            Self::Destroy(_) => "DESTROY",
            Self::Unreserve(_) => "UNRESERVE",
        }
    }
}
