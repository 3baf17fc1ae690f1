//! The plot of resources: for each, how much each framework uses and how much is out on offer.

use plotters::prelude::DrawingBackend;

use super::chart::Band;
use super::graph::{Coord, Graph, Scale};
use super::palette::{GRID, MUTED, OFFERED, palette_colour};
use super::pen::{DrawResult, Pen};
use super::{Chart, Tooltip, plot_title};
use crate::analysis::plots::{PlotData, ResourceSeries};
use crate::scenario::Plot;
use crate::units::text::{decimal, grouped};

/// A full cluster stops this far short of the top of its row.
const HEADROOM: i32 = 2;
const MB_PER_GB: f64 = 1024.0;

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    for (index, series) in chart.data.resources.iter().enumerate() {
        let max_total = max_total(chart, &series.name);
        let row = chart.band(index);
        let band = Band {
            top: row.top + HEADROOM,
            ..row
        };
        let scale = Scale::linear(0.0..max_total.into());
        let mut graph = Graph::over_time(pen, chart.layout, band, scale)?;

        // Plotters rounds down to a pixel, and this makes it round to the nearest.
        let half_pixel = f64::from(max_total) / f64::from(2 * band.height().max(1));
        // Each area covers the lower part of the one before, which stacks them.
        let amounts = series.used.iter().zip(&series.offered);
        let allocated: Vec<f32> = amounts.map(|(used, offered)| used + offered).collect();
        graph.area(outline(&series.total, half_pixel), GRID.tint(0.7))?;
        graph.area(outline(&allocated, half_pixel), OFFERED)?;
        if series.users.is_empty() {
            graph.area(outline(&series.used, half_pixel), MUTED)?;
        }
        let mut top = series.used.clone();
        for user in series.users.iter().rev() {
            graph.area(outline(&top, half_pixel), palette_colour(user.colour))?;
            for (level, used) in top.iter_mut().zip(&user.used) {
                *level -= used;
            }
        }

        chart.draw_row_name(pen, index, &series.name, MUTED)?;
        let own_total = series.total.iter().copied().fold(0.0, f32::max);
        chart.draw_row_total(pen, index, &format_amount(series, own_total), MUTED)?;
    }
    Ok(())
}

/// Returns the most of a resource that the cluster ever has, in this run or in its peer.
fn max_total(chart: &Chart, resource: &str) -> f32 {
    let mut max = 0.0;
    for series in chart.data_on_scale().flat_map(|data| &data.resources) {
        if series.name == resource {
            max = series.total.iter().copied().fold(max, f32::max);
        }
    }
    max
}

/// Returns a level step for each column, raised by `lift`.
fn outline(values: &[f32], lift: f64) -> Vec<Coord> {
    let mut points = Vec::new();
    for (column, &value) in values.iter().enumerate() {
        let y = f64::from(value) + lift;
        points.push((column as f64, y));
        points.push(((column + 1) as f64, y));
    }
    points
}

/// Returns `None` in a column that has not been computed.
pub fn tooltip(data: &PlotData, row: usize, column: u32) -> Option<Tooltip> {
    let column = column as usize;
    let mut tooltip = Tooltip::new(plot_title(Plot::Resources));
    for series in &data.resources {
        let used = format_amount(series, *series.used.get(column)?);
        let offered = format_amount(series, *series.offered.get(column)?);
        let total = format_amount(series, *series.total.get(column)?);
        let name = &series.name;
        tooltip.push(format!(
            "{name}: {used} used and {offered} offered, of {total}"
        ));
    }
    if let Some(series) = data.resources.get(row) {
        for user in series
            .users
            .iter()
            .rev()
            .filter(|user| user.used[column] > 0.0)
        {
            let used = format_amount(series, user.used[column]);
            let text = format!("{} uses {used} of {}", user.label, series.name);
            tooltip.push_coloured(Some(user.colour), text);
        }
    }
    Some(tooltip)
}

fn format_amount(series: &ResourceSeries, amount: f32) -> String {
    let amount = f64::from(amount);
    match series.name.as_str() {
        "mem" | "disk" => format!("{} GB", grouped(decimal(amount / MB_PER_GB, 1))),
        _ => grouped(decimal(amount, 1)),
    }
}
