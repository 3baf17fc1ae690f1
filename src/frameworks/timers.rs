//! The table of a scheduler's pending timers.
//!
//! The event queue carries only a [`TimerId`]. What a timer is for stays here, in the scheduler's
//! own type, and a timer is cancelled by forgetting it.

use crate::units::{IdMap, Time};

/// Names one timer of one scheduler. Ids rise in the order in which the timers were set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimerId(pub u64);

/// The timers that have been set, and have neither fired nor been cancelled.
#[derive(Clone)]
pub(super) struct Timers<Timer> {
    pending: IdMap<TimerId, Pending<Timer>>,
    issued: u64,
}

#[derive(Clone)]
struct Pending<Timer> {
    due: Time,
    timer: Timer,
}

impl<Timer> Timers<Timer> {
    pub fn new() -> Self {
        Self {
            pending: IdMap::default(),
            issued: 0,
        }
    }

    pub fn insert(&mut self, due: Time, timer: Timer) -> TimerId {
        self.issued += 1;
        let id = TimerId(self.issued);
        self.pending.insert(id, Pending { due, timer });
        id
    }

    /// Takes the timer out, to fire it or to cancel it.
    pub fn remove(&mut self, id: TimerId) -> Option<Timer> {
        self.pending.remove(&id).map(|pending| pending.timer)
    }

    pub fn is_pending(&self, id: TimerId) -> bool {
        self.pending.contains_key(&id)
    }

    /// When each timer is due, in order of id. Those that will never be due are left out.
    pub fn deadlines(&self) -> impl Iterator<Item = (TimerId, Time)> {
        self.pending
            .matching(|_, pending| pending.due != Time::NEVER)
            .map(|(id, pending)| (*id, pending.due))
    }
}
