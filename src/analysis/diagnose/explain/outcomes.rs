//! What became of each agent in one allocation, as far as one framework is concerned.
//!
//! The decisions about an agent are boiled down to one [`Outcome`]. Agents with the same outcome
//! form an [`AgentGroup`], and each group gets one sentence.

use std::cmp::Reverse;

use super::sentence::MAX_NAMES;
use super::{AgentDecision, Allocation, NOTABLE_LAG, Sentence};
use crate::analysis::Ledger;
use crate::protocol::{Actor, Grant, SkipReason, WithholdReason};
use crate::scenario::Scenario;
use crate::units::{Order, RoleId, SchedulerId, Time};

/// Why the framework was, or was not, offered an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// It was offered all that was free.
    Offered,
    /// It was offered what this rule left.
    OfferedPart(WithholdReason),
    /// Its own filter kept the offer from it.
    Filtered,
    KeptForGpus,
    /// This rule left its role nothing that it could use.
    Withheld(WithholdReason),
    /// Frameworks ahead of it took what was free.
    Taken,
    /// Nothing worth offering was free.
    Full,
}

/// One agent's outcome, with the details that its sentence needs.
struct AgentOutcome<'a> {
    outcome: Outcome,
    /// The grants that took the agent, or that already held it.
    holders: Vec<&'a Grant>,
    filtered_until: Option<Time>,
}

impl AgentOutcome<'_> {
    fn new(outcome: Outcome) -> Self {
        Self {
            outcome,
            holders: Vec::new(),
            filtered_until: None,
        }
    }
}

/// The agents that have one outcome.
pub struct AgentGroup {
    pub outcome: Outcome,
    agents: Vec<Actor>,
    /// The frameworks that took them or hold them.
    holders: Vec<SchedulerId>,
    /// When the filter on each of them ends, if they were filtered.
    filter_ends: Vec<Time>,
}

/// Groups the agents of an allocation by their outcome for one framework. Those that it was
/// offered come first, and then the largest groups.
pub fn group_agents(
    allocation: &Allocation,
    id: SchedulerId,
    scenario: &Scenario,
) -> Vec<AgentGroup> {
    let roles = &scenario.framework(id).spec.info.roles;
    let mut groups: Vec<AgentGroup> = Vec::new();
    for (agent, decisions) in &allocation.agents {
        let found = outcome_on(decisions, id, roles);
        let group = group_for(found.outcome, &mut groups);
        group.agents.push(Actor::Agent(*agent));
        for grant in found.holders {
            group.holders.push(grant.framework.scheduler);
        }
        group.filter_ends.extend(found.filtered_until);
    }
    for group in &mut groups {
        group.agents.order();
        group.holders.order();
        group.holders.dedup();
    }
    groups.order_by_key(|group| {
        let was_offered = matches!(group.outcome, Outcome::Offered | Outcome::OfferedPart(_));
        (!was_offered, Reverse(group.agents.len()))
    });
    groups
}

/// Finds or adds the group that has this outcome.
fn group_for(outcome: Outcome, groups: &mut Vec<AgentGroup>) -> &mut AgentGroup {
    let known = groups.iter().position(|group| group.outcome == outcome);
    let index = known.unwrap_or(groups.len());
    if known.is_none() {
        groups.push(AgentGroup {
            outcome,
            agents: Vec::new(),
            holders: Vec::new(),
            filter_ends: Vec::new(),
        });
    }
    &mut groups[index]
}

/// Reads the decisions about one agent from the point of view of a framework with these roles.
fn outcome_on<'a>(
    decisions: &'a [AgentDecision],
    id: SchedulerId,
    roles: &[RoleId],
) -> AgentOutcome<'a> {
    let mut takers = Vec::new();
    let mut cut_by = None;
    let mut refusal = None;
    for decision in decisions {
        // Once another framework has taken its fill, a refusal of the crumbs explains nothing.
        let is_untouched = takers.is_empty();
        match decision {
            AgentDecision::Granted { grant, .. } if grant.framework.scheduler == id => {
                return AgentOutcome::new(cut_by.map_or(Outcome::Offered, Outcome::OfferedPart));
            }
            AgentDecision::Granted { grant, .. } => takers.push(grant),
            AgentDecision::Chopped(role, why) if roles.contains(role) => cut_by = Some(*why),
            AgentDecision::Full(holdings) if is_untouched => {
                return AgentOutcome {
                    holders: holdings.iter().collect(),
                    ..AgentOutcome::new(Outcome::Full)
                };
            }
            AgentDecision::Withheld(role, why) if is_untouched && roles.contains(role) => {
                refusal = Some(AgentOutcome::new(Outcome::Withheld(*why)));
            }
            AgentDecision::Passed(framework, why) if is_untouched && framework.scheduler == id => {
                refusal = Some(passed_over(*why, cut_by));
            }
            AgentDecision::Chopped(..)
            | AgentDecision::Full(_)
            | AgentDecision::Withheld(..)
            | AgentDecision::Passed(..) => {}
        }
    }
    refusal.unwrap_or(AgentOutcome {
        holders: takers,
        ..AgentOutcome::new(Outcome::Taken)
    })
}

