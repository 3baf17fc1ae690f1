//! Offers and rescinds on their way to the scheduler.
//!
//! Most schedulers consider offers in the callback itself, which keeps the driver's mailbox waiting
//! meanwhile. One with `offer_thread` set only queues them there, for a thread beside the driver.

use std::collections::BTreeMap;

use super::DriverContext;
use crate::frameworks::SchedulerEvent;
use crate::protocol::{Fact, Offer, ProcessTimer};
use crate::units::OfferId;

/// The thread takes at most this many offers from its queue at a time.
const MAX_BATCH: usize = 100;

/// A thread that considers offers while the driver goes on with its mailbox.
///
/// Its work is a timer. It takes a batch from its queue, and the scheduler is given that batch when
/// the time to consider it has passed.
#[derive(Clone, Debug, Default)]
pub struct OfferThread {
    queue: BTreeMap<OfferId, Offer>,
    /// The offers that it is considering. This is set for as long as its timer is pending.
    batch: Option<Vec<Offer>>,
}

impl OfferThread {
    /// Drops every offer. A busy thread stays busy until its timer fires.
    pub fn discard_offers(&mut self) {
        self.queue.clear();
        if let Some(batch) = &mut self.batch {
            batch.clear();
        }
    }
}

impl DriverContext<'_, '_> {
    /// Follows `SchedulerProcess::resourceOffers`.
    pub(super) fn resource_offers(&mut self, offers: Vec<Offer>) {
        if self.spec.offer_thread {
            self.effects.spend(self.spec.time_per_update);
            for offer in offers {
                self.driver.offer_thread.queue.insert(offer.id, offer);
            }
            self.start_offer_batch();
        } else {
            self.effects
                .spend(self.spec.time_per_offer * offers.len() as u64);
            self.consider_offers(offers);
        }
    }

    /// Follows `SchedulerProcess::rescindOffer`. Only a thread's queue can spare the scheduler the
    /// offer. Without one it has been considered already, however soon the rescind followed it.
    pub(super) fn rescind_offer(&mut self, offer: OfferId) {
        self.effects.spend(self.spec.time_per_update);
        self.driver.offer_thread.queue.remove(&offer);
        self.notify(SchedulerEvent::OfferRescinded(offer));
    }

    /// Has the thread take its oldest offers, if it is free and has any.
    fn start_offer_batch(&mut self) {
        let thread = &mut self.driver.offer_thread;
        if thread.batch.is_some() || thread.queue.is_empty() {
            return;
        }
        let mut batch = Vec::new();
        while batch.len() < MAX_BATCH
            && let Some((_, offer)) = thread.queue.pop_first()
        {
            batch.push(offer);
        }
        let busy_for = self.spec.time_per_offer * batch.len() as u64;
        thread.batch = Some(batch);
        self.set_timer(busy_for, ProcessTimer::OffersConsidered);
    }

    pub(super) fn finish_offer_batch(&mut self) {
        if let Some(offers) = self.driver.offer_thread.batch.take()
            && !offers.is_empty()
        {
            self.consider_offers(offers);
        }
        self.start_offer_batch();
    }

    fn consider_offers(&mut self, offers: Vec<Offer>) {
        self.effects.report(Fact::OffersConsidered {
            scheduler: self.driver.id,
            count: offers.len(),
        });
        self.notify(SchedulerEvent::Offers(offers));
    }
}
