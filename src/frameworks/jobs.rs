//! Jobs of stages, and the queue that runs each stage after the last.

use crate::model::{Stage, Work};
use crate::units::{Duration, IdMap, Rng, Time};
use std::collections::BTreeSet;
use std::rc::Rc;

/// One arrival of a scenario's work.
#[derive(Clone, Debug)]
pub struct Job {
    pub work: Rc<Work>,
    /// The job's own stream, so that its tasks take as long whenever they happen to start.
    pub rng: Rng,
}

/// One task of a job, as handed out by the queue.
#[derive(Clone, Debug)]
pub struct WorkItem {
    pub job: u64,
    pub label: Rc<str>,
    pub queued: Time,
    pub run_for: Duration,
    pub fails: bool,
    pub attempt: u64,
    number: u64,
}

#[derive(Clone, Debug)]
pub struct Progress {
    job: Job,
    stage: usize,
    /// When the stage became runnable.
    pub since: Time,
    handed_out: u64,
    retries: Vec<WorkItem>,
    running: u64,
}

/// Jobs in order of arrival. Tasks are counted, not listed, so a long queue is cheap.
#[derive(Clone, Debug, Default)]
pub struct JobQueue {
    jobs: IdMap<u64, Progress>,
    /// Those with a task waiting.
    runnable: BTreeSet<u64>,
    arrived: u64,
    waiting: u64,
    running: u64,
}

impl Progress {
    pub fn work(&self) -> &Rc<Work> {
        &self.job.work
    }

    pub fn stage(&self) -> &Stage {
        &self.job.work.stages[self.stage]
    }

    pub fn waiting(&self) -> u64 {
        self.stage().tasks - self.handed_out + self.retries.len() as u64
    }
}

impl JobQueue {
    pub fn waiting(&self) -> u64 {
        self.waiting
    }

    pub fn running(&self) -> u64 {
        self.running
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// The first job numbered `from` or later that has a task waiting.
    pub fn runnable_from(&self, from: u64) -> Option<(u64, &Progress)> {
        self.runnable
            .range(from..)
            .next()
            .map(|job| (*job, &self.jobs[job]))
    }

    pub fn runnable(&self) -> impl Iterator<Item = &Progress> {
        self.runnable.iter().map(|job| &self.jobs[job])
    }

    pub fn push(&mut self, job: Job, cx: &mut super::SchedulerContext) {
        if self.jobs.len() >= crate::protocol::MAX_TASKS {
            cx.effects.too_many = Some("unfinished jobs");
        }
        self.arrived += 1;
        self.open_stage(self.arrived, job, 0, cx.now());
    }

    /// Hands out the job's next task. It must have one waiting.
    pub fn start(&mut self, job: u64) -> WorkItem {
        let progress = self.jobs.get_mut(&job).expect("a runnable job");
        let (number, attempt, queued) = match progress.retries.pop() {
            Some(piece) => (piece.number, piece.attempt + 1, piece.queued),
            None => {
                progress.handed_out += 1;
                (progress.handed_out, 0, progress.since)
            }
        };
        let mut rng = progress
            .job
            .rng
            .for_item(progress.stage as u64)
            .for_item(number);
        let run_for = progress.stage().duration.draw(&mut rng);
        let fails = rng.for_item(attempt).fraction() < progress.work().failure_rate;
        progress.running += 1;
        (self.running, self.waiting) = (self.running + 1, self.waiting - 1);
        if progress.waiting() == 0 {
            self.runnable.remove(&job);
        }
        WorkItem {
            job,
            label: progress.work().name.clone(),
            queued,
            run_for,
            fails,
            attempt,
            number,
        }
    }

    pub fn retry(&mut self, piece: WorkItem, now: Time) {
        let progress = self
            .jobs
            .get_mut(&piece.job)
            .expect("a running piece has its job");
        progress.running -= 1;
        (self.running, self.waiting) = (self.running - 1, self.waiting + 1);
        self.runnable.insert(piece.job);
        progress.retries.push(WorkItem {
            queued: now,
            ..piece
        });
    }

    /// The piece has finished, or has been given up. The stage's last opens the next stage.
    pub fn end(&mut self, piece: &WorkItem, now: Time) {
        let progress = self
            .jobs
            .get_mut(&piece.job)
            .expect("a running piece has its job");
        progress.running -= 1;
        self.running -= 1;
        if progress.running == 0 && progress.waiting() == 0 {
            let Progress { job, stage, .. } = self.jobs.remove(&piece.job).expect("found above");
            self.open_stage(piece.job, job, stage + 1, now);
        }
    }

    fn open_stage(&mut self, number: u64, job: Job, from: usize, now: Time) {
        let Some(stage) =
            (from..job.work.stages.len()).find(|&stage| job.work.stages[stage].tasks > 0)
        else {
            return;
        };
        self.waiting += job.work.stages[stage].tasks;
        self.runnable.insert(number);
        self.jobs.insert(
            number,
            Progress {
                job,
                stage,
                since: now,
                handed_out: 0,
                retries: Vec::new(),
                running: 0,
            },
        );
    }
}
