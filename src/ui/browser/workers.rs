//! The page's web workers. Each is started when the first request for it is sent.

use super::bridge::Bridge;
use crate::ui::widgets::Dispatch;
use crate::units::IdMap;
use crate::views::{Action, Module, WorkerId, WorkerRequest};

/// The workers that are alive. Their replies are dispatched as [`Action::Reply`].
pub struct Workers {
    bridges: IdMap<WorkerId, Bridge>,
    dispatch: Dispatch,
}

impl Workers {
    pub fn new(dispatch: Dispatch) -> Self {
        Self {
            bridges: IdMap::default(),
            dispatch,
        }
    }

    /// Sends a request. If the worker is not alive, it is first started on `module`.
    pub fn send(&mut self, worker: WorkerId, module: Module, request: &WorkerRequest) {
        if !self.bridges.contains_key(&worker) {
            let on_reply = self
                .dispatch
                .callback(move |reply| Action::Reply(worker, Box::new(reply)));
            if let Some(bridge) = Bridge::spawn(module, on_reply) {
                self.bridges.insert(worker, bridge);
            }
        }
        if let Some(bridge) = self.bridges.get(&worker) {
            bridge.send(request);
        }
    }

    pub fn end(&mut self, worker: WorkerId) {
        self.bridges.remove(&worker);
    }

    /// Ends every worker for which `keep` returns false.
    pub fn retain(&mut self, keep: impl Fn(WorkerId) -> bool) {
        self.bridges.retain(|worker, _| keep(*worker));
    }
}
