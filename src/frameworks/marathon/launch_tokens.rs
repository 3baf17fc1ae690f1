//! Marathon's limit on the rate of launches, over all its apps.

use crate::model::MarathonSpec;
use crate::units::{Duration, Time};

/// A bucket that is filled afresh in each period. It follows `OfferMatcherLaunchTokensActor`.
///
/// A launch takes a token, and an instance that reaches TASK_RUNNING gives one back. Periods are
/// counted from time 0, and need no timer: [`LaunchTokens::refresh`] catches up with them.
#[derive(Clone, Debug)]
pub struct LaunchTokens {
    per_period: u64,
    period_length: Duration,
    /// The number of the period that `remaining` belongs to.
    period: u64,
    remaining: u64,
}

impl LaunchTokens {
    pub fn new(spec: &MarathonSpec) -> Self {
        let per_period = spec.launch_tokens.unwrap_or(u64::MAX);
        Self {
            per_period,
            period_length: spec.launch_token_refresh_interval,
            period: 0,
            remaining: per_period,
        }
    }

    /// Fills the bucket if a new period has begun.
    pub fn refresh(&mut self, now: Time) {
        let period = now.nanos() / self.period_length.nanos();
        if period > self.period {
            self.period = period;
            self.remaining = self.per_period;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.remaining == 0
    }

    /// Whether the bucket would be empty after a [`refresh`](Self::refresh) at `now`.
    pub fn is_empty_at(&self, now: Time) -> bool {
        let mut refreshed = self.clone();
        refreshed.refresh(now);
        refreshed.is_empty()
    }

    /// Takes a token. The bucket must not be empty.
    pub fn take(&mut self) {
        self.remaining -= 1;
    }

    pub fn give_back(&mut self, now: Time) {
        self.refresh(now);
        self.remaining = self.remaining.saturating_add(1);
    }
}
