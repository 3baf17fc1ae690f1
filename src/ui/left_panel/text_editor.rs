//! An editor of code. A transparent text area lies over a coloured copy of its text.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::{HtmlTextAreaElement, ScrollLogicalPosition};
use yew::prelude::*;

use super::key_menu::{KeyEffect, KeyMenu, text_before_caret};
use crate::scenario::Document;
use crate::ui::browser::scroll_into_view;
use crate::ui::widgets::{Dispatch, Shared, class_if, use_dispatch};
use crate::views::ScenarioAction;
use crate::views::completion::complete_in_scenario;
use crate::views::highlighting::{Colour, scenario_lines, script_lines};
use crate::views::scripting::{complete_script, indentation_after};

const AREA_ID: &str = "code";
/// A part that starts after this line needs more room for its line numbers.
const MAX_LINE_FOR_NARROW_MARGIN: usize = 8000;

#[derive(Clone, PartialEq)]
pub enum Language {
    /// This holds the last valid text. Keys are completed from it, since a half-typed key does not
    /// parse.
    Scenario(Shared<Document>),
    Script,
}

#[derive(Clone, Properties, PartialEq)]
pub struct TextEditorProps {
    pub label: AttrValue,
    pub language: Language,
    pub text: AttrValue,
    /// The number of its first line, if the text is part of a longer one.
    #[prop_or(1)]
    pub first_line: usize,
    /// The header of the table in which such a part starts.
    #[prop_or_default]
    pub header: AttrValue,
    /// The lines that have errors, counted from 1.
    pub wrong_lines: Vec<usize>,
    /// This is given the whole text after each keystroke.
    pub on_change: Callback<String>,
    /// This is called when the focus leaves, and before a shortcut such as Undo.
    #[prop_or_default]
    pub on_leave: Callback<()>,
}

#[component]
pub fn TextEditor(props: &TextEditorProps) -> Html {
    let handlers = Handlers {
        props: props.clone(),
        dispatch: use_dispatch(),
        area: use_node_ref(),
        menu: use_state(|| None),
    };
    let menu = handlers.menu.as_ref();
    // The menu is scrolled into view when it opens, and again after each keystroke.
    use_effect_with((menu.is_some(), props.text.len()), |_| {
        if let Ok(Some(menu)) = document().query_selector(".key-menu") {
            scroll_into_view(&menu, ScrollLogicalPosition::Nearest);
        }
    });
    html! {
        <div class={classes!("source", class_if(props.first_line > MAX_LINE_FOR_NARROW_MARGIN, "far"))}>
            <div class="lines" aria-hidden="true" style={format!("counter-reset: line {}", props.first_line - 1)}>{ for coloured_lines(props, menu, &handlers.on_choose()) }</div>
            <textarea
                id={AREA_ID}
                ref={handlers.area.clone()}
                aria-label={&props.label}
                data-edits-as-typed=""
                aria-invalid={(!props.wrong_lines.is_empty()).to_string()}
                spellcheck="false"
                autocapitalize="off"
                value={&props.text}
                oninput={handlers.on_input()}
                onkeydown={handlers.on_key()}
                onblur={handlers.on_blur()}
                onclick={handlers.on_click()}
            />
        </div>
    }
}

/// What the text area's event handlers share.
#[derive(Clone)]
struct Handlers {
    props: TextEditorProps,
    dispatch: Dispatch,
    area: NodeRef,
    menu: UseStateHandle<Option<KeyMenu>>,
}

impl Handlers {
    fn on_input(&self) -> Callback<InputEvent> {
        let this = self.clone();
        Callback::from(move |event: InputEvent| {
            let area: HtmlTextAreaElement = event.target_unchecked_into();
            let before_caret = text_before_caret(&area);
            let with_header = format!("{}{before_caret}", this.props.header);
            let completions = match &this.props.language {
                Language::Scenario(valid) => valid
                    .draft()
                    .tree()
                    .and_then(|file| complete_in_scenario(&with_header, file)),
                Language::Script => complete_script(&before_caret),
            };
            this.menu
                .set(completions.map(|completions| KeyMenu::new(&before_caret, completions)));
            this.props.on_change.emit(area.value());
        })
    }

