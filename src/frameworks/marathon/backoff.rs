//! The growing delay between the launches of an app whose instances keep ending.

use super::{AppIndex, Context, Marathon, Timer};
use crate::model::{App, BackoffMemory};
use crate::protocol::{Reason, StatusUpdate, TaskState};
use crate::units::{Duration, Time};

/// The default of `--minimum_viable_task_execution_duration`.
const ONE_MINUTE: Duration = Duration::from_secs(60);

/// The launch delay of one app. It follows `RateLimiter`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backoff {
    /// The latest delay, if there has been one.
    delay: Option<Duration>,
    /// When the latest delay ends.
    deadline: Time,
}

impl Backoff {
    /// Whether launches are being held back.
    pub fn is_active(&self, now: Time) -> bool {
        now < self.deadline
    }

    /// When the latest delay ends.
    pub fn deadline(&self) -> Time {
        self.deadline
    }

    /// The latest delay, unless it has been forgotten. See `RateLimiter.scala` at v1.5.0 for the
    /// first rule, and at v1.5.15 for the second.
    fn remembered(&self, app: &App, memory: BackoffMemory, now: Time) -> Option<Duration> {
        let delay = self.delay?;
        let forgotten_at = match memory {
            BackoffMemory::OneMinute => self.deadline + ONE_MINUTE,
            BackoffMemory::MaxLaunchDelay => self.deadline - delay + app.max_launch_delay_seconds,
        };
        (now < forgotten_at).then_some(delay)
    }
}

impl Marathon {
    /// Does to the app's delay what this end of an instance calls for. Even finishing lengthens it,
    /// but being killed does not. Follows `NotifyRateLimiterStepImpl.process`.
    pub(super) fn back_off_after(&mut self, app: AppIndex, update: StatusUpdate, cx: Context) {
        // An agent that is out of touch says nothing about the app.
        let is_out_of_touch = matches!(
            update.reason,
            Some(
                Reason::AgentRemoved
                    | Reason::AgentDisconnected
                    | Reason::MasterDisconnected
                    | Reason::Reconciliation
            )
        ) && matches!(
            update.state,
            TaskState::Lost | TaskState::Dropped | TaskState::Gone
        );
        if update.reason == Some(Reason::AgentDraining) && self.spec.drain_clears_backoff {
            self.apps[app].backoff = Backoff::default();
        } else if update.state != TaskState::Killed && !is_out_of_touch {
            self.add_delay(app, cx);
        }
    }

    /// Starts the next delay, which is the last one times the app's factor. Follows
    /// `RateLimiter.addDelay`.
    pub(super) fn add_delay(&mut self, app: AppIndex, cx: Context) {
        let spec = &self.spec.apps[app];
        let backoff = self.apps[app].backoff;
        let uncapped = match backoff.remembered(spec, self.spec.backoff_memory, cx.now()) {
            Some(last) => last.scaled(spec.backoff_factor),
            None => spec.backoff_seconds,
        };
        self.start_delay(app, uncapped.min(spec.max_launch_delay_seconds), cx);
    }

    /// Begins the present delay again, because an instance has started. Follows
    /// `RateLimiter.advanceDelay`, in the releases that have it.
    pub(super) fn advance_delay(&mut self, app: AppIndex, cx: Context) {
        let memory = self.spec.backoff_memory;
        let remembered = self.apps[app]
            .backoff
            .remembered(&self.spec.apps[app], memory, cx.now());
        if memory == BackoffMemory::MaxLaunchDelay
            && let Some(delay) = remembered
        {
            self.start_delay(app, delay, cx);
            self.update_offer_demand(cx);
        }
    }

    fn start_delay(&mut self, app: AppIndex, delay: Duration, cx: Context) {
        self.apps[app].backoff = Backoff {
            delay: Some(delay),
            deadline: cx.now() + delay,
        };
        cx.set_timer(delay, Timer::BackoffEnds);
    }
}
