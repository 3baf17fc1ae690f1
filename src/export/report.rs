//! What a design review is handed, whatever its format.

use super::assumptions::assumptions;
use crate::analysis::experiment::sweep::Results;
use crate::analysis::experiment::table::{Figures, Table};
use crate::analysis::experiment::trial::{Summary, Variant};
use crate::scenario::{Document, Plot, Scenario};
use crate::units::text::{decimal, grouped, join, percent};

pub struct Report<'a> {
    pub(super) scenario: Scenario,
    document: &'a Document,
    /// The others are set against the first.
    pub(super) runs: Vec<Run<'a>>,
    pub(super) sweep: Option<&'a Results>,
    pub(super) link: String,
}

pub(super) struct Run<'a> {
    pub title: String,
    pub variant: &'a Variant,
    pub summary: &'a Summary,
}

impl<'a> Report<'a> {
    pub const USUAL_PLOTS: [Plot; 3] = [Plot::Offers, Plot::Shares, Plot::Resources];

    /// A run for a report. The sequence diagram is of one moment, so it has no place there.
    pub fn variant(what_if: Option<String>, plots: &[Plot]) -> Variant {
        let mut plots =
            Vec::from_iter(plots.iter().copied().filter(|plot| *plot != Plot::Sequence));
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

    /// There must be at least one run.
    pub fn new(
        document: &'a Document,
        runs: Vec<(&'a Variant, &'a Summary)>,
        sweep: Option<&'a Results>,
        link: String,
    ) -> Self {
        let scenario = document
            .scenario(runs[0].0.what_if.as_deref(), &[])
            .expect("it has been run");
        let runs = runs
            .into_iter()
            .map(|(variant, summary)| Run {
                title: document.title_of(variant.what_if.as_deref()),
                variant,
                summary,
            })
            .collect();
        Self {
            scenario,
            document,
            runs,
            sweep,
            link,
        }
    }

    pub fn outcomes(&self) -> Table {
        let rows = self.runs.iter().map(|Run { title, summary, .. }| {
            let kinds = if summary.findings.is_empty() {
                "none".into()
            } else {
                join(
                    summary.findings.iter().map(|finding| finding.kind.name()),
                    ", ",
                )
            };
            let [.., waiting, finished] = summary.totals.map(grouped);
            vec![
                title.clone(),
                kinds,
                finished,
                waiting,
                percent(summary.scores.utilisation),
                decimal(summary.scores.fairness, 2),
                summary.digest.clone(),
            ]
        });
        Table::new(
            &[
                "Run",
                "Findings",
                "Work finished",
                "Still waiting",
                "Use of the fullest resource",
                "Fairness",
                "Digest",
            ],
            rows,
        )
    }

    pub fn differences(&self) -> Table {
        let side = |run: &'_ Run| (run.title.clone(), run.variant.what_if.clone());
        let rows = self.runs[1..].iter().flat_map(|run| {
            let sides = [side(&self.runs[0]), side(run)];
            let rows = Table::of_differences(
                self.document,
                sides
                    .each_ref()
                    .map(|(title, what_if)| (&**title, what_if.as_deref())),
            )
            .rows;
            rows.into_iter()
                .map(|row| [vec![run.title.clone()], row].concat())
        });
        Table::new(&["Run", "Setting", &self.runs[0].title, "Changed to"], rows)
    }

    pub fn scores(&self, figures: Figures) -> Table {
        Table::of_scores(
            &Vec::from_iter(
                self.runs
                    .iter()
                    .map(|run| (&*run.title, &run.summary.scores)),
            ),
            figures,
        )
    }

    pub fn findings(&self) -> Table {
        Table::of_findings(&Vec::from_iter(
            self.runs
                .iter()
                .map(|run| (&*run.title, &run.summary.findings[..])),
        ))
    }

    pub fn checks(&self) -> Table {
        let rows = self.runs.iter().flat_map(|run| {
            run.summary.checks.iter().map(|check| {
                vec![
                    run.title.clone(),
                    check.name.clone(),
                    if check.passed { "pass" } else { "FAIL" }.into(),
                    check.evidence.clone(),
                ]
            })
        });
        Table::new(&["Run", "Check", "Result", "Evidence"], rows)
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        self.runs
            .iter()
            .filter_map(|run| {
                Some(format!(
                    "{}: {}",
                    run.title,
                    run.summary.stop_notice.as_ref()?
                ))
            })
            .chain(self.sweep.and_then(Results::shortfall))
            .collect()
    }

    pub(super) fn assumptions(&self) -> Vec<String> {
        assumptions(&self.scenario)
    }
}
