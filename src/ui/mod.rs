//! The Yew components, and the bridge to the worker. They draw `views` and hold no logic of the model.

mod address;
mod agents;
mod app;
mod bridge;
mod build;
mod cluster;
mod comparison;
mod dialog;
mod export;
mod field;
mod files;
mod findings;
mod focus;
mod gallery;
mod import;
mod inspector;
mod key_menu;
mod keys;
mod listeners;
mod log;
mod metrics;
mod plot;
mod plots;
mod prose;
mod saved;
mod share;
mod story;
mod sweep;
mod toml_editor;
mod top_bar;
mod transport;
mod widgets;

/// The page and its workers run the same module.
pub fn start() {
    if web_sys::window().is_none() {
        return crate::worker::serve(None);
    }
    console_error_panic_hook::set_once();
    let root = gloo::utils::document()
        .get_element_by_id("offerlab")
        .expect("index.html has the root");
    yew::Renderer::<app::App>::with_root(root).render();
}
