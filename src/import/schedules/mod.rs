//! Reads the jobs of Chronos and Metronome, which run on schedules.
//!
//! [`schema`] has the fields of both, and [`timing`] works out when a job runs. No file says how
//! long a job takes, so each gets the same made-up length.

mod schema;
mod timing;

use std::collections::{BTreeMap, BTreeSet};

use super::account::{Account, cpus_and_memory};
use super::assembly::Addition;
use super::constraints;
use super::default_cluster::Demand;
use super::free_framework_name;
use super::json::JsonError;
use super::names::{Names, Noun};
use super::table::{Change, Table, spelled};
use crate::model::{CustomPreset, CustomSpec, KindName, KindSettings, ListedJob, Work};
use crate::scenario::settings::tables;
use crate::scenario::{Node, Path};
use crate::units::text::{counted, listed};
use crate::units::{Catalog, Duration, ResourceKind};
use schema::{Job, Trigger};
use timing::Timing;

const JOB_LENGTH: Duration = Duration::from_secs(60);
/// The run is made long enough for every job's first time, unless that is later than this.
const MAX_FIRST_TIME: Duration = Duration::from_secs(7 * 86_400);
const MAX_JOBS_DESCRIBED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum Scheduler {
    Chronos,
    Metronome,
}

#[derive(Debug, thiserror::Error)]
pub enum ScheduleError {
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("The job `{name}`: {why}")]
    InJob { name: String, why: String },
    #[error(
        "None of its jobs would run: each is disabled, or follows one that is not in the file."
    )]
    NothingRuns,
}

pub fn read(
    scheduler: Scheduler,
    text: &str,
    scenario: &Node,
    names: &mut Names,
    account: &mut Account,
) -> Result<Addition, ScheduleError> {
    let jobs = schema::parse(scheduler, text)?;
    let timings = timings(&jobs)?;
    let mut work = Vec::new();
    let mut addition = Addition {
        enough_for: "the first time of each job that is due within a week",
        ..Addition::default()
    };
    for job in &jobs {
        let Some(timing) = timings.get(job.name.as_str()) else {
            let reason = match job.trigger {
                Trigger::Never => "is disabled or has no repeats left",
                _ => "follows a job that does not run here",
            };
            account.skip(format!("`{}`, which {reason}.", job.name));
            continue;
        };
        let mut demand = Demand {
            need: job.need.clone(),
            count: 1,
            ..Demand::default()
        };
        let constraints = constraints::convert(&job.constraints, &mut demand, names, account)
            .map_err(|why| job.error(why))?;
        let mut entry = work_entry(job, timing);
        entry.set_unless_empty(Work::CONSTRAINTS, constraints);
        work.push((names.name(Noun::Job, &job.name), entry));
        addition.demands.push(demand);
        if timing.first() <= MAX_FIRST_TIME {
            addition.min_duration = addition.min_duration.max(timing.first() + JOB_LENGTH * 10);
        }
        if work.len() <= MAX_JOBS_DESCRIBED {
            account.understand(format!(
                "`{}` has {}, and runs {timing}.",
                job.name,
                cpus_and_memory(&job.need.scalars)
            ));
        }
    }
    if work.is_empty() {
        return Err(ScheduleError::NothingRuns);
    }
    account.understood.insert(
        0,
        format!("{} of {scheduler}.", counted(work.len() as u64, "job")),
    );
    account_for_unlisted_times(&timings, account);
    describe_the_rest(&jobs, account);
    addition.changes = changes(scheduler, work, scenario);
    Ok(addition)
}

/// When each job runs, by its name. One that never does is left out.
fn timings(jobs: &[Job]) -> Result<BTreeMap<&str, Timing>, ScheduleError> {
    let mut timings = BTreeMap::new();
    let mut seen = BTreeSet::new();
    for job in jobs {
        if !seen.insert(&job.name) {
            return Err(job.error("It is given twice.".into()));
        }
        let timing = match &job.trigger {
            Trigger::Cron(lines) => Timing::of_cron(lines),
            Trigger::Interval(interval) => Timing::of_interval(interval),
            Trigger::ByHand => Ok(Timing::once_at_start()),
            Trigger::After(_) | Trigger::Never => continue,
        };
        timings.insert(job.name.as_str(), timing.map_err(|why| job.error(why))?);
    }
    // Each round times the jobs whose parents all have their times.
    loop {
        let known = timings.len();
        for job in jobs {
            if let Trigger::After(parents) = &job.trigger
                && let Some(all) = parents
                    .iter()
                    .map(|parent| timings.get(parent.as_str()))
                    .collect::<Option<Vec<_>>>()
                && let Some(last) = all
                    .into_iter()
                    .max_by_key(|timing| (timing.period(), timing.first()))
            {
                let timing = last.later_by(JOB_LENGTH);
                timings.entry(job.name.as_str()).or_insert(timing);
            }
        }
        if timings.len() == known {
            return Ok(timings);
        }
    }
}

