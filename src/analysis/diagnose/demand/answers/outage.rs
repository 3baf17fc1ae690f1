//! Answers for work that waits on something that is down, behind, or still starting.

use super::services::VOLUME_RULE;
use super::suitability::need_in_words;
use super::{Agents, Answer, agents_in_service};
use crate::allocator::Participation;
use crate::analysis::diagnose::demand::funnel::Funnel;
use crate::analysis::diagnose::demand::inquiry::Inquiry;
use crate::analysis::diagnose::demand::survey::{LAGGING, Launched, Survey};
use crate::analysis::diagnose::demand::{Outage, Reason};
use crate::analysis::diagnose::explain::Sentence;
use crate::cluster::DriverState;
use crate::model::Workload;
use crate::protocol::Actor;
use crate::units::text::{capitalised, counted, grouped};
use crate::units::{AgentId, Owner, Time, WorkloadId};

fn waits_because(survey: &Survey, id: WorkloadId) -> Sentence {
    survey.about(id).text(" waits because ")
}

pub fn master_down(survey: &Survey, id: WorkloadId) -> Option<Answer> {
    if !survey.simulation.mailbox(Actor::Master).is_down {
        return None;
    }
    let first = waits_because(survey, id).text("the master is down.");
    Some(Answer::new(Reason::Outage(Outage::Master), first))
}

/// What is wrong with an actor that is alive, in words that follow its name.
fn trouble_of(survey: &Survey, actor: Actor) -> Option<String> {
    let lag = survey.lag(actor);
    if survey.is_paused(actor) {
        Some(" is paused.".into())
    } else if survey.is_stopped(actor) {
        Some(" is cut off from the rest of the cluster.".into())
    } else if lag >= LAGGING {
        Some(format!(" is {} behind its mailbox.", lag.in_words()))
    } else {
        None
    }
}

/// Says that the workload's scheduler or the master would not act on an offer, if that is so.
pub fn not_answering(survey: &Survey, id: WorkloadId) -> Option<Answer> {
    let scenario = survey.scenario();
    let actor = Actor::Scheduler(id.scheduler);
    let its_scheduler = || {
        waits_because(survey, id)
            .text("its scheduler, ")
            .name(actor, scenario)
            .text(",")
    };
    let outage = |outage, sentence| Some(Answer::new(Reason::Outage(outage), sentence));

    let state = survey.cluster().driver(id.scheduler).state();
    if !state.is_running() {
        let words = match state {
            DriverState::NotStarted => " has not started.",
            _ => " is down.",
        };
        let answer = outage(Outage::Scheduler, its_scheduler().text(words))?;
        return Some(answer.and(its_host(survey, id)));
    }
    if let Some(trouble) = trouble_of(survey, actor) {
        let kind = if survey.is_stopped(actor) {
            Outage::Scheduler
        } else {
            Outage::SchedulerBehind
        };
        return outage(kind, its_scheduler().text(trouble));
    }
    if let Some(answer) = master_down(survey, id) {
        return Some(answer);
    }
    if let Some(trouble) = trouble_of(survey, Actor::Master) {
        let sentence = waits_because(survey, id).text("the master").text(trouble);
        return outage(Outage::Master, sentence);
    }
    if state == DriverState::Subscribing {
        let words = " has had no answer to its SUBSCRIBE.";
        return outage(Outage::Scheduler, its_scheduler().text(words));
    }
    None
}

/// Names the app that the scheduler runs as an instance of, if it does.
fn its_host(survey: &Survey, id: WorkloadId) -> Option<Sentence> {
    let scenario = survey.scenario();
    let host = scenario.framework(id.scheduler).spec.launched_by.as_ref()?;
    let app = WorkloadId {
        scheduler: host.scheduler,
        index: scenario
            .framework(host.scheduler)
            .spec
            .find_workload(&host.workload)?,
    };
    let what = if scenario.workload(app).is_service() {
        "an instance"
    } else {
        "a task"
    };
    let sentence = Sentence::new(format!("It runs as {what} of ")).titled_workload(app, scenario);
    Some(sentence.text("."))
}

