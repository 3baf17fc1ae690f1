//! Whatever the cluster and the window, everything is in view and nothing covers anything else.

use std::rc::Rc;

use super::{CardDetail, Rect, Room, StageLayout, TileDetail};
use crate::analysis::{StepUnit, Timeline};
use crate::engine::Moment;
use crate::scenario::{Document, gallery};
use crate::units::Time;
use crate::views::ViewOptions;
use crate::views::frame::Frame;

/// The stage's room in pixels on a desktop, a small laptop with both panels open, and a phone.
const ROOMS: [(f64, f64); 4] = [
    (1400.0, 470.0),
    (780.0, 430.0),
    (700.0, 300.0),
    (354.0, 560.0),
];

fn room((width, height): (f64, f64)) -> Room {
    Room {
        width,
        height,
        is_presenting: false,
        can_build: true,
    }
}

fn cluster(zones: usize, agents: usize, frameworks: usize) -> String {
    let mut text = format!(
        "duration = 3\nframeworks.f = {{ kind = 'custom', count = {frameworks}, work.job.tasks = 3 }}\n"
    );
    for zone in 0..zones {
        text += &format!(
            "agents.z{zone} = {{ count = {agents}, resources = 'cpus:4;mem:8GB', attributes = 'zone:{zone}' }}\n"
        );
    }
    text
}

/// The frames at the first few messages after `seconds`.
fn frames(text: &str, seconds: f64, count: usize) -> Vec<Frame> {
    let scenario = Document::parse(text).unwrap().scenario(None, &[]).unwrap();
    let mut timeline = Timeline::new(Rc::new(scenario));
    while !timeline.has_ended() {
        timeline.advance(100_000);
    }
    let mut cursor = timeline.seek(Moment::before(Time::from_secs_f64(seconds)));
    let mut frames = Vec::new();
    for _ in 0..count {
        cursor = timeline.seek(timeline.next_stop(&cursor, StepUnit::Message));
        frames.push(Frame::new(&timeline, &cursor, &ViewOptions::default()));
    }
    frames
}

/// A box that is a hair smaller, so that rounding cannot make neighbours overlap.
fn shrunk(rect: Rect) -> Rect {
    Rect::around(rect.centre(), rect.width - 0.01, rect.height - 0.01)
}

fn is_within(inner: Rect, outer: Rect) -> bool {
    let inner = shrunk(inner);
    inner.x >= outer.x
        && inner.y >= outer.y
        && inner.right() <= outer.right()
        && inner.bottom() <= outer.bottom()
}

#[test]
fn every_zone_agent_and_framework_is_in_view_and_apart() {
    let clusters = [
        (1, 1, 1),
        (2, 2, 2),
        (3, 20, 4),
        (3, 100, 46),
        (5, 1000, 3),
        (40, 3, 300),
    ];
    for (zones, agents, frameworks) in clusters {
        let frame = &frames(&cluster(zones, agents, frameworks), 0.0, 1)[0];
        for size in ROOMS {
            let case =
                format!("{zones} zones of {agents} with {frameworks} frameworks in {size:?}");
            let layout = StageLayout::new(frame, room(size));
            assert_eq!(layout.zones.zones.len(), zones, "{case}");
            assert_eq!(layout.frameworks.cards.len(), frameworks, "{case}");

            let boxes = [
                &layout.frameworks.cards[..],
                &[layout.master],
                &layout.zones.zones,
            ]
            .concat();
            for (index, rect) in boxes.iter().enumerate() {
                assert!(is_within(*rect, layout.bounds), "{case}: {rect:?}");
                let others = &boxes[index + 1..];
                assert!(
                    !others.iter().any(|other| other.overlaps(shrunk(*rect))),
                    "{case}: {rect:?}"
                );
            }
            for (index, zone) in frame.agents.zones.iter().enumerate() {
                let last = layout
                    .zones
                    .member(index, zone.tiles.len() + zone.cells.len() - 1);
                assert!(is_within(last, layout.zones.zones[index]), "{case}");
                let smallest_side = last.width.min(last.height) * layout.type_size;
                assert!(smallest_side >= 3.0, "{case}: {smallest_side} px");
            }
        }
    }
}

#[test]
fn detail_follows_the_room() {
    let detail_of = |zones, agents, frameworks| {
        let frame = &frames(&cluster(zones, agents, frameworks), 0.0, 1)[0];
        let layout = StageLayout::new(frame, room(ROOMS[0]));
        (
            layout.zones.detail,
            layout.frameworks.detail,
            frame.agents.zones[0].cells.is_empty(),
        )
    };
    assert_eq!(
        detail_of(1, 2, 2),
        (TileDetail::Named, CardDetail::Full, true)
    );
    assert_eq!(
        detail_of(3, 20, 46),
        (TileDetail::Bars, CardDetail::Chip, true)
    );
    assert_eq!(
        detail_of(5, 1000, 300),
        (TileDetail::Square, CardDetail::Dot, false)
    );
}

#[test]
fn only_messages_move_and_a_card_at_rest_covers_nothing() {
    let frames = frames(gallery::WELCOME, 1.9, 40);
    for size in ROOMS {
        let first = StageLayout::new(&frames[0], room(size));
        for frame in &frames {
            let layout = StageLayout::new(frame, room(size));
            assert_eq!(layout, first);
            let flights = layout.flights(frame);
            let rest = flights[0].expect("the latest message has room").rest;
            assert!(is_within(rest, layout.bounds));
            let mut others = vec![layout.master, layout.frameworks.bounds, layout.zones.bounds];
            others.extend(flights[1..].iter().flatten().map(|flight| flight.rest));
            assert!(
                !others.iter().any(|other| other.overlaps(shrunk(rest))),
                "{size:?}"
            );
        }
    }
}

#[test]
fn a_projector_gets_type_of_at_least_24_pixels() {
    let frame = &frames(&cluster(3, 20, 4), 0.0, 1)[0];
    for size in [(660.0, 560.0), (860.0, 520.0), (1320.0, 860.0)] {
        let projected = Room {
            is_presenting: true,
            can_build: false,
            ..room(size)
        };
        let layout = StageLayout::new(frame, projected);
        assert!(layout.type_size >= 24.0);
        assert!(is_within(layout.zones.bounds, layout.bounds));
    }
}
