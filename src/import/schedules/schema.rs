//! The fields of Chronos's and Metronome's jobs that are read.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{ScheduleError, Scheduler};
use crate::import::constraints;
use crate::import::json::{self, JsonError, Number, text_of};
use crate::import::size::{DefaultSize, Size};
use crate::units::ResourceRequest;

/// What Chronos's `--mesos_task_cpu`, `--mesos_task_mem` and `--mesos_task_disk` give a job that
/// asks for none.
const CHRONOS_DEFAULTS: DefaultSize = DefaultSize {
    cpus: 0.1,
    mem: 128.0,
    disk: 256.0,
};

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
        // To Chronos, an amount of 0 is the same as none.
        let size = Size {
            cpus: job.cpus.filter(|amount| amount.0 > 0.0),
            mem: job.mem.filter(|amount| amount.0 > 0.0),
            disk: job.disk.filter(|amount| amount.0 > 0.0),
            gpus: None,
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
            need: size.or(CHRONOS_DEFAULTS).into(),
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
        let size = Size {
            cpus: Some(run.cpus),
            mem: Some(run.mem),
            disk: run.disk,
            gpus: run.gpus,
        };
        let written = run
            .placement
            .and_then(|placement| placement.constraints)
            .unwrap_or_default();
        let as_list = |constraint| constraints::as_list(constraint, "attribute");
        Self {
            name: id,
            need: size.or(DefaultSize::ZERO).into(),
            constraints: written
                .iter()
                .map(as_list)
                .map(in_marathons_terms)
                .collect(),
            trigger,
        }
    }
}
