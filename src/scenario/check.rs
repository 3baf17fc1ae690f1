//! Checks a tree against the table of settings, one setting at a time, and fills in the defaults.
//!
//! The checks that involve more than one setting are in [`build`](super::build).

use std::collections::BTreeSet;

use super::review::Ask;
use super::settings::{Section, Setting, SettingContext, SettingDefault, SettingType, tables};
use super::tree::{Content, Node};
use super::value::parse_node;
use super::{Path, Problems, Span};
use crate::model::settings::{SettingValue, Value, ValueError, Values};
use crate::model::{Key, KindName, KindSettings};
use crate::units::Order;
use crate::units::text::{join, natural_order, suggest};

/// An unknown Spark key is taken for a misspelling only if it is this few edits from a known one.
const MAX_MISSPELLING_DISTANCE: usize = 2;

/// A checked table of the file: a value for every setting of its section, and where each is
/// written.
///
/// A setting whose text is invalid has been reported, and holds its default. So a record can always
/// be built from, and every error is found in one pass.
#[derive(Clone, Debug)]
pub struct Record {
    pub path: Path,
    pub span: Span,
    pub values: Values,
    written: Vec<Written>,
    nested: Vec<Nested>,
}

/// Where the table gives a setting.
#[derive(Clone, Debug)]
struct Written {
    setting: &'static Setting,
    span: Span,
    first_line: Option<usize>,
}

/// The tables under one row.
#[derive(Clone, Debug)]
struct Nested {
    row: &'static Setting,
    records: Vec<Record>,
}

impl Record {
    /// The name of the entry, or the number of an array's item.
    pub fn name(&self) -> &str {
        self.path.last()
    }

    pub fn get<T: SettingValue>(&self, key: Key<T>) -> T {
        self.values.get(key)
    }

    pub fn is_written<T>(&self, key: Key<T>) -> bool {
        self.values.is_written(key)
    }

    /// The line of the file on which the setting's text starts, if its lines are the file's.
    pub fn first_line_of(&self, key: Key<String>) -> Option<usize> {
        self.written
            .iter()
            .find(|own| own.setting.is(key.setting()))?
            .first_line
    }

    /// The tables under one of the rows in [`tables`]: named entries in
    /// natural order of name, or an array's items in order.
    ///
    /// # Panics
    ///
    /// If this record's section lacks the row.
    pub fn entries(&self, row: &Setting) -> &[Self] {
        let nested = self.nested.iter().find(|nested| nested.row.is(row));
        &nested.expect("the record's section has the row").records
    }

    /// The single table under a row of this record's section. It is there even if it is not
    /// written.
    pub fn table(&self, row: &Setting) -> &Self {
        &self.entries(row)[0]
    }

    /// Reports an error where the setting is written, or else where the table is.
    pub fn error<T>(&self, key: Key<T>, message: &str, problems: &mut Problems) {
        self.error_at(key.setting(), message, problems);
    }

    /// Reports a note where the setting is written, or else where the table is.
    pub fn note<T>(&self, key: Key<T>, message: &str, problems: &mut Problems) {
        self.note_at(key.setting(), message, problems);
    }

    // These two are apart from the generic methods so that they are compiled only once.
    fn error_at(&self, setting: &Setting, message: &str, problems: &mut Problems) {
        let path = self.path.child(setting.name);
        problems.error(self.span_of(setting), &path, message.into());
    }

    fn note_at(&self, setting: &Setting, message: &str, problems: &mut Problems) {
        let path = self.path.child(setting.name);
        problems.note(self.span_of(setting), &path, message.into());
    }

    fn span_of(&self, setting: &Setting) -> Span {
        let found = self.written.iter().find(|own| own.setting.is(setting));
        found.map_or(self.span, |written| written.span)
    }

    /// Adds a setting that holds a value. `node` is what the table gives for it, if anything.
    fn add_value(
        &mut self,
        setting: &'static Setting,
        node: Option<&Node>,
        context: SettingContext,
        problems: &mut Problems,
    ) {
        let Some(node) = node else {
            if matches!(setting.default, SettingDefault::Required) {
                let message = format!("`{}` is missing. {}", setting.name, setting.help);
                self.error_at(setting, &message, problems);
            }
            self.values.push_default(setting, context);
            return;
        };
        self.written.push(Written {
            setting,
            span: node.span,
            first_line: node.first_line,
        });
        let value = match parse_setting(setting, node) {
            Ok(value) => {
                self.note_surprises(setting, &value, context, problems);
                value
            }
            Err(error) => {
                self.error_at(setting, &error.to_string(), problems);
                setting.default_value(context)
            }
        };
        // Whatever reads the values need not know which of them this kind ignores.
        if setting.applies_in(context) {
            self.values.push_written(setting, value);
        } else {
            self.values.push_default(setting, context);
        }
    }

    /// Notes a valid setting that the chosen release lacked, or that this kind of event or question
    /// ignores.
    fn note_surprises(
        &self,
        setting: &Setting,
        value: &Value,
        context: SettingContext,
        problems: &mut Problems,
    ) {
        if !matches!(value, Value::Unset)
            && let Some(note) = setting.arrival_note(context)
        {
            self.note_at(setting, &note, problems);
        }
        if !setting.applies_in(context) {
            let kind = context.preset;
            let note = match Ask::named(kind).filter(|_| self.path.first() == tables::QUESTION.name)
            {
                Some(_) => format!("A question that asks `{kind}` ignores this."),
                None => format!("An event that does `{kind}` ignores this."),
            };
            self.note_at(setting, &note, problems);
        }
    }
}

