//! A fingerprint of what happened in a run.

use std::fmt;

use twox_hash::XxHash64;

use crate::protocol::{Fact, Observer, Offer, OfferFate, TaskState};
use crate::scenario::Scenario;
use crate::units::{AgentId, Resources, TaskId, Time, stable_hash};

/// Tells a new offer from an offer's end, which is tagged with the hash of its fate.
const OFFER_MADE: u64 = 0;

/// A hash of every offer, its fate and every change of a task's state, with their times.
///
/// Names stand in for ids, and the hashes of the facts are added up, so neither internal numbering
/// nor the order of simultaneous facts can change the digest. It displays as 16 hex digits.
///
/// Shared links carry digests, so what is hashed, and how, must never change.
#[derive(Clone, Debug)]
pub struct Digest {
    sum: u64,
    // These hold the hash of each name, by id.
    agent_names: Vec<u64>,
    framework_names: Vec<u64>,
    resource_names: Vec<u64>,
    role_names: Vec<u64>,
    state_names: Vec<u64>,
}

impl Digest {
    /// Returns the digest of a run in which nothing has happened yet.
    pub fn new(scenario: &Scenario) -> Self {
        let catalog = &scenario.catalog;
        Self {
            sum: 0,
            agent_names: scenario
                .agents
                .iter()
                .map(|agent| stable_hash(&agent.name))
                .collect(),
            framework_names: scenario
                .frameworks
                .iter()
                .map(|framework| stable_hash(&framework.name))
                .collect(),
            resource_names: catalog
                .kinds()
                .map(|kind| stable_hash(catalog.kind_name(kind)))
                .collect(),
            role_names: catalog
                .roles()
                .map(|role| stable_hash(catalog.role_name(role)))
                .collect(),
            state_names: TaskState::NAMES.iter().copied().map(stable_hash).collect(),
        }
    }

    fn add(&mut self, words: [u64; 6]) {
        self.sum = self.sum.wrapping_add(hash(words));
    }

    fn add_offer(&mut self, now: Time, offer: &Offer, tag: u64, detail: u64) {
        let framework = self.framework_names[offer.framework.scheduler.index()];
        let agent = self.agent_names[offer.agent.index()];
        let role = self.role_names[offer.role.index()];
        self.add([now.nanos(), framework, agent, role, tag, detail]);
    }

    #[inline(never)]
    fn add_new_offers(&mut self, now: Time, offers: &[Offer]) {
        for offer in offers {
            let resources = self.hash_resources(&offer.resources);
            self.add_offer(now, offer, OFFER_MADE, resources);
        }
    }

    #[inline(never)]
    fn add_ended_offer(&mut self, now: Time, offer: &Offer, fate: OfferFate) {
        self.add_offer(now, offer, stable_hash(fate.name()), offer.made_at.nanos());
    }

    #[inline(never)]
    fn add_task_state(&mut self, now: Time, task: TaskId, agent: AgentId, state: TaskState) {
        let framework = self.framework_names[task.framework.scheduler.index()];
        let agent = self.agent_names[agent.index()];
        let state = self.state_names[state as usize];
        self.add([now.nanos(), framework, agent, task.number, state, 0]);
    }

    /// Adds up a hash for each scalar and each range of ports, so that their order does not count.
    fn hash_resources(&self, resources: &Resources) -> u64 {
        let mut sum: u64 = 0;
        for (role, portion) in resources.by_reservation() {
            let role = self.role_names[role.index()];
            for (kind, amount) in portion.scalars.iter() {
                let name = self.resource_names[kind.0];
                sum = sum.wrapping_add(hash([role, name, amount.thousandths()]));
            }
            for &(first, last) in portion.ports.ranges() {
                sum = sum.wrapping_add(hash([role, first.into(), last.into()]));
            }
        }
        sum
    }
}

fn hash<const N: usize>(words: [u64; N]) -> u64 {
    XxHash64::oneshot(0, words.map(u64::to_le_bytes).as_flattened())
}

impl Observer for Digest {
    #[inline]
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        match *fact {
            Fact::OffersSent { offers, .. } => self.add_new_offers(now, offers),
            Fact::OfferEnded { offer, fate } => self.add_ended_offer(now, offer, fate),
            Fact::TaskChanged {
                task, agent, to, ..
            } => self.add_task_state(now, task, agent, to),
            _ => {}
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", hash([self.sum]))
    }
}
