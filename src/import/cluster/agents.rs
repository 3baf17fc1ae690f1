//! Gathers alike agents into groups, so that a user can resize a cluster by changing one count.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Agent, Cluster};
use crate::import::names::{Names, Noun};
use crate::import::table::Table;
use crate::model::{AgentSpec, GroupSettings};
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::units::Catalog;
use crate::units::text::natural_order;

/// The groups `node1`, `node2` and so on. Active ones come first, and then larger before smaller.
pub struct AgentGroups {
    pub entries: Table,
    /// The path of each of [`Cluster::agents`] in the scenario, such as `agents.node2-7`.
    pub paths: Vec<String>,
}

/// All that agents must have in common to be one group, as the scenario spells it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    is_inactive: bool,
    resources: String,
    dynamic_reservations: String,
    attributes: String,
}

impl AgentGroups {
    pub fn new(cluster: &Cluster, names: &mut Names) -> Self {
        let agents = &cluster.agents;
        let mut members_by_shape: BTreeMap<Shape, Vec<usize>> = BTreeMap::new();
        for (position, agent) in agents.iter().enumerate() {
            // The real names decide the order, so that replacing them leaves every group as it was.
            let shape = Shape::new(agent, &cluster.catalog, &mut Names::default());
            members_by_shape.entry(shape).or_default().push(position);
        }
        let mut groups: Vec<_> = members_by_shape.into_iter().collect();
        groups.sort_by_key(|(shape, members)| (shape.is_inactive, Reverse(members.len())));

        let mut entries = Table::default();
        let mut paths = vec![String::new(); agents.len()];
        for (group_index, (_, mut members)) in groups.into_iter().enumerate() {
            let group_name = format!("node{}", group_index + 1);
            members.sort_by(|&left, &right| natural_order(&agents[left].host, &agents[right].host));
            let mut hostnames = Vec::new();
            for (member_index, &position) in members.iter().enumerate() {
                let member_name = format!("{group_name}-{}", member_index + 1);
                paths[position] = Path::new(&[tables::AGENTS.name, &member_name]).to_string();
                hostnames.push(names.name(Noun::Host, &agents[position].host));
            }
            let shape = Shape::new(&agents[members[0]], &cluster.catalog, names);
            entries.insert(&group_name, shape.into_entry(hostnames));
        }
        Self { entries, paths }
    }
}

impl Shape {
    fn new(agent: &Agent, catalog: &Catalog, names: &mut Names) -> Self {
        let mut suffixes = BTreeMap::new();
        for (role, _) in agent
            .resources
            .reserved()
            .iter()
            .chain(agent.dynamic_reservations.reserved())
        {
            suffixes.insert(*role, format!("({})", names.role(catalog.role_name(*role))));
        }
        let reservation_suffix = |role| suffixes.get(&role).cloned().unwrap_or_default();
        let mut resources = catalog.format_resources_with(&agent.resources, reservation_suffix);
        let mut dynamic_reservations = String::new();
        if !agent.dynamic_reservations.is_empty()
            && agent.resources.contains(&agent.dynamic_reservations)
        {
            dynamic_reservations =
                catalog.format_resources_with(&agent.dynamic_reservations, reservation_suffix);
        }
        // An agent that does not mention ports would get the default range.
        if agent.resources.port_count() == 0 {
            resources += "; ports:[]";
        }

        let mut attributes = Vec::new();
        for attribute in &agent.attributes {
            let name = names.attribute(&attribute.name);
            attributes.push(format!(
                "{name}:{}",
                names.value(&attribute.name, &attribute.value)
            ));
        }
        Self {
            is_inactive: !agent.is_active,
            resources,
            dynamic_reservations,
            attributes: attributes.join("; "),
        }
    }

    fn into_entry(self, hostnames: Vec<String>) -> Table {
        let mut entry = Table::default();
        entry.set(GroupSettings::COUNT, hostnames.len());
        entry.set(AgentSpec::RESOURCES, self.resources);
        entry.set_unless_empty(AgentSpec::DYNAMIC_RESERVATIONS, self.dynamic_reservations);
        entry.set_unless_empty(AgentSpec::ATTRIBUTES, self.attributes);
        if self.is_inactive {
            entry.set(AgentSpec::ACTIVE, false);
        }
        entry.set(AgentSpec::HOSTNAMES, hostnames);
        entry
    }
}