fn work_entry(job: &Job, timing: &Timing) -> Table {
    let mut entry = Table::default();
    entry.set(
        Work::RESOURCES,
        Catalog::default().format_quantities(&job.need.scalars),
    );
    match timing {
        Timing::Periodic {
            first,
            period,
            times,
        } => {
            entry.set(Work::DURATION, JOB_LENGTH.to_string());
            entry.set(Work::AT, spelled(*first));
            entry.set(Work::EVERY, spelled(*period));
            entry.set(Work::TIMES, *times);
        }
        Timing::Listed { times, .. } if times.len() == 1 => {
            entry.set(Work::DURATION, JOB_LENGTH.to_string());
            entry.set(Work::AT, spelled(times[0]));
        }
        Timing::Listed { times, .. } => {
            let listed = |&submitted| ListedJob {
                submitted,
                duration: JOB_LENGTH,
                tasks: 1,
                cpus: job.need.scalars.get(ResourceKind::CPUS),
                mem: job.need.scalars.get(ResourceKind::MEM),
                real_wait: None,
            };
            entry.set(
                Work::JOBS,
                ListedJob::write_list(&times.iter().map(listed).collect::<Vec<_>>()),
            );
        }
    }
    entry
}

/// The jobs join the scenario's Chronos or Metronome, or else a new one.
fn changes(scheduler: Scheduler, work: Vec<(String, Table)>, scenario: &Node) -> Vec<Change> {
    let (own_name, other_name) = match scheduler {
        Scheduler::Chronos => ("chronos", "metronome"),
        Scheduler::Metronome => ("metronome", "chronos"),
    };
    let preset = CustomPreset::Chronos.name();
    let frameworks = scenario.entries_at(tables::FRAMEWORKS.name);
    let existing = frameworks.iter().find(|(name, entry)| {
        entry.scalar_at(CustomSpec::PRESET.name()) == Some(preset)
            && !name.to_lowercase().contains(other_name)
    });
    if let Some((name, _)) = existing {
        let list = Path::new(&[tables::FRAMEWORKS.name, name, tables::CUSTOM_WORK.name]);
        return work
            .into_iter()
            .map(|(job, entry)| Change::new(list.child(&job), entry))
            .collect();
    }
    let mut list = Table::default();
    for (job, entry) in work {
        list.insert(&job, entry);
    }
    let mut entry = Table::default();
    entry.set(KindSettings::KIND, KindName::Custom.name());
    entry.set(CustomSpec::PRESET, preset);
    entry.nest(&tables::CUSTOM_WORK, list);
    let name = free_framework_name(own_name, scenario);
    vec![Change::new(
        Path::new(&[tables::FRAMEWORKS.name, &name]),
        entry,
    )]
}

fn account_for_unlisted_times(timings: &BTreeMap<&str, Timing>, account: &mut Account) {
    let mut cut_short = Vec::new();
    for (name, timing) in timings {
        if let Some(time) = timing.first_unlisted() {
            cut_short.push(format!("`{name}` from {} on", time.roughly()));
        }
    }
    if !cut_short.is_empty() {
        account.skip(format!(
            "The later times of each uneven schedule: {}.",
            listed(&cut_short, MAX_JOBS_DESCRIBED)
        ));
    }
}

fn describe_the_rest(jobs: &[Job], account: &mut Account) {
    account.assume(format!(
        "Each job runs for {}, since the file does not say. Time 0 is midnight before Monday the \
         1st of January, in each schedule's own time zone.",
        JOB_LENGTH.roughly()
    ));
    if jobs
        .iter()
        .any(|job| matches!(job.trigger, Trigger::ByHand))
    {
        account.assume("A job with no schedule is started by hand once, at time 0.");
    }
    if jobs
        .iter()
        .any(|job| matches!(job.trigger, Trigger::After(_)))
    {
        account.assume(
            "A job with parents is submitted when the last of them would end if it had not waited.",
        );
    }
    account.skip(
        "Commands, containers, environments, dependencies in Metronome, retries, deadlines, \
         priority, and the rule that a job does not overlap itself.",
    );
    account.remove_repeats();
}
