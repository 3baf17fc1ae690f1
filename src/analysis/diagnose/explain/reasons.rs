//! The words for the reasons that schedulers and agents report.

use super::Sentence;
use crate::analysis::observe::ledger::EndedExecutor;
use crate::protocol::{Actor, DeclineReason, ExecutorEndReason, KillReason};
use crate::scenario::Scenario;
use crate::units::text::{counted, grouped};
use crate::units::{Catalog, Shortfall};

/// Why a scheduler did not use an offer, as a clause in which "it" is the scheduler.
pub fn refusal_words(refusal: DeclineReason, scenario: &Scenario) -> String {
    match refusal {
        DeclineReason::TooSmall(shortfall) => shortfall_words(shortfall, &scenario.catalog),
        DeclineReason::NothingToRun => "it has nothing to run".into(),
        DeclineReason::Constraints => "the agent does not meet its constraints".into(),
        DeclineReason::BackingOff => "it is holding launches back".into(),
        DeclineReason::CoresAtMax {
            counted: cores,
            max,
        } => format!(
            "it counts {}, and spark.cores.max of {max} has no room for another executor",
            counted(cores, "core")
        ),
        DeclineReason::ExecutorsAtLimit { limit: 0, .. } => "it wants no executors just now".into(),
        DeclineReason::ExecutorsAtLimit {
            counted: executors,
            limit,
        } => format!(
            "it counts {}, and its limit is {}",
            counted(executors, "executor"),
            grouped(limit)
        ),
        DeclineReason::AgentBarred => "too many of its executors have failed on that agent".into(),
        DeclineReason::AgentHasExecutor => "it already has an executor on that agent".into(),
        DeclineReason::GangIncomplete => "the whole gang does not fit".into(),
        DeclineReason::AwaitingPreferredAgent => "it is waiting for an agent it prefers".into(),
        DeclineReason::Maintenance => "the agent is due for maintenance".into(),
        DeclineReason::ScarceGpus => "it keeps offers with GPUs for apps that need them".into(),
        DeclineReason::NotItsVolume => {
            "the offer does not hold the volume that it waits for".into()
        }
        DeclineReason::OtherRole => "the offer is for another role than the app's".into(),
        DeclineReason::PassedOver => {
            "it chose to launch nothing there, though a task would fit".into()
        }
        DeclineReason::HoldEnded => "it has held the offer long enough".into(),
    }
}

fn shortfall_words(shortfall: Shortfall, catalog: &Catalog) -> String {
    let in_words = |amount| catalog.exact_amount(shortfall.kind, amount);
    format!(
        "it needs {} and was offered {}",
        in_words(shortfall.needs),
        in_words(shortfall.offered)
    )
}

/// Why an executor ended, as a sentence in which "it" is the executor.
pub fn why_ended(ended: &EndedExecutor, scenario: &Scenario) -> Sentence {
    let scheduler = Actor::Scheduler(ended.id.framework.scheduler);
    let agent = Actor::Agent(ended.executor.agent);
    let its_agent = |did: &str| Sentence::default().name(agent, scenario).text(did);
    match ended.why {
        ExecutorEndReason::TaskFinished => Sentence::new("Its task finished."),
        ExecutorEndReason::TaskFailed => Sentence::new("Its task failed."),
        ExecutorEndReason::Killed => why_killed(ended.executor.kill_reason, scheduler, scenario),
        ExecutorEndReason::Drained => its_agent(" was drained."),
        ExecutorEndReason::FrameworkShutDown => Sentence::new("The master shut ")
            .name(scheduler, scenario)
            .text(
                " down on this agent: the framework had gone, or the agent had been unreachable.",
            ),
        ExecutorEndReason::AgentShutDown => {
            its_agent(" came back after its removal, and the master shut it down.")
        }
        ExecutorEndReason::AgentCrashed => its_agent(" went down, and took the executor with it."),
        ExecutorEndReason::AgentStayedDown => {
            its_agent(" stayed down for longer than its recovery timeout.")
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

fn why_killed(reason: Option<KillReason>, scheduler: Actor, scenario: &Scenario) -> Sentence {
    let words = match reason {
        Some(KillReason::DynamicAllocation) => {
            " killed it, since dynamic allocation found it idle for too long."
        }
        Some(KillReason::Idle) => " killed it, since it had been idle for too long.",
        Some(KillReason::ScaledDown) => " killed it, since its app was scaled down.",
        Some(KillReason::Replaced) => " killed it, to make way for a new release.",
        Some(KillReason::Unhealthy) => " had it killed, since it kept failing its health check.",
        Some(KillReason::LaunchTimedOut) => " killed it, since it was too slow to start.",
        Some(KillReason::Script) => " killed it, because its script said so.",
        Some(KillReason::GivenUpForLost) => " killed it, having given it up for lost.",
        // Two kills are no scheduler's decision. Workers exit when their scheduler dies while it
        // has no master, and the master kills what does not fit on an agent that it admits.
        None => {
            " did not ask to kill it: it exited with its scheduler, or its agent came back running \
             more than it had room for."
        }
    };
    Sentence::default().name(scheduler, scenario).text(words)
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::why_ended;
    use crate::analysis::Outcome;
    use crate::scenario::Document;

    const TWO_INSTANCES: &str = r#"
        duration = "2mins"
        agents.a.resources = "cpus:4;mem:4096;ports:[1-9]"
        [frameworks.m]
        kind = "marathon"
        apps.web.instances = 2
    "#;

    /// Why the first executor to end did so, once `extra` has been added to the scenario.
    fn first_ending(extra: &str) -> String {
        let document = Document::parse(&format!("{TWO_INSTANCES}{extra}")).unwrap();
        let scenario = Rc::new(document.scenario(None, &[]).unwrap());
        let outcome = Outcome::simulate(scenario.clone(), &mut (), |_| {});
        why_ended(&outcome.ended_executors[0], &scenario).to_string()
    }

    #[test]
    fn one_scheduler_can_kill_for_different_reasons() {
        let scale_down = r#"
            [events.shrink]
            at = 60
            do = "scale"
            target = "frameworks.m.apps.web"
            instances = 1
        "#;
        let words = "m killed it, since its app was scaled down.";
        assert_eq!(first_ending(scale_down), words);

        let slow_start = r#"
            launch_timeout = "10secs"
            reconcile_delay = "20secs"
            [costs]
            executor_start = "50secs"
        "#;
        let words = "m killed it, since it was too slow to start.";
        assert_eq!(first_ending(slow_start), words);
    }
}
