//! Jobs of stages, and the queue that runs each stage after the one before.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::queued_task::{QueuedTask, TaskKey};
use super::runnable::{Lane, RunnableJobs};
use crate::frameworks::context::SchedulerContext;
use crate::model::{Stage, Work};
use crate::protocol::WorkFact;
use crate::units::{
    Duration, JobId, ResourceKind, Rng, SerialMap, Time, WorkloadId, WorkloadIndex,
};

/// A task's stream has an item for each of its attempts, and this one for the places of its data.
const DATA_ITEM: u64 = u64::MAX;

/// One arrival of a scenario's work.
#[derive(Clone, Debug)]
pub struct Job {
    pub id: JobId,
    pub arrived_at: Time,
    pub work: Rc<Work>,
    /// The job's own stream, so that its tasks take as long whenever they happen to start.
    pub rng: Rng,
}

impl Job {
    /// How many tasks it has, in all its stages.
    pub fn tasks(&self) -> u64 {
        self.work.stages.iter().map(|stage| stage.tasks).sum()
    }

    /// How many of its tasks wait as soon as it arrives, which are those of its first stage.
    pub fn opening_tasks(&self) -> u64 {
        let mut sizes = self.work.stages.iter().map(|stage| stage.tasks);
        sizes.find(|&tasks| tasks > 0).unwrap_or(0)
    }
}

/// How a piece of work leaves its queue.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Launched,
    /// It was already running when the run began.
    InPlace,
}

/// How the last attempt at a task ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Finished,
    GivenUp,
}

/// A job's place in the order of arrival at one queue.
pub type JobNumber = u64;

/// One attempt at one task of a job. A custom scheduler runs it as a Mesos task, while Spark and
/// Jenkins run it inside a worker process.
#[derive(Clone, Debug)]
pub struct WorkItem {
    pub workload: WorkloadId,
    queued_at: Time,
    pub run_for: Duration,
    /// Whether this attempt will end as failed.
    pub fails: bool,
    /// How many attempts came before this one.
    pub attempt: u64,
    job: JobNumber,
    /// The task's number within its stage, from 1.
    number: u64,
}

/// An unfinished job, and how far its current stage has got.
#[derive(Clone, Debug)]
pub struct ActiveJob {
    number: JobNumber,
    job: Job,
    stage: usize,
    stage_opened_at: Time,
    /// Since when the stage's tasks count as waiting. The first stage has waited since the job
    /// arrived, even if the scheduler heard of it later.
    queued_at: Time,
    record: JobRecord,
    /// The longest of the stage's tasks so far.
    longest_task: Duration,
    /// The stage's tasks up to this number have had their first attempt.
    started: u64,
    /// The later tasks that have had theirs, because a scheduler took them out of order.
    started_early: BTreeSet<u64>,
    /// When it first passed up an agent that lacks its data, unless it has since run on one that
    /// has it.
    pub passed_up_at: Option<Time>,
    /// Attempts that have failed, whose tasks wait to run again. The latest goes first.
    retries: Vec<WorkItem>,
    running: u64,
}

/// What a job carries from one stage to the next.
#[derive(Clone, Copy, Debug, Default)]
struct JobRecord {
    /// The longest task of each stage that is over, added up.
    shortest_time: Duration,
    has_failed: bool,
}

impl ActiveJob {
    pub fn work(&self) -> &Rc<Work> {
        &self.job.work
    }

    pub fn stage(&self) -> &Stage {
        &self.job.work.stages[self.stage]
    }

    /// When the current stage became runnable.
    pub fn stage_opened_at(&self) -> Time {
        self.stage_opened_at
    }

    /// How many tasks of the current stage wait to run.
    pub fn waiting(&self) -> u64 {
        let started = self.started + self.started_early.len() as u64;
        self.stage().tasks - started + self.retries.len() as u64
    }

    /// The lane that the job waits in, or `None` if none of its tasks waits.
    pub fn lane(&self) -> Option<Lane> {
        let waiting = self.waiting();
        let need = &self.stage().need.scalars;
        (waiting > 0).then(|| Lane {
            workload: self.job.id.workload.index,
            stage: self.stage,
            cpus: need.get(ResourceKind::CPUS),
            mem: need.get(ResourceKind::MEM),
            at_once: if self.work().gang { waiting } else { 1 },
        })
    }

    /// The tasks that wait, in the order in which [`JobQueue::start`] would hand them out.
    pub fn waiting_tasks(&self) -> impl Iterator<Item = QueuedTask> {
        let retries = self.retries.iter().rev();
        let retries = retries.map(|failed| self.task(failed.number, failed.queued_at));
        let numbers = self.started + 1..=self.stage().tasks;
        let fresh = numbers.filter(|number| !self.started_early.contains(number));
        retries.chain(fresh.map(|number| self.task(number, self.queued_at)))
    }

