//! A run that can be looked at anywhere: computed in slices, and replayed from snapshots.

pub mod outcome;
pub mod sequence;

use crate::analysis::observe::ledger::{Ledger, LedgerObserver};
use crate::analysis::plots::PlotData;
use crate::analysis::plots::plotter::Plotter;
use crate::analysis::timeline::outcome::Recorder;
use crate::engine::{Moment, Simulation, Snapshots};
use crate::protocol::{AllocationTrigger, Fact, Observer};
use crate::scenario::{Plot, Scenario};
use crate::units::{Duration, Time};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// In bytes.
const LARGE_STATE: usize = 30 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepUnit {
    Event,
    Allocation,
    Second,
}

pub struct Timeline {
    pub run: Recorder,
    overview: Plotter,
    snapshots: Snapshots<Ledger>,
    /// From shortly before the playhead, so that looking back need not start from a snapshot.
    recent: std::cell::RefCell<Option<Simulation>>,
    has_ended: bool,
}

/// The state at one moment.
#[derive(Clone)]
pub struct Cursor {
    pub simulation: Simulation,
    pub ledger: Ledger,
    pub moment: Moment,
}

/// A zoomed window being replayed.
pub struct Window {
    cursor: Cursor,
    plotter: Plotter,
    to: Time,
}

impl Cursor {
    /// Whether it has reached `target` within `budget` events.
    pub fn advance(&mut self, target: Moment, budget: u64) -> bool {
        let has_arrived = self.simulation.run_to(
            target,
            budget,
            &mut LedgerObserver(&mut self.ledger, &mut ()),
        );
        self.moment = if has_arrived {
            target
        } else {
            self.simulation.position()
        };
        has_arrived
    }
}

impl Window {
    /// Whether the replay has covered the window.
    pub fn advance(&mut self, budget: u64) -> bool {
        let mut keeping = LedgerObserver(&mut self.cursor.ledger, &mut self.plotter);
        self.cursor
            .simulation
            .run_to(Moment::after(self.to), budget, &mut keeping)
            .then(|| keeping.advance(self.to))
            .is_some()
    }

    pub fn part_done(&self) -> f64 {
        self.plotter.part_done()
    }

    pub fn data(&self, plots: &[Plot]) -> PlotData {
        self.plotter.data(plots, &self.cursor.ledger.scenario)
    }
}

/// Notices the events at which a step by allocation stops: when the offers have gone out, or when
/// a periodic run has found nothing to offer.
struct AllocationEnds(bool);

impl Observer for AllocationEnds {
    fn fact(&mut self, _: Time, fact: &Fact<'_>) {
        self.0 |= matches!(
            fact,
            Fact::OffersSent { .. }
                | Fact::AllocationRan {
                    cause: AllocationTrigger::Interval,
                    grants: 0,
                    ..
                }
        );
    }
}

