//! Agents disconnecting and being marked unreachable, and what becomes of their tasks.

use super::frameworks::FrameworkState;
use super::{AgentState, MasterContext};
use crate::protocol::{
    Fact, Message, Reason, StatusUpdate, TaskState, ToAllocator, ToDriver, ToPinger,
};
use crate::units::{AgentId, FrameworkId, Order};

/// How the master has lost touch with an agent.
#[derive(Clone, Copy, PartialEq)]
enum AgentLoss {
    /// Its socket has closed. The work of frameworks that checkpoint is expected to survive.
    Disconnected,
    /// It has been marked unreachable. No work is expected to survive.
    Unreachable,
    /// Its machine has been taken down. Its tasks are lost even to a partition-aware framework.
    MachineDown,
}

impl MasterContext<'_, '_> {
    /// The agent's process has died. Follows the agent's half of `Master::exited`.
    pub(super) fn disconnect_agent(&mut self, agent: AgentId) {
        if self.master.agent_state(agent) != AgentState::Connected {
            return;
        }
        self.master.set_agent_state(agent, AgentState::Disconnected);
        self.update_agent_activity(agent);
        self.mark_work_lost(agent, AgentLoss::Disconnected);
    }

    /// Removes an agent from the cluster, and tells every connected framework. Follows
    /// `Master::markUnreachable` and `Master::sendSlaveLost`.
    pub(super) fn mark_unreachable(&mut self, agent: AgentId) {
        // The pinger may have given up just before it heard that the agent's machine was taken down.
        if self.master.agent_state(agent) != AgentState::Unknown {
            self.lose_agent(agent, AgentLoss::Unreachable);
        }
    }

    /// Removes an agent for good. Follows `Master::removeSlave`.
    pub(super) fn remove_agent_for_maintenance(&mut self, agent: AgentId) {
        let state = self.master.agent_state(agent);
        if state.is_registered() || state == AgentState::Recovered {
            self.lose_agent(agent, AgentLoss::MachineDown);
        }
    }

    fn lose_agent(&mut self, agent: AgentId, loss: AgentLoss) {
        let was_registered = self.master.agent_state(agent).is_registered();
        let is_unreachable = loss == AgentLoss::Unreachable;
        let state = if is_unreachable {
            AgentState::Unreachable
        } else {
            AgentState::Unknown
        };
        self.master.set_agent_state(agent, state);
        if was_registered {
            self.remove_agent(agent, loss);
        }
        self.effects.report(Fact::AgentRemoved {
            agent,
            is_unreachable,
        });

        let frameworks = &self.master.frameworks;
        let connected = frameworks.matching(|_, record| record.state == FrameworkState::Connected);
        for (&framework, _) in connected {
            let news = ToDriver::AgentLost(framework, agent);
            self.effects
                .send(Message::Driver(framework.scheduler, news));
        }
    }

    /// Gives up on the agents in the registry that have not registered with this master. Follows
    /// `Master::recoveredSlavesTimeout`.
    ///
    /// This master never knew their tasks, so no update is sent for them.
    pub(super) fn mark_absent_agents_unreachable(&mut self) {
        for agent in self.config.agent_ids() {
            self.master.agent_mut(agent).has_former_id_awaited = false;
            if self.master.agent_state(agent) == AgentState::Recovered {
                self.mark_unreachable(agent);
            }
        }
    }

    /// Recovers everything on an agent that was registered, and takes it from the allocator.
    /// Follows `Master::__removeSlave`.
    fn remove_agent(&mut self, agent: AgentId, loss: AgentLoss) {
        self.update_agent_activity(agent);
        self.mark_work_lost(agent, loss);
        self.master.registered_agents -= 1;
        self.master.agents_removed += 1;
        let removal = self.master.agents_removed;
        let record = self.master.agent_mut(agent);
        record.last_removal = removal;
        debug_assert!(
            record.offers.is_empty() && record.tasks.is_empty() && record.executors.is_empty(),
            "{agent:?} is removed with something still on it: {record:?}"
        );
        self.send_to_allocator(ToAllocator::RemoveAgent(agent));
        // Only the lack of pings tells an agent that is alive to register again.
        if self.master.pings(agent) {
            self.effects.send(Message::Pinger(ToPinger::Forget(agent)));
        }
    }

    /// Forgets the tasks and executors that are not expected to survive the loss of their agent.
    fn mark_work_lost(&mut self, agent: AgentId, loss: AgentLoss) {
        let reason = match loss {
            AgentLoss::Disconnected => Reason::AgentDisconnected,
            AgentLoss::Unreachable | AgentLoss::MachineDown => Reason::AgentRemoved,
        };
        let mut tasks = self.master.agent(agent).tasks.clone();
        tasks.order();
        for task in tasks {
            if self.survives(task.framework, loss) {
                continue;
            }
            let known_state = self.master.tasks[&task].state;
            let state = if known_state.is_terminal() {
                known_state
            } else if loss == AgentLoss::Unreachable {
                self.state_for_framework(task.framework, TaskState::Unreachable)
            } else {
                TaskState::Lost
            };
            if state == TaskState::Unreachable {
                self.master
                    .agent_mut(agent)
                    .unreachable_tasks
                    .push(task.framework);
            }
            self.mark_lost(StatusUpdate::synthetic(task, agent, state, reason));
        }
        for executor in self.master.agent(agent).executors.clone() {
            if !self.survives(executor.framework, loss) {
                self.remove_executor(executor);
            }
        }
    }

    fn survives(&self, framework: FrameworkId, loss: AgentLoss) -> bool {
        loss == AgentLoss::Disconnected && self.framework_info(framework).checkpoint
    }

    /// Forgets a task whose agent is out of touch. The one update that this sends is never
    /// repeated.
    fn mark_lost(&mut self, update: StatusUpdate) {
        self.effects.report(Fact::TaskMarkedLost(update));
        self.update_task(update.task, update.state, update.state, update.reason);
        self.remove_task(update.task);
        self.forward(update);
    }
}
