//! The page's end of the channel to one web worker. The other end is [`crate::worker`].

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Response, Worker};
use yew::Callback;

use crate::views::{Module, WorkerReply, WorkerRequest};
use crate::worker::{decode, encode};

const ENGINE_SCRIPT: &str = "engine.js";
const ENGINE_WASM: &str = "engine_bg.wasm";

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
    WorkerReply::Failed("its worker could not start, or ran out of memory.".into())
}

/// Starts `worker.js`, whose first message names the wasm-bindgen script and the module to load.
fn start_worker(module: Module) -> Result<Worker, JsValue> {
    let setup = match module {
        // The page's own module is passed already compiled.
        Module::App => Array::of2(&app_script().into(), &wasm_bindgen::module()),
        Module::Engine => Array::of2(
            &engine_url(ENGINE_SCRIPT).into(),
            &engine_url(ENGINE_WASM).into(),
        ),
    };
    let worker = Worker::new("./worker.js")?;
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

/// The engine's files have the same names in every release. The query keeps a cache from giving
/// this page another release's copy.
fn engine_url(file: &str) -> String {
    format!("./{file}?for={}", app_script().trim_start_matches("./"))
}

/// Downloads the engine's module into the browser's cache.
pub async fn fetch_engine() -> Result<(), JsValue> {
    let request = window().fetch_with_str(&engine_url(ENGINE_WASM));
    let response: Response = JsFuture::from(request).await?.unchecked_into();
    if !response.ok() {
        return Err(response.into());
    }
    JsFuture::from(response.array_buffer()?).await?;
    Ok(())
}
