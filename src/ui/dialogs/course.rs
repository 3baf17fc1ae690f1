//! The gallery as a course in chapters, which shows how far the reader has come.

use yew::prelude::*;

use crate::scenario::Node;
use crate::scenario::gallery::{self, Listing};
use crate::ui::browser::storage;
use crate::ui::widgets::{Dispatch, Icon, muted};
use crate::views::Action;

/// Draws the course, in which the `open` lesson is marked.
pub fn course(open: Option<&Listing>, dispatch: &Dispatch) -> Html {
    let lessons = gallery::listings();
    let finished = lessons
        .iter()
        .filter(|lesson| storage::has_finished_lesson(lesson.name))
        .count();
    let chapters = lessons.chunk_by(|left, right| left.chapter == right.chapter);
    html! {
        <>
            { muted(&format!("You have finished {finished} of {} lessons. This browser remembers which.", lessons.len())) }
            for chapter in chapters {
                <section aria-label={chapter[0].chapter.title}>
                    <h3>{ chapter[0].chapter.title }</h3>
                    <ol>{ for chapter.iter().map(|lesson| lesson_view(lesson, open == Some(lesson), dispatch)) }</ol>
                </section>
            }
            <section aria-label="Assignments">
                <h3>{ "Assignments" }</h3>
                <ol>{ for gallery::ASSIGNMENTS.iter().map(|(_, text)| assignment_view(text, dispatch)) }</ol>
            </section>
        </>
    }
}

fn assignment_view(text: &str, dispatch: &Dispatch) -> Html {
    let file = Node::parse(text).expect("the assignments are valid");
    html! {
        <li>
            <button type="button" onclick={dispatch.on(Action::OpenText(text.to_owned()))}>
                <strong>{ file.scalar_at("title") }</strong>
                <span class="muted">{ file.scalar_at("description") }</span>
            </button>
        </li>
    }
}

fn lesson_view(lesson: &Listing, is_open: bool, dispatch: &Dispatch) -> Html {
    let onclick = dispatch.on(Action::OpenText(lesson.text.to_owned()));
    html! {
        <li>
            <button type="button" aria-current={is_open.then_some("true")} {onclick}>
                <img src={format!("pictures/{}.svg", lesson.name)} alt="" width="240" height="90" />
                <strong>{ format!("{}. {}", lesson.number, lesson.title) }</strong>
                <span class="muted">{ &lesson.description }</span>
                if storage::has_finished_lesson(lesson.name) {
                    <span class="finished">{ Icon::Done.view() }{ "Finished" }</span>
                }
            </button>
        </li>
    }
}
