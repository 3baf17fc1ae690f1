//! What the runs of a sweep add up to: a value at each point, and where findings set in.

use super::point_name;
use crate::analysis::experiment::trial::RunSummary;
use crate::scenario::FindingKind;
use crate::scenario::questions::Sweep;
use crate::units::Duration;
use crate::units::text::{decimal, grouped, percent};

/// One combination of values, over its seeds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    /// The result for each seed whose run is done.
    pub runs: Vec<RunResult>,
    /// The kinds of finding that any of those runs has, among those that the sweep looks for.
    kinds: Vec<FindingKind>,
}

/// What one run contributes to its [`Point`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RunResult {
    /// The index of the run in its plan.
    pub run: usize,
    /// What it measured. In a sweep with no measure, this is 1 with a finding and 0 without, so
    /// that the mean is the share of seeds that have one.
    pub value: Option<f64>,
    /// Whether it has a finding that the sweep looks for.
    pub has_finding: bool,
}

/// How the values at one point vary over its seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub min: f64,
    pub mean: f64,
    pub max: f64,
}

impl Point {
    pub(super) fn add_run(&mut self, run: usize, summary: &RunSummary, sweep: &Sweep) {
        let mut has_finding = false;
        for finding in &summary.findings {
            if sweep.finding.is_none_or(|sought| sought == finding.kind) {
                has_finding = true;
                self.kinds.push(finding.kind);
            }
        }
        let value = match sweep.measurement {
            Some(_) => summary.measured,
            None => Some(f64::from(has_finding)),
        };
        self.runs.push(RunResult {
            run,
            value,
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

    /// Returns how many of the runs have a finding that the sweep looks for.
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
#[derive(Clone, Debug, PartialEq)]
pub struct SweepResults {
    pub sweep: Sweep,
    /// [`index_of`](Self::index_of) finds a point by its column and row.
    pub points: Vec<Point>,
    /// Warnings, which come before any conclusions.
    notes: Vec<String>,
}

impl SweepResults {
    pub(super) fn new(sweep: Sweep, points: Vec<Point>, notes: Vec<String>) -> Self {
        Self {
            sweep,
            points,
            notes,
        }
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
        self.sweep.finding.map_or("a finding", |kind| kind.name())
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

    /// Returns the first column of a row at which some kind of finding sets in.
    pub fn tipping_point(&self, row: usize) -> Option<usize> {
        let kinds = self.kinds_found();
        kinds.filter_map(|kind| self.tips_into(kind, row)).min()
    }

    /// Returns the warnings and then, once the sweep is complete, what it shows, in sentences.
    ///
    /// Each kind of finding has its own conclusion, since a real cluster often has one finding
    /// whatever the setting.
    pub fn conclusions(&self) -> Vec<String> {
        let mut sentences = self.notes.clone();
        if self.incomplete_notice().is_some() {
            return sentences;
        }
        if self.kinds_found().next().is_none() {
            sentences.push(format!("No run has {}.", self.finding_name()));
        }
        for row in 0..self.rows() {
            for kind in self.kinds_found() {
                sentences.extend(self.conclusion(kind, row));
            }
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
            "The sweep is incomplete: it has {} of its {} runs.",
            grouped(done),
            grouped(planned)
        ))
    }

    fn is_in_seconds(&self) -> bool {
        let measurement = self.sweep.measurement.as_ref();
        measurement.is_some_and(|measurement| measurement.measure.is_in_seconds())
    }

    fn kinds_found(&self) -> impl Iterator<Item = FindingKind> {
        let kinds = FindingKind::ALL.iter().copied();
        kinds.filter(|kind| self.points.iter().any(|point| point.kinds.contains(kind)))
    }

    /// Returns the first column that has `kind` while the one before it is known not to.
    fn tips_into(&self, kind: FindingKind, row: usize) -> Option<usize> {
        (1..self.columns()).find(|&column| {
            let before = self.point(column - 1, row);
            let is_complete = before.runs.len() as u64 == self.sweep.seeds;
            let was_clear = is_complete && !before.kinds.contains(&kind);
            was_clear && self.point(column, row).kinds.contains(&kind)
        })
    }

    /// Says how `kind` comes or goes along a row, unless the row never has it.
    fn conclusion(&self, kind: FindingKind, row: usize) -> Option<String> {
        let finding = kind.name();
        let name = |column| self.name_of(self.index_of(column, row));
        if let Some(column) = self.tips_into(kind, row) {
            return Some(format!("It tips into {finding} at {}.", name(column)));
        }
        let is_clear = |column: &usize| !self.point(*column, row).kinds.contains(&kind);
        match (0..self.columns()).find(is_clear) {
            Some(0) => None,
            Some(column) => Some(format!(
                "It starts with {finding}, and is clear from {}.",
                name(column)
            )),
            None => Some(format!("It has {finding} all along, from {}.", name(0))),
        }
    }
}
