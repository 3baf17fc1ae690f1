//! Which offers a change of weight or quota takes back.
//!
//! None of these sets a filter. The master works from its own books, and takes whatever is free to
//! be gone already, since the allocator may be offering it at that very moment.

use super::MasterContext;
use super::frameworks::FrameworkState;
use crate::protocol::Quota;
use crate::units::{FrameworkId, OfferId, Order, Quantities, RoleId};

impl MasterContext<'_, '_> {
    /// Every offer goes if any framework is in exactly this role, and otherwise none does. Follows
    /// `Master::WeightsHandler::rescindOffers` in `weights_handler.cpp` at 1.11.0.
    pub(super) fn rescind_for_weight(&mut self, role: RoleId) {
        if self.frameworks_in_role(role, |state| state != FrameworkState::Removed) == 0 {
            return;
        }
        for offer in self.master.offers.ids() {
            self.rescind_offer(offer);
        }
    }

    pub(super) fn rescind_for_quota(&mut self, role: RoleId, quota: &Quota) {
        if self.config.master.rescinds_only_what_quota_needs {
            let mut held = self.consumed_and_offered(role);
            self.rescind_down_to_limits(role, quota, &mut held);
            self.rescind_up_to_guarantees(role, &quota.guarantees, held);
        } else if !quota.guarantees.is_empty() {
            self.rescind_whole_agents(role, &quota.guarantees);
        }
    }

    /// Takes back offers of the role and its subroles until what they have fits the limits. This
    /// and the next follow `Master::QuotaHandler::_update` in `quota_handler.cpp` at 1.11.0.
    fn rescind_down_to_limits(&mut self, role: RoleId, quota: &Quota, held: &mut Quantities) {
        let own = self
            .master
            .offers
            .matching(|_, offer| self.is_within(offer.role, role));
        let mut own: Vec<(FrameworkId, OfferId)> =
            own.map(|(id, offer)| (offer.framework, id)).collect();
        own.order();
        for (_, offer) in own {
            let mut limits = quota.limits.iter();
            if limits.all(|&(kind, limit)| held.get(kind) <= limit) {
                return;
            }
            *held = held.saturating_sub(&self.master.offers[&offer].resources.quantities());
            self.rescind_offer(offer);
        }
    }

    /// Takes back other roles' offers until they and what the role has cover the guarantees.
    fn rescind_up_to_guarantees(
        &mut self,
        role: RoleId,
        guarantees: &Quantities,
        mut covered: Quantities,
    ) {
        for agent in self.config.agent_ids() {
            for id in self.master.agent(agent).offers.clone() {
                if covered.contains(guarantees) {
                    return;
                }
                let offer = &self.master.offers[&id];
                if !self.is_within(offer.role, role) {
                    covered += &offer.resources.quantities();
                    self.rescind_offer(id);
                }
            }
        }
    }

    /// Takes back all the offers of one agent after another, whoever has them, until they cover the
    /// guarantees and there is an agent for each of the role's frameworks. Follows
    /// `Master::QuotaHandler::rescindOffers`, which was the only rule until 1.9.0.
    fn rescind_whole_agents(&mut self, role: RoleId, guarantees: &Quantities) {
        let frameworks = self.frameworks_in_role(role, |state| state == FrameworkState::Connected);
        let mut rescinded = Quantities::default();
        let mut agents_visited = 0;
        for agent in self.config.agent_ids() {
            if rescinded.contains(guarantees) && agents_visited >= frameworks {
                return;
            }
            let offers = self.master.agent(agent).offers.clone();
            if !offers.is_empty() {
                agents_visited += 1;
            }
            for offer in offers {
                rescinded += &self.master.offers[&offer].resources.unreserved.scalars;
                self.rescind_offer(offer);
            }
        }
    }

    /// What the role and its subroles use, have reserved and are offered. A reservation that is on
    /// offer counts twice, as it does in Mesos.
    fn consumed_and_offered(&self, role: RoleId) -> Quantities {
        let mut sum = Quantities::default();
        for booking in self.master.bookings() {
            if self.is_within(booking.role, role) {
                sum += &booking.resources.unreserved.scalars;
            }
        }
        for total in self.master.registered_totals() {
            for (owner, reserved) in total.reserved() {
                if self.is_within(*owner, role) {
                    sum += &reserved.scalars;
                }
            }
        }
        for (_, offer) in self.master.offers.unordered() {
            if self.is_within(offer.role, role) {
                sum += &offer.resources.quantities();
            }
        }
        sum
    }

    /// Whether `role` is `ancestor` or one of its subroles.
    fn is_within(&self, role: RoleId, ancestor: RoleId) -> bool {
        let mut lineage = self.config.catalog.lineage(role);
        lineage.any(|other| other == ancestor)
    }

    fn frameworks_in_role(&self, role: RoleId, counts: impl Fn(FrameworkState) -> bool) -> usize {
        let frameworks = self.master.frameworks.unordered();
        let in_role = frameworks.filter(|(id, record)| {
            counts(record.state) && self.framework_info(**id).roles.contains(&role)
        });
        in_role.count()
    }
}
