//! The edits that add services, jobs and teams.
//!
//! New work is sized by the cluster, so that it can be seen at once and still leaves room for more.

use serde_json::{Value, json};

use super::agents::{Agents, ClusterSize};
use super::{add, set};
use crate::model::{FrameworkSpec, KindName, KindSettings};
use crate::scenario::edit::Edit;
use crate::scenario::scripts::EXAMPLE_SCRIPTS;
use crate::scenario::settings::tables;
use crate::scenario::{Node, Path};
use crate::units::text::{decimal, json_number};

/// New services get the first of these names that is free.
const SERVICE_NAMES: [&str; 6] = ["web", "search", "cache", "api", "queue", "service"];

/// The same for new teams.
pub const TEAM_NAMES: [&str; 4] = ["analytics", "research", "platform", "team"];

/// A new task takes this part of an agent.
const PART_OF_AN_AGENT: f64 = 1.0 / 8.0;

/// New work is sized for a cluster of no more agents than this, so that it stays quick to run.
const MAX_AGENTS_COUNTED: u64 = 200;

const ROLE: &str = FrameworkSpec::ROLE.name();

pub struct Work<'a> {
    frameworks: &'a [(String, Node)],
    cluster: ClusterSize,
}

impl<'a> Work<'a> {
    pub fn of(scenario: &'a Node) -> Self {
        let mut cluster = Agents::of(scenario).size();
        cluster.agents = cluster.agents.clamp(2, MAX_AGENTS_COUNTED);
        Self {
            frameworks: scenario.entries_at(tables::FRAMEWORKS.name),
            cluster,
        }
    }

    /// Adds an app to the first Marathon, which is itself added if there is none.
    pub fn add_service(&self) -> Edit {
        let app = json!({
            "instances": self.cluster.agents,
            "cpus": json_number(self.task_cpus()),
            "mem": self.task_memory(),
        });
        let kind = KindName::Marathon.name();
        let mut frameworks = self.frameworks.iter();
        let Some((name, marathon)) =
            frameworks.find(|(_, entry)| entry.scalar_at(KindSettings::KIND.name()) == Some(kind))
        else {
            return add_framework(
                kind,
                None,
                json!({ "kind": kind, "apps": { SERVICE_NAMES[0]: app } }),
            );
        };
        let free = first_free(&SERVICE_NAMES, marathon.get(tables::APPS.name));
        let list = Path::new(&[tables::FRAMEWORKS.name, name, tables::APPS.name]);
        add(&list, free, &Node::from_json(&app))
    }

    pub fn add_batch_job(&self, team: Option<&str>) -> Edit {
        let entry =
            json!({ "kind": KindName::Custom.name(), "work": { "reports": self.recurring_job() } });
        add_framework("batch", team, entry)
    }

    pub fn add_script(&self) -> Edit {
        let entry = json!({
            "kind": KindName::Script.name(),
            "work": { "etl": self.recurring_job() },
            "script": EXAMPLE_SCRIPTS[0].source,
        });
        add_framework("mine", None, entry)
    }

    /// Each job would take half of the cluster.
    fn recurring_job(&self) -> Value {
        json!({
            "tasks": 4 * self.cluster.agents,
            "resources": format!("cpus:{};mem:{}", decimal(self.task_cpus(), 3), self.task_memory()),
            "duration": "uniform(1mins, 3mins)",
            "every": "3mins",
        })
    }

    /// Its executors take up to a quarter of the cluster's CPUs.
    pub fn add_spark(&self, team: Option<&str>) -> Edit {
        let executor_cores = ((self.cluster.cpus / 4.0) as u64).max(1);
        let cores = executor_cores * self.cluster.agents;
        let entry = json!({
            "kind": KindName::Spark.name(),
            "conf": {
                "spark.cores.max": cores,
                "spark.executor.cores": executor_cores,
                "spark.executor.memory": format!("{}m", self.task_megabytes().max(512)),
            },
            "work": { "query": { "tasks": 6 * cores, "duration": "25secs", "every": "3mins" } },
        });
        add_framework(KindName::Spark.name(), team, entry)
    }

    /// A framework in several roles leaves them all.
    pub fn join_team(&self, framework: &str, team: Option<&str>) -> Vec<Edit> {
        let entry = Path::new(&[tables::FRAMEWORKS.name, framework]);
        let written = self.frameworks.iter().find(|(name, _)| name == framework);
        let mut edits = Vec::new();
        for key in [FrameworkSpec::ROLES.name(), ROLE] {
            let is_replaced = key == ROLE && team.is_some();
            if !is_replaced && written.is_some_and(|(_, written)| written.get(key).is_some()) {
                edits.push(Edit::Remove(entry.child(key)));
            }
        }
        edits.extend(team.map(|team| set(&entry.child(ROLE), team)));
        edits
    }

    pub fn remove_team(&self, team: &str) -> Vec<Edit> {
        let members = self
            .frameworks
            .iter()
            .filter(|(_, entry)| entry.scalar_at(ROLE) == Some(team));
        let mut edits: Vec<Edit> = members
            .flat_map(|(name, _)| self.join_team(name, None))
            .collect();
        edits.push(Edit::Remove(Path::new(&[tables::ROLES.name, team])));
        edits
    }

    fn task_cpus(&self) -> f64 {
        let hundredths = (self.cluster.cpus * PART_OF_AN_AGENT * 100.0).floor();
        (hundredths / 100.0).max(0.1)
    }

    fn task_megabytes(&self) -> u64 {
        ((self.cluster.megabytes * PART_OF_AN_AGENT) as u64).max(32)
    }

    fn task_memory(&self) -> String {
        match self.task_megabytes() {
            megabytes if megabytes.is_multiple_of(1024) => format!("{}GB", megabytes / 1024),
            megabytes => format!("{megabytes}MB"),
        }
    }
}

pub fn add_team(scenario: &Node) -> Edit {
    let name = first_free(&TEAM_NAMES, scenario.get(tables::ROLES.name));
    add(
        &Path::new(&[tables::ROLES.name]),
        name,
        &Node::from_json(&json!({ "weight": 1 })),
    )
}

/// The first of `names` that a list lacks, or else the last, to which a number will be added.
fn first_free(names: &[&'static str], list: Option<&Node>) -> &'static str {
    let is_free = |name: &&&str| list.and_then(|list| list.get(name)).is_none();
    names
        .iter()
        .find(is_free)
        .unwrap_or(&names[names.len() - 1])
}

fn add_framework(stem: &str, team: Option<&str>, mut entry: Value) -> Edit {
    if let Some(settings) = entry.as_object_mut() {
        settings.shift_insert(1, ROLE.into(), team.into());
    }
    add(
        &Path::new(&[tables::FRAMEWORKS.name]),
        stem,
        &Node::from_json(&entry),
    )
}
