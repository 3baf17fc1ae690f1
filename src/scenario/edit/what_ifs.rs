//! Adds a what-if to a scenario's text: an empty one, or one that makes a remedy's changes.

use serde::{Deserialize, Serialize};
use toml_edit::Value;

use super::editor::Editor;
use super::{EditError, Edited, assign};
use crate::scenario::Path;
use crate::scenario::settings::{WhatIfSettings, tables};

/// A what-if that could be added to a scenario, such as a remedy or a point of a sweep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProposedWhatIf {
    /// The what-if gets this name, with a number if it is taken.
    pub stem: String,
    pub title: Option<String>,
    pub based_on: Option<String>,
    /// Its settings, each as `PATH=VALUE`.
    pub assignments: Vec<String>,
}

impl ProposedWhatIf {
    /// Describes a what-if that changes nothing yet.
    pub fn empty(stem: &str, based_on: Option<&str>) -> Self {
        Self {
            stem: stem.into(),
            title: None,
            based_on: based_on.map(str::to_owned),
            assignments: Vec::new(),
        }
    }

    pub fn add_to(&self, text: &str) -> Result<Edited, EditError> {
        let mut keys = Vec::new();
        if let Some(title) = &self.title {
            keys.push((WhatIfSettings::TITLE.name(), title));
        }
        if let Some(based_on) = &self.based_on {
            keys.push((WhatIfSettings::BASED_ON.name(), based_on));
        }
        let template: Value = keys.into_iter().collect();
        let list = Path::new(&[tables::WHAT_IF.name]);
        let editor = Editor::new(text, None)?;
        let mut added = editor.add_from_template(&list, &self.stem, &template.to_string())?;

        let name = added.entry.as_ref().map(Path::last);
        added.text = assign(&added.text, name, &self.assignments)?;
        Ok(added)
    }
}
