//! One task of a job, for a scheduler that tells its tasks apart before it launches them.

use std::rc::Rc;

use super::jobs::JobNumber;
use crate::model::{Stage, Work};
use crate::units::{JobId, ResourceRequest, Rng, Time};

/// Names one task within its [`JobQueue`](super::jobs::JobQueue), through all its attempts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TaskKey {
    pub job: JobNumber,
    pub stage: usize,
    /// Its number within its stage, from 1.
    pub number: u64,
}

/// What is known of a task before it runs. It never changes, so a script may keep one.
#[derive(Clone, Debug)]
pub struct QueuedTask {
    pub key: TaskKey,
    pub job: JobId,
    pub work: Rc<Work>,
    pub queued_at: Time,
    /// The stream from which the places of its data are drawn.
    pub data_rng: Rng,
}

impl QueuedTask {
    pub fn stage(&self) -> &Stage {
        &self.work.stages[self.key.stage]
    }

    pub fn need(&self) -> &ResourceRequest {
        &self.stage().need
    }

    /// Such as `task 3 of etl 1`.
    pub fn in_words(&self) -> String {
        format!(
            "task {} of {} {}",
            self.key.number, self.work.name, self.job.number
        )
    }
}
