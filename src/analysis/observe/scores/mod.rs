//! How the work and the frameworks fared over a whole run, for comparing one run with another.
//!
//! Every score is a fold over the facts, and none is sampled at fixed moments. A wait that has not
//! ended counts for what it is so far. A figure that cannot be worked out is `None`.

mod fairness;
mod keeper;
mod replay;
mod usage;

use serde::{Deserialize, Serialize};

use super::ledger::{Deployment, Roll, ServiceWatch};
use crate::analysis::observe::histogram::Histogram;
use crate::scenario::{Path, WorkloadPath, workload_title};
use crate::units::text::{counted, listed};
use crate::units::{Duration, Quantities, ResourceKind, Scalar, WorkloadId};

pub use keeper::Scorekeeper;

/// A sentence names this many services, and counts the rest.
const MAX_SERVICES_NAMED: usize = 3;

/// The scores of a run. Times are in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// Each framework's own score, in the scenario's order.
    pub frameworks: Vec<Score>,
    /// Each service's and each entry of `work`'s, framework by framework.
    pub workloads: Vec<WorkloadScore>,
    /// Each `roll` event that has begun, with its name.
    pub rolls: Vec<(String, Roll)>,
    /// The mean fraction in use of the cluster's most used resource.
    pub utilisation: Option<f64>,
    /// The mean of Jain's index over each framework's share as a fraction of its ideal share.
    /// A perfectly fair run scores 1.
    pub fairness: Option<f64>,
    /// How long each piece of work spent in a queue.
    pub waits: Option<Times>,
    /// How long each finished job took, from its arrival.
    pub job_times: Option<Times>,
    /// From the first job's arrival to the last one's finish, if every job has finished.
    pub makespan: Option<f64>,
    /// How many agents the scenario has, and what they have between them.
    pub agents: u64,
    pub capacity: Amounts,
}

/// How one framework fared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub name: String,
    /// How long it went without an offer while it had work waiting, if it ever did.
    pub wait_for_offer: Option<Times>,
    /// How long its work spent in the queue, if it had any.
    pub wait_to_start: Option<Times>,
    /// How many pieces of work it completed.
    pub work_finished: u64,
    /// How many pieces of work are still in its queue.
    pub waiting: u64,
    /// The mean of its dominant share of what is in use.
    pub mean_share: Option<f64>,
    /// The most of each resource that it has had in use.
    pub peak_used: Amounts,
}

/// How one service, or the jobs of one entry of `work`, fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkloadScore {
    pub id: WorkloadId,
    pub framework: String,
    pub name: String,
    /// How many of its tasks are queued at the end, or of its instances are not running.
    pub waiting: u64,
    /// How long its tasks have been queued, or its instances missing, added up over them.
    pub waited_seconds: f64,
    /// The longest that one task has waited, or that the service has been short without a break.
    pub longest_wait: f64,
    /// How long each of its pieces spent in the queue.
    pub waits: Option<Times>,
    /// How many of its pieces have been started, each attempt counting as one.
    pub started: u64,
    pub work_finished: u64,
    pub outcome: WorkloadOutcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkloadOutcome {
    Service(ServiceScore),
    Jobs(JobsScore),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServiceScore {
    pub wanted: u64,
    pub running: u64,
    /// The fewest that have run since it was first whole, unless it has never been.
    pub lowest_running: Option<u64>,
    /// For how long fewer have run than were wanted, its first deployment included.
    pub short_seconds: f64,
    /// This is set if it has a health check or a readiness check.
    pub health: Option<HealthScore>,
    pub watch: ServiceWatch,
    /// Its latest deployment of a new release.
    pub deployment: Option<Deployment>,
}

/// The same figures as a [`ServiceScore`]'s, of only the instances that pass their checks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HealthScore {
    pub healthy: u64,
    pub lowest: Option<u64>,
    pub short_seconds: f64,
}

impl ServiceScore {
    /// Whether a roll has to wait for it, as it does for a deployment too.
    fn holds_up_roll(&self) -> bool {
        let is_deploying = self.deployment.is_some_and(|own| own.finished.is_none());
        is_deploying || !self.watch.is_whole()
    }

