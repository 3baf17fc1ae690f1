//! The cluster at one moment, ready to draw.
//!
//! A worker makes a [`Frame`] whenever the playhead or the [`ViewOptions`] change, and the page
//! draws it without looking at the simulation. It holds what is on the stage:
//!
//! - the frameworks, as [`FrameworkCard`]s;
//! - the master and its allocator, as a [`MasterState`];
//! - the agents, as [`AgentsView`];
//! - the messages between them, as [`MessageCard`]s, and a sentence on what is happening.
//!
//! It also carries whatever the right-hand panel and the sequence plot need. Where all this goes on
//! the screen is for [`stage`](super::stage) to say.
//!
//! A frame crosses to the page many times a second, so every list in it is capped, however large
//! the cluster is. Making one never changes the run.

pub mod agents;
mod caption;
mod cards;
mod frameworks;

use serde::{Deserialize, Serialize};

use self::agents::{AgentsView, Selected};
pub use self::cards::{FarEnd, MessageCard};
pub use self::frameworks::{FrameworkCard, Share, Team, WorkloadRow, share_name};
use self::frameworks::{MAX_FRAMEWORKS, empty_teams, framework_cards};
use super::hand::Seat;
use super::narration::{NarrationEntry, Narrator};
use super::operator::{MetricsSnapshot, ProcessLog};
use super::scripting::PrintedRow;
use super::{Details, Pane, ViewOptions};
use crate::analysis::diagnose::explain::Sentence;
use crate::analysis::experiment::table::Table;
use crate::analysis::observe::grants;
use crate::analysis::timeline::sequence::Sequence;
use crate::analysis::{Cursor, Timeline};
use crate::engine::Moment;
use crate::protocol::Actor;
use crate::scenario::{Plot, Scenario};
use crate::units::text::matches_search;
use crate::units::{SchedulerId, distinct};

/// The number of events that the narration looks back over while its pane is open.
const NARRATED_EVENTS: u64 = 600;

/// Everything that the page shows of one moment of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub moment: Moment,
    /// How many events have happened.
    pub events: u64,
    /// The frameworks that match the search.
    pub frameworks: Vec<FrameworkCard>,
    /// The roles that have no framework yet.
    pub empty_teams: Vec<Team>,
    /// How many more frameworks match than are listed.
    pub frameworks_left_out: usize,
    /// The search matches no agent and no framework, so everything is shown.
    pub search_finds_nothing: bool,
    pub master: MasterState,
    pub agents: AgentsView,
    /// The messages on the stage, with the latest first.
    pub messages: Vec<MessageCard>,
    /// What has just happened and why, or else how the cluster stands.
    pub caption: Sentence,
    /// The inspector's contents, if anything is selected.
    pub details: Option<Details>,
    /// What has just happened, newest first, if the pane is [`Pane::Narration`].
    pub narration: Vec<NarrationEntry>,
    /// This is set if the pane is [`Pane::ProcessLog`].
    pub process_log: Option<ProcessLog>,
    /// This is set if the pane is [`Pane::Metrics`].
    pub metrics: Option<MetricsSnapshot>,
    /// This is set if [`Plot::Sequence`] is among the plots.
    pub sequence: Option<Sequence>,
    /// The table of grants so far, or why there is none, if [`Plot::Grants`] is among the plots.
    pub grants: Option<Result<Table, String>>,
    /// The frameworks that a player could take over, or has.
    pub seats: Vec<Seat>,
    /// The last lines that scripts have printed, oldest first.
    pub printed: Vec<PrintedRow>,
}

