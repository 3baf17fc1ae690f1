//! The listener that keeps the scores.

use super::fairness::FairnessFold;
use super::replay::ReplayFold;
use super::usage::UsageFold;
use super::{
    Amounts, HealthScore, JobsScore, Score, Scores, ServiceScore, Times, WorkloadOutcome,
    WorkloadScore,
};
use crate::analysis::observe::histogram::Histogram;
use crate::analysis::observe::jobs::{overdue_jobs, real_wait};
use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::engine::Simulation;
use crate::protocol::{Fact, WorkFact};
use crate::scenario::Scenario;
use crate::units::{IdMap, Quantities, SchedulerId, Time, WorkloadId};

/// Listens to a whole run, and gives the [`Scores`] so far whenever it is asked.
pub struct Scorekeeper {
    /// Indexed by scheduler id.
    frameworks: Vec<FrameworkRecord>,
    usage: UsageFold,
    fairness: FairnessFold,
    first_job_arrival: Option<Time>,
    last_job_finish: Time,
}

struct FrameworkRecord {
    waits_for_offer: Histogram,
    workloads: Vec<WorkloadRecord>,
}

#[derive(Clone, Default)]
struct WorkloadRecord {
    /// The waits that have ended.
    waits: Histogram,
    job_times: Histogram,
    replay: ReplayFold,
    started: u64,
}

/// The jobs of one workload that have arrived, and that their scheduler has not been given.
#[derive(Default)]
struct OverdueJobs {
    jobs: u64,
    tasks: u64,
    waits: Histogram,
}

impl Scorekeeper {
    /// Returns a scorekeeper for the start of a run.
    pub fn new(scenario: &Scenario) -> Self {
        let frameworks = scenario.frameworks.iter().map(|member| FrameworkRecord {
            waits_for_offer: Histogram::default(),
            workloads: vec![WorkloadRecord::default(); member.spec.workload_count()],
        });
        Self {
            frameworks: frameworks.collect(),
            usage: UsageFold::new(scenario.frameworks.len()),
            fairness: FairnessFold::new(),
            first_job_arrival: None,
            last_job_finish: Time::ZERO,
        }
    }

    /// Returns the scores of the run as far as the ledger has been kept.
    pub fn scores(&self, simulation: &Simulation, ledger: &Ledger) -> Scores {
        let scenario = &ledger.scenario;
        let usage = self.usage.settled(ledger);
        let overdue = count_overdue_jobs(simulation, ledger.now);
        let mut scores = Scores {
            utilisation: usage.utilisation(),
            fairness: self.fairness.mean(ledger),
            agents: scenario.agents.len() as u64,
            capacity: capacity(ledger),
            ..Scores::default()
        };

        for &roll in ledger.rolls.values() {
            scores
                .rolls
                .push((scenario.events[roll.event].name.clone(), roll));
        }

        let mut all_waits = Histogram::default();
        let mut all_job_times = Histogram::default();
        for scheduler in scenario.scheduler_ids() {
            let mut framework_waits = Histogram::default();
            for id in scenario.workloads_of(scheduler) {
                let overdue = overdue.get(&id);
                let waits = self.waits_so_far(id, overdue, ledger);
                scores
                    .workloads
                    .push(self.score_workload(id, &waits, overdue, ledger));
                framework_waits.merge(&waits);
                all_job_times.merge(&self.record(id).job_times);
            }
            let totals = ledger.framework(scheduler);
            let own_usage = usage.framework(scheduler.index());
            scores.frameworks.push(Score {
                name: scenario.framework(scheduler).name.clone(),
                wait_for_offer: self.waits_for_offer(scheduler, ledger),
                wait_to_start: Times::new(&framework_waits),
                work_finished: totals.work.work_finished,
                waiting: totals.work.waiting,
                mean_share: usage.mean_share(own_usage),
                peak_used: own_usage.peak,
            });
            all_waits.merge(&framework_waits);
        }

        scores.waits = Times::new(&all_waits);
        scores.job_times = Times::new(&all_job_times);
        let jobs = scores.all_jobs();
        if jobs.finished == jobs.submitted
            && let Some(first) = self.first_job_arrival
        {
            scores.makespan = Some((self.last_job_finish - first).secs_f64());
        }
        scores
    }

