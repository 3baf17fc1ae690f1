//! The replay of a window of time, from which the zoomed plots are drawn.

use std::mem;

use super::slice::Slice;
use crate::analysis::{Timeline, Window};
use crate::units::Time;

/// How far the window that the page asked for has come. It passes through the variants in order.
#[derive(Default)]
pub(super) enum Zoom {
    /// The page shows the whole run.
    #[default]
    Off,
    /// The replay cannot start until the run has been computed past `to`.
    Waiting {
        from: Time,
        to: Time,
    },
    Replaying(Box<Window>),
    /// The window is kept, so that other plots of it need no second replay.
    Complete(Box<Window>),
}

impl Zoom {
    pub fn has_work(&self) -> bool {
        matches!(self, Self::Waiting { .. } | Self::Replaying(_))
    }

    /// Replays for the rest of the slice, and returns whether that has just completed the window.
    pub fn advance(&mut self, timeline: &Timeline, search: &str, slice: Slice<'_>) -> bool {
        if let Self::Waiting { from, to } = *self
            && (timeline.has_ended() || timeline.reached() > to)
        {
            *self = Self::Replaying(Box::new(timeline.window(from, to, search)));
        }
        let Self::Replaying(window) = self else {
            return false;
        };
        let is_complete = slice.try_to_finish(|budget| window.advance(budget));
        if is_complete && let Self::Replaying(window) = mem::take(self) {
            *self = Self::Complete(window);
        }
        is_complete
    }

    /// How far the replay has come, from 0 to 1, if one is under way.
    pub fn fraction_done(&self) -> Option<f64> {
        match self {
            Self::Replaying(window) => Some(window.fraction_done()),
            Self::Off | Self::Waiting { .. } | Self::Complete(_) => None,
        }
    }
}
