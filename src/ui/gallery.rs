//! The gallery: a menu for those who know it, and a course with pictures for those who do not.

use yew::prelude::*;

use super::address;
use super::widgets::{Menu, Shared, use_dispatch};
use crate::scenario::{Draft, gallery};
use crate::views::{Action, Outline};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub draft: Shared<Draft>,
    pub outline: Shared<Outline>,
}

fn open(name: String) -> Action {
    let text = match &*name {
        "@new" => Some(gallery::STARTER.into()),
        "@last" => address::last_edit(),
        name => gallery::find(name).ok().map(Into::into),
    };
    text.map_or(Action::Notify(None), Action::OpenText)
}

#[component]
pub fn Gallery(Props { draft, outline }: &Props) -> Html {
    let (dispatch, entries) = (
        use_dispatch(),
        use_memo((), |()| gallery::titles().collect::<Vec<_>>()),
    );
    let current = gallery::name_of(&draft.text);
    let mut options = Vec::from_iter(
        current
            .is_none()
            .then(|| ("@own".to_owned(), format!("Yours: {}", outline.title))),
    );
    options.extend(
        entries
            .iter()
            .map(|(name, title, _)| ((*name).to_owned(), title.clone())),
    );
    options.push(("@new".into(), "New cluster".into()));
    options.extend(
        address::last_edit()
            .filter(|text| *text != draft.text)
            .map(|_| ("@last".into(), "Your last edit".into())),
    );
    html! {
        <>
            <button type="button" class="course" onclick={dispatch.on(Action::ShowDialog(Some(crate::views::Dialog::Course)))}>{ "Course" }</button>
            <Menu label="Gallery" class="gallery" {options} value={current.unwrap_or("@own").to_owned()} onchange={dispatch.on_value(open)} />
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct CourseProps {
    pub draft: Shared<Draft>,
}

#[component]
pub fn Course(CourseProps { draft }: &CourseProps) -> Html {
    let (dispatch, current) = (use_dispatch(), gallery::name_of(&draft.text));
    html! {
        <ol>
            for ((name, title, description), number) in gallery::titles().zip(1..) {
                <li>
                    <button type="button" aria-current={(current == Some(name)).then_some("true")} onclick={dispatch.on(open(name.into()))}>
                        <img src={format!("pictures/{name}.svg")} alt="" width="240" height="90" />
                        <strong>{ format!("{number}. {title}") }</strong>
                        <span class="muted">{ description }</span>
                    </button>
                </li>
            }
        </ol>
    }
}
