//! The guided tour, and the checks that go with it.

use yew::prelude::*;

use super::prose::paragraphs;
use super::widgets::Dispatch;
use crate::scenario::link::Mode;
use crate::scenario::questions::StoryStep;
use crate::views::{Action, Check, LeftTab, Page};

pub fn view(page: &Page, dispatch: &Dispatch) -> Html {
    let outline = &page.outline;
    let steps = outline.story.iter().enumerate().map(|(index, step)| {
        let is_current = page.story_step == Some(index);
        // A later step's title may hold the answer.
        let title = if page.has_question_before(index) && step.ask.is_none() { "…" } else { &step.title };
        html! {
            <li aria-current={is_current.then_some("step")}>
                <button type="button" class="plain heading" onclick={dispatch.on(Action::StoryStep(index))}>{ format!("{}. {title}", index + 1) }</button>
                if is_current && page.question_time().is_some() {
                    { question(step, dispatch) }
                } else if is_current {
                    { step_body(page, index, step, dispatch) }
                }
            </li>
        }
    });
    let shown = outline.what_ifs.iter().find(|own| {
        Some(&own.name) == page.what_if.as_ref()
            && !own.description.is_empty()
            && !page.hides_spoilers()
    });
    html! {
        <div class="scroll story" role="tabpanel" tabindex="0" data-refocus="[aria-current] :is(.primary, .choices button)">
            <h1>{ &outline.title }</h1>
            <div class="description">{ paragraphs(&outline.description) }</div>
            <ol>{ for steps }</ol>
            if let Some(what_if) = shown {
                <div class="aside"><h3>{ format!("What if: {}", what_if.title) }</h3>{ paragraphs(&what_if.description) }</div>
            }
            <div class="adders authoring">
                <button type="button" class="link" onclick={dispatch.on(Action::AddStoryStep)}>{ "Add this view as a step" }</button>
                if !outline.story.is_empty() {
                    <button type="button" class="link" onclick={dispatch.on(Action::SetMode(Mode::Present))}>{ "Present" }</button>
                }
            </div>
            if !outline.expectations.is_empty() && !page.hides_spoilers() {
                { checks(page, dispatch) }
            }
        </div>
    }
}

fn question(step: &StoryStep, dispatch: &Dispatch) -> Html {
    html! {
        <>
            { paragraphs(step.ask.as_deref().unwrap_or_default()) }
            <div class="choices" role="group" aria-label="Your prediction">
                for (index, choice) in step.choices.iter().enumerate() {
                    <button type="button" onclick={dispatch.on(Action::Predict(Some(index)))}>{ choice }</button>
                }
                if step.choices.is_empty() {
                    <button type="button" class="primary" onclick={dispatch.on(Action::Predict(None))}>{ "I have made my prediction" }</button>
                }
            </div>
        </>
    }
}

fn step_body(page: &Page, index: usize, step: &StoryStep, dispatch: &Dispatch) -> Html {
    let chosen = page
        .predictions
        .get(&index)
        .copied()
        .flatten()
        .and_then(|choice| step.choices.get(choice));
    let right = step
        .answer
        .and_then(|number| step.choices.get(number as usize - 1));
    let verdict = match (chosen, right) {
        (Some(chosen), Some(right)) if chosen == right => {
            Some(("right", format!("Right: {right}.")))
        }
        (Some(chosen), Some(right)) => Some((
            "wrong",
            format!("You said “{chosen}”. The answer is “{right}”."),
        )),
        (Some(chosen), None) => Some(("", format!("You said “{chosen}”."))),
        (None, right) => right.map(|right| ("", format!("The answer is “{right}”."))),
    };
    html! {
        <>
            { verdict.map(|(class, words)| html! { <p class={classes!("verdict", class)} role="status">{ words }</p> }) }
            if page.what_if != step.what_if {
                <p class="stale">
                    { format!("This step is about “{}”. ", page.outline.title_of(step.what_if.as_deref())) }
                    <button type="button" class="link" onclick={dispatch.on(Action::StoryStep(index))}>{ "Show that" }</button>
                </p>
            }
            { paragraphs(&page.story_text()) }
            <div class="buttons">
                if index > 0 {
                    <button type="button" onclick={dispatch.on(Action::StoryStep(index - 1))}>{ "Previous" }</button>
                }
                if index + 1 < page.outline.story.len() {
                    <button type="button" class="primary" onclick={dispatch.on(Action::StoryStep(index + 1))}>{ "Next" }</button>
                } else if page.mode == Mode::Full {
                    <button type="button" class="primary" onclick={dispatch.on(Action::ShowLeft(LeftTab::Build))}>{ "Change the cluster" }</button>
                }
            </div>
        </>
    }
}

fn checks(page: &Page, dispatch: &Dispatch) -> Html {
    let (checks, all) = (&page.checks(), page.outline.expectations.len());
    let count = |passed| {
        checks
            .iter()
            .filter(|check| check.verdict.as_ref().map(|(own, _)| *own) == passed)
            .count()
    };
    let tally = match (count(None), count(Some(false))) {
        _ if checks.is_empty() && page.is_too_long_to_check() => {
            "not run, since the run is long".into()
        }
        _ if checks.is_empty() => "none on this what-if".into(),
        (0, 0) if checks.len() == 1 => "the one passes".into(),
        (0, 0) => format!("all {} pass", checks.len()),
        (0, failed) => format!("{failed} of {} fail", checks.len()),
        (running, _) => format!("running, {running} to go"),
    };
    html! {
        <details class="checks" open={count(Some(false)) > 0}>
            <summary class={classes!((count(Some(false)) > 0).then_some("error"))}>{ format!("Checks: {tally}") }</summary>
            <ul>
                for Check { title, what_if, verdict } in checks {
                    <li class={verdict.as_ref().map(|(passed, _)| if *passed { "right" } else { "wrong" })}>
                        <b>{ verdict.as_ref().map_or("…", |(passed, _)| if *passed { "pass" } else { "FAIL" }) }</b>
                        { title }{ what_if.as_ref().map(|name| format!(" [{name}]")) }
                        <span class="muted">{ verdict.as_ref().map(|(_, evidence)| evidence) }</span>
                    </li>
                }
            </ul>
            if checks.len() < all {
                <button type="button" class="link" onclick={dispatch.on(Action::CheckAll)}>{ format!("Check all {all}, on every what-if") }</button>
            }
        </details>
    }
}
