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

use super::Account;
use super::names::{Names, Noun};
use super::table::Table;
use crate::model::{MasterConfig, RoleSettings};
use crate::scenario::settings::{FileSettings, RunSettings, tables};
use crate::units::text::json_number;
use crate::units::{
    Catalog, Quantities, ResourceKind, ResourceRequest, Resources, RoleId, Scalar, Version,
};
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
    /// The part of its reservations that was made through the master.
    pub dynamic_reservations: Resources,
    pub volumes: Vec<Volume>,
    pub attributes: Vec<Attribute>,
    pub is_active: bool,
}

/// A persistent volume, which is part of a role's reserved disk.
pub struct Volume {
    pub role: RoleId,
    pub megabytes: Scalar,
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
    /// The tasks that have not ended, and the executors that have resources of their own.
    pub tasks: Vec<Task>,
}

#[derive(Clone, Default)]
pub struct Task {
    pub id: String,
    pub name: String,
    /// The id of its executor, or its own if it stands for an executor.
    pub executor: String,
    /// Whether it stands for an executor's own resources.
    pub is_executor: bool,
    /// The role that it is allocated to, if the file says.
    pub role: Option<RoleId>,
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
        // Hosts get their stand-ins first, so that an attribute that holds one's name finds it.
        for agent in &self.agents {
            names.name(Noun::Host, &agent.host);
        }
        let agents = AgentGroups::new(&self, names);
        let frameworks = frameworks::write_all(&self, &agents.paths, names);
        let roles = self.roles(names);

        let mut master = Table::default();
        master.set(MasterConfig::VERSION, self.version.to_string());
        master.append(self.master);

        let description = format!("Imported from a cluster's state. {NOTHING_CHANGES}");
        let mut file = Table::new_file("Our cluster", &description);
        file.set(FileSettings::BASELINE, "As it is");
        file.set(RunSettings::DURATION, "10mins");
        file.nest(&tables::MASTER, master);
        file.nest(&tables::AGENTS, agents.entries);
        file.nest(&tables::ROLES, roles);
        file.nest(&tables::FRAMEWORKS, frameworks);
        file
    }

    /// Whether a task has a volume, going by its role and its disk. No file says so outright but
    /// the v1 API's.
    fn has_volume(&self, framework: &Framework, task: &Task) -> bool {
        self.agents[task.agent].volumes.iter().any(|volume| {
            let is_its_role = task
                .role
                .map_or(framework.roles.contains(&volume.role), |role| {
                    role == volume.role
                });
            is_its_role && volume.megabytes <= task.need.scalars.get(ResourceKind::DISK)
        })
    }

    fn roles(&self, names: &mut Names) -> Table {
        let mut roles = Table::default();
        for RoleWeight { role, weight } in &self.weights {
            let mut entry = Table::default();
            entry.set(RoleSettings::WEIGHT, json_number(*weight));
            roles.insert(&names.role(role), entry);
        }
        roles
    }
}
