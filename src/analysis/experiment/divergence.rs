//! Finds the first moment at which two runs do something different.

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::engine::{Moment, Simulation, Step};
use crate::protocol::{Fact, Observer, OfferFate, TaskState};
use crate::scenario::Scenario;
use crate::units::{AgentId, Duration, Quantities, SchedulerId, Time};

/// Times this close count as the same, because a setting can shift every later message by a few
/// microseconds without changing what happens.
const TIME_TOLERANCE: Duration = Duration::from_millis(10);

/// Where two runs part ways.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Divergence {
    pub at: Time,
    /// What each run does next, in words.
    pub next: [String; 2],
}

/// How far a [`DivergenceSearch`] has come.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchProgress {
    /// The runs agree so far, and the budget is spent.
    Searching,
    /// Both runs have ended, and they agreed throughout.
    Identical,
    Diverged(Divergence),
}

/// Runs two scenarios side by side, and compares their offers and task states one by one.
///
/// Frameworks and agents are compared by name, since their ids may differ between the scenarios.
pub struct DivergenceSearch {
    left: Side,
    right: Side,
}

impl DivergenceSearch {
    /// Returns a search that is at the start of both runs.
    pub fn new([left, right]: [Rc<Scenario>; 2]) -> Self {
        Self {
            left: Side::new(&left),
            right: Side::new(&right),
        }
    }

    /// Compares up to `budget` more changes. Call it again for as long as it is still searching.
    pub fn search(&mut self, budget: u64) -> SearchProgress {
        for _ in 0..budget {
            let left = self.left.next_change();
            let right = self.right.next_change();
            let at = match (&left, &right) {
                (None, None) => return SearchProgress::Identical,
                (Some(left), Some(right)) if self.are_same(left, right) => continue,
                (Some(left), Some(right)) => left.at.min(right.at),
                (Some(only), None) | (None, Some(only)) => only.at,
            };
            let next = [self.left.describe(left), self.right.describe(right)];
            return SearchProgress::Diverged(Divergence { at, next });
        }
        SearchProgress::Searching
    }

    fn are_same(&self, left: &Change, right: &Change) -> bool {
        let time_apart = left.at.max(right.at) - left.at.min(right.at);
        time_apart <= TIME_TOLERANCE
            && left.kind == right.kind
            && self.left.framework_name(left) == self.right.framework_name(right)
            && self.left.agent_name(left) == self.right.agent_name(right)
    }
}

/// One of the two runs.
struct Side {
    simulation: Simulation,
    pending: PendingChanges,
}

impl Side {
    fn new(scenario: &Scenario) -> Self {
        Self {
            simulation: Simulation::new(scenario.config.clone()),
            pending: PendingChanges::default(),
        }
    }

    /// Runs on to the next change, unless the run ends first.
    fn next_change(&mut self) -> Option<Change> {
        while self.pending.changes.is_empty() {
            if self.simulation.step_towards(Moment::END, &mut self.pending) == Step::Finished {
                break;
            }
        }
        self.pending.changes.pop_front()
    }

    fn framework_name(&self, change: &Change) -> &str {
        &self.simulation.config().framework(change.scheduler).name
    }

    fn agent_name(&self, change: &Change) -> &str {
        &self.simulation.config().agent(change.agent).name
    }

    fn describe(&self, change: Option<Change>) -> String {
        let Some(change) = change else {
            return "nothing more happens".into();
        };
        let framework = self.framework_name(&change);
        let agent = self.agent_name(&change);
        let what = match &change.kind {
            ChangeKind::Offered(amounts) => {
                let size = self.simulation.config().catalog.in_words(amounts);
                format!("{framework} is offered {size} on {agent}")
            }
            ChangeKind::OfferEnded(fate) => {
                format!("an offer of {agent} to {framework} is {}", fate.name())
            }
            ChangeKind::TaskBecame(state) => {
                format!("a task of {framework} on {agent} becomes {}", state.name())
            }
        };
        format!("{what} at {}", change.at.clock(3))
    }
}

/// An offer that is made or ends, or a task that changes state.
struct Change {
    at: Time,
    scheduler: SchedulerId,
    agent: AgentId,
    kind: ChangeKind,
}

#[derive(PartialEq)]
enum ChangeKind {
    Offered(Quantities),
    OfferEnded(OfferFate),
    TaskBecame(TaskState),
}

/// The changes that are yet to be compared. One event may bring many.
#[derive(Default)]
struct PendingChanges {
    changes: VecDeque<Change>,
}

impl Observer for PendingChanges {
    fn fact(&mut self, at: Time, fact: &Fact<'_>) {
        match *fact {
            Fact::OffersSent { framework, offers } => {
                for offer in offers {
                    self.changes.push_back(Change {
                        at,
                        scheduler: framework.scheduler,
                        agent: offer.agent,
                        kind: ChangeKind::Offered(offer.resources.quantities()),
                    });
                }
            }
            Fact::OfferEnded { offer, fate } => self.changes.push_back(Change {
                at,
                scheduler: offer.framework.scheduler,
                agent: offer.agent,
                kind: ChangeKind::OfferEnded(fate),
            }),
            Fact::TaskChanged {
                task, agent, to, ..
            } => self.changes.push_back(Change {
                at,
                scheduler: task.framework.scheduler,
                agent,
                kind: ChangeKind::TaskBecame(to),
            }),
            _ => {}
        }
    }
}
