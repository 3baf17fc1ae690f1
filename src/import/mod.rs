//! Makes scenarios of real files: what a cluster says of itself, and the work that is to run on it.
//!
//! Start with [`import`], which takes [`File`]s and gives [`Imported`]: the text of a scenario, and
//! an [`Account`] of each file. It works in two steps:
//!
//! 1. [`source`] cleans each text, and [`recognise`] tells its kind from its content.
//! 2. [`assembly`] hands each to its reader, and gathers the results in one scenario. [`state`] and
//!    [`cluster`] make a whole cluster, and [`policy`] adds quota and maintenance to it.
//!    [`marathon`], [`schedules`], [`history`] and [`spark`] add work to one, and get a
//!    [`default_cluster`] if there is none. [`log`] adds the offers that were really sent.
//!
//! Readers write settings into a [`table::Table`], by typed key. All of them keep to these rules:
//!
//! - Only fields that a reader names are read. Commands, environments and credentials have no field
//!   here, so they cannot reach a scenario.
//! - Whatever a reader assumes or skips, it says so in the account.
//! - A name from a file reaches the scenario only through [`names::Names`],
//!   which replaces it if the user has asked for that.
//! - The result is a valid scenario, or else an error.
//!
//! To read a new kind of file, add a [`recognise::FileKind`] and its test, a reader with its own
//! error type, and an arm in `Assembly::add_source`.

mod account;
mod assembly;
mod cluster;
mod constraints;
mod default_cluster;
mod error;
mod history;
mod json;
mod log;
mod marathon;
mod names;
mod policy;
mod protobuf;
mod recognise;
mod schedules;
mod size;
mod source;
mod spark;
mod state;
mod table;

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::model::MasterConfig;
use crate::scenario::Node;
use crate::scenario::settings::tables;
use crate::units::Version;
use crate::units::text::free_name;
pub use account::Account;
use assembly::Assembly;
pub use error::{FileTooLarge, ImportError};
pub use history::{Answers, Column, Question, Topic};
pub use names::StandIn;
pub use recognise::is_importable;

/// The page keeps a scenario that has this line out of the address bar until it is shared.
pub const PRIVATE_MARK: &str = "# Holds imported data.";

/// A file or a paste, decoded but not yet cleaned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// What messages call it.
    pub name: String,
    text: String,
}

impl File {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: u64 = 256 << 20;

    pub fn new(name: &str, text: String) -> Self {
        Self {
            name: name.into(),
            text,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// The open scenario, to which work, policies and logs are added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Base {
    pub text: String,
    /// The what-if that is selected, and that takes the changes.
    pub what_if: Option<String>,
    /// The stand-ins of the import that made it, if they are still at hand.
    pub stand_ins: Vec<StandIn>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// It is ignored if the files describe a cluster of their own.
    pub base: Option<Base>,
    /// Whether apps and jobs go into a new what-if, so that the cluster can be run without them.
    pub as_what_if: bool,
    /// Whether the names in the files are replaced.
    pub anonymize: bool,
    /// What the user has said about the columns and units of a job history.
    pub answers: Answers,
}

/// The outcome of an import.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    /// A valid scenario.
    pub text: String,
    /// The what-if that holds the apps and jobs, if one does.
    pub what_if: Option<String>,
    /// There is one for each file, in the order in which they were taken. A master's logs share
    /// one, and so do the files of a cluster's state.
    pub accounts: Vec<Account>,
    /// Whether the files describe a cluster of their own, which no base can take.
    pub is_cluster: bool,
    pub has_log: bool,
    /// How a job history has been read, which the user may change.
    pub questions: Vec<Question>,
    /// They undo the replacing of names, so they must never be written anywhere.
    pub stand_ins: Vec<StandIn>,
}

/// Makes one scenario of all the files, in whatever order they are given.
pub fn import(files: &[File], options: &Options) -> Result<Imported, ImportError> {
    let sources = source::prepare(files)?;
    Assembly::new(&sources, options).run()
}

/// `stem`, with a number if one of the scenario's frameworks has that name.
fn free_framework_name(stem: &str, scenario: &Node) -> String {
    let frameworks = scenario.entries_at(tables::FRAMEWORKS.name);
    let is_taken = |name: &str| frameworks.iter().any(|(taken, _)| taken == name);
    free_name(stem, is_taken)
}

/// The release of Mesos that a scenario names, if it names one.
fn master_version(scenario: &Node) -> Option<Version> {
    let master = scenario.get(tables::MASTER.name)?;
    master.scalar_at(MasterConfig::VERSION.name())?.parse().ok()
}
