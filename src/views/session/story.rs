//! Fills in the figures that the steps of a story quote.

use crate::analysis::{Timeline, story_figure};
use crate::engine::Moment;
use crate::scenario::fill_in;
use crate::units::Time;
use crate::views::messages::StoryText;

/// Adds to `filled` each step whose moment the run has passed and that is not there yet.
///
/// Steps that quote no figure are left out, and so are those about another what-if.
pub(super) fn fill_in_passed_steps(timeline: &Timeline, filled: &mut Vec<StoryText>) {
    let scenario = &timeline.recorder.ledger.scenario;
    for (index, step) in scenario.story.iter().enumerate() {
        let quotes_this_run = step.what_if == scenario.what_if && step.text.contains('{');
        let is_filled = filled.iter().any(|text| text.step == index);
        if !quotes_this_run || is_filled {
            continue;
        }
        let at = step.then.or(step.at).unwrap_or(scenario.end);
        if timeline.has_ended() || timeline.reached() > at {
            filled.push(StoryText {
                step: index,
                text: with_figures_at(at, &step.text, timeline),
            });
        }
    }
}

fn with_figures_at(at: Time, text: &str, timeline: &Timeline) -> String {
    let replayed;
    let ledger = if at < timeline.reached() {
        replayed = timeline.seek(Moment::after(at)).ledger;
        &replayed
    } else {
        &timeline.recorder.ledger
    };
    fill_in(text, |measure, of| story_figure(measure, of, ledger))
}
