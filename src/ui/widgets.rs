//! Small parts that several components use.

use crate::views::Action;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

/// Sends actions to the page.
#[derive(Clone, PartialEq)]
pub struct Dispatch(pub Callback<Action>);

impl Dispatch {
    pub fn send(&self, action: Action) {
        self.0.emit(action);
    }

    pub fn on<Event: 'static>(&self, action: Action) -> Callback<Event> {
        self.0.reform(move |_| action.clone())
    }

    /// For the input or change event of a field.
    pub fn on_value<Event: AsRef<web_sys::Event> + 'static>(
        &self,
        action: impl Fn(String) -> Action + 'static,
    ) -> Callback<Event> {
        self.0
            .reform(move |event: Event| action(value_of(event.as_ref())))
    }
}

#[hook]
pub fn use_dispatch() -> Dispatch {
    use_context().expect("the app provides it")
}

/// The inner width and height of an element, which must be there from the first render on.
#[hook]
pub fn use_size(node: &NodeRef) -> (i32, i32) {
    let size = use_state_eq(|| (0, 0));
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let element: web_sys::Element = node.cast().expect("the element has been rendered");
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            let (setter, size) = (
                setter.clone(),
                (measured.client_width(), measured.client_height()),
            );
            // Laying out again inside the observer's own callback is reported as an error.
            gloo::timers::callback::Timeout::new(0, move || setter.set(size)).forget();
        });
        let observer = web_sys::ResizeObserver::new(measure.as_ref().unchecked_ref())
            .expect("browsers with WASM have it");
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(measure);
        }
    });
    *size
}

pub fn value_of(event: &Event) -> String {
    let value = event
        .target()
        .and_then(|target| js_sys::Reflect::get(&target, &"value".into()).ok());
    value
        .and_then(|value| value.as_string())
        .unwrap_or_default()
}

/// A property that is compared by identity, so that large ones cost nothing while they stay the same.
pub struct Shared<T>(pub Rc<T>);

impl<T> Shared<T> {
    pub fn of(value: &Rc<T>) -> Self {
        Self(value.clone())
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// One button of a segmented control.
pub fn segment(label: &str, is_on: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" aria-pressed={is_on.to_string()} {onclick}>{ label }</button> }
}

pub fn tab(label: &str, is_on: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" role="tab" aria-selected={is_on.to_string()} {onclick}>{ label }</button> }
}

pub fn colour_style(colour: usize) -> String {
    format!("--colour:{}", crate::charts::colour(colour).css())
}

pub fn swatch(colour: usize) -> Html {
    html! { <i class="swatch" style={colour_style(colour)} /> }
}

/// The first rows of a table, in a box that scrolls.
pub fn table(label: &str, table: &crate::analysis::experiment::table::Table) -> Html {
    const MAX_ROWS: usize = 400;
    html! {
        <div class="scrolling" tabindex="0" role="group" aria-label={label.to_owned()}>
            <table>
                <thead><tr>{ for table.head.iter().map(|heading| html! { <th>{ heading }</th> }) }</tr></thead>
                <tbody>
                    for row in table.rows.iter().take(MAX_ROWS) {
                        <tr>{ for row.iter().map(|cell| html! { <td>{ cell }</td> }) }</tr>
                    }
                </tbody>
            </table>
            if table.rows.len() > MAX_ROWS {
                <p class="muted">{ "Export has the other rows." }</p>
            }
        </div>
    }
}

/// The system's theme, which a canvas has to be told of.
#[hook]
pub fn use_theme() -> crate::charts::Theme {
    let query = use_memo((), |()| {
        gloo::utils::window()
            .match_media("(prefers-color-scheme: dark)")
            .ok()
            .flatten()
    });
    let (watched, redraw) = (query.clone(), use_force_update());
    use_effect_with((), move |()| {
        let listener = (*watched).as_ref().map(|query| {
            gloo::events::EventListener::new(query, "change", move |_| redraw.force_update())
        });
        move || drop(listener)
    });
    if (*query)
        .as_ref()
        .is_some_and(web_sys::MediaQueryList::matches)
    {
        crate::charts::Theme::Dark
    } else {
        crate::charts::Theme::Light
    }
}

/// Sets what stands between backticks as code.
pub fn with_code(text: &str) -> Html {
    text.split('`')
        .enumerate()
        .map(|(index, part)| {
            if index % 2 == 1 {
                html! { <code>{ part }</code> }
            } else {
                part.into()
            }
        })
        .collect()
}

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub label: AttrValue,
    /// Values with their labels.
    pub options: Vec<(String, String)>,
    pub value: String,
    pub onchange: Callback<Event>,
    #[prop_or_default]
    pub id: Option<AttrValue>,
    #[prop_or_default]
    pub class: Classes,
}

/// A `select` that always shows `value`. The `selected` attribute alone stops working once the user has chosen.
#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let node = use_node_ref();
    let (select, value) = (node.clone(), props.value.clone());
    use_effect(move || {
        select
            .cast::<web_sys::HtmlSelectElement>()
            .into_iter()
            .for_each(|select| select.set_value(&value))
    });
    let (changed, value) = (props.onchange.clone(), props.value.clone());
    let onchange = move |event: Event| {
        let select = event
            .target()
            .map(JsCast::unchecked_into::<web_sys::HtmlSelectElement>);
        changed.emit(event);
        select
            .into_iter()
            .for_each(|select| select.set_value(&value));
    };
    html! {
        <select ref={node} id={props.id.clone()} class={props.class.clone()} aria-label={&props.label} {onchange}>
            for (value, label) in &props.options {
                <option value={value.clone()}>{ label }</option>
            }
        </select>
    }
}

