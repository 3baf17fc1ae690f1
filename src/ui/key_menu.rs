//! The keys on offer at the caret in the TOML tab.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::scenario::Document;
use crate::scenario::settings::Setting;
use crate::views::completion::completions;

#[derive(Clone)]
pub struct KeyMenu {
    /// From 1.
    pub line: usize,
    /// What a key replaces, in the text area's own UTF-16 units.
    typed: (u32, u32),
    settings: Vec<&'static Setting>,
    chosen: usize,
}

impl KeyMenu {
    pub fn at_caret(area: &HtmlTextAreaElement, valid: &Document) -> Option<Self> {
        let caret = area.selection_start().ok()??;
        let before = String::from_utf16_lossy(&Vec::from_iter(
            area.value().encode_utf16().take(caret as usize),
        ));
        let (typed, settings) = completions(&before, valid.draft().tree()?)?;
        Some(Self {
            line: before.matches('\n').count() + 1,
            typed: (caret - typed.encode_utf16().count() as u32, caret),
            settings,
            chosen: 0,
        })
    }

    pub fn insert(&self, index: usize, area: &HtmlTextAreaElement) {
        let key = toml_edit::Key::new(self.settings[index].name).to_string();
        let _ = area.set_range_text_with_start_and_end_and_mode(
            &key,
            self.typed.0,
            self.typed.1,
            "end",
        );
    }

    /// Any other key closes it, and typing opens it again.
    pub fn after_key(&self, event: &KeyboardEvent, accept: &Callback<usize>) -> Option<Self> {
        let count = self.settings.len();
        let step = match &*event.key() {
            "ArrowDown" => Some(1),
            "ArrowUp" => Some(count - 1),
            "Tab" | "Enter" => {
                accept.emit(self.chosen);
                None
            }
            _ => return None,
        };
        event.prevent_default();
        step.map(|step| Self {
            chosen: (self.chosen + step) % count,
            ..self.clone()
        })
    }

    pub fn view(&self, accept: &Callback<usize>) -> Html {
        let item = |(index, setting): (usize, &&Setting)| {
            // Pressing it must not take the focus from the text.
            let onmousedown = accept.reform(move |event: MouseEvent| {
                event.prevent_default();
                index
            });
            let is_chosen = index == self.chosen;
            html! { <li class={classes!(is_chosen.then_some("chosen"))} {onmousedown}>{ setting.name }{ is_chosen.then(|| html! { <span>{ setting.help }</span> }) }</li> }
        };
        html! { <ul class="key-menu">{ for self.settings.iter().enumerate().map(item) }</ul> }
    }
}
