//! A real cluster, and how it is written as a scenario.
//!
//! [`state`](super::state) fills a [`Cluster`] with real names and single agents.
//! [`Cluster::into_file`] then writes it in the way that a person would want to edit it.
//!
//! | File | Job |
//! |---|---|
//! | [`summary`] | Tells the user what the cluster holds |
//! | [`agents`] | Gathers alike agents into groups |
//! | [`kind`] | Guesses which scheduler each framework is |
//! | [`frameworks`] | Writes each framework so that it keeps its running tasks and wants no more |
//!
//! The scenario is a still picture. Every task starts on the agent that it really runs on, nothing
//! ends, and nothing arrives. What happens next is for the user's what-ifs to say.

mod agents;
mod frameworks;
mod kind;
mod summary;

use std::collections::BTreeSet;

use super::Account;
use super::names::{Names, Noun};
use super::table::Table;
use crate::model::{MasterConfig, RoleSettings};
use crate::scenario::settings::{FileSettings, RunSettings, tables};
use crate::units::text::json_number;
use crate::units::{Catalog, Quantities, ResourceRequest, Resources, RoleId, Version};
use agents::AgentGroups;

const NOTHING_CHANGES: &str = "Running tasks run for good, and no more work arrives.";

/// What a master's state says of its cluster.
pub struct Cluster {
    pub version: Version,
    /// The settings under `master` that its flags give.
    pub master: Table,
    pub weights: Vec<RoleWeight>,
    /// It names the roles and the kinds of resource that the agents and frameworks refer to.
    pub catalog: Catalog,
    pub agents: Vec<Agent>,
    pub frameworks: Vec<Framework>,
}

pub struct RoleWeight {
    pub role: String,
    pub weight: f64,
}

pub struct Agent {
    pub host: String,
    pub resources: Resources,
    pub attributes: Vec<Attribute>,
    pub is_active: bool,
}

pub struct Attribute {
    pub name: String,
    pub value: String,
}

#[derive(Default)]
pub struct Framework {
    pub name: String,
    pub roles: Vec<RoleId>,
    pub is_active: bool,
    /// This is unset if the file does not say.
    pub checkpoint: Option<bool>,
    pub failover_seconds: f64,
    /// Whether it has the capability `GPU_RESOURCES`.
    pub uses_gpus: bool,
    pub is_partition_aware: bool,
    /// Whether its web UI is on one of Spark's usual ports.
    pub has_spark_ui: bool,
    /// The tasks that have not ended.
    pub tasks: Vec<Task>,
}

pub struct Task {
    pub id: String,
    pub name: String,
    /// The position of its agent in [`Cluster::agents`].
    pub agent: usize,
    pub need: ResourceRequest,
}

/// The resources of all the frameworks' tasks together.
pub fn total_of_tasks(frameworks: &[Framework]) -> Quantities {
    let mut total = Quantities::default();
    for task in frameworks.iter().flat_map(|framework| &framework.tasks) {
        total += &task.need.scalars;
    }
    total
}

impl Cluster {
    /// Writes the top table of a scenario.
    pub fn into_file(self, names: &mut Names, account: &mut Account) -> Table {
        summary::describe(&self, account);
        if names.are_replaced() {
            self.hide_hosts_and_frameworks(names);
            self.replace_revealing_roles(names);
        }
        let agents = AgentGroups::new(&self, names);
        let frameworks = frameworks::write_all(&self, &agents.paths, names);
        let roles = self.roles(names);

        let mut master = Table::default();
        master.set(MasterConfig::VERSION, self.version.to_string());
        master.append(self.master);

        let description =
            format!("Imported from a master's state. {NOTHING_CHANGES} Quota is not imported.");
        let mut file = Table::new_file("Our cluster", &description);
        file.set(FileSettings::BASELINE, "As it is");
        file.set(RunSettings::DURATION, "10mins");
        file.nest(&tables::MASTER, master);
        file.nest(&tables::AGENTS, agents.entries);
        file.nest(&tables::ROLES, roles);
        file.nest(&tables::FRAMEWORKS, frameworks);
        file
    }

    fn roles(&self, names: &Names) -> Table {
        let mut roles = Table::default();
        for RoleWeight { role, weight } in &self.weights {
            let mut entry = Table::default();
            entry.set(RoleSettings::WEIGHT, json_number(*weight));
            roles.insert(&names.role(role), entry);
        }
        roles
    }

    fn hide_hosts_and_frameworks(&self, names: &mut Names) {
        for agent in &self.agents {
            names.hide(&agent.host);
            // Issuing the stand-ins here numbers the hosts in the order of the file.
            names.name(Noun::Host, &agent.host);
        }
        for framework in &self.frameworks {
            names.hide(&framework.name);
        }
    }

    /// Issues a stand-in for each role that holds the name of a host or a framework.
    ///
    /// Roles are often named after their frameworks, as `sparkprod` may be. So a framework's name
    /// counts even inside a longer word, which [`Names::gives_away`] would not notice.
    fn replace_revealing_roles(&self, names: &mut Names) {
        let framework_names: BTreeSet<String> = self
            .frameworks
            .iter()
            .map(|framework| framework.name.to_lowercase())
            .filter(|name| !name.is_empty())
            .collect();
        let in_use = self.catalog.roles().map(|id| self.catalog.role_name(id));
        let weighted = self.weights.iter().map(|weight| weight.role.as_str());
        for role in in_use.chain(weighted) {
            let lower_case = role.to_lowercase();
            let names_a_framework = framework_names.iter().any(|name| lower_case.contains(name));
            if names_a_framework || names.gives_away(role) {
                let is_taken = |name: &str| self.catalog.find_role(name).is_some();
                names.name_avoiding(Noun::Role, role, is_taken);
            }
        }
    }
}
