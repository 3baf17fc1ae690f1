//! A run from start to end, and what is known of it afterwards.

use std::rc::Rc;

use crate::analysis::diagnose::findings::{Detectors, Finding};
use crate::analysis::observe::digest::Digest;
use crate::analysis::observe::ledger::{EndedExecutor, Ledger, LedgerListener, LedgerObserver};
use crate::analysis::observe::scores::{Scorekeeper, Scores};
use crate::engine::{Moment, Simulation};
use crate::protocol::{Fact, Observer};
use crate::scenario::Scenario;

const MAX_ENDED_EXECUTORS: usize = 10_000;

/// The run itself, with the observers that every run has.
pub struct Recorder {
    pub simulation: Simulation,
    pub ledger: Ledger,
    digest: Digest,
    detectors: Detectors,
    scorekeeper: Scorekeeper,
}

impl Recorder {
    pub fn new(scenario: Rc<Scenario>) -> Self {
        Self {
            digest: Digest::new(&scenario),
            scorekeeper: Scorekeeper::new(&scenario),
            ledger: Ledger::new(scenario.clone()),
            simulation: Simulation::new(scenario.config.clone()),
            detectors: Detectors::default(),
        }
    }

    /// Whether the run has ended.
    pub fn advance(
        &mut self,
        budget: u64,
        reader: &mut impl LedgerListener,
        observer: &mut dyn Observer,
    ) -> bool {
        let mut own = (&mut self.detectors, &mut self.scorekeeper);
        let mut readers = (&mut own, reader);
        let mut observers = (
            LedgerObserver(&mut self.ledger, &mut readers),
            (&mut self.digest, observer),
        );
        let has_ended = self.simulation.run_to(Moment::END, budget, &mut observers);
        if has_ended && self.simulation.stopped_by().is_none() {
            observers.0.advance(self.simulation.config().end);
            // So that a window or a finding that reaches the very end is closed.
            observers.0.1.elapse(
                self.simulation.config().end + crate::units::Duration::from_nanos(1),
                observers.0.0,
            );
        }
        has_ended
    }

    pub fn digest(&self) -> String {
        self.digest.to_string()
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.detectors.findings(&self.ledger)
    }

    pub fn scores(&self) -> Scores {
        self.scorekeeper.scores(&self.ledger)
    }

    /// Why a limit stopped it early, if one did.
    pub fn stop_notice(&self) -> Option<String> {
        let why = self
            .simulation
            .stopped_by()?
            .explain(self.simulation.config());
        Some(format!(
            "The run stopped at {}, because {why}.",
            self.ledger.now.clock(3)
        ))
    }
}

pub struct Outcome {
    pub run: Recorder,
    /// The first ones to end.
    pub ended_executors: Vec<EndedExecutor>,
    pub executors_left_out: u64,
}

#[derive(Default)]
struct EndedExecutors {
    kept: Vec<EndedExecutor>,
    left_out: u64,
}

impl LedgerListener for EndedExecutors {
    fn read(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        match *fact {
            Fact::ExecutorEnded { .. } if self.kept.len() >= MAX_ENDED_EXECUTORS => {
                self.left_out += 1
            }
            Fact::ExecutorEnded { executor, why } => {
                self.kept.push(ledger.ending_of(executor, why))
            }
            _ => {}
        }
    }
}

impl Outcome {
    pub fn of(scenario: Rc<Scenario>, observer: &mut dyn Observer) -> Self {
        let (mut run, mut ended) = (Recorder::new(scenario), EndedExecutors::default());
        run.advance(u64::MAX, &mut ended, observer);
        Self {
            run,
            ended_executors: ended.kept,
            executors_left_out: ended.left_out,
        }
    }
}
