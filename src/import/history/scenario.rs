//! Writes a history as frameworks whose work is a list of jobs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::columns::Column;
use super::questions::Topic;
use super::{History, HistoryError, Job};
use crate::import::Account;
use crate::import::assembly::Addition;
use crate::import::default_cluster::Demand;
use crate::import::names::{Names, Noun};
use crate::import::table::{Change, Table};
use crate::model::{
    CustomPreset, CustomSpec, FrameworkSpec, KindName, KindSettings, ListedJob, Work,
};
use crate::scenario::settings::tables;
use crate::scenario::{Node, Path};
use crate::units::text::{counted, decimal, free_name, grouped, join, listed};
use crate::units::{Duration, ResourceKind, ResourceRequest, Scalar, check_role_name};

const MAX_FRAMEWORKS: usize = 200;
const MAX_FRAMEWORKS_LISTED: usize = 8;
/// The framework of the jobs that name neither a framework nor a role.
const UNNAMED: &str = "history";

/// One framework's jobs, by the GPUs of each task. A line of a list has no place for those.
type Lists = BTreeMap<u64, Vec<ListedJob>>;

pub fn addition(
    history: &History,
    scenario: &Node,
    names: &mut Names,
    account: &mut Account,
) -> Result<Addition, HistoryError> {
    history.account_for_left_out(account);
    let Some(start) = history
        .jobs
        .iter()
        .map(|job| job.submitted)
        .reduce(f64::min)
    else {
        let reasons: Vec<&str> = history.left_out.keys().copied().collect();
        return Err(HistoryError::Unusable(match reasons[..] {
            [] => "It has a header, but no job.".into(),
            _ => format!(
                "It has no job to replay, but only rows {}.",
                listed(&reasons, reasons.len())
            ),
        }));
    };
    let mut by_owner: BTreeMap<(&str, &str), Lists> = BTreeMap::new();
    let mut all = Vec::new();
    let spellings = usual_spellings(history, account);
    for job in &history.jobs {
        let listed = job.to_listed(start).map_err(|why| HistoryError::InLine {
            line: job.line,
            why,
        })?;
        let lists = by_owner
            .entry((spellings[&*job.framework], spellings[&*job.role]))
            .or_default();
        lists.entry(job.gpus).or_default().push(listed);
        all.push(listed);
    }
    if by_owner.len() > MAX_FRAMEWORKS {
        return Err(HistoryError::Unanswered {
            topic: Topic::Column(Column::Role),
            why: format!(
                "Its jobs have {} owners, and {MAX_FRAMEWORKS} is the most. Take another column for them, or `none`.",
                grouped(by_owner.len())
            ),
        });
    }

    let existing = scenario.entries_at(tables::FRAMEWORKS.name).iter();
    let mut taken: BTreeSet<String> = existing.map(|(name, _)| name.clone()).collect();
    let mut changes = Vec::new();
    let mut new_names = Vec::new();
    for ((framework, role), lists) in by_owner {
        let real = if framework.is_empty() {
            role
        } else {
            framework
        };
        let stem = if real.is_empty() {
            UNNAMED.into()
        } else {
            names.name(Noun::Framework, real)
        };
        let name = free_name(&stem, |name| taken.contains(name));
        let role = as_role(role)?.map(|role| names.role(&role));
        let entry = framework_entry(role, lists, history.is_gang);
        changes.push(Change::new(
            Path::new(&[tables::FRAMEWORKS.name, &name]),
            entry,
        ));
        new_names.push(format!("`{name}`"));
        taken.insert(name);
    }
    describe(&all, &new_names, account);
    Ok(Addition {
        changes,
        demands: demands(history),
        min_duration: run_length(&all),
        enough_for: "each job that starts all its tasks on arrival",
    })
}

/// Gives each owner's name the commonest of the spellings that differ only in letter case or in a
/// full stop at the end.
fn usual_spellings<'a>(history: &'a History, account: &mut Account) -> BTreeMap<&'a str, &'a str> {
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    for job in &history.jobs {
        for name in [&job.framework, &job.role] {
            *counts.entry(name).or_default() += 1;
        }
    }
    let mut by_name: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for name in counts.keys() {
        by_name
            .entry(name.trim_end_matches('.').to_lowercase())
            .or_default()
            .push(name);
    }
    let mut spellings = BTreeMap::new();
    for mut alike in by_name.into_values() {
        alike.sort_by_key(|name| (Reverse(counts[name]), name.len(), Reverse(*name)));
        for other in &alike[1..] {
            account.assume(format!("`{other}` is the same as `{}`.", alike[0]));
        }
        spellings.extend(alike.iter().map(|name| (*name, alike[0])));
    }
    spellings
}

impl Job {
    fn to_listed(&self, start: f64) -> Result<ListedJob, String> {
        if self.submitted - start > ListedJob::MAX_SECONDS {
            return Err("This job comes more than ten years after the first. Check both times, and their unit.".into());
        }
        // Reading the job back as a line gives it the checks and the rounding of a scenario.
        let numbers = [
            self.submitted - start,
            self.duration,
            self.tasks as f64,
            self.cpus,
            self.megabytes,
        ];
        let words = numbers
            .into_iter()
            .chain(self.real_wait)
            .map(|number| decimal(number, 3));
        join(words, " ").parse()
    }
}

/// Makes a team's name one that Mesos allows for a role.
fn as_role(team: &str) -> Result<Option<String>, HistoryError> {
    if team.is_empty() || team == "*" {
        return Ok(None);
    }
    let is_refused = |letter: char| {
        letter.is_whitespace() || letter.is_control() || "()[]{}<>:;,\\\"".contains(letter)
    };
    let role = team.replace(is_refused, "_");
    check_role_name(&role).map_err(HistoryError::Unusable)?;
    Ok(Some(role))
}

