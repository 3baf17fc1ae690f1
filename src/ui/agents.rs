//! The agents: tiles, or a heat map that can be drilled into.

use yew::prelude::*;

use super::cluster::Drawing;
use super::widgets::colour_style;
use crate::scenario::Path;
use crate::units::text::grouped;
use crate::views::Action;
use crate::views::agents::{AgentTile, Agents, Block};

/// Up to this many agents get tiles large enough for figures.
const FEW_AGENTS: usize = 6;

pub fn view(agents: &Agents, drawing: &Drawing) -> Html {
    let has_blocks = agents.groups.iter().any(|group| !group.blocks.is_empty());
    let dispatch = drawing.dispatch.clone();
    let show_all = move |_| dispatch.send(Action::Search(String::new()));
    html! {
        <div class={classes!("agents", (agents.shown <= FEW_AGENTS).then_some("few"))} data-refocus=".link, .blocks button">
            if agents.shown < agents.total {
                <p class="row muted">
                    { format!("{} of {} agents", grouped(agents.shown), grouped(agents.total)) }
                    <button type="button" class="link" onclick={show_all}>{ "Show all" }</button>
                </p>
            } else if has_blocks {
                <p class="muted">{ format!("{} agents, filled by use. Click to open.", grouped(agents.total)) }</p>
            }
            for group in &agents.groups {
                <div class="group" style={format!("--members:{}", if has_blocks { 100 } else { group.agents.len() })}>
                    <h3>{ &group.label }</h3>
                <div class={if has_blocks { "blocks" } else { "tiles" }}>
                    { for group.agents.iter().map(|agent| tile(agent, agents.shown <= 2, drawing)).chain(group.blocks.iter().enumerate().map(|(index, own)| block(own, index == 0, drawing))) }
                    </div>
                </div>
            }
            if agents.total == 0 {
                <p class="muted">{ "No agents yet. Add some in the Build tab." }</p>
            }
        </div>
    }
}

/// Tab stops only at the first of a group. Arrow keys reach the others.
fn block(block: &Block, is_first: bool, drawing: &Drawing) -> Html {
    html! {
        <button
            type="button"
            class={classes!(block.is_ailing.then_some("ailing"))}
            style={format!("--used:{:.0}%", block.used * 100.0)}
            tabindex={if is_first { "0" } else { "-1" }}
            title={block.reading.clone()}
            onclick={drawing.dispatch.on(Action::DrillInto(Some(block.range)))}
        />
    }
}

fn tile(agent: &AgentTile, with_readings: bool, drawing: &Drawing) -> Html {
    let bars = agent.bars.iter().map(|bar| {
        let segments = bar.segments.iter().map(|segment| {
            let style = format!("{};width:{:.2}%", colour_style(segment.colour), segment.fraction * 100.0);
            html! { <i class={classes!(segment.is_offered.then_some("hatched"), segment.is_dimmed.then_some("dimmed"))} {style} /> }
        });
        html! {
            <>
                <span class="resource">{ &bar.resource }</span>
                <span class="bar" title={format!("{} {}: {}", agent.name, bar.resource, bar.reading)}>{ for segments }</span>
                if with_readings {
                    <span class="reading">{ &bar.reading }</span>
                }
            </>
        }
    });
    let fault_status = agent
        .fault_status
        .as_ref()
        .map(|word| html! { <b>{ " " }{ word }</b> });
    let class = classes!(
        "agent",
        (!agent.is_registered).then_some("absent"),
        fault_status.is_some().then_some("ailing")
    );
    drawing.selectable(
        Path::new(&["agents", &agent.name]),
        class,
        html! { <><span class="name">{ &agent.name }{ fault_status }</span>{ for bars }</> },
    )
}
