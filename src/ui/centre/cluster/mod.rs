//! The card that shows the cluster at the playhead.
//!
//! Its diagram reads from left to right:
//!
//! - the [`frameworks`], in the order in which the allocator would serve them;
//! - the [`master`] and its allocator;
//! - the [`agents`], as tiles or as a heat map.
//!
//! Between them are wires, on which a chip counts the messages in flight each way. Everything in
//! the diagram is a button that selects what it shows. [`Diagram`] holds what the three parts
//! share.

mod agents;
mod frameworks;
mod master;

use yew::prelude::*;

use self::frameworks::Folding;
use crate::ui::widgets::{
    Dispatch, Menu, MenuOption, Shared, class_if, muted, use_dispatch, use_size,
};
use crate::views::ViewAction;
use crate::views::agents::{AgentsView, BY_ENTRY};
use crate::views::frame::{Frame, MessagesInFlight, Wire};
use crate::views::selection::Selection;

/// A card that is lower than this has room for fewer frameworks. See cluster.css.
const LOW_CARD_HEIGHT: i32 = 300;
const ROWS_IN_LOW_CARD: usize = 6;
const ROWS_IN_CARD: usize = 8;
/// The search box appears when there are more agents or more frameworks than this.
const MAX_WITHOUT_SEARCH: usize = 30;

#[derive(Properties, PartialEq)]
pub struct ClusterViewProps {
    pub frame: Option<Shared<Frame>>,
    pub selection: Option<Selection>,
    /// The text in the search box. A card without it has no search box.
    #[prop_or_default]
    pub search: Option<AttrValue>,
}

#[component]
pub fn ClusterView(props: &ClusterViewProps) -> Html {
    let dispatch = use_dispatch();
    let is_unfolded = use_state(|| false);
    let card = use_node_ref();
    let card_height = use_size(&card).height;

    let Some(frame) = &props.frame else {
        return html! {
            <section ref={card} class="card cluster" aria-label="Cluster">
                { muted("Starting the simulator…") }
            </section>
        };
    };
    let diagram = Diagram {
        frame,
        selection: props.selection.as_ref(),
        dispatch: &dispatch,
    };
    // The height is 0 until the card has been measured.
    let is_low = (1..LOW_CARD_HEIGHT).contains(&card_height);
    let folding = Folding {
        max_rows: if is_low {
            ROWS_IN_LOW_CARD
        } else {
            ROWS_IN_CARD
        },
        is_unfolded: *is_unfolded,
        toggle: Callback::from(move |_| is_unfolded.set(!*is_unfolded)),
    };
    let events = frame.events.to_string();
    html! {
        <section ref={card} class="card cluster" aria-label="Cluster" data-events={events}>
            { header(frame, props.search.as_ref(), &dispatch) }
            <div class="diagram">
                { frameworks::view(&diagram, folding) }
                { master::view(&diagram) }
                { diagram.wire(&frame.agent_wire, MasterLies::Left) }
                { agents::view(&diagram) }
            </div>
            { caption(frame, props.search.as_ref()) }
        </section>
    }
}

fn header(frame: &Frame, search: Option<&AttrValue>, dispatch: &Dispatch) -> Html {
    let is_large = frame.agents.total.max(frame.frameworks.len()) > MAX_WITHOUT_SEARCH;
    let search = search.filter(|search| is_large || !search.is_empty());
    html! {
        <header>
            <h2>{ format!("Cluster at {}", frame.moment.time.clock(3)) }</h2>
            <span class="legend">
                <span><i class="swatch" />{ "used" }</span>
                <span><i class="swatch hatched" />{ "offered" }</span>
                <span><i class="swatch empty" />{ "free" }</span>
            </span>
            if let Some(search) = search {
                <input
                    type="search"
                    aria-label="Find agents and frameworks"
                    placeholder="Find…"
                    value={search}
                    oninput={dispatch.on_value(ViewAction::Search)}
                />
            }
            if !frame.agents.attributes.is_empty() {
                { grouping_menu(&frame.agents, dispatch) }
            }
        </header>
    }
}

fn grouping_menu(agents: &AgentsView, dispatch: &Dispatch) -> Html {
    let mut options = Vec::new();
    for attribute in &agents.attributes {
        options.push(MenuOption::new(attribute, format!("By {attribute}")));
    }
    options.push(MenuOption::new(BY_ENTRY, "By group"));
    let value = agents.grouped_by.clone();
    let onchange = dispatch.on_value(ViewAction::GroupBy);
    html! { <Menu label="Group agents" class="small" {options} {value} {onchange} /> }
}

/// Says what has just happened, or that the search has found nothing.
fn caption(frame: &Frame, search: Option<&AttrValue>) -> Html {
    if frame.search_finds_nothing
        && let Some(search) = search
    {
        let text = format!("No agent or framework matches “{search}”.");
        return html! { <p class="last-step error" role="status">{ text }</p> };
    }
    let text = match frame.narration.first() {
        Some(entry) => &entry.text,
        None if frame.events == 0 => "Nothing has happened yet.",
        None => "The Log tab tells what has just happened.",
    };
    html! { <p class="last-step">{ text }</p> }
}

/// What every part of the diagram is drawn from.
struct Diagram<'a> {
    frame: &'a Frame,
    selection: Option<&'a Selection>,
    dispatch: &'a Dispatch,
}

/// Which end of a wire the master is at. This decides which way the arrows point.
#[derive(Clone, Copy)]
enum MasterLies {
    Left,
    Right,
    Above,
}

impl Diagram<'_> {
    /// Draws a button that selects `target`, and looks pressed while that is selected.
    fn selectable(&self, target: Selection, class: Classes, content: Html) -> Html {
        let is_selected = self.selection == Some(&target);
        let onclick = self.dispatch.select(target);
        html! {
            <button type="button" {class} aria-pressed={is_selected.to_string()} {onclick}>
                { content }
            </button>
        }
    }

    fn wire(&self, wire: &Wire, master: MasterLies) -> Html {
        let (towards_master, away_from_master) = match master {
            MasterLies::Left => ("◂", "▸"),
            MasterLies::Right => ("▸", "◂"),
            MasterLies::Above => ("▴", "▾"),
        };
        let is_live = wire.to_master.is_some() || wire.from_master.is_some();
        html! {
            <div class={classes!("wire", class_if(is_live, "live"))}>
                if let Some(flight) = &wire.to_master {
                    { self.chip(flight, towards_master) }
                }
                if let Some(flight) = &wire.from_master {
                    { self.chip(flight, away_from_master) }
                }
            </div>
        }
    }

    /// Draws the count of the messages that are going one way on a wire.
    fn chip(&self, flight: &MessagesInFlight, arrow: &str) -> Html {
        let count = if flight.count >= 1000 {
            format!("{}k", flight.count / 1000)
        } else {
            flight.count.to_string()
        };
        let title = format!("In flight: {}", flight.name);
        let onclick = self.dispatch.select(Selection::Message(flight.number));
        html! {
            <button type="button" class="chip" aria-label={title.clone()} {title} {onclick}>
                { arrow }{ count }
            </button>
        }
    }
}
