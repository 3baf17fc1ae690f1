//! Scenarios kept in this browser. Each has a key of its own, so no tab ever writes over another's.

use crate::units::Order;
use gloo::events::EventListener;
use yew::prelude::*;

use super::address::storage;
use super::gallery::Props;
use super::widgets::{Icon, use_dispatch};
use crate::views::Action;

const PREFIX: &str = "offerlab.saved.v1.";
const BLOCKED: &str =
    "This browser blocks local storage, so nothing can be kept here. Use Save for a file instead.";
const FULL: &str = "This browser's storage is full, so the scenario was not kept. Remove one below, or use Save for a file.";

#[derive(serde::Serialize, serde::Deserialize)]
struct Entry {
    title: String,
    /// Milliseconds since 1970.
    saved: f64,
    text: String,
}

/// Newest first, each with its key.
fn entries() -> Option<Vec<(String, Entry)>> {
    let storage = storage()?;
    let keys = (0..storage.length().ok()?)
        .filter_map(|index| storage.key(index).ok()?)
        .filter(|key| key.starts_with(PREFIX));
    let mut entries = Vec::from_iter(keys.filter_map(|key| {
        Some((
            key.clone(),
            serde_json::from_str::<Entry>(&storage.get_item(&key).ok()??).ok()?,
        ))
    }));
    entries.order_by(|left, right| right.1.saved.total_cmp(&left.1.saved));
    Some(entries)
}

fn keep(title: &str, text: &str) -> Result<(), &'static str> {
    let entry = Entry {
        title: title.into(),
        saved: js_sys::Date::now(),
        text: text.into(),
    };
    let key = format!(
        "{PREFIX}{}.{}",
        entry.saved,
        (js_sys::Math::random() * 1e9) as u32
    );
    storage()
        .ok_or(BLOCKED)?
        .set_item(
            &key,
            &serde_json::to_string(&entry).expect("it is plain data"),
        )
        .map_err(|_| FULL)
}

#[component]
pub fn Saved(Props { draft, outline }: &Props) -> Html {
    // Setting it draws the list again.
    let (dispatch, outcome) = (use_dispatch(), use_state(|| Ok(())));
    let redraw = use_force_update();
    use_effect_with((), move |()| {
        let listener = EventListener::new(&gloo::utils::window(), "storage", move |_| {
            redraw.force_update()
        });
        move || drop(listener)
    });
    let Some(entries) = entries() else {
        return html! { <p class="error" role="alert">{ BLOCKED }</p> };
    };
    let (report, draft, outline) = (outcome.setter(), draft.clone(), outline.clone());
    let row = |(key, entry): (String, Entry)| {
        let (report, when) = (
            outcome.setter(),
            js_sys::Date::new(&entry.saved.into())
                .to_locale_string("default", &wasm_bindgen::JsValue::UNDEFINED),
        );
        let remove = Callback::from(move |_| {
            report.set(
                storage()
                    .and_then(|storage| storage.remove_item(&key).ok())
                    .ok_or(BLOCKED),
            )
        });
        html! {
            <li class="row">
                <button type="button" class="link" onclick={dispatch.on(Action::OpenText(entry.text))}>{ &entry.title }</button>
                <span class="muted">{ String::from(when) }</span>
                { Icon::Remove.button(&format!("Remove {}", entry.title), true, remove) }
            </li>
        }
    };
    html! {
        <>
            <div><button type="button" class="primary" onclick={move |_| report.set(keep(&outline.title, &draft.text))}>{ "Keep the open scenario" }</button></div>
            if let Err(why) = *outcome {
                <p class="error" role="alert">{ why }</p>
            }
            if entries.is_empty() {
                <p class="muted">{ "Nothing is kept yet." }</p>
            }
            <ul>{ for entries.into_iter().map(row) }</ul>
        </>
    }
}
