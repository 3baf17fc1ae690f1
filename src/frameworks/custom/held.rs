//! The offers that a custom scheduler has in hand, and which of them a pass of matching must see.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::ops::Index;

use super::matching::tasks_to_place;
use super::pool::with_executor;
use crate::frameworks::TimerId;
use crate::frameworks::common::jobs::{ActiveJob, JobQueue};
use crate::model::{CustomSpec, Placement};
use crate::protocol::Offer;
use crate::units::{AgentId, IdMap, OfferId, Quantities, ResourceRequest, distinct};

/// The offers that have been neither used nor declined.
///
/// A scheduler may hold an offer of every agent, and looks at its offers whenever a job or an offer
/// arrives. To keep that from costing a walk over all of them, those that have gone unused once
/// are *on hold*, and are indexed.
#[derive(Clone, Debug, Default)]
pub struct HeldOffers {
    all: IdMap<OfferId, Offer>,
    /// Those that have arrived since the last pass of matching.
    fresh: Vec<OfferId>,
    /// Each offer on hold, with the timer that ends its hold.
    on_hold: BTreeMap<OfferId, TimerId>,
    on_hold_by_agent: BTreeSet<(AgentId, OfferId)>,
    /// What the offers on hold add up to.
    total_on_hold: Quantities,
}

/// How many offers the waiting work can use at most, and what each must have room for.
struct Appetite {
    offers: u64,
    needs: Vec<ResourceRequest>,
}

impl HeldOffers {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn get(&self, id: OfferId) -> Option<&Offer> {
        self.all.get(&id)
    }

    /// Any one of them.
    pub fn any(&self) -> Option<&Offer> {
        self.all.unordered().next().map(|(_, offer)| offer)
    }

    /// Their ids, oldest first.
    pub fn ids(&self) -> Vec<OfferId> {
        self.all.ids(|_| true)
    }

    /// All of them, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Offer> {
        self.all.values()
    }

    /// Takes in a batch of offers. Whoever decides is shown them at once.
    pub fn receive(&mut self, offers: Vec<Offer>) {
        self.fresh.clear();
        for offer in offers {
            self.fresh.push(offer.id);
            self.all.insert(offer.id, offer);
        }
    }

    pub fn is_on_hold(&self, id: OfferId) -> bool {
        self.on_hold.contains_key(&id)
    }

    pub fn start_hold(&mut self, id: OfferId, timer: TimerId) {
        let offer = &self.all[&id];
        self.on_hold.insert(id, timer);
        self.on_hold_by_agent.insert((offer.agent, id));
        self.total_on_hold += &offer.resources.quantities();
    }

    /// Takes an offer off hold, if it is on hold, and returns the timer to cancel.
    pub fn end_hold(&mut self, id: OfferId) -> Option<TimerId> {
        let timer = self.on_hold.remove(&id)?;
        let offer = &self.all[&id];
        self.on_hold_by_agent.remove(&(offer.agent, id));
        self.total_on_hold -= &offer.resources.quantities();
        Some(timer)
    }

    /// Drops an offer, and returns the timer to cancel if it was on hold.
    pub fn remove(&mut self, id: OfferId) -> Option<TimerId> {
        let timer = self.end_hold(id);
        self.all.remove(&id);
        timer
    }

    /// The offers for a pass of matching, oldest first. Any that is left out is on hold, and would
    /// be left alone by the pass.
    pub fn for_matching(&mut self, queue: &JobQueue, spec: &CustomSpec) -> Vec<&Offer> {
        let fresh = mem::take(&mut self.fresh);
        match self.shortlist(&fresh, queue, spec) {
            Some(ids) => ids.iter().map(|id| &self[id]).collect(),
            None => self.iter().collect(),
        }
    }

    /// Tasks go to the oldest offers with room. So if the oldest few have room for every waiting
    /// task on an agent of its own, no later one on hold is ever looked at.
    fn shortlist(
        &self,
        fresh: &[OfferId],
        queue: &JobQueue,
        spec: &CustomSpec,
    ) -> Option<Vec<OfferId>> {
        if self.on_hold.is_empty() {
            return None;
        }
        let are_others_on_hold = self.on_hold.len() + fresh.len() == self.all.len()
            && fresh
                .iter()
                .all(|id| self.all.contains_key(id) && !self.is_on_hold(*id));
        if !are_others_on_hold {
            return None;
        }
        let appetite = self.appetite(fresh, queue, spec)?;
        let mut agents: Vec<AgentId> = fresh.iter().map(|id| self[id].agent).collect();
        let mut agents_with_room = BTreeSet::new();
        for offer in self.on_hold.keys().map(|id| &self[id]) {
            if agents_with_room.len() as u64 == appetite.offers {
                break;
            }
            agents.push(offer.agent);
            if appetite
                .needs
                .iter()
                .all(|need| offer.resources.fits(need).is_ok())
            {
                agents_with_room.insert(offer.agent);
            }
        }

        // An agent's offers may be merged, so they are taken all together or not at all.
        let of_agent = |agent| {
            self.on_hold_by_agent
                .range((agent, OfferId(0))..=(agent, OfferId(u64::MAX)))
        };
        let on_hold = distinct(agents)
            .into_iter()
            .flat_map(of_agent)
            .map(|(_, id)| *id);
        Some(distinct(on_hold.chain(fresh.iter().copied())))
    }

    /// This is `None` if some waiting task might choose a later offer over an earlier one.
    fn appetite(&self, fresh: &[OfferId], queue: &JobQueue, spec: &CustomSpec) -> Option<Appetite> {
        let mut total = self.total_on_hold.clone();
        for id in fresh {
            total += &self[id].resources.quantities();
        }
        let mut appetite = Appetite {
            offers: 0,
            needs: Vec::new(),
        };
        for (_, job) in queue.runnable() {
            if !job.work().takes_any_agent() || spec.placement == Placement::BestFit {
                return None;
            }
            // A gang that cannot fit takes nothing, and one offer with room shows it that.
            appetite.offers += if is_gang_too_large(job, &total) {
                1
            } else {
                job.waiting()
            };
            if appetite.offers >= self.on_hold.len() as u64 {
                return None;
            }
            let need = with_executor(&job.stage().need, spec.shared_executor.as_ref());
            if !appetite.needs.contains(&need) {
                appetite.needs.push(need.into_owned());
            }
        }
        Some(appetite)
    }
}

impl Index<&OfferId> for HeldOffers {
    type Output = Offer;

    fn index(&self, id: &OfferId) -> &Offer {
        &self.all[id]
    }
}

fn is_gang_too_large(job: &ActiveJob, total: &Quantities) -> bool {
    let tasks = tasks_to_place(job) as u64;
    let mut needs = job.stage().need.scalars.iter();
    job.work().gang
        && needs.any(|(kind, each)| {
            each.thousandths().saturating_mul(tasks) > total.get(kind).thousandths()
        })
}
