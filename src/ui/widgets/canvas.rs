//! Canvases for the charts to draw on, and the position of the pointer over one.

use gloo::utils::window;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};
use yew::prelude::*;

use super::Size;
use crate::charts::{Pen, Theme};

/// Browsers refuse a canvas with many more rows of pixels than this.
const MAX_CANVAS_HEIGHT: f64 = 16_000.0;
/// The CSS zoom is measured from widths, and is rounded to one part in this many.
const ZOOM_STEPS: f64 = 20.0;

/// The position of the pointer in CSS pixels, before a presentation's zoom.
#[derive(Clone, Copy, PartialEq)]
pub struct Pointer {
    /// The distance from the canvas's left edge.
    pub x: f64,
    /// The distance from the canvas's top edge.
    pub y: f64,
    pub window_x: i32,
    pub window_y: i32,
}

impl Pointer {
    pub fn from_event(event: &MouseEvent, canvas: &NodeRef) -> Option<Self> {
        let canvas: HtmlCanvasElement = canvas.cast()?;
        let bounds = canvas.get_bounding_client_rect();
        let zoom = css_zoom(&canvas)?;
        let client_x = f64::from(event.client_x());
        let client_y = f64::from(event.client_y());
        Some(Self {
            x: (client_x - bounds.left()) / zoom,
            y: (client_y - bounds.top()) / zoom,
            window_x: (client_x / zoom) as i32,
            window_y: (client_y / zoom) as i32,
        })
    }
}

/// Measures how much the presentation mode has enlarged the element around a canvas.
fn css_zoom(canvas: &HtmlCanvasElement) -> Option<f64> {
    let parent = canvas.parent_element()?;
    let width_on_screen = parent.get_bounding_client_rect().width();
    let zoom = width_on_screen / f64::from(parent.client_width().max(1));
    Some(((zoom * ZOOM_STEPS).round() / ZOOM_STEPS).max(1.0))
}

/// Clears a canvas on the page, and returns a pen that draws at the screen's full resolution.
pub fn screen_pen(canvas: &NodeRef, size: Size, theme: Theme) -> Option<Pen<CanvasBackend>> {
    let canvas: HtmlCanvasElement = canvas.cast()?;
    let ideal_ratio = window().device_pixel_ratio() * css_zoom(&canvas)?;
    let max_ratio = MAX_CANVAS_HEIGHT / f64::from(size.height);
    pen(canvas, size, ideal_ratio.min(max_ratio).max(1.0), theme)
}

/// Clears and sizes a canvas, and returns a pen for it. The pen's unit is one CSS pixel, which is
/// `pixel_ratio` of the canvas's own.
pub fn pen(
    canvas: HtmlCanvasElement,
    Size { width, height }: Size,
    pixel_ratio: f64,
    theme: Theme,
) -> Option<Pen<CanvasBackend>> {
    canvas.set_width((f64::from(width) * pixel_ratio).round() as u32);
    canvas.set_height((f64::from(height) * pixel_ratio).round() as u32);
    let style = format!("width:{width}px;height:{height}px");
    canvas.style().set_css_text(&style);

    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.scale(pixel_ratio, pixel_ratio).ok()?;
    Some(Pen::new(CanvasBackend::with_canvas_object(canvas)?, theme))
}
