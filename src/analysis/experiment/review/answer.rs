//! What every kind of answer is made of.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::analysis::experiment::table::Table;
use crate::analysis::experiment::trial::Variant;
use crate::scenario::review::Question;
use crate::scenario::{Path, Plot};
use crate::units::text::{counted, grouped};
use crate::units::{Duration, Time};

/// An answer's table has no more rows than this. The worst come first, and the JSON has them all.
const MAX_ROWS: usize = 24;

/// The answer to one [`Question`], in words, in tables and as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The name of the question's entry.
    pub name: String,
    pub question: String,
    /// The title of the what-if that it is about, unless that is the baseline.
    pub what_if: Option<String>,
    pub verdict: Verdict,
    /// Whether a verdict other than [`Verdict::Good`] should fail a build.
    pub is_gate: bool,
    /// The whole answer in a sentence or two.
    pub sentence: String,
    /// What a reader must know besides, such as that seeds disagree.
    pub caveats: Vec<String>,
    /// What was simulated, and what counted as good enough.
    pub method: String,
    pub tables: Vec<AnswerTable>,
    /// The runs whose plots show the answer best.
    pub exhibits: Vec<Opening>,
    /// The figures for programs. They stay in the process that worked them out.
    #[serde(skip)]
    pub figures: Value,
}

/// Whether an answer is the one that its asker hoped for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Good,
    Bad,
    /// The runs do not settle it.
    Unknown,
    /// It cannot be asked of this scenario.
    Refused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnswerTable {
    pub title: String,
    pub headings: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub rows_left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    pub is_bad: bool,
    /// Where what it says can be seen.
    pub opens: Option<Opening>,
}

/// One run, at the moment that matters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    pub title: String,
    pub what_if: Option<String>,
    pub assignments: Vec<String>,
    pub at: Time,
    pub selection: Option<Path>,
    pub plot: Plot,
}

impl Answer {
    /// An answer that has only its sentence so far.
    pub(super) fn new(question: &Question, verdict: Verdict, sentence: String) -> Self {
        Self {
            name: question.name.clone(),
            question: question.in_words(),
            what_if: None,
            verdict,
            is_gate: question.is_gate,
            sentence,
            caveats: Vec::new(),
            method: String::new(),
            tables: Vec::new(),
            exhibits: Vec::new(),
            figures: Value::Null,
        }
    }

    pub(super) fn refusal(question: &Question, reason: &str) -> Self {
        let sentence = format!("This cannot be answered. {reason}");
        Self::new(question, Verdict::Refused, sentence)
    }

    /// Adds a table, unless it has no rows.
    pub(super) fn add_table(&mut self, title: &str, headings: &[&str], mut rows: Vec<Vec<Cell>>) {
        let rows_left_out = rows.len().saturating_sub(MAX_ROWS);
        rows.truncate(MAX_ROWS);
        if !rows.is_empty() {
            self.tables.push(AnswerTable {
                title: title.into(),
                headings: headings.iter().map(|&heading| heading.into()).collect(),
                rows,
                rows_left_out,
            });
        }
    }

    /// Notes that the seeds disagree, if `what` happens with only some of them.
    pub(super) fn note_disagreement(&mut self, what: &str, with: usize, seeds: usize) {
        if 0 < with && with < seeds {
            self.caveats.push(format!(
                "The seeds disagree: {what} with {with} of {seeds} seeds."
            ));
        }
    }

    /// The question, with the what-if that it is about.
    pub fn heading(&self) -> String {
        match &self.what_if {
            Some(title) => format!("{} (under “{title}”)", self.question),
            None => self.question.clone(),
        }
    }

    pub fn fails_gate(&self) -> bool {
        self.is_gate && self.verdict != Verdict::Good
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn good_if(is_good: bool) -> Self {
        if is_good { Self::Good } else { Self::Bad }
    }
}

impl AnswerTable {
    /// The same table, as text alone.
    pub fn plain(&self) -> Table {
        let texts = |row: &Vec<Cell>| row.iter().map(|cell| cell.text.clone()).collect();
        Table {
            headings: self.headings.clone(),
            rows: self.rows.iter().map(texts).collect(),
        }
    }
}

impl Cell {
    /// A cell with no run behind it.
    pub(super) fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            is_bad: false,
            opens: None,
        }
    }

    pub(super) fn bad_if(mut self, is_bad: bool) -> Self {
        self.is_bad = is_bad;
        self
    }
}

impl Opening {
    /// Opens a run on the plot of its services.
    pub(super) fn new(title: &str, variant: &Variant, at: Time) -> Self {
        Self {
            title: title.into(),
            what_if: variant.what_if.clone(),
            assignments: variant.assignments.clone(),
            at,
            selection: None,
            plot: Plot::Services,
        }
    }

    pub(super) fn at(&self, at: Time) -> Self {
        Self { at, ..self.clone() }
    }

    pub(super) fn selecting(mut self, path: Path) -> Self {
        if path.keys().get(2) == Some(&"work") {
            self.plot = Plot::Jobs;
        }
        self.selection = Some(path);
        self
    }

    pub(super) fn cell(&self, text: impl Into<String>) -> Cell {
        Cell {
            opens: Some(self.clone()),
            ..Cell::plain(text)
        }
    }
}

/// Such as `60`, or `58 to 61` if the seeds differ.
pub(super) fn counts_in_words(counts: impl Iterator<Item = u64> + Clone) -> String {
    span(counts, grouped)
}

/// Such as `81 s`, or `79 s to 84 s` if the seeds differ.
pub(super) fn times_in_words(times: impl Iterator<Item = Duration> + Clone) -> String {
    span(times, Duration::roughly)
}

/// Such as ` with 2 of 3 seeds`, or nothing if it is so with all of them.
pub(super) fn with_seeds(with: usize, seeds: usize) -> String {
    if with == seeds {
        return String::new();
    }
    format!(" with {with} of {}", counted(seeds as u64, "seed"))
}

fn span<T: Ord>(values: impl Iterator<Item = T> + Clone, in_words: fn(T) -> String) -> String {
    let least = values.clone().min().map(in_words).unwrap_or_default();
    let most = values.max().map(in_words).unwrap_or_default();
    if least == most {
        most
    } else {
        format!("{least} to {most}")
    }
}
