//! The plot of executors when they are too many for a bar each.
//!
//! Each framework has a row, which is filled in proportion to how many executors it has alive.

use plotters::prelude::DrawingBackend;

use super::palette::{INK, MUTED, palette_colour};
use super::pen::{DrawResult, Pen};
use super::{Chart, Tooltip};
use crate::analysis::plots::{FrameworkRow, PlotData};
use crate::scenario::Path;
use crate::units::text::{counted, grouped};

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let layout = chart.layout;
    let labelled = chart.labelled_rows(&[]);
    let rows_on_scale = chart.data_on_scale().flat_map(|data| &data.frameworks);
    let full_scale = rows_on_scale.map(peak).max().unwrap_or(0).max(1);

    for (index, row) in chart.data.frameworks.iter().enumerate() {
        let band = chart.band(index);
        let mut outline = Vec::new();
        for alive in row.executors.stretches(chart.data.filled) {
            // Rounding up keeps a single executor in sight.
            let height = (alive.value * band.height() as u64).div_ceil(full_scale);
            let y = band.bottom - height as i32;
            outline.push((layout.x_of_column(alive.from), y));
            outline.push((layout.x_of_column(alive.to), y));
        }
        outline.push((layout.x_of_column(chart.data.filled), band.bottom));
        outline.push((layout.left, band.bottom));
        pen.polygon(outline, palette_colour(row.colour))?;

        if labelled.contains(&index) {
            chart.draw_row_name(pen, index, &row.label(), MUTED)?;
            chart.draw_row_total(pen, index, &grouped(peak(row)), INK)?;
        }
    }
    Ok(())
}

pub fn tooltip(data: &PlotData, row: usize, column: u32) -> Option<Tooltip> {
    let row = data.frameworks.get(row)?;
    let alive = row.executors.at(column)?;
    let mut tooltip = Tooltip::new(row.label());
    tooltip.push(format!("{} alive", counted(alive, "executor")));
    tooltip.selects = Some(Path::new(&["frameworks", &row.name]));
    Some(tooltip)
}

fn peak(row: &FrameworkRow) -> u64 {
    row.executors.values().max().unwrap_or(0)
}
