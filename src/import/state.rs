//! A master's /state, /state-summary or /slaves.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::cluster::{Agent, Cluster, Framework, Task};
use super::fields::{Listed, Number, parse_json, text_of};
use super::{Account, flags};
use crate::protocol::TaskState;
use crate::units::text::{counted, listed};
use crate::units::{
    Attributes, Catalog, Quantities, ResourceKind, ResourceRequest, Resources, RoleId, Scalar,
    Version, check_role_name,
};

const NEVER_READ: &str = "Ended tasks and frameworks, outstanding offers, ids, addresses, users, labels, commands and containers.";

#[derive(Deserialize)]
struct State {
    version: Option<String>,
    flags: Option<BTreeMap<String, Value>>,
    slaves: Vec<Slave>,
    frameworks: Option<Vec<Registration>>,
    #[serde(default)]
    recovered_slaves: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Slave {
    #[serde(default)]
    id: String,
    #[serde(default)]
    hostname: String,
    resources: Listed,
    #[serde(default)]
    used_resources: Listed,
    reserved_resources: Option<BTreeMap<String, Listed>>,
    attributes: Option<BTreeMap<String, Value>>,
    #[serde(default)]
    domain: Value,
    active: Option<bool>,
    deactivated: Option<bool>,
    version: Option<String>,
    #[serde(default)]
    framework_ids: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Registration {
    id: String,
    name: String,
    role: Option<String>,
    roles: Option<Vec<String>>,
    active: Option<bool>,
    checkpoint: Option<bool>,
    failover_timeout: Option<Number>,
    capabilities: Vec<Value>,
    webui_url: String,
    tasks: Option<Vec<Launched>>,
    executors: Vec<Launched>,
    used_resources: Listed,
    #[serde(rename = "TASK_RUNNING")]
    running: Number,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Launched {
    id: String,
    name: String,
    slave_id: String,
    state: String,
    resources: Listed,
}

struct Reader<'a> {
    state: &'a State,
    catalog: Catalog,
    account: &'a mut Account,
    positions: BTreeMap<&'a str, usize>,
    left_out: BTreeSet<&'a str>,
}

pub fn read(text: &str, account: &mut Account) -> Result<Cluster, String> {
    let state: State = parse_json(text)?;
    if state.slaves.is_empty() {
        return Err("`slaves` is empty. A master that is not the leader lists no agents: ask the leading one.".into());
    }
    let positions = state
        .slaves
        .iter()
        .enumerate()
        .map(|(position, slave)| (&*slave.id, position))
        .collect();
    let mut reader = Reader {
        state: &state,
        catalog: Catalog::default(),
        account,
        positions,
        left_out: BTreeSet::new(),
    };
    let version = reader.version();
    let agents = state
        .slaves
        .iter()
        .map(|slave| reader.agent(slave))
        .collect::<Result<Vec<_>, _>>()?;
    let frameworks = reader.frameworks(&agents)?;
    reader.account_for_the_rest(&frameworks);
    let Reader { catalog, .. } = reader;
    let flags = state.flags.unwrap_or_default();
    account.assumed.push(
        if flags.is_empty() {
            "The master's flags are that version's defaults, and no role has a weight or quota: the file does not say."
        } else {
            "No role has quota, or a weight other than by --weights: the file does not say."
        }
        .into(),
    );
    Ok(Cluster {
        version,
        master: flags::master(&flags, &catalog, account),
        weights: flags::weights(&flags, account),
        catalog,
        agents,
        frameworks,
    })
}

/// `1.10.1-rc2` is 1.10.1.
fn release(text: &str) -> Option<Version> {
    text.trim().split(['-', '+', ' ']).next()?.parse().ok()
}

impl<'a> Reader<'a> {
    fn version(&mut self) -> Version {
        let own = self.state.version.as_deref().and_then(release);
        let seen = own.or_else(|| {
            self.state
                .slaves
                .iter()
                .filter_map(|slave| release(slave.version.as_ref()?))
                .max()
        });
        let version = seen.map_or(Version(1, 11, 0), |seen| {
            if seen >= Version(1, 12, 0) {
                Version(1, 11, 0)
            } else {
                seen.max(Version(0, 17, 0))
            }
        });
        match seen {
            _ if own == Some(version) => self.account.understood.push(format!("Mesos {version}.")),
            Some(seen) if seen != version => self.account.assumed.push(format!(
                "Mesos {seen} is run as {version}, the nearest release that is modelled."
            )),
            Some(_) => self.account.assumed.push(format!(
                "The master is Mesos {version}, like its newest agent."
            )),
            None => self.account.assumed.push(format!(
                "The master is Mesos {version}: the file does not say."
            )),
        }
        version
    }

    fn resources(&mut self, listed: &'a Listed) -> Resources {
        self.left_out
            .extend(listed.left_out.iter().map(String::as_str));
        self.catalog.resources(&listed.spec)
    }

    fn need(&mut self, listed: &'a Listed) -> ResourceRequest {
        let resources = self.resources(listed);
        ResourceRequest {
            scalars: resources.quantities(),
            ports: resources.port_count(),
        }
    }

    fn role(&mut self, name: &str) -> Result<RoleId, String> {
        check_role_name(name.trim()).map(|()| self.catalog.role(name.trim()))
    }

    fn agent(&mut self, slave: &'a Slave) -> Result<Agent, String> {
        let mut resources = self.resources(&slave.resources);
        for (role, listed) in slave.reserved_resources.iter().flatten() {
            let (role, reserved) = (self.role(role)?, self.resources(listed));
            if !resources
                .unreserved
                .scalars
                .contains(&reserved.unreserved.scalars)
            {
                return Err(format!(
                    "The agent {} has more in `reserved_resources` than in `resources`.",
                    slave.id
                ));
            }
            resources.remove_saturating(&reserved);
            resources.add_portion(role, &reserved.unreserved);
        }
        let mut attributes = Vec::new();
        for (name, value) in slave
            .attributes
            .iter()
            .flatten()
            .map(|(name, value)| (name, text_of(value)))
        {
            if format!("{name}:{value}")
                .parse::<Attributes>()
                .is_ok_and(|parsed| parsed.0.len() == 1 && parsed.0[0].0 == *name)
            {
                attributes.push((name.clone(), value));
            } else {
                self.left_out.insert(name);
            }
        }
        // Marathon's constraints call them this.
        for level in ["region", "zone"] {
            let name = slave.domain["fault_domain"][level]["name"]
                .as_str()
                .map(str::trim);
            let name =
                name.filter(|name| !name.is_empty() && !name.contains([';', '\n', '[', '{']));
            attributes.extend(name.map(|name| (format!("@{level}"), name.to_owned())));
        }
        Ok(Agent {
            host: slave.hostname.trim().into(),
            resources,
            attributes,
            is_active: slave.active != Some(false) && slave.deactivated != Some(true),
        })
    }

    fn frameworks(&mut self, agents: &[Agent]) -> Result<Vec<Framework>, String> {
        let registrations = self.state.frameworks.as_deref().unwrap_or_default();
        let mut frameworks = registrations
            .iter()
            .map(|registration| self.framework(registration))
            .collect::<Result<Vec<_>, _>>()?;
        if registrations
            .iter()
            .all(|registration| registration.tasks.is_none())
        {
            self.share_out_usage(registrations, &mut frameworks, agents);
        }
        Ok(frameworks)
    }

    fn framework(&mut self, registration: &'a Registration) -> Result<Framework, String> {
        let names = registration
            .roles
            .clone()
            .unwrap_or_else(|| Vec::from_iter(registration.role.clone()));
        let has = |capability: &str| {
            registration
                .capabilities
                .iter()
                .any(|own| text_of(own.get("type").unwrap_or(own)).eq_ignore_ascii_case(capability))
        };
        let mut framework = Framework {
            name: registration.name.clone(),
            roles: names
                .iter()
                .map(|name| self.role(name))
                .collect::<Result<_, _>>()?,
            is_active: registration.active != Some(false),
            checkpoint: registration.checkpoint,
            failover_seconds: registration
                .failover_timeout
                .map_or(0.0, |seconds| seconds.0),
            uses_gpus: has("GPU_RESOURCES"),
            is_partition_aware: has("PARTITION_AWARE"),
            has_spark_ui: registration.webui_url.contains(":404"),
            tasks: Vec::new(),
        };
        let mut lost = 0;
        for task in registration.tasks.iter().flatten().filter(|task| {
            !task
                .state
                .trim()
                .to_uppercase()
                .parse()
                .is_ok_and(TaskState::is_terminal)
        }) {
            match (
                self.positions.get(&*task.slave_id).copied(),
                self.need(&task.resources),
            ) {
                (Some(agent), need) if !need.scalars.is_empty() => framework.tasks.push(Task {
                    id: task.id.clone(),
                    name: task.name.clone(),
                    agent,
                    need,
                }),
                _ => lost += 1,
            }
        }
        self.account.skipped.extend((lost > 0).then(|| {
            format!(
                "{} of {} with no resources, or on agents that are not listed.",
                counted(lost, "task"),
                registration.name
            )
        }));
        Ok(framework)
    }

    /// Without a list of tasks, each agent's use is split among the frameworks on it, and cut into their numbers of tasks.
    fn share_out_usage(
        &mut self,
        registrations: &'a [Registration],
        frameworks: &mut Vec<Framework>,
        agents: &[Agent],
    ) {
        let slaves = &self.state.slaves;
        let usage: Vec<ResourceRequest> = slaves
            .iter()
            .map(|slave| self.need(&slave.used_resources))
            .collect();
        let totals: Vec<Quantities> = registrations
            .iter()
            .map(|registration| self.need(&registration.used_resources).scalars)
            .collect();
        let by_id: BTreeMap<&str, usize> = registrations
            .iter()
            .enumerate()
            .map(|(index, registration)| (&*registration.id, index))
            .collect();
        let owners: Vec<Vec<usize>> = slaves
            .iter()
            .map(|slave| {
                slave
                    .framework_ids
                    .iter()
                    .filter_map(|id| by_id.get(&**id).copied())
                    .collect()
            })
            .collect();
        let mut spread = vec![0u64; registrations.len()];
        owners
            .iter()
            .flatten()
            .for_each(|&owner| spread[owner] += 1);
        let mut parts: BTreeMap<usize, Vec<(usize, Quantities)>> = BTreeMap::new();
        for (agent, (used, owners)) in usage
            .iter()
            .zip(&owners)
            .enumerate()
            .filter(|(_, (used, _))| !used.scalars.is_empty())
        {
            let weight = |position: usize, kind| {
                totals[owners[position]].get(kind).as_f64() / spread[owners[position]] as f64
            };
            let shares = if owners.is_empty() {
                vec![(registrations.len(), used.scalars.clone())]
            } else {
                owners
                    .iter()
                    .copied()
                    .zip(divide(&used.scalars, owners.len(), weight))
                    .collect()
            };
            shares
                .into_iter()
                .for_each(|(owner, share)| parts.entry(owner).or_default().push((agent, share)));
        }
        if parts.is_empty() {
            return;
        }
        self.account.assumed.push(
            "The file lists no tasks, so what each agent uses is shared out among equal tasks that need no ports."
                .into(),
        );
        frameworks.extend(parts.contains_key(&registrations.len()).then(|| Framework {
            name: "existing".into(),
            is_active: true,
            ..Framework::default()
        }));
        for (owner, parts) in parts {
            let (framework, count) = (
                &mut frameworks[owner],
                registrations
                    .get(owner)
                    .map_or(0, |own| (own.running.0 as usize).min(parts.len() * 1000)),
            );
            for (position, (agent, share)) in parts.iter().enumerate() {
                let here =
                    (count / parts.len() + usize::from(position < count % parts.len())).max(1);
                let needs = divide(share, here, |_, _| 1.0)
                    .into_iter()
                    .filter(|scalars| !scalars.is_empty());
                framework.tasks.extend(needs.map(|scalars| Task {
                    agent: *agent,
                    need: ResourceRequest { scalars, ports: 0 },
                    id: "tasks".into(),
                    name: "tasks".into(),
                }));
                for role in likely_roles(
                    &framework.name,
                    &usage[*agent].scalars,
                    &agents[*agent].resources,
                    &self.catalog,
                ) {
                    if !framework.roles.contains(&role) {
                        framework.roles.push(role);
                        self.account.assumed.push(format!(
                            "{} has the role {}, whose reservation it seems to use.",
                            framework.name,
                            self.catalog.role_name(role)
                        ));
                    }
                }
            }
        }
    }

    fn account_for_the_rest(&mut self, frameworks: &[Framework]) {
        let state = self.state;
        let sum = |reader: &mut Self, lists: Vec<&'a Listed>| -> Quantities {
            lists
                .into_iter()
                .flat_map(|listed| Vec::from_iter(reader.need(listed).scalars.iter()))
                .collect()
        };
        let executors = sum(
            self,
            state
                .frameworks
                .iter()
                .flatten()
                .flat_map(|own| &own.executors)
                .map(|executor| &executor.resources)
                .collect(),
        );
        let used = sum(
            self,
            state
                .slaves
                .iter()
                .map(|slave| &slave.used_resources)
                .collect(),
        );
        let tasks: Quantities = frameworks
            .iter()
            .flat_map(|framework| &framework.tasks)
            .flat_map(|task| task.need.scalars.iter())
            .collect();
        let words = |quantities| self.catalog.in_words(quantities);
        let left_out = Vec::from_iter(self.left_out.iter().map(|name| format!("`{name}`")));
        self.account.assumed.extend(
            (!used.is_empty()
                && used.get(ResourceKind::MEM).floor() != tasks.get(ResourceKind::MEM).floor())
            .then(|| {
                format!(
                    "The list of tasks is right, though the agents report {} in use.",
                    words(&used)
                )
            }),
        );
        self.account.assumed.extend(state.slaves.iter().any(|slave| !slave.domain.is_null()).then(|| {
            "Fault domains become the attributes `@region` and `@zone`. Every region is offered to every framework."
                .into()
        }));
        let (skipped, recovered) = (
            &mut self.account.skipped,
            state.recovered_slaves.len() as u64,
        );
        if !executors.is_empty() {
            skipped.push(format!(
                "Executors' own resources, {} in all.",
                words(&executors)
            ));
        }
        if !left_out.is_empty() {
            skipped.push(format!(
                "Resources and attributes of kinds that are not modelled: {}.",
                listed(&left_out, 8)
            ));
        }
        if recovered > 0 {
            skipped.push(format!(
                "{} in `recovered_slaves`, yet to register again.",
                counted(recovered, "agent")
            ));
        }
        skipped.push(NEVER_READ.into());
    }
}

/// Parts in proportion to their weights, that add up exactly.
fn divide(
    whole: &Quantities,
    count: usize,
    weight: impl Fn(usize, ResourceKind) -> f64,
) -> Vec<Quantities> {
    let mut parts = vec![Quantities::default(); count];
    for (kind, mut left) in whole.iter() {
        let (amount, total) = (
            left.as_f64(),
            (0..count).map(|part| weight(part, kind)).sum::<f64>(),
        );
        for (index, part) in parts.iter_mut().enumerate() {
            let exact = amount
                * if total > 0.0 {
                    weight(index, kind) / total
                } else {
                    1.0 / count as f64
                };
            let share = if index + 1 == count {
                left
            } else {
                Scalar::from_f64(if kind == ResourceKind::GPUS {
                    exact.floor()
                } else {
                    exact
                })
                .min(left)
            };
            part.set(kind, share);
            left = left - share;
        }
    }
    parts
}

/// The agent's reservations that are named after the framework, or all of them if its use could not fit without.
fn likely_roles(
    framework: &str,
    used: &Quantities,
    resources: &Resources,
    catalog: &Catalog,
) -> Vec<RoleId> {
    let roles = resources.reserved().iter().map(|(role, _)| *role);
    let own: Vec<_> = roles
        .clone()
        .filter(|role| !framework.is_empty() && catalog.role_name(*role).contains(framework))
        .collect();
    if own.is_empty() && !resources.unreserved.scalars.contains(used) {
        roles.collect()
    } else {
        own
    }
}
