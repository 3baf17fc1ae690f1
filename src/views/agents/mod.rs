//! The agents at one moment, as the picture of the cluster shows them.
//!
//! [`AgentsView`] is built in three steps:
//!
//! 1. The agents that match the search are put in order, under a label such as `rack r1`.
//! 2. If the user has opened a block, only its [`AgentRange`] of that order is kept.
//! 3. While they are few, each becomes an [`AgentTile`] with a [`ResourceBar`] for each resource.
//!    Otherwise they become a heat map of [`AgentBlock`]s, any of which can be opened in turn.
//!
//! So the result has a bounded size, and yet every agent of a large cluster is a few clicks away.

mod bars;

use std::collections::BTreeMap;
use std::ptr;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub(super) use self::bars::{BarOptions, resource_bars};
pub use self::bars::{BarSegment, ResourceBar};
use super::ViewOptions;
use crate::analysis::Cursor;
use crate::cluster::AgentState;
use crate::model::{AgentSpec, Member};
use crate::protocol::Actor;
use crate::scenario::Scenario;
use crate::units::text::{matches_search, natural_order, percent};
use crate::units::{AgentId, Order, Quantities, SchedulerId, distinct};

/// Up to this many agents get a tile each. More become a heat map.
const MAX_TILES: usize = 120;

/// The heat map's blocks are made large enough that about this many hold every agent.
const TARGET_BLOCKS: usize = 125;

const MIN_AGENTS_PER_BLOCK: usize = 10;

/// A heat map that would have more groups than this is drawn as one group.
const MAX_HEAT_MAP_GROUPS: usize = TARGET_BLOCKS / 5;

/// The attribute that agents are grouped by, if any has it and the user has chosen no other.
const PREFERRED_ATTRIBUTE: &str = "rack";

/// The value of [`ViewOptions::group_by`] that groups agents by their entry in the file.
pub const BY_ENTRY: &str = "@entry";

/// A run of agents, by their positions in the order in which the picture lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentRange {
    start: usize,
    /// The position after the last agent.
    end: usize,
}

/// The agents' part of a [`Frame`](super::frame::Frame).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentsView {
    /// The names of all attributes, which are the choices for grouping.
    pub attributes: Vec<String>,
    /// One of `attributes`, or [`BY_ENTRY`].
    pub grouped_by: String,
    pub groups: Vec<AgentGroup>,
    /// How many agents the groups cover.
    pub shown: usize,
    /// How many agents the cluster has.
    pub total: usize,
    /// No agent matches the search. It may be meant for the frameworks, so it has hidden none.
    pub matches_none: bool,
}

/// The agents that share a label. A group has tiles or blocks, and never both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentGroup {
    pub label: String,
    pub tiles: Vec<AgentTile>,
    pub blocks: Vec<AgentBlock>,
}

/// One cell of the heat map, which stands for several agents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentBlock {
    /// The value of [`ViewOptions::block`] that opens it.
    pub range: AgentRange,
    /// Its first and last agent and its use, in words.
    pub reading: String,
    /// The dominant share of its resources that is in use, from 0 to 1.
    pub used: f32,
    /// Whether something is wrong with any of its agents.
    pub is_in_trouble: bool,
}

/// One agent, with who holds its resources.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentTile {
    pub name: String,
    pub is_registered: bool,
    /// What is wrong with it, in a word or two.
    pub fault_status: Option<String>,
    pub bars: Vec<ResourceBar>,
}

/// An agent, with the label of its group. The members of a group borrow the very same `String`.
#[derive(Clone, Copy)]
struct LabelledAgent<'a> {
    label: &'a String,
    id: AgentId,
}

impl AgentsView {
    /// Lays out the agents at `cursor`. The `selected` framework stands out in their bars.
    pub fn new(cursor: &Cursor, view: &ViewOptions, selected: Option<SchedulerId>) -> Self {
        let scenario = &*cursor.ledger.scenario;
        let attributes = attribute_names(scenario);
        let grouped_by = choose_grouping(view.group_by.as_ref(), &attributes);

        let is_match = |agent: &Member<AgentSpec>| matches_search(&agent.name, &view.search);
        let matches_none = !scenario.agents.iter().any(is_match);
        let search = if matches_none { "" } else { &view.search };

        let by_label = agents_by_label(scenario, grouped_by, search);
        let mut listed = Vec::new();
        for (label, ids) in &by_label {
            listed.extend(ids.iter().map(|&id| LabelledAgent { label, id }));
        }

        // A block that was opened before an edit or a new search may no longer exist.
        let range = match view.block {
            Some(range) if range.start < range.end && range.end <= listed.len() => range,
            _ => AgentRange {
                start: 0,
                end: listed.len(),
            },
        };
        let shown = &listed[range.start..range.end];
        let groups = if shown.len() <= MAX_TILES {
            tile_groups(shown, cursor, selected)
        } else {
            heat_map_groups(shown, range.start, cursor)
        };
        Self {
            grouped_by: grouped_by.into(),
            attributes: attributes.into_iter().cloned().collect(),
            groups,
            shown: shown.len(),
            total: scenario.agents.len(),
            matches_none,
        }
    }
}

/// What is wrong with an agent, in a word or two: a fault, or else why it is not being offered.
pub(super) fn agent_trouble(agent: AgentId, cursor: &Cursor) -> Option<&'static str> {
    let simulation = &cursor.simulation;
    if let Some(fault) = simulation.fault_status(Actor::Agent(agent), cursor.moment.time) {
        return Some(fault);
    }
    let master = &simulation.cluster().master;
    let state = master.agent_state(agent);
    if matches!(state, AgentState::Unreachable) {
        Some("unreachable")
    } else if matches!(state, AgentState::Disconnected) {
        Some("disconnected")
    } else if cursor.ledger.scenario.agent(agent).spec.is_inactive {
        Some("inactive")
    } else if master.is_drained(agent) {
        Some("drained")
    } else {
        None
    }
}

