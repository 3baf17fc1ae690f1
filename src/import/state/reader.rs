//! Reads the agents, frameworks and tasks of a master's state.

use std::collections::{BTreeMap, BTreeSet};

use super::StateError;
use super::schema::{Registration, ResourceMap, Slave, State};
use super::usage::Usage;
use crate::import::Account;
use crate::import::cluster::{self, Agent, Attribute, Framework, Task};
use crate::import::json::{Number, text_of};
use crate::units::text::{counted, listed};
use crate::units::{
    Attributes, Catalog, Quantities, ResourceKind, ResourceRequest, Resources, RoleId,
    check_role_name,
};

/// The start of Spark's usual ports for its web UI, which are 4040 and up.
const SPARK_UI_PORT: &str = ":404";

/// How many names of unmodelled resources and attributes the account lists.
const MAX_LISTED: usize = 8;

/// Turns the JSON's records into a cluster's. Call [`Self::agents`], then [`Self::frameworks`], and
/// then [`Self::finish`].
pub struct Reader<'a> {
    state: &'a State,
    account: &'a mut Account,
    /// The kinds of resource and the roles that have been met so far.
    catalog: Catalog,
    /// Each agent's position in `state.slaves`, by its id.
    agent_positions: BTreeMap<&'a str, usize>,
    /// The names of the resources and attributes that cannot be modelled.
    left_out: BTreeSet<&'a str>,
}

impl<'a> Reader<'a> {
    pub fn new(state: &'a State, account: &'a mut Account) -> Self {
        let mut agent_positions = BTreeMap::new();
        for (position, slave) in state.slaves.iter().enumerate() {
            agent_positions.insert(slave.id.as_str(), position);
        }
        Self {
            state,
            account,
            catalog: Catalog::default(),
            agent_positions,
            left_out: BTreeSet::new(),
        }
    }

    pub fn agents(&mut self) -> Result<Vec<Agent>, StateError> {
        let mut agents = Vec::new();
        for slave in &self.state.slaves {
            agents.push(Agent {
                host: slave.hostname.trim().into(),
                resources: self.resources_of_agent(slave)?,
                attributes: self.attributes(slave),
                is_active: slave.active != Some(false) && slave.deactivated != Some(true),
            });
        }
        Ok(agents)
    }

    pub fn frameworks(&mut self, agents: &[Agent]) -> Result<Vec<Framework>, StateError> {
        let registrations = self.state.registrations();
        let mut frameworks = Vec::new();
        for registration in registrations {
            frameworks.push(self.framework(registration)?);
        }
        let lists_tasks = registrations
            .iter()
            .any(|registration| registration.tasks.is_some());
        if !lists_tasks {
            let usage = self.usage();
            usage.make_up_tasks(agents, &mut frameworks, &self.catalog, self.account);
        }
        Ok(frameworks)
    }

    /// Accounts for what has not been imported, and returns the catalog of all that has.
    pub fn finish(mut self, frameworks: &[Framework]) -> Catalog {
        let state = self.state;
        let mut of_executors = Quantities::default();
        for registration in state.registrations() {
            for executor in &registration.executors {
                of_executors += &self.quantities(&executor.resources);
            }
        }
        self.compare_use_with_tasks(frameworks);

        if state.slaves.iter().any(|slave| !slave.domain.is_null()) {
            self.account.assume(
                "Fault domains become the attributes `@region` and `@zone`. Every region is \
                 offered to every framework.",
            );
        }
        if !of_executors.is_empty() {
            let total = self.catalog.in_words(&of_executors);
            self.account
                .skip(format!("Executors' own resources, {total} in all."));
        }
        if !self.left_out.is_empty() {
            let names: Vec<String> = self
                .left_out
                .iter()
                .map(|name| format!("`{name}`"))
                .collect();
            self.account.skip(format!(
                "Resources and attributes of kinds that are not modelled: {}.",
                listed(&names, MAX_LISTED)
            ));
        }
        if !state.recovered_slaves.is_empty() {
            self.account.skip(format!(
                "{} in `recovered_slaves`, yet to register again.",
                counted(state.recovered_slaves.len() as u64, "agent")
            ));
        }
        self.account.skip(
            "Ended tasks and frameworks, outstanding offers, ids, addresses, users, labels, \
             commands and containers.",
        );
        self.catalog
    }

    /// Says so if the agents report another amount of memory in use than the tasks add up to.
    fn compare_use_with_tasks(&mut self, frameworks: &[Framework]) {
        let mut used = Quantities::default();
        for slave in &self.state.slaves {
            used += &self.quantities(&slave.used_resources);
        }
        let megabytes = |total: &Quantities| total.get(ResourceKind::MEM).floor();
        if !used.is_empty() && megabytes(&used) != megabytes(&cluster::total_of_tasks(frameworks)) {
            self.account.assume(format!(
                "The list of tasks is right, though the agents report {} in use.",
                self.catalog.in_words(&used)
            ));
        }
    }

