//! What the window as a whole responds to: history, keys, and files that are dropped or pasted.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DataTransfer};
use yew::prelude::*;

use super::{files, focus, happened_in, keys};
use crate::import::is_importable;
use crate::ui::widgets::Dispatch;
use crate::views::Action;

/// Starts listening to the window, until the returned listeners are dropped.
pub fn attach(on_navigate: Callback<()>, dispatch: &Dispatch) -> Vec<EventListener> {
    let mut listeners = Vec::from(focus::listeners());
    listeners.extend([
        EventListener::new(&window(), "popstate", move |_| on_navigate.emit(())),
        listen("paste", on_paste, dispatch),
        listen("keydown", on_key, dispatch),
        listen("dragover", on_drag_over, dispatch),
        listen("drop", on_drop, dispatch),
    ]);
    listeners
}

fn listen(name: &'static str, handle: fn(&Event, &Dispatch), dispatch: &Dispatch) -> EventListener {
    let dispatch = dispatch.clone();
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), name, options, move |event| {
        handle(event, &dispatch);
    })
}

/// Imports text that is pasted outside any field, if it looks like a real cluster's.
fn on_paste(event: &Event, dispatch: &Dispatch) {
    if happened_in(event, "input, textarea") {
        return;
    }
    if let Some(text) = pasted_text(event)
        && is_importable(&text)
    {
        dispatch.send(Action::OpenFiles(vec![files::pasted(text)]));
    }
}

fn pasted_text(event: &Event) -> Option<String> {
    let clipboard = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?;
    clipboard.get_data("text").ok()
}

fn on_key(event: &Event, dispatch: &Dispatch) {
    // Picking from a field's suggestions raises a `keydown` that is not a keyboard event.
    let Some(event) = event.dyn_ref::<KeyboardEvent>() else {
        return;
    };
    if focus::follow_arrow(event) {
        event.prevent_default();
    } else if let Some(action) = keys::action_for(event) {
        event.prevent_default();
        dispatch.send(action);
    }
}

/// Tells the browser that files may be dropped here.
fn on_drag_over(event: &Event, _: &Dispatch) {
    if dragged_files(event).is_some() {
        event.prevent_default();
    }
}

fn on_drop(event: &Event, dispatch: &Dispatch) {
    let Some(dragged) = dragged_files(event) else {
        return;
    };
    event.prevent_default();
    if let Some(list) = dragged.files() {
        files::open(list, dispatch.clone());
    }
}

/// Returns what is being dragged, if that is files rather than text.
fn dragged_files(event: &Event) -> Option<DataTransfer> {
    let dragged = event.dyn_ref::<DragEvent>()?.data_transfer();
    dragged.filter(|dragged| dragged.types().includes(&"Files".into(), 0))
}
