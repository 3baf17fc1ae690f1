//! Reads the agents, frameworks and tasks of a master's state.

use std::collections::{BTreeMap, BTreeSet};

use super::StateError;
use super::schema::{Launched, Registration, ResourceMap, Slave, State};
use super::usage::Usage;
use crate::import::Account;
use crate::import::cluster::{self, Agent, Attribute, Framework, Task, Volume};
use crate::import::json::{Number, text_of};
use crate::import::names::Names;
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
    names: &'a mut Names,
    account: &'a mut Account,
    /// The kinds of resource and the roles that have been met so far.
    catalog: Catalog,
    /// Each agent's position in `state.slaves`, by its id.
    agent_positions: BTreeMap<&'a str, usize>,
    /// The names of the resources and attributes that cannot be modelled.
    left_out: BTreeSet<String>,
}

impl<'a> Reader<'a> {
    pub fn new(state: &'a State, names: &'a mut Names, account: &'a mut Account) -> Self {
        let mut agent_positions = BTreeMap::new();
        for (position, slave) in state.slaves.iter().enumerate() {
            agent_positions.insert(slave.id.as_str(), position);
        }
        Self {
            state,
            names,
            account,
            catalog: Catalog::default(),
            agent_positions,
            left_out: BTreeSet::new(),
        }
    }

    pub fn agents(&mut self) -> Result<Vec<Agent>, StateError> {
        let mut agents = Vec::new();
        for slave in &self.state.slaves {
            let (dynamic_reservations, volumes) = self.dynamic_reservations(slave)?;
            agents.push(Agent {
                host: slave.hostname.trim().into(),
                dynamic_reservations,
                volumes,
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
        self.compare_use_with_tasks(frameworks);
        let is_reservation_vague = |slave: &Slave| {
            let has_any = slave
                .reserved_resources
                .as_ref()
                .is_some_and(|roles| !roles.is_empty());
            has_any && slave.reserved_resources_full.is_none()
        };
        if state.slaves.iter().any(is_reservation_vague) {
            self.account.assume(
                "Reservations are static, and hold no volume: the file does not say. Import \
                 /slaves with it, which does.",
            );
        }
        for registration in state.registrations() {
            let constraints = registration.offer_constraints["role_constraints"].as_object();
            if constraints.is_some_and(|by_role| !by_role.is_empty()) {
                self.account
                    .skip(format!("The offer constraints of {}.", registration.name));
            }
        }

        if state.slaves.iter().any(|slave| !slave.domain.is_null()) {
            self.account.assume(
                "Fault domains become the attributes `@region` and `@zone`. Every region is \
                 offered to every framework.",
            );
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
            "Ended and unreachable tasks, ended frameworks, outstanding offers, ids, addresses, users, principals, labels, \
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

    fn resources(&mut self, map: &ResourceMap) -> Resources {
        self.left_out.extend(map.left_out.iter().cloned());
        self.catalog
            .intern_resources(&self.names.resources(&map.spec))
    }

    /// The agent's reservations that were made through the master, and the volumes in them.
    fn dynamic_reservations(
        &mut self,
        slave: &Slave,
    ) -> Result<(Resources, Vec<Volume>), StateError> {
        let mut dynamic = Resources::default();
        let mut volumes = Vec::new();
        for (role, reserved) in slave.reserved_resources_full.iter().flatten() {
            let role = self.role(role)?;
            let map = reserved
                .iter()
                .filter(|resource| resource.is_dynamic())
                .collect();
            dynamic.add_set(role, &self.resources(&map).unreserved);
            let sizes = reserved
                .iter()
                .filter(|resource| resource.is_volume())
                .filter_map(|volume| volume.item());
            volumes.extend(sizes.map(|size| Volume {
                role,
                megabytes: size.amount,
            }));
        }
        Ok((dynamic, volumes))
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
                    self.left_out.insert(name.clone());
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
            tasks: self.tasks(registration)?,
        })
    }

    /// The framework's tasks that have not ended, and then its executors.
    fn tasks(&mut self, registration: &'a Registration) -> Result<Vec<Task>, StateError> {
        let mut tasks = Vec::new();
        let mut unusable = 0;
        // Where tasks have to be made up, they stand for the executors too.
        let Some(listed_tasks) = &registration.tasks else {
            return Ok(tasks);
        };
        for launched in listed_tasks.iter().filter(|task| !task.has_ended()) {
            match self.task(launched)? {
                Some(task) => tasks.push(task),
                None => unusable += 1,
            }
        }
        for executor in &registration.executors {
            let task = self.task(executor)?;
            tasks.extend(task.map(|task| Task {
                is_executor: true,
                ..task
            }));
        }
        if unusable > 0 {
            self.account.skip(format!(
                "{} of {} with no resources, or on agents that are not listed.",
                counted(unusable, "task"),
                registration.name
            ));
        }
        Ok(tasks)
    }

    /// Returns nothing for a task that has no resources, or is on no agent that is listed.
    fn task(&mut self, launched: &Launched) -> Result<Option<Task>, StateError> {
        let resources = self.resources(&launched.resources);
        let need = ResourceRequest {
            scalars: resources.quantities(),
            ports: resources.port_count(),
            ..ResourceRequest::default()
        };
        let role = launched
            .role
            .as_deref()
            .map(|role| self.role(role))
            .transpose()?;
        let agent = self.agent_positions.get(launched.slave_id.as_str());
        Ok(agent
            .filter(|_| !need.scalars.is_empty())
            .map(|&agent| Task {
                id: launched.id.clone(),
                name: launched.name.clone(),
                executor: launched.executor_id.clone(),
                is_executor: false,
                role,
                agent,
                need,
            }))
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
