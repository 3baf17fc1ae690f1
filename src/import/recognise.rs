//! Tells the kind of a file from what that kind must contain. A name would be no help, since pastes
//! have none. No kind is a fallback: a file that matches none is refused.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::history::{self, Likeness};
use super::json::{self, JsonError};
use super::schedules::Scheduler;
use super::{log, marathon, spark, state};
use crate::scenario::settings::FILE;
use crate::scenario::{Node, is_json};

const KNOWN_KINDS: &str = "Offerlab imports a master's /state, /state-summary, /slaves, /roles, \
    /quota, /weights, maintenance schedule and log, the same from the v1 API, an agent's /state \
    and log, Marathon's apps, pods, groups and queue, Chronos's and Metronome's jobs, a job history \
    as CSV with a header (such as `sacct -P` gives) or as SWF, spark-defaults.conf, and spark-submit command lines.";

const ASK_THE_MASTER: &str = "Bring the leading master's /state.";
const ASK_MARATHON: &str = "Bring Marathon's /v2/apps, /v2/groups or /v2/pods.";

/// Files that operators have at hand and that cannot be imported: the fields that each has, what it
/// is, and what to bring instead.
const REFUSED: [(&[&str], &str, &str); 14] = [
    (
        &["master/elected"],
        "a master's metrics, which has only totals",
        ASK_THE_MASTER,
    ),
    (
        &["slave/registered"],
        "an agent's metrics, which has only totals",
        ASK_THE_MASTER,
    ),
    (
        &["get_metrics"],
        "a set of metrics, which has only totals",
        ASK_THE_MASTER,
    ),
    (
        &["executor_id", "statistics"],
        "what an agent's containers use, and not what they were given",
        ASK_THE_MASTER,
    ),
    (
        &["draining_machines"],
        "the status of maintenance, which has no times",
        "Bring /maintenance/schedule.",
    ),
    (
        &["down_machines"],
        "the status of maintenance, which has no times",
        "Bring /maintenance/schedule.",
    ),
    (
        &["affectedApps"],
        "a list of Marathon's deployments, which has no sizes",
        ASK_MARATHON,
    ),
    (
        &["marathon_config"],
        "Marathon's own configuration",
        ASK_MARATHON,
    ),
    (
        &["appId"],
        "about Marathon's tasks, and has no sizes",
        ASK_MARATHON,
    ),
    (
        &["tasks"],
        "a list of tasks, without their agents or frameworks",
        "Bring the leading master's /state, or Marathon's /v2/apps.",
    ),
    (
        &["framework_id", "slave_id"],
        "about tasks, without their agents or frameworks",
        ASK_THE_MASTER,
    ),
    (
        &["apiVersion", "kind"],
        "an object of Kubernetes",
        "Bring a Marathon app, or a job history as CSV.",
    ),
    (
        &["attempts", "id"],
        "a list of applications from Spark's history server, which has no sizes",
        "Bring a job history as CSV.",
    ),
    (
        &["type"],
        "a message of the v1 API that says nothing of agents, work or roles",
        "Bring the reply to GET_STATE.",
    ),
];

/// Broken JSON was still meant for the importer, if one of these is anywhere in it.
const FOREIGN_KEYS: [&str; 8] = [
    "\"slaves\"",
    "\"flags\"",
    "\"id\"",
    "\"name\"",
    "\"role\"",
    "\"type\"",
    "\"windows\"",
    "\"queue\"",
];

/// The parts of the v1 API's replies that go into a cluster's state.
const STATE_REPLIES: [&str; 8] = [
    "get_state",
    "get_agents",
    "get_agent",
    "get_frameworks",
    "get_tasks",
    "get_executors",
    "get_flags",
    "get_version",
];

/// A line that starts with one of these marks a scenario, even one that is not valid TOML.
const SCENARIO_HEADERS: [&str; 3] = ["[agents.", "[frameworks.", "[master]"];

/// The kinds of file, in the order in which they are taken.
///
/// A cluster comes first, and a command line comes after the defaults that it overrides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Scenario,
    State(StateKind),
    Log,
    Roles,
    Maintenance,
    Marathon,
    Schedules(Scheduler),
    JobTable,
    Swf,
    SparkConf,
    SparkCommand,
}

