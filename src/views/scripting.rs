//! What the page shows beside a script: its reference, its completions, its error and its output.

use serde::{Deserialize, Serialize};

use super::completion::{Completions, Suggestion};
use crate::analysis::Ledger;
use crate::protocol::ScriptFailure;
use crate::scenario::Scenario;

const MAX_SUGGESTIONS: usize = 8;

/// One thing that a script can write, and what it means.
pub struct Entry {
    pub usage: &'static str,
    pub help: &'static str,
}

/// The reference, by topic. `docs/scripts.md` has the same entries, and a test holds it to them.
pub static REFERENCE: [(&str, &[Entry]); 4] = [
    (
        "Callbacks",
        &[
            entry(
                "on_offers(offers, queue)",
                "Offers have come, or work has come while you hold some. Any that you neither use nor hold is declined.",
            ),
            entry(
                "on_start()",
                "The scheduler has started. Set up `this` here, which is a map that lasts between callbacks.",
            ),
            entry(
                "on_job(job)",
                "A job has arrived. It has a `name`, an `id` and a number of `tasks`.",
            ),
            entry(
                "on_update(task, state)",
                "A task is now in a state such as \"TASK_RUNNING\" or \"TASK_FINISHED\".",
            ),
            entry(
                "on_rescind(offer)",
                "The master has taken back an offer that you held.",
            ),
            entry("on_timer(tag)", "A timer that you set with `after` is due."),
        ],
    ),
    (
        "An offer",
        &[
            entry(
                "offer.fits(task)",
                "Whether the task still waits, has room here, and meets its constraints.",
            ),
            entry(
                "offer.has_data(task)",
                "Whether the task would run here at full speed.",
            ),
            entry("offer.agent", "The name of its agent."),
            entry(
                "offer.attributes",
                "A map of its agent's attributes, as text.",
            ),
            entry(
                "offer.cpus",
                "The CPUs that are left of it. Any other resource goes by its name too.",
            ),
            entry("offer.mem", "The memory that is left of it, in MB."),
        ],
    ),
    (
        "A task",
        &[
            entry("task.name", "The name of its entry of `work`."),
            entry("task.job", "The `id` of its job, such as \"etl 2\"."),
            entry("task.number", "Its number within its job's stage, from 1."),
            entry(
                "task.cpus",
                "The CPUs that it needs. Any other resource goes by its name too.",
            ),
            entry("task.mem", "The memory that it needs, in MB."),
            entry("task.waited", "For how many whole seconds it has waited."),
            entry(
                "task.estimate",
                "How long such tasks take on average, in whole seconds.",
            ),
            entry(
                "task.gang",
                "Whether all of its job's waiting tasks must be launched in one callback.",
            ),
        ],
    ),
    (
        "Calls",
        &[
            entry(
                "launch(task, offer)",
                "Puts the task on the offer. It is an error if it does not fit.",
            ),
            entry(
                "decline(offer, seconds)",
                "Gives back what is left of the offer, and asks not to see that for so long.",
            ),
            entry(
                "hold(offer)",
                "Keeps an unused offer. It is among the `offers` of the next `on_offers` too.",
            ),
            entry(
                "kill(task)",
                "Kills a running task, which then waits again.",
            ),
            entry("suppress()", "Asks for no more offers."),
            entry(
                "revive()",
                "Asks for offers again, and clears your filters.",
            ),
            entry("after(seconds, tag)", "Has `on_timer(tag)` called later."),
            entry("held_offers()", "The offers in hand, in any callback."),
            entry(
                "waiting_tasks()",
                "The queue as it now stands, in any callback.",
            ),
            entry("now()", "The seconds since the run began."),
            entry(
                "random()",
                "A number from 0 up to 1, which follows the scenario's seed.",
            ),
            entry("print(text)", "Adds a line to the script's output."),
        ],
    ),
];

const fn entry(usage: &'static str, help: &'static str) -> Entry {
    Entry { usage, help }
}

