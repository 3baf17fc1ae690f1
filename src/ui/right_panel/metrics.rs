//! The Metrics tab: the answer to a request for `/metrics/snapshot` made at the playhead.

use yew::prelude::*;

use crate::ui::widgets::Shared;
use crate::views::frame::Frame;

#[derive(Properties, PartialEq)]
pub struct MetricsProps {
    pub frame: Option<Shared<Frame>>,
}

#[component]
pub fn Metrics(MetricsProps { frame }: &MetricsProps) -> Html {
    let Some(metrics) = frame.as_ref().and_then(|frame| frame.metrics.as_ref()) else {
        return Html::default();
    };
    let verdict_class = if metrics.has_failed { "error" } else { "muted" };
    html! {
        <div class="scroll details metrics" role="tabpanel" tabindex="0">
            <p>
                <code>{ "/metrics/snapshot" }</code>{ " of " }
                <strong>{ &metrics.process }</strong>
            </p>
            <p class={verdict_class}>{ &metrics.verdict }</p>
            <dl>
                for (key, value) in &metrics.rows {
                    <div><dt>{ key }</dt><dd>{ value }</dd></div>
                }
            </dl>
        </div>
    }
}
