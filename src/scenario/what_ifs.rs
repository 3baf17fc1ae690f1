//! Adds a what-if to a scenario's text: an empty one, or one that makes a remedy's changes.

use toml_edit::Value;

use super::Path;
use super::edit::{self, Edit, EditError};
use super::settings::{WhatIfSettings, tables};

/// A scenario with one more what-if.
#[derive(Clone, Debug, PartialEq)]
pub struct NewWhatIf {
    /// The whole text of the scenario.
    pub text: String,
    /// The name that the what-if was given.
    pub name: String,
}

/// Adds a what-if that changes nothing yet. It is named `stem`, with a number if that is taken.
pub fn add_empty(
    text: &str,
    stem: &str,
    title: Option<&str>,
    based_on: Option<&str>,
) -> Result<NewWhatIf, EditError> {
    let mut keys = Vec::new();
    if let Some(title) = title {
        keys.push((WhatIfSettings::TITLE.name(), title));
    }
    if let Some(based_on) = based_on {
        keys.push((WhatIfSettings::BASED_ON.name(), based_on));
    }
    let template: Value = keys.into_iter().collect();
    let add = Edit::Add {
        list: Path::new(&[tables::WHAT_IF.name]),
        stem: stem.into(),
        template: template.to_string(),
    };
    let edited = add.apply(text, None)?;
    let entry = edited.entry.expect("an entry was added");
    Ok(NewWhatIf {
        text: edited.text,
        name: entry.last().into(),
    })
}

/// Adds a what-if that makes the changes of some `PATH=VALUE` assignments.
pub fn from_assignments(
    text: &str,
    stem: &str,
    title: &str,
    based_on: Option<&str>,
    assignments: &[String],
) -> Result<NewWhatIf, EditError> {
    let mut added = add_empty(text, stem, Some(title), based_on)?;
    added.text = edit::assign(&added.text, Some(&added.name), assignments)?;
    Ok(added)
}
