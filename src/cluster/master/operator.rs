//! What an operator asks of the master.

use super::Handling;
use crate::protocol::{Fate, Message, Operation, ToAgent, ToAllocator};

impl Handling<'_, '_> {
    pub(super) fn operate(&mut self, operation: Operation) {
        match operation {
            Operation::Request(takes) => self.effects.spend(takes),
            Operation::Drain(agent) => {
                self.master.registry.drained.insert(agent, ());
                self.review_activity(agent);
                self.effects.send(Message::Agent(agent, ToAgent::Drain));
            }
            Operation::Reactivate(agent) => {
                self.master.registry.drained.remove(&agent);
                self.review_activity(agent);
            }
            Operation::ChangeRole(role, change) => {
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
                    .for_each(|offer| self.take_back(offer, Fate::Rescinded));
            }
        }
    }
}
