//! What a first visit shows in place of a story: what Offerlab is, and three ways on.

use yew::prelude::*;

use crate::scenario::gallery;
use crate::ui::browser::storage::{self, Shelf};
use crate::ui::widgets::{link_button, use_dispatch};
use crate::views::{Action, Dialog, LayoutAction};

#[component]
pub fn Welcome() -> Html {
    let dispatch = use_dispatch();
    let show = |dialog| dispatch.on(LayoutAction::ShowDialog(dialog));
    let lessons = gallery::listings();
    let unfinished = lessons
        .iter()
        .find(|lesson| !storage::has_finished_lesson(lesson.name));
    let next = unfinished.unwrap_or(&lessons[0]);
    let learn = match next.number {
        1 => "Start the course, from one offer to five real incidents.".to_owned(),
        number => format!("Go on with lesson {number}, “{}”.", next.title),
    };
    let ways = [
        (
            "Learn",
            learn.as_str(),
            dispatch.on(Action::OpenText(next.text.to_owned())),
        ),
        (
            "Build",
            "Draw a cluster of your own, and then break it.",
            show(Dialog::NewCluster),
        ),
        (
            "Import",
            "Bring the state of a real cluster. Nothing is uploaded.",
            show(Dialog::Import),
        ),
    ];
    let has_recent_work = storage::scenarios_on(Shelf::Recent).is_ok_and(|kept| !kept.is_empty());
    html! {
        <div class="scroll welcome" role="tabpanel">
            <h2>{ "Offerlab shows how Mesos shares out a cluster, one offer at a time." }</h2>
            <div class="ways">
                for (title, description, onclick) in ways {
                    <button type="button" {onclick}>
                        <strong>{ title }</strong>
                        <span class="muted">{ description }</span>
                    </button>
                }
            </div>
            if has_recent_work {
                { link_button("Open something that you were working on", show(Dialog::Saved)) }
            }
        </div>
    }
}