pub fn allocator(inquiry: &Inquiry) -> Option<Answer> {
    let survey = inquiry.survey;
    let opening = waits_because(survey, inquiry.id);
    if let Some(trouble) = trouble_of(survey, Actor::Allocator) {
        let outage = if survey.is_paused(Actor::Allocator) {
            Outage::AllocatorPaused
        } else {
            Outage::AllocatorBehind
        };
        let first = opening.text("the allocator").text(trouble);
        return Some(Answer::new(Reason::Outage(outage), first));
    }
    if let Some(awaited) = survey.cluster().allocator.awaited_agents() {
        let agents = counted(awaited as u64, "more agent");
        let first = opening.text(format!(
            "the new master offers nothing until it has heard from {agents}."
        ));
        let why = Sentence::new("After a failover, Mesos does this whenever any role has quota.");
        return Some(Answer::new(Reason::Outage(Outage::AllocatorRecovering), first).and(why));
    }
    let allocator = &survey.cluster().allocator.core;
    if allocator.participation(inquiry.framework_id()?) != Participation::Inactive {
        return None;
    }
    let first = opening
        .text("the allocator does not count ")
        .name(inquiry.actor(), inquiry.scenario())
        .text(" as connected.");
    Some(Answer::new(Reason::Outage(Outage::Scheduler), first))
}

/// What has become of some agents that are not in service, in words that follow `are`.
fn absence_in_words(survey: &Survey, agents: &[AgentId]) -> String {
    let absences = || agents.iter().filter_map(|&agent| survey.absence(agent));
    match (absences().min(), absences().max()) {
        (Some(first), Some(last)) if first == last => first.in_words().into(),
        _ => "not in service".into(),
    }
}

/// The agents in service could take a part of the gang, and the rest of it needs some that are not.
pub fn gang_needs_absentees(inquiry: &Inquiry, funnel: &Funnel) -> Answer {
    let first = inquiry.about().text(format!(
        " needs {} tasks of {} at once, and what is in service could take only {} even if it \
         were empty.",
        grouped(inquiry.gang_size()),
        need_in_words(inquiry),
        grouped(funnel.room.when_empty)
    ));
    let state = absence_in_words(inquiry.survey, &funnel.suitable_absentees);
    let agents = Agents::of(&funnel.suitable_absentees);
    let second = Sentence::new(format!(
        "The rest of the room is on {} that {} {state}.",
        agents.the(),
        agents.are()
    ));
    Answer::new(Reason::Outage(Outage::Agents), first).and(second)
}

/// `agents` are those that would suit the task, and none of them is in service.
pub fn agents_away(inquiry: &Inquiry, agents: &[AgentId]) -> Answer {
    let survey = inquiry.survey;
    let state = absence_in_words(survey, agents);
    let agents = Agents::of(agents);
    let first = inquiry.about().text(format!(
        " can run only on {} that {} {state}.",
        agents.the(),
        agents.are()
    ));
    let second = format!(
        "What is in service could not take its {}s even if it were empty.",
        inquiry.noun()
    );
    let is_any_up = agents_in_service(survey).next().is_some();
    let answer = Answer::new(Reason::Outage(Outage::Agents), first);
    if is_any_up {
        answer.and(Sentence::new(second))
    } else {
        answer.and(Sentence::new("No agent is in service."))
    }
}

/// Why jobs that have arrived are not yet in their scheduler's queue.
pub fn for_unsubmitted_jobs(survey: &Survey, id: WorkloadId) -> Answer {
    not_answering(survey, id).unwrap_or_else(|| {
        let first = waits_because(survey, id)
            .text("its scheduler, ")
            .name(Actor::Scheduler(id.scheduler), survey.scenario())
            .text(", has not yet got to the jobs that have arrived.");
        Answer::new(Reason::Outage(Outage::SchedulerBehind), first)
    })
}

/// Why tasks of a job that were launched long ago are not running.
pub fn for_slow_tasks(survey: &Survey, id: WorkloadId) -> Answer {
    let launched = survey.launched(Owner {
        scheduler: id.scheduler,
        workload: Some(id.index),
    });
    let answer = launched_but_not_running(survey, id, launched, "task");
    answer.expect("the ledger counts tasks that are starting")
}