#[derive(Clone, Copy)]
pub enum Icon {
    Start,
    Back,
    Forward,
    Play,
    Pause,
    Undo,
    Redo,
    Close,
    Copy,
    Remove,
    Plus,
    Minus,
    Chevron,
    Open,
    Save,
    Saved,
}

impl Icon {
    pub fn view(self) -> Html {
        let (path, is_filled) = match self {
            Self::Start => ("M3.5 3v10M13 3.5v9L6 8z", true),
            Self::Back => ("M10.5 3.5 6 8l4.5 4.5", false),
            Self::Forward | Self::Chevron => ("M6 3.5 10.5 8 6 12.5", false),
            Self::Play => ("M4.5 3v10l8-5z", true),
            Self::Pause => ("M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z", true),
            Self::Undo => ("M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7", false),
            Self::Redo => ("m10 3 3 3-3 3m3-3H6.5a3.5 3.5 0 0 0 0 7H9", false),
            Self::Close => ("m4 4 8 8m0-8-8 8", false),
            Self::Copy => ("M6 6h7v7H6zM10 3.5V3H3v7h.5", false),
            Self::Remove => ("M3 4.5h10M6.5 4V2.5h3V4M4.5 5l.5 8.5h6l.5-8.5", false),
            Self::Plus => ("M8 3.5v9M3.5 8h9", false),
            Self::Minus => ("M3.5 8h9", false),
            Self::Open => ("M2 12.5v-9h4l1.5 2H13V7M2 12.5 4 7.5h10.5l-2 5z", false),
            Self::Save => ("M8 2.5v8m-3-3 3 3 3-3M3 11v2.5h10V11", false),
            Self::Saved => ("M4 2.5h8v11l-4-3-4 3z", false),
        };
        html! { <svg class={classes!("icon", is_filled.then_some("filled"))} viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
    }

    pub fn button(self, label: &str, is_enabled: bool, onclick: Callback<MouseEvent>) -> Html {
        html! {
            <button type="button" class="icon-button" aria-label={label.to_owned()} title={label.to_owned()} disabled={!is_enabled} {onclick}>
                { self.view() }
            </button>
        }
    }
}