    /// The task with this number, if it waits.
    pub fn waiting_task(&self, number: u64) -> Option<QueuedTask> {
        let is_fresh = (self.started + 1..=self.stage().tasks).contains(&number)
            && !self.started_early.contains(&number);
        if is_fresh {
            return Some(self.task(number, self.queued_at));
        }
        let failed = self.retries.iter().find(|failed| failed.number == number)?;
        Some(self.task(number, failed.queued_at))
    }

    fn task(&self, number: u64, queued_at: Time) -> QueuedTask {
        QueuedTask {
            key: TaskKey {
                job: self.number,
                stage: self.stage,
                number,
            },
            job: self.job.id,
            work: self.job.work.clone(),
            queued_at,
            data_rng: self.task_rng(number).for_item(DATA_ITEM),
        }
    }

    fn task_rng(&self, number: u64) -> Rng {
        self.job.rng.for_item(self.stage as u64).for_item(number)
    }

    /// Takes the waiting task with this number. With none, it takes a task to retry if there is
    /// one, and otherwise the stage's next.
    fn start_item(&mut self, number: Option<u64>) -> WorkItem {
        self.running += 1;
        let is_wanted = |failed: &WorkItem| number.is_none_or(|number| failed.number == number);
        if let Some(position) = self.retries.iter().rposition(is_wanted) {
            let failed = self.retries.remove(position);
            return self.draw_item(failed.number, failed.attempt + 1, failed.queued_at);
        }
        let number = number.unwrap_or(self.started + 1);
        if number == self.started + 1 {
            self.started += 1;
            while self.started_early.remove(&(self.started + 1)) {
                self.started += 1;
            }
        } else {
            self.started_early.insert(number);
        }
        let item = self.draw_item(number, 0, self.queued_at);
        self.longest_task = self.longest_task.max(item.run_for);
        item
    }

    /// Every attempt at a task takes the same time, but each has its own chance of failing.
    fn draw_item(&self, number: u64, attempt: u64, queued_at: Time) -> WorkItem {
        let mut rng = self.task_rng(number);
        let run_for = self.stage().duration.draw(&mut rng);
        let fails = rng.for_item(attempt).fraction() < self.work().failure_rate;
        WorkItem {
            workload: self.job.id.workload,
            queued_at,
            run_for,
            fails,
            attempt,
            job: self.number,
            number,
        }
    }
}

/// Unfinished jobs in order of arrival.
///
/// Waiting tasks are counted and not listed, so a long queue is cheap. Each item that
/// [`JobQueue::start`] hands out must come back exactly once, through [`JobQueue::end`] or
/// [`JobQueue::retry`].
#[derive(Clone, Debug, Default)]
pub struct JobQueue {
    jobs: SerialMap<JobNumber, ActiveJob>,
    runnable: RunnableJobs,
    last_number: JobNumber,
    waiting: u64,
    running: u64,
}

impl JobQueue {
    /// How many tasks wait, in the current stages of all jobs.
    pub fn waiting(&self) -> u64 {
        self.waiting
    }

    /// How many items have been handed out and have not come back.
    pub fn running(&self) -> u64 {
        self.running
    }

    /// How many jobs are unfinished.
    pub fn len(&self) -> usize {
        self.jobs.len()
    }

    /// Whether every job has finished.
    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// The jobs that have a task waiting, oldest first.
    pub fn runnable(&self) -> impl Iterator<Item = (JobNumber, &ActiveJob)> {
        let numbers = self.runnable.oldest_first();
        numbers.map(|number| (number, self.job(number)))
    }

    /// The oldest job of this workload that has a task waiting.
    pub fn oldest_runnable(&self, workload: WorkloadIndex) -> Option<(JobNumber, &ActiveJob)> {
        let number = self.runnable.oldest_of(workload)?;
        Some((number, self.job(number)))
    }

    pub fn oldest_of_each_lane(&self) -> BTreeSet<JobNumber> {
        self.runnable.oldest_of_each_lane().collect()
    }

    /// The next job in the same lane as this one, which has a task waiting.
    pub fn next_in_lane(&self, number: JobNumber) -> Option<JobNumber> {
        self.runnable.next_in_lane(self.job(number).lane()?, number)
    }

    pub fn is_waiting(&self, task: TaskKey) -> bool {
        let active = self
            .jobs
            .get(&task.job)
            .filter(|active| active.stage == task.stage);
        active.is_some_and(|active| active.waiting_task(task.number).is_some())
    }

