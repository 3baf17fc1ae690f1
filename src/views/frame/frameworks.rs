//! The frameworks and their teams, with each one's share and its work.
//!
//! They keep their places from one frame to the next, so that a message can be seen to reach one.

use serde::{Deserialize, Serialize};

use super::agents::rounded_percent;
use crate::analysis::Cursor;
use crate::analysis::observe::ledger::Ledger;
use crate::analysis::plots::{framework_colour, workload_colour};
use crate::cluster::DriverState;
use crate::model::SorterKind;
use crate::protocol::{Actor, SorterEntry};
use crate::scenario::{Path, Scenario};
use crate::units::text::{counted, decimal, grouped, join};
use crate::units::{Duration, IdMap, Order, Quantities, RoleId, SchedulerId, Time, WorkloadId};

/// A frame lists at most this many frameworks.
pub(super) const MAX_FRAMEWORKS: usize = 300;

/// With more frameworks than this, no card has room for its workloads.
const MAX_FRAMEWORKS_WITH_WORK: usize = 12;

/// A card lists at most this many workloads.
const MAX_WORKLOADS: usize = 12;

/// A scheduler is shown as behind once a message has waited longer than this in its mailbox.
pub(super) const MAX_UNREMARKABLE_LAG: Duration = Duration::from_secs(2);

/// A share is written as a fraction if it is exactly one with a denominator up to this.
const MAX_DENOMINATOR: u32 = 20;

/// One framework on the stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameworkCard {
    pub name: String,
    /// The name of its entry in the file.
    pub entry: String,
    /// Its index in the palette.
    pub colour: usize,
    /// Its first role, unless that is the default one.
    pub team: Option<Team>,
    /// The most telling thing about it, such as `holds 2 offers` or `next in line`.
    pub state: String,
    pub has_work_waiting: bool,
    /// Whether a fault acts on it, or it has fallen behind its mailbox.
    pub is_in_trouble: bool,
    pub share: Share,
    pub workloads: Vec<WorkloadRow>,
    pub workloads_left_out: usize,
    /// A few words on the tasks that it is wrong about, if there are any.
    pub belief: Option<String>,
    pub filter: Option<Countdown>,
    /// How many messages wait in its mailbox.
    pub mailbox: usize,
}

/// A role, as the stage calls it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    /// Its weight and quota, such as `weight 2, limit 100 CPUs`.
    pub terms: String,
}

/// A framework's part of the cluster, by the measure that its sorter uses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// Such as `Dominant share`.
    pub measure: String,
    /// The share of its tasks, such as `2/9` or `41 %`.
    pub used: String,
    /// The share that the allocator goes by, while it holds offers that make this larger.
    pub with_offers: Option<String>,
    /// The same two, as parts of a bar from 0 to 1.
    pub used_part: f32,
    pub offered_part: f32,
}

/// One service, or the jobs of one entry of `work`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkloadRow {
    pub path: Path,
    /// Its entry in the file, which a whole group of frameworks may share.
    pub entry: Path,
    pub colour: usize,
    /// Such as `60 of 90`, or `50 run, 212 wait`.
    pub reading: String,
    pub running: u64,
    pub waiting: u64,
    pub is_service: bool,
    /// Whether it is a service that lacks instances.
    pub is_short: bool,
}

/// The filter of a framework's that ends first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Countdown {
    /// Such as `1 filter: 4 s left`.
    pub text: String,
    /// How much of its time is left, from 0 to 1.
    pub left: f32,
}

/// The filters in force of one framework.
#[derive(Clone, Copy)]
struct Filters {
    count: u64,
    since: Time,
    first_end: Time,
}

/// The cards of the `listed` schedulers, team by team.
pub(super) fn framework_cards(cursor: &Cursor, listed: &[SchedulerId]) -> Vec<FrameworkCard> {
    let scenario = &*cursor.ledger.scenario;
    let order = cursor.simulation.cluster().allocator.core.sort_order();
    let filters = filters_by_scheduler(cursor);
    let mut shown: Vec<SchedulerId> = listed.iter().copied().take(MAX_FRAMEWORKS).collect();
    shown.order_by_key(|id| (team_of(*id, scenario), *id));

    let mut cards = Vec::new();
    for id in shown {
        let framework = scenario.framework(id);
        let totals = cursor.ledger.framework(id);
        let trouble = trouble(id, cursor);
        let max_workloads = if listed.len() <= MAX_FRAMEWORKS_WITH_WORK {
            MAX_WORKLOADS
        } else {
            0
        };
        let workloads = scenario.workloads_of(id).take(max_workloads);
        let workloads: Vec<_> = workloads
            .map(|id| WorkloadRow::new(id, &cursor.ledger))
            .collect();
        cards.push(FrameworkCard {
            name: framework.name.clone(),
            entry: framework.group.to_string(),
            colour: framework_colour(id, scenario),
            team: team_of(id, scenario).map(|role| Team::new(role, &cursor.ledger)),
            is_in_trouble: trouble.is_some(),
            state: trouble.unwrap_or_else(|| healthy_state(id, &order, cursor)),
            has_work_waiting: totals.work.waiting > 0,
            share: Share::new(id, cursor),
            workloads_left_out: framework.spec.workload_count() - workloads.len(),
            workloads,
            belief: wrong_belief(totals.work.ghosts, totals.work.strays),
            filter: filters
                .get(&id)
                .map(|filters| filters.countdown(cursor.moment.time)),
            mailbox: cursor
                .simulation
                .mailbox(Actor::Scheduler(id))
                .waiting
                .len(),
        });
    }
    cards
}

