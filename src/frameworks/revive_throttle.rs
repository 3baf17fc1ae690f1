use super::{SchedulerContext, Timers};
use crate::protocol::Call;
use crate::units::{Duration, Time};

/// Sends SUPPRESS and REVIVE for a scheduler, keeping revives a minimum interval apart.
#[derive(Clone, Debug, Default)]
pub struct ReviveThrottle {
    pub suppressed: bool,
    last_revive: Option<Time>,
    revives_owed: u64,
    timer: Option<u64>,
}

impl ReviveThrottle {
    pub fn suppress<Purpose>(&mut self, timers: &mut Timers<Purpose>, cx: &mut SchedulerContext) {
        self.cancel_revives(timers);
        if !std::mem::replace(&mut self.suppressed, true) {
            cx.call(Call::Suppress);
        }
    }

    /// The master that it told has gone, or has forgotten.
    pub fn reset<Purpose>(&mut self, timers: &mut Timers<Purpose>) {
        self.cancel_revives(timers);
        self.suppressed = false;
    }

    pub fn cancel_revives<Purpose>(&mut self, timers: &mut Timers<Purpose>) {
        self.revives_owed = 0;
        self.timer.take().and_then(|token| timers.take(token));
    }

    /// Owes `times` revives. The scheduler calls `pay` now, and again when the timer it sets fires.
    pub fn owe(&mut self, times: u64) -> &mut Self {
        self.revives_owed = times;
        self
    }

    pub fn pay<Purpose>(
        &mut self,
        interval: Duration,
        purpose: Purpose,
        timers: &mut Timers<Purpose>,
        cx: &mut SchedulerContext,
    ) {
        self.timer.take().and_then(|token| timers.take(token));
        if self.revives_owed > 0
            && self
                .last_revive
                .is_none_or(|last| cx.now() >= last + interval)
        {
            cx.call(Call::Revive);
            (self.suppressed, self.last_revive) = (false, Some(cx.now()));
            self.revives_owed -= 1;
        }
        if let Some(last) = self.last_revive.filter(|_| self.revives_owed > 0) {
            self.timer = Some(timers.set(last + interval - cx.now(), purpose, cx));
        }
    }
}
