//! The edge of a panel, which is dragged or moved by the arrow keys to resize it.

use gloo::utils::{document, window};
use web_sys::Element;
use yew::prelude::*;

use super::use_dispatch;
use crate::views::{LayoutAction, Panel};

/// An arrow key moves the edge this many pixels.
const KEY_STEP: i32 = 24;

/// A panel keeps at least this many pixels, and leaves at least as many to the stage.
const MIN_SIZE: i32 = 180;

#[derive(Properties, PartialEq)]
pub struct SplitterProps {
    pub panel: Panel,
    /// The size that the user has given the panel, if any.
    pub size: Option<i32>,
}

#[component]
pub fn Splitter(&SplitterProps { panel, size }: &SplitterProps) -> Html {
    let dispatch = use_dispatch();
    let (label, orientation) = match panel {
        Panel::Left => ("Resize the left panel", "vertical"),
        Panel::Right => ("Resize the inspector", "vertical"),
        Panel::Plots => ("Resize the plots", "horizontal"),
    };
    let resize = dispatch.callback(move |size: i32| {
        LayoutAction::Resize(panel, Some(size.clamp(MIN_SIZE, max_size(panel)))).into()
    });
    let onpointerdown = |event: PointerEvent| {
        event
            .target_unchecked_into::<Element>()
            .set_pointer_capture(event.pointer_id())
            .ok();
    };
    let size_for_pointer = move |event: PointerEvent| {
        let is_held = event
            .target_unchecked_into::<Element>()
            .has_pointer_capture(event.pointer_id());
        let bounds = element_of(panel)
            .filter(|_| is_held)?
            .get_bounding_client_rect();
        Some(match panel {
            Panel::Left => event.client_x() - bounds.left() as i32,
            Panel::Right => bounds.right() as i32 - event.client_x(),
            Panel::Plots => bounds.bottom() as i32 - event.client_y(),
        })
    };
    let size_for_key = move |event: KeyboardEvent| {
        let change = match (panel, event.key().as_str()) {
            (Panel::Left, "ArrowRight")
            | (Panel::Right, "ArrowLeft")
            | (Panel::Plots, "ArrowUp") => KEY_STEP,
            (Panel::Left, "ArrowLeft")
            | (Panel::Right, "ArrowRight")
            | (Panel::Plots, "ArrowDown") => -KEY_STEP,
            _ => return None,
        };
        event.prevent_default();
        Some(measure(panel)? + change)
    };
    html! {
        <div
            class="splitter"
            role="separator"
            tabindex="0"
            aria-label={label}
            aria-orientation={orientation}
            aria-valuemin={MIN_SIZE.to_string()}
            aria-valuemax={max_size(panel).to_string()}
            aria-valuenow={size.unwrap_or(MIN_SIZE).to_string()}
            aria-valuetext={size.is_none().then_some("its usual size")}
            onpointermove={when_some(size_for_pointer, &resize)}
            onkeydown={when_some(size_for_key, &resize)}
            ondblclick={dispatch.on(LayoutAction::Resize(panel, None))}
            {onpointerdown}
        />
    }
}

/// Returns a handler that resizes the panel, for those events that stand for a size.
fn when_some<E>(
    size_for: impl Fn(E) -> Option<i32> + 'static,
    resize: &Callback<i32>,
) -> Callback<E> {
    let resize = resize.clone();
    Callback::from(move |event| {
        if let Some(size) = size_for(event) {
            resize.emit(size);
        }
    })
}

fn element_of(panel: Panel) -> Option<Element> {
    let selector = match panel {
        Panel::Left => ".panel.left",
        Panel::Right => ".panel.right",
        Panel::Plots => ".plots",
    };
    document().query_selector(selector).ok()?
}

fn measure(panel: Panel) -> Option<i32> {
    let bounds = element_of(panel)?.get_bounding_client_rect();
    let size = if panel == Panel::Plots {
        bounds.height()
    } else {
        bounds.width()
    };
    Some(size.round() as i32)
}

/// A side panel may take nearly half of the window's width, and the plots most of its height.
fn max_size(panel: Panel) -> i32 {
    let (length, part) = match panel {
        Panel::Left | Panel::Right => (window().inner_width(), 0.45),
        Panel::Plots => (window().inner_height(), 0.6),
    };
    let length = length
        .ok()
        .and_then(|length| length.as_f64())
        .unwrap_or_default();
    ((length * part) as i32).max(MIN_SIZE)
}