    fn on_key(&self) -> Callback<KeyboardEvent> {
        let this = self.clone();
        Callback::from(move |event: KeyboardEvent| {
            if event.ctrl_key() || event.meta_key() {
                this.props.on_leave.emit(());
            }
            match this.menu.as_ref().map(|menu| menu.press(&event.key())) {
                Some(KeyEffect::Moved(menu)) => {
                    event.prevent_default();
                    this.menu.set(Some(menu));
                }
                Some(KeyEffect::Chosen(index)) => {
                    event.prevent_default();
                    this.insert_suggestion(index);
                }
                Some(KeyEffect::Dismissed) => this.menu.set(None),
                None if event.key() == "Enter" && this.props.language == Language::Script => {
                    event.prevent_default();
                    this.insert_indented_line();
                }
                None => {}
            }
        })
    }

    fn on_blur(&self) -> Callback<FocusEvent> {
        let this = self.clone();
        Callback::from(move |_| {
            this.menu.set(None);
            this.props.on_leave.emit(());
            this.dispatch.send(ScenarioAction::StopTyping);
        })
    }

    fn on_click(&self) -> Callback<MouseEvent> {
        let menu = self.menu.setter();
        Callback::from(move |_| menu.set(None))
    }

    /// Returns the handler for a click on the suggestion at some index of the menu.
    fn on_choose(&self) -> Callback<usize> {
        let this = self.clone();
        Callback::from(move |index| this.insert_suggestion(index))
    }

    fn insert_suggestion(&self, index: usize) {
        if let Some(menu) = self.menu.as_ref()
            && let Some(area) = self.area.cast::<HtmlTextAreaElement>()
        {
            menu.insert(index, &area);
            self.props.on_change.emit(area.value());
        }
        self.menu.set(None);
    }

    /// Each line of a script is a step of its own to undo.
    fn insert_indented_line(&self) {
        if let Some(area) = self.area.cast::<HtmlTextAreaElement>()
            && let (Ok(Some(start)), Ok(Some(end))) = (area.selection_start(), area.selection_end())
        {
            let text = format!("\n{}", indentation_after(&text_before_caret(&area)));
            area.set_range_text_with_start_and_end_and_mode(&text, start, end, "end")
                .ok();
            self.dispatch.send(ScenarioAction::StopTyping);
            self.props.on_change.emit(area.value());
        }
    }
}

/// Draws the copy of the text that shows through the text area, with the menu under its line.
fn coloured_lines(
    props: &TextEditorProps,
    menu: Option<&KeyMenu>,
    on_choose: &Callback<usize>,
) -> Vec<Html> {
    let lines = match props.language {
        Language::Scenario(_) => scenario_lines(&props.text),
        Language::Script => script_lines(&props.text),
    };
    let line_view = |(pieces, number): (Vec<(Colour, &str)>, usize)| {
        let class = classes!(
            "line",
            class_if(props.wrong_lines.contains(&number), "wrong")
        );
        let menu_here = menu.filter(|menu| props.first_line - 1 + menu.line == number);
        html! {
            <div id={line_id(number)} {class}>
                for (colour, text) in pieces {
                    <span class={class_of(colour)}>{ text }</span>
                }
                { menu_here.map(|menu| menu.view(on_choose)) }
            </div>
        }
    };
    lines
        .into_iter()
        .zip(props.first_line..)
        .map(line_view)
        .collect()
}

fn class_of(colour: Colour) -> Option<&'static str> {
    match colour {
        Colour::Plain => None,
        Colour::Header => Some("header"),
        Colour::Value => Some("value"),
        Colour::Comment => Some("comment"),
        Colour::Keyword => Some("keyword"),
        Colour::Call => Some("call"),
    }
}

fn line_id(number: usize) -> String {
    format!("line {number}")
}

/// Puts the editor's caret at the start of a line, counted from 1, and scrolls to it. The editor's
/// own text starts at `first_line`.
pub fn go_to_line(number: usize, first_line: usize) {
    let Some(area) = document().get_element_by_id(AREA_ID) else {
        return;
    };
    let area: HtmlTextAreaElement = area.unchecked_into();
    let text = area.value();
    let earlier_lines = text
        .split_inclusive('\n')
        .take(number.saturating_sub(first_line));
    let caret: usize = earlier_lines.map(|line| line.encode_utf16().count()).sum();
    area.set_selection_range(caret as u32, caret as u32).ok();
    area.focus().ok();
    if let Some(line) = document().get_element_by_id(&line_id(number)) {
        scroll_into_view(&line, ScrollLogicalPosition::Center);
    }
}
