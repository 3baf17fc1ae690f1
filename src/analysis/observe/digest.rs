//! A fingerprint of what happened: offers, their fates and task states, with times and names.

use crate::protocol::{Fact, Observer, Offer};
use crate::scenario::Scenario;
use crate::units::{Resources, Time, stable_hash};
use std::fmt;
use xxhash_rust::xxh64::xxh64;

/// Names stand in for ids and the facts' hashes are added up, so neither internal numbering nor the
/// order of simultaneous facts can reach it.
#[derive(Clone, Debug)]
pub struct Digest {
    sum: u64,
    agents: Vec<u64>,
    frameworks: Vec<u64>,
    kinds: Vec<u64>,
    roles: Vec<u64>,
}

impl Digest {
    pub fn new(scenario: &Scenario) -> Self {
        let catalog = &scenario.catalog;
        Self {
            sum: 0,
            agents: scenario
                .agents
                .iter()
                .map(|agent| stable_hash(&agent.name))
                .collect(),
            frameworks: scenario
                .frameworks
                .iter()
                .map(|framework| stable_hash(&framework.name))
                .collect(),
            kinds: catalog
                .kinds()
                .map(|kind| stable_hash(catalog.kind_name(kind)))
                .collect(),
            roles: catalog
                .roles()
                .map(|role| stable_hash(catalog.role_name(role)))
                .collect(),
        }
    }

    fn add(&mut self, words: [u64; 6]) {
        self.sum = self.sum.wrapping_add(hash(words));
    }

    fn add_offer(&mut self, now: Time, offer: &Offer, what: u64, detail: u64) {
        let (framework, agent) = (
            self.frameworks[offer.framework.scheduler.index()],
            self.agents[offer.agent.index()],
        );
        self.add([
            now.nanos(),
            framework,
            agent,
            self.roles[offer.role.index()],
            what,
            detail,
        ]);
    }

    fn of_resources(&self, resources: &Resources) -> u64 {
        let parts = resources.portions().flat_map(|(role, portion)| {
            let role = self.roles[role.index()];
            let scalars = portion
                .scalars
                .iter()
                .map(move |(kind, amount)| hash([role, self.kinds[kind.0], amount.thousandths()]));
            scalars.chain(
                portion
                    .ports
                    .ranges()
                    .iter()
                    .map(move |&(first, last)| hash([role, first.into(), last.into()])),
            )
        });
        parts.fold(0, u64::wrapping_add)
    }
}

fn hash<const N: usize>(words: [u64; N]) -> u64 {
    xxh64(words.map(u64::to_le_bytes).as_flattened(), 0)
}

impl Observer for Digest {
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        match *fact {
            Fact::OffersSent { offers, .. } => offers.iter().for_each(|offer| {
                self.add_offer(now, offer, 0, self.of_resources(&offer.resources))
            }),
            Fact::OfferEnded { offer, fate } => {
                self.add_offer(now, offer, stable_hash(fate.name()), offer.made.nanos())
            }
            Fact::TaskChanged {
                task, agent, to, ..
            } => {
                let (framework, agent) = (
                    self.frameworks[task.framework.scheduler.index()],
                    self.agents[agent.index()],
                );
                self.add([
                    now.nanos(),
                    framework,
                    agent,
                    task.number,
                    stable_hash(to.name()),
                    0,
                ]);
            }
            _ => {}
        }
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", hash([self.sum]))
    }
}
