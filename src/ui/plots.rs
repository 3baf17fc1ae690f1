//! The card of plots: which are shown, how tall, and the axis that they share.

use super::plot::{PlotView, pointer_of, prepare};
use super::widgets::Menu;
use super::widgets::{Icon, Shared, segment, table, use_dispatch, use_size, use_theme};
use crate::analysis::plots::PlotData;
use crate::analysis::timeline::sequence::Sequence;
use crate::charts::{
    AXIS_HEIGHT, Layout, SequenceChart, Swatch, draw_axis, fold_executors, fold_frameworks,
    height_range, heights, legend, sequence_table, title,
};
use crate::scenario::Plot;
use crate::units::Time;
use crate::views::Action;
use yew::prelude::*;

/// A plot's heading and margin, as plots.css sets them.
const HEADING_HEIGHT: i32 = 30;
/// In a narrow card, the legend takes a line of its own.
const WRAPPED_HEADING_HEIGHT: i32 = 44;
const WIDE_ENOUGH_FOR_ONE_LINE: i32 = 660;
const WIDE_ENOUGH_FOR_ALL_HEADINGS: i32 = 720;
const COLUMNS_A_ROW: usize = 40;

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub data: Option<Shared<PlotData>>,
    pub plots: Vec<Plot>,
    pub time: Time,
    pub is_zoomed: bool,
    pub highlight: Option<String>,
    pub sequence: Option<Sequence>,
    /// The run beside this one in a comparison.
    pub peer: Option<Shared<PlotData>>,
}

const TABS: [(Plot, &str); 4] = [
    (Plot::Offers, "Offers"),
    (Plot::Executors, "Executors"),
    (Plot::Shares, "Shares"),
    (Plot::Resources, "Resources"),
];

#[component]
pub fn Plots(props: &Props) -> Html {
    let (dispatch, body, expanded) = (use_dispatch(), use_node_ref(), use_state(Vec::<Plot>::new));
    let (width, room) = use_size(&body);
    let as_tables = use_state(Vec::<Plot>::new);
    let layout = Layout::new(width);
    let folded = use_memo(
        (
            props.data.clone(),
            props.highlight.clone(),
            (*expanded).clone(),
        ),
        |(data, highlight, expanded)| {
            let mut data = PlotData::clone(data.as_ref()?);
            if !expanded.contains(&Plot::Offers) {
                fold_frameworks(&mut data, highlight.as_deref());
            }
            if !expanded.contains(&Plot::Executors) {
                fold_executors(&mut data);
            }
            Some(Shared(data.into()))
        },
    );
    let data = (*folded).as_ref().filter(|_| width > 0);
    let heading = if width < WIDE_ENOUGH_FOR_ONE_LINE {
        WRAPPED_HEADING_HEIGHT
    } else {
        HEADING_HEIGHT
    };
    let heights = data.map(|data| {
        heights(
            &props.plots,
            data,
            room - AXIS_HEIGHT - heading * props.plots.len() as i32,
        )
    });
    let figure = |(&plot, fitted): (&Plot, i32)| {
        let (data, whole) = data.zip(props.data.as_ref())?;
        let (readable, _) = height_range(plot, whole);
        let (is_expanded, is_table) = (expanded.contains(&plot), as_tables.contains(&plot));
        let flip = |list: &UseStateHandle<Vec<Plot>>| {
            let list = list.clone();
            move |_| list.set(plot.toggled_in(&list))
        };
        let (title, (legend, right)) = (title(plot), legend(plot, data));
        let close = Icon::Close.button(
            &format!("Hide {title}"),
            true,
            dispatch.on(Action::TogglePlot(plot)),
        );
        let rows = || match props.sequence.as_ref().filter(|_| plot == Plot::Sequence) {
            Some(sequence) => sequence_table(sequence),
            None => crate::charts::table(plot, whole, COLUMNS_A_ROW),
        };
        Some(html! {
            <figure key={plot.name()} aria-label={title.clone()}>
                <figcaption>
                    <h3>{ &title }</h3>
                    if !TABS.iter().any(|(tab, _)| *tab == plot) {
                        { close }
                    }
                    if let Plot::Measure(measure) = plot {
                        <span class="muted meaning" title={measure.help()}>{ measure.help() }</span>
                    }
                    if matches!(plot, Plot::Offers | Plot::Executors) && (is_expanded || fitted < readable) {
                        <button type="button" class="link" onclick={flip(&expanded)}>{ if is_expanded { "Fit rows" } else { "Show every row" } }</button>
                    }
                    <button type="button" class="link" aria-label={format!("{title} as a table")} aria-pressed={is_table.to_string()} onclick={flip(&as_tables)}>
                        { if is_table { "Plot" } else { "Table" } }
                    </button>
                    <span class="legend">
                        for (swatch, paint, meaning) in legend {
                            <span>
                                <i class={classes!("swatch", (swatch != Swatch::Block).then_some("line"), (swatch == Swatch::Dashed).then_some("dashed"))} style={format!("--colour:{}", paint.css())} />
                                { meaning }
                            </span>
                        }
                    </span>
                    if width >= WIDE_ENOUGH_FOR_ALL_HEADINGS {
                        <span class="right-title">{ right }</span>
                    }
                </figcaption>
                if is_table {
                    <div class="plot-table" style={format!("height:{}px", fitted.max(160))}>{ table(&title, &rows()) }</div>
                } else if plot == Plot::Sequence {
                    <SequenceView sequence={props.sequence.clone().unwrap_or_default()} {layout} height={fitted} />
                } else {
                    <PlotView
                        {plot}
                        data={if plot == Plot::Shares { whole } else { data }.clone()}
                        {layout}
                        height={if is_expanded { readable.max(fitted) } else { fitted }}
                        time={props.time}
                        highlight={props.highlight.clone()}
                        peer={props.peer.clone()}
                    />
                }
            </figure>
        })
    };
    let plots = props
        .plots
        .iter()
        .zip(heights.unwrap_or_default())
        .filter_map(figure);
    let toggle = |(plot, label)| {
        segment(
            label,
            props.plots.contains(&plot),
            dispatch.on(Action::TogglePlot(plot)),
        )
    };
    let others = Plot::all().skip(TABS.len()).map(|plot| {
        (
            plot.name(),
            format!(
                "{}{}",
                if props.plots.contains(&plot) {
                    "✓ "
                } else {
                    ""
                },
                title(plot)
            ),
        )
    });
    let options: Vec<_> = std::iter::once((String::new(), "More plots".into()))
        .chain(others)
        .collect();
    let onchange =
        dispatch.on_value(|name| Action::TogglePlot(Plot::parse(&name).unwrap_or(Plot::Offers)));
    html! {
        <section class="card plots" aria-label="Plots">
            <header>
                <div class="segments" role="group" aria-label="Plots shown">{ for TABS.map(toggle) }<Menu label="More plots" {options} value="" {onchange} /></div>
                <span class="muted hint">{ "drag to zoom, click to seek" }</span>
                if props.is_zoomed {
                    <button type="button" class="whole-run" onclick={dispatch.on(Action::Zoom(None))}>{ "Whole run" }</button>
                }
                <div class="zoom">
                    { Icon::Minus.button("Zoom out", props.is_zoomed, dispatch.on(Action::ZoomBy(4.0))) }
                    { Icon::Plus.button("Zoom in", true, dispatch.on(Action::ZoomBy(0.25))) }
                </div>
            </header>
            <div class="figures" ref={body}>
                <div>{ for plots }</div>
                if props.plots.is_empty() {
                    <p class="muted">{ "Choose a plot above." }</p>
                } else if let Some(data) = data.filter(|_| props.plots != [Plot::Sequence]) {
                    <div class="axis"><Axis data={data.clone()} {layout} /></div>
                }
            </div>
        </section>
    }
}

