//! Each framework's totals, and the facts about its subscription, offers and demand.

use std::collections::BTreeMap;
use std::mem;

use super::{DoomedLaunches, Ledger, WorkTotals, WorkloadTotals};
use crate::model::FrameworkSpec;
use crate::protocol::{Call, DeclineReason, Fact, Offer, OfferFate};
use crate::units::{
    AgentId, Duration, Quantities, ResourceRequest, SchedulerId, Time, WorkloadIndex,
};

/// What has happened to one framework, across all its registrations.
///
/// The fields come in groups: subscription, offers, answers to offers, demand, and work.
#[derive(Clone, Debug, Default)]
pub struct FrameworkTotals {
    pub doomed_launches: Option<DoomedLaunches>,
    /// How many of a player's decisions it has carried out, and whether the player is in control.
    pub decisions_made: usize,
    pub is_played_by_hand: bool,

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
    /// How long the last of its offers to end had been outstanding.
    pub last_offer_age: Duration,
    /// What is in its outstanding offers.
    pub offered: Quantities,
    /// The last offer that was too small for its next task although the agent had room for that.
    /// This is kept only in a cluster that has quota.
    pub last_cut_offer: Option<CutOffer>,
    /// For how long it refused the last offer that it declined.
    pub last_decline_filter: Option<Duration>,
    /// When the master last acted on a REVIVE of its.
    pub last_revive: Option<Time>,
    /// How many of its filters were in force at the last periodic allocation.
    pub filters: u64,

    // What its scheduler has made of the offers.
    pub last_response: OfferResponse,
    /// When it last turned down an offer that had some, but not enough, of what it needs.
    pub last_undersized_offer: Option<Time>,

    // Demand, as its scheduler last reported it.
    /// When its queue last stopped being empty.
    pub waiting_since: Time,
    /// What it would ask of Mesos for its next task.
    pub next_need: Option<ResourceRequest>,
    /// How many such tasks it would launch if it could.
    pub wanted: u64,
    /// How many agents it refuses because its executors have failed on them.
    pub barred_agents: u64,
    // Work.
    /// The totals of all its work and all its tasks.
    pub work: WorkTotals,
    /// Indexed by [`WorkloadIndex`].
    pub workloads: Vec<WorkloadTotals>,
    /// How many of its executors are alive.
    pub executors: u64,
    /// How many status updates agents have sent again, for want of an acknowledgement.
    pub updates_resent: u64,
}

/// An offer that had less than was unused on its agent.
#[derive(Clone, Debug)]
pub struct CutOffer {
    pub at: Time,
    pub agent: AgentId,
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
    pub(super) fn new(spec: &FrameworkSpec) -> Self {
        let indices = (0..spec.workload_count()).map(WorkloadIndex::at);
        let workloads = indices.map(|index| WorkloadTotals::new(spec.workload(index)));
        Self {
            workloads: workloads.collect(),
            ..Self::default()
        }
    }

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
            Fact::HandPlayed {
                scheduler,
                decisions_made,
                is_playing,
            } => {
                let totals = self.framework_mut(scheduler);
                totals.decisions_made = decisions_made;
                totals.is_played_by_hand = is_playing;
            }
            Fact::Printed { scheduler, text } => self.printed.add(now, scheduler, text),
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
                debug_assert_eq!(totals.work.waiting, waiting, "some work went unreported");
                totals.next_need = next.cloned();
                totals.wanted = wanted;
                totals.barred_agents = barred_agents;
                totals.is_down = is_down;
            }
            Fact::CallProcessed {
                framework,
                call: Call::Decline { refuse, .. },
                ..
            } => {
                let filter = refuse.unwrap_or(Call::DEFAULT_REFUSAL);
                self.framework_mut(framework.scheduler).last_decline_filter = Some(filter);
            }
            Fact::CallProcessed {
                framework,
                call: Call::Revive,
                ..
            } => self.framework_mut(framework.scheduler).last_revive = Some(now),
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
        if !self.roles.is_empty()
            && let Some(cut) = self.find_cut_offer(scheduler, offers)
        {
            self.framework_mut(scheduler).last_cut_offer = Some(cut);
        }
    }

    fn find_cut_offer(&self, scheduler: SchedulerId, offers: &[Offer]) -> Option<CutOffer> {
        let need = &self.framework(scheduler).next_need.as_ref()?.scalars;
        offers.iter().find_map(|offer| {
            let offered = offer.resources.quantities();
            if offered.contains(need) || !self.unused_on(offer.agent).quantities().contains(need) {
                return None;
            }
            Some(CutOffer {
                at: self.now,
                agent: offer.agent,
                offered,
            })
        })
    }

    fn offer_ended(&mut self, offer: &Offer, fate: OfferFate) {
        let totals = &mut self.frameworks[offer.framework.scheduler.index()];
        totals.outstanding -= 1;
        totals.last_offer_age = self.now - offer.made_at;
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
