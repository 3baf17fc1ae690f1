//! Why a framework has no offer, why it declined, and why an executor ended.

mod allocation;
mod offers;
mod prose;

pub use allocation::{Allocation, Step};
pub use offers::{question, why_no_offer};
pub use prose::Sentence;

use super::ledger::EndedExecutor;
use crate::protocol::{Actor, Ending, Refusal};
use crate::scenario::Scenario;
use crate::scenario::model::FrameworkKind;
use crate::units::Kind;
use crate::units::text::{counted, grouped};

pub fn refusal_words(refusal: Refusal, scenario: &Scenario) -> String {
    let words = match refusal {
        Refusal::TooSmall(shortfall) => {
            let amount = |amount: crate::units::Amount| match shortfall.kind {
                Some(Kind::MEM) => format!("{} MB", grouped(amount)),
                Some(Kind::DISK) => format!("{} MB of disk", grouped(amount)),
                Some(kind) => scenario.catalog.amount_in_words(kind, amount),
                None => counted(amount.floor(), "port"),
            };
            return format!(
                "it needs {} and was offered {}",
                amount(shortfall.needs),
                amount(shortfall.offered)
            );
        }
        Refusal::NothingToRun => "it has nothing to run",
        Refusal::Constraints => "the agent does not meet its constraints",
        Refusal::BackingOff => "it is holding launches back",
        Refusal::CoresAtMax {
            counted: cores,
            most,
        } => {
            return format!(
                "it counts {}, and spark.cores.max of {most} has no room for another executor",
                counted(cores, "core")
            );
        }
        Refusal::ExecutorsAtLimit { limit: 0, .. } => "it wants no executors just now",
        Refusal::ExecutorsAtLimit {
            counted: executors,
            limit,
        } => {
            return format!(
                "it counts {}, and its limit is {}",
                counted(executors, "executor"),
                grouped(limit)
            );
        }
        Refusal::AgentBarred => "too many of its executors have failed on that agent",
        Refusal::AgentHasExecutor => "it already has an executor on that agent",
        Refusal::GangIncomplete => "the whole gang does not fit",
        Refusal::AwaitingPreferredAgent => "it is waiting for an agent it prefers",
        Refusal::HoldEnded => "it has held the offer long enough",
    };
    words.into()
}

pub fn why_ended(ended: &EndedExecutor, scenario: &Scenario) -> Sentence {
    let scheduler = ended.id.framework.scheduler;
    let owner = || Sentence::default().name(Actor::Scheduler(scheduler), scenario);
    let host = || Sentence::default().name(Actor::Agent(ended.executor.agent), scenario);
    match ended.why {
        Ending::TaskFinished => Sentence::new("Its task finished."),
        Ending::TaskFailed => Sentence::new("Its task failed."),
        Ending::Killed => owner().text(match scenario.framework(scheduler).spec.kind {
            _ if !ended.was_believed => " killed it, having given it up for lost.",
            FrameworkKind::Spark(_) => {
                " killed it, since dynamic allocation found it idle for too long."
            }
            FrameworkKind::Jenkins(_) => " killed it, since it had been idle for too long.",
            FrameworkKind::Marathon(_) => {
                " killed it, since its app was scaled down or it was too slow to start."
            }
            FrameworkKind::Custom(_) => " killed it, since it was too slow to start.",
        }),
        Ending::Drained => host().text(" was drained."),
        Ending::FrameworkShutDown => Sentence::new("The master shut ")
            .name(Actor::Scheduler(scheduler), scenario)
            .text(
                " down on this agent: the framework had gone, or the agent had been unreachable.",
            ),
        Ending::AgentShutDown => {
            host().text(" came back after its removal, and the master shut it down.")
        }
        Ending::AgentCrashed => host().text(" went down, and took the executor with it."),
        Ending::AgentStayedDown => {
            host().text(" stayed down for longer than its recovery timeout.")
        }
        Ending::FailedAtStart => Sentence::new("It exited as it started."),
        Ending::NeverRegistered => Sentence::new("It did not register with its agent in time."),
        Ending::Idle => Sentence::new("It had no task for the length of its idle timeout."),
    }
}
