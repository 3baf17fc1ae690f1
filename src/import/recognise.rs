//! Tells the kind of a file from its content. A name would be no help, since pastes have none.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::json::{self, JsonError};
use super::{log, spark};
use crate::scenario::settings::FILE;
use crate::scenario::{Node, is_json};

const KNOWN_KINDS: &str = "Offerlab imports a master's /state, /state-summary or /slaves, a \
    master's log, Marathon's apps and groups, spark-defaults.conf, and spark-submit or spark-shell \
    command lines.";

/// An app, a group, and the answers of Marathon's API each have one of these keys.
const MARATHON_KEYS: [&str; 5] = ["apps", "app", "groups", "instances", "id"];

/// JSON that cannot be imported was still meant to be, if one of these is anywhere in it.
const FOREIGN_KEYS: [&str; 3] = ["\"slaves\"", "\"flags\"", "\"id\""];

/// A line that starts with one of these marks a scenario, even one that is not valid TOML.
const SCENARIO_HEADERS: [&str; 3] = ["[agents.", "[frameworks.", "[master]"];

/// The kinds of file, in the order in which they are taken.
///
/// A cluster comes first, and a command line comes after the defaults that it overrides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Scenario,
    State,
    Log,
    Marathon,
    SparkConf,
    SparkCommand,
}

#[derive(Debug, thiserror::Error)]
pub enum RecogniseError {
    #[error("It is empty.")]
    Empty,
    #[error("Its kind is not known. {KNOWN_KINDS}")]
    UnknownText,
    #[error("This JSON has none of the keys `slaves`, `apps`, `groups` or `id`. {KNOWN_KINDS}")]
    UnknownJson,
    #[error(
        "This has no `slaves`, so it is not a master's state. An agent's own /state cannot be \
         imported: ask the leading master."
    )]
    AgentState,
    #[error(transparent)]
    Json(#[from] JsonError),
}

/// Whether a text is meant for the importer rather than as a scenario, however damaged it may be.
pub fn is_importable(text: &str) -> bool {
    match FileKind::recognise(text) {
        Ok(kind) => kind != FileKind::Scenario,
        Err(_) => looks_like_json(text) && FOREIGN_KEYS.iter().any(|key| text.contains(key)),
    }
}

impl FileKind {
    pub fn recognise(text: &str) -> Result<Self, RecogniseError> {
        if text.trim().is_empty() {
            return Err(RecogniseError::Empty);
        }
        if looks_like_json(text) {
            return Self::recognise_json(text);
        }
        if has_line(text, is_scenario_header) || has_scenario_key(text) {
            Ok(Self::Scenario)
        } else if has_line(text, log::is_log_line) {
            Ok(Self::Log)
        } else if has_line(text, spark::is_command) {
            Ok(Self::SparkCommand)
        } else if has_line(text, spark::is_property) {
            Ok(Self::SparkConf)
        } else {
            Err(RecogniseError::UnknownText)
        }
    }

    fn recognise_json(text: &str) -> Result<Self, RecogniseError> {
        if json::is_array(text) {
            return Ok(Self::Marathon);
        }
        let members: BTreeMap<String, IgnoredAny> = json::parse(text)?;
        let has = |key: &str| members.contains_key(key);
        if has("slaves") {
            Ok(Self::State)
        } else if has("flags") || has("master_hostname") {
            Err(RecogniseError::AgentState)
        } else if MARATHON_KEYS.into_iter().any(has) {
            Ok(Self::Marathon)
        } else if members.keys().any(|key| FILE.find(key).is_some()) {
            Ok(Self::Scenario)
        } else {
            Err(RecogniseError::UnknownJson)
        }
    }

    /// Whether such a file describes a whole cluster, rather than something to add to one.
    pub fn is_cluster(self) -> bool {
        matches!(self, Self::Scenario | Self::State)
    }
}

/// Whether the text starts like an object, an array of objects, or JSON with a comment above it.
fn looks_like_json(text: &str) -> bool {
    let text = text.trim_start();
    // A bracket alone could also open a TOML header.
    let is_array_of_objects = text.strip_prefix('[').is_some_and(is_json);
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
