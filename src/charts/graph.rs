//! A plotters chart with two axes, placed and coloured to match the other plots.
//!
//! Plotters maps values to pixels, and draws the mesh, its labels and the series. This module says
//! where the chart goes and where its ticks are. Every graph has the same type of coordinates, so
//! that plotters' generic code is compiled into the page only once for each back end.

use std::ops::Range;

use plotters::chart::{ChartBuilder, ChartContext};
use plotters::coord::cartesian::Cartesian2d;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::element::{EmptyElement, Polygon, Rectangle, TriangleMarker};
use plotters::prelude::DrawingBackend;
use plotters::series::{AreaSeries, DashedLineSeries, LineSeries};
use plotters::style::{Color, TRANSPARENT};

use super::Layout;
use super::chart::Band;
use super::palette::{GRID, INK, MUTED, Paint};
use super::pen::{DrawResult, Pen, Pixel, simplify};
use crate::analysis::plots::{COLUMNS, Stretch};

/// Plotters sets labels twice this far from their axis. The tick marks themselves are not drawn.
const TICK_MARK_SIZE: i32 = 4;
/// The room under a graph for the labels and the title of its x axis, if it has them.
const X_LABEL_AREA: i32 = 38;
const DASH_LENGTH: i32 = 4;

/// A position in the units of a graph's scales: x, and then y.
pub type Coord = (f64, f64);

/// The pixels at which a graph's scales start and end. The labels stand outside them.
#[derive(Clone, Copy)]
pub struct Frame {
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub bottom: i32,
}

/// One axis of a graph: a linear range of plotters', with ticks of our choice.
///
/// Plotters has `with_key_points` for this, but cannot draw a mesh for that over a range of floats.
pub struct Scale {
    range: RangedCoordf64,
    ticks: Vec<Tick>,
    /// Whether the ticks name categories, which have no grid lines, and not values.
    is_categorical: bool,
}

struct Tick {
    value: f64,
    label: String,
}

impl Scale {
    /// Returns a scale of values with no ticks. The range must not be empty.
    pub fn linear(range: Range<f64>) -> Self {
        Self {
            range: range.into(),
            ticks: Vec::new(),
            is_categorical: false,
        }
    }

    /// Returns a scale on which category `n` reaches from `n` to `n + 1`.
    ///
    /// Only one in every `label_step` of them is labelled.
    pub fn categories(names: Vec<String>, label_step: usize) -> Self {
        let mut scale = Self::linear(0.0..names.len() as f64);
        scale.is_categorical = true;
        for (index, name) in names.into_iter().enumerate().step_by(label_step) {
            scale.add_tick(category_centre(index), name);
        }
        scale
    }

    /// Adds a label at `value`. On a y axis of values, it also gets a grid line.
    pub fn add_tick(&mut self, value: f64, label: String) {
        self.ticks.push(Tick { value, label });
    }

    /// Adds the ticks that divide the stretch from zero to `max` into equal parts.
    pub fn add_even_ticks(&mut self, max: f64, parts: u32, label: impl Fn(f64) -> String) {
        for part in 0..=parts {
            let value = max * f64::from(part) / f64::from(parts);
            self.add_tick(value, label(value));
        }
    }
}

/// Returns the middle of a category on a scale of [`categories`](Scale::categories).
pub fn category_centre(index: usize) -> f64 {
    index as f64 + 0.5
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        self.range.map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        // Plotters asks once for a fine mesh, which we do without, and once for the ticks.
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|tick| tick.value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.range()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.value == *value);
        tick.map(|tick| tick.label.clone()).unwrap_or_default()
    }
}

/// A pair of axes on which series can be drawn. What is drawn later lies on top.
///
/// Plotters moves any point that is outside the scales to their edge.
pub struct Graph<'a, Backend: DrawingBackend> {
    pen: &'a Pen<Backend>,
    context: ChartContext<'a, Backend, Cartesian2d<Scale, Scale>>,
}

