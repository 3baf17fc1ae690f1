//! The fields of Chronos's and Metronome's jobs that are read.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{ScheduleError, Scheduler};
use crate::import::constraints;
use crate::import::json::{self, JsonError, Number, text_of};
use crate::units::{Quantities, ResourceKind, ResourceRequest, Scalar};

/// What Chronos's `--mesos_task_cpu`, `--mesos_task_mem` and `--mesos_task_disk` give a job that
/// asks for none.
const CHRONOS_CPUS: f64 = 0.1;
const CHRONOS_MEM: f64 = 128.0;
const CHRONOS_DISK: f64 = 256.0;

/// A job of either scheduler.
pub struct Job {
    pub name: String,
    pub need: ResourceRequest,
    /// These are in Marathon's terms.
    pub constraints: Vec<Vec<Value>>,
    pub trigger: Trigger,
}

pub enum Trigger {
    Cron(Vec<String>),
    /// A repeating interval of ISO 8601, such as `R/2024-03-08T02:00:00Z/PT24H`.
    Interval(String),
    /// It runs once all these jobs have.
    After(Vec<String>),
    ByHand,
    Never,
}

#[derive(Deserialize)]
struct ChronosJob {
    name: String,
    schedule: Option<String>,
    parents: Option<Vec<String>>,
    disabled: Option<bool>,
    cpus: Option<Number>,
    mem: Option<Number>,
    disk: Option<Number>,
    constraints: Option<Vec<Vec<Value>>>,
}

#[derive(Deserialize)]
struct MetronomeJob {
    id: String,
    run: Run,
    schedules: Option<Vec<Schedule>>,
}

#[derive(Deserialize)]
struct Run {
    cpus: Number,
    mem: Number,
    disk: Option<Number>,
    gpus: Option<Number>,
    placement: Option<Placement>,
}

#[derive(Deserialize)]
struct Placement {
    constraints: Option<Vec<Value>>,
}

#[derive(Deserialize)]
struct Schedule {
    cron: String,
    enabled: Option<bool>,
}

impl Job {
    pub fn error(&self, why: String) -> ScheduleError {
        ScheduleError::InJob {
            name: self.name.clone(),
            why,
        }
    }
}

pub fn parse(scheduler: Scheduler, text: &str) -> Result<Vec<Job>, JsonError> {
    match scheduler {
        Scheduler::Chronos => one_or_many::<ChronosJob>(text),
        Scheduler::Metronome => one_or_many::<MetronomeJob>(text),
    }
}

fn one_or_many<T: DeserializeOwned + Into<Job>>(text: &str) -> Result<Vec<Job>, JsonError> {
    let jobs: Vec<T> = json::parse_one_or_many(text)?;
    Ok(jobs.into_iter().map(Into::into).collect())
}

fn need(cpus: f64, mem: f64, disk: f64, gpus: f64) -> ResourceRequest {
    let kinds = [
        ResourceKind::CPUS,
        ResourceKind::MEM,
        ResourceKind::DISK,
        ResourceKind::GPUS,
    ];
    let mut scalars = Quantities::default();
    for (kind, amount) in kinds.into_iter().zip([cpus, mem, disk, gpus]) {
        scalars.set(kind, Scalar::from_f64(amount));
    }
    scalars.into()
}

/// Both schedulers have a word of their own for Marathon's `IS`.
fn in_marathons_terms(mut constraint: Vec<Value>) -> Vec<Value> {
    if let Some(operator) = constraint.get_mut(1)
        && matches!(text_of(operator).to_uppercase().as_str(), "EQUALS" | "EQ")
    {
        *operator = "IS".into();
    }
    constraint
}

impl From<ChronosJob> for Job {
    fn from(job: ChronosJob) -> Self {
        let or = |amount, default| {
            Some(Number::or(amount, 0.0))
                .filter(|amount| *amount > 0.0)
                .unwrap_or(default)
        };
        let parents = job.parents.unwrap_or_default();
        let trigger = match job.schedule.filter(|schedule| !schedule.is_empty()) {
            _ if job.disabled == Some(true) => Trigger::Never,
            Some(schedule) if schedule.starts_with("R0/") => Trigger::Never,
            Some(schedule) => Trigger::Interval(schedule),
            None if parents.is_empty() => Trigger::ByHand,
            None => Trigger::After(parents),
        };
        Self {
            name: job.name,
            need: need(
                or(job.cpus, CHRONOS_CPUS),
                or(job.mem, CHRONOS_MEM),
                or(job.disk, CHRONOS_DISK),
                0.0,
            ),
            constraints: job
                .constraints
                .into_iter()
                .flatten()
                .map(in_marathons_terms)
                .collect(),
            trigger,
        }
    }
}

impl From<MetronomeJob> for Job {
    fn from(MetronomeJob { id, run, schedules }: MetronomeJob) -> Self {
        let schedules = schedules.unwrap_or_default();
        let enabled = schedules
            .iter()
            .filter(|schedule| schedule.enabled != Some(false));
        let lines: Vec<String> = enabled.map(|schedule| schedule.cron.clone()).collect();
        let trigger = match (schedules.is_empty(), lines.is_empty()) {
            (true, _) => Trigger::ByHand,
            (false, true) => Trigger::Never,
            (false, false) => Trigger::Cron(lines),
        };
        let written = run
            .placement
            .and_then(|placement| placement.constraints)
            .unwrap_or_default();
        let as_list = |constraint| constraints::as_list(constraint, "attribute");
        Self {
            name: id,
            need: need(
                run.cpus.0,
                run.mem.0,
                Number::or(run.disk, 0.0),
                Number::or(run.gpus, 0.0),
            ),
            constraints: written
                .iter()
                .map(as_list)
                .map(in_marathons_terms)
                .collect(),
            trigger,
        }
    }
}
