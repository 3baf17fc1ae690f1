//! The allocator's last run, agent by agent, as the inspector shows it.
//!
//! The run is replayed to learn its decisions. Each agent gets a one-line outcome, and the one that
//! the user has opened also gets a sentence for each decision.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::selection::Selection;
use crate::analysis::diagnose::explain::{AgentDecision, Allocation, Sentence};
use crate::analysis::{Cursor, Timeline};
use crate::protocol::{Actor, Grant, SkipReason, SorterEntry, WithholdReason};
use crate::scenario::Scenario;
use crate::units::text::{listed, percent};
use crate::units::{AgentId, Time};

/// At most this many agents are listed.
const MAX_AGENTS: usize = 60;

/// At most this many sentences are given for the opened agent.
const MAX_STEPS: usize = 12;

/// An outcome names at most this many of the frameworks that were granted a part of the agent.
const MAX_NAMED_RECIPIENTS: usize = 2;

/// A table of shares shows this many frameworks from the front of the allocator's order.
const SHARE_TABLE_ROWS: usize = 6;

/// What one run of the allocator decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AllocationView {
    /// When it ran.
    pub at: Time,
    /// The agents, in the order in which the allocator visited them.
    pub agents: Vec<AgentRow>,
    /// How many more it visited than are listed.
    pub agents_left_out: usize,
}

/// What became of one agent's free resources.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentRow {
    pub name: String,
    /// A few words, such as `to etl and web` or `full`.
    pub outcome: String,
    /// The selection that opens this row, or closes it if it is open.
    pub toggle: Selection,
    /// The decisions about the agent, if the row is open.
    pub steps: Option<Vec<StepRow>>,
}

/// One decision about an agent, or several frameworks that were passed over for the same reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepRow {
    pub sentence: Sentence,
    /// The shares that explain a grant. Other decisions have none.
    pub share_changes: Vec<ShareChange>,
}

/// A framework's share before and after a grant, as percentages.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShareChange {
    pub framework: String,
    pub before: String,
    pub after: String,
}

impl AllocationView {
    /// Replays the last allocation before `cursor`, if there has been one.
    pub fn new(cursor: &Cursor, timeline: &Timeline, opened: Option<AgentId>) -> Option<Self> {
        let scenario = &*cursor.ledger.scenario;
        let allocation = Allocation::last(cursor, timeline, opened)?;
        let mut agents = Vec::new();
        for (agent, steps) in allocation.agents.iter().take(MAX_AGENTS) {
            let name = &scenario.agent(*agent).name;
            let mut row = AgentRow {
                name: name.clone(),
                outcome: outcome(steps, scenario),
                toggle: Selection::AllocatorOnAgent(name.clone()),
                steps: None,
            };
            if opened == Some(*agent) {
                row.toggle = Selection::Allocator;
                row.steps = Some(step_rows(steps, scenario));
            }
            agents.push(row);
        }
        Some(Self {
            at: allocation.at,
            agents,
            agents_left_out: allocation.agents.len().saturating_sub(MAX_AGENTS),
        })
    }
}

fn outcome(steps: &[AgentDecision], scenario: &Scenario) -> String {
    let mut recipients = Vec::new();
    for step in steps {
        if let AgentDecision::Granted { grant, .. } = step {
            recipients.push(&scenario.framework(grant.framework.scheduler).name);
        }
    }
    if !recipients.is_empty() {
        format!("to {}", listed(&recipients, MAX_NAMED_RECIPIENTS))
    } else if matches!(steps.first(), Some(AgentDecision::Full(_))) {
        "full".into()
    } else {
        "to nobody".into()
    }
}

