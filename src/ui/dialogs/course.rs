//! The gallery as a numbered course with pictures, for those who do not know it yet.

use yew::prelude::*;

use crate::scenario::{Draft, gallery};
use crate::ui::widgets::{Shared, use_dispatch};
use crate::views::Action;

#[derive(Properties, PartialEq)]
pub struct CourseProps {
    /// The open scenario, which is marked if it is one of the gallery's.
    pub draft: Shared<Draft>,
}

#[component]
pub fn Course(CourseProps { draft }: &CourseProps) -> Html {
    let dispatch = use_dispatch();
    let open_entry = gallery::name_of(&draft.text);

    let mut lessons = Vec::new();
    for (index, listing) in gallery::listings().enumerate() {
        let name = listing.name;
        let text = gallery::find(name).expect("the gallery has its own entries");
        let onclick = dispatch.on(Action::OpenText(text.to_owned()));
        let current = if open_entry == Some(name) {
            Some("true")
        } else {
            None
        };
        lessons.push(html! {
            <li>
                <button type="button" aria-current={current} {onclick}>
                    <img src={format!("pictures/{name}.svg")} alt="" width="240" height="90" />
                    <strong>{ format!("{}. {}", index + 1, listing.title) }</strong>
                    <span class="muted">{ listing.description }</span>
                </button>
            </li>
        });
    }
    html! { <ol>{ for lessons }</ol> }
}
