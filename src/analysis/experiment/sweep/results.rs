//! What the runs of a sweep add up to: a value at each point, and where findings set in.

use serde::{Deserialize, Serialize};

use super::point_name;
use crate::analysis::experiment::review::Opening;
use crate::analysis::experiment::trial::RunSummary;
use crate::scenario::questions::Sweep;
use crate::scenario::{FindingKind, Plot};
use crate::units::text::{counted, decimal, grouped, join, percent};
use crate::units::{Duration, Time, distinct};

/// One combination of values, over its seeds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The result for each seed whose run is done.
    pub runs: Vec<RunResult>,
    /// The troubles that any of those runs has, among those that the sweep looks for.
    troubles: Vec<Trouble>,
}

/// Something that a sweep can tip into.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Trouble {
    /// The check with this title fails.
    FailedCheck(String),
    Finding(FindingKind),
}

/// What one run contributes to its [`Point`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunResult {
    /// The index of the run in its plan.
    pub run: usize,
    /// What it measured. In a sweep with no measure, this is 1 with a finding and 0 without, so
    /// that the mean is the share of seeds that have one.
    pub value: Option<f64>,
    /// The value of the sweep's second measure.
    second_value: Option<f64>,
    /// Whether it has a finding that the sweep looks for, or fails a check.
    pub has_finding: bool,
}

/// How the values at one point vary over its seeds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub min: f64,
    pub mean: f64,
    pub max: f64,
}

impl Point {
    pub(super) fn add_run(&mut self, run: usize, summary: &RunSummary, sweep: &Sweep) {
        let kinds = summary.findings.iter().map(|finding| finding.kind);
        let sought = kinds.filter(|kind| sweep.finding.is_none_or(|sought| sought == *kind));
        let failed = summary.failed_checks();
        let mut troubles: Vec<Trouble> = sought.map(Trouble::Finding).collect();
        troubles.extend(failed.map(|check| Trouble::FailedCheck(check.title.clone())));
        let has_finding = !troubles.is_empty();
        self.troubles = distinct(self.troubles.drain(..).chain(troubles));

        let [measured, second_value] = summary.measured;
        let value = match sweep.measurement {
            Some(_) => measured,
            None => Some(f64::from(has_finding)),
        };
        self.runs.push(RunResult {
            run,
            value,
            second_value,
            has_finding,
        });
    }

    /// Returns the value of each run that has one.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.runs.iter().filter_map(|run| run.value)
    }

    /// Returns the spread of the values, or `None` if no run has one.
    pub fn statistics(&self) -> Option<Spread> {
        Some(Spread {
            min: self.values().reduce(f64::min)?,
            mean: self.values().sum::<f64>() / self.values().count() as f64,
            max: self.values().reduce(f64::max)?,
        })
    }

    /// Returns how many of the runs have a finding that the sweep looks for, or fail a check.
    pub fn runs_with_finding(&self) -> usize {
        self.runs.iter().filter(|run| run.has_finding).count()
    }

    /// Returns the index of the first run with a finding, or else of the first that is done.
    pub fn run_to_show(&self) -> Option<usize> {
        let with_finding = self.runs.iter().find(|run| run.has_finding);
        let shown = with_finding.or(self.runs.first())?;
        Some(shown.run)
    }
}

/// The points of a sweep, some of which may still lack runs.
///
/// They form a grid, with a column for each value of the first setting and a row for each value of
/// the second. A sweep of one setting has one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweepResults {
    pub sweep: Sweep,
    /// [`index_of`](Self::index_of) finds a point by its column and row.
    pub points: Vec<Point>,
    /// A sentence on the what-if, the seeds and the changes that every run has.
    pub scope: String,
    pub(super) first_seed: u64,
    pub(super) has_checks: bool,
    /// Warnings, which come before any conclusions.
    pub(super) notes: Vec<String>,
}

impl SweepResults {
    /// The same sweep with its second measure in place of its first, if it has one.
    pub fn of_second_measure(&self) -> Option<Self> {
        let measurement = self.sweep.second_measurement.clone()?;
        let mut second = self.clone();
        second.sweep.measurement = Some(measurement);
        for run in second.points.iter_mut().flat_map(|point| &mut point.runs) {
            run.value = run.second_value;
        }
        Some(second)
    }

    /// The end of the run that stands for a point, if any of its runs is done.
    pub fn opening(&self, point: usize) -> Option<Opening> {
        let run = self.points.get(point)?.run_to_show()?;
        Some(Opening {
            title: super::title_of(&self.sweep, self.first_seed, run),
            what_if: self.sweep.what_if.clone(),
            assignments: super::assignments_of(&self.sweep, self.first_seed, run),
            at: Time::NEVER,
            selection: None,
            plot: Plot::Resources,
        })
    }

    /// The user's title for the sweep, or else a question that it answers.
    pub fn question(&self) -> String {
        if !self.sweep.title.is_empty() {
            return self.sweep.title.clone();
        }
        let settings = self
            .sweep
            .axes
            .iter()
            .map(|(setting, _)| setting.as_typed());
        format!(
            "How does {} change with {}?",
            self.subject(),
            join(settings, " and ")
        )
    }

    /// Returns how many values the first setting takes.
    pub fn columns(&self) -> usize {
        match self.sweep.axes.first() {
            Some((_, values)) => values.len(),
            None => 1,
        }
    }

