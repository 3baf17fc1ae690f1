//! A drop-down menu whose value is controlled by the page.

use web_sys::HtmlSelectElement;
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct MenuOption {
    value: String,
    label: String,
}

impl MenuOption {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            value: value.into(),
            label: label.into(),
        }
    }
}

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    /// The menu's name for screen readers.
    pub label: AttrValue,
    pub options: Vec<MenuOption>,
    pub value: String,
    pub onchange: Callback<Event>,
    #[prop_or_default]
    pub id: Option<AttrValue>,
    #[prop_or_default]
    pub class: Classes,
}

/// A `select` that always shows `value`.
///
/// The `selected` attribute has no effect once the user has made a choice. So the value is set
/// directly, after each render and after each choice.
#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let node = use_node_ref();
    use_effect({
        let node = node.clone();
        let value = props.value.clone();
        move || {
            if let Some(select) = node.cast::<HtmlSelectElement>() {
                select.set_value(&value);
            }
        }
    });
    let onchange = {
        let on_choice = props.onchange.clone();
        let value = props.value.clone();
        move |event: Event| {
            let select: HtmlSelectElement = event.target_unchecked_into();
            on_choice.emit(event);
            select.set_value(&value);
        }
    };
    html! {
        <select
            ref={node}
            id={props.id.clone()}
            class={props.class.clone()}
            aria-label={&props.label}
            {onchange}
        >
            for option in &props.options {
                <option value={option.value.clone()}>{ &option.label }</option>
            }
        </select>
    }
}
