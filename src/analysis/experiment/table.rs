//! Results as rows of text, for the page and for every export.

use crate::analysis::Finding;
use crate::analysis::observe::scores::{Score, Scores, Waits};
use crate::scenario::{Document, differences};
use crate::units::text::{decimal, grouped, listed, natural_order, percent};
use crate::units::{Duration, Order};

/// A finding's row names at most this many frameworks.
const MAX_SUBJECTS_NAMED: usize = 4;

/// A table of text. Every row has a cell for each heading.
#[derive(Clone, Debug, Default, PartialEq)]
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
    #[allow(dead_code, reason = "only the page exports such tables")]
    Bare,
}

impl Table {
    /// Returns a table with these headings and rows.
    pub fn new(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self {
            headings: headings.iter().map(|heading| (*heading).into()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// Returns a row for each framework in each titled run, with one framework's rows together.
    pub fn from_scores(runs: &[(&str, &Scores)], format: NumberFormat) -> Self {
        let mut rows = Vec::new();
        for (title, scores) in runs {
            for score in &scores.frameworks {
                rows.push(score_row(title, score, format));
            }
        }
        rows.order_by(|left, right| natural_order(&left[0], &right[0]));

        let mut headings = vec!["Framework", "Run"];
        headings.extend(wait_headings(format));
        headings.extend(["Work finished", "Still waiting", "Mean share"]);
        Self::new(&headings, rows)
    }

    /// Returns a row for each finding in each titled run.
    pub fn from_findings(runs: &[(&str, &[Finding])]) -> Self {
        let mut rows = Vec::new();
        for &(title, findings) in runs {
            for finding in findings {
                rows.push(vec![
                    title.into(),
                    finding.kind.name().into(),
                    listed(&finding.subjects, MAX_SUBJECTS_NAMED),
                    finding.from.clock(0),
                    finding.to.map_or("the end".into(), |to| to.clock(0)),
                    finding.evidence.clone(),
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
        let settings = |what_if| {
            let resolved = document.draft().resolved(what_if);
            resolved.expect("a document has parsed")
        };
        let left = settings(left_what_if);
        let right = settings(right_what_if);
        let rows = differences(&left, &right)
            .into_iter()
            .map(|row| vec![row.path.to_string(), row.in_words(0), row.in_words(1)]);
        Self::new(&["Setting", left_title, right_title], rows)
    }
}

fn wait_headings(format: NumberFormat) -> [&'static str; 6] {
    match format {
        NumberFormat::InWords => [
            "Wait for an offer, median",
            "95th percentile",
            "worst",
            "Wait to launch, median",
            "95th percentile",
            "worst",
        ],
        NumberFormat::Bare => [
            "Offer wait median s",
            "Offer wait p95 s",
            "Offer wait worst s",
            "Launch wait median s",
            "Launch wait p95 s",
            "Launch wait worst s",
        ],
    }
}

fn score_row(run_title: &str, score: &Score, format: NumberFormat) -> Vec<String> {
    let mut row = vec![score.name.clone(), run_title.into()];
    row.extend(wait_cells(score.wait_for_offer, format));
    row.extend(wait_cells(score.wait_to_start, format));
    row.extend(match format {
        NumberFormat::InWords => [
            grouped(score.work_finished),
            grouped(score.waiting),
            percent(score.mean_share),
        ],
        NumberFormat::Bare => [
            score.work_finished.to_string(),
            score.waiting.to_string(),
            decimal(score.mean_share, 4),
        ],
    });
    row
}

fn wait_cells(waits: Option<Waits>, format: NumberFormat) -> [String; 3] {
    let Some(waits) = waits else {
        let blank = match format {
            NumberFormat::InWords => "–",
            NumberFormat::Bare => "",
        };
        return [blank; 3].map(String::from);
    };
    [waits.median, waits.p95, waits.worst].map(|seconds| match format {
        NumberFormat::InWords => Duration::from_secs_f64(seconds).in_words(),
        NumberFormat::Bare => decimal(seconds, 6),
    })
}
