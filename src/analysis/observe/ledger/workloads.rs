//! What users want to run, and how much of it waits.

use std::collections::BTreeMap;

use super::{Deployment, Ledger, ServiceHealth, ServiceWatch, WorkTotals};
use crate::model::Workload;
use crate::protocol::{Fact, WorkFact};
use crate::units::{Duration, SchedulerId, Time, WorkloadId};

/// A wait or a stall that is briefer than this is not remembered once it is over. It could
/// otherwise hide the end of a long one from a detector that looks only every few seconds.
const MIN_REMEMBERED: Duration = Duration::from_secs(5);

/// What has happened to one service, or to the jobs of one entry of `work`.
///
/// A workload *waits* while some of it is [`unmet`](Self::unmet). It is *stalled* while it waits
/// and nothing of it starts.
#[derive(Clone, Debug, Default)]
pub struct WorkloadTotals {
    pub work: WorkTotals,
    pub is_service: bool,
    /// How many of the pieces in its queue have waited since each time.
    queue: BTreeMap<Time, u64>,

    /// Since when it has waited without a break, if it is waiting.
    pub waiting_since: Option<Time>,
    /// Since when it has had tasks starting, with none of them beginning to run.
    pub starting_since: Option<Time>,
    /// The last such wait that has ended.
    pub last_wait: Period,
    /// When a piece of it last left the queue in order to run.
    last_start: Time,
    /// The last stall that has ended.
    pub last_stall: Period,
    /// The longest wait that has ended, of one task of a job or of the service as a whole.
    longest_wait: Duration,

    /// How many instances the service is to have.
    pub wanted: u64,
    /// The fewest instances that have been running since the service was first whole.
    pub lowest_running: Option<u64>,
    /// This is set for a service that has checks.
    pub health: Option<ServiceHealth>,
    pub watch: ServiceWatch,
    /// Its latest deployment of a new release.
    pub deployment: Option<Deployment>,
    /// How long it has waited in all, and that time weighted by how much was unmet.
    shortage: Shortage,

    pub jobs_submitted: u64,
    /// How many jobs have ended with a task given up.
    pub jobs_failed: u64,
    /// How many unfinished jobs their scheduler has forgotten.
    pub jobs_lost: u64,
}

/// A stretch of time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Period {
    pub from: Time,
    pub to: Time,
}

/// The running sums of a workload's unmet demand.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shortage {
    /// How long anything has been unmet.
    pub time: Duration,
    /// The same, with each second counted once for each piece that was unmet.
    pub piece_seconds: f64,
    /// What has been unmet since `counted_until`.
    unmet: u64,
    counted_until: Time,
}

impl Shortage {
    fn count_until(&mut self, now: Time) {
        if self.unmet > 0 {
            let elapsed = now - self.counted_until;
            self.time += elapsed;
            self.piece_seconds += elapsed.secs_f64() * self.unmet as f64;
        }
        self.counted_until = now;
    }
}

impl WorkloadTotals {
    pub(super) fn new(workload: Workload) -> Self {
        let has_checks = matches!(workload, Workload::Service(app) if app.checks.has_any());
        Self {
            is_service: workload.is_service(),
            health: has_checks.then(ServiceHealth::default),
            ..Self::default()
        }
    }

    /// The tasks in its queue, or the instances that are wanted and are not truly running.
    pub fn unmet(&self) -> u64 {
        if self.is_service {
            self.wanted.saturating_sub(self.work.running)
        } else {
            self.work.waiting
        }
    }

    /// How many instances are running and pass any checks that they have.
    pub fn healthy(&self) -> u64 {
        self.health
            .map_or(self.work.running, |health| health.healthy)
    }

    /// The deployment that is under way.
    pub fn open_deployment(&self) -> Option<Deployment> {
        self.deployment
            .filter(|deployment| deployment.finished.is_none())
    }

