//! Offers: made, declined and taken back.

use std::rc::Rc;

use super::{Master, MasterContext};
use crate::protocol::{
    Call, Fact, Grant, MasterTimer, Offer, OfferFate, Timer, ToAllocator, ToDriver,
};
use crate::units::{AgentId, Duration, FrameworkId, OfferId, SerialMap};

/// Whether a call can use the offers that it names.
#[derive(Clone, Copy)]
pub enum OfferCheck {
    /// It names none.
    NoOffers,
    /// It can use them all, and they are of this agent.
    Valid(AgentId),
    /// This is the first that it cannot use.
    Stale(OfferId),
}

impl OfferCheck {
    pub fn is_stale(self) -> bool {
        matches!(self, Self::Stale(_))
    }

    /// The agent of the offers, if they are valid.
    pub fn agent(self) -> Option<AgentId> {
        match self {
            Self::Valid(agent) => Some(agent),
            Self::NoOffers | Self::Stale(_) => None,
        }
    }
}

impl Master {
    /// The outstanding offers.
    pub fn offers(&self) -> &SerialMap<OfferId, Offer> {
        &self.offers
    }

    /// The outstanding offers of one agent.
    pub fn offered_on(&self, agent: AgentId) -> impl Iterator<Item = &Offer> {
        self.agent(agent).offers.iter().map(|id| &self.offers[id])
    }

    /// The ids of one framework's outstanding offers, in order.
    fn offers_of(&self, framework: FrameworkId) -> Vec<OfferId> {
        let own = self
            .offers
            .matching(|_, offer| offer.framework == framework);
        own.map(|(id, _)| id).collect()
    }

    /// Checks the offers that a framework's call names.
    pub(super) fn check_offers(&self, framework: FrameworkId, call: &Call) -> OfferCheck {
        match call {
            Call::Accept { offers, .. } => self.check_accepted_offers(framework, offers),
            Call::Decline { offer: id, .. } => match self.offers.get(id) {
                Some(offer) => OfferCheck::Valid(offer.agent),
                None => OfferCheck::Stale(*id),
            },
            Call::Kill { .. }
            | Call::Acknowledge(_)
            | Call::Reconcile(_)
            | Call::Revive
            | Call::Suppress
            | Call::Teardown => OfferCheck::NoOffers,
        }
    }

    /// The offers of an ACCEPT must all be outstanding, be the framework's own, and be of one agent
    /// and one role.
    fn check_accepted_offers(&self, framework: FrameworkId, offers: &[OfferId]) -> OfferCheck {
        let mut first: Option<&Offer> = None;
        for &id in offers {
            let Some(offer) = self.offers.get(&id) else {
                return OfferCheck::Stale(id);
            };
            let first = first.get_or_insert(offer);
            if offer.framework != framework
                || offer.agent != first.agent
                || offer.role != first.role
            {
                return OfferCheck::Stale(id);
            }
        }
        first.map_or(OfferCheck::NoOffers, |first| OfferCheck::Valid(first.agent))
    }
}

impl MasterContext<'_, '_> {
    /// Turns the grants of one allocation into offers, with one message for each framework. The
    /// grants come grouped by framework. Follows `Master::offer`.
    ///
    /// The allocator may be a step behind. A grant to a framework that has disconnected, or on an
    /// agent that may no longer be offered, goes straight back to it.
    pub(super) fn make_offers(&mut self, mut grants: Vec<Grant>, removals_seen: u64) {
        self.spend_on_items(grants.len());
        grants.retain(|grant| !self.master.was_removed_since(grant.agent, removals_seen));
        let mut grants = grants.into_iter().peekable();
        while let Some(&Grant { framework, .. }) = grants.peek() {
            let mut offers = Vec::new();
            while let Some(grant) = grants.next_if(|grant| grant.framework == framework) {
                if self.master.is_connected(framework) && self.master.is_active(grant.agent) {
                    offers.push(self.add_offer(grant));
                } else {
                    self.recover(grant, Duration::ZERO);
                }
            }
            if !offers.is_empty() {
                self.send_offers(framework, offers);
            }
        }
    }

