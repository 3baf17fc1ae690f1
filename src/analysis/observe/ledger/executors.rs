//! The executors that are alive, and how the last few ended.

use std::rc::Rc;

use super::Ledger;
use crate::protocol::{ExecutorEndReason, ExecutorState, Fact, KillReason, TaskShape};
use crate::scenario::Scenario;
use crate::units::{AgentId, ExecutorId, Quantities, Time, WorkloadId};

/// How many ended executors the ledger keeps for the inspector. Every snapshot copies them.
const MAX_RECENTLY_ENDED: usize = 200;

/// One executor, as its agent reports it.
#[derive(Clone, Debug)]
pub struct Executor {
    pub agent: AgentId,
    /// The shape of its first task. A shared executor's has its own resources instead.
    shape: Rc<TaskShape>,
    pub started: Time,
    pub state: ExecutorState,
    /// How many pieces of work it is running.
    pub load: u64,
    /// Whether several tasks share it. It is then nobody's task, so there is no belief about it.
    pub is_shared: bool,
    /// Why its framework last asked to kill its first task, if it has.
    pub kill_reason: Option<KillReason>,
}

impl Executor {
    /// The work or the app that it was started for.
    pub fn label(&self) -> &str {
        &self.shape.label
    }

    /// A shared executor's own resources, or else those of its task.
    pub fn resources(&self) -> Quantities {
        self.shape.resources.quantities()
    }

    /// The one service or job that it runs. A shared executor or a worker process has none.
    pub fn workload(&self, id: ExecutorId, scenario: &Scenario) -> Option<WorkloadId> {
        if self.is_shared {
            return None;
        }
        let scheduler = id.framework.scheduler;
        let index = scenario
            .framework(scheduler)
            .spec
            .find_workload(self.label())?;
        Some(WorkloadId { scheduler, index })
    }

    /// The name that stands before its number. That is its workload's, unless its framework has
    /// only one entry of `work`, and so says as much.
    pub fn owner<'a>(&'a self, id: ExecutorId, scenario: &'a Scenario) -> &'a str {
        let framework = scenario.framework(id.framework.scheduler);
        if framework.spec.work.len() != 1 && self.workload(id, scenario).is_some() {
            self.label()
        } else {
            &framework.name
        }
    }

    /// An executor that has been launched, and has yet to register with its agent.
    pub fn starting(agent: AgentId, shape: &Rc<TaskShape>, is_shared: bool, started: Time) -> Self {
        Self {
            agent,
            shape: Rc::clone(shape),
            started,
            state: ExecutorState::Registering,
            load: 0,
            is_shared,
            kill_reason: None,
        }
    }
}

/// An executor as it was when it ended, with when and why it did.
#[derive(Clone, Debug)]
pub struct EndedExecutor {
    pub id: ExecutorId,
    pub executor: Executor,
    pub at: Time,
    pub why: ExecutorEndReason,
}

impl Ledger {
    /// The record of a live executor that is ending now, for this reason.
    pub fn ending_of(&self, id: ExecutorId, why: ExecutorEndReason) -> EndedExecutor {
        EndedExecutor {
            id,
            executor: self.executors[&id].clone(),
            at: self.now,
            why,
        }
    }

    /// Applies a fact about an executor, and returns whether it was one.
    #[inline]
    pub(super) fn apply_executor_fact(&mut self, fact: &Fact<'_>) -> bool {
        match *fact {
            Fact::ExecutorStarted {
                executor: id,
                agent,
                shape,
                is_shared,
            } => {
                let executor = Executor::starting(agent, shape, is_shared, self.now);
                self.add_executor(id, executor);
            }
            Fact::ExecutorEnded { executor: id, why } => {
                if self.recently_ended.len() == MAX_RECENTLY_ENDED {
                    self.recently_ended.pop_front();
                }
                self.recently_ended.push_back(self.ending_of(id, why));
            }
            Fact::ExecutorChanged {
                executor: id,
                state,
            } => {
                if state == ExecutorState::Terminated {
                    self.remove_executor(id);
                } else if let Some(executor) = self.executors.get_mut(&id) {
                    executor.state = state;
                }
            }
            Fact::ExecutorLoad { executor: id, load } => {
                if let Some(executor) = self.executors.get_mut(&id) {
                    executor.load = load;
                }
            }
            _ => return false,
        }
        true
    }

    fn add_executor(&mut self, id: ExecutorId, mut executor: Executor) {
        if let Some(task) = self.tasks.get(&id.first_task()) {
            executor.kill_reason = task.kill_reason;
        }
        self.framework_mut(id.framework.scheduler).executors += 1;
        self.executors.insert(id, executor);
    }

    /// Forgets an executor, or keeps it as a ghost if its framework still counts it.
    fn remove_executor(&mut self, id: ExecutorId) {
        self.framework_mut(id.framework.scheduler).executors -= 1;
        let Some(mut executor) = self.executors.remove(&id) else {
            return;
        };
        if !executor.is_shared && self.is_believed(id.first_task()) {
            executor.state = ExecutorState::Terminated;
            executor.load = 0;
            self.ghost_executors.insert(id, executor);
        }
    }
}
