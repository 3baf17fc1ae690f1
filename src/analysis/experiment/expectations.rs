//! Checks a scenario's `expect` entries against its runs.
//!
//! Most checks need one run. One that compares, or that must hold over several seeds, needs *side
//! runs* too, which [`Checks`] makes once the main run has ended.

use std::collections::VecDeque;
use std::rc::Rc;

use super::parallel;
use super::verdict::{NoValue, Reading, Readings, Verdict};
use crate::analysis::observe::ledger::{Ledger, LedgerObserver};
use crate::analysis::observe::probe::Probe;
use crate::engine::{Moment, RunStatus, Simulation};
use crate::scenario::questions::Expectation;
use crate::scenario::settings::{RunSettings, tables};
use crate::scenario::{Document, Path, Problems, Scenario};
use crate::units::{Duration, Time, distinct};

/// Checks every expectation in the document, with `assignments` applied as `--set` applies them.
///
/// The verdicts on one what-if come together.
pub fn verify_expectations(
    document: &Document,
    assignments: &[String],
) -> Result<Vec<Verdict>, Problems> {
    let expectations = document.scenario(None, assignments)?.expectations;
    let what_ifs = distinct(expectations.iter().map(|entry| entry.what_if.as_deref()));
    let results = parallel::map(what_ifs, |what_if| {
        verify_what_if(document, what_if, assignments)
    });
    let mut verdicts = Vec::new();
    for result in results {
        verdicts.extend(result?);
    }
    Ok(verdicts)
}

fn verify_what_if(
    document: &Document,
    what_if: Option<&str>,
    assignments: &[String],
) -> Result<Vec<Verdict>, Problems> {
    let scenario = document.scenario(what_if, assignments)?;
    let mut checks = Checks::new(&scenario, document, assignments)?;
    let mut run = BareRun::new(scenario, &checks.expectations)?;
    run.advance(u64::MAX);
    checks.probes = run.probes;
    checks.advance_side_runs(u64::MAX);
    Ok(checks.verdicts(&run.simulation))
}

/// Returns the time after which nothing can change a verdict on this scenario's what-if.
pub(super) fn last_checked_time(scenario: &Scenario) -> Time {
    last_time_of(own_expectations(scenario), scenario)
}

fn last_time_of<'a>(
    expectations: impl Iterator<Item = &'a Expectation>,
    scenario: &Scenario,
) -> Time {
    let window_ends = expectations.map(|entry| entry.measurement.to);
    let last = window_ends.map(|to| to.unwrap_or(scenario.end)).max();
    last.unwrap_or(scenario.end).min(scenario.end)
}

/// Returns the expectations on the what-if that the scenario was built for.
pub fn own_expectations(scenario: &Scenario) -> impl Iterator<Item = &Expectation> {
    let expectations = scenario.expectations.iter();
    expectations.filter(|entry| entry.what_if == scenario.what_if)
}

/// The expectations on one what-if, with all that measures them.
pub(super) struct Checks {
    expectations: Vec<Expectation>,
    /// These are in the order of the expectations, and must listen to the main run from its start.
    pub probes: Vec<Probe>,
    what_if: Option<String>,
    first_seed: u64,
    side_runs: Option<SideRuns>,
}

/// The runs that some checks need besides the main one. They are made one at a time.
struct SideRuns {
    document: Document,
    assignments: Vec<String>,
    waiting: VecDeque<RunKey>,
    current: Option<BareRun>,
    /// Each finished run, with a reading for each of the expectations that need it.
    finished: Vec<(RunKey, Vec<Reading>)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct RunKey {
    what_if: Option<String>,
    seed: u64,
}

impl Checks {
    /// Prepares the checks on the scenario's own what-if, or reports the first that cannot be made.
    /// The scenario must have been built from this document and these assignments.
    pub fn new(
        scenario: &Scenario,
        document: &Document,
        assignments: &[String],
    ) -> Result<Self, Problems> {
        let expectations: Vec<Expectation> = own_expectations(scenario).cloned().collect();
        let mut checks = Self {
            probes: probes_for(&expectations, scenario)?,
            expectations,
            what_if: scenario.what_if.clone(),
            first_seed: scenario.seed,
            side_runs: None,
        };
        let all_runs = checks
            .expectations
            .iter()
            .flat_map(|entry| runs_of(entry, scenario.seed));
        let waiting = distinct(all_runs.filter(|run| *run != checks.main_run()));
        // What is wrong with a run is wrong with it under every seed.
        for run in waiting.iter().filter(|run| run.seed == scenario.seed) {
            let other = document.scenario(run.what_if.as_deref(), assignments)?;
            probes_for(&needing(&checks.expectations, run, scenario.seed), &other)?;
        }
        checks.side_runs = (!waiting.is_empty()).then(|| SideRuns {
            document: document.clone(),
            assignments: assignments.to_vec(),
            waiting: waiting.into(),
            current: None,
            finished: Vec::new(),
        });
        Ok(checks)
    }

