//! The zones, with a tile for each agent or a heat map of them all.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Scene, part_of_bar, place};
use crate::charts::palette_colour;
use crate::ui::browser::attribute_near;
use crate::ui::widgets::{Icon, class_if, colour_style};
use crate::views::frame::agents::{
    AgentTile, Block, BlockKind, HeatCell, ResourceBar, Zone, ZoneEntry,
};
use crate::views::gestures::{Gesture, Subject};
use crate::views::selection::Selection;
use crate::views::stage::{TileDetail, short_title};
use crate::views::{Action, ViewAction};

/// About how wide a letter is, in ems. A block too narrow for its name shows its initial.
const LETTER_WIDTH: f64 = 0.6;

/// A zone that is narrower than this, in ems, has no room for the size of its agents.
const MIN_WIDTH_FOR_SIZE: f64 = 14.0;

/// In a narrower zone, `91 % of CPUs used` loses its last word.
const MIN_WIDTH_FOR_WHOLE_STATUS: f64 = 10.5;

/// The padding and the menu's button take this much of a zone's heading, in ems.
const WIDTH_BESIDE_TITLE: f64 = 3.0;

/// A lower tile has bars too thin for the names of its tasks.
const MIN_HEIGHT_FOR_NAMES: f64 = 4.4;

pub fn view(scene: &Scene) -> Html {
    let zones = &scene.frame.agents.zones;
    let titles: Vec<&str> = zones.iter().map(|zone| zone.title.as_str()).collect();
    zones
        .iter()
        .enumerate()
        .map(|(index, zone)| zone_view(index, zone, &titles, scene))
        .collect()
}

fn zone_view(index: usize, zone: &Zone, all_titles: &[&str], scene: &Scene) -> Html {
    let layout = &scene.layout.zones;
    let (rect, trim) = (layout.zones[index], layout.trim);
    let max_letters = ((rect.width - WIDTH_BESIDE_TITLE) / LETTER_WIDTH) as usize;
    let class = classes!(
        "zone",
        class_if(zone.trouble.is_some(), "ailing"),
        class_if(trim.is_bare, "bare")
    );
    let style = format!("{};padding:{:.3}em", place(rect), trim.padding);
    let status = if rect.width < MIN_WIDTH_FOR_WHOLE_STATUS {
        zone.status.trim_end_matches(" used")
    } else {
        &zone.status
    };
    let status = html! { <span class="status small" title={zone.status.clone()}>{ status }</span> };
    html! {
        <div key={zone.title.clone()} {class} {style} role="group" aria-label={zone.title.clone()} title={(!trim.has_title).then(|| zone.title.clone())} data-zone={zone.title.clone()}>
            if trim.has_title {
                <div class="heading">
                    <strong title={zone.title.clone()}>{ short_title(&zone.title, all_titles, max_letters) }</strong>
                    if !trim.has_status_line {
                        { status.clone() }
                    }
                    if scene.can_build {
                        { scene.menu_button(Subject::Zone(zone.kind.clone()), "plain dots", format!("Do something to {}", zone.title), Icon::More.view()) }
                    }
                </div>
            }
            if trim.has_status_line {
                <div class="status-line">{ status }</div>
            }
            { members(index, zone, scene) }
            for entry in zone.entries.iter().take(trim.entry_lines) {
                { entry_line(entry, rect.width, scene) }
            }
            if let Some(belief) = zone.belief.as_ref().filter(|_| trim.has_title || trim.is_bare) {
                <p class="zone-belief"><span class="small">{ belief }</span></p>
            }
        </div>
    }
}

