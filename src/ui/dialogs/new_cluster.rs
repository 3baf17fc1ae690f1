//! The New cluster dialog, which asks for zones, agents and their size, or offers a template.

use yew::prelude::*;

use crate::ui::widgets::{error, muted, use_dispatch, value_of};
use crate::units::text::{counted, grouped};
use crate::views::Action;
use crate::views::gestures::{NewCluster, TEMPLATES};

#[component]
pub fn NewClusterForm() -> Html {
    let dispatch = use_dispatch();
    // Typing can outrun rendering, so the handlers share the fields instead of each having a copy.
    let fields = use_mut_ref(|| NewCluster::default().fields());
    let redraw = use_force_update();
    let plan = NewCluster::parse(&fields.borrow());

    let inputs = NewCluster::LABELS
        .into_iter()
        .enumerate()
        .map(|(index, label)| {
            let value = fields.borrow()[index].clone();
            let (fields, redraw) = (fields.clone(), redraw.clone());
            let oninput = move |event: InputEvent| {
                fields.borrow_mut()[index] = value_of(&event);
                redraw.force_update();
            };
            html! { <label>{ label }<input inputmode="decimal" {value} {oninput} /></label> }
        });
    let onsubmit = {
        let (fields, dispatch) = (fields.clone(), dispatch.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let plan = NewCluster::parse(&fields.borrow());
            if let Ok(plan) = plan {
                dispatch.send(Action::NewCluster(plan));
            }
        }
    };
    html! {
        <>
            <form {onsubmit}>
                { for inputs }
                <div role="status">{ plan.as_ref().map_or_else(|reason| error(reason), summary) }</div>
                <button type="submit" class="primary" disabled={plan.is_err()}>{ "Create the cluster" }</button>
            </form>
            <h3>{ "Or start from a template" }</h3>
            <div class="ways">
                for template in &TEMPLATES {
                    <button type="button" onclick={dispatch.callback(|_| Action::NewCluster((template.plan)()))}>
                        <strong>{ template.title }</strong>
                        <span class="muted">{ template.description }</span>
                    </button>
                }
            </div>
        </>
    }
}

fn summary(plan: &NewCluster) -> Html {
    let agents = u64::from(plan.zones * plan.agents_per_zone);
    let cpus = grouped((agents as f64 * plan.cpus).round());
    muted(&format!(
        "That makes {} with {cpus} CPUs in all. You can change any of it on the picture.",
        counted(agents, "agent")
    ))
}
