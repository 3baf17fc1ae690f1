//! Results as rows of text, for the page and for every export.
//!
//! `work` has the tables of services, jobs and waits, `frameworks` has that of the frameworks, and
//! `grants` that of the DRF paper.
//! A table can be saved as CSV, so columns are added at its end, and are never renamed.

mod frameworks;
mod grants;
mod work;

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::trial::RunSummary;
use crate::analysis::observe::scores::Times;
use crate::scenario::{Document, differences};
use crate::units::text::{decimal, grouped, listed, percent};
use crate::units::{Duration, Order, Time};

/// A finished run, after the title of its what-if.
pub type TitledRun<'a> = (&'a str, &'a RunSummary);

/// A finding's row names at most this many frameworks.
const MAX_SUBJECTS_NAMED: usize = 4;

/// A table of text. Every row has a cell for each heading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// How the numbers in a table are written.
#[derive(Clone, Copy, PartialEq)]
pub enum NumberFormat {
    /// They are rounded and given units, for people.
    InWords,
    /// They are left bare, for a spreadsheet.
    /// Times are in seconds.
    Bare,
}

impl NumberFormat {
    /// The cell for a figure that is not worked out, or that does not apply.
    pub fn blank(self) -> String {
        match self {
            Self::InWords => "–".into(),
            Self::Bare => String::new(),
        }
    }

    pub fn count(self, count: u64) -> String {
        match self {
            Self::InWords => grouped(count),
            Self::Bare => count.to_string(),
        }
    }

    pub fn fraction(self, fraction: Option<f64>) -> String {
        match (fraction, self) {
            (None, _) => self.blank(),
            (Some(fraction), Self::InWords) => percent(fraction),
            (Some(fraction), Self::Bare) => decimal(fraction, 4),
        }
    }

    pub fn seconds(self, seconds: Option<f64>) -> String {
        match (seconds, self) {
            (None, _) => self.blank(),
            (Some(seconds), Self::InWords) => Duration::from_secs_f64(seconds).in_words(),
            (Some(seconds), Self::Bare) => decimal(seconds, 6),
        }
    }

    /// The median, the 95th percentile and the worst.
    fn spread(self, times: Option<Times>) -> [String; 3] {
        [
            self.seconds(times.map(|times| times.median)),
            self.seconds(times.map(|times| times.p95)),
            self.seconds(times.map(|times| times.worst)),
        ]
    }
}

/// Jain's index, with enough places that a very unfair run does not read as 0.
pub fn fairness_in_words(fairness: Option<f64>) -> String {
    match fairness {
        None => "not worked out".into(),
        Some(index) if index < 0.1 => decimal(index, 4),
        Some(index) => decimal(index, 2),
    }
}

/// When something ended, if it did so before the run.
pub fn end_in_words(end: Option<Time>) -> String {
    end.map_or("the end".into(), |end| end.clock(0))
}

impl Table {
    /// Returns a table with these headings and rows.
    pub fn new(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self {
            headings: headings.iter().map(|heading| (*heading).into()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// Whether a cell is long enough to be wrapped, and on a phone to get a line of its own.
    pub fn is_prose(cell: &str) -> bool {
        const MAX_BRIEF_LETTERS: usize = 22;
        cell.chars().count() > MAX_BRIEF_LETTERS
    }

    /// Reorders a table that has a row for each thing in each run, so that the things whose rows
    /// differ most come first. Its first two columns must be the thing and the run.
    pub fn changed_first(mut self) -> Self {
        let mut groups: Vec<&[Vec<String>]> = self
            .rows
            .chunk_by(|left, right| left[0] == right[0])
            .collect();
        let runs = groups.iter().map(|rows| rows.len()).max().unwrap_or(0);
        groups.order_by_key(|rows| {
            let differs = |column: &usize| rows.iter().any(|row| row[*column] != rows[0][*column]);
            let is_in_every_run = rows.len() == runs;
            (
                is_in_every_run,
                Reverse((2..self.headings.len()).filter(differs).count()),
            )
        });
        self.rows = groups.concat();
        self
    }

    /// Returns a row for each finding in each run.
    pub fn from_findings(runs: &[TitledRun]) -> Self {
        let mut rows = Vec::new();
        for &(title, run) in runs {
            for finding in &run.findings {
                rows.push(vec![
                    title.into(),
                    finding.kind.name().into(),
                    listed(&finding.subjects, MAX_SUBJECTS_NAMED),
                    finding.from.clock(0),
                    end_in_words(finding.to),
                    finding.evidence.join(" "),
                ]);
            }
        }
        let headings = ["Run", "Finding", "Frameworks", "From", "To", "Evidence"];
        Self::new(&headings, rows)
    }

    /// Returns a row for each setting that differs between two runs.
    ///
    /// Each side is a title for its column, and its what-if or `None` for the baseline.
    pub fn from_differences(document: &Document, sides: [(&str, Option<&str>); 2]) -> Self {
        let [(left_title, left_what_if), (right_title, right_what_if)] = sides;
        let left = document.resolved(left_what_if);
        let right = document.resolved(right_what_if);
        let rows = differences(&left, &right)
            .into_iter()
            .map(|row| vec![row.path.to_string(), row.in_words(0), row.in_words(1)]);
        Self::new(&["Setting", left_title, right_title], rows)
    }
}
