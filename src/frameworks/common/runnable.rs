//! The jobs that have a task waiting, indexed so that a long backlog need not be walked.

use std::collections::BTreeSet;

use super::jobs::JobNumber;
use crate::units::{Scalar, WorkloadIndex};

/// What jobs have in common if they ask for the same thing. Once one of them has found no place,
/// a scheduler can pass over the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lane {
    pub workload: WorkloadIndex,
    pub stage: usize,
    /// Each job of a list has CPUs and memory of its own. The rest of its need is the stage's.
    pub cpus: Scalar,
    pub mem: Scalar,
    /// How many tasks have to fit at once, which is more than one only for a gang.
    pub at_once: u64,
}

/// The numbers of the jobs that have a task waiting, both by age and by [`Lane`].
#[derive(Clone, Debug, Default)]
pub struct RunnableJobs {
    by_age: BTreeSet<JobNumber>,
    by_lane: BTreeSet<(Lane, JobNumber)>,
}

impl RunnableJobs {
    /// Follows a change to a job. One that has no task waiting is in no lane.
    pub fn refile(&mut self, number: JobNumber, from: Option<Lane>, to: Option<Lane>) {
        if from == to {
            return;
        }
        if let Some(lane) = from {
            self.by_lane.remove(&(lane, number));
            self.by_age.remove(&number);
        }
        if let Some(lane) = to {
            self.by_lane.insert((lane, number));
            self.by_age.insert(number);
        }
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = JobNumber> {
        self.by_age.iter().copied()
    }

    pub fn oldest_of(&self, workload: WorkloadIndex) -> Option<JobNumber> {
        let first_lane = Lane {
            workload,
            ..Lane::default()
        };
        let own = self
            .heads_from(first_lane)
            .take_while(|(lane, _)| lane.workload == workload);
        own.map(|&(_, number)| number).min()
    }

    pub fn oldest_of_each_lane(&self) -> impl Iterator<Item = JobNumber> {
        self.heads_from(Lane::default()).map(|&(_, number)| number)
    }

    pub fn next_in_lane(&self, lane: Lane, number: JobNumber) -> Option<JobNumber> {
        let later = (lane, number + 1)..=(lane, JobNumber::MAX);
        let (_, next) = self.by_lane.range(later).next()?;
        Some(*next)
    }

    /// Each lane from `first` on, with its oldest job.
    fn heads_from(&self, first: Lane) -> impl Iterator<Item = &(Lane, JobNumber)> {
        let first_from = |lane, number| self.by_lane.range((lane, number)..).next();
        let head = first_from(first, JobNumber::MIN);
        std::iter::successors(head, move |(lane, _)| first_from(*lane, JobNumber::MAX))
    }
}
