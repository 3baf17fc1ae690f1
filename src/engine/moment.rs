//! Points in a run.

use serde::{Deserialize, Serialize};

use crate::units::{Duration, Time};

/// A point in a run, between two events.
///
/// A time alone cannot name one, because many events can share a time. Moments are ordered as the
/// run passes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    pub time: Time,
    /// How many of the events at exactly that time have happened.
    pub events: u64,
}

impl Moment {
    /// Later than any event of any run.
    pub const END: Self = Self::after(Time::NEVER);

    /// The moment when every event at `time` has happened.
    pub const fn after(time: Time) -> Self {
        Self {
            time,
            events: u64::MAX,
        }
    }

    /// The moment when none of the events at `time` has happened yet.
    pub const fn before(time: Time) -> Self {
        Self { time, events: 0 }
    }

    /// The position of a run that stood here and has handled one more event, at `now`.
    #[must_use]
    pub fn after_next_event(self, now: Time) -> Self {
        let earlier_events = if now == self.time { self.events } else { 0 };
        Self {
            time: now,
            events: earlier_events + 1,
        }
    }

    /// The latest time that an event before this moment can have.
    pub(super) fn last_event_time(self) -> Time {
        if self.events == 0 {
            self.time - Duration::from_nanos(1)
        } else {
            self.time
        }
    }
}
