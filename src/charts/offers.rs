//! The plot of offers: who got them when, what became of them, and who was waiting meanwhile.
//!
//! Each framework has a row. A pale mark in it reaches from when some offers were made to when the
//! last of them ended. Where any were accepted or taken back, that part has a colour of its own.
//! The offers in a real master's log are drawn in the same way.

use plotters::prelude::DrawingBackend;

use super::chart::{Band, draw_placeholder};
use super::palette::{ACCENT, ALARM, INK, MUTED, Paint, WAITING, palette_colour};
use super::pen::{DrawResult, Pen};
use super::{Chart, Tooltip};
use crate::analysis::plots::{COLUMNS, FrameworkRow, OfferMark, PlotData};
use crate::scenario::{Path, Plot};
use crate::units::Order;
use crate::units::text::{counted, grouped, listed};

/// The strength of a mark for offers that are held, or that were declined.
pub const HELD_TINT: f64 = 0.45;

/// The bar of a row's total starts this far into the right margin.
const TOTAL_BAR_INSET: i32 = 8;
/// The bar is this much shorter than the margin at most, which leaves room for its figure.
const ROOM_FOR_TOTAL: i32 = 58;
/// A total that is too long for that room takes this much for each digit.
const DIGIT_WIDTH: i32 = 7;
/// A highlighted row's background reaches this far into the left margin.
const HIGHLIGHT_OVERHANG: i32 = 4;
const MAX_WAITING_THICKNESS: i32 = 3;

/// A mark is at least this wide, however soon its offers ended.
const MIN_MARK_WIDTH: i32 = 3;
/// In a row with more marks than this, they may be a pixel thinner.
const MANY_MARKS: usize = 100;
const MIN_ACCEPTED_WIDTH: i32 = 4;

/// The pointer is on a mark if it is within this many pixels of it.
const POINTER_REACH: u32 = 4;
/// A tooltip names at most this many of the frameworks in a folded row.
const MAX_NAMES: usize = 3;

/// Returns the rows of either of the two plots of offers.
pub fn rows(plot: Plot, data: &PlotData) -> &[FrameworkRow] {
    if plot == Plot::Observed {
        &data.observed
    } else {
        &data.frameworks
    }
}

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let layout = chart.layout;
    let own_rows = rows(chart.plot, chart.data);
    if chart.plot == Plot::Observed && own_rows.is_empty() {
        let sentence = "Import a master's log to see its offers here.";
        return draw_placeholder(pen, layout, chart.height, sentence);
    }
    let rows_on_scale = chart
        .data_on_scale()
        .flat_map(|data| rows(chart.plot, data));
    let totals = rows_on_scale.map(FrameworkRow::total_offers);
    let max_total = totals.max().unwrap_or(0).max(1);
    let labelled = chart.labelled_rows(&rows_to_label_first(chart, own_rows));

    for (index, row) in own_rows.iter().enumerate() {
        let band = chart.band(index);
        let is_highlighted = chart.is_highlighted(&row.name);
        if is_highlighted {
            let across = layout.left - HIGHLIGHT_OVERHANG..layout.right;
            pen.rect(across, band.pixels(), ACCENT.tint(0.1))?;
        }
        draw_marks(pen, chart, row, band)?;
        draw_waiting(pen, chart, row, band)?;
        draw_total_bar(pen, chart, row, band, max_total)?;
        if labelled.contains(&index) {
            let name_paint = if is_highlighted { ACCENT } else { MUTED };
            let total_paint = if is_highlighted { ACCENT } else { INK };
            chart.draw_row_name(pen, index, &row_name(row), name_paint)?;
            chart.draw_row_total(pen, index, &grouped(row.total_offers()), total_paint)?;
        }
    }
    Ok(())
}

/// Returns the highlighted row, and then those that stand for several frameworks with no offers.
fn rows_to_label_first(chart: &Chart, rows: &[FrameworkRow]) -> Vec<usize> {
    let mut preferred = Vec::new();
    preferred.extend(rows.iter().position(|row| chart.is_highlighted(&row.name)));
    for (index, row) in rows.iter().enumerate() {
        if is_group_without_offers(row) {
            preferred.push(index);
        }
    }
    preferred
}

fn is_group_without_offers(row: &FrameworkRow) -> bool {
    !row.folded.is_empty() && row.offers.is_empty()
}

fn row_name(row: &FrameworkRow) -> String {
    if is_group_without_offers(row) {
        counted(row.folded.len() as u64, "framework")
    } else {
        row.label()
    }
}

/// The marks of one fate.
struct Layer {
    /// The first and last column of a mark's part in this layer, given the last column that is
    /// filled.
    columns: fn(&OfferMark, u32) -> Option<(u32, u32)>,
    paint: Paint,
    min_width: i32,
}

