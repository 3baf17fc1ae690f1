//! What the detectors found, and the remedies tried for it.

use yew::prelude::*;

use super::prose::with_terms;
use super::widgets::Dispatch;
use crate::analysis::Finding;
use crate::analysis::experiment::remedies::Grade;
use crate::engine::Moment;
use crate::views::{Action, AdviceRow, Page};

pub fn view(page: &Page, dispatch: &Dispatch) -> Option<Html> {
    let status = page.status.as_ref().filter(|_| !page.hides_spoilers())?;
    let (findings, advice) = (&status.summary.findings, page.advice());
    let one = |finding: &Finding| {
        let rows = advice
            .as_ref()
            .filter(|(kind, _)| *kind == finding.kind)
            .map(|(_, rows)| rows);
        let span = match (
            finding.from.clock(0),
            finding.to.map_or("the end".into(), |to| to.clock(0)),
        ) {
            (from, to) if from == to => format!("at {from}"),
            (from, to) => format!("{from} to {to}"),
        };
        html! {
            <div class="finding">
                <strong title={finding.subjects.join(", ")}>{ &finding.headline }</strong>
                <p class="prose">{ with_terms(&finding.evidence, &mut Vec::new()) }</p>
                <p class="links">
                    <button type="button" class="link" onclick={dispatch.on(Action::Seek(Moment::after(finding.from)))}>{ span }</button>
                    <button type="button" class="link" onclick={dispatch.on(Action::ShowFinding(finding.kind))}>{ "Show me" }</button>
                    <button type="button" class="link" disabled={!status.has_ended} onclick={dispatch.on(Action::Advise(rows.is_none().then_some(finding.kind)))}>
                        { if rows.is_some() { "Hide remedies" } else { "Try remedies" } }
                    </button>
                </p>
                if let Some(rows) = rows {
                    <ol class="remedies" aria-label="Remedies">{ for rows.iter().map(|row| remedy(row, dispatch)) }</ol>
                    if rows.is_empty() {
                        <p class="muted">{ "No general remedy applies here." }</p>
                    }
                }
            </div>
        }
    };
    Some(html! {
        <section class={classes!("findings", advice.is_some().then_some("advising"))} aria-label="Findings">
            <h3>{ if !findings.is_empty() { "Findings, over the whole run" } else if status.has_ended { "No findings in this run" } else { "No findings so far" } }</h3>
            { for findings.iter().map(one) }
            if let Some(words) = status.summary.still_waiting().filter(|_| findings.is_empty() && status.has_ended) {
                <p class="muted">{ words }</p>
            }
        </section>
    })
}

fn remedy(
    AdviceRow {
        index,
        remedy,
        effect,
    }: &AdviceRow,
    dispatch: &Dispatch,
) -> Html {
    let (class, grade) = match effect.as_ref().map(|effect| effect.grade) {
        None => ("", "running…"),
        Some(grade @ (Grade::Cures | Grade::Helps)) => ("right", grade.name()),
        Some(grade @ Grade::Worse) => ("wrong", grade.name()),
        Some(grade) => ("", grade.name()),
    };
    html! {
        <li key={*index} {class}>
            <b>{ grade }</b>
            <span title={remedy.assignments.join("\n")}>{ &remedy.title }</span>
            if let Some(effect) = effect {
                <p class="muted">{ &effect.words }</p>
                { for effect.harms.iter().map(|harm| html! { <p class="note">{ harm }</p> }) }
                if effect.grade != Grade::Failed {
                    <button type="button" class="link" onclick={dispatch.on(Action::KeepRemedy(*index))}>{ "Keep as a what-if" }</button>
                }
            }
        </li>
    }
}
