//! Runs, written out for people and for programs.
//!
//! | Format | Made by |
//! |---|---|
//! | The terminal's summary of one run | [`summary()`] |
//! | JSON of one run | [`json()`] |
//! | JSON of the remedies that were tried | [`advice_json()`] |
//! | The answer to a review's question | [`answer_text()`], [`answer_json()`] |
//! | CSV of any table | [`csv()`] |
//! | A report of several runs, as HTML or Markdown | [`Report`] |
//!
//! Nothing here runs a simulation or touches a file, so the page and the command line share it.
//! Names and titles come from a scenario, which anyone may have written. Each format therefore has
//! one function that escapes text, and all of the user's text must pass through it.

mod answers;
mod json;
mod json_work;
mod report;
mod spreadsheet;
mod summary;

pub use answers::{answer_json, answer_text};
pub use json::{json, json_amounts};
pub use json_work::advice_json;
pub use report::{Report, ReportRequest};
pub use spreadsheet::csv;
pub use summary::{finding_lines, summary, wait_lines};
