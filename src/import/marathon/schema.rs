//! The fields of Marathon's JSON that are read, and what they mean for the size of a task.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::import::json::{self, JsonError, Number};
use crate::units::{Ports, Quantities, ResourceKind, ResourceRequest, Scalar};

/// What Marathon gives an app that does not say.
const DEFAULT_CPUS: f64 = 1.0;
const DEFAULT_MEM: f64 = 128.0;
const DEFAULT_PORTS: usize = 1;

/// An app, a pod, a group, or the wrapper that the API puts round any of them.
///
/// The JSON does not say which it is, so one type has the fields of all.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Item {
    id: Option<String>,

    app: Option<Box<Item>>,
    apps: Option<Vec<Item>>,
    groups: Option<Vec<Item>>,
    pods: Option<Vec<IgnoredAny>>,
    /// Only a pod has this.
    containers: Option<IgnoredAny>,

    pub instances: Option<Number>,
    cpus: Option<Number>,
    mem: Option<Number>,
    disk: Option<Number>,
    gpus: Option<Number>,
    ports: Option<Vec<Value>>,
    port_definitions: Option<Vec<Value>>,
    require_ports: Option<bool>,
    container: Option<Container>,
    pub constraints: Option<Vec<Vec<Value>>>,
    pub accepted_resource_roles: Option<Vec<String>>,
    pub backoff_seconds: Option<Number>,
    pub backoff_factor: Option<Number>,
    pub max_launch_delay_seconds: Option<Number>,
    pub upgrade_strategy: Option<Upgrade>,
    pub unreachable_strategy: Option<UnreachableStrategy>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Container {
    volumes: Option<Vec<Volume>>,
    /// Port mappings may be here instead.
    docker: Option<Box<Container>>,
    port_mappings: Option<Vec<Value>>,
}

#[derive(Deserialize)]
struct Volume {
    persistent: Option<Persistent>,
}

#[derive(Deserialize)]
struct Persistent {
    size: Number,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Upgrade {
    pub minimum_health_capacity: Option<Number>,
    pub maximum_over_capacity: Option<Number>,
}

#[derive(Deserialize)]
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Disabled {
    Disabled,
}

/// All that a file holds, however deeply it is nested in groups.
#[derive(Default)]
pub struct Contents<'a> {
    pub apps: Vec<FoundApp<'a>>,
    pub pod_count: usize,
}

pub struct FoundApp<'a> {
    /// Its whole path, with no slash at either end. It is empty if the app has no id.
    pub path: String,
    pub app: &'a Item,
}

impl Item {
    /// Reads a whole file. A bare array is read as a list of apps.
    pub fn parse(text: &str) -> Result<Self, JsonError> {
        if !json::is_array(text) {
            return json::parse(text);
        }
        Ok(Self {
            apps: Some(json::parse(text)?),
            ..Self::default()
        })
    }

    pub fn contents(&self) -> Contents<'_> {
        let mut contents = Contents::default();
        self.collect("", &mut contents);
        contents
    }

    fn collect<'a>(&'a self, parent_path: &str, contents: &mut Contents<'a>) {
        if self.containers.is_some() {
            contents.pod_count += 1;
            return;
        }
        let id = self.id.as_deref().unwrap_or_default().trim();
        let mut path = absolute_path(id, parent_path);
        if self.is_app() {
            if id.is_empty() {
                path.clear();
            }
            contents.apps.push(FoundApp { path, app: self });
            return;
        }
        if let Some(app) = &self.app {
            app.collect(&path, contents);
        }
        for item in items(&self.apps).iter().chain(items(&self.groups)) {
            item.collect(&path, contents);
        }
        contents.pod_count += items(&self.pods).len();
    }

    fn is_app(&self) -> bool {
        self.app.is_none() && self.apps.is_none() && self.groups.is_none() && self.pods.is_none()
    }

    /// What one instance needs. Whatever the app leaves out has Marathon's default.
    pub fn need(&self) -> ResourceRequest {
        let disk = Number::or(self.disk, 0.0) + self.persistent_megabytes();
        let mut scalars = Quantities::default();
        for (kind, amount) in [
            (ResourceKind::CPUS, Number::or(self.cpus, DEFAULT_CPUS)),
            (ResourceKind::MEM, Number::or(self.mem, DEFAULT_MEM)),
            (ResourceKind::DISK, disk),
            (ResourceKind::GPUS, Number::or(self.gpus, 0.0)),
        ] {
            scalars.set(kind, Scalar::from_f64(amount));
        }
        let port_list = self
            .port_mappings()
            .or(self.port_definitions.as_deref())
            .or(self.ports.as_deref());
        ResourceRequest {
            scalars,
            ports: port_list.map_or(DEFAULT_PORTS, <[Value]>::len) as u64,
            fixed_ports: self.fixed_ports(),
        }
    }

    /// The size of all its persistent volumes.
    pub fn persistent_megabytes(&self) -> f64 {
        let Some(container) = &self.container else {
            return 0.0;
        };
        let volumes = items(&container.volumes).iter();
        let persistent = volumes.filter_map(|volume| volume.persistent.as_ref());
        persistent.map(|volume| volume.size.0).sum()
    }

    /// The particular ports of its host that it needs. Port 0 asks for any that is free.
    fn fixed_ports(&self) -> Ports {
        let numbers: Vec<&Value> = match (self.port_mappings(), &self.port_definitions) {
            (Some(mappings), _) => mappings
                .iter()
                .map(|mapping| &mapping["hostPort"])
                .collect(),
            (None, _) if self.require_ports != Some(true) => Vec::new(),
            (None, Some(definitions)) => definitions
                .iter()
                .map(|definition| &definition["port"])
                .collect(),
            (None, None) => items(&self.ports).iter().collect(),
        };
        let mut ports = Ports::default();
        for written in numbers {
            // A mapping may have no host port at all.
            let port = Number::or(Number::deserialize(written).ok(), 0.0) as u32;
            if port > 0 {
                ports += &Ports::range(port, port);
            }
        }
        ports
    }

    /// The container's port mappings, if they are what decides its ports.
    fn port_mappings(&self) -> Option<&[Value]> {
        let container = self.container.as_ref()?;
        let own = container.port_mappings.as_deref();
        let of_docker = match &container.docker {
            Some(docker) => docker.port_mappings.as_deref(),
            None => None,
        };
        for mappings in [own, of_docker] {
            if mappings.is_some_and(|mappings| !mappings.is_empty()) {
                return mappings;
            }
        }
        // Marathon lists empty mappings for an app on the host's network, which has definitions.
        if self.port_definitions.is_some() || self.ports.is_some() {
            return None;
        }
        own.or(of_docker)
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
