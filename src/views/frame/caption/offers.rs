//! The sentence for an offer, with the reason that the allocator had for it.

use crate::analysis::diagnose::explain::{AgentDecision, Allocation, Sentence};
use crate::analysis::timeline::traffic::Burst;
use crate::analysis::{Cursor, Timeline};
use crate::model::SorterKind;
use crate::protocol::{Actor, SkipReason, SorterEntry};
use crate::scenario::Scenario;
use crate::units::text::counted;
use crate::units::{AgentId, SchedulerId};

pub(super) fn sentence(burst: &Burst, cursor: &Cursor, timeline: &Timeline) -> Sentence {
    let scenario = &*cursor.ledger.scenario;
    let (Some(framework), Some(agent)) = (burst.heading.framework, burst.agent) else {
        return Sentence::default();
    };
    let reason = reason(framework, agent, cursor, timeline);
    let (recipient, agent) = (Actor::Scheduler(framework), Actor::Agent(agent));
    if !burst.spans_agents {
        let offers = Sentence::new("The master offers resources on ")
            .name(agent, scenario)
            .text(" to ")
            .name(recipient, scenario);
        return offers.text(reason.map_or(".".into(), |reason| format!(", because {reason}.")));
    }
    let offers = Sentence::new(format!(
        "The master sends {} to ",
        counted(burst.count, "offer")
    ))
    .name(recipient, scenario);
    match reason {
        Some(reason) => offers
            .text(". It gets ")
            .name(agent, scenario)
            .text(format!(" because {reason}.")),
        None => offers.text("."),
    }
}

/// Replays the last allocation to learn why it gave the agent to this framework. There is no
/// answer if that would be slow, or if the offer is from an earlier one.
fn reason(
    framework: SchedulerId,
    agent: AgentId,
    cursor: &Cursor,
    timeline: &Timeline,
) -> Option<String> {
    if timeline.is_slow_to_replay(cursor) {
        return None;
    }
    let scenario = &*cursor.ledger.scenario;
    let allocation = Allocation::last(cursor, timeline, Some(agent))?;
    let (_, decisions) = allocation.agents.iter().find(|(id, _)| *id == agent)?;
    let (towards_guarantee, line) = decisions.iter().find_map(|decision| match decision {
        AgentDecision::Granted {
            grant,
            towards_guarantee,
            sort_orders: Some([before, _]),
        } if grant.framework.scheduler == framework => Some((*towards_guarantee, before)),
        _ => None,
    })?;
    let name = &scenario.framework(framework).name;
    if towards_guarantee {
        return Some(format!(
            "the role of {name} has less than its quota guarantees"
        ));
    }

    let line: Vec<&SorterEntry> = line.iter().filter(|entry| entry.is_sorted).collect();
    let is_own = |entry: &&SorterEntry| entry.framework.scheduler == framework;
    let place = line.iter().position(is_own)?;
    if place > 0 {
        return Some(why_others_were_passed(&line[..place], decisions, scenario));
    }
    Some(match line.iter().find(|entry| !is_own(entry)) {
        Some(next) => why_first(line[0], next, &line, scenario),
        None => "no other framework is asking for offers".into(),
    })
}

fn why_first(
    own: &SorterEntry,
    next: &SorterEntry,
    line: &[&SorterEntry],
    scenario: &Scenario,
) -> String {
    let name = &scenario.framework(own.framework.scheduler).name;
    let config = &scenario.allocator;
    let has_other_roles = line.iter().any(|entry| entry.role != own.role);
    let sorter = if has_other_roles {
        config.role_sorter
    } else {
        config.framework_sorter
    };
    if sorter == SorterKind::Random {
        format!("{name} came first in a random draw")
    } else if has_other_roles {
        format!(
            "no role has a lower share for its weight than {}",
            scenario.catalog.role_name(own.role)
        )
    } else if own.share < next.share {
        let lowest = if line.len() == 2 { "lower" } else { "lowest" };
        format!("{name} has the {lowest} share")
    } else {
        format!("no share is lower and {name} wins the tie")
    }
}

fn why_others_were_passed(
    ahead: &[&SorterEntry],
    decisions: &[AgentDecision],
    scenario: &Scenario,
) -> String {
    let has_filtered = |entry: &&SorterEntry| {
        decisions.iter().any(|decision| {
            matches!(decision, AgentDecision::Passed(passed, SkipReason::Filtered { .. }) if *passed == entry.framework)
        })
    };
    let (who, has) = match ahead {
        [only] => (
            format!(
                "{}, which is first in line,",
                scenario.framework(only.framework.scheduler).name
            ),
            "has",
        ),
        _ => (
            format!(
                "the {} ahead of it",
                counted(ahead.len() as u64, "framework")
            ),
            "have",
        ),
    };
    if ahead.iter().all(has_filtered) {
        format!("{who} {has} filtered them out")
    } else {
        format!("{who} may not have them")
    }
}
