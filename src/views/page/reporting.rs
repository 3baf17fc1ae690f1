//! The runs behind a report. They are simulated in the background while the Export dialog is open.

use super::RunClient;
use crate::analysis::experiment::sweep::SweepResults;
use crate::analysis::experiment::trial::Variant;
use crate::export::Report;
use crate::scenario::link::Side;
use crate::scenario::{Document, Plot};
use crate::views::jobs::{BackgroundJob, JobPool};

/// The one or two runs that a report is about.
#[derive(Default)]
pub struct ReportRuns {
    variants: Vec<Variant>,
}

impl ReportRuns {
    /// Chooses the runs to report on.
    ///
    /// If the main run is being compared with a what-if, the report is of those two. Otherwise it
    /// sets the baseline against the main run's what-if, or failing that the scenario's first.
    pub(super) fn new(main: &RunClient, compared: Option<&Side>, plots: &[Plot]) -> Self {
        let mut what_ifs = match compared {
            Some(Side::WhatIf(other)) => vec![main.what_if(), Some(other.as_str())],
            Some(Side::Baseline) | None => {
                let first = main.outline().what_ifs.first();
                let first = first.map(|what_if| what_if.name.as_str());
                vec![None, main.what_if().or(first)]
            }
        };
        what_ifs.dedup();
        let variant_of = |what_if: Option<&str>| Report::variant(what_if.map(Into::into), plots);
        Self {
            variants: what_ifs.into_iter().map(variant_of).collect(),
        }
    }

    /// Returns each run's what-if, or `None` for the baseline.
    pub fn what_ifs(&self) -> impl Iterator<Item = Option<&str>> {
        self.variants
            .iter()
            .map(|variant| variant.what_if.as_deref())
    }

    pub(super) fn jobs(&self) -> Vec<BackgroundJob> {
        self.variants
            .iter()
            .cloned()
            .map(BackgroundJob::Trial)
            .collect()
    }

    /// Puts the report together, or says why one of its runs failed. Returns `None` until all of
    /// them have ended.
    ///
    /// The report links to `address`, and includes `sweep` if any run of that has finished.
    pub fn report<'a>(
        &'a self,
        document: &'a Document,
        jobs: &'a JobPool,
        sweep: Option<&'a SweepResults>,
        address: String,
    ) -> Option<Result<Report<'a>, &'a str>> {
        if self.variants.is_empty() {
            return None;
        }
        let mut results = Vec::new();
        for job in self.jobs() {
            results.push(jobs.summary(&job)?);
        }

        let mut runs = Vec::new();
        for (variant, result) in self.variants.iter().zip(results) {
            match result {
                Ok(summary) => runs.push((variant, summary)),
                Err(reason) => return Some(Err(reason)),
            }
        }
        let sweep = sweep.filter(|sweep| sweep.points.iter().any(|point| !point.runs.is_empty()));
        Some(Ok(Report::new(document, runs, sweep, address)))
    }
}
