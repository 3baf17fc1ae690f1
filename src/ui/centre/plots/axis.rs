//! The time axis that the plots share.

use yew::prelude::*;

use crate::analysis::plots::PlotData;
use crate::charts::{AXIS_HEIGHT, Layout, draw_axis};
use crate::ui::widgets::canvas::screen_pen;
use crate::ui::widgets::{Shared, Size, use_theme};

#[derive(Clone, Properties, PartialEq)]
pub struct AxisProps {
    pub data: Shared<PlotData>,
    pub layout: Layout,
}

#[component]
pub fn Axis(props: &AxisProps) -> Html {
    let canvas = use_node_ref();
    let theme = use_theme();
    use_effect_with((props.clone(), theme), {
        let canvas = canvas.clone();
        move |(props, theme)| {
            let size = Size {
                width: props.layout.width,
                height: AXIS_HEIGHT,
            };
            if let Some(pen) = screen_pen(&canvas, size, *theme) {
                draw_axis(&pen, props.layout, &props.data).ok();
            }
        }
    });
    let from = props.data.from.clock(1);
    let to = props.data.to.clock(1);
    let label = format!("Time axis from {from} to {to}");
    html! { <canvas ref={canvas} role="img" aria-label={label} /> }
}
