//! How long the jobs that finish within a window took, and how many are unfinished.

use serde::{Deserialize, Serialize};

use super::{Steps, workload_colour};
use crate::analysis::observe::histogram::Histogram;
use crate::analysis::observe::ledger::Ledger;
use crate::analysis::observe::scores::Times;
use crate::protocol::{Fact, WorkFact};
use crate::scenario::Path;
use crate::units::{IdMap, Time, WorkloadId};

/// Only this many of the jobs that finish in one column get a dot. All count in the distribution.
const MAX_DOTS_PER_COLUMN: usize = 8;

/// What the plots show of the jobs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JobTimes {
    /// The entries of `work` that the dots belong to.
    pub entries: Vec<JobEntry>,
    /// The finished jobs, in the order in which they finished.
    pub dots: Vec<JobDot>,
    /// Each distinct time in seconds, with how many jobs took that long. The shortest is first.
    pub distribution: Vec<(f64, f64)>,
    pub times: Option<Times>,
    /// How many jobs have been submitted and are not over, at the end of each column.
    pub unfinished: Steps<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobEntry {
    pub title: String,
    pub path: Path,
    /// An index into the palette.
    pub colour: usize,
}

/// One finished job.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobDot {
    /// A position in [`JobTimes::entries`].
    pub entry: usize,
    /// The column in which it finished.
    pub column: u32,
    pub submitted: Time,
    /// How long it took from its arrival.
    pub seconds: f64,
}

/// The [`JobTimes`] of a window, while they are being filled in.
#[derive(Default)]
pub(super) struct JobTracker {
    so_far: JobTimes,
    histogram: Histogram,
    entry_of: IdMap<WorkloadId, usize>,
    /// Whether the number of unfinished jobs is the same as when it was last counted.
    is_count_current: bool,
}

impl JobTracker {
    pub fn times(&self) -> JobTimes {
        JobTimes {
            distribution: self.histogram.weighted_values().collect(),
            times: Times::new(&self.histogram),
            ..self.so_far.clone()
        }
    }

    #[inline]
    pub fn record(&mut self, fact: &Fact<'_>, column: u32, ledger: &Ledger) {
        match *fact {
            Fact::Work(WorkFact::JobEnded {
                job,
                arrived_at,
                has_failed,
                ..
            }) => {
                self.is_count_current = false;
                if !has_failed {
                    self.add_finished(job.workload, arrived_at, column, ledger);
                }
            }
            Fact::Work(WorkFact::JobSubmitted { .. } | WorkFact::Forgotten(_)) => {
                self.is_count_current = false;
            }
            _ => {}
        }
    }

    fn add_finished(&mut self, id: WorkloadId, submitted: Time, column: u32, ledger: &Ledger) {
        let seconds = (ledger.now - submitted).secs_f64();
        self.histogram.add(seconds, 1.0);

        let JobTimes { entries, dots, .. } = &mut self.so_far;
        let in_column = dots.iter().rev().take_while(|dot| dot.column == column);
        if in_column.count() == MAX_DOTS_PER_COLUMN {
            return;
        }
        let entry = self.entry_of.get(&id).copied().unwrap_or(entries.len());
        if entry == entries.len() {
            let scenario = &ledger.scenario;
            self.entry_of.insert(id, entry);
            entries.push(JobEntry {
                title: scenario.title_of_workload(id),
                path: scenario.path_of_workload(id),
                colour: workload_colour(id, scenario),
            });
        }
        dots.push(JobDot {
            entry,
            column,
            submitted,
            seconds,
        });
    }

    pub fn close_column(&mut self, column: u32, ledger: &Ledger) {
        if !self.is_count_current {
            let all = ledger.scenario.workload_ids();
            let unfinished = all.map(|id| ledger.workload(id).jobs_unfinished()).sum();
            self.so_far.unfinished.record(column, unfinished);
            self.is_count_current = true;
        }
    }
}
