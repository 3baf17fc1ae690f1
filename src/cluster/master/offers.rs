//! Offers: made, answered, taken back.

use super::MasterContext;
use crate::protocol::{
    Call, Fact, Grant, MasterTimer, Message, Offer, OfferFate, Reason, TaskState, Timer, ToDriver,
    ToMaster,
};
use crate::units::{Duration, FrameworkId, OfferId};

impl MasterContext<'_, '_> {
    /// One message for each framework. The grants come grouped by framework.
    pub(super) fn make_offers(&mut self, mut grants: Vec<Grant>, removals_seen: u64) {
        self.spend_on_items(grants.len());
        grants.retain(|grant| !self.master.is_void(grant.agent, removals_seen));
        let mut grants = grants.into_iter().peekable();
        while let Some(framework) = grants.peek().map(|grant| grant.framework) {
            let mut offers = Vec::new();
            while let Some(grant) = grants.next_if(|grant| grant.framework == framework) {
                if self.master.is_connected(framework) && self.master.is_active(grant.agent) {
                    offers.push(self.make_offer(grant));
                } else {
                    self.recover(grant, Duration::ZERO);
                }
            }
            if !offers.is_empty() {
                self.record_of(framework).counts.sent += offers.len() as u64;
                self.effects.report(Fact::OffersSent {
                    framework,
                    offers: &offers,
                });
                self.effects.send(Message::Driver(
                    framework.scheduler,
                    ToDriver::Offers(framework, offers),
                ));
            }
        }
    }

    fn make_offer(
        &mut self,
        Grant {
            framework,
            agent,
            role,
            resources,
        }: Grant,
    ) -> Offer {
        let offer = Offer {
            id: OfferId(self.master.registry.offers_made),
            framework,
            agent,
            role,
            resources,
            agent_info: self.master.agents[agent.index()]
                .info
                .clone()
                .expect("only an admitted agent is offered"),
            made: self.effects.now,
        };
        self.master.registry.offers_made += 1;
        self.master.offers.insert(offer.id, offer.clone());
        self.master.agents[agent.index()].offers.push(offer.id);
        if let Some(timeout) = self.config.master.offer_timeout {
            self.effects
                .set_timer(timeout, Timer::Master(MasterTimer::OfferTimeout(offer.id)));
        }
        offer
    }

    /// Gives what the offer held, if it was still outstanding.
    pub(super) fn end_offer(&mut self, id: OfferId, fate: OfferFate) -> Option<Grant> {
        let offer = self.master.offers.remove(&id)?;
        self.master.agents[offer.agent.index()]
            .offers
            .retain(|other| *other != id);
        self.record_of(offer.framework).counts.ended[fate as usize] += 1;
        self.effects.report(Fact::OfferEnded {
            offer: &offer,
            fate,
        });
        Some(Grant {
            framework: offer.framework,
            agent: offer.agent,
            role: offer.role,
            resources: offer.resources,
        })
    }

    /// No filter is set, so the resources can be offered again at the next allocation.
    pub(super) fn rescind_offer(&mut self, id: OfferId, fate: OfferFate) {
        let Some(returned) = self.end_offer(id, fate) else {
            return;
        };
        if fate == OfferFate::Rescinded {
            self.effects.send(Message::Driver(
                returned.framework.scheduler,
                ToDriver::Rescind(returned.framework, id),
            ));
        }
        self.recover(returned, Duration::ZERO);
    }

    /// The first step: the offers are checked and removed.
    pub(super) fn accept(&mut self, framework: FrameworkId, call: Call) {
        let Call::Accept { offers, .. } = &call else {
            return;
        };
        let source = |id: &OfferId| {
            self.master
                .offers
                .get(id)
                .filter(|offer| offer.framework == framework)
                .map(|offer| (offer.agent, offer.role))
        };
        let first = offers.first().and_then(source);
        let invalid = offers
            .iter()
            .copied()
            .find(|id| first.is_none() || source(id) != first);
        self.effects.report(match invalid {
            Some(offer) => Fact::StaleOffer { call: &call, offer },
            None => Fact::CallProcessed {
                framework,
                call: &call,
                agent: first.map(|(agent, _)| agent),
            },
        });
        let Call::Accept {
            offers,
            tasks,
            refuse,
        } = call
        else {
            return;
        };
        if invalid.is_some() {
            offers
                .into_iter()
                .for_each(|offer| self.rescind_offer(offer, OfferFate::Discarded));
            let state = self.state_for_framework(framework, TaskState::Dropped);
            return tasks.iter().for_each(|task| {
                self.reject_task(task.id, task.agent, state, Reason::InvalidOffers)
            });
        }
        let fate = if tasks.is_empty() {
            OfferFate::Declined
        } else {
            OfferFate::Accepted
        };
        let offered = offers
            .into_iter()
            .filter_map(|offer| self.end_offer(offer, fate))
            .reduce(|mut sum, next| {
                sum.resources += &next.resources;
                sum
            });
        if self.master.tasks.len() + self.master.pending.len() + tasks.len()
            >= crate::protocol::MAX_TASKS
        {
            self.effects.too_many = Some("tasks alive");
        } else if let Some(offered) = offered {
            tasks
                .iter()
                .for_each(|task| self.master.pending.insert(task.id, task.agent));
            self.effects.send(Message::Master(ToMaster::FinishAccept {
                offered: Box::new(offered),
                tasks,
                removals_seen: self.master.agents_removed,
                refuse: refuse.unwrap_or(Call::DEFAULT_REFUSAL),
            }));
        }
    }
}
