//! The Share button. It shows the link as well as copying it, since a clipboard may be missing or
//! may refuse.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::scenario::Document;
use crate::scenario::link::{Link, Mode, View};
use crate::ui::browser::{address, files};
use crate::ui::widgets::{Icon, Shared, error, link_button, muted, use_dispatch};
use crate::units::text::grouped;
use crate::views::ScenarioAction;

/// Chat tools commonly split or cut a message with more characters than this.
const MAX_CHAT_MESSAGE_LENGTH: usize = 4000;

#[derive(Properties, PartialEq)]
pub struct ShareProps {
    /// The last valid text, which is what the link holds.
    pub document: Shared<Document>,
    pub view: View,
    /// Whether the text in the editor has errors, and so differs from `document`.
    pub has_errors: bool,
    /// Whether it differs because it is still being checked.
    pub is_checking: bool,
}

#[component]
pub fn Share(props: &ShareProps) -> Html {
    let dispatch = use_dispatch();
    // This is the link as it was when it was copied. The popover is open while there is one.
    let copied_link = use_state(|| None::<String>);
    let is_copied = use_state(|| false);
    let link_field = use_node_ref();

    use_effect_with((*copied_link).clone(), {
        let link_field = link_field.clone();
        move |_| {
            if let Some(field) = link_field.cast::<HtmlInputElement>() {
                field.select();
            }
        }
    });
    // Another text may be an import that the user has not chosen to share.
    use_effect_with(props.document.clone(), {
        let copied_link = copied_link.setter();
        move |_| copied_link.set(None)
    });

    let share = {
        let (document, view) = (props.document.clone(), props.view.clone());
        let (copied_link, is_copied) = (copied_link.setter(), is_copied.setter());
        Callback::from(move |_| {
            let address = address_of(&document, view.clone());
            dispatch.send(ScenarioAction::SetShared(true));
            files::copy_to_clipboard(&address, is_copied.clone());
            copied_link.set(Some(address));
        })
    };
    let close = {
        let copied_link = copied_link.setter();
        Callback::from(move |()| copied_link.set(None))
    };
    let onkeydown = {
        let close = close.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                close.emit(());
            }
        }
    };
    // The link on show follows the playhead, and so may no longer be the one that was copied.
    let link = copied_link
        .as_ref()
        .map(|_| address_of(&props.document, props.view.clone()));
    let is_current = *is_copied && link == *copied_link;

    html! {
        <div class="anchor authoring" {onkeydown}>
            <button type="button" class="primary" disabled={props.is_checking} onclick={share.clone()}>{ "Share link" }</button>
            if let Some(link) = link {
                <div class="popover share" role="dialog" aria-label="Link to this moment">
                    <div class="row">
                        <strong role="status">{ if is_current { "Link copied" } else { "A link to this moment" } }</strong>
                        if !is_current {
                            { link_button("Copy it", share) }
                        }
                        { Icon::Close.button("Close", close.reform(drop)) }
                    </div>
                    <input ref={link_field} readonly=true aria-label="Link" value={link.clone()} />
                    { notes_on(&link, props) }
                </div>
            }
        </div>
    }
}

fn address_of(document: &Document, view: View) -> String {
    let text = document.text().to_owned();
    Link { text, view }.address(&address::current())
}

fn notes_on(link: &str, props: &ShareProps) -> Html {
    html! {
        <>
            { muted("It holds the whole scenario and this moment. Nothing is uploaded.") }
            if link.len() > MAX_CHAT_MESSAGE_LENGTH {
                { length_warning(link, props.document.clone()) }
            }
            <label class="muted">
                { "To embed it in a course page:" }
                <input readonly=true value={embed_code(props)} />
            </label>
            if props.has_errors {
                { error("The scenario has errors, so the link holds its last valid version.") }
            } else if props.is_checking {
                { error("The scenario is still being checked, so the link holds the text before it.") }
            }
        </>
    }
}

fn length_warning(link: &str, document: Shared<Document>) -> Html {
    let length = grouped(link.len());
    let save = Callback::from(move |_| {
        let tree = document.draft().tree();
        let title = tree.and_then(|tree| tree.scalar_at("title"));
        files::download_scenario(title.unwrap_or_default(), document.text());
    });
    html! {
        <p class="note">
            { format!("This link has {length} characters, and chat tools may cut it. ") }
            { link_button("Save a file instead", save) }
        </p>
    }
}

/// A story is embedded from its start, so that no reader finds its questions answered.
fn embed_code(props: &ShareProps) -> String {
    let view = match props.view.story_step {
        Some(_) => View {
            story_step: Some(1),
            ..View::default()
        },
        None => props.view.clone(),
    };
    let source = address_of(
        &props.document,
        View {
            mode: Mode::Embed,
            ..view
        },
    );
    format!(r#"<iframe src="{source}" width="100%" height="720" title="Offerlab"></iframe>"#)
}