/// The master and the allocator, as the middle of the picture shows them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MasterState {
    /// What is wrong with the master, in a word or two.
    pub fault_status: Option<String>,
    /// What is wrong with the allocator, in a word or two.
    pub allocator_fault_status: Option<String>,
    /// How many messages wait in the master's mailbox.
    pub mailbox: usize,
    pub outstanding_offers: usize,
    /// How many messages wait in the allocator's mailbox.
    pub allocator_mailbox: usize,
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
        let inspected = selection.filter(|_| view.pane == Pane::Details);
        let details = inspected.map(|selection| Details::new(selection, cursor, timeline));
        let caption = caption::caption(timeline, cursor, view.trail);
        let process = selected_actor.unwrap_or(Actor::Master);
        let mut narration = Vec::new();
        let mut process_log = None;
        let mut metrics = None;
        match &view.pane {
            Pane::Folded | Pane::Details => {}
            Pane::Narration => narration = narrate(timeline, cursor),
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

        let selected = Selected {
            framework: selected_actor.and_then(Actor::scheduler),
            workload: selection.and_then(|selection| selection.single_workload(scenario)),
        };
        let agents = AgentsView::new(cursor, view, selected);
        let mut listed = frameworks_matching(&view.search, scenario);
        let search_finds_nothing =
            !view.search.is_empty() && listed.is_empty() && agents.matches_none;
        if listed.is_empty() {
            // The search may be meant for the agents, so it hides no framework.
            listed = scenario.scheduler_ids().collect();
        }

        Self {
            moment: cursor.moment,
            events: cursor.simulation.events(),
            frameworks: framework_cards(cursor, &listed),
            empty_teams: empty_teams(&cursor.ledger),
            frameworks_left_out: listed.len().saturating_sub(MAX_FRAMEWORKS),
            search_finds_nothing,
            master: MasterState::new(cursor),
            agents,
            messages: cards::message_cards(cursor, view.trail),
            caption,
            details,
            narration,
            process_log,
            metrics,
            sequence,
            grants: view
                .plots
                .contains(&Plot::Grants)
                .then(|| grants_so_far(timeline, cursor)),
            seats: Seat::all(&cursor.ledger),
            printed: PrintedRow::all(&cursor.ledger),
        }
    }

    /// The names of the teams on the stage.
    pub fn teams(&self) -> Vec<&str> {
        let with_frameworks = self.frameworks.iter().filter_map(|card| card.team.as_ref());
        distinct(
            with_frameworks
                .chain(&self.empty_teams)
                .map(|team| team.name.as_str()),
        )
    }
}

impl MasterState {
    fn new(cursor: &Cursor) -> Self {
        let simulation = &cursor.simulation;
        let fault_status = |actor| simulation.fault_status(actor, cursor.moment.time);
        Self {
            fault_status: fault_status(Actor::Master).map(String::from),
            allocator_fault_status: fault_status(Actor::Allocator).map(String::from),
            mailbox: simulation.mailbox(Actor::Master).waiting.len(),
            outstanding_offers: simulation.cluster().master.offers().len(),
            allocator_mailbox: simulation.mailbox(Actor::Allocator).waiting.len(),
        }
    }
}

fn grants_so_far(timeline: &Timeline, cursor: &Cursor) -> Result<Table, String> {
    let (log, scenario) = (&timeline.recorder.grants, &cursor.ledger.scenario);
    if scenario.frameworks.len() > grants::MAX_FRAMEWORKS {
        return Err(format!(
            "This table is for at most {} frameworks.",
            grants::MAX_FRAMEWORKS
        ));
    }
    let table = Table::from_grants(log, cursor.moment.time, scenario);
    if table.rows.is_empty() {
        return Err("No task has been granted yet. Press Play, and the table fills in.".into());
    }
    Ok(table)
}

/// Puts the last events before the cursor into words.
fn narrate(timeline: &Timeline, cursor: &Cursor) -> Vec<NarrationEntry> {
    let mut narrator = Narrator::new(&cursor.ledger.scenario);
    timeline.replay_last(cursor, NARRATED_EVENTS, &mut narrator);
    narrator.entries()
}

/// The frameworks whose names match the search, in order of id.
fn frameworks_matching(search: &str, scenario: &Scenario) -> Vec<SchedulerId> {
    scenario
        .scheduler_ids()
        .filter(|id| matches_search(&scenario.framework(*id).name, search))
        .collect()
}
