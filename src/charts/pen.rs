//! The few strokes that the plots are made of, in pixels and in a theme's colours.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::drawing::{DrawingArea, DrawingAreaErrorKind, IntoDrawingArea};
use plotters::element::{PathElement, Polygon, Rectangle};
use plotters::prelude::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, IntoFont, RGBColor, TextStyle};

use super::labels::{elide_middle, letters_within};
use super::palette::{Paint, Theme};

const FONT: &str = "Inter, system-ui, sans-serif";
const FONT_SIZE: f64 = 11.0;
/// The SVG back end divides every font size by this, and the canvas back end does not.
const SVG_FONT_DIVISOR: f64 = 1.24;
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
    font_size: f64,
}

impl<'a> Pen<SVGBackend<'a>> {
    /// Returns a pen that writes an SVG document in the light theme. The document is complete once
    /// the pen is dropped.
    pub(super) fn for_svg(svg: &'a mut String, width: i32, height: i32) -> Self {
        let backend = SVGBackend::with_string(svg, (width as u32, height as u32));
        Self {
            font_size: FONT_SIZE * SVG_FONT_DIVISOR,
            ..Self::new(backend, Theme::Light)
        }
    }
}

impl<Backend: DrawingBackend> Pen<Backend> {
    /// Returns a pen for the whole of a back end's surface.
    pub fn new(backend: Backend, theme: Theme) -> Self {
        Self {
            area: backend.into_drawing_area(),
            theme,
            font_size: FONT_SIZE,
        }
    }

    /// Returns a pen for the part of the surface from `top` down, with its origin there.
    pub(super) fn below(&self, top: i32) -> Self {
        Self {
            area: self.area.margin(top, 0, 0, 0),
            ..*self
        }
    }

    /// Returns an area for plotters to lay a chart out in. It starts at the left edge.
    ///
    /// Its size has to be given, because a canvas reports its own in device pixels.
    pub(super) fn strip(&self, top: i32, width: i32, height: i32) -> DrawingArea<Backend, Shift> {
        self.area.clone().shrink((0, top), (width, height))
    }

    /// Returns where the pen's origin is on its back end.
    pub(super) fn origin(&self) -> Pixel {
        self.area.get_base_pixel()
    }

    /// Returns a paint's colour in the pen's theme.
    pub(super) fn rgb(&self, paint: Paint) -> RGBColor {
        paint.rgb(self.theme)
    }

    /// Returns the one font of the plots, in a colour.
    pub(super) fn text_style(&self, paint: Paint) -> TextStyle<'static> {
        (FONT, self.font_size).into_font().color(&self.rgb(paint))
    }

    /// Fills a rectangle.
    pub(super) fn rect(&self, x: Range<i32>, y: Range<i32>, paint: Paint) -> DrawResult<Backend> {
        let corners = [(x.start, y.start), (x.end, y.end)];
        let style = self.rgb(paint).filled();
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
        let style = self.rgb(paint).stroke_width(width);
        self.area.draw(&PathElement::new(points, style))
    }

    /// Fills a polygon.
    pub(super) fn polygon(&self, points: Vec<Pixel>, paint: Paint) -> DrawResult<Backend> {
        let style = self.rgb(paint).filled();
        let points = simplify(points, |pixel| pixel);
        self.area.draw(&Polygon::new(points, style))
    }

    /// Writes one line of text, centred vertically on `at`.
    pub(super) fn text(
        &self,
        text: &str,
        at: Pixel,
        anchor: HPos,
        paint: Paint,
    ) -> DrawResult<Backend> {
        let style = self.text_style(paint).pos(Pos::new(anchor, VPos::Center));
        self.area.draw_text(text, &style, at)
    }

    /// Writes a name that ends at `at`, shortened to fit the room on its left.
    pub(super) fn label(&self, name: &str, at: Pixel, paint: Paint) -> DrawResult<Backend> {
        let (x, _) = at;
        let name = elide_middle(name, letters_within(x - EDGE_CLEARANCE));
        self.text(&name, at, HPos::Right, paint)
    }
}

/// Drops points that repeat a pixel or lie in the middle of a level run, which keeps an SVG small.
pub fn simplify<Point: Copy>(points: Vec<Point>, pixel_of: impl Fn(Point) -> Pixel) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    for point in points {
        if let [.., before, last] = kept[..] {
            let [before, last, next] = [before, last, point].map(&pixel_of);
            if last == next || is_level_run(before, last, next) {
                kept.pop();
            }
        }
        kept.push(point);
    }
    kept
}

/// Returns whether three points lie on one horizontal line, from left to right.
fn is_level_run((x0, y0): Pixel, (x1, y1): Pixel, (x2, y2): Pixel) -> bool {
    y0 == y1 && y1 == y2 && x0 <= x1 && x1 <= x2
}
