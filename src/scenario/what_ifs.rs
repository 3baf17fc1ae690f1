//! Adds a what-if to a scenario's text: an empty one, a remedy, or the edits made so far.

use toml_edit::Value;

use super::difference::Difference;
use super::edit::{self, Edit, EditError};
use super::settings::{WhatIfSettings, tables};
use super::{Draft, Node, Path, differences};

/// A scenario with one more what-if.
#[derive(Clone, Debug, PartialEq)]
pub struct NewWhatIf {
    /// The whole text of the scenario.
    pub text: String,
    /// The name that the what-if was given.
    pub name: String,
}

/// The outcome of [`from_edits`].
#[derive(Clone, Debug, PartialEq)]
pub struct MovedEdits {
    pub what_if: NewWhatIf,
    /// The number of settings and entries that were moved into it.
    pub count: usize,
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

/// Moves what has changed since `before` out of the selected variant, into a what-if based on it.
///
/// Returns nothing if nothing has changed, or if a what-if cannot express the changes.
pub fn from_edits(before: &Draft, now: &Draft, selected: Option<&str>) -> Option<MovedEdits> {
    let old = before.resolved(selected)?;
    let new = now.resolved(selected)?;
    let changes = differences(&old, &new);
    if changes.is_empty() {
        return None;
    }

    let reverted = write_side(&now.text, selected, &changes, Difference::left).ok()?;
    let added = add_empty(&reverted, "idea", None, selected).ok()?;
    let text = write_side(&added.text, Some(&added.name), &changes, Difference::right).ok()?;

    let moved = Draft::new(&text);
    if moved.problems.has_errors() {
        return None;
    }
    if !differences(&moved.resolved(Some(&added.name))?, &new).is_empty() {
        return None;
    }
    Some(MovedEdits {
        what_if: NewWhatIf { text, ..added },
        count: changes.len(),
    })
}

/// Writes one side of every difference into the text.
fn write_side<'a>(
    text: &str,
    what_if: Option<&str>,
    changes: &[Difference<'a>],
    side: fn(&Difference<'a>) -> Option<&'a Node>,
) -> Result<String, EditError> {
    let mut text = text.to_owned();
    for change in changes {
        text = edit::put_or_remove(&text, what_if, &change.path, side(change))?;
    }
    Ok(text)
}
