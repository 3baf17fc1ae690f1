//! Tells the user what a log shows.

use super::Log;
use super::rotation::Rotation;
use crate::import::account::{Account, cpus_and_memory};
use crate::units::Quantities;
use crate::units::text::{counted, decimal, grouped, join, listed};

const MAX_LISTED_FRAMEWORKS: usize = 10;
const MAX_LISTED_LEFT_OUT: usize = 5;

pub fn describe(log: &Log, account: &mut Account) {
    describe_offers(log, account);
    describe_agents(log, account);
    if let Some(rotation) = &log.rotation {
        account.understand(rotation_in_words(log, rotation));
    }
    if log.unreadable_launches > 0 {
        let tasks = counted(log.unreadable_launches, "launched task");
        account.skip(format!("{tasks} whose resources are missing or cut short."));
    }
    if !log.counts.is_empty() {
        let counts = log.counts.iter().map(|(noun, count)| counted(*count, noun));
        account.understand(format!("{}.", join(counts, ", ")));
    }
}

fn describe_offers(log: &Log, account: &mut Account) {
    let mut offers_by_framework = vec![0; log.frameworks.len()];
    for message in &log.messages {
        offers_by_framework[message.framework] += message.offers;
    }
    account.understand(format!(
        "{} with {} in all, over {} s.",
        counted(log.messages.len() as u64, "message"),
        counted(offers_by_framework.iter().sum(), "offer"),
        decimal(log.length(), 2)
    ));

    let mut totals = Vec::new();
    for (framework, offers) in log.frameworks.iter().zip(offers_by_framework) {
        totals.push(format!("{} {}", framework.name, grouped(offers)));
    }
    account.understand(format!(
        "Offers to {}: {}.",
        counted(totals.len() as u64, "framework"),
        listed(&totals, MAX_LISTED_FRAMEWORKS)
    ));
}

fn describe_agents(log: &Log, account: &mut Account) {
    if log.agents.is_empty() {
        return;
    }
    let mut total = Quantities::default();
    for resources in log.agents.values() {
        total += &resources.quantities();
    }
    let agents = counted(log.agents.len() as u64, "agent");
    account.understand(format!("{agents} with {}.", cpus_and_memory(&total)));
}

pub fn rotation_in_words(log: &Log, rotation: &Rotation) -> String {
    format!(
        "A strict rotation: the same {} frameworks take turns for {} rounds, {} s apart, so each \
         is back after {} s. {}",
        rotation.members.len(),
        rotation.rounds,
        decimal(rotation.gap, 2),
        decimal(rotation.round_seconds(), 1),
        who_is_left_out(log, rotation)
    )
}

fn who_is_left_out(log: &Log, rotation: &Rotation) -> String {
    let waiting: Vec<&String> = log
        .left_out_of(rotation)
        .iter()
        .map(|framework| &framework.name)
        .collect();
    if !waiting.is_empty() {
        let names = listed(&waiting, MAX_LISTED_LEFT_OUT);
        return format!("It leaves out {names}, with no offer meanwhile.");
    }
    match log.unseen_among(rotation) {
        0 => "Any other framework would be left out.".into(),
        missing => format!(
            "Any other framework is left out, and the gaps in their ids show that at least {} had \
             registered.",
            counted(missing, "other")
        ),
    }
}