/// One handler serves all of a zone's members, so that a tile that has not changed is not redrawn.
fn members(index: usize, zone: &Zone, scene: &Scene) -> Html {
    let layout = &scene.layout.zones;
    let grid = layout.grid;
    let style = format!(
        "grid-template-columns:repeat({},{:.3}em);grid-auto-rows:{:.3}em;gap:{:.3}em",
        grid.columns, grid.cell_width, grid.cell_height, grid.gap
    );
    let class = match layout.detail {
        TileDetail::Named => "members named",
        TileDetail::Labelled => "members labelled",
        TileDetail::Bars => "members bars",
        TileDetail::Square => "members squares",
    };
    let width_for_names = (grid.cell_height >= MIN_HEIGHT_FOR_NAMES
        && layout.detail != TileDetail::Square)
        .then_some(grid.cell_width);
    let tiles = zone.tiles.iter().enumerate().map(|(position, tile)| {
        let is_selected = matches!(&scene.selection, Some(Selection::Agent(name)) if *name == tile.name);
        html! {
            <Tile tile={tile.clone()} detail={layout.detail} {width_for_names} {is_selected} is_first={position == 0} />
        }
    });
    let cells = zone
        .cells
        .iter()
        .enumerate()
        .map(|(position, cell)| heat_cell(position, cell));
    html! { <div {class} {style} onclick={on_member_click(index, scene)}>{ for tiles.chain(cells) }</div> }
}

fn on_member_click(zone: usize, scene: &Scene) -> Callback<MouseEvent> {
    let scene = scene.clone();
    Callback::from(move |event: MouseEvent| {
        if let Some(agent) = attribute_near(&event, "data-agent") {
            scene
                .dispatch
                .send(Action::Select(Some(Selection::Agent(agent.clone()))));
            scene
                .open_menu
                .set(Some(Subject::Agent(agent)).filter(|_| scene.can_build));
        }
        let position =
            attribute_near(&event, "data-cell").and_then(|text| text.parse::<usize>().ok());
        if let Some(cell) =
            position.and_then(|position| scene.frame.agents.zones[zone].cells.get(position))
        {
            scene.dispatch.send(ViewAction::DrillInto(cell.range));
        }
    })
}

/// Tab stops only at the first member of a zone. Arrow keys reach the others.
fn tab_index(is_first: bool) -> &'static str {
    if is_first { "0" } else { "-1" }
}

fn heat_cell(position: usize, cell: &HeatCell) -> Html {
    html! {
        <button
            type="button"
            class={classes!("cell", class_if(cell.is_in_trouble, "ailing"))}
            style={format!("--used:{:.0}%", cell.used * 100.0)}
            tabindex={tab_index(position == 0)}
            title={cell.reading.clone()}
            data-cell={position.to_string()}
        />
    }
}

#[derive(Properties, PartialEq)]
struct TileProps {
    tile: AgentTile,
    detail: TileDetail,
    /// Its width in ems, if it has room to name its tasks.
    width_for_names: Option<f64>,
    is_selected: bool,
    is_first: bool,
}

#[component]
fn Tile(props: &TileProps) -> Html {
    let TileProps { tile, detail, .. } = props;
    let bars = match detail {
        TileDetail::Named => tile.bars.len(),
        TileDetail::Labelled | TileDetail::Bars => 2,
        TileDetail::Square => 1,
    };
    let state = tile
        .trouble
        .as_deref()
        .or(tile.is_absent.then_some("not registered"));
    let title = match (state, &tile.belief) {
        (Some(state), Some(belief)) => format!("{} is {state}. {belief}", tile.name),
        (Some(state), None) => format!("{} is {state}.", tile.name),
        (None, _) => tile.name.clone(),
    };
    let class = classes!(
        "agent",
        class_if(tile.is_absent, "absent"),
        class_if(tile.trouble.is_some(), "ailing"),
        class_if(tile.belief.is_some(), "misjudged"),
    );
    html! {
        <button type="button" {class} {title} tabindex={tab_index(props.is_first)} aria-pressed={props.is_selected.to_string()} data-agent={tile.name.clone()}>
            if matches!(detail, TileDetail::Named | TileDetail::Labelled) {
                <span class="name">
                    <strong>{ &tile.name }</strong>
                    <span class="small">{ state }</span>
                </span>
            }
            for bar in tile.bars.iter().take(bars) {
                { bar_view(bar, *detail == TileDetail::Named, props.width_for_names) }
            }
        </button>
    }
}

