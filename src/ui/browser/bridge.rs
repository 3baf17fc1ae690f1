//! The page's end of the channel to one web worker. The other end is [`crate::worker`].

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, document_element, window};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{MessageEvent, Response, Worker};
use yew::Callback;

use crate::views::{Module, WorkerReply, WorkerRequest};
use crate::worker::{SITE_HAS_CHANGED, decode, encode};

/// A worker that has work, and says nothing for this long, may have stalled or died.
const PATIENCE_MILLIS: u32 = 8000;

const HAS_CRASHED: &str = "its worker has crashed, most likely for want of memory, or because a script nested a value too deeply.";
const OFFLINE: &str = "its files could not be downloaded. Check the connection, and try again.";
const WOULD_NOT_START: &str = "its worker would not start. Reload the page.";

/// What the page hears of a worker.
pub enum WorkerEvent {
    Reply(Box<WorkerReply>),
    /// It never got as far as its first request, for this reason.
    CannotStart(&'static str),
    /// It has fallen [silent](Bridge::is_silent), or has spoken again.
    SilenceChanged,
}

/// A running worker. Dropping it ends the worker.
pub struct Bridge {
    worker: Worker,
    watch: Rc<Watch>,
    _listeners: [EventListener; 2],
}

/// Listens to one worker, and notices when it is overdue.
struct Watch {
    module: Module,
    on_event: Callback<WorkerEvent>,
    has_started: Cell<bool>,
    is_silent: Cell<bool>,
    /// This is set for as long as the worker owes a message.
    deadline: RefCell<Option<Timeout>>,
}

impl Bridge {
    /// Starts a worker on `module`.
    pub fn spawn(module: Module, on_event: Callback<WorkerEvent>) -> Option<Self> {
        let Ok(worker) = start_worker(module) else {
            on_event.emit(WorkerEvent::CannotStart(WOULD_NOT_START));
            return None;
        };
        let watch = Rc::new(Watch {
            module,
            on_event,
            has_started: Cell::new(false),
            is_silent: Cell::new(false),
            deadline: RefCell::new(None),
        });
        let own_watch = watch.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let errors = EventListener::new_with_options(&worker, "error", options, move |event| {
            event.prevent_default();
            own_watch.report_error();
        });
        let own_watch = watch.clone();
        let messages = EventListener::new(&worker, "message", move |event| {
            own_watch.hear(event.unchecked_ref());
        });
        Some(Self {
            worker,
            watch,
            _listeners: [messages, errors],
        })
    }

    pub fn send(&self, request: &WorkerRequest) {
        self.worker.post_message(&encode(request)).ok();
        if self.watch.deadline.borrow().is_none() {
            self.watch.expect_message();
        }
    }

    /// Whether it has had work for [`PATIENCE_MILLIS`], and has said nothing.
    pub fn is_silent(&self) -> bool {
        self.watch.is_silent.get()
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.worker.terminate();
        self.watch.deadline.take();
    }
}

impl Watch {
    fn hear(self: &Rc<Self>, event: &MessageEvent) {
        self.has_started.set(true);
        self.set_silent(false);
        match event.data().as_bool() {
            Some(true) => self.expect_message(),
            Some(false) => drop(self.deadline.take()),
            None => {
                let reply =
                    decode(event).unwrap_or_else(|| WorkerReply::Failed(SITE_HAS_CHANGED.into()));
                self.on_event.emit(WorkerEvent::Reply(Box::new(reply)));
            }
        }
    }

    fn expect_message(self: &Rc<Self>) {
        let watch = self.clone();
        let timer = Timeout::new(PATIENCE_MILLIS, move || watch.set_silent(true));
        self.deadline.replace(Some(timer));
    }

    fn set_silent(&self, is_silent: bool) {
        if self.is_silent.replace(is_silent) != is_silent {
            self.on_event.emit(WorkerEvent::SilenceChanged);
        }
    }

    fn report_error(self: &Rc<Self>) {
        if self.has_started.get() {
            let failure = WorkerReply::Failed(HAS_CRASHED.into());
            self.on_event.emit(WorkerEvent::Reply(Box::new(failure)));
            return;
        }
        let watch = Rc::downgrade(self);
        let module = self.module;
        spawn_local(async move {
            let reason = why_it_cannot_start(module).await;
            // A worker that has been replaced meanwhile is of no more interest.
            if let Some(watch) = watch.upgrade() {
                watch.on_event.emit(WorkerEvent::CannotStart(reason));
            }
        });
    }
}

/// The browser does not say why a worker failed to load, so its files are asked for again.
async fn why_it_cannot_start(module: Module) -> &'static str {
    let mut files = vec![url_of("worker", "js")];
    match module {
        Module::App => files.push(app_script()),
        Module::Engine => files.extend([url_of("engine", "js"), url_of("engine", "wasm")]),
    }
    for file in files {
        match fetch(&file).await {
            Err(_) => return OFFLINE,
            Ok(response) if !response.ok() => return SITE_HAS_CHANGED,
            Ok(_) => {}
        }
    }
    WOULD_NOT_START
}

async fn fetch(address: &str) -> Result<Response, JsValue> {
    let response = JsFuture::from(window().fetch_with_str(address)).await?;
    Ok(response.unchecked_into())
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
        let response = fetch(&url_of("engine", extension)).await?;
        if !response.ok() {
            return Err(response.into());
        }
        JsFuture::from(response.array_buffer()?).await?;
    }
    Ok(())
}
