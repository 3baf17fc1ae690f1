//! Finds where the playhead stops when it takes a step forward or back.

use serde::{Deserialize, Serialize};

use super::{Cursor, Timeline};
use crate::engine::{Moment, Simulation, Step};
use crate::protocol::{AllocationTrigger, Fact, Observer};
use crate::units::{Duration, Time};

const ONE_SECOND: Duration = Duration::from_secs(1);

/// How far one step moves the playhead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepUnit {
    Event,
    /// To where offers have just gone out, or a periodic allocation has found nothing to offer.
    Allocation,
    Second,
}

impl Timeline {
    /// Returns the next stop after the cursor, or else the last moment computed.
    pub fn next_stop(&self, cursor: &Cursor, unit: StepUnit) -> Moment {
        if unit == StepUnit::Second {
            let time = cursor.moment.time + ONE_SECOND;
            return Moment::after(time.min(self.reached()));
        }
        let end = Moment::after(self.reached());
        let mut simulation = cursor.simulation.clone();
        run_to_next_stop(&mut simulation, end, unit).unwrap_or(end)
    }

    /// Returns the last stop before the cursor, or else the start of the run.
    pub fn previous_stop(&self, cursor: &Cursor, unit: StepUnit) -> Moment {
        let start_of_run = Moment::default();
        if unit == StepUnit::Second {
            let time = cursor.moment.time - ONE_SECOND;
            if time == Time::ZERO {
                return start_of_run;
            }
            return Moment::after(time);
        }
        self.last_stop_before(cursor, unit).unwrap_or(start_of_run)
    }

    /// A simulation runs only forward, so this replays the stretches between snapshots, newest
    /// first, until one of them has a stop.
    fn last_stop_before(&self, cursor: &Cursor, unit: StepUnit) -> Option<Moment> {
        let last_event = cursor.simulation.position();
        let mut stretch_end = last_event;
        while stretch_end > Moment::default() {
            let (snapshot, _) = self.snapshots.latest(|kept| kept.position() < stretch_end);
            let mut simulation = snapshot.clone();
            let mut last_stop = None;
            while let Some(stop) = run_to_next_stop(&mut simulation, stretch_end, unit) {
                // The cursor's own last event is behind it only if time has passed since.
                if stop < last_event || stop.time < cursor.moment.time {
                    last_stop = Some(stop);
                }
            }
            if last_stop.is_some() {
                return last_stop;
            }
            stretch_end = snapshot.position();
        }
        None
    }
}

/// Runs on to the next stop by event or by allocation. Returns `None` if `limit` comes first.
fn run_to_next_stop(simulation: &mut Simulation, limit: Moment, unit: StepUnit) -> Option<Moment> {
    let mut allocation = AllocationWatcher { has_ended: false };
    while simulation.step_towards(limit, &mut allocation) == Step::Handled {
        if unit == StepUnit::Event || allocation.has_ended {
            return Some(simulation.position());
        }
    }
    None
}

/// Notices the events at which a step by [`StepUnit::Allocation`] stops.
struct AllocationWatcher {
    has_ended: bool,
}

impl Observer for AllocationWatcher {
    fn fact(&mut self, _: Time, fact: &Fact<'_>) {
        match fact {
            Fact::OffersSent { .. }
            | Fact::AllocationRan {
                cause: AllocationTrigger::Interval,
                grants: 0,
                ..
            } => self.has_ended = true,
            _ => {}
        }
    }
}
