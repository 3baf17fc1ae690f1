//! The sequence diagram of messages. Clicking an arrow moves the playhead to its message.

use yew::prelude::*;

use crate::analysis::timeline::sequence::Sequence;
use crate::charts::{Layout, SequenceChart};
use crate::ui::widgets::canvas::{Pointer, screen_pen};
use crate::ui::widgets::{Size, use_dispatch, use_theme};
use crate::views::PlaybackAction;

#[derive(Clone, Properties, PartialEq)]
pub struct SequenceViewProps {
    pub sequence: Sequence,
    pub layout: Layout,
    pub height: i32,
}

impl SequenceViewProps {
    fn chart(&self) -> SequenceChart<'_> {
        SequenceChart {
            sequence: &self.sequence,
            layout: self.layout,
            height: self.height,
        }
    }
}

#[component]
pub fn SequenceView(props: &SequenceViewProps) -> Html {
    let dispatch = use_dispatch();
    let canvas = use_node_ref();
    let theme = use_theme();
    use_effect_with((props.clone(), theme), {
        let canvas = canvas.clone();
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

    let onclick = {
        let canvas = canvas.clone();
        let props = props.clone();
        move |event: MouseEvent| {
            if let Some(pointer) = Pointer::from_event(&event, &canvas)
                && let Some(arrow) = props.chart().arrow_at(pointer.y)
            {
                dispatch.send(PlaybackAction::Seek(arrow.moment));
            }
        }
    };
    html! {
        <canvas ref={canvas} class="sequence" role="img" aria-label="Plot of sequence" {onclick} />
    }
}