    /// Spends up to `budget` on the side runs.
    pub fn advance_side_runs(&mut self, mut budget: u64) -> RunStatus {
        let Some(side) = &mut self.side_runs else {
            return RunStatus::Finished;
        };
        while let Some(key) = side.waiting.front() {
            let run = side.current.get_or_insert_with(|| {
                let mut assignments = side.assignments.clone();
                assignments.push(RunSettings::SEED.assign(key.seed));
                let expectations = needing(&self.expectations, key, self.first_seed);
                let scenario = side.document.scenario(key.what_if.as_deref(), &assignments);
                scenario
                    .and_then(|scenario| BareRun::new(scenario, &expectations))
                    .expect("it was built once before")
            });
            let effort_before = run.simulation.effort();
            if run.advance(budget) == RunStatus::OutOfBudget {
                return RunStatus::OutOfBudget;
            }
            budget = budget.saturating_sub(run.simulation.effort() - effort_before);
            side.finished
                .push((key.clone(), readings(&run.probes, &run.simulation)));
            side.current = None;
            side.waiting.pop_front();
        }
        RunStatus::Finished
    }

    /// Returns a verdict on each expectation, once the main run and the side runs have ended.
    pub fn verdicts(&self, main: &Simulation) -> Vec<Verdict> {
        let of_main = readings(&self.probes, main);
        let reading = |index: usize, what_if: &Option<String>, seed| {
            let key = RunKey {
                what_if: what_if.clone(),
                seed,
            };
            if key == self.main_run() {
                return of_main[index].clone();
            }
            let mut finished = self.side_runs.iter().flat_map(|side| &side.finished);
            let (_, of_side) = finished
                .find(|(run, _)| *run == key)
                .expect("the side runs have ended");
            of_side[needing(&self.expectations[..index], &key, self.first_seed).len()].clone()
        };
        let mut verdicts = Vec::new();
        for (index, expectation) in self.expectations.iter().enumerate() {
            let by_seed = seeds_of(expectation, self.first_seed).map(|seed| Readings {
                seed,
                own: reading(index, &expectation.what_if, seed),
                reference: expectation
                    .reference
                    .as_ref()
                    .map(|other| reading(index, &other.what_if, seed)),
            });
            verdicts.push(Verdict {
                expectation: expectation.clone(),
                by_seed: by_seed.collect(),
            });
        }
        verdicts
    }

    fn main_run(&self) -> RunKey {
        RunKey {
            what_if: self.what_if.clone(),
            seed: self.first_seed,
        }
    }
}

fn seeds_of(expectation: &Expectation, first_seed: u64) -> impl Iterator<Item = u64> {
    (0..expectation.seeds).map(move |offset| first_seed.wrapping_add(offset))
}

/// Every run that an expectation needs. A comparison is always between runs of the same seed.
fn runs_of(expectation: &Expectation, first_seed: u64) -> impl Iterator<Item = RunKey> {
    let reference = expectation.reference.iter().map(|other| &other.what_if);
    let what_ifs = reference.chain([&expectation.what_if]);
    what_ifs.flat_map(move |what_if| {
        seeds_of(expectation, first_seed).map(|seed| RunKey {
            what_if: what_if.clone(),
            seed,
        })
    })
}

fn needing(expectations: &[Expectation], key: &RunKey, first_seed: u64) -> Vec<Expectation> {
    let needs = |entry: &&Expectation| runs_of(entry, first_seed).any(|run| run == *key);
    expectations.iter().filter(needs).cloned().collect()
}

/// A run that goes only as far as some checks need, with no observers but their probes.
struct BareRun {
    simulation: Simulation,
    ledger: Ledger,
    probes: Vec<Probe>,
    end: Time,
}

impl BareRun {
    fn new(scenario: Scenario, expectations: &[Expectation]) -> Result<Self, Problems> {
        Ok(Self {
            probes: probes_for(expectations, &scenario)?,
            end: last_time_of(expectations.iter(), &scenario),
            simulation: Simulation::new(scenario.config.clone()),
            ledger: Ledger::new(Rc::new(scenario)),
        })
    }

    fn advance(&mut self, budget: u64) -> RunStatus {
        let mut observer = LedgerObserver::new(&mut self.ledger, &mut self.probes);
        let status = self
            .simulation
            .run_towards(Moment::after(self.end), budget, &mut observer);
        if status == RunStatus::Finished && self.simulation.stopped_by().is_none() {
            // A probe has its value only when time has passed the end of its window.
            observer.advance(self.end + Duration::from_nanos(1));
        }
        status
    }
}

fn readings(probes: &[Probe], simulation: &Simulation) -> Vec<Reading> {
    let why_missing = match simulation.stopped_by() {
        Some(limit) if limit.is_error() => NoValue::Error(limit.explain(simulation.config())),
        Some(limit) if limit.awaits_player() => NoValue::AwaitsPlayer,
        Some(_) => NoValue::StoppedEarly,
        None => NoValue::NoSample,
    };
    probes
        .iter()
        .map(|probe| probe.value().ok_or_else(|| why_missing.clone()))
        .collect()
}

/// An error is placed at the expectation's entry in the file.
fn probes_for(expectations: &[Expectation], scenario: &Scenario) -> Result<Vec<Probe>, Problems> {
    let probe_for = |expectation: &Expectation| {
        Probe::new(&expectation.measurement, scenario).map_err(|error| {
            let path = Path::new(&[tables::EXPECT.name, &expectation.name, error.key()]);
            let mut problems = Problems::default();
            problems.error(expectation.span, &path, error.to_string());
            problems
        })
    };
    expectations.iter().map(probe_for).collect()
}
