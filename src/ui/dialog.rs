//! The page's modal dialogs. The browser keeps the focus inside one, and closes it on Escape.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::gallery::Course;
use super::keys::SHORTCUTS;
use super::saved::Saved;
use super::widgets::{Dispatch, Icon, Shared, use_dispatch};
use super::{export, import};
use crate::views::{Action, Dialog, Page};

pub fn view(page: &Page, dispatch: &Dispatch) -> Option<Html> {
    let (draft, outline) = (Shared::of(&page.editor.draft), Shared::of(&page.outline));
    let (class, title, children) = match page.dialog? {
        Dialog::Course => (
            "course",
            "From one offer to five real incidents",
            html! { <Course {draft} /> },
        ),
        Dialog::Import => ("import", "Import", import::view(page, dispatch)),
        Dialog::Export => ("export", "Export", export::view(page)),
        Dialog::Saved => (
            "saved",
            "Saved in this browser",
            html! { <Saved {draft} {outline} /> },
        ),
        Dialog::Help => ("keyboard", "Help", help()),
    };
    Some(html! { <Modal key={class} {class} {title}>{ children }</Modal> })
}

fn help() -> Html {
    html! {
        <>
            <dl>
                for (keys, meaning) in SHORTCUTS {
                    <div><dt><kbd>{ keys }</kbd></dt><dd>{ meaning }</dd></div>
                }
            </dl>
            <p class="muted">{ "On a plot, drag to zoom, click to seek, and click a row's label to inspect it. Each plot can be shown as a table. Drop a scenario or a real cluster's files anywhere on the page." }</p>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    class: &'static str,
    title: &'static str,
    children: Html,
}

#[component]
fn Modal(
    Props {
        class,
        title,
        children,
    }: &Props,
) -> Html {
    let (dispatch, node) = (use_dispatch(), use_node_ref());
    use_effect_with(node.clone(), |node| {
        let opener = gloo::utils::document()
            .active_element()
            .map(wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>);
        let _ = node
            .cast::<HtmlDialogElement>()
            .map(|dialog| dialog.show_modal());
        move || {
            _ = gloo::timers::callback::Timeout::new(0, move || {
                _ = opener.map(|opener| opener.focus())
            })
            .forget()
        }
    });
    html! {
        <dialog ref={node} class={*class} aria-label={*title} oncancel={dispatch.on(Action::ShowDialog(None))}>
            <div class="row"><h2>{ title }</h2>{ Icon::Close.button("Close", true, dispatch.on(Action::ShowDialog(None))) }</div>
            { children.clone() }
        </dialog>
    }
}