/// The forms in which some or all of a cluster's state comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StateKind {
    Master,
    OperatorApi,
    Agent,
    AgentLog,
}

#[derive(Debug, thiserror::Error)]
pub enum RecogniseError {
    #[error("It is empty.")]
    Empty,
    #[error("It is an empty list, so there is nothing to import.")]
    EmptyList,
    #[error("Its kind is not known. {KNOWN_KINDS}")]
    UnknownText,
    #[error("This JSON is of no kind that is known. {KNOWN_KINDS}")]
    UnknownJson,
    #[error("This is {what}. {instead}")]
    Refused {
        what: &'static str,
        instead: &'static str,
    },
    #[error(transparent)]
    Json(#[from] JsonError),
}

/// Whether a text is meant for the importer rather than as a scenario, however damaged it may be.
pub fn is_importable(text: &str) -> bool {
    match FileKind::recognise(text) {
        Ok(kind) => kind != FileKind::Scenario,
        Err(RecogniseError::Empty | RecogniseError::UnknownText) => false,
        Err(RecogniseError::Json(_)) => {
            FOREIGN_KEYS.iter().any(|key| text.contains(key)) && !text.contains("\"agents\": {")
        }
        Err(_) => true,
    }
}

impl FileKind {
    pub fn recognise(text: &str) -> Result<Self, RecogniseError> {
        if text.trim().is_empty() {
            return Err(RecogniseError::Empty);
        }
        if looks_like_json(text) {
            return Fields::of(text)?.kind();
        }
        if has_line(text, is_scenario_header) || has_scenario_key(text) {
            return Ok(Self::Scenario);
        }
        let likeness = history::likeness(text);
        if has_line(text, log::is_log_line) {
            Ok(if state::is_agents_log(text) {
                Self::State(StateKind::AgentLog)
            } else {
                Self::Log
            })
        } else if history::is_swf(text) {
            Ok(Self::Swf)
        } else if likeness == Likeness::Jobs {
            // One of its columns may hold Spark's commands.
            Ok(Self::JobTable)
        } else if has_line(text, spark::is_command) {
            Ok(Self::SparkCommand)
        } else if has_line(text, spark::is_property) {
            Ok(Self::SparkConf)
        } else if likeness == Likeness::Table && !has_line(text, |line| line.contains(" = ")) {
            // Its reader asks what the columns mean.
            Ok(Self::JobTable)
        } else {
            Err(RecogniseError::UnknownText)
        }
    }

    /// Whether such a file describes a cluster, rather than something to add to one.
    pub fn is_cluster(self) -> bool {
        matches!(self, Self::Scenario | Self::State(_))
    }
}

/// The fields of a JSON object, or of the first object in an array.
struct Fields<'a> {
    values: BTreeMap<String, &'a RawValue>,
    is_in_array: bool,
}

impl<'a> Fields<'a> {
    fn of(text: &'a str) -> Result<Self, RecogniseError> {
        let is_in_array = json::is_array(text);
        let values = if is_in_array {
            let objects: Vec<_> = json::parse(text)?;
            objects
                .into_iter()
                .next()
                .ok_or(RecogniseError::EmptyList)?
        } else {
            json::parse(text)?
        };
        Ok(Self {
            values,
            is_in_array,
        })
    }

    fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    fn has_list(&self, name: &str) -> bool {
        self.values
            .get(name)
            .is_some_and(|value| json::is_array(value.get()))
    }

    /// Whether a field is a list that is empty, or whose text has one of these keys.
    fn has_list_with(&self, name: &str, keys: &[&str]) -> bool {
        self.has_list(name) && {
            let list = self.values[name].get();
            !list.contains('{') || keys.iter().any(|key| list.contains(&format!("\"{key}\"")))
        }
    }

