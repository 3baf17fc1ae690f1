//! The plots that are panels of lines: mailboxes, outstanding offers, message rates and measures.
//!
//! Each panel takes one row, and has a scale of its own from zero to its peak. The kinds of message
//! are many, so their panels are drawn as thin filled strips with no axis.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::chart::{Band, LABEL_HEIGHT, draw_placeholder};
use super::graph::{Coord, Graph, Scale, push_step};
use super::palette::{AGENTS, ALLOCATOR, INK, MUTED, PRIMARY, Paint, palette_colour};
use super::pen::{DrawResult, Pen, Pixel};
use super::{Chart, Layout, Tooltip, plot_title};
use crate::analysis::plots::trends::{Line, NO_SAMPLE, Panel, Unit, is_sample};
use crate::analysis::plots::{COLUMNS, Steps};
use crate::scenario::Plot;
use crate::units::Duration;
use crate::units::text::{decimal, grouped};

/// A rate is averaged over this many pixels, since one column may be shorter than the gap between
/// two batches.
const RATE_PIXELS: u32 = 4;
/// A line that has gaps is drawn as dots of this shape.
const DOT: [Pixel; 2] = [(-1, -1), (1, 2)];
/// The title of a panel starts this far from the left edge.
const TITLE_X: i32 = 2;

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let panels = chart.data.panels(chart.plot);
    let mut lines = panels.iter().flat_map(|panel| &panel.lines);
    if !lines.any(|line| line.values.iter().copied().any(is_sample)) {
        return draw_placeholder(pen, chart.layout, chart.height, "None in this window.");
    }
    for (row, panel) in panels.iter().enumerate() {
        if chart.plot == Plot::Messages {
            draw_strip(pen, chart, row, panel)?;
        } else {
            draw_panel(pen, chart, row, panel)?;
        }
    }
    Ok(())
}

/// Draws a panel as lines, with its title and scale on the left and their names on the right.
fn draw_panel<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: usize,
    panel: &Panel,
) -> DrawResult<Backend> {
    // The labels at the ends of the scale have to stay inside the row.
    let mut band = chart.band(row);
    band.top += LABEL_HEIGHT / 2;
    band.bottom -= LABEL_HEIGHT / 2;

    let peak = shared_peak(chart, panel);
    let mut scale = scale_up_to(peak);
    scale.add_tick(0.0, "0".into());
    if peak > 0.0 {
        scale.add_tick(peak.into(), format_value(peak, panel.unit));
    }
    let mut graph = Graph::over_time(pen, chart.layout, band, scale)?;

    // The first line is drawn last, so that it lies on top.
    for line in panel.lines.iter().rev() {
        let steps = resample(line, panel.unit, chart.layout);
        let points = outline(&steps, chart.data.filled, one_pixel(peak, band));
        if steps.values().all(is_sample) {
            let is_bold = panel.lines.len() == 1 || chart.is_highlighted(&line.name);
            let width = if is_bold { 2 } else { 1 };
            graph.line(points, line_paint(line), width)?;
        } else {
            for point in points {
                graph.mark(point, DOT, line_paint(line))?;
            }
        }
    }

    pen.text(&panel.title, (TITLE_X, band.middle()), HPos::Left, INK)?;
    draw_keys(pen, chart, panel, band)
}

/// Names as many of the lines as fit. A measure's only line needs no name.
fn draw_keys<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    panel: &Panel,
    band: Band,
) -> DrawResult<Backend> {
    if matches!(&panel.lines[..], [only] if only.name == Line::ALL) {
        return Ok(());
    }
    let places = (band.top..=band.bottom).step_by(LABEL_HEIGHT as usize);
    for (line, y) in panel.lines.iter().zip(places) {
        chart.draw_line_key(pen, &line.name, y, line_paint(line))?;
    }
    Ok(())
}

/// Draws a panel as a filled area, with its title on the left and its peak on the right.
fn draw_strip<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: usize,
    panel: &Panel,
) -> DrawResult<Backend> {
    let mut band = chart.band(row);
    band.top += 1;

    let peak = shared_peak(chart, panel);
    let mut scale = scale_up_to(peak);
    // This gives a base line with no label.
    scale.add_tick(0.0, String::new());
    let mut graph = Graph::over_time(pen, chart.layout, band, scale)?;
    for line in &panel.lines {
        let steps = resample(line, panel.unit, chart.layout);
        let points = outline(&steps, chart.data.filled, one_pixel(peak, band));
        graph.area(points, PRIMARY.tint(0.8))?;
    }

    let own_peak = format_value(panel_peak(panel, chart.layout), panel.unit);
    chart.draw_row_name(pen, row, &panel.title, MUTED)?;
    chart.draw_row_total(pen, row, &own_peak, INK)
}

