//! What a design review is handed, whatever its format.

use super::assumptions::assumptions;
use crate::analysis::experiment::sweep::SweepResults;
use crate::analysis::experiment::table::{NumberFormat, Table, TitledRun, fairness_in_words};
use crate::analysis::experiment::trial::{RunSummary, Variant};
use crate::scenario::{Document, Measure, Plot, Scenario};
use crate::units::text::grouped;

/// Finished runs of one scenario, set against each other, with perhaps a sweep.
///
/// A report runs nothing itself. Ask [`Report::variant`] what to run for each what-if, run those,
/// and give their summaries to [`Report::new`]. The methods here turn them into tables, which
/// [`Report::html`] and [`Report::markdown`] lay out.
pub struct Report<'a> {
    /// The scenario of the first run.
    pub(super) scenario: Scenario,
    document: &'a Document,
    /// There is at least one, and the others are set against the first.
    pub(super) runs: Vec<ReportedRun<'a>>,
    pub(super) sweep: Option<&'a SweepResults>,
    /// The address that opens the same runs on the page.
    pub(super) link: String,
}

pub(super) struct ReportedRun<'a> {
    /// The title of its what-if, or of the baseline.
    pub title: String,
    pub variant: &'a Variant,
    pub summary: &'a RunSummary,
}

impl<'a> Report<'a> {
    /// The plots of a report for which none have been chosen.
    pub const USUAL_PLOTS: [Plot; 3] = [Plot::Offers, Plot::Shares, Plot::Resources];

    /// What to run so as to report on one what-if with these plots.
    pub fn variant(what_if: Option<String>, plots: &[Plot]) -> Variant {
        let mut plots = plots.to_vec();
        // A report has no playhead.
        plots.retain(|plot| plot.is_against_time());
        if plots.is_empty() {
            plots = Self::USUAL_PLOTS.into();
        }
        Variant {
            what_if,
            plots,
            with_checks: true,
            ..Variant::default()
        }
    }

    /// # Panics
    ///
    /// If there are no runs.
    pub fn new(
        document: &'a Document,
        runs: Vec<(&'a Variant, &'a RunSummary)>,
        sweep: Option<&'a SweepResults>,
        link: String,
    ) -> Self {
        let mut reported = Vec::new();
        for (variant, summary) in runs {
            let title = document.title_of(variant.what_if.as_deref());
            reported.push(ReportedRun {
                title,
                variant,
                summary,
            });
        }
        let first_what_if = reported[0].variant.what_if.as_deref();
        let scenario = document
            .scenario(first_what_if, &[])
            .expect("the variant has been run");
        Self {
            scenario,
            document,
            runs: reported,
            sweep,
            link,
        }
    }

    /// A row for each run, with its headline figures.
    pub fn outcomes(&self) -> Table {
        let head = [
            "Run",
            "Findings",
            "Work finished",
            "Still waiting",
            "Use of the fullest resource",
            "Fairness",
            "Digest",
        ];
        Table::new(&head, self.runs.iter().map(outcome_row))
    }

    /// A row for each setting in which a run differs from the first.
    pub fn differences(&self) -> Table {
        let first = &self.runs[0];
        let mut rows = Vec::new();
        for run in &self.runs[1..] {
            let sides =
                [first, run].map(|side| (side.title.as_str(), side.variant.what_if.as_deref()));
            for mut row in Table::from_differences(self.document, sides).rows {
                row.insert(0, run.title.clone());
                rows.push(row);
            }
        }
        Table::new(&["Run", "Setting", &first.title, "Changed to"], rows)
    }

    /// Each run's summary after its title, as the tables of [`Table`] take them.
    pub fn titled_runs(&self) -> Vec<TitledRun<'_>> {
        let runs = self.runs.iter();
        runs.map(|run| (run.title.as_str(), run.summary)).collect()
    }

    /// A row for each `expect` entry of each run.
    pub fn checks(&self) -> Table {
        let mut rows = Vec::new();
        for run in &self.runs {
            for check in &run.summary.checks {
                let result = if check.passed { "pass" } else { "FAIL" };
                rows.push(vec![
                    run.title.clone(),
                    check.name.clone(),
                    result.into(),
                    check.evidence.clone(),
                ]);
            }
        }
        Table::new(&["Run", "Check", "Result", "Evidence"], rows)
    }

    /// A sentence for each run that a limit cut short, since its figures would mislead.
    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for run in &self.runs {
            if let Some(notice) = &run.summary.stop_notice {
                warnings.push(format!("{}: {notice}", run.title));
            }
        }
        if let Some(shortfall) = self.sweep.and_then(SweepResults::incomplete_notice) {
            warnings.push(shortfall);
        }
        warnings
    }

    pub(super) fn assumptions(&self) -> Vec<String> {
        assumptions(&self.scenario)
    }
}

fn outcome_row(run: &ReportedRun) -> Vec<String> {
    let summary = run.summary;
    let total = |measure| summary.total(measure).map(grouped).unwrap_or_default();
    vec![
        run.title.clone(),
        summary.findings_in_brief(),
        total(Measure::WorkFinished),
        total(Measure::TasksWaiting),
        NumberFormat::InWords.fraction(summary.scores.utilisation),
        fairness_in_words(summary.scores.fairness),
        summary.digest.clone(),
    ]
}
