//! Finds where the playhead stops when it takes a step forward or back.

use serde::{Deserialize, Serialize};

use super::traffic::{Traffic, end_of_period};
use super::{Cursor, Timeline};
use crate::engine::{Moment, Simulation, Step};
use crate::protocol::{AllocationTrigger, Fact, Observer};
use crate::units::{Duration, Time};

const ONE_SECOND: Duration = Duration::from_secs(1);

/// How far one step moves the playhead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StepUnit {
    /// To where a [burst](super::traffic::Burst) of messages that matter has just been sent.
    Message,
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
        if unit == StepUnit::Message {
            return next_burst_end(cursor, end).unwrap_or(end);
        }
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
        if unit == StepUnit::Message {
            return previous_burst_end(cursor).unwrap_or(start_of_run);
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

/// Runs on to the next message that matters, and then through its period. Only then is it known
/// which burst ends first.
fn next_burst_end(cursor: &Cursor, limit: Moment) -> Option<Moment> {
    let mut simulation = cursor.simulation.clone();
    let mut traffic = Traffic::starting_at(simulation.position());
    let mut limit = limit;
    while !traffic.is_full() && simulation.step_towards(limit, &mut traffic) == Step::Handled {
        if let Some(burst) = traffic.newest_first().last() {
            limit = limit.min(Moment::after(end_of_period(burst.end.time)));
        }
    }
    let ends = traffic.newest_first().map(|burst| burst.end);
    ends.filter(|end| *end > cursor.moment).min()
}

/// A burst that goes on after the cursor has not ended before it, so this too has to look ahead.
fn previous_burst_end(cursor: &Cursor) -> Option<Moment> {
    let latest_end = |traffic: &Traffic| {
        let ends = traffic.newest_first().map(|burst| burst.end);
        ends.filter(|end| *end < cursor.moment).max()
    };
    let mut simulation = cursor.simulation.clone();
    let mut traffic = cursor.traffic.clone();
    simulation.run_until(
        Moment::after(end_of_period(cursor.moment.time)),
        &mut traffic,
    );
    // In a storm, what comes after the cursor pushes out all that came before it.
    latest_end(&traffic).or_else(|| latest_end(&cursor.traffic))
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