    /// Records an offer as outstanding, and returns the copy for its framework.
    fn add_offer(&mut self, grant: Grant) -> Offer {
        let description = self.master.agent(grant.agent).description();
        debug_assert!(
            description.total.contains(&grant.resources),
            "more is offered than the agent has: {grant:?}"
        );
        let offer = Offer {
            id: OfferId(self.master.registry.offers_made),
            framework: grant.framework,
            agent: grant.agent,
            role: grant.role,
            resources: grant.resources,
            agent_info: Rc::clone(&description.info),
            made_at: self.effects.now,
        };
        self.master.registry.offers_made += 1;
        self.master.offers.insert(offer.id, offer.clone());
        self.master.agent_mut(offer.agent).offers.push(offer.id);
        if let Some(timeout) = self.config.master.offer_timeout {
            let timer = MasterTimer::OfferTimeout(offer.id);
            self.effects.set_timer(timeout, Timer::Master(timer));
        }
        offer
    }

    fn send_offers(&mut self, framework: FrameworkId, offers: Vec<Offer>) {
        self.master.framework_mut(framework).counters.offers_sent += offers.len() as u64;
        self.effects.report(Fact::OffersSent {
            framework,
            offers: &offers,
        });
        self.send_to_driver(framework.scheduler, ToDriver::Offers(framework, offers));
    }

    /// Ends an offer and returns what it held, if it was still outstanding. The caller must book or
    /// [recover](Self::recover) that. Follows `Master::_removeOffer`.
    #[must_use]
    pub(super) fn remove_offer(&mut self, id: OfferId, fate: OfferFate) -> Option<Grant> {
        let offer = self.master.offers.remove(&id)?;
        let agent = self.master.agent_mut(offer.agent);
        agent.offers.retain(|other| *other != id);
        let framework = self.master.framework_mut(offer.framework);
        framework.counters.count_ended_offer(fate);
        self.effects.report(Fact::OfferEnded {
            offer: &offer,
            fate,
        });
        Some(offer.into_grant())
    }

    /// Follows `Master::decline`. A stale offer is ignored, so its filter is never set.
    pub(super) fn decline(&mut self, id: OfferId, refuse: Duration) {
        if let Some(grant) = self.remove_offer(id, OfferFate::Declined) {
            self.recover(grant, refuse);
        }
    }

    /// Takes an offer back and tells its framework. Follows `Master::rescindOffer`.
    ///
    /// No filter is set, so the resources can be offered again at the next allocation.
    pub(super) fn rescind_offer(&mut self, id: OfferId) {
        let Some(grant) = self.remove_offer(id, OfferFate::Rescinded) else {
            return;
        };
        let framework = grant.framework;
        self.send_to_driver(framework.scheduler, ToDriver::Rescind(framework, id));
        self.recover(grant, Duration::ZERO);
    }

    /// Takes an offer back without telling its framework, and sets no filter. Follows
    /// `Master::discardOffer`.
    pub(super) fn discard_offer(&mut self, id: OfferId) {
        if let Some(grant) = self.remove_offer(id, OfferFate::Discarded) {
            self.recover(grant, Duration::ZERO);
        }
    }

    pub(super) fn rescind_offers_of(&mut self, framework: FrameworkId) {
        for offer in self.master.offers_of(framework) {
            self.rescind_offer(offer);
        }
    }

    pub(super) fn discard_offers_of(&mut self, framework: FrameworkId) {
        for offer in self.master.offers_of(framework) {
            self.discard_offer(offer);
        }
    }

    /// Gives resources back to the allocator, which does not offer them to the same framework for
    /// the time `refuse`. Zero sets no filter.
    pub(super) fn recover(&mut self, grant: Grant, refuse: Duration) {
        debug_assert!(
            self.master
                .agent(grant.agent)
                .description()
                .total
                .contains(&grant.resources),
            "more is recovered than the agent has: {grant:?}"
        );
        if !grant.resources.is_empty() {
            self.send_to_allocator(ToAllocator::Recover {
                returned: Box::new(grant),
                refuse,
            });
        }
    }
}
