//! Two what-ifs side by side.

use yew::prelude::*;

use super::cluster::ClusterView;
use super::plots::{self, Plots};
use super::widgets::{Dispatch, Icon, Menu, Shared};
use crate::analysis::experiment::table::{Figures, Table};
use crate::engine::Moment;
use crate::units::text::{decimal, percent};
use crate::views::{Action, Comparison, Page, Status};

pub fn view(page: &Page, plots: plots::Props, dispatch: &Dispatch) -> Option<Html> {
    let other = page.comparison.as_ref()?;
    let titles =
        [&page.what_if, &other.what_if].map(|what_if| page.outline.title_of(what_if.as_deref()));
    let theirs = plots::Props {
        data: other.plot_data.as_ref().map(Shared::of),
        peer: plots.data.clone(),
        sequence: other
            .frame
            .as_ref()
            .and_then(|frame| frame.sequence.clone()),
        ..plots.clone()
    };
    let ours = plots::Props {
        peer: theirs.data.clone(),
        ..plots
    };
    let statuses = [page.status.as_deref(), other.status.as_deref()];
    Some(html! {
        <>
            { differences(page, other, titles, dispatch) }
            <div class="pair">
                for (title, status, plots) in [(titles[0], statuses[0], ours), (titles[1], statuses[1], theirs)] {
                    <div role="group" aria-label={title.to_owned()}>
                        <p class="side"><strong>{ title }</strong>{ status.map(outcome) }</p>
                        <Plots ..plots />
                    </div>
                }
            </div>
            { statuses[0].zip(statuses[1]).map(|(left, right)| scores(titles, [left, right])).unwrap_or_default() }
            <div class="pair">
                for frame in [&page.frame, &other.frame] {
                    <div><ClusterView frame={frame.as_ref().map(Shared::of)} selection={page.selection.clone()} /></div>
                }
            </div>
        </>
    })
}

fn outcome(status: &Status) -> Html {
    let scores = &status.summary.scores;
    let kinds: Vec<_> = status
        .summary
        .findings
        .iter()
        .map(|finding| finding.kind.name())
        .collect();
    let found = if kinds.is_empty() {
        "no findings".into()
    } else {
        kinds.join(", ")
    };
    html! { <span class="muted">{ if status.has_ended { format!("utilisation {}, fairness {}; {found}", percent(scores.utilisation), decimal(scores.fairness, 2)) } else { "running…".into() } }</span> }
}

fn differences(page: &Page, other: &Comparison, titles: [&str; 2], dispatch: &Dispatch) -> Html {
    let named = page
        .outline
        .what_ifs
        .iter()
        .map(|what_if| (what_if.name.clone(), what_if.title.clone()));
    let options: Vec<_> = std::iter::once((String::new(), page.outline.baseline.clone()))
        .chain(named)
        .collect();
    let onchange =
        dispatch.on_value(|name| Action::Compare(Some(Some(name).filter(|name| !name.is_empty()))));
    html! {
        <section class="card differences" aria-label="Comparison">
            <header>
                <h2>{ format!("{} against", titles[0]) }</h2>
                <Menu label="Compare with" {options} value={other.what_if.clone().unwrap_or_default()} {onchange} />
                { Icon::Close.button("Stop comparing", true, dispatch.on(Action::Compare(None))) }
            </header>
            <div class="scrolling" tabindex="0">
                <table aria-label="Settings that differ">
                    <tbody>
                        for row in other.differences.iter() {
                            <tr><th><code>{ &row[0] }</code></th><td>{ &row[1] }</td><td>{ &row[2] }</td></tr>
                        }
                    </tbody>
                </table>
            </div>
            { match page.divergence() {
                None => html! { <p class="muted">{ "Looking for the first difference…" }</p> },
                Some(None) => html! { <p>{ "The two runs never diverge." }</p> },
                Some(Some(first)) => html! {
                    <p>
                        <button type="button" class="link" onclick={dispatch.on(Action::Seek(Moment::after(first.at)))}>{ format!("They diverge at {}.", first.at.clock(3)) }</button>
                        { format!(" On the left, {}. On the right, {}.", first.next[0], first.next[1]) }
                    </p>
                },
            } }
        </section>
    }
}

fn scores(titles: [&str; 2], statuses: [&Status; 2]) -> Html {
    let scores = Table::of_scores(
        &[
            (titles[0], &statuses[0].summary.scores),
            (titles[1], &statuses[1].summary.scores),
        ],
        Figures::InWords,
    );
    html! {
        <section class="card scores" aria-label="Each framework">
            { super::widgets::table("Scores", &scores) }
            <p class="muted">{ "A wait that has not ended counts for what it is so far. Fairness is Jain's index of share against ideal share: 1 is fair." }</p>
        </section>
    }
}
