//! The file as it is written, before any meaning is given to it.
//!
//! TOML and JSON are both read into one tree of [`Node`]s, so that what-ifs, checks and forms need
//! not know which was used. Start with [`Node::parse`].
//!
//! The tree keeps what a typed deserialiser would lose, and what messages and forms need:
//!
//! - Every node knows where it was written, as a [`Span`].
//! - A table keeps its keys in the order of the file, and keeps a key that JSON repeats.
//! - A scalar stays text, so that version `1.10` does not become `1.1`.
//! - The name of a Spark property is one key, whether or not its dots were quoted.
//!
//! It does not keep comments or spacing. Those live in the `toml_edit` document that
//! [`edit`](super::edit) changes.

mod json;
mod lines;
mod toml;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use toml_edit::Value as Toml;

use super::{Problems, Span};
use crate::units::text::join;
use lines::LineIndex;

/// The size of the largest scenario that is read.
pub const MAX_FILE_BYTES: usize = MAX_FILE_MEGABYTES << 20;
const MAX_FILE_MEGABYTES: usize = 16;
/// A text weighs as one more value for each so many of its bytes.
const BYTES_PER_VALUE: usize = 32;

/// A value in a scenario's file, with everything inside it.
///
/// The accessors are forgiving: a scalar has no entries, and a table has no items. Whether a node
/// has the right shape is for the check against the settings to report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub content: Content,
    /// Where its key starts. An item of an array, or anything in JSON, has the start of its value.
    pub span: Span,
    /// If it is a string whose lines are lines of the file, the number of the first.
    pub first_line: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// A string, a number, a boolean or a date. A float keeps its spelling.
    Scalar {
        text: String,
        /// Whether it was a string, so that it can be written back as one.
        quoted: bool,
    },
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

/// A file's tree, with the syntax that it was read from.
pub(super) struct Parsed<'a> {
    pub root: Node,
    /// This is absent if the file is JSON.
    pub toml: Option<toml_edit::Document<&'a str>>,
}

/// Whether a scenario is written in JSON. No TOML file can start with a brace.
pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// What is said of a file of more than [`MAX_FILE_BYTES`].
pub fn too_large_message() -> String {
    format!("This is over the limit of {MAX_FILE_MEGABYTES} MB for a scenario.")
}

/// Reads TOML or JSON, for a caller who goes on to edit it.
pub(super) fn parse(text: &str) -> Result<Parsed<'_>, Problems> {
    if text.len() > MAX_FILE_BYTES {
        return Err(Problems::single(Span::Nowhere, too_large_message()));
    }
    let lines = LineIndex::new(text);
    let mut parsed = if is_json(text) {
        Parsed {
            root: json::parse(&lines)?,
            toml: None,
        }
    } else {
        toml::parse(&lines)?
    };
    parsed.root.flatten_spark_confs();
    if let Some(what_ifs) = parsed.root.get_mut("what_if") {
        for what_if in what_ifs.children_mut() {
            what_if.flatten_spark_confs();
        }
    }
    Ok(parsed)
}

/// The index that a key such as `"1"` stands for. Paths number the items of an array from 1.
pub fn item_index(key: &str) -> Option<usize> {
    let number: usize = key.parse().ok()?;
    number.checked_sub(1)
}

impl Node {
    /// Reads TOML or JSON.
    pub fn parse(text: &str) -> Result<Self, Problems> {
        Ok(parse(text)?.root)
    }

    /// Reads what was typed for `--set` or into a form, and places all of it at `span`.
    ///
    /// A TOML array, inline table or quoted string is read as such. Anything else is text.
    pub fn from_input(text: &str, span: Span) -> Self {
        let mut node = Self::parse_delimited_value(text).unwrap_or_else(|| Self::text(text));
        node.move_to(span);
        node
    }

    fn parse_delimited_value(text: &str) -> Option<Self> {
        if !text.trim_start().starts_with(['[', '{', '"']) {
            return None;
        }
        let mut root = Self::parse(&format!("value = {text}")).ok()?;
        root.remove("value")
    }

    /// Converts JSON that the program has built. Members that are null are left out.
    pub fn from_json(value: &Json) -> Self {
        let content = match value {
            Json::Object(members) => {
                let mut entries = Vec::new();
                for (key, member) in members {
                    if !member.is_null() {
                        entries.push((key.clone(), Self::from_json(member)));
                    }
                }
                Content::Table(entries)
            }
            Json::Array(items) => Content::List(items.iter().map(Self::from_json).collect()),
            Json::String(text) => Content::string(text),
            other => Content::bare(&other.to_string()),
        };
        Self::new(content, Span::Nowhere)
    }

    /// A string that is written nowhere.
    pub fn text(text: &str) -> Self {
        Self::new(Content::string(text), Span::Nowhere)
    }

    /// An empty table.
    pub fn table(span: Span) -> Self {
        Self::new(Content::Table(Vec::new()), span)
    }

    fn new(content: Content, span: Span) -> Self {
        Self {
            content,
            span,
            first_line: None,
        }
    }

    /// Roughly what it costs to copy and check: one for each value, and more for a long text.
    pub fn weight(&self) -> usize {
        match &self.content {
            Content::Scalar { text, .. } => 1 + text.len() / BYTES_PER_VALUE,
            Content::List(items) => 1 + items.iter().map(Self::weight).sum::<usize>(),
            Content::Table(entries) => {
                1 + entries.iter().map(|(_, node)| node.weight()).sum::<usize>()
            }
        }
    }

