//! What is true of each task, beside what its framework believes.
//!
//! The two part ways when a message is lost. A *ghost* is a task that has ended but that its
//! framework still counts. A *stray* is one that is on an agent but that its framework does not.

use super::{FrameworkTotals, Ledger};
use crate::protocol::{Fact, KillReason, TaskState};
use crate::units::{ExecutorId, TaskId, Time};

/// One task. The ledger keeps it for as long as it is on an agent or is believed in.
#[derive(Clone, Copy, Debug, Default)]
pub struct TaskRecord {
    /// Whether an agent has it, and it has not ended there.
    pub is_on_agent: bool,
    /// Whether its scheduler counts it as alive.
    pub is_believed: bool,
    is_running: bool,
    /// When it truly ended, or was turned down before it reached an agent.
    pub ended: Option<Time>,
    /// Whether its ending is in its framework's totals. A task is counted under the first ending
    /// that it is given, whether that is true or only declared.
    is_counted: bool,
    /// Why its framework last asked to kill it.
    pub(super) kill_reason: Option<KillReason>,
}

impl TaskRecord {
    fn count_ending(&mut self, state: TaskState, totals: &mut FrameworkTotals) {
        if !state.is_terminal() || self.is_counted {
            return;
        }
        self.is_counted = true;
        match state {
            TaskState::Finished => totals.finished += 1,
            TaskState::Failed | TaskState::Error => totals.failed += 1,
            TaskState::Killed => totals.killed += 1,
            _ => totals.lost += 1,
        }
    }

    fn counts_as_running(&self) -> bool {
        self.is_running && !self.is_counted
    }

    fn is_ghost(&self) -> bool {
        self.is_believed && self.ended.is_some()
    }

    fn is_stray(&self) -> bool {
        self.is_on_agent && !self.is_believed
    }

    /// Adds the task to those of its framework's levels that it belongs in.
    fn add_to_levels(&self, totals: &mut FrameworkTotals) {
        totals.running += u64::from(self.counts_as_running());
        totals.believed += u64::from(self.is_believed);
        totals.ghosts += u64::from(self.is_ghost());
        totals.strays += u64::from(self.is_stray());
    }

    fn remove_from_levels(&self, totals: &mut FrameworkTotals) {
        totals.running -= u64::from(self.counts_as_running());
        totals.believed -= u64::from(self.is_believed);
        totals.ghosts -= u64::from(self.is_ghost());
        totals.strays -= u64::from(self.is_stray());
    }
}

impl Ledger {
    /// Whether the task's scheduler counts it as alive.
    pub fn is_believed(&self, task: TaskId) -> bool {
        let record = self.tasks.get(&task);
        record.is_some_and(|record| record.is_believed)
    }

    /// Applies a fact about a task, and returns whether it was one that the ledger keeps.
    #[inline]
    pub(super) fn apply_task_fact(&mut self, fact: &Fact<'_>) -> bool {
        let now = self.now;
        match *fact {
            Fact::TaskRequested { task, .. } => self.update_task(task, |record, totals| {
                record.is_believed = true;
                record.is_counted = false;
                totals.launched += 1;
                totals.last_response.tasks += 1;
                totals.last_launch = now;
            }),
            Fact::TaskArrived { task, .. } => self.update_task(task, |record, _| {
                record.is_on_agent = true;
                record.ended = None;
            }),
            Fact::TaskChanged {
                task,
                to: TaskState::Running,
                ..
            } => self.update_task(task, |record, _| record.is_running = true),
            Fact::TaskChanged { task, to, .. } if to.is_terminal() => {
                self.update_task(task, |record, totals| {
                    record.is_running = false;
                    record.is_on_agent = false;
                    record.ended = Some(now);
                    record.count_ending(to, totals);
                });
            }
            Fact::TaskMarkedLost(update) => self.update_task(update.task, |record, totals| {
                record.count_ending(update.state, totals);
                if record.ended.is_none() && !record.is_on_agent {
                    record.ended = Some(now);
                }
            }),
            Fact::TaskReleased(task) => {
                self.ghost_executors.remove(&ExecutorId::for_task(task));
                self.update_task(task, |record, totals| {
                    record.is_believed = false;
                    if !record.is_on_agent {
                        record.count_ending(TaskState::Lost, totals);
                    }
                });
            }
            Fact::KillRequested { task, reason } => self.note_kill(task, reason),
            _ => return false,
        }
        true
    }

    /// Keeps the reason on the executor, which can outlast the task's record. It goes on the task
    /// too, for an executor that has yet to start.
    fn note_kill(&mut self, task: TaskId, reason: KillReason) {
        if let Some(record) = self.tasks.get_mut(&task) {
            record.kill_reason = Some(reason);
        }
        if let Some(executor) = self.executors.get_mut(&ExecutorId::for_task(task)) {
            executor.kill_reason = Some(reason);
        }
    }

    /// Changes a task's record, and keeps its framework's levels in step with it.
    fn update_task(
        &mut self,
        task: TaskId,
        update: impl FnOnce(&mut TaskRecord, &mut FrameworkTotals),
    ) {
        let totals = &mut self.frameworks[task.framework.scheduler.index()];
        // Unless it is being launched, a task with no record has been counted and forgotten.
        let record = self.tasks.get_or_insert_with(task, || TaskRecord {
            is_counted: true,
            ..TaskRecord::default()
        });
        record.remove_from_levels(totals);
        update(record, totals);
        record.add_to_levels(totals);
        if !record.is_on_agent && !record.is_believed {
            self.tasks.remove(&task);
        }
    }
}
