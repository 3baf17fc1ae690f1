//! Sets the waits of listed jobs in a run beside those that they really had.

use super::{ReplayedWaits, Scores, Times};
use crate::analysis::observe::histogram::Histogram;
use crate::units::text::counted;
use crate::units::{Duration, IdMap, Time};

/// Follows those jobs of one workload whose real wait is known.
#[derive(Clone, Default)]
pub struct ReplayFold {
    jobs: u64,
    real: Histogram,
    ended: Histogram,
    /// The arrival of each job that has not started, by its number.
    unstarted: IdMap<u64, Time>,
}

impl ReplayFold {
    pub fn submit(&mut self, number: u64, arrived_at: Time, real_wait: Duration) {
        self.jobs += 1;
        self.real.add(real_wait.secs_f64(), 1.0);
        self.unstarted.insert(number, arrived_at);
    }

    pub fn start(&mut self, number: u64, now: Time) {
        if let Some(arrived_at) = self.unstarted.remove(&number) {
            self.ended.add((now - arrived_at).secs_f64(), 1.0);
        }
    }

    pub fn waits(&self, now: Time) -> Option<ReplayedWaits> {
        let real = Times::new(&self.real)?;
        let mut simulated = self.ended.clone();
        for &arrived_at in self.unstarted.values() {
            simulated.add((now - arrived_at).secs_f64(), 1.0);
        }
        Some(ReplayedWaits {
            jobs: self.jobs,
            real,
            simulated: Times::new(&simulated)?,
        })
    }
}

impl Scores {
    /// A sentence for each entry whose jobs have real waits.
    pub fn replayed_waits_in_words(&self) -> Vec<String> {
        let in_words = |seconds| Duration::from_secs_f64(seconds).in_words();
        let mut sentences = Vec::new();
        for (score, jobs) in self.job_entries() {
            if let Some(ReplayedWaits {
                jobs,
                real,
                simulated,
            }) = jobs.replayed_waits
            {
                sentences.push(format!(
                    "For {} ({}), the wait to start was {} on average, and {} at worst. On the real \
                     cluster it was {}, and {} at worst.",
                    score.title(),
                    counted(jobs, "job"),
                    in_words(simulated.mean),
                    in_words(simulated.worst),
                    in_words(real.mean),
                    in_words(real.worst),
                ));
            }
        }
        sentences
    }
}
