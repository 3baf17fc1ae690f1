//! Checks a scenario's `expect` entries against its runs.

use std::rc::Rc;

use crate::analysis::experiment::parallel;
use crate::analysis::observe::ledger::{Ledger, LedgerObserver};
use crate::analysis::observe::probe::Probe;
use crate::engine::{Moment, Simulation};
use crate::scenario::questions::Expectation;
use crate::scenario::settings::tables;
use crate::scenario::{Document, Path, Problems, Scenario};
use crate::units::text::decimal;
use crate::units::{Duration, Time, distinct};

/// An expectation, with what was measured for it.
pub struct Verdict {
    pub expectation: Expectation,
    pub value: Result<f64, NoValue>,
}

/// Why an expectation's measure has no value. The expectation then fails.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NoValue {
    #[error("the run stopped early, at a limit")]
    StoppedEarly,
    #[error("nothing of the kind happened in the window")]
    NoSample,
}

impl Verdict {
    /// Returns whether there is a value, and it is within all of the expectation's bounds.
    pub fn passed(&self) -> bool {
        let Ok(value) = self.value else {
            return false;
        };
        let expected = &self.expectation;
        let is_close_to = |wanted: f64| (value - wanted).abs() <= expected.tolerance;
        expected.equals.is_none_or(is_close_to)
            && expected.at_least.is_none_or(|min| value >= min)
            && expected.at_most.is_none_or(|max| value <= max)
    }

    /// Returns words such as `offers of frameworks.a is 3, expected at least 5`.
    pub fn evidence(&self) -> String {
        let expected = &self.expectation;
        let mut bounds = Vec::new();
        if let Some(wanted) = expected.equals {
            bounds.push(wanted.to_string());
        }
        if let Some(min) = expected.at_least {
            bounds.push(format!("at least {min}"));
        }
        if let Some(max) = expected.at_most {
            bounds.push(format!("at most {max}"));
        }
        let found = match self.value {
            Ok(value) => format!("is {}", decimal(value, 4)),
            Err(why) => format!("has no value ({why})"),
        };
        let bounds = bounds.join(" and ");
        format!("{} {found}, expected {bounds}", expected.measurement)
    }
}

/// Checks every expectation in the document, with `assignments` applied as `--set` applies them.
///
/// Each what-if that an expectation names is run once, and its verdicts come together.
pub fn verify_expectations(
    document: &Document,
    assignments: &[String],
) -> Result<Vec<Verdict>, Problems> {
    let expectations = document.scenario(None, assignments)?.expectations;
    let what_ifs = distinct(expectations.iter().map(|entry| entry.what_if.as_deref()));
    let results = parallel::map(what_ifs, |what_if| {
        verify_run(document.scenario(what_if, assignments)?)
    });
    let mut verdicts = Vec::new();
    for result in results {
        verdicts.extend(result?);
    }
    Ok(verdicts)
}

/// Runs a scenario only as far as its checks need, and with no observers but their probes.
fn verify_run(scenario: Scenario) -> Result<Vec<Verdict>, Problems> {
    let mut checks = Checks::new(&scenario)?;
    let end = last_checked_time(&scenario);
    let mut simulation = Simulation::new(scenario.config.clone());
    let mut ledger = Ledger::new(Rc::new(scenario));
    let mut observer = LedgerObserver::new(&mut ledger, &mut checks.probes);
    simulation.run_until(Moment::after(end), &mut observer);
    if simulation.stopped_by().is_none() {
        // A probe has its value only when time has passed the end of its window.
        observer.advance(end + Duration::from_nanos(1));
    }
    Ok(checks.verdicts(&simulation))
}

/// Returns the time after which nothing can change a verdict on this scenario's what-if.
pub(super) fn last_checked_time(scenario: &Scenario) -> Time {
    let window_ends = own_expectations(scenario).map(|entry| entry.measurement.to);
    let last = window_ends.map(|to| to.unwrap_or(scenario.end)).max();
    last.unwrap_or(scenario.end).min(scenario.end)
}

/// Returns the expectations on the what-if that the scenario was built for.
fn own_expectations(scenario: &Scenario) -> impl Iterator<Item = &Expectation> {
    let expectations = scenario.expectations.iter();
    expectations.filter(|entry| entry.what_if == scenario.what_if)
}

/// The expectations on one run, each with the probe that measures it.
pub(super) struct Checks {
    expectations: Vec<Expectation>,
    /// These are in the order of the expectations, and must listen to the run from its start.
    pub probes: Vec<Probe>,
}

impl Checks {
    /// Prepares the checks on the scenario's own what-if, or reports the first that cannot be made.
    pub fn new(scenario: &Scenario) -> Result<Self, Problems> {
        let mut expectations = Vec::new();
        let mut probes = Vec::new();
        for expectation in own_expectations(scenario) {
            probes.push(probe_for(expectation, scenario)?);
            expectations.push(expectation.clone());
        }
        Ok(Self {
            expectations,
            probes,
        })
    }

    /// Returns a verdict on each expectation, once `simulation` has gone as far as it will.
    pub fn verdicts(&self, simulation: &Simulation) -> Vec<Verdict> {
        let why_missing = match simulation.stopped_by() {
            Some(_) => NoValue::StoppedEarly,
            None => NoValue::NoSample,
        };
        let mut verdicts = Vec::new();
        for (expectation, probe) in self.expectations.iter().zip(&self.probes) {
            verdicts.push(Verdict {
                expectation: expectation.clone(),
                value: probe.value().ok_or(why_missing),
            });
        }
        verdicts
    }
}

/// An error is placed at the expectation's entry in the file.
fn probe_for(expectation: &Expectation, scenario: &Scenario) -> Result<Probe, Problems> {
    Probe::new(&expectation.measurement, scenario).map_err(|error| {
        let path = Path::new(&[tables::EXPECT.name, &expectation.name, error.key()]);
        let mut problems = Problems::default();
        problems.error(expectation.span, &path, error.to_string());
        problems
    })
}
