//! A sweep's card, which fills in as its runs finish. The sweep's settings are in the Build tab.

use std::rc::Rc;

use yew::prelude::*;

use crate::analysis::experiment::sweep::{Point, SweepResults};
use crate::charts::SweepChart;
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::ui::widgets::canvas::screen_pen;
use crate::ui::widgets::{
    Dispatch, Icon, Menu, MenuOption, Size, button, error, link_button, muted, use_dispatch,
    use_size, use_theme,
};
use crate::units::text::{counted, grouped};
use crate::views::{JobPool, LayoutAction, OpenSweep, Outline, SweepAction, SweepProgress};

const CHART_HEIGHT: i32 = 360;
const MIN_CHART_WIDTH: i32 = 280;
const MAX_POINTS_IN_TABLE: usize = 400;

pub fn sweep(sweep: &OpenSweep, outline: &Outline, jobs: &JobPool, dispatch: &Dispatch) -> Html {
    let progress = sweep.progress(jobs);
    html! {
        <section class="card sweep" aria-label="Sweep">
            { header(sweep, &progress, outline, dispatch) }
            if let Some(problem) = &progress.problem {
                { error(problem) }
            }
            if let Some(results) = sweep.results(jobs) {
                { results_view(Rc::new(results), dispatch) }
            }
        </section>
    }
}

fn header(
    sweep: &OpenSweep,
    progress: &SweepProgress,
    outline: &Outline,
    dispatch: &Dispatch,
) -> Html {
    let options: Vec<_> = outline
        .sweeps
        .iter()
        .map(|sweep| MenuOption::new(&sweep.name, &sweep.name))
        .collect();
    let onchange = dispatch.on_value(SweepAction::Show);
    let edit = LayoutAction::Reveal(Path::new(&[tables::SWEEP.name, sweep.name()]));
    let finished = progress.finished_runs;
    let total = progress.total_runs;
    let tally = format!("{} of {}", grouped(finished), counted(total as u64, "run"));
    let toggle_label = if sweep.is_running() {
        "Cancel"
    } else {
        "Resume"
    };
    let toggle = SweepAction::SetRunning(!sweep.is_running());
    html! {
        <header>
            <h2>{ "Sweep" }</h2>
            <Menu label="Which sweep" {options} value={sweep.name().to_owned()} {onchange} />
            { button("Edit", dispatch.on(edit)) }
            { button("New sweep", dispatch.on(SweepAction::Add)) }
            <progress
                aria-label="Runs finished"
                max={total.max(1).to_string()}
                value={finished.to_string()}
            />
            <span class="muted">{ tally }</span>
            if finished < total {
                { button(toggle_label, dispatch.on(toggle)) }
            }
            { Icon::Close.button("Close the sweep", dispatch.on(SweepAction::Close)) }
        </header>
    }
}

fn results_view(results: Rc<SweepResults>, dispatch: &Dispatch) -> Html {
    let subject = results.subject();
    let title = if results.sweep.title.is_empty() {
        &subject
    } else {
        &results.sweep.title
    };
    let seeds = counted(results.sweep.seeds, "seed");
    let description = format!(
        "It shows {subject}, over {seeds} for each point. \
         Click a point to open its run as a what-if."
    );
    html! {
        <>
            <h3>{ title }</h3>
            { muted(&description) }
            <SweepCanvas results={results.clone()} />
            <ul class="conclusions" aria-live="polite">
                for conclusion in results.conclusions() {
                    <li>{ conclusion }</li>
                }
            </ul>
            { points_table(&results, dispatch) }
        </>
    }
}

fn points_table(results: &SweepResults, dispatch: &Dispatch) -> Html {
    let rows = results
        .points
        .iter()
        .enumerate()
        .take(MAX_POINTS_IN_TABLE)
        .filter(|(_, point)| !point.runs.is_empty())
        .map(|(index, point)| point_row(index, point, results, dispatch));
    html! {
        <details>
            <summary>{ "As a table" }</summary>
            <table>
                <thead>
                    <tr>
                        <th>{ "Point" }</th>
                        <th>{ "Mean" }</th>
                        <th>{ "Least" }</th>
                        <th>{ "Most" }</th>
                        <th>{ format!("Seeds with {}", results.finding_name()) }</th>
                    </tr>
                </thead>
                <tbody>{ for rows }</tbody>
            </table>
        </details>
    }
}

fn point_row(index: usize, point: &Point, results: &SweepResults, dispatch: &Dispatch) -> Html {
    let open = dispatch.on(SweepAction::OpenPoint(index));
    let figures = match point.statistics() {
        Some(spread) => {
            [spread.mean, spread.min, spread.max].map(|value| results.format_value(value))
        }
        None => ["–"; 3].map(String::from),
    };
    html! {
        <tr>
            <td>{ link_button(&results.name_of(index), open) }</td>
            for figure in figures {
                <td>{ figure }</td>
            }
            <td>{ format!("{} of {}", point.runs_with_finding(), point.runs.len()) }</td>
        </tr>
    }
}

#[derive(Properties, PartialEq)]
struct SweepCanvasProps {
    results: Rc<SweepResults>,
}

/// The chart. Its tooltip reads out the point under the pointer, and a click opens that point.
#[component]
fn SweepCanvas(SweepCanvasProps { results }: &SweepCanvasProps) -> Html {
    let dispatch = use_dispatch();
    let container = use_node_ref();
    let canvas = use_node_ref();
    let hovered_point = use_state_eq(|| None::<usize>);
    let theme = use_theme();
    let size = Size {
        width: use_size(&container).width.max(MIN_CHART_WIDTH),
        height: CHART_HEIGHT,
    };

    use_effect_with((results.clone(), size, theme), {
        let canvas = canvas.clone();
        move |(results, size, theme)| {
            if let Some(pen) = screen_pen(&canvas, *size, *theme) {
                chart(results, *size).draw(&pen).ok();
            }
        }
    });

    let onmousemove = {
        let results = results.clone();
        let hovered_point = hovered_point.setter();
        move |event| hovered_point.set(point_under(&event, &results, size))
    };
    let onclick = {
        let results = results.clone();
        move |event| {
            if let Some(point) = point_under(&event, &results, size) {
                dispatch.send(SweepAction::OpenPoint(point));
            }
        }
    };
    html! {
        <div class="chart" ref={container}>
            <canvas
                ref={canvas}
                role="img"
                aria-label="Plot of the sweep"
                title={hovered_point.and_then(|index| reading(results, index))}
                {onmousemove}
                {onclick}
            />
        </div>
    }
}

fn chart(results: &SweepResults, size: Size) -> SweepChart<'_> {
    SweepChart {
        results,
        width: size.width,
        height: size.height,
    }
}

fn point_under(event: &MouseEvent, results: &SweepResults, size: Size) -> Option<usize> {
    chart(results, size).point_at(event.offset_x().into(), event.offset_y().into())
}

fn reading(results: &SweepResults, index: usize) -> Option<String> {
    let mean = results.points.get(index)?.statistics()?.mean;
    let name = results.name_of(index);
    Some(format!("{name}: {}", results.format_value(mean)))
}
