//! The Build tab's forms, against the table of settings that they are made from.

use std::collections::BTreeSet;

use crate::model::EventKind;
use crate::scenario::Draft;
use crate::scenario::settings::{FILE, FRAMEWORK_KINDS, Section, Setting, SettingType};
use crate::views::forms::{Field, FormItem, build_form};

/// The end of an exploration of the forms.
struct Explored {
    draft: Draft,
    fields: Vec<Field>,
}

/// Lists items together with everything inside them.
fn flatten(items: Vec<FormItem>) -> Vec<FormItem> {
    let mut all = Vec::new();
    for item in items {
        let inner = match &item {
            FormItem::Fold(fold) => fold.items.clone().unwrap_or_default(),
            FormItem::List(list) => list.entries.iter().cloned().map(FormItem::Fold).collect(),
            FormItem::Field(_) | FormItem::More { .. } => Vec::new(),
        };
        all.push(item);
        all.extend(flatten(inner));
    }
    all
}

/// Opens every fold, and presses each button of every empty list, until nothing new appears.
fn explore(text: &str) -> Explored {
    let mut text = text.to_owned();
    let mut open_folds = BTreeSet::new();
    loop {
        let draft = Draft::new(&text);
        let folds_before = open_folds.len();
        let mut fields = Vec::new();
        for item in flatten(build_form(&draft, None, None, &open_folds, "").unwrap()) {
            match item {
                FormItem::Field(field) => fields.push(field),
                FormItem::Fold(fold) => {
                    open_folds.insert(fold.path.to_string());
                }
                FormItem::More { path, .. } => {
                    open_folds.insert(path.to_string());
                }
                FormItem::List(list) if list.entries.is_empty() => {
                    for button in &list.add_buttons {
                        text = button.edit.apply(&text, None).unwrap().text;
                    }
                }
                FormItem::List(_) => {}
            }
        }
        if open_folds.len() == folds_before && text == draft.text {
            return Explored { draft, fields };
        }
    }
}

/// Lists the settings that should have a field, in a section and in all those inside it.
fn plain_settings(section: &Section) -> Vec<&'static Setting> {
    let mut plain = Vec::new();
    for setting in section.settings() {
        if ["what_if", "kind"].contains(&setting.name) {
            continue;
        }
        match setting.value_type {
            SettingType::Table(inner) | SettingType::Entries(inner) | SettingType::Array(inner) => {
                plain.extend(plain_settings(inner));
            }
            SettingType::Frameworks => {
                for (_, inner) in FRAMEWORK_KINDS.iter() {
                    plain.extend(plain_settings(inner));
                }
            }
            _ => plain.push(setting),
        }
    }
    plain
}

fn field_in_version(version: &str, name: &str) -> Field {
    let explored = explore(&format!("[master]\nversion = '{version}'"));
    let mut fields = explored.fields.into_iter();
    fields.find(|field| field.path.last() == name).unwrap()
}

#[test]
fn every_setting_is_reachable_with_its_help_and_every_new_entry_is_valid() {
    let Explored { draft, mut fields } = explore("format = 1");
    assert!(!draft.problems.has_errors(), "{}", draft.problems);

    // An event's fields depend on what it does.
    for verb in EventKind::NAMES {
        fields.extend(explore(&format!("events.e.do = '{verb}'")).fields);
    }
    for verb in crate::scenario::review::Ask::NAMES {
        fields.extend(explore(&format!("question.q.ask = '{verb}'")).fields);
    }
    for setting in plain_settings(&FILE) {
        let has_field = fields
            .iter()
            .any(|field| field.path.last() == setting.name && field.help == setting.help);
        assert!(has_field, "{}: {}", setting.name, setting.help);
    }
}

#[test]
fn a_long_list_shows_its_first_entries_and_any_that_is_open() {
    let text: String = (1..=1000)
        .map(|number| format!("agents.a{number}.resources = 'cpus:1'\n"))
        .collect();
    let open = BTreeSet::from(["agents.a900".to_owned()]);
    let items = build_form(&Draft::new(&text), None, None, &open, "").unwrap();
    let FormItem::List(agents) = &items[1] else {
        panic!("the agents follow the scenario's own settings");
    };
    assert_eq!((agents.entries.len(), agents.unlisted), (301, 699));
    assert_eq!(agents.entries[300].title, "a900");
}

#[test]
fn defaults_and_notes_follow_the_version() {
    assert_eq!(field_in_version("0.17", "tie_break").default, "name");
    assert_eq!(field_in_version("0.18", "tie_break").default, "count");

    let arrival = field_in_version("1.4", "limit").arrival;
    assert_eq!(arrival.unwrap(), "Arrived in Mesos 1.9.");
    assert_eq!(field_in_version("1.9", "limit").arrival, None);
}

#[test]
fn a_search_finds_a_rare_setting_by_its_label_or_its_key() {
    let draft = Draft::new("agents.n.resources = 'cpus:1'");
    let found = |search| {
        let items = flatten(build_form(&draft, None, None, &BTreeSet::new(), search).unwrap());
        let fields = items.into_iter().filter_map(|item| match item {
            FormItem::Field(field) => Some(field.path.to_string()),
            _ => None,
        });
        fields.collect::<Vec<_>>()
    };
    assert_eq!(found("missed pings"), ["master.max_agent_ping_timeouts"]);
    assert_eq!(found("executor_hang"), ["agents.n.executor_hang_rate"]);
    assert_eq!(found("no such thing at all xyz"), [""; 0]);
}
