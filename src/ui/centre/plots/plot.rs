//! One plot against time, on a canvas.
//!
//! The playhead, the crosshair, the dragged range and the tooltip are elements that lie over the
//! canvas, so moving them redraws nothing.

use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use crate::analysis::plots::PlotData;
use crate::charts::{Chart, Layout};
use crate::engine::Moment;
use crate::scenario::Plot;
use crate::ui::widgets::canvas::{Pointer, screen_pen};
use crate::ui::widgets::{Dispatch, Shared, Size, swatch, use_dispatch, use_theme};
use crate::units::Time;
use crate::views::{Action, PlaybackAction};

/// A press that moves fewer pixels than this is a click.
const MIN_DRAG_DISTANCE: f64 = 5.0;
/// This is the value of `MouseEvent::button` for the main button, usually the left.
const MAIN_BUTTON: i16 = 0;

#[derive(Clone, Properties, PartialEq)]
pub struct PlotViewProps {
    pub plot: Plot,
    pub data: Shared<PlotData>,
    pub layout: Layout,
    pub height: i32,
    /// The time of the playhead.
    pub time: Time,
    /// The name of the selected framework.
    pub highlight: Option<String>,
    /// The data of the run beside this one in a comparison.
    pub peer: Option<Shared<PlotData>>,
}

impl PlotViewProps {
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

    fn time_at(&self, x: f64) -> Time {
        self.layout.time_at(x, &self.data)
    }
}

#[component]
pub fn PlotView(props: &PlotViewProps) -> Html {
    let tracker = PointerTracker {
        canvas: use_node_ref(),
        pointer: use_state_eq(|| None),
        pressed_x: use_state_eq(|| None),
    };
    let dispatch = use_dispatch();
    let theme = use_theme();

    // The playhead's time is left out, so that playing does not redraw the canvas.
    let drawn = PlotViewProps {
        time: Time::ZERO,
        ..props.clone()
    };
    use_effect_with((drawn, theme), {
        let canvas = tracker.canvas.clone();
        move |(props, theme)| {
            let size = Size {
                width: props.layout.width,
                height: props.height,
            };
            if let Some(pen) = screen_pen(&canvas, size, *theme) {
                props.chart().draw(&pen).ok();
            }
        }
    });

    html! {
        <div class="plot" style={format!("height:{}px", props.height)}>
            <canvas
                ref={tracker.canvas.clone()}
                role="img"
                aria-label={format!("Plot of {}", props.plot.name())}
                onpointerdown={tracker.on_press()}
                onpointermove={tracker.on_move()}
                onpointerup={tracker.on_release(props.clone(), dispatch)}
                onpointerleave={tracker.on_leave()}
            />
            if let Some(x) = props.layout.x_of(props.time, &props.data) {
                <div class="playhead" style={format!("left:{x:.1}px")} />
            }
            if let Some(pointer) = *tracker.pointer {
                { pointer_overlay(props, pointer, *tracker.pressed_x) }
            }
        </div>
    }
}

/// The state of the pointer over the canvas, and the handlers that keep it.
#[derive(Clone)]
struct PointerTracker {
    canvas: NodeRef,
    pointer: UseStateHandle<Option<Pointer>>,
    /// Where the main button went down, for as long as it is held.
    pressed_x: UseStateHandle<Option<f64>>,
}

impl PointerTracker {
    fn on_press(&self) -> Callback<PointerEvent> {
        let this = self.clone();
        Callback::from(move |event: PointerEvent| {
            // A drag goes on when the pointer leaves the canvas.
            if let Some(canvas) = this.canvas.cast::<HtmlCanvasElement>() {
                canvas.set_pointer_capture(event.pointer_id()).ok();
            }
            let pressed_x = match Pointer::from_event(&event, &this.canvas) {
                Some(pointer) if event.button() == MAIN_BUTTON => Some(pointer.x),
                _ => None,
            };
            this.pressed_x.set(pressed_x);
        })
    }

