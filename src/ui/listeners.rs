//! What the window as a whole responds to: history, keys, and files that are dropped or pasted.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element};
use yew::prelude::*;

use super::widgets::Dispatch;
use super::{files, focus, keys};
use crate::import::{File, is_importable};
use crate::views::Action;

pub fn listeners(navigated: Callback<()>, dispatch: &Dispatch) -> Vec<EventListener> {
    let options = EventListenerOptions::enable_prevent_default();
    let (on_key, on_drop, on_paste) = (dispatch.clone(), dispatch.clone(), dispatch.clone());
    let files_of = |event: &Event| {
        event
            .dyn_ref::<DragEvent>()?
            .data_transfer()
            .filter(|data| data.types().includes(&"Files".into(), 0))
    };
    let own = [
        EventListener::new(&window(), "popstate", move |_| navigated.emit(())),
        EventListener::new(&window(), "paste", move |event| {
            let is_in_field = event
                .target()
                .and_then(|target| {
                    target
                        .dyn_into::<Element>()
                        .ok()?
                        .closest("input, textarea")
                        .ok()?
                })
                .is_some();
            let text = event
                .dyn_ref::<ClipboardEvent>()
                .and_then(|event| event.clipboard_data()?.get_data("text").ok());
            if let Some(text) = text.filter(|text| !is_in_field && is_importable(text)) {
                on_paste.send(Action::OpenFiles(vec![File {
                    name: files::PASTED.into(),
                    bytes: text.into_bytes(),
                }]));
            }
        }),
        EventListener::new_with_options(&window(), "keydown", options, move |event| {
            // Picking from a field's suggestions raises a `keydown` that is no keyboard event.
            if event.dyn_ref().is_some_and(focus::follow_arrow) {
                event.prevent_default();
            } else if let Some(action) = event.dyn_ref().and_then(keys::action_for) {
                event.prevent_default();
                on_key.send(action);
            }
        }),
        EventListener::new_with_options(&window(), "dragover", options, move |event| {
            if files_of(event).is_some() {
                event.prevent_default();
            }
        }),
        EventListener::new_with_options(&window(), "drop", options, move |event| {
            if let Some(data) = files_of(event) {
                event.prevent_default();
                files::open(data.files(), on_drop.clone());
            }
        }),
    ];
    focus::listeners().into_iter().chain(own).collect()
}