impl Timeline {
    pub fn new(scenario: Rc<Scenario>) -> Self {
        let run = Recorder::new(scenario.clone());
        Self {
            overview: Plotter::new(&scenario, Time::ZERO, scenario.end, ""),
            snapshots: Snapshots::new(&run.simulation, &run.ledger),
            run,
            has_ended: false,
            recent: Default::default(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// How far the run has been computed.
    pub fn reached(&self) -> Time {
        self.run.ledger.now
    }

    pub fn advance(&mut self, budget: u64) {
        let budget = budget.min(self.snapshots.due_in(&self.run.simulation));
        self.has_ended = self.run.advance(budget, &mut self.overview, &mut ());
        if !self.has_ended && self.snapshots.due_in(&self.run.simulation) == 0 {
            self.snapshots.keep(&self.run.simulation, &self.run.ledger);
        }
    }

    pub fn overview(&self, plots: &[Plot]) -> PlotData {
        self.overview.data(plots, &self.run.ledger.scenario)
    }

    pub fn window(&self, from: Time, to: Time, search: &str) -> Window {
        let to_or_end = to.min(self.reached());
        Window {
            cursor: self.restore(Moment::before(from)),
            plotter: Plotter::new(&self.run.ledger.scenario, from, to, search),
            to: to_or_end,
        }
    }

    pub fn within_reach(&self, moment: Moment) -> Moment {
        if moment.time > self.reached() {
            Moment::after(self.reached())
        } else {
            moment
        }
    }

    /// `near`, if that is closer to the moment than any snapshot.
    pub fn starting_point(&self, moment: Moment, near: Option<Cursor>) -> Cursor {
        let nearest = self.snapshots.at_or_before(moment).0.events();
        near.filter(|near| near.moment <= moment && near.simulation.events() >= nearest)
            .unwrap_or_else(|| self.restore(moment))
    }

    pub fn latest_snapshot(&self) -> Cursor {
        self.restore(Moment::END)
    }

    pub fn seek(&self, moment: Moment) -> Cursor {
        let moment = self.within_reach(moment);
        let mut cursor = self.restore(moment);
        cursor.advance(moment, u64::MAX);
        cursor
    }

    /// Whether looking back from the cursor takes so long that it is done only when asked for.
    pub fn is_slow_to_recount(&self, cursor: &Cursor) -> bool {
        let (nearest, _) = self.snapshots.at_or_before(cursor.moment);
        cursor.simulation.events() - nearest.events() > 100_000
            || nearest.approximate_bytes() >= LARGE_STATE
    }

    /// Shows `observer` the last `count` events up to the cursor.
    pub fn replay_last(&self, cursor: &Cursor, count: u64, observer: &mut dyn Observer) {
        let (last, position) = (cursor.simulation.events(), cursor.simulation.position());
        let first = last.saturating_sub(count);
        let mut simulation = self.latest_copy(|kept| kept.events() <= first);
        simulation.run_to(position, first - simulation.events(), &mut ());
        simulation.run_to(position, u64::MAX, observer);
    }

    pub fn simulation_at(&self, moment: Moment) -> Simulation {
        let mut simulation = self.latest_copy(|kept| kept.position() <= moment);
        simulation.run_to(moment, u64::MAX, &mut ());
        self.cache_recent(&simulation);
        simulation
    }

    /// Where a copy is worth keeping on the way to `target`: before the last allocation, which explanations replay.
    pub fn lead_in(&self, target: Moment) -> Moment {
        Moment::before(target.time - self.run.ledger.scenario.allocator.interval.scaled(1.25))
    }

    pub fn cache_recent(&self, simulation: &Simulation) {
        self.recent
            .replace((simulation.approximate_bytes() < LARGE_STATE).then(|| simulation.clone()));
    }

    fn latest_copy(&self, test: impl Fn(&Simulation) -> bool) -> Simulation {
        let (snapshot, _) = self.snapshots.latest(&test);
        self.recent
            .borrow()
            .as_ref()
            .filter(|recent| test(recent) && recent.events() > snapshot.events())
            .unwrap_or(snapshot)
            .clone()
    }

    /// Whether the state is so large that a copy is made only where there is no other way.
    pub fn is_large(&self) -> bool {
        self.run.simulation.approximate_bytes() >= LARGE_STATE
    }

    pub fn next_stop(&self, cursor: &Cursor, unit: StepUnit) -> Moment {
        if unit == StepUnit::Second {
            return Moment::after(
                (cursor.moment.time + Duration::from_secs(1)).min(self.reached()),
            );
        }
        let end = Moment::after(self.reached());
        next_stop(&mut cursor.simulation.clone(), end, unit).unwrap_or(end)
    }

    pub fn previous_stop(&self, cursor: &Cursor, unit: StepUnit) -> Moment {
        if unit == StepUnit::Second {
            let time = cursor.moment.time - Duration::from_secs(1);
            return if time == Time::ZERO {
                Moment::default()
            } else {
                Moment::after(time)
            };
        }
        let here = cursor.simulation.position();
        let is_behind = |stop: Moment| stop < here || stop.time < cursor.moment.time;
        let mut until = here;
        while until > Moment::default() {
            let mut simulation = self
                .snapshots
                .latest(|kept| kept.position() < until)
                .0
                .clone();
            let start = simulation.position();
            if let Some(stop) = std::iter::from_fn(|| next_stop(&mut simulation, until, unit))
                .filter(|stop| is_behind(*stop))
                .last()
            {
                return stop;
            }
            until = start;
        }
        Moment::default()
    }

    fn restore(&self, moment: Moment) -> Cursor {
        let (simulation, ledger) = self.snapshots.at_or_before(moment).clone();
        Cursor {
            moment: simulation.position(),
            simulation,
            ledger,
        }
    }
}

fn next_stop(simulation: &mut Simulation, limit: Moment, unit: StepUnit) -> Option<Moment> {
    let mut watch = AllocationEnds(false);
    while simulation.step(limit, &mut watch) {
        if unit == StepUnit::Event || watch.0 {
            return Some(simulation.position());
        }
    }
    None
}