    fn kind(&self) -> Result<FileKind, RecogniseError> {
        let of_cluster = if self.is_in_array {
            None
        } else {
            self.cluster_kind()
        };
        if let Some(kind) = of_cluster.or_else(|| self.work_kind()) {
            return Ok(kind);
        }
        if self.is_in_array && self.has("role") && self.has("weight") {
            return Ok(FileKind::Roles);
        }
        let own_keys = self
            .values
            .keys()
            .filter(|key| FILE.find(key).is_some())
            .count();
        if !self.is_in_array && 2 * own_keys >= self.values.len() {
            return Ok(FileKind::Scenario);
        }
        let is_v1_message = self.values.keys().any(|key| key.starts_with("get_"));
        for (fields, what, instead) in REFUSED {
            if fields.iter().all(|field| self.has(field)) && (fields != ["type"] || is_v1_message) {
                return Err(RecogniseError::Refused { what, instead });
            }
        }
        Err(RecogniseError::UnknownJson)
    }

    fn cluster_kind(&self) -> Option<FileKind> {
        let has_any = |names: &[&str]| names.iter().any(|name| self.has(name));
        let is_only = |name| self.has(name) && self.values.len() == 1;
        let is_version = self.has("version") && self.has("build_user");
        let kind = if self.has_list("slaves") {
            FileKind::State(StateKind::Master)
        } else if self.has("resources") && has_any(&["master_hostname", "flags"]) {
            FileKind::State(StateKind::Agent)
        } else if self.has_list_with("frameworks", &["used_resources"])
            || is_only("flags")
            || is_version
        {
            FileKind::State(StateKind::Master)
        } else if has_any(&STATE_REPLIES) {
            FileKind::State(StateKind::OperatorApi)
        } else if has_any(&["get_roles", "get_quota", "get_weights"])
            || is_only("roles") && self.has_list_with("roles", &["weight"])
            || self.has_list_with("infos", &["role"])
            || self.has_list_with("configs", &["role"])
        {
            FileKind::Roles
        } else if self.has("get_maintenance_schedule")
            || self.has_list_with("windows", &["machine_ids"])
        {
            FileKind::Maintenance
        } else {
            return None;
        };
        Some(kind)
    }

    fn work_kind(&self) -> Option<FileKind> {
        let names: Vec<&str> = self.values.keys().map(String::as_str).collect();
        let has_with = |name: &str, key: &str| {
            self.values
                .get(name)
                .is_some_and(|value| value.get().contains(&format!("\"{key}\"")))
        };
        let is_wrapper = ["apps", "groups", "pods"]
            .iter()
            .any(|list| self.has_list_with(list, &["id"]))
            || self.has_list("apps") && self.has("id")
            || self.has_list_with("queue", &["app", "pod"])
            || has_with("app", "id")
            || has_with("spec", "containers") && self.has("id");
        let is_pod = self.has("id") && self.has_list_with("containers", &["resources"]);
        let is_timed = ["schedule", "parents", "epsilon"]
            .iter()
            .any(|name| self.has(name));
        if self.has("id") && has_with("run", "cpus") {
            Some(FileKind::Schedules(Scheduler::Metronome))
        } else if self.has("name") && (self.has("command") || self.has("container")) && is_timed {
            Some(FileKind::Schedules(Scheduler::Chronos))
        } else if is_wrapper || is_pod || marathon::are_fields_of_app(&names) {
            Some(FileKind::Marathon)
        } else {
            None
        }
    }
}

/// Whether the text starts like an object, an array of objects, or JSON with a comment above it.
fn looks_like_json(text: &str) -> bool {
    let text = text.trim();
    // A bracket alone could also open a TOML header.
    let is_array_of_objects = text
        .strip_prefix('[')
        .is_some_and(|rest| is_json(rest) || rest.trim() == "]");
    is_json(text) || is_array_of_objects || text.starts_with("//") || text.starts_with("/*")
}

fn has_line(text: &str, is_match: fn(&str) -> bool) -> bool {
    text.lines().map(str::trim).any(is_match)
}

fn is_scenario_header(line: &str) -> bool {
    SCENARIO_HEADERS
        .iter()
        .any(|header| line.starts_with(header))
}

/// Whether the text is TOML, with one of a scenario's keys at its top.
fn has_scenario_key(text: &str) -> bool {
    let Ok(file) = Node::parse(text) else {
        return false;
    };
    let entries = file.entries();
    entries.iter().any(|(key, _)| FILE.find(key).is_some())
}
