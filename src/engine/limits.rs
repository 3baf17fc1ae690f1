//! What stops a run early, so that a storm ends with an explanation and not in a frozen tab.

use crate::model::SimConfig;
use crate::protocol::{Actor, MAX_TASKS, TooMany};
use crate::units::text::grouped;

/// A mailbox this full stops the run before it has filled the tab's memory.
pub const MAX_MAILBOX_DEPTH: usize = 2_000_000;

/// Why a run stopped before its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// It has had the scenario's `max_events`.
    Events,
    /// This actor's mailbox has reached [`MAX_MAILBOX_DEPTH`].
    Mailbox(Actor),
    /// An actor has found [`MAX_TASKS`] of something.
    TooMany(TooMany),
}

impl Limit {
    /// A clause for the user, to follow "The run stopped because".
    pub fn explain(self, config: &SimConfig) -> String {
        match self {
            Self::Events => format!(
                "it reached its limit of {} events. Raise `max_events` to go on",
                grouped(config.max_events)
            ),
            Self::Mailbox(actor) => format!(
                "the mailbox of `{}` reached the limit of {} messages",
                config.name_of(actor),
                grouped(MAX_MAILBOX_DEPTH)
            ),
            Self::TooMany(what) => format!(
                "it reached the limit of {} {} at once",
                grouped(MAX_TASKS),
                what.in_words()
            ),
        }
    }
}
