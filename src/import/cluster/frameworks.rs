//! Writes each framework so that it wants exactly the tasks that it has, where it has them.

use std::collections::BTreeMap;

use super::kind::{Kind, TaskSize};
use super::{Cluster, Framework, Task};
use crate::import::marathon::{ASSUMED_VERSION, VERSION_WITH_ROLES, app_entry};
use crate::import::names::{Names, Noun, pattern_for};
use crate::import::spark;
use crate::import::table::Table;
use crate::model::{
    App, CustomSpec, FrameworkSpec, JenkinsSpec, KindSettings, MarathonSpec, Recovery, SparkConf,
    SparkSpec, Work,
};
use crate::scenario::settings::{RunningSettings, tables};
use crate::units::text::{free_name, join, json_number, natural_order};
use crate::units::{Duration, RoleId};

/// A longer failover timeout is cut to this, about 95 years, which a scenario still allows.
const MAX_FAILOVER_SECONDS: f64 = 3e9;

/// The name of a batch of tasks that belong to no app. It is no real name, so it is never replaced.
const UNNAMED_BATCH: &str = "tasks";

/// The same for executors.
const EXECUTORS: &str = "executors";

/// The length of a UUID as text, and the number of its hyphens.
const UUID_LENGTH: usize = 36;
const UUID_HYPHENS: usize = 4;

/// Writes the entries under `frameworks`. `agent_paths` is in the order of the cluster's agents.
pub fn write_all(cluster: &Cluster, agent_paths: &[String], names: &mut Names) -> Table {
    let mut writer = Writer {
        cluster,
        agent_paths,
        names,
    };
    let mut entries = Table::default();
    for framework in &cluster.frameworks {
        let stem = writer.names.name(Noun::Framework, &framework.name);
        let name = free_name(&stem, |name| entries.contains(name));
        entries.insert(&name, writer.entry(framework));
    }
    entries
}

struct Writer<'a> {
    cluster: &'a Cluster,
    agent_paths: &'a [String],
    names: &'a mut Names,
}

/// What tasks must have in common to be one app or one job.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    name: String,
    resources: String,
    ports: u64,
    role: Option<RoleId>,
    has_volume: bool,
}