fn step_rows(steps: &[AgentDecision], scenario: &Scenario) -> Vec<StepRow> {
    // A grant that was cut down needs no row for that, since its own row gives its size.
    let steps: Vec<&AgentDecision> = steps
        .iter()
        .filter(|step| !matches!(step, AgentDecision::Chopped(..)))
        .collect();
    steps
        .chunk_by(|left, right| are_skipped_alike(left, right))
        .take(MAX_STEPS)
        .map(|alike| step_row(alike, scenario))
        .collect()
}

/// Whether both steps pass a framework over, for the same kind of reason.
fn are_skipped_alike(left: &AgentDecision, right: &AgentDecision) -> bool {
    match (left, right) {
        (AgentDecision::Passed(_, left), AgentDecision::Passed(_, right)) => {
            discriminant(left) == discriminant(right)
        }
        _ => false,
    }
}

/// `steps` is a single step, or several that are [skipped alike](are_skipped_alike).
fn step_row(steps: &[&AgentDecision], scenario: &Scenario) -> StepRow {
    let mut share_changes = Vec::new();
    let sentence = match steps[0] {
        AgentDecision::Full(_) => Sentence::new("Nothing worth offering is free."),
        AgentDecision::Passed(_, why) => Sentence::new("It passed over ")
            .names(&skipped_frameworks(steps), scenario)
            .text(skip_ending(*why)),
        AgentDecision::Withheld(role, why) | AgentDecision::Chopped(role, why) => {
            Sentence::new("It offered nothing to role ")
                .role(*role, scenario)
                .text(withholding_ending(*why))
        }
        AgentDecision::Granted {
            grant,
            towards_guarantee,
            sort_orders: lines,
        } => {
            if let Some([before, after]) = lines {
                share_changes = share_table(grant, before, after, scenario);
            }
            let resources = scenario.catalog.in_words(&grant.resources.quantities());
            let ending = if *towards_guarantee {
                ", towards its guarantee."
            } else {
                "."
            };
            Sentence::new(format!("It granted {resources} to "))
                .name(Actor::Scheduler(grant.framework.scheduler), scenario)
                .text(ending)
        }
    };
    StepRow {
        sentence,
        share_changes,
    }
}

fn skipped_frameworks(steps: &[&AgentDecision]) -> Vec<Actor> {
    let mut skipped = Vec::new();
    for step in steps {
        if let AgentDecision::Passed(framework, _) = step {
            skipped.push(Actor::Scheduler(framework.scheduler));
        }
    }
    skipped
}

fn skip_ending(why: SkipReason) -> &'static str {
    match why {
        SkipReason::Filtered { .. } => ", because of a filter.",
        SkipReason::KeptForGpus => {
            ", because this agent has GPUs and is kept for frameworks that ask for them."
        }
    }
}

fn withholding_ending(why: WithholdReason) -> &'static str {
    match why {
        WithholdReason::Reserved(_) => ", because what is free is reserved for another.",
        WithholdReason::QuotaLimit | WithholdReason::PastGuarantee => {
            ", because that has all that its quota allows."
        }
        WithholdReason::Headroom => {
            ", because what is free is kept back for other roles' guarantees."
        }
        WithholdReason::TooSmall | WithholdReason::NoGuaranteeToMeet => {
            ", because too little is free."
        }
    }
}

/// The shares of the frameworks at the front of the order before a grant, and of its recipient.
fn share_table(
    grant: &Grant,
    before: &[SorterEntry],
    after: &[SorterEntry],
    scenario: &Scenario,
) -> Vec<ShareChange> {
    let mut table = Vec::new();
    for (position, entry) in before.iter().enumerate() {
        let is_relevant = position < SHARE_TABLE_ROWS || entry.framework == grant.framework;
        if !entry.is_sorted || !is_relevant {
            continue;
        }
        let later = after
            .iter()
            .find(|later| later.framework == entry.framework && later.role == entry.role)
            .unwrap_or(entry);
        table.push(ShareChange {
            framework: scenario.framework(entry.framework.scheduler).name.clone(),
            before: percent(entry.share),
            after: percent(later.share),
        });
    }
    table
}
