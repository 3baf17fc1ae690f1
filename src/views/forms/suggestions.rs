//! The values that a field proposes, or that a picker offers.

use super::Choice;
use crate::model::{AgentSpec, GroupSettings};
use crate::scenario::review::Question;
use crate::scenario::settings::{Setting, SettingType, tables};
use crate::scenario::{Draft, Node, Path, Plot};
use crate::units::text::parse_number;
use crate::units::{distinct, split_pairs};
use crate::views::completion::setting_paths;
use crate::views::form_rows::TableKind;

/// A picker lists this many members of each group. The stage can act on any of them.
const MAX_MEMBERS_LISTED: u64 = 30;

/// These show the forms that a distribution can take.
const DISTRIBUTION_EXAMPLES: [&str; 5] = [
    "60secs",
    "forever",
    "exponential(30secs)",
    "uniform(10secs, 50secs)",
    "lognormal(30secs, 0.5)",
];

/// `resolved` is the file with the selected what-if laid over it.
pub(super) fn suggestions(setting: &Setting, resolved: &Node) -> Vec<String> {
    if setting.is(Question::BY.setting()) {
        let attributes = first_column(TableKind::Attributes, resolved).into_iter();
        return attributes.chain(["host".into()]).collect();
    }
    match setting.value_type {
        SettingType::Role => entry_names(resolved, tables::ROLES.name),
        SettingType::DurationOrForever => vec!["forever".into()],
        SettingType::Choices(names) => names.iter().copied().map(String::from).collect(),
        SettingType::Plots => Plot::all().map(|plot| plot.name()).collect(),
        SettingType::Distribution => DISTRIBUTION_EXAMPLES.map(String::from).into(),
        SettingType::Path => [vec!["agents.*.count".into()], setting_paths(resolved)].concat(),
        _ => Vec::new(),
    }
}

fn entry_names(root: &Node, list: &str) -> Vec<String> {
    let entries = root.entries_at(list).iter();
    entries.map(|(name, _)| name.clone()).collect()
}

/// What the first cell of a row proposes: a resource, or an attribute that the agents have.
pub(super) fn first_column(kind: TableKind, resolved: &Node) -> Vec<String> {
    let (usual, agent_key): (&[&str], _) = match kind {
        TableKind::Resources => (
            &["cpus", "mem", "disk", "gpus", "ports"],
            AgentSpec::RESOURCES.name(),
        ),
        TableKind::Quantities => (&["cpus", "mem", "disk", "gpus"], ""),
        TableKind::Attributes => (&["zone", "rack"], AgentSpec::ATTRIBUTES.name()),
        TableKind::Constraints => (&["hostname"], AgentSpec::ATTRIBUTES.name()),
        TableKind::Answers => (&[], ""),
    };
    let mut names: Vec<String> = usual.iter().map(|name| (*name).into()).collect();
    for (_, agent) in resolved.entries_at(tables::AGENTS.name) {
        let list = agent
            .get(agent_key)
            .map(Node::to_field_text)
            .unwrap_or_default();
        let unreserved = split_pairs(&list).filter(|pair| !pair.name.contains('('));
        names.extend(unreserved.map(|pair| pair.name.trim().to_owned()));
    }
    distinct(names)
}

pub(super) fn what_ifs(draft: &Draft) -> Vec<Choice> {
    let what_ifs = draft.what_ifs().into_iter();
    what_ifs
        .map(|what_if| Choice::new(what_if.name, what_if.title))
        .collect()
}

/// Everything that an event can act on, a measure can be of, or a story can select.
pub(super) fn targets(resolved: &Node) -> Vec<Choice> {
    let mut choices = vec![
        Choice::new("master", "The master"),
        Choice::new("allocator", "The allocator"),
    ];
    for (list, noun) in [
        (tables::AGENTS.name, "Agent"),
        (tables::FRAMEWORKS.name, "Framework"),
    ] {
        choices.push(Choice::new(list, format!("All {list}")));
        for (name, entry) in resolved.entries_at(list) {
            let path = Path::new(&[list, name]);
            let count = entry
                .scalar_at(GroupSettings::COUNT.name())
                .and_then(parse_number);
            choices.push(match count {
                Some(_) => Choice::new(&path, format!("All {list} of group {name}")),
                None => Choice::new(&path, format!("{noun} {name}")),
            });
            for number in 1..=(count.unwrap_or(0.0) as u64).min(MAX_MEMBERS_LISTED) {
                let member = format!("{name}-{number}");
                choices.push(Choice::new(
                    Path::new(&[list, &member]),
                    format!("{noun} {member}"),
                ));
            }
            for (work, noun) in [
                (tables::APPS.name, "Service"),
                (tables::CUSTOM_WORK.name, "Job"),
            ] {
                for (workload, _) in entry.entries_at(work) {
                    let path = path.child(work).child(workload);
                    choices.push(Choice::new(path, format!("{noun} {workload} of {name}")));
                }
            }
        }
    }
    for name in entry_names(resolved, tables::ROLES.name) {
        choices.push(Choice::new(
            Path::new(&[tables::ROLES.name, &name]),
            format!("Team {name}"),
        ));
    }
    choices
}
