//! The agents at one moment, as the stage shows them.
//!
//! [`AgentsView`] is built in three steps:
//!
//! 1. The agents that match the search are put in order, each in a [`Zone`].
//! 2. If the user has opened a cell of the heat map, only its [`AgentRange`] of that order is kept.
//! 3. Up to a few hundred, each becomes an [`AgentTile`]. More become a heat map of [`HeatCell`]s,
//!    any of which can be opened in turn.
//!
//! So the result has a bounded size, and yet every agent of a large cluster is a few clicks away.

mod grouping;
mod tiles;

use serde::{Deserialize, Serialize};

use self::grouping::Grouping;
pub use self::grouping::{BY_ENTRY, ZoneId, ZoneKind};
use self::tiles::Tiler;
pub use self::tiles::{
    AgentTile, Block, BlockKind, ResourceBar, Selected, agent_trouble, masters_belief,
    telling_name, true_use,
};
use crate::analysis::Cursor;
use crate::scenario::Scenario;
use crate::units::text::{counted, grouped, percent};
use crate::units::{AgentId, Quantities, ResourceKind};
use crate::views::ViewOptions;

/// Up to this many agents get a tile each. More become a heat map.
const MAX_TILES: usize = 300;

/// The heat map's cells are made large enough that about this many hold every agent.
const TARGET_CELLS: usize = 500;

const MIN_AGENTS_PER_CELL: usize = 2;

/// A zone lists its entries only while they are no more than this.
const MAX_ENTRIES: usize = 3;

/// A run of agents, by their positions in the order in which the stage lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentRange {
    start: usize,
    /// The position after the last agent.
    end: usize,
}

/// The agents' part of a [`Frame`](super::Frame).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentsView {
    /// The names of all attributes, which are the choices for grouping.
    pub attributes: Vec<String>,
    /// One of `attributes`, or [`BY_ENTRY`], or `None` if the agents are not divided.
    pub grouped_by: Option<String>,
    pub zones: Vec<Zone>,
    /// How many agents the zones cover.
    pub shown: usize,
    /// How many agents the cluster has.
    pub total: usize,
    /// No agent matches the search. It may be meant for the frameworks, so it has hidden none.
    pub matches_none: bool,
}

/// The agents that are drawn in one box: a zone, a rack, or whatever they are grouped by.
///
/// It has tiles or cells, and never both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zone {
    pub kind: ZoneKind,
    pub title: String,
    /// How full it is, or what is wrong with it.
    pub status: String,
    /// What is wrong with every one of its agents, if that is the same.
    pub trouble: Option<String>,
    /// What the master wrongly believes of every one of its agents.
    pub belief: Option<String>,
    pub agents: usize,
    /// The entries of the file that its agents come from. There are none if they are too many.
    pub entries: Vec<ZoneEntry>,
    pub tiles: Vec<AgentTile>,
    pub cells: Vec<HeatCell>,
}

/// A group of like agents in a zone, whose count and size can be changed in place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ZoneEntry {
    pub name: String,
    pub count: usize,
    /// Such as `16 CPUs, 64 GB`.
    pub size: String,
}

/// One cell of the heat map, which stands for several agents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatCell {
    /// The value of [`ViewOptions::block`] that opens it.
    pub range: AgentRange,
    /// Its first and last agent and its use, in words.
    pub reading: String,
    /// The dominant share of its resources that is in use, from 0 to 1.
    pub used: f32,
    /// Whether something is wrong with any of its agents.
    pub is_in_trouble: bool,
}

/// What some agents have, what they really use, and how many are in trouble.
#[derive(Default)]
struct Usage {
    total: Quantities,
    used: Quantities,
    in_trouble: usize,
}

impl AgentsView {
    /// Describes the agents at `cursor`. The `selected` work stands out in their bars.
    pub fn new(cursor: &Cursor, view: &ViewOptions, selected: Selected) -> Self {
        let scenario = &*cursor.ledger.scenario;
        let grouping = Grouping::new(scenario, view.group_by.as_deref(), &view.search);
        let listed: usize = grouping.zones.iter().map(|(_, agents)| agents.len()).sum();
        // A cell that was opened before an edit or a new search may no longer exist.
        let range = match view.block {
            Some(range) if range.start < range.end && range.end <= listed => range,
            _ => AgentRange {
                start: 0,
                end: listed,
            },
        };
        let shown = range.end - range.start;
        let tiler = Tiler::new(cursor, shown, selected);
        let cell_size = shown.div_ceil(TARGET_CELLS).max(MIN_AGENTS_PER_CELL);

        let mut zones = Vec::new();
        let mut zone_start = 0;
        for (kind, members) in grouping.zones {
            let first = range.start.clamp(zone_start, zone_start + members.len());
            let end = range.end.clamp(zone_start, zone_start + members.len());
            let agents = &members[first - zone_start..end - zone_start];
            zone_start += members.len();
            if agents.is_empty() {
                continue;
            }
            let mut zone = Zone::new(kind, &members, cursor);
            if shown <= MAX_TILES {
                zone.tiles = agents.iter().map(|id| tiler.tile(*id)).collect();
            } else {
                let cells = agents.chunks(cell_size).zip((first..).step_by(cell_size));
                zone.cells = cells
                    .map(|(agents, start)| HeatCell::new(agents, start, cursor))
                    .collect();
            }
            zones.push(zone);
        }
        Self {
            attributes: grouping.attributes,
            grouped_by: grouping.grouped_by,
            zones,
            shown,
            total: scenario.agents.len(),
            matches_none: grouping.matches_none,
        }
    }
}

