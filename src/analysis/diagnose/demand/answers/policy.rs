//! Answers for a task that its own scheduler holds back.

use super::outage::launched_but_not_running;
use super::{Agents, Answer, waits_because_of_framework};
use crate::allocator::Participation;
use crate::analysis::diagnose::demand::Reason;
use crate::analysis::diagnose::demand::funnel::Funnel;
use crate::analysis::diagnose::demand::inquiry::Inquiry;
use crate::analysis::diagnose::explain::Sentence;
use crate::frameworks::Restraint;
use crate::model::Workload;
use crate::protocol::DeclineReason;
use crate::units::text::{capitalised, counted, grouped};
use crate::units::{AgentId, Duration};

/// Why the scheduler would launch nothing for the workload, if it would not.
pub fn restraint(inquiry: &Inquiry) -> Option<Answer> {
    let restraint = inquiry.matcher.restraint()?;
    if let Some(answer) = workers_not_ready(inquiry, restraint) {
        return Some(answer);
    }
    let scenario = inquiry.scenario();
    let waits_because = waits_because_of_framework(inquiry);
    let answer = match restraint {
        Restraint::Backoff {
            until,
            counts_health_kills,
        } => {
            let first = inquiry
                .about_framework()
                .text(" is backing off from launching ")
                .workload(inquiry.id, scenario)
                .text(format!(" until {}, ", until.clock(0)))
                .text("because its instances keep ending.");
            let totals = &inquiry.survey.ledger.workload(inquiry.id).work;
            let ended = totals.failed + totals.finished + totals.lost;
            let mut second = format!(
                "Of its {} so far, {} {} ended, and each end lengthens the delay.",
                counted(totals.launched, "task"),
                grouped(ended),
                if ended == 1 { "has" } else { "have" }
            );
            if counts_health_kills {
                second += " In this release, so does each failed health check past the limit.";
            }
            Answer::new(Reason::Backoff, first).and(Sentence::new(second))
        }
        Restraint::LaunchTokens => {
            let words = " has used up its launch_tokens, which limit how fast it launches.";
            Answer::new(Reason::LaunchTokens, waits_because.text(words))
        }
        Restraint::CoresMax { counted: 0, .. } => {
            let words = " has a spark.cores.max that is less than the cores of one executor.";
            Answer::new(Reason::CoresMax, waits_because.text(words))
        }
        Restraint::CoresMax {
            counted: cores,
            max,
        } => {
            let words = format!(
                " has {}, and its spark.cores.max allows no more executors past {}.",
                counted(cores, "core"),
                counted(max, "core")
            );
            Answer::new(Reason::CoresMax, waits_because.text(words))
        }
        Restraint::ExecutorLimit {
            counted: executors,
            limit,
        } => {
            let words = format!(
                " counts {}, and its limit is {}.",
                counted(executors, "executor"),
                grouped(limit)
            );
            Answer::new(Reason::ExecutorLimit, waits_because.text(words))
        }
        Restraint::NoWorkerRequested => {
            let words = format!(" has yet to ask Mesos for a {}.", inquiry.noun());
            Answer::new(Reason::NoWorkerRequested, waits_because.text(words))
        }
    };
    Some(answer.and(ghosts(inquiry)))
}

/// A scheduler that asks for no more workers because it counts on some that are not yet, or are no
/// longer, at work.
fn workers_not_ready(inquiry: &Inquiry, restraint: Restraint) -> Option<Answer> {
    let noun = inquiry.worker_noun()?;
    let mut launched = inquiry.launched_workers();
    // One that runs but has not connected is as good as starting.
    let unconnected = inquiry.matcher.unconnected_workers();
    launched.starting = unconnected.saturating_sub(launched.gone());

    let believed = inquiry
        .survey
        .ledger
        .framework(inquiry.id.scheduler)
        .work
        .believed;
    if restraint != Restraint::NoWorkerRequested {
        // Under a cap, the cap is the cause unless most of what it allows is on its way. Workers
        // that are gone without its knowing are mentioned beside the cap.
        launched.unheard = 0;
        if launched.undetected == 0 && launched.starting * 2 < believed {
            return None;
        }
    }
    launched_but_not_running(inquiry.survey, inquiry.id, launched, noun)
}

