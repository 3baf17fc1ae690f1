//! Keeps a keyboard user's place on the page.
//!
//! The focus needs help in three cases: when the control that had it is removed or disabled
//! ([`recover`]), when a dialog closes ([`DialogOpener`]), and among tabs, agents or commands,
//! which arrow keys move between ([`follow_arrow`]).

use std::cell::RefCell;
use std::iter::successors;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{body, document, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, KeyboardEvent};
use yew::{NodeRef, TargetCast};

/// This selects the controls that can take over a lost focus.
const CONTROLS: &str = "button:enabled, input, select";
/// This selects the controls that arrow keys move between.
const ARROW_GROUP_MEMBERS: &str = ".members > *, .commands > *, [role=tab]";

thread_local! {
    /// The control that had the focus at the last key press, followed by its ancestors. A press of
    /// the pointer empties it.
    static LAST_FOCUSED: RefCell<Vec<Element>> = const { RefCell::new(Vec::new()) };
}

pub fn listeners() -> [EventListener; 3] {
    // The control must be recorded before any handler can remove it.
    let capture = EventListenerOptions::run_in_capture_phase();
    [
        EventListener::new_with_options(&window(), "keydown", capture, |_| record_focus()),
        EventListener::new(&window(), "keyup", |_| recover()),
        EventListener::new(&window(), "pointerdown", |_| LAST_FOCUSED.set(Vec::new())),
    ]
}

fn focused_control() -> Option<Element> {
    let element = document().active_element()?;
    if element == *body() {
        return None;
    }
    Some(element)
}

fn record_focus() {
    let ancestry = successors(focused_control(), |element| element.parent_element());
    LAST_FOCUSED.set(ancestry.collect());
}

fn focus(element: &Element) {
    element.unchecked_ref::<HtmlElement>().focus().ok();
}

fn is_focus_lost() -> bool {
    focused_control().is_none_or(|control| control.has_attribute("disabled"))
}

/// Gives a panel the focus, unless the user is at a control that takes keys of its own.
pub fn offer_to(panel: &NodeRef) {
    let is_in_use = |control: Element| {
        let keeps_keys = "input, textarea, select, dialog *, .popover *, .turn :enabled";
        control.matches(keeps_keys) == Ok(true)
    };
    if let Some(panel) = panel.cast::<Element>()
        && !focused_control().is_some_and(is_in_use)
    {
        focus(&panel);
    }
}

/// Scrolls to a panel that has opened below the bottom of the window, as it does on a phone.
pub fn bring_into_view(panel: &NodeRef) {
    let bottom = window()
        .inner_height()
        .ok()
        .and_then(|height| height.as_f64());
    if let Some(panel) = panel.cast::<Element>()
        && bottom.is_some_and(|bottom| panel.get_bounding_client_rect().top() > bottom)
    {
        panel.scroll_into_view();
    }
}

fn is_gone(control: &Element) -> bool {
    control.has_attribute("disabled") || control.get_bounding_client_rect().width() == 0.0
}

/// Moves the focus to a nearby control, if the one that the keyboard was on has gone.
///
/// An ancestor can say where the focus should go with a selector in `data-refocus`. Failing that,
/// it goes to the first control of the nearest ancestor that has one.
pub fn recover() {
    // Nothing has the focus while Tab is moving it, either. But then the control that it has left
    // is still there.
    let needs_recovery = LAST_FOCUSED.with_borrow(|ancestry| {
        let control = ancestry.first();
        control.is_some_and(|control| is_focus_lost() && is_gone(control))
    });
    if !needs_recovery {
        return;
    }

    let mut ancestors = LAST_FOCUSED.with_borrow(Vec::clone);
    ancestors.retain(|element| element.is_connected());
    let preferred = ancestors.iter().filter_map(preferred_control);
    let nearest = ancestors.iter().filter_map(first_control);
    for control in preferred.chain(nearest) {
        focus(&control);
        if !is_focus_lost() {
            return;
        }
    }
}

fn preferred_control(ancestor: &Element) -> Option<Element> {
    let selector = ancestor.get_attribute("data-refocus")?;
    ancestor.query_selector(&selector).ok()?
}

fn first_control(ancestor: &Element) -> Option<Element> {
    ancestor.query_selector(CONTROLS).ok()?
}

/// The element that had the focus before a dialog opened.
pub struct DialogOpener(Option<Element>);

impl DialogOpener {
    /// Call this just before the dialog takes the focus.
    pub fn record() -> Self {
        Self(document().active_element())
    }

    /// Gives the focus back. This waits until the dialog has been removed, because the rest of the
    /// page is inert until then.
    pub fn restore(self) {
        if let Some(opener) = self.0 {
            // Meanwhile, `recover` must not send the focus somewhere else.
            if opener.is_connected() && opener != *body().as_ref() {
                LAST_FOCUSED.set(Vec::new());
            }
            // The user may have clicked on something else, or opened a dialog from a menu.
            let restore = move || {
                if is_focus_lost() {
                    focus(&opener);
                }
            };
            Timeout::new(0, restore).forget();
        }
    }
}

/// Moves the focus if the key is an arrow among tabs, agents or commands. Returns whether
/// it was.
pub fn follow_arrow(event: &KeyboardEvent) -> bool {
    let Some(from) = event.target_dyn_into::<HtmlElement>() else {
        return false;
    };
    if from.matches(".popover") == Ok(true) && event.key() == "ArrowDown" {
        return first_control(&from).inspect(focus).is_some();
    }
    if from.matches(ARROW_GROUP_MEMBERS) != Ok(true) {
        return false;
    }
    let next = match event.key().as_str() {
        "ArrowRight" => from.next_element_sibling(),
        "ArrowLeft" => from.previous_element_sibling(),
        "ArrowDown" => next_in_column(&from, Element::next_element_sibling),
        "ArrowUp" => next_in_column(&from, Element::previous_element_sibling),
        _ => return false,
    };
    if let Some(next) = next {
        focus(&next);
    }
    true
}

/// Follows `sibling` from one element of a grid to the next with the same left edge.
fn next_in_column(from: &HtmlElement, sibling: fn(&Element) -> Option<Element>) -> Option<Element> {
    successors(sibling(from), sibling)
        .find(|other| other.unchecked_ref::<HtmlElement>().offset_left() == from.offset_left())
}
