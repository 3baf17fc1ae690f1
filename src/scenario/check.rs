//! Checks a tree against the settings table, and fills in the defaults.

use super::settings::{Context, FRAMEWORK_KINDS, Preset, Section, Setting, Type};
use super::tree::{Content, Node};
use super::value::{self, FromValue, Value};
use super::{Path, Problems, Span};
use crate::units::Order;
use crate::units::text::{join, natural_order, suggest};
use std::collections::BTreeSet;

/// A checked table, with a value for every setting of its section.
#[derive(Clone, Debug)]
pub struct Record {
    pub path: Path,
    pub place: Span,
    /// The place is there if the file sets it.
    values: Vec<(&'static str, Value, Option<Span>)>,
}

impl Record {
    pub fn name(&self) -> &str {
        self.path.last()
    }

    pub fn get<T: FromValue>(&self, name: &str) -> T {
        T::from_value(&self.slot(name).1)
    }

    /// For a setting that only some of the sections read by one function have.
    pub fn get_if_known<T: FromValue + Default>(&self, name: &str) -> T {
        if self.values.iter().any(|slot| slot.0 == name) {
            self.get(name)
        } else {
            T::default()
        }
    }

    pub fn is_written(&self, name: &str) -> bool {
        self.slot(name).2.is_some()
    }

    pub fn records(&self, name: &str) -> &[Self] {
        match self.values.iter().find(|slot| slot.0 == name) {
            Some((_, Value::Records(records), _)) => records,
            _ => &[],
        }
    }

    pub fn table(&self, name: &str) -> &Self {
        &self.records(name)[0]
    }

    pub fn error(&self, name: &str, message: String, problems: &mut Problems) {
        problems.error(
            self.slot(name).2.unwrap_or(self.place),
            &self.path.child(name),
            message,
        );
    }

    pub fn note(&self, name: &str, message: String, problems: &mut Problems) {
        problems.note(
            self.slot(name).2.unwrap_or(self.place),
            &self.path.child(name),
            message,
        );
    }