fn framework_entry(role: Option<String>, lists: Lists, is_gang: bool) -> Table {
    let mut work = Table::default();
    for (gpus, mut jobs) in lists {
        jobs.sort_by_key(|job| {
            (
                job.submitted,
                job.duration,
                job.tasks,
                job.cpus,
                job.mem,
                job.real_wait,
            )
        });
        let mut entry = Table::default();
        entry.set(Work::RESOURCES, (gpus > 0).then(|| format!("gpus:{gpus}")));
        entry.set(Work::GANG, is_gang.then_some(true));
        entry.set(Work::JOBS, ListedJob::write_list(&jobs));
        let name = if gpus == 0 {
            "jobs".into()
        } else {
            format!("jobs-{gpus}-gpu")
        };
        work.insert(&name, entry);
    }
    let mut entry = Table::default();
    entry.set(KindSettings::KIND, KindName::Custom.name());
    entry.set(FrameworkSpec::ROLE, role);
    entry.set(CustomSpec::PRESET, CustomPreset::WellBehaved.name());
    entry.set(CustomSpec::MIN_REVIVE_INTERVAL, "0secs");
    // A gang starts only if it is offered all its room at once, so no part may be filtered.
    entry.set(
        CustomSpec::DECLINE_REFUSE_SECONDS,
        is_gang.then_some("0secs"),
    );
    entry.nest(&tables::CUSTOM_WORK, work);
    entry
}

/// A tenth longer than the real jobs took, which leaves time for longer waits.
fn run_length(jobs: &[ListedJob]) -> Duration {
    let ends = jobs
        .iter()
        .map(|job| job.earliest_end() + job.real_wait.unwrap_or_default());
    let seconds = ends.max().unwrap_or_default().secs_f64();
    Duration::from_secs((seconds * 1.1 / 60.0).ceil() as u64 * 60 + 60)
}

/// What a default cluster needs: room for the largest task, and for all that really ran at once.
fn demands(history: &History) -> Vec<Demand> {
    let largest = |size: fn(&Job) -> f64| history.jobs.iter().map(size).fold(0.0, f64::max);
    let mut task = ResourceRequest::cpus_and_mem(
        Scalar::from_f64(largest(|job| job.cpus)),
        Scalar::from_f64(largest(|job| job.megabytes)),
    );
    task.scalars.set(
        ResourceKind::GPUS,
        Scalar::from_f64(largest(|job| job.gpus as f64)),
    );
    let mut demands = vec![Demand {
        need: task,
        count: 1,
        is_capacity: true,
        ..Demand::default()
    }];

    let cpus = history
        .cpus
        .map_or_else(|| peak(&history.jobs, |job| job.cpus), |cpus| cpus as f64);
    let megabytes = peak(&history.jobs, |job| job.megabytes);
    let gpus = peak(&history.jobs, |job| job.gpus as f64);
    for (kind, total) in [
        (ResourceKind::CPUS, cpus),
        (ResourceKind::MEM, megabytes),
        (ResourceKind::GPUS, gpus),
    ] {
        if total > 0.0 {
            let mut need = ResourceRequest::default();
            need.scalars.set(kind, Scalar::whole(1));
            demands.push(Demand {
                need,
                count: total.ceil() as u64,
                is_capacity: true,
                ..Demand::default()
            });
        }
    }
    demands
}

/// The most of one resource that was in use at any moment.
fn peak(jobs: &[Job], size: fn(&Job) -> f64) -> f64 {
    let mut changes = Vec::new();
    for job in jobs {
        let start = job.submitted + job.real_wait.unwrap_or(0.0);
        let amount = size(job) * job.tasks as f64;
        changes.push((start, amount));
        changes.push((start + job.duration.max(1e-3), -amount));
    }
    changes.sort_by(|left, right| left.0.total_cmp(&right.0).then(left.1.total_cmp(&right.1)));
    let (mut in_use, mut peak) = (0.0, 0.0_f64);
    for (_, change) in changes {
        in_use += change;
        peak = peak.max(in_use);
    }
    peak
}

fn describe(jobs: &[ListedJob], frameworks: &[String], account: &mut Account) {
    let tasks = jobs.iter().map(|job| job.tasks).sum();
    let cpu_seconds: f64 = jobs
        .iter()
        .map(|job| job.tasks as f64 * job.cpus.as_f64() * job.duration.secs_f64())
        .sum();
    let span = jobs
        .iter()
        .map(|job| job.submitted)
        .max()
        .unwrap_or_default();
    account.understood.insert(
        0,
        format!(
            "{} with {} and {} CPU-hours in all, submitted over {}.",
            counted(jobs.len() as u64, "job"),
            counted(tasks, "task"),
            decimal(cpu_seconds / 3600.0, 2),
            span.roughly()
        ),
    );
    let waits: Vec<f64> = jobs
        .iter()
        .filter_map(|job| job.real_wait)
        .map(Duration::secs_f64)
        .collect();
    if !waits.is_empty() {
        let mean = Duration::from_secs_f64(waits.iter().sum::<f64>() / waits.len() as f64);
        account.understand(format!(
            "The real waits of {}, {} on average. They are shown beside the simulated ones.",
            counted(waits.len() as u64, "job"),
            mean.in_words()
        ));
    }
    account.assume(format!(
        "The first job arrives at time 0. Jobs start oldest first, and one that does not fit is \
         passed over. Every task of a job runs for the job's whole length. They are scheduled by {}.",
        listed(frameworks, MAX_FRAMEWORKS_LISTED)
    ));
}
