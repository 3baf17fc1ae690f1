//! The runs that a sweep takes, and their summaries gathered into points or into a table.

use super::results::{Point, SweepResults};
use super::values_at;
use crate::analysis::experiment::table::Table;
use crate::analysis::experiment::trial::{Checking, RunSummary, TOTALS, Variant};
use crate::analysis::observe::scores::Scores;
use crate::scenario::questions::Sweep;
use crate::scenario::settings::RunSettings;
use crate::scenario::{Document, Path, Scenario, Span};
use crate::units::text::{counted, decimal, grouped, join};

/// A sweep of more runs than this is refused.
pub const MAX_RUNS: u64 = 20_000;

/// A sweep that has been checked against its document, with every run that it takes.
#[derive(Clone, Debug, PartialEq)]
pub struct SweepPlan {
    pub sweep: Sweep,
    /// The scenario's own seed, from which each point's seeds count up.
    first_seed: u64,
    /// A run is known by its index in this list.
    pub runs: Vec<Variant>,
    /// A sentence on the what-if, the seeds and the changes that every run has.
    scope: String,
    has_checks: bool,
    /// Warnings about the varied settings, such as that the model does not know a key.
    notes: Vec<String>,
}

impl SweepPlan {
    /// Lists the runs of `sweep`. The error is a message for the user.
    pub fn new(sweep: Sweep, document: &Document) -> Result<Self, String> {
        let unvaried = document
            .scenario(sweep.what_if.as_deref(), &sweep.assignments)
            .map_err(|problems| problems.to_string())?;
        let run_count = count_runs(&sweep)?;
        check_axes(&sweep)?;

        let mut checks = unvaried.expectations.iter();
        let mut plan = Self {
            scope: scope_in_words(&sweep, unvaried.seed, document),
            has_checks: sweep.finding.is_none()
                && checks.any(|check| check.what_if == sweep.what_if),
            sweep,
            first_seed: unvaried.seed,
            runs: Vec::new(),
            notes: Vec::new(),
        };
        plan.runs = (0..run_count).map(|run| plan.variant(run)).collect();
        if let Some(first) = plan.runs.first() {
            plan.notes = notes_on_varied_settings(first, &unvaried, document);
        }
        Ok(plan)
    }

    /// Returns the value of each varied setting in a run.
    pub fn values_of(&self, run: usize) -> Vec<&str> {
        values_at(&self.sweep, self.point_of(run))
    }

    /// Returns the seed of a run.
    pub fn seed_of(&self, run: usize) -> u64 {
        super::seed_of(&self.sweep, self.first_seed, run)
    }

    pub fn title_of(&self, run: usize) -> String {
        super::title_of(&self.sweep, self.first_seed, run)
    }

    /// Gathers the runs into points. `summary_of` gives `None` for a run that is not yet done.
    pub fn results<'a>(
        &self,
        summary_of: impl Fn(usize) -> Option<&'a RunSummary>,
    ) -> SweepResults {
        let point_count = self.runs.len() / self.sweep.seeds as usize;
        let mut points = vec![Point::default(); point_count];
        let mut stopped_early = 0;
        for run in 0..self.runs.len() {
            let Some(summary) = summary_of(run) else {
                continue;
            };
            points[self.point_of(run)].add_run(run, summary, &self.sweep);
            if summary.stop_notice.is_some() {
                stopped_early += 1;
            }
        }

        let mut notes = self.notes.clone();
        if stopped_early > 0 {
            let them = if stopped_early == 1 { "it" } else { "them" };
            notes.push(format!(
                "A limit stopped {} of the {} early. Nothing is known of {them} from then on.",
                grouped(stopped_early),
                counted(self.runs.len() as u64, "run")
            ));
        }
        SweepResults {
            sweep: self.sweep.clone(),
            scope: self.scope.clone(),
            first_seed: self.first_seed,
            has_checks: self.has_checks,
            points,
            notes,
        }
    }

    /// Returns a table for a spreadsheet, with a row for each run that has a summary.
    pub fn table<'a>(&self, summary_of: impl Fn(usize) -> Option<&'a RunSummary>) -> Table {
        let mut rows = Vec::new();
        for run in 0..self.runs.len() {
            if let Some(summary) = summary_of(run) {
                rows.push(self.table_row(run, summary));
            }
        }
        Table {
            headings: self.table_headings(),
            rows,
        }
    }

    fn point_of(&self, run: usize) -> usize {
        run / self.sweep.seeds as usize
    }

    fn variant(&self, run: usize) -> Variant {
        Variant {
            what_if: self.sweep.what_if.clone(),
            assignments: super::assignments_of(&self.sweep, self.first_seed, run),
            measured: [
                self.sweep.measurement.clone(),
                self.sweep.second_measurement.clone(),
            ],
            checking: if self.has_checks {
                Checking::Besides
            } else {
                Checking::Off
            },
            ..Variant::default()
        }
    }

    fn table_headings(&self) -> Vec<String> {
        let mut headings = Vec::new();
        for (path, _) in &self.sweep.axes {
            headings.push(path.as_typed());
        }
        if !varies_seed(&self.sweep) {
            headings.push("seed".into());
        }
        if let Some(measurement) = &self.sweep.measurement {
            headings.push(format!("measured {measurement}"));
        }
        headings.extend(["findings", "digest", "events", "completed"].map(String::from));
        headings.extend(TOTALS.map(|measure| measure.name().into()));
        let scores = Scores::default().by_key();
        headings.extend(scores.map(|(key, _)| key.into()));
        headings.push("checks_failed".into());
        if let Some(measurement) = &self.sweep.second_measurement {
            headings.push(format!("measured {measurement}"));
        }
        headings
    }

    fn table_row(&self, run: usize, summary: &RunSummary) -> Vec<String> {
        let mut row: Vec<String> = self.values_of(run).into_iter().map(Into::into).collect();
        if !varies_seed(&self.sweep) {
            row.push(self.seed_of(run).to_string());
        }
        let [measured, second] = summary
            .measured
            .map(|value| value.map(|value| decimal(value, 6)));
        if self.sweep.measurement.is_some() {
            row.push(measured.unwrap_or_default());
        }
        let findings = summary.findings.iter().map(|finding| finding.kind.name());
        row.push(join(findings, " "));
        row.push(summary.digest.clone());
        row.push(summary.events.to_string());
        row.push(summary.stop_notice.is_none().to_string());
        row.extend(summary.totals.map(|total| decimal(total, 4)));
        for (_, score) in summary.scores.by_key() {
            row.push(score.map(|score| decimal(score, 4)).unwrap_or_default());
        }
        let failed = summary.failed_checks();
        row.push(join(failed.map(|check| &check.name), " "));
        if self.sweep.second_measurement.is_some() {
            row.push(second.unwrap_or_default());
        }
        row
    }
}

