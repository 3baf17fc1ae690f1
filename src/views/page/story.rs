//! The reader's place in a scenario's guided tour.

use std::mem;
use std::rc::Rc;

use super::Outline;
use crate::scenario::fill_in;
use crate::scenario::questions::StoryStep;
use crate::units::{IdMap, Time};
use crate::views::RunProgress;

#[derive(Clone, Debug, PartialEq)]
pub enum StoryAction {
    /// Shows the step with this index.
    GoTo(usize),
    /// Answers the current step's question.
    Predict(Prediction),
    /// Forgets the answer to the current step's question.
    AskAgain,
    /// Appends a step that shows what is on screen.
    AddStep,
    /// Runs the checks of every what-if, and not only those of the selected one.
    CheckAll,
}

/// The reader's answer to a question.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prediction {
    /// The reader picked the choice with this index.
    Choice(usize),
    /// The reader went on without picking one, or the question has no choices.
    Unstated,
}

/// The reader's progress through the story of the running scenario.
///
/// A step may ask the reader to predict what happens next. Until they answer, the rest of the run
/// is hidden: see [`question_time`](Self::question_time).
///
/// Steps are indexed from 0 here, and numbered from 1 in links and on screen.
#[derive(Default)]
pub struct Story {
    outline: Rc<Outline>,
    /// This is always the index of one of the outline's steps.
    current: Option<usize>,
    /// The answers given so far, by step.
    predictions: IdMap<usize, Prediction>,
    /// Each step's text with the run's figures filled in. The worker sends only those about its
    /// own what-if, so they are collected here for as long as the document stays the same.
    filled_texts: IdMap<usize, String>,
    checks_all_what_ifs: bool,
}

impl Story {
    pub fn steps(&self) -> &[StoryStep] {
        &self.outline.story
    }

    /// Returns the index of the step being read.
    pub fn current(&self) -> Option<usize> {
        self.current
    }

    pub fn prediction(&self, index: usize) -> Option<Prediction> {
        self.predictions.get(&index).copied()
    }

    /// Whether the reader has come to the end. A lesson with no steps is over once it is open.
    pub fn is_finished(&self) -> bool {
        self.current.map_or(0, |index| index + 1) == self.steps().len() && !self.is_asking()
    }

    /// Whether the current step has a question that waits for its answer.
    pub fn is_asking(&self) -> bool {
        self.question_time().is_some()
    }

    /// While a question waits for its answer, returns the time after which nothing may be shown.
    pub fn question_time(&self) -> Option<Time> {
        let step = self.unanswered_question(self.current?)?;
        Some(step.at.unwrap_or_default())
    }

    /// Whether the current step or the next has an unanswered question, and comes before `index`.
    pub fn has_question_before(&self, index: usize) -> bool {
        let Some(current) = self.current else {
            return false;
        };
        [current, current + 1]
            .into_iter()
            .any(|earlier| earlier < index && self.unanswered_question(earlier).is_some())
    }

    /// Returns the current step's text, with an ellipsis for each figure until the run has them.
    pub fn current_text(&self) -> String {
        let Some(index) = self.current else {
            return String::new();
        };
        match self.filled_texts.get(&index) {
            Some(text) => text.clone(),
            None => fill_in(&self.steps()[index].text, |_, _| "…".into()),
        }
    }

    pub(super) fn checks_all_what_ifs(&self) -> bool {
        self.checks_all_what_ifs
    }

    /// Whether the step after the current one has an unanswered question about `what_if`.
    pub(super) fn next_step_asks_about(&self, what_if: Option<&str>) -> bool {
        let Some(current) = self.current else {
            return false;
        };
        self.unanswered_question(current + 1)
            .is_some_and(|step| step.what_if.as_deref() == what_if)
    }

    /// Whether any step shows two runs side by side.
    pub(super) fn has_comparisons(&self) -> bool {
        self.steps().iter().any(|step| step.compares)
    }

    fn unanswered_question(&self, index: usize) -> Option<&StoryStep> {
        let step = self.steps().get(index)?;
        if step.ask.is_none() || self.predictions.contains_key(&index) {
            return None;
        }
        Some(step)
    }

    /// Prepares for a newly opened scenario.
    ///
    /// What came from the run is kept, because opening the same text again does not restart it.
    pub(super) fn reset(&mut self) {
        *self = Self {
            outline: self.outline.clone(),
            filled_texts: mem::take(&mut self.filled_texts),
            ..Self::default()
        };
    }

    /// Takes the steps of a new run, and leaves the story if the current step is gone.
    pub(super) fn set_outline(&mut self, outline: Rc<Outline>) {
        let was_asking = self.is_asking();
        self.current.take_if(|index| *index >= outline.story.len());
        self.outline = outline;
        // An author who writes a question must not be locked out of the rest of the run by it.
        if self.is_asking() && !was_asking {
            self.predict(Prediction::Unstated);
        }
    }

    /// Makes the step at `index` the current one, if there is such a step.
    pub(super) fn go_to(&mut self, index: usize) {
        if index < self.steps().len() {
            self.current = Some(index);
        }
    }

    pub(super) fn leave(&mut self) {
        self.current = None;
    }

    /// Records the answer to the current step's question.
    pub(super) fn predict(&mut self, prediction: Prediction) {
        if let Some(index) = self.current {
            self.predictions.insert(index, prediction);
        }
    }

    pub(super) fn forget_prediction(&mut self, index: usize) {
        self.predictions.remove(&index);
    }

    pub(super) fn check_all_what_ifs(&mut self) {
        self.checks_all_what_ifs = true;
    }

    /// Takes the texts that the worker has filled in so far.
    pub(super) fn add_filled_texts(&mut self, status: &RunProgress) {
        for filled in &status.filled_texts {
            self.filled_texts.insert(filled.step, filled.text.clone());
        }
    }

    pub(super) fn clear_filled_texts(&mut self) {
        self.filled_texts.clear();
    }
}
