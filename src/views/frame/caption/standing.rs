//! The sentence for how the cluster stands, when no message has just been sent.

use crate::analysis::Cursor;
use crate::analysis::diagnose::demand::{Depth, Survey, Wait};
use crate::analysis::diagnose::explain::Sentence;
use crate::analysis::observe::ledger::Ledger;
use crate::protocol::Actor;
use crate::units::text::{counted, grouped};
use crate::units::{AgentId, Duration, Time, WorkloadId};
use crate::views::frame::agents::telling_name;
use crate::views::frame::frameworks::MAX_UNREMARKABLE_LAG;

/// Finding a reason takes a look at every agent, which in a larger cluster would slow each frame.
const MAX_AGENTS_FOR_A_REASON: usize = 1000;
/// A sentence names this many workloads, and counts the rest.
const MAX_NAMED: usize = 3;

/// A wait that is briefer than this is not given a length.
const MIN_NOTABLE_WAIT: Duration = Duration::from_secs(1);

/// Says the worst that is true: an outage, a backlog, short services, waiting jobs, or none of these.
pub(super) fn sentence(cursor: &Cursor) -> Sentence {
    let ledger = &cursor.ledger;
    let scenario = &*ledger.scenario;
    let now = cursor.moment.time;
    if scenario.agents.is_empty() {
        return Sentence::new("The cluster has no agents yet, so there is nothing to offer.");
    }
    if scenario.frameworks.is_empty() {
        return Sentence::new(
            "The cluster is ready, and has nothing to run. Add a service or a batch job.",
        );
    }
    for actor in [Actor::Master, Actor::Allocator] {
        if let Some(fault @ ("down" | "paused" | "cut off")) =
            cursor.simulation.fault_status(actor, now)
        {
            let name = scenario.name_of(actor);
            return Sentence::new(format!(
                "The {name} is {fault}, so no new offers are made. Running tasks carry on."
            ));
        }
    }

    if let Some(sentence) = longest_backlog(ledger, now) {
        return sentence;
    }

    let workloads = scenario
        .scheduler_ids()
        .flat_map(|id| scenario.workloads_of(id));
    let waiting = workloads.filter(|id| ledger.workload(*id).unmet() > 0);
    let (services, jobs): (Vec<_>, Vec<_>) =
        waiting.partition(|id| ledger.workload(*id).is_service);
    if !services.is_empty() {
        return with_reason(short_services(&services, ledger, now), services[0], cursor);
    }
    if !jobs.is_empty() {
        return with_reason(waiting_jobs(&jobs, ledger, now), jobs[0], cursor);
    }
    let is_down = |id: &AgentId| cursor.simulation.mailbox(Actor::Agent(*id)).is_down;
    let has_started = |id: &AgentId| scenario.agent(*id).start <= now;
    match scenario
        .agent_ids()
        .filter(is_down)
        .filter(has_started)
        .count() as u64
    {
        0 => all_is_placed(ledger),
        1 => all_is_placed(ledger).text(" 1 agent is down."),
        down => all_is_placed(ledger).text(format!(" {} agents are down.", grouped(down))),
    }
}

/// Adds why the first of the waiting workloads waits, if anything is in its way.
fn with_reason(standing: Sentence, first: WorkloadId, cursor: &Cursor) -> Sentence {
    if cursor.ledger.agents.len() > MAX_AGENTS_FOR_A_REASON {
        return standing;
    }
    let survey = Survey::new(&cursor.simulation, &cursor.ledger, cursor.moment.time);
    match survey
        .wait_of(first, Depth::Cause)
        .filter(Wait::has_obstacle)
    {
        Some(wait) => standing.text(format!(" {}", wait.sentences[0])),
        None => standing,
    }
}

