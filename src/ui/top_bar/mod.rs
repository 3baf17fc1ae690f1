//! The bar at the top of the page.
//!
//! From left to right it holds the course, the File menu, the scenario's title, the
//! [what-if switcher](what_ifs::WhatIfs), Undo and Redo, Compare, the Review menu, and its
//! children, among which is [`Share`].
//!
//! While a story's question waits for its answer, the what-ifs are hidden and nothing can be
//! compared or exported, because any of that could give the answer away.

mod share;
mod what_ifs;

pub use share::Share;
use yew::prelude::*;

use self::what_ifs::WhatIfs;
use super::browser::files;
use super::widgets::{Dispatch, Dropdown, Icon, Shared, button, use_dispatch};
use crate::scenario::Draft;
use crate::scenario::link::{Mode, Side};
use crate::views::{
    Action, Dialog, LayoutAction, Outline, ReviewAction, ScenarioAction, SweepAction, Topic,
};

#[derive(Properties, PartialEq)]
pub struct TopBarProps {
    pub draft: Shared<Draft>,
    pub title: String,
    pub outline: Shared<Outline>,
    pub what_if: Option<String>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub hides_what_ifs: bool,
    pub is_comparing: bool,
    /// Whether a worker is checking the text, so that the outline is of the text before it.
    pub is_checking: bool,
    /// Whether that text is another scenario's.
    pub is_opening: bool,
    pub children: Html,
}

#[component]
pub fn TopBar(props: &TopBarProps) -> Html {
    let dispatch = use_dispatch();
    let show_course = dispatch.on(LayoutAction::ShowDialog(Dialog::Course));
    html! {
        <header class="top-bar">
            <span class="logo">{ "Offerlab" }</span>
            <div class="tools authoring">
                { button("Course", show_course) }
                { file_menu(props, &dispatch) }
                { files::picker(&dispatch) }
            </div>
            <h1 title={props.title.clone()}>{ &props.title }</h1>
            if props.hides_what_ifs {
                <div class="what-ifs muted">{ "What-ifs are hidden until you have made your prediction." }</div>
            } else if props.is_opening {
                <div class="what-ifs muted">{ "Its what-ifs are being checked." }</div>
            } else {
                <WhatIfs outline={props.outline.clone()} selected={props.what_if.clone()} can_add={!props.is_checking} />
            }
            <div class="tools history authoring">
                { Icon::Undo.button_enabled_if(props.can_undo, "Undo", dispatch.on(ScenarioAction::Undo)) }
                { Icon::Redo.button_enabled_if(props.can_redo, "Redo", dispatch.on(ScenarioAction::Redo)) }
            </div>
            <div class="tools">
                { compare_button(props, &dispatch) }
                <div class="authoring">{ review_menu(props, &dispatch) }</div>
                { props.children.clone() }
            </div>
        </header>
    }
}

fn file_menu(props: &TopBarProps, dispatch: &Dispatch) -> Html {
    let show = |dialog| dispatch.on(LayoutAction::ShowDialog(dialog));
    let (title, draft) = (props.title.clone(), props.draft.clone());
    let save = Callback::from(move |_| files::download_scenario(&title, &draft.text));
    html! {
        <Dropdown label="File">
            { button("New cluster", show(Dialog::NewCluster)) }
            { button("New DRF exercise", show(Dialog::Exercise)) }
            { button("Open", files::pick()) }
            { button("Import", show(Dialog::Import)) }
            <button type="button" class="first" onclick={save}>{ "Save" }</button>
            { button("Saved and recent", show(Dialog::Saved)) }
        </Dropdown>
    }
}

fn review_menu(props: &TopBarProps, dispatch: &Dispatch) -> Html {
    let disabled = props.hides_what_ifs || props.is_checking;
    let export = dispatch.on(LayoutAction::ShowDialog(Dialog::Export));
    html! {
        <Dropdown label="Review">
            for topic in Topic::ALL {
                <button type="button" {disabled} onclick={dispatch.on(ReviewAction::Ask(topic))}>{ topic.in_words() }</button>
            }
            if !props.outline.questions.is_empty() {
                <button type="button" class="first" {disabled} onclick={dispatch.on(ReviewAction::Show)}>{ "Show the answers" }</button>
            }
            <button type="button" class="first" {disabled} onclick={dispatch.on(SweepAction::Open)}>{ "Sweep a setting" }</button>
            <button type="button" {disabled} onclick={export}>{ "Export a report or a plot" }</button>
            { button("Present", dispatch.on(LayoutAction::SetMode(Mode::Present))) }
        </Dropdown>
    }
}

/// The baseline is compared with the first what-if, and any what-if with the baseline.
fn compare_button(props: &TopBarProps, dispatch: &Dispatch) -> Html {
    let first_what_if = props.outline.what_ifs.first();
    let side = match (&props.what_if, first_what_if) {
        (None, Some(first)) => Side::WhatIf(first.name.clone()),
        _ => Side::Baseline,
    };
    let action = Action::Compare((!props.is_comparing).then_some(side));
    html! {
        <button
            type="button"
            class="compare"
            aria-pressed={props.is_comparing.to_string()}
            disabled={first_what_if.is_none() || props.hides_what_ifs || props.is_checking}
            onclick={dispatch.on(action)}
        >
            { "Compare" }
        </button>
    }
}