/// Why a service is short. `placement` says why its `queued` instances have no agent, if it has
/// any. The rest of those that are missing have been launched. There is no answer if its scheduler
/// has none queued, and all that it has launched are running.
pub fn for_service(
    survey: &Survey,
    id: WorkloadId,
    queued: u64,
    placement: Option<Answer>,
) -> Option<Answer> {
    let launched = survey.launched(Owner {
        scheduler: id.scheduler,
        workload: Some(id.index),
    });
    let not_running = launched_but_not_running(survey, id, launched, "instance");
    let (mut main, rest) = match (placement, not_running) {
        (Some(placement), Some(other)) if launched.gone() > queued => (other, Some(placement)),
        (Some(placement), other) => (placement, other),
        (None, Some(other)) => (other, None),
        (None, None) => (not_answering(survey, id)?, None),
    };
    if let Some(mut rest) = rest {
        main.sentences.push(rest.sentences.swap_remove(0));
    }
    Some(main)
}

/// Why tasks that their scheduler counts are not running, if there are any. Those that are gone
/// come before those that are starting.
pub(super) fn launched_but_not_running(
    survey: &Survey,
    id: WorkloadId,
    launched: Launched,
    noun: &str,
) -> Option<Answer> {
    let scenario = survey.scenario();
    let scheduler = Actor::Scheduler(id.scheduler);
    let lacks = |count: u64| {
        let words = format!(" is missing {} that ", counted(count, noun));
        survey.about(id).text(words)
    };
    if launched.undetected > 0 {
        let were = if launched.undetected == 1 {
            "was"
        } else {
            "were"
        };
        let first = lacks(launched.undetected).text(format!(
            "{were} on agents that are down or out of touch, and that the master has not yet \
             removed."
        ));
        let master = &scenario.master;
        let timeout = master.agent_ping_timeout * master.max_agent_ping_timeouts;
        let second = Sentence::new(format!(
            "The master removes an agent once it has missed its pings for {}. Until then, ",
            timeout.in_words()
        ));
        let second = second.name(scheduler, scenario).text(" replaces nothing.");
        return Some(Answer::new(Reason::Outage(Outage::Undetected), first).and(second));
    }
    if launched.unreachable > 0 {
        let until = match launched.gives_up_at {
            Some(at) if at != Time::NEVER => format!("until {}", at.clock(0)),
            _ => "for ever".into(),
        };
        let are = if launched.unreachable == 1 {
            "is"
        } else {
            "are"
        };
        let first = lacks(launched.unreachable)
            .text(format!("{are} unreachable, and "))
            .name(scheduler, scenario)
            .text(format!(" waits {until} before it launches others."));
        if matches!(scenario.workload(id), Workload::Service(app) if app.is_resident()) {
            let rule = Sentence::new(VOLUME_RULE);
            return Some(Answer::new(Reason::VolumeAway, first).and(rule));
        }
        return Some(Answer::new(Reason::AwaitingUnreachable, first));
    }
    if launched.unheard > 0 {
        let have = if launched.unheard == 1 { "has" } else { "have" };
        let first = lacks(launched.unheard)
            .text(format!("{have} ended without "))
            .name(scheduler, scenario)
            .text(" hearing of it.");
        let mut answer = Answer::new(Reason::Outage(Outage::Unheard), first);
        if let Some(deaf) = not_answering(survey, id) {
            answer.reason = deaf.reason;
            answer.sentences.extend(deaf.sentences);
        }
        return Some(answer);
    }
    starting(survey, id, launched, noun)
}

fn starting(survey: &Survey, id: WorkloadId, launched: Launched, noun: &str) -> Option<Answer> {
    let words = match launched.starting {
        0 => return None,
        1 => format!("its one new {noun} is still starting."),
        count => format!("{} of its {noun}s are still starting.", grouped(count)),
    };
    let answer = Answer::new(Reason::Starting, waits_because(survey, id).text(words));
    let oldest = launched.starting_since.map(|since| {
        let age = (survey.now - since).in_words();
        let which = if launched.starting == 1 {
            "it"
        } else {
            "the oldest"
        };
        Sentence::new(capitalised(&format!("{which} was launched {age} ago.")))
    });
    Some(answer.and(oldest))
}
