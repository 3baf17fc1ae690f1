//! The mean of Jain's fairness index over a run.

use crate::analysis::observe::fair_share::ideal_shares;
use crate::analysis::observe::ledger::Ledger;
use crate::units::{Duration, Time};

/// The steps of filling that any run may spend. This lets a run of a few thousand tasks have its
/// index worked out after every change.
const OPENING_CREDIT: f64 = 5_000.0;

/// Each change earns this many more, which keeps the cost to a small part of a long run's.
const CREDIT_PER_CHANGE: f64 = 0.02;

/// Whatever the credit, the index is worked out again once it is this part of the run out of date.
const MAX_STALE_PART: f64 = 0.02;

/// A state that lasts less than this is only a message on its way, and counts as the next one.
const SETTLING_TIME: Duration = Duration::from_millis(10);

/// Integrates the index over time.
///
/// The index needs the ideal shares, which take a pass over every framework. They are worked out
/// after every change for as long as the credit lasts, and then as often as it allows.
pub struct FairnessFold {
    /// The index of the state as it was last worked out, unless nobody then had or was due
    /// anything.
    index: Option<f64>,
    /// Whether demand or use has changed since then.
    is_stale: bool,
    counted_until: Time,
    credit: f64,
    index_seconds: f64,
    seconds: f64,
    /// Whether the ideal shares have ever been beyond working out.
    has_given_up: bool,
}

impl FairnessFold {
    pub fn new() -> Self {
        Self {
            index: None,
            is_stale: false,
            counted_until: Time::ZERO,
            credit: OPENING_CREDIT,
            index_seconds: 0.0,
            seconds: 0.0,
            has_given_up: false,
        }
    }

    /// Demand or use is about to change.
    #[inline]
    pub fn note_change(&mut self, now: Time) {
        if !self.is_stale {
            self.count_until(now);
            self.is_stale = true;
        }
        self.credit += CREDIT_PER_CHANGE;
    }

    /// The ledger has stood as it is until `until`.
    #[inline]
    pub fn on_time_passed(&mut self, until: Time, ledger: &Ledger) {
        let stale_for = until - self.counted_until;
        if !self.is_stale || self.has_given_up || stale_for < SETTLING_TIME {
            return;
        }
        let run_length = (ledger.scenario.end - Time::ZERO).secs_f64();
        if self.credit > 0.0 || stale_for.secs_f64() > MAX_STALE_PART * run_length {
            self.update(ledger);
        }
    }

    fn update(&mut self, ledger: &Ledger) {
        let ideal = ideal_shares(ledger);
        self.credit -= 1.0 + ideal.steps as f64;
        self.is_stale = false;
        match ideal.shares {
            Some(shares) => self.index = jains_index(&shares, ledger),
            None => self.has_given_up = true,
        }
    }

    fn count_until(&mut self, now: Time) {
        if let Some(index) = self.index {
            let seconds = (now - self.counted_until).secs_f64();
            self.index_seconds += index * seconds;
            self.seconds += seconds;
        }
        self.counted_until = now;
    }

    /// The mean so far, or `None` if it could not be worked out or nothing has run.
    pub fn mean(&self, ledger: &Ledger) -> Option<f64> {
        let mut settled = Self { ..*self };
        if settled.is_stale && !settled.has_given_up {
            settled.update(ledger);
        }
        settled.count_until(ledger.now);
        if settled.has_given_up || settled.seconds == 0.0 {
            return None;
        }
        Some(settled.index_seconds / settled.seconds)
    }
}

/// Jain's index over how much of its ideal share each framework has, unless none has any.
///
/// Frameworks whose ideal share is zero are left out, and more than the ideal counts as the ideal.
fn jains_index(ideal_shares: &[f64], ledger: &Ledger) -> Option<f64> {
    let mut count = 0.0;
    let mut sum = 0.0;
    let mut sum_of_squares = 0.0;
    for (&ideal, totals) in ideal_shares.iter().zip(&ledger.frameworks) {
        if ideal > 0.0 {
            let fraction = (ledger.share_in_use(&totals.work.used) / ideal).min(1.0);
            count += 1.0;
            sum += fraction;
            sum_of_squares += fraction * fraction;
        }
    }
    if sum_of_squares > 0.0 {
        Some(sum * sum / (count * sum_of_squares))
    } else {
        None
    }
}
