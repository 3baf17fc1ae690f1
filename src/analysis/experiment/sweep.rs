//! A sweep's runs, and what their results add up to.

use crate::analysis::experiment::table::Table;
use crate::analysis::experiment::trial::{Summary, TOTALS, Variant};
use crate::scenario::questions::Sweep;
use crate::scenario::{Document, FindingKind, Problem, Span};
use crate::units::Duration;
use crate::units::text::{decimal, grouped, join, percent};

pub const MAX_RUNS: u64 = 20_000;

/// The runs go through the seeds first, then the last setting's values, and so on.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub sweep: Sweep,
    first_seed: u64,
    pub runs: Vec<Variant>,
    /// About the varied settings: that the model does not know a key, say.
    notes: Vec<String>,
}

/// One combination of values, over its seeds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Point {
    /// For each seed that has a result: its run, what it measured, and whether it has the finding.
    pub runs: Vec<(usize, Option<f64>, bool)>,
    /// Of those that the sweep looks for, in any of the runs.
    kinds: Vec<FindingKind>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub sweep: Sweep,
    pub points: Vec<Point>,
    notes: Vec<String>,
}

impl Plan {
    pub fn new(sweep: Sweep, document: &Document) -> Result<Self, String> {
        let unvaried = document
            .scenario(sweep.what_if.as_deref(), &sweep.assignments)
            .map_err(|problems| problems.to_string())?;
        let count = sweep.axes.iter().fold(sweep.seeds, |count, (_, values)| {
            count.saturating_mul(values.len() as u64)
        });
        if count > MAX_RUNS {
            return Err(format!(
                "This makes {} runs, which is over the limit of {}.",
                grouped(count),
                grouped(MAX_RUNS)
            ));
        }
        if let Some((path, _)) = sweep
            .axes
            .iter()
            .enumerate()
            .find(|(index, (path, _))| sweep.axes[..*index].iter().any(|(other, _)| other == path))
            .map(|(_, axis)| axis)
        {
            return Err(format!("`{path}` is varied twice."));
        } else if sweep.seeds > 1 && sweep.axes.iter().any(|(path, _)| path.keys() == ["seed"]) {
            return Err("Vary `seed` or ask for several seeds, not both.".into());
        }
        let mut plan = Self {
            sweep,
            first_seed: unvaried.seed,
            runs: Vec::new(),
            notes: Vec::new(),
        };
        let variant = |run| {
            let varied = plan
                .sweep
                .axes
                .iter()
                .zip(plan.values_of(run))
                .map(|((path, _), value)| format!("{path}={value}"));
            let seed = (plan.sweep.seeds > 1).then(|| format!("seed={}", plan.seed_of(run)));
            Variant {
                what_if: plan.sweep.what_if.clone(),
                assignments: plan
                    .sweep
                    .assignments
                    .iter()
                    .cloned()
                    .chain(varied)
                    .chain(seed)
                    .collect(),
                measured: plan.sweep.measured.clone(),
                ..Variant::default()
            }
        };
        plan.runs = (0..count as usize).map(variant).collect();
        let first = plan.runs.first().and_then(|run| {
            document
                .scenario(run.what_if.as_deref(), &run.assignments)
                .ok()
        });
        let notes = first.iter().flat_map(|first| &first.notes);
        plan.notes = notes
            .filter(|note| note.place == Span::SetFlag && !unvaried.notes.contains(note))
            .map(Problem::describe)
            .collect();
        Ok(plan)
    }

    pub fn values_of(&self, run: usize) -> Vec<&str> {
        values_at(&self.sweep, run / self.sweep.seeds as usize)
    }

    pub fn seed_of(&self, run: usize) -> u64 {
        self.first_seed.wrapping_add(run as u64 % self.sweep.seeds)
    }

    /// `count = 20, seed 2`.
    pub fn title_of(&self, run: usize) -> String {
        let seed = if self.sweep.seeds > 1 {
            format!(", seed {}", self.seed_of(run))
        } else {
            String::new()
        };
        name_of(&self.sweep, run / self.sweep.seeds as usize) + &seed
    }