    /// Words that follow its name, if its health has ever been short since it was first deployed.
    fn health_in_words(&self) -> Option<String> {
        let health = self.health?;
        let short_for = Duration::from_secs_f64(health.short_seconds).in_words();
        match health.lowest {
            Some(lowest) if lowest < self.wanted => Some(format!(
                "fell to {}. It had too few for {short_for} in all, its first start included",
                counted(lowest, "healthy instance")
            )),
            None if health.healthy < self.wanted => {
                Some("never had enough healthy instances".into())
            }
            Some(_) | None => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JobsScore {
    pub submitted: u64,
    pub finished: u64,
    /// How many have ended with a task given up.
    pub failed: u64,
    /// How many their scheduler has forgotten.
    pub lost: u64,
    /// How long each finished one took.
    pub times: Option<Times>,
    /// This is set if a list of jobs says how long they really waited.
    pub replayed_waits: Option<ReplayedWaits>,
}

/// The waits of the same jobs in a history and in the run, each from its submission to the start
/// of its first task. A job that has not started counts for what it has waited so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayedWaits {
    pub jobs: u64,
    pub real: Times,
    pub simulated: Times,
}

/// A summary of many lengths of time, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Times {
    pub mean: f64,
    pub median: f64,
    pub p95: f64,
    pub worst: f64,
}

/// An amount of each of the built-in resources. Their kinds are the same in every scenario, so
/// these can be compared between runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Amounts([Scalar; ResourceKind::BUILT_IN.len()]);

impl Scores {
    /// The figures for the whole run, under their names in JSON and CSV.
    pub fn by_key(&self) -> [(&'static str, Option<f64>); 6] {
        [
            ("utilisation", self.utilisation),
            ("fairness", self.fairness),
            ("wait_median", self.waits.map(|waits| waits.median)),
            ("wait_p95", self.waits.map(|waits| waits.p95)),
            ("job_time_mean", self.job_times.map(|times| times.mean)),
            ("makespan", self.makespan),
        ]
    }

    /// The score of a workload of the same run.
    pub fn workload(&self, id: WorkloadId) -> &WorkloadScore {
        let position = self.workloads.partition_point(|score| score.id < id);
        &self.workloads[position]
    }

    pub fn services(&self) -> impl Iterator<Item = (&WorkloadScore, &ServiceScore)> {
        let all = self.workloads.iter();
        all.filter_map(|workload| Some((workload, workload.service()?)))
    }

    /// The services that end with fewer healthy instances than are wanted.
    pub fn short_services(&self) -> impl Iterator<Item = (&WorkloadScore, &ServiceScore)> {
        let services = self.services();
        services.filter(|(_, service)| !service.watch.is_whole())
    }

    pub fn job_entries(&self) -> impl Iterator<Item = (&WorkloadScore, &JobsScore)> {
        let all = self.workloads.iter();
        all.filter_map(|workload| Some((workload, workload.jobs()?)))
    }

    /// Sentences on how each deployment and each roll went, and on services that were unhealthy.
    pub fn rollouts_in_words(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        for (score, service) in self.services() {
            if let Some(deployment) = service.deployment {
                let outcome = deployment.in_words(service.wanted);
                sentences.push(format!("The deployment of {} {outcome}.", score.title()));
            }
            if let Some(words) = service.health_in_words() {
                sentences.push(format!("{} {words}.", score.title()));
            }
        }
        for (name, roll) in &self.rolls {
            let mut sentence = format!("The roll {name} {}.", roll.in_words());
            let short = self
                .services()
                .filter(|(_, service)| service.holds_up_roll());
            let titles: Vec<String> = short.map(|(score, _)| score.title()).collect();
            if roll.length().is_none() && !titles.is_empty() {
                let names = listed(&titles, MAX_SERVICES_NAMED);
                sentence += &format!(" Its next batch waits for {names} to be whole.");
            }
            sentences.push(sentence);
        }
        sentences
    }

    /// The counts of all jobs together, with [`job_times`](Self::job_times).
    pub fn all_jobs(&self) -> JobsScore {
        let mut all = JobsScore {
            times: self.job_times,
            ..JobsScore::default()
        };
        for (_, jobs) in self.job_entries() {
            all.submitted += jobs.submitted;
            all.finished += jobs.finished;
            all.failed += jobs.failed;
            all.lost += jobs.lost;
        }
        all
    }
}

impl WorkloadScore {
    /// Its name, with its framework's unless they are the same.
    pub fn title(&self) -> String {
        workload_title(&self.name, &self.framework)
    }

    /// The path that names the workload.
    pub fn path(&self) -> Path {
        let named = WorkloadPath {
            framework: &self.framework,
            is_service: self.service().is_some(),
            name: &self.name,
        };
        named.to_path()
    }

    pub fn service(&self) -> Option<&ServiceScore> {
        match &self.outcome {
            WorkloadOutcome::Service(service) => Some(service),
            WorkloadOutcome::Jobs(_) => None,
        }
    }

    pub fn jobs(&self) -> Option<&JobsScore> {
        match &self.outcome {
            WorkloadOutcome::Jobs(jobs) => Some(jobs),
            WorkloadOutcome::Service(_) => None,
        }
    }
}

impl Times {
    /// Returns `None` if the histogram is empty.
    pub fn new(histogram: &Histogram) -> Option<Self> {
        Some(Self {
            mean: histogram.mean()?,
            median: histogram.quantile(0.5)?,
            p95: histogram.quantile(0.95)?,
            worst: histogram.quantile(1.0)?,
        })
    }
}

impl Amounts {
    fn new(quantities: &Quantities) -> Self {
        Self(std::array::from_fn(|index| {
            quantities.get(ResourceKind(index))
        }))
    }

    /// The larger amount of each resource.
    fn max(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| {
            self.0[index].max(other.0[index])
        }))
    }

    pub fn quantities(self) -> Quantities {
        let kinds = (0..).map(ResourceKind);
        kinds.zip(self.0).collect()
    }
}
