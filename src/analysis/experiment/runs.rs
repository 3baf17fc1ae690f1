//! The trials that a long question has asked for, and those that it has been given.
//!
//! Which trial a search needs next depends on the last. It is still written as a plain function,
//! which asks [`Runs`] for each summary and returns early if one is missing. The caller then runs
//! what is [wanted](Runs::take_wanted), on threads or on workers, and calls the function again.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::trial::{Checking, RunSummary, Variant};
use crate::scenario::settings::tables;
use crate::scenario::{Document, Problem, Scenario, differences};
use crate::units::text::join;

/// Building a scenario takes time and keeping one takes memory, so only a few are kept.
const MAX_SCENARIOS_KEPT: usize = 12;

/// A trial's summary, or why it could not be run.
pub type TrialResult = Result<Rc<RunSummary>, String>;

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Unanswered {
    /// It needs trials that have not been run.
    Pending,
    /// It cannot be answered, for this reason.
    Refused(String),
}

impl From<String> for Unanswered {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

/// How many trials a question has had, and how many more it knows that it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub done: usize,
    pub wanted: usize,
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            done: self.done + other.done,
            wanted: self.wanted + other.wanted,
        }
    }
}

/// The results of trials of one document.
pub struct Runs {
    document: Rc<Document>,
    results: BTreeMap<Variant, Kept>,
    scenarios: Vec<(Variant, Rc<Scenario>)>,
    /// What has been asked for and was missing, in the order of asking.
    wanted: Vec<Variant>,
    is_wanted: BTreeSet<Variant>,
    /// This rises at each [`take_wanted`](Self::take_wanted).
    round: u64,
    used_this_round: usize,
}

struct Kept {
    result: TrialResult,
    last_round_used: Option<u64>,
}

impl Runs {
    pub fn new(document: Rc<Document>) -> Self {
        Self {
            document,
            results: BTreeMap::new(),
            scenarios: Vec::new(),
            wanted: Vec::new(),
            is_wanted: BTreeSet::new(),
            round: 0,
            used_this_round: 0,
        }
    }

    pub fn document(&self) -> Rc<Document> {
        self.document.clone()
    }

    /// Moves on to an edited document, and keeps the results that the edit cannot have changed.
    pub fn follow_edit(&mut self, edited: Rc<Document>) {
        let old = mem::replace(&mut self.document, edited);
        let new = &self.document;
        let mut is_unchanged: BTreeMap<Option<String>, bool> = BTreeMap::new();
        for what_if in old
            .draft()
            .what_ifs()
            .into_iter()
            .map(|own| Some(own.name))
            .chain([None])
        {
            let name = what_if.as_deref();
            let exists = new.descends_from(name, None);
            let is_same =
                exists && differences(&old.resolved(name), &new.resolved(name)).is_empty();
            is_unchanged.insert(what_if, is_same);
        }
        let checks_of = |document: &Document| {
            let checks = document.resolved(None).remove(tables::EXPECT.name);
            checks.map(|checks| checks.to_toml().to_string())
        };
        // A check may compare its run with that of any other what-if.
        let are_checks_same =
            checks_of(&old) == checks_of(new) && is_unchanged.values().all(|same| *same);
        self.results.retain(|variant, kept| {
            // The message of a failure may give a line of the file.
            let has_ended_well = kept
                .result
                .as_ref()
                .is_ok_and(|run| run.stop_notice.is_none());
            let is_same_run = is_unchanged.get(&variant.what_if) == Some(&true);
            has_ended_well && is_same_run && (are_checks_same || variant.checking == Checking::Off)
        });
        self.scenarios.clear();
    }

    /// Builds the scenario of a variant.
    pub fn scenario(&mut self, variant: &Variant) -> Result<Rc<Scenario>, String> {
        let is_same = |own: &Variant| {
            own.what_if == variant.what_if && own.assignments == variant.assignments
        };
        if let Some((_, scenario)) = self.scenarios.iter().find(|(own, _)| is_same(own)) {
            return Ok(scenario.clone());
        }
        let built = self
            .document
            .scenario(variant.what_if.as_deref(), &variant.assignments);
        let scenario =
            Rc::new(built.map_err(|problems| join(problems.errors().map(Problem::describe), " "))?);
        if self.scenarios.len() == MAX_SCENARIOS_KEPT {
            self.scenarios.remove(0);
        }
        self.scenarios.push((variant.clone(), scenario.clone()));
        Ok(scenario)
    }

    /// The result of a trial. If it has not been run, it is now wanted.
    pub fn result(&mut self, variant: &Variant) -> Result<TrialResult, Unanswered> {
        let Some(kept) = self.results.get_mut(variant) else {
            if self.is_wanted.insert(variant.clone()) {
                self.wanted.push(variant.clone());
            }
            return Err(Unanswered::Pending);
        };
        if kept.last_round_used.replace(self.round) != Some(self.round) {
            self.used_this_round += 1;
        }
        Ok(kept.result.clone())
    }

    /// The summary of a trial that must run to its end for the question to have an answer.
    pub fn summary(&mut self, variant: &Variant) -> Result<Rc<RunSummary>, Unanswered> {
        let summary = self.result(variant)??;
        match &summary.stop_notice {
            Some(notice) => Err(notice.clone().into()),
            None => Ok(summary),
        }
    }

    /// Whether a trial has been missing in this round.
    pub fn wants_more(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// Ends a round of asking. Returns the trials that were missing, and the round's tally.
    pub fn take_wanted(&mut self) -> (Vec<Variant>, Tally) {
        self.round += 1;
        self.is_wanted.clear();
        let tally = Tally {
            done: mem::take(&mut self.used_this_round),
            wanted: self.wanted.len(),
        };
        (mem::take(&mut self.wanted), tally)
    }

    pub fn record(&mut self, variant: Variant, result: Result<RunSummary, String>) {
        let kept = Kept {
            result: result.map(Rc::new),
            last_round_used: None,
        };
        self.results.insert(variant, kept);
    }
}

/// Collects results as `collect` does, but goes through all of them first. Every trial that they
/// lack is then wanted at once, and those can be run side by side.
pub fn gather<T>(
    results: impl IntoIterator<Item = Result<T, Unanswered>>,
) -> Result<Vec<T>, Unanswered> {
    let mut values = Vec::new();
    let mut first_failure = None;
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(failure) => first_failure = first_failure.or(Some(failure)),
        }
    }
    first_failure.map_or(Ok(values), Err)
}
