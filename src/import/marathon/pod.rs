//! The fields that only a pod has. Most are an app's, under other names.

use serde::Deserialize;
use serde_json::Value;

use super::schema::{self, Check, Item, UnreachableStrategy, Upgrade, items};
use crate::import::constraints;
use crate::import::json::Number;
use crate::import::size::{DefaultSize, Size};
use crate::units::Quantities;

/// What Marathon gives a pod's executor, where the pod does not say.
const EXECUTOR_DEFAULTS: DefaultSize = DefaultSize {
    cpus: 0.1,
    mem: 32.0,
    disk: 10.0,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Container {
    resources: Size,
    endpoints: Option<Vec<Value>>,
    health_check: Option<Check>,
}

#[derive(Deserialize)]
pub struct Scaling {
    instances: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scheduling {
    backoff: Backoff,
    upgrade: Option<Upgrade>,
    placement: Placement,
    kill_selection: Option<String>,
    unreachable_strategy: Option<UnreachableStrategy>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Backoff {
    backoff: Option<Number>,
    backoff_factor: Option<Number>,
    max_launch_delay: Option<Number>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Placement {
    constraints: Vec<Value>,
    accepted_resource_roles: Option<Vec<String>>,
}

impl Container {
    pub fn need(&self) -> Quantities {
        self.resources.or(DefaultSize::ZERO)
    }
}

pub fn executor_of(pod: &Item) -> Quantities {
    pod.executor_resources
        .unwrap_or_default()
        .or(EXECUTOR_DEFAULTS)
}

/// Copies a pod's settings to the fields in which an app has them.
pub fn spell_as_app(pod: &mut Item) {
    let containers = items(&pod.containers);
    let endpoints = containers
        .iter()
        .flat_map(|container| items(&container.endpoints));
    // An endpoint takes a port of the host only if it names one, which may be 0 for any.
    let on_host = endpoints.filter(|endpoint| !endpoint["hostPort"].is_null());
    pod.container = Some(schema::Container {
        port_mappings: Some(on_host.cloned().collect()),
        volumes: pod.volumes.take(),
        ..schema::Container::default()
    });
    let checks = containers
        .iter()
        .filter_map(|container| container.health_check.clone());
    pod.health_checks = Some(checks.map(with_protocol).collect());
    pod.instances = pod.scaling.take().and_then(|scaling| scaling.instances);

    let scheduling = pod.scheduling.take().unwrap_or_default();
    let written = scheduling.placement.constraints.iter();
    let lists = written.map(|constraint| constraints::as_list(constraint, "fieldName"));
    pod.constraints = Some(lists.collect());
    pod.accepted_resource_roles = scheduling.placement.accepted_resource_roles;
    pod.backoff_seconds = scheduling.backoff.backoff;
    pod.backoff_factor = scheduling.backoff.backoff_factor;
    pod.max_launch_delay_seconds = scheduling.backoff.max_launch_delay;
    pod.upgrade_strategy = scheduling.upgrade;
    pod.kill_selection = scheduling.kill_selection;
    pod.unreachable_strategy = scheduling.unreachable_strategy;
}

fn with_protocol(check: Check) -> Check {
    let protocol = match (&check.http, &check.tcp) {
        (Some(_), _) => "MESOS_HTTP",
        (None, Some(_)) => "MESOS_TCP",
        (None, None) => "COMMAND",
    };
    Check {
        protocol: Some(protocol.into()),
        ..check
    }
}
