//! The plot of each framework's dominant share of what is in use, beside its ideal share.

use plotters::prelude::DrawingBackend;

use super::chart::Band;
use super::graph::{Graph, Scale, push_step};
use super::palette::palette_colour;
use super::pen::{DrawResult, Pen, Pixel};
use super::{Chart, Tooltip};
use crate::analysis::plots::{FrameworkRow, PlotData};
use crate::units::Order;
use crate::units::text::percent;

/// The scale goes up to the first of these that covers every share. All have round quarters.
const SCALE_TOPS: [f64; 7] = [0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8];
/// The scale ends this far inside the plot, which leaves room for its outermost labels.
const VERTICAL_MARGIN: i32 = 8;
/// A plot that is shorter than this has its scale divided into halves, and not quarters.
const MIN_HEIGHT_FOR_QUARTERS: i32 = 110;
const LINE_WIDTH: u32 = 2;

/// An ideal share is drawn as a dash of this shape once in every `DASH_PERIOD` pixels.
const DASH: [Pixel; 2] = [(0, -1), (DASH_LENGTH, 1)];
const DASH_LENGTH: i32 = 3;
const DASH_PERIOD: i32 = 8;

/// The margin and the tooltip each name at most this many frameworks.
const MAX_NAMED: usize = 8;
const KEY_SPACING: i32 = 13;
/// A key's middle stays this far below the top of the plot, and this far above its bottom.
const KEY_TOP_CLEARANCE: i32 = 6;
const KEY_BOTTOM_CLEARANCE: i32 = 4;

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let top = scale_top(chart);
    let one_pixel = top / f64::from(chart.height - 2 * VERTICAL_MARGIN);
    // The graph reaches a pixel beyond its scale at both ends, for the lines that are nudged there.
    let band = Band {
        top: VERTICAL_MARGIN - 1,
        bottom: chart.height - VERTICAL_MARGIN + 1,
    };
    let mut scale = Scale::linear(-one_pixel..top + one_pixel);
    let parts = if chart.height < MIN_HEIGHT_FOR_QUARTERS {
        2
    } else {
        4
    };
    scale.add_even_ticks(top, parts, percent);
    let mut graph = Graph::over_time(pen, chart.layout, band, scale)?;

    for (index, row) in chart.data.frameworks.iter().enumerate() {
        // Equal shares are the point of DRF, so equal lines are set side by side, and do not hide
        // each other.
        let nudge = [one_pixel, -one_pixel][index % 2];
        draw_share(&mut graph, chart.data, row, nudge)?;
    }
    for (index, row) in chart.data.frameworks.iter().enumerate() {
        // For the same reason, one framework's dashes fall in the gaps of the next one's.
        let offset = [0, DASH_PERIOD / 2][index % 2];
        draw_ideal_share(&graph, chart, row, offset)?;
    }
    draw_keys(pen, &graph, chart)
}

fn scale_top(chart: &Chart) -> f64 {
    let mut highest: f32 = 0.0;
    for row in chart.data_on_scale().flat_map(|data| &data.frameworks) {
        let shares = row.share.values().chain(row.ideal_share.values());
        highest = shares.fold(highest, f32::max);
    }
    // The shares have only single precision, in which exactly 20 % is a little over 0.2.
    let covering = SCALE_TOPS.into_iter().find(|top| *top as f32 >= highest);
    covering.unwrap_or(1.0)
}

/// A framework that never has a share gets no line.
fn draw_share<Backend: DrawingBackend>(
    graph: &mut Graph<Backend>,
    data: &PlotData,
    row: &FrameworkRow,
    nudge: f64,
) -> DrawResult<Backend> {
    if !row.share.values().any(|share| share > 0.0) {
        return Ok(());
    }
    let mut points = Vec::new();
    for share in row.share.stretches(data.filled) {
        push_step(&mut points, share, f64::from(share.value) + nudge);
    }
    graph.line(points, palette_colour(row.colour), LINE_WIDTH)
}

/// The dashes are separate marks, because an ideal share may change in every column, and a dashed
/// line through all of those steps could not be read.
fn draw_ideal_share<Backend: DrawingBackend>(
    graph: &Graph<Backend>,
    chart: &Chart,
    row: &FrameworkRow,
    offset: i32,
) -> DrawResult<Backend> {
    let layout = chart.layout;
    let starts = layout.left + offset..layout.right - DASH_LENGTH;
    for x in starts.step_by(DASH_PERIOD as usize) {
        let column = layout.column_at(x);
        let ideal = row.ideal_share.at(column as u32).unwrap_or(0.0);
        if ideal > 0.0 && column < f64::from(chart.data.filled) {
            graph.mark((column, ideal.into()), DASH, palette_colour(row.colour))?;
        }
    }
    Ok(())
}

/// Names each line in the right margin, level with its end or else just below the name above.
fn draw_keys<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    graph: &Graph<Backend>,
    chart: &Chart,
) -> DrawResult<Backend> {
    let mut first_free_y = KEY_TOP_CLEARANCE;
    for entry in ranked(chart.data, chart.data.filled).iter().take(MAX_NAMED) {
        let (_, line_y) = graph.pixel((0.0, entry.share.into()));
        let y = line_y.max(first_free_y);
        if y >= chart.height - KEY_BOTTOM_CLEARANCE {
            break;
        }
        chart.draw_line_key(pen, &entry.row.label(), y, palette_colour(entry.row.colour))?;
        first_free_y = y + KEY_SPACING;
    }
    Ok(())
}

pub fn tooltip(data: &PlotData, column: u32) -> Tooltip {
    let entries = ranked(data, column);
    let mut tooltip = Tooltip::new("Dominant shares");
    for entry in entries.iter().take(MAX_NAMED) {
        let mut text = format!("{}: {}", entry.row.label(), percent(entry.share.into()));
        if let Some(ideal) = entry.ideal {
            text += &format!(" (ideal {})", percent(ideal.into()));
        }
        tooltip.push_coloured(Some(entry.row.colour), text);
    }
    if entries.is_empty() {
        tooltip.push("Nothing is in use.".into());
    } else if entries.len() > MAX_NAMED {
        tooltip.push(format!("and {} more", entries.len() - MAX_NAMED));
    }
    tooltip
}

/// One framework's shares in one column.
struct ShareEntry<'a> {
    row: &'a FrameworkRow,
    share: f32,
    ideal: Option<f32>,
}

/// Returns the frameworks that have a share in a column, or ought to, with the largest first.
fn ranked(data: &PlotData, column: u32) -> Vec<ShareEntry<'_>> {
    let mut entries = Vec::new();
    for row in &data.frameworks {
        let Some(share) = row.share.at(column) else {
            continue;
        };
        let ideal = row.ideal_share.at(column);
        if share > 0.0 || ideal.is_some_and(|ideal| ideal > 0.0) {
            entries.push(ShareEntry { row, share, ideal });
        }
    }
    entries.order_by(|left, right| right.share.total_cmp(&left.share));
    entries
}
