//! Turning a framework's offers off and on.

use crate::frameworks::context::SchedulerContext;
use crate::frameworks::timers::TimerId;
use crate::units::{Duration, Time};

/// Sends SUPPRESS and REVIVE for a scheduler, and keeps revives a minimum interval apart.
///
/// A revive that has to wait sets the timer that the scheduler passed in. When that timer fires,
/// the scheduler calls [`ReviveThrottle::send_next_revive`].
#[derive(Clone, Debug, Default)]
pub struct ReviveThrottle {
    /// Whether the scheduler believes that the master has it suppressed.
    is_suppressed: bool,
    last_revive: Option<Time>,
    pending_revives: u64,
    /// The timer for the next pending revive.
    timer: Option<TimerId>,
}

impl ReviveThrottle {
    pub fn is_suppressed(&self) -> bool {
        self.is_suppressed
    }

    /// Believes from now on that the master has the framework suppressed, and sends nothing.
    pub fn assume_suppressed(&mut self) {
        self.is_suppressed = true;
    }

    /// Drops the pending revives, and sends SUPPRESS unless the framework is suppressed already.
    pub fn suppress<Timer>(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.cancel_revives(cx);
        if !self.is_suppressed {
            self.is_suppressed = true;
            cx.suppress();
        }
    }

    /// Starts afresh, because the master that it told has gone or has forgotten the framework.
    pub fn reset<Timer>(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.cancel_revives(cx);
        self.is_suppressed = false;
    }

    pub fn cancel_revives<Timer>(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.pending_revives = 0;
        self.cancel_timer(cx);
    }

    /// Starts a series of `count` revives, in place of any that are pending.
    pub fn request_revives<Timer>(
        &mut self,
        count: u64,
        min_interval: Duration,
        timer: Timer,
        cx: &mut SchedulerContext<Timer>,
    ) {
        self.pending_revives = count;
        self.send_next_revive(min_interval, timer, cx);
    }

    /// Sends the next pending REVIVE, unless the last one was less than `min_interval` ago. If any
    /// are still pending after that, this sets `timer` for the next.
    pub fn send_next_revive<Timer>(
        &mut self,
        min_interval: Duration,
        timer: Timer,
        cx: &mut SchedulerContext<Timer>,
    ) {
        self.cancel_timer(cx);
        let now = cx.now();
        let is_too_soon = self
            .last_revive
            .is_some_and(|last| now < last + min_interval);
        if self.pending_revives > 0 && !is_too_soon {
            cx.revive();
            self.is_suppressed = false;
            self.last_revive = Some(now);
            self.pending_revives -= 1;
        }
        if self.pending_revives > 0
            && let Some(last) = self.last_revive
        {
            let wait = last + min_interval - now;
            self.timer = Some(cx.set_timer(wait, timer));
        }
    }

    fn cancel_timer<Timer>(&mut self, cx: &mut SchedulerContext<Timer>) {
        if let Some(timer) = self.timer.take() {
            cx.cancel_timer(timer);
        }
    }
}
