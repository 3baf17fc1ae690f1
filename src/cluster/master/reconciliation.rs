//! What the master answers when a framework asks about its tasks.

use super::{AgentState, Master, MasterContext};
use crate::protocol::{Reason, StatusUpdate, TaskState};
use crate::units::{AgentId, FrameworkId, TaskId};

impl Master {
    /// The framework's pending tasks and then its launched ones, each with its agent.
    fn known_tasks_of(&self, framework: FrameworkId) -> Vec<(TaskId, AgentId)> {
        let pending = self
            .pending_tasks
            .matching(|id, _| id.framework == framework);
        let launched = self.tasks.of_framework(framework).into_iter();
        pending
            .map(|(id, agent)| (*id, *agent))
            .chain(launched.map(|(id, task)| (id, task.agent)))
            .collect()
    }
}

impl MasterContext<'_, '_> {
    /// Sends an update for each of the named tasks. Follows `Master::reconcile`.
    ///
    /// With none named, the reconciliation is implicit, and covers the tasks that the master knows.
    /// It says nothing of those that the master has forgotten.
    pub(super) fn reconcile(&mut self, framework: FrameworkId, named: Vec<(TaskId, AgentId)>) {
        let tasks = if named.is_empty() && self.config.master.implicit_reconciliation {
            self.master.known_tasks_of(framework)
        } else {
            named
        };
        self.spend_on_items(tasks.len());
        for (task, agent) in tasks {
            self.reconcile_task(task, agent);
        }
    }

    /// Tells a framework the state of a task that it believes to be on `agent`, if the master can.
    pub(super) fn reconcile_task(&mut self, task: TaskId, agent: AgentId) {
        if let Some(state) = self.reconciled_state(task, agent) {
            let update = StatusUpdate::synthetic(task, agent, state, Reason::Reconciliation);
            self.forward(update);
        }
    }

    /// The master's answer about one task. It has none while the task's agent may yet register and
    /// report it.
    fn reconciled_state(&self, task: TaskId, agent: AgentId) -> Option<TaskState> {
        if let Some(record) = self.master.tasks.get(&task) {
            return Some(record.status_update_state);
        }
        if self.master.pending_tasks.contains_key(&task) {
            return Some(TaskState::Staging);
        }
        if self.master.agent(agent).has_former_id_awaited {
            return None;
        }
        let state = match self.master.agent_state(agent) {
            AgentState::Recovered => return None,
            AgentState::Unreachable => TaskState::Unreachable,
            AgentState::Connected | AgentState::Disconnected
                if self.config.master.reconciles_to_gone =>
            {
                TaskState::Gone
            }
            AgentState::Connected | AgentState::Disconnected | AgentState::Unknown => {
                TaskState::Unknown
            }
        };
        Some(self.state_for_framework(task.framework, state))
    }
}