    pub fn results<'a>(&self, summary: impl Fn(usize) -> Option<&'a Summary>) -> Results {
        let mut points = vec![Point::default(); self.runs.len() / self.sweep.seeds as usize];
        let mut stopped = 0;
        for (run, summary) in (0..self.runs.len()).filter_map(|run| Some((run, summary(run)?))) {
            let point = &mut points[run / self.sweep.seeds as usize];
            let kinds = summary.findings.iter().map(|finding| finding.kind);
            let mut sought = kinds
                .filter(|kind| self.sweep.finding.is_none_or(|only| only == *kind))
                .peekable();
            let is_found = sought.peek().is_some();
            point.kinds.extend(sought);
            let value = if self.sweep.measured.is_some() {
                summary.measured
            } else {
                Some(f64::from(u8::from(is_found)))
            };
            point.runs.push((run, value, is_found));
            stopped += usize::from(summary.stop_notice.is_some());
        }
        let warning = (stopped > 0).then(|| {
            let (stopped, all) = (grouped(stopped), grouped(self.runs.len()));
            format!("A limit stopped {stopped} of the {all} runs early. Nothing is known of them from then on.")
        });
        Results {
            sweep: self.sweep.clone(),
            points,
            notes: self.notes.iter().cloned().chain(warning).collect(),
        }
    }

    /// A row for each run that has a result.
    pub fn table<'a>(&self, summary: impl Fn(usize) -> Option<&'a Summary>) -> Table {
        let has_seed = !self
            .sweep
            .axes
            .iter()
            .any(|(path, _)| path.keys() == ["seed"]);
        let mut head: Vec<String> = self
            .sweep
            .axes
            .iter()
            .map(|(path, _)| path.to_string())
            .chain(has_seed.then(|| "seed".into()))
            .collect();
        head.extend(
            self.sweep
                .measured
                .as_ref()
                .map(|measured| format!("measured {measured}")),
        );
        head.extend(
            ["findings", "digest", "events", "completed"]
                .into_iter()
                .chain(TOTALS.map(|measure| measure.name()))
                .chain(["utilisation", "fairness"])
                .map(String::from),
        );
        let row = |run: usize| {
            let summary = summary(run)?;
            let mut row: Vec<String> = self
                .values_of(run)
                .into_iter()
                .map(Into::into)
                .chain(has_seed.then(|| self.seed_of(run).to_string()))
                .collect();
            row.extend(self.sweep.measured.as_ref().map(|_| {
                summary
                    .measured
                    .map_or_else(String::new, |value| decimal(value, 6))
            }));
            row.extend([
                join(
                    summary.findings.iter().map(|finding| finding.kind.name()),
                    " ",
                ),
                summary.digest.clone(),
                summary.events.to_string(),
                summary.stop_notice.is_none().to_string(),
            ]);
            row.extend(
                summary
                    .totals
                    .into_iter()
                    .chain([summary.scores.utilisation, summary.scores.fairness])
                    .map(|value| decimal(value, 4)),
            );
            Some(row)
        };
        Table {
            head,
            rows: (0..self.runs.len()).filter_map(row).collect(),
        }
    }
}

fn values_at(sweep: &Sweep, mut point: usize) -> Vec<&str> {
    let mut values = Vec::new();
    for (_, choices) in sweep.axes.iter().rev() {
        values.insert(0, &*choices[point % choices.len()]);
        point /= choices.len();
    }
    values
}

fn name_of(sweep: &Sweep, point: usize) -> String {
    join(
        sweep
            .axes
            .iter()
            .zip(values_at(sweep, point))
            .map(|((path, _), value)| format!("{} = {value}", path.last())),
        ", ",
    )
}

impl Point {
    /// The least, the mean and the most over its seeds.
    pub fn spread(&self) -> Option<[f64; 3]> {
        let values = || self.runs.iter().filter_map(|(_, value, _)| *value);
        Some([
            values().reduce(f64::min)?,
            values().sum::<f64>() / values().count() as f64,
            values().reduce(f64::max)?,
        ])
    }

    pub fn found(&self) -> usize {
        self.runs.iter().filter(|(.., is_found)| *is_found).count()
    }

    /// One with the finding, if any has it.
    pub fn run_to_show(&self) -> Option<usize> {
        self.runs
            .iter()
            .min_by_key(|(.., is_found)| !is_found)
            .map(|(run, ..)| *run)
    }
}

