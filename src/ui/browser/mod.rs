//! The page's ties to the browser, apart from what it draws.
//!
//! - [`workers`] starts each web worker on demand, and [`bridge`] talks to one of them.
//! - [`address`] keeps the address bar and the history in step with the page.
//! - [`storage`] keeps scenarios and the reader's progress in local storage, and [`recent_work`]
//!   puts whatever the user edits there.
//! - [`files`] reads dropped and picked files, and makes downloads.
//! - [`listeners`] handles the window's own events, with [`keys`] for the shortcuts and [`focus`]
//!   for a keyboard user's place.
//!
//! Each of these turns what the browser reports into an [`Action`](crate::views::Action), and none
//! changes the page directly. A browser may refuse storage, the clipboard, a write to the history
//! or a worker, and the page must survive each refusal. Nothing is sent to any server.

pub mod address;
pub mod bridge;
pub mod files;
pub mod focus;
pub mod keys;
pub mod listeners;
pub mod recent_work;
pub mod storage;
pub mod workers;

use wasm_bindgen::JsCast;
use web_sys::{Element, Event, ScrollIntoViewOptions, ScrollLogicalPosition};

pub fn scroll_into_view(element: &Element, position: ScrollLogicalPosition) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(position);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Whether an event happened in an element that matches a CSS selector.
pub fn happened_in(event: &Event, selector: &str) -> bool {
    element_near(event, selector).is_some()
}

/// The value of an attribute, on the element in which an event happened or on one around it.
pub fn attribute_near(event: &Event, name: &str) -> Option<String> {
    element_near(event, &format!("[{name}]"))?.get_attribute(name)
}

fn element_near(event: &Event, selector: &str) -> Option<Element> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest(selector).ok()?
}
