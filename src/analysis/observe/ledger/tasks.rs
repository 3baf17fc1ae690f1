//! What is true of each task and executor, beside what its framework believes.

use std::rc::Rc;

use super::{FrameworkTotals, Ledger};
use crate::protocol::{ExecutorEndReason, ExecutorState, Fact, TaskState};
use crate::units::{AgentId, ExecutorId, Quantities, Resources, TaskId, Time};

const ENDED_KEPT: usize = 200;

#[derive(Clone, Debug)]
pub struct Executor {
    pub agent: AgentId,
    pub label: Rc<str>,
    pub resources: Quantities,
    pub started: Time,
    pub state: ExecutorState,
    pub load: u64,
    /// A shared executor is nobody's task, so there is no belief about it.
    pub is_shared: bool,
}

#[derive(Clone, Debug)]
pub struct EndedExecutor {
    pub id: ExecutorId,
    pub executor: Executor,
    pub at: Time,
    pub why: ExecutorEndReason,
    /// Whether its framework was counting it.
    pub was_believed: bool,
}

impl Executor {
    pub fn starting(
        agent: AgentId,
        label: &Rc<str>,
        resources: &Resources,
        is_shared: bool,
        started: Time,
    ) -> Self {
        Self {
            agent,
            label: label.clone(),
            resources: resources.quantities(),
            started,
            state: ExecutorState::Registering,
            load: 0,
            is_shared,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TaskRecord {
    pub is_on_agent: bool,
    pub is_believed: bool,
    is_running: bool,
    /// When it truly ended, or was turned down.
    pub ended: Option<Time>,
    /// Each task counts under the first ending that it is given, true or declared.
    is_counted: bool,
}

impl TaskRecord {
    fn count_as(&mut self, state: TaskState, tally: &mut FrameworkTotals) {
        if state.is_terminal() && !std::mem::replace(&mut self.is_counted, true) {
            *match state {
                TaskState::Finished => &mut tally.finished,
                TaskState::Failed | TaskState::Error => &mut tally.failed,
                TaskState::Killed => &mut tally.killed,
                _ => &mut tally.lost,
            } += 1;
        }
    }

    /// Its part in the running, believed, ghost and stray counts.
    fn weights(self) -> [bool; 4] {
        [
            self.is_running && !self.is_counted,
            self.is_believed,
            self.is_believed && self.ended.is_some(),
            self.is_on_agent && !self.is_believed,
        ]
    }
}

impl Ledger {
    pub fn is_believed(&self, task: TaskId) -> bool {
        self.tasks
            .get(&task)
            .is_some_and(|record| record.is_believed)
    }

    pub fn ending_of(&self, id: ExecutorId, why: ExecutorEndReason) -> EndedExecutor {
        let executor = self.executors[&id].clone();
        EndedExecutor {
            id,
            at: self.now,
            why,
            was_believed: executor.is_shared || self.is_believed(id.first_task()),
            executor,
        }
    }

    /// Whether the fact was about a task or an executor.
    pub(super) fn enter_task_fact(&mut self, fact: &Fact<'_>) -> bool {
        let now = self.now;
        match *fact {
            Fact::TaskRequested { task, .. } => self.change_task(task, |record, tally| {
                (record.is_believed, record.is_counted) = (true, false);
                (tally.launched, tally.answer.tasks, tally.last_launch) =
                    (tally.launched + 1, tally.answer.tasks + 1, now);
            }),
            Fact::TaskArrived { task, .. } => self.change_task(task, |record, _| {
                (record.is_on_agent, record.ended) = (true, None)
            }),
            Fact::TaskChanged { task, to, .. } if to == TaskState::Running || to.is_terminal() => {
                self.change_task(task, |record, tally| {
                    record.is_running = to == TaskState::Running;
                    if to.is_terminal() {
                        (record.is_on_agent, record.ended) = (false, Some(now));
                        record.count_as(to, tally);
                    }
                })
            }
            Fact::TaskWrittenOff(update) => self.change_task(update.task, |record, tally| {
                record.count_as(update.state, tally);
                record.ended = record.ended.or((!record.is_on_agent).then_some(now));
            }),
            Fact::TaskReleased(task) => {
                self.ghosts.remove(&ExecutorId::for_task(task));
                self.change_task(task, |record, tally| {
                    record.is_believed = false;
                    if !record.is_on_agent {
                        record.count_as(TaskState::Lost, tally);
                    }
                });
            }
            Fact::ExecutorStarted {
                executor,
                agent,
                label,
                resources,
                is_shared,
            } => {
                self.frameworks[executor.framework.scheduler.index()].executors += 1;
                self.executors.insert(
                    executor,
                    Executor::starting(agent, label, resources, is_shared, now),
                );
            }
            Fact::ExecutorEnded { executor, why } => {
                if self.ended.len() == ENDED_KEPT {
                    self.ended.pop_front();
                }
                self.ended.push_back(self.ending_of(executor, why));
            }
            Fact::ExecutorChanged {
                executor,
                state: state @ ExecutorState::Terminated,
            } => {
                self.frameworks[executor.framework.scheduler.index()].executors -= 1;
                let ended = self
                    .executors
                    .remove(&executor)
                    .filter(|record| !record.is_shared && self.is_believed(executor.first_task()));
                ended.into_iter().for_each(|record| {
                    self.ghosts.insert(
                        executor,
                        Executor {
                            state,
                            load: 0,
                            ..record
                        },
                    )
                });
            }
            Fact::ExecutorChanged { executor, state } => self
                .executors
                .get_mut(&executor)
                .into_iter()
                .for_each(|record| record.state = state),
            Fact::ExecutorLoad { executor, load } => self
                .executors
                .get_mut(&executor)
                .into_iter()
                .for_each(|record| record.load = load),
            _ => return false,
        }
        true
    }

    /// A task with no record has been counted and forgotten.
    fn change_task(
        &mut self,
        task: TaskId,
        change: impl FnOnce(&mut TaskRecord, &mut FrameworkTotals),
    ) {
        let tally = &mut self.frameworks[task.framework.scheduler.index()];
        let record = self.tasks.get_or_insert_with(task, || TaskRecord {
            is_counted: true,
            ..TaskRecord::default()
        });
        let before = record.weights();
        change(record, tally);
        let counts = [
            &mut tally.running,
            &mut tally.believed,
            &mut tally.ghosts,
            &mut tally.strays,
        ];
        for ((count, was), is) in counts.into_iter().zip(before).zip(record.weights()) {
            *count = *count + u64::from(is) - u64::from(was);
        }
        if !record.is_on_agent && !record.is_believed {
            self.tasks.remove(&task);
        }
    }
}
