//! The scenario's jobs for one framework. Their times of arrival do not depend on the scheduler. A
//! job that is due waits here until the scheduler's process can take it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::DriverContext;
use crate::frameworks::{Job, SchedulerEvent};
use crate::model::{SimConfig, Work};
use crate::protocol::{Actor, Fact, ProcessTimer, WorkFact};
use crate::units::{Duration, JobId, Rng, SchedulerId, Time, WorkloadId, WorkloadIndex};

/// A backlog of jobs is submitted over several events, so that each event stays short.
pub const MAX_JOBS_PER_EVENT: usize = 1000;

/// The jobs that have not been submitted yet. They belong to the scenario, so they outlast any
/// process.
#[derive(Clone, Debug, Default)]
pub struct Arrivals {
    sources: Vec<JobSource>,
    /// The next arrival of each source that has one, with the source's position. The earliest is
    /// on top.
    upcoming: BinaryHeap<Reverse<(Time, usize)>>,
}

/// The jobs of one `work` entry.
#[derive(Clone, Debug)]
struct JobSource {
    workload: WorkloadId,
    work: Rc<Work>,
    /// When the next job arrives, if there is one.
    next_arrival: Option<Time>,
    /// The time from which a list of jobs is counted.
    start: Time,
    /// How many jobs have been taken.
    taken: u64,
    gap_rng: Rng,
    /// Each job's own stream is taken from this one.
    job_rng: Rng,
}

impl JobSource {
    fn new(workload: WorkloadId, work: &Rc<Work>, config: &SimConfig) -> Self {
        let scheduler = workload.scheduler;
        let actor = Actor::Scheduler(scheduler);
        let member = config.framework(scheduler);
        let staggered = work.at + work.stagger * member.position;
        let mut source = Self {
            start: staggered.max(member.start),
            workload,
            work: work.clone(),
            next_arrival: None,
            taken: 0,
            gap_rng: config.rng(actor, &format!("arrivals of {}", work.name)),
            job_rng: config.rng(actor, &format!("jobs of {}", work.name)),
        };
        if work.listed.is_some() {
            source.plan_listed_arrival();
        } else {
            let first_gap = source.random_gap().unwrap_or_default();
            source.plan_arrival(source.start + first_gap);
        }
        source
    }

    /// Takes the job that arrived at `arrival`, and plans the next.
    fn take_job(&mut self, arrival: Time) -> Job {
        self.taken += 1;
        self.next_arrival = None;
        if let Some(gap) = self.random_gap().or(self.work.every) {
            self.plan_arrival(arrival + gap);
        }
        self.plan_listed_arrival();
        Job {
            id: JobId {
                workload: self.workload,
                number: self.taken,
            },
            arrived_at: arrival,
            work: self.work.of_job(self.taken),
            rng: self.job_rng.for_item(self.taken),
        }
    }

    fn plan_listed_arrival(&mut self) {
        if let Some(next) = self.work.listed_job(self.taken + 1) {
            self.plan_arrival(self.start + next.submitted);
        }
    }

    fn plan_arrival(&mut self, at: Time) {
        if at <= self.work.until && self.taken < self.work.times {
            self.next_arrival = Some(at);
        }
    }

    /// Draws the wait for the next job, if the work has a rate and so is a Poisson process.
    fn random_gap(&mut self) -> Option<Duration> {
        let rate = self.work.rate?;
        Some(Duration::from_secs_f64(self.gap_rng.exponential() / rate))
    }
}

impl Arrivals {
    pub fn new(config: &SimConfig, scheduler: SchedulerId) -> Self {
        let work = &config.framework(scheduler).spec.work;
        let mut sources = Vec::new();
        for (workload, work) in config.workloads_of(scheduler).zip(work) {
            sources.push(JobSource::new(workload, work, config));
        }
        let mut upcoming = BinaryHeap::new();
        for (position, source) in sources.iter().enumerate() {
            if let Some(arrival) = source.next_arrival {
                upcoming.push(Reverse((arrival, position)));
            }
        }
        Self { sources, upcoming }
    }

    pub fn next_arrival_of(&self, workload: WorkloadIndex) -> Option<Time> {
        self.sources.get(workload.index())?.next_arrival
    }

    pub fn is_any_due(&self, now: Time) -> bool {
        self.next_arrival().is_some_and(|arrival| arrival <= now)
    }

    /// Whether every job has been taken.
    pub fn is_exhausted(&self) -> bool {
        self.next_arrival().is_none()
    }

    fn next_arrival(&self) -> Option<Time> {
        let Reverse((arrival, _)) = self.upcoming.peek()?;
        Some(*arrival)
    }

    /// Takes the earliest job that has arrived by `now`. Ties go to the first source.
    pub fn take_due(&mut self, now: Time) -> Option<Job> {
        if !self.is_any_due(now) {
            return None;
        }
        let Reverse((arrival, position)) = self.upcoming.pop()?;
        let source = &mut self.sources[position];
        let job = source.take_job(arrival);
        if let Some(next) = source.next_arrival {
            self.upcoming.push(Reverse((next, position)));
        }
        Some(job)
    }
}

impl DriverContext<'_, '_> {
    /// Submits up to `max_jobs` of the jobs that have arrived, and sets a timer for the next.
    pub(super) fn submit_due_jobs(&mut self, max_jobs: usize) {
        for _ in 0..max_jobs {
            let Some(job) = self.driver.arrivals.take_due(self.effects.now) else {
                break;
            };
            self.effects.report(Fact::Work(WorkFact::JobSubmitted {
                job: job.id,
                arrived_at: job.arrived_at,
                tasks: job.tasks(),
            }));
            let is_last = self.driver.arrivals.is_exhausted();
            self.notify(SchedulerEvent::JobSubmitted { job, is_last });
        }
        if let Some(next) = self.driver.arrivals.next_arrival() {
            // A timer starts to run only when the cost of this event has elapsed. If jobs are
            // overdue, the subtraction stops at zero.
            let timer_starts = self.effects.now + self.effects.cost;
            self.set_timer(next - timer_starts, ProcessTimer::WorkDue);
        }
    }
}
