//! The agents at one moment: a tile each while they are few, and otherwise a heat map of blocks of them.

use crate::units::Order;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::ViewOptions;
use crate::analysis::Cursor;
use crate::analysis::plots::colour_of;
use crate::cluster::AgentState;
use crate::protocol::Actor;
use crate::scenario::Scenario;
use crate::units::text::{matches_search, natural_order, percent};
use crate::units::{
    AgentId, IdMap, Quantities, ResourceKind, Resources, Scalar, SchedulerId, distinct,
};

const MAX_TILES: usize = 120;
const MAX_BLOCKS: usize = 125;
/// The choice of `group_by` that groups agents by their entry in the file.
pub const BY_ENTRY: &str = "@entry";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Agents {
    pub attributes: Vec<String>,
    pub grouped_by: String,
    pub groups: Vec<AgentGroup>,
    /// How many are shown, and how many the cluster has.
    pub shown: usize,
    pub total: usize,
    /// No agent matches the search, so it has hidden none.
    pub matches_none: bool,
}

/// It has tiles or blocks, not both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentGroup {
    pub label: String,
    pub agents: Vec<AgentTile>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// What `ViewOptions::block` is set to, to drill into it.
    pub range: (usize, usize),
    pub reading: String,
    /// The dominant share of it that is in use.
    pub used: f32,
    pub is_ailing: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentTile {
    pub name: String,
    pub is_registered: bool,
    pub fault_status: Option<String>,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub resource: String,
    /// Used, offered and free, in words.
    pub reading: String,
    /// The used ones first.
    pub segments: Vec<Segment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub colour: usize,
    pub fraction: f32,
    pub is_offered: bool,
    /// Another framework is selected. Colours repeat, so this is what tells its segments apart.
    pub is_dimmed: bool,
}

impl Agents {
    pub fn of(cursor: &Cursor, look: &ViewOptions, selected: Option<SchedulerId>) -> Self {
        let scenario = &*cursor.ledger.scenario;
        // Members of a group share their spec, so each run of them is looked at once.
        let runs = || {
            scenario
                .agents
                .chunk_by(|left, right| std::rc::Rc::ptr_eq(&left.spec, &right.spec))
        };
        let attributes = distinct(
            runs()
                .flat_map(|run| &run[0].spec.attributes.0)
                .map(|(name, _)| name),
        );
        let chosen = look
            .group_by
            .as_ref()
            .filter(|name| *name == BY_ENTRY || attributes.contains(name));
        let grouped_by = chosen
            .or(attributes.iter().copied().find(|name| *name == "rack"))
            .or(attributes.first().copied())
            .map_or(BY_ENTRY, String::as_str);
        let is_sought = |id: &AgentId| matches_search(&scenario.agent(*id).name, &look.search);
        let matches_none = !scenario.agent_ids().any(|id| is_sought(&id));
        let (mut by_label, mut ids) = (
            BTreeMap::<String, Vec<AgentId>>::new(),
            scenario.agent_ids(),
        );
        for run in runs() {
            let label = match run[0].spec.attributes.get(grouped_by) {
                _ if grouped_by == BY_ENTRY => run[0].group.to_string(),
                Some(value) => format!("{grouped_by} {value}"),
                None => format!("no {grouped_by}"),
            };
            by_label.entry(label).or_default().extend(
                ids.by_ref()
                    .take(run.len())
                    .filter(|id| matches_none || is_sought(id)),
            );
        }
        let mut labelled = Vec::from_iter(by_label);
        labelled.order_by(|left, right| natural_order(&left.0, &right.0));
        let all = Vec::from_iter(
            labelled
                .iter()
                .flat_map(|(label, ids)| ids.iter().map(move |id| (label, *id))),
        );
        let (from, to) = look
            .block
            .filter(|(from, to)| from < to && *to <= all.len())
            .unwrap_or((0, all.len()));
        Self {
            groups: groups(&all[from..to], from, cursor, selected),
            attributes: attributes.into_iter().cloned().collect(),
            grouped_by: grouped_by.into(),
            shown: to - from,
            total: scenario.agents.len(),
            matches_none,
        }
    }
}

fn groups(
    shown: &[(&String, AgentId)],
    mut first: usize,
    cursor: &Cursor,
    selected: Option<SchedulerId>,
) -> Vec<AgentGroup> {
    let (has_tiles, mut runs) = (
        shown.len() <= MAX_TILES,
        Vec::from_iter(shown.chunk_by(|left, right| std::ptr::eq(left.0, right.0))),
    );
    let has_labels = has_tiles || runs.len() <= MAX_BLOCKS / 5;
    if !has_labels {
        runs = vec![shown];
    }
    let group = |run: &[(&String, AgentId)]| {
        let mut group = AgentGroup {
            label: if has_labels {
                run[0].0.clone()
            } else {
                "all".into()
            },
            ..AgentGroup::default()
        };
        if has_tiles {
            group.agents = run
                .iter()
                .map(|(_, id)| tile(*id, cursor, selected))
                .collect();
        } else {
            for members in run.chunks(shown.len().div_ceil(MAX_BLOCKS).max(10)) {
                group.blocks.push(block(members, first, cursor));
                first += members.len();
            }
        }
        group
    };
    runs.into_iter().map(group).collect()
}

