//! What the master answers when a framework asks about its tasks.

use super::{AgentState, MasterContext};
use crate::protocol::{Reason, StatusUpdate, TaskState};
use crate::units::{AgentId, FrameworkId, TaskId};

impl MasterContext<'_, '_> {
    pub(super) fn reconcile(&mut self, framework: FrameworkId, named: &[(TaskId, AgentId)]) {
        let mut tasks = named.to_vec();
        // An implicit one says nothing of tasks that the master has forgotten.
        if named.is_empty() && self.config.master.implicit_reconciliation {
            tasks.extend(
                self.master
                    .pending
                    .matching(|id, _| id.framework == framework)
                    .map(|(task, agent)| (*task, *agent)),
            );
            tasks.extend(
                self.master
                    .tasks
                    .matching(|id, _| id.framework == framework)
                    .map(|(id, task)| (*id, task.booking.agent)),
            );
        }
        self.spend_on_items(tasks.len());
        tasks
            .into_iter()
            .for_each(|(task, agent)| self.answer_for(task, agent));
    }

    pub(super) fn answer_for(&mut self, task: TaskId, agent: AgentId) {
        let state = match (self.master.tasks.get(&task), self.master.standing_of(agent)) {
            (Some(known), _) => known.reported,
            _ if self.master.pending.contains_key(&task) => TaskState::Staging,
            (_, AgentState::Recovered) => return,
            (_, AgentState::Unreachable) => {
                self.state_for_framework(task.framework, TaskState::Unreachable)
            }
            (_, standing) if standing.is_held() && self.config.master.reconciles_to_gone => {
                self.state_for_framework(task.framework, TaskState::Gone)
            }
            _ => self.state_for_framework(task.framework, TaskState::Unknown),
        };
        self.forward(StatusUpdate::synthetic(
            task,
            agent,
            state,
            Reason::Reconciliation,
        ));
    }
}
