//! `/metrics/snapshot`, asked at the playhead.

use yew::prelude::*;

use super::inspector::Props;

#[component]
pub fn Metrics(Props { frame }: &Props) -> Html {
    let Some(snapshot) = frame.as_ref().and_then(|frame| frame.snapshot.as_ref()) else {
        return Html::default();
    };
    html! {
        <div class="scroll details metrics" role="tabpanel" tabindex="0">
            <p><code>{ "/metrics/snapshot" }</code>{ " of " }<strong>{ &snapshot.of }</strong></p>
            <p class={if snapshot.has_failed { "error" } else { "muted" }}>{ &snapshot.verdict }</p>
            <dl>
                for (key, value) in &snapshot.rows {
                    <div><dt>{ key }</dt><dd>{ value }</dd></div>
                }
            </dl>
        </div>
    }
}
