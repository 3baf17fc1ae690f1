//! The description of whatever is selected.

use yew::prelude::*;

use super::{allocation, remedies, rows_left_out, waits};
use crate::ui::widgets::prose::Prose;
use crate::ui::widgets::{
    Dispatch, Menu, MenuOption, Shared, link_button, muted, swatch, use_dispatch, value_of,
};
use crate::views::details::{DetailsRow, DetailsSection, Explanation};
use crate::views::frame::Frame;
use crate::views::{Action, AdviceAction, AdviceTable, Details, Intervention, LayoutAction};

const HINT: &str =
    "Click a framework, an agent, the master, a message or a plot's label to inspect it.";

#[derive(Properties, PartialEq)]
pub struct InspectorProps {
    pub frame: Option<Shared<Frame>>,
    pub advice: Option<AdviceTable>,
    pub has_run_ended: bool,
}

#[component]
pub fn Inspector(props: &InspectorProps) -> Html {
    let dispatch = use_dispatch();
    let Some(details) = props
        .frame
        .as_ref()
        .and_then(|frame| frame.details.as_ref())
    else {
        return html! { <div class="scroll" role="tabpanel" tabindex="0">{ muted(HINT) }</div> };
    };
    html! {
        <div class="scroll details" role="tabpanel" tabindex="0">
            { heading(details, &dispatch) }
            { muted(&details.subtitle) }
            if !details.interventions.is_empty() {
                { intervention_menu(&details.interventions, &dispatch) }
            }
            if details.workload.is_some() {
                { wait_and_remedies(details, props, &dispatch) }
            } else if !details.waits.is_empty() {
                { waits::in_brief(&details.waits, &dispatch) }
            }
            if let Some(explanation) = &details.explanation {
                { explanation_view(explanation, &dispatch) }
            }
            if let Some(last_allocation) = &details.allocation {
                { allocation::view(last_allocation, &dispatch) }
            }
            for section in &details.sections {
                { section_view(section, &dispatch) }
            }
        </div>
    }
}

/// The remedies are about the whole run, so they stay when the playhead leaves the wait.
fn wait_and_remedies(details: &Details, props: &InspectorProps, dispatch: &Dispatch) -> Html {
    let wait = details.waits.first();
    let advice = props.advice.as_ref();
    let advice = advice.filter(|advice| advice.workload == details.workload);
    let action = match wait {
        _ if advice.is_some() => Some(AdviceAction::HideRemedies),
        Some(wait) if wait.has_obstacle() => {
            Some(AdviceAction::TryRemediesForWait(Box::new(wait.clone())))
        }
        _ => None,
    };
    html! {
        <>
            if let Some(wait) = wait {
                { waits::in_full(wait, dispatch) }
            }
            if let Some(action) = action {
                <div class="row">
                    <h3>{ "Remedies, simulated" }</h3>
                    { remedies::button(action, advice.is_some(), props.has_run_ended, dispatch) }
                </div>
            }
            if let Some(advice) = advice {
                { remedies::list(&advice.rows, dispatch) }
            }
        </>
    }
}

fn heading(details: &Details, dispatch: &Dispatch) -> Html {
    html! {
        <div class="row">
            <h2>{ details.colour.map(swatch) }{ &details.title }</h2>
            if let Some(entry) = &details.entry {
                <button
                    type="button"
                    class="link authoring"
                    onclick={dispatch.on(LayoutAction::Reveal(entry.clone()))}
                >
                    { "Edit" }
                </button>
            }
        </div>
    }
}

/// Draws a menu whose values are indices into `interventions`.
fn intervention_menu(interventions: &[Intervention], dispatch: &Dispatch) -> Html {
    let mut options = vec![MenuOption::new("", "Do something to it now…")];
    for (index, intervention) in interventions.iter().enumerate() {
        options.push(MenuOption::new(index.to_string(), &intervention.label));
    }
    let interventions = interventions.to_vec();
    let dispatch = dispatch.clone();
    let onchange = move |event: Event| {
        if let Ok(index) = value_of(&event).parse::<usize>() {
            dispatch.send(Action::Intervene(interventions[index].clone()));
        }
    };
    let label = "Add an event at the playhead";
    html! { <Menu {label} class="intervene" {options} value="" {onchange} /> }
}

fn explanation_view(explanation: &Explanation, dispatch: &Dispatch) -> Html {
    let mut prose = Prose::default();
    let answer: Html = explanation
        .answer
        .iter()
        .map(|sentence| prose.sentence(sentence, dispatch))
        .collect();
    html! {
        <section class="why" aria-label="Explanation">
            <h3>{ &explanation.question }</h3>
            { answer }
        </section>
    }
}

fn section_view(section: &DetailsSection, dispatch: &Dispatch) -> Html {
    html! {
        <>
            if !section.heading.is_empty() {
                <h3>{ &section.heading }</h3>
            }
            <dl>{ for section.rows.iter().map(|row| row_view(row, dispatch)) }</dl>
            { rows_left_out(section.rows_left_out) }
        </>
    }
}

fn row_view(row: &DetailsRow, dispatch: &Dispatch) -> Html {
    let label = match &row.link {
        Some(target) => link_button(&row.label, dispatch.select(target.clone())),
        None => Html::from(&row.label),
    };
    html! { <div><dt>{ label }</dt><dd>{ &row.value }</dd></div> }
}
