//! How many of a service's instances pass their checks.

use serde::{Deserialize, Serialize};

use crate::units::{Duration, Time};

/// The health of a service that has a health check or a readiness check.
///
/// An instance is *healthy* while it is truly running, and its scheduler has seen it pass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServiceHealth {
    /// How many instances its scheduler takes to be healthy.
    pub(super) believed: u64,
    pub healthy: u64,
    /// The fewest that have been healthy since enough first were.
    pub lowest: Option<u64>,
    /// Since when too few have been healthy, if too few are.
    short_since: Option<Time>,
    /// How long the earlier shortages lasted, added up.
    earlier_shortages: Duration,
    /// When the present shortage began, or last became smaller.
    last_progress: Time,
}

impl ServiceHealth {
    /// Brings the figures up to date, after a change to what is wanted, running or believed.
    pub(super) fn settle(&mut self, wanted: u64, running: u64, now: Time) {
        let healthy = self.believed.min(running);
        if healthy > self.healthy || self.short_since.is_none() {
            self.last_progress = now;
        }
        self.healthy = healthy;
        if healthy < wanted {
            self.short_since.get_or_insert(now);
        } else if let Some(since) = self.short_since.take() {
            self.earlier_shortages += now - since;
        }
        if self.lowest.is_some() || (wanted > 0 && healthy >= wanted) {
            self.lowest = Some(self.lowest.map_or(healthy, |lowest| lowest.min(healthy)));
        }
    }

    /// For how long too few have been healthy, its first deployment included.
    pub fn short_for(self, now: Time) -> Duration {
        self.earlier_shortages + self.short_since.map_or(Duration::ZERO, |since| now - since)
    }

    /// Since when too few have been healthy with no more becoming so, if too few are.
    pub fn stalled_since(self) -> Option<Time> {
        self.short_since.map(|_| self.last_progress)
    }
}
