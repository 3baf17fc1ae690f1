//! The way from a DOM event to the page's reducer.

use js_sys::Reflect;
use yew::prelude::*;

use crate::views::Action;
use crate::views::selection::Selection;

/// Sends actions to the root component, and makes event handlers that do so.
#[derive(Clone, PartialEq)]
pub struct Dispatch(Callback<Action>);

impl Dispatch {
    pub fn new(on_action: Callback<Action>) -> Self {
        Self(on_action)
    }

    pub fn send(&self, action: impl Into<Action>) {
        self.0.emit(action.into());
    }

    /// Returns a handler that sends the same action whatever its event holds.
    pub fn on<E: 'static>(&self, action: impl Into<Action>) -> Callback<E> {
        self.always(action.into())
    }

    /// This is apart from [`on`](Self::on) so that it is not compiled once for each kind of action.
    fn always<E: 'static>(&self, action: Action) -> Callback<E> {
        self.callback(move |_| action.clone())
    }

    /// Returns a handler that ignores the second click of a double click. It is for a button that
    /// may have slid under the pointer when the first click took another away.
    pub fn on_single_click(&self, action: impl Into<Action>) -> Callback<MouseEvent> {
        let send = self.always(action.into());
        Callback::from(move |event: MouseEvent| {
            if event.detail() <= 1 {
                send.emit(());
            }
        })
    }

    /// Returns a click handler that shows `target` in the inspector.
    pub fn select(&self, target: impl Into<Selection>) -> Callback<MouseEvent> {
        self.on(Action::Select(Some(target.into())))
    }

    /// Returns a handler for a field's `input` or `change` event, which makes an action of the
    /// field's value.
    pub fn on_value<E, A>(&self, to_action: impl Fn(String) -> A + 'static) -> Callback<E>
    where
        E: AsRef<Event> + 'static,
        A: Into<Action>,
    {
        self.callback(move |event: E| to_action(value_of(event.as_ref())).into())
    }

    /// Returns a handler that makes an action of its argument.
    pub fn callback<T: 'static>(&self, to_action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        self.0.reform(to_action)
    }
}

#[hook]
pub fn use_dispatch() -> Dispatch {
    use_context().expect("the app provides it")
}

/// Returns the value of the `input`, `textarea` or `select` that raised an event.
pub fn value_of(event: &Event) -> String {
    let Some(target) = event.target() else {
        return String::new();
    };
    let value = Reflect::get(&target, &"value".into()).unwrap_or_default();
    value.as_string().unwrap_or_default()
}
