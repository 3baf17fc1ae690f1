//! How each framework fared over a whole run, for comparing one run with another.

use serde::{Deserialize, Serialize};

use crate::analysis::observe::fair_share::ideal_shares;
use crate::analysis::observe::ledger::{FrameworkTotals, Ledger, LedgerListener};
use crate::analysis::observe::sampler::Sampler;
use crate::protocol::Fact;
use crate::scenario::{Measure, Scenario};
use crate::units::{IdMap, Time};

/// Shares, utilisation and fairness are averaged over this many evenly spaced readings.
const READINGS: u64 = 200;
/// Each bucket of a histogram stands for waits this many times as long as the one before.
const BUCKET_RATIO: f64 = 1.01;
/// Shorter waits are counted as this many seconds, because zero has no logarithm.
const MIN_WAIT: f64 = 1e-6;

/// The scores of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// Each framework's own score, in the scenario's order.
    pub frameworks: Vec<Score>,
    /// The mean fraction in use of the cluster's most used resource.
    pub utilisation: f64,
    /// The mean of Jain's index over each framework's share as a fraction of its ideal share.
    /// A perfectly fair run scores 1.
    pub fairness: f64,
}

/// How one framework fared. A wait that has not ended counts for what it is so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub name: String,
    /// How long it went without an offer while it had work waiting, if it ever did.
    pub wait_for_offer: Option<Waits>,
    /// How long its work spent in the queue, if it had any.
    pub wait_to_start: Option<Waits>,
    /// How many pieces of work it completed.
    pub work_finished: u64,
    /// How many pieces of work are still in its queue.
    pub waiting: u64,
    /// The mean of its dominant share of what is in use.
    pub mean_share: f64,
}

impl Score {
    /// Returns the longest that a piece of its work waited to start, in seconds.
    pub fn worst_launch_wait(&self) -> Option<f64> {
        self.wait_to_start.map(|waits| waits.worst)
    }
}

/// A summary of many waits, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waits {
    pub median: f64,
    pub p95: f64,
    pub worst: f64,
}

/// Listens to a whole run, and gives the [`Scores`] so far whenever it is asked.
pub struct Scorekeeper {
    sampler: Sampler,
    /// This is indexed by scheduler id.
    frameworks: Vec<FrameworkRecord>,
    readings_taken: u64,
    next_reading: Time,
    utilisation_sum: f64,
    fairness_sum: f64,
}

#[derive(Clone, Default)]
struct FrameworkRecord {
    waits_for_offer: Histogram,
    waits_to_start: Histogram,
    share_sum: f64,
}

impl Scorekeeper {
    /// Returns a scorekeeper for the start of a run.
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            sampler: Sampler::new(&[Measure::WaitForOffer, Measure::WaitToStart]),
            frameworks: vec![FrameworkRecord::default(); scenario.frameworks.len()],
            readings_taken: 0,
            next_reading: time_of_reading(0, scenario),
            utilisation_sum: 0.0,
            fairness_sum: 0.0,
        }
    }

    /// Returns the scores of the run as far as the ledger has been kept.
    pub fn scores(&self, ledger: &Ledger) -> Scores {
        let scenario = &ledger.scenario;
        let mut frameworks = Vec::new();
        for (id, record) in scenario.scheduler_ids().zip(&self.frameworks) {
            let name = &scenario.framework(id).name;
            frameworks.push(self.score(name, record, ledger.framework(id), ledger.now));
        }
        Scores {
            frameworks,
            utilisation: self.mean(self.utilisation_sum),
            fairness: self.mean(self.fairness_sum),
        }
    }

    fn score(
        &self,
        name: &str,
        record: &FrameworkRecord,
        totals: &FrameworkTotals,
        now: Time,
    ) -> Score {
        let mut waits_for_offer = record.waits_for_offer.clone();
        let unserved_for = now - totals.unserved_since();
        waits_for_offer.add(unserved_for.secs_f64(), u64::from(totals.waiting > 0));

        let mut waits_to_start = record.waits_to_start.clone();
        let queued_for = now - totals.waiting_since.max(totals.last_launch);
        waits_to_start.add(queued_for.secs_f64(), totals.waiting);

        Score {
            name: name.into(),
            wait_for_offer: waits_for_offer.into_summary(),
            wait_to_start: waits_to_start.into_summary(),
            work_finished: totals.work_finished,
            waiting: totals.waiting,
            mean_share: self.mean(record.share_sum),
        }
    }

    fn mean(&self, sum_of_readings: f64) -> f64 {
        sum_of_readings / self.readings_taken.max(1) as f64
    }

    fn take_reading(&mut self, ledger: &Ledger) {
        for (record, totals) in self.frameworks.iter_mut().zip(&ledger.frameworks) {
            record.share_sum += ledger.share_in_use(&totals.used);
        }
        self.utilisation_sum += ledger.share_in_use(&ledger.used);
        self.fairness_sum += jains_index(ledger);
        self.readings_taken += 1;
        self.next_reading = time_of_reading(self.readings_taken, &ledger.scenario);
    }
}

