//! The cluster at one moment, ready to draw. Its size is capped, whatever the cluster's.

use super::Pane;
use super::narration::{LogEntry, Narrator};
use super::operator::{OwnLog, Snapshot};
use super::{Details, ViewOptions};
use crate::analysis::plots::colour_of;
use crate::analysis::timeline::sequence::Sequence;
use crate::analysis::wording::payload_name;
use crate::analysis::{Cursor, Timeline};
use crate::cluster::DriverState;
use crate::engine::Moment;
use crate::protocol::{Actor, Message, Payload, ToDriver, ToMaster};
use crate::scenario::Path;
use crate::scenario::Plot;
use crate::units::Order;
use crate::units::text::{counted, grouped, matches_search, percent};
use crate::units::{IdMap, SchedulerId, Time, distinct};
use serde::{Deserialize, Serialize};

const MAX_FRAMEWORKS: usize = 300;

const LOGGED_EVENTS: u64 = 600;

use super::agents::Agents;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub moment: Moment,
    /// How many events have happened.
    pub events: u64,
    pub line: Vec<LineRow>,
    pub frameworks_left_out: usize,
    /// The search matches no name, so everything is shown.
    pub finds_nothing: bool,
    pub master: MasterBox,
    pub agents: Agents,
    pub agent_wire: Wire,
    pub details: Option<Details>,
    /// Newest first. Only the newest, unless the log was asked for.
    pub log: Vec<LogEntry>,
    pub own_log: Option<OwnLog>,
    pub snapshot: Option<Snapshot>,
    pub sequence: Option<Sequence>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineRow {
    pub name: String,
    pub colour: usize,
    pub share: String,
    pub state: String,
    pub holds_offers: bool,
    pub has_work_waiting: bool,
    /// In the line, from 1.
    pub place: Option<usize>,
    pub is_ailing: bool,
    pub wire: Wire,
}

/// Messages on their way, to and from the master.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wire {
    pub to_master: Option<Flight>,
    pub from_master: Option<Flight>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    /// Of messages, except that offers are counted singly.
    pub count: usize,
    /// The oldest message.
    pub name: String,
    pub number: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MasterBox {
    pub version: String,
    pub fault_status: Option<String>,
    pub allocator_ailment: Option<String>,
    pub mailbox: usize,
    pub offers_out: usize,
    pub allocator_mailbox: usize,
    pub allocations: u64,
    pub allocator_wire: Wire,
}

impl Frame {
    pub fn of(timeline: &Timeline, cursor: &Cursor, look: &ViewOptions) -> Self {
        let (simulation, scenario) = (&cursor.simulation, &*cursor.ledger.scenario);
        // First, since it leaves a copy at hand that shortens the other replays.
        let details = look
            .selection
            .as_ref()
            .map(|path| Details::of(path, cursor, timeline));
        let mut narrator = Narrator::new(scenario);
        if look.pane == Pane::Narration || !timeline.is_slow_to_recount(cursor) {
            timeline.replay_last(
                cursor,
                if look.pane == Pane::Narration {
                    LOGGED_EVENTS
                } else {
                    1
                },
                &mut narrator,
            );
        }
        let selected = look
            .selection
            .as_ref()
            .map(|path| scenario.actors_at(path))
            .and_then(|actors| actors.first().copied().filter(|_| actors.len() == 1));
        let agents = Agents::of(cursor, look, selected.and_then(Actor::scheduler));
        let is_sought =
            |id: &SchedulerId| matches_search(&scenario.framework(*id).name, &look.search);
        let found = Vec::from_iter(scenario.scheduler_ids().filter(is_sought));
        let finds_nothing = !look.search.is_empty() && found.is_empty() && agents.matches_none;
        let sought = if found.is_empty() {
            scenario.scheduler_ids().collect()
        } else {
            found
        };
        let mut wires = wires(cursor);
        let fault_status = |actor| {
            simulation
                .fault_status(actor, cursor.moment.time)
                .map(Into::into)
        };
        Self {
            own_log: if let Pane::OwnLog(filter) = &look.pane {
                Some(OwnLog::of(
                    selected.unwrap_or(Actor::Master),
                    filter,
                    timeline,
                    cursor,
                ))
            } else {
                None
            },
            snapshot: (look.pane == Pane::Metrics)
                .then(|| Snapshot::of(selected.unwrap_or(Actor::Master), cursor)),
            sequence: look
                .plots
                .contains(&Plot::Sequence)
                .then(|| Sequence::around(timeline, cursor, selected)),
            moment: cursor.moment,
            events: simulation.events(),
            line: line(cursor, &sought, &mut wires),
            frameworks_left_out: sought.len().saturating_sub(MAX_FRAMEWORKS),
            finds_nothing,
            master: MasterBox {
                version: scenario.master.version.to_string(),
                fault_status: fault_status(Actor::Master),
                allocator_ailment: fault_status(Actor::Allocator),
                mailbox: simulation.mailbox(Actor::Master).waiting.len(),
                offers_out: simulation.cluster().master.offers().len(),
                allocator_mailbox: simulation.mailbox(Actor::Allocator).waiting.len(),
                allocations: cursor.ledger.allocations,
                allocator_wire: wires.remove(&End::Allocator).unwrap_or_default(),
            },
            agents,
            agent_wire: wires.remove(&End::Agents).unwrap_or_default(),
            details,
            log: narrator.entries(),
        }
    }
}

