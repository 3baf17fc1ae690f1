//! Drives one run, either straight to its end or so that it can be looked at anywhere.
//!
//! - [`Recorder`] joins a simulation to the observers that every run has. Read it first.
//! - [`Outcome`](outcome::Outcome) takes a recorder to the end in one go, for the command line.
//! - [`Timeline`] takes it there in slices, and keeps snapshots on the way, for the page. It hands
//!   out [`Cursor`]s and [`Window`]s, which replay a part of the run.
//! - [`sequence`] finds the messages around a cursor, and `stepping` finds where a step of the
//!   playhead stops. [`traffic`] keeps the latest messages, for the stage.
//!
//! No history of events is stored. Everything rests on the fact that a clone of a simulation goes
//! on exactly as the original did, so that whatever was not kept can be computed again.

pub mod outcome;
mod recent;
mod replay;
pub mod sequence;
mod stepping;
#[cfg(test)]
mod tests;
pub mod traffic;

use std::rc::Rc;

use crate::analysis::observe::ledger::Ledger;
use crate::analysis::plots::PlotData;
use crate::analysis::plots::plotter::Plotter;
use crate::engine::{Moment, RunStatus, Simulation, Snapshots};
use crate::protocol::Observer;
use crate::scenario::{Plot, Scenario};
use crate::units::Time;
use outcome::Recorder;
use recent::RecentMoment;

pub use replay::{Cursor, Window};
pub use stepping::StepUnit;
use traffic::Traffic;

/// A simulation of this many bytes is copied only where there is no other way.
const LARGE_STATE_BYTES: usize = 30 << 20;
/// A replay of more events than this is too slow to repeat for every frame.
const SLOW_REPLAY_EVENTS: u64 = 100_000;
/// A copy from this many allocation intervals back is from before the last periodic allocation.
const LEAD_IN_INTERVALS: f64 = 1.25;

/// A run that can be looked at at any moment, while the rest of it is still being computed.
///
/// # Slices
///
/// The owner calls [`advance`](Self::advance) with a budget of events until the run
/// [`has_ended`](Self::has_ended), and is free to do other things in between. This is the only pass
/// that the digest, the detectors and the [`overview`](Self::overview) see. The size of the slices
/// changes no result. Every other method may be called between any two slices, for moments up to
/// the time that the run has [`reached`](Self::reached).
///
/// # Snapshots
///
/// On the way, the timeline keeps copies of the simulation and its ledger. [`Snapshots`] spaces
/// them by work done and thins them to a budget of memory. Looking back always means cloning the
/// nearest earlier copy and running the clone forward. The snapshots themselves never move.
///
/// # Cursors and windows
///
/// A [`Cursor`] is the state at one moment, such as the playhead. [`seek`](Self::seek) makes one at
/// once. A caller that must not block takes a [`starting_point`](Self::starting_point) and advances
/// that in slices. A [`Window`] replays a stretch of time through a plotter of its own, to zoom in.
/// Both belong to the caller and borrow nothing, so the run can go on while they exist.
///
/// # The cache of a recent moment
///
/// Logs and explanations look a short way behind the playhead, on every frame, and the nearest
/// snapshot may be far back. So the timeline also caches one simulation from a recent moment, which
/// [`replay_last`](Self::replay_last) and [`simulation_at`](Self::simulation_at) start from if it
/// is nearer. The cache is filled through `&self`, but it only saves time: those two give the same
/// result whatever was called before them.
pub struct Timeline {
    /// The run itself, as far as it has been computed.
    pub recorder: Recorder,
    overview: Plotter,
    traffic: Traffic,
    snapshots: Snapshots<(Ledger, Traffic)>,
    recent: RecentMoment,
    has_ended: bool,
}

impl Timeline {
    /// Returns a timeline at the start of the run, with nothing computed.
    pub fn new(scenario: Rc<Scenario>) -> Self {
        let overview = Plotter::for_whole_run(&scenario);
        let recorder = Recorder::new(scenario);
        Self {
            overview,
            traffic: Traffic::default(),
            snapshots: Snapshots::new(
                &recorder.simulation,
                (recorder.ledger.clone(), Traffic::default()),
            ),
            recorder,
            recent: RecentMoment::default(),
            has_ended: false,
        }
    }

    /// Computes up to `budget` more events. It stops short of that when a snapshot falls due.
    pub fn advance(&mut self, budget: u64) {
        let budget = budget.min(self.snapshots.due_in(&self.recorder.simulation));
        let status = self
            .recorder
            .advance(budget, &mut self.overview, &mut self.traffic);
        self.has_ended = status == RunStatus::Finished;
        if !self.has_ended && self.snapshots.due_in(&self.recorder.simulation) == 0 {
            let observed = (self.recorder.ledger.clone(), self.traffic.clone());
            self.snapshots.keep(&self.recorder.simulation, observed);
        }
    }

