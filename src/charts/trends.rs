//! Panels of lines over time: mailboxes, outstanding offers, message rates and measures.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::palette::*;
use super::pen::{DrawResult, Pen};
use super::{Chart, Tooltip, TooltipLine};
use crate::analysis::plots::COLUMNS;
use crate::analysis::plots::trends::{Line, Panel, Unit};
use crate::scenario::Plot;
use crate::units::Duration;
use crate::units::text::{decimal, grouped};

const LINE_OF_TEXT: i32 = 12;
/// A rate is averaged over this many pixels, since one column may be shorter than the gap between batches.
const RATE_PIXELS: u32 = 4;
/// For the master, the allocator and the agents, which have no place in the palette.
const NEUTRALS: [(&str, Paint); 2] = [("allocator", ALLOCATOR), ("agents", AGENTS)];

fn in_words(value: f32, unit: Unit) -> String {
    let number = grouped(decimal(
        value.into(),
        if value >= 100.0 {
            0
        } else if value >= 1.0 {
            1
        } else {
            3
        },
    ));
    match unit {
        Unit::Plain => number,
        Unit::Seconds => Duration::from_secs_f64(value.into()).in_words(),
        Unit::PerSecond => format!("{number}/s"),
    }
}

fn ink(line: &Line) -> Paint {
    line.colour.map_or_else(
        || {
            NEUTRALS
                .iter()
                .find(|(name, _)| *name == line.name)
                .map_or(INK, |(_, grey)| *grey)
        },
        colour,
    )
}

/// The line as drawn: each value with the first column that it covers.
fn steps(line: &Line, unit: Unit, chart: &Chart) -> Vec<(u32, f32)> {
    let pixels = (chart.layout.right - chart.layout.left) as u32;
    let width = (COLUMNS
        * if unit == Unit::PerSecond {
            RATE_PIXELS
        } else {
            1
        })
    .div_ceil(pixels);
    let value = |columns: &[f32]| match unit {
        Unit::PerSecond => columns.iter().sum::<f32>() / columns.len() as f32,
        _ => columns.iter().copied().fold(-1.0, f32::max),
    };
    (0..)
        .step_by(width as usize)
        .zip(line.values.chunks(width as usize).map(value))
        .collect()
}

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let panels = chart.data.panels(chart.plot);
    if panels.iter().all(|panel| {
        panel
            .lines
            .iter()
            .all(|line| line.values.iter().all(|value| *value < 0.0))
    }) {
        return pen.text(
            "None in this window.",
            (chart.layout.left + 8, chart.height / 2),
            HPos::Left,
            MUTED,
        );
    }
    panels
        .iter()
        .enumerate()
        .try_for_each(|(row, panel)| draw_panel(pen, chart, row, panel))
}

fn draw_panel<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: usize,
    panel: &Panel,
) -> DrawResult<Backend> {
    let layout = chart.layout;
    let super::chart::Band { top, bottom } = chart.band(row);
    let is_strip = chart.plot == Plot::Messages;
    let (top, bottom) = if is_strip {
        (top + 1, bottom)
    } else {
        (top + 6, bottom - 6)
    };
    let lines: Vec<_> = panel
        .lines
        .iter()
        .map(|line| (line, steps(line, panel.unit, chart)))
        .collect();
    let alike = chart
        .data_on_scale()
        .flat_map(|data| data.panels(chart.plot))
        .filter(|other| other.title == panel.title)
        .flat_map(|other| &other.lines);
    let peak = alike
        .flat_map(|line| steps(line, panel.unit, chart))
        .map(|(_, value)| value)
        .fold(0.0, f32::max);
    let y_of = |value: f32| {
        bottom
            - if peak > 0.0 {
                (value / peak * (bottom - top) as f32).ceil() as i32
            } else {
                0
            }
    };
    pen.rect(layout.left..layout.right, bottom..bottom + 1, GRID)?;

    for (line, steps) in lines.iter().rev() {
        let ends = steps
            .iter()
            .skip(1)
            .map(|(column, _)| *column)
            .chain([chart.data.filled]);
        let spans = steps
            .iter()
            .zip(ends)
            .filter(|((_, value), _)| *value >= 0.0);
        let mut points: Vec<_> = spans
            .flat_map(|(&(from, value), to)| {
                [from, to].map(|column| (layout.x_of_column(column), y_of(value)))
            })
            .collect();
        points.dedup();
        if is_strip {
            points.extend([
                (layout.x_of_column(chart.data.filled), bottom),
                (layout.left, bottom),
            ]);
            pen.polygon(points, colour(0).tint(0.8))?;
        } else if steps.iter().any(|(_, value)| *value < 0.0) {
            points
                .iter()
                .try_for_each(|&(x, y)| pen.rect(x - 1..x + 1, y - 1..y + 2, ink(line)))?;
        } else {
            pen.line(
                points,
                ink(line),
                if Some(&*line.name) == chart.highlight || lines.len() == 1 {
                    2
                } else {
                    1
                },
            )?;
        }
    }

    if is_strip {
        pen.label(&panel.title, (layout.left - 8, chart.label_y(row)), MUTED)?;
        let own_peak = lines
            .iter()
            .flat_map(|(_, steps)| steps)
            .map(|(_, value)| *value)
            .fold(0.0, f32::max);
        return pen.text(
            &in_words(own_peak, panel.unit),
            (layout.width - 2, chart.label_y(row)),
            HPos::Right,
            INK,
        );
    }
    pen.rect(layout.left..layout.right, top..top + 1, GRID)?;
    pen.text(&panel.title, (2, top.midpoint(bottom)), HPos::Left, INK)?;
    pen.text(
        &in_words(peak, panel.unit),
        (layout.left - 8, top),
        HPos::Right,
        MUTED,
    )?;
    pen.text("0", (layout.left - 8, bottom), HPos::Right, MUTED)?;
    let named = panel
        .lines
        .iter()
        .filter(|line| line.name != "all" || panel.lines.len() > 1);
    for (line, y) in named.zip((top..=bottom).step_by(LINE_OF_TEXT as usize)) {
        pen.line_key(&line.name, (layout.right + 4, y), ink(line))?;
    }
    Ok(())
}

pub fn tooltip(chart: &Chart, row: usize, column: u32) -> Option<Tooltip> {
    let panels = chart.data.panels(chart.plot);
    let shown = if chart.plot == Plot::Messages {
        panels
    } else {
        panels.get(row..=row)?
    };
    let reading = |panel: &Panel, line: &Line| {
        let (_, value) = steps(line, panel.unit, chart)
            .into_iter()
            .rfind(|(from, value)| *from <= column && *value >= 0.0)?;
        Some((
            line.colour,
            format!("{}: {}", line.name, in_words(value, panel.unit)),
        ))
    };
    let lines = shown
        .iter()
        .flat_map(|panel| panel.lines.iter().filter_map(|line| reading(panel, line)))
        .map(|(colour, text)| TooltipLine { colour, text })
        .collect();
    let title = shown
        .first()
        .filter(|panel| shown.len() == 1 && !panel.title.is_empty())
        .map_or_else(|| super::title(chart.plot), |panel| panel.title.clone());
    Some(Tooltip {
        title,
        lines,
        selects: None,
        selects_at: None,
    })
}
