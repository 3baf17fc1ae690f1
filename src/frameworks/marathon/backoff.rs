//! The growing delay between the launches of an app whose instances keep ending.

use crate::model::App;
use crate::protocol::{Reason, StatusUpdate, TaskState};
use crate::units::{Duration, Time};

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

    /// Starts the next delay, and gives its length. Follows `RateLimiter.addDelay`.
    ///
    /// Each delay is the last one times the app's factor. The last one is forgotten once its
    /// deadline is further in the past than the app's maximum delay.
    pub fn add_delay(&mut self, app: &App, now: Time) -> Duration {
        let is_recent = now - self.deadline <= app.max_launch_delay_seconds;
        let uncapped = match self.delay {
            Some(last) if is_recent => last.scaled(app.backoff_factor),
            Some(_) | None => app.backoff_seconds,
        };
        let delay = uncapped.min(app.max_launch_delay_seconds);
        self.delay = Some(delay);
        self.deadline = now + delay;
        delay
    }
}

/// Whether this end of an instance delays the app's next launch. Even finishing does, but being
/// killed does not. Marathon decides this in `NotifyRateLimiterStepImpl.process`.
pub fn delays_next_launch(update: StatusUpdate) -> bool {
    // An agent that is out of touch says nothing about the app.
    let is_out_of_touch = update.state == TaskState::Lost
        && matches!(
            update.reason,
            Some(
                Reason::AgentRemoved
                    | Reason::AgentDisconnected
                    | Reason::MasterDisconnected
                    | Reason::Reconciliation
            )
        );
    update.state != TaskState::Killed && !is_out_of_touch
}
