//! The allocator's last allocation, agent by agent.

use yew::prelude::*;

use super::rows_left_out;
use crate::ui::widgets::prose::Prose;
use crate::ui::widgets::{Dispatch, Icon, class_if};
use crate::views::allocation::{AgentRow, AllocationView, ShareChange, StepRow};

pub fn view(allocation: &AllocationView, dispatch: &Dispatch) -> Html {
    html! {
        <section class="allocation" aria-label="Last allocation">
            <h3>{ format!("The allocation at {}, by agent", allocation.at.clock(3)) }</h3>
            for agent in &allocation.agents {
                { agent_row(agent, dispatch) }
            }
            { rows_left_out(allocation.agents_left_out) }
        </section>
    }
}

/// Draws what became of one agent's resources. Clicking the row selects it, and the next frame then
/// holds the allocator's steps for that agent.
fn agent_row(agent: &AgentRow, dispatch: &Dispatch) -> Html {
    let steps = agent.steps.as_deref().unwrap_or_default();
    html! {
        <div>
            <button
                type="button"
                class="plain row"
                aria-expanded={agent.steps.is_some().to_string()}
                onclick={dispatch.select(agent.toggle.clone())}
            >
                <span>{ Icon::Chevron.view() }{ &agent.name }</span>
                <span class="muted">{ &agent.outcome }</span>
            </button>
            for step in steps {
                { step_view(step, dispatch) }
            }
        </div>
    }
}

fn step_view(step: &StepRow, dispatch: &Dispatch) -> Html {
    html! {
        <>
            { Prose::default().sentence(&step.sentence, dispatch) }
            if !step.share_changes.is_empty() {
                <table aria-label="Shares before and after">
                    <thead>
                        <tr><th>{ "In line" }</th><th>{ "Before" }</th><th>{ "After" }</th></tr>
                    </thead>
                    <tbody>{ for step.share_changes.iter().map(share_row) }</tbody>
                </table>
            }
        </>
    }
}

fn share_row(share: &ShareChange) -> Html {
    html! {
        <tr class={class_if(share.before != share.after, "changed")}>
            <td>{ &share.framework }</td>
            <td>{ &share.before }</td>
            <td>{ &share.after }</td>
        </tr>
    }
}
