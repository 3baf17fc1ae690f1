//! Judges a remedy, by comparing the run that had it with the run that did not.

use crate::analysis::diagnose::findings::Finding;
use crate::analysis::experiment::trial::RunSummary;
use crate::units::text::{grouped, listed, percent};

/// A relative change smaller than this is taken for noise.
const NOTICEABLE_CHANGE: f64 = 0.1;

/// A finding counts as having lasted at least this many seconds, so that it can be divided by.
const MIN_FINDING_SECONDS: f64 = 1e-9;

/// A framework is harmed if its worst wait to launch grows by this factor, and then by
/// [`HARMFUL_WAIT_MARGIN_SECONDS`] more. The margin keeps a short wait from counting.
const HARMFUL_WAIT_FACTOR: f64 = 2.0;
const HARMFUL_WAIT_MARGIN_SECONDS: f64 = 30.0;

/// How many frameworks a sentence names before it only counts the rest.
const MAX_NAMES: usize = 3;

/// What a remedy does to the finding that it was meant for. The best grade comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    Cures,
    Helps,
    NoEffect,
    Worse,
    /// The trial could not be run, or a limit stopped it early.
    Unknown,
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cures => "cures",
            Self::Helps => "helps",
            Self::NoEffect => "no effect",
            Self::Worse => "worse",
            Self::Unknown => "unknown",
        }
    }
}

/// The verdict on one remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub grade: Grade,
    /// What happened to the finding and to the work finished, as a sentence.
    pub description: String,
    /// A sentence for each other thing that got worse.
    pub harms: Vec<String>,
    /// How long the finding still lasts, added up over its subjects.
    seconds_left: f64,
}

impl Effect {
    /// Judges the trial of a remedy, `after`, against the run that had the finding, `before`.
    pub fn new(finding: &Finding, before: &RunSummary, after: &Result<RunSummary, String>) -> Self {
        let after = match after {
            Ok(after) => after,
            Err(error) => return Self::unknown(error),
        };
        if let Some(notice) = &after.stop_notice {
            return Self::unknown(notice);
        }

        let remaining = after
            .findings
            .iter()
            .find(|other| other.kind == finding.kind);
        let (grade, mut words) = grade(finding, remaining);
        let finished_before = work_finished(before);
        let finished_after = work_finished(after);
        if finished_after != finished_before {
            words += &format!(
                "; work finished goes from {} to {}",
                grouped(finished_before),
                grouped(finished_after)
            );
        }
        words.push('.');
        Self {
            grade,
            description: words,
            harms: harms(before, after),
            seconds_left: remaining.map_or(0.0, |remaining| remaining.total_seconds),
        }
    }

    fn unknown(why: &str) -> Self {
        Self {
            grade: Grade::Unknown,
            description: format!("Could not be judged. {why}"),
            harms: Vec::new(),
            seconds_left: 0.0,
        }
    }

    /// A key that sorts the best remedy first: by grade, then by harms, then by what is left of the
    /// finding.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.grade, self.harms.len(), self.seconds_left as u64)
    }
}

/// Grades by how long the finding still lasts, and gives the start of a sentence that says so.
fn grade(finding: &Finding, remaining: Option<&Finding>) -> (Grade, String) {
    let Some(remaining) = remaining else {
        return (Grade::Cures, "Clears the finding".into());
    };
    let change = remaining.total_seconds / finding.total_seconds.max(MIN_FINDING_SECONDS) - 1.0;
    if change < -NOTICEABLE_CHANGE {
        // Rounding down keeps a finding that is still there from being shortened by 100 %.
        let shorter = (-change * 100.0).floor() / 100.0;
        (Grade::Helps, format!("Shortens it by {}", percent(shorter)))
    } else if change > NOTICEABLE_CHANGE {
        let longer = (change * 100.0).round() / 100.0;
        (Grade::Worse, format!("Lengthens it by {}", percent(longer)))
    } else {
        (Grade::NoEffect, "The finding lasts as long".into())
    }
}

fn work_finished(summary: &RunSummary) -> u64 {
    summary
        .scores
        .frameworks
        .iter()
        .map(|score| score.work_finished)
        .sum()
}

/// The findings that are new, and the frameworks that finish less or wait much longer.
fn harms(before: &RunSummary, after: &RunSummary) -> Vec<String> {
    let mut harms = Vec::new();
    for finding in &after.findings {
        let is_new = before.findings.iter().all(|old| old.kind != finding.kind);
        if is_new {
            harms.push(format!("A new finding. {}.", finding.headline));
        }
    }

    let mut finish_less = Vec::new();
    let mut wait_longer = Vec::new();
    for (old, new) in before
        .scores
        .frameworks
        .iter()
        .zip(&after.scores.frameworks)
    {
        if old.name != new.name {
            continue;
        }
        let old_wait = old.worst_launch_wait().unwrap_or(0.0);
        let new_wait = new.worst_launch_wait().unwrap_or(0.0);
        if (new.work_finished as f64) < old.work_finished as f64 * (1.0 - NOTICEABLE_CHANGE) {
            finish_less.push(&old.name);
        } else if new_wait > HARMFUL_WAIT_FACTOR * old_wait + HARMFUL_WAIT_MARGIN_SECONDS {
            wait_longer.push(&old.name);
        }
    }
    if !finish_less.is_empty() {
        let names = listed(&finish_less, MAX_NAMES);
        harms.push(format!("Less work is finished by {names}."));
    }
    if !wait_longer.is_empty() {
        let names = listed(&wait_longer, MAX_NAMES);
        harms.push(format!(
            "The worst wait to launch more than doubles for {names}."
        ));
    }
    harms
}
