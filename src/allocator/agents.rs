//! Adding and removing agents, and the cluster's totals that follow from them.

use std::mem;
use std::rc::Rc;

use super::eligibility::has_gpus;
use super::filters::{Filters, Refuser};
use super::sorter::Counting;
use super::{Allocator, slot};
use crate::protocol::Grant;
use crate::units::{AgentId, Resources, Rng};

/// The allocator's record of one agent.
#[derive(Clone, Debug)]
pub(super) struct Agent {
    /// It seldom changes, so snapshots share it.
    pub total: Rc<Resources>,
    /// The part of `total` that is in no holding.
    pub free: Resources,
    pub has_gpus: bool,
    /// What is offered or in use here. There is one entry for each framework and role, and no
    /// entry is left once all of it has been recovered.
    pub holdings: Vec<Grant>,
    /// Draws this agent's place in each shuffle, whichever other agents there are.
    pub rng: Rng,
}

/// Whether a run has anything to do on an agent. An agent that is not known has the default.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AgentStatus {
    pub is_active: bool,
    /// Whether what is free on it is worth offering.
    pub has_room: bool,
}

impl Allocator {
    /// Adds an active agent on which everything is free. `name` keys its random draws.
    ///
    /// Follows `HierarchicalAllocatorProcess::addSlave`.
    pub fn add_agent(&mut self, id: AgentId, name: &str, total: &Resources) {
        debug_assert!(self.agent(id).is_none(), "{id:?} is added twice");
        self.add_to_totals(total);
        *slot(&mut self.agents, id.index()) = Some(Agent {
            total: Rc::new(total.clone()),
            free: total.clone(),
            has_gpus: has_gpus(total),
            holdings: Vec::new(),
            rng: Rng::new(self.seed, name, "allocation order"),
        });
        self.statuses
            .resize_with(self.agents.len(), AgentStatus::default);
        self.filters
            .resize_with(self.agents.len(), Filters::default);
        self.statuses[id.index()].is_active = true;
        self.update_room(id);
    }

    /// Brings the agent's status up to date, after a change to what is free on it.
    pub(super) fn update_room(&mut self, id: AgentId) {
        let agent = self
            .agent(id)
            .expect("only a known agent has anything free");
        self.statuses[id.index()].has_room = self.eligibility().is_worth_offering(&agent.free);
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
        debug_assert_eq!(agent.free, *agent.total, "a holding on {id:?} has leaked");
        self.statuses[id.index()] = AgentStatus::default();
        self.drop_filters_on(id);

        self.take_from_totals(&agent.total);
    }

    fn drop_filters_on(&mut self, id: AgentId) {
        for filter in mem::take(&mut self.filters[id.index()]).iter() {
            let Refuser {
                framework, role, ..
            } = filter.refuser;
            let framework = self.frameworks[framework.index()].as_mut();
            let framework = framework.expect("a framework's filters go with it");
            if framework.refuser(role) == filter.refuser {
                framework
                    .membership_mut(role)
                    .filter_ends
                    .remove(filter.until);
            }
        }
    }

    /// Replaces a part of what a framework holds by the same amounts under another reservation.
    ///
    /// Follows `HierarchicalAllocatorProcess::updateAllocation`.
    pub fn convert(&mut self, from: &Grant, to: &Resources) {
        let was_held = self.release(from);
        debug_assert!(was_held, "{from:?} is converted, but was not held");
        self.take_from_totals(&from.resources);
        self.add_to_totals(to);

        let agent = self.agents[from.agent.index()].as_mut();
        let agent = agent.expect("only a known agent is held");
        for resources in [Rc::make_mut(&mut agent.total), &mut agent.free] {
            *resources -= &from.resources;
            *resources += to;
        }
        let converted = Grant {
            resources: to.clone(),
            ..*from
        };
        self.hold(&converted, Counting::SameAllocation);
    }

    /// Counts free resources as the cluster's.
    fn add_to_totals(&mut self, resources: &Resources) {
        self.total += &self.counted_in_shares(resources);
        self.total_has_changed = true;
        self.free_unreserved += &resources.unreserved.scalars;
        for (role, reservation) in resources.reserved() {
            self.roles[role.index()].charges.reserved += &reservation.scalars;
        }
    }

    fn take_from_totals(&mut self, resources: &Resources) {
        self.total -= &self.counted_in_shares(resources);
        self.total_has_changed = true;
        self.free_unreserved -= &resources.unreserved.scalars;
        for (role, reservation) in resources.reserved() {
            self.roles[role.index()].charges.reserved -= &reservation.scalars;
        }
    }

    /// Starts or stops offering an agent. An inactive agent still counts in every total.
    ///
    /// Follows `HierarchicalAllocatorProcess::activateSlave` and `deactivateSlave`.
    pub fn set_agent_active(&mut self, id: AgentId, is_active: bool) {
        if self.agent(id).is_some() {
            self.statuses[id.index()].is_active = is_active;
        }
    }
}
