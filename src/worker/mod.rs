//! A web worker's end of the bridge to the page (wasm32 only).
//!
//! This is only plumbing: what a worker does is decided by its [`WorkerSession`], which knows
//! nothing of the browser. [`serve`] installs two handlers, and the browser's event loop calls them
//! in turn:
//!
//! - A message from the page is decoded and given to the session.
//! - A wake-up, which the worker posts to itself, runs one slice of work and sends its replies.
//!
//! Each handler ends by posting a wake-up if work remains, and at most one is ever pending. The
//! worker thus returns to the event loop after every slice, which lets new requests in, and it
//! sleeps when it has nothing to do.
//!
//! Messages cross as bytes, through [`encode`] and [`decode`]. The page's end, `ui::bridge`, uses
//! the same two functions. After each handler the worker also posts a bare boolean, which says
//! whether it has more to do. By that the page can tell a worker that is idle from one that is gone.

use std::cell::{Cell, RefCell};
use std::hint::black_box;
use std::panic::{self, PanicHookInfo};

use js_sys::{Date, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};

use crate::import::import;
use crate::views::studies::Analyst;
use crate::views::{WorkerReply, WorkerSession};

/// Why a worker has stopped, if its files are gone or are of another release than the page.
pub const SITE_HAS_CHANGED: &str =
    "the site has changed since this page was loaded. Reload the page.";

/// The free memory that the heap is made to hold before each slice.
const HEAP_RESERVE_BYTES: usize = 128 << 20;

/// Most events allocate, and this is quicker at it than the standard library's allocator. The page
/// shares its module with the workers, and so uses it too.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static SESSION: RefCell<WorkerSession> = RefCell::default();

    /// The worker wakes itself by a message, since a timer would add 4 ms to each slice.
    static WAKE_UP_CHANNEL: MessageChannel = MessageChannel::new().expect("workers have channels");

    static IS_WAKE_UP_PENDING: Cell<bool> = const { Cell::new(false) };
}

/// The entry point of the `engine` module, which is built for speed and holds the importer, the
/// analyst and the interpreter of scripts.
pub fn start_engine() {
    crate::frameworks::enable_scripts();
    SESSION.with_borrow_mut(|session| {
        session.importer = Some(import);
        session.analyst = Some(Box::new(Analyst::default()));
    });
    serve();
}

/// Makes this worker answer the page from now on, and returns at once.
pub fn serve() {
    panic::set_hook(Box::new(report_panic));

    // The closures are handed over to JavaScript, and live as long as the worker does.
    let on_request = Closure::<dyn Fn(MessageEvent)>::new(handle_request).into_js_value();
    scope().set_onmessage(Some(on_request.unchecked_ref()));

    let on_wake_up = Closure::<dyn Fn()>::new(work_one_slice).into_js_value();
    let receiver = WAKE_UP_CHANNEL.with(MessageChannel::port2);
    receiver.set_onmessage(Some(on_wake_up.unchecked_ref()));
}

/// Turns a request or a reply into the bytes that are posted.
pub fn encode(message: &impl Serialize) -> Uint8Array {
    let bytes = postcard::to_allocvec(message).expect("messages are plain data");
    Uint8Array::from(bytes.as_slice())
}

/// Reads the request or reply that the other end made with [`encode`]. It is `None` if the other
/// end is of another release.
pub fn decode<Message: DeserializeOwned>(event: &MessageEvent) -> Option<Message> {
    let bytes = Uint8Array::new(&event.data()).to_vec();
    let (message, rest) = postcard::take_from_bytes(&bytes).ok()?;
    rest.is_empty().then_some(message)
}

fn handle_request(event: MessageEvent) {
    match decode(&event) {
        Some(request) => SESSION.with_borrow_mut(|session| session.receive(request)),
        None => send(&WorkerReply::Failed(SITE_HAS_CHANGED.into())),
    }
    schedule_work();
}

fn work_one_slice() {
    IS_WAKE_UP_PENDING.set(false);
    reserve_heap();
    let replies = SESSION.with_borrow_mut(|session| session.work(&Date::now));
    for reply in replies {
        send(&reply);
    }
    schedule_work();
}

fn schedule_work() {
    let has_work = SESSION.with_borrow(WorkerSession::has_work);
    scope().post_message(&has_work.into()).ok();
    if IS_WAKE_UP_PENDING.get() || !has_work {
        return;
    }
    IS_WAKE_UP_PENDING.set(true);
    let sender = WAKE_UP_CHANNEL.with(MessageChannel::port1);
    sender.post_message(&JsValue::NULL).ok();
}

/// Grows the heap in one step, by allocating a large block and freeing it untouched.
///
/// Left to itself, the allocator asks the browser for 64 kB at a time, and each request is slow.
fn reserve_heap() {
    let mut block = Vec::<u8>::new();
    // If there is no room for the whole reserve, the heap still grows in small steps.
    block.try_reserve_exact(HEAP_RESERVE_BYTES).ok();
    black_box(&block);
}

/// Tells the page of a panic, since the worker aborts and would otherwise just fall silent.
fn report_panic(panic: &PanicHookInfo<'_>) {
    console_error_panic_hook::hook(panic);
    let message = panic.payload_as_str().unwrap_or("an internal error");
    send(&WorkerReply::Failed(format!("{message}.")));
}

fn send(reply: &WorkerReply) {
    // A failure could be reported only by posting another message.
    scope().post_message(&encode(reply)).ok();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
