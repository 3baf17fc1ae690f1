//! A real cluster, written as a scenario.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::Account;
use super::marathon::app_size;
use super::names::{Names, short_name};
use crate::model::JenkinsSpec;
use crate::scenario::Path;
use crate::units::text::{counted, free_name, grouped, join, json_number, listed, natural_order};
use crate::units::{
    Catalog, Duration, Quantities, ResourceKind, ResourceRequest, Resources, RoleId, Version,
};

const FOREVER: &str = "Running tasks run for good, and no more work arrives.";

pub struct Cluster {
    pub version: Version,
    pub master: Map<String, Value>,
    pub weights: Vec<(String, f64)>,
    pub catalog: Catalog,
    pub agents: Vec<Agent>,
    pub frameworks: Vec<Framework>,
}

pub struct Agent {
    pub host: String,
    pub resources: Resources,
    pub attributes: Vec<(String, String)>,
    pub is_active: bool,
}

#[derive(Default)]
pub struct Framework {
    pub name: String,
    pub roles: Vec<RoleId>,
    pub is_active: bool,
    pub checkpoint: Option<bool>,
    pub failover_seconds: f64,
    pub uses_gpus: bool,
    pub is_partition_aware: bool,
    pub has_spark_ui: bool,
    pub tasks: Vec<Task>,
}

pub struct Task {
    pub id: String,
    pub name: String,
    /// Its position in the list.
    pub agent: usize,
    pub need: ResourceRequest,
}

impl Framework {
    /// The kind, and a custom one's preset. Spark's and Jenkins's tasks have one size, so others stay custom.
    fn kind(&self) -> (&'static str, Option<&'static str>) {
        let name = self.name.to_lowercase();
        let size = |task: &Task| {
            [ResourceKind::CPUS, ResourceKind::MEM].map(|kind| task.need.scalars.get(kind))
        };
        let are_alike = self.tasks.iter().all(|task| {
            size(task) == size(&self.tasks[0]) && task.need.scalars.iter().count() == 2
        });
        let are_executors = self.tasks.first().map(size).is_none_or(|[cpus, mem]| {
            cpus.thousandths().is_multiple_of(1000)
                && mem.thousandths().is_multiple_of(1000)
                && mem.floor() > 0
        });
        let is_spark = (self.has_spark_ui
            || name.contains("spark")
            || (!self.tasks.is_empty()
                && self.tasks.iter().all(|task| {
                    task.id.parse::<u32>().is_ok() && task.name.ends_with(&format!(" {}", task.id))
                })))
            && name != "spark cluster";
        match () {
            () if !self.is_active => ("custom", None),
            () if name.contains("marathon") => ("marathon", None),
            () if name.contains("jenkins") && are_alike => ("jenkins", None),
            () if name.contains("chronos") || name.contains("metronome") => {
                ("custom", Some("chronos"))
            }
            () if name.contains("aurora") => ("custom", Some("aurora")),
            () if is_spark && are_alike && are_executors => ("spark", None),
            () => ("custom", None),
        }
    }
}

impl Task {
    /// Marathon makes an id of the app's path, with `_` for `/`, and a suffix that holds a UUID.
    fn app(&self) -> String {
        let is_suffix = |part: &str| {
            part.starts_with("instance-") || (part.len() >= 36 && part.matches('-').count() >= 4)
        };
        join(self.id.split('.').take_while(|part| !is_suffix(part)), ".").replace('_', "/")
    }
}

impl Cluster {
    pub fn into_file(self, names: &mut Names, account: &mut Account) -> Value {
        self.account_for(account);
        if names.anonymize {
            self.replace_names(names);
        }
        let (agents, paths) = self.agent_groups(names);
        let mut frameworks = Map::new();
        for framework in &self.frameworks {
            let name = free_name(&names.of("framework", &framework.name, |_| false), |name| {
                frameworks.contains_key(name)
            });
            frameworks.insert(name, self.framework(framework, &paths, names));
        }
        let roles: Map<_, _> = self
            .weights
            .iter()
            .map(|(role, weight)| (names.role(role), json!({ "weight": json_number(*weight) })))
            .collect();
        let master: Map<_, _> =
            std::iter::once(("version".into(), self.version.to_string().into()))
                .chain(self.master)
                .collect();
        let description =
            format!("Imported from a master's state. {FOREVER} Quota is not imported.");
        json!({ "format": 1, "title": "Our cluster", "description": description, "baseline": "As it is", "duration": "10mins", "master": master, "agents": agents, "roles": roles, "frameworks": frameworks })
    }

