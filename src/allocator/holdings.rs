//! Booking resources to a framework, and taking them back.
//!
//! [`Allocator::hold`] and [`Allocator::release`] are the only places where resources move between
//! free and held. Each updates the agent, the role's charges and both levels of sorter together.

use super::Allocator;
use super::agents::Agent;
use super::filters::Filter;
use super::sorter::Counting;
use crate::protocol::Grant;
use crate::units::{Duration, Time};

impl Agent {
    /// The position of the holding that has the same framework and role as `grant`.
    fn find_holding(&self, grant: &Grant) -> Option<usize> {
        // Most of what is recovered is an offer, which is usually the newest holding.
        self.holdings
            .iter()
            .rposition(|held| held.framework == grant.framework && held.role == grant.role)
    }

    fn add_holding(&mut self, grant: &Grant) {
        debug_assert!(
            self.free.contains(&grant.resources),
            "{grant:?} takes what is not free: only {:?} is",
            self.free
        );
        self.free -= &grant.resources;
        match self.find_holding(grant) {
            Some(index) => self.holdings[index].resources += &grant.resources,
            None => {
                // Most agents have few holders, and every snapshot copies every agent.
                self.holdings.reserve_exact(1);
                self.holdings.push(grant.clone());
            }
        }
    }

    /// Frees `returned`, which must be part of the holding at `index`.
    fn reduce_holding(&mut self, index: usize, returned: &Grant) {
        let held = &mut self.holdings[index].resources;
        debug_assert!(
            held.contains(&returned.resources),
            "{returned:?} is recovered twice, or was never held: only {held:?} is held"
        );
        *held -= &returned.resources;
        if held.is_empty() {
            self.holdings.remove(index);
        }
        self.free += &returned.resources;
        debug_assert!(
            self.total.contains(&self.free),
            "recovering {returned:?} leaves more free than the agent has"
        );
    }
}

impl Allocator {
    /// Books what a task on a newly added agent is already using, if its framework is known.
    ///
    /// Mesos does this with the `used` argument of `HierarchicalAllocatorProcess::addSlave`.
    pub fn adopt(&mut self, used: &Grant) {
        debug_assert!(
            self.agent(used.agent).is_some(),
            "{used:?} is adopted before its agent is added"
        );
        if self.framework(used.framework).is_some() {
            self.hold(used, Counting::NewAllocation);
        }
    }

    /// Takes resources back, and keeps them from the same framework and role for `refuse`.
    ///
    /// The master's call can cross with the removal of the agent or the framework, which has
    /// released everything already. Such a call is ignored.
    ///
    /// Follows `HierarchicalAllocatorProcess::recoverResources`.
    pub fn recover(&mut self, returned: &Grant, refuse: Duration, now: Time) {
        let was_held = self.release(returned);
        if was_held && refuse > Duration::ZERO {
            self.add_filter(returned, refuse, now);
        }
    }

    /// Moves free resources into a framework's holding.
    ///
    /// Follows `HierarchicalAllocatorProcess::trackAllocatedResources`.
    pub(super) fn hold(&mut self, grant: &Grant, counting: Counting) {
        let agent = self.agents[grant.agent.index()].as_mut();
        agent
            .expect("only a known agent is held")
            .add_holding(grant);
        self.update_room(grant.agent);

        let unreserved = &grant.resources.unreserved.scalars;
        self.free_unreserved -= unreserved;
        self.roles[grant.role.index()].charges.unreserved_held += unreserved;

        let framework = self.framework(grant.framework).expect("a holder is known");
        let leaf = framework.membership(grant.role).leaf;
        let amounts = self.counted_in_shares(&grant.resources);
        let sorting = self.roles[grant.role.index()].sorting_mut();
        sorting.frameworks.allocated(leaf, &amounts, counting);
        self.role_sorter.allocated(sorting.leaf, &amounts, counting);
    }

    /// Moves resources out of a framework's holding. Returns whether there was anything to move.
    ///
    /// Follows `HierarchicalAllocatorProcess::untrackAllocatedResources`.
    pub(super) fn release(&mut self, returned: &Grant) -> bool {
        if returned.resources.is_empty() {
            return false;
        }
        let Some(Some(agent)) = self.agents.get_mut(returned.agent.index()) else {
            return false;
        };
        let Some(index) = agent.find_holding(returned) else {
            debug_assert!(
                self.framework(returned.framework).is_none(),
                "{returned:?} is recovered twice, or was never held"
            );
            return false;
        };
        agent.reduce_holding(index, returned);
        self.update_room(returned.agent);

        let unreserved = &returned.resources.unreserved.scalars;
        self.free_unreserved += unreserved;
        self.roles[returned.role.index()].charges.unreserved_held -= unreserved;

        let framework = self.framework(returned.framework);
        let framework = framework.expect("a holder is known");
        let leaf = framework.membership(returned.role).leaf;
        let amounts = self.counted_in_shares(&returned.resources);
        let sorting = self.roles[returned.role.index()].sorting_mut();
        sorting.frameworks.unallocated(leaf, &amounts);
        self.role_sorter.unallocated(sorting.leaf, &amounts);
        true
    }

    fn add_filter(&mut self, refused: &Grant, refuse: Duration, now: Time) {
        let mut lasts = refuse.min(self.config.longest_filter);
        if self.config.filter_lasts_an_interval {
            lasts = lasts.max(self.config.allocation_interval);
        }
        let framework = self.frameworks[refused.framework.index()].as_mut();
        let framework = framework.expect("a holder is known");
        let refuser = framework.refuser(refused.role);
        let filters = &mut self.filters[refused.agent.index()];
        let filter = Filter {
            refuser,
            refused: filters.share(&refused.resources),
            since: now,
            until: now + lasts,
        };
        let ends = &mut framework.membership_mut(refused.role).filter_ends;
        filters.add(filter, ends, now);
    }
}