    fn slot(&self, name: &str) -> &(&'static str, Value, Option<Span>) {
        self.values
            .iter()
            .find(|slot| slot.0 == name)
            .unwrap_or_else(|| unreachable!("{} has no setting {name}", self.path))
    }
}

pub fn check(
    section: &Section,
    table: &Node,
    path: Path,
    outer: Context,
    problems: &mut Problems,
) -> Record {
    let context = outer.within(section, Some(table));
    check_keys(table, &path, problems);
    for (key, node) in table
        .entries()
        .iter()
        .filter(|(key, _)| section.find(key).is_none())
    {
        let suggestion = suggest(key, section.settings().map(|setting| setting.name));
        if section.open {
            problems.note(
                node.place,
                &path.child(key),
                format!(
                    "`{key}` is kept, but the model does not use it.{}",
                    close_only(key, section)
                ),
            );
        } else {
            problems.error(
                node.place,
                &path.child(key),
                format!(
                    "`{key}` is not a setting of this {}.{suggestion}",
                    section.noun
                ),
            );
        }
    }
    let values = section.settings().map(|setting| {
        let node = table.get(setting.name);
        let value = check_setting(setting, node, table.place, &path, context, problems);
        (setting.name, value, node.map(|node| node.place))
    });
    Record {
        values: values.collect(),
        path,
        place: table.place,
    }
}

/// Most unknown Spark keys are real ones that do not matter here, so only a near miss is pointed out.
fn close_only(key: &str, section: &Section) -> String {
    let close = |name: &&str| strsim::osa_distance(&key.to_lowercase(), &name.to_lowercase()) <= 2;
    suggest(
        key,
        section.settings().map(|setting| setting.name).filter(close),
    )
}

fn check_setting(
    setting: &Setting,
    node: Option<&Node>,
    within: Span,
    parent: &Path,
    context: Context,
    problems: &mut Problems,
) -> Value {
    let path = || parent.child(setting.name);
    let absent = Node::table(within);
    let records = match setting.of_type {
        Type::Table(section) => vec![check(
            section,
            node.unwrap_or(&absent),
            path(),
            context,
            problems,
        )],
        Type::Entries(_) | Type::Frameworks => check_entries(
            setting.of_type,
            node.unwrap_or(&absent),
            &path(),
            context,
            problems,
        ),
        Type::Array(section) => node.map_or_else(Vec::new, |node| {
            check_array(section, node, &path(), context, problems)
        }),
        _ => {
            let read = |node: &Node| match node
                .scalar()
                .map(|text| text.trim().to_lowercase())
                .as_deref()
            {
                Some("none" | "unlimited")
                    if setting.is_optional() && !matches!(setting.of_type, Type::Text) =>
                {
                    Ok(Value::Unset)
                }
                _ => value::parse(setting.of_type, node),
            };
            match node.map(|node| (node.place, read(node))) {
                Some((place, Ok(value))) => {
                    if let Some(arrival) = setting
                        .arrival(context)
                        .filter(|_| !matches!(value, Value::Unset))
                    {
                        problems.note(place, &path(), arrival);
                    }
                    if !setting.applies_in(context) {
                        problems.note(
                            place,
                            &path(),
                            format!("An event that does `{}` ignores this.", context.preset),
                        );
                    }
                    return value;
                }
                Some((place, Err(why))) => problems.error(place, &path(), why),
                None if matches!(setting.default, Preset::Required) => {
                    problems.error(
                        within,
                        &path(),
                        format!("`{}` is missing. {}", setting.name, setting.help),
                    );
                }
                None => {}
            }
            return setting.default_in(context).map_or(Value::Unset, |default| {
                read(&Node::text(default)).expect("defaults are valid")
            });
        }
    };
    Value::Records(records)
}

pub fn check_keys(table: &Node, path: &Path, problems: &mut Problems) {
    if !table.is_table() {
        let hint = if table.scalar().is_none() {
            format!(" Name each entry, as in [{path}.NAME].")
        } else {
            String::new()
        };
        problems.error(
            table.place,
            path,
            format!("This needs to be a table.{hint}"),
        );
    }
    let mut seen = BTreeSet::new();
    for (key, node) in table.entries() {
        if !seen.insert(key) {
            problems.error(
                node.place,
                &path.child(key),
                format!("`{key}` is given twice."),
            );
        } else if key.trim().is_empty() || key.contains(char::is_control) {
            problems.error(
                node.place,
                path,
                "A name cannot be blank or hold control characters.".into(),
            );
        }
    }
}

fn check_entries(
    of_type: Type,
    list: &Node,
    path: &Path,
    context: Context,
    problems: &mut Problems,
) -> Vec<Record> {
    check_keys(list, path, problems);
    let mut records = Vec::new();
    for (name, entry) in list.entries() {
        let path = path.child(name);
        let section = if let Type::Entries(section) = of_type {
            Some(section)
        } else {
            Section::of_framework(entry)
        };
        match section {
            _ if !entry.is_table() => {
                problems.error(
                    entry.place,
                    &path,
                    format!(
                        "This needs to be a named entry, as in [{}.NAME].",
                        path.parent()
                    ),
                );
            }
            Some(section) => records.push(check(section, entry, path, context, problems)),
            None => {
                let kinds = join(FRAMEWORK_KINDS.map(|(kind, _)| kind), ", ");
                let (place, message) = match entry.get("kind") {
                    Some(kind) => (
                        kind.place,
                        format!("`{}` is not one of {kinds}.", kind.as_field_text()),
                    ),
                    None => (
                        entry.place,
                        format!(
                            "`kind` is missing. Give one of {kinds}, or check the name `{name}`."
                        ),
                    ),
                };
                problems.error(place, &path.child("kind"), message);
            }
        }
    }
    records.order_by(|a, b| natural_order(a.name(), b.name()));
    records
}

fn check_array(
    section: &Section,
    list: &Node,
    path: &Path,
    context: Context,
    problems: &mut Problems,
) -> Vec<Record> {
    if !matches!(list.content, Content::List(_)) {
        problems.error(
            list.place,
            path,
            format!("This needs to be an array of tables, as in [[{path}]]."),
        );
    }
    let items = list.items().iter().zip(1u32..);
    items
        .map(|(item, number)| {
            check(
                section,
                item,
                path.child(&number.to_string()),
                context,
                problems,
            )
        })
        .collect()
}
