//! Reads a history of jobs, so that it can be replayed on another cluster.
//!
//! | File | Job |
//! |---|---|
//! | [`sheet`] | Finds the delimiter and the header of a CSV file |
//! | [`columns`] | What a column can mean, and its usual headers |
//! | [`questions`] | What the file leaves open, and the user's answers |
//! | [`values`] | Numbers, lengths of time and sizes, as people write them |
//! | [`dates`] | Dates, as people write them |
//! | [`habits`] | What particular exporters do |
//! | [`settling`] | Settles what the columns and their values mean |
//! | [`rows`] | Makes a [`Job`] of each row |
//! | [`swf`] | The Standard Workload Format |
//! | [`scenario`] | Writes the jobs as frameworks with lists of jobs |
//!
//! Nothing ambiguous is guessed. The import fails with a [`Question`] instead.

mod columns;
mod dates;
mod habits;
mod questions;
mod rows;
mod scenario;
mod settling;
mod sheet;
mod swf;
mod values;

use std::collections::BTreeMap;

use super::Account;
use crate::units::text::{counted, listed};
pub use columns::Column;
pub use questions::{Answers, Interview, Question, Topic};
pub use scenario::addition;
pub use sheet::{Likeness, likeness};
pub use swf::{is_swf, read as read_swf};

const MAX_LINES_LISTED: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum HistoryError {
    #[error("line {line}: {why}")]
    InLine { line: u64, why: String },
    #[error("{why} Choose under “Columns and units” on the page, or give {}.", topic.flag())]
    Unanswered { topic: Topic, why: String },
    #[error("{0}")]
    Unusable(String),
}

/// One job of a history. Its times are seconds, and its sizes are those of each task.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The line that it came from.
    line: u64,
    /// This is on the file's own clock.
    submitted: f64,
    duration: f64,
    real_wait: Option<f64>,
    tasks: u64,
    cpus: f64,
    megabytes: f64,
    gpus: u64,
    framework: String,
    role: String,
}

/// All that a file says.
#[derive(Default)]
pub struct History {
    jobs: Vec<Job>,
    /// Whether a job's tasks start all at once, as those of a parallel program do.
    is_gang: bool,
    /// The CPUs of the real cluster, if the file says.
    cpus: Option<u64>,
    /// The lines that gave no job, by the reason.
    left_out: BTreeMap<&'static str, Vec<u64>>,
}

impl History {
    fn leave_out(&mut self, line: u64, reason: &'static str) {
        self.left_out.entry(reason).or_default().push(line);
    }

    fn account_for_left_out(&self, account: &mut Account) {
        for (reason, lines) in &self.left_out {
            let noun = if lines.len() == 1 { "line" } else { "lines" };
            account.skip(format!(
                "{} {reason}, at {noun} {}.",
                counted(lines.len() as u64, "row"),
                listed(lines, MAX_LINES_LISTED)
            ));
        }
    }
}

/// Reads a table with a row for each job.
pub fn read_table(
    text: &str,
    interview: &mut Interview,
    account: &mut Account,
) -> Result<History, HistoryError> {
    rows::read(sheet::Sheet::parse(text)?, interview, account)
}
