//! Why a framework has no offer, or what it did with its last.

use super::outcomes::{Outcome, group_agents};
use super::{Allocation, NOTABLE_LAG, Sentence, refusal_words};
use crate::analysis::{Cursor, Ledger, Timeline};
use crate::cluster::DriverState;
use crate::model::{Quota, ShareBase, SorterKind, TieBreak};
use crate::protocol::{Actor, SorterEntry};
use crate::scenario::Scenario;
use crate::units::SchedulerId;
use crate::units::text::{counted, decimal, grouped, percent};

/// Explains a framework's offers as of the cursor.
///
/// The sentences say what offers it holds, and then either why the allocator is not considering
/// it, or how it fared in the last full allocation. What it did with its last offers comes before
/// the allocation if they are from that allocation, and after it if they are older.
pub fn why_no_offer(id: SchedulerId, cursor: &Cursor, timeline: &Timeline) -> Vec<Sentence> {
    let ledger = &cursor.ledger;
    let mut sentences = Vec::new();
    sentences.extend(describe_held_offers(id, cursor));

    let is_response_fresh = was_just_offered(id, ledger);
    if is_response_fresh {
        sentences.extend(describe_last_response(id, ledger));
    }
    match why_not_in_line(id, cursor) {
        Some(why) => sentences.push(Sentence::new(why)),
        None => sentences.extend(describe_last_allocation(id, cursor, timeline)),
    }
    if !is_response_fresh {
        sentences.extend(describe_last_response(id, ledger));
    }
    sentences.extend(describe_cut_offer(id, ledger));
    sentences
}

/// The question that [`why_no_offer`] answers first, as a heading for it.
pub fn offer_question(id: SchedulerId, ledger: &Ledger) -> &'static str {
    if ledger.framework(id).outstanding > 0 {
        "Why this offer?"
    } else if was_just_offered(id, ledger) {
        "What did it do with its offers?"
    } else {
        "Why no offer?"
    }
}

/// Whether the framework has had offers since the last full allocation, and has looked at them.
fn was_just_offered(id: SchedulerId, ledger: &Ledger) -> bool {
    let framework = ledger.framework(id);
    let Some(offered_at) = framework.last_offer else {
        return false;
    };
    let last_allocation = ledger.last_full_allocation();
    last_allocation.is_none_or(|allocated_at| offered_at >= allocated_at)
        && framework.last_response.at >= offered_at
        && !framework.is_down
}

fn describe_held_offers(id: SchedulerId, cursor: &Cursor) -> Option<Sentence> {
    let ledger = &cursor.ledger;
    let now = cursor.moment.time;
    let framework = ledger.framework(id);
    let age = now - framework.oldest_offer()?;
    let mut sentence = Sentence::new(format!(
        "It holds {} of {}, the oldest for {}.",
        counted(framework.outstanding, "offer"),
        ledger.scenario.catalog.in_words(&framework.offered),
        age.in_words()
    ));
    let backlog = ledger.backlog(Actor::Scheduler(id));
    let lag = now - backlog.oldest;
    if backlog.depth > 0 && lag > NOTABLE_LAG {
        let lag = lag.in_words();
        sentence = sentence.text(format!(" Its driver is {lag} behind its mailbox."));
    }
    Some(sentence)
}

/// Why the allocator is not considering the framework at all, if it is not.
fn why_not_in_line(id: SchedulerId, cursor: &Cursor) -> Option<&'static str> {
    let cluster = cursor.simulation.cluster();
    match cluster.driver(id).state() {
        DriverState::NotStarted => return Some("It has not started yet."),
        DriverState::Stopped => return Some("Its process is not running."),
        DriverState::Unsubscribed => {
            return Some(
                "It is not subscribed, and Mesos makes offers only to frameworks that are.",
            );
        }
        _ => {}
    }
    if cursor.simulation.mailbox(Actor::Master).is_down {
        return Some("The master is down.");
    }
    let now = cursor.moment.time;
    if cursor.simulation.mailbox(Actor::Allocator).is_paused(now) {
        return Some("The allocator is paused, so nobody is offered anything until it goes on.");
    }
    if cursor.simulation.mailbox(Actor::Master).is_paused(now) {
        return Some("The master is paused, so it sends no offers until it goes on.");
    }
    let mut entries = cluster.allocator.core.sort_order();
    entries.retain(|entry| entry.framework.scheduler == id);
    if entries.iter().any(|entry| entry.is_sorted) {
        None
    } else if entries.iter().any(|entry| entry.suppressed) {
        Some("It has sent SUPPRESS, so it is out of the line until it sends REVIVE.")
    } else {
        Some("Its SUBSCRIBE has not reached the allocator yet.")
    }
}