    /// Returns whether the run has reached its end, or a limit has stopped it.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Returns how far the run has been computed.
    pub fn reached(&self) -> Time {
        self.recorder.ledger.now
    }

    /// Returns `moment`, or the last moment computed if that is earlier.
    pub fn clamp_to_reached(&self, moment: Moment) -> Moment {
        if moment.time > self.reached() {
            Moment::after(self.reached())
        } else {
            moment
        }
    }

    /// Returns whether the state is so large that a copy is made only where there is no other way.
    pub fn is_large(&self) -> bool {
        is_large(&self.recorder.simulation)
    }

    /// Returns the plots of the whole run, as far as it has been computed.
    pub fn overview(&self, plots: &[Plot]) -> PlotData {
        self.overview.data(plots, self.scenario())
    }

    /// Prepares to replay a stretch of time. Only what matches `search` gets a row in its plots.
    pub fn window(&self, from: Time, to: Time, search: &str) -> Window {
        let cursor = self.restore(Moment::before(from));
        let plotter = Plotter::new(self.scenario(), from, to, search);
        Window::new(cursor, plotter, to.min(self.reached()))
    }

    /// Returns a cursor at `moment`, however long the replay takes.
    pub fn seek(&self, moment: Moment) -> Cursor {
        let moment = self.clamp_to_reached(moment);
        let mut cursor = self.restore(moment);
        cursor.advance(moment, u64::MAX);
        cursor
    }

    /// Returns the cursor from which `moment` is reached soonest: `current`, or else a snapshot.
    pub fn starting_point(&self, moment: Moment, current: Option<Cursor>) -> Cursor {
        let (snapshot, _) = self.snapshots.at_or_before(moment);
        let is_on_the_way = |cursor: &Cursor| {
            cursor.moment <= moment && cursor.simulation.events() >= snapshot.events()
        };
        // A cursor that is of no use is dropped first, so that two never take up memory at once.
        let usable = current.filter(is_on_the_way);
        usable.unwrap_or_else(|| self.restore(moment))
    }

    /// Returns a cursor at the newest snapshot, which takes no replay.
    pub fn latest_snapshot(&self) -> Cursor {
        self.restore(Moment::END)
    }

    /// Returns whether looking back from the cursor is so slow that it is done only on request.
    pub fn is_slow_to_replay(&self, cursor: &Cursor) -> bool {
        let (snapshot, _) = self.snapshots.at_or_before(cursor.moment);
        let distance = cursor.simulation.events() - snapshot.events();
        distance > SLOW_REPLAY_EVENTS || is_large(snapshot)
    }

    /// Shows `observer` the last `count` events up to the cursor.
    pub fn replay_last(&self, cursor: &Cursor, count: u64, observer: &mut dyn Observer) {
        let end = cursor.simulation.position();
        let unseen_events = cursor.simulation.events().saturating_sub(count);
        let (snapshot, _) = self.snapshots.latest(|kept| kept.events() <= unseen_events);
        let cached = self.recent.before_event(unseen_events, snapshot);
        let mut simulation = cached.unwrap_or_else(|| snapshot.clone());
        while simulation.events() < unseen_events {
            simulation.step_towards(end, &mut ());
        }
        simulation.run_until(end, observer);
    }

    /// Returns the simulation at `moment`, without a ledger, and caches it.
    pub fn simulation_at(&self, moment: Moment) -> Simulation {
        let (snapshot, _) = self.snapshots.at_or_before(moment);
        let cached = self.recent.at_or_before(moment, snapshot);
        let mut simulation = cached.unwrap_or_else(|| snapshot.clone());
        simulation.run_until(moment, &mut ());
        self.recent.store(&simulation, moment);
        simulation
    }

    /// Returns where a cursor on its way to `target` is best [cached](Self::cache_cursor).
    ///
    /// That is just before the last allocation, which explanations replay.
    pub fn lead_in(&self, target: Moment) -> Moment {
        let interval = self.scenario().allocator.allocation_interval;
        Moment::before(target.time - interval.scaled(LEAD_IN_INTERVALS))
    }

    /// Caches the cursor's moment, so that looking back from shortly after it is quick.
    pub fn cache_cursor(&self, cursor: &Cursor) {
        self.recent.store(&cursor.simulation, cursor.moment);
    }

    fn scenario(&self) -> &Scenario {
        &self.recorder.ledger.scenario
    }

    /// Returns a cursor at the last snapshot that is not after `moment`.
    fn restore(&self, moment: Moment) -> Cursor {
        let (simulation, (ledger, traffic)) = self.snapshots.at_or_before(moment).clone();
        Cursor {
            moment: simulation.position(),
            simulation,
            ledger,
            traffic,
        }
    }
}

fn is_large(simulation: &Simulation) -> bool {
    simulation.approximate_bytes() >= LARGE_STATE_BYTES
}
