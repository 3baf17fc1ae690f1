//! A sweep's card, which fills in as its runs finish. The sweep's settings are in the Build tab.

use std::rc::Rc;

use yew::prelude::*;

use crate::analysis::experiment::sweep::{Point, SweepResults};
use crate::charts::SweepChart;
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::ui::widgets::canvas::screen_pen;
use crate::ui::widgets::{
    Dispatch, Icon, Menu, MenuOption, Shared, Size, button, error, link_button, muted,
    study_progress, use_dispatch, use_size, use_theme,
};
use crate::views::studies::{StudyClient, StudyResult};
use crate::views::{LayoutAction, OpenSweep, Outline, SweepAction};

const CHART_HEIGHT: i32 = 360;
const MIN_CHART_WIDTH: i32 = 280;
const MAX_POINTS_IN_TABLE: usize = 400;

pub fn sweep(
    sweep: &OpenSweep,
    outline: &Outline,
    studies: &StudyClient,
    dispatch: &Dispatch,
) -> Html {
    let body = match studies.result(&sweep.study()) {
        Some(StudyResult::Sweep {
            results, problem, ..
        }) => html! {
            <>
                { problem.as_deref().map(error) }
                <Results results={Shared::new(results)} />
            </>
        },
        Some(StudyResult::Refused(reason)) => error(reason),
        _ => Html::default(),
    };
    html! {
        <section class="card sweep" aria-label="Sweep">
            { header(sweep, outline, studies, dispatch) }
            { body }
        </section>
    }
}

fn header(
    sweep: &OpenSweep,
    outline: &Outline,
    studies: &StudyClient,
    dispatch: &Dispatch,
) -> Html {
    let options: Vec<_> = outline
        .sweeps
        .iter()
        .map(|sweep| MenuOption::new(&sweep.name, &sweep.name))
        .collect();
    let onchange = dispatch.on_value(SweepAction::Show);
    let edit = LayoutAction::Reveal(Path::new(&[tables::SWEEP.name, &sweep.name]));
    let toggle = dispatch.on(SweepAction::SetRunning(!sweep.is_running));
    html! {
        <header>
            <h2>{ "Sweep" }</h2>
            <Menu label="Which sweep" {options} value={sweep.name.clone()} {onchange} />
            { button("Edit", dispatch.on(edit)) }
            { button("New sweep", dispatch.on(SweepAction::Add)) }
            { study_progress(studies.tally(&sweep.study()), studies.has_failed(), sweep.is_running, toggle, dispatch) }
            { Icon::Close.button("Close the sweep", dispatch.on(SweepAction::Close)) }
        </header>
    }
}

#[derive(Properties, PartialEq)]
struct ResultsProps {
    results: Shared<SweepResults>,
}

#[component]
fn Results(ResultsProps { results }: &ResultsProps) -> Html {
    let dispatch = use_dispatch();
    let second = results
        .of_second_measure()
        .map(|second| Shared::new(&Rc::new(second)));
    html! {
        <>
            <h3>{ results.question() }</h3>
            { muted(&format!("{} Click a point to open its run as a what-if.", results.scope)) }
            <ul class="conclusions" aria-live="polite">
                for conclusion in results.conclusions() {
                    <li>{ conclusion }</li>
                }
            </ul>
            <SweepCanvas results={results.clone()} />
            if let Some(second) = second {
                <SweepCanvas results={second} />
            }
            { points_table(results, &dispatch) }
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

/// The chart. Its tooltip reads out the point under the pointer, and a click opens that point.
#[component]
fn SweepCanvas(ResultsProps { results }: &ResultsProps) -> Html {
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
