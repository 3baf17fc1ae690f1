//! How each framework fared over a whole run, for comparing runs.

use serde::{Deserialize, Serialize};

use crate::analysis::observe::fair_share::ideal_shares;
use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::analysis::observe::measures::samples;
use crate::protocol::Fact;
use crate::scenario::{Measure, Scenario};
use crate::units::{IdMap, Time};

/// Shares are averaged over this many evenly spaced looks.
const LOOKS: u64 = 200;
const BUCKET_RATIO: f64 = 1.01;
const SHORTEST_WAIT: f64 = 1e-6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub frameworks: Vec<Score>,
    /// The mean fraction in use of the cluster's most used resource.
    pub utilisation: f64,
    /// The mean of Jain's index over each framework's share as a fraction of its ideal. 1 is perfectly fair.
    pub fairness: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub name: String,
    /// The median, the 95th percentile and the worst, in seconds. A wait that has not ended counts for what it is so far.
    pub offer_wait: Option<[f64; 3]>,
    pub launch_wait: Option<[f64; 3]>,
    pub work_finished: u64,
    pub waiting: u64,
    pub mean_share: f64,
}

/// Percentiles to 1 %.
#[derive(Clone, Debug, Default)]
struct Histogram {
    counts: IdMap<i32, u64>,
    worst: f64,
    /// A batch has many equal waits, so they are gathered before the logarithm is taken.
    run: (f64, u64),
}

impl Histogram {
    fn add(&mut self, seconds: f64, count: u64) {
        if seconds != self.run.0 {
            self.flush();
        }
        self.run = (seconds, self.run.1 + count);
    }

    fn flush(&mut self) {
        if let (seconds, count @ 1..) = std::mem::take(&mut self.run) {
            let bucket =
                libm::round(libm::log(seconds.max(SHORTEST_WAIT)) / libm::log(BUCKET_RATIO));
            *self.counts.get_or_default(bucket as i32) += count;
            self.worst = self.worst.max(seconds);
        }
    }

    fn summary_with(&self, unfinished: f64, count: u64) -> Option<[f64; 3]> {
        let mut all = self.clone();
        all.add(unfinished, count);
        all.flush();
        let total: u64 = all.counts.values().sum();
        let percentile = |fraction: f64| {
            let mut seen = 0;
            let (bucket, _) = all.counts.iter().find(|(_, count)| {
                seen += *count;
                seen as f64 >= fraction * total as f64
            })?;
            Some(libm::pow(BUCKET_RATIO, f64::from(*bucket)).min(all.worst))
        };
        Some([percentile(0.5)?, percentile(0.95)?, all.worst])
    }
}

pub struct Scorekeeper {
    /// By framework: waits for an offer, waits to start, and the sum of its shares.
    frameworks: Vec<(Histogram, Histogram, f64)>,
    looks: u64,
    next_look: Time,
    utilisation: f64,
    fairness: f64,
}

impl Scorekeeper {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            frameworks: vec![Default::default(); scenario.frameworks.len()],
            looks: 0,
            next_look: look_time(0, scenario),
            utilisation: 0.0,
            fairness: 0.0,
        }
    }

    pub fn scores(&self, ledger: &Ledger) -> Scores {
        let looks = self.looks.max(1) as f64;
        let all = ledger
            .scenario
            .frameworks
            .iter()
            .zip(&ledger.frameworks)
            .zip(&self.frameworks);
        let frameworks = all.map(|((member, tally), (offers, starts, shares))| Score {
            name: member.name.clone(),
            offer_wait: offers.summary_with(
                (ledger.now - tally.unserved_since()).secs_f64(),
                tally.waiting.min(1),
            ),
            launch_wait: starts.summary_with(
                (ledger.now - tally.waiting_since.max(tally.last_launch)).secs_f64(),
                tally.waiting,
            ),
            work_finished: tally.work_finished,
            waiting: tally.waiting,
            mean_share: shares / looks,
        });
        Scores {
            frameworks: frameworks.collect(),
            utilisation: self.utilisation / looks,
            fairness: self.fairness / looks,
        }
    }
}

fn look_time(look: u64, scenario: &Scenario) -> Time {
    Time::ZERO + (scenario.end - Time::ZERO).scaled((look as f64 + 0.5) / LOOKS as f64)
}

fn jains_index(ledger: &Ledger) -> f64 {
    let served = ideal_shares(ledger)
        .into_iter()
        .zip(&ledger.frameworks)
        .filter(|(ideal, _)| *ideal > 0.0);
    let fractions: Vec<f64> = served
        .map(|(ideal, tally)| (ledger.share_in_use(&tally.used) / ideal).min(1.0))
        .collect();
    let squares: f64 = fractions.iter().map(|fraction| fraction * fraction).sum();
    let sum: f64 = fractions.iter().sum();
    if squares > 0.0 {
        sum * sum / (fractions.len() as f64 * squares)
    } else {
        1.0
    }
}

impl LedgerListener for Scorekeeper {
    fn elapse(&mut self, until: Time, ledger: &Ledger) {
        while self.next_look < until && self.looks < LOOKS {
            self.frameworks
                .iter_mut()
                .zip(&ledger.frameworks)
                .for_each(|((.., sum), tally)| *sum += ledger.share_in_use(&tally.used));
            self.utilisation += ledger.share_in_use(&ledger.used);
            self.fairness += jains_index(ledger);
            self.looks += 1;
            self.next_look = look_time(self.looks, &ledger.scenario);
        }
    }

    fn read(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        samples(fact, ledger, |measure, scheduler, seconds| match measure {
            Measure::WaitForOffer => self.frameworks[scheduler.index()].0.add(seconds, 1),
            Measure::WaitToStart => self.frameworks[scheduler.index()].1.add(seconds, 1),
            _ => {}
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_right_to_one_per_cent() {
        let mut histogram = Histogram::default();
        (1..1000).for_each(|seconds| histogram.add(seconds.into(), 1));
        let [median, high, worst] = histogram.summary_with(1000.0, 1).unwrap();
        assert!(
            (median / 500.0 - 1.0).abs() < 0.01
                && (high / 950.0 - 1.0).abs() < 0.01
                && worst == 1000.0
        );
    }
}