/// The commonest fate is drawn first and palest, so that the rarer ones stay on top.
fn draw_marks<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: &FrameworkRow,
    band: Band,
) -> DrawResult<Backend> {
    let min_width = if row.offers.len() > MANY_MARKS {
        MIN_MARK_WIDTH - 1
    } else {
        MIN_MARK_WIDTH
    };
    let layers = [
        Layer {
            columns: |mark, filled| Some((mark.column, last_column(mark).unwrap_or(filled))),
            paint: palette_colour(row.colour).tint(HELD_TINT),
            min_width,
        },
        Layer {
            columns: |mark, _| mark.rescinded_in,
            paint: ALARM,
            min_width,
        },
        Layer {
            columns: |mark, _| mark.accepted_in,
            paint: palette_colour(row.colour),
            min_width: MIN_ACCEPTED_WIDTH,
        },
    ];
    for layer in layers {
        let mut spans = Vec::new();
        for (first, last) in row
            .offers
            .iter()
            .filter_map(|mark| (layer.columns)(mark, chart.data.filled))
        {
            let left = chart.layout.x_of_column(first);
            let right = chart.layout.x_of_column(last).max(left + layer.min_width);
            spans.push(left..right);
        }
        spans.order_by_key(|span| span.start);
        pen.merged_rects(spans, band.pixels(), layer.paint)?;
    }
    Ok(())
}

/// Returns the column in which a mark ends, or `None` if some of its offers are still outstanding.
fn last_column(mark: &OfferMark) -> Option<u32> {
    if mark.outstanding() > 0 {
        None
    } else {
        Some(mark.held_until)
    }
}

/// Draws a line along the middle of the row wherever the framework has work waiting.
fn draw_waiting<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: &FrameworkRow,
    band: Band,
) -> DrawResult<Backend> {
    let layout = chart.layout;
    let mut spans = Vec::new();
    for waiting in row.waiting.stretches(chart.data.filled) {
        if waiting.value > 0 {
            spans.push(layout.x_of_column(waiting.from)..layout.x_of_column(waiting.to));
        }
    }
    let thickness = (band.height() / 3).clamp(1, MAX_WAITING_THICKNESS);
    let top = band.middle() - thickness / 2;
    pen.merged_rects(spans, top..top + thickness, WAITING)
}

fn draw_total_bar<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: &FrameworkRow,
    band: Band,
    max_total: u64,
) -> DrawResult<Backend> {
    let layout = chart.layout;
    let room_for_total =
        ROOM_FOR_TOTAL.max(TOTAL_BAR_INSET + DIGIT_WIDTH * grouped(max_total).len() as i32);
    let max_length = (layout.width - layout.right - room_for_total).max(0) as u64;
    let length = (row.total_offers() * max_length).div_ceil(max_total) as i32;
    if length == 0 {
        return Ok(());
    }
    let left = layout.right + TOTAL_BAR_INSET;
    pen.rect(
        left..left + length,
        band.pixels(),
        palette_colour(row.colour),
    )
}

pub fn tooltip(chart: &Chart, row: usize, column: u32) -> Option<Tooltip> {
    let row = rows(chart.plot, chart.data).get(row)?;
    let mut tooltip = Tooltip::new(row_name(row));
    tooltip.selects = Some(Path::new(&["frameworks", &row.name]));

    if !row.folded.is_empty() {
        tooltip.push(listed(&row.folded, MAX_NAMES));
    }
    if let Some(mark) = mark_under_pointer(chart, row, column) {
        let offers = counted(mark.sent, "offer");
        let made = chart.data.columns().start_of(mark.column);
        if mark.carried_over > 0 {
            tooltip.push(format!(
                "{} from before this window",
                counted(mark.carried_over, "offer")
            ));
        }
        if mark.sent > 0 {
            tooltip.push(format!("{offers} at {}", made.clock(1)));
        }
        // The fates of the offers in a real log are not known.
        if chart.plot == Plot::Offers {
            list_fates(&mut tooltip, mark);
        }
    }
    let waiting = row.waiting.at(column).unwrap_or(0);
    if waiting > 0 {
        tooltip.push(format!("{} of work waiting", counted(waiting, "piece")));
    }
    let total = counted(row.total_offers(), "offer");
    tooltip.push(format!("{total} in this window"));
    Some(tooltip)
}

/// Of the marks that cover the column or start close to it, returns the one that starts closest.
fn mark_under_pointer<'a>(
    chart: &Chart,
    row: &'a FrameworkRow,
    column: u32,
) -> Option<&'a OfferMark> {
    let reach = POINTER_REACH * COLUMNS / chart.layout.window_width() as u32;
    let distance = |mark: &OfferMark| mark.column.abs_diff(column);
    let candidates = row.offers.iter().filter(|mark| {
        let covered = mark.column..=last_column(mark).unwrap_or(COLUMNS);
        distance(mark) <= reach || covered.contains(&column)
    });
    candidates.min_by_key(|mark| distance(mark))
}

fn list_fates(tooltip: &mut Tooltip, mark: &OfferMark) {
    let fates = [
        ("accepted", mark.accepted),
        ("declined", mark.declined),
        ("rescinded", mark.rescinded),
        ("unanswered", mark.outstanding()),
    ];
    for (fate, count) in fates {
        if count > 0 {
            tooltip.push(format!("{} {fate}", grouped(count)));
        }
    }
}
