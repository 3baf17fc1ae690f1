//! What passes through the master about a launched task: updates, acknowledgements and kills.
//!
//! The master repeats none of these on a timer. An agent sends an update until it is acknowledged,
//! and a framework that gets no answer to a kill has to ask again.

use super::{AgentState, MasterContext};
use crate::protocol::{Fact, Reason, StatusUpdate, TaskState, ToAgent, ToDriver};
use crate::units::{AgentId, TaskId};

impl MasterContext<'_, '_> {
    /// Passes an agent's update on, and notes the task's state. Follows `Master::statusUpdate`.
    ///
    /// Resources are freed as soon as the master sees a terminal state. A master that reads
    /// `latest` sees it even while the terminal update waits behind an unacknowledged one.
    pub(super) fn status_update(&mut self, update: StatusUpdate, latest: TaskState) {
        if !self.master.agent_state(update.agent).is_registered() {
            return;
        }
        self.effects.report(Fact::UpdateReceived(update));
        self.forward(update);
        if let Some(task) = self.master.tasks.get_mut(&update.task)
            && !task.status_update_state.is_terminal()
        {
            task.status_update_state = update.state;
        }
        let state = if self.config.master.updates_carry_latest_state {
            latest
        } else {
            update.state
        };
        self.update_task(update.task, state, update.state, None);
    }

    /// Sends an update to its framework, if that is connected. Follows `Master::forward`.
    pub(super) fn forward(&mut self, update: StatusUpdate) {
        let framework = update.task.framework;
        if self.master.is_connected(framework) {
            self.effects.report(Fact::UpdateForwarded(update));
            self.send_to_driver(framework.scheduler, ToDriver::StatusUpdate(update));
        }
    }

    /// Passes an acknowledgement to the agent, and forgets the task if the update was its last.
    /// Follows `Master::acknowledge`.
    pub(super) fn acknowledge(&mut self, update: StatusUpdate) {
        if self.master.agent_state(update.agent) != AgentState::Connected {
            return;
        }
        if update.state.is_terminal() {
            // The update may have come through an earlier master, so that this is news.
            self.update_task(update.task, update.state, update.state, None);
            self.remove_task(update.task);
        }
        self.send_to_agent(update.agent, ToAgent::Acknowledged(update));
    }

    /// Follows `Master::kill`. The kill is forwarded once, and again only if the agent registers
    /// anew.
    pub(super) fn kill(&mut self, id: TaskId, agent: AgentId) {
        if self.master.pending_tasks.remove(&id).is_some() {
            self.reject_task(id, agent, TaskState::Killed, Reason::KilledDuringLaunch);
        } else if let Some(task) = self.master.tasks.get_mut(&id) {
            task.is_being_killed = true;
            let host = task.agent;
            self.send_to_agent(host, ToAgent::KillTask(id));
        } else if self.config.master.kill_reconciles {
            self.master.counters.count_reconciliation_for_kill();
            self.reconcile_task(id, agent);
        }
    }
}