fn all_is_placed(ledger: &Ledger) -> Sentence {
    let starting: u64 = ledger
        .frameworks
        .iter()
        .map(|totals| totals.work.starting)
        .sum();
    let running: u64 = ledger
        .frameworks
        .iter()
        .map(|totals| totals.work.running)
        .sum();
    let written_off = ledger
        .tasks
        .unordered()
        .filter(|(_, task)| task.runs_written_off())
        .count() as u64;
    match running {
        0 if written_off > 0 => Sentence::new(format!(
            "Only what Mesos has written off is running: {}.",
            counted(written_off, "task")
        )),
        _ if written_off > 0 => Sentence::new(format!(
            "{} tasks are running, and Mesos has written {} of them off.",
            grouped(running + written_off),
            grouped(written_off)
        )),
        0 if starting > 0 => Sentence::new(format!(
            "Nothing is running yet, with {} starting.",
            counted(starting, "task")
        )),
        0 => Sentence::new("Nothing is running, and nothing is waiting."),
        1 => Sentence::new("1 task is running, and nothing is waiting."),
        _ => Sentence::new(format!(
            "{} tasks are running, and nothing is waiting.",
            grouped(running)
        )),
    }
}

fn longest_backlog(ledger: &Ledger, now: Time) -> Option<Sentence> {
    let scenario = &*ledger.scenario;
    let schedulers = scenario.scheduler_ids().map(Actor::Scheduler);
    let actors = [Actor::Master, Actor::Allocator]
        .into_iter()
        .chain(schedulers);
    let backlogs = actors.map(|actor| (actor, ledger.backlog(actor)));
    let (actor, backlog) = backlogs
        .filter(|(_, backlog)| backlog.depth > 0)
        .min_by_key(|(_, backlog)| backlog.oldest)?;
    let lag = now - backlog.oldest;
    if lag <= MAX_UNREMARKABLE_LAG {
        return None;
    }
    let article = if actor.scheduler().is_some() {
        ""
    } else {
        "The "
    };
    let unread = counted(backlog.depth as u64, "message");
    Some(Sentence::new(article).name(actor, scenario).text(format!(
        " has fallen {} behind, with {unread} unread.",
        lag.roughly()
    )))
}

fn short_services(services: &[WorkloadId], ledger: &Ledger, now: Time) -> Sentence {
    let missing = counted(unmet(services, ledger), "instance");
    let (is, has) = if services.len() == 1 {
        ("is", "has")
    } else {
        ("are", "have")
    };
    let names = names(services, ledger).text(format!(" {is} {missing} short"));
    let starts = services
        .iter()
        .filter_map(|id| ledger.workload(*id).waiting_since);
    match starts.max().map(|since| now - since) {
        Some(time) if time >= MIN_NOTABLE_WAIT => {
            names.text(format!(", and {has} been short for {}.", time.roughly()))
        }
        _ => names.text("."),
    }
}

fn waiting_jobs(jobs: &[WorkloadId], ledger: &Ledger, now: Time) -> Sentence {
    let tasks = unmet(jobs, ledger);
    let has = if jobs.len() == 1 { "has" } else { "have" };
    let names = names(jobs, ledger).text(format!(" {has} {} waiting", counted(tasks, "task")));
    let starts = jobs
        .iter()
        .filter_map(|id| ledger.workload(*id).oldest_wait());
    match starts.min().map(|since| now - since) {
        Some(time) if time >= MIN_NOTABLE_WAIT => {
            names.text(format!(", the oldest for {}.", time.roughly()))
        }
        _ => names.text("."),
    }
}

fn unmet(workloads: &[WorkloadId], ledger: &Ledger) -> u64 {
    workloads
        .iter()
        .map(|id| ledger.workload(*id).unmet())
        .sum()
}

/// Names services by their own names, and jobs by those of their frameworks if that is all they do.
fn names(workloads: &[WorkloadId], ledger: &Ledger) -> Sentence {
    let scenario = &*ledger.scenario;
    let mut sentence = Sentence::default();
    for (index, &id) in workloads.iter().take(MAX_NAMED).enumerate() {
        if index > 0 {
            sentence = sentence.text(if index + 1 == workloads.len() {
                " and "
            } else {
                ", "
            });
        }
        sentence = match telling_name(id, scenario) {
            Some(_) => sentence.workload(id, scenario),
            None => sentence.name(Actor::Scheduler(id.scheduler), scenario),
        };
    }
    match workloads.len().saturating_sub(MAX_NAMED) {
        0 => sentence,
        others => sentence.text(format!(" and {} more", grouped(others))),
    }
}
