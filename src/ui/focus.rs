//! Keeps a keyboard's place: within a set of like controls, and when the control that had the focus goes away.

use std::cell::RefCell;
use std::iter::successors;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{body, document, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};

const CONTROLS: &str = "button:enabled, input, select";

thread_local! {
    /// The control that the keyboard last reached, and then all that was around it.
    static TRAIL: RefCell<Vec<Element>> = const { RefCell::new(Vec::new()) };
}

pub fn listeners() -> [EventListener; 3] {
    [
        // Before any handler can have removed it.
        EventListener::new_with_options(
            &window(),
            "keydown",
            EventListenerOptions::run_in_capture_phase(),
            |_| {
                let control = document()
                    .active_element()
                    .filter(|element| *element != *body());
                TRAIL.set(successors(control, |element| element.parent_element()).collect());
            },
        ),
        EventListener::new(&window(), "keyup", |_| recover()),
        EventListener::new(&window(), "pointerdown", |_| TRAIL.set(Vec::new())),
    ]
}

/// An element's `data-refocus` selects where in it a lost focus should go.
pub fn recover() {
    let is_lost = || {
        document()
            .active_element()
            .is_none_or(|own| own == *body() || own.has_attribute("disabled"))
    };
    // Nothing has the focus while Tab moves it, either, but then the control that it has left is still there.
    let is_gone = |control: &Element| {
        control.has_attribute("disabled") || control.get_bounding_client_rect().width() == 0.0
    };
    let trail = TRAIL.with_borrow(|trail| {
        trail
            .first()
            .is_some_and(|control| is_lost() && is_gone(control))
            .then(|| trail.clone())
    });
    let trail = trail.unwrap_or_default();
    let around = || trail.iter().filter(|element| element.is_connected());
    let named = around().filter_map(|element| {
        element
            .query_selector(&element.get_attribute("data-refocus")?)
            .ok()?
    });
    for control in
        named.chain(around().filter_map(|element| element.query_selector(CONTROLS).ok()?))
    {
        if is_lost() {
            let _ = control.unchecked_into::<HtmlElement>().focus();
        }
    }
}

/// Whether the key was an arrow among tabs or the blocks of a heat map, which it moves between.
pub fn follow_arrow(event: &KeyboardEvent) -> bool {
    let target = event
        .target()
        .and_then(|target| target.dyn_into::<HtmlElement>().ok());
    let Some(from) = target.filter(|own| own.matches(".blocks > *, [role=tab]") == Ok(true)) else {
        return false;
    };
    let (sibling, is_upright): (fn(&Element) -> Option<Element>, _) = match &*event.key() {
        "ArrowRight" => (Element::next_element_sibling, false),
        "ArrowLeft" => (Element::previous_element_sibling, false),
        "ArrowDown" => (Element::next_element_sibling, true),
        "ArrowUp" => (Element::previous_element_sibling, true),
        _ => return false,
    };
    let mut others =
        successors(sibling(&from), sibling).map(Element::unchecked_into::<HtmlElement>);
    let _ = others
        .find(|other| !is_upright || other.offset_left() == from.offset_left())
        .map(|next| next.focus());
    true
}