/// The framework's place in line at the last full allocation, and what became of every agent.
fn describe_last_allocation(
    id: SchedulerId,
    cursor: &Cursor,
    timeline: &Timeline,
) -> Vec<Sentence> {
    let ledger = &cursor.ledger;
    let scenario = &*ledger.scenario;
    let allocation = Allocation::last_full(cursor, timeline).unwrap_or_default();
    let is_own = |entry: &SorterEntry| entry.framework.scheduler == id && entry.is_sorted;
    let Some(position) = allocation.sort_order.iter().position(is_own) else {
        let words = "No allocation has run since it joined the line.";
        return vec![Sentence::new(words)];
    };
    let own = &allocation.sort_order[position];
    let ahead = &allocation.sort_order[..position];
    let groups = group_agents(&allocation, id, scenario);

    let mut place = describe_place(&allocation, position, ledger);
    if groups.iter().any(|group| group.outcome == Outcome::Taken) {
        place = append_those_ahead(place, ahead, own, ledger);
    }
    let mut sentences = Vec::new();
    let age = cursor.moment.time - allocation.at;
    if age > scenario.allocator.allocation_interval + NOTABLE_LAG {
        sentences.push(Sentence::new(format!(
            "The allocator has fallen behind, and has not gone over the agents for {}.",
            age.roughly()
        )));
    }
    sentences.push(place);
    for group in &groups {
        sentences.push(group.describe(own.role, ledger));
    }
    sentences.extend(describe_unvisited_agents(&allocation, scenario));
    sentences
}

fn describe_place(allocation: &Allocation, position: usize, ledger: &Ledger) -> Sentence {
    let config = &ledger.scenario.allocator;
    let order = &allocation.sort_order;
    let share = order[position].share;
    let in_line = order.iter().filter(|entry| entry.is_sorted).count();
    let of_what = if config.framework_share_of == ShareBase::Role && share > 0.0 {
        " of what its role held"
    } else {
        ""
    };
    let measure = match config.framework_sorter {
        SorterKind::Asset => "sum of shares",
        SorterKind::Drf | SorterKind::Random | SorterKind::SingleResource => "share",
    };
    let sentence = Sentence::new(format!(
        "At the allocation of {} it was number {} of {in_line} in line, with a {measure} of \
         {}{of_what}, offers included.",
        allocation.at.clock(3),
        position + 1,
        percent(share)
    ));
    let own = &order[position];
    if order.iter().all(|entry| entry.role == own.role) {
        return sentence;
    }
    sentence
        .text(" Its role, ")
        .role(own.role, &ledger.scenario)
        .text(format!(", had {}.", weighted_share(own, ledger)))
}

/// Such as "a share of 50 % and a weight of 3, which counts as 16.7 %".
fn weighted_share(entry: &SorterEntry, ledger: &Ledger) -> String {
    let weight = ledger.weight(entry.role);
    let share = percent(entry.role_share);
    let words = format!("a share of {share} and a weight of {}", decimal(weight, 3));
    if weight == 1.0 {
        return words;
    }
    let counts_as = percent(entry.role_share / weight);
    format!("{words}, which counts as {counts_as}")
}

/// Adds who was ahead of the framework, if anyone was, and why the first of them was.
fn append_those_ahead(
    sentence: Sentence,
    ahead: &[SorterEntry],
    own: &SorterEntry,
    ledger: &Ledger,
) -> Sentence {
    let Some(first) = ahead.first() else {
        return sentence;
    };
    let frameworks: Vec<Actor> = ahead
        .iter()
        .map(|entry| Actor::Scheduler(entry.framework.scheduler))
        .collect();
    sentence
        .text(" It came after ")
        .names(&frameworks, &ledger.scenario)
        .text(". ")
        .text(why_ahead(first, own, ledger))
}

