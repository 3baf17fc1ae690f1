//! The messages that are on their way to and from the master, gathered by who is at the far end.

use serde::{Deserialize, Serialize};

use crate::analysis::Cursor;
use crate::analysis::wording::message_name;
use crate::protocol::{Actor, Message, ToDriver, ToMaster};
use crate::units::{IdMap, SchedulerId};

/// The messages between the master and one neighbour that have been sent and not yet handled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wire {
    pub to_master: Option<MessagesInFlight>,
    pub from_master: Option<MessagesInFlight>,
}

/// The messages that travel one way along a [`Wire`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MessagesInFlight {
    /// How many there are. A batch of offers or of grants counts once for each that it carries.
    pub count: usize,
    /// A short name for the oldest.
    pub name: String,
    /// The number of the oldest one's envelope, by which it can be selected.
    pub number: u64,
}

/// The far end of one of the master's wires.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Peer {
    Allocator,
    /// All agents share one wire.
    Agents,
    Scheduler(SchedulerId),
}

impl Peer {
    /// Returns `None` for the actors that have no wire in the picture.
    fn from_actor(actor: Actor) -> Option<Self> {
        match actor {
            Actor::Master | Actor::Pinger | Actor::Script => None,
            Actor::Allocator => Some(Self::Allocator),
            Actor::Agent(_) => Some(Self::Agents),
            Actor::Scheduler(scheduler) => Some(Self::Scheduler(scheduler)),
        }
    }
}

/// All of the master's wires at one moment.
pub(super) struct Wires(IdMap<Peer, Wire>);

impl Wires {
    pub fn new(cursor: &Cursor) -> Self {
        let mut wires = Self(IdMap::default());
        for envelope in cursor.simulation.undelivered() {
            if let Some(message) = envelope.payload.as_message()
                && let Some(flight) = wires.flight_for(envelope.sender, message)
            {
                add_message(flight, envelope.number, message);
            }
        }
        wires
    }

    /// Removes and returns the wire to `peer`, which is empty if nothing travels on it.
    pub fn take(&mut self, peer: Peer) -> Wire {
        self.0.remove(&peer).unwrap_or_default()
    }

    /// The side of a wire on which a message travels, or `None` if it does not pass the master.
    fn flight_for(
        &mut self,
        sender: Actor,
        message: &Message,
    ) -> Option<&mut Option<MessagesInFlight>> {
        // A call that waits in its driver's own mailbox is as good as on its way.
        let is_queued_call = matches!(message, Message::Driver(_, ToDriver::SendCall { .. }));
        if is_queued_call || message.receiver() == Actor::Master {
            let peer = Peer::from_actor(sender)?;
            Some(&mut self.0.get_or_default(peer).to_master)
        } else if sender == Actor::Master {
            let peer = Peer::from_actor(message.receiver())?;
            Some(&mut self.0.get_or_default(peer).from_master)
        } else {
            None
        }
    }
}

fn add_message(flight: &mut Option<MessagesInFlight>, number: u64, message: &Message) {
    let flight = flight.get_or_insert_with(|| MessagesInFlight {
        count: 0,
        name: message_name(message),
        number,
    });
    flight.count += match message {
        Message::Driver(_, ToDriver::Offers(_, offers)) => offers.len(),
        Message::Master(ToMaster::Allocated { grants, .. }) => grants.len(),
        _ => 1,
    };
    // Messages are visited in no order, but their numbers rise with the time of sending.
    if number < flight.number {
        flight.name = message_name(message);
        flight.number = number;
    }
}
