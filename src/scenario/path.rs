//! Paths, which name the values and entries of a scenario.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use toml_edit::Key;

use crate::units::text::join;

/// The keys that lead from the top of a scenario to a value or an entry.
///
/// A path is written as a dotted TOML key, such as `frameworks.etl.conf."spark.cores.max"`. The
/// items of an array are numbered from 1, as in `story.2.text`. The default path has no keys and
/// stands for the whole file, but a parsed path always has at least one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path(pub Vec<String>);

/// The text, which is kept for the message, is not a dotted key.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{0}` is not a path. Join names with dots: frameworks.etl.role.")]
pub struct ParsePathError(String);

impl Path {
    pub fn new(keys: &[&str]) -> Self {
        Self(keys.iter().map(|key| (*key).into()).collect())
    }

    /// Reads a dotted key. Quotes may be left out around any name that has no dot in it.
    pub fn parse(text: &str) -> Result<Self, ParsePathError> {
        let keys = split_keys(text);
        if keys.is_empty() || keys.iter().any(String::is_empty) {
            return Err(ParsePathError(text.into()));
        }
        // The name of a Spark property is one key, whether or not its dots were quoted.
        if let [list, framework, conf, property @ ..] = &keys[..]
            && list == "frameworks"
            && conf == "conf"
            && !property.is_empty()
        {
            return Ok(Self::new(&[list, framework, conf, &property.join(".")]));
        }
        Ok(Self(keys))
    }

    /// This path with one more key at its end.
    #[must_use]
    pub fn child(&self, key: &str) -> Self {
        self.join(&[key.into()])
    }

    /// This path with more keys at its end.
    #[must_use]
    pub fn join(&self, keys: &[String]) -> Self {
        Self([&self.0, keys].concat())
    }

    /// This path without its last key. The empty path is its own parent.
    #[must_use]
    pub fn parent(&self) -> Self {
        self.prefix(self.len().saturating_sub(1))
    }

    /// The path of the first `length` keys. Panics if there are fewer.
    #[must_use]
    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0[..length].to_vec())
    }

    /// The keys as string slices, which a slice pattern can match.
    pub fn keys(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    /// The first key, which names a section such as `agents`, or `""` if there is none.
    pub fn first(&self) -> &str {
        self.0.first().map_or("", String::as_str)
    }

    /// The last key, or `""` if there is none.
    pub fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    /// The path as a person would type it, with no quotes around a wildcard.
    pub fn as_typed(&self) -> String {
        self.to_string().replace(".\"*\"", ".*")
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }
}

impl FromStr for Path {
    type Err = ParsePathError;

    fn from_str(text: &str) -> Result<Self, ParsePathError> {
        Self::parse(text)
    }
}

/// Splits a dotted key. Text with misplaced quotes gives no keys.
fn split_keys(text: &str) -> Vec<String> {
    // An import names an agent for each task, and the TOML parser is slow to start.
    if text.contains(['"', '\'']) {
        let keys = Key::parse(text).unwrap_or_default();
        return keys.iter().map(|key| key.get().into()).collect();
    }
    // A shell eats quotes, so `roles.eng/web.weight` has to work without them.
    text.split('.').map(|key| key.trim().into()).collect()
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&join(self.0.iter().map(Key::new), "."))
    }
}
