use crate::units::text::join;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use toml_edit::Key;

/// Names a value or an entry, as a dotted TOML key: `frameworks.etl.conf."spark.cores.max"`.
/// An array's items are numbered from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Path(pub Vec<String>);

impl Path {
    pub fn new(keys: &[&str]) -> Self {
        Self(keys.iter().map(|key| (*key).into()).collect())
    }

    #[must_use]
    pub fn child(&self, key: &str) -> Self {
        self.join(&[key.into()])
    }

    #[must_use]
    pub fn join(&self, keys: &[String]) -> Self {
        Self([&self.0, keys].concat())
    }

    pub fn keys(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    pub fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    #[must_use]
    pub fn parent(&self) -> Self {
        Self(self.0[..self.0.len().saturating_sub(1)].to_vec())
    }

    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }
}

impl FromStr for Path {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let keys: Vec<String> = match Key::parse(text) {
            Ok(keys) => keys.iter().map(|key| key.get().into()).collect(),
            // A shell eats quotes, so `roles.eng/web.weight` has to work without them.
            Err(_) if !text.contains(['"', '\'']) => {
                text.split('.').map(|key| key.trim().into()).collect()
            }
            Err(_) => Vec::new(),
        };
        if keys.is_empty() || keys.iter().any(String::is_empty) {
            return Err(format!(
                "`{text}` is not a path. Join names with dots: frameworks.etl.role."
            ));
        }
        Ok(match &keys[..] {
            [list, _, conf, key @ ..]
                if list == "frameworks" && conf == "conf" && !key.is_empty() =>
            {
                Self([&keys[..3], &[key.join(".")]].concat())
            }
            _ => Self(keys),
        })
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&join(self.0.iter().map(Key::new), "."))
    }
}
