//! A run from start to end, and what is known of it afterwards.

use std::rc::Rc;

use crate::analysis::diagnose::demand::{Survey, Wait};
use crate::analysis::diagnose::findings::{Detectors, Finding, LongWait, SAMPLE_INTERVAL};
use crate::analysis::observe::digest::Digest;
use crate::analysis::observe::grants::GrantLog;
use crate::analysis::observe::jobs::{JobList, JobLog};
use crate::analysis::observe::ledger::{EndedExecutor, Ledger, LedgerListener, LedgerObserver};
use crate::analysis::observe::scores::{Scorekeeper, Scores};
use crate::engine::{Moment, RunStatus, Simulation};
use crate::protocol::{Fact, Observer};
use crate::scenario::Scenario;
use crate::units::Time;

/// An [`Outcome`] lists this many ended executors, and only counts the rest.
const MAX_ENDED_EXECUTORS: usize = 10_000;

const EVENTS_BETWEEN_REPORTS: u64 = 50_000;

/// In a silence, the pause between two samples is this part of how long the silence has lasted.
const QUIET_PAUSE_PART: f64 = 0.1;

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
    jobs: JobLog,
    pub grants: GrantLog,
    progress: Progress,
}

/// Where a recorder stands between the detectors' samples.
#[derive(Clone, Copy)]
enum Progress {
    /// The next sample is due once every event up to this time has been handled.
    SampleAt(Time),
    /// A sample has been taken, and the next event will say when another is due. A long quiet
    /// stretch is so passed in one step.
    Sampled,
    /// The same, but work is waiting, so another sample is taken at `again` if no event comes
    /// first.
    SampledWithWaits {
        quiet_since: Time,
        again: Time,
    },
    Finished,
}