    fn record(&self, id: WorkloadId) -> &WorkloadRecord {
        &self.frameworks[id.scheduler.index()].workloads[id.index.index()]
    }

    fn record_mut(&mut self, id: WorkloadId) -> &mut WorkloadRecord {
        &mut self.frameworks[id.scheduler.index()].workloads[id.index.index()]
    }

    /// The waits that have ended, and each of the others from the moment at which it began.
    fn waits_so_far(
        &self,
        id: WorkloadId,
        overdue: Option<&OverdueJobs>,
        ledger: &Ledger,
    ) -> Histogram {
        let mut waits = self.record(id).waits.clone();
        add_open_waits(&mut waits, id, ledger);
        if let Some(overdue) = overdue {
            waits.merge(&overdue.waits);
        }
        waits
    }

    fn score_workload(
        &self,
        id: WorkloadId,
        waits: &Histogram,
        overdue: Option<&OverdueJobs>,
        ledger: &Ledger,
    ) -> WorkloadScore {
        let record = self.record(id);
        let totals = ledger.workload(id);
        let mut score = WorkloadScore {
            id,
            framework: ledger.scenario.framework(id.scheduler).name.clone(),
            name: ledger.scenario.workload(id).name().to_string(),
            waiting: totals.unmet() + overdue.map_or(0, |overdue| overdue.tasks),
            waited_seconds: waits.sum(),
            longest_wait: waits.quantile(1.0).unwrap_or(0.0),
            waits: Times::new(waits),
            started: record.started,
            work_finished: totals.work.work_finished,
            outcome: WorkloadOutcome::Jobs(JobsScore {
                submitted: totals.jobs_submitted + overdue.map_or(0, |overdue| overdue.jobs),
                finished: totals.work.jobs_finished,
                failed: totals.jobs_failed,
                lost: totals.jobs_lost,
                times: Times::new(&record.job_times),
                replayed_waits: record.replay.waits(ledger.now),
            }),
        };
        if totals.is_service {
            // An instance is missing from when it dies until another runs, which is longer than it
            // is in its scheduler's queue.
            let shortage = totals.shortage(ledger.now);
            score.waited_seconds = shortage.piece_seconds;
            score.longest_wait = totals.longest_wait(ledger.now).secs_f64();
            score.outcome = WorkloadOutcome::Service(ServiceScore {
                wanted: totals.wanted,
                running: totals.work.running,
                lowest_running: totals.lowest_running,
                short_seconds: shortage.time.secs_f64(),
                health: totals.health.map(|health| HealthScore {
                    healthy: health.healthy,
                    lowest: health.lowest,
                    short_seconds: health.short_for(ledger.now).secs_f64(),
                }),
                watch: totals.watch,
                deployment: totals.deployment,
            });
        }
        score
    }

    fn waits_for_offer(&self, scheduler: SchedulerId, ledger: &Ledger) -> Option<Times> {
        let totals = ledger.framework(scheduler);
        let mut waits = self.frameworks[scheduler.index()].waits_for_offer.clone();
        if totals.work.waiting > 0 {
            waits.add((ledger.now - totals.unserved_since()).secs_f64(), 1.0);
        }
        Times::new(&waits)
    }

    fn on_offers(&mut self, scheduler: SchedulerId, ledger: &Ledger) {
        let totals = ledger.framework(scheduler);
        if totals.work.waiting > 0 {
            let waits = &mut self.frameworks[scheduler.index()].waits_for_offer;
            waits.add((ledger.now - totals.unserved_since()).secs_f64(), 1.0);
        }
    }

