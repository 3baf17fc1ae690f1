//! Draws a sweep of one setting as a line through the means of its points.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::SweepChart;
use crate::analysis::experiment::sweep::{Point, Spread, SweepResults};
use crate::charts::graph::{Graph, Scale, category_centre};
use crate::charts::palette::{ALARM, PRIMARY};
use crate::charts::pen::{DrawResult, Pen, Pixel};

/// The scale stops this far short of the top of the frame, to leave room for a marker and a label.
const HEADROOM: i32 = 14;
const SCALE_PARTS: u32 = 4;
const LINE_WIDTH: u32 = 2;
/// The marker of a point that has no finding.
const SQUARE: [Pixel; 2] = [(-4, -4), (4, 4)];
const TRIANGLE_RADIUS: i32 = 8;
/// The mark of one seed's value.
const SEED_TICK: [Pixel; 2] = [(-3, 0), (3, 1)];

/// A point that has a value, and where it stands along the bottom.
struct PlottedPoint<'a> {
    point: &'a Point,
    x: f64,
    spread: Spread,
}

pub fn draw<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &SweepChart,
) -> DrawResult<Backend> {
    let results = chart.results;
    let top = chart.scale_top(|spread| spread.max);
    let mut scale = Scale::linear(0.0..top);
    scale.add_even_ticks(top, SCALE_PARTS, |value| results.format_tick(value));
    let mut frame = chart.frame();
    frame.top += HEADROOM;
    let mut graph = chart.graph(pen, frame, scale)?;

    let points = plotted_points(results);
    // With no measure, a point's value is already a share of its seeds, and has no spread.
    if results.sweep.measurement.is_some() && results.sweep.seeds > 1 {
        draw_spread(&graph, &points)?;
    }
    if let Some(column) = results.tipping_point(0) {
        let boundary = column as f64;
        graph.dashed_line([(boundary, top), (boundary, 0.0)], ALARM)?;
        let (x, y) = graph.pixel((boundary, top));
        pen.text("tips here", (x, y - HEADROOM / 2), HPos::Center, ALARM)?;
    }

    let means = points.iter().map(|point| (point.x, point.spread.mean));
    graph.line(means.collect(), PRIMARY, LINE_WIDTH)?;
    for PlottedPoint { point, x, spread } in points {
        if point.runs_with_finding() > 0 {
            graph.triangle((x, spread.mean), TRIANGLE_RADIUS, ALARM)?;
        } else {
            graph.mark((x, spread.mean), SQUARE, PRIMARY)?;
        }
    }
    Ok(())
}

fn plotted_points(results: &SweepResults) -> Vec<PlottedPoint<'_>> {
    let mut plotted = Vec::new();
    for (column, point) in results.points.iter().enumerate() {
        if let Some(spread) = point.statistics() {
            let x = category_centre(column);
            plotted.push(PlottedPoint { point, x, spread });
        }
    }
    plotted
}

/// Shades the band between the lowest and the highest values, and marks each seed's value in it.
fn draw_spread<Backend: DrawingBackend>(
    graph: &Graph<Backend>,
    points: &[PlottedPoint],
) -> DrawResult<Backend> {
    if points.len() > 1 {
        let lower_edge = points.iter().map(|point| (point.x, point.spread.min));
        let upper_edge = points.iter().map(|point| (point.x, point.spread.max));
        let outline = lower_edge.chain(upper_edge.rev()).collect();
        graph.polygon(outline, PRIMARY.tint(0.18))?;
    }
    for PlottedPoint { point, x, .. } in points {
        for value in point.values() {
            graph.mark((*x, value), SEED_TICK, PRIMARY)?;
        }
    }
    Ok(())
}
