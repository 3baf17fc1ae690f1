//! The Story tab: the scenario's description, and the steps of its guided tour.

use yew::prelude::*;

use super::checks;
use crate::scenario::WhatIf;
use crate::scenario::gallery::Listing;
use crate::scenario::link::Mode;
use crate::scenario::questions::StoryStep;
use crate::ui::widgets::prose::paragraphs;
use crate::ui::widgets::{Dispatch, button, link_button, primary_button};
use crate::views::{
    Action, Checks, CodeView, LayoutAction, Outline, Panel, Prediction, Story, StoryAction,
};

/// When a step's buttons disappear, the focus goes to the way forward from the current step.
const REFOCUS_SELECTOR: &str = ".step :is(.primary, .choices button)";

/// What the Story tab draws.
pub struct StoryTab<'a> {
    pub story: &'a Story,
    pub outline: &'a Outline,
    /// The lesson of the course that this is, if it is one.
    pub lesson: Option<&'static Listing>,
    pub what_if: Option<&'a str>,
    pub mode: Mode,
    pub hides_spoilers: bool,
    pub has_scripts: bool,
    pub checks: Checks,
    pub dispatch: &'a Dispatch,
}

impl StoryTab<'_> {
    pub fn view(&self) -> Html {
        let current = self.story.current();
        let add_step = self.dispatch.on(StoryAction::AddStep);
        let present = self.dispatch.on(LayoutAction::SetMode(Mode::Present));
        html! {
            <div class="scroll story" role="tabpanel" tabindex="0" data-refocus={REFOCUS_SELECTOR}>
                <p class="place">{ self.place() }</p>
                if current.is_none_or(|index| index == 0) {
                    <div class="description">{ paragraphs(&self.outline.description) }</div>
                }
                <div class="step">
                    if let Some(index) = current {
                        { self.step(index) }
                    } else if self.story.steps().is_empty() {
                        <div class="buttons">{ self.ways_on() }</div>
                    } else {
                        { primary_button("Start the story", self.go_to(0)) }
                    }
                </div>
                if self.has_scripts {
                    <p class="authoring">{ button("Open the script", self.dispatch.on(LayoutAction::ShowCode(CodeView::Script(None)))) }</p>
                }
                { self.contents() }
                if let Some(what_if) = self.described_what_if() {
                    <div class="aside">
                        <h3>{ format!("What if: {}", what_if.title) }</h3>
                        { paragraphs(&what_if.description) }
                    </div>
                }
                <div class="adders authoring">
                    { link_button("Add this view as a step", add_step) }
                    if !self.story.steps().is_empty() {
                        { link_button("Present", present) }
                    }
                </div>
                if self.checks.total > 0 && !self.hides_spoilers {
                    { checks::view(&self.checks, false, self.dispatch) }
                }
            </div>
        }
    }

    /// Returns the selected what-if, if it has a description that may be shown.
    fn described_what_if(&self) -> Option<&WhatIf> {
        if self.hides_spoilers {
            return None;
        }
        let what_if = self.outline.what_if(self.what_if?);
        what_if.filter(|what_if| !what_if.description.is_empty())
    }

    /// Such as `Lesson 2 · step 3 of 5`.
    fn place(&self) -> String {
        let steps = self.story.steps().len();
        match (self.lesson, self.story.current()) {
            (Some(lesson), Some(index)) => {
                format!("Lesson {} · step {} of {steps}", lesson.number, index + 1)
            }
            (Some(lesson), None) => format!("Lesson {}", lesson.number),
            (None, Some(index)) => format!("Step {} of {steps}", index + 1),
            (None, None) if steps == 0 => "This scenario has no story yet.".into(),
            (None, None) => String::new(),
        }
    }

    fn step(&self, index: usize) -> Html {
        let step = &self.story.steps()[index];
        let content = if self.story.is_asking() {
            self.question(step)
        } else {
            self.body(index, step)
        };
        html! { <><h2>{ &step.title }</h2>{ content }</> }
    }

    /// Lists the steps, so that the reader can go to any of them.
    fn contents(&self) -> Html {
        let rows = self.story.steps().iter().enumerate().map(|(index, step)| {
            // The title of a step after a question may hold the answer.
            let is_hidden = self.story.has_question_before(index) && step.ask.is_none();
            let title = if is_hidden { "…" } else { &step.title };
            html! {
                <li aria-current={(self.story.current() == Some(index)).then_some("step")}>
                    <button type="button" class="plain" onclick={self.go_to(index)}>{ format!("{}. {title}", index + 1) }</button>
                </li>
            }
        });
        html! {
            if self.story.steps().len() > 1 {
                <details class="contents"><summary>{ "All steps" }</summary><ol>{ for rows }</ol></details>
            }
        }
    }

    /// Draws where a reader can go from the end of the story.
    fn ways_on(&self) -> Html {
        let next = self.lesson.and_then(Listing::next);
        let build = self
            .dispatch
            .on_single_click(LayoutAction::SetOpen(Panel::Left, false));
        html! {
            if self.mode == Mode::Full {
                if let Some(next) = next {
                    { primary_button("Next lesson", self.dispatch.on_single_click(Action::OpenText(next.text.to_owned()))) }
                    <p class="up-next">{ format!("Lesson {} is “{}”.", next.number, next.title) }</p>
                } else {
                    { primary_button("Change the cluster", build) }
                }
            }
        }
    }

    fn question(&self, step: &StoryStep) -> Html {
        let predict = |prediction| {
            self.dispatch
                .on_single_click(StoryAction::Predict(prediction))
        };
        let go_on = predict(Prediction::Unstated);
        html! {
            <>
                { paragraphs(step.ask.as_deref().unwrap_or_default()) }
                <div class="choices" role="group" aria-label="Your prediction">
                    for (index, choice) in step.choices.iter().enumerate() {
                        { button(choice, predict(Prediction::Choice(index))) }
                    }
                    if step.choices.is_empty() {
                        { primary_button("I have made my prediction", go_on) }
                    }
                </div>
            </>
        }
    }

    /// Draws the current step, once any question in it has been answered.
    fn body(&self, index: usize, step: &StoryStep) -> Html {
        let subject = self.outline.title_of(step.what_if.as_deref());
        let is_last = index + 1 == self.story.steps().len();
        let ask_again = self.dispatch.on_single_click(StoryAction::AskAgain);
        html! {
            <>
                { verdict(step, self.story.prediction(index)) }
                if self.what_if != step.what_if.as_deref() {
                    <p class="stale">
                        { format!("This step is about “{subject}”. ") }
                        { link_button("Show that", self.go_to(index)) }
                    </p>
                }
                { paragraphs(&self.story.current_text()) }
                <div class="buttons">
                    if index > 0 {
                        { button("Back", self.go_to(index - 1)) }
                    }
                    if !is_last {
                        { primary_button("Next", self.go_to(index + 1)) }
                    } else {
                        { self.ways_on() }
                    }
                    if step.ask.is_some() {
                        { link_button("Ask again", ask_again) }
                    }
                </div>
            </>
        }
    }

    fn go_to(&self, index: usize) -> Callback<MouseEvent> {
        self.dispatch.on_single_click(StoryAction::GoTo(index))
    }
}

/// Says what the reader predicted and what the answer is, as far as either is known.
fn verdict(step: &StoryStep, prediction: Option<Prediction>) -> Html {
    let chosen = match prediction {
        Some(Prediction::Choice(index)) => step.choices.get(index),
        Some(Prediction::Unstated) | None => None,
    };
    // A scenario numbers the choices from 1.
    let answer = step
        .answer
        .and_then(|number| step.choices.get(number as usize - 1));
    let (class, text) = match (chosen, answer) {
        (Some(chosen), Some(answer)) if chosen == answer => ("right", format!("Right: {answer}.")),
        (Some(chosen), Some(answer)) => (
            "wrong",
            format!("You said “{chosen}”. The answer is “{answer}”."),
        ),
        (Some(chosen), None) => ("", format!("You said “{chosen}”.")),
        (None, Some(answer)) => ("", format!("The answer is “{answer}”.")),
        (None, None) => return Html::default(),
    };
    html! { <p class={classes!("verdict", class)} role="status">{ text }</p> }
}
