//! Makes one state of several files about the same cluster.
//!
//! The file that says the most is the ground, and the others only fill in what it lacks. So the
//! order in which they are given does not matter.

use std::collections::BTreeMap;
use std::mem;

use super::schema::{Registration, Slave, State};

impl State {
    /// How much a file says. The greatest says the most.
    pub fn richness(&self) -> impl Ord + use<> {
        let frameworks = self.registrations();
        (
            !self.is_from_agent,
            !self.slaves.is_empty(),
            frameworks.iter().any(|framework| framework.tasks.is_some()),
            frameworks
                .iter()
                .any(|framework| !framework.name.is_empty()),
            self.flags.is_some(),
        )
    }

    /// Whether both list all the agents of a cluster, and have none in common.
    pub fn is_of_other_cluster(&self, other: &Self) -> bool {
        let lists_all = |state: &Self| !state.is_from_agent && !state.slaves.is_empty();
        let positions = self.agent_positions();
        lists_all(self)
            && lists_all(other)
            && !other
                .slaves
                .iter()
                .any(|slave| positions.contains_key(slave.key()))
    }

    fn agent_positions(&self) -> BTreeMap<String, usize> {
        let keys = self.slaves.iter().map(|slave| slave.key().to_owned());
        keys.zip(0..).collect()
    }

    /// Takes from a poorer file whatever this one lacks.
    pub fn fill_from(&mut self, other: Self) {
        self.version = self.version.take().or(other.version);
        self.flags = self.flags.take().or(other.flags);
        let positions = self.agent_positions();
        let mut has_new_agent = false;
        for slave in other.slaves {
            // An agent's own files may be from before it was last given an id.
            let by_host = || {
                self.slaves.iter().position(|own| {
                    other.is_from_agent
                        && !own.hostname.is_empty()
                        && own.hostname == slave.hostname
                })
            };
            match positions.get(slave.key()).copied().or_else(by_host) {
                Some(position) => self.slaves[position].fill_from(slave),
                None => {
                    has_new_agent = true;
                    self.slaves.push(slave);
                }
            }
        }
        // One agent's tasks are not all of a framework's, so they count only with a new agent.
        if other.is_from_agent && !has_new_agent {
            return;
        }
        let frameworks = self.frameworks.get_or_insert_default();
        for framework in other.frameworks.unwrap_or_default() {
            match frameworks
                .iter_mut()
                .find(|own| own.key() == framework.key())
            {
                Some(own) => own.fill_from(framework, other.is_from_agent),
                None => frameworks.push(framework),
            }
        }
    }
}

impl Slave {
    fn key(&self) -> &str {
        if self.id.is_empty() {
            &self.hostname
        } else {
            &self.id
        }
    }

    fn fill_from(&mut self, other: Self) {
        if self.reserved_resources.is_none() {
            self.reserved_resources = other.reserved_resources;
        }
        self.reserved_resources_full = self
            .reserved_resources_full
            .take()
            .or(other.reserved_resources_full);
        self.attributes = self.attributes.take().or(other.attributes);
        if self.framework_ids.is_empty() {
            self.framework_ids = other.framework_ids;
        }
        if self.domain.is_null() {
            self.domain = other.domain;
        }
    }
}

impl Registration {
    fn key(&self) -> &str {
        if self.id.is_empty() {
            &self.name
        } else {
            &self.id
        }
    }

    fn fill_from(&mut self, mut other: Self, is_from_new_agent: bool) {
        let mut tasks = self.tasks.take();
        let mut executors = mem::take(&mut self.executors);
        if is_from_new_agent {
            tasks
                .get_or_insert_default()
                .extend(other.tasks.take().unwrap_or_default());
            executors.append(&mut other.executors);
        }
        let tasks = tasks.or(other.tasks.take());
        if executors.is_empty() {
            executors = mem::take(&mut other.executors);
        }
        // A summary gives no roles or capabilities, and a list of tasks not even a name.
        let is_described =
            |framework: &Self| framework.checkpoint.is_some() || !framework.role_names().is_empty();
        if self.name.is_empty() || !is_described(self) && is_described(&other) {
            if other.used_resources.spec.0.is_empty() {
                other.used_resources = mem::take(&mut self.used_resources);
            }
            other.running = self.running;
            *self = other;
        }
        self.tasks = tasks;
        self.executors = executors;
    }
}
