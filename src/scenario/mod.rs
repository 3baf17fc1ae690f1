//! The scenario file: how it is read, checked, edited and shared.
//!
//! The text of a scenario is the only source of truth. Start with [`Document`], which is a text
//! that is known to be valid, and [`Document::scenario`], which gives the typed [`Scenario`] that
//! is simulated. A [`Draft`] is a text that may have errors. The way from a file to a run is:
//!
//! 1. [`encoding`] turns bytes into text, and [`paste`] cleans what a terminal or a chat left.
//! 2. [`tree`] parses TOML or JSON into [`Node`]s, each of which knows its line and column.
//! 3. [`overlay`] lays the chosen what-if and any `--set` over that tree.
//! 4. The result is checked against the table in [`settings`], and built into typed values.
//!
//! The way back is [`edit`], which changes the text and keeps its comments. [`link`] packs a text
//! into an address, and [`gallery`] holds the texts that ship with the program.
//!
//! These always hold:
//!
//! - Nothing here reads a file or touches the browser. Callers hand in text.
//! - A wrong setting does not stop the reading. It is added to [`Problems`] with its place, so that
//!   a user sees every error at once.
//! - Anything in a file is named by a [`Path`], such as `frameworks.etl.role`.

mod build;
mod changes;
mod check;
mod difference;
mod document;
pub mod edit;
pub mod encoding;
mod exercise;
pub mod gallery;
pub mod link;
mod measures;
mod members;
mod overlay;
pub mod paste;
mod path;
mod problem;
pub mod questions;
pub mod review;
pub mod scripts;
pub mod settings;
mod story_text;
mod tree;
mod typed;
mod value;
pub mod wildcard;

#[cfg(test)]
pub mod tests;

pub use crate::model::settings::split_list;
pub use build::spark_from_conf;
pub use changes::changes_in_words;
pub use difference::differences;
pub use document::{Document, Draft, WhatIf};
pub use exercise::Exercise;
pub use measures::{FindingKind, Measure, MeasureKind, Plot, Scope};
pub use overlay::Assignment;
pub use path::Path;
pub use problem::{Problem, Problems, Span};
pub use story_text::fill_in;
pub use tree::{MAX_FILE_BYTES, Node, is_json, too_large_message};
pub use typed::{EventOutline, Scenario, ScenarioOutline, WorkloadPath, workload_title};