impl Writer<'_> {
    fn entry(&mut self, framework: &Framework) -> Table {
        let kind = Kind::guess(framework);
        let mut entry = Table::default();
        entry.set(KindSettings::KIND, kind.name());
        if let Kind::Custom(Some(preset)) = kind {
            entry.set(CustomSpec::PRESET, preset.name());
        }
        entry.set(FrameworkSpec::CHECKPOINT, framework.checkpoint);
        if framework.is_partition_aware {
            entry.set(Recovery::PARTITION_AWARE, true);
        }
        self.write_roles(framework, &mut entry);
        match kind {
            Kind::Spark => self.write_spark(framework, &mut entry),
            Kind::Jenkins => self.write_jenkins(framework, &mut entry),
            Kind::Marathon => self.write_marathon(framework, &mut entry),
            Kind::Custom(_) => self.write_custom(framework, &mut entry),
        }
        entry
    }

    fn write_roles(&mut self, framework: &Framework, entry: &mut Table) {
        let mut roles = Vec::new();
        for role in &framework.roles {
            roles.push(self.names.role(self.cluster.catalog.role_name(*role)));
        }
        match &roles[..] {
            [only] if only == "*" => {}
            [only] => entry.set(FrameworkSpec::ROLE, only.as_str()),
            _ => entry.set_unless_empty(FrameworkSpec::ROLES, roles),
        }
    }

    /// Caps the job at the executors that it has. With none, it waits under dynamic allocation.
    fn write_spark(&self, framework: &Framework, entry: &mut Table) {
        let mut conf = Table::default();
        match framework.tasks.first().map(TaskSize::new) {
            Some(TaskSize { cpus, mem }) => {
                let executors = framework.tasks.len() as u64;
                conf.set(SparkConf::CORES_MAX, cpus.floor() * executors);
                conf.set(SparkConf::EXECUTOR_CORES, cpus.floor());
                conf.set(SparkConf::EXECUTOR_MEMORY, format!("{mem}m"));
                // The task's memory includes the overhead already.
                conf.set(SparkConf::MESOS_EXECUTOR_MEMORY_OVERHEAD, 0);
            }
            None => conf.set(SparkConf::DYNAMIC_ALLOCATION_ENABLED, true),
        }
        let version = spark::version_for(Some(self.cluster.version));
        entry.set(SparkSpec::VERSION, version);
        entry.nest(&tables::CONF, conf);
        self.write_running_on(&framework.tasks, entry);
    }

    /// Sizes a Jenkins agent so that its task comes out as large as the real ones.
    fn write_jenkins(&self, framework: &Framework, entry: &mut Table) {
        let Some(size) = framework.tasks.first().map(TaskSize::new) else {
            return;
        };
        let mem_without_overhead = size.mem.as_f64() / JenkinsSpec::JVM_OVERHEAD;
        let agent_mem = (mem_without_overhead * 1000.0).round() / 1000.0;
        entry.set(JenkinsSpec::MAX_EXECUTORS, 1);
        entry.set(JenkinsSpec::AGENT_CPUS, json_number(size.cpus.as_f64()));
        entry.set(JenkinsSpec::AGENT_MEM, json_number(agent_mem));
        entry.set(JenkinsSpec::EXECUTOR_CPUS, 0);
        entry.set(JenkinsSpec::EXECUTOR_MEM, 0);
        entry.set(JenkinsSpec::IDLE_TERMINATION, "forever");
        self.write_running_on(&framework.tasks, entry);
    }

    fn write_marathon(&mut self, framework: &Framework, entry: &mut Table) {
        let mut apps = Table::default();
        let instances = instances_of(&framework.tasks);
        let has_several_roles = framework.roles.len() > 1;
        for (key, tasks) in self.batches(framework, &instances, app_of_task) {
            let stem = if key.name == UNNAMED_BATCH {
                key.name
            } else {
                self.names.name(Noun::App, &key.name)
            };
            let mut app = app_entry(tasks.len() as u64, &tasks[0].need, &self.cluster.catalog);
            if let Some(role) = key.role.filter(|_| has_several_roles) {
                app.set(
                    App::ROLE,
                    self.names.role(self.cluster.catalog.role_name(role)),
                );
            }
            if key.has_volume {
                app.set(App::CONSTRAINTS, self.ties_to_agents(&tasks));
            }
            self.write_running_on(tasks, &mut app);
            apps.insert(&free_name(&stem, |name| apps.contains(name)), app);
        }
        entry.set(
            MarathonSpec::VERSION,
            if has_several_roles {
                VERSION_WITH_ROLES
            } else {
                ASSUMED_VERSION
            },
        );
        entry.set(Recovery::PARTITION_AWARE, framework.is_partition_aware);
        entry.set(MarathonSpec::FAILOVER_TIMEOUT, failover_timeout(framework));
        if framework.uses_gpus {
            entry.set(MarathonSpec::GPU_RESOURCES, true);
        }
        entry.nest(&tables::APPS, apps);
    }

    /// Constraints that keep tasks to the agents that have their volumes.
    fn ties_to_agents(&mut self, tasks: &[&Task]) -> Vec<Vec<String>> {
        let mut counts: BTreeMap<String, u64> = BTreeMap::new();
        for task in tasks {
            let host = self
                .names
                .name(Noun::Host, &self.cluster.agents[task.agent].host);
            *counts.entry(host).or_default() += 1;
        }
        let most = counts.values().max().unwrap_or(&1).to_string();
        let hosts = pattern_for(counts.keys().map(String::as_str));
        vec![
            vec!["hostname".into(), "LIKE".into(), hosts],
            vec!["hostname".into(), "MAX_PER".into(), most],
        ]
    }

    fn write_custom(&mut self, framework: &Framework, entry: &mut Table) {
        let mut work = Table::default();
        let name_of = |task: &Task| {
            if task.is_executor {
                EXECUTORS
            } else {
                UNNAMED_BATCH
            }
            .into()
        };
        for (key, tasks) in self.batches(framework, &framework.tasks, name_of) {
            let mut job = Table::default();
            job.set(Work::TASKS, tasks.len());
            job.set(Work::RESOURCES, key.resources);
            if key.ports > 0 {
                job.set(Work::PORTS, key.ports);
            }
            job.set(Work::DURATION, "forever");
            if key.has_volume {
                job.set(Work::CONSTRAINTS, self.ties_to_agents(&tasks));
            }
            self.write_running_on(tasks, &mut job);
            work.insert(&free_name(&key.name, |name| work.contains(name)), job);
        }
        entry.set(CustomSpec::FAILOVER_TIMEOUT, failover_timeout(framework));
        if framework.uses_gpus {
            entry.set(CustomSpec::GPU_RESOURCES, true);
        }
        if !framework.is_active {
            entry.set(CustomSpec::SUPPRESS_WHEN_IDLE, true);
        }
        entry.nest(&tables::CUSTOM_WORK, work);
    }

    /// Groups a framework's tasks by their size, and by the name that `name_of` gives each.
    fn batches<'f>(
        &self,
        framework: &Framework,
        tasks: &'f [Task],
        name_of: fn(&Task) -> String,
    ) -> BTreeMap<BatchKey, Vec<&'f Task>> {
        let mut batches: BTreeMap<BatchKey, Vec<&Task>> = BTreeMap::new();
        for task in tasks {
            let key = BatchKey {
                name: name_of(task),
                resources: self.cluster.catalog.format_quantities(&task.need.scalars),
                ports: task.need.ports,
                role: task.role,
                has_volume: self.cluster.has_volume(framework, task),
            };
            batches.entry(key).or_default().push(task);
        }
        batches
    }

    fn write_running_on<'t>(&self, tasks: impl IntoIterator<Item = &'t Task>, entry: &mut Table) {
        let mut agents = Vec::new();
        for task in tasks {
            agents.push(self.agent_paths[task.agent].as_str());
        }
        agents.sort_by(|left, right| natural_order(left, right));
        entry.set_unless_empty(RunningSettings::RUNNING_ON, agents);
    }
}

