//! What an import tells the user about each file.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::units::text::grouped;
use crate::units::{Catalog, Quantities, ResourceKind};

/// What an import has made of one file. Each line is one or more sentences for the user.
///
/// The lines may hold real names even when names are being replaced, so they are never written into
/// the scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// The file's name.
    pub file: String,
    /// What was removed from the text, or changed in it, before it was read.
    pub cleaned: Vec<String>,
    /// What the file says, and the scenario has.
    pub understood: Vec<String>,
    /// What the scenario has, though the file does not say it.
    pub assumed: Vec<String>,
    /// What the file says, and the scenario lacks.
    pub skipped: Vec<String>,
}

impl Account {
    /// The lists under their headings, in the order in which they are shown.
    pub fn parts(&self) -> [(&'static str, &[String]); 4] {
        [
            ("cleaned", &self.cleaned),
            ("understood", &self.understood),
            ("assumed", &self.assumed),
            ("skipped", &self.skipped),
        ]
    }

    pub(super) fn understand(&mut self, line: impl Into<String>) {
        self.understood.push(line.into());
    }

    pub(super) fn assume(&mut self, line: impl Into<String>) {
        self.assumed.push(line.into());
    }

    pub(super) fn skip(&mut self, line: impl Into<String>) {
        self.skipped.push(line.into());
    }

    /// Keeps each line once, since many apps or jobs may have given the same.
    pub(super) fn remove_repeats(&mut self) {
        for lines in [&mut self.assumed, &mut self.skipped] {
            let mut seen = BTreeSet::new();
            lines.retain(|line| seen.insert(line.clone()));
        }
    }
}

/// Describes a total as `40 CPUs and 65,536 MB`.
pub(super) fn cpus_and_memory(total: &Quantities) -> String {
    let cpus =
        Catalog::default().amount_in_words(ResourceKind::CPUS, total.get(ResourceKind::CPUS));
    format!("{cpus} and {} MB", grouped(total.get(ResourceKind::MEM)))
}
