//! How Mesos writes ids and addresses in its logs.
//!
//! The simulator has only small numbers for these. Here they are dressed up in the form that the
//! scenario's release of Mesos would print, with made-up UUIDs and addresses.

use serde_json::{Value, json};

use crate::model::SimConfig;
use crate::protocol::{DriverPid, StatusUpdate};
use crate::units::text::join;
use crate::units::{
    AgentId, FrameworkId, OfferId, Resources, RoleId, SchedulerId, Version, stable_hash,
};

/// The master's libprocess address.
pub const MASTER_PID: &str = "master@10.0.0.1:5050";

/// The second byte of the first scheduler's IP address.
const SCHEDULER_NETWORK: usize = 1;

/// The second byte of the first agent's IP address.
const AGENT_NETWORK: usize = 100;

/// Each of the last two bytes of an IP address takes this many values.
const HOSTS_PER_BYTE: usize = 250;

/// Each new driver of a scheduler listens on the next of [`DRIVER_PORTS`] ports from this one.
const FIRST_DRIVER_PORT: u32 = 40_000;
const DRIVER_PORTS: u32 = 20_000;

/// The releases of Mesos whose wording the logs know. Any other takes that of the nearest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Release {
    V0_17,
    V1_4,
    V1_11,
}

impl Release {
    fn nearest(version: Version) -> Self {
        if version < Version(0, 24, 0) {
            Self::V0_17
        } else if version < Version(1, 7, 0) {
            Self::V1_4
        } else {
            Self::V1_11
        }
    }
}

/// Writes the simulator's ids as the scenario's release of Mesos would.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub config: &'a SimConfig,
    pub release: Release,
}

impl<'a> Spelling<'a> {
    pub fn new(config: &'a SimConfig) -> Self {
        let release = Release::nearest(config.master.version);
        Self { config, release }
    }

    /// Whether the master is of this version or later, for changes whose exact release is known.
    pub fn is_at_least(self, major: u16, minor: u16) -> bool {
        self.config.master.version >= Version(major, minor, 0)
    }

    /// The master's id, with which every id that it issues begins.
    fn master_id(self) -> &'static str {
        match self.release {
            Release::V0_17 => "201401010000-16777226-5050-1000",
            Release::V1_4 | Release::V1_11 => "6f1ab0c5-0000-4000-8000-000000005050",
        }
    }

    pub fn framework_id(self, framework: FrameworkId) -> String {
        format!("{}-{:04}", self.master_id(), framework.number)
    }

    pub fn agent_id(self, agent: AgentId) -> String {
        match self.release {
            Release::V0_17 => format!("{}-{}", self.master_id(), agent.index()),
            Release::V1_4 | Release::V1_11 => format!("{}-S{}", self.master_id(), agent.index()),
        }
    }

    pub fn offer_id(self, offer: OfferId) -> String {
        match self.release {
            Release::V0_17 => format!("{}-{}", self.master_id(), offer.0),
            Release::V1_4 | Release::V1_11 => format!("{}-O{}", self.master_id(), offer.0),
        }
    }

    /// A list of offers: `[ ID, ID ]`.
    pub fn offer_ids(self, offers: impl IntoIterator<Item = OfferId>) -> String {
        let ids = offers.into_iter().map(|offer| self.offer_id(offer));
        format!("[ {} ]", join(ids, ", "))
    }

    /// An agent as the master mentions it: `agent ID at PID (HOST)`.
    pub fn agent(self, agent: AgentId) -> String {
        let id = self.agent_id(agent);
        let host = &self.config.agent(agent).name;
        if self.release == Release::V0_17 {
            return format!("slave {id} ({host})");
        }
        let noun = if self.is_at_least(1, 0) {
            "agent"
        } else {
            "slave"
        };
        format!("{noun} {id} at {} ({host})", agent_pid(agent))
    }

    /// Resources as the master prints those of a task: as text, or from 1.4 as a JSON array. See
    /// `operator<<` for a `RepeatedPtrField<Resource>` in `common/resources.cpp` at 1.4.0.
    pub fn task_resources(self, resources: &Resources, allocated_to: RoleId) -> String {
        let catalog = &self.config.catalog;
        if !self.is_at_least(1, 4) {
            let role_marker = |role: RoleId| format!("({})", catalog.role_name(role));
            return catalog.format_resources_with(resources, role_marker);
        }
        let mut items = Vec::new();
        for (owner, set) in resources.by_reservation() {
            let item = |name: &str, kind: &str, value: Value| {
                let mut item = json!({
                    "allocation_info": { "role": catalog.role_name(allocated_to) },
                    "name": name,
                    kind: value,
                    "type": kind.to_uppercase(),
                });
                if owner != RoleId::ANY {
                    item["reservations"] = json!([{ "role": catalog.role_name(owner) }]);
                }
                item.sort_all_objects();
                item
            };
            for (kind, amount) in set.scalars.iter() {
                let value = json!({ "value": amount.as_f64() });
                items.push(item(catalog.kind_name(kind), "scalar", value));
            }
            if !set.ports.is_empty() {
                let ranges = set.ports.ranges().iter();
                let ranges: Value = ranges
                    .map(|(begin, end)| json!({ "begin": begin, "end": end }))
                    .collect();
                items.push(item("ports", "ranges", json!({ "range": ranges })));
            }
        }
        Value::from(items).to_string()
    }

    /// A status update: `TASK_RUNNING (UUID: …) for task 3 of framework ID`.
    pub fn update(self, update: StatusUpdate) -> String {
        let state = update.state.name();
        let framework = self.framework_id(update.task.framework);
        let task = format!("task {} of framework {framework}", update.task.number);

        // Only an agent's updates are acknowledged, so only they have a UUID.
        if !update.from_agent {
            return format!("{state} for {task}");
        }
        let label = if self.is_at_least(1, 5) {
            "Status UUID"
        } else {
            "UUID"
        };
        format!("{state} ({label}: {}) for {task}", update_uuid(update))
    }
}

/// The libprocess address of one of a scheduler's drivers.
pub fn driver_pid(scheduler: SchedulerId, pid: DriverPid) -> String {
    let number = u32::from(pid);
    let host = ip_address(SCHEDULER_NETWORK, scheduler.index());
    let port = FIRST_DRIVER_PORT + number % DRIVER_PORTS;
    format!("scheduler({number})@{host}:{port}")
}

/// The libprocess address of an agent.
pub fn agent_pid(agent: AgentId) -> String {
    format!("slave(1)@{}:5051", ip_address(AGENT_NETWORK, agent.index()))
}

/// The address of the host with this index, counting up from `10.NETWORK.0.1`.
fn ip_address(network: usize, host: usize) -> String {
    let second = network + host / (HOSTS_PER_BYTE * HOSTS_PER_BYTE);
    let third = host / HOSTS_PER_BYTE % HOSTS_PER_BYTE;
    let fourth = host % HOSTS_PER_BYTE + 1;
    format!("10.{second}.{third}.{fourth}")
}

/// A UUID that depends only on the task and its state, so that every log and every retry of an
/// update shows the same one.
fn update_uuid(update: StatusUpdate) -> String {
    let framework = update.task.framework.number;
    let task = update.task.number;
    let state = update.state.name();
    let hash = |half: u32| stable_hash(&format!("{half} {framework} {task} {state}"));
    let hex = format!("{:016x}{:016x}", hash(0), hash(1));
    let groups = [0..8, 8..12, 12..16, 16..20, 20..32].map(|range| &hex[range]);
    join(groups, "-")
}
