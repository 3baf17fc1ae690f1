//! The periods at which Marathon does its chores.
//!
//! A chore that finds nothing to do changes nothing. So no timer ticks for it here: whatever falls
//! due sets one for the tick that would notice it.

use super::{Context, Marathon, Timer};
use crate::frameworks::timers::TimerId;
use crate::units::{Duration, Time};

/// A chore's first time after Marathon starts, and its period.
#[derive(Clone, Copy)]
pub struct Clock {
    first: Duration,
    period: Duration,
}

impl Clock {
    const fn in_seconds(first: u64, period: u64) -> Self {
        Self {
            first: Duration::from_secs(first),
            period: Duration::from_secs(period),
        }
    }
}

/// `OverdueTasksActor` looks for overdue launches and reservations.
pub const OVERDUE: Clock = Clock::in_seconds(30, 5);

/// `KillServiceActor` looks for kills to repeat.
pub const KILL_RETRY: Clock = Clock::in_seconds(30, 30);

/// `ExpungeOverdueLostTasksActor` looks for instances to forget.
pub const EXPUNGE: Clock = Clock::in_seconds(300, 30);

/// `MarathonSchedulerService` has every app brought to its size.
pub const TOP_UP: Clock = Clock::in_seconds(15, 300);

impl Marathon {
    /// Sets a timer for the clock's first tick at or after `due`.
    pub(super) fn at_tick(&self, clock: Clock, due: Time, timer: Timer, cx: Context) -> TimerId {
        let tick = due
            .max(cx.now())
            .round_up(self.started_at + clock.first, clock.period);
        cx.set_timer(tick - cx.now(), timer)
    }
}
