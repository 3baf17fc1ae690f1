//! The card of plots.
//!
//! [`Plots`] draws the card's header, shares its height among the chosen plots, and puts one time
//! [`axis`] under them all. Each plot is a [`figure`], which has a caption and then one of:
//!
//! - a [`plot`] against time, on a canvas;
//! - the [`sequence`] diagram of the messages around the playhead;
//! - the same data as a table.
//!
//! Which plots are shown is part of a link, so the page holds it. Whether a plot is expanded or is
//! shown as a table is not, so the card holds it.

mod axis;
mod figure;
mod plot;
mod sequence;

use yew::prelude::*;

use self::axis::Axis;
use self::figure::{PlotFigure, Switch};
use crate::analysis::experiment::table::Table;
use crate::analysis::plots::PlotData;
use crate::analysis::timeline::sequence::Sequence;
use crate::charts::{self, AXIS_HEIGHT, Layout, fold_executors, fold_frameworks};
use crate::scenario::Plot;
use crate::ui::widgets::{
    Dispatch, Icon, Menu, MenuOption, Shared, Size, muted, segment, use_dispatch, use_size,
};
use crate::units::Time;
use crate::views::{LayoutAction, Panel, PlaybackAction, ViewAction};

/// The height of a plot's caption and margin, as plots.css sets them.
const CAPTION_HEIGHT: i32 = 30;
/// In a narrow card, the legend takes a line of its own.
const WRAPPED_CAPTION_HEIGHT: i32 = 44;
const MIN_WIDTH_FOR_ONE_LINE_CAPTION: i32 = 660;

/// These plots have buttons in the header. The others are in a menu.
const MAIN_PLOTS: [(Plot, &str); 6] = [
    (Plot::Services, "Services"),
    (Plot::Jobs, "Jobs"),
    (Plot::Offers, "Offers"),
    (Plot::Executors, "Executors"),
    (Plot::Shares, "Shares"),
    (Plot::Resources, "Resources"),
];

#[derive(Clone, Properties, PartialEq)]
pub struct PlotsProps {
    pub data: Option<Shared<PlotData>>,
    pub plots: Vec<Plot>,
    /// The time of the playhead.
    pub time: Time,
    pub is_zoomed: bool,
    /// The name of the selected framework.
    pub highlight: Option<String>,
    pub sequence: Option<Sequence>,
    /// The table of grants, or why there is none.
    pub grants: Option<Result<Table, String>>,
    /// Whether the card can be folded away to give its room to the stage.
    pub can_fold: bool,
    /// The data of the run beside this one in a comparison.
    pub peer: Option<Shared<PlotData>>,
}

#[component]
pub fn Plots(props: &PlotsProps) -> Html {
    let dispatch = use_dispatch();
    let expanded = use_state(Vec::<Plot>::new);
    let as_tables = use_state(Vec::<Plot>::new);
    let body = use_node_ref();
    let size = use_size(&body);
    let layout = Layout::new(size.width);

    let fold_inputs = (
        props.data.clone(),
        props.highlight.clone(),
        expanded.to_vec(),
    );
    let folded = use_memo(fold_inputs, |(data, highlight, expanded)| {
        Some(fold_rows(data.as_ref()?, highlight.as_deref(), expanded))
    });

    let mut figures = Vec::new();
    let mut axis = Html::default();
    // Nothing can be drawn until the card has been measured.
    if size.width > 0
        && let Some(all_rows) = &props.data
        && let Some(folded_rows) = &*folded
    {
        let heights =
            charts::share_heights(&props.plots, folded_rows, room_for(&props.plots, size));
        for (&plot, fitted_height) in props.plots.iter().zip(heights) {
            let figure = PlotFigure {
                plot,
                card: props,
                all_rows,
                folded_rows,
                layout,
                fitted_height,
                expanded: Switch::new(plot, &expanded),
                as_table: Switch::new(plot, &as_tables),
                dispatch: &dispatch,
            };
            figures.push(figure.view());
        }
        if props.plots.iter().any(|plot| plot.is_against_time()) {
            axis = html! { <div class="axis"><Axis data={folded_rows.clone()} {layout} /></div> };
        }
    }
    html! {
        <section class="card plots" aria-label="Plots">
            { header(props, &dispatch) }
            <div class="figures" ref={body}>
                <div>{ for figures }</div>
                if props.plots.is_empty() {
                    { muted("Choose a plot above.") }
                } else {
                    { axis }
                }
            </div>
        </section>
    }
}

/// Merges the rows of the offers and executors plots, unless the user has expanded them.
fn fold_rows(data: &PlotData, highlight: Option<&str>, expanded: &[Plot]) -> Shared<PlotData> {
    let mut data = data.clone();
    if !expanded.contains(&Plot::Offers) {
        fold_frameworks(&mut data, highlight);
    }
    if !expanded.contains(&Plot::Executors) {
        fold_executors(&mut data);
    }
    data.into()
}

/// Returns the height that the axis and the captions leave for the plots themselves.
fn room_for(plots: &[Plot], body: Size) -> i32 {
    let caption_height = if body.width < MIN_WIDTH_FOR_ONE_LINE_CAPTION {
        WRAPPED_CAPTION_HEIGHT
    } else {
        CAPTION_HEIGHT
    };
    body.height - AXIS_HEIGHT - caption_height * plots.len() as i32
}

fn is_main_plot(plot: Plot) -> bool {
    MAIN_PLOTS.iter().any(|(main, _)| *main == plot)
}

fn header(props: &PlotsProps, dispatch: &Dispatch) -> Html {
    let buttons = MAIN_PLOTS.map(|(plot, label)| {
        let toggle = dispatch.on(ViewAction::TogglePlot(plot));
        segment(label, props.plots.contains(&plot), toggle)
    });
    let zoom_in = dispatch.on(PlaybackAction::ZoomIn);
    let zoom_out = dispatch.on(PlaybackAction::ZoomOut);
    let unzoom = dispatch.on(PlaybackAction::Zoom(None));
    html! {
        <header>
            <div class="segments" role="group" aria-label="Plots shown">
                { for buttons }
                { more_plots_menu(&props.plots, dispatch) }
            </div>
            <span class="muted hint">{ "Drag on a plot to zoom in." }</span>
            if props.is_zoomed {
                <button type="button" class="whole-run" onclick={unzoom}>{ "Whole run" }</button>
            }
            <div class="zoom">
                { Icon::Minus.button_enabled_if(props.is_zoomed, "Zoom out", zoom_out) }
                { Icon::Plus.button("Zoom in", zoom_in) }
                if props.can_fold {
                    { Icon::FoldDown.button("Fold the plots away", dispatch.on(LayoutAction::SetOpen(Panel::Plots, false))) }
                }
            </div>
        </header>
    }
}

fn more_plots_menu(shown: &[Plot], dispatch: &Dispatch) -> Html {
    let mut options = vec![MenuOption::new("", "More plots")];
    for plot in Plot::all().filter(|plot| !is_main_plot(*plot)) {
        let tick = if shown.contains(&plot) { "✓ " } else { "" };
        let label = format!("{tick}{}", charts::plot_title(plot));
        options.push(MenuOption::new(plot.name(), label));
    }
    let onchange = dispatch.on_value(|name| {
        let plot = Plot::parse(&name).unwrap_or(Plot::Offers);
        ViewAction::TogglePlot(plot)
    });
    html! { <Menu label="More plots" {options} value="" {onchange} /> }
}
