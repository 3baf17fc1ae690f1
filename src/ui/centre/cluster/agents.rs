//! The agents: a tile for each, or a heat map whose blocks can be opened when there are too many.

use yew::prelude::*;

use super::Diagram;
use crate::ui::widgets::{Dispatch, class_if, colour_style, link_button, muted};
use crate::units::text::grouped;
use crate::views::ViewAction;
use crate::views::agents::{
    AgentBlock, AgentGroup, AgentTile, AgentsView, BarSegment, ResourceBar,
};
use crate::views::selection::Selection;

/// Up to this many agents get large tiles.
const MAX_LARGE_TILES: usize = 6;
/// Up to this many agents have figures beside their bars.
const MAX_TILES_WITH_READINGS: usize = 2;
/// Each group of a heat map takes as much room as a group of this many tiles.
const HEAT_MAP_MEMBERS: usize = 100;

pub fn view(diagram: &Diagram) -> Html {
    let agents = &diagram.frame.agents;
    let class = classes!("agents", class_if(agents.shown <= MAX_LARGE_TILES, "few"));
    html! {
        <div {class} data-refocus=".link, .blocks button">
            { summary(agents, diagram.dispatch) }
            for group in &agents.groups {
                { group_view(group, diagram) }
            }
            if agents.total == 0 {
                { muted("No agents yet. Add some in the Build tab.") }
            }
        </div>
    }
}

fn is_heat_map(agents: &AgentsView) -> bool {
    agents.groups.iter().any(|group| !group.blocks.is_empty())
}

/// Says how many agents there are, unless each of them has a tile.
fn summary(agents: &AgentsView, dispatch: &Dispatch) -> Html {
    let total = grouped(agents.total);
    if agents.shown < agents.total {
        // Clearing the search also leaves any block that was opened.
        let show_all = dispatch.on(ViewAction::Search(String::new()));
        html! {
            <p class="row muted">
                { format!("{} of {total} agents", grouped(agents.shown)) }
                { link_button("Show all", show_all) }
            </p>
        }
    } else if is_heat_map(agents) {
        muted(&format!("{total} agents, filled by use. Click to open."))
    } else {
        Html::default()
    }
}

fn group_view(group: &AgentGroup, diagram: &Diagram) -> Html {
    let (class, members) = if is_heat_map(&diagram.frame.agents) {
        ("blocks", HEAT_MAP_MEMBERS)
    } else {
        ("tiles", group.tiles.len())
    };
    let tiles = group.tiles.iter().map(|agent| tile(agent, diagram));
    let blocks = group
        .blocks
        .iter()
        .enumerate()
        .map(|(position, block)| block_view(position, block, diagram.dispatch));
    html! {
        <div class="group" style={format!("--members:{members}")}>
            <h3>{ &group.label }</h3>
            <div {class}>{ for tiles.chain(blocks) }</div>
        </div>
    }
}

fn block_view(position: usize, block: &AgentBlock, dispatch: &Dispatch) -> Html {
    // Tab stops only at the first block of a group. Arrow keys reach the others.
    let tabindex = if position == 0 { "0" } else { "-1" };
    html! {
        <button
            type="button"
            class={class_if(block.is_in_trouble, "ailing")}
            style={format!("--used:{:.0}%", block.used * 100.0)}
            {tabindex}
            title={block.reading.clone()}
            onclick={dispatch.on(ViewAction::DrillInto(block.range))}
        />
    }
}

fn tile(agent: &AgentTile, diagram: &Diagram) -> Html {
    let has_readings = diagram.frame.agents.shown <= MAX_TILES_WITH_READINGS;
    let class = classes!(
        "agent",
        class_if(!agent.is_registered, "absent"),
        class_if(agent.fault_status.is_some(), "ailing"),
    );
    let content = html! {
        <>
            <span class="name">
                { &agent.name }
                if let Some(fault) = &agent.fault_status {
                    <b>{ " " }{ fault }</b>
                }
            </span>
            for bar in &agent.bars {
                <span class="resource">{ &bar.resource }</span>
                { bar_view(&agent.name, bar) }
                if has_readings {
                    <span class="reading">{ &bar.reading }</span>
                }
            }
        </>
    };
    diagram.selectable(Selection::Agent(agent.name.clone()), class, content)
}

/// Draws how one resource of an agent is divided among the frameworks.
fn bar_view(agent: &str, bar: &ResourceBar) -> Html {
    let title = format!("{agent} {}: {}", bar.resource, bar.reading);
    html! { <span class="bar" {title}>{ for bar.segments.iter().map(segment_view) }</span> }
}

fn segment_view(segment: &BarSegment) -> Html {
    let class = classes!(
        class_if(segment.is_offered, "hatched"),
        class_if(segment.is_dimmed, "dimmed"),
    );
    let percentage = segment.fraction * 100.0;
    let style = format!("{};width:{percentage:.2}%", colour_style(segment.colour));
    html! { <i {class} {style} /> }
}
