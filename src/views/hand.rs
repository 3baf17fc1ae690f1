//! Playing a framework by hand: the turn as the page shows it, and the edit that each move is.
//!
//! The page keeps nothing of a turn. Even a task that has only been dropped on an offer is a
//! decision in the scenario's text, and the run says what is then left. So every move can be undone
//! and shared, and the page needs no rules of its own about what fits.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::interventions::{time_after, time_text};
use crate::analysis::Ledger;
use crate::analysis::plots::workload_colour;
use crate::engine::Moment;
use crate::model::{HandAction, HandDecision};
use crate::protocol::{OpenTurn, TaskOnTable, TaskPlace};
use crate::scenario::edit::Edit;
use crate::scenario::settings::tables;
use crate::scenario::{Node, Path, Scenario};
use crate::units::{Distribution, Duration, Quantities, Time};

/// The page lists this many frameworks that could be taken over.
const MAX_SEATS: usize = 30;
/// A turn shows this many offers. The rest are answered as those without a task are.
const MAX_OFFERS: usize = 60;

/// A framework that can be played by hand, as it stands at the playhead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub framework: String,
    /// How many of its decisions have been carried out.
    pub decisions_made: usize,
    pub is_taken: bool,
}

/// A turn that waits for its player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnView {
    pub seat: Seat,
    pub at: Time,
    /// Why the scenario's next decision cannot be carried out, if it has one.
    pub obstacle: Option<String>,
    pub offers: Vec<OfferCard>,
    pub offers_left_out: usize,
    pub tasks: Vec<TaskCard>,
    pub tasks_left_out: u64,
    pub has_turned_offers_away: bool,
    pub is_scripted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OfferCard {
    pub agent: String,
    /// Such as `4 CPUs, 8 GB`.
    pub offered: String,
    pub left: String,
    /// The tasks that have been put on it in this turn.
    pub placed: Vec<TaskCard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskCard {
    pub id: TaskName,
    /// Such as `etl 3`, or `etl 2.3` for a task of a later job.
    pub label: String,
    /// Such as `2 CPUs, 4 GB, 30 s`.
    pub size: String,
    pub colour: usize,
    /// The positions of the offers that it could go on, and of those that have its data.
    pub fits: Vec<usize>,
    pub local_offers: Vec<usize>,
}

/// A task, as a decision names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskName {
    work: String,
    job: u64,
    task: u64,
}

/// Something that a player does.
#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    Place {
        task: TaskName,
        agent: String,
    },
    /// Takes back a placement of this turn.
    Lift {
        task: TaskName,
    },
    /// Ends the turn. The length is that of the filter, if it is not the framework's own.
    End(HandAction, Option<Duration>),
    /// Acts between turns.
    At(HandAction, Time),
}

impl Move {
    pub fn at_playhead(action: HandAction, playhead: Moment) -> Self {
        Self::At(action, time_after(playhead))
    }
}

impl Seat {
    pub(super) fn all(ledger: &Ledger) -> Vec<Self> {
        let frameworks = ledger.scenario.frameworks.iter().zip(&ledger.frameworks);
        let playable = frameworks.filter(|(member, _)| member.spec.can_be_played());
        let seats = playable.map(|(member, totals)| Self {
            framework: member.name.clone(),
            decisions_made: totals.decisions_made,
            is_taken: totals.is_played_by_hand,
        });
        seats.take(MAX_SEATS).collect()
    }

    fn path(&self) -> Path {
        Path::new(&[
            tables::FRAMEWORKS.name,
            &self.framework,
            tables::DECISIONS.name,
        ])
    }

    /// The framework's decisions, in the scenario as the selected what-if has it.
    pub fn decisions<'a>(&self, scenario: &'a Node) -> &'a [Node] {
        scenario
            .find(&self.path().0)
            .map(Node::items)
            .unwrap_or_default()
    }

    /// Works out the edit for a move that is made here, in place of all later decisions.
    pub fn edit(&self, played: &Move, scenario: &Node) -> Edit {
        let mut decisions = self.decisions(scenario).to_vec();
        decisions.truncate(self.decisions_made);
        match played {
            Move::Place { task, agent } => decisions.push(task.launch_on(agent)),
            Move::Lift { task } => {
                if let Some(position) = decisions
                    .iter()
                    .rposition(|decision| task.is_launched_by(decision))
                {
                    decisions.remove(position);
                }
            }
            Move::End(action, refuse) => {
                let refuse = refuse.map(|length| time_text(Time::ZERO + length));
                decisions.push(Node::from_json(
                    &json!({ "do": action.name(), "refuse": refuse }),
                ));
            }
            Move::At(action, at) => {
                decisions.push(Node::from_json(
                    &json!({ "do": action.name(), "at": time_text(*at) }),
                ));
            }
        }
        Edit::SetList {
            path: self.path(),
            items: decisions,
        }
    }

    /// The seat after the launches that have been written since this was sent, for a move that is
    /// quicker than the run. There is none if the turn has been ended since, or the task placed.
    pub fn caught_up(&self, played: &Move, scenario: &Node) -> Option<Self> {
        let decisions = self.decisions(scenario);
        let since = decisions.get(self.decisions_made..).unwrap_or_default();
        let is_launch = |decision: &Node| {
            decision.scalar_at(HandDecision::DO.name()) == Some(HandAction::Launch.name())
        };
        let is_repeat = matches!(played, Move::Place { task, .. } if since.iter().any(|earlier| task.is_launched_by(earlier)));
        (since.iter().all(is_launch) && !is_repeat).then(|| Self {
            decisions_made: decisions.len(),
            ..self.clone()
        })
    }
}

