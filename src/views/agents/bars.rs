//! The bars that show who holds each of an agent's resources, as the master has them booked.

use serde::{Deserialize, Serialize};

use crate::analysis::Cursor;
use crate::analysis::plots::{PALETTE_SIZE, framework_colour};
use crate::scenario::Scenario;
use crate::units::{AgentId, IdMap, ResourceKind, Resources, Scalar, SchedulerId};

/// One resource of one agent. The part that no segment covers is free.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResourceBar {
    /// The resource's name, such as `cpus`.
    pub resource: String,
    /// How much is used, offered and free, in words.
    pub reading: String,
    /// What is used comes first, and then what is offered.
    pub segments: Vec<BarSegment>,
}

/// The part of a [`ResourceBar`] that one framework uses, or has on offer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BarSegment {
    /// The framework's index in the palette.
    pub colour: usize,
    /// Its part of the whole bar, from 0 to 1.
    pub fraction: f32,
    pub is_offered: bool,
    /// Another framework is selected. Where colours repeat, this tells that one's segments apart.
    pub is_dimmed: bool,
}

/// What [`resource_bars`] is to show.
#[derive(Clone, Copy)]
pub struct BarOptions {
    /// Whether an agent that has ports gets a bar for them.
    pub with_ports: bool,
    /// The framework whose segments stand out.
    pub selected: Option<SchedulerId>,
}

/// A framework that holds resources in one of two ways. The derived order is that of the segments.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Holder {
    is_offered: bool,
    scheduler: SchedulerId,
}

/// What one bar measures.
#[derive(Clone, Copy)]
enum Dimension {
    Scalar(ResourceKind),
    /// Ports are ranges, so their bar counts them.
    Ports,
}

/// A bar for each scalar resource that the agent has, and then perhaps one for its ports.
pub fn resource_bars(agent: AgentId, options: BarOptions, cursor: &Cursor) -> Vec<ResourceBar> {
    let scenario = &*cursor.ledger.scenario;
    let total = cursor.ledger.agent_total(agent);
    let holdings = holdings_on(agent, cursor);
    let bar_for = |dimension| bar(dimension, total, &holdings, options.selected, scenario);

    let mut bars = Vec::new();
    for (kind, _) in total.quantities().iter() {
        bars.push(bar_for(Dimension::Scalar(kind)));
    }
    if options.with_ports && total.port_count() > 0 {
        bars.push(bar_for(Dimension::Ports));
    }
    bars
}

fn holdings_on(agent: AgentId, cursor: &Cursor) -> IdMap<Holder, Resources> {
    let master = &cursor.simulation.cluster().master;
    let mut holdings: IdMap<Holder, Resources> = IdMap::default();
    for grant in master.used_on(agent) {
        let holder = Holder {
            is_offered: false,
            scheduler: grant.framework.scheduler,
        };
        *holdings.get_or_default(holder) += &grant.resources;
    }
    for offer in master.offered_on(agent) {
        let holder = Holder {
            is_offered: true,
            scheduler: offer.framework.scheduler,
        };
        *holdings.get_or_default(holder) += &offer.resources;
    }
    holdings
}

fn bar(
    dimension: Dimension,
    total: &Resources,
    holdings: &IdMap<Holder, Resources>,
    selected: Option<SchedulerId>,
    scenario: &Scenario,
) -> ResourceBar {
    let total = dimension.amount_in(total);
    let colours_repeat = scenario.frameworks.len() > PALETTE_SIZE;
    let mut used = Scalar::ZERO;
    let mut offered = Scalar::ZERO;
    let mut segments = Vec::new();
    for (holder, resources) in holdings.iter() {
        let amount = dimension.amount_in(resources);
        if amount.is_zero() {
            continue;
        }
        if holder.is_offered {
            offered = offered + amount;
        } else {
            used = used + amount;
        }
        let is_another_selected = selected.is_some_and(|selected| selected != holder.scheduler);
        segments.push(BarSegment {
            colour: framework_colour(holder.scheduler, scenario),
            fraction: (amount.as_f64() / total.as_f64()) as f32,
            is_offered: holder.is_offered,
            is_dimmed: colours_repeat && is_another_selected,
        });
    }
    ResourceBar {
        resource: dimension.name(scenario).into(),
        reading: format!(
            "{} used, {} offered, {} free",
            dimension.in_words(used, scenario),
            dimension.in_words(offered, scenario),
            dimension.in_words(total - used - offered, scenario)
        ),
        segments,
    }
}

impl Dimension {
    fn name(self, scenario: &Scenario) -> &str {
        match self {
            Self::Scalar(kind) => scenario.catalog.kind_name(kind),
            Self::Ports => "ports",
        }
    }

    fn amount_in(self, resources: &Resources) -> Scalar {
        match self {
            Self::Scalar(kind) => resources.amount(kind),
            Self::Ports => Scalar::whole(resources.port_count()),
        }
    }

    /// The bar's label names the resource, so an amount is a bare number or a size such as `4 GB`.
    fn in_words(self, amount: Scalar, scenario: &Scenario) -> String {
        let is_size = matches!(self, Self::Scalar(ResourceKind::MEM | ResourceKind::DISK));
        if is_size && !amount.is_zero() {
            scenario.catalog.amount_in_words(ResourceKind::MEM, amount)
        } else {
            amount.to_string()
        }
    }
}
