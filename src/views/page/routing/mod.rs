//! Passes each action to the parts of the page that it concerns.
//!
//! There is no state here. An action that concerns one part goes straight to it. One that involves
//! several is a short sequence of calls on them, filed by subject:
//!
//! - [`editing`]: changes to the text, and the restart of the run that follows them.
//! - [`building`]: the edits that must leave the scenario valid, such as gestures on the stage.
//! - [`opening`]: links, files and imports, which replace the open scenario.
//! - [`playing`]: the moves of someone who plays a framework by hand.
//! - [`touring`]: the steps of a story.
//! - [`experiments`]: comparisons, remedies, sweeps and a review's questions.
//! - [`replies`]: what the workers say.
//!
//! What merely has to follow the state, such as the compared run's playhead, needs no routing.
//! [`Page::apply`] brings it up to date after every action.

mod building;
mod editing;
mod experiments;
mod opening;
mod playing;
mod replies;
mod touring;

use super::playback::PlaybackContext;
use super::{
    Action, Direction, LayoutAction, Page, Playback, PlaybackAction, TimeWindow, ViewAction,
};
use crate::engine::Moment;
use crate::scenario::link::Mode;
use crate::views::PlayheadMove;
use crate::views::selection::Selection;

impl Page {
    pub(super) fn route(&mut self, action: Action) {
        match action {
            Action::Scenario(action) => self.route_scenario(action),
            Action::Playback(action) => self.route_playback(action),
            Action::View(action) => self.route_view(action),
            Action::Layout(action) => self.route_layout(action),
            Action::Story(action) => self.route_story(action),
            Action::Advice(action) => self.route_advice(action),
            Action::Sweep(action) => self.route_sweep(action),
            Action::Review(action) => self.route_review(action),
            Action::Import(action) => self.route_import(action),
            Action::Visit { address, draft } => self.visit(&address, draft.as_deref()),
            Action::OpenText(text) => self.open_text(&text),
            Action::OpenFiles(files) => self.open_files(files),
            Action::NewCluster(plan) => self.open_new_cluster(&plan),
            Action::Select(selection) => self.select(selection),
            Action::Compare(side) => self.compare(side),
            Action::Intervene(intervention) => self.intervene(&intervention),
            Action::Play(seat, played) => self.play(&seat, &played),
            Action::Arrow(direction) => self.follow_arrow(direction),
            Action::Escape => self.escape(),
            Action::RunAgain => {
                self.layout.apply(LayoutAction::DismissNotice);
                self.studies.try_again();
                self.validation.forget_request();
                self.restart_run_if_changed();
            }
            Action::WorkersReplaced => self.resend_to_new_workers(),
            Action::Reply(worker, reply) => self.route_reply(worker, *reply),
        }
    }

    fn route_playback(&mut self, action: PlaybackAction) {
        self.with_playback(|playback, context| playback.apply(action, context));
    }

    fn with_playback(&mut self, change: impl FnOnce(&mut Playback, &mut PlaybackContext)) {
        let mut context = PlaybackContext {
            run: &mut self.main_run,
            question_time: self.story.question_time(),
            is_searching: !self.view.search().is_empty(),
        };
        change(&mut self.playback, &mut context);
    }

    fn route_view(&mut self, action: ViewAction) {
        let is_search = matches!(action, ViewAction::Search(_));
        self.view.apply(action);
        if is_search {
            // The plots are replayed for the search, so the worker must hear of it first.
            self.main_run.set_view(self.view_options());
            self.zoom(self.playback.zoom());
        }
    }

    fn route_layout(&mut self, action: LayoutAction) {
        match action {
            LayoutAction::ShowLeft(_) | LayoutAction::ShowCode(_) => self.scenario.stop_typing(),
            LayoutAction::ShowDialog(_) | LayoutAction::CloseDialog => self.importing.reset(),
            LayoutAction::SetMode(Mode::Present) => self.restart_story(),
            _ => {}
        }
        self.layout.apply(action);
    }

    /// Shows something in the inspector, which opens for it and closes when there is nothing.
    fn select(&mut self, selection: Option<Selection>) {
        match selection {
            Some(_) => self.layout.show_selection(),
            None => self.layout.hide_inspector(),
        }
        self.view.select(selection);
    }

    fn follow_arrow(&mut self, direction: Direction) {
        if self.layout.mode() == Mode::Present {
            self.turn_story_page(direction);
            return;
        }
        let unit = self.playback.step_unit();
        let step = match direction {
            Direction::Back => PlayheadMove::Back(unit),
            Direction::Forward => PlayheadMove::Forward(unit),
        };
        self.route_playback(PlaybackAction::Step(step));
    }

    fn escape(&mut self) {
        if self.layout.mode() == Mode::Present {
            self.layout.apply(LayoutAction::SetMode(Mode::Full));
        } else {
            self.select(None);
        }
    }

    fn seek(&mut self, moment: Moment) {
        self.route_playback(PlaybackAction::Seek(moment));
    }

    fn zoom(&mut self, window: Option<TimeWindow>) {
        self.route_playback(PlaybackAction::Zoom(window));
    }

    /// Asks a run that has just been loaded for the playhead and the zoom that the user had.
    fn restore_position(&mut self) {
        self.with_playback(Playback::restore);
        self.zoom(self.playback.zoom());
    }

    fn add_to_notice(&mut self, sentences: &str) {
        match self.layout.notice().cloned() {
            Some(mut notice) => {
                notice.text = format!("{} {sentences}", notice.text);
                self.layout.show_notice(notice);
            }
            None => self.notify(sentences.into()),
        }
    }

    fn notify(&mut self, text: String) {
        self.layout.apply(LayoutAction::Notify(text));
    }
}
