//! The plot of services: for each, the instances that are running against those that are wanted.

use plotters::prelude::DrawingBackend;

use super::chart::{Band, draw_placeholder};
use super::graph::{Coord, Graph, Scale, push_step};
use super::palette::{ALARM, INK, MUTED, palette_colour};
use super::pen::{DrawResult, Pen};
use super::{Chart, Tooltip};
use crate::analysis::plots::{PlotData, ServiceRow, Steps};
use crate::units::text::{counted, grouped};

/// The strength of the colour that fills the gap between what is running and what is wanted.
pub const MISSING_TINT: f64 = 0.3;

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let rows = &chart.data.services.rows;
    if rows.is_empty() {
        return draw_placeholder(
            pen,
            chart.layout,
            chart.height,
            "There are no services to show.",
        );
    }
    let short_rows: Vec<usize> = (0..rows.len())
        .filter(|&row| ends_short(&rows[row]))
        .collect();
    let labelled = chart.labelled_rows(&short_rows);
    for (index, row) in rows.iter().enumerate() {
        draw_row(pen, chart, row, chart.band(index))?;
        if labelled.contains(&index) {
            let paint = if ends_short(row) { ALARM } else { INK };
            chart.draw_row_name(pen, index, &row.label, MUTED)?;
            chart.draw_row_total(pen, index, &latest_count(row), paint)?;
        }
    }
    Ok(())
}

fn draw_row<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: &ServiceRow,
    band: Band,
) -> DrawResult<Backend> {
    let all_rows = chart.data_on_scale().flat_map(|data| &data.services.rows);
    let alike = all_rows.filter(|other| other.path == row.path);
    let counts = alike.flat_map(|row| row.wanted.values().chain(row.running.values()));
    let most = counts.max().unwrap_or(0).max(1);

    let scale = Scale::linear(0.0..most as f64);
    let mut graph = Graph::over_time(pen, chart.layout, band, scale)?;
    let filled = chart.data.filled;
    graph.area(outline(&row.wanted, filled), ALARM.tint(MISSING_TINT))?;
    graph.area(outline(&row.running, filled), palette_colour(row.colour))?;
    for stretch in row.wanted.stretches(filled) {
        let y = stretch.value as f64;
        graph.dashed_line([(stretch.from.into(), y), (stretch.to.into(), y)], MUTED)?;
    }
    Ok(())
}

/// Returns a level step for each count.
pub fn outline(counts: &Steps<u64>, filled: u32) -> Vec<Coord> {
    let mut points = Vec::new();
    for stretch in counts.stretches(filled) {
        push_step(&mut points, stretch, stretch.value as f64);
    }
    points
}

fn ends_short(row: &ServiceRow) -> bool {
    row.running.last_value() < row.wanted.last_value()
}

fn latest_count(row: &ServiceRow) -> String {
    let running = grouped(row.running.last_value().unwrap_or(0));
    let wanted = grouped(row.wanted.last_value().unwrap_or(0));
    format!("{running} of {wanted}")
}

pub fn tooltip(data: &PlotData, row: usize, column: u32) -> Option<Tooltip> {
    let row = data.services.rows.get(row)?;
    if column >= data.filled {
        return None;
    }
    let running = grouped(row.running.at(column)?);
    let wanted = counted(row.wanted.at(column)?, "instance");
    let mut tooltip = Tooltip::new(&row.label);
    tooltip.push(format!("{running} of {wanted} running"));
    tooltip.selects = Some(row.path.clone());
    Some(tooltip)
}
