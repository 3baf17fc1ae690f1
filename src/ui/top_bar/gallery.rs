//! The menu of the gallery's scenarios, and the button that shows them as a course.

use yew::prelude::*;

use crate::scenario::{Draft, gallery};
use crate::ui::browser::storage;
use crate::ui::widgets::{Menu, MenuOption, Shared, use_dispatch};
use crate::views::{Action, Dialog, LayoutAction, Outline};

// These are the menu's values for what is not in the gallery.
const OPEN_SCENARIO: &str = "@own";
const NEW_CLUSTER: &str = "@new";
const LAST_EDIT: &str = "@last";

#[derive(Properties, PartialEq)]
pub struct GalleryProps {
    pub draft: Shared<Draft>,
    pub outline: Shared<Outline>,
}

#[component]
pub fn Gallery(GalleryProps { draft, outline }: &GalleryProps) -> Html {
    let dispatch = use_dispatch();
    let entries = use_memo((), |()| entry_options());
    let open_entry = gallery::name_of(&draft.text);

    let mut options = Vec::new();
    if open_entry.is_none() {
        let label = format!("Yours: {}", outline.title);
        options.push(MenuOption::new(OPEN_SCENARIO, label));
    }
    options.extend_from_slice(&entries);
    options.push(MenuOption::new(NEW_CLUSTER, "New cluster"));
    if storage::last_edit().is_some_and(|text| text != draft.text) {
        options.push(MenuOption::new(LAST_EDIT, "Your last edit"));
    }

    let show_course = dispatch.on(LayoutAction::ShowDialog(Dialog::Course));
    html! {
        <>
            <button type="button" class="course" onclick={show_course}>{ "Course" }</button>
            <Menu
                label="Gallery"
                class="gallery"
                {options}
                value={open_entry.unwrap_or(OPEN_SCENARIO)}
                onchange={dispatch.on_value(|value| action_for(&value))}
            />
        </>
    }
}

fn entry_options() -> Vec<MenuOption> {
    gallery::listings()
        .map(|listing| MenuOption::new(listing.name, listing.title))
        .collect()
}

fn action_for(value: &str) -> Action {
    let text = match value {
        NEW_CLUSTER => Some(gallery::STARTER.to_owned()),
        LAST_EDIT => storage::last_edit(),
        name => gallery::find(name).ok().map(str::to_owned),
    };
    match text {
        Some(text) => Action::OpenText(text),
        None => LayoutAction::DismissNotice.into(),
    }
}
