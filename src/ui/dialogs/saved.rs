//! The list of scenarios kept in this browser.

use gloo::events::EventListener;
use gloo::utils::window;
use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::scenario::Draft;
use crate::ui::browser::storage::{self, SavedScenario, StorageError};
use crate::ui::widgets::{
    Dispatch, Icon, Shared, link_button, muted, primary_button, use_dispatch,
};
use crate::views::{Action, Outline};

#[derive(Properties, PartialEq)]
pub struct SavedProps {
    pub draft: Shared<Draft>,
    pub outline: Shared<Outline>,
}

/// Reads the list from storage each time that it is drawn.
#[component]
pub fn Saved(SavedProps { draft, outline }: &SavedProps) -> Html {
    let dispatch = use_dispatch();
    // Each write sets this, which also draws the list again.
    let last_write = use_state(|| Ok(()));

    // The browser raises `storage` when another tab has changed the list.
    let redraw = use_force_update();
    use_effect_with((), move |()| {
        let listener = EventListener::new(&window(), "storage", move |_| redraw.force_update());
        move || drop(listener)
    });

    let scenarios = match storage::saved_scenarios() {
        Ok(scenarios) => scenarios,
        Err(error) => return alert(error),
    };
    let is_empty = scenarios.is_empty();
    let rows = scenarios
        .into_iter()
        .map(|scenario| row(scenario, last_write.setter(), &dispatch));
    let keep = {
        let draft = draft.clone();
        let outline = outline.clone();
        let last_write = last_write.setter();
        Callback::from(move |_| last_write.set(storage::save_scenario(&outline.title, &draft.text)))
    };
    html! {
        <>
            <div>{ primary_button("Keep the open scenario", keep) }</div>
            if let Err(error) = *last_write {
                { alert(error) }
            }
            if is_empty {
                { muted("Nothing is kept yet.") }
            }
            <ul>{ for rows }</ul>
        </>
    }
}

fn alert(error: StorageError) -> Html {
    html! { <p class="error" role="alert">{ error.to_string() }</p> }
}

fn row(
    scenario: SavedScenario,
    last_write: UseStateSetter<Result<(), StorageError>>,
    dispatch: &Dispatch,
) -> Html {
    let saved_at = Date::new(&scenario.saved_at.into());
    let saved_at = String::from(saved_at.to_locale_string("default", &JsValue::UNDEFINED));
    let open = dispatch.on(Action::OpenText(scenario.text));
    let remove = Callback::from(move |_| last_write.set(storage::remove_scenario(&scenario.key)));
    html! {
        <li class="row">
            { link_button(&scenario.title, open) }
            <span class="muted">{ saved_at }</span>
            { Icon::Remove.button(&format!("Remove {}", scenario.title), remove) }
        </li>
    }
}
