//! The menu of words that could complete what is being typed in the Code tab.

use std::ops::Range;

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::ui::widgets::{class_if, with_code};
use crate::views::completion::{Completions, Suggestion};

/// An open menu. It always has at least one suggestion.
#[derive(Clone)]
pub struct KeyMenu {
    /// The line that the menu hangs from, counted from 1.
    pub line: usize,
    /// The text that a chosen key replaces, in the text area's own UTF-16 units.
    typed: Range<u32>,
    suggestions: Vec<Suggestion>,
    highlighted: usize,
}

/// What a key press does to an open menu.
pub enum KeyEffect {
    /// The menu stays open, with another key highlighted.
    Moved(KeyMenu),
    /// The key at this index is to be inserted.
    Chosen(usize),
    /// The key press is not for the menu, which closes. Typing opens it again.
    Dismissed,
}

pub fn text_before_caret(area: &HtmlTextAreaElement) -> String {
    let caret = area.selection_start().ok().flatten().unwrap_or(0);
    let units: Vec<u16> = area.value().encode_utf16().take(caret as usize).collect();
    String::from_utf16_lossy(&units)
}

impl KeyMenu {
    pub fn new(before_caret: &str, completions: Completions) -> Self {
        let caret = before_caret.encode_utf16().count() as u32;
        let typed_length = completions.typed.encode_utf16().count() as u32;
        Self {
            line: before_caret.matches('\n').count() + 1,
            typed: caret - typed_length..caret,
            suggestions: completions.suggestions,
            highlighted: 0,
        }
    }

    /// Replaces what has been typed with the suggestion at `index`, and puts the caret after it.
    pub fn insert(&self, index: usize, area: &HtmlTextAreaElement) {
        let Range { start, end } = self.typed;
        area.set_range_text_with_start_and_end_and_mode(
            &self.suggestions[index].text,
            start,
            end,
            "end",
        )
        .ok();
    }

    pub fn press(&self, key: &str) -> KeyEffect {
        let count = self.suggestions.len();
        let highlighted = match key {
            "ArrowDown" => (self.highlighted + 1) % count,
            "ArrowUp" => (self.highlighted + count - 1) % count,
            "Tab" | "Enter" => return KeyEffect::Chosen(self.highlighted),
            _ => return KeyEffect::Dismissed,
        };
        KeyEffect::Moved(Self {
            highlighted,
            ..self.clone()
        })
    }

    pub fn view(&self, on_choose: &Callback<usize>) -> Html {
        let items = (0..self.suggestions.len()).map(|index| self.item(index, on_choose));
        html! { <ul class="key-menu">{ for items }</ul> }
    }

    fn item(&self, index: usize, on_choose: &Callback<usize>) -> Html {
        let suggestion = &self.suggestions[index];
        let is_highlighted = index == self.highlighted;
        let onmousedown = on_choose.reform(move |event: MouseEvent| {
            // The text area must keep the focus.
            event.prevent_default();
            index
        });
        html! {
            <li class={class_if(is_highlighted, "chosen")} {onmousedown}>
                { suggestion.label }
                if is_highlighted {
                    <span>{ with_code(suggestion.help) }</span>
                }
            </li>
        }
    }
}
