//! Makes up a cluster for apps and jobs that are imported alone, with room for all of them.
//!
//! All its agents have one size. Work with different constraints gets groups of its own, with the
//! attributes and reservations that it asks for.

use std::collections::BTreeMap;

use super::Account;
use super::table::{Change, Table};
use crate::model::{AgentSpec, GroupSettings, is_hostname};
use crate::scenario::Path;
use crate::scenario::settings::{RunSettings, tables};
use crate::units::text::{counted, join};
use crate::units::{Catalog, Ports, Quantities, ResourceKind, ResourceRequest, Scalar};

/// An agent has these amounts, or more if one task needs more.
const MIN_AGENT_SIZE: [(ResourceKind, u64); 3] = [
    (ResourceKind::CPUS, 16),
    (ResourceKind::MEM, 65_536),
    (ResourceKind::DISK, 512_000),
];
const FIRST_PORT: u32 = 31_000;
const LAST_PORT: u32 = 32_000;

/// A pool has this many times the room that its work needs.
const HEADROOM: f64 = 2.0;
const MIN_AGENTS_IN_POOL: u64 = 6;
const MAX_AGENTS_IN_POOL: u64 = 5000;
/// Each value of an attribute to spread over takes a group, so their number is limited.
const MAX_GROUPS_IN_POOL: u64 = 100;

/// The tasks of one app or job, as far as the choice of agents goes.
#[derive(Clone, Debug, Default)]
pub struct Demand {
    /// The size of one task.
    pub need: ResourceRequest,
    pub count: u64,
    pub one_per_agent: bool,
    /// Whether it is an amount that the cluster should just hold, with no room to spare.
    pub is_capacity: bool,
    /// The attributes that it tests, each with the value that it asks for, if it asks for one.
    pub attributes: BTreeMap<String, Option<String>>,
    /// This is set if it takes only resources that are reserved for this role.
    pub role: Option<String>,
}

impl Demand {
    /// Takes in a constraint in Marathon's form, such as `["rack", "CLUSTER", "a"]`.
    pub fn constrain(&mut self, field: &str, operator: &str, argument: Option<&str>) {
        let wanted_value = match operator {
            "CLUSTER" | "IS" | "LIKE" => argument.and_then(value_matching),
            _ => None,
        };
        if matches!(operator, "UNIQUE" | "MAX_PER") {
            self.one_per_agent = true;
        }
        // Every agent has a hostname of its own already.
        if wanted_value.is_some() || !is_hostname(field) {
            let attribute = field.replace([':', ';'], "");
            self.attributes.insert(attribute, wanted_value);
        }
    }
}

/// A value that is likely to match a pattern: its first alternative, without special characters.
fn value_matching(pattern: &str) -> Option<String> {
    let first_alternative = pattern.split('|').next()?;
    let value = first_alternative
        .replace(".*", "")
        .replace(['(', ')', '^', '$', '\\', ';', '{', '['], "");
    if value.is_empty() { None } else { Some(value) }
}

/// The scenario to which the work is added. [`agents_for`] gives its agents afterwards.
pub fn empty_file() -> Table {
    let mut file = Table::new_file(
        "Imported work on a default cluster",
        "The agents are a default cluster, made up to fit this work. Replace them with your own.",
    );
    file.set(RunSettings::DURATION, "10mins");
    file
}

/// Makes the groups of agents on which all the demands fit.
pub fn agents_for(demands: &[Demand], account: &mut Account) -> Vec<Change> {
    let size = agent_size(demands);
    let mut pools: BTreeMap<Pool, Vec<&Demand>> = BTreeMap::new();
    for demand in demands {
        pools.entry(Pool::new(demand)).or_default().push(demand);
    }

    let mut groups = Vec::new();
    let mut total = 0;
    for (pool, demands) in pools {
        let needed = agents_needed(&demands, &size);
        let mut ports = Ports::range(FIRST_PORT, LAST_PORT);
        for demand in &demands {
            ports += &demand.need.fixed_ports;
        }
        let group_count = if pool.spreads() {
            needed.min(MAX_GROUPS_IN_POOL)
        } else {
            1
        };
        let agents_per_group = needed.div_ceil(group_count);
        for number in 1..=group_count {
            let name = match groups.len() {
                0 => "default".into(),
                earlier => format!("default{}", earlier + 1),
            };
            groups.push(Change {
                path: Path::new(&[tables::AGENTS.name, &name]),
                value: pool.group(number, agents_per_group, &size, &ports).into(),
            });
        }
        total += group_count * agents_per_group;
    }
    account.assume(format!(
        "A default cluster, made up so that this runs: {} of {}.",
        counted(total, "agent"),
        Catalog::default().in_words(&size)
    ));
    groups
}

