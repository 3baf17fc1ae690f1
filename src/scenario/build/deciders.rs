//! What can decide for a custom framework in place of its policies: a script, or a player.

use crate::model::{CustomSpec, GroupSettings, HandAction, HandDecision, Script, ScriptSettings};
use crate::scenario::Problems;
use crate::scenario::check::Record;
use crate::scenario::settings::tables;
use crate::units::text::grouped;

pub fn script(entry: &Record, problems: &mut Problems) -> Script {
    let source = ScriptSettings::read(&entry.values).script;
    if source.len() > Script::MAX_BYTES {
        let message = format!(
            "This is over the limit of {} bytes for a script.",
            grouped(Script::MAX_BYTES)
        );
        entry.error(ScriptSettings::SCRIPT, &message, problems);
    }
    Script {
        source: source.into(),
        first_line: entry.first_line_of(ScriptSettings::SCRIPT),
    }
}

/// Checks only what no run could carry out. Whether a task fits is for the run to say.
pub fn decisions(entry: &Record, problems: &mut Problems) -> Vec<HandDecision> {
    let mut decisions = Vec::new();
    let mut is_playing = false;
    for item in entry.entries(&tables::DECISIONS) {
        let decision = HandDecision::read(&item.values);
        check_decision(item, &decision, is_playing, problems);
        is_playing = decision.action != HandAction::HandBack;
        decisions.push(decision);
    }
    if !decisions.is_empty() && !entry.get(CustomSpec::STORES_STATE) {
        let message =
            "A framework that is played by hand must store its state, which counts its decisions.";
        entry.error(CustomSpec::STORES_STATE, message, problems);
    }
    if !decisions.is_empty()
        && entry
            .get(GroupSettings::COUNT)
            .is_some_and(|count| count > 1)
    {
        let message = "A player plays one framework. Give `decisions` to one member of this group.";
        entry.error(GroupSettings::COUNT, message, problems);
    }
    decisions
}

fn check_decision(
    item: &Record,
    decision: &HandDecision,
    is_playing: bool,
    problems: &mut Problems,
) {
    let is_take_over = decision.action == HandAction::TakeOver;
    if is_take_over && is_playing {
        item.error(
            HandDecision::DO,
            "The player has already taken over.",
            problems,
        );
    } else if !is_take_over && !is_playing {
        item.error(
            HandDecision::DO,
            "A `take-over` must come before this.",
            problems,
        );
    }
    match decision.action {
        HandAction::TakeOver if decision.at.is_none() => {
            item.error(
                HandDecision::AT,
                "Say when the player takes over, with `at`.",
                problems,
            );
        }
        HandAction::Launch | HandAction::Decline | HandAction::Hold if decision.at.is_some() => {
            let message = "This answers the offers of the next turn, so it has no time of its own.";
            item.error(HandDecision::AT, message, problems);
        }
        HandAction::Launch if decision.work.is_empty() || decision.on.is_empty() => {
            let message = "A launch needs the `work` of its task, and the agent that it is `on`.";
            item.error(HandDecision::DO, message, problems);
        }
        _ => {}
    }
}