    /// Returns how many lines of points there are along the first setting.
    pub fn rows(&self) -> usize {
        self.points.len() / self.columns()
    }

    /// Returns the index of a point in [`points`](Self::points).
    pub fn index_of(&self, column: usize, row: usize) -> usize {
        column * self.rows() + row
    }

    /// Returns the point in a column and a row.
    pub fn point(&self, column: usize, row: usize) -> &Point {
        &self.points[self.index_of(column, row)]
    }

    /// Returns a name for the point with this index, such as `count = 20`.
    pub fn name_of(&self, point: usize) -> String {
        point_name(&self.sweep, point)
    }

    /// Returns the name of the finding that the sweep looks for, or `a finding` if any will do.
    pub fn finding_name(&self) -> &'static str {
        match self.sweep.finding {
            Some(kind) => kind.name(),
            None if self.has_checks => "a finding or a failed check",
            None => "a finding",
        }
    }

    /// Says what the values are of.
    pub fn subject(&self) -> String {
        match &self.sweep.measurement {
            Some(measurement) => measurement.to_string(),
            None => format!("share of seeds with {}", self.finding_name()),
        }
    }

    /// Formats a value with its unit.
    pub fn format_value(&self, value: f64) -> String {
        if self.sweep.measurement.is_none() {
            return percent(value);
        }
        if self.is_in_seconds() {
            return Duration::from_secs_f64(value).in_words();
        }
        let places = if value >= 100.0 { 0 } else { 2 };
        grouped(decimal(value, places))
    }

    /// Formats a tick of an axis. Times stay in seconds, since they are not round in minutes.
    pub fn format_tick(&self, value: f64) -> String {
        if self.is_in_seconds() {
            format!("{} s", grouped(decimal(value, 6)))
        } else {
            self.format_value(value)
        }
    }

    /// Returns the first column of a row at which some trouble sets in.
    pub fn tipping_point(&self, row: usize) -> Option<usize> {
        let troubles = self.troubles().into_iter();
        troubles
            .filter_map(|trouble| self.tips_into(trouble, row))
            .min()
    }

    /// Returns the warnings and then, once the sweep is complete, what it shows, in sentences.
    ///
    /// Each check and each kind of finding has its own conclusion, since a real cluster often has
    /// one whatever the setting.
    pub fn conclusions(&self) -> Vec<String> {
        let mut sentences = self.notes.clone();
        if self.incomplete_notice().is_some() {
            return sentences;
        }
        let second = self.of_second_measure();
        for results in [Some(self), second.as_ref()].into_iter().flatten() {
            if results
                .points
                .iter()
                .all(|point| point.statistics().is_none())
            {
                sentences.push(format!(
                    "No run has a value for {}, since nothing of the kind happens in it. Choose another measure.",
                    results.subject()
                ));
            }
        }
        let troubles = self.troubles();
        if troubles.is_empty() {
            sentences.push(format!("No run of the sweep has {}.", self.finding_name()));
        }
        for row in 0..self.rows() {
            sentences.extend(
                troubles
                    .iter()
                    .filter_map(|trouble| self.conclusion(trouble, row)),
            );
        }
        sentences
    }

    /// Returns a sentence that says how many runs are done, unless all are.
    pub fn incomplete_notice(&self) -> Option<String> {
        let done: usize = self.points.iter().map(|point| point.runs.len()).sum();
        let planned = self.points.len() * self.sweep.seeds as usize;
        if done >= planned {
            return None;
        }
        Some(format!(
            "The sweep is incomplete: it has {} of its {}.",
            grouped(done),
            counted(planned as u64, "run")
        ))
    }

    fn is_in_seconds(&self) -> bool {
        let measurement = self.sweep.measurement.as_ref();
        measurement.is_some_and(|measurement| measurement.measure.is_in_seconds())
    }

    fn troubles(&self) -> Vec<&Trouble> {
        distinct(self.points.iter().flat_map(|point| &point.troubles))
    }

    /// Returns the first column that has a trouble while the one before it is known not to.
    fn tips_into(&self, trouble: &Trouble, row: usize) -> Option<usize> {
        (1..self.columns()).find(|&column| {
            let before = self.point(column - 1, row);
            let is_complete = before.runs.len() as u64 == self.sweep.seeds;
            let was_clear = is_complete && !before.troubles.contains(trouble);
            was_clear && self.point(column, row).troubles.contains(trouble)
        })
    }

    /// Says how a trouble comes or goes along a row, unless the row never has it.
    fn conclusion(&self, trouble: &Trouble, row: usize) -> Option<String> {
        let name = |column| self.name_of(self.index_of(column, row));
        let what = match trouble {
            Trouble::Finding(kind) => kind.name().into(),
            Trouble::FailedCheck(title) => format!("a failure of the check “{title}”"),
        };
        let is_clear = |column: &usize| !self.point(*column, row).troubles.contains(trouble);
        if let Some(column) = self.tips_into(trouble, row) {
            let again = (column..self.columns()).find(is_clear);
            let again = again.map(|clear| format!(" It is clear again at {}.", name(clear)));
            return Some(format!(
                "It tips into {what} at {}.{}",
                name(column),
                again.unwrap_or_default()
            ));
        }
        match (0..self.columns()).find(is_clear) {
            Some(0) => None,
            Some(column) => Some(format!(
                "It starts with {what}, and is clear from {}.",
                name(column)
            )),
            None => Some(format!("It has {what} all along, from {}.", name(0))),
        }
    }
}
