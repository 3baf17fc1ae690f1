//! The scenarios that are kept in this browser: those that the user saved, and recent work.

use gloo::events::EventListener;
use gloo::utils::window;
use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::scenario::Draft;
use crate::ui::browser::storage::{self, SavedScenario, Shelf, StorageError};
use crate::ui::widgets::{
    Dispatch, Icon, Shared, link_button, muted, primary_button, use_dispatch,
};
use crate::views::Action;

#[derive(Properties, PartialEq)]
pub struct SavedProps {
    pub draft: Shared<Draft>,
    pub title: String,
}

/// What the dialog has done so far. Each write sets one of these, which also draws the lists again.
#[derive(Clone)]
struct Writes {
    last: UseStateHandle<Result<(), StorageError>>,
    /// What has been removed and can be put back, with the latest last.
    removed: UseStateHandle<Vec<SavedScenario>>,
}

/// Reads the lists from storage each time that it is drawn.
#[component]
pub fn Saved(SavedProps { draft, title }: &SavedProps) -> Html {
    let dispatch = use_dispatch();
    let writes = Writes {
        last: use_state(|| Ok(())),
        removed: use_state(Vec::new),
    };

    // The browser raises `storage` when another tab has changed the lists.
    let redraw = use_force_update();
    use_effect_with((), move |()| {
        let listener = EventListener::new(&window(), "storage", move |_| redraw.force_update());
        move || drop(listener)
    });

    let (saved, recent) = match (
        storage::scenarios_on(Shelf::Saved),
        storage::scenarios_on(Shelf::Recent),
    ) {
        (Ok(saved), Ok(recent)) => (saved, recent),
        (Err(error), _) | (_, Err(error)) => return alert(error),
    };
    let keep = {
        let (draft, title, last) = (draft.clone(), title.clone(), writes.last.setter());
        Callback::from(move |_| {
            last.set(SavedScenario::new(Shelf::Saved.new_key(), &title, &draft.text).store())
        })
    };
    html! {
        <>
            <div>{ primary_button("Keep the open scenario", keep) }</div>
            <div>
                if let Err(error) = *writes.last {
                    { alert(error) }
                }
                { writes.undo_offer() }
            </div>
            <h3>{ "Saved" }</h3>
            { list("Saved", saved, "Nothing is kept yet.", &writes, &dispatch) }
            <h3>{ "Recently edited" }</h3>
            { list("Recently edited", recent, "The last 20 scenarios that you edit are kept here by themselves.", &writes, &dispatch) }
        </>
    }
}

impl Writes {
    fn remove(&self, scenario: &SavedScenario) {
        self.last.set(storage::remove_scenario(&scenario.key));
        self.removed
            .set([&self.removed[..], std::slice::from_ref(scenario)].concat());
    }

    fn undo_offer(&self) -> Html {
        let Some((latest, earlier)) = self.removed.split_last() else {
            return Html::default();
        };
        let text = format!("“{}” was removed. ", latest.title);
        let (this, latest, earlier) = (self.clone(), latest.clone(), earlier.to_vec());
        let put_back = Callback::from(move |_| {
            let outcome = latest.store();
            if outcome.is_ok() {
                this.removed.set(earlier.clone());
            }
            this.last.set(outcome);
        });
        html! { <p class="aside" role="status">{ text }{ link_button("Put it back", put_back) }</p> }
    }
}

fn alert(error: StorageError) -> Html {
    html! { <p class="error" role="alert">{ error.to_string() }</p> }
}

fn list(
    label: &'static str,
    scenarios: Vec<SavedScenario>,
    when_empty: &str,
    writes: &Writes,
    dispatch: &Dispatch,
) -> Html {
    if scenarios.is_empty() {
        return muted(when_empty);
    }
    let rows = scenarios
        .into_iter()
        .map(|scenario| row(scenario, writes.clone(), dispatch));
    html! { <ul aria-label={label}>{ for rows }</ul> }
}

fn row(scenario: SavedScenario, writes: Writes, dispatch: &Dispatch) -> Html {
    let saved_at = Date::new(&scenario.saved_at.into());
    let saved_at = String::from(saved_at.to_locale_string("default", &JsValue::UNDEFINED));
    let title = scenario.title.clone();
    let open = dispatch.on_single_click(Action::OpenText(scenario.text.clone()));
    let remove = Callback::from(move |event: MouseEvent| {
        // The next row slides under the pointer, and must not go with the second click.
        if event.detail() <= 1 {
            writes.remove(&scenario);
        }
    });
    html! {
        <li class="row">
            { link_button(&title, open) }
            <span class="muted">{ saved_at }</span>
            { Icon::Remove.button(&format!("Remove {title}"), remove) }
        </li>
    }
}
