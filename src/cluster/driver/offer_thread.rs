//! Offers, considered in the callback itself or by a thread beside the driver.

use std::collections::BTreeMap;

use super::DriverContext;
use crate::protocol::{Fact, Offer, ProcessTimer};
use crate::units::OfferId;

/// The thread takes this many offers from its queue at a time.
const BATCH: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct OfferThread {
    queued: BTreeMap<OfferId, Offer>,
    /// Set while it is busy.
    batch: Option<Vec<Offer>>,
}

impl OfferThread {
    pub fn clear(&mut self) {
        self.queued.clear();
        self.batch.iter_mut().for_each(Vec::clear);
    }
}

impl DriverContext<'_, '_> {
    pub(super) fn receive_offers(&mut self, offers: Vec<Offer>) {
        if self.spec.offer_thread {
            self.effects.spend(self.spec.time_per_update);
            self.driver
                .offer_thread
                .queued
                .extend(offers.into_iter().map(|offer| (offer.id, offer)));
            self.take_batch();
        } else {
            self.effects
                .spend(self.spec.time_per_offer * offers.len() as u64);
            self.consider(offers);
        }
    }

    /// Without a thread, the offer has been considered already, however soon the rescind followed it.
    pub(super) fn rescind(&mut self, offer: OfferId) {
        self.effects.spend(self.spec.time_per_update);
        self.driver.offer_thread.queued.remove(&offer);
        self.callback(|scheduler, cx| scheduler.rescinded(offer, cx));
    }

    pub(super) fn offers_considered(&mut self) {
        if let Some(offers) = self
            .driver
            .offer_thread
            .batch
            .take()
            .filter(|offers| !offers.is_empty())
        {
            self.consider(offers);
        }
        self.take_batch();
    }

    fn consider(&mut self, offers: Vec<Offer>) {
        self.effects.report(Fact::OffersConsidered {
            scheduler: self.driver.id,
            count: offers.len(),
        });
        self.callback(|scheduler, cx| scheduler.offers(offers, cx));
    }

    fn take_batch(&mut self) {
        let thread = &mut self.driver.offer_thread;
        if thread.batch.is_none() && !thread.queued.is_empty() {
            let batch: Vec<Offer> = std::iter::from_fn(|| thread.queued.pop_first())
                .take(BATCH)
                .map(|(_, offer)| offer)
                .collect();
            let takes = self.spec.time_per_offer * batch.len() as u64;
            thread.batch = Some(batch);
            self.set_timer(takes, ProcessTimer::OffersConsidered);
        }
    }
}
