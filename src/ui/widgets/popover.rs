//! A small box that floats over the page until the user turns elsewhere, and a menu made of one.

use gloo::events::EventListener;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::Icon;
use crate::ui::browser::focus::DialogOpener;
use crate::ui::browser::happened_in;

#[derive(Properties, PartialEq)]
pub struct PopoverProps {
    /// Its name for screen readers.
    pub label: AttrValue,
    pub class: &'static str,
    #[prop_or_default]
    pub style: Option<String>,
    /// Called on Escape, and on a press of the pointer anywhere else.
    pub on_close: Callback<()>,
    pub children: Html,
}

/// Takes the focus when it is first drawn, and gives it back when it is removed.
#[component]
pub fn Popover(props: &PopoverProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), {
        let on_close = props.on_close.clone();
        move |node| {
            let opener = DialogOpener::record();
            if let Some(element) = node.cast::<HtmlElement>() {
                element.focus().ok();
            }
            let listener = EventListener::new(&document(), "pointerdown", move |event| {
                close_if_elsewhere(event, &on_close)
            });
            move || {
                drop(listener);
                opener.restore();
            }
        }
    });
    let on_close = props.on_close.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            // The page's own Escape would clear the selection as well.
            event.stop_propagation();
            on_close.emit(());
        }
    };
    html! {
        <div ref={node} class={classes!("popover", props.class)} style={props.style.clone()} role="dialog" aria-label={&props.label} tabindex="-1" {onkeydown}>
            { props.children.clone() }
        </div>
    }
}

fn close_if_elsewhere(event: &Event, on_close: &Callback<()>) {
    // The button that opened it closes it by itself.
    if happened_in(event, ".popover, [aria-haspopup][aria-expanded=true]") {
        return;
    }
    // A field reports what was typed into it only when it is left.
    if let Some(focused) = document().active_element() {
        focused.unchecked_into::<HtmlElement>().blur().ok();
    }
    on_close.emit(());
}

#[derive(Properties, PartialEq)]
pub struct DropdownProps {
    pub label: &'static str,
    /// The buttons of the menu. It closes when one is pressed.
    pub children: Html,
}

/// A button with a menu under it.
#[component]
pub fn Dropdown(DropdownProps { label, children }: &DropdownProps) -> Html {
    let is_open = use_state_eq(|| false);
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let setter = is_open.setter();
    let on_close = Callback::from(move |()| setter.set(false));
    let button = use_node_ref();
    // A dialog that the command opens is to give the focus back to the button, which stays.
    let on_command = on_close.reform({
        let button = button.clone();
        move |_| {
            if let Some(button) = button.cast::<HtmlElement>() {
                button.focus().ok();
            }
        }
    });
    html! {
        <div class="anchor dropdown">
            <button ref={button} type="button" aria-haspopup="dialog" aria-expanded={is_open.to_string()} onclick={toggle}>
                { *label }{ Icon::Down.view() }
            </button>
            if *is_open {
                <Popover label={*label} class="menu" {on_close}>
                    <div class="commands" onclick={on_command}>{ children.clone() }</div>
                </Popover>
            }
        </div>
    }
}
