//! Each framework's totals, and the facts about its subscription, offers and demand.

use std::collections::BTreeMap;
use std::mem;

use super::Ledger;
use crate::protocol::{DeclineReason, Fact, Offer, OfferFate};
use crate::units::{Quantities, ResourceRequest, SchedulerId, Time};

/// What has happened to one framework, across all its registrations.
///
/// The fields come in groups: subscription, offers, answers to offers, demand, tasks, resources.
#[derive(Clone, Debug, Default)]
pub struct FrameworkTotals {
    // Subscription.
    /// How many SUBSCRIBE calls its drivers have sent.
    pub subscribes: u64,
    pub subscribe_attempts: SubscribeAttempts,
    /// Whether its process has stopped. It may have stored its queue, but can take no offer.
    pub is_down: bool,

    // Offers. Each one that was sent has met one of the four fates, or is outstanding.
    /// How many offers the master has sent it.
    pub offers: u64,
    /// How many offers it has accepted.
    pub accepted: u64,
    /// How many offers it has declined.
    pub declined: u64,
    /// How many offers the master has taken back and told it of.
    pub rescinded: u64,
    /// How many offers the master has taken back without a word.
    pub discarded: u64,
    /// How many offers are waiting for its answer.
    pub outstanding: u64,
    /// How many of the outstanding offers were made at each time.
    outstanding_by_time: BTreeMap<Time, u64>,
    /// When the master last sent it an offer.
    pub last_offer: Option<Time>,
    /// How many of its filters were in force at the last periodic allocation.
    pub filters: u64,

    // What its scheduler has made of the offers.
    pub last_response: OfferResponse,
    /// Why it last left an offer unused.
    pub last_refusal: Option<DeclineReason>,
    /// When it last turned down an offer that had some, but not enough, of what it needs.
    pub last_undersized_offer: Option<Time>,

    // Demand, as its scheduler last reported it.
    /// How many pieces of work are in its queue.
    pub waiting: u64,
    /// When its queue last stopped being empty.
    pub waiting_since: Time,
    /// What it would ask of Mesos for its next task.
    pub next_need: Option<ResourceRequest>,
    /// How many such tasks it would launch if it could.
    pub wanted: u64,
    /// How many agents it refuses because its executors have failed on them.
    pub barred_agents: u64,
    /// How many pieces of its work have finished.
    pub work_finished: u64,

    // Tasks. Each is counted under the first ending that it is given, whether true or declared.
    /// How many tasks its scheduler has decided to launch.
    pub launched: u64,
    /// When it last decided to launch one.
    pub last_launch: Time,
    /// How many tasks are running, other than those that have been declared over.
    pub running: u64,
    /// How many tasks have ended as `TASK_FINISHED`.
    pub finished: u64,
    /// How many tasks have ended as `TASK_FAILED` or `TASK_ERROR`.
    pub failed: u64,
    /// How many tasks have ended as `TASK_KILLED`.
    pub killed: u64,
    /// How many tasks have ended in any other way.
    pub lost: u64,
    /// How many tasks its scheduler counts as alive.
    pub believed: u64,
    /// How many of the tasks that it counts as alive have in truth ended.
    pub ghosts: u64,
    /// How many of its tasks are on an agent although it does not count them.
    pub strays: u64,
    /// How many of its executors are alive.
    pub executors: u64,
    /// How many status updates agents have sent again, for want of an acknowledgement.
    pub updates_resent: u64,

    // Resources.
    /// What the master has booked to its tasks and executors.
    pub used: Quantities,
    /// What is in its outstanding offers.
    pub offered: Quantities,
}

/// What a scheduler made of the last batch of offers that it was given.
#[derive(Clone, Debug, Default)]
pub struct OfferResponse {
    /// When it was given the batch.
    pub at: Time,
    /// How many offers the batch had.
    pub offers: usize,
    /// How many tasks it has launched since.
    pub tasks: u64,
    pub refusals: Vec<Refusals>,
}

/// The offers of a batch that were left unused for one kind of reason.
#[derive(Clone, Copy, Debug)]
pub struct Refusals {
    /// The reason for the first of them.
    pub example: DeclineReason,
    pub count: u64,
}

/// A driver's latest series of SUBSCRIBE calls with no reply between them.
#[derive(Clone, Copy, Debug, Default)]
pub struct SubscribeAttempts {
    pub first: Time,
    pub last: Time,
    pub count: u64,
    is_answered: bool,
}

impl FrameworkTotals {
    /// When the oldest of its outstanding offers was made.
    pub fn oldest_offer(&self) -> Option<Time> {
        self.outstanding_by_time.keys().next().copied()
    }