impl Zone {
    /// Sums up all of a zone's `agents`, and has no tiles or cells yet.
    fn new(kind: ZoneKind, agents: &[AgentId], cursor: &Cursor) -> Self {
        let trouble = common_to_all(agents, |agent| agent_trouble(agent, cursor));
        let usage = Usage::of(agents, cursor);
        let status = match trouble {
            Some(trouble) => trouble.into(),
            None if usage.in_trouble > 0 => {
                format!("{} in trouble", counted(usage.in_trouble as u64, "agent"))
            }
            None => usage.in_words(&cursor.ledger.scenario),
        };
        Self {
            title: kind.title(),
            kind,
            status,
            trouble: trouble.map(String::from),
            belief: common_to_all(agents, |agent| masters_belief(agent, cursor)).map(String::from),
            agents: agents.len(),
            entries: entries_of(agents, &cursor.ledger.scenario),
            tiles: Vec::new(),
            cells: Vec::new(),
        }
    }
}

fn common_to_all(
    agents: &[AgentId],
    describe: impl Fn(AgentId) -> Option<&'static str>,
) -> Option<&'static str> {
    let first = describe(*agents.first()?)?;
    agents
        .iter()
        .all(|agent| describe(*agent) == Some(first))
        .then_some(first)
}

fn entries_of(agents: &[AgentId], scenario: &Scenario) -> Vec<ZoneEntry> {
    let mut entries: Vec<ZoneEntry> = Vec::new();
    let members = agents.iter().map(|id| scenario.agent(*id));
    for member in members.filter(|member| !member.is_added_by_event) {
        if let Some(entry) = entries
            .iter_mut()
            .find(|entry| *entry.name == *member.group)
        {
            entry.count += 1;
        } else if entries.len() == MAX_ENTRIES {
            return Vec::new();
        } else {
            entries.push(ZoneEntry {
                name: member.group.to_string(),
                count: 1,
                size: scenario
                    .catalog
                    .in_words(&member.spec.resources.quantities()),
            });
        }
    }
    entries
}

impl HeatCell {
    /// `start` is the position of the first of `agents` among all the agents that are listed.
    fn new(agents: &[AgentId], start: usize, cursor: &Cursor) -> Self {
        let scenario = &cursor.ledger.scenario;
        let usage = Usage::of(agents, cursor);
        let first = &scenario.agent(agents[0]).name;
        let last = &scenario.agent(agents[agents.len() - 1]).name;
        let mut reading = format!("{first} to {last}: {}", usage.in_words(scenario));
        if usage.in_trouble > 0 {
            reading += &format!(", and {} in trouble", grouped(usage.in_trouble));
        }
        let dominant = usage.used.dominant_share(&usage.total);
        Self {
            range: AgentRange {
                start,
                end: start + agents.len(),
            },
            reading,
            used: dominant.map_or(0.0, |(_, share)| share as f32),
            is_in_trouble: usage.in_trouble > 0,
        }
    }
}

impl Usage {
    fn of(agents: &[AgentId], cursor: &Cursor) -> Self {
        let mut usage = Self::default();
        for &agent in agents {
            usage.total += &cursor.ledger.agent_total(agent).quantities();
            usage.used += &true_use(agent, cursor);
            usage.in_trouble += usize::from(agent_trouble(agent, cursor).is_some());
        }
        usage
    }

    /// Names the resource of which the most is used: `91 % of CPUs used`.
    fn in_words(&self, scenario: &Scenario) -> String {
        let dominant = self.used.dominant_share(&self.total);
        let Some((kind, share)) = dominant.filter(|(_, share)| *share > 0.0) else {
            return "nothing running".into();
        };
        let resource = match kind {
            ResourceKind::CPUS => "CPUs",
            ResourceKind::MEM => "memory",
            ResourceKind::GPUS => "GPUs",
            _ => scenario.catalog.kind_name(kind),
        };
        format!("{} of {resource} used", rounded_percent(share))
    }
}

/// A whole percentage, unless that would make a little read as nothing, or nearly all as all.
pub fn rounded_percent(share: f64) -> String {
    let rounded = (share * 100.0).round() / 100.0;
    let misleads = (rounded == 0.0 || rounded == 1.0) && rounded != share;
    percent(if misleads { share } else { rounded })
}
