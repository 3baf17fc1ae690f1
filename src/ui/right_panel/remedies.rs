//! The remedies that were tried for a finding or for a wait.

use yew::prelude::*;

use crate::analysis::experiment::remedies::effect::{Effect, Grade};
use crate::ui::widgets::{Dispatch, link_button, muted};
use crate::views::AdviceAction;
use crate::views::studies::AdviceRow;

/// Draws the button that starts `action`, or that hides the remedies if they `are_shown`.
///
/// A remedy is judged against the whole run, so none can be tried until that has ended.
pub fn button(
    action: AdviceAction,
    are_shown: bool,
    has_run_ended: bool,
    dispatch: &Dispatch,
) -> Html {
    let (label, action) = if are_shown {
        ("Hide remedies", AdviceAction::HideRemedies)
    } else {
        ("Try remedies", action)
    };
    html! {
        <button type="button" class="link" disabled={!has_run_ended} onclick={dispatch.on(action)}>
            { label }
        </button>
    }
}

pub fn list(rows: &Result<Vec<AdviceRow>, String>, dispatch: &Dispatch) -> Html {
    let rows = match rows {
        Ok(rows) => rows,
        Err(words) => return muted(words),
    };
    html! {
        <>
            <ol class="remedies" aria-label="Remedies">
                { for rows.iter().map(|row| remedy_row(row, dispatch)) }
            </ol>
            if rows.is_empty() {
                { muted("No general remedy applies here.") }
            }
        </>
    }
}

fn remedy_row(row: &AdviceRow, dispatch: &Dispatch) -> Html {
    let grade = row.effect.as_ref().map(|effect| effect.grade);
    let class = match grade {
        Some(Grade::Cures | Grade::Helps) => "right",
        Some(Grade::Worse) => "wrong",
        _ => "",
    };
    html! {
        <li key={row.index} {class}>
            <b>{ grade.map_or("running…", |grade| grade.name()) }</b>
            <span title={row.remedy.assignments.join("\n")}>{ &row.remedy.title }</span>
            if let Some(effect) = &row.effect {
                { effect_view(effect, dispatch.on(AdviceAction::KeepRemedy(row.index))) }
            }
        </li>
    }
}

fn effect_view(effect: &Effect, keep: Callback<MouseEvent>) -> Html {
    html! {
        <>
            { muted(&effect.description) }
            if let Some(cost) = effect.cost.in_words() {
                <p>{ format!("It takes {cost}.") }</p>
            }
            for harm in &effect.harms {
                <p class="note">{ harm }</p>
            }
            if effect.grade != Grade::Unknown {
                { link_button("Keep as a what-if", keep) }
            }
        </>
    }
}