    fn on_move(&self) -> Callback<PointerEvent> {
        let this = self.clone();
        Callback::from(move |event: PointerEvent| {
            this.pointer.set(Pointer::from_event(&event, &this.canvas));
        })
    }

    fn on_release(&self, props: PlotViewProps, dispatch: Dispatch) -> Callback<PointerEvent> {
        let this = self.clone();
        Callback::from(move |event: PointerEvent| {
            let pressed_x = *this.pressed_x;
            let released = Pointer::from_event(&event, &this.canvas);
            this.pressed_x.set(None);
            let (Some(pressed_x), Some(released)) = (pressed_x, released) else {
                return;
            };
            if is_drag(pressed_x, released.x) {
                zoom_between(pressed_x, released.x, &props, &dispatch);
            } else {
                click(released, &props, &dispatch);
            }
        })
    }

    fn on_leave(&self) -> Callback<PointerEvent> {
        let this = self.clone();
        Callback::from(move |_| {
            this.pointer.set(None);
            this.pressed_x.set(None);
        })
    }
}

fn is_drag(start_x: f64, end_x: f64) -> bool {
    (end_x - start_x).abs() >= MIN_DRAG_DISTANCE
}

fn zoom_between(start_x: f64, end_x: f64, props: &PlotViewProps, dispatch: &Dispatch) {
    let from = props.time_at(start_x.min(end_x));
    let to = props.time_at(start_x.max(end_x));
    if from < to {
        dispatch.send(PlaybackAction::Zoom(Some((from, to))));
    }
}

/// A click inside the plot seeks. A click on a row's label selects what the row is about, at a
/// time when that exists.
fn click(pointer: Pointer, props: &PlotViewProps, dispatch: &Dispatch) {
    let seek = |time| dispatch.send(PlaybackAction::Seek(Moment::after(time)));
    if (props.layout.left..=props.layout.right).contains(&(pointer.x as i32)) {
        seek(props.time_at(pointer.x));
        return;
    }
    let Some(tooltip) = props.chart().tooltip(pointer.x, pointer.y) else {
        return;
    };
    if let Some(time) = tooltip.selects_at {
        seek(time);
    }
    if let Some(path) = tooltip.selects {
        dispatch.send(Action::Select(Some(path.into())));
    }
}

/// Draws the range being dragged, or else the crosshair and the tooltip.
fn pointer_overlay(props: &PlotViewProps, pointer: Pointer, pressed_x: Option<f64>) -> Html {
    let within_plot = |x: f64| x.clamp(props.layout.left.into(), props.layout.right.into());
    let x = within_plot(pointer.x);
    if let Some(pressed_x) = pressed_x
        && is_drag(pressed_x, pointer.x)
    {
        let start = within_plot(pressed_x);
        let style = format!("left:{}px;width:{}px", start.min(x), (start - x).abs());
        return html! { <div class="drag" {style} /> };
    }
    html! {
        <>
            <div class="crosshair" style={format!("left:{x}px")} />
            { tooltip(props, pointer) }
        </>
    }
}

fn tooltip(props: &PlotViewProps, pointer: Pointer) -> Html {
    let Some(tooltip) = props.chart().tooltip(pointer.x, pointer.y) else {
        return Html::default();
    };
    let side = if pointer.x > f64::from(props.layout.width) / 2.0 {
        "to-left"
    } else {
        "to-right"
    };
    let style = format!("left:{}px;top:{}px", pointer.window_x, pointer.window_y);
    // The time has one more decimal than the axis shows.
    let axis_decimals = props.layout.axis_decimals(&props.data);
    let time = props.time_at(pointer.x).clock(axis_decimals + 1);
    html! {
        <div class={classes!("tooltip", side)} role="tooltip" {style}>
            <strong>{ tooltip.title }<span>{ time }</span></strong>
            for line in tooltip.lines {
                <div>{ line.colour.map(swatch) }{ line.text }</div>
            }
        </div>
    }
}
