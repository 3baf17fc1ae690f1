//! Two runs side by side, with the main run on the left.

use yew::prelude::*;

use super::{Motion, Plots, PlotsProps, Stage};
use crate::analysis::experiment::table::{NumberFormat, Table, TitledRun, fairness_in_words};
use crate::engine::Moment;
use crate::scenario::link::Side;
use crate::ui::widgets::{
    Dispatch, Icon, Menu, MenuOption, Shared, error, link_button, muted, scrolling_table,
};
use crate::views::selection::Selection;
use crate::views::{Action, Comparison, FirstDifference, PlaybackAction, RunClient, RunProgress};

/// The report has any further differences.
const MAX_CHANGES: usize = 200;

const SCORES_NOTE: &str = "A wait that has not ended counts for what it is so far. \
    Fairness is Jain's index of share against ideal share: 1 is fair.";

const UNFINISHED_NOTE: &str = "A run that is played by hand has stopped at its turn, so its figures \
    cover less time. Stop comparing, and play on or hand control back, to compare whole runs.";

/// What a comparison draws.
pub struct ComparisonView<'a> {
    pub main_run: &'a RunClient,
    pub main_what_if: Option<&'a str>,
    pub comparison: &'a Comparison,
    /// What the main run is compared with.
    pub side: &'a Side,
    pub first_difference: FirstDifference<'a>,
    pub selection: Option<&'a Selection>,
    pub motion: Motion,
    pub dispatch: &'a Dispatch,
}

