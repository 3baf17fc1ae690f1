//! Tests of the page and its workers, joined directly with no browser between them.
//!
//! A [`Tab`] stands for a browser tab. A test opens one at an address, gives it the actions that a
//! user would, and reads the page's state. The workers are real [`WorkerSession`]s running the
//! simulator, and each action is followed until all of them are idle, so no test waits or polls.
//!
//! ```text
//! let mut tab = Tab::at("#gallery=drf&t=9");
//! tab.set("agents.machine.count", "2");
//! assert_eq!(tab.frame().agents.total, 2);
//! ```
//!
//! What needs a real DOM, such as the focus or the address bar, is tested in `tests/browser`.

mod advice;
mod design_review;
mod edit_sequences;
mod editing;
mod forms;
mod gestures;
mod hand;
mod links;
mod playback;
mod references;
mod scripts;
mod stage;
mod story;
mod validation;
mod workers;

use std::collections::{BTreeMap, VecDeque};

use super::frame::Frame;
use super::{Action, Page, PlaybackAction, ScenarioAction, WorkerId, WorkerSession};
use crate::analysis::plots::PlotData;
use crate::engine::Moment;
use crate::import::import;
use crate::scenario::edit::Edit;
use crate::units::Time;

const HELPER_WORKERS: usize = 2;

/// A page and its workers.
struct Tab {
    page: Page,
    workers: BTreeMap<WorkerId, WorkerSession>,
}

impl Tab {
    fn at(address: &str) -> Self {
        let mut tab = Self {
            page: Page::new(HELPER_WORKERS),
            workers: BTreeMap::new(),
        };
        tab.visit(address);
        tab
    }

    fn with(text: &str) -> Self {
        let mut tab = Self::at("#gallery=drf");
        tab.act(Action::OpenText(text.into()));
        assert!(!tab.page.scenario().editor().has_errors());
        tab
    }

    fn seek(&mut self, seconds: f64) {
        self.act(PlaybackAction::Seek(Moment::after(Time::from_secs_f64(
            seconds,
        ))));
    }

    fn edit(&mut self, edit: Edit) {
        self.act(ScenarioAction::Edit(edit));
    }

    fn choose(&mut self, what_if: &str) {
        self.act(ScenarioAction::ChooseWhatIf(Some(what_if.into())));
    }

    /// Opens the link to what this tab shows in a new tab, as someone who was sent it would.
    fn share(&self) -> Self {
        Self::at(&format!("#{}", self.page.link().fragment()))
    }

    fn visit(&mut self, address: &str) {
        self.act(Action::Visit {
            address: address.into(),
            draft: None,
        });
    }

    /// Applies an action and then every reply that follows from it, until the workers are idle.
    fn act(&mut self, action: impl Into<Action>) {
        let mut actions = VecDeque::from([action.into()]);
        while let Some(action) = actions.pop_front() {
            for (id, request) in self.page.apply(action) {
                let worker = self.workers.entry(id).or_default();
                worker.importer = Some(import);
                worker
                    .analyst
                    .get_or_insert_with(|| Box::new(super::studies::Analyst::default()));
                worker.receive(request);
            }
            actions.extend(self.run_workers());
        }
    }

    fn run_workers(&mut self) -> Vec<Action> {
        let stopped_clock = || 0.0;
        let mut replies = Vec::new();
        for (id, worker) in &mut self.workers {
            while worker.has_work() {
                for reply in worker.work(&stopped_clock) {
                    replies.push(Action::Reply(*id, Box::new(reply)));
                }
            }
        }
        replies
    }

    /// Types `text` in a field of the Build tab, and leaves the field.
    fn set(&mut self, path: &str, text: &str) {
        self.act(ScenarioAction::Edit(set(path, text)));
        self.act(ScenarioAction::StopTyping);
    }

    /// Returns the text in the editor.
    fn text(&self) -> String {
        self.page.scenario().editor().draft().text.clone()
    }

    fn frame(&self) -> Frame {
        Frame::clone(self.page.main_run().frame().unwrap())
    }

    fn plot_data(&self) -> &PlotData {
        self.page.main_run().plot_data().unwrap()
    }

    fn digest(&self) -> String {
        self.page.main_run().digest().unwrap().into()
    }

    fn notice(&self) -> &str {
        self.page
            .layout()
            .notice()
            .map_or("", |notice| &notice.text)
    }
}

fn rename(path: &str, to: &str) -> Edit {
    Edit::Rename {
        path: path.parse().unwrap(),
        to: to.into(),
    }
}

fn remove(path: &str) -> Edit {
    Edit::Remove(path.parse().unwrap())
}

fn set(path: &str, text: &str) -> Edit {
    Edit::Set {
        path: path.parse().unwrap(),
        text: text.into(),
    }
}
