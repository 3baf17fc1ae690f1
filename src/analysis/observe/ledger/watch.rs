//! How a service fares from a chosen moment on, such as that of a failure.

use serde::{Deserialize, Serialize};

use crate::units::{Duration, Time};

/// The dips of one service since a moment. A *dip* is a time in which fewer instances are healthy
/// than are wanted. One that was open at that moment counts from there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServiceWatch {
    /// The moment from which it is watched.
    pub from: Time,
    /// How many instances its owner last asked for, even if its scheduler has forgotten that.
    pub wanted: u64,
    pub healthy: u64,
    /// The same two figures, just before that moment.
    pub wanted_before: u64,
    pub healthy_before: u64,
    /// The fewest that have been healthy, and when that was first so.
    pub lowest: u64,
    pub lowest_at: Time,
    /// When the present dip began.
    pub short_since: Option<Time>,
    /// How long the first dip lasted, once it has ended.
    pub first_dip: Option<Duration>,
    /// The length and the start of the longest dip that has ended.
    longest_ended_dip: (Duration, Time),
}

impl ServiceWatch {
    pub(super) fn record(&mut self, healthy: u64, now: Time) {
        self.healthy = healthy;
        if now < self.from {
            self.wanted_before = self.wanted;
            self.healthy_before = healthy;
            self.lowest = healthy;
            self.lowest_at = self.from;
            self.short_since = (healthy < self.wanted).then_some(self.from);
            return;
        }
        if healthy < self.lowest {
            self.lowest = healthy;
            self.lowest_at = now;
        }
        if healthy < self.wanted {
            self.short_since.get_or_insert(now);
        } else if let Some(since) = self.short_since.take() {
            self.first_dip.get_or_insert(now - since);
            self.longest_ended_dip = self.longest_ended_dip.max((now - since, since));
        }
    }

    pub fn is_whole(&self) -> bool {
        self.healthy >= self.wanted
    }

    pub fn was_short_before(&self) -> bool {
        self.healthy_before < self.wanted_before
    }

    /// Whether it has lost an instance that it still wanted.
    pub fn was_hit(&self) -> bool {
        self.lowest < self.healthy_before.min(self.wanted)
    }

    /// The start and the length of the longest dip up to `now`.
    pub fn longest_dip(&self, now: Time) -> (Time, Duration) {
        let open = self.short_since.map(|since| (now - since, since));
        let (length, start) = self.longest_ended_dip.max(open.unwrap_or_default());
        (start, length)
    }
}
