//! The values that a field of free text proposes while the user types.

use crate::scenario::settings::{Setting, SettingType, tables};
use crate::scenario::{Node, Path, Plot};
use crate::views::completion::setting_paths;
use crate::views::selection::Selection;

/// These show the forms that a distribution can take.
const DISTRIBUTION_EXAMPLES: [&str; 5] = [
    "60secs",
    "forever",
    "exponential(30secs)",
    "uniform(10secs, 50secs)",
    "lognormal(30secs, 0.5)",
];

/// `file` is the file as it is written, and `resolved` has the selected what-if laid over it.
pub(super) fn suggestions(setting: &Setting, file: &Node, resolved: &Node) -> Vec<String> {
    match setting.value_type {
        SettingType::Role => entry_names(resolved, tables::ROLES.name),
        SettingType::WhatIfName => entry_names(file, tables::WHAT_IF.name),
        SettingType::DurationOrForever => vec!["forever".into()],
        SettingType::Choices(names) => names.iter().copied().map(String::from).collect(),
        SettingType::Plots => Plot::all().map(|plot| plot.name()).collect(),
        SettingType::Distribution => DISTRIBUTION_EXAMPLES.map(String::from).into(),
        SettingType::Path if setting.names_a_setting() => setting_paths(resolved),
        SettingType::Path => targets(resolved).iter().map(Path::to_string).collect(),
        _ => Vec::new(),
    }
}

fn entry_names(root: &Node, list: &str) -> Vec<String> {
    let entries = root.entries_at(list).iter();
    entries.map(|(name, _)| name.clone()).collect()
}

/// Everything that an event can act on, a measure can be of, or a story can select.
fn targets(resolved: &Node) -> Vec<Path> {
    let mut paths = vec![Selection::Master.to_path(), Selection::Allocator.to_path()];
    let frameworks = tables::FRAMEWORKS.name;
    for list in [tables::ROLES.name, tables::AGENTS.name, frameworks] {
        for (name, _) in resolved.entries_at(list) {
            paths.push(Path::new(&[list, name]));
        }
    }
    let apps = tables::APPS.name;
    for (framework, entry) in resolved.entries_at(frameworks) {
        for (app, _) in entry.entries_at(apps) {
            paths.push(Path::new(&[frameworks, framework, apps, app]));
        }
    }
    paths
}
