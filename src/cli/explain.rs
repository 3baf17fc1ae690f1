//! `offerlab explain`, which says why work is waiting and what became of a framework's offers.

use super::arguments::ExplainArguments;
use super::output::note;
use super::variant::{find_actor, time_in_run};
use super::{CommandResult, Output, Status, progress};
use crate::analysis::Timeline;
use crate::analysis::diagnose::demand::{Depth, Search, Survey, Wait};
use crate::analysis::diagnose::explain::why_no_offer;
use crate::engine::Moment;
use crate::scenario::{Path, Scenario, WorkloadPath};
use crate::units::text::{counted, grouped, suggest};
use crate::units::{SchedulerId, WorkloadId};

/// The run goes in slices of this many events, so as to stop soon after the moment asked about.
const EVENTS_PER_SLICE: u64 = 1000;

/// No more waits than this are explained at once.
const MAX_WAITS: usize = 20;

/// What the user has asked about.
#[derive(Clone, Copy)]
enum Subject {
    Everything,
    Framework(SchedulerId),
    Workload(WorkloadId),
}

pub fn explain(arguments: &ExplainArguments, output: &mut Output) -> CommandResult {
    let (_, scenario) = arguments.variant.open()?;
    let subject = find_subject(arguments, &scenario)?;
    let time = time_in_run(arguments.at, &scenario)?;

    let mut timeline = Timeline::new(scenario.clone());
    progress::busy("Simulating", || {
        while !timeline.has_ended() && timeline.reached() <= time {
            timeline.advance(EVENTS_PER_SLICE);
        }
    });
    if let Some(notice) = timeline.recorder.stop_notice() {
        note!("{notice}");
    }
    let cursor = timeline.seek(Moment::after(time));
    let now = cursor.moment.time;
    let survey = Survey::new(&cursor.simulation, &cursor.ledger, now);

    let (title, workloads) = match subject {
        Subject::Everything => ("All work".into(), scenario.workload_ids().collect()),
        Subject::Framework(id) => {
            let name = scenario.framework(id).name.clone();
            (name, scenario.workloads_of(id).collect())
        }
        Subject::Workload(id) => (scenario.title_of_workload(id), vec![id]),
    };
    output.line(&format!("{title} at {}", now.clock(3)));
    let has_waits = print_waits(&workloads, &survey, output);

    let scheduler = match subject {
        Subject::Everything => None,
        Subject::Framework(id) => Some(id),
        Subject::Workload(id) => has_waits.then_some(id.scheduler),
    };
    if let Some(scheduler) = scheduler {
        if has_waits {
            let name = &scenario.framework(scheduler).name;
            output.line(&format!("The offers of {name}"));
        }
        for sentence in why_no_offer(scheduler, &cursor, &timeline) {
            output.line(&format!("  {sentence}"));
        }
    } else if !has_waits {
        output.line("  Nothing is waiting.");
    }
    Ok(Status::Success)
}

/// Returns whether any of the workloads is waiting.
fn print_waits(workloads: &[WorkloadId], survey: &Survey, output: &mut Output) -> bool {
    let mut waiting = workloads.to_vec();
    waiting.retain(|&id| survey.waiting_since(id).is_some());
    let mut has_waits = false;
    for &id in waiting.iter().take(MAX_WAITS) {
        if let Some(wait) = survey.wait_of(id, Depth::EveryAgent) {
            print_wait(&wait, output);
            has_waits = true;
        }
    }
    if waiting.len() > MAX_WAITS {
        let left_out = counted((waiting.len() - MAX_WAITS) as u64, "more wait");
        output.line(&format!("and {left_out}; --workload picks one"));
    }
    has_waits
}

fn print_wait(wait: &Wait, output: &mut Output) {
    for sentence in &wait.sentences {
        output.line(&format!("  {sentence}"));
    }
    output.line(&format!(
        "  Waiting: {} of {}, since {}. Cause: {}.",
        wait.count_in_words(),
        wait.title(),
        wait.since.clock(0),
        wait.cause().name()
    ));
    if let Some(search) = &wait.search {
        print_funnel(search, output);
    }
    output.line("");
}

fn print_funnel(search: &Search, output: &mut Output) {
    let mut row = |figure: String, label: &str| output.line(&format!("  {figure:>8}  {label}"));
    row(grouped(search.agents), "Agents");
    for step in &search.steps {
        row(format!("-{}", grouped(step.agents)), &step.label);
    }
    row(grouped(search.takers), "Could take one");
}

/// Either flag takes either kind of name, since people do not always know which they have.
fn find_subject(arguments: &ExplainArguments, scenario: &Scenario) -> CommandResult<Subject> {
    match (&arguments.framework, &arguments.workload) {
        (None, None) => Ok(Subject::Everything),
        (Some(name), None) => match find_framework(name, scenario) {
            Ok(id) => Ok(Subject::Framework(id)),
            Err(_) if is_workload(name, scenario) => find_workload(name, None, scenario),
            Err(error) => Err(error),
        },
        (None, Some(name)) => match find_framework(name, scenario) {
            Ok(id) if !is_workload(name, scenario) => Ok(Subject::Framework(id)),
            _ => find_workload(name, None, scenario),
        },
        (Some(framework), Some(name)) => {
            let within = find_framework(framework, scenario)?;
            find_workload(name, Some(within), scenario)
        }
    }
}

fn find_framework(name: &str, scenario: &Scenario) -> CommandResult<SchedulerId> {
    let scheduler = find_actor(name, scenario)?.scheduler();
    scheduler.ok_or_else(|| format!("`{name}` is not a framework.").into())
}

fn as_workload_path(text: &str) -> Option<Path> {
    let path: Path = text.parse().ok()?;
    WorkloadPath::parse(&path)?;
    Some(path)
}

fn is_workload(text: &str, scenario: &Scenario) -> bool {
    as_workload_path(text).is_some() || !workloads_called(text, scenario).is_empty()
}

/// The workloads that have this path or this name.
fn workloads_called(text: &str, scenario: &Scenario) -> Vec<WorkloadId> {
    if let Some(path) = as_workload_path(text) {
        return scenario.workloads_at(&path);
    }
    let all = scenario.workload_ids();
    all.filter(|&id| **scenario.workload(id).name() == *text)
        .collect()
}

fn find_workload(
    text: &str,
    within: Option<SchedulerId>,
    scenario: &Scenario,
) -> CommandResult<Subject> {
    let mut found = workloads_called(text, scenario);
    found.retain(|id| within.is_none_or(|scheduler| scheduler == id.scheduler));
    let message = match (&found[..], as_workload_path(text)) {
        (&[id], _) => return Ok(Subject::Workload(id)),
        (&[first, ..], _) => {
            let example = scenario.path_of_workload(first);
            format!("More than one framework has `{text}`. Give a path, such as {example}.")
        }
        ([], Some(path)) => scenario.unknown_actor_message(&path),
        ([], None) => {
            let mut ids: Vec<WorkloadId> = scenario.workload_ids().collect();
            ids.retain(|id| within.is_none_or(|scheduler| scheduler == id.scheduler));
            let names = ids.iter().map(|&id| &**scenario.workload(id).name());
            format!(
                "There is no service or job called `{text}`.{}",
                suggest(text, names)
            )
        }
    };
    Err(message.into())
}
