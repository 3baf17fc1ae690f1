//! The scenario's checks, under its story or its script. The list opens by itself when one fails.

use yew::prelude::*;

use crate::ui::widgets::{Dispatch, class_if, link_button};
use crate::views::{Check, Checks, StoryAction};

pub fn view(checks: &Checks, starts_open: bool, dispatch: &Dispatch) -> Html {
    let has_failures = checks.failed() > 0;
    let check_all_label = format!("Check all {}, on every what-if", checks.total);
    html! {
        <details class="checks" open={starts_open || has_failures}>
            <summary class={class_if(has_failures, "error")}>
                { format!("Checks: {}", tally(checks)) }
            </summary>
            <ul>{ for checks.rows.iter().map(row) }</ul>
            if checks.rows.len() < checks.total {
                { link_button(&check_all_label, dispatch.on(StoryAction::CheckAll)) }
            }
        </details>
    }
}

fn tally(checks: &Checks) -> String {
    let count = checks.rows.len();
    if count == 0 && checks.is_run_too_long {
        "not run, since the run is long".to_owned()
    } else if count == 0 {
        "none on this what-if".to_owned()
    } else if checks.running() > 0 {
        format!("running, {} to go", checks.running())
    } else if checks.failed() > 0 {
        format!("{} of {count} fail", checks.failed())
    } else if count == 1 {
        "it passes".to_owned()
    } else if count == 2 {
        "both pass".to_owned()
    } else {
        format!("all {count} pass")
    }
}

fn row(check: &Check) -> Html {
    let (class, result) = match &check.verdict {
        Some(verdict) if verdict.passed => (Some("right"), "pass"),
        Some(_) => (Some("wrong"), "FAIL"),
        None => (None, "…"),
    };
    let evidence = check.verdict.as_ref().map(|verdict| &verdict.evidence);
    html! {
        <li {class}>
            <b>{ result }</b>
            { &check.title }
            if let Some(what_if) = &check.what_if {
                { format!(" [{what_if}]") }
            }
            <span class="muted">{ evidence }</span>
        </li>
    }
}