#[derive(Clone, Properties, PartialEq)]
struct SequenceProps {
    sequence: Sequence,
    layout: Layout,
    height: i32,
}

impl SequenceProps {
    fn chart(&self) -> SequenceChart<'_> {
        SequenceChart {
            sequence: &self.sequence,
            layout: self.layout,
            height: self.height,
        }
    }
}

#[component]
fn SequenceView(props: &SequenceProps) -> Html {
    let (dispatch, canvas) = (use_dispatch(), use_node_ref());
    let (node, own) = (canvas.clone(), props.clone());
    let theme = use_theme();
    use_effect_with((props.clone(), theme), move |(props, theme)| {
        prepare(&node, props.layout.width, props.height, *theme)
            .and_then(|area| props.chart().draw(&area).ok());
    });
    let node = canvas.clone();
    let onclick = move |event: MouseEvent| {
        let chart = own.chart();
        pointer_of(&event, &node)
            .and_then(|pointer| chart.arrow_at(pointer.y))
            .into_iter()
            .for_each(|arrow| dispatch.send(Action::Seek(arrow.moment)))
    };
    html! { <canvas ref={canvas} class="sequence" role="img" aria-label="Plot of sequence" {onclick} /> }
}

#[derive(Clone, Properties, PartialEq)]
struct AxisProps {
    data: Shared<PlotData>,
    layout: Layout,
}

#[component]
fn Axis(props: &AxisProps) -> Html {
    let canvas = use_node_ref();
    let node = canvas.clone();
    let theme = use_theme();
    use_effect_with(
        (props.clone(), theme),
        move |(AxisProps { data, layout }, theme)| {
            prepare(&node, layout.width, AXIS_HEIGHT, *theme)
                .and_then(|area| draw_axis(&area, *layout, data).ok());
        },
    );
    html! { <canvas ref={canvas} role="img" aria-label={format!("Time axis from {} to {}", props.data.from.clock(1), props.data.to.clock(1))} /> }
}
