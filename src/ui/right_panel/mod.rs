//! The panel on the right, which says what is happening at the playhead.
//!
//! - The Inspect tab has the [`Inspector`], which describes the selection. For the allocator that
//!   includes its last [`allocation`], and for waiting work its [`waits`]. Under it are the run's
//!   [`findings()`]. Both can show [`remedies`].
//! - The [`Log`] tab has the latest events in words, or one process's own log.
//! - The [`Metrics`] tab has what `/metrics/snapshot` would answer.
//!
//! The worker puts all but the findings into the [`Frame`](crate::views::frame::Frame), already in
//! words, and fills in only what the open tab needs. So just after a change of tab, the frame on
//! hand lacks that tab's part, and each component must be able to draw without it.

mod allocation;
mod findings;
mod inspector;
mod log;
mod metrics;
mod remedies;
mod waits;

pub use findings::findings;
pub use inspector::Inspector;
pub use log::Log;
pub use metrics::Metrics;

use yew::prelude::*;

use super::widgets::{Dispatch, Icon, Splitter, muted, tab};
use crate::units::text::grouped;
use crate::views::{LayoutAction, Panel, RightTab};

/// Draws the panel's tabs, with `content` under them.
pub fn view(selected: RightTab, size: Option<i32>, content: Html, dispatch: &Dispatch) -> Html {
    let tab_for = |label, target| {
        let onclick = dispatch.on(LayoutAction::ShowRight(target));
        tab(label, target == selected, onclick)
    };
    html! {
        <aside class="panel right" aria-label="Inspector">
            <div class="panel-head">
                <div class="segments" role="tablist">
                    { tab_for("Inspect", RightTab::Inspect) }
                    { tab_for("Log", RightTab::Log) }
                    { tab_for("Metrics", RightTab::Metrics) }
                </div>
                { Icon::FoldRight.button("Fold the inspector away", dispatch.on(LayoutAction::SetOpen(Panel::Right, false))) }
            </div>
            { content }
            <Splitter panel={Panel::Right} {size} />
        </aside>
    }
}

/// Says how many rows were left off the end of a list, if any were.
fn rows_left_out(count: usize) -> Html {
    if count == 0 {
        return Html::default();
    }
    muted(&format!("and {} more", grouped(count)))
}
