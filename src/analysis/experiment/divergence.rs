//! Finds the first moment at which two runs do something different.

use std::collections::VecDeque;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::engine::{Moment, Simulation, Step};
use crate::protocol::{Fact, Observer, OfferFate, TaskState, WorkFact};
use crate::scenario::Scenario;
use crate::units::text::counted;
use crate::units::{AgentId, Duration, Quantities, SchedulerId, Time, WorkloadId};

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

/// Runs two scenarios side by side, and compares their offers, their task states and their users'
/// work one by one. Work counts because Spark runs many tasks inside one task of Mesos's.
///
/// Frameworks, agents and workloads are compared by name, since their ids may differ between the
/// scenarios.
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
            && self.left.subject_name(left) == self.right.subject_name(right)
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

    fn subject_name(&self, change: &Change) -> &str {
        let config = self.simulation.config();
        match change.subject {
            Subject::Agent(agent) => &config.agent(agent).name,
            Subject::Workload(workload) => config.workload(workload).name(),
        }
    }

    fn describe(&self, change: Option<Change>) -> String {
        let Some(change) = change else {
            return "nothing more happens".into();
        };
        let framework = self.framework_name(&change);
        let subject = self.subject_name(&change);
        let what = match &change.kind {
            ChangeKind::Offered(amounts) => {
                let size = self.simulation.config().catalog.in_words(amounts);
                format!("{framework} is offered {size} on {subject}")
            }
            ChangeKind::OfferEnded(fate) => {
                format!("an offer of {subject} to {framework} is {}", fate.name())
            }
            ChangeKind::TaskBecame(state) => {
                format!(
                    "a task of {framework} on {subject} becomes {}",
                    state.name()
                )
            }
            ChangeKind::Scaled(instances) => {
                format!(
                    "{framework} wants {} of {subject}",
                    counted(*instances, "instance")
                )
            }
            ChangeKind::Queued(count) => {
                format!(
                    "{framework} queues {} of {subject}",
                    counted(*count, "task")
                )
            }
            ChangeKind::Started => format!("{framework} starts a task of {subject}"),
            ChangeKind::Finished => format!("{framework} finishes a task of {subject}"),
        };
        format!("{what} at {}", change.at.clock(3))
    }
}

/// An offer that is made or ends, a task that changes state, or a step of a workload.
struct Change {
    at: Time,
    scheduler: SchedulerId,
    subject: Subject,
    kind: ChangeKind,
}

#[derive(Clone, Copy)]
enum Subject {
    Agent(AgentId),
    Workload(WorkloadId),
}

#[derive(PartialEq)]
enum ChangeKind {
    Offered(Quantities),
    OfferEnded(OfferFate),
    TaskBecame(TaskState),
    Scaled(u64),
    Queued(u64),
    Started,
    Finished,
}

/// The changes that are yet to be compared. One event may bring many.
#[derive(Default)]
struct PendingChanges {
    changes: VecDeque<Change>,
}

impl PendingChanges {
    fn add_work(&mut self, at: Time, fact: WorkFact) {
        let (workload, kind) = match fact {
            WorkFact::ServiceScaled {
                workload,
                instances,
            } => (workload, ChangeKind::Scaled(instances)),
            WorkFact::Queued {
                workload, count, ..
            } => (workload, ChangeKind::Queued(count)),
            WorkFact::Started { workload, .. } => (workload, ChangeKind::Started),
            WorkFact::Finished(workload) => (workload, ChangeKind::Finished),
            _ => return,
        };
        self.changes.push_back(Change {
            at,
            scheduler: workload.scheduler,
            subject: Subject::Workload(workload),
            kind,
        });
    }
}

impl Observer for PendingChanges {
    fn fact(&mut self, at: Time, fact: &Fact<'_>) {
        match *fact {
            Fact::OffersSent { framework, offers } => {
                for offer in offers {
                    self.changes.push_back(Change {
                        at,
                        scheduler: framework.scheduler,
                        subject: Subject::Agent(offer.agent),
                        kind: ChangeKind::Offered(offer.resources.quantities()),
                    });
                }
            }
            Fact::OfferEnded { offer, fate } => self.changes.push_back(Change {
                at,
                scheduler: offer.framework.scheduler,
                subject: Subject::Agent(offer.agent),
                kind: ChangeKind::OfferEnded(fate),
            }),
            Fact::TaskChanged {
                task, agent, to, ..
            } => self.changes.push_back(Change {
                at,
                scheduler: task.framework.scheduler,
                subject: Subject::Agent(agent),
                kind: ChangeKind::TaskBecame(to),
            }),
            Fact::Work(work) => self.add_work(at, work),
            _ => {}
        }
    }
}