impl<'a, Backend: DrawingBackend> Graph<'a, Backend> {
    /// Sets up a graph, and draws its mesh and labels. `x_title` may be empty.
    pub fn new(
        pen: &'a Pen<Backend>,
        frame: Frame,
        x: Scale,
        y: Scale,
        x_title: &str,
    ) -> DrawResult<Backend, Self> {
        // A scale of plotters' ends on the last pixel inside its area, hence the extra one.
        let width = frame.right + 1;
        let height = (frame.bottom - frame.top).max(0) + 1 + X_LABEL_AREA;
        let area = pen.strip(frame.top, width, height);
        let has_grid = !y.is_categorical;
        let mut context = ChartBuilder::on(&area)
            .y_label_area_size(frame.left)
            .x_label_area_size(X_LABEL_AREA)
            .build_cartesian_2d(x, y)?;

        let mut mesh = context.configure_mesh();
        mesh.disable_x_mesh()
            .bold_line_style(pen.rgb(GRID))
            .axis_style(TRANSPARENT)
            .set_all_tick_mark_size(TICK_MARK_SIZE)
            .x_label_style(pen.text_style(INK))
            .y_label_style(pen.text_style(MUTED))
            .axis_desc_style(pen.text_style(MUTED));
        if !has_grid {
            mesh.disable_y_mesh().y_label_style(pen.text_style(INK));
        }
        if !x_title.is_empty() {
            mesh.x_desc(x_title);
        }
        mesh.draw()?;
        Ok(Self { pen, context })
    }

    /// Sets up a graph whose x is the column of the window, in line with the shared time axis.
    pub fn over_time(
        pen: &'a Pen<Backend>,
        layout: Layout,
        band: Band,
        y: Scale,
    ) -> DrawResult<Backend, Self> {
        let frame = Frame {
            left: layout.left,
            right: layout.right,
            top: band.top,
            bottom: band.bottom,
        };
        Self::new(pen, frame, Scale::linear(0.0..COLUMNS.into()), y, "")
    }

    /// Returns the pen's position for a point of the graph.
    pub fn pixel(&self, coord: Coord) -> Pixel {
        let (x, y) = self.context.backend_coord(&coord);
        let (origin_x, origin_y) = self.pen.origin();
        (x - origin_x, y - origin_y)
    }

    /// Draws a line through the points.
    pub fn line(&mut self, points: Vec<Coord>, paint: Paint, width: u32) -> DrawResult<Backend> {
        let style = self.pen.rgb(paint).stroke_width(width);
        let series = LineSeries::new(self.simplify(points), style);
        self.context.draw_series(series)?;
        Ok(())
    }

    /// Draws a dashed line from one point to another.
    pub fn dashed_line(&mut self, ends: [Coord; 2], paint: Paint) -> DrawResult<Backend> {
        let style = self.pen.rgb(paint).stroke_width(1);
        let series = DashedLineSeries::new(ends, DASH_LENGTH, DASH_LENGTH, style);
        self.context.draw_series(series)?;
        Ok(())
    }

    /// Fills the area between zero and a line through the points.
    pub fn area(&mut self, points: Vec<Coord>, paint: Paint) -> DrawResult<Backend> {
        let series = AreaSeries::new(self.simplify(points), 0.0, self.pen.rgb(paint).filled());
        self.context.draw_series(series)?;
        Ok(())
    }

    /// Fills a polygon.
    pub fn polygon(&self, outline: Vec<Coord>, paint: Paint) -> DrawResult<Backend> {
        let polygon = Polygon::new(outline, self.pen.rgb(paint).filled());
        self.context.plotting_area().draw(&polygon)
    }

    /// Fills a rectangle, less `inset` pixels on every side.
    pub fn rect(&self, corners: [Coord; 2], inset: u32, paint: Paint) -> DrawResult<Backend> {
        let mut rectangle = Rectangle::new(corners, self.pen.rgb(paint).filled());
        rectangle.set_margin(inset, inset, inset, inset);
        self.context.plotting_area().draw(&rectangle)
    }

    /// Marks a point with a rectangle, whose corners are given in pixels from the point.
    pub fn mark(&self, at: Coord, corners: [Pixel; 2], paint: Paint) -> DrawResult<Backend> {
        let shape = Rectangle::new(corners, self.pen.rgb(paint).filled());
        let mark = EmptyElement::at(at) + shape;
        self.context.plotting_area().draw(&mark)
    }

    /// Marks a point with a triangle.
    pub fn triangle(&self, at: Coord, radius: i32, paint: Paint) -> DrawResult<Backend> {
        let triangle = TriangleMarker::new(at, radius, self.pen.rgb(paint).filled());
        self.context.plotting_area().draw(&triangle)
    }

    fn simplify(&self, points: Vec<Coord>) -> Vec<Coord> {
        simplify(points, |coord| self.context.backend_coord(&coord))
    }
}

/// Adds a level step to the outline of a series over time.
pub fn push_step<T>(outline: &mut Vec<Coord>, stretch: Stretch<T>, y: f64) {
    outline.push((stretch.from.into(), y));
    outline.push((stretch.to.into(), y));
}
