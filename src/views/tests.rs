//! The page and its worker, joined directly.

mod advice;
mod editing;
mod forms;
mod links;
mod playback;
mod review;
mod story;

use std::collections::{BTreeMap, VecDeque};

use super::frame::Frame;
use super::{Action, Page, Session, WorkerId};
use crate::scenario::edit::Edit;

struct Tab {
    page: Page,
    workers: BTreeMap<WorkerId, Session>,
}

impl Tab {
    fn at(address: &str) -> Self {
        let mut tab = Self {
            page: Page::new(2),
            workers: BTreeMap::new(),
        };
        tab.act(Action::Visit {
            address: address.into(),
            draft: None,
        });
        tab
    }

    /// Returns once the worker has nothing left to do.
    fn act(&mut self, action: Action) -> &mut Self {
        let mut actions = VecDeque::from([action]);
        while let Some(action) = actions.pop_front() {
            self.page
                .apply(action)
                .into_iter()
                .for_each(|(lane, request)| {
                    let worker = self.workers.entry(lane).or_default();
                    worker.importer = Some(crate::import::import);
                    worker.receive(request);
                });
            for (lane, worker) in &mut self.workers {
                while worker.has_work() {
                    actions.extend(
                        worker
                            .work(&|| 0.0)
                            .into_iter()
                            .map(|reply| Action::Reply(*lane, Box::new(reply))),
                    );
                }
            }
        }
        self
    }

    fn set(&mut self, path: &str, text: &str) -> &mut Self {
        self.act(Action::Edit(Edit::Set {
            path: path.parse().unwrap(),
            text: text.into(),
        }))
        .act(Action::StopTyping)
    }

    fn frame(&self) -> Frame {
        Frame::clone(self.page.frame.as_ref().unwrap())
    }

    fn digest(&self) -> String {
        self.page.digest().unwrap().into()
    }

    fn notice(&self) -> &str {
        self.page.notice.as_ref().map_or("", |notice| &notice.0)
    }
}