/// The outcome for a framework that was passed over, after `cut_by` had cut its role's offer down.
fn passed_over(why: SkipReason, cut_by: Option<WithholdReason>) -> AgentOutcome<'static> {
    let until = match why {
        SkipReason::KeptForGpus => return AgentOutcome::new(Outcome::KeptForGpus),
        SkipReason::Filtered { until } => until,
    };
    if let Some(rule @ (WithholdReason::QuotaLimit | WithholdReason::Headroom)) = cut_by {
        // It has refused only the remainder that quota had left, so quota is the real cause.
        return AgentOutcome::new(Outcome::Withheld(rule));
    }
    AgentOutcome {
        filtered_until: Some(until),
        ..AgentOutcome::new(Outcome::Filtered)
    }
}

impl AgentGroup {
    /// Says what became of these agents. "It" is the framework, which is in line under `role`.
    pub fn describe(&self, role: RoleId, ledger: &Ledger) -> Sentence {
        let scenario = &*ledger.scenario;
        let agents_after = |opening: &str| Sentence::new(opening).names(&self.agents, scenario);
        let agents = || Sentence::default().names(&self.agents, scenario);
        match self.outcome {
            Outcome::Offered => agents_after("It was offered ").text("."),
            Outcome::OfferedPart(why) => {
                let opening = agents_after("It was offered part of ").text(", since ");
                append_rule(opening, why, role, ledger)
            }
            Outcome::Withheld(why) => {
                let opening = agents().text(": nothing it could use, since ");
                append_rule(opening, why, role, ledger)
            }
            Outcome::Filtered => agents().text(format!(
                ": passed over by its own filter, set when it last turned them down, until {}.",
                self.filter_end_words()
            )),
            Outcome::KeptForGpus => {
                agents().text(": agents with GPUs are kept for frameworks with the GPU capability.")
            }
            Outcome::Taken => agents()
                .text(" went to ")
                .names(&as_actors(&self.holders), scenario)
                .text(" before its turn came."),
            Outcome::Full => {
                let opening = agents().text(": nothing worth offering was free.");
                self.append_holders(opening, ledger)
            }
        }
    }

    fn filter_end_words(&self) -> String {
        let in_words = |end: Option<&Time>| match end {
            Some(&end) if end != Time::NEVER => end.clock(1),
            _ => "it sends REVIVE".into(),
        };
        let first = in_words(self.filter_ends.iter().min());
        let last = in_words(self.filter_ends.iter().max());
        if first == last {
            first
        } else {
            format!("{first} on some and {last} on others")
        }
    }

    /// Says who held the agents, and how. The allocator cannot tell an offer from a task, or from a
    /// grant that the master has yet to send, so the ledger does.
    fn append_holders(&self, mut sentence: Sentence, ledger: &Ledger) -> Sentence {
        let backlog = ledger.backlog(Actor::Master);
        let is_master_behind = backlog.depth > 0 && ledger.now - backlog.oldest > NOTABLE_LAG;
        let mut using = Vec::new();
        let mut with_offers = Vec::new();
        let mut not_told = Vec::new();
        for &id in &self.holders {
            let framework = ledger.framework(id);
            if framework.outstanding > 0 {
                with_offers.push(id);
            } else if framework.work.used.is_empty() && is_master_behind {
                not_told.push(id);
            } else {
                using.push(id);
            }
        }
        for (opening, holders, ending) in [
            (" In use by ", using, "."),
            (" Used or held in unanswered offers by ", with_offers, "."),
            (
                " Granted to ",
                not_told,
                ", but the master is behind its mailbox.",
            ),
        ] {
            if !holders.is_empty() {
                let holders = as_actors(&holders);
                sentence = sentence.text(opening).names(&holders, &ledger.scenario);
                sentence = sentence.text(ending);
            }
        }
        sentence
    }
}

fn as_actors(frameworks: &[SchedulerId]) -> Vec<Actor> {
    frameworks.iter().copied().map(Actor::Scheduler).collect()
}

/// Ends a sentence with the rule that kept resources from `role`.
fn append_rule(opening: Sentence, why: WithholdReason, role: RoleId, ledger: &Ledger) -> Sentence {
    let scenario = &*ledger.scenario;
    match why {
        WithholdReason::Reserved(owner) => opening
            .text("the rest is reserved for role ")
            .role(owner, scenario)
            .text("."),
        WithholdReason::QuotaLimit => opening
            .text("its role ")
            .role(role, scenario)
            .text(" may not pass its quota limit."),
        WithholdReason::PastGuarantee => opening
            .text("this Mesos gives its role ")
            .role(role, scenario)
            .text(" no more than its guarantee."),
        WithholdReason::Headroom => append_headroom(opening, role, ledger),
        WithholdReason::TooSmall | WithholdReason::NoGuaranteeToMeet => {
            opening.text("what is free is below the smallest offer.")
        }
    }
}

/// Names the first few roles, other than the framework's own, for which headroom is kept.
fn append_headroom(opening: Sentence, own_role: RoleId, ledger: &Ledger) -> Sentence {
    let book = ledger.quota_book([].into_iter());
    let roles = ledger.roles.iter().map(|spec| spec.role);
    let unmet = roles.filter(|&role| role != own_role && !book.headroom_for(role).is_empty());
    let mut sentence = opening.text("the rest is headroom for the quota guarantee");
    for (index, role) in unmet.take(MAX_NAMES).enumerate() {
        let separator = if index == 0 { " of role " } else { " and " };
        sentence = sentence.text(separator).role(role, &ledger.scenario);
    }
    sentence.text(".")
}