    fn account_for(&self, account: &mut Account) {
        let sizes = |sum: &Quantities| {
            format!(
                "{} and {} MB",
                self.catalog
                    .amount_in_words(ResourceKind::CPUS, sum.get(ResourceKind::CPUS)),
                grouped(sum.get(ResourceKind::MEM))
            )
        };
        let total = |agents: &mut dyn Iterator<Item = &Agent>| {
            agents
                .flat_map(|agent| Vec::from_iter(agent.resources.quantities().iter()))
                .collect()
        };
        account.understood.push(format!(
            "{} with {}.",
            counted(self.agents.len() as u64, "agent"),
            sizes(&total(&mut self.agents.iter()))
        ));
        let inactive = self.agents.iter().filter(|agent| !agent.is_active).count();
        account.understood.extend((inactive > 0).then(|| {
            format!(
                "Inactive, and so never offered: {inactive}. The others have {}.",
                sizes(&total(
                    &mut self.agents.iter().filter(|agent| agent.is_active)
                ))
            )
        }));
        let mut reserved: BTreeMap<&str, Quantities> = BTreeMap::new();
        self.agents
            .iter()
            .flat_map(|agent| agent.resources.reserved())
            .for_each(|(role, portion)| {
                *reserved.entry(self.catalog.role_name(*role)).or_default() += &portion.scalars
            });
        let reserved = Vec::from_iter(
            reserved
                .iter()
                .map(|(role, sum)| format!("{} for {role}", sizes(sum))),
        );
        account
            .understood
            .extend((!reserved.is_empty()).then(|| format!("Reserved: {}.", listed(&reserved, 6))));
        account.understood.extend(
            (!self.weights.is_empty())
                .then(|| format!("Weights of {}.", counted(self.weights.len() as u64, "role"))),
        );
        let kinds = Vec::from_iter(
            self.frameworks
                .iter()
                .map(|framework| format!("{} ({})", framework.name, framework.kind().0)),
        );
        account.understood.extend((!kinds.is_empty()).then(|| {
            format!(
                "{}: {}.",
                counted(kinds.len() as u64, "framework"),
                listed(&kinds, 8)
            )
        }));
        let tasks = || {
            self.frameworks
                .iter()
                .flat_map(|framework| &framework.tasks)
        };
        account.understood.push(format!(
            "{} in place, with {}.",
            counted(tasks().count() as u64, "running task"),
            sizes(&tasks().flat_map(|task| task.need.scalars.iter()).collect())
        ));
        account.assumed.push(FOREVER.into());
        account.assumed.extend(
            (!kinds.is_empty()).then(|| {
                "Each framework's kind is told from its name, and it has that kind's default policies.".into()
            }),
        );
        let away = Vec::from_iter(
            self.frameworks
                .iter()
                .filter(|framework| !framework.is_active)
                .map(|framework| &framework.name),
        );
        account.assumed.extend((!away.is_empty()).then(|| {
            format!(
                "Inactive frameworks keep their tasks and suppress offers: {}.",
                listed(&away, 6)
            )
        }));
    }

    /// Roles are often named after their frameworks.
    fn replace_names(&self, names: &mut Names) {
        for agent in &self.agents {
            names.hide(&agent.host);
            names.of("host", &agent.host, |_| false);
        }
        self.frameworks
            .iter()
            .for_each(|framework| names.hide(&framework.name));
        let frameworks: BTreeSet<String> = self
            .frameworks
            .iter()
            .map(|framework| framework.name.to_lowercase())
            .filter(|name| !name.is_empty())
            .collect();
        for role in self
            .catalog
            .roles()
            .map(|role| self.catalog.role_name(role))
            .chain(self.weights.iter().map(|(role, _)| &**role))
        {
            if names.gives_away(role)
                || frameworks
                    .iter()
                    .any(|name| role.to_lowercase().contains(name))
            {
                names.of("role", role, |name| self.catalog.find_role(name).is_some());
            }
        }
    }

    /// Alike agents become one group. Gives each agent's path too.
    fn agent_groups(&self, names: &mut Names) -> (Map<String, Value>, Vec<String>) {
        let mut alike: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (position, agent) in self.agents.iter().enumerate() {
            let marker = |role| {
                if role == RoleId::ANY {
                    String::new()
                } else {
                    format!("({})", names.role(self.catalog.role_name(role)))
                }
            };
            let resources = self.catalog.spell_with(&agent.resources, marker)
                + if agent.resources.port_count() == 0 {
                    "; ports:[]"
                } else {
                    ""
                };
            let short_host = short_name(&agent.host);
            let attributes = agent.attributes.iter().map(|(name, value)| {
                let is_telling = name.to_lowercase().contains("host")
                    || value.parse::<std::net::IpAddr>().is_ok()
                    || (!short_host.is_empty() && value.contains(short_host))
                    || names.gives_away(value);
                format!(
                    "{name}:{}",
                    if is_telling {
                        names.of("host", value, |_| false)
                    } else {
                        value.clone()
                    }
                )
            });
            alike
                .entry((!agent.is_active, resources, join(attributes, "; ")))
                .or_default()
                .push(position);
        }
        let mut groups = Vec::from_iter(alike);
        groups.sort_by_key(|((is_inactive, ..), members)| {
            (*is_inactive, std::cmp::Reverse(members.len()))
        });
        let (mut entries, mut paths) = (Map::new(), vec![String::new(); self.agents.len()]);
        for (((is_inactive, resources, attributes), mut members), number) in
            groups.into_iter().zip(1u64..)
        {
            let name = format!("node{number}");
            members.sort_by(|&left, &right| {
                natural_order(&self.agents[left].host, &self.agents[right].host)
            });
            members.iter().zip(1u64..).for_each(|(&member, number)| {
                paths[member] = Path::new(&["agents", &format!("{name}-{number}")]).to_string()
            });
            let hosts = Vec::from_iter(
                members
                    .iter()
                    .map(|&member| names.of("host", &self.agents[member].host, |_| false)),
            );
            entries.insert(name, json!({ "count": members.len(), "resources": resources, "attributes": Some(attributes).filter(|text| !text.is_empty()), "active": is_inactive.then_some(false), "hostnames": hosts }));
        }
        (entries, paths)
    }

