//! The last allocation, agent by agent.

use serde::{Deserialize, Serialize};

use crate::analysis::diagnose::explain::{Allocation, Sentence, Step};
use crate::analysis::{Cursor, Timeline};
use crate::protocol::{Actor, Grant, SkipReason, SorterEntry, WithholdReason};
use crate::scenario::{Path, Scenario};
use crate::units::text::{listed, percent};
use crate::units::{AgentId, Time};

const MAX_AGENTS: usize = 60;
const MAX_STEPS: usize = 12;
const TABLE_ROWS: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AllocationView {
    pub at: Time,
    /// In the order in which they were visited.
    pub agents: Vec<AgentRow>,
    pub agents_left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentRow {
    pub name: String,
    pub outcome: String,
    /// The selection that opens it, or closes it again.
    pub toggle: Path,
    /// Set if it is open.
    pub steps: Option<Vec<StepRow>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepRow {
    pub sentence: Sentence,
    /// For a grant: each framework, and its share before and after.
    pub shares: Vec<[String; 3]>,
}

impl AllocationView {
    pub fn of(cursor: &Cursor, timeline: &Timeline, opened: Option<AgentId>) -> Option<Self> {
        let (allocation, scenario) = (
            Allocation::last(cursor, timeline, opened)?,
            &*cursor.ledger.scenario,
        );
        let row = |(agent, steps): &(AgentId, Vec<Step>)| {
            let name = &scenario.agent(*agent).name;
            let takers = steps.iter().filter_map(|step| {
                if let Step::Granted { grant, .. } = step {
                    Some(grant)
                } else {
                    None
                }
            });
            let takers: Vec<_> = takers
                .map(|grant| &scenario.framework(grant.framework.scheduler).name)
                .collect();
            let is_open = opened == Some(*agent);
            AgentRow {
                outcome: match steps.first() {
                    _ if !takers.is_empty() => format!("to {}", listed(&takers, 2)),
                    Some(Step::Full(_)) => "full".into(),
                    _ => "to nobody".into(),
                },
                toggle: if is_open {
                    Path::new(&["allocator"])
                } else {
                    Path::new(&["allocator", name])
                },
                steps: is_open.then(|| step_rows(steps, scenario)),
                name: name.clone(),
            }
        };
        let agents = allocation.agents.iter().take(MAX_AGENTS).map(row).collect();
        Some(Self {
            at: allocation.at,
            agents,
            agents_left_out: allocation.agents.len().saturating_sub(MAX_AGENTS),
        })
    }
}

fn step_rows(steps: &[Step], scenario: &Scenario) -> Vec<StepRow> {
    let is_same_pass = |left: &Step, right: &Step| matches!((left, right), (Step::Passed(_, left), Step::Passed(_, right)) if std::mem::discriminant(left) == std::mem::discriminant(right));
    let steps: Vec<Step> = steps
        .iter()
        .filter(|step| !matches!(step, Step::Chopped(..)))
        .cloned()
        .collect();
    let row = |run: &[Step]| {
        let who = |step: &Step| {
            if let Step::Passed(framework, _) = step {
                Some(Actor::Scheduler(framework.scheduler))
            } else {
                None
            }
        };
        let passed = || {
            Sentence::new("Passed over ")
                .names(&run.iter().filter_map(who).collect::<Vec<_>>(), scenario)
        };
        let sentence = match &run[0] {
            Step::Full(_) => Sentence::new("Nothing worth offering is free."),
            Step::Passed(_, SkipReason::Filtered { .. }) => passed().text(": filtered."),
            Step::Passed(_, SkipReason::KeptForGpus) => passed().text(": no GPU capability."),
            Step::Withheld(role, why) | Step::Chopped(role, why) => {
                Sentence::new("Nothing for role ")
                    .role(*role, scenario)
                    .text(match why {
                        WithholdReason::Reserved(_) => ": the rest is reserved.",
                        WithholdReason::QuotaLimit | WithholdReason::PastGuarantee => {
                            ": it has all that its quota allows."
                        }
                        WithholdReason::Headroom => ": the rest is headroom.",
                        WithholdReason::TooSmall | WithholdReason::NoGuaranteeToMeet => {
                            ": too little is free."
                        }
                    })
            }
            Step::Granted {
                grant,
                towards_guarantee,
                ..
            } => {
                let opening = Sentence::new(format!(
                    "Granted {} to ",
                    scenario.catalog.in_words(&grant.resources.quantities())
                ));
                opening
                    .name(Actor::Scheduler(grant.framework.scheduler), scenario)
                    .text(if *towards_guarantee {
                        ", towards its guarantee."
                    } else {
                        "."
                    })
            }
        };
        let shares = if let Step::Granted {
            grant,
            lines: Some(lines),
            ..
        } = &run[0]
        {
            share_table(grant, lines, scenario)
        } else {
            Vec::new()
        };
        StepRow { sentence, shares }
    };
    steps
        .chunk_by(is_same_pass)
        .take(MAX_STEPS)
        .map(row)
        .collect()
}

/// The front of the line before the grant, and whoever got it.
fn share_table(
    grant: &Grant,
    [before, after]: &[Vec<SorterEntry>; 2],
    scenario: &Scenario,
) -> Vec<[String; 3]> {
    let shown = before.iter().enumerate().filter(|(position, place)| {
        place.in_line && (*position < TABLE_ROWS || place.framework == grant.framework)
    });
    let row = |(_, place): (usize, &SorterEntry)| {
        let later = after
            .iter()
            .find(|other| (other.framework, other.role) == (place.framework, place.role))
            .unwrap_or(place);
        [
            scenario.framework(place.framework.scheduler).name.clone(),
            percent(place.share),
            percent(later.share),
        ]
    };
    shown.map(row).collect()
}
