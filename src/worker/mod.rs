//! The worker's end: it takes requests, and works in slices between them.

use std::cell::{Cell, RefCell};

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};

use crate::views::{Reply, Session};

const RESERVE: usize = 128 << 20;

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
    /// A message to oneself lets waiting requests in first, without the 4 ms that a timer would take.
    static ALARM: MessageChannel = MessageChannel::new().expect("workers have channels");
    static IS_ALARM_SET: Cell<bool> = const { Cell::new(false) };
}

pub fn encode(message: &impl serde::Serialize) -> Uint8Array {
    postcard::to_allocvec(message).expect("messages are plain data")[..].into()
}

pub fn decode<Message: serde::de::DeserializeOwned>(event: &MessageEvent) -> Message {
    postcard::from_bytes(&event.data().unchecked_into::<Uint8Array>().to_vec())
        .expect("both ends are one module")
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn respond(reply: Reply) {
    let _ = scope().post_message(&encode(&reply));
}

/// The allocator asks for 64 kB at a time, and each request is slow. A large block, freed untouched, makes them few.
fn reserve_memory() {
    let mut block = Vec::<u8>::new();
    let _ = block.try_reserve_exact(RESERVE);
    std::hint::black_box(&block);
}

fn plan_work() {
    if SESSION.with_borrow(Session::has_work) && !IS_ALARM_SET.replace(true) {
        let _ = ALARM.with(|alarm| alarm.port1().post_message(&JsValue::NULL));
    }
}

pub fn serve(importer: Option<crate::views::Importer>) {
    SESSION.with_borrow_mut(|session| session.importer = importer);
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        respond(Reply::Failed(format!(
            "{}.",
            panic.payload_as_str().unwrap_or("an internal error")
        )));
    }));
    let on_request = Closure::<dyn Fn(MessageEvent)>::new(|event| {
        SESSION.with_borrow_mut(|session| session.receive(decode(&event)));
        plan_work();
    });
    let on_alarm = Closure::<dyn Fn()>::new(|| {
        IS_ALARM_SET.set(false);
        reserve_memory();
        SESSION
            .with_borrow_mut(|session| session.work(&js_sys::Date::now))
            .into_iter()
            .for_each(respond);
        plan_work();
    });
    scope().set_onmessage(Some(on_request.into_js_value().unchecked_ref()));
    ALARM.with(|alarm| {
        alarm
            .port2()
            .set_onmessage(Some(on_alarm.into_js_value().unchecked_ref()))
    });
}

#[cfg(feature = "engine")]
pub fn start_engine() {
    serve(Some(crate::import::import));
}