    fn resources(&mut self, map: &'a ResourceMap) -> Resources {
        self.left_out
            .extend(map.left_out.iter().map(String::as_str));
        self.catalog.intern_resources(&map.spec)
    }

    fn quantities(&mut self, map: &'a ResourceMap) -> Quantities {
        self.resources(map).quantities()
    }

    fn role(&mut self, name: &str) -> Result<RoleId, StateError> {
        let name = name.trim();
        check_role_name(name).map_err(StateError::InvalidRoleName)?;
        Ok(self.catalog.intern_role(name))
    }

    /// Starts from the agent's total, and moves each reservation out of the unreserved part.
    fn resources_of_agent(&mut self, slave: &'a Slave) -> Result<Resources, StateError> {
        let mut resources = self.resources(&slave.resources);
        let Some(reservations) = &slave.reserved_resources else {
            return Ok(resources);
        };
        for (role_name, reservation) in reservations {
            let role = self.role(role_name)?;
            // The map names no role itself, so what it lists is read as unreserved.
            let reserved = self.resources(reservation);
            let amounts = &reserved.unreserved;
            if !resources.unreserved.scalars.contains(&amounts.scalars) {
                let id = slave.id.clone();
                return Err(StateError::ReservedBeyondTotal { id });
            }
            resources.remove_saturating(&reserved);
            resources.add_set(role, amounts);
        }
        Ok(resources)
    }

    fn attributes(&mut self, slave: &'a Slave) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        if let Some(listed) = &slave.attributes {
            for (name, value) in listed {
                let value = text_of(value);
                if can_be_written(name, &value) {
                    let name = name.clone();
                    attributes.push(Attribute { name, value });
                } else {
                    self.left_out.insert(name);
                }
            }
        }
        attributes.extend(fault_domain(slave));
        attributes
    }

    fn framework(&mut self, registration: &'a Registration) -> Result<Framework, StateError> {
        let mut roles = Vec::new();
        for name in registration.role_names() {
            roles.push(self.role(name)?);
        }
        Ok(Framework {
            name: registration.name.clone(),
            roles,
            is_active: registration.active != Some(false),
            checkpoint: registration.checkpoint,
            failover_seconds: Number::or(registration.failover_timeout, 0.0),
            uses_gpus: registration.has_capability("GPU_RESOURCES"),
            is_partition_aware: registration.has_capability("PARTITION_AWARE"),
            has_spark_ui: registration.webui_url.contains(SPARK_UI_PORT),
            tasks: self.tasks(registration),
        })
    }

    fn tasks(&mut self, registration: &'a Registration) -> Vec<Task> {
        let mut tasks = Vec::new();
        let mut unusable = 0;
        for task in registration.tasks.as_deref().unwrap_or_default() {
            if task.has_ended() {
                continue;
            }
            let resources = self.resources(&task.resources);
            let need = ResourceRequest {
                scalars: resources.quantities(),
                ports: resources.port_count(),
                ..ResourceRequest::default()
            };
            match self.agent_positions.get(task.slave_id.as_str()) {
                Some(&agent) if !need.scalars.is_empty() => tasks.push(Task {
                    id: task.id.clone(),
                    name: task.name.clone(),
                    agent,
                    need,
                }),
                _ => unusable += 1,
            }
        }
        if unusable > 0 {
            self.account.skip(format!(
                "{} of {} with no resources, or on agents that are not listed.",
                counted(unusable, "task"),
                registration.name
            ));
        }
        tasks
    }

    fn usage(&mut self) -> Usage<'a> {
        let state = self.state;
        let mut by_agent = Vec::new();
        for slave in &state.slaves {
            by_agent.push(self.quantities(&slave.used_resources));
        }
        let mut by_framework = Vec::new();
        for registration in state.registrations() {
            by_framework.push(self.quantities(&registration.used_resources));
        }
        Usage {
            state,
            by_agent,
            by_framework,
        }
    }
}

/// Whether `name:value` would be read back from a scenario as this one attribute.
fn can_be_written(name: &str, value: &str) -> bool {
    let Ok(Attributes(parsed)) = format!("{name}:{value}").parse() else {
        return false;
    };
    matches!(&parsed[..], [(parsed_name, _)] if parsed_name == name)
}

/// The agent's region and zone, as `@region` and `@zone`. Marathon's constraints call them that.
fn fault_domain(slave: &Slave) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    for level in ["region", "zone"] {
        let name = slave.domain["fault_domain"][level]["name"].as_str();
        let value = name.unwrap_or_default().trim();
        if !value.is_empty() && !value.contains([';', '\n', '[', '{']) {
            attributes.push(Attribute {
                name: format!("@{level}"),
                value: value.into(),
            });
        }
    }
    attributes
}
