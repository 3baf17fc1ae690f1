//! The page's web workers. Each is started when the first request for it is sent.

use yew::Callback;

use super::bridge::{Bridge, WorkerEvent};
use crate::units::IdMap;
use crate::views::{Module, WorkerId, WorkerRequest};

/// The workers that are alive.
pub struct Workers {
    bridges: IdMap<WorkerId, Bridge>,
    on_event: Callback<(WorkerId, WorkerEvent)>,
}

impl Workers {
    pub fn new(on_event: Callback<(WorkerId, WorkerEvent)>) -> Self {
        Self {
            bridges: IdMap::default(),
            on_event,
        }
    }

    /// Sends a request. If the worker is not alive, it is first started on `module`.
    pub fn send(&mut self, worker: WorkerId, module: Module, request: &WorkerRequest) {
        if !self.bridges.contains_key(&worker) {
            let on_event = self.on_event.reform(move |event| (worker, event));
            if let Some(bridge) = Bridge::spawn(module, on_event) {
                self.bridges.insert(worker, bridge);
            }
        }
        if let Some(bridge) = self.bridges.get(&worker) {
            bridge.send(request);
        }
    }

    /// The workers that have work, and have not been heard from for a long while.
    pub fn silent(&self) -> Vec<WorkerId> {
        self.bridges.ids(|worker| self.bridges[worker].is_silent())
    }

    pub fn end(&mut self, worker: WorkerId) {
        self.bridges.remove(&worker);
    }

    /// Ends every worker for which `keep` returns false.
    pub fn retain(&mut self, keep: impl Fn(WorkerId) -> bool) {
        self.bridges.retain(|worker, _| keep(*worker));
    }
}
