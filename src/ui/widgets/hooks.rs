//! Hooks that draw a component again when its size or the system's theme changes.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, MediaQueryList, ResizeObserver};
use yew::prelude::*;

use crate::charts::Theme;

/// A size in CSS pixels.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

/// Returns the inner size of an element, which is zero until it has been measured.
///
/// The same element must be there from the component's first render on.
#[hook]
pub fn use_size(node: &NodeRef) -> Size {
    let size = use_state_eq(Size::default);
    let set_size = size.setter();
    use_effect_with(node.clone(), move |node| {
        let element: Element = node.cast().expect("the element has been rendered");
        let measured = element.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || report_size(&measured, set_size.clone()));
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref())
            .expect("browsers with WASM have it");
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(on_resize);
        }
    });
    *size
}

fn report_size(element: &Element, set_size: UseStateSetter<Size>) {
    let size = Size {
        width: element.client_width(),
        height: element.client_height(),
    };
    // A browser reports an error if the layout changes inside a resize observer's own callback.
    Timeout::new(0, move || set_size.set(size)).forget();
}

/// Returns the system's theme. CSS follows that by itself, but a canvas has to be redrawn.
#[hook]
pub fn use_theme() -> Theme {
    let prefers_dark = use_memo((), |()| dark_theme_query());
    let redraw = use_force_update();
    let watched = prefers_dark.clone();
    use_effect_with((), move |()| {
        let listener = Option::as_ref(&watched)
            .map(|query| EventListener::new(query, "change", move |_| redraw.force_update()));
        move || drop(listener)
    });
    match &*prefers_dark {
        Some(query) if query.matches() => Theme::Dark,
        _ => Theme::Light,
    }
}

fn dark_theme_query() -> Option<MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok()?
}
