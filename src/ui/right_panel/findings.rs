//! What the detectors have found in the run, and the work that waits without a finding.

use yew::prelude::*;

use super::{remedies, rows_left_out};
use crate::analysis::Finding;
use crate::analysis::diagnose::findings::LongWait;
use crate::analysis::experiment::table::end_in_words;
use crate::engine::Moment;
use crate::ui::widgets::prose::Prose;
use crate::ui::widgets::{Dispatch, class_if, link_button, muted};
use crate::units::Time;
use crate::views::{AdviceAction, AdviceTable, PlaybackAction, RunProgress};

const MAX_WAITS_SHOWN: usize = 4;

pub fn findings(status: &RunProgress, advice: Option<&AdviceTable>, dispatch: &Dispatch) -> Html {
    let run = &status.summary;
    // While the run goes on, what waits at its edge changes from one moment to the next.
    let (waits, undone) = if status.has_ended {
        (run.other_waits(), run.undone_work())
    } else {
        (Vec::new(), None)
    };
    let replayed_waits = run.scores.replayed_waits_in_words();
    let heading = if !run.findings.is_empty() {
        "Findings, over the whole run"
    } else if !status.has_ended {
        "No findings so far"
    } else if run.is_healthy() {
        "No findings in this run"
    } else if waits.is_empty() {
        "Work is left undone"
    } else {
        "Work waits in this run"
    };
    let is_advising = advice.is_some_and(|advice| advice.finding.is_some());
    let is_aside = advice.is_some_and(|advice| advice.workload.is_some());
    let class = classes!(
        "findings",
        class_if(is_advising, "advising"),
        class_if(is_aside, "aside")
    );
    html! {
        <section {class} aria-label="Findings">
            <h3>{ heading }</h3>
            for finding in &run.findings {
                { finding_view(finding, status, advice, dispatch) }
            }
            for wait in waits.iter().take(MAX_WAITS_SHOWN) {
                { wait_view(wait, advice, dispatch) }
            }
            { rows_left_out(waits.len().saturating_sub(MAX_WAITS_SHOWN)) }
            if let Some(text) = undone {
                { muted(&text) }
            }
            if status.has_ended && !replayed_waits.is_empty() {
                <h3>{ "Simulated and real waits" }</h3>
                for sentence in replayed_waits.iter().take(MAX_WAITS_SHOWN) {
                    <div class="waiting-work"><p>{ sentence }</p></div>
                }
                { rows_left_out(replayed_waits.len().saturating_sub(MAX_WAITS_SHOWN)) }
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
    let advice = advice.filter(|advice| advice.finding == Some(finding.kind));
    let try_remedies = AdviceAction::TryRemedies(finding.kind);
    // The remedies come straight after the first paragraph, where they are in sight.
    let shown = if advice.is_some() {
        1
    } else {
        finding.evidence.len()
    };
    let mut prose = Prose::default();
    let paragraphs = finding.evidence.iter().take(shown);
    let evidence: Html = paragraphs.map(|text| prose.paragraph(text)).collect();
    html! {
        <div class="finding">
            <strong title={finding.subjects.join(", ")}>{ &finding.headline }</strong>
            <p class="links">
                { time_span(finding.from, finding.to, dispatch) }
                { link_button("Show me", dispatch.on(AdviceAction::ShowFinding(finding.kind))) }
                { remedies::button(try_remedies, advice.is_some(), status.has_ended, dispatch) }
            </p>
            { evidence }
            if let Some(advice) = advice {
                { remedies::list(&advice.rows, dispatch) }
            }
        </div>
    }
}

fn wait_view(long: &LongWait, advice: Option<&AdviceTable>, dispatch: &Dispatch) -> Html {
    let wait = &long.wait;
    let is_advised = advice.is_some_and(|advice| advice.workload == Some(wait.workload));
    let show = AdviceAction::ShowWait(Box::new(wait.clone()));
    let try_remedies = AdviceAction::TryRemediesForWait(Box::new(wait.clone()));
    html! {
        <div class="waiting-work">
            <strong>{ format!("Waiting: {}", long.title()) }</strong>
            <p class="links">
                { time_span(long.from, long.to, dispatch) }
                { link_button("Show me", dispatch.on(show)) }
                if wait.has_obstacle() {
                    { remedies::button(try_remedies, is_advised, true, dispatch) }
                }
            </p>
            { Prose::default().sentence(&wait.sentences[0], dispatch) }
        </div>
    }
}

/// Draws when something lasted, as a link to its start.
fn time_span(from: Time, to: Option<Time>, dispatch: &Dispatch) -> Html {
    let go_to_start = dispatch.on(PlaybackAction::Seek(Moment::after(from)));
    let from = from.clock(0);
    let to = end_in_words(to);
    let label = if from == to {
        format!("at {from}")
    } else {
        format!("{from} to {to}")
    };
    link_button(&label, go_to_start)
}