impl Recorder {
    /// Returns a recorder at the start of the scenario's run.
    pub fn new(scenario: Rc<Scenario>) -> Self {
        Self {
            simulation: Simulation::new(scenario.config.clone()),
            digest: Digest::new(&scenario),
            detectors: Detectors::new(),
            jobs: JobLog::default(),
            grants: GrantLog::default(),
            progress: Progress::Sampled,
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
        let mut budget = budget;
        loop {
            let (target, allowance) = match self.progress {
                Progress::SampleAt(time) => (Moment::after(time), budget),
                Progress::Sampled => (Moment::END, budget.min(1)),
                Progress::SampledWithWaits { again, .. } => (Moment::after(again), budget.min(1)),
                Progress::Finished => return RunStatus::Finished,
            };
            let effort_before = self.simulation.effort();
            let status = self.run_towards(target, allowance, listener, observer);
            let handled = self.simulation.effort() - effort_before;
            budget = budget.saturating_sub(handled);

            let end = self.simulation.config().end;
            let can_go_on = self.simulation.stopped_by().is_none();
            match (self.progress, status) {
                (Progress::SampledWithWaits { .. }, _) if handled > 0 => self.plan_sample(),
                (Progress::Sampled, RunStatus::OutOfBudget) if allowance > 0 => self.plan_sample(),
                (_, RunStatus::OutOfBudget) => return RunStatus::OutOfBudget,
                (Progress::SampleAt(time), _) if can_go_on && time < end => self.sample(time, time),
                (Progress::SampledWithWaits { quiet_since, again }, _)
                    if can_go_on && again < end =>
                {
                    self.sample(again, quiet_since);
                }
                (_, RunStatus::Finished) => self.finish(listener),
            }
        }
    }

    fn plan_sample(&mut self) {
        let due = next_sample_time(self.simulation.position().time);
        self.progress = Progress::SampleAt(due);
    }

    /// While nothing happens, samples are taken ever further apart, so that years of silence cost
    /// only a few of them.
    fn sample(&mut self, now: Time, quiet_since: Time) {
        let survey = Survey::new(&self.simulation, &self.ledger, now);
        self.detectors.sample(&survey);
        let mut workloads = self.ledger.scenario.workload_ids();
        self.progress = if workloads.any(|id| survey.waiting_since(id).is_some()) {
            let pause = (now - quiet_since)
                .scaled(QUIET_PAUSE_PART)
                .max(SAMPLE_INTERVAL);
            let again = next_sample_time(now + pause).min(self.simulation.config().end);
            Progress::SampledWithWaits { quiet_since, again }
        } else {
            Progress::Sampled
        };
    }

    fn run_towards(
        &mut self,
        target: Moment,
        budget: u64,
        listener: &mut impl LedgerListener,
        observer: &mut dyn Observer,
    ) -> RunStatus {
        // A pair of listeners, or of observers, passes everything on to both of its members.
        let mut logs = (&mut self.jobs, &mut self.grants);
        let mut keepers = (&mut self.scorekeeper, &mut logs);
        let mut own_listeners = (&mut self.detectors, &mut keepers);
        let mut listeners = (&mut own_listeners, listener);
        let mut ledger_observer = LedgerObserver::new(&mut self.ledger, &mut listeners);
        let mut observers = (&mut ledger_observer, (&mut self.digest, observer));
        self.simulation.run_towards(target, budget, &mut observers)
    }

    fn finish(&mut self, listener: &mut impl LedgerListener) {
        if self.simulation.stopped_by().is_none() {
            let mut listeners = (&mut self.scorekeeper, listener);
            let mut ledger_observer = LedgerObserver::new(&mut self.ledger, &mut listeners);
            ledger_observer.finish(self.simulation.config().end);
        }
        let survey = Survey::new(&self.simulation, &self.ledger, self.ledger.now);
        self.detectors.finish(&survey);
        self.progress = Progress::Finished;
    }

    /// Returns the [`Digest`] of the run so far, in hex.
    pub fn digest(&self) -> String {
        self.digest.to_string()
    }

    /// Returns what the detectors have found so far.
    pub fn findings(&self) -> Vec<Finding> {
        self.detectors.findings(&self.ledger)
    }

    /// Returns why each workload is waiting at the end, or was at the last sample.
    pub fn waiting(&self) -> Vec<Wait> {
        self.detectors.waiting()
    }

    /// Returns the workloads that have waited long so far, each with its cause.
    pub fn long_waits(&self) -> Vec<LongWait> {
        self.detectors.long_waits(&self.ledger)
    }

    /// Returns how the work and the frameworks have fared so far.
    pub fn scores(&self) -> Scores {
        self.scorekeeper.scores(&self.simulation, &self.ledger)
    }

    /// Returns the jobs so far.
    pub fn jobs(&self) -> JobList {
        self.jobs.list(&self.simulation, self.ledger.now)
    }

    /// Returns whether a script's error, or an impossible decision, has stopped the run.
    pub fn has_failed(&self) -> bool {
        self.simulation
            .stopped_by()
            .is_some_and(|limit| limit.is_error())
    }

    /// Returns a sentence that says why a limit stopped the run early, if one did.
    pub fn stop_notice(&self) -> Option<String> {
        let limit = self.simulation.stopped_by()?;
        let why = limit.explain(self.simulation.config());
        let when = self.ledger.now.clock(3);
        Some(format!("The run stopped at {when}, because {why}"))
    }
}

/// The first multiple of the sample interval that is not before `time`, and is after time 0.
fn next_sample_time(time: Time) -> Time {
    let intervals = time.nanos().div_ceil(SAMPLE_INTERVAL.nanos());
    Time::ZERO + SAMPLE_INTERVAL * intervals.max(1)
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
    /// Runs the scenario to its end, with `observer` looking on. Now and then, `on_progress` is told
    /// how far it has come.
    pub fn simulate(
        scenario: Rc<Scenario>,
        observer: &mut dyn Observer,
        mut on_progress: impl FnMut(Time),
    ) -> Self {
        let mut recorder = Recorder::new(scenario);
        let mut ended = EndedExecutors::default();
        while recorder.advance(EVENTS_BETWEEN_REPORTS, &mut ended, observer)
            == RunStatus::OutOfBudget
        {
            on_progress(recorder.ledger.now);
        }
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