/// A scale must have some length, even for lines that never leave zero.
fn scale_up_to(peak: f32) -> Scale {
    let top = if peak > 0.0 { peak } else { 1.0 };
    Scale::linear(0.0..top.into())
}

/// Returns the value that stands one pixel above the base line.
fn one_pixel(peak: f32, band: Band) -> f64 {
    f64::from(peak) / f64::from(band.height().max(1))
}

/// Returns the highest value drawn in a panel, or in its namesake in the peer's plot.
fn shared_peak(chart: &Chart, panel: &Panel) -> f32 {
    chart
        .data_on_scale()
        .flat_map(|data| data.panels(chart.plot))
        .filter(|other| other.title == panel.title)
        .map(|other| panel_peak(other, chart.layout))
        .fold(0.0, f32::max)
}

fn panel_peak(panel: &Panel, layout: Layout) -> f32 {
    let mut peak = 0.0;
    for line in &panel.lines {
        let steps = resample(line, panel.unit, layout);
        peak = steps.values().fold(peak, f32::max);
    }
    peak
}

/// Reduces a line to what there are pixels for. A step has the mean of a rate, or else the peak.
fn resample(line: &Line, unit: Unit, layout: Layout) -> Steps<f32> {
    let is_rate = unit == Unit::PerSecond;
    let pixels_per_step = if is_rate { RATE_PIXELS } else { 1 };
    let columns_per_step = (COLUMNS * pixels_per_step).div_ceil(layout.window_width() as u32);

    let mut steps = Steps::default();
    for (index, values) in line.values.chunks(columns_per_step as usize).enumerate() {
        let value = if is_rate {
            values.iter().sum::<f32>() / values.len() as f32
        } else {
            values.iter().copied().fold(NO_SAMPLE, f32::max)
        };
        steps.push(index as u32 * columns_per_step, value);
    }
    steps
}

/// Returns both ends of each step that has a sample, up to column `end`.
///
/// A value above zero is raised to `min_visible`, so that it cannot pass for nothing.
fn outline(steps: &Steps<f32>, end: u32, min_visible: f64) -> Vec<Coord> {
    let mut points = Vec::new();
    for step in steps.stretches(end) {
        if step.value > 0.0 {
            push_step(&mut points, step, f64::from(step.value).max(min_visible));
        } else if is_sample(step.value) {
            push_step(&mut points, step, 0.0);
        }
    }
    points.dedup();
    points
}

fn line_paint(line: &Line) -> Paint {
    if let Some(index) = line.colour {
        return palette_colour(index);
    }
    match line.name.as_str() {
        Line::ALLOCATOR => ALLOCATOR,
        Line::AGENTS => AGENTS,
        _ => INK,
    }
}

/// Lists each line's latest value. The strips of messages are too thin to point at, and so are read
/// all together.
pub fn tooltip(chart: &Chart, row: usize, column: u32) -> Option<Tooltip> {
    let mut panels = chart.data.panels(chart.plot);
    if chart.plot != Plot::Messages {
        panels = panels.get(row..=row)?;
    }
    let mut tooltip = match panels {
        [only] if !only.title.is_empty() => Tooltip::new(&only.title),
        _ => Tooltip::new(plot_title(chart.plot)),
    };
    for panel in panels {
        for line in &panel.lines {
            let steps = resample(line, panel.unit, chart.layout);
            let mut newest_first = steps.as_slice().iter().rev();
            let latest = newest_first.find(|step| step.column <= column && is_sample(step.value));
            if let Some(step) = latest {
                let value = format_value(step.value, panel.unit);
                tooltip.push_coloured(line.colour, format!("{}: {value}", line.name));
            }
        }
    }
    Some(tooltip)
}

fn format_value(value: f32, unit: Unit) -> String {
    match unit {
        Unit::Plain => format_number(value),
        Unit::Seconds => Duration::from_secs_f64(value.into()).in_words(),
        Unit::PerSecond => format!("{}/s", format_number(value)),
    }
}

fn format_number(value: f32) -> String {
    let places = match value {
        100.0.. => 0,
        1.0.. => 1,
        _ => 3,
    };
    grouped(decimal(value.into(), places))
}
