//! The bar at the top of the page.
//!
//! From left to right it holds:
//!
//! - the [gallery](gallery::Gallery), which chooses the scenario;
//! - the [what-if switcher](what_ifs::WhatIfs), with Compare and Sweep;
//! - Undo and Redo, and the buttons for files and dialogs;
//! - its children, among which is [`Share`].
//!
//! While a story's question waits for its answer, the what-ifs are hidden and Export is disabled,
//! because either could give the answer away.

mod gallery;
mod share;
mod what_ifs;

pub use share::Share;

use yew::prelude::*;

use self::gallery::Gallery;
use self::what_ifs::WhatIfs;
use super::browser::files;
use super::widgets::{Dispatch, Icon, Shared, button, use_dispatch};
use crate::scenario::Draft;
use crate::scenario::link::Side;
use crate::views::{Action, Dialog, LayoutAction, Outline, ScenarioAction, SweepAction};

#[derive(Properties, PartialEq)]
pub struct TopBarProps {
    pub draft: Shared<Draft>,
    pub outline: Shared<Outline>,
    pub what_if: Option<String>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub hides_what_ifs: bool,
    pub is_comparing: bool,
    pub is_sweeping: bool,
    pub children: Html,
}

#[component]
pub fn TopBar(props: &TopBarProps) -> Html {
    let dispatch = use_dispatch();
    html! {
        <header class="top-bar">
            <span class="logo">{ "Offerlab" }</span>
            <Gallery draft={props.draft.clone()} outline={props.outline.clone()} />
            if props.hides_what_ifs {
                <div class="what-ifs muted">
                    { "What-ifs are hidden until you have made your prediction." }
                </div>
            } else {
                <WhatIfs outline={props.outline.clone()} selected={props.what_if.clone()} />
                { compare_button(props, &dispatch) }
                { sweep_button(props, &dispatch) }
            }
            { tools(props, &dispatch) }
        </header>
    }
}

/// The baseline is compared with the first what-if, and any what-if with the baseline.
fn compare_button(props: &TopBarProps, dispatch: &Dispatch) -> Html {
    let first_what_if = props.outline.what_ifs.first();
    let side = match (&props.what_if, first_what_if) {
        (None, Some(first)) => Side::WhatIf(first.name.clone()),
        _ => Side::Baseline,
    };
    let action = if props.is_comparing {
        Action::Compare(None)
    } else {
        Action::Compare(Some(side))
    };
    html! {
        <button
            type="button"
            class="compare"
            aria-pressed={props.is_comparing.to_string()}
            disabled={first_what_if.is_none()}
            onclick={dispatch.on(action)}
        >
            { "Compare" }
        </button>
    }
}

fn sweep_button(props: &TopBarProps, dispatch: &Dispatch) -> Html {
    let action = if props.is_sweeping {
        SweepAction::Close
    } else {
        SweepAction::Open
    };
    html! {
        <button
            type="button"
            class="authoring"
            aria-pressed={props.is_sweeping.to_string()}
            onclick={dispatch.on(action)}
        >
            { "Sweep" }
        </button>
    }
}

fn tools(props: &TopBarProps, dispatch: &Dispatch) -> Html {
    let undo = dispatch.on(ScenarioAction::Undo);
    let redo = dispatch.on(ScenarioAction::Redo);
    let show = |dialog| dispatch.on(LayoutAction::ShowDialog(dialog));
    let save = {
        let draft = props.draft.clone();
        let outline = props.outline.clone();
        Callback::from(move |_| files::download_scenario(&outline.title, &draft.text))
    };
    html! {
        <div class="tools">
            { Icon::Undo.button_enabled_if(props.can_undo, "Undo", undo) }
            { Icon::Redo.button_enabled_if(props.can_redo, "Redo", redo) }
            { files::picker(dispatch) }
            { Icon::Open.button("Open", files::pick()) }
            { Icon::Save.button("Save", save) }
            { Icon::Saved.button("Saved scenarios", show(Dialog::Saved)) }
            { button("Import", show(Dialog::Import)) }
            <button type="button" disabled={props.hides_what_ifs} onclick={show(Dialog::Export)}>
                { "Export" }
            </button>
            { props.children.clone() }
        </div>
    }
}
