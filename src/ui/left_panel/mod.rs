//! The panel on the left, which shows the open scenario in one of three ways.
//!
//! - The Story tab, [`StoryTab`], is the guided tour, with its questions and [`checks`]. On a
//!   first visit it holds the [`Welcome`].
//! - The Build tab, [`Build`], is the forms. [`crate::views::forms`] describes them, and [`field`]
//!   draws each setting.
//! - The Code tab, [`CodeTab`], is the text itself or one [`script`], in a [`text_editor`].
//!
//! The text is the only source of truth. No field keeps a value of its own: each keystroke is sent
//! as an edit, and the field is drawn again from the new text. An input loses the focus if Yew
//! rebuilds it, so whatever comes and goes beside one is keyed or has an element of its own.

mod build;
mod checks;
mod code;
mod field;
mod key_menu;
mod long_text;
mod rows;
mod script;
mod story;
mod text_editor;
mod welcome;

pub use build::{Build, items_view};
pub use code::CodeTab;
pub use story::StoryTab;
pub use welcome::Welcome;

use yew::prelude::*;

use super::widgets::{Dispatch, Icon, Splitter, tab};
use crate::scenario::Path;
use crate::views::{LayoutAction, LeftTab, Panel};

/// Draws the panel's tabs, with `content` under them.
pub fn view(selected: LeftTab, size: Option<i32>, content: Html, dispatch: &Dispatch) -> Html {
    let tab_for = |label, target| {
        let onclick = dispatch.on(LayoutAction::ShowLeft(target));
        tab(label, target == selected, onclick)
    };
    html! {
        <aside class="panel left" aria-label="Scenario">
            <div class="panel-head">
                <div class="segments" role="tablist">
                    { tab_for("Story", LeftTab::Story) }
                    { tab_for("Build", LeftTab::Build) }
                    { tab_for("Code", LeftTab::Code) }
                </div>
                { Icon::FoldLeft.button("Fold this panel away", dispatch.on(LayoutAction::SetOpen(Panel::Left, false))) }
            </div>
            { content }
            <Splitter panel={Panel::Left} {size} />
        </aside>
    }
}

/// Returns the id of the Build tab's element for an entry or a field, for scrolling to it.
fn anchor_id(path: &Path) -> String {
    format!("at {path}")
}
