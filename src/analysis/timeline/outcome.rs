//! A run from start to end, and what is known of it afterwards.

use std::rc::Rc;

use crate::analysis::diagnose::findings::{Detectors, Finding};
use crate::analysis::observe::digest::Digest;
use crate::analysis::observe::ledger::{EndedExecutor, Ledger, LedgerListener, LedgerObserver};
use crate::analysis::observe::scores::{Scorekeeper, Scores};
use crate::engine::{Moment, RunStatus, Simulation};
use crate::protocol::{Fact, Observer};
use crate::scenario::Scenario;

/// An [`Outcome`] lists this many ended executors, and only counts the rest.
const MAX_ENDED_EXECUTORS: usize = 10_000;

/// A simulation, with the observers that every run has.
///
/// It owns the ledger, the digest, the detectors and the scorekeeper, and shows each of them every
/// fact exactly once. Call [`advance`](Self::advance) until the run has finished. The other methods
/// may be called at any point, and describe the run so far.
pub struct Recorder {
    pub simulation: Simulation,
    /// The ledger of all that the simulation has done.
    pub ledger: Ledger,
    digest: Digest,
    detectors: Detectors,
    scorekeeper: Scorekeeper,
}

impl Recorder {
    /// Returns a recorder at the start of the scenario's run.
    pub fn new(scenario: Rc<Scenario>) -> Self {
        Self {
            simulation: Simulation::new(scenario.config.clone()),
            digest: Digest::new(&scenario),
            detectors: Detectors::default(),
            scorekeeper: Scorekeeper::new(&scenario),
            ledger: Ledger::new(scenario),
        }
    }

    /// Handles up to `budget` events.
    ///
    /// The caller's own `listener` and `observer` are shown them too. Either may be `&mut ()`.
    pub fn advance(
        &mut self,
        budget: u64,
        listener: &mut impl LedgerListener,
        observer: &mut dyn Observer,
    ) -> RunStatus {
        // A pair of listeners, or of observers, passes everything on to both of its members.
        let mut own_listeners = (&mut self.detectors, &mut self.scorekeeper);
        let mut listeners = (&mut own_listeners, listener);
        let mut ledger_observer = LedgerObserver::new(&mut self.ledger, &mut listeners);
        let mut observers = (&mut ledger_observer, (&mut self.digest, observer));
        let status = self
            .simulation
            .run_towards(Moment::END, budget, &mut observers);

        if status == RunStatus::Finished && self.simulation.stopped_by().is_none() {
            ledger_observer.finish(self.simulation.config().end);
        }
        status
    }

    /// Returns the [`Digest`] of the run so far, in hex.
    pub fn digest(&self) -> String {
        self.digest.to_string()
    }

    /// Returns what the detectors have found so far.
    pub fn findings(&self) -> Vec<Finding> {
        self.detectors.findings(&self.ledger)
    }

    /// Returns how the frameworks have fared so far.
    pub fn scores(&self) -> Scores {
        self.scorekeeper.scores(&self.ledger)
    }

    /// Returns a sentence that says why a limit stopped the run early, if one did.
    pub fn stop_notice(&self) -> Option<String> {
        let limit = self.simulation.stopped_by()?;
        let why = limit.explain(self.simulation.config());
        let when = self.ledger.now.clock(3);
        Some(format!("The run stopped at {when}, because {why}."))
    }
}

/// A finished run, with what the command line reports of it.
pub struct Outcome {
    pub recorder: Recorder,
    /// The executors that ended, in that order, up to a limit.
    pub ended_executors: Vec<EndedExecutor>,
    /// How many more ended after that limit was reached.
    pub executors_left_out: u64,
}

impl Outcome {
    /// Runs the scenario to its end, with `observer` looking on.
    pub fn simulate(scenario: Rc<Scenario>, observer: &mut dyn Observer) -> Self {
        let mut recorder = Recorder::new(scenario);
        let mut ended = EndedExecutors::default();
        recorder.advance(u64::MAX, &mut ended, observer);
        Self {
            recorder,
            ended_executors: ended.kept,
            executors_left_out: ended.left_out,
        }
    }
}

/// Keeps the first executors to end, whereas the ledger keeps only the last few.
#[derive(Default)]
struct EndedExecutors {
    kept: Vec<EndedExecutor>,
    left_out: u64,
}

impl LedgerListener for EndedExecutors {
    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        let Fact::ExecutorEnded { executor, why } = *fact else {
            return;
        };
        if self.kept.len() < MAX_ENDED_EXECUTORS {
            self.kept.push(ledger.ending_of(executor, why));
        } else {
            self.left_out += 1;
        }
    }
}