    /// The task that a running item is an attempt at.
    pub fn task_of(&self, item: &WorkItem) -> QueuedTask {
        self.jobs[&item.job].task(item.number, item.queued_at)
    }

    /// The work that a running item belongs to.
    pub fn work_of(&self, item: &WorkItem) -> &Rc<Work> {
        self.jobs[&item.job].work()
    }

    /// An unfinished job.
    pub fn job(&self, number: JobNumber) -> &ActiveJob {
        &self.jobs[&number]
    }

    pub fn job_mut(&mut self, number: JobNumber) -> &mut ActiveJob {
        self.jobs.get_mut(&number).expect("the job is unfinished")
    }

    /// Adds a job at the tail.
    pub fn push<Timer>(&mut self, job: Job, cx: &mut SchedulerContext<Timer>) {
        self.last_number += 1;
        let queued_at = job.arrived_at;
        self.open_stage(
            self.last_number,
            job,
            0,
            JobRecord::default(),
            queued_at,
            cx,
        );
    }

    /// Hands out the job's next task. The job must have one waiting.
    pub fn start<Timer>(
        &mut self,
        number: JobNumber,
        start: Start,
        cx: &mut SchedulerContext<Timer>,
    ) -> WorkItem {
        self.start_task(number, None, start, cx)
    }

    /// Hands out the job's waiting task with this number, or else its next.
    pub fn start_task<Timer>(
        &mut self,
        number: JobNumber,
        task: Option<u64>,
        start: Start,
        cx: &mut SchedulerContext<Timer>,
    ) -> WorkItem {
        let active = self.jobs.get_mut(&number).expect("the job is runnable");
        let lane = active.lane();
        let item = active.start_item(task);
        self.running += 1;
        self.waiting -= 1;
        self.runnable.refile(number, lane, active.lane());
        cx.report_work(WorkFact::Started {
            workload: item.workload,
            job: Some(active.job.id.number),
            queued_at: item.queued_at,
            was_in_place: start == Start::InPlace,
        });
        item
    }

    /// Puts the item's task back, to be attempted again.
    pub fn retry<Timer>(&mut self, mut item: WorkItem, cx: &mut SchedulerContext<Timer>) {
        let active = self
            .jobs
            .get_mut(&item.job)
            .expect("a running item has its job");
        active.running -= 1;
        self.running -= 1;
        self.waiting += 1;
        item.queued_at = cx.now();
        cx.report_work(WorkFact::Queued {
            workload: item.workload,
            count: 1,
            queued_at: item.queued_at,
        });
        let lane = active.lane();
        active.retries.push(item);
        self.runnable.refile(active.number, lane, active.lane());
    }

    /// Records that the item has finished or been given up. A stage's last item opens the next.
    pub fn end<Timer>(
        &mut self,
        item: &WorkItem,
        ending: Ending,
        cx: &mut SchedulerContext<Timer>,
    ) {
        let active = self
            .jobs
            .get_mut(&item.job)
            .expect("a running item has its job");
        active.running -= 1;
        self.running -= 1;
        match ending {
            Ending::Finished => cx.report_work(WorkFact::Finished(item.workload)),
            Ending::GivenUp => active.record.has_failed = true,
        }
        if active.running == 0 && active.waiting() == 0 {
            let done = self.jobs.remove(&item.job).expect("it was found above");
            let mut record = done.record;
            record.shortest_time += done.longest_task;
            self.open_stage(item.job, done.job, done.stage + 1, record, cx.now(), cx);
        }
    }

    /// Opens the first stage from `from` on that has any tasks. If there is none, the job is over.
    fn open_stage<Timer>(
        &mut self,
        number: JobNumber,
        job: Job,
        from: usize,
        record: JobRecord,
        queued_at: Time,
        cx: &mut SchedulerContext<Timer>,
    ) {
        let stages = &job.work.stages;
        let Some(stage) = (from..stages.len()).find(|&stage| stages[stage].tasks > 0) else {
            cx.report_work(WorkFact::JobEnded {
                job: job.id,
                arrived_at: job.arrived_at,
                shortest_time: record.shortest_time,
                has_failed: record.has_failed,
            });
            return;
        };
        let count = stages[stage].tasks;
        cx.report_work(WorkFact::Queued {
            workload: job.id.workload,
            count,
            queued_at,
        });
        self.waiting += count;
        let active = ActiveJob {
            number,
            job,
            stage,
            stage_opened_at: cx.now(),
            queued_at,
            record,
            longest_task: Duration::ZERO,
            started: 0,
            started_early: BTreeSet::new(),
            passed_up_at: None,
            retries: Vec::new(),
            running: 0,
        };
        self.runnable.refile(number, None, active.lane());
        self.jobs.insert(number, active);
    }
}