fn block(members: &[(&String, AgentId)], first: usize, cursor: &Cursor) -> Block {
    let (scenario, mut used, mut total, mut ailing) = (
        &*cursor.ledger.scenario,
        Quantities::default(),
        Quantities::default(),
        0,
    );
    for (_, id) in members {
        used += &cursor.ledger.agents[id.index()].used;
        total += &scenario.agent(*id).spec.resources.quantities();
        ailing += usize::from(agent_ailment(*id, cursor).is_some());
    }
    let (used, name) = (
        used.dominant_share(&total).map_or(0.0, |(_, share)| share),
        |index: usize| &scenario.agent(members[index].1).name,
    );
    let trouble = if ailing > 0 {
        format!(", {ailing} in trouble")
    } else {
        String::new()
    };
    Block {
        range: (first, first + members.len()),
        reading: format!(
            "{} to {}: {} used{trouble}",
            name(0),
            name(members.len() - 1),
            percent(used)
        ),
        used: used as f32,
        is_ailing: ailing > 0,
    }
}

fn tile(id: AgentId, cursor: &Cursor, selected: Option<SchedulerId>) -> AgentTile {
    AgentTile {
        name: cursor.ledger.scenario.agent(id).name.clone(),
        is_registered: cursor.ledger.agents[id.index()].is_registered,
        fault_status: agent_ailment(id, cursor).map(Into::into),
        bars: bars(id, cursor.ledger.ports.used > 0, selected, cursor),
    }
}

pub fn agent_ailment(agent: AgentId, cursor: &Cursor) -> Option<&'static str> {
    let master = &cursor.simulation.cluster().master;
    cursor
        .simulation
        .fault_status(Actor::Agent(agent), cursor.moment.time)
        .or(match master.standing_of(agent) {
            AgentState::Unreachable => Some("unreachable"),
            AgentState::Disconnected => Some("disconnected"),
            _ if cursor.ledger.scenario.agent(agent).spec.is_inactive => Some("inactive"),
            _ => master.is_drained(agent).then_some("drained"),
        })
}

pub fn bars(
    agent: AgentId,
    with_ports: bool,
    selected: Option<SchedulerId>,
    cursor: &Cursor,
) -> Vec<Bar> {
    let scenario: &Scenario = &cursor.ledger.scenario;
    let (total, mut holdings) = (
        &scenario.agent(agent).spec.resources,
        IdMap::<_, Resources>::default(),
    );
    for (is_offered, framework, resources) in cursor.simulation.cluster().master.holdings_on(agent)
    {
        *holdings.get_or_default((is_offered, framework.scheduler)) += resources;
    }
    let scalars = total.quantities();
    let kinds = scalars
        .iter()
        .map(|(kind, _)| Some(kind))
        .chain((with_ports && total.port_count() > 0).then_some(None));
    let bar = |kind: Option<ResourceKind>| {
        let amount = |resources: &Resources| {
            kind.map_or_else(
                || Scalar::whole(resources.port_count()),
                |kind| resources.amount(kind),
            )
        };
        let sum = |offered| {
            holdings
                .iter()
                .filter(|((own, _), _)| *own == offered)
                .fold(Scalar::ZERO, |sum, (_, held)| sum + amount(held))
        };
        let words = |amount: Scalar| match kind {
            Some(ResourceKind::MEM | ResourceKind::DISK) if !amount.is_zero() => {
                scenario.catalog.amount_in_words(ResourceKind::MEM, amount)
            }
            _ => amount.to_string(),
        };
        let (used, offered) = (sum(false), sum(true));
        let segments = holdings
            .iter()
            .filter(|(_, held)| !amount(held).is_zero())
            .map(|(&(is_offered, scheduler), held)| Segment {
                colour: colour_of(scheduler, scenario),
                fraction: (amount(held).as_f64() / amount(total).as_f64()) as f32,
                is_offered,
                is_dimmed: scenario.frameworks.len() > crate::analysis::plots::COLOURS
                    && selected.is_some_and(|selected| selected != scheduler),
            });
        Bar {
            resource: kind
                .map_or("ports", |kind| scenario.catalog.kind_name(kind))
                .into(),
            reading: format!(
                "{} used, {} offered, {} free",
                words(used),
                words(offered),
                words(amount(total) - used - offered)
            ),
            segments: segments.collect(),
        }
    };
    kinds.map(bar).collect()
}