fn bar_view(bar: &ResourceBar, has_label: bool, width_for_names: Option<f64>) -> Html {
    html! {
        <>
            if has_label {
                <span class="amount"><span class="small">{ &bar.label }</span></span>
            }
            <span class="bar">{ for bar.blocks.iter().map(|block| block_view(block, width_for_names)) }</span>
        </>
    }
}

fn block_view(block: &Block, width_for_names: Option<f64>) -> Html {
    let (class, meaning) = match block.kind {
        BlockKind::Running => ("running", "is running"),
        BlockKind::Stray => (
            "running stray",
            "is running, but its framework does not know",
        ),
        BlockKind::Starting => ("starting", "is starting"),
        BlockKind::Offered => ("hatched", "has been offered this"),
        BlockKind::Ghost => ("ghost", "has ended, but its framework still counts it"),
    };
    let class = classes!(class, class_if(block.is_dimmed, "dimmed"));
    let mut style = format!(
        "{};{}",
        colour_style(block.colour),
        part_of_bar(block.fraction)
    );
    let Some(width) = width_for_names.filter(|_| !block.name.is_empty()) else {
        return html! { <i {class} {style} /> };
    };

    let letters = ((width - 1.5) * f64::from(block.fraction) / LETTER_WIDTH) as usize;
    let is_solid = matches!(block.kind, BlockKind::Running | BlockKind::Stray) && !block.is_dimmed;
    let name: String = match letters {
        _ if !is_solid => String::new(),
        _ if letters > block.name.chars().count() => block.name.clone(),
        2.. => block.name.chars().take(1).collect(),
        _ => String::new(),
    };
    style += &format!(";color:{}", palette_colour(block.colour).lettering().css());
    html! { <i {class} {style} title={format!("{} {meaning}.", block.name)}><span class="small">{ name }</span></i> }
}

/// Draws the controls for the count and the size of one group of agents.
fn entry_line(entry: &ZoneEntry, zone_width: f64, scene: &Scene) -> Html {
    let name = &entry.name;
    let change_by = |change| {
        scene
            .dispatch
            .on(Gesture::ChangeCount(name.clone(), change))
    };
    let onchange = {
        let (entry, dispatch) = (entry.clone(), scene.dispatch.clone());
        move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            dispatch.send(Gesture::SetCount(entry.name.clone(), input.value()));
            // If the count is refused, the field must go on showing the old one.
            input.set_value(&entry.count.to_string());
        }
    };
    let size = match zone_width >= MIN_WIDTH_FOR_SIZE {
        true => entry.size.as_str(),
        false => "size",
    };
    html! {
        <div class="entry" data-group={name.clone()}>
            { Icon::Minus.button_enabled_if(entry.count > 1, &format!("One agent fewer in {name}"), change_by(-1)) }
            <Count label={format!("Agents in {name}")} count={entry.count} onchange={Callback::from(onchange)} />
            { Icon::Plus.button(&format!("One more agent in {name}"), change_by(1)) }
            { scene.menu_button(Subject::Group(name.clone()), "link", format!("Change the agents of {name}, {}", entry.size), html! { <span class="small">{ size }</span> }) }
        </div>
    }
}

#[derive(Properties)]
struct CountProps {
    label: String,
    count: usize,
    onchange: Callback<Event>,
}

/// The handler follows from the other two, and is new with each frame.
impl PartialEq for CountProps {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label && self.count == other.count
    }
}

/// This is a component so that a new frame does not overwrite what is being typed.
#[component]
fn Count(
    CountProps {
        label,
        count,
        onchange,
    }: &CountProps,
) -> Html {
    html! { <input inputmode="numeric" aria-label={label.clone()} value={count.to_string()} {onchange} /> }
}
