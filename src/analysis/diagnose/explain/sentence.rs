//! Sentences in which names are links.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::protocol::Actor;
use crate::scenario::{Path, Scenario};
use crate::units::text::grouped;
use crate::units::{RoleId, WorkloadId};

/// A list names this many, and counts the rest.
pub(super) const MAX_NAMES: usize = 3;

/// Text that the page shows with links, and the command line prints plainly.
///
/// It is built by appending, as in `Sentence::new("It was offered ").name(agent, scenario)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    pub fragments: Vec<Fragment>,
}

/// A run of a sentence's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fragment {
    pub text: String,
    /// What a click on it selects.
    pub link: Option<Path>,
}

impl Sentence {
    pub fn new(text: impl Into<String>) -> Self {
        Self::default().text(text)
    }

    /// Appends plain text.
    pub fn text(self, text: impl Into<String>) -> Self {
        self.append(text.into(), None)
    }

    /// Appends an actor's name, as a link to it.
    pub fn name(self, actor: Actor, scenario: &Scenario) -> Self {
        let name = scenario.name_of(actor);
        self.append(name.into(), Some(scenario.path_of(actor)))
    }

    /// Appends a workload's own name, as a link to it.
    pub fn workload(self, id: WorkloadId, scenario: &Scenario) -> Self {
        let name = scenario.workload(id).name();
        self.append(name.to_string(), Some(scenario.path_of_workload(id)))
    }

    /// Appends a workload's name together with its framework's, as a link to it.
    pub fn titled_workload(self, id: WorkloadId, scenario: &Scenario) -> Self {
        let title = scenario.title_of_workload(id);
        self.append(title, Some(scenario.path_of_workload(id)))
    }

    /// Appends a role's name, as a link to it.
    pub fn role(self, role: RoleId, scenario: &Scenario) -> Self {
        let name = scenario.catalog.role_name(role);
        self.append(name.into(), Some(Path::new(&["roles", name])))
    }

    /// Appends a list of names, such as `a and b` or `a, b, c and 4 more`.
    pub fn names(mut self, actors: &[Actor], scenario: &Scenario) -> Self {
        for (index, actor) in actors.iter().take(MAX_NAMES).enumerate() {
            let separator = if index == 0 {
                ""
            } else if index + 1 == actors.len() {
                " and "
            } else {
                ", "
            };
            self = self.text(separator).name(*actor, scenario);
        }
        if actors.len() > MAX_NAMES {
            self = self.text(format!(" and {} more", grouped(actors.len() - MAX_NAMES)));
        }
        self
    }

    fn append(mut self, text: String, link: Option<Path>) -> Self {
        self.fragments.push(Fragment { text, link });
        self
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for fragment in &self.fragments {
            f.write_str(&fragment.text)?;
        }
        Ok(())
    }
}
