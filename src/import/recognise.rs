//! The kind of a file, told from its content.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::fields::parse_json;
use super::{log, spark};
use crate::scenario::Node;
use crate::scenario::settings::FILE;

/// In the order in which they are taken: a cluster first, and a command line after the defaults that it overrides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Scenario,
    State,
    Log,
    Marathon,
    SparkConf,
    SparkCommand,
}

const KNOWN: &str = "Offerlab imports a master's /state, /state-summary or /slaves, a master's log, Marathon's apps and groups, spark-defaults.conf, and spark-submit or spark-shell command lines.";
const MARATHON_KEYS: [&str; 5] = ["apps", "app", "groups", "instances", "id"];

/// Whether it is meant for the importer rather than a scenario, however damaged either may be.
pub fn is_importable(text: &str) -> bool {
    match FileKind::of(text) {
        Ok(kind) => kind != FileKind::Scenario,
        Err(_) => {
            looks_like_json(text)
                && ["slaves", "flags", "id"]
                    .iter()
                    .any(|key| text.contains(&format!("\"{key}\"")))
        }
    }
}

fn looks_like_json(text: &str) -> bool {
    let text = text.trim_start();
    crate::scenario::is_json(text)
        || ["//", "/*"].iter().any(|start| text.starts_with(start))
        || text
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with('{'))
}

impl FileKind {
    pub fn of(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Err("It is empty.".into());
        } else if looks_like_json(text) {
            return Self::of_json(text);
        }
        let is_ours = |file: Node| {
            file.entries()
                .iter()
                .any(|(key, _)| FILE.find(key).is_some())
        };
        let lines = || text.lines().map(str::trim);
        let has_our_header = || {
            lines().any(|line| {
                ["[agents.", "[frameworks.", "[master]"]
                    .iter()
                    .any(|header| line.starts_with(header))
            })
        };
        if has_our_header() || Node::parse(text).is_ok_and(is_ours) {
            Ok(Self::Scenario)
        } else if lines().any(log::is_log_line) {
            Ok(Self::Log)
        } else if lines().any(spark::is_command) {
            Ok(Self::SparkCommand)
        } else if lines().any(spark::is_property) {
            Ok(Self::SparkConf)
        } else {
            Err(format!("Its kind is not known. {KNOWN}"))
        }
    }

    fn of_json(text: &str) -> Result<Self, String> {
        if text.trim_start().starts_with('[') {
            return Ok(Self::Marathon);
        }
        let keys: BTreeMap<String, IgnoredAny> = parse_json(text)?;
        let has = |key: &str| keys.contains_key(key);
        if has("slaves") {
            Ok(Self::State)
        } else if has("flags") || has("master_hostname") {
            Err("This has no `slaves`, so it is not a master's state. An agent's own /state cannot be imported: ask the leading master.".into())
        } else if MARATHON_KEYS.into_iter().any(has) {
            Ok(Self::Marathon)
        } else if keys.keys().any(|key| FILE.find(key).is_some()) {
            Ok(Self::Scenario)
        } else {
            Err(format!(
                "This JSON has none of the keys `slaves`, `apps`, `groups` or `id`. {KNOWN}"
            ))
        }
    }
}
