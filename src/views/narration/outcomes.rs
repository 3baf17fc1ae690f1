//! The later clauses of each sentence, which say what came of an event.
//!
//! A clause continues a sentence whose subject is the actor that reported the fact, and whose
//! opening has already said what it is handling. So "it" in a clause is what the opening named.

use crate::analysis::diagnose::explain::refusal_words;
use crate::analysis::wording::{event_words, framework_name, message_name};
use crate::protocol::{ExecutorState, Fact, LossReason, OfferFate, SubscribeOutcome, WorkFact};
use crate::scenario::Scenario;
use crate::units::Resources;
use crate::units::text::counted;

/// Returns `None` for a fact that is only bookkeeping, or that the opening has told already.
pub(super) fn outcome(fact: &Fact<'_>, scenario: &Scenario) -> Option<String> {
    fault_outcome(fact, scenario)
        .or_else(|| membership_outcome(fact))
        .or_else(|| offer_outcome(fact, scenario))
        .or_else(|| task_outcome(fact, scenario))
}

/// The scenario's events, and the messages that are lost to them.
fn fault_outcome(fact: &Fact<'_>, scenario: &Scenario) -> Option<String> {
    match *fact {
        Fact::Scripted { event, targets } => {
            Some(event_words(&scenario.events[event], targets, scenario))
        }
        Fact::MessageLost { message, why, .. } => match why {
            LossReason::Event(_) => {
                let name = message_name(message);
                let receiver = scenario.name_of(message.receiver());
                Some(format!("has its {name} to {receiver} lost on the way"))
            }
            // This loss is noticed on arrival, and is no part of the event before it.
            LossReason::ReceiverDown => None,
        },
        _ => None,
    }
}

/// Frameworks and agents that join the master or leave it.
fn membership_outcome(fact: &Fact<'_>) -> Option<String> {
    let words = match *fact {
        Fact::Subscribed { outcome, .. } => match outcome {
            SubscribeOutcome::Registered => "adds it as a framework".into(),
            SubscribeOutcome::Duplicate => "replies again, since it has subscribed already".into(),
            SubscribeOutcome::FailedOver => {
                "takes it to be a new scheduler that has taken over".into()
            }
            SubscribeOutcome::Reregistered => "takes it back".into(),
        },
        Fact::ErrorSent { error, .. } => format!("sends the error “{error}”"),
        Fact::FrameworkDisconnected {
            failover_timeout, ..
        } => format!("gives it {} to fail over", failover_timeout.in_words()),
        Fact::FrameworkRemoved(_) => "removes it".into(),
        Fact::AgentRemoved { is_unreachable, .. } if is_unreachable => {
            "marks it unreachable".into()
        }
        _ => return None,
    };
    Some(words)
}

/// Allocations, and the offers that come of them.
fn offer_outcome(fact: &Fact<'_>, scenario: &Scenario) -> Option<String> {
    let words = match *fact {
        Fact::AllocationRan { agents, grants, .. } => {
            let agents = counted(agents as u64, "agent");
            if grants == 0 {
                format!("finds nothing on {agents} that anyone may be offered")
            } else {
                format!(
                    "goes over {agents} to make {}",
                    counted(grants as u64, "offer")
                )
            }
        }
        Fact::OffersSent { framework, offers } => {
            let offers = counted(offers.len() as u64, "offer");
            format!("sends {offers} to {}", framework_name(framework, scenario))
        }
        Fact::OfferEnded { offer, fate } => {
            let framework = framework_name(offer.framework, scenario);
            match fate {
                OfferFate::Rescinded => format!("rescinds an offer from {framework}"),
                OfferFate::Discarded => format!("discards an offer made to {framework}"),
                // The opening has named the call.
                OfferFate::Accepted | OfferFate::Declined => return None,
            }
        }
        Fact::StaleOffer { .. } => "finds the offer no longer valid".into(),
        Fact::OfferRefused { why, .. } => {
            format!("passes one up because {}", refusal_words(why, scenario))
        }
        _ => return None,
    };
    Some(words)
}

/// Tasks, their executors and updates, and the frameworks' work that they carry.
fn task_outcome(fact: &Fact<'_>, scenario: &Scenario) -> Option<String> {
    let in_words = |resources: &Resources| scenario.catalog.in_words(&resources.quantities());
    let words = match *fact {
        Fact::TaskLaunched { task, .. } => {
            format!(
                "launches a task of {} with {}",
                task.shape.label,
                in_words(&task.shape.resources)
            )
        }
        Fact::ResourcesFreed { resources, .. } => format!("frees {}", in_words(resources)),
        Fact::TaskChanged {
            from: Some(_), to, ..
        } => format!("moves a task to {}", to.name()),
        Fact::UpdateSent { update, is_retry } if is_retry => {
            format!("sends {} again", update.state.name())
        }
        Fact::UpdateForwarded(update) if update.from_agent => "forwards it".into(),
        Fact::UpdateForwarded(update) => format!("answers with {}", update.state.name()),
        Fact::ExecutorStarted { .. } => "starts an executor".into(),
        Fact::ExecutorChanged {
            state: ExecutorState::Terminated,
            ..
        } => "sees its executor end".into(),
        Fact::Work(WorkFact::JobSubmitted { job, tasks, .. }) => {
            let name = scenario.workload(job.workload).name();
            format!("queues a job of {} for “{name}”", counted(tasks, "task"))
        }
        Fact::Work(WorkFact::Started {
            workload,
            was_in_place: false,
            ..
        }) => format!("starts a piece of “{}”", scenario.workload(workload).name()),
        Fact::Work(WorkFact::Finished(workload)) => {
            format!(
                "completes a piece of “{}”",
                scenario.workload(workload).name()
            )
        }
        _ => return None,
    };
    Some(words)
}
