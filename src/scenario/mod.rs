//! The scenario file: text, to a tree with places, overlaid, checked against the settings, typed.

mod build;
mod check;

mod difference;
mod document;
pub mod edit;
mod encoding;
pub mod gallery;
mod json;
pub mod link;
mod measures;
mod members;
mod overlay;
mod path;
mod problem;
pub mod questions;
mod rename;
pub mod settings;
mod story_text;
mod tree;
mod typed;
mod value;

pub use build::{allocator_defaults, spark_from_conf};

pub use crate::model::spark_conf::parse_size as parse_spark_size;
pub use difference::differences;
pub use document::{Document, Draft, WhatIf};
pub use encoding::{decode_text, with_plain_quotes};
pub use measures::{FindingKind, Measure, MeasureKind, Plot};
pub use overlay::parse_assignment;
pub use path::Path;
pub use problem::{Problem, Problems, Span};
pub use story_text::fill_in;
pub use tree::{Node, is_json};
pub use typed::Scenario;
pub use value::split_list;
pub mod what_ifs;

#[cfg(all(test, not(target_arch = "wasm32")))]
pub mod tests;
