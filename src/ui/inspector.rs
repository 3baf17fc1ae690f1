//! The selected thing.

use yew::prelude::*;

use super::prose::sentence;
use super::widgets::{Dispatch, Icon, Menu, Shared, swatch, use_dispatch, value_of};
use crate::units::text::grouped;
use crate::views::allocation::{AllocationView, StepRow};
use crate::views::frame::Frame;
use crate::views::{Action, Intervention};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub frame: Option<Shared<Frame>>,
}

#[component]
pub fn Inspector(Props { frame }: &Props) -> Html {
    let dispatch = use_dispatch();
    let Some(details) = frame.as_ref().and_then(|frame| frame.details.as_ref()) else {
        return html! {
            <div class="scroll" role="tabpanel" tabindex="0">
                <p class="muted">{ "Click a framework, an agent, the master, a message or a plot's label to inspect it." }</p>
            </div>
        };
    };
    let mut seen = Vec::new();
    html! {
        <div class="scroll details" role="tabpanel" tabindex="0">
            <div class="row">
                <h2>{ details.colour.map(swatch) }{ &details.title }</h2>
                if let Some(entry) = &details.entry {
                    <button type="button" class="link authoring" onclick={dispatch.on(Action::Reveal(entry.clone()))}>{ "Edit" }</button>
                }
            </div>
            <p class="muted">{ &details.subtitle }</p>
            { interventions(&details.interventions, &dispatch) }
            if let Some((question, answer)) = &details.why {
                <section class="why" aria-label="Explanation">
                    <h3>{ question }</h3>
                    { answer.iter().map(|own| sentence(own, &mut seen, &dispatch)).collect::<Html>() }
                </section>
            }
            { details.allocation.as_ref().map(|view| allocation(view, &dispatch)).unwrap_or_default() }
            for section in &details.sections {
                if !section.heading.is_empty() {
                    <h3>{ &section.heading }</h3>
                }
                <dl>
                    for row in &section.rows {
                        <div>
                            <dt>
                                if let Some(link) = &row.link {
                                    <button type="button" class="link" onclick={dispatch.on(Action::Select(Some(link.clone())))}>{ &row.label }</button>
                                } else {
                                    { &row.label }
                                }
                            </dt>
                            <dd>{ &row.value }</dd>
                        </div>
                    }
                </dl>
                if section.rows_left_out > 0 {
                    <p class="muted">{ format!("and {} more", grouped(section.rows_left_out)) }</p>
                }
            }
        </div>
    }
}

fn interventions(all: &[Intervention], dispatch: &Dispatch) -> Option<Html> {
    let numbered = all
        .iter()
        .enumerate()
        .map(|(index, intervention)| (index.to_string(), intervention.label.clone()));
    let options: Vec<_> = std::iter::once((String::new(), "Do something to it now…".into()))
        .chain(numbered)
        .collect();
    let (choices, dispatch) = (all.to_vec(), dispatch.clone());
    let onchange = move |event: Event| {
        value_of(&event)
            .parse()
            .into_iter()
            .for_each(|index: usize| dispatch.send(Action::Intervene(choices[index].clone())))
    };
    (!all.is_empty()).then(
        || html! { <Menu label="Add an event at the playhead" class="intervene" {options} value="" {onchange} /> },
    )
}

fn allocation(view: &AllocationView, dispatch: &Dispatch) -> Html {
    let step = |step: &StepRow| {
        html! {
            <>
                { sentence(&step.sentence, &mut Vec::new(), dispatch) }
                if !step.shares.is_empty() {
                    <table aria-label="Shares before and after">
                        <thead><tr><th>{ "In line" }</th><th>{ "Before" }</th><th>{ "After" }</th></tr></thead>
                        <tbody>
                            for row in &step.shares {
                                <tr class={classes!((row[1] != row[2]).then_some("changed"))}>{ for row.iter().map(|cell| html! { <td>{ cell }</td> }) }</tr>
                            }
                        </tbody>
                    </table>
                }
            </>
        }
    };
    html! {
        <section class="allocation" aria-label="Last allocation">
            <h3>{ format!("The allocation at {}, by agent", view.at.clock(3)) }</h3>
            for agent in &view.agents {
                <div>
                    <button type="button" class="plain row" aria-expanded={agent.steps.is_some().to_string()} onclick={dispatch.on(Action::Select(Some(agent.toggle.clone())))}>
                        <span>{ Icon::Chevron.view() }{ &agent.name }</span><span class="muted">{ &agent.outcome }</span>
                    </button>
                    { for agent.steps.iter().flatten().map(step) }
                </div>
            }
            if view.agents_left_out > 0 {
                <p class="muted">{ format!("and {} more", grouped(view.agents_left_out)) }</p>
            }
        </section>
    }
}
