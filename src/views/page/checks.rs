//! A scenario's `expect` entries, which are checked in the background while its story is open.

use super::RunClient;
use crate::analysis::experiment::trial::{Checking, Variant};
use crate::scenario::questions::Expectation;
use crate::units::Order;
use crate::views::jobs::{BackgroundJob, JobPool};

/// A check is a second run, with as much memory again, so a longer run is checked only on request.
const MAX_EVENTS_CHECKED_UNASKED: u64 = 1_000_000;

/// The checks to list under the story.
#[derive(Clone, Debug, PartialEq)]
pub struct Checks {
    /// The checks that are being run, or have been.
    pub rows: Vec<Check>,
    /// How many checks the scenario has, on all its what-ifs.
    pub total: usize,
    /// Whether the run is too long to be checked unless the user asks.
    pub is_run_too_long: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub title: String,
    /// The what-if that it is about. This is given only when all what-ifs are being checked.
    pub what_if: Option<String>,
    /// This is `None` while the check is running.
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub passed: bool,
    pub evidence: String,
}

impl Checks {
    pub fn running(&self) -> usize {
        self.rows.iter().filter(|row| row.verdict.is_none()).count()
    }

    pub fn failed(&self) -> usize {
        let verdicts = self.rows.iter().filter_map(|row| row.verdict.as_ref());
        verdicts.filter(|verdict| !verdict.passed).count()
    }
}

/// Decides which expectations are checked. It has no state, since the pool keeps the results.
pub(super) struct CheckPlan<'a> {
    pub run: &'a RunClient,
    pub selected_what_if: Option<&'a str>,
    pub covers_all_what_ifs: bool,
}

impl CheckPlan<'_> {
    /// Returns one job for each what-if to check, starting with the selected one. There are none
    /// until the run on screen has ended.
    pub fn jobs(&self) -> Vec<BackgroundJob> {
        if self.run.digest().is_none() {
            return Vec::new();
        }
        let mut what_ifs: Vec<Option<&str>> = self
            .expectations()
            .map(|expectation| expectation.what_if.as_deref())
            .collect();
        what_ifs.order_by_key(|what_if| (*what_if != self.selected_what_if, *what_if));
        what_ifs.dedup();
        what_ifs.into_iter().map(check_job).collect()
    }

    pub fn results(&self, jobs: &JobPool) -> Checks {
        let rows = self
            .expectations()
            .map(|expectation| self.row(expectation, jobs));
        Checks {
            rows: rows.collect(),
            total: self.run.outline().expectations.len(),
            is_run_too_long: self.is_run_too_long(),
        }
    }

    fn expectations(&self) -> impl Iterator<Item = &Expectation> {
        let all = self.run.outline().expectations.iter();
        all.filter(|expectation| self.covers(expectation.what_if.as_deref()))
    }

    fn covers(&self, what_if: Option<&str>) -> bool {
        self.covers_all_what_ifs || (what_if == self.selected_what_if && !self.is_run_too_long())
    }

    fn is_run_too_long(&self) -> bool {
        self.run
            .status()
            .is_some_and(|status| status.summary.events > MAX_EVENTS_CHECKED_UNASKED)
    }

    fn row(&self, expectation: &Expectation, jobs: &JobPool) -> Check {
        let title = expectation.in_words();
        let what_if = if self.covers_all_what_ifs {
            expectation.what_if.clone()
        } else {
            None
        };
        Check {
            title,
            what_if,
            verdict: verdict_on(expectation, jobs),
        }
    }
}

fn check_job(what_if: Option<&str>) -> BackgroundJob {
    BackgroundJob::Trial(Variant {
        what_if: what_if.map(str::to_owned),
        checking: Checking::UntilDecided,
        ..Variant::default()
    })
}

fn verdict_on(expectation: &Expectation, jobs: &JobPool) -> Option<Verdict> {
    match jobs.summary(&check_job(expectation.what_if.as_deref()))? {
        Ok(summary) => {
            let mut checks = summary.checks.iter();
            let check = checks.find(|check| check.name == expectation.name)?;
            Some(Verdict {
                passed: check.passed,
                evidence: check.evidence.clone(),
            })
        }
        Err(reason) => Some(Verdict {
            passed: false,
            evidence: reason.clone(),
        }),
    }
}
