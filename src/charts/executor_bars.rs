//! The plot of executors' lifecycles: a bar for each, coloured by its phases.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::chart::{LABEL_HEIGHT, draw_placeholder};
use super::labels::elide_start;
use super::palette::{ACCENT, ALARM, INK, MUTED, PAPER, Paint, STAGING, WAITING, palette_colour};
use super::pen::{DrawResult, Pen};
use super::{Chart, Tooltip};
use crate::analysis::plots::{ExecutorRow, Phase, PlotData, Stretch};
use crate::scenario::Path;
use crate::units::text::counted;

/// A ghost or a stray is named inside its bar, if that is at least this wide.
const MIN_WIDTH_FOR_WORDS: i32 = 150;
/// A busy executor's load is written inside its bar, if that is at least this wide.
const MIN_WIDTH_FOR_LOAD: i32 = 20;
/// Text inside a bar starts this far from its left end.
const TEXT_INSET: i32 = 5;
/// The line under a ghost is the bar's height divided by this.
const BAR_TO_UNDERLINE_RATIO: i32 = 5;

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let rows = &chart.data.executors;
    if rows.is_empty() {
        let sentence = "No executor ran in this window.";
        return draw_placeholder(pen, chart.layout, chart.height, sentence);
    }
    let first_highlighted = rows
        .iter()
        .position(|row| chart.is_highlighted(&row.framework));
    let labelled = chart.labelled_rows(first_highlighted.as_slice());
    for (index, row) in rows.iter().enumerate() {
        for phase in row.phases.stretches(chart.data.filled) {
            draw_phase(pen, chart, index, phase)?;
        }
        if labelled.contains(&index) {
            draw_labels(pen, chart, index)?;
        }
    }
    Ok(())
}

/// Draws the part of a row's bar that one phase takes.
fn draw_phase<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: usize,
    stretch: Stretch<Phase>,
) -> DrawResult<Backend> {
    let phase = stretch.value;
    let Some(fill) = phase_paint(phase, palette_colour(chart.data.executors[row].colour)) else {
        return Ok(());
    };
    let band = chart.band(row);
    let left = chart.layout.x_of_column(stretch.from);
    let right = chart.layout.x_of_column(stretch.to).max(left + 1);
    pen.rect(left..right, band.pixels(), fill)?;

    if phase == Phase::Ghost {
        let thickness = (band.height() / BAR_TO_UNDERLINE_RATIO).max(1);
        pen.rect(left..right, band.bottom - thickness..band.bottom, ALARM)?;
    }

    let text_x = left + TEXT_INSET;
    let text_y = chart.label_y(row);
    let fits_words = band.height() > LABEL_HEIGHT && right - left >= MIN_WIDTH_FOR_WORDS;
    let fits_load = band.height() >= LABEL_HEIGHT && right - left >= MIN_WIDTH_FOR_LOAD;
    match phase {
        Phase::Stray if fits_words => pen.text(
            phase_name(phase),
            (text_x, text_y - 1),
            HPos::Left,
            fill.lettering(),
        ),
        Phase::Ghost if fits_words => {
            pen.text(phase_name(phase), (text_x, text_y - 1), HPos::Left, INK)
        }
        Phase::Busy(load) if fits_load => {
            // A pale edge parts this load from the one before, which has the same colour.
            pen.vertical(left, band.pixels(), fill.tint(0.5))?;
            pen.text(&load.to_string(), (text_x, text_y + 1), HPos::Left, PAPER)
        }
        _ => Ok(()),
    }
}

/// Returns the colour of a phase, given that of the executor's framework. An end is not drawn.
fn phase_paint(phase: Phase, framework: Paint) -> Option<Paint> {
    match phase {
        Phase::Staging => Some(STAGING),
        Phase::Idle => Some(framework.tint(0.3)),
        Phase::Busy(_) => Some(framework),
        Phase::Stopping => Some(INK),
        Phase::Stray => Some(WAITING),
        Phase::Ghost => Some(ALARM.tint(0.15)),
        Phase::Ended => None,
    }
}

/// Writes the executor's name on the left, and its agent's on the right.
fn draw_labels<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    index: usize,
) -> DrawResult<Backend> {
    let row = &chart.data.executors[index];
    let paint = if chart.is_highlighted(&row.framework) {
        ACCENT
    } else {
        MUTED
    };
    chart.draw_row_name(pen, index, &row_name(row), paint)?;

    let agent = if row.folded > 0 {
        "several".into()
    } else {
        let room = chart.layout.total_end() - chart.layout.key_start();
        elide_start(&row.agent, room)
    };
    chart.draw_row_total(pen, index, &agent, MUTED)
}

pub fn tooltip(data: &PlotData, row: usize, column: u32) -> Option<Tooltip> {
    let row = data.executors.get(row)?;
    let mut tooltip = Tooltip::new(row_name(row));

    let prefix = if row.folded > 0 { "The first: " } else { "" };
    tooltip.push(format!("{prefix}{} on {}", row.size, row.agent));
    tooltip.push(match row.phases.at(column) {
        None => "not yet started".into(),
        Some(Phase::Busy(load)) => format!("busy with {} of work", counted(load, "piece")),
        Some(phase) => phase_name(phase).into(),
    });
    if let Some(ending) = &row.ending {
        tooltip.push(format!("Ends at {}. {}", ending.at.clock(1), ending.why));
        tooltip.selects_at = Some(ending.at);
    }

    let registration = row.registration.to_string();
    let number = row.number.to_string();
    tooltip.selects = Some(Path::new(&["executors", &registration, &number]));
    Some(tooltip)
}

fn row_name(row: &ExecutorRow) -> String {
    if row.folded > 0 {
        format!("{} ×{}", row.owner, row.folded)
    } else {
        format!("{} #{}", row.owner, row.number)
    }
}

pub fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Staging => "staging",
        Phase::Idle => "idle",
        Phase::Busy(_) => "busy",
        Phase::Stopping => "stopping",
        Phase::Stray => "alive, but believed gone",
        Phase::Ghost => "gone, but believed alive",
        Phase::Ended => "ended",
    }
}
