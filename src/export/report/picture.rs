//! The picture of the cluster in a report: its zones, and what is on their agents.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::ShownRun;
use crate::analysis::observe::placement::AgentLoad;
use crate::analysis::plots::{framework_colour, workload_colour};
use crate::scenario::Scenario;
use crate::units::text::{capitalised, counted, grouped, natural_order, percent};
use crate::units::{AgentId, Order, Owner, Quantities, ResourceKind, distinct};

/// In a larger cluster, each zone is one bar.
const MAX_AGENTS_DRAWN: usize = 240;
const MAX_ZONES: usize = 12;
const MAX_IN_LEGEND: usize = 10;

/// The attributes that divide a cluster into zones, the first choice first.
const ZONE_ATTRIBUTES: [&str; 2] = ["zone", "rack"];

pub struct ClusterPicture {
    pub caption: String,
    pub zones: Vec<Zone>,
    /// The largest users of CPUs, each with its index into the palette.
    pub legend: Vec<(String, usize)>,
}

pub struct Zone {
    pub name: String,
    /// Its size, and how full it is.
    pub summary: String,
    pub bars: Vec<Bar>,
}

/// The CPUs of one agent, or of a whole zone.
pub struct Bar {
    pub is_up: bool,
    /// An index into the palette, and the fraction of the bar that it fills.
    pub parts: Vec<(usize, f64)>,
}

impl ClusterPicture {
    pub(super) fn new(run: &ShownRun) -> Self {
        let painter = Painter {
            scenario: &run.scenario,
            loads: &run.summary.placement,
        };
        let mut zones = zones(painter.scenario);
        let left_out = zones.split_off(zones.len().min(MAX_ZONES));
        let draws_agents = painter.scenario.agents.len() <= MAX_AGENTS_DRAWN;
        let unit = if draws_agents {
            "one agent"
        } else {
            "all of its agents"
        };
        let mut caption = format!(
            "“{}” at its end. Each bar is the CPUs of {unit}.",
            run.title
        );
        match left_out.len() {
            0 => {}
            1 => caption += " 1 more group is left out.",
            count => caption += &format!(" {} more groups are left out.", grouped(count)),
        }
        Self {
            caption,
            zones: zones
                .into_iter()
                .map(|(name, agents)| painter.zone(name, &agents, draws_agents))
                .collect(),
            legend: painter.legend(),
        }
    }
}

/// The agents by zone, or else by rack, or else by their entry in the file.
fn zones(scenario: &Scenario) -> Vec<(String, Vec<AgentId>)> {
    let is_used = |name: &&str| {
        scenario
            .agents
            .iter()
            .any(|agent| agent.field(name).is_some())
    };
    let attribute = ZONE_ATTRIBUTES.into_iter().find(is_used);
    let mut by_name: BTreeMap<String, Vec<AgentId>> = BTreeMap::new();
    for id in scenario.agent_ids() {
        let agent = scenario.agent(id);
        let place = attribute
            .and_then(|name| Some(format!("{} {}", capitalised(name), agent.field(name)?)));
        by_name
            .entry(place.unwrap_or_else(|| agent.group.to_string()))
            .or_default()
            .push(id);
    }
    let mut zones: Vec<_> = by_name.into_iter().collect();
    zones.order_by(|(left, _), (right, _)| natural_order(left, right));
    zones
}

struct Painter<'a> {
    scenario: &'a Scenario,
    loads: &'a [AgentLoad],
}

impl Painter<'_> {
    fn zone(&self, name: String, agents: &[AgentId], draws_agents: bool) -> Zone {
        let whole = self.bar(agents);
        let size = self.scenario.catalog.in_words(&self.capacity(agents));
        let mut summary = format!("{} with {size}", counted(agents.len() as u64, "agent"));
        let used = whole.parts.iter().fold(0.0, |sum, (_, part)| sum + part);
        summary += &format!("; {} of the CPUs in use", percent(used));
        let down = agents
            .iter()
            .filter(|agent| !self.loads[agent.index()].is_up)
            .count();
        if down > 0 {
            summary += &format!("; {} down", grouped(down));
        }
        let bars = match draws_agents {
            true => agents.iter().map(|&agent| self.bar(&[agent])).collect(),
            false => vec![whole],
        };
        Zone {
            name,
            summary,
            bars,
        }
    }

    fn capacity(&self, agents: &[AgentId]) -> Quantities {
        let mut total = Quantities::default();
        for &agent in agents {
            total += &self.scenario.agent(agent).spec.resources.quantities();
        }
        total
    }

    fn cpus_by_owner(&self, agents: &[AgentId]) -> BTreeMap<Owner, f64> {
        let mut cpus = BTreeMap::new();
        for tenant in agents
            .iter()
            .flat_map(|agent| &self.loads[agent.index()].tenants)
        {
            *cpus.entry(tenant.owner).or_default() +=
                tenant.resources.get(ResourceKind::CPUS).as_f64();
        }
        cpus
    }

    fn bar(&self, agents: &[AgentId]) -> Bar {
        let total = self.capacity(agents).get(ResourceKind::CPUS).as_f64();
        let mut by_colour: BTreeMap<usize, f64> = BTreeMap::new();
        for (owner, cpus) in self
            .cpus_by_owner(agents)
            .into_iter()
            .filter(|_| total > 0.0)
        {
            *by_colour.entry(self.colour(owner)).or_default() += cpus / total;
        }
        Bar {
            is_up: agents.iter().any(|agent| self.loads[agent.index()].is_up),
            parts: by_colour.into_iter().collect(),
        }
    }

    fn colour(&self, owner: Owner) -> usize {
        match owner.workload_id() {
            Some(workload) => workload_colour(workload, self.scenario),
            None => framework_colour(owner.scheduler, self.scenario),
        }
    }

    /// There is no legend where colours repeat, since it would mislead.
    fn legend(&self) -> Vec<(String, usize)> {
        let all: Vec<AgentId> = self.scenario.agent_ids().collect();
        let mut owners: Vec<(Owner, f64)> = self.cpus_by_owner(&all).into_iter().collect();
        let colours = distinct(
            owners
                .iter()
                .take(MAX_IN_LEGEND + 1)
                .map(|(owner, _)| self.colour(*owner)),
        );
        if colours.len() < owners.len() {
            return Vec::new();
        }
        owners.order_by_key(|(_, cpus)| Reverse(*cpus as u64));
        let name_of = |owner: Owner| match owner.workload_id() {
            Some(workload) => self.scenario.title_of_workload(workload),
            None => self.scenario.framework(owner.scheduler).name.clone(),
        };
        owners
            .into_iter()
            .map(|(owner, _)| (name_of(owner), self.colour(owner)))
            .collect()
    }
}
