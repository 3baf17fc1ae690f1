//! The fields of Marathon's JSON that are read, and how apps and pods are found in it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::pod;
use crate::import::json::{self, JsonError, Number};
use crate::import::size::Size;

/// An object with an id and any of these is an app.
const FIELDS_OF_APPS_ONLY: [&str; 7] = [
    "cmd",
    "args",
    "container",
    "instances",
    "portDefinitions",
    "upgradeStrategy",
    "acceptedResourceRoles",
];
/// So is one with any of these, as long as Marathon knows all its other fields.
const SIZES: [&str; 6] = ["cpus", "mem", "disk", "gpus", "ports", "constraints"];
const OTHER_FIELDS_READ: &str = "id role requirePorts networks ipAddress backoffSeconds backoffFactor \
    maxLaunchDelaySeconds unreachableStrategy killSelection healthChecks readinessChecks";
/// Marathon's other fields that can change when or where an instance runs.
pub const UNMODELLED_FIELDS: [&str; 6] = [
    "dependencies",
    "residency",
    "taskKillGracePeriodSeconds",
    "resourceLimits",
    "executor",
    "enforceRole",
];
const FIELDS_WITH_NO_BEARING: &str = "cmd args user env labels secrets fetch uris storeUrls tty check \
    version versionInfo tasks tasksStaged tasksRunning tasksHealthy tasksUnhealthy taskStats \
    deployments lastTaskFailure readinessCheckResults environment legacySharedCgroups linuxInfo";