impl Flight {
    pub fn path(&self) -> Path {
        Path::new(&["messages", &self.number.to_string()])
    }
}

/// The far end of one of the master's wires.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum End {
    Allocator,
    Agents,
    Scheduler(SchedulerId),
}

fn wires(cursor: &Cursor) -> IdMap<End, Wire> {
    let mut wires: IdMap<End, Wire> = IdMap::default();
    for envelope in cursor.simulation.undelivered() {
        let Payload::Message(message) = &envelope.payload else {
            continue;
        };
        let (far, is_to_master) = match (envelope.sender, envelope.payload.receiver()) {
            // A call that waits in its driver's own mailbox is as good as on its way.
            (sender, _) if matches!(message, Message::Driver(_, ToDriver::Send { .. })) => {
                (sender, true)
            }
            (sender, Actor::Master) => (sender, true),
            (Actor::Master, receiver) => (receiver, false),
            _ => continue,
        };
        let wire = wires.get_or_default(match far {
            Actor::Master | Actor::Pinger | Actor::Script => continue,
            Actor::Allocator => End::Allocator,
            Actor::Agent(_) => End::Agents,
            Actor::Scheduler(scheduler) => End::Scheduler(scheduler),
        });
        let flight = if is_to_master {
            &mut wire.to_master
        } else {
            &mut wire.from_master
        };
        let flight = flight.get_or_insert(Flight {
            count: 0,
            name: String::new(),
            number: u64::MAX,
        });
        flight.count += match message {
            Message::Driver(_, ToDriver::Offers(_, offers)) => offers.len(),
            Message::Master(ToMaster::Allocated { grants, .. }) => grants.len(),
            _ => 1,
        };
        if envelope.number < flight.number {
            (flight.name, flight.number) = (payload_name(&envelope.payload), envelope.number);
        }
    }
    wires
}

fn line(cursor: &Cursor, sought: &[SchedulerId], wires: &mut IdMap<End, Wire>) -> Vec<LineRow> {
    let (cluster, scenario, now) = (
        cursor.simulation.cluster(),
        &*cursor.ledger.scenario,
        cursor.moment.time,
    );
    let mut filtered_until: IdMap<SchedulerId, Time> = IdMap::default();
    for filter in cluster.allocator.core.filters(now) {
        let until = filtered_until.get_or_default(filter.framework.scheduler);
        *until = filter.until.max(*until);
    }
    let places = cluster.allocator.core.line();
    let placed = places
        .iter()
        .map(|place| (place.framework.scheduler, Some(place)));
    let mut is_listed = vec![false; scenario.frameworks.len()];
    let rows = placed
        .chain(scenario.scheduler_ids().map(|id| (id, None)))
        .filter(|(id, _)| !std::mem::replace(&mut is_listed[id.index()], true))
        .zip(1..)
        .filter(|((id, _), _)| sought.binary_search(id).is_ok());
    let rows = rows.take(MAX_FRAMEWORKS).map(|((id, place), number)| {
        let tally = cursor.ledger.tally(id);
        let mut held = tally.used.clone();
        held += &tally.offered;
        let share = cursor.ledger.share_in_use(&held);
        let backlog = Some(cursor.ledger.backlog(Actor::Scheduler(id))).filter(|backlog| {
            backlog.depth > 0 && now - backlog.oldest > crate::units::Duration::from_secs(2)
        });
        let fault_status = cursor
            .simulation
            .fault_status(Actor::Scheduler(id), now)
            .map(String::from)
            .or(backlog.map(|backlog| format!("{} behind", (now - backlog.oldest).in_words())));
        let state = match (cluster.driver(id).state(), filtered_until.get(&id)) {
            _ if fault_status.is_some() => fault_status.clone().unwrap_or_default(),
            _ if tally.outstanding > 0 => format!("holds {}", counted(tally.outstanding, "offer")),
            (DriverState::Subscribed(_), _) if place.is_some_and(|place| place.suppressed) => {
                "suppressed".into()
            }
            (DriverState::Subscribed(_), Some(&Time::NEVER)) => "filtered for good".into(),
            (DriverState::Subscribed(_), Some(until)) => {
                format!("filtered {}", (*until - now).roughly())
            }
            (DriverState::Subscribed(_), None) if tally.waiting > 0 => {
                format!("{} waiting", grouped(tally.waiting))
            }
            (presence, _) => presence.in_words().into(),
        };
        LineRow {
            name: scenario.framework(id).name.clone(),
            colour: colour_of(id, scenario),
            share: percent(if share < 0.01 {
                share
            } else {
                (share * 100.0).round() / 100.0
            }),
            state,
            holds_offers: tally.outstanding > 0,
            is_ailing: fault_status.is_some(),
            has_work_waiting: tally.waiting > 0,
            place: place.filter(|place| place.in_line).map(|_| number),
            wire: wires.remove(&End::Scheduler(id)).unwrap_or_default(),
        }
    });
    rows.collect()
}

/// The rows worth showing when there is room for only `most`: the front of the line, and whichever
/// are selected or busy. Gives their positions in the line.
pub fn foremost(line: &[LineRow], selected: Option<&str>, most: usize) -> Vec<usize> {
    let urgency = |row: &LineRow| {
        (
            Some(&*row.name) != selected,
            !row.holds_offers && row.wire == Wire::default(),
        )
    };
    let mut positions: Vec<usize> = (0..line.len()).collect();
    positions.order_by_key(|&position| urgency(&line[position]));
    distinct(positions.into_iter().take(most))
}
