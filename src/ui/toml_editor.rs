//! The scenario's text. A transparent textarea lies over a coloured copy of it.

use super::widgets::{Shared, use_dispatch, with_code};
use crate::scenario::{Draft, Problem, Span};
use crate::views::Action;
use web_sys::{Element, HtmlTextAreaElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::key_menu::KeyMenu;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub draft: Shared<Draft>,
    pub valid: Shared<crate::scenario::Document>,
}

fn line_of(problem: &Problem) -> Option<usize> {
    if let Span::Text { line, .. } = problem.place {
        Some(line)
    } else {
        None
    }
}

#[component]
pub fn TomlEditor(Props { draft, valid }: &Props) -> Html {
    let (dispatch, area) = (use_dispatch(), use_node_ref());
    let menu = use_state(|| None::<KeyMenu>);
    let accept = {
        let (area, menu, dispatch) = (area.clone(), menu.clone(), dispatch.clone());
        Callback::from(move |index: usize| {
            if let Some((area, open)) = area.cast().zip(menu.as_ref()) {
                open.insert(index, &area);
                dispatch.send(Action::TypeText(area.value()));
            }
            menu.set(None);
        })
    };
    let (opener, typed, valid) = (menu.setter(), dispatch.clone(), valid.clone());
    let oninput = move |event: InputEvent| {
        let area: HtmlTextAreaElement = event.target_unchecked_into();
        opener.set(KeyMenu::at_caret(&area, &valid));
        typed.send(Action::TypeText(area.value()));
    };
    let (keyed, on_accept, closer) = (menu.clone(), accept.clone(), menu.setter());
    let onkeydown = move |event: KeyboardEvent| {
        keyed
            .iter()
            .for_each(|open| keyed.set(open.after_key(&event, &on_accept)))
    };
    let (blurred, stop) = (menu.setter(), dispatch.clone());
    let onblur = move |_| {
        blurred.set(None);
        stop.send(Action::StopTyping);
    };
    use_effect_with(menu.as_ref().map(|_| draft.text.len()), |_| {
        let menu = gloo::utils::document()
            .query_selector(".key-menu")
            .ok()
            .flatten();
        menu.iter()
            .for_each(|menu| bring_into_view(menu, ScrollLogicalPosition::Nearest));
    });
    let mut is_in_long_string = false;
    let lines = draft.text.split('\n').zip(1..).map(|(text, number)| {
        let is_wrong = draft.problems.errors().any(|problem| line_of(problem) == Some(number));
        let coloured = if is_in_long_string { html! { <span class="value">{ text }</span> } } else { colour(text) };
        is_in_long_string ^= text.matches("\"\"\"").count() % 2 == 1;
        html! { <div id={format!("line {number}")} class={classes!("line", is_wrong.then_some("wrong"))}>{ coloured }{ menu.as_ref().filter(|open| open.line == number).map(|open| open.view(&accept)) }</div> }
    });
    let problem = |problem: &Problem| {
        let (area, line) = (area.clone(), line_of(problem));
        let onclick = move |_| {
            area.cast()
                .into_iter()
                .for_each(|area| go_to_line(&area, line.unwrap_or(1)))
        };
        let class = classes!("plain", if problem.is_error { "error" } else { "note" });
        html! { <li><button type="button" {class} {onclick}>{ with_code(&problem.to_string()) }</button></li> }
    };
    let notes = draft.problems.0.iter().filter(|problem| !problem.is_error);
    html! {
        <>
            <div class="scroll toml" role="tabpanel">
                <div class="source">
                    <div class="lines" aria-hidden="true">{ for lines }</div>
                    <textarea
                        ref={area.clone()}
                        aria-label="Scenario text"
                        aria-invalid={draft.problems.has_errors().to_string()}
                        spellcheck="false"
                        autocapitalize="off"
                        value={draft.text.clone()}
                        {oninput}
                        {onkeydown}
                        {onblur}
                        onclick={move |_| closer.set(None)}
                    />
                </div>
            </div>
            if !draft.problems.0.is_empty() {
                <ul class="problems" aria-label="Errors and notes">{ for draft.problems.errors().chain(notes).take(50).map(problem) }</ul>
            }
        </>
    }
}

/// A line at a time, which is near enough for colouring.
fn colour(line: &str) -> Html {
    let is_outside_quotes =
        |&(at, _): &(usize, &str)| line[..at].matches('"').count().is_multiple_of(2);
    let (code, comment) = line.split_at(
        line.match_indices('#')
            .find(is_outside_quotes)
            .map_or(line.len(), |(at, _)| at),
    );
    let (key, value) = code.split_at(code.find('=').map_or(code.len(), |at| at + 1));
    html! {
        <>
            <span class={classes!(key.starts_with('[').then_some("header"))}>{ key }</span>
            <span class="value">{ value }</span>
            <span class="comment">{ comment }</span>
        </>
    }
}

fn go_to_line(area: &HtmlTextAreaElement, line: usize) {
    let start: usize = area
        .value()
        .split_inclusive('\n')
        .take(line - 1)
        .map(|text| text.encode_utf16().count())
        .sum();
    let _ = area.set_selection_range(start as u32, start as u32);
    let _ = area.focus();
    let line = gloo::utils::document().get_element_by_id(&format!("line {line}"));
    line.iter()
        .for_each(|line| bring_into_view(line, ScrollLogicalPosition::Center));
}

fn bring_into_view(element: &Element, position: ScrollLogicalPosition) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(position);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}