impl TaskName {
    fn launch_on(&self, agent: &str) -> Node {
        let launch = HandAction::Launch.name();
        Node::from_json(
            &json!({ "do": launch, "work": self.work, "job": self.job, "task": self.task, "on": agent }),
        )
    }

    /// A decision that was typed in may leave out the job and the task.
    fn is_launched_by(&self, decision: &Node) -> bool {
        let is = |key: &str, number: u64| {
            decision
                .scalar_at(key)
                .is_none_or(|text| text == number.to_string())
        };
        decision.scalar_at(HandDecision::WORK.name()) == Some(&self.work)
            && is(HandDecision::JOB.name(), self.job)
            && is(HandDecision::TASK.name(), self.task)
    }
}

impl TurnView {
    pub(super) fn new(turn: &OpenTurn, at: Time, scenario: &Scenario) -> Self {
        let framework = scenario.framework(turn.scheduler);
        let in_words = |amounts: &Quantities| {
            if amounts.is_empty() {
                "nothing".into()
            } else {
                scenario.catalog.in_words(amounts)
            }
        };
        let offers = turn.offers.iter().take(MAX_OFFERS).map(|offer| OfferCard {
            agent: scenario.agent(offer.agent).name.clone(),
            offered: in_words(&offer.offered),
            left: in_words(&offer.left),
            placed: Vec::new(),
        });
        let mut offers: Vec<OfferCard> = offers.collect();
        let mut tasks = Vec::new();
        for task in &turn.tasks {
            let mut card = TaskCard::new(task, scenario);
            match &task.place {
                TaskPlace::Waiting { fits } => {
                    card.fits = fits
                        .iter()
                        .copied()
                        .filter(|&offer| offer < MAX_OFFERS)
                        .collect();
                    tasks.push(card);
                }
                TaskPlace::Placed { offer } => {
                    if let Some(offer) = offers.get_mut(*offer) {
                        offer.placed.push(card);
                    }
                }
            }
        }
        Self {
            seat: Seat {
                framework: framework.name.clone(),
                decisions_made: turn.decisions_made,
                is_taken: true,
            },
            at,
            obstacle: turn.obstacle.clone(),
            offers_left_out: turn.offers.len() - offers.len(),
            offers,
            tasks_left_out: turn.tasks_waiting - tasks.len() as u64,
            tasks,
            has_turned_offers_away: turn.has_turned_offers_away,
            is_scripted: framework.spec.script().is_some(),
        }
    }

    pub fn tasks_placed(&self) -> u64 {
        self.offers
            .iter()
            .map(|offer| offer.placed.len() as u64)
            .sum()
    }
}

impl TaskCard {
    fn new(task: &TaskOnTable, scenario: &Scenario) -> Self {
        let workload = task.job.workload;
        let work = &scenario.framework(workload.scheduler).spec.work[workload.index.index()];
        let work = work.of_job(task.job.number);
        let stage = &work.stages[task.stage];
        let is_recurring = work.every.is_some() || work.rate.is_some() || work.listed.is_some();
        let label = match (is_recurring, stage.tasks) {
            (true, _) => format!("{} {}.{}", work.name, task.job.number, task.number),
            (false, 1) => work.name.to_string(),
            (false, _) => format!("{} {}", work.name, task.number),
        };
        let length = match stage.duration {
            Distribution::Fixed(Duration::FOREVER) => "never ends".into(),
            Distribution::Fixed(length) => length.in_words(),
            varying => format!("about {}", varying.mean().roughly()),
        };
        Self {
            id: TaskName {
                work: work.name.to_string(),
                job: task.job.number,
                task: task.number,
            },
            label,
            size: format!(
                "{}, {length}",
                scenario.catalog.in_words(&stage.need.scalars)
            ),
            colour: workload_colour(workload, scenario),
            fits: Vec::new(),
            local_offers: task.local_offers.clone(),
        }
    }
}