fn agent_size(demands: &[Demand]) -> Quantities {
    let mut size = Quantities::default();
    for (kind, units) in MIN_AGENT_SIZE {
        size.set(kind, Scalar::whole(units));
    }
    for demand in demands {
        for (kind, amount) in demand.need.scalars.iter() {
            let rounded_up = Scalar::whole(amount.as_f64().ceil() as u64);
            size.set(kind, size.get(kind).max(rounded_up));
        }
    }
    size
}

fn agents_needed(demands: &[&Demand], size: &Quantities) -> u64 {
    let mut agents_filled = 0.0;
    let mut fewest_agents = 0;
    for demand in demands {
        if let Some((_, share)) = demand.need.scalars.dominant_share(size) {
            let agents = share * demand.count as f64;
            if demand.is_capacity {
                fewest_agents = (agents.ceil() as u64).max(fewest_agents);
            } else {
                agents_filled += agents;
            }
        }
        if demand.one_per_agent {
            fewest_agents = demand.count.max(fewest_agents);
        }
    }
    let with_headroom = (agents_filled * HEADROOM).ceil() as u64;
    let is_capacity = demands.iter().all(|demand| demand.is_capacity);
    let least = if is_capacity { 1 } else { MIN_AGENTS_IN_POOL };
    with_headroom
        .max(fewest_agents)
        .clamp(least, MAX_AGENTS_IN_POOL)
}

/// What some demands all ask of an agent, so that they can share agents.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pool<'a> {
    attributes: &'a BTreeMap<String, Option<String>>,
    role: Option<&'a str>,
    lacks_gpus: bool,
}

impl<'a> Pool<'a> {
    fn new(demand: &'a Demand) -> Self {
        Self {
            attributes: &demand.attributes,
            role: demand.role.as_deref(),
            lacks_gpus: demand.need.scalars.get(ResourceKind::GPUS).is_zero(),
        }
    }

    /// Whether it tests an attribute without asking for a value. Such an attribute is there to
    /// spread over, so each group gets a value of its own.
    fn spreads(&self) -> bool {
        self.attributes.values().any(Option::is_none)
    }

    /// The entry of the pool's group that has this number.
    fn group(&self, number: u64, count: u64, size: &Quantities, ports: &Ports) -> Table {
        let mut attributes = Vec::new();
        let mut hostnames = Vec::new();
        for (name, wanted_value) in self.attributes {
            match wanted_value {
                value if is_hostname(name) => hostnames.push(value.as_deref()),
                Some(value) => attributes.push(format!("{name}:{value}")),
                None => attributes.push(format!("{name}:v{number}")),
            }
        }
        let mut group = Table::default();
        group.set(GroupSettings::COUNT, count);
        group.set(AgentSpec::RESOURCES, self.resources(size, ports));
        group.set_unless_empty(AgentSpec::ATTRIBUTES, attributes.join(";"));
        if let Some(Some(hostname)) = hostnames.first() {
            group.set(AgentSpec::HOSTNAMES, vec![*hostname]);
        }
        group
    }

    fn resources(&self, size: &Quantities, ports: &Ports) -> String {
        let catalog = Catalog::default();
        let reservation = match self.role {
            Some(role) => format!("({role})"),
            None => String::new(),
        };
        let mut items = Vec::new();
        for (kind, amount) in size.iter() {
            if kind != ResourceKind::GPUS || !self.lacks_gpus {
                items.push(format!("{}{reservation}:{amount}", catalog.kind_name(kind)));
            }
        }
        items.push(format!("ports{reservation}:{ports}"));
        join(items, ";")
    }
}
