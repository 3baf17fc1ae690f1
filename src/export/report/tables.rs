//! The tables of a report's runs, which can also be saved as CSV.

use super::{Report, ShownRun};
use crate::analysis::experiment::table::{NumberFormat, Table, TitledRun, fairness_in_words};
use crate::scenario::Measure;
use crate::units::text::grouped;

impl Report {
    /// Every table that has rows, under its title. Figures are left bare, for a spreadsheet.
    pub fn tables(&self) -> Vec<(String, Table)> {
        let runs = self.titled_runs();
        let format = NumberFormat::Bare;
        let of_all_runs = [
            ("Outcome", self.outcomes(format)),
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
    pub(super) fn outcomes(&self, format: NumberFormat) -> Table {
        let head = [
            "Run",
            "Findings",
            "Work finished",
            "Still waiting",
            "Use of the fullest resource",
            "Fairness",
            "Digest",
        ];
        let rows = self.runs.iter().map(|run| outcome_row(run, format));
        Table::new(&head, rows)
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

fn outcome_row(run: &ShownRun, format: NumberFormat) -> Vec<String> {
    let summary = &run.summary;
    let total = |measure| match summary.total(measure) {
        Some(total) => format.count(total as u64),
        None => format.blank(),
    };
    let fairness = match format {
        NumberFormat::InWords => fairness_in_words(summary.scores.fairness),
        NumberFormat::Bare => format.fraction(summary.scores.fairness),
    };
    vec![
        run.title.clone(),
        summary.findings_in_brief(),
        total(Measure::WorkFinished),
        total(Measure::TasksWaiting),
        format.fraction(summary.scores.utilisation),
        fairness,
        summary.digest.clone(),
    ]
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use crate::analysis::experiment::runs::Runs;
    use crate::analysis::experiment::trial::Trial;
    use crate::export::{Report, ReportRequest};
    use crate::scenario::Document;

    fn report_of(text: &str) -> Report {
        let Ok(document) = Document::parse(text) else {
            panic!("the scenario is not valid");
        };
        let document = Rc::new(document);
        let request = ReportRequest {
            what_ifs: vec![None],
            sweep: None,
            base: String::new(),
        };
        let mut runs = Runs::new(document.clone());
        loop {
            if let Ok(report) = Report::new(&request, &mut runs) {
                return report;
            }
            let (wanted, _) = runs.take_wanted();
            assert!(!wanted.is_empty(), "the report was refused");
            for variant in wanted {
                let result = Trial::run(&document, &variant);
                runs.record(variant, result);
            }
        }
    }

    #[test]
    fn the_outcome_is_saved_with_bare_numbers() {
        // One task takes 2 of the 3 CPUs, and the other 1,024 wait.
        let report = report_of(
            "duration = '10mins'
            agents.a.resources = 'cpus:3;mem:8GB'
            [frameworks.f]
            kind = 'custom'
            work.w = { tasks = 1025, resources = 'cpus:2', duration = 'forever' }",
        );
        let tables = report.tables();
        let (title, table) = &tables[0];
        assert_eq!(title, "Outcome");
        let row = &table.rows[0];
        assert_eq!(row[3], "1024");
        let utilisation: f64 = row[4].parse().unwrap();
        assert!((utilisation - 2.0 / 3.0).abs() < 0.01, "{utilisation}");
    }
}
