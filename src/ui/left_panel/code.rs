//! The Code tab. A transparent text area lies over a coloured copy of the scenario's text.

use gloo::utils::document;
use web_sys::{HtmlTextAreaElement, ScrollLogicalPosition};
use yew::prelude::*;

use super::key_menu::{KeyEffect, KeyMenu};
use crate::scenario::{Document, Draft, Problem, Span};
use crate::ui::browser::scroll_into_view;
use crate::ui::widgets::{Dispatch, Shared, class_if, use_dispatch, with_code};
use crate::views::ScenarioAction;

const MAX_PROBLEMS_LISTED: usize = 50;

#[derive(Properties, PartialEq)]
pub struct CodeEditorProps {
    pub draft: Shared<Draft>,
    /// The last valid text. Keys are completed from it, since a half-typed key does not parse.
    pub valid: Shared<Document>,
}

#[component]
pub fn CodeEditor(CodeEditorProps { draft, valid }: &CodeEditorProps) -> Html {
    let handlers = Handlers {
        dispatch: use_dispatch(),
        area: use_node_ref(),
        menu: use_state(|| None),
    };
    let menu = handlers.menu.as_ref();

    // The menu is scrolled into view when it opens, and again after each keystroke.
    use_effect_with((menu.is_some(), draft.text.len()), |_| {
        if let Ok(Some(menu)) = document().query_selector(".key-menu") {
            scroll_into_view(&menu, ScrollLogicalPosition::Nearest);
        }
    });

    let lines = coloured_lines(draft, menu, &handlers.on_choose());
    html! {
        <>
            <div class="scroll toml" role="tabpanel">
                <div class="source">
                    <div class="lines" aria-hidden="true">{ for lines }</div>
                    <textarea
                        ref={handlers.area.clone()}
                        aria-label="Scenario text"
                        data-edits-as-typed=""
                        aria-invalid={draft.problems.has_errors().to_string()}
                        spellcheck="false"
                        autocapitalize="off"
                        value={draft.text.clone()}
                        oninput={handlers.on_input(valid.clone())}
                        onkeydown={handlers.on_key()}
                        onblur={handlers.on_blur()}
                        onclick={handlers.on_click()}
                    />
                </div>
            </div>
            if !draft.problems.0.is_empty() {
                { problem_list(draft, &handlers.area) }
            }
        </>
    }
}

/// What the text area's event handlers share.
#[derive(Clone)]
struct Handlers {
    dispatch: Dispatch,
    area: NodeRef,
    menu: UseStateHandle<Option<KeyMenu>>,
}

impl Handlers {
    fn on_input(&self, valid: Shared<Document>) -> Callback<InputEvent> {
        let this = self.clone();
        Callback::from(move |event: InputEvent| {
            let area: HtmlTextAreaElement = event.target_unchecked_into();
            this.menu.set(KeyMenu::at_caret(&area, &valid));
            this.dispatch.send(ScenarioAction::TypeText(area.value()));
        })
    }

    fn on_key(&self) -> Callback<KeyboardEvent> {
        let this = self.clone();
        Callback::from(move |event: KeyboardEvent| {
            let Some(menu) = this.menu.as_ref() else {
                return;
            };
            match menu.press(&event.key()) {
                KeyEffect::Moved(menu) => {
                    event.prevent_default();
                    this.menu.set(Some(menu));
                }
                KeyEffect::Chosen(index) => {
                    event.prevent_default();
                    this.insert_key(index);
                }
                KeyEffect::Dismissed => this.menu.set(None),
            }
        })
    }

    fn on_blur(&self) -> Callback<FocusEvent> {
        let this = self.clone();
        Callback::from(move |_| {
            this.menu.set(None);
            this.dispatch.send(ScenarioAction::StopTyping);
        })
    }

    fn on_click(&self) -> Callback<MouseEvent> {
        let menu = self.menu.setter();
        Callback::from(move |_| menu.set(None))
    }

    /// Returns the handler for a click on the key at some index of the menu.
    fn on_choose(&self) -> Callback<usize> {
        let this = self.clone();
        Callback::from(move |index| this.insert_key(index))
    }

