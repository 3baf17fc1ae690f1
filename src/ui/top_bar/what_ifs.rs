//! The switcher between the baseline and the what-ifs.

use yew::prelude::*;

use crate::ui::widgets::{
    Dispatch, Menu, MenuOption, Shared, class_if, use_dispatch, use_size, value_of,
};
use crate::views::{Outline, ScenarioAction};

// These estimate in pixels how much room the controls take, so that none has to be measured.
const ADD_BUTTON_WIDTH: i32 = 100;
const MENU_WIDTH: i32 = 150;
const BUTTON_PADDING: i32 = 24;
const CHARACTER_WIDTH: i32 = 7;
/// A longer title is cut short on its button.
const MAX_TITLE_CHARACTERS: usize = 26;

#[derive(Properties, PartialEq)]
pub struct WhatIfsProps {
    pub outline: Shared<Outline>,
    pub selected: Option<String>,
    pub can_add: bool,
}

/// The baseline or a what-if.
struct Choice<'a> {
    what_if: Option<String>,
    title: &'a str,
    description: &'a str,
}

impl Choice<'_> {
    fn button_width(&self) -> i32 {
        let characters = self.title.chars().count().min(MAX_TITLE_CHARACTERS);
        BUTTON_PADDING + CHARACTER_WIDTH * characters as i32
    }
}

/// Shows as many choices as fit as buttons, and the rest in a menu.
#[component]
pub fn WhatIfs(
    WhatIfsProps {
        outline,
        selected,
        can_add,
    }: &WhatIfsProps,
) -> Html {
    let dispatch = use_dispatch();
    let node = use_node_ref();
    let width = use_size(&node).width;

    let choices = choices(outline);
    let mut buttons = count_fitting(&choices, width - ADD_BUTTON_WIDTH);
    // A menu of one would take as much room as its button, which can be cut short.
    if buttons + 1 >= choices.len() || choices.len() <= 2 {
        buttons = choices.len();
    } else {
        buttons = count_fitting(&choices, width - ADD_BUTTON_WIDTH - MENU_WIDTH);
    }
    let (as_buttons, in_menu) = choices.split_at(buttons);
    let add = dispatch.on_single_click(ScenarioAction::AddWhatIf);
    html! {
        <div class="what-ifs" ref={node}>
            <div class="segments" role="group" aria-label="What-if">
                for choice in as_buttons {
                    { choice_button(choice, selected.as_deref(), &dispatch) }
                }
                if !in_menu.is_empty() {
                    { overflow_menu(in_menu, selected.as_deref(), &dispatch) }
                }
                <button type="button" class="authoring add" disabled={!can_add} onclick={add}>{ "+ What if" }</button>
            </div>
        </div>
    }
}

fn choices(outline: &Outline) -> Vec<Choice<'_>> {
    let mut choices = vec![Choice {
        what_if: None,
        title: &outline.baseline,
        description: "",
    }];
    for what_if in &outline.what_ifs {
        choices.push(Choice {
            what_if: Some(what_if.name.clone()),
            title: &what_if.title,
            description: &what_if.description,
        });
    }
    choices
}

/// Counts how many of the first choices fit as buttons in `room` pixels.
fn count_fitting(choices: &[Choice], mut room: i32) -> usize {
    for (count, choice) in choices.iter().enumerate() {
        room -= choice.button_width();
        if room < 0 {
            return count;
        }
    }
    choices.len()
}

fn choice_button(choice: &Choice, selected: Option<&str>, dispatch: &Dispatch) -> Html {
    let is_selected = choice.what_if.as_deref() == selected;
    html! {
        <button
            type="button"
            title={choice.description.to_owned()}
            aria-pressed={is_selected.to_string()}
            onclick={dispatch.on(ScenarioAction::ChooseWhatIf(choice.what_if.clone()))}
        >
            { choice.title }
        </button>
    }
}

/// Draws a menu whose values are indices into `choices`.
fn overflow_menu(choices: &[Choice], selected: Option<&str>, dispatch: &Dispatch) -> Html {
    let mut options = vec![MenuOption::new("", format!("{} more", choices.len()))];
    for (index, choice) in choices.iter().enumerate() {
        options.push(MenuOption::new(index.to_string(), choice.title));
    }
    let chosen = choices
        .iter()
        .position(|choice| choice.what_if.as_deref() == selected);
    let value = chosen.map(|index| index.to_string()).unwrap_or_default();
    let class = classes!(class_if(chosen.is_some(), "chosen"));

    let what_ifs: Vec<_> = choices
        .iter()
        .map(|choice| choice.what_if.clone())
        .collect();
    let dispatch = dispatch.clone();
    let onchange = move |event: Event| {
        if let Ok(index) = value_of(&event).parse::<usize>() {
            dispatch.send(ScenarioAction::ChooseWhatIf(what_ifs[index].clone()));
        }
    };
    html! { <Menu label="More what-ifs" {class} {options} {value} {onchange} /> }
}
