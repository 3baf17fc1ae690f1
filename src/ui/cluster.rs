//! The cluster at the playhead: frameworks in line, the master, the agents, and messages between them.

use super::widgets::{Dispatch, Menu, Shared, colour_style, swatch, use_dispatch, use_size};
use crate::scenario::Path;
use crate::units::text::{counted, grouped};
use crate::views::Action;
use crate::views::agents::BY_ENTRY;
use crate::views::frame::{Flight, Frame, LineRow, Wire, foremost};
use yew::prelude::*;

/// A card lower than this has room for six rows rather than eight. See cluster.css.
const LOW_CARD: i32 = 300;
/// With more agents or frameworks than this, they can be searched.
const MANY: usize = 30;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub frame: Option<Shared<Frame>>,
    pub selection: Option<Path>,
    /// Unset where there is no search.
    #[prop_or_default]
    pub search: Option<AttrValue>,
}

#[component]
pub fn ClusterView(
    Props {
        frame,
        selection,
        search,
    }: &Props,
) -> Html {
    let (dispatch, shows_all, card) = (use_dispatch(), use_state(|| false), use_node_ref());
    let room = if (1..LOW_CARD).contains(&use_size(&card).1) {
        6
    } else {
        8
    };
    let Some(frame) = frame else {
        return html! { <section ref={card} class="card cluster" aria-label="Cluster"><p class="muted">{ "Starting the simulator…" }</p></section> };
    };
    let view = Drawing {
        frame,
        selection: selection.as_ref(),
        dispatch: &dispatch,
    };
    let attributes = frame
        .agents
        .attributes
        .iter()
        .map(|name| (name.clone(), format!("By {name}")));
    let options: Vec<_> = attributes
        .chain([(BY_ENTRY.into(), "By group".into())])
        .collect();
    let toggle = shows_all.clone();
    html! {
        <section ref={card} class="card cluster" aria-label="Cluster" data-events={frame.events.to_string()}>
            <header>
                <h2>{ format!("Cluster at {}", frame.moment.time.clock(3)) }</h2>
                <span class="legend">
                    <span><i class="swatch" />{ "used" }</span>
                    <span><i class="swatch hatched" />{ "offered" }</span>
                    <span><i class="swatch empty" />{ "free" }</span>
                </span>
                if let Some(search) = search.as_ref().filter(|search| !search.is_empty() || frame.agents.total.max(frame.line.len()) > MANY) {
                    <input type="search" aria-label="Find agents and frameworks" placeholder="Find…" value={search} oninput={dispatch.on_value(Action::Search)} />
                }
                if options.len() > 1 {
                    <Menu label="Group agents" class="small" {options} value={frame.agents.grouped_by.clone()} onchange={dispatch.on_value(Action::GroupBy)} />
                }
            </header>
            <div class="diagram">
                { view.line(room, *shows_all, Callback::from(move |_| toggle.set(!*toggle))) }
                { view.master() }
                { view.wire(&frame.agent_wire, ["◂", "▸"]) }
                { super::agents::view(&frame.agents, &view) }
            </div>
            if let Some(search) = search.as_ref().filter(|_| frame.finds_nothing) {
                <p class="last-step error" role="status">{ format!("No agent or framework matches “{search}”.") }</p>
            } else {
                <p class="last-step">{ frame.log.first().map_or(if frame.events == 0 { "Nothing has happened yet." } else { "The Log tab tells what has just happened." }, |entry| &entry.text) }</p>
            }
        </section>
    }
}

pub struct Drawing<'a> {
    frame: &'a Frame,
    selection: Option<&'a Path>,
    pub dispatch: &'a Dispatch,
}