    /// Since when it has had work waiting and no offer.
    pub fn unserved_since(&self) -> Time {
        self.waiting_since.max(self.last_offer.unwrap_or_default())
    }

    fn subscribe_sent(&mut self, now: Time) {
        self.subscribes += 1;
        let attempts = &mut self.subscribe_attempts;
        if attempts.is_answered || attempts.count == 0 {
            *attempts = SubscribeAttempts {
                first: now,
                ..SubscribeAttempts::default()
            };
        }
        attempts.count += 1;
        attempts.last = now;
    }

    fn offer_refused(&mut self, why: DeclineReason, now: Time) {
        self.last_refusal = Some(why);
        if let DeclineReason::TooSmall(shortfall) = why
            && !shortfall.offered.is_zero()
        {
            self.last_undersized_offer = Some(now);
        }
        let kind = mem::discriminant(&why);
        for refusals in &mut self.last_response.refusals {
            if mem::discriminant(&refusals.example) == kind {
                refusals.count += 1;
                return;
            }
        }
        self.last_response.refusals.push(Refusals {
            example: why,
            count: 1,
        });
    }
}

impl Ledger {
    /// Applies a fact about a framework, and returns whether it was one.
    #[inline]
    pub(super) fn apply_framework_fact(&mut self, fact: &Fact<'_>) -> bool {
        let now = self.now;
        match *fact {
            Fact::SubscribeSent(scheduler) => self.framework_mut(scheduler).subscribe_sent(now),
            Fact::DriverRegistered(framework) => {
                let totals = self.framework_mut(framework.scheduler);
                totals.subscribe_attempts.is_answered = true;
            }
            Fact::OffersSent { framework, offers } => self.offers_sent(framework.scheduler, offers),
            Fact::OfferEnded { offer, fate } => self.offer_ended(offer, fate),
            Fact::OffersConsidered { scheduler, count } => {
                self.framework_mut(scheduler).last_response = OfferResponse {
                    at: now,
                    offers: count,
                    ..OfferResponse::default()
                };
            }
            Fact::OfferRefused { scheduler, why } => {
                self.framework_mut(scheduler).offer_refused(why, now);
            }
            Fact::FiltersCounted(counts) => {
                for (totals, &count) in self.frameworks.iter_mut().zip(counts) {
                    totals.filters = count;
                }
            }
            Fact::Demand {
                scheduler,
                waiting,
                next,
                wanted,
                barred_agents,
                is_down,
            } => {
                let totals = self.framework_mut(scheduler);
                if totals.waiting == 0 {
                    totals.waiting_since = now;
                }
                totals.waiting = waiting;
                totals.next_need = next.cloned();
                totals.wanted = wanted;
                totals.barred_agents = barred_agents;
                totals.is_down = is_down;
            }
            Fact::WorkFinished { scheduler, .. } => {
                self.framework_mut(scheduler).work_finished += 1;
            }
            Fact::UpdateSent {
                update,
                is_retry: true,
            } => {
                let scheduler = update.task.framework.scheduler;
                self.framework_mut(scheduler).updates_resent += 1;
            }
            _ => return false,
        }
        true
    }

    fn offers_sent(&mut self, scheduler: SchedulerId, offers: &[Offer]) {
        let totals = &mut self.frameworks[scheduler.index()];
        let count = offers.len() as u64;
        totals.offers += count;
        totals.outstanding += count;
        *totals.outstanding_by_time.entry(self.now).or_default() += count;
        totals.last_offer = Some(self.now);
        self.last_offer = Some(self.now);
        for offer in offers {
            let amounts = offer.resources.quantities();
            totals.offered += &amounts;
            self.offered += &amounts;
            self.ports.offered += offer.resources.port_count();
        }
    }

    fn offer_ended(&mut self, offer: &Offer, fate: OfferFate) {
        let totals = &mut self.frameworks[offer.framework.scheduler.index()];
        totals.outstanding -= 1;
        match totals.outstanding_by_time.get_mut(&offer.made_at) {
            Some(count) if *count > 1 => *count -= 1,
            _ => {
                totals.outstanding_by_time.remove(&offer.made_at);
            }
        }
        match fate {
            OfferFate::Accepted => totals.accepted += 1,
            OfferFate::Declined => totals.declined += 1,
            OfferFate::Rescinded => totals.rescinded += 1,
            OfferFate::Discarded => totals.discarded += 1,
        }
        let amounts = offer.resources.quantities();
        totals.offered -= &amounts;
        self.offered -= &amounts;
        self.ports.offered -= offer.resources.port_count();
    }
}
