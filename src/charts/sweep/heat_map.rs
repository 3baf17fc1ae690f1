//! Draws a sweep of two settings as a grid of cells, each tinted in proportion to its mean.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::{SweepChart, category_scale};
use crate::analysis::experiment::sweep::SweepResults;
use crate::charts::graph::{Graph, category_centre};
use crate::charts::palette::{ALARM, GRID, INK, PAPER, PRIMARY};
use crate::charts::pen::{DrawResult, Pen};

/// A row needs this height for a line of text.
const TEXT_HEIGHT: i32 = 13;
/// A cell needs this width for its value to be written in it.
const MIN_WIDTH_FOR_VALUE: i32 = 52;
/// A cell that is smaller than this, either way, has no gap around it.
const MIN_SIZE_FOR_GAP: i32 = 4;
/// Even a value of zero has this much colour, which sets it off from a cell with no value.
const MIN_STRENGTH: f64 = 0.1;
/// On a cell with more colour than this, text takes the colour of the paper.
const MAX_STRENGTH_FOR_INK: f64 = 0.7;
/// The bar at a tipping point reaches this far to each side of it.
const BAR_RADIUS: i32 = 2;

/// What the drawing of each cell needs to know.
struct HeatMap<'a, Backend: DrawingBackend> {
    pen: &'a Pen<Backend>,
    graph: Graph<'a, Backend>,
    results: &'a SweepResults,
    /// The mean that gets the full colour.
    top: f64,
    cell_width: i32,
    cell_height: i32,
}

/// `row_values` are the values of the second setting. The first of them is at the bottom.
pub fn draw<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &SweepChart,
    row_values: &[String],
) -> DrawResult<Backend> {
    let results = chart.results;
    let frame = chart.frame();
    let height = frame.bottom - frame.top;
    let label_step = (results.rows() * TEXT_HEIGHT as usize).div_ceil(height.max(1) as usize);
    let map = HeatMap {
        pen,
        graph: chart.graph(pen, frame, category_scale(row_values, label_step))?,
        results,
        top: chart.scale_top(|spread| spread.mean),
        cell_width: (frame.right - frame.left) / results.columns() as i32,
        cell_height: height / results.rows() as i32,
    };
    for row in 0..results.rows() {
        for column in 0..results.columns() {
            map.draw_cell(column, row)?;
        }
        if let Some(column) = results.tipping_point(row) {
            map.draw_tipping_bar(column, row)?;
        }
    }
    Ok(())
}

impl<Backend: DrawingBackend> HeatMap<'_, Backend> {
    fn draw_cell(&self, column: usize, row: usize) -> DrawResult<Backend> {
        let mut fill = GRID.tint(0.4);
        let mut text_paint = INK;
        if let Some(spread) = self.results.point(column, row).statistics() {
            let strength = MIN_STRENGTH + (1.0 - MIN_STRENGTH) * spread.mean / self.top;
            fill = PRIMARY.tint(strength);
            if strength > MAX_STRENGTH_FOR_INK {
                text_paint = PAPER;
            }
        }
        let left = column as f64;
        let bottom = row as f64;
        let corners = [(left, bottom), (left + 1.0, bottom + 1.0)];
        self.graph.rect(corners, self.inset(), fill)?;

        if self.cell_height < TEXT_HEIGHT {
            return Ok(());
        }
        let centre = (category_centre(column), category_centre(row));
        let text = self.cell_text(column, row);
        let at = self.graph.pixel(centre);
        self.pen.text(&text, at, HPos::Center, text_paint)
    }

    fn cell_text(&self, column: usize, row: usize) -> String {
        let point = self.results.point(column, row);
        let marker = if point.runs_with_finding() > 0 {
            "▲ "
        } else {
            ""
        };
        if point.runs.is_empty() || self.cell_width < MIN_WIDTH_FOR_VALUE {
            return marker.into();
        }
        match point.statistics() {
            Some(spread) => format!("{marker}{}", self.results.format_value(spread.mean)),
            None => format!("{marker}no value"),
        }
    }

    /// Draws a bar along the left edge of a cell.
    fn draw_tipping_bar(&self, column: usize, row: usize) -> DrawResult<Backend> {
        let (x, bottom) = self.graph.pixel((column as f64, row as f64));
        let (_, top) = self.graph.pixel((column as f64, (row + 1) as f64));
        let inset = self.inset() as i32;
        let across = x - BAR_RADIUS..x + BAR_RADIUS;
        self.pen.rect(across, top + inset..bottom - inset, ALARM)
    }

    fn inset(&self) -> u32 {
        u32::from(self.cell_width.min(self.cell_height) >= MIN_SIZE_FOR_GAP)
    }
}