    fn framework(&self, framework: &Framework, paths: &[String], names: &mut Names) -> Value {
        let (kind, preset) = framework.kind();
        let roles = Vec::from_iter(
            framework
                .roles
                .iter()
                .map(|role| names.role(self.catalog.role_name(*role))),
        );
        let mut entry = json!({ "kind": kind, "preset": preset, "checkpoint": framework.checkpoint, "partition_aware": framework.is_partition_aware.then_some(true) });
        match &roles[..] {
            [] => {}
            [role] if role == "*" => {}
            [role] => entry["role"] = role.clone().into(),
            _ => entry["roles"] = roles.into(),
        }
        let running_on = |tasks: &[&Task]| {
            let mut on = Vec::from_iter(tasks.iter().map(|task| &*paths[task.agent]));
            on.sort_by(|left, right| natural_order(left, right));
            json!(Some(on).filter(|on| !on.is_empty()))
        };
        let all = Vec::from_iter(&framework.tasks);
        let size = all.first().map(|task| {
            [ResourceKind::CPUS, ResourceKind::MEM].map(|kind| task.need.scalars.get(kind))
        });
        match kind {
            "spark" => {
                entry["version"] = super::spark::version_for(Some(self.version)).into();
                entry["conf"] = size.map_or(json!({ "spark.dynamicAllocation.enabled": true }), |[cpus, mem]| json!({ "spark.cores.max": cpus.floor() * all.len() as u64, "spark.executor.cores": cpus.floor(), "spark.executor.memory": format!("{mem}m"), "spark.mesos.executor.memoryOverhead": 0 }));
                entry["running_on"] = running_on(&all);
            }
            "jenkins" => {
                if let Some([cpus, mem]) = size {
                    let sizing = [
                        ("max_executors", 1.0),
                        ("agent_cpus", cpus.as_f64()),
                        (
                            "agent_mem",
                            (mem.as_f64() / JenkinsSpec::JVM_OVERHEAD * 1000.0).round() / 1000.0,
                        ),
                        ("executor_cpus", 0.0),
                        ("executor_mem", 0.0),
                    ];
                    sizing
                        .into_iter()
                        .for_each(|(key, value)| entry[key] = json_number(value));
                    (entry["idle_termination"], entry["running_on"]) =
                        ("forever".into(), running_on(&all));
                }
            }
            _ => {
                let mut batches: BTreeMap<_, Vec<&Task>> = BTreeMap::new();
                for task in all {
                    let name = if kind == "marathon" {
                        task.app()
                    } else {
                        "tasks".into()
                    };
                    batches
                        .entry((
                            name,
                            self.catalog.spell_amounts(&task.need.scalars),
                            task.need.ports,
                        ))
                        .or_default()
                        .push(task);
                }
                let mut list = Map::new();
                for ((name, resources, ports), tasks) in batches {
                    let stem = if name == "tasks" {
                        name
                    } else {
                        names.of("app", &name, |_| false)
                    };
                    let mut batch = if kind == "marathon" {
                        app_size(tasks.len() as u64, &tasks[0].need, &self.catalog)
                    } else {
                        json!({ "tasks": tasks.len(), "resources": resources, "ports": Some(ports).filter(|ports| *ports > 0), "duration": "forever" })
                    };
                    batch["running_on"] = running_on(&tasks);
                    list.insert(free_name(&stem, |name| list.contains_key(name)), batch);
                }
                entry["failover_timeout"] = json!((framework.failover_seconds >= 1.0).then(|| {
                    Duration::from_secs(framework.failover_seconds.min(3e9) as u64).to_string()
                }));
                entry["gpu_resources"] = json!(framework.uses_gpus.then_some(true));
                entry["suppress_when_idle"] = json!((!framework.is_active).then_some(true));
                entry[if kind == "marathon" { "apps" } else { "work" }] =
                    json!(Some(list).filter(|list| !list.is_empty()));
            }
        }
        entry
    }
}