impl Results {
    pub fn columns(&self) -> usize {
        self.sweep
            .axes
            .first()
            .map_or(1, |(_, values)| values.len())
    }

    /// A row is one line along the first setting.
    pub fn rows(&self) -> usize {
        self.points.len() / self.columns()
    }

    pub fn index_of(&self, column: usize, row: usize) -> usize {
        column * self.rows() + row
    }

    pub fn name_of(&self, point: usize) -> String {
        name_of(&self.sweep, point)
    }

    pub fn finding_name(&self) -> &'static str {
        self.sweep.finding.map_or("a finding", |kind| kind.name())
    }

    /// What the values are of.
    pub fn subject(&self) -> String {
        self.sweep.measured.as_ref().map_or_else(
            || format!("share of seeds with {}", self.finding_name()),
            ToString::to_string,
        )
    }

    pub fn in_words(&self, value: f64) -> String {
        match &self.sweep.measured {
            None => percent(value),
            Some(measured) if measured.measure.is_in_seconds() => {
                Duration::from_secs_f64(value).in_words()
            }
            Some(_) => grouped(decimal(value, if value >= 100.0 { 0 } else { 2 })),
        }
    }

    /// Round numbers of seconds are not round in minutes.
    pub fn on_axis(&self, value: f64) -> String {
        let is_time = self
            .sweep
            .measured
            .as_ref()
            .is_some_and(|measured| measured.measure.is_in_seconds());
        if is_time {
            format!("{} s", grouped(decimal(value, 6)))
        } else {
            self.in_words(value)
        }
    }

    /// The first column of a row with a kind of finding that the one before it is known not to have.
    pub fn tipping_point(&self, row: usize) -> Option<usize> {
        self.kinds()
            .filter_map(|kind| self.tips_into(kind, row))
            .min()
    }

    fn kinds(&self) -> impl Iterator<Item = FindingKind> {
        FindingKind::ALL
            .iter()
            .copied()
            .filter(|kind| self.points.iter().any(|point| point.kinds.contains(kind)))
    }

    fn has(&self, kind: FindingKind, column: usize, row: usize) -> bool {
        self.points[self.index_of(column, row)]
            .kinds
            .contains(&kind)
    }

    fn tips_into(&self, kind: FindingKind, row: usize) -> Option<usize> {
        let is_complete =
            |column| self.points[self.index_of(column, row)].runs.len() as u64 == self.sweep.seeds;
        (1..self.columns()).find(|&column| {
            self.has(kind, column, row)
                && is_complete(column - 1)
                && !self.has(kind, column - 1, row)
        })
    }

    /// Each kind has its own, since a real cluster often has one finding whatever the setting.
    pub fn conclusions(&self) -> Vec<String> {
        let mut lines = self.notes.clone();
        if self.shortfall().is_none() {
            lines.extend(
                self.kinds()
                    .next()
                    .is_none()
                    .then(|| format!("No run has {}.", self.finding_name())),
            );
            lines.extend((0..self.rows()).flat_map(|row| {
                self.kinds()
                    .filter_map(move |kind| self.conclusion(kind, row))
            }));
        }
        lines
    }

    pub fn shortfall(&self) -> Option<String> {
        let done: usize = self.points.iter().map(|point| point.runs.len()).sum();
        let planned = self.points.len() * self.sweep.seeds as usize;
        (done < planned).then(|| {
            format!(
                "The sweep is incomplete: it has {} of its {} runs.",
                grouped(done),
                grouped(planned)
            )
        })
    }

    fn conclusion(&self, kind: FindingKind, row: usize) -> Option<String> {
        let (finding, name) = (kind.name(), |column| {
            self.name_of(self.index_of(column, row))
        });
        match (
            self.tips_into(kind, row),
            (0..self.columns()).find(|column| !self.has(kind, *column, row)),
        ) {
            (Some(column), _) => Some(format!("It tips into {finding} at {}.", name(column))),
            (None, Some(0)) => None,
            (None, Some(column)) => Some(format!(
                "It starts with {finding}, and is clear from {}.",
                name(column)
            )),
            (None, None) => Some(format!("It has {finding} all along, from {}.", name(0))),
        }
    }
}
