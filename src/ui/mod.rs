//! The page in the browser: Yew components, and their ties to workers, the address bar and files.
//!
//! This folder only draws and dispatches. The state and every decision about it are in
//! [`Page`](crate::views::Page), which is tested without a browser. A component keeps only state
//! that no link or undo step needs, such as where the pointer is.
//!
//! Read [`app`] first: the root component owns the `Page`, applies each action to it, and passes
//! its requests to the workers. Then read [`screen`], which hands each region of the window the
//! parts of the page that it draws.
//!
//! | Module | What it holds |
//! |---|---|
//! | [`top_bar`], [`left_panel`], [`centre`], [`right_panel`], [`transport`] | The five regions |
//! | [`dialogs`] | The modal dialogs |
//! | [`widgets`] | Buttons, menus, hooks and [`Dispatch`](widgets::Dispatch) |
//! | [`browser`] | Workers, history, storage, files, keys and the focus |
//!
//! A piece of markup is a plain function unless it needs hooks, or is worth skipping while its
//! properties stay the same. Then it is a component.
//!
//! The classes, roles and labels are an interface: `static/styles` and `tests/browser` select by
//! them. Text from a scenario is only ever inserted as text, never as markup.

mod app;
mod browser;
mod centre;
mod dialogs;
mod left_panel;
mod right_panel;
mod screen;
mod top_bar;
mod transport;
mod widgets;

use gloo::utils::document;
use yew::Renderer;

use self::app::App;
use crate::worker;

/// Starts the page, or serves as a worker if there is no window. Both load the same module.
pub fn start() {
    if web_sys::window().is_none() {
        worker::serve();
        return;
    }
    console_error_panic_hook::set_once();
    let root = document()
        .get_element_by_id("offerlab")
        .expect("index.html has the root");
    Renderer::<App>::with_root(root).render();
}