impl Drawing<'_> {
    pub fn selectable(&self, path: Path, class: Classes, content: Html) -> Html {
        let is_selected = self.selection == Some(&path);
        html! {
            <button type="button" {class} aria-pressed={is_selected.to_string()} onclick={self.dispatch.on(Action::Select(Some(path)))}>{ content }</button>
        }
    }

    /// The arrows are for messages to the master and from it.
    fn wire(&self, wire: &Wire, arrows: [&str; 2]) -> Html {
        let chip = |(flight, arrow): (&Option<Flight>, &str)| {
            let flight = flight.as_ref()?;
            let count = if flight.count > 999 {
                format!("{}k", flight.count / 1000)
            } else {
                flight.count.to_string()
            };
            let title = format!("In flight: {}", flight.name);
            let onclick = self.dispatch.on(Action::Select(Some(flight.path())));
            Some(
                html! { <button type="button" class="chip" aria-label={title.clone()} {title} {onclick}>{ arrow }{ count }</button> },
            )
        };
        let chips = [&wire.to_master, &wire.from_master]
            .into_iter()
            .zip(arrows)
            .filter_map(chip);
        html! { <div class={classes!("wire", (*wire != Wire::default()).then_some("live"))}>{ for chips }</div> }
    }

    fn line(&self, room: usize, shows_all: bool, toggle: Callback<MouseEvent>) -> Html {
        let line = &self.frame.line;
        let is_folded = !shows_all && line.len() > room;
        let selected = self
            .selection
            .filter(|path| path.0[0] == "frameworks")
            .map(Path::last);
        let shown = foremost(
            line,
            selected,
            if is_folded { room - 1 } else { line.len() },
        );
        let hidden = line.len() - shown.len() + self.frame.frameworks_left_out;
        let waiting = line
            .iter()
            .enumerate()
            .filter(|(position, row)| row.has_work_waiting && !shown.contains(position))
            .count();
        html! {
            <div class="frameworks">
                <h3>{ "Frameworks in line, with share (offers count)" }</h3>
                <ol>{ for shown.iter().map(|&position| self.framework(&line[position])) }</ol>
                if line.len() > room {
                    <button type="button" class={classes!("framework", "rest", (waiting > 0).then_some("waiting"))} aria-expanded={shows_all.to_string()} onclick={toggle}>
                        <span class="name">{ if is_folded { format!("{} more", grouped(hidden)) } else { "Show fewer".into() } }</span>
                        <span class="state">
                            if waiting > 0 { { format!("{waiting} with work") } } else if shows_all && hidden > 0 { { format!("{} not listed", grouped(hidden)) } }
                        </span>
                    </button>
                } else if line.is_empty() {
                    <p class="muted">{ "None yet. Add one in the Build tab." }</p>
                }
            </div>
        }
    }

    fn framework(&self, row: &LineRow) -> Html {
        let content = html! {
            <>
                <span class="place">{ row.place }</span>
                { swatch(row.colour) }
                <span class="name" title={row.name.clone()}>{ &row.name }</span>
                <span class="state">{ &row.state }</span>
                <span class="share" title="Dominant share, offers included">{ &row.share }</span>
            </>
        };
        let class = classes!(
            "framework",
            row.holds_offers.then_some("holding"),
            row.has_work_waiting.then_some("waiting"),
            row.is_ailing.then_some("ailing")
        );
        html! {
            <li key={row.name.clone()} style={colour_style(row.colour)} class={classes!(row.holds_offers.then_some("holding"))}>
                { self.selectable(Path::new(&["frameworks", &row.name]), class, content) }
                { self.wire(&row.wire, ["▸", "◂"]) }
            </li>
        }
    }

    fn master(&self) -> Html {
        let master = &self.frame.master;
        let actor = |name: &str,
                     title: String,
                     fault_status: &Option<String>,
                     lines: [String; 2]| {
            let content = html! { <><strong>{ title }</strong>{ fault_status.as_ref().map(|word| html! { <b>{ word }</b> }) }{ for lines.map(|line| html! { <span>{ line }</span> }) }</> };
            self.selectable(
                Path::new(&[name]),
                classes!("actor", fault_status.as_ref().map(|_| "ailing")),
                content,
            )
        };
        let mailbox = |count: usize| format!("mailbox {}", grouped(count));
        html! {
            <div class="masters">
                { actor("master", format!("Master {}", master.version), &master.fault_status, [mailbox(master.mailbox), format!("{} out", counted(master.offers_out as u64, "offer"))]) }
                { self.wire(&master.allocator_wire, ["▴", "▾"]) }
                { actor("allocator", "Allocator".into(), &master.allocator_ailment, [mailbox(master.allocator_mailbox), counted(master.allocations, "run")]) }
            </div>
        }
    }
}
