//! The few strokes that the plots are made of, in pixels and in a theme's colours.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::drawing::{DrawingArea, DrawingAreaErrorKind, IntoDrawingArea};
use plotters::element::{PathElement, Polygon, Rectangle};
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, IntoFont};

use super::labels::{elide_middle, elide_start, letters_within};
use super::palette::{MUTED, Paint, Theme};

const FONT: &str = "Inter, system-ui, sans-serif";
const FONT_SIZE: f64 = 11.0;
/// A name that is shortened to fit stays this far from the edge of the drawing.
const EDGE_CLEARANCE: i32 = 4;

/// The result of drawing on a back end.
pub type DrawResult<Backend, T = ()> =
    Result<T, DrawingAreaErrorKind<<Backend as DrawingBackend>::ErrorType>>;

/// A position as plotters takes it: x, and then y.
pub type Pixel = (i32, i32);

/// Somewhere to draw, and the theme to draw in.
pub struct Pen<Backend: DrawingBackend> {
    area: DrawingArea<Backend, Shift>,
    theme: Theme,
}

impl<Backend: DrawingBackend> Pen<Backend> {
    /// Returns a pen for the whole of a back end's surface.
    pub fn new(backend: Backend, theme: Theme) -> Self {
        Self {
            area: backend.into_drawing_area(),
            theme,
        }
    }

    /// Returns a pen for the part of the surface from `top` down, with its origin there.
    pub(super) fn below(&self, top: i32) -> Self {
        Self {
            area: self.area.margin(top, 0, 0, 0),
            theme: self.theme,
        }
    }

    /// Fills a rectangle.
    pub(super) fn rect(&self, x: Range<i32>, y: Range<i32>, paint: Paint) -> DrawResult<Backend> {
        let corners = [(x.start, y.start), (x.end, y.end)];
        let style = paint.rgb(self.theme).filled();
        self.area.draw(&Rectangle::new(corners, style))
    }

    /// Fills rectangles that are given from left to right. Those that touch are drawn as one.
    pub(super) fn merged_rects(
        &self,
        spans: Vec<Range<i32>>,
        y: Range<i32>,
        paint: Paint,
    ) -> DrawResult<Backend> {
        let mut merged: Vec<Range<i32>> = Vec::new();
        for span in spans {
            match merged.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => merged.push(span),
            }
        }
        for span in merged {
            self.rect(span, y.clone(), paint)?;
        }
        Ok(())
    }

    /// Draws a sharp horizontal line, one pixel thick.
    pub(super) fn horizontal(&self, x: Range<i32>, y: i32, paint: Paint) -> DrawResult<Backend> {
        self.rect(x, y..y + 1, paint)
    }

    /// Draws a sharp vertical line, one pixel thick.
    pub(super) fn vertical(&self, x: i32, y: Range<i32>, paint: Paint) -> DrawResult<Backend> {
        self.rect(x..x + 1, y, paint)
    }

    /// Draws a line through the points.
    pub(super) fn line(&self, points: Vec<Pixel>, paint: Paint, width: u32) -> DrawResult<Backend> {
        let style = paint.rgb(self.theme).stroke_width(width);
        self.area.draw(&PathElement::new(simplify(points), style))
    }

    /// Fills a polygon.
    pub(super) fn polygon(&self, points: Vec<Pixel>, paint: Paint) -> DrawResult<Backend> {
        let style = paint.rgb(self.theme).filled();
        self.area.draw(&Polygon::new(simplify(points), style))
    }

    /// Writes one line of text, centred vertically on `at`.
    pub(super) fn text(
        &self,
        text: &str,
        at: Pixel,
        anchor: HPos,
        paint: Paint,
    ) -> DrawResult<Backend> {
        let font = (FONT, FONT_SIZE).into_font();
        let style = font.color(&paint.rgb(self.theme));
        let style = style.pos(Pos::new(anchor, VPos::Center));
        self.area.draw_text(text, &style, at)
    }

    /// Writes a name that ends at `at`, shortened to fit the room on its left.
    pub(super) fn label(&self, name: &str, at: Pixel, paint: Paint) -> DrawResult<Backend> {
        let (x, _) = at;
        let name = elide_middle(name, letters_within(x - EDGE_CLEARANCE));
        self.text(&name, at, HPos::Right, paint)
    }

    /// Writes a line's name after a dab of its colour, shortened to fit the room on its right.
    pub(super) fn line_key(&self, name: &str, (x, y): Pixel, paint: Paint) -> DrawResult<Backend> {
        self.rect(x..x + 3, y - 4..y + 4, paint)?;
        let (width, _) = self.area.dim_in_pixel();
        let name = elide_start(name, width as i32 - x - EDGE_CLEARANCE);
        self.text(&name, (x + 6, y), HPos::Left, MUTED)
    }
}

/// Drops repeated points, and points in the middle of a level run, which keeps an SVG small.
fn simplify(points: Vec<Pixel>) -> Vec<Pixel> {
    let mut kept: Vec<Pixel> = Vec::new();
    for point in points {
        if let [.., before, last] = kept[..]
            && (last == point || is_level_run(before, last, point))
        {
            kept.pop();
        }
        kept.push(point);
    }
    kept
}

/// Returns whether three points lie on one horizontal line, from left to right.
fn is_level_run((x0, y0): Pixel, (x1, y1): Pixel, (x2, y2): Pixel) -> bool {
    y0 == y1 && y1 == y2 && x0 <= x1 && x1 <= x2
}
