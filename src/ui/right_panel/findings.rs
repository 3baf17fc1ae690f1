//! What the detectors have found in the run, and the remedies tried for it.

use yew::prelude::*;

use crate::analysis::Finding;
use crate::analysis::experiment::remedies::effect::{Effect, Grade};
use crate::engine::Moment;
use crate::ui::widgets::prose::Prose;
use crate::ui::widgets::{Dispatch, class_if, link_button, muted};
use crate::views::{AdviceAction, AdviceRow, AdviceTable, PlaybackAction, RunProgress};

pub fn findings(status: &RunProgress, advice: Option<&AdviceTable>, dispatch: &Dispatch) -> Html {
    let findings = &status.summary.findings;
    let mut still_waiting = None;
    let heading = if !findings.is_empty() {
        "Findings, over the whole run"
    } else if status.has_ended {
        still_waiting = status.summary.still_waiting();
        "No findings in this run"
    } else {
        "No findings so far"
    };
    let class = classes!("findings", class_if(advice.is_some(), "advising"));
    html! {
        <section {class} aria-label="Findings">
            <h3>{ heading }</h3>
            for finding in findings {
                { finding_view(finding, status, advice, dispatch) }
            }
            if let Some(text) = still_waiting {
                { muted(&text) }
            }
        </section>
    }
}

fn finding_view(
    finding: &Finding,
    status: &RunProgress,
    advice: Option<&AdviceTable>,
    dispatch: &Dispatch,
) -> Html {
    let advice = advice.filter(|advice| advice.finding == finding.kind);
    let (advice_label, advice_action) = match advice {
        Some(_) => ("Hide remedies", AdviceAction::HideRemedies),
        None => ("Try remedies", AdviceAction::TryRemedies(finding.kind)),
    };
    let go_to_start = dispatch.on(PlaybackAction::Seek(Moment::after(finding.from)));
    html! {
        <div class="finding">
            <strong title={finding.subjects.join(", ")}>{ &finding.headline }</strong>
            { Prose::default().paragraph(&finding.evidence) }
            <p class="links">
                { link_button(&time_span(finding), go_to_start) }
                { link_button("Show me", dispatch.on(AdviceAction::ShowFinding(finding.kind))) }
                <button
                    type="button"
                    class="link"
                    disabled={!status.has_ended}
                    onclick={dispatch.on(advice_action)}
                >
                    { advice_label }
                </button>
            </p>
            if let Some(advice) = advice {
                { remedies(&advice.rows, dispatch) }
            }
        </div>
    }
}

fn time_span(finding: &Finding) -> String {
    let from = finding.from.clock(0);
    let to = match finding.to {
        Some(to) => to.clock(0),
        None => "the end".to_owned(),
    };
    if from == to {
        format!("at {from}")
    } else {
        format!("{from} to {to}")
    }
}

fn remedies(rows: &[AdviceRow], dispatch: &Dispatch) -> Html {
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
            for harm in &effect.harms {
                <p class="note">{ harm }</p>
            }
            if effect.grade != Grade::Unknown {
                { link_button("Keep as a what-if", keep) }
            }
        </>
    }
}