    /// How many jobs are neither over nor lost.
    pub fn jobs_unfinished(&self) -> u64 {
        self.jobs_submitted - self.work.jobs_finished - self.jobs_failed - self.jobs_lost
    }

    /// The pieces in its queue, as how many have waited since each time, oldest first.
    pub fn queue(&self) -> impl Iterator<Item = (Time, u64)> {
        self.queue.iter().map(|(since, count)| (*since, *count))
    }

    /// Since when its oldest waiting task has waited, or the service has been short.
    pub fn oldest_wait(&self) -> Option<Time> {
        if self.is_service {
            self.waiting_since
        } else {
            self.queue.keys().next().copied()
        }
    }

    /// The longest that one task has waited, or that the service has been short, up to `now`.
    pub fn longest_wait(&self, now: Time) -> Duration {
        let open = self
            .oldest_wait()
            .map_or(Duration::ZERO, |since| now - since);
        self.longest_wait.max(open)
    }

    /// Since when it has waited with nothing of it starting, if it is waiting.
    pub fn stalled_since(&self) -> Option<Time> {
        Some(self.waiting_since?.max(self.last_start))
    }

    pub fn shortage(&self, now: Time) -> Shortage {
        let mut shortage = self.shortage;
        shortage.count_until(now);
        shortage
    }

    fn dequeue(&mut self, queued_at: Time, count: u64, now: Time) {
        let left = self.queue.get_mut(&queued_at).expect("it was queued");
        *left -= count;
        if *left == 0 {
            self.queue.remove(&queued_at);
        }
        self.work.waiting -= count;
        if !self.is_service {
            self.longest_wait = self.longest_wait.max(now - queued_at);
        }
    }

    fn end_stall(&mut self, now: Time) {
        if let Some(from) = self.stalled_since()
            && now - from >= MIN_REMEMBERED
        {
            self.last_stall = Period { from, to: now };
        }
    }

    /// Brings the waits up to date, after a change to what is wanted, queued or running.
    pub(super) fn settle(&mut self, now: Time) {
        let unmet = self.unmet();
        self.shortage.count_until(now);
        self.shortage.unmet = unmet;

        match self.waiting_since {
            None if unmet > 0 => {
                // A job that reaches its scheduler late has waited since it arrived.
                self.waiting_since = Some(self.oldest_wait().unwrap_or(now));
            }
            Some(from) if unmet == 0 => self.end_wait(from, now),
            None | Some(_) => {}
        }

        if let Some(health) = &mut self.health {
            health.settle(self.wanted, self.work.running, now);
        }
        if self.is_service {
            self.watch.record(self.healthy(), now);
            let running = self.work.running;
            let is_whole = self.wanted > 0 && unmet == 0;
            match self.lowest_running {
                Some(lowest) => self.lowest_running = Some(lowest.min(running)),
                None if is_whole => self.lowest_running = Some(running),
                None => {}
            }
        }
    }

    fn end_wait(&mut self, from: Time, now: Time) {
        self.end_stall(now);
        self.waiting_since = None;
        if now - from >= MIN_REMEMBERED {
            self.last_wait = Period { from, to: now };
        }
        if self.is_service {
            self.longest_wait = self.longest_wait.max(now - from);
        }
    }
}

impl Ledger {
    pub fn workload(&self, id: WorkloadId) -> &WorkloadTotals {
        &self.framework(id.scheduler).workloads[id.index.index()]
    }

    /// Sets the moment from which each [`ServiceWatch`] counts. The run must not have begun.
    pub fn watch_services_from(&mut self, from: Time) {
        for framework in &mut self.frameworks {
            for totals in &mut framework.workloads {
                totals.watch.from = from;
            }
        }
    }