/// The roles that the scenario lists, and that have no framework in them or below them.
pub(super) fn empty_teams(ledger: &Ledger) -> Vec<Team> {
    let scenario = &ledger.scenario;
    let mut is_used = vec![false; scenario.catalog.roles().len()];
    for framework in &scenario.frameworks {
        for role in framework
            .spec
            .info
            .roles
            .iter()
            .flat_map(|role| scenario.catalog.lineage(*role))
        {
            is_used[role.index()] = true;
        }
    }
    let listed = scenario.roles.iter().map(|spec| spec.role);
    let empty = listed.filter(|role| !is_used[role.index()] && *role != RoleId::ANY);
    empty
        .take(MAX_FRAMEWORKS_WITH_WORK)
        .map(|role| Team::new(role, ledger))
        .collect()
}

fn team_of(id: SchedulerId, scenario: &Scenario) -> Option<RoleId> {
    let first = scenario.framework(id).spec.info.roles.first().copied();
    first.filter(|role| *role != RoleId::ANY)
}

impl Team {
    fn new(role: RoleId, ledger: &Ledger) -> Self {
        let catalog = &ledger.scenario.catalog;
        let mut terms = Vec::new();
        if let Some(spec) = ledger.roles.iter().find(|spec| spec.role == role) {
            if !spec.quota.guarantees.is_empty() {
                terms.push(format!(
                    "guarantee {}",
                    catalog.in_words(&spec.quota.guarantees)
                ));
            }
            for &(kind, limit) in &spec.quota.limits {
                terms.push(format!("limit {}", catalog.amount_in_words(kind, limit)));
            }
        }
        if terms.is_empty() || ledger.weight(role) != 1.0 {
            terms.insert(0, format!("weight {}", decimal(ledger.weight(role), 3)));
        }
        Self {
            name: catalog.role_name(role).into(),
            terms: join(terms, ", "),
        }
    }
}

impl Share {
    fn new(id: SchedulerId, cursor: &Cursor) -> Self {
        let ledger = &cursor.ledger;
        let config = &ledger.scenario.allocator;
        let share_of = |held: &Quantities| {
            let shares = held.shares(&ledger.total);
            match config.framework_sorter {
                SorterKind::Drf | SorterKind::Random => ledger.share_in_use(held),
                SorterKind::Asset => shares.map(|(_, share)| share).sum(),
                SorterKind::SingleResource => {
                    let counted = shares.filter(|(kind, _)| *kind == config.fairness_resource);
                    counted.map(|(_, share)| share).sum()
                }
            }
        };
        let totals = ledger.framework(id);
        let mut held = totals.work.used.clone();
        held += &totals.offered;
        let (used, with_offers) = (share_of(&totals.work.used), share_of(&held));
        // A sum of shares is whole only when it has all of every resource.
        let whole = share_of(&ledger.total).max(1.0);
        // Shares are in the master's books, which go when it does.
        let is_unknown = ledger.total.is_empty() && totals.work.running > 0;
        Self {
            measure: share_name(config.framework_sorter).into(),
            used: if is_unknown {
                "unknown".into()
            } else {
                share_in_words(used)
            },
            with_offers: (with_offers > used).then(|| share_in_words(with_offers)),
            used_part: (used / whole) as f32,
            offered_part: ((with_offers - used) / whole) as f32,
        }
    }
}

/// What a sorter's shares are called.
pub fn share_name(sorter: SorterKind) -> &'static str {
    match sorter {
        SorterKind::Drf | SorterKind::Random => "Dominant share",
        SorterKind::Asset => "Sum of shares",
        SorterKind::SingleResource => "Share of one resource",
    }
}

/// A fraction such as `2/9`, as the papers write it, or else a percentage.
fn share_in_words(share: f64) -> String {
    for denominator in 2..=MAX_DENOMINATOR {
        let numerator = share * f64::from(denominator);
        let is_exact = (numerator - numerator.round()).abs() < 1e-9;
        if is_exact && share > 0.0 && share < 1.0 {
            return format!("{}/{denominator}", numerator.round());
        }
    }
    rounded_percent(share)
}

