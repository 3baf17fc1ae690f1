//! What stops a run early, so that a storm ends with an explanation and not in a frozen tab.

use crate::model::SimConfig;
use crate::protocol::{Actor, Halt, OpenTurn, ScriptFailure};
use crate::units::text::grouped;

/// A mailbox this full stops the run before it has filled the tab's memory.
pub const MAX_MAILBOX_DEPTH: usize = 2_000_000;

/// So do this many messages and timers that are on their way, as when each of many events or
/// frameworks reaches each of many agents.
pub const MAX_PENDING: usize = 4_000_000;

/// Why a run stopped before its end.
#[derive(Clone, Debug)]
pub enum Limit {
    /// It has had the scenario's `max_events`.
    Events,
    /// This actor's mailbox has reached [`MAX_MAILBOX_DEPTH`].
    Mailbox(Actor),
    /// The queue has reached [`MAX_PENDING`].
    Pending,
    /// A handler has stopped it.
    Halt(Halt),
}

impl Limit {
    /// The rest of a sentence that begins "The run stopped because", and any that follow it.
    pub fn explain(&self, config: &SimConfig) -> String {
        match self {
            Self::Events => format!(
                "it reached its limit of {} events. Raise `max_events` to go on.",
                grouped(config.max_events)
            ),
            Self::Mailbox(actor) => format!(
                "the mailbox of `{}` reached the limit of {} messages.",
                config.name_of(*actor),
                grouped(MAX_MAILBOX_DEPTH)
            ),
            Self::Pending => format!(
                "it reached the limit of {} messages and timers on their way at once.",
                grouped(MAX_PENDING)
            ),
            Self::Halt(Halt::TooMany(what)) => format!(
                "it reached the limit of {} {} at once.",
                grouped(what.limit()),
                what.in_words()
            ),
            Self::Halt(Halt::ScriptFailed(failure)) => explain_failure(failure, config),
            Self::Halt(Halt::OpenTurn(turn)) => explain_turn(turn, config),
        }
    }

    /// Whether the run would go on if a player made a decision.
    pub fn awaits_player(&self) -> bool {
        matches!(self, Self::Halt(Halt::OpenTurn(_)))
    }

    /// Whether the scenario is at fault, by a script that fails or a decision that is impossible.
    pub fn is_error(&self) -> bool {
        match self {
            Self::Halt(Halt::ScriptFailed(_)) => true,
            Self::Halt(Halt::OpenTurn(turn)) => turn.obstacle.is_some(),
            Self::Events | Self::Mailbox(_) | Self::Pending | Self::Halt(Halt::TooMany(_)) => false,
        }
    }
}

fn explain_failure(failure: &ScriptFailure, config: &SimConfig) -> String {
    let framework = config.framework(failure.scheduler);
    let script = framework.spec.script().expect("only a script can fail");
    let place = match (script.line_in_file(failure.line), failure.line) {
        (Some(line), _) => format!(" at line {line}"),
        (None, Some(line)) => format!(" at its own line {line}"),
        (None, None) => String::new(),
    };
    let own_place = match (script.line_in_file(failure.line), failure.line) {
        (Some(line), Some(own)) if line != own => {
            format!(" (Line {line} of the file is line {own} of the script.)")
        }
        _ => String::new(),
    };
    format!(
        "the script of `{}` failed{place}. {}{own_place}",
        framework.name, failure.message
    )
}

fn explain_turn(turn: &OpenTurn, config: &SimConfig) -> String {
    let name = &config.framework(turn.scheduler).name;
    let number = turn.decisions_made + 1;
    match &turn.obstacle {
        Some(obstacle) => {
            format!("decision {number} of `{name}` cannot be carried out. {obstacle}")
        }
        None => format!("`{name}` is played by hand, and is waiting for decision {number}."),
    }
}
