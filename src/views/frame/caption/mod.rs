//! The sentence under the stage, which says what has just happened and why.
//!
//! If a message has just been sent, the sentence is about that, from [`messages`]. Between
//! messages it says how the cluster stands, from [`standing`].

mod messages;
mod offers;
mod standing;

use super::cards::{burst_in_flight, current_burst};
use crate::analysis::diagnose::explain::Sentence;
use crate::analysis::timeline::traffic::{Burst, Topic};
use crate::analysis::{Cursor, Timeline};
use crate::engine::Moment;
use crate::units::Duration;
use crate::views::narration::Narrator;

/// With a longer trail than this, messages follow each other too fast to be read about.
const MAX_READABLE_TRAIL: Duration = Duration::from_secs(1);

pub(super) fn caption(timeline: &Timeline, cursor: &Cursor, trail: Option<Duration>) -> Sentence {
    if cursor.simulation.events() == 0 {
        return Sentence::new("Nothing has happened yet.");
    }
    if let Some(burst) = burst_to_tell(cursor, trail) {
        return messages::sentence(burst, cursor, timeline);
    }
    if let Some(sentence) = last_event(timeline, cursor) {
        return sentence;
    }
    match burst_in_flight(cursor).filter(|_| trail.is_none()) {
        Some(burst) => messages::sentence(burst, cursor, timeline),
        None => standing::sentence(cursor),
    }
}

fn burst_to_tell(cursor: &Cursor, trail: Option<Duration>) -> Option<&Burst> {
    let Some(trail) = trail else {
        return current_burst(cursor);
    };
    let bursts = cursor.traffic.newest_first();
    let mut recent = bursts.filter(|burst| cursor.moment.time - burst.end.time <= trail);
    recent
        .find(|burst| trail <= MAX_READABLE_TRAIL || matches!(burst.heading.topic, Topic::Event(_)))
}

/// Tells the event on which a step has stopped, if the playhead stands on one.
fn last_event(timeline: &Timeline, cursor: &Cursor) -> Option<Sentence> {
    if cursor.moment == Moment::after(cursor.moment.time) || timeline.is_slow_to_replay(cursor) {
        return None;
    }
    let mut narrator = Narrator::new(&cursor.ledger.scenario);
    timeline.replay_last(cursor, 1, &mut narrator);
    let entry = narrator.entries().into_iter().next()?;
    Some(Sentence::new(entry.text))
}
