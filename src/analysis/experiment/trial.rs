//! One variant of a scenario, run only for its summary. Remedies, checks, sweeps and reports are made of these.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::analysis::Finding;
use crate::analysis::experiment::expectations::{Checks, last_checked};
use crate::analysis::observe::measures::{Subjects, rise};
use crate::analysis::observe::probe::Probe;
use crate::analysis::observe::scores::Scores;
use crate::analysis::plots::PlotData;
use crate::analysis::plots::plotter::Plotter;
use crate::analysis::timeline::outcome::Recorder;
use crate::scenario::questions::Measurement;
use crate::scenario::{Document, Measure, MeasureKind, Plot, Problem};
use crate::units::Time;
use crate::units::text::{counted, join};

/// What every summary has of the whole run, or of its end.
pub const TOTALS: [Measure; 7] = [
    Measure::Offers,
    Measure::TasksLaunched,
    Measure::TasksRunning,
    Measure::TasksFinished,
    Measure::TasksLost,
    Measure::TasksWaiting,
    Measure::WorkFinished,
];

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Variant {
    pub what_if: Option<String>,
    pub assignments: Vec<String>,
    /// Whether the expectations on its what-if are verified too.
    pub with_checks: bool,
    pub measured: Option<Measurement>,
    pub plots: Vec<Plot>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub digest: String,
    pub events: u64,
    /// Why a limit stopped it early.
    pub stop_notice: Option<String>,
    pub findings: Vec<Finding>,
    pub scores: Scores,
    pub totals: [f64; TOTALS.len()],
    /// These three are there if the variant asked for them.
    pub checks: Vec<CheckResult>,
    pub measured: Option<f64>,
    pub plots: Option<Box<PlotData>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub name: String,
    pub passed: bool,
    pub evidence: String,
}

impl Summary {
    /// A full cluster is no finding, but it must not pass for a run in which all went well.
    pub fn still_waiting(&self) -> Option<String> {
        let (_, waiting) = TOTALS
            .into_iter()
            .zip(self.totals)
            .find(|(measure, _)| *measure == Measure::TasksWaiting)?;
        (waiting > 0.0).then(|| {
            format!(
                "It ends with {} still waiting.",
                counted(waiting as u64, "task")
            )
        })
    }
}

impl Recorder {
    pub fn summary(&self) -> Summary {
        let (ledger, all) = (&self.ledger, Subjects::all(&self.ledger.scenario));
        let total = |measure: Measure| {
            if measure.nature() == MeasureKind::Count {
                rise(measure, &[], &all.counters(measure, ledger))
            } else {
                all.level(measure, ledger)
            }
        };
        Summary {
            digest: self.digest(),
            events: self.simulation.events(),
            stop_notice: self.stop_notice(),
            findings: self.findings(),
            scores: self.scores(),
            totals: TOTALS.map(total),
            ..Summary::default()
        }
    }
}

/// The probe and the plotter are lists of at most one.
pub struct Trial {
    run: Recorder,
    checks: Checks,
    probe: Vec<Probe>,
    plotter: Vec<Plotter>,
    plots: Vec<Plot>,
}

impl Trial {
    pub fn new(document: &Document, variant: &Variant) -> Result<Self, String> {
        let mut scenario = document
            .scenario(variant.what_if.as_deref(), &variant.assignments)
            .map_err(|problems| join(problems.errors().map(Problem::describe), "\n"))?;
        scenario.expectations.retain(|_| variant.with_checks);
        if variant.with_checks && variant.plots.is_empty() {
            let end = last_checked(&scenario);
            Rc::make_mut(&mut scenario.config).end = end;
        }
        let probe = variant
            .measured
            .iter()
            .map(|measured| Probe::new(measured, &scenario).map_err(|(_, why)| why));
        Ok(Self {
            checks: Checks::new(&scenario).map_err(|problems| problems.to_string())?,
            probe: probe.collect::<Result<_, _>>()?,
            plotter: Vec::from_iter(
                (!variant.plots.is_empty())
                    .then(|| Plotter::new(&scenario, Time::ZERO, scenario.end, "")),
            ),
            plots: variant.plots.clone(),
            run: Recorder::new(Rc::new(scenario)),
        })
    }

    /// Gives the summary once the run has ended.
    pub fn advance(&mut self, budget: u64) -> Option<Summary> {
        self.run
            .advance(
                budget,
                &mut (
                    &mut self.checks.probes,
                    &mut (&mut self.probe, &mut self.plotter),
                ),
                &mut (),
            )
            .then(|| {
                let checks =
                    self.checks
                        .verdicts(&self.run.simulation)
                        .into_iter()
                        .map(|verdict| CheckResult {
                            passed: verdict.passed(),
                            evidence: verdict.evidence(),
                            name: verdict.expectation.name,
                        });
                Summary {
                    checks: checks.collect(),
                    measured: self.probe.first().and_then(Probe::value),
                    plots: self.plotter.first().map(|plotter| {
                        Box::new(plotter.data(&self.plots, &self.run.ledger.scenario))
                    }),
                    ..self.run.summary()
                }
            })
    }

    pub fn run(document: &Document, variant: &Variant) -> Result<Summary, String> {
        Ok(Self::new(document, variant)?
            .advance(u64::MAX)
            .expect("no run has that many events"))
    }
}
