//! The page's end of a worker. Dropping it ends the worker.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Worker;
use yew::Callback;

use crate::views::{Reply, Request};
use crate::worker::{decode, encode};

pub struct Bridge {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Bridge {
    /// A worker that cannot start, or that dies, replies that it has failed.
    pub fn spawn(is_fast: bool, on_reply: Callback<Reply>) -> Option<Self> {
        let on_error = on_reply.clone();
        let fail = move || {
            on_error.emit(Reply::Failed(
                "its worker could not start, or ran out of memory.".into(),
            ))
        };
        let (glue, module) = if is_fast {
            (
                engine_file("engine.js"),
                engine_file("engine_bg.wasm").into(),
            )
        } else {
            (own_glue(), wasm_bindgen::module())
        };
        let worker = Worker::new("./worker.js").and_then(|worker| {
            worker
                .post_message(&js_sys::Array::of2(&glue.into(), &module))
                .map(|()| worker)
        });
        let Ok(worker) = worker else {
            fail();
            return None;
        };
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                on_reply.emit(decode(event.unchecked_ref()))
            }),
            EventListener::new_with_options(
                &worker,
                "error",
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    event.prevent_default();
                    fail();
                },
            ),
        ];
        Some(Self {
            worker,
            _listeners: listeners,
        })
    }

    pub fn send(&self, request: &Request) {
        let _ = self.worker.post_message(&encode(request));
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn own_glue() -> String {
    gloo::utils::document()
        .get_element_by_id("glue")
        .and_then(|script| script.get_attribute("src"))
        .unwrap_or_default()
}

/// Its names are fixed, so the query keeps a cache from giving this page another release's copy.
fn engine_file(name: &str) -> String {
    format!("./{name}?for={}", own_glue().trim_start_matches("./"))
}

/// Whether the fast module is now in the browser's cache.
pub async fn fetch_engine() -> bool {
    let Ok(response) =
        JsFuture::from(gloo::utils::window().fetch_with_str(&engine_file("engine_bg.wasm"))).await
    else {
        return false;
    };
    let response: web_sys::Response = response.unchecked_into();
    match response.array_buffer() {
        Ok(body) if response.ok() => JsFuture::from(body).await.is_ok(),
        _ => false,
    }
}
