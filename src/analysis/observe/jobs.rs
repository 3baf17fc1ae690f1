//! When each job arrived, started and ended.

use serde::{Deserialize, Serialize};

use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::engine::Simulation;
use crate::frameworks::Job;
use crate::model::Workload;
use crate::protocol::{Fact, WorkFact};
use crate::scenario::Scenario;
use crate::units::{Duration, IdMap, JobId, Order, Time};

/// A [`JobList`] has at most this many jobs, and only counts the rest.
pub const MAX_JOBS_LISTED: usize = 10_000;

/// At most this many of one framework's jobs are counted while their scheduler has not taken them.
const MAX_OVERDUE_JOBS: usize = 100_000;

/// One job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobRecord {
    pub id: JobId,
    pub tasks: u64,
    pub submitted: Time,
    /// When its scheduler launched its first task, or handed that to a worker.
    pub started: Option<Time>,
    /// When it finished, failed or was lost.
    pub ended: Option<Time>,
    pub state: JobState,
    /// How long it waited to start on the real cluster, if a list of jobs says.
    pub real_wait: Option<Duration>,
    /// What it would have taken with no waiting. This is known once it has finished.
    shortest_time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum JobState {
    Waiting,
    Running,
    Finished,
    /// It has ended with a task given up.
    Failed,
    /// Its scheduler left or died, and forgot it.
    Lost,
}

impl JobState {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl JobRecord {
    fn new(id: JobId, submitted: Time, tasks: u64) -> Self {
        Self {
            id,
            tasks,
            submitted,
            started: None,
            ended: None,
            state: JobState::Waiting,
            real_wait: None,
            shortest_time: Duration::ZERO,
        }
    }

    /// When it finished, if it did so with no task given up.
    pub fn finished(&self) -> Option<Time> {
        match self.state {
            JobState::Finished => self.ended,
            JobState::Waiting | JobState::Running | JobState::Failed | JobState::Lost => None,
        }
    }

    /// From its arrival to its finish.
    pub fn time(&self) -> Option<Duration> {
        Some(self.finished()? - self.submitted)
    }

    /// Its time, divided by what it would have taken with no waiting.
    pub fn slowdown(&self) -> Option<f64> {
        if self.shortest_time == Duration::ZERO {
            return None;
        }
        Some(self.time()?.secs_f64() / self.shortest_time.secs_f64())
    }
}

/// The first jobs of a run, in order of arrival.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JobList {
    pub jobs: Vec<JobRecord>,
    /// How many more there were.
    pub left_out: u64,
}

/// Listens to a run, and keeps the first jobs to be submitted in it.
#[derive(Default)]
pub struct JobLog {
    list: JobList,
    /// The position in the list of each job that has not ended.
    unfinished: IdMap<JobId, usize>,
}

impl JobLog {
    /// The jobs so far, including those that have arrived at a scheduler that cannot take them.
    pub fn list(&self, simulation: &Simulation, now: Time) -> JobList {
        let mut list = self.list.clone();
        for job in overdue_jobs(simulation, now) {
            if list.jobs.len() < MAX_JOBS_LISTED {
                list.jobs
                    .push(JobRecord::new(job.id, job.arrived_at, job.tasks()));
            } else {
                list.left_out += 1;
            }
        }
        list.jobs.order_by_key(|job| (job.submitted, job.id));
        list
    }

    fn record(&mut self, id: JobId) -> Option<&mut JobRecord> {
        let position = *self.unfinished.get(&id)?;
        Some(&mut self.list.jobs[position])
    }

    fn end(&mut self, id: JobId, state: JobState, now: Time) -> Option<&mut JobRecord> {
        let job = &mut self.list.jobs[self.unfinished.remove(&id)?];
        job.state = state;
        job.ended = Some(now);
        Some(job)
    }
}

impl LedgerListener for JobLog {
    #[inline]
    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        if let Fact::Work(fact) = *fact {
            self.on_work_fact(fact, ledger);
        }
    }
}

impl JobLog {
    #[inline(never)]
    fn on_work_fact(&mut self, fact: WorkFact, ledger: &Ledger) {
        match fact {
            WorkFact::JobSubmitted {
                job,
                arrived_at,
                tasks,
            } => {
                let jobs = &mut self.list.jobs;
                if jobs.len() < MAX_JOBS_LISTED {
                    self.unfinished.insert(job, jobs.len());
                    jobs.push(JobRecord {
                        real_wait: real_wait(job, &ledger.scenario),
                        ..JobRecord::new(job, arrived_at, tasks)
                    });
                } else {
                    self.list.left_out += 1;
                }
            }
            WorkFact::Started {
                workload,
                job: Some(number),
                ..
            } => {
                if let Some(job) = self.record(JobId { workload, number }) {
                    job.started.get_or_insert(ledger.now);
                    job.state = JobState::Running;
                }
            }
            WorkFact::JobEnded {
                job,
                shortest_time,
                has_failed,
                ..
            } => {
                let state = if has_failed {
                    JobState::Failed
                } else {
                    JobState::Finished
                };
                if let Some(job) = self.end(job, state, ledger.now) {
                    job.shortest_time = shortest_time;
                }
            }
            WorkFact::Forgotten(scheduler) => {
                for id in self.unfinished.ids(|id| id.workload.scheduler == scheduler) {
                    self.end(id, JobState::Lost, ledger.now);
                }
            }
            _ => {}
        }
    }
}

/// How long a job waited on the real cluster, if it is in a list that says.
pub fn real_wait(job: JobId, scenario: &Scenario) -> Option<Duration> {
    match scenario.workload(job.workload) {
        Workload::Jobs(work) => work.listed_job(job.number)?.real_wait,
        Workload::Service(_) => None,
    }
}

/// The jobs that arrived before `now`, and that their schedulers have not been given.
pub fn overdue_jobs(simulation: &Simulation, now: Time) -> impl Iterator<Item = Job> {
    // A job that arrives at the very last instant of a run has not waited, and is not yet overdue.
    let before = now - Duration::from_millis(1);
    simulation.config().scheduler_ids().flat_map(move |id| {
        let jobs = simulation.cluster().driver(id).overdue_jobs(before);
        jobs.take(MAX_OVERDUE_JOBS)
    })
}