/// Why the allocator serves `first` before `own`, in a sentence or two.
pub fn why_ahead(first: &SorterEntry, own: &SorterEntry, ledger: &Ledger) -> String {
    let config = &ledger.scenario.allocator;
    let is_same_role = first.role == own.role;
    let deciding_sorter = if is_same_role {
        config.framework_sorter
    } else {
        config.role_sorter
    };
    if deciding_sorter == SorterKind::Random {
        "The order is drawn at random.".into()
    } else if !is_same_role {
        format!(
            "Roles go first by their share, divided by their weight. Role {} has {}.",
            ledger.scenario.catalog.role_name(first.role),
            weighted_share(first, ledger)
        )
    } else if first.share < own.share {
        "The lowest share goes first.".into()
    } else if config.tie_break == TieBreak::Name {
        "Equal shares go by framework id alone, so their order never changes.".into()
    } else {
        "Among equal shares, whoever has had the fewest allocations goes first.".into()
    }
}

fn describe_unvisited_agents(allocation: &Allocation, scenario: &Scenario) -> Option<Sentence> {
    if scenario.agents.is_empty() {
        return Some(Sentence::new("The cluster has no agents."));
    }
    let unvisited = scenario.agents.len() - allocation.agents.len();
    if unvisited == 0 {
        return None;
    }
    Some(Sentence::new(format!(
        "{} {} inactive, drained, disconnected or not registered.",
        counted(unvisited as u64, "agent"),
        if unvisited == 1 { "was" } else { "were" }
    )))
}

/// The last offer that the quota of the framework's own role made too small for its work.
fn describe_cut_offer(id: SchedulerId, ledger: &Ledger) -> Option<Sentence> {
    let scenario = &ledger.scenario;
    let cut = ledger.framework(id).last_cut_offer.as_ref()?;
    let own_roles = &scenario.framework(id).spec.info.roles;
    let mut roles = ledger.roles.iter();
    let own =
        roles.find(|spec| own_roles.contains(&spec.role) && spec.quota != Quota::default())?;
    let offered = scenario.catalog.in_words(&cut.offered);
    let sentence = Sentence::new(format!(
        "At {} it was offered only {offered} of ",
        cut.at.clock(3)
    ))
    .name(Actor::Agent(cut.agent), scenario)
    .text(", which had room for its task. An offer is cut to what is left of the quota of role ")
    .role(own.role, scenario)
    .text(".");
    Some(sentence)
}

/// What the scheduler did with its last batch of offers, if it has had one.
fn describe_last_response(id: SchedulerId, ledger: &Ledger) -> Option<Sentence> {
    let framework = ledger.framework(id);
    let response = &framework.last_response;
    if response.offers == 0 {
        return None;
    }
    let launched = match response.tasks {
        0 => "nothing".into(),
        tasks => counted(tasks, "task"),
    };
    let mut sentence = Sentence::new(format!(
        "It last looked at {} at {}, and launched {launched}.",
        counted(response.offers as u64, "offer"),
        response.at.clock(3)
    ));
    for refusals in &response.refusals {
        sentence = sentence.text(format!(
            " It did not use {}: {}.",
            counted(refusals.count, "offer"),
            refusal_words(refusals.example, &ledger.scenario)
        ));
    }
    // Lost tasks can be why it keeps launching, and ghosts can be why it launches nothing.
    if response.tasks > 0 && framework.work.lost > 0 {
        sentence = sentence.text(format!(
            " Of its {} so far, {} ended as lost.",
            counted(framework.work.launched, "task"),
            grouped(framework.work.lost)
        ));
    }
    if response.tasks == 0 && framework.work.ghosts > 0 {
        sentence = sentence.text(format!(
            " Of the {} that it counts, {} had ended without its knowing.",
            counted(framework.work.believed, "task"),
            grouped(framework.work.ghosts)
        ));
    }
    Some(sentence)
}
