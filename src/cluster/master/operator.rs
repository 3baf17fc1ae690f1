//! What an operator asks of the master.

use super::MasterContext;
use crate::protocol::{Message, OfferFate, OperatorCall, ToAgent, ToAllocator};

impl MasterContext<'_, '_> {
    pub(super) fn operate(&mut self, operation: OperatorCall) {
        match operation {
            OperatorCall::Request(takes) => self.effects.spend(takes),
            OperatorCall::Drain(agent) => {
                self.master.registry.drained.insert(agent, ());
                self.review_activity(agent);
                self.effects.send(Message::Agent(agent, ToAgent::Drain));
            }
            OperatorCall::Reactivate(agent) => {
                self.master.registry.drained.remove(&agent);
                self.review_activity(agent);
            }
            OperatorCall::ChangeRole(role, change) => {
                let changes = &mut self.master.registry.role_changes;
                changes.retain(|(other, earlier)| {
                    *other != role
                        || std::mem::discriminant(earlier) != std::mem::discriminant(&change)
                });
                changes.push((role, change.clone()));
                self.tell_allocator(ToAllocator::ChangeRole(role, change));
                // So that what is on offer is shared out anew.
                let offers = self.master.offers.ids(|_| true);
                offers
                    .into_iter()
                    .for_each(|offer| self.rescind_offer(offer, OfferFate::Rescinded));
            }
        }
    }
}
