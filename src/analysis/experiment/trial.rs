//! Runs one variant of a scenario for its summary alone.
//!
//! Remedies, checks, sweeps and reports are all made of trials.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::expectations::{Checks, last_checked_time};
use super::verdict::Verdict;
use crate::analysis::Finding;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::diagnose::findings::LongWait;
use crate::analysis::observe::jobs::JobList;
use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::analysis::observe::measures::Definition;
use crate::analysis::observe::placement::{AgentLoad, placement};
use crate::analysis::observe::probe::Probe;
use crate::analysis::observe::scores::Scores;
use crate::analysis::observe::subjects::Subjects;
use crate::analysis::plots::PlotData;
use crate::analysis::plots::plotter::Plotter;
use crate::analysis::timeline::outcome::Recorder;
use crate::engine::RunStatus;
use crate::protocol::{Envelope, Fact};
use crate::scenario::questions::Measurement;
use crate::scenario::{Document, Measure, Plot, Problem, Scenario};
use crate::units::Time;
use crate::units::text::join;

/// The measures in every summary. Counts are of the whole run, and levels are as of its end.
pub const TOTALS: [Measure; 7] = [
    Measure::Offers,
    Measure::TasksLaunched,
    Measure::TasksRunning,
    Measure::TasksFinished,
    Measure::TasksLost,
    Measure::TasksWaiting,
    Measure::WorkFinished,
];

/// Says which scenario to build from a document, and what to find out about its run.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Variant {
    /// The what-if to apply, or `None` for the baseline.
    pub what_if: Option<String>,
    /// Further changes, as `--set` takes them.
    pub assignments: Vec<String>,
    pub checking: Checking,
    /// Up to two more numbers to take of the run.
    pub measured: [Option<Measurement>; 2],
    /// The plots to fill in, over the whole run.
    pub plots: Vec<Plot>,
    /// The moment from which services' dips are counted.
    pub watch_from: Time,
    /// The run ends here, if that is before its own end.
    pub until: Option<Time>,
    /// Whether to say what is on each agent at the end.
    pub with_placement: bool,
}

/// Whether a trial verifies the expectations on its what-if.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Checking {
    #[default]
    Off,
    /// The run ends as soon as the last of them is decided.
    UntilDecided,
    /// The run goes on to its end. Checks that do not suit this variant are left out, since the
    /// run is wanted for other reasons too.
    Besides,
}

/// What is kept of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunSummary {
    pub digest: String,
    /// How many events were handled.
    pub events: u64,
    /// Why a limit stopped the run early, if one did.
    pub stop_notice: Option<String>,
    pub findings: Vec<Finding>,
    /// Why each workload that is still waiting at the end is doing so.
    pub waiting: Vec<Wait>,
    pub long_waits: Vec<LongWait>,
    pub scores: Scores,
    /// The value of each measure in [`TOTALS`].
    pub totals: [f64; TOTALS.len()],
    /// The results of the checks, if the variant asked for them.
    pub checks: Vec<CheckResult>,
    /// The value of each of [`Variant::measured`] that was asked for and has one.
    pub measured: [Option<f64>; 2],
    /// What is on each agent at the end, if the variant asked for that.
    pub placement: Vec<AgentLoad>,
    /// The data of the plots, if the variant asked for any.
    pub plots: Option<Box<PlotData>>,
    /// The jobs. These are kept only together with plots, since a sweep has no use for them.
    pub jobs: JobList,
}

impl RunSummary {
    /// Returns the value of a measure, if it is one of the [`TOTALS`].
    pub fn total(&self, measure: Measure) -> Option<f64> {
        let index = TOTALS.iter().position(|total| *total == measure)?;
        Some(self.totals[index])
    }

    pub fn failed_checks(&self) -> impl Iterator<Item = &CheckResult> {
        self.checks.iter().filter(|check| !check.passed)
    }
}

/// A [`Verdict`] in a form that can be sent from a worker to the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub name: String,
    /// The claim in words.
    pub title: String,
    pub passed: bool,
    /// What was measured and what was expected, in words.
    pub evidence: String,
}

impl From<Verdict> for CheckResult {
    fn from(verdict: Verdict) -> Self {
        Self {
            passed: verdict.passed(),
            evidence: verdict.evidence(),
            title: verdict.expectation.in_words(),
            name: verdict.expectation.name,
        }
    }
}

impl Recorder {
    /// Summarises the run so far, without the parts that only a [`Variant`] can ask for.
    pub fn summary(&self) -> RunSummary {
        let everyone = Subjects::all(&self.ledger.scenario);
        let totals = TOTALS.map(|measure| {
            let value = Definition::new(measure).current_value(&everyone, &self.ledger);
            value.expect("every total is a count or a level")
        });
        RunSummary {
            digest: self.digest(),
            events: self.simulation.events(),
            stop_notice: self.stop_notice(),
            findings: self.findings(),
            waiting: self.waiting(),
            long_waits: self.long_waits(),
            scores: self.scores(),
            totals,
            ..RunSummary::default()
        }
    }
}