/// Splits the agents into runs that share one spec, so that each spec is looked at only once.
fn runs_by_spec(scenario: &Scenario) -> impl Iterator<Item = &[Member<AgentSpec>]> {
    scenario
        .agents
        .chunk_by(|left, right| Rc::ptr_eq(&left.spec, &right.spec))
}

fn attribute_names(scenario: &Scenario) -> Vec<&String> {
    let attributes = runs_by_spec(scenario).flat_map(|run| &run[0].spec.attributes.0);
    distinct(attributes.map(|(name, _)| name))
}

/// The user's choice if the scenario allows it, and otherwise the most useful grouping.
fn choose_grouping<'a>(chosen: Option<&'a String>, attributes: &[&'a String]) -> &'a str {
    if let Some(name) = chosen
        && (name == BY_ENTRY || attributes.contains(&name))
    {
        return name;
    }
    if attributes.iter().any(|name| *name == PREFERRED_ATTRIBUTE) {
        return PREFERRED_ATTRIBUTE;
    }
    attributes.first().map_or(BY_ENTRY, |name| name.as_str())
}

/// The agents that match the search, under each label, with the labels in natural order.
fn agents_by_label(
    scenario: &Scenario,
    grouped_by: &str,
    search: &str,
) -> Vec<(String, Vec<AgentId>)> {
    let mut by_label: BTreeMap<String, Vec<AgentId>> = BTreeMap::new();
    let mut ids = scenario.agent_ids();
    for run in runs_by_spec(scenario) {
        let members = by_label.entry(label_of(&run[0], grouped_by)).or_default();
        for (agent, id) in run.iter().zip(&mut ids) {
            if matches_search(&agent.name, search) {
                members.push(id);
            }
        }
    }
    let mut groups: Vec<_> = by_label.into_iter().collect();
    groups.order_by(|(left, _), (right, _)| natural_order(left, right));
    groups
}

fn label_of(agent: &Member<AgentSpec>, grouped_by: &str) -> String {
    if grouped_by == BY_ENTRY {
        return agent.group.to_string();
    }
    match agent.spec.attributes.get(grouped_by) {
        Some(value) => format!("{grouped_by} {value}"),
        None => format!("no {grouped_by}"),
    }
}

fn is_same_group(left: &LabelledAgent<'_>, right: &LabelledAgent<'_>) -> bool {
    ptr::eq(left.label, right.label)
}

fn tile_groups(
    shown: &[LabelledAgent<'_>],
    cursor: &Cursor,
    selected: Option<SchedulerId>,
) -> Vec<AgentGroup> {
    let options = BarOptions {
        // Nearly every agent has ports, so their bar is left out while no task uses any.
        with_ports: cursor.ledger.ports.used > 0,
        selected,
    };
    let mut groups = Vec::new();
    for members in shown.chunk_by(is_same_group) {
        let tiles = members.iter().map(|agent| tile(agent.id, options, cursor));
        groups.push(AgentGroup {
            label: members[0].label.clone(),
            tiles: tiles.collect(),
            blocks: Vec::new(),
        });
    }
    groups
}

fn tile(id: AgentId, options: BarOptions, cursor: &Cursor) -> AgentTile {
    AgentTile {
        name: cursor.ledger.scenario.agent(id).name.clone(),
        is_registered: cursor.ledger.agents[id.index()].is_registered,
        fault_status: agent_trouble(id, cursor).map(String::from),
        bars: resource_bars(id, options, cursor),
    }
}

/// `start` is the position of the first of `shown` among all the agents that are listed.
fn heat_map_groups(shown: &[LabelledAgent<'_>], start: usize, cursor: &Cursor) -> Vec<AgentGroup> {
    let block_size = shown
        .len()
        .div_ceil(TARGET_BLOCKS)
        .max(MIN_AGENTS_PER_BLOCK);
    let mut position = start;
    let mut group = |label: &str, agents: &[LabelledAgent<'_>]| {
        let mut blocks = Vec::new();
        for members in agents.chunks(block_size) {
            blocks.push(block(members, position, cursor));
            position += members.len();
        }
        AgentGroup {
            label: label.into(),
            tiles: Vec::new(),
            blocks,
        }
    };
    if shown.chunk_by(is_same_group).count() > MAX_HEAT_MAP_GROUPS {
        return vec![group("all", shown)];
    }
    shown
        .chunk_by(is_same_group)
        .map(|agents| group(agents[0].label, agents))
        .collect()
}

/// `start` is the position of the first of `members` among all the agents that are listed.
fn block(members: &[LabelledAgent<'_>], start: usize, cursor: &Cursor) -> AgentBlock {
    let ledger = &cursor.ledger;
    let mut used = Quantities::default();
    let mut total = Quantities::default();
    let mut in_trouble = 0;
    for agent in members {
        used += &ledger.agents[agent.id.index()].used;
        total += &ledger.agent_total(agent.id).quantities();
        if agent_trouble(agent.id, cursor).is_some() {
            in_trouble += 1;
        }
    }
    let share = used.dominant_share(&total).map_or(0.0, |(_, share)| share);

    let first = &ledger.scenario.agent(members[0].id).name;
    let last = &ledger.scenario.agent(members[members.len() - 1].id).name;
    let mut reading = format!("{first} to {last}: {} used", percent(share));
    if in_trouble > 0 {
        reading += &format!(", {in_trouble} in trouble");
    }
    AgentBlock {
        range: AgentRange {
            start,
            end: start + members.len(),
        },
        reading,
        used: share as f32,
        is_in_trouble: in_trouble > 0,
    }
}