/// An app, a pod, a group, an item of the launch queue, or a wrapper round any of them.
///
/// The JSON does not say which it is, so one type has the fields of all.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Item {
    id: Option<String>,
    /// A pod's status has its definition under `spec`.
    #[serde(alias = "pod", alias = "spec")]
    app: Option<Box<Item>>,
    #[serde(alias = "queue")]
    apps: Option<Vec<Item>>,
    groups: Option<Vec<Item>>,
    pods: Option<Vec<Item>>,
    /// How many instances an item of the launch queue has yet to start.
    count: Option<Number>,
    processed_offers_summary: Value,

    /// A pod's status has a list here.
    pub instances: Option<Value>,
    pub cpus: Option<Number>,
    pub mem: Option<Number>,
    pub disk: Option<Number>,
    pub gpus: Option<Number>,
    pub role: Option<String>,
    pub ports: Option<Vec<Value>>,
    pub port_definitions: Option<Vec<Value>>,
    pub require_ports: Option<bool>,
    pub container: Option<Container>,
    pub networks: Option<Vec<Value>>,
    pub ip_address: Option<IgnoredAny>,
    pub constraints: Option<Vec<Vec<Value>>>,
    pub accepted_resource_roles: Option<Vec<String>>,
    pub backoff_seconds: Option<Number>,
    pub backoff_factor: Option<Number>,
    pub max_launch_delay_seconds: Option<Number>,
    pub upgrade_strategy: Option<Upgrade>,
    pub unreachable_strategy: Option<UnreachableStrategy>,
    pub kill_selection: Option<String>,
    pub health_checks: Option<Vec<Check>>,
    pub readiness_checks: Option<Vec<Check>>,

    // Only a pod has these.
    pub containers: Option<Vec<pod::Container>>,
    pub scaling: Option<pod::Scaling>,
    pub scheduling: Option<pod::Scheduling>,
    pub executor_resources: Option<Size>,
    pub volumes: Option<Vec<Volume>>,

    /// Only the names of these are ever used, since their values may be secret.
    #[serde(flatten)]
    pub other_fields: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Container {
    pub volumes: Option<Vec<Volume>>,
    /// Port mappings and the network may be here instead.
    pub docker: Option<Box<Container>>,
    pub port_mappings: Option<Vec<Value>>,
    pub network: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Volume {
    pub persistent: Option<Persistent>,
    pub external: Option<IgnoredAny>,
}

#[derive(Clone, Deserialize)]
pub struct Persistent {
    pub size: Number,
    #[serde(rename = "type")]
    pub disk_type: Option<String>,
    pub constraints: Option<Vec<IgnoredAny>>,
}

/// A health check or a readiness check.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Check {
    pub protocol: Option<String>,
    pub grace_period_seconds: Option<Number>,
    pub interval_seconds: Option<Number>,
    pub timeout_seconds: Option<Number>,
    pub max_consecutive_failures: Option<Number>,
    pub delay_seconds: Option<Number>,
    // A pod's check has one of these, or else a command, in place of a protocol.
    pub http: Option<IgnoredAny>,
    pub tcp: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Upgrade {
    pub minimum_health_capacity: Option<Number>,
    pub maximum_over_capacity: Option<Number>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "\"disabled\", or an object with inactiveAfterSeconds"
)]
pub enum UnreachableStrategy {
    Disabled(Disabled),
    #[serde(rename_all = "camelCase")]
    Enabled {
        inactive_after_seconds: Option<Number>,
        expunge_after_seconds: Option<Number>,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Disabled {
    Disabled,
}

/// An app or a pod, however deeply it was nested in groups.
pub struct FoundApp {
    /// Its whole path, with no slash at either end. It is empty if the app has no id.
    pub path: String,
    /// A pod's settings have been copied to where an app has them.
    pub app: Item,
    pub queued: Option<Queued>,
}

/// What the launch queue says of an app.
#[derive(Clone)]
pub struct Queued {
    pub waiting: u64,
    /// Marathon's reasons for declining the latest offers.
    pub reasons: Vec<String>,
}

pub fn is_field_of_marathon(name: &str) -> bool {
    let mut others = OTHER_FIELDS_READ
        .split(' ')
        .chain(FIELDS_WITH_NO_BEARING.split(' '));
    FIELDS_OF_APPS_ONLY.contains(&name)
        || SIZES.contains(&name)
        || UNMODELLED_FIELDS.contains(&name)
        || others.any(|field| field == name)
}

/// Whether an object with these fields is an app. An id alone does not make one.
pub fn are_fields_of_app(fields: &[&str]) -> bool {
    let has_any = |names: &[&str]| names.iter().any(|name| fields.contains(name));
    let known = fields
        .iter()
        .filter(|field| is_field_of_marathon(field))
        .count();
    let is_mostly_known = 2 * known > fields.len();
    fields.contains(&"id")
        && (has_any(&FIELDS_OF_APPS_ONLY) && is_mostly_known
            || has_any(&SIZES) && known == fields.len())
}

/// Reads a whole file. A bare array is read as a list of apps.
pub fn find_apps(text: &str) -> Result<Vec<FoundApp>, JsonError> {
    let roots: Vec<Item> = json::parse_one_or_many(text)?;
    let mut found = Vec::new();
    for root in roots {
        root.collect("", None, &mut found);
    }
    Ok(found)
}

impl Item {
    fn collect(mut self, parent_path: &str, queued: Option<Queued>, found: &mut Vec<FoundApp>) {
        let id = self.id.as_deref().unwrap_or_default().trim();
        let mut path = absolute_path(id, parent_path);
        if self.app.is_none() && self.apps.is_none() && self.groups.is_none() && self.pods.is_none()
        {
            if id.is_empty() {
                path.clear();
            }
            if self.containers.is_some() {
                pod::spell_as_app(&mut self);
            }
            found.push(FoundApp {
                path,
                app: self,
                queued,
            });
            return;
        }
        let queued = self.queued();
        if let Some(app) = self.app {
            app.collect(parent_path, queued, found);
        }
        for item in [self.apps, self.pods].into_iter().flatten().flatten() {
            item.collect(&path, None, found);
        }
        // A group that holds nothing has no field to tell it from an app.
        for mut group in self.groups.into_iter().flatten() {
            group.apps.get_or_insert_default();
            group.collect(&path, None, found);
        }
    }

    fn queued(&self) -> Option<Queued> {
        let steps = self.processed_offers_summary["rejectSummaryLastOffers"].as_array();
        let declining = steps
            .into_iter()
            .flatten()
            .filter(|step| step["declined"].as_u64() > Some(0));
        Some(Queued {
            waiting: self.count?.0 as u64,
            reasons: declining
                .map(|step| json::text_of(&step["reason"]))
                .collect(),
        })
    }

    /// Whether it has anything that says what to run, or how much of it.
    pub fn describes_app(&self) -> bool {
        let has_command = ["cmd", "args"]
            .iter()
            .any(|field| self.other_fields.contains_key(*field));
        let has_size = [self.cpus, self.mem, self.disk, self.gpus]
            .iter()
            .any(Option::is_some);
        let has_placement = self.constraints.is_some() || self.port_definitions.is_some();
        has_command
            || has_size
            || has_placement
            || self.instances.is_some()
            || self.container.is_some()
    }
}

/// The items of a list that may be missing or null.
pub fn items<T>(list: &Option<Vec<T>>) -> &[T] {
    list.as_deref().unwrap_or_default()
}

/// An id is relative to its group, unless it starts with a slash.
fn absolute_path(id: &str, parent_path: &str) -> String {
    if id.starts_with('/') {
        id.trim_matches('/').into()
    } else {
        format!("{parent_path}/{id}").trim_matches('/').into()
    }
}
