//! The page's end of the channel to one web worker. The other end is [`crate::worker`].

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, document_element, window};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Response, Worker};
use yew::Callback;

use crate::views::{Module, WorkerReply, WorkerRequest};
use crate::worker::{decode, encode};

/// A running worker. Dropping it ends the worker.
pub struct Bridge {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Bridge {
    /// Starts a worker on `module`. If it cannot start, or dies later, `on_reply` is given a
    /// [`WorkerReply::Failed`].
    pub fn spawn(module: Module, on_reply: Callback<WorkerReply>) -> Option<Self> {
        let Ok(worker) = start_worker(module) else {
            on_reply.emit(failure());
            return None;
        };

        let on_failure = on_reply.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let errors = EventListener::new_with_options(&worker, "error", options, move |event| {
            event.prevent_default();
            on_failure.emit(failure());
        });
        let messages = EventListener::new(&worker, "message", move |event| {
            on_reply.emit(decode(event.unchecked_ref()));
        });
        Some(Self {
            worker,
            _listeners: [messages, errors],
        })
    }

    pub fn send(&self, request: &WorkerRequest) {
        self.worker.post_message(&encode(request)).ok();
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn failure() -> WorkerReply {
    WorkerReply::Failed(
        "its worker could not be downloaded or started, or ran out of memory.".into(),
    )
}

/// Starts `worker.js`, whose first message names the wasm-bindgen script and the module to load.
fn start_worker(module: Module) -> Result<Worker, JsValue> {
    let setup = match module {
        // The page's own module is passed already compiled.
        Module::App => Array::of2(&app_script().into(), &wasm_bindgen::module()),
        Module::Engine => Array::of2(
            &url_of("engine", "js").into(),
            &url_of("engine", "wasm").into(),
        ),
    };
    let worker = Worker::new(&url_of("worker", "js"))?;
    worker.post_message(&setup)?;
    Ok(worker)
}

/// Returns the address of the script that wasm-bindgen made for the page's own module.
fn app_script() -> String {
    document()
        .get_element_by_id("glue")
        .and_then(|script| script.get_attribute("src"))
        .unwrap_or_default()
}

/// The address of one of this release's files, as `scripts/stamp-release` has named it.
fn url_of(stem: &str, extension: &str) -> String {
    let release = document_element().get_attribute("data-release");
    format!("./{stem}-{}.{extension}", release.unwrap_or_default())
}

/// Downloads the engine's module into the browser's cache.
pub async fn fetch_engine() -> Result<(), JsValue> {
    for extension in ["wasm", "js"] {
        let request = window().fetch_with_str(&url_of("engine", extension));
        let response: Response = JsFuture::from(request).await?.unchecked_into();
        if !response.ok() {
            return Err(response.into());
        }
        JsFuture::from(response.array_buffer()?).await?;
    }
    Ok(())
}
