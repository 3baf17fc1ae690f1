//! Showing the steps of a story, and making a step of what is on screen.

use toml_edit::InlineTable;

use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::scenario::Path;
use crate::scenario::edit::Edit;
use crate::scenario::link::Side;
use crate::scenario::questions::{StoryStep, StoryStop};
use crate::scenario::settings::tables;
use crate::units::Time;
use crate::views::PlayheadMove;
use crate::views::interventions::time_text;
use crate::views::page::{Direction, Page, Prediction, StoryAction};

impl Page {
    pub(super) fn route_story(&mut self, action: StoryAction) {
        match action {
            StoryAction::GoTo(index) => self.show_story_step(index),
            StoryAction::Predict(prediction) => self.predict(prediction),
            StoryAction::AskAgain => self.ask_again(),
            StoryAction::AddStep => self.add_story_step(),
            StoryAction::CheckAll => self.story.check_all_what_ifs(),
        }
    }

    /// Moves one step through a presentation. Going forward from a question reveals its answer.
    pub(super) fn turn_story_page(&mut self, direction: Direction) {
        let Some(current) = self.story.current() else {
            self.show_story_step(0);
            return;
        };
        match direction {
            Direction::Forward if self.story.is_asking() => self.predict(Prediction::Unstated),
            Direction::Forward => self.show_story_step(current + 1),
            Direction::Back => self.show_story_step(current.saturating_sub(1)),
        }
    }

    /// Sets the what-if, playhead, selection, plots and zoom as the step at `index` describes.
    pub(super) fn show_story_step(&mut self, index: usize) {
        let Some(step) = self.story.steps().get(index).cloned() else {
            return;
        };
        self.story.go_to(index);
        self.playback.pause();
        self.sweeping.close();
        self.scenario.choose_what_if(step.what_if.clone());
        self.restart_run_if_changed();

        match self.story.question_time() {
            Some(question_time) => self.show_question(question_time),
            None => self.show_outcome(&step),
        }
        match step.select {
            Some(_) => self.layout.show_selection_of_story(),
            None => self.layout.hide_inspector(),
        }
        self.view.select(step.select.map(Into::into));
        if !step.plots.is_empty() {
            self.view.show_plots(step.plots);
        }
        let from = step.from.unwrap_or_default();
        let to = step.to.unwrap_or(self.main_run.outline().end);
        self.zoom(Some((from, to)));
    }

    /// Goes to a question's time, and takes down whatever would give the answer away.
    fn show_question(&mut self, question_time: Time) {
        self.main_run.clear_plots();
        self.comparison.stop();
        self.seek(Moment::after(question_time));
    }

    /// Goes to the time of a step that has no question, or whose question has been answered.
    fn show_outcome(&mut self, step: &StoryStep) {
        if step.compares {
            self.compare(Some(Side::from(step.compare_with.clone())));
        } else if self.story.has_comparisons() {
            // Only a story that has no comparisons of its own leaves the reader's alone.
            self.compare(None);
        }
        let Some(time) = step.then.or(step.at) else {
            return;
        };
        self.seek(Moment::after(time));
        if step.stop_on == StoryStop::Allocation {
            self.main_run
                .move_playhead(PlayheadMove::Forward(StepUnit::Allocation));
        }
    }

    fn predict(&mut self, prediction: Prediction) {
        if let Some(index) = self.story.current() {
            self.story.predict(prediction);
            self.show_story_step(index);
        }
    }

    fn ask_again(&mut self) {
        if let Some(index) = self.story.current() {
            self.story.forget_prediction(index);
            self.show_story_step(index);
        }
    }

    /// Goes to the first step with every question unanswered, as an audience should find it.
    pub(super) fn restart_story(&mut self) {
        self.story.reset();
        self.show_story_step(0);
    }

    fn add_story_step(&mut self) {
        let index = self.story.steps().len();
        let step = self.describe_screen(format!("Step {}", index + 1));
        let edit = Edit::Add {
            list: Path::new(&[tables::STORY.name]),
            stem: String::new(),
            template: step.to_string(),
        };
        self.edit_unless_broken(edit, move |page, change| {
            page.reveal_new_entry(change);
            page.story.go_to(index);
        });
    }

    /// Writes the story step that would show what is on screen.
    fn describe_screen(&self, title: String) -> InlineTable {
        let mut step = InlineTable::new();
        step.insert(StoryStep::TITLE.name(), title.into());
        step.insert(
            StoryStep::AT.name(),
            time_text(self.playback.moment().time).into(),
        );
        if let Some(name) = self.scenario.what_if() {
            step.insert(StoryStep::WHAT_IF.name(), name.into());
        }
        if let Some(Side::WhatIf(name)) = self.comparison.side() {
            step.insert(StoryStep::COMPARE_WITH.name(), name.into());
        }
        if let Some(path) = self.view.selected_path() {
            step.insert(StoryStep::SELECT.name(), path.to_string().into());
        }
        if let Some((from, to)) = self.playback.zoom() {
            step.insert(StoryStep::FROM.name(), time_text(from).into());
            step.insert(StoryStep::TO.name(), time_text(to).into());
        }
        if self.comparison.is_shown() {
            step.insert(StoryStep::COMPARE.name(), true.into());
        }
        let plots = self.view.plots().iter().map(|plot| plot.name());
        step.insert(StoryStep::PLOTS.name(), plots.collect());
        step
    }
}
