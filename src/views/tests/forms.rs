use std::collections::BTreeSet;

use crate::scenario::Draft;
use crate::scenario::edit::apply;
use crate::scenario::settings::{FILE, FRAMEWORK_KINDS, Section, Type};
use crate::views::forms::{Field, Item, form};

fn flattened(items: Vec<Item>) -> Vec<Item> {
    let with_inner = |item: Item| {
        let inner = match &item {
            Item::Fold(fold) => fold.items.clone().unwrap_or_default(),
            Item::List(list) => list.entries.iter().cloned().map(Item::Fold).collect(),
            _ => Vec::new(),
        };
        std::iter::once(item).chain(flattened(inner))
    };
    items.into_iter().flat_map(with_inner).collect()
}

/// Opens every fold, and presses each button of every empty list, until nothing new appears.
fn explore(text: &str) -> (Draft, Vec<Field>) {
    let (mut text, mut open) = (text.to_owned(), BTreeSet::new());
    loop {
        let (draft, before, mut fields) = (Draft::new(&text), open.len(), Vec::new());
        for item in flattened(form(&draft, None, None, &open).unwrap()) {
            match item {
                Item::Field(field) => fields.push(field),
                Item::Fold(fold) => drop(open.insert(fold.path.to_string())),
                Item::More { path, .. } => drop(open.insert(path.to_string())),
                Item::List(list) if list.entries.is_empty() => {
                    list.adders
                        .iter()
                        .for_each(|(_, edit)| text = apply(&text, None, edit).unwrap().0);
                }
                Item::List(_) => {}
            }
        }
        if open.len() == before && text == draft.text {
            return (draft, fields);
        }
    }
}

fn plain_settings(section: &Section) -> Vec<(&'static str, &'static str)> {
    let within = section
        .settings()
        .filter(|setting| !["what_if", "kind"].contains(&setting.name))
        .map(|setting| match setting.of_type {
            Type::Table(inner) | Type::Entries(inner) | Type::Array(inner) => plain_settings(inner),
            Type::Frameworks => FRAMEWORK_KINDS
                .iter()
                .flat_map(|(_, inner)| plain_settings(inner))
                .collect(),
            _ => vec![(setting.name, setting.help)],
        });
    within.flatten().collect()
}

#[test]
fn every_setting_is_reachable_with_its_help_and_every_new_entry_is_valid() {
    let (draft, mut fields) = explore("format = 1");
    for verb in crate::model::EventKind::NAMES {
        fields.extend(explore(&format!("events.e.do = '{verb}'")).1);
    }
    assert!(!draft.problems.has_errors(), "{}", draft.problems);
    for setting in plain_settings(&FILE) {
        assert!(
            fields
                .iter()
                .any(|field| (field.path.last(), field.help) == setting),
            "{setting:?}"
        );
    }
}

#[test]
fn defaults_and_notes_follow_the_version() {
    let field = |version: &str, name: &str| {
        explore(&format!("[master]\nversion = '{version}'"))
            .1
            .into_iter()
            .find(|field| field.path.last() == name)
            .unwrap()
    };
    assert_eq!(
        (
            &*field("0.17", "tie_break").default,
            &*field("0.18", "tie_break").default
        ),
        ("name", "count")
    );
    assert_eq!(
        field("1.4", "limit").arrival.unwrap(),
        "Arrived in Mesos 1.9."
    );
    assert_eq!(field("1.9", "limit").arrival, None);
}