/// Marathon's instances. One that has an executor of its own, as a pod does, is as large as that
/// executor and its tasks together.
fn instances_of(tasks: &[Task]) -> Vec<Task> {
    let mut instances: Vec<Task> = Vec::new();
    let mut positions = BTreeMap::new();
    for task in tasks {
        let position = *positions
            .entry((task.agent, &task.executor))
            .or_insert(instances.len());
        match instances
            .get_mut(position)
            .filter(|_| !task.executor.is_empty())
        {
            Some(instance) => {
                instance.need.scalars += &task.need.scalars;
                instance.need.ports += task.need.ports;
            }
            None => instances.push(task.clone()),
        }
    }
    instances
}

/// The timeout in whole seconds. One of less than a second is left to the kind's default.
fn failover_timeout(framework: &Framework) -> Option<String> {
    if framework.failover_seconds < 1.0 {
        return None;
    }
    let seconds = framework.failover_seconds.min(MAX_FAILOVER_SECONDS);
    Some(Duration::from_secs(seconds as u64).to_string())
}

/// Marathon makes a task's id of its app's path, with `_` for `/`, and a suffix that holds a UUID.
fn app_of_task(task: &Task) -> String {
    let parts = task.id.split('.');
    let path = join(parts.take_while(|part| !is_instance_suffix(part)), ".");
    if path.is_empty() {
        UNNAMED_BATCH.into()
    } else {
        path.replace('_', "/")
    }
}

fn is_instance_suffix(part: &str) -> bool {
    let holds_uuid = part.len() >= UUID_LENGTH && part.matches('-').count() >= UUID_HYPHENS;
    part.starts_with("instance-") || holds_uuid
}
