//! Why a framework has no offer, why it declined, and why an executor ended.

mod allocation;
mod offers;
mod prose;

pub use allocation::{Allocation, Step};
pub use offers::{question, why_no_offer};
pub use prose::Sentence;

use crate::analysis::observe::ledger::EndedExecutor;
use crate::model::FrameworkKind;
use crate::protocol::{Actor, DeclineReason, ExecutorEndReason};
use crate::scenario::Scenario;
use crate::units::ResourceKind;
use crate::units::text::{counted, grouped};

pub fn refusal_words(refusal: DeclineReason, scenario: &Scenario) -> String {
    let words = match refusal {
        DeclineReason::TooSmall(shortfall) => {
            let amount = |amount: crate::units::Scalar| match shortfall.kind {
                Some(ResourceKind::MEM) => format!("{} MB", grouped(amount)),
                Some(ResourceKind::DISK) => format!("{} MB of disk", grouped(amount)),
                Some(kind) => scenario.catalog.amount_in_words(kind, amount),
                None => counted(amount.floor(), "port"),
            };
            return format!(
                "it needs {} and was offered {}",
                amount(shortfall.needs),
                amount(shortfall.offered)
            );
        }
        DeclineReason::NothingToRun => "it has nothing to run",
        DeclineReason::Constraints => "the agent does not meet its constraints",
        DeclineReason::BackingOff => "it is holding launches back",
        DeclineReason::CoresAtMax {
            counted: cores,
            most,
        } => {
            return format!(
                "it counts {}, and spark.cores.max of {most} has no room for another executor",
                counted(cores, "core")
            );
        }
        DeclineReason::ExecutorsAtLimit { limit: 0, .. } => "it wants no executors just now",
        DeclineReason::ExecutorsAtLimit {
            counted: executors,
            limit,
        } => {
            return format!(
                "it counts {}, and its limit is {}",
                counted(executors, "executor"),
                grouped(limit)
            );
        }
        DeclineReason::AgentBarred => "too many of its executors have failed on that agent",
        DeclineReason::AgentHasExecutor => "it already has an executor on that agent",
        DeclineReason::GangIncomplete => "the whole gang does not fit",
        DeclineReason::AwaitingPreferredAgent => "it is waiting for an agent it prefers",
        DeclineReason::HoldEnded => "it has held the offer long enough",
    };
    words.into()
}

pub fn why_ended(ended: &EndedExecutor, scenario: &Scenario) -> Sentence {
    let scheduler = ended.id.framework.scheduler;
    let owner = || Sentence::default().name(Actor::Scheduler(scheduler), scenario);
    let host = || Sentence::default().name(Actor::Agent(ended.executor.agent), scenario);
    match ended.why {
        ExecutorEndReason::TaskFinished => Sentence::new("Its task finished."),
        ExecutorEndReason::TaskFailed => Sentence::new("Its task failed."),
        ExecutorEndReason::Killed => owner().text(match scenario.framework(scheduler).spec.kind {
            _ if ended.executor.kill_reason
                == Some(crate::protocol::KillReason::GivenUpForLost) =>
            {
                " killed it, having given it up for lost."
            }
            FrameworkKind::Spark(_) => {
                " killed it, since dynamic allocation found it idle for too long."
            }
            FrameworkKind::Jenkins(_) => " killed it, since it had been idle for too long.",
            FrameworkKind::Marathon(_) => {
                " killed it, since its app was scaled down or it was too slow to start."
            }
            FrameworkKind::Custom(_) => " killed it, since it was too slow to start.",
        }),
        ExecutorEndReason::Drained => host().text(" was drained."),
        ExecutorEndReason::FrameworkShutDown => Sentence::new("The master shut ")
            .name(Actor::Scheduler(scheduler), scenario)
            .text(
                " down on this agent: the framework had gone, or the agent had been unreachable.",
            ),
        ExecutorEndReason::AgentShutDown => {
            host().text(" came back after its removal, and the master shut it down.")
        }
        ExecutorEndReason::AgentCrashed => {
            host().text(" went down, and took the executor with it.")
        }
        ExecutorEndReason::AgentStayedDown => {
            host().text(" stayed down for longer than its recovery timeout.")
        }
        ExecutorEndReason::FailedAtStart => Sentence::new("It exited as it started."),
        ExecutorEndReason::NeverRegistered => {
            Sentence::new("It did not register with its agent in time.")
        }
        ExecutorEndReason::Idle => {
            Sentence::new("It had no task for the length of its idle timeout.")
        }
    }
}
