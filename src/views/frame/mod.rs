//! The cluster at one moment, ready to draw.
//!
//! A worker makes a [`Frame`] whenever the playhead or the [`ViewOptions`] change, and the page
//! draws it without looking at the simulation. The picture has three columns, joined by wires:
//!
//! - the frameworks, in the allocator's order, as [`FrameworkRow`]s;
//! - the master and its allocator, as a [`MasterBox`];
//! - the agents, as [`AgentsView`].
//!
//! A [`Wire`] shows the messages that are on their way between the master and one neighbour. The
//! frame also carries whatever the right-hand panel and the sequence plot need.
//!
//! A frame crosses to the page many times a second, so every list in it is capped, however large
//! the cluster is. Making one never changes the run.

mod frameworks;
mod wires;

use serde::{Deserialize, Serialize};

pub use self::frameworks::{FrameworkRow, rows_to_show};
use self::frameworks::{MAX_FRAMEWORKS, framework_rows};
pub use self::wires::{MessagesInFlight, Wire};
use self::wires::{Peer, Wires};
use super::agents::AgentsView;
use super::narration::{NarrationEntry, Narrator};
use super::operator::{MetricsSnapshot, ProcessLog};
use super::{Details, Pane, ViewOptions};
use crate::analysis::timeline::sequence::Sequence;
use crate::analysis::{Cursor, Timeline};
use crate::engine::Moment;
use crate::protocol::Actor;
use crate::scenario::{Plot, Scenario};
use crate::units::SchedulerId;
use crate::units::text::matches_search;

/// The number of events that the narration looks back over while its pane is open.
const NARRATED_EVENTS: u64 = 600;

/// Everything that the page shows of one moment of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub moment: Moment,
    /// How many events have happened.
    pub events: u64,
    /// The frameworks that match the search, in the order in which the allocator would serve them.
    pub frameworks: Vec<FrameworkRow>,
    /// How many more frameworks match than are listed.
    pub frameworks_left_out: usize,
    /// The search matches no agent and no framework, so everything is shown.
    pub search_finds_nothing: bool,
    pub master: MasterBox,
    pub agents: AgentsView,
    /// The messages between the master and all of the agents.
    pub agent_wire: Wire,
    /// The inspector's contents, if anything is selected.
    pub details: Option<Details>,
    /// What has just happened, newest first. Unless the pane is [`Pane::Narration`], this holds
    /// only the last event, or nothing if that would be slow to replay.
    pub narration: Vec<NarrationEntry>,
    /// This is set if the pane is [`Pane::ProcessLog`].
    pub process_log: Option<ProcessLog>,
    /// This is set if the pane is [`Pane::Metrics`].
    pub metrics: Option<MetricsSnapshot>,
    /// This is set if [`Plot::Sequence`] is among the plots.
    pub sequence: Option<Sequence>,
}

/// The master and the allocator, as the middle of the picture shows them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MasterBox {
    /// The version of Mesos.
    pub version: String,
    /// What is wrong with the master, in a word or two.
    pub fault_status: Option<String>,
    /// What is wrong with the allocator, in a word or two.
    pub allocator_fault_status: Option<String>,
    /// How many messages wait in the master's mailbox.
    pub mailbox: usize,
    pub outstanding_offers: usize,
    /// How many messages wait in the allocator's mailbox.
    pub allocator_mailbox: usize,
    /// How many allocations have run.
    pub allocations: u64,
    pub allocator_wire: Wire,
}

impl Frame {
    /// Describes the run at `cursor`. Whatever looks into the past is replayed from `timeline`.
    pub fn new(timeline: &Timeline, cursor: &Cursor, view: &ViewOptions) -> Self {
        let scenario = &*cursor.ledger.scenario;
        let selection = view.selection.as_ref();
        let selected_actor = selection.and_then(|selection| selection.single_actor(scenario));

        // The parts below may be made in any order without changing a result. This order is the
        // fastest: the details replay the last allocation, which the timeline then has cached for
        // the replays that follow.
        let details = selection.map(|selection| Details::new(selection, cursor, timeline));
        let narration = narrate(timeline, cursor, &view.pane);

        let process = selected_actor.unwrap_or(Actor::Master);
        let mut process_log = None;
        let mut metrics = None;
        match &view.pane {
            Pane::Details | Pane::Narration => {}
            Pane::ProcessLog(filter) => {
                process_log = Some(ProcessLog::new(process, filter, timeline, cursor));
            }
            Pane::Metrics => metrics = Some(MetricsSnapshot::new(process, cursor)),
        }
        let sequence = if view.plots.contains(&Plot::Sequence) {
            Some(Sequence::around(timeline, cursor, selected_actor))
        } else {
            None
        };

        let agents = AgentsView::new(cursor, view, selected_actor.and_then(Actor::scheduler));
        let mut listed = frameworks_matching(&view.search, scenario);
        let search_finds_nothing =
            !view.search.is_empty() && listed.is_empty() && agents.matches_none;
        if listed.is_empty() {
            // The search may be meant for the agents, so it hides no framework.
            listed = scenario.scheduler_ids().collect();
        }

        let mut wires = Wires::new(cursor);
        Self {
            moment: cursor.moment,
            events: cursor.simulation.events(),
            frameworks: framework_rows(cursor, &listed, &mut wires),
            frameworks_left_out: listed.len().saturating_sub(MAX_FRAMEWORKS),
            search_finds_nothing,
            master: MasterBox::new(cursor, wires.take(Peer::Allocator)),
            agents,
            agent_wire: wires.take(Peer::Agents),
            details,
            narration,
            process_log,
            metrics,
            sequence,
        }
    }
}

impl MasterBox {
    fn new(cursor: &Cursor, allocator_wire: Wire) -> Self {
        let simulation = &cursor.simulation;
        let fault_status = |actor| simulation.fault_status(actor, cursor.moment.time);
        Self {
            version: cursor.ledger.scenario.master.version.to_string(),
            fault_status: fault_status(Actor::Master).map(String::from),
            allocator_fault_status: fault_status(Actor::Allocator).map(String::from),
            mailbox: simulation.mailbox(Actor::Master).waiting.len(),
            outstanding_offers: simulation.cluster().master.offers().len(),
            allocator_mailbox: simulation.mailbox(Actor::Allocator).waiting.len(),
            allocations: cursor.ledger.allocations,
            allocator_wire,
        }
    }
}

/// Puts the last events before the cursor into words.
fn narrate(timeline: &Timeline, cursor: &Cursor, pane: &Pane) -> Vec<NarrationEntry> {
    let events = if *pane == Pane::Narration {
        NARRATED_EVENTS
    } else if timeline.is_slow_to_replay(cursor) {
        return Vec::new();
    } else {
        // The caption under the cluster tells the last event.
        1
    };
    let mut narrator = Narrator::new(&cursor.ledger.scenario);
    timeline.replay_last(cursor, events, &mut narrator);
    narrator.entries()
}

/// The frameworks whose names match the search, in order of id.
fn frameworks_matching(search: &str, scenario: &Scenario) -> Vec<SchedulerId> {
    scenario
        .scheduler_ids()
        .filter(|id| matches_search(&scenario.framework(*id).name, search))
        .collect()
}
