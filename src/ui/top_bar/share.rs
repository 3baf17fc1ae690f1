//! The Share button. It shows the link as well as copying it, since a clipboard may be missing or
//! may refuse.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::scenario::Document;
use crate::scenario::link::{Link, View};
use crate::ui::browser::{address, files};
use crate::ui::widgets::{Icon, Shared, error, link_button, muted, primary_button, use_dispatch};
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
}

#[component]
pub fn Share(props: &ShareProps) -> Html {
    let dispatch = use_dispatch();
    let shown_link = use_state(|| None::<String>);
    let is_copied = use_state(|| false);
    let link_field = use_node_ref();

    use_effect_with((*shown_link).clone(), {
        let link_field = link_field.clone();
        move |_| {
            if let Some(field) = link_field.cast::<HtmlInputElement>() {
                field.select();
            }
        }
    });
    // A link to a scenario that has changed since would mislead.
    use_effect_with(props.document.clone(), {
        let shown_link = shown_link.setter();
        move |_| shown_link.set(None)
    });

    let share = {
        let document = props.document.clone();
        let view = props.view.clone();
        let shown_link = shown_link.setter();
        let is_copied = is_copied.setter();
        Callback::from(move |_| {
            let link = Link {
                text: document.text().to_owned(),
                view: view.clone(),
            };
            let address = link.address(&address::current());
            dispatch.send(ScenarioAction::SetShared(true));
            files::copy_to_clipboard(&address, is_copied.clone());
            shown_link.set(Some(address));
        })
    };
    let close = {
        let shown_link = shown_link.setter();
        Callback::from(move |_| shown_link.set(None))
    };
    let onkeydown = {
        let shown_link = shown_link.setter();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                shown_link.set(None);
            }
        }
    };

    let heading = if *is_copied {
        "Link copied"
    } else {
        "Copy this link"
    };
    html! {
        <div class="anchor" {onkeydown}>
            { primary_button("Share link", share) }
            if let Some(link) = &*shown_link {
                <div class="popover share" role="dialog" aria-label="Link to this moment">
                    <div class="row">
                        <strong role="status">{ heading }</strong>
                        { Icon::Close.button("Close", close) }
                    </div>
                    <input ref={link_field} readonly=true aria-label="Link" value={link.clone()} />
                    { notes_on(link, props) }
                </div>
            }
        </div>
    }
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
                <input readonly=true value={embed_code(link)} />
            </label>
            if props.has_errors {
                { error("The scenario has errors, so the link holds its last valid version.") }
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

fn embed_code(link: &str) -> String {
    let source = link.replace("&end", "&mode=embed&end");
    format!(r#"<iframe src="{source}" width="100%" height="720" title="Offerlab"></iframe>"#)
}