    #[inline(never)]
    fn on_work_fact(&mut self, fact: WorkFact, ledger: &Ledger) {
        let seconds_since = |time: Time| (ledger.now - time).secs_f64();
        match fact {
            WorkFact::JobSubmitted {
                job, arrived_at, ..
            } => {
                if let Some(real_wait) = real_wait(job, &ledger.scenario) {
                    self.record_mut(job.workload)
                        .replay
                        .submit(job.number, arrived_at, real_wait);
                }
                let first = self.first_job_arrival.get_or_insert(arrived_at);
                *first = arrived_at.min(*first);
            }
            WorkFact::Started {
                workload,
                queued_at,
                was_in_place,
                job,
            } => {
                let record = self.record_mut(workload);
                if let Some(number) = job {
                    record.replay.start(number, ledger.now);
                }
                record.started += 1;
                if !was_in_place {
                    record.waits.add(seconds_since(queued_at), 1.0);
                }
            }
            // A wait that ends without a start has still been a wait.
            WorkFact::Withdrawn {
                workload,
                count,
                queued_at,
            } => {
                let waits = &mut self.record_mut(workload).waits;
                waits.add(seconds_since(queued_at), count as f64);
            }
            WorkFact::Forgotten(scheduler) => {
                for id in ledger.scenario.workloads_of(scheduler) {
                    add_open_waits(&mut self.record_mut(id).waits, id, ledger);
                }
            }
            WorkFact::JobEnded {
                job,
                arrived_at,
                has_failed: false,
                ..
            } => {
                self.last_job_finish = ledger.now;
                let times = &mut self.record_mut(job.workload).job_times;
                times.add(seconds_since(arrived_at), 1.0);
            }
            WorkFact::ServiceScaled { .. }
            | WorkFact::Queued { .. }
            | WorkFact::HealthChanged { .. }
            | WorkFact::DeploymentStarted(_)
            | WorkFact::DeploymentProgressed { .. }
            | WorkFact::DeploymentFinished(_)
            | WorkFact::Finished(_)
            | WorkFact::Placed { .. }
            | WorkFact::JobEnded { .. } => {}
        }
    }
}

impl LedgerListener for Scorekeeper {
    #[inline]
    fn on_time_passed(&mut self, until: Time, ledger: &Ledger) {
        self.fairness.on_time_passed(until, ledger);
    }

    #[inline]
    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        match *fact {
            Fact::Work(fact) => self.on_work_fact(fact, ledger),
            Fact::OffersSent { framework, .. } => self.on_offers(framework.scheduler, ledger),
            Fact::ResourcesUsed { .. }
            | Fact::ResourcesFreed { .. }
            | Fact::AgentAdded { .. }
            | Fact::AgentRemoved { .. } => {
                self.usage.on_fact(fact, ledger);
                self.fairness.note_change(ledger.now);
            }
            Fact::Demand { .. } | Fact::RoleChanged { .. } => self.fairness.note_change(ledger.now),
            _ => {}
        }
    }
}

/// Adds the wait so far of each piece that is in the workload's queue.
fn add_open_waits(waits: &mut Histogram, id: WorkloadId, ledger: &Ledger) {
    for (since, count) in ledger.workload(id).queue() {
        waits.add((ledger.now - since).secs_f64(), count as f64);
    }
}

fn count_overdue_jobs(simulation: &Simulation, now: Time) -> IdMap<WorkloadId, OverdueJobs> {
    let mut all: IdMap<WorkloadId, OverdueJobs> = IdMap::default();
    for job in overdue_jobs(simulation, now) {
        let overdue = all.get_or_default(job.id.workload);
        let tasks = job.opening_tasks();
        overdue.jobs += 1;
        overdue.tasks = overdue.tasks.saturating_add(tasks);
        if tasks > 0 {
            overdue
                .waits
                .add((now - job.arrived_at).secs_f64(), tasks as f64);
        }
    }
    all
}

fn capacity(ledger: &Ledger) -> Amounts {
    let mut capacity = Quantities::default();
    for total in ledger.agent_totals() {
        capacity += &total.quantities();
    }
    Amounts::new(&capacity)
}
