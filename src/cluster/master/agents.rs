//! What the master knows of each agent, and whether it may be offered.

use std::rc::Rc;

use smallvec::SmallVec;
use thin_vec::ThinVec;

use super::{Master, MasterContext};
use crate::model::{AgentSpec, Member};
use crate::protocol::{AgentInfo, Fact, ToAllocator};
use crate::units::{AgentId, ExecutorId, FrameworkId, OfferId, Resources, TaskId};

/// The master's record of one agent: the `Slave` struct of Mesos's `master.hpp`.
#[derive(Clone, Debug, Default)]
pub struct AgentRecord {
    /// Whether the scenario has it deactivated from the start, so that it is never offered.
    pub is_deactivated: bool,
    /// What it said of itself when this master admitted it, if this master has.
    pub description: Option<AgentDescription>,
    /// Which of this master's removals of agents was the last to remove this one, counted from 1.
    /// It is 0 if this master has never removed it.
    pub last_removal: u64,
    /// The framework of each task that was reported unreachable when the agent was last removed.
    /// This is cleared when the agent comes back.
    pub unreachable_tasks: ThinVec<FrameworkId>,
    /// Whether it has registered under a new id, while this master still waits for its old one.
    pub has_former_id_awaited: bool,
    /// An agent seldom has more than one offer out, so these usually take no allocation.
    pub offers: SmallVec<[OfferId; 2]>,
    pub tasks: Vec<TaskId>,
    /// Its shared executors.
    pub executors: ThinVec<ExecutorId>,
}

/// What the master keeps of an agent's report, besides its tasks and executors.
#[derive(Clone, Debug)]
pub struct AgentDescription {
    pub info: Rc<AgentInfo>,
    pub total: Rc<Resources>,
}

/// Where an agent stands with the master.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AgentState {
    /// It has never registered with any master, or its machine has been taken down since.
    Unknown,
    /// It is in the registry, and has yet to register with this master.
    Recovered,
    /// It is registered, and as far as the master knows its process is running.
    Connected,
    /// Its socket has closed, but it has not yet missed enough pings to be removed.
    Disconnected,
    /// It has been removed. It may register again.
    Unreachable,
}

impl AgentState {
    /// Whether it is registered with this master, so that its resources count as the cluster's.
    pub fn is_registered(self) -> bool {
        matches!(self, Self::Connected | Self::Disconnected)
    }

    /// Where it stands with the next master, which knows of it from the registry.
    pub fn after_failover(self) -> Self {
        if self.is_registered() {
            Self::Recovered
        } else {
            self
        }
    }
}

impl AgentRecord {
    /// The record at time 0, before the agent has registered.
    pub fn new(agent: &Member<AgentSpec>) -> Self {
        Self {
            is_deactivated: agent.spec.is_inactive,
            ..Self::default()
        }
    }

    /// What the agent said of itself.
    ///
    /// # Panics
    ///
    /// If this master has never admitted it.
    pub fn description(&self) -> &AgentDescription {
        let description = self.description.as_ref();
        description.expect("only an admitted agent has resources")
    }

    pub fn description_mut(&mut self) -> &mut AgentDescription {
        let description = self.description.as_mut();
        description.expect("only an admitted agent has resources")
    }
}

impl Master {
    pub(super) fn agent(&self, agent: AgentId) -> &AgentRecord {
        &self.agents[agent.index()]
    }

    pub(super) fn agent_mut(&mut self, agent: AgentId) -> &mut AgentRecord {
        &mut self.agents[agent.index()]
    }

    /// Where the agent stands with this master.
    pub fn agent_state(&self, agent: AgentId) -> AgentState {
        self.agent_states[agent.index()]
    }

    pub(super) fn set_agent_state(&mut self, agent: AgentId, state: AgentState) {
        self.agent_states[agent.index()] = state;
    }

    /// All that each registered agent has, in order of id.
    pub(super) fn registered_totals(&self) -> impl Iterator<Item = &Resources> {
        let agents = self.agents.iter().zip(&self.agent_states);
        let registered = agents.filter(|(_, state)| state.is_registered());
        registered.map(|(agent, _)| &*agent.description().total)
    }

    /// What an offer of the agent would say of it, if this master has ever admitted it.
    pub fn agent_info(&self, agent: AgentId) -> Option<&AgentInfo> {
        let description = self.agent(agent).description.as_ref()?;
        Some(&description.info)
    }

    /// All that the agent has, if this master has ever admitted it.
    #[cfg(test)]
    pub fn agent_total(&self, agent: AgentId) -> Option<&Resources> {
        let description = self.agent(agent).description.as_ref()?;
        Some(&description.total)
    }

    /// Whether an operator has drained the agent, and has not reactivated it since.
    pub fn is_drained(&self, agent: AgentId) -> bool {
        self.registry.drained_agents.contains_key(&agent)
    }

    /// Whether it is drained, and still has tasks on the master's books.
    pub fn is_draining(&self, agent: AgentId) -> bool {
        self.is_drained(agent) && !self.agent(agent).tasks.is_empty()
    }

    /// How many agents a new master finds in the registry and has yet to hear from.
    pub(in crate::cluster) fn recovered_agents(&self) -> usize {
        self.agents_in(AgentState::Recovered)
    }

    /// Whether the agent has been removed since the master's count of removals was `removals_seen`.
    ///
    /// If so, any of its resources that were set aside at that time are void, even if it has come
    /// back. The allocator forgot them when it removed the agent.
    pub fn was_removed_since(&self, agent: AgentId, removals_seen: u64) -> bool {
        self.agent(agent).last_removal > removals_seen
    }

    /// Whether the agent may be offered.
    pub(super) fn is_active(&self, agent: AgentId) -> bool {
        self.agent_state(agent) == AgentState::Connected
            && !self.is_drained(agent)
            && !self.agent(agent).is_deactivated
    }
}

impl MasterContext<'_, '_> {
    /// Starts or stops offering an agent, after a change to its connection or its draining.
    /// Stopping follows `Master::deactivate`, and rescinds the agent's offers.
    pub(super) fn update_agent_activity(&mut self, agent: AgentId) {
        let is_active = self.master.is_active(agent);
        if self.master.agent_state(agent).is_registered() {
            self.effects.report(Fact::AgentActive(agent, is_active));
            self.send_to_allocator(ToAllocator::SetAgentActive(agent, is_active));
        }
        if !is_active {
            for offer in self.master.agent(agent).offers.clone() {
                self.rescind_offer(offer);
            }
        }
    }
}