    fn insert_key(&self, index: usize) {
        if let Some(menu) = self.menu.as_ref()
            && let Some(area) = self.area.cast::<HtmlTextAreaElement>()
        {
            menu.insert(index, &area);
            self.dispatch.send(ScenarioAction::TypeText(area.value()));
        }
        self.menu.set(None);
    }
}

/// Draws the copy of the text that shows through the text area, with the menu under its line.
fn coloured_lines(draft: &Draft, menu: Option<&KeyMenu>, on_choose: &Callback<usize>) -> Vec<Html> {
    let wrong_lines: Vec<usize> = draft.problems.errors().filter_map(line_of).collect();
    let mut is_in_multiline_string = false;
    let mut lines = Vec::new();
    for (text, number) in draft.text.split('\n').zip(1..) {
        let coloured = if is_in_multiline_string {
            html! { <span class="value">{ text }</span> }
        } else {
            coloured_line(text)
        };
        if text.matches(r#"""""#).count() % 2 == 1 {
            is_in_multiline_string = !is_in_multiline_string;
        }
        let class = classes!("line", class_if(wrong_lines.contains(&number), "wrong"));
        let menu_here = menu.filter(|menu| menu.line == number);
        lines.push(html! {
            <div id={line_id(number)} {class}>
                { coloured }
                { menu_here.map(|menu| menu.view(on_choose)) }
            </div>
        });
    }
    lines
}

/// Splits a line into key, value and comment. This is no parser, but is good enough for colours.
fn coloured_line(line: &str) -> Html {
    let (code, comment) = line.split_at(comment_start(line));
    let value_start = code.find('=').map_or(code.len(), |equals| equals + 1);
    let (key, value) = code.split_at(value_start);
    html! {
        <>
            <span class={class_if(key.starts_with('['), "header")}>{ key }</span>
            <span class="value">{ value }</span>
            <span class="comment">{ comment }</span>
        </>
    }
}

/// Finds the first `#` that is outside double quotes, or else the end of the line.
fn comment_start(line: &str) -> usize {
    let mut is_quoted = false;
    for (offset, character) in line.char_indices() {
        match character {
            '"' => is_quoted = !is_quoted,
            '#' if !is_quoted => return offset,
            _ => {}
        }
    }
    line.len()
}

/// Lists the errors and then the notes. Clicking one goes to its line.
fn problem_list(draft: &Draft, area: &NodeRef) -> Html {
    let notes = draft.problems.0.iter().filter(|problem| !problem.is_error);
    let rows = draft
        .problems
        .errors()
        .chain(notes)
        .take(MAX_PROBLEMS_LISTED)
        .map(|problem| problem_row(problem, area.clone()));
    html! { <ul class="problems" aria-label="Errors and notes">{ for rows }</ul> }
}

fn problem_row(problem: &Problem, area: NodeRef) -> Html {
    let line = line_of(problem).unwrap_or(1);
    let onclick = move |_| {
        if let Some(area) = area.cast() {
            go_to_line(&area, line);
        }
    };
    let class = classes!("plain", if problem.is_error { "error" } else { "note" });
    html! {
        <li>
            <button type="button" {class} {onclick}>{ with_code(&problem.to_string()) }</button>
        </li>
    }
}

fn line_of(problem: &Problem) -> Option<usize> {
    match problem.span {
        Span::Text { line, .. } => Some(line),
        _ => None,
    }
}

fn line_id(number: usize) -> String {
    format!("line {number}")
}

/// Puts the caret at the start of a line, counted from 1, and scrolls to it.
fn go_to_line(area: &HtmlTextAreaElement, number: usize) {
    let text = area.value();
    let earlier_lines = text.split_inclusive('\n').take(number - 1);
    let caret: usize = earlier_lines.map(|line| line.encode_utf16().count()).sum();
    area.set_selection_range(caret as u32, caret as u32).ok();
    area.focus().ok();
    if let Some(line) = document().get_element_by_id(&line_id(number)) {
        scroll_into_view(&line, ScrollLogicalPosition::Center);
    }
}
