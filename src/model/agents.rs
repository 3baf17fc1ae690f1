//! An agent's settings.

use std::borrow::Cow;

use super::settings::format::{FRACTION, PERIOD, RESOURCES};
use super::settings::{SettingContext, Values, settings};
use super::{Member, is_hostname};
use crate::protocol::AgentInfo;
use crate::units::{Attributes, Catalog, Duration, Ports, ResourceSpec, Resources, RoleId};

/// The ends of the range of ports that an agent has when its resources name none.
const FIRST_DEFAULT_PORT: u32 = 31_000;
const LAST_DEFAULT_PORT: u32 = 32_000;

settings! {
    /// The settings that the agents of one group share.
    #[derive(Clone, Debug)]
    pub struct AgentSpec {
        /// What each agent has. Memory and disk are MB unless a unit is given. Name a role to
        /// reserve an amount for it.
        written_resources: ResourceSpec => RESOURCES
            .named("resources")
            .format(RESOURCES)
            .required();

        /// The reservations among its `resources` that were made through the master. They are
        /// unreserved again if it comes back as a new agent.
        written_dynamic_reservations: ResourceSpec => DYNAMIC_RESERVATIONS.named("dynamic_reservations").format(RESOURCES).advanced();

        /// Labels that constraints can test, such as rack:a.
        pub attributes: Attributes => ATTRIBUTES;

        /// What constraints on `hostname` see, member by member. Unset means the members' own
        /// names.
        pub hostnames: Vec<String> => HOSTNAMES.advanced().wide();

        /// An inactive agent counts in every total, and is never offered.
        active: bool => ACTIVE.or("true").advanced();

        /// An agent waits a random part of this before registering, except at time 0.
        pub registration_backoff_factor: Duration => REGISTRATION_BACKOFF_FACTOR
            .or("1secs")
            .advanced();

        /// How long checkpointed executors wait for a crashed agent to come back.
        pub recovery_timeout: Duration => RECOVERY_TIMEOUT.or("15mins").advanced();

        /// An executor that takes longer than this to register fails its tasks.
        pub executor_registration_timeout: Duration => EXECUTOR_REGISTRATION_TIMEOUT
            .format(PERIOD)
            .or("1mins")
            .advanced();
    }
    derived {
        /// What each agent has at time 0, including its ports.
        pub resources: Resources,
        pub dynamic_reservations: Resources,
        /// Whether the agent counts in every total, but is never offered.
        pub is_inactive: bool,
        /// If the entry overrides one member, what its group's `hostnames` call that member.
        pub hostname_in_group: Option<String>,
        pub executor_faults: ExecutorFaults,
    }
}

impl AgentSpec {
    /// Reads an agent's entry, and adds the resources and roles that it names to the catalog.
    pub fn new(values: &Values, catalog: &mut Catalog) -> Self {
        let mut spec = Self::read(values);
        spec.resources = catalog.intern_resources(&spec.written_resources);
        if !spec.written_resources.mentions("ports") {
            spec.resources.unreserved.ports = Ports::range(FIRST_DEFAULT_PORT, LAST_DEFAULT_PORT);
        }
        spec.dynamic_reservations = catalog.intern_resources(&spec.written_dynamic_reservations);
        spec.is_inactive = !spec.active;
        spec.executor_faults = ExecutorFaults::read(values);
        spec
    }

    /// What its own flags give it, which is all that it knows after a shutdown.
    pub fn resources_as_new(&self) -> Resources {
        let mut resources = self.resources.clone();
        resources.remove_saturating(&self.dynamic_reservations);
        for (_, set) in self.dynamic_reservations.by_reservation() {
            resources.add_set(RoleId::ANY, set);
        }
        resources
    }
}

/// An agent that has ports and no other resource.
impl Default for AgentSpec {
    fn default() -> Self {
        let settings = [Self::SETTINGS, ExecutorFaults::SETTINGS].concat();
        let values = Values::defaults(&settings, SettingContext::default());
        Self::new(&values, &mut Catalog::default())
    }
}

settings! {
    /// The chances that an executor goes wrong. Agents and frameworks both have these settings, and
    /// an executor's chance is the sum of its agent's and its framework's.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct ExecutorFaults {
        /// The chance that one of its executors exits as it starts, which fails its tasks.
        pub executor_failure_rate: f64 => EXECUTOR_FAILURE_RATE
            .format(FRACTION)
            .or("0")
            .advanced();

        /// The chance that one of its executors never registers with the agent.
        pub executor_hang_rate: f64 => EXECUTOR_HANG_RATE
            .format(FRACTION)
            .or("0")
            .advanced();
    }
}

impl Member<AgentSpec> {
    /// How the agent describes itself when it registers.
    pub fn info(&self) -> AgentInfo {
        AgentInfo {
            name: self.name.clone(),
            hostname: self.hostname().into(),
            attributes: self.spec.attributes.clone(),
            reservations: Vec::new(),
            unavailability: None,
        }
    }

    /// The text that a constraint on `field` compares: the hostname, or an attribute's value.
    pub fn field(&self, field: &str) -> Option<Cow<'_, str>> {
        if is_hostname(field) {
            return Some(self.hostname().into());
        }
        let value = self.spec.attributes.get(field)?;
        Some(value.to_string().into())
    }

    /// The hostname that the scenario gives it, if any.
    pub fn given_hostname(&self) -> Option<&String> {
        let listed = self.spec.hostnames.get(self.position as usize);
        listed.or(self.spec.hostname_in_group.as_ref())
    }

    fn hostname(&self) -> &str {
        self.given_hostname().unwrap_or(&self.name)
    }
}
