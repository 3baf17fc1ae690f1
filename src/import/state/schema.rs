//! The fields of a master's answers that are read. Serde skips all the others.
//!
//! `/state` has them all. `/state-summary` has no flags and no tasks, and `/slaves` has only
//! agents. The names are those of the JSON, so an agent is a slave here.

use std::collections::BTreeMap;

use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::import::json::{Number, text_of};
use crate::import::protobuf::Resource;
use crate::protocol::TaskState;
use crate::units::{ResourceItem, ResourceSpec};

/// A value of one of these that cannot be read is an error. Any other resource is left out.
const ESSENTIAL_RESOURCES: [&str; 4] = ["cpus", "mem", "disk", "ports"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct State {
    /// Whether it is what one agent says of itself.
    #[serde(skip)]
    pub is_from_agent: bool,
    pub version: Option<String>,
    pub flags: Option<BTreeMap<String, Value>>,
    pub slaves: Vec<Slave>,
    pub frameworks: Option<Vec<Registration>>,
    pub recovered_slaves: Vec<IgnoredAny>,
}

#[derive(Default, Deserialize)]
pub struct Slave {
    #[serde(default)]
    pub id: String,
    #[serde(default)]
    pub hostname: String,
    /// The total, which includes the reservations.
    pub resources: ResourceMap,
    #[serde(default)]
    pub used_resources: ResourceMap,
    /// The reservations, by role.
    pub reserved_resources: Option<BTreeMap<String, ResourceMap>>,
    /// The same in full, which tells dynamic reservations and volumes from the rest.
    pub reserved_resources_full: Option<BTreeMap<String, Vec<Resource>>>,
    pub attributes: Option<BTreeMap<String, Value>>,
    #[serde(default)]
    pub domain: Value,
    pub active: Option<bool>,
    pub deactivated: Option<bool>,
    pub version: Option<String>,
    /// The frameworks that run on it, as `/state-summary` lists them.
    #[serde(default)]
    pub framework_ids: Vec<String>,
}

/// A framework.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Registration {
    pub id: String,
    pub name: String,
    pub role: Option<String>,
    pub roles: Option<Vec<String>>,
    pub offer_constraints: Value,
    pub active: Option<bool>,
    pub checkpoint: Option<bool>,
    pub failover_timeout: Option<Number>,
    pub capabilities: Vec<Value>,
    pub webui_url: String,
    pub tasks: Option<Vec<Launched>>,
    pub executors: Vec<Launched>,
    pub used_resources: ResourceMap,
    /// The number of its running tasks, as `/state-summary` gives it.
    #[serde(rename = "TASK_RUNNING")]
    pub running: Number,
}

/// A task or an executor.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Launched {
    pub id: String,
    pub name: String,
    pub slave_id: String,
    /// This is empty for a task that is a plain command.
    pub executor_id: String,
    /// The role that it is allocated to.
    pub role: Option<String>,
    pub state: String,
    /// An agent lists each executor's tasks here.
    pub tasks: Vec<Launched>,
    pub resources: ResourceMap,
}

/// Resources as a master lists them, such as `{"cpus": 8, "ports": "[31000-32000]"}`.
#[derive(Clone, Debug, Default)]
pub struct ResourceMap {
    pub spec: ResourceSpec,
    /// The names of sets, of revocable resources, and of ranges other than ports.
    pub left_out: Vec<String>,
}

impl State {
    pub fn registrations(&self) -> &[Registration] {
        self.frameworks.as_deref().unwrap_or_default()
    }
}

impl Slave {
    /// An agent that has these resources, and nothing else to say.
    pub fn with_resources(total: &[Resource]) -> Self {
        let mut full: BTreeMap<String, Vec<Resource>> = BTreeMap::new();
        for resource in total {
            if let Some(role) = resource.reserved_for() {
                full.entry(role.into()).or_default().push(resource.clone());
            }
        }
        let by_role = full
            .iter()
            .map(|(role, reserved)| (role.clone(), reserved.iter().collect()));
        Self {
            resources: total.iter().collect(),
            reserved_resources: Some(by_role.collect()),
            reserved_resources_full: Some(full),
            ..Self::default()
        }
    }
}

impl ResourceMap {
    pub fn subtract(&mut self, other: &Self) {
        for item in &mut self.spec.0 {
            for taken in other.spec.0.iter().filter(|taken| taken.name == item.name) {
                item.amount = item.amount - taken.amount.min(item.amount);
                item.ports -= &taken.ports;
            }
        }
    }
}

impl<'a> FromIterator<&'a Resource> for ResourceMap {
    fn from_iter<I: IntoIterator<Item = &'a Resource>>(resources: I) -> Self {
        let mut map = Self::default();
        for resource in resources {
            match resource.item() {
                Some(item) => map.spec.0.push(item),
                None => map.left_out.push(resource.name.clone()),
            }
        }
        map
    }
}

impl Registration {
    pub fn role_names(&self) -> &[String] {
        match &self.roles {
            Some(roles) => roles,
            None => self.role.as_slice(),
        }
    }

    /// A capability may be listed by its name alone, or as `{"type": NAME}`.
    pub fn has_capability(&self, name: &str) -> bool {
        self.capabilities.iter().any(|capability| {
            let listed_name = capability.get("type").unwrap_or(capability);
            text_of(listed_name).eq_ignore_ascii_case(name)
        })
    }
}

impl Launched {
    /// A state that is not known counts as alive.
    pub fn has_ended(&self) -> bool {
        let state = self.state.trim().to_uppercase();
        state.parse().is_ok_and(TaskState::is_terminal)
    }
}

impl<'de> Deserialize<'de> for ResourceMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let members: Option<BTreeMap<String, Value>> = Option::deserialize(deserializer)?;
        let mut resources = Self::default();
        for (name, value) in members.unwrap_or_default() {
            match ResourceItem::parse(&name, &text_of(&value)) {
                Ok(item) if !name.ends_with("_revocable") && item.role.is_none() => {
                    resources.spec.0.push(item);
                }
                Err(why) if ESSENTIAL_RESOURCES.contains(&name.as_str()) => {
                    return Err(D::Error::custom(why.trim_end_matches('.')));
                }
                _ => resources.left_out.push(name),
            }
        }
        Ok(resources)
    }
}
