//! The column of frameworks, in the order in which the allocator would serve them.

use serde::{Deserialize, Serialize};

use super::wires::{Peer, Wire, Wires};
use crate::analysis::Cursor;
use crate::analysis::plots::framework_colour;
use crate::cluster::DriverState;
use crate::protocol::{Actor, SorterEntry};
use crate::units::text::{counted, grouped, percent};
use crate::units::{Duration, IdMap, Order, SchedulerId, Time, distinct};

/// A frame lists at most this many frameworks.
pub(super) const MAX_FRAMEWORKS: usize = 300;

/// A scheduler is shown as behind once a message has waited longer than this in its mailbox.
const MAX_UNREMARKABLE_LAG: Duration = Duration::from_secs(2);

/// Shares below this keep a decimal, so that they do not read as zero.
const MIN_ROUNDED_SHARE: f64 = 0.01;

/// One framework in the picture of the cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameworkRow {
    pub name: String,
    /// Its index in the palette.
    pub colour: usize,
    /// Its dominant share as a percentage, counting what it uses and what it has on offer.
    pub share: String,
    /// The most telling thing about it, such as `holds 2 offers` or `suppressed`.
    pub state: String,
    pub holds_offers: bool,
    pub has_work_waiting: bool,
    /// Its place in the allocator's order, from 1. It has none while the allocator passes it over.
    pub rank: Option<usize>,
    /// Whether a fault acts on it, or it has fallen behind its mailbox.
    pub is_in_trouble: bool,
    pub wire: Wire,
}

/// A scheduler's place in the column.
struct Ranked {
    scheduler: SchedulerId,
    /// Its first entry in the allocator's sorters, if the allocator knows it.
    entry: Option<SorterEntry>,
    /// This counts from 1, among all schedulers and not only those that match the search.
    rank: usize,
}

/// The rows of the `listed` schedulers, which must be sorted by id.
pub(super) fn framework_rows(
    cursor: &Cursor,
    listed: &[SchedulerId],
    wires: &mut Wires,
) -> Vec<FrameworkRow> {
    let filtered_until = latest_filter_ends(cursor);
    let mut rows = Vec::new();
    for ranked in rank_schedulers(cursor) {
        if rows.len() == MAX_FRAMEWORKS {
            break;
        }
        if listed.binary_search(&ranked.scheduler).is_ok() {
            let filtered_until = filtered_until.get(&ranked.scheduler).copied();
            let wire = wires.take(Peer::Scheduler(ranked.scheduler));
            rows.push(framework_row(&ranked, filtered_until, wire, cursor));
        }
    }
    rows
}

/// Chooses the rows to show when there is room for only `max`, and returns their indices in order.
///
/// The selected framework comes first, then those with offers or messages, then the front of the
/// allocator's order.
pub fn rows_to_show(rows: &[FrameworkRow], selected: Option<&str>, max: usize) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..rows.len()).collect();
    indices.order_by_key(|&index| {
        let row = &rows[index];
        let is_selected = selected == Some(row.name.as_str());
        let is_busy = row.holds_offers || row.wire != Wire::default();
        (!is_selected, !is_busy)
    });
    distinct(indices.into_iter().take(max))
}

/// Lists every scheduler once: those that the allocator knows in its order, and then the rest.
fn rank_schedulers(cursor: &Cursor) -> Vec<Ranked> {
    let scenario = &cursor.ledger.scenario;
    let mut ranking = Vec::new();
    let mut is_ranked = vec![false; scenario.frameworks.len()];
    let mut add = |scheduler: SchedulerId, entry: Option<SorterEntry>| {
        if !is_ranked[scheduler.index()] {
            is_ranked[scheduler.index()] = true;
            ranking.push(Ranked {
                scheduler,
                entry,
                rank: ranking.len() + 1,
            });
        }
    };
    for entry in cursor.simulation.cluster().allocator.core.sort_order() {
        add(entry.framework.scheduler, Some(entry));
    }
    for scheduler in scenario.scheduler_ids() {
        add(scheduler, None);
    }
    ranking
}

/// For each scheduler that has filters in force, the time at which the last of them ends.
fn latest_filter_ends(cursor: &Cursor) -> IdMap<SchedulerId, Time> {
    let allocator = &cursor.simulation.cluster().allocator.core;
    let mut ends: IdMap<SchedulerId, Time> = IdMap::default();
    for filter in allocator.filters(cursor.moment.time) {
        let end = ends.get_or_default(filter.framework.scheduler);
        *end = filter.until.max(*end);
    }
    ends
}

fn framework_row(
    ranked: &Ranked,
    filtered_until: Option<Time>,
    wire: Wire,
    cursor: &Cursor,
) -> FrameworkRow {
    let scenario = &*cursor.ledger.scenario;
    let tally = cursor.ledger.framework(ranked.scheduler);
    let mut held = tally.work.used.clone();
    held += &tally.offered;

    let trouble = trouble(ranked.scheduler, cursor);
    let is_in_trouble = trouble.is_some();
    let rank = match ranked.entry {
        Some(entry) if entry.is_sorted => Some(ranked.rank),
        _ => None,
    };
    FrameworkRow {
        name: scenario.framework(ranked.scheduler).name.clone(),
        colour: framework_colour(ranked.scheduler, scenario),
        share: rounded_percent(cursor.ledger.share_in_use(&held)),
        state: trouble.unwrap_or_else(|| healthy_state(ranked, filtered_until, cursor)),
        holds_offers: tally.outstanding > 0,
        has_work_waiting: tally.work.waiting > 0,
        rank,
        is_in_trouble,
        wire,
    }
}

/// The fault that acts on a scheduler, or else how far it has fallen behind its mailbox.
fn trouble(scheduler: SchedulerId, cursor: &Cursor) -> Option<String> {
    let actor = Actor::Scheduler(scheduler);
    let now = cursor.moment.time;
    if let Some(fault) = cursor.simulation.fault_status(actor, now) {
        return Some(fault.into());
    }
    let backlog = cursor.ledger.backlog(actor);
    let lag = now - backlog.oldest;
    if backlog.depth == 0 || lag <= MAX_UNREMARKABLE_LAG {
        return None;
    }
    Some(format!("{} behind", lag.in_words()))
}

/// The most telling thing about a scheduler that is in no trouble.
fn healthy_state(ranked: &Ranked, filtered_until: Option<Time>, cursor: &Cursor) -> String {
    let tally = cursor.ledger.framework(ranked.scheduler);
    if tally.outstanding > 0 {
        return format!("holds {}", counted(tally.outstanding, "offer"));
    }
    let driver_state = cursor.simulation.cluster().driver(ranked.scheduler).state();
    if !matches!(driver_state, DriverState::Subscribed(_)) {
        return driver_state.in_words().into();
    }
    if ranked.entry.is_some_and(|entry| entry.suppressed) {
        return "suppressed".into();
    }
    match filtered_until {
        Some(Time::NEVER) => "filtered for good".into(),
        Some(until) => format!("filtered {}", (until - cursor.moment.time).roughly()),
        None if tally.work.waiting > 0 => format!("{} waiting", grouped(tally.work.waiting)),
        None => driver_state.in_words().into(),
    }
}

fn rounded_percent(share: f64) -> String {
    if share < MIN_ROUNDED_SHARE {
        percent(share)
    } else {
        percent((share * 100.0).round() / 100.0)
    }
}
