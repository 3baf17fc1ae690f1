//! How much all the frameworks keep in memory between them, so that a run stops before it is full.

use crate::protocol::TooMany;

/// The things that one framework has a record of, or that all of them have.
#[derive(Clone, Copy, Debug, Default)]
pub struct Load {
    /// The tasks that it believes to be live.
    pub tasks: usize,
    pub unfinished_jobs: usize,
    /// The pieces of work that are running, whether as tasks or inside them.
    pub running_work: usize,
}

impl Load {
    /// Updates a total, after one framework's part of it has changed.
    pub fn replace(&mut self, old: Self, new: Self) {
        self.tasks = self.tasks - old.tasks + new.tasks;
        self.unfinished_jobs = self.unfinished_jobs - old.unfinished_jobs + new.unfinished_jobs;
        self.running_work = self.running_work - old.running_work + new.running_work;
    }

    /// What there is more of than its [limit](TooMany::limit), if anything.
    pub fn excess(&self) -> Option<TooMany> {
        let counts = [
            (self.tasks, TooMany::LiveTasks),
            (self.unfinished_jobs, TooMany::UnfinishedJobs),
            (self.running_work, TooMany::RunningWork),
        ];
        let is_excess = |&(count, what): &(usize, TooMany)| count > what.limit();
        let (_, what) = counts.into_iter().find(is_excess)?;
        Some(what)
    }
}