impl ComparisonView<'_> {
    /// Draws both runs. The other run's plots take their settings from `main_plots`.
    pub fn view(&self, mut main_plots: PlotsProps) -> Html {
        let other_run = self.comparison.run();
        let other_plots = PlotsProps {
            data: other_run.plot_data().map(Shared::new),
            sequence: other_run.frame().and_then(|frame| frame.sequence.clone()),
            grants: other_run.frame().and_then(|frame| frame.grants.clone()),
            peer: main_plots.data.clone(),
            ..main_plots.clone()
        };
        main_plots.peer = other_plots.data.clone();
        html! {
            <>
                if self.main_run.turn().is_some() || other_run.turn().is_some() {
                    <p class="stale" role="status">{ UNFINISHED_NOTE }</p>
                }
                { self.differences() }
                { self.work() }
                <div class="pair">
                    { titled_plots(self.main_title(), self.main_run, main_plots) }
                    { titled_plots(self.other_title(), other_run, other_plots) }
                </div>
                { self.scores() }
                <div class="pair">
                    { self.cluster(self.main_run) }
                    { self.cluster(other_run) }
                </div>
            </>
        }
    }

    fn main_title(&self) -> &str {
        self.main_run.outline().title_of(self.main_what_if)
    }

    fn other_title(&self) -> &str {
        self.main_run.outline().title_of(self.side.what_if())
    }

    fn differences(&self) -> Html {
        let rows = self.comparison.differences().iter();
        let stop = self.dispatch.on(Action::Compare(None));
        html! {
            <section class="card differences" aria-label="Comparison">
                <header>
                    <h2>{ format!("{} against", self.main_title()) }</h2>
                    { self.side_menu() }
                    { Icon::Close.button("Stop comparing", stop) }
                </header>
                { self.changes() }
                <details>
                    <summary>{ "Raw settings" }</summary>
                    <div class="scrolling" tabindex="0">
                        <table aria-label="Settings that differ">
                            <tbody>{ for rows.take(MAX_CHANGES).map(|cells| difference_row(cells)) }</tbody>
                        </table>
                    </div>
                </details>
                { self.first_difference() }
            </section>
        }
    }

    fn changes(&self) -> Html {
        let Some(changes) = self.comparison.changes() else {
            return Html::default();
        };
        let changed = if changes.lead_to_main {
            self.main_title()
        } else {
            self.other_title()
        };
        let label = format!("What “{changed}” changes");
        html! {
            <div class="scrolling changes" tabindex="0" role="group" aria-label={label.clone()}>
                <strong>{ label }</strong>
                if changes.sentences.is_empty() {
                    <p>{ "Nothing that is simulated." }</p>
                }
                for sentence in changes.sentences.iter().take(MAX_CHANGES) {
                    <p>{ sentence }</p>
                }
            </div>
        }
    }

    /// Draws the menu of what to compare with. Its value for the baseline is the empty string.
    fn side_menu(&self) -> Html {
        let outline = self.main_run.outline();
        let mut options = vec![MenuOption::new("", &outline.baseline)];
        for what_if in &outline.what_ifs {
            options.push(MenuOption::new(&what_if.name, &what_if.title));
        }
        let value = self.side.what_if().unwrap_or_default().to_owned();
        let onchange = self.dispatch.on_value(|name| {
            let side = if name.is_empty() {
                Side::Baseline
            } else {
                Side::WhatIf(name)
            };
            Action::Compare(Some(side))
        });
        html! { <Menu label="Compare with" {options} {value} {onchange} /> }
    }

    fn first_difference(&self) -> Html {
        match self.first_difference {
            FirstDifference::Searching => muted("Looking for the first difference…"),
            FirstDifference::Unknown(reason) => error(reason),
            FirstDifference::Identical => html! { <p>{ "The two runs never diverge." }</p> },
            FirstDifference::Found(divergence) => {
                let label = format!("They diverge at {}.", divergence.at.clock(3));
                let seek = PlaybackAction::Seek(Moment::after(divergence.at));
                let [left, right] = &divergence.next;
                html! {
                    <p>
                        { link_button(&label, self.dispatch.on(seek)) }
                        { format!(" On the left, {left}. On the right, {right}.") }
                    </p>
                }
            }
        }
    }

    /// Returns both runs, once both have ended. Figures of half a run would mislead.
    fn finished_runs(&self) -> Option<[TitledRun<'_>; 2]> {
        let main = self.main_run.status()?;
        let other = self.comparison.run().status()?;
        if !main.has_ended || !other.has_ended {
            return None;
        }
        Some([
            (self.main_title(), &main.summary),
            (self.other_title(), &other.summary),
        ])
    }

    /// Draws what became of the users' work in each run.
    fn work(&self) -> Html {
        let table = self.finished_runs().map(|runs| Table::from_work(&runs));
        html! {
            <section class="card work" aria-label="Services and jobs">
                if let Some(table) = table {
                    { scrolling_table("Services and jobs in each run", &table) }
                } else {
                    { muted("Running both…") }
                }
            </section>
        }
    }

    fn scores(&self) -> Html {
        let Some(runs) = self.finished_runs() else {
            return Html::default();
        };
        let format = NumberFormat::InWords;
        let of_work = [
            (
                "Each service",
                Table::from_services(&runs, format).changed_first(),
            ),
            (
                "Each entry's jobs",
                Table::from_job_entries(&runs, format).changed_first(),
            ),
            (
                "Real and simulated waits",
                Table::from_replayed_waits(&runs, format),
            ),
        ];
        html! {
            <>
                for (label, table) in of_work.iter().filter(|(_, table)| !table.rows.is_empty()) {
                    <section class="card scores">{ scrolling_table(label, table) }</section>
                }
                <section class="card scores" aria-label="Each framework">
                    { scrolling_table("Scores", &Table::from_scores(&runs, format).changed_first()) }
                    { muted(SCORES_NOTE) }
                </section>
            </>
        }
    }

    fn cluster(&self, run: &RunClient) -> Html {
        let frame = run.frame().map(Shared::new);
        html! { <div><Stage {frame} motion={self.motion} selection={self.selection.cloned()} /></div> }
    }
}

/// Draws a setting's path, and then its value on either side.
fn difference_row(cells: &[String]) -> Html {
    html! {
        <tr>
            <th><code>{ &cells[0] }</code></th>
            <td>{ &cells[1] }</td>
            <td>{ &cells[2] }</td>
        </tr>
    }
}

fn titled_plots(title: &str, run: &RunClient, plots: PlotsProps) -> Html {
    html! {
        <div role="group" aria-label={title.to_owned()}>
            <p class="side">
                <strong>{ title }</strong>
                if let Some(status) = run.status() {
                    <span class="muted">{ outcome(status) }</span>
                }
            </p>
            <Plots ..plots />
        </div>
    }
}

fn outcome(status: &RunProgress) -> String {
    if !status.has_ended {
        return "running…".to_owned();
    }
    let summary = &status.summary;
    let findings = if summary.is_healthy() {
        "no findings".to_owned()
    } else {
        summary.findings_in_brief()
    };
    let utilisation = NumberFormat::InWords.fraction(summary.scores.utilisation);
    let fairness = fairness_in_words(summary.scores.fairness);
    format!("utilisation {utilisation}, fairness {fairness}; {findings}")
}
