//! What is true of each task, beside what its framework believes.
//!
//! The two part ways when a message is lost. A *ghost* is a task that has ended but that its
//! framework still counts. A *stray* is one that is on an agent but that its framework does not.

use super::{Ledger, TaskEnding, WorkTotals};
use crate::protocol::{Fact, KillReason, TaskState};
use crate::units::{AgentId, ExecutorId, TaskId, Time, WorkloadIndex};

/// One task. The ledger keeps it for as long as it is on an agent or is believed in.
#[derive(Clone, Copy, Debug, Default)]
pub struct TaskRecord {
    pub agent: AgentId,
    /// This is unset for a worker process.
    pub workload: Option<WorkloadIndex>,
    /// Whether an agent has it, and it has not ended there.
    pub is_on_agent: bool,
    /// Whether its scheduler counts it as alive.
    pub is_believed: bool,
    /// When its scheduler decided to launch it.
    pub launched_at: Time,
    /// When it began to run, if it has.
    ran_from: Option<Time>,
    /// When it truly ended, or was turned down before it reached an agent.
    pub ended: Option<Time>,
    /// Whether its ending is in its framework's totals. A task is counted under the first ending
    /// that it is given, whether that is true or only declared.
    is_counted: bool,
    /// Why its framework last asked to kill it.
    pub(super) kill_reason: Option<KillReason>,
}

impl TaskRecord {
    /// Returns the ending to count, unless the state is no ending or one has been counted already.
    fn end_as(&mut self, state: TaskState, now: Time) -> Option<TaskEnding> {
        if !state.is_terminal() || self.is_counted {
            return None;
        }
        self.is_counted = true;
        Some(TaskEnding {
            at: now,
            state,
            launched_at: self.launched_at,
            ran_for: self.ran_from.map(|from| now - from),
            kill_reason: self.kill_reason,
        })
    }

    /// Whether it is running, and has not been declared over.
    pub fn is_running(&self) -> bool {
        self.ran_from.is_some() && self.ended.is_none() && !self.is_counted
    }

    /// Whether it is running, although Mesos has declared it over.
    pub fn runs_written_off(&self) -> bool {
        self.ran_from.is_some() && self.ended.is_none() && self.is_counted
    }

    /// Whether it has been launched, and has yet to run.
    pub fn is_starting(&self) -> bool {
        self.is_believed && self.ran_from.is_none() && self.ended.is_none() && !self.is_counted
    }

    fn is_ghost(&self) -> bool {
        self.is_believed && self.ended.is_some()
    }

    fn is_stray(&self) -> bool {
        self.is_on_agent && !self.is_believed
    }

    /// Adds the task to those of the levels that it belongs in.
    fn add_to_levels(&self, totals: &mut WorkTotals) {
        totals.running += u64::from(self.is_running());
        totals.starting += u64::from(self.is_starting());
        totals.believed += u64::from(self.is_believed);
        totals.ghosts += u64::from(self.is_ghost());
        totals.strays += u64::from(self.is_stray());
    }

    fn remove_from_levels(&self, totals: &mut WorkTotals) {
        totals.running -= u64::from(self.is_running());
        totals.starting -= u64::from(self.is_starting());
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
            Fact::TaskRequested {
                task,
                agent,
                workload,
            } => {
                self.count_launch(task, workload);
                self.update_task(task, |record| {
                    record.agent = agent;
                    record.workload = workload;
                    record.launched_at = now;
                    record.is_believed = true;
                    record.is_counted = false;
                    None
                });
            }
            Fact::TaskArrived {
                task,
                agent,
                workload,
            } => self.update_task(task, |record| {
                record.agent = agent;
                record.workload = workload;
                record.is_on_agent = true;
                record.ended = None;
                None
            }),
            Fact::TaskChanged {
                task,
                to: TaskState::Running,
                ..
            } => self.update_task(task, |record| {
                record.ran_from = Some(now);
                None
            }),
            Fact::TaskChanged { task, to, .. } if to.is_terminal() => {
                self.update_task(task, |record| {
                    record.is_on_agent = false;
                    record.ended = Some(now);
                    record.end_as(to, now)
                });
            }
            Fact::TaskMarkedLost(update) => self.update_task(update.task, |record| {
                if record.ended.is_none() && !record.is_on_agent {
                    record.ended = Some(now);
                }
                record.end_as(update.state, now)
            }),
            Fact::TaskReleased(task) => {
                self.ghost_executors.remove(&ExecutorId::for_task(task));
                self.update_task(task, |record| {
                    record.is_believed = false;
                    if record.is_on_agent {
                        return None;
                    }
                    record.end_as(TaskState::Lost, now)
                });
            }
            Fact::TaskRecounted(task) if self.tasks.contains_key(&task) => {
                self.update_task(task, |record| {
                    record.is_believed = true;
                    None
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

    fn count_launch(&mut self, task: TaskId, workload: Option<WorkloadIndex>) {
        let framework = &mut self.frameworks[task.framework.scheduler.index()];
        framework.last_response.tasks += 1;
        framework.work.count_launch(self.now);
        if let Some(index) = workload {
            framework.workloads[index.index()]
                .work
                .count_launch(self.now);
        }
    }

    /// Changes a task's record, and keeps the totals of its framework and its workload in step
    /// with it. `update` returns the ending to count, if the task has just been given its first.
    fn update_task(
        &mut self,
        task: TaskId,
        update: impl FnOnce(&mut TaskRecord) -> Option<TaskEnding>,
    ) {
        let framework = &mut self.frameworks[task.framework.scheduler.index()];
        // Unless it is being launched, a task with no record has been counted and forgotten.
        let mut new_record = TaskRecord {
            is_counted: true,
            ..TaskRecord::default()
        };
        let known = self.tasks.get_mut(&task);
        let was_known = known.is_some();
        let record = known.unwrap_or(&mut new_record);
        let before = *record;
        let ending = update(record);

        before.remove_from_levels(&mut framework.work);
        record.add_to_levels(&mut framework.work);
        if let Some(ending) = ending {
            framework.work.count_ending(ending);
        }
        if let Some(index) = record.workload {
            let workload = &mut framework.workloads[index.index()];
            if before.workload.is_some() {
                before.remove_from_levels(&mut workload.work);
            }
            record.add_to_levels(&mut workload.work);
            if let Some(ending) = ending {
                workload.work.count_ending(ending);
            }
            let has_begun_to_run = record.is_running() && !before.is_running();
            if workload.work.starting == 0 {
                workload.starting_since = None;
            } else if has_begun_to_run || workload.starting_since.is_none() {
                workload.starting_since = Some(self.now);
            }
            if workload.is_service {
                workload.settle(self.now);
            }
        }

        if !record.is_on_agent && !record.is_believed {
            self.tasks.remove(&task);
        } else if !was_known {
            self.tasks.insert(task, new_record);
        }
    }
}
