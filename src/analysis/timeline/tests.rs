//! Checks that the timeline's cache of a recent moment changes no result.

use std::rc::Rc;

use super::{StepUnit, Timeline};
use crate::engine::{Moment, Simulation};
use crate::protocol::{Actor, Fact, Observer};
use crate::scenario::Document;
use crate::units::Time;

/// The master is paused from 5 s to 10 s. Meanwhile the framework's SUBSCRIBE calls arrive in its
/// mailbox, which happens between events.
const PAUSED_MASTER: &str = r#"
duration = 12
agents.a.resources = "cpus:1;mem:128"
frameworks.f = { kind = "custom", start = 6 }
events.pause = { at = 5, do = "pause", target = "master", for = 5 }
"#;

fn finished_timeline() -> Timeline {
    let document = Document::parse(PAUSED_MASTER).unwrap();
    let mut timeline = Timeline::new(Rc::new(document.scenario(None, &[]).unwrap()));
    while !timeline.has_ended() {
        timeline.advance(u64::MAX);
    }
    timeline
}

/// Returns the moment just after each event of the run.
fn event_positions(timeline: &Timeline) -> Vec<Moment> {
    let mut cursor = timeline.seek(Moment::default());
    let mut positions = Vec::new();
    while cursor.simulation.events() < timeline.recorder.simulation.events() {
        let next = timeline.next_stop(&cursor, StepUnit::Event);
        cursor.advance(next, u64::MAX);
        positions.push(next);
    }
    positions
}

/// Caches a moment just before the event at `position`, after any earlier arrival.
fn cache_before(timeline: &Timeline, position: Moment) {
    timeline.cache_cursor(&timeline.seek(Moment::before(position.time)));
}

#[derive(Debug, Default, PartialEq)]
struct FactTimes(Vec<Time>);

impl Observer for FactTimes {
    fn fact(&mut self, now: Time, _: &Fact<'_>) {
        self.0.push(now);
    }
}

#[test]
fn a_replay_shows_the_same_facts_whatever_is_cached() {
    let uncached = finished_timeline();
    let cached = finished_timeline();
    let end = uncached.seek(Moment::END);
    for (events_before, position) in event_positions(&uncached).into_iter().enumerate() {
        cache_before(&cached, position);
        let count = end.simulation.events() - events_before as u64;
        let mut expected = FactTimes::default();
        let mut actual = FactTimes::default();
        uncached.replay_last(&end, count, &mut expected);
        cached.replay_last(&end, count, &mut actual);
        assert_eq!(actual, expected, "the last {count} events");
    }
}

#[test]
fn a_moment_has_none_of_the_arrivals_of_a_later_one_that_is_cached() {
    let timeline = finished_timeline();
    let backlog = |simulation: &Simulation| simulation.mailbox(Actor::Master).waiting.len();
    let mut gaps_with_arrivals = 0;
    for &[event, next_event] in event_positions(&timeline).array_windows() {
        let expected = backlog(&timeline.seek(event).simulation);
        let before_next = timeline.seek(Moment::before(next_event.time));
        if backlog(&before_next.simulation) > expected {
            gaps_with_arrivals += 1;
        }
        timeline.cache_cursor(&before_next);
        assert_eq!(backlog(&timeline.simulation_at(event)), expected);
    }
    assert!(gaps_with_arrivals > 0);
}