impl WorkloadRow {
    fn new(id: WorkloadId, ledger: &Ledger) -> Self {
        let scenario = &ledger.scenario;
        let totals = ledger.workload(id);
        let (mut running, waiting) = (totals.work.running, totals.unmet());
        // A job's task does its work even when it is written off. A service's is of no use then.
        if !totals.is_service && totals.work.strays > 0 {
            let tasks = ledger.tasks.unordered();
            let own = tasks.filter(|(task, record)| {
                task.framework.scheduler == id.scheduler && record.workload == Some(id.index)
            });
            running += own.filter(|(_, record)| record.runs_written_off()).count() as u64;
        }
        let reading = match (running, waiting) {
            _ if totals.is_service => format!("{} of {}", grouped(running), grouped(totals.wanted)),
            // Spark and Jenkins run their work inside workers, which are not that work's own tasks.
            (0, 0) if totals.jobs_unfinished() > 0 => "under way".into(),
            (0, 0) if totals.jobs_submitted > 0 => "done".into(),
            (0, 0) => "none yet".into(),
            (0, _) => format!("{} waiting", grouped(waiting)),
            (_, 0) => format!("{} running", grouped(running)),
            _ => format!("{} run, {} wait", grouped(running), grouped(waiting)),
        };
        Self {
            path: scenario.path_of_workload(id),
            entry: scenario.entry_of_workload(id),
            colour: workload_colour(id, scenario),
            reading,
            running,
            waiting,
            is_service: totals.is_service,
            is_short: totals.is_service && waiting > 0,
        }
    }
}

fn filters_by_scheduler(cursor: &Cursor) -> IdMap<SchedulerId, Filters> {
    let allocator = &cursor.simulation.cluster().allocator.core;
    let mut by_scheduler: IdMap<SchedulerId, Filters> = IdMap::default();
    for filter in allocator.filters(cursor.moment.time) {
        let own = Filters {
            count: 0,
            since: filter.since,
            first_end: filter.until,
        };
        let filters = by_scheduler.get_or_insert_with(filter.framework.scheduler, || own);
        let count = filters.count + 1;
        let first = if (own.first_end, own.since) < (filters.first_end, filters.since) {
            own
        } else {
            *filters
        };
        *filters = Filters { count, ..first };
    }
    by_scheduler
}

impl Filters {
    fn countdown(self, now: Time) -> Countdown {
        let filters = counted(self.count, "filter");
        if self.first_end == Time::NEVER {
            return Countdown {
                text: format!("{filters}, for good"),
                left: 1.0,
            };
        }
        let left = self.first_end - now;
        let text = format!("{filters}: {} left", left.roughly());
        let length = (self.first_end - self.since).max(Duration::from_nanos(1));
        Countdown {
            text,
            left: (left.secs_f64() / length.secs_f64()) as f32,
        }
    }
}

fn wrong_belief(ghosts: u64, strays: u64) -> Option<String> {
    match (ghosts, strays) {
        (0, 0) => None,
        (_, 0) => Some(format!("Believes in {}", counted(ghosts, "dead task"))),
        (0, _) => Some(format!("Misses {}", counted(strays, "live task"))),
        _ => Some(format!("Wrong about {}", counted(ghosts + strays, "task"))),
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
    Some(format!("{} behind", lag.roughly()))
}

/// The most telling thing about a scheduler that is in no trouble.
fn healthy_state(id: SchedulerId, order: &[SorterEntry], cursor: &Cursor) -> String {
    let totals = cursor.ledger.framework(id);
    let driver_state = cursor.simulation.cluster().driver(id).state();
    let is_own = |entry: &SorterEntry| entry.framework.scheduler == id;
    let mut line = order.iter().filter(|entry| entry.is_sorted);
    let has_order = cursor.ledger.scenario.allocator.framework_sorter != SorterKind::Random;
    // An offer puts its holder at the back for a moment, which is not where it will stay.
    let is_line_settled = cursor.ledger.offered.is_empty();
    let is_first = line.next().is_some_and(is_own) && line.next().is_some();
    if totals.outstanding > 0 {
        format!("has {}", counted(totals.outstanding, "offer"))
    } else if !matches!(driver_state, DriverState::Subscribed(_)) {
        driver_state.in_words().into()
    } else if order.iter().any(|entry| is_own(entry) && entry.suppressed) {
        "not asking".into()
    } else if is_first && has_order && is_line_settled {
        "first in line".into()
    } else if totals.work.waiting > 0 {
        "waiting".into()
    } else {
        "subscribed".into()
    }
}