fn ghosts(inquiry: &Inquiry) -> Option<Sentence> {
    let noun = inquiry.worker_noun()?;
    let ghosts = inquiry
        .survey
        .ledger
        .framework(inquiry.id.scheduler)
        .work
        .ghosts;
    if ghosts == 0 {
        return None;
    }
    Some(Sentence::new(format!(
        "It still counts {} that ended without its knowing.",
        counted(ghosts, noun)
    )))
}

pub fn suppressed(inquiry: &Inquiry) -> Option<Answer> {
    let allocator = &inquiry.survey.cluster().allocator.core;
    if allocator.participation(inquiry.framework_id()?) != Participation::Suppressed {
        return None;
    }
    let first = inquiry
        .about_framework()
        .text(" has turned its offers off with SUPPRESS, and no REVIVE has turned them on for ")
        .workload(inquiry.id, inquiry.scenario())
        .text(".");
    Some(Answer::new(Reason::Suppressed, first))
}

pub fn barred(inquiry: &Inquiry, funnel: &Funnel, agents: &[AgentId]) -> Answer {
    let first = waits_because_of_framework(inquiry).text(format!(
        " has barred {}, after too many of its executors failed there.",
        counted(agents.len() as u64, "agent")
    ));
    Answer::new(Reason::BarredAgents, first).and(the_rest_are_full(funnel))
}

pub fn has_executor(inquiry: &Inquiry, funnel: &Funnel, agents: &[AgentId]) -> Answer {
    let first = waits_because_of_framework(inquiry).text(format!(
        " runs one executor on each agent, and has one on {}.",
        counted(agents.len() as u64, "agent")
    ));
    Answer::new(Reason::OneExecutorPerAgent, first).and(the_rest_are_full(funnel))
}

pub fn not_preferred(inquiry: &Inquiry, funnel: &Funnel) -> Answer {
    let how_long = match inquiry.workload() {
        Workload::Jobs(work) if inquiry.worker_noun().is_none() => match work.locality_wait {
            Duration::FOREVER => ", and its locality_wait never ends".into(),
            wait => format!(", for a locality_wait of {}", wait.in_words()),
        },
        Workload::Jobs(_) | Workload::Service(_) => ", until its locality wait is over".into(),
    };
    let which = match inquiry.workload() {
        Workload::Jobs(work) if work.replicas > 0 => "has its data",
        Workload::Jobs(_) | Workload::Service(_) => "it prefers",
    };
    let first = inquiry.about().text(format!(
        " is holding out for an agent that {which}{how_long}."
    ));
    Answer::new(Reason::LocalityWait, first).and(the_rest_are_full(funnel))
}

pub fn passed_over(inquiry: &Inquiry, funnel: &Funnel, agents: &[AgentId]) -> Answer {
    let is_by_hand = inquiry
        .survey
        .ledger
        .framework(inquiry.id.scheduler)
        .is_played_by_hand;
    let who = if is_by_hand {
        "the player of "
    } else {
        "the script of "
    };
    let first = inquiry
        .about()
        .text(format!(" waits because {who}"))
        .name(inquiry.actor(), inquiry.scenario())
        .text(format!(
            " was offered room for it on {}, and chose not to launch it.",
            counted(agents.len() as u64, "agent")
        ));
    Answer::new(Reason::PassedOver, first).and(the_rest_are_full(funnel))
}

pub(super) fn the_rest_are_full(funnel: &Funnel) -> Option<Sentence> {
    let full = Agents::of(&funnel.without_room());
    if full.0 == 0 {
        return None;
    }
    let words = format!("{} that it would use {} full.", full.the(), full.are());
    Some(Sentence::new(capitalised(&words)))
}

/// Says that a gang has room but never has it all on offer at once, if its scheduler has found so.
pub fn gang_scattered(inquiry: &Inquiry) -> Option<Answer> {
    let framework = inquiry.survey.ledger.framework(inquiry.id.scheduler);
    let mut refusals = framework.last_response.refusals.iter();
    refusals.find(|refusals| refusals.example == DeclineReason::GangIncomplete)?;
    let first = inquiry
        .about()
        .text(format!(
            " needs {} at once, and the cluster has room for them, but ",
            counted(inquiry.gang_size(), "task")
        ))
        .name(inquiry.actor(), inquiry.scenario())
        .text(" never has all of that room on offer at one time.");
    Some(Answer::new(Reason::GangScattered, first))
}