/// Completes the word that a script ends in, if that could be an entry of the reference.
pub fn complete_script(before_caret: &str) -> Option<Completions<'_>> {
    let line = before_caret.rsplit('\n').next()?;
    let is_in_text = line.matches('"').count() % 2 == 1 || line.matches('`').count() % 2 == 1;
    if line.contains("//") || is_in_text {
        return None;
    }
    let before_word = line.trim_end_matches(is_word_character);
    let typed = &line[before_word.len()..];
    type Filter<'a> = Box<dyn Fn(&str) -> Option<&str> + 'a>;
    let is_wanted: Filter = if let Some(before_dot) = before_word.strip_suffix('.') {
        let owner = &before_dot[before_dot.trim_end_matches(is_word_character).len()..];
        if owner.is_empty()
            || owner.starts_with(|first: char| first.is_ascii_digit())
            || matches!(owner, "this" | "queue" | "offers" | "job")
        {
            return None;
        }
        // A variable that is not named for what it holds may be an offer or a task.
        let is_named = matches!(owner, "offer" | "task");
        Box::new(move |usage| {
            usage
                .split_once('.')
                .filter(|(of, _)| !is_named || *of == owner)
                .map(|(_, member)| member)
        })
    } else if typed.len() >= 2 {
        let is_declaring = before_word.trim() == "fn";
        Box::new(move |usage| {
            Some(usage)
                .filter(|usage| !usage.contains('.') && usage.starts_with("on_") == is_declaring)
        })
    } else {
        return None;
    };

    let mut suggestions: Vec<Suggestion> = Vec::new();
    for entry in REFERENCE.iter().flat_map(|(_, entries)| *entries) {
        let Some(label) =
            is_wanted(entry.usage).filter(|label| label.starts_with(typed) && *label != typed)
        else {
            continue;
        };
        if suggestions.len() < MAX_SUGGESTIONS
            && suggestions.iter().all(|earlier| earlier.label != label)
        {
            suggestions.push(Suggestion {
                label,
                text: label.into(),
                help: entry.help,
            });
        }
    }
    (!suggestions.is_empty()).then_some(Completions { typed, suggestions })
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// What a press of Enter should put after the line break, to keep a script's indentation.
pub fn indentation_after(before_caret: &str) -> String {
    let line = before_caret.rsplit('\n').next().unwrap_or_default();
    let indentation = &line[..line.len() - line.trim_start().len()];
    let deeper = if line.trim_end().ends_with('{') {
        "    "
    } else {
        ""
    };
    format!("{indentation}{deeper}")
}

/// Why a script has stopped its run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptError {
    /// The entries of `frameworks` that the script may be written in: the member's, and its group's.
    pub entries: [String; 2],
    pub own_line: Option<usize>,
    pub line_in_file: Option<usize>,
    pub message: String,
}

impl ScriptError {
    pub(super) fn new(failure: &ScriptFailure, scenario: &Scenario) -> Self {
        let framework = scenario.framework(failure.scheduler);
        Self {
            entries: [framework.name.clone(), framework.group.to_string()],
            own_line: failure.line,
            line_in_file: framework
                .spec
                .script()
                .and_then(|script| script.line_in_file(failure.line)),
            message: failure.message.clone(),
        }
    }
}

/// A line that a script has printed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrintedRow {
    pub time: String,
    pub framework: String,
    pub text: String,
}

impl PrintedRow {
    pub(super) fn all(ledger: &Ledger) -> Vec<Self> {
        let rows = ledger.printed.0.iter().map(|line| Self {
            time: line.at.clock(3),
            framework: ledger.scenario.framework(line.scheduler).name.clone(),
            text: line.text.to_string(),
        });
        rows.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_completed_by_what_comes_before_them() {
        let cases = [
            ("    lau", Some("launch(task, offer)")),
            ("if offer.", Some("fits(task)")),
            ("if offer.a", Some("agent")),
            ("|a, b| a.es", Some("estimate")),
            ("task.a", None),
            ("fn on_j", Some("on_job(job)")),
            ("on_j", None),
            ("this.", None),
            ("let x = 1.", None),
            ("task.cpus", None),
            ("// lau", None),
            ("print(\"lau", None),
        ];
        for (text, expected) in cases {
            let likeliest = complete_script(text).map(|found| found.suggestions[0].label);
            assert_eq!(likeliest, expected, "{text}");
        }
    }

    #[test]
    fn the_manual_has_every_entry_of_the_reference() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scripts.md"))
                .unwrap();
        for entry in REFERENCE.iter().flat_map(|(_, entries)| *entries) {
            let row = format!("| `{}` | {} |", entry.usage, entry.help);
            assert!(manual.contains(&row), "docs/scripts.md lacks {row}");
        }
    }
}
