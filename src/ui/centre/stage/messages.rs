//! The wires to the master, and the cards of the messages that travel along them.
//!
//! A card is put where it comes to rest, and is told how far it is from there to either end of its
//! course. `stage-messages.css` does the moving, so that playing costs the page's thread nothing.

use yew::prelude::*;

use super::{Scene, place};
use crate::ui::widgets::{class_if, colour_style};
use crate::views::SECONDS_PER_MESSAGE;
use crate::views::frame::{FarEnd, MessageCard};
use crate::views::stage::{Flight, Point, Wire};

/// How the cards move.
#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    /// The run is paused, so a card comes to rest on its way.
    Still,
    /// Each card makes its whole journey once.
    Following,
    /// A card stands for all that has lately gone its way, and goes round for as long as any has.
    Trailing,
}

pub fn wires(scene: &Scene) -> Html {
    let (frame, layout) = (&scene.frame, &scene.layout);
    let in_use = frame.messages.iter().zip(layout.flights(frame));
    let in_use = in_use.filter_map(|(card, flight)| Some((card, flight?.wire)));
    let view_box = format!("0 0 {:.3} {:.3}", layout.bounds.width, layout.bounds.height);
    html! {
        <svg class="wires" viewBox={view_box} aria-hidden="true">
            <g>{ for layout.wires(frame).into_iter().map(|wire| html! { <path d={curve(wire, layout.is_column)} /> }) }</g>
            <g>
                for (card, wire) in in_use {
                    <path class={classes!("live", class_if(card.is_lost, "lost"))} style={card.colour.map(colour_style)} d={curve(wire, layout.is_column)} />
                }
            </g>
        </svg>
    }
}

fn curve(
    Wire {
        at_master: from,
        far_end: to,
    }: Wire,
    is_column: bool,
) -> String {
    let middle = from.halfway_to(to);
    let bends = match is_column {
        true => [
            Point {
                x: from.x,
                ..middle
            },
            Point { x: to.x, ..middle },
        ],
        false => [
            Point {
                y: from.y,
                ..middle
            },
            Point { y: to.y, ..middle },
        ],
    };
    let [from, first, second, to] =
        [from, bends[0], bends[1], to].map(|point| format!("{:.2} {:.2}", point.x, point.y));
    format!("M{from}C{first} {second} {to}")
}

pub fn cards(scene: &Scene, motion: Motion) -> Html {
    let flights = scene
        .frame
        .messages
        .iter()
        .zip(scene.layout.flights(&scene.frame));
    flights
        .filter_map(|(card, flight)| Some(card_view(card, flight?, motion, scene)))
        .collect()
}

fn card_view(card: &MessageCard, flight: Flight, motion: Motion, scene: &Scene) -> Html {
    // A card with a new key is a new element, and so sets out afresh.
    let (key, motion_class) = match motion {
        Motion::Still => (format!("{} {:?}", card.route, card.sent), "still"),
        Motion::Following => (format!("{} {:?}", card.route, card.sent), "following"),
        Motion::Trailing => (card.route.clone(), "trailing"),
    };
    let rest = flight.rest.centre();
    let offset = |end: Point| format!("{:.2}em {:.2}em", end.x - rest.x, end.y - rest.y);
    let style = format!(
        "{};--from:{};--to:{};--seconds:{SECONDS_PER_MESSAGE}s;{}",
        place(flight.rest),
        offset(flight.from),
        offset(flight.to),
        card.colour.map(colour_style).unwrap_or_default(),
    );
    let goes_onwards = matches!(card.far_end, FarEnd::Framework(_)) == card.is_to_master;
    let arrow = match (scene.layout.is_column, goes_onwards) {
        _ if card.is_lost => "✕",
        (false, true) => "→",
        (false, false) => "←",
        (true, true) => "↓",
        (true, false) => "↑",
    };
    html! {
        <button
            {key}
            type="button"
            class={classes!("message", motion_class, class_if(card.is_lost, "lost"))}
            {style}
            title={format!("{}: {}", card.title, card.detail)}
            data-message={card.topic.clone()}
            onclick={scene.dispatch.select(card.selects.clone())}
        >
            <span class="title small"><span aria-hidden="true">{ arrow }{ " " }</span>{ scene.layout.title_of(card) }</span>
            <strong>{ &card.detail }</strong>
        </button>
    }
}