/// Checks a table, and every table within it. `outer` is the context of the table that holds it.
pub fn check(
    section: &Section,
    table: &Node,
    path: Path,
    outer: SettingContext,
    problems: &mut Problems,
) -> Record {
    let context = outer.within(section, Some(table));
    check_keys(table, &path, problems);
    report_unknown_keys(section, table, &path, problems);
    let mut record = Record {
        path,
        span: table.span,
        values: Values::default(),
        written: Vec::new(),
        nested: Vec::new(),
    };
    let empty = Node::table(table.span);
    for setting in section.settings() {
        let node = table.get(setting.name);
        let path = || record.path.child(setting.name);
        let records = match setting.value_type {
            SettingType::Table(inner) => {
                let nested = node.unwrap_or(&empty);
                vec![check(inner, nested, path(), context, problems)]
            }
            SettingType::Entries(_) | SettingType::Frameworks => {
                let list = node.unwrap_or(&empty);
                check_entries(setting.value_type, list, &path(), context, problems)
            }
            SettingType::Array(inner) => match node {
                Some(array) => check_array(inner, array, &path(), context, problems),
                None => Vec::new(),
            },
            _ => {
                record.add_value(setting, node, context, problems);
                continue;
            }
        };
        record.nested.push(Nested {
            row: setting,
            records,
        });
    }
    record
}

/// Checks that a node is a table, and that each of its keys is a usable name and is given once.
pub fn check_keys(table: &Node, path: &Path, problems: &mut Problems) {
    if !table.is_table() {
        let mut message = String::from("This needs to be a table.");
        if table.scalar().is_none() {
            message += &format!(" Name each entry, as in [{path}.NAME].");
        }
        problems.error(table.span, path, message);
    }
    let mut seen = BTreeSet::new();
    for (key, node) in table.entries() {
        if !seen.insert(key) {
            let message = format!("`{key}` is given twice.");
            problems.error(node.span, &path.child(key), message);
        } else if key.trim().is_empty() || key.contains(char::is_control) {
            let message = "A name cannot be blank or hold control characters.";
            problems.error(node.span, path, message.into());
        }
    }
}

fn parse_setting(setting: &Setting, node: &Node) -> Result<Value, ValueError> {
    if node.scalar().is_some_and(|text| setting.is_unset_by(text)) {
        return Ok(Value::Unset);
    }
    parse_node(setting.value_type, node)
}

fn report_unknown_keys(section: &Section, table: &Node, path: &Path, problems: &mut Problems) {
    for (key, node) in table.entries() {
        if section.find(key).is_some() {
            continue;
        }
        let names = section.settings().map(|setting| setting.name);
        if section.keeps_unknown_keys {
            // Most unknown Spark keys are real ones that do not matter here, so only a near miss is
            // pointed out.
            let suggestion = suggest(key, names.filter(|name| is_near_miss(key, name)));
            let message = format!("`{key}` is kept, but the model does not use it.{suggestion}");
            problems.note(node.span, &path.child(key), message);
        } else {
            let suggestion = suggest(key, names);
            let noun = section.noun;
            let message = format!("`{key}` is not a setting of this {noun}.{suggestion}");
            problems.error(node.span, &path.child(key), message);
        }
    }
}

fn is_near_miss(key: &str, name: &str) -> bool {
    strsim::osa_distance(&key.to_lowercase(), &name.to_lowercase()) <= MAX_MISSPELLING_DISTANCE
}

/// Checks the named entries of a [`SettingType::Entries`] or of [`SettingType::Frameworks`].
fn check_entries(
    list_type: SettingType,
    list: &Node,
    list_path: &Path,
    context: SettingContext,
    problems: &mut Problems,
) -> Vec<Record> {
    check_keys(list, list_path, problems);
    let mut records = Vec::new();
    for (name, entry) in list.entries() {
        let path = list_path.child(name);
        if !entry.is_table() {
            let message = format!("This needs to be a named entry, as in [{list_path}.NAME].");
            problems.error(entry.span, &path, message);
            continue;
        }
        let section = match list_type {
            SettingType::Entries(section) => Some(section),
            _ => Section::for_framework(entry),
        };
        match section {
            Some(section) => records.push(check(section, entry, path, context, problems)),
            None => report_unknown_kind(entry, &path, problems),
        }
    }
    records.order_by(|left, right| natural_order(left.name(), right.name()));
    records
}

fn report_unknown_kind(entry: &Node, path: &Path, problems: &mut Problems) {
    let key = KindSettings::KIND.name();
    let kinds = join(KindName::NAMES, ", ");
    if let Some(kind) = entry.get(key) {
        let message = format!("`{}` is not one of {kinds}.", kind.to_field_text());
        problems.error(kind.span, &path.child(key), message);
    } else {
        let name = path.last();
        let message =
            format!("`kind` is missing. Give one of {kinds}, or check the name `{name}`.");
        problems.error(entry.span, &path.child(key), message);
    }
}

fn check_array(
    section: &Section,
    array: &Node,
    array_path: &Path,
    context: SettingContext,
    problems: &mut Problems,
) -> Vec<Record> {
    if !matches!(array.content, Content::List(_)) {
        let message = format!("This needs to be an array of tables, as in [[{array_path}]].");
        problems.error(array.span, array_path, message);
    }
    let mut records = Vec::new();
    for (index, item) in array.items().iter().enumerate() {
        let path = array_path.child(&(index + 1).to_string());
        records.push(check(section, item, path, context, problems));
    }
    records
}
