//! The tables into which readers write a scenario.
//!
//! A setting is written by its typed [`Key`], so a key that the file format lacks does not compile.

use serde_json::{Map, Value};

use super::json::text_of;
use crate::model::Key;
use crate::scenario::settings::{FileSettings, Setting};
use crate::scenario::{Node, Path, edit};
use crate::units::Duration;
use crate::units::text::{decimal, join};

/// The format of the scenarios that importers write.
const FORMAT: u64 = 1;

/// Some settings, or a list of named entries. Keys keep the order in which they were first set.
#[derive(Clone, Debug, Default)]
pub struct Table(Map<String, Value>);

/// An entry or a setting that is to be written into a scenario, in place of any at the same path.
pub struct Change {
    pub path: Path,
    pub value: Value,
}

impl Change {
    pub fn new(path: Path, value: impl Into<Value>) -> Self {
        Self {
            path,
            value: value.into(),
        }
    }
}

impl Table {
    /// The top of a new scenario.
    pub fn new_file(title: &str, description: &str) -> Self {
        let mut file = Self::default();
        file.set(FileSettings::FORMAT, FORMAT);
        file.set(FileSettings::TITLE, title);
        file.set(FileSettings::DESCRIPTION, description);
        file
    }

    /// Sets a setting to a value as the file spells it. A value of `None` writes nothing.
    pub fn set<T>(&mut self, key: Key<T>, value: impl Into<Value>) {
        self.insert(key.name(), value);
    }

    /// Sets a setting, unless the text or the list is empty.
    pub fn set_unless_empty<T>(&mut self, key: Key<T>, value: impl Into<Value>) {
        match value.into() {
            Value::String(text) if text.is_empty() => {}
            Value::Array(items) if items.is_empty() => {}
            value => self.set(key, value),
        }
    }

    /// Puts a table under a setting that holds one, such as `agents`, unless it is empty.
    pub fn nest(&mut self, setting: &Setting, inner: Self) {
        if !inner.is_empty() {
            self.insert(setting.name, inner);
        }
    }

    /// Writes under a name that is known only at run time, such as an entry's.
    pub fn insert(&mut self, name: &str, value: impl Into<Value>) {
        self.0.insert(name.into(), value.into());
    }

    /// Adds all that `other` has, after what is here.
    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn get<T>(&self, key: Key<T>) -> Option<&Value> {
        self.0.get(key.name()).filter(|value| !value.is_null())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Lists the settings for an account, as `offer_timeout 30secs, role_sorter drf`.
    pub fn in_words(&self) -> String {
        let settings = self.0.iter();
        let pairs = settings.map(|(name, value)| format!("{name} {}", text_of(value)));
        join(pairs, ", ")
    }

    pub fn sort_keys(&mut self) {
        self.0.sort_keys();
    }

    /// Writes the top table of a scenario as a whole file.
    pub fn into_text(self) -> String {
        let file = Node::from_json(&self.into());
        edit::to_text(&file)
    }
}

impl From<Table> for Value {
    fn from(table: Table) -> Self {
        Self::Object(table.0)
    }
}

/// Spells a length of time in the largest unit that it is a whole number of.
pub fn spelled(duration: Duration) -> String {
    let seconds = duration.secs_f64();
    for (length, unit) in [(86_400.0, "days"), (3600.0, "hrs"), (60.0, "mins")] {
        if seconds >= length && seconds % length == 0.0 {
            return format!("{}{unit}", seconds / length);
        }
    }
    format!("{}secs", decimal(seconds, 3))
}
