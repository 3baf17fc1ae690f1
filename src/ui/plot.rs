//! One plot on a canvas. The playhead, the drag and the tooltip lie over it, so moving them draws nothing.

use super::widgets::{Shared, swatch, use_dispatch};
use crate::analysis::plots::PlotData;
use crate::charts::{Chart, Layout, Pen, Theme};
use crate::engine::Moment;
use crate::scenario::Plot;
use crate::units::Time;
use crate::views::Action;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};
use yew::prelude::*;

/// A press that moves less than this is a click.
const DRAG_PIXELS: f64 = 5.0;
/// Browsers refuse a canvas much taller than this.
const TALLEST_CANVAS: f64 = 16_000.0;

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub plot: Plot,
    pub data: Shared<PlotData>,
    pub layout: Layout,
    pub height: i32,
    pub time: Time,
    pub highlight: Option<String>,
    pub peer: Option<Shared<PlotData>>,
}

impl Props {
    fn chart(&self) -> Chart<'_> {
        Chart {
            plot: self.plot,
            data: &self.data,
            layout: self.layout,
            height: self.height,
            highlight: self.highlight.as_deref(),
            peer: self.peer.as_deref(),
        }
    }

    /// A drag zooms. A click seeks, or on a row's label selects.
    fn action(&self, pressed_at: f64, Pointer { x, y, .. }: Pointer) -> Vec<Action> {
        let time_at = |x| self.layout.time_at(x, &self.data);
        if (x - pressed_at).abs() >= DRAG_PIXELS {
            Some((time_at(x.min(pressed_at)), time_at(x.max(pressed_at))))
                .filter(|(from, to)| from < to)
                .map(|window| Action::Zoom(Some(window)))
                .into_iter()
                .collect()
        } else if (self.layout.left..=self.layout.right).contains(&(x as i32)) {
            vec![Action::Seek(Moment::after(time_at(x)))]
        } else {
            let reading = self.chart().read(x, y).unwrap_or_default();
            let seek = reading.selects_at.map(|at| Action::Seek(Moment::after(at)));
            seek.into_iter()
                .chain(reading.selects.map(|path| Action::Select(Some(path))))
                .collect()
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Pointer {
    x: f64,
    pub y: f64,
    /// In the window, for the tooltip.
    client: (i32, i32),
}

pub fn pointer_of(event: &MouseEvent, canvas: &NodeRef) -> Option<Pointer> {
    let (bounds, zoom) = (
        canvas
            .cast::<HtmlCanvasElement>()?
            .get_bounding_client_rect(),
        zoom_at(canvas)?,
    );
    let [x, y] = [event.client_x(), event.client_y()].map(f64::from);
    let client = ((x / zoom) as i32, (y / zoom) as i32);
    Some(Pointer {
        x: (x - bounds.left()) / zoom,
        y: (y - bounds.top()) / zoom,
        client,
    })
}

/// How much the presentation mode has enlarged what is around the canvas, to a twentieth.
fn zoom_at(canvas: &NodeRef) -> Option<f64> {
    let holder = canvas.cast::<HtmlCanvasElement>()?.parent_element()?;
    let zoom = holder.get_bounding_client_rect().width() / f64::from(holder.client_width().max(1));
    Some(((zoom * 20.0).round() / 20.0).max(1.0))
}

/// Clears the canvas, and scales it so that one unit is one CSS pixel.
pub fn prepare(
    canvas: &NodeRef,
    width: i32,
    height: i32,
    theme: Theme,
) -> Option<Pen<CanvasBackend>> {
    pen_for(
        canvas.cast()?,
        (width, height),
        (gloo::utils::window().device_pixel_ratio() * zoom_at(canvas)?)
            .min(TALLEST_CANVAS / f64::from(height))
            .max(1.0),
        theme,
    )
}

pub fn pen_for(
    canvas: HtmlCanvasElement,
    (width, height): (i32, i32),
    ratio: f64,
    theme: Theme,
) -> Option<Pen<CanvasBackend>> {
    canvas.set_width((f64::from(width) * ratio).round() as u32);
    canvas.set_height((f64::from(height) * ratio).round() as u32);
    canvas
        .style()
        .set_css_text(&format!("width:{width}px;height:{height}px"));
    canvas
        .get_context("2d")
        .ok()??
        .unchecked_into::<CanvasRenderingContext2d>()
        .scale(ratio, ratio)
        .ok()?;
    Some(Pen::new(CanvasBackend::with_canvas_object(canvas)?, theme))
}

#[component]
pub fn PlotView(props: &Props) -> Html {
    let (dispatch, canvas) = (use_dispatch(), use_node_ref());
    let (pointer, pressed_at) = (
        use_state_eq(|| None::<Pointer>),
        use_state_eq(|| None::<f64>),
    );
    let node = canvas.clone();
    let theme = super::widgets::use_theme();
    use_effect_with(
        (
            Props {
                time: Time::ZERO,
                ..props.clone()
            },
            theme,
        ),
        move |(props, theme)| {
            prepare(&node, props.layout.width, props.height, *theme)
                .and_then(|area| props.chart().draw(&area).ok());
        },
    );
    let (node, press) = (canvas.clone(), pressed_at.setter());
    let onpointerdown = move |event: PointerEvent| {
        let _ = node
            .cast::<HtmlCanvasElement>()
            .map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
        press.set(
            pointer_of(&event, &node)
                .filter(|_| event.button() == 0)
                .map(|pointer| pointer.x),
        );
    };
    let (node, hover) = (canvas.clone(), pointer.setter());
    let onpointermove = move |event: PointerEvent| hover.set(pointer_of(&event, &node));
    let (node, press, own) = (canvas.clone(), pressed_at.clone(), props.clone());
    let onpointerup = move |event: PointerEvent| {
        let action = press
            .zip(pointer_of(&event, &node))
            .map(|(from, to)| own.action(from, to));
        press.set(None);
        action
            .into_iter()
            .flatten()
            .for_each(|action| dispatch.send(action));
    };
    let (hover, press) = (pointer.setter(), pressed_at.setter());
    let onpointerleave = move |_| {
        hover.set(None);
        press.set(None);
    };
    let within = |x: f64| x.clamp(props.layout.left.into(), props.layout.right.into());
    html! {
        <div class="plot" style={format!("height:{}px", props.height)}>
            <canvas ref={canvas} role="img" aria-label={format!("Plot of {}", props.plot.name())} {onpointerdown} {onpointermove} {onpointerup} {onpointerleave} />
            if let Some(x) = props.layout.x_of(props.time, &props.data) {
                <div class="playhead" style={format!("left:{x:.1}px")} />
            }
            if let Some(pointer) = *pointer {
                if let Some(from) = pressed_at.filter(|from| (from - pointer.x).abs() >= DRAG_PIXELS) {
                    <div class="drag" style={format!("left:{}px;width:{}px", within(from.min(pointer.x)), (within(from) - within(pointer.x)).abs())} />
                } else {
                    <div class="crosshair" style={format!("left:{}px", within(pointer.x))} />
                    { tooltip(props, pointer) }
                }
            }
        </div>
    }
}

fn tooltip(props: &Props, Pointer { x, y, client }: Pointer) -> Option<Html> {
    let reading = props.chart().read(x, y)?;
    let side = if x > f64::from(props.layout.width) / 2.0 {
        "to-left"
    } else {
        "to-right"
    };
    let time = props
        .layout
        .time_at(x, &props.data)
        .clock(props.layout.ticks(&props.data).1 + 1);
    Some(html! {
        <div class={classes!("tooltip", side)} role="tooltip" style={format!("left:{}px;top:{}px", client.0, client.1)}>
            <strong>{ reading.title }<span>{ time }</span></strong>
            for (colour, line) in reading.lines {
                <div>{ colour.map(swatch) }{ line }</div>
            }
        </div>
    })
}
