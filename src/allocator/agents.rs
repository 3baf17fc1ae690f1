//! Adding and removing agents, and the cluster's totals that follow from them.

use super::eligibility::has_gpus;
use super::filters::Filters;
use super::{Allocator, slot};
use crate::protocol::Grant;
use crate::units::{AgentId, Resources, Rng};

/// The allocator's record of one agent.
#[derive(Clone, Debug)]
pub(super) struct Agent {
    pub total: Resources,
    /// The part of `total` that is in no holding.
    pub free: Resources,
    pub is_active: bool,
    pub has_gpus: bool,
    /// What is offered or in use here. There is one entry for each framework and role, and no
    /// entry is left once all of it has been recovered.
    pub holdings: Vec<Grant>,
    pub filters: Filters,
    /// Draws this agent's place in each shuffle, whichever other agents there are.
    pub rng: Rng,
}

impl Allocator {
    /// Adds an active agent on which everything is free. `name` keys its random draws.
    ///
    /// Follows `HierarchicalAllocatorProcess::addSlave`.
    pub fn add_agent(&mut self, id: AgentId, name: &str, total: &Resources) {
        debug_assert!(self.agent(id).is_none(), "{id:?} is added twice");
        self.total += &self.counted_in_shares(total);
        self.total_has_changed = true;
        self.free_unreserved += &total.unreserved.scalars;
        for (role, reservation) in total.reserved() {
            self.roles[role.index()].charges.reserved += &reservation.scalars;
        }
        *slot(&mut self.agents, id.index()) = Some(Agent {
            total: total.clone(),
            free: total.clone(),
            is_active: true,
            has_gpus: has_gpus(total),
            holdings: Vec::new(),
            filters: Filters::default(),
            rng: Rng::new(self.seed, name, "allocation order"),
        });
    }

    /// Removes an agent, and releases everything that is held on it.
    ///
    /// Follows `HierarchicalAllocatorProcess::removeSlave`.
    pub fn remove_agent(&mut self, id: AgentId) {
        let Some(agent) = self.agent(id) else {
            return;
        };
        for holding in agent.holdings.clone() {
            self.release(&holding);
        }
        let agent = self.agents[id.index()].take().expect("it was found above");
        debug_assert_eq!(agent.free, agent.total, "a holding on {id:?} has leaked");

        self.total -= &self.counted_in_shares(&agent.total);
        self.total_has_changed = true;
        self.free_unreserved -= &agent.total.unreserved.scalars;
        for (role, reservation) in agent.total.reserved() {
            self.roles[role.index()].charges.reserved -= &reservation.scalars;
        }
    }

    /// Starts or stops offering an agent. An inactive agent still counts in every total.
    ///
    /// Follows `HierarchicalAllocatorProcess::activateSlave` and `deactivateSlave`.
    pub fn set_agent_active(&mut self, id: AgentId, is_active: bool) {
        if let Some(agent) = slot(&mut self.agents, id.index()) {
            agent.is_active = is_active;
        }
    }
}
