//! A sweep, filling in as its runs finish. Its settings are in the Build tab.

use yew::prelude::*;

use super::plot::prepare;
use super::widgets::{Dispatch, Icon, Menu, use_dispatch, use_size, use_theme, with_code};
use crate::analysis::experiment::sweep::Results;
use crate::charts::SweepChart;
use crate::scenario::Path;
use crate::units::text::{counted, grouped};
use crate::views::{Action, Page, SweepAction};

const HEIGHT: i32 = 360;
const MAX_ROWS: usize = 400;

pub fn view(page: &Page, dispatch: &Dispatch) -> Option<Html> {
    let (sweeping, results, (done, trouble)) = (
        page.sweeping.as_ref()?,
        page.sweep_results(),
        page.sweep_progress(),
    );
    let total = sweeping.plan.as_ref().map_or(0, |plan| plan.runs.len());
    let options = Vec::from_iter(
        page.outline
            .sweeps
            .iter()
            .map(|sweep| (sweep.name.clone(), sweep.name.clone())),
    );
    let on = |action| dispatch.on(Action::Sweep(action));
    Some(html! {
        <section class="card sweep" aria-label="Sweep">
            <header>
                <h2>{ "Sweep" }</h2>
                <Menu label="Which sweep" {options} value={sweeping.name.clone()} onchange={dispatch.on_value(|name| Action::Sweep(SweepAction::Show(name)))} />
                <button type="button" onclick={dispatch.on(Action::Reveal(Path::new(&["sweep", &sweeping.name])))}>{ "Edit" }</button>
                <button type="button" onclick={on(SweepAction::Add)}>{ "New sweep" }</button>
                <progress aria-label="Runs finished" max={total.max(1).to_string()} value={done.to_string()} />
                <span class="muted">{ format!("{} of {}", grouped(done), counted(total as u64, "run")) }</span>
                if done < total {
                    <button type="button" onclick={on(SweepAction::SetRunning(!sweeping.is_running))}>{ if sweeping.is_running { "Cancel" } else { "Resume" } }</button>
                }
                { Icon::Close.button("Close the sweep", true, on(SweepAction::Close)) }
            </header>
            if let Some(why) = sweeping.plan.as_ref().err().or(trouble.as_ref()) {
                <p class="error">{ with_code(why) }</p>
            }
            if let Some(results) = results {
                <h3>{ if results.sweep.title.is_empty() { results.subject() } else { results.sweep.title.clone() } }</h3>
                <p class="muted">{ format!("It shows {}, over {} for each point. Click a point to open its run as a what-if.", results.subject(), counted(results.sweep.seeds, "seed")) }</p>
                <Chart results={results.clone()} />
                <ul class="conclusions" aria-live="polite">{ for results.conclusions().into_iter().map(|words| html! { <li>{ words }</li> }) }</ul>
                { points(&results, dispatch) }
            }
        </section>
    })
}

fn points(results: &Results, dispatch: &Dispatch) -> Html {
    let rows = results.points.iter().enumerate().take(MAX_ROWS).filter(|(_, point)| !point.runs.is_empty()).map(
        |(index, point)| {
            let open = dispatch.on(Action::Sweep(SweepAction::OpenPoint(index)));
            let figures = [1, 0, 2]
                .map(|statistic| point.spread().map_or("–".into(), |spread| results.in_words(spread[statistic])));
            html! {
                <tr>
                    <td><button type="button" class="link" onclick={open}>{ results.name_of(index) }</button></td>
                    { for figures.map(|figure| html! { <td>{ figure }</td> }) }
                    <td>{ format!("{} of {}", point.found(), point.runs.len()) }</td>
                </tr>
            }
        },
    );
    html! {
        <details>
            <summary>{ "As a table" }</summary>
            <table>
                <thead><tr>{ for ["Point", "Mean", "Least", "Most", &format!("Seeds with {}", results.finding_name())].map(|heading| html! { <th>{ heading }</th> }) }</tr></thead>
                <tbody>{ for rows }</tbody>
            </table>
        </details>
    }
}

#[derive(Clone, Properties, PartialEq)]
struct Props {
    results: Results,
}

#[component]
fn Chart(Props { results }: &Props) -> Html {
    let (dispatch, frame, canvas, hovered) = (
        use_dispatch(),
        use_node_ref(),
        use_node_ref(),
        use_state_eq(|| None::<usize>),
    );
    let ((width, _), node) = (use_size(&frame), canvas.clone());
    let width = width.max(280);
    let theme = use_theme();
    use_effect_with(
        (results.clone(), width, theme),
        move |(results, width, theme)| {
            prepare(&node, *width, HEIGHT, *theme).and_then(|pen| {
                SweepChart {
                    results,
                    width: *width,
                    height: HEIGHT,
                }
                .draw(&pen)
                .ok()
            });
        },
    );
    let own = std::rc::Rc::new(results.clone());
    let point_at = move |event: MouseEvent| {
        SweepChart {
            results: &own,
            width,
            height: HEIGHT,
        }
        .point_at(event.offset_x().into(), event.offset_y().into())
    };
    let (find, hover) = (point_at.clone(), hovered.setter());
    let onmousemove = move |event| hover.set(find(event));
    let onclick = move |event| {
        point_at(event)
            .into_iter()
            .for_each(|point| dispatch.send(Action::Sweep(SweepAction::OpenPoint(point))))
    };
    let title = hovered.and_then(|index| {
        Some(format!(
            "{}: {}",
            results.name_of(index),
            results.in_words(results.points.get(index)?.spread()?[1])
        ))
    });
    html! { <div class="chart" ref={frame}><canvas ref={canvas} role="img" aria-label="Plot of the sweep" {title} {onmousemove} {onclick} /></div> }
}
