//! The tables of a report's runs, which can also be saved as CSV.

use super::{Report, ShownRun};
use crate::analysis::experiment::table::{NumberFormat, Table, TitledRun, fairness_in_words};
use crate::scenario::Measure;
use crate::units::text::grouped;

impl Report {
    /// Every table that has rows, under its title. Those of services, jobs and frameworks have
    /// their numbers left bare.
    pub fn tables(&self) -> Vec<(String, Table)> {
        let runs = self.titled_runs();
        let format = NumberFormat::Bare;
        let of_all_runs = [
            ("Outcome", self.outcomes()),
            ("Settings that differ", self.differences()),
            (
                "Comparison, by service",
                Table::from_services(&runs, format),
            ),
            ("Comparison, by job", Table::from_job_entries(&runs, format)),
            (
                "Comparison, by framework",
                Table::from_scores(&runs, format),
            ),
            ("Findings", Table::from_findings(&runs)),
            ("Work that waits", Table::from_other_waits(&runs)),
            ("Checks", self.checks()),
        ];
        let mut tables = Vec::from(of_all_runs.map(|(title, table)| (title.to_owned(), table)));
        for (title, run) in runs {
            let which = match run.jobs.left_out {
                0 => "Every job".to_owned(),
                _ => format!("The first {} jobs", grouped(run.jobs.jobs.len())),
            };
            tables.push((format!("{which}, {title}"), Table::from_jobs(run)));
        }
        tables.retain(|(_, table)| !table.rows.is_empty());
        tables
    }

    /// Each run's summary after its title, as the tables of [`Table`] take them.
    pub(super) fn titled_runs(&self) -> Vec<TitledRun<'_>> {
        self.runs
            .iter()
            .map(|run| (run.title.as_str(), &*run.summary))
            .collect()
    }

    /// A row for each run, with its headline figures.
    pub(super) fn outcomes(&self) -> Table {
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
    pub(super) fn differences(&self) -> Table {
        let first = &self.runs[0];
        let mut rows = Vec::new();
        for run in &self.runs[1..] {
            let sides = [first, run].map(|side| (side.title.as_str(), side.what_if()));
            for mut row in Table::from_differences(&self.document, sides).rows {
                row.insert(0, run.title.clone());
                rows.push(row);
            }
        }
        Table::new(&["Run", "Setting", &first.title, "Changed to"], rows)
    }

    /// A row for each `expect` entry of each run.
    fn checks(&self) -> Table {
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
}

fn outcome_row(run: &ShownRun) -> Vec<String> {
    let summary = &run.summary;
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