fn scope_in_words(sweep: &Sweep, first_seed: u64, document: &Document) -> String {
    let title = document.title_of(sweep.what_if.as_deref());
    let mut sentence = format!("The sweep runs “{title}”");
    if sweep.seeds > 1 {
        let last_seed = first_seed.wrapping_add(sweep.seeds - 1);
        sentence += &format!(" with seeds {first_seed} to {last_seed}");
    } else if !varies_seed(sweep) {
        sentence += &format!(" with seed {first_seed}");
    }
    if !sweep.assignments.is_empty() {
        sentence += &format!(", and sets {}", join(&sweep.assignments, ", "));
    }
    if let Some((leader, _)) = sweep
        .axes
        .first()
        .filter(|_| !sweep.together_with.is_empty())
    {
        let companions = join(sweep.together_with.iter().map(Path::as_typed), " and ");
        sentence += &format!(", and moves {companions} with {}", leader.as_typed());
    }
    sentence + "."
}

/// Returns how many runs the sweep takes, unless that is over [`MAX_RUNS`].
fn count_runs(sweep: &Sweep) -> Result<usize, String> {
    let mut count = sweep.seeds;
    for (_, values) in &sweep.axes {
        count = count.saturating_mul(values.len() as u64);
    }
    if count > MAX_RUNS {
        return Err(format!(
            "This makes {} runs, which is over the limit of {}.",
            grouped(count),
            grouped(MAX_RUNS)
        ));
    }
    Ok(count as usize)
}

/// Refuses a sweep that would set one setting twice in a run.
fn check_axes(sweep: &Sweep) -> Result<(), String> {
    for (index, (path, _)) in sweep.axes.iter().enumerate() {
        let earlier_axes = &sweep.axes[..index];
        if earlier_axes.iter().any(|(other, _)| other == path) || sweep.together_with.contains(path)
        {
            return Err(format!("`{path}` is varied twice."));
        }
    }
    if sweep.seeds > 1 && varies_seed(sweep) {
        return Err("Vary `seed` or ask for several seeds, not both.".into());
    }
    Ok(())
}

/// Returns whether `seed` is itself one of the varied settings.
fn varies_seed(sweep: &Sweep) -> bool {
    let seed = [RunSettings::SEED.name()];
    sweep.axes.iter().any(|(path, _)| path.keys() == seed)
}

/// Returns the notes that a run's assignments cause, beyond those of the unvaried scenario.
///
/// A run that does not build has none. It reports its errors when it is tried.
fn notes_on_varied_settings(
    run: &Variant,
    unvaried: &Scenario,
    document: &Document,
) -> Vec<String> {
    let Ok(varied) = document.scenario(run.what_if.as_deref(), &run.assignments) else {
        return Vec::new();
    };
    let mut notes = Vec::new();
    for note in &varied.notes {
        if note.span == Span::SetFlag && !unvaried.notes.contains(note) {
            notes.push(note.describe());
        }
    }
    notes
}