    /// Applies a fact about users' work, and returns whether it was one.
    #[inline]
    pub(super) fn apply_work_fact(&mut self, fact: &Fact<'_>) -> bool {
        let Fact::Work(fact) = *fact else {
            return false;
        };
        let now = self.now;
        match fact {
            WorkFact::ServiceScaled {
                workload,
                instances,
            } => self.update_workload(workload, |totals, _| {
                totals.wanted = instances;
                totals.watch.wanted = instances;
            }),
            WorkFact::DeploymentStarted(workload) => self.update_workload(workload, |totals, _| {
                totals.deployment = Some(Deployment::new(now, totals.open_deployment()));
            }),
            WorkFact::HealthChanged { workload, healthy } => {
                self.update_workload(workload, |totals, _| {
                    totals.health.as_mut().expect("it has checks").believed = healthy;
                })
            }
            WorkFact::DeploymentProgressed { workload, ready } => {
                self.update_deployment(workload, |deployment| {
                    deployment.ready = ready;
                    deployment.last_progress = now;
                });
            }
            WorkFact::DeploymentFinished(workload) => {
                self.update_deployment(workload, |deployment| deployment.finished = Some(now));
            }
            WorkFact::JobSubmitted { job, .. } => {
                self.update_workload(job.workload, |totals, _| totals.jobs_submitted += 1);
            }
            WorkFact::Queued {
                workload,
                count,
                queued_at,
            } => self.enqueue(workload, count, queued_at),
            WorkFact::Started {
                workload,
                queued_at,
                ..
            } => self.update_workload(workload, |totals, framework| {
                totals.dequeue(queued_at, 1, now);
                totals.end_stall(now);
                totals.last_start = now;
                framework.waiting -= 1;
            }),
            WorkFact::Withdrawn {
                workload,
                count,
                queued_at,
            } => self.update_workload(workload, |totals, framework| {
                totals.dequeue(queued_at, count, now);
                framework.waiting -= count;
            }),
            WorkFact::Placed { .. } => {}
            WorkFact::Finished(workload) => self.update_workload(workload, |totals, framework| {
                totals.work.work_finished += 1;
                framework.work_finished += 1;
            }),
            WorkFact::JobEnded {
                job, has_failed, ..
            } => self.update_workload(job.workload, |totals, framework| {
                if has_failed {
                    totals.jobs_failed += 1;
                } else {
                    totals.work.jobs_finished += 1;
                    framework.jobs_finished += 1;
                }
            }),
            WorkFact::Forgotten(scheduler) => self.forget_work(scheduler),
        }
        true
    }

    fn update_deployment(&mut self, workload: WorkloadId, update: impl FnOnce(&mut Deployment)) {
        self.update_workload(workload, |totals, _| {
            update(totals.deployment.as_mut().expect("it has started"));
        });
    }

    fn enqueue(&mut self, workload: WorkloadId, count: u64, queued_at: Time) {
        let now = self.now;
        let framework = self.framework_mut(workload.scheduler);
        if framework.work.waiting == 0 {
            framework.waiting_since = now;
        }
        self.update_workload(workload, |totals, framework| {
            *totals.queue.entry(queued_at).or_default() += count;
            totals.work.waiting += count;
            framework.waiting += count;
        });
    }

    fn forget_work(&mut self, scheduler: SchedulerId) {
        let now = self.now;
        let framework = self.framework_mut(scheduler);
        framework.work.waiting = 0;
        for totals in &mut framework.workloads {
            totals.longest_wait = totals.longest_wait(now);
            totals.jobs_lost += totals.jobs_unfinished();
            totals.queue.clear();
            totals.work.waiting = 0;
            totals.wanted = 0;
            totals
                .deployment
                .take_if(|deployment| deployment.finished.is_none());
            totals.settle(now);
        }
    }

    /// Changes a workload's totals, together with those of its whole framework.
    fn update_workload(
        &mut self,
        id: WorkloadId,
        update: impl FnOnce(&mut WorkloadTotals, &mut WorkTotals),
    ) {
        let framework = &mut self.frameworks[id.scheduler.index()];
        let totals = &mut framework.workloads[id.index.index()];
        update(totals, &mut framework.work);
        totals.settle(self.now);
    }
}
