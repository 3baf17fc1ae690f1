//! Buttons, swatches and tables.

use yew::prelude::*;

use super::{Dispatch, muted};
use crate::analysis::experiment::runs::Tally;
use crate::analysis::experiment::table::Table;
use crate::charts;
use crate::units::text::{counted, grouped};
use crate::views::Action;

/// A table on the page shows no more rows than this. Its export has them all.
const MAX_TABLE_ROWS: usize = 400;

/// Returns `class` if the condition holds, for use in `classes!`.
pub fn class_if(condition: bool, class: &'static str) -> Option<&'static str> {
    if condition { Some(class) } else { None }
}

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" {onclick}>{ label }</button> }
}

/// Draws the button that most users will want next.
pub fn primary_button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="primary" {onclick}>{ label }</button> }
}

/// Draws a button that looks like a link.
pub fn link_button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button type="button" class="link" {onclick}>{ label }</button> }
}

/// Draws one button of a segmented control.
pub fn segment(label: &str, is_pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" aria-pressed={is_pressed.to_string()} {onclick}>{ label }</button>
    }
}

pub fn tab(label: &str, is_selected: bool, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button type="button" role="tab" aria-selected={is_selected.to_string()} {onclick}>
            { label }
        </button>
    }
}

/// Writes a style that sets the CSS variable `--colour` to one of the charts' colours.
pub fn colour_style(colour: usize) -> String {
    format!("--colour:{}", charts::palette_colour(colour).css())
}

/// Draws a small square in one of the charts' colours.
pub fn swatch(colour: usize) -> Html {
    html! { <i class="swatch" style={colour_style(colour)} /> }
}

/// Draws the first rows of a table, in a box that scrolls.
pub fn scrolling_table(label: &str, table: &Table) -> Html {
    let headings = table
        .headings
        .iter()
        .map(|text| html! { <th>{ text }</th> });
    let rows = table.rows.iter().take(MAX_TABLE_ROWS);
    html! {
        <div class="scrolling" tabindex="0" role="group" aria-label={label.to_owned()}>
            <table class="cards">
                <thead><tr>{ for headings }</tr></thead>
                <tbody>{ for rows.map(|cells| table_row(cells, &table.headings)) }</tbody>
            </table>
            if table.rows.len() > MAX_TABLE_ROWS {
                { muted("Export has the other rows.") }
            }
        </div>
    }
}

/// Each cell carries its heading, since a phone shows a row as a card.
fn table_row(cells: &[String], headings: &[String]) -> Html {
    html! {
        <tr>
            for (cell, heading) in cells.iter().zip(headings) {
                <td data-heading={heading.clone()}>{ cell }</td>
            }
        </tr>
    }
}

/// Draws how far some studies have come, with the button that cancels or resumes them.
pub fn study_progress(
    tally: Option<Tally>,
    has_failed: bool,
    is_running: bool,
    toggle: Callback<MouseEvent>,
    dispatch: &Dispatch,
) -> Html {
    let Tally { done, wanted } = tally.unwrap_or_default();
    let words = match tally {
        None => "Starting…".into(),
        Some(_) => format!(
            "{} of {}",
            grouped(done),
            counted((done + wanted) as u64, "run")
        ),
    };
    let is_done = tally.is_some() && wanted == 0;
    html! {
        <span class="study-progress" data-done={is_done.then_some("")}>
            <progress aria-label="Runs finished" max={(done + wanted).max(1).to_string()} value={done.to_string()} />
            <span class="muted">{ words }</span>
            if has_failed {
                { button("Try again", dispatch.on(Action::RunAgain)) }
            } else if !is_done {
                { button(if is_running { "Cancel" } else { "Resume" }, toggle) }
            }
        </span>
    }
}