/// A run of one [`Variant`]. It keeps no snapshots, and so cannot be looked back into.
///
/// A worker calls [`advance`](Self::advance) in slices, so that it can be told to stop. Anyone else
/// calls [`run`](Self::run).
pub struct Trial {
    recorder: Recorder,
    listeners: TrialListeners,
    plots: Vec<Plot>,
    with_placement: bool,
}

impl Trial {
    /// Builds the variant's scenario. The error is a message for the user.
    pub fn new(document: &Document, variant: &Variant) -> Result<Self, String> {
        let mut scenario = document
            .scenario(variant.what_if.as_deref(), &variant.assignments)
            .map_err(|problems| join(problems.errors().map(Problem::describe), "\n"))?;
        let mut end = variant.until.unwrap_or(Time::NEVER).min(scenario.end);
        match variant.checking {
            Checking::Off => scenario.expectations.clear(),
            Checking::UntilDecided => end = end.min(last_checked_time(&scenario)),
            Checking::Besides => {
                if Checks::new(&scenario, document, &variant.assignments).is_err() {
                    scenario.expectations.clear();
                }
            }
        }
        Rc::make_mut(&mut scenario.config).end = end;

        let listeners = TrialListeners::new(variant, &scenario, document)?;
        let mut recorder = Recorder::new(Rc::new(scenario));
        recorder.ledger.watch_services_from(variant.watch_from);
        Ok(Self {
            recorder,
            listeners,
            plots: variant.plots.clone(),
            with_placement: variant.with_placement,
        })
    }

    /// Runs a variant from start to end.
    pub fn run(document: &Document, variant: &Variant) -> Result<RunSummary, String> {
        let mut trial = Self::new(document, variant)?;
        let summary = trial.advance(u64::MAX);
        Ok(summary.expect("no run has that many events"))
    }

    /// Handles up to `budget` events, and returns the summary if the run has then ended.
    pub fn advance(&mut self, budget: u64) -> Option<RunSummary> {
        let has_ended = self.recorder.advance(budget, &mut self.listeners, &mut ())
            == RunStatus::Finished
            && self.listeners.checks.advance_side_runs(budget) == RunStatus::Finished;
        has_ended.then(|| self.summary())
    }

    fn summary(&self) -> RunSummary {
        let mut summary = self.recorder.summary();
        let verdicts = self.listeners.checks.verdicts(&self.recorder.simulation);
        summary.checks = verdicts.into_iter().map(CheckResult::from).collect();
        summary.measured = self
            .listeners
            .measured
            .each_ref()
            .map(|probe| probe.as_ref()?.value());
        if self.with_placement {
            summary.placement = placement(&self.recorder.simulation, &self.recorder.ledger);
        }
        if let Some(plotter) = &self.listeners.plotter {
            let data = plotter.data(&self.plots, &self.recorder.ledger.scenario);
            summary.plots = Some(Box::new(data));
            summary.jobs = self.recorder.jobs();
        }
        summary
    }
}

/// The listeners that a variant asks for, beyond those that every [`Recorder`] has.
struct TrialListeners {
    checks: Checks,
    measured: [Option<Probe>; 2],
    plotter: Option<Plotter>,
}

impl TrialListeners {
    fn new(variant: &Variant, scenario: &Scenario, document: &Document) -> Result<Self, String> {
        let mut listeners = Self {
            checks: Checks::new(scenario, document, &variant.assignments)
                .map_err(|problems| problems.to_string())?,
            measured: [None, None],
            plotter: None,
        };
        for (slot, measurement) in listeners.measured.iter_mut().zip(&variant.measured) {
            if let Some(measurement) = measurement {
                let probe = Probe::new(measurement, scenario).map_err(|error| error.to_string())?;
                *slot = Some(probe);
            }
        }
        if !variant.plots.is_empty() {
            listeners.plotter = Some(Plotter::for_whole_run(scenario));
        }
        Ok(listeners)
    }

    fn probes(&mut self) -> impl Iterator<Item = &mut Probe> {
        self.checks
            .probes
            .iter_mut()
            .chain(self.measured.iter_mut().flatten())
    }
}

impl LedgerListener for TrialListeners {
    fn on_time_passed(&mut self, until: Time, ledger: &Ledger) {
        for probe in self.probes() {
            probe.on_time_passed(until, ledger);
        }
        if let Some(plotter) = &mut self.plotter {
            plotter.on_time_passed(until, ledger);
        }
    }

    fn on_message(&mut self, envelope: &Envelope, ledger: &Ledger) {
        for probe in self.probes() {
            probe.on_message(envelope, ledger);
        }
        if let Some(plotter) = &mut self.plotter {
            plotter.on_message(envelope, ledger);
        }
    }

    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        for probe in self.probes() {
            probe.on_fact(fact, ledger);
        }
        if let Some(plotter) = &mut self.plotter {
            plotter.on_fact(fact, ledger);
        }
    }
}