impl LedgerListener for Scorekeeper {
    fn on_time_passed(&mut self, until: Time, ledger: &Ledger) {
        while self.next_reading < until && self.readings_taken < READINGS {
            self.take_reading(ledger);
        }
    }

    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        let frameworks = &mut self.frameworks;
        self.sampler.sample(fact, ledger, |measure, id, seconds| {
            let record = &mut frameworks[id.index()];
            if measure == Measure::WaitForOffer {
                record.waits_for_offer.add(seconds, 1);
            } else {
                record.waits_to_start.add(seconds, 1);
            }
        });
    }
}

/// Each reading is taken in the middle of its part of the run.
fn time_of_reading(index: u64, scenario: &Scenario) -> Time {
    let fraction = (index as f64 + 0.5) / READINGS as f64;
    Time::ZERO + (scenario.end - Time::ZERO).scaled(fraction)
}

/// Returns Jain's fairness index over how much of its ideal share each framework has.
///
/// Frameworks whose ideal share is zero are left out, and more than the ideal counts as the ideal.
fn jains_index(ledger: &Ledger) -> f64 {
    let mut count = 0.0;
    let mut sum = 0.0;
    let mut sum_of_squares = 0.0;
    for (ideal, totals) in ideal_shares(ledger).into_iter().zip(&ledger.frameworks) {
        if ideal > 0.0 {
            let fraction = (ledger.share_in_use(&totals.used) / ideal).min(1.0);
            count += 1.0;
            sum += fraction;
            sum_of_squares += fraction * fraction;
        }
    }
    if sum_of_squares > 0.0 {
        sum * sum / (count * sum_of_squares)
    } else {
        1.0
    }
}

/// Counts waits in logarithmic buckets, which gives percentiles to within 1 %.
#[derive(Clone, Debug, Default)]
struct Histogram {
    /// Bucket `n` counts the waits that are nearest to `BUCKET_RATIO` to the power `n`.
    buckets: IdMap<i32, u64>,
    worst: f64,
    /// A batch of work has many equal waits, so they are gathered before a logarithm is taken.
    pending: EqualWaits,
}

#[derive(Clone, Debug, Default)]
struct EqualWaits {
    seconds: f64,
    count: u64,
}

impl Histogram {
    fn add(&mut self, seconds: f64, count: u64) {
        if seconds != self.pending.seconds {
            self.flush();
        }
        self.pending.seconds = seconds;
        self.pending.count += count;
    }

    fn flush(&mut self) {
        let EqualWaits { seconds, count } = std::mem::take(&mut self.pending);
        if count == 0 {
            return;
        }
        let bucket = libm::round(libm::log(seconds.max(MIN_WAIT)) / libm::log(BUCKET_RATIO));
        *self.buckets.get_or_default(bucket as i32) += count;
        self.worst = self.worst.max(seconds);
    }

    /// Returns `None` if no wait has been added.
    fn into_summary(mut self) -> Option<Waits> {
        self.flush();
        Some(Waits {
            median: self.quantile(0.5)?,
            p95: self.quantile(0.95)?,
            worst: self.worst,
        })
    }

    fn quantile(&self, fraction: f64) -> Option<f64> {
        let total: u64 = self.buckets.values().sum();
        let mut seen = 0;
        for (bucket, count) in self.buckets.iter() {
            seen += count;
            if seen as f64 >= fraction * total as f64 {
                let seconds = libm::pow(BUCKET_RATIO, f64::from(*bucket));
                return Some(seconds.min(self.worst));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::Histogram;

    #[test]
    fn percentiles_are_right_to_one_per_cent() {
        let mut histogram = Histogram::default();
        for seconds in 1..=1000 {
            histogram.add(seconds.into(), 1);
        }
        let waits = histogram.into_summary().unwrap();
        assert!((waits.median / 500.0 - 1.0).abs() < 0.01);
        assert!((waits.p95 / 950.0 - 1.0).abs() < 0.01);
        assert_eq!(waits.worst, 1000.0);
    }
}