    /// A copy of a table without one of its keys, which is cheaper than removing that from a copy.
    pub fn without(&self, key: &str) -> Self {
        let Content::Table(entries) = &self.content else {
            return self.clone();
        };
        let kept = entries.iter().filter(|(own, _)| own != key);
        Self::new(Content::Table(kept.cloned().collect()), self.span)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.content, Content::Table(_))
    }

    /// The text of a scalar.
    pub fn scalar(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Some(text),
            Content::List(_) | Content::Table(_) => None,
        }
    }

    /// The keys and values of a table.
    pub fn entries(&self) -> &[(String, Self)] {
        match &self.content {
            Content::Table(entries) => entries,
            Content::Scalar { .. } | Content::List(_) => &[],
        }
    }

    /// The items of an array.
    pub fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            Content::Scalar { .. } | Content::Table(_) => &[],
        }
    }

    /// The value under a table's key, or the item of an array that has this number.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match &self.content {
            Content::List(items) => items.get(item_index(key)?),
            Content::Table(entries) => Some(&entries[position_of(entries, key)?].1),
            Content::Scalar { .. } => None,
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        match &mut self.content {
            Content::List(items) => items.get_mut(item_index(key)?),
            Content::Table(entries) => {
                let position = position_of(entries, key)?;
                Some(&mut entries[position].1)
            }
            Content::Scalar { .. } => None,
        }
    }

    /// The text of the scalar under `key`.
    pub fn scalar_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.scalar()
    }

    /// The entries of the table under `key`, or none if there is no such table.
    pub fn entries_at(&self, key: &str) -> &[(String, Self)] {
        self.get(key).map(Self::entries).unwrap_or_default()
    }

    /// Follows the keys of a path.
    pub fn find(&self, keys: &[String]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn find_mut(&mut self, keys: &[String]) -> Option<&mut Self> {
        keys.iter().try_fold(self, |node, key| node.get_mut(key))
    }

    /// Replaces what is under `key`, or adds it. To take a new key, any node becomes a table.
    pub fn put(&mut self, key: &str, node: Self) {
        if let Some(existing) = self.get_mut(key) {
            *existing = node;
        } else if let Content::Table(entries) = &mut self.content {
            entries.push((key.into(), node));
        } else {
            self.content = Content::Table(vec![(key.into(), node)]);
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        match &mut self.content {
            Content::Table(entries) => {
                let (_, node) = entries.remove(position_of(entries, key)?);
                Some(node)
            }
            Content::List(items) => {
                let index = item_index(key).filter(|index| *index < items.len())?;
                Some(items.remove(index))
            }
            Content::Scalar { .. } => None,
        }
    }

    /// The node on one line, as a form shows it. A table is spelled as Mesos spells resources.
    pub fn to_field_text(&self) -> String {
        match &self.content {
            Content::Scalar { text, .. } => text.clone(),
            Content::Table(entries) => {
                let pairs = entries
                    .iter()
                    .map(|(key, node)| format!("{key}:{}", node.to_field_text()));
                join(pairs, ";")
            }
            Content::List(_) => self.to_toml().to_string(),
        }
    }

    /// The node as an inline TOML value. A bare scalar that TOML cannot read becomes a string.
    pub fn to_toml(&self) -> Toml {
        match &self.content {
            Content::Scalar { text, quoted } if *quoted => text.into(),
            Content::Scalar { text, .. } => text.parse().unwrap_or_else(|_| text.into()),
            Content::List(items) => items.iter().map(Self::to_toml).collect(),
            Content::Table(entries) => entries
                .iter()
                .map(|(key, node)| (key, node.to_toml()))
                .collect(),
        }
    }

    /// Makes each Spark property one key. Unquoted, `spark.cores.max` is three nested tables.
    pub fn flatten_spark_confs(&mut self) {
        let Some(frameworks) = self.get_mut("frameworks") else {
            return;
        };
        for framework in frameworks.children_mut() {
            if let Some(conf) = framework.get_mut("conf")
                && conf.is_table()
            {
                let mut properties = Vec::new();
                flatten(conf, "", &mut properties);
                conf.content = Content::Table(properties);
            }
        }
    }

    fn children_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.content {
            Content::List(items) => items.iter_mut().collect(),
            Content::Table(entries) => entries.iter_mut().map(|(_, node)| node).collect(),
            Content::Scalar { .. } => Vec::new(),
        }
    }

    fn move_to(&mut self, span: Span) {
        self.span = span;
        self.first_line = None;
        for child in self.children_mut() {
            child.move_to(span);
        }
    }
}

impl Content {
    fn string(text: &str) -> Self {
        Self::Scalar {
            text: text.into(),
            quoted: true,
        }
    }

    fn bare(text: &str) -> Self {
        Self::Scalar {
            text: text.into(),
            quoted: false,
        }
    }
}

fn position_of(entries: &[(String, Node)], key: &str) -> Option<usize> {
    entries.iter().position(|(entry_key, _)| entry_key == key)
}

/// Appends the values of nested tables to `flat`, each under its keys joined with dots.
fn flatten(table: &Node, prefix: &str, flat: &mut Vec<(String, Node)>) {
    for (key, node) in table.entries() {
        if node.is_table() {
            flatten(node, &format!("{prefix}{key}."), flat);
        } else {
            flat.push((format!("{prefix}{key}"), node.clone()));
        }
    }
}
