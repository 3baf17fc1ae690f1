//! Reads a master's maintenance schedule as `maintenance` events.

use serde::Deserialize;

use super::PolicyError;
use crate::import::Account;
use crate::import::assembly::Addition;
use crate::import::json::{self, Number};
use crate::import::names::{Names, Noun};
use crate::import::table::{Change, Table, spelled};
use crate::model::{AgentSpec, EventKind, GroupSettings};
use crate::scenario::edit::list_items;
use crate::scenario::settings::{EventSettings, tables};
use crate::scenario::{Node, Path};
use crate::units::Duration;
use crate::units::text::{counted, listed};

/// The schedule is posted once the agents have registered.
const POSTED_AT: Duration = Duration::from_secs(1);
/// No file says what time it is now, so the first window opens this long after that.
const FIRST_NOTICE: Duration = Duration::from_secs(300);
const MAX_HOSTS_LISTED: usize = 8;

/// The schedule, or one of the wrappers that the v1 API puts round it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    #[serde(alias = "get_maintenance_schedule")]
    schedule: Option<Box<Reply>>,
    windows: Vec<Window>,
}

#[derive(Deserialize)]
struct Window {
    machine_ids: Vec<Machine>,
    unavailability: Unavailability,
}

#[derive(Deserialize)]
struct Machine {
    hostname: Option<String>,
    ip: Option<String>,
}

#[derive(Deserialize)]
struct Unavailability {
    start: Nanoseconds,
    /// Without one, the machines go for good.
    duration: Option<Nanoseconds>,
}

#[derive(Deserialize)]
struct Nanoseconds {
    nanoseconds: Number,
}

impl Nanoseconds {
    fn seconds(&self) -> f64 {
        (self.nanoseconds.0 / 1e9).round()
    }
}

pub fn read(
    text: &str,
    scenario: &Node,
    names: &mut Names,
    account: &mut Account,
) -> Result<Addition, PolicyError> {
    let mut reply: Reply = json::parse(text)?;
    while let Some(inner) = reply.schedule {
        reply = *inner;
    }
    let starts = reply
        .windows
        .iter()
        .map(|window| window.unavailability.start.seconds());
    let Some(first_start) = starts.reduce(f64::min) else {
        account.understand("No maintenance is scheduled.");
        return Ok(Addition::default());
    };

    let mut changes = Vec::new();
    let mut strangers = Vec::new();
    for window in &reply.windows {
        let notice = FIRST_NOTICE
            + Duration::from_secs_f64(window.unavailability.start.seconds() - first_start);
        let length = window
            .unavailability
            .duration
            .as_ref()
            .map(|length| Duration::from_secs_f64(length.seconds()));
        let mut hosts = Vec::new();
        for machine in &window.machine_ids {
            let real_names = || machine.hostname.iter().chain(&machine.ip);
            let real = real_names().next().cloned().unwrap_or_default();
            let mut found =
                real_names().map(|real| agents_on(&names.name(Noun::Host, real), scenario));
            let Some(agents) = found.find(|agents| !agents.is_empty()) else {
                strangers.push(real);
                continue;
            };
            hosts.push(real);
            changes.extend(agents.iter().map(|agent| event(agent, notice, length)));
        }
        if !hosts.is_empty() {
            let length = length.map_or("with no end".into(), |length| {
                format!("of {}", length.roughly())
            });
            account.understand(format!(
                "A window {length} for {}.",
                listed(&hosts, MAX_HOSTS_LISTED)
            ));
        }
    }
    if changes.is_empty() {
        return Err(PolicyError::NoMachines);
    }
    account.assume(format!(
        "The first window opens {} into the run, and the others keep their distance from it. A \
         schedule only announces them, so the machines stay up. To take one down, set its event's \
         `down_after` to 0.",
        FIRST_NOTICE.roughly()
    ));
    if !strangers.is_empty() {
        let machines = counted(strangers.len() as u64, "machine");
        account.skip(format!(
            "{machines} with no agent in the cluster: {}.",
            listed(&strangers, MAX_HOSTS_LISTED)
        ));
    }
    Ok(Addition {
        changes,
        ..Addition::default()
    })
}

/// The names of the scenario's agents that have this host name.
fn agents_on(host: &str, scenario: &Node) -> Vec<String> {
    let mut agents = Vec::new();
    for (group, entry) in scenario.entries_at(tables::AGENTS.name) {
        let written = entry.get(AgentSpec::HOSTNAMES.name());
        let hostnames = written.map(list_items).unwrap_or_default();
        for (hostname, number) in hostnames.iter().zip(1..) {
            if hostname.eq_ignore_ascii_case(host) {
                let is_group = entry.get(GroupSettings::COUNT.name()).is_some();
                agents.push(if is_group {
                    format!("{group}-{number}")
                } else {
                    group.clone()
                });
            }
        }
    }
    agents
}

fn event(agent: &str, notice: Duration, length: Option<Duration>) -> Change {
    let mut event = Table::default();
    event.set(EventSettings::AT, POSTED_AT.to_string());
    event.set(EventSettings::DO, EventKind::Maintenance.name());
    event.set(
        EventSettings::TARGET,
        Path::new(&[tables::AGENTS.name, agent]).to_string(),
    );
    event.set(EventSettings::NOTICE, spelled(notice));
    event.set(EventSettings::FOR, length.map(spelled));
    event.set(EventSettings::DOWN_AFTER, "forever");
    Change::new(
        Path::new(&[tables::EVENTS.name, &format!("maintenance-of-{agent}")]),
        event,
    )
}
