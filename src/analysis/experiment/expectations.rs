//! Verifies a scenario's `expect` entries.

use std::rc::Rc;

use crate::analysis::observe::ledger::{Ledger, LedgerObserver};
use crate::analysis::observe::probe::Probe;
use crate::engine::{Moment, Simulation};
use crate::scenario::questions::Expectation;
use crate::scenario::{Document, Path, Problems, Scenario};
use crate::units::text::decimal;
use crate::units::{Duration, Time, distinct};

pub struct Verdict {
    pub expectation: Expectation,
    /// Or why there is none.
    pub value: Result<f64, &'static str>,
}

impl Verdict {
    pub fn passed(&self) -> bool {
        let Expectation {
            equals,
            tolerance,
            at_least,
            at_most,
            ..
        } = self.expectation;
        self.value.is_ok_and(|value| {
            equals.is_none_or(|wanted| (value - wanted).abs() <= tolerance)
                && at_least.is_none_or(|least| value >= least)
                && at_most.is_none_or(|most| value <= most)
        })
    }

    /// `offers of frameworks.a is 3, expected at least 5`.
    pub fn evidence(&self) -> String {
        let expectation = &self.expectation;
        let bounds = [
            ("", expectation.equals),
            ("at least ", expectation.at_least),
            ("at most ", expectation.at_most),
        ];
        let bounds: Vec<_> = bounds
            .iter()
            .filter_map(|(words, bound)| bound.map(|bound| format!("{words}{bound}")))
            .collect();
        let value = self.value.map_or_else(
            |why| format!("has no value ({why})"),
            |value| format!("is {}", decimal(value, 4)),
        );
        format!(
            "{} {value}, expected {}",
            expectation.measured,
            bounds.join(" and ")
        )
    }
}

/// Runs each what-if that an expectation names, once.
pub fn verify(document: &Document, assignments: &[String]) -> Result<Vec<Verdict>, Problems> {
    let expectations = document.scenario(None, assignments)?.expectations;
    let what_ifs = distinct(
        expectations
            .iter()
            .map(|expectation| expectation.what_if.as_deref()),
    );
    let run = |what_if| {
        let scenario = Rc::new(document.scenario(what_if, assignments)?);
        let mut checks = Checks::new(&scenario)?;
        let end = last_checked(&scenario);
        let (mut simulation, mut ledger) = (
            Simulation::new(scenario.config.clone()),
            Ledger::new(scenario),
        );
        let mut keeping = LedgerObserver(&mut ledger, &mut checks.probes);
        if simulation.run_to(Moment::after(end), u64::MAX, &mut keeping)
            && simulation.stopped_by().is_none()
        {
            keeping.advance(end + Duration::from_nanos(1));
        }
        Ok(checks.verdicts(&simulation))
    };
    let verdicts: Result<Vec<_>, Problems> =
        crate::analysis::experiment::parallel::map(what_ifs.into_iter().collect(), run)
            .into_iter()
            .collect();
    Ok(verdicts?.into_iter().flatten().collect())
}

/// Nothing after this can change a verdict.
pub fn last_checked(scenario: &Scenario) -> Time {
    let own = scenario
        .expectations
        .iter()
        .filter(|own| own.what_if == scenario.what_if);
    own.map(|own| own.measured.to.unwrap_or(scenario.end))
        .max()
        .unwrap_or(scenario.end)
        .min(scenario.end)
}

/// The expectations on a scenario's own what-if, each with its probe.
pub struct Checks {
    expectations: Vec<Expectation>,
    pub probes: Vec<Probe>,
}

impl Checks {
    pub fn new(scenario: &Scenario) -> Result<Self, Problems> {
        let expectations: Vec<_> = scenario
            .expectations
            .iter()
            .filter(|own| own.what_if == scenario.what_if)
            .cloned()
            .collect();
        Ok(Self {
            probes: expectations
                .iter()
                .map(|own| probe(own, scenario))
                .collect::<Result<_, _>>()?,
            expectations,
        })
    }

    pub fn verdicts(&self, simulation: &Simulation) -> Vec<Verdict> {
        let missing = if simulation.stopped_by().is_some() {
            "the run stopped early, at a limit"
        } else {
            "nothing of the kind happened in the window"
        };
        let verdict = |(expectation, probe): (&Expectation, &Probe)| Verdict {
            expectation: expectation.clone(),
            value: probe.value().ok_or(missing),
        };
        self.expectations
            .iter()
            .zip(&self.probes)
            .map(verdict)
            .collect()
    }
}

fn probe(expectation: &Expectation, scenario: &Scenario) -> Result<Probe, Problems> {
    Probe::new(&expectation.measured, scenario).map_err(|(key, message)| {
        let mut problems = Problems::default();
        problems.error(
            expectation.place,
            &Path::new(&["expect", &expectation.name, key]),
            message,
        );
        problems
    })
}
