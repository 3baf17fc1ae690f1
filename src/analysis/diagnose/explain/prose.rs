//! Sentences in which names are links.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::protocol::Actor;
use crate::scenario::{Path, Scenario};
use crate::units::RoleId;
use crate::units::text::grouped;

const MAX_NAMES: usize = 3;

/// Runs of text, each with what a click on it selects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sentence(pub Vec<(String, Option<Path>)>);

impl Sentence {
    pub fn new(text: impl Into<String>) -> Self {
        Self::default().text(text)
    }

    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.0.push((text.into(), None));
        self
    }

    pub fn name(mut self, actor: Actor, scenario: &Scenario) -> Self {
        self.0.push((
            scenario.name_of(actor).into(),
            Some(scenario.path_of(actor)),
        ));
        self
    }

    pub fn role(mut self, role: RoleId, scenario: &Scenario) -> Self {
        let name = scenario.catalog.role_name(role);
        self.0
            .push((name.into(), Some(Path::new(&["roles", name]))));
        self
    }

    /// `a, b, c and 4 more`.
    pub fn names(mut self, actors: &[Actor], scenario: &Scenario) -> Self {
        for (index, actor) in actors.iter().take(MAX_NAMES).enumerate() {
            let joint = if index == 0 {
                ""
            } else if index + 1 == actors.len() {
                " and "
            } else {
                ", "
            };
            self = self.text(joint).name(*actor, scenario);
        }
        if actors.len() > MAX_NAMES {
            self.text(format!(" and {} more", grouped(actors.len() - MAX_NAMES)))
        } else {
            self
        }
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(text, _)| f.write_str(text))
    }
}
