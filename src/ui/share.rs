//! The Share button. The link is always shown too, since a clipboard may be missing or refused.

use super::address;
use super::widgets::{Icon, Shared};
use crate::scenario::Document;
use crate::scenario::link::{Link, View};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::units::text::grouped;
use crate::views::Action;

/// Chat tools commonly split or cut a longer message.
const LONGEST_FOR_CHAT: usize = 4000;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub valid: Shared<Document>,
    pub view: View,
    pub has_errors: bool,
}

#[component]
pub fn Share(props: &Props) -> Html {
    let (shown, is_copied, input) = (
        use_state(|| None::<String>),
        use_state(|| false),
        use_node_ref(),
    );
    let (valid, view, show, copied) = (
        props.valid.clone(),
        props.view.clone(),
        shown.setter(),
        is_copied.setter(),
    );
    let (dispatch, file) = (super::widgets::use_dispatch(), props.valid.clone());
    let onclick = move |_| {
        let link = Link {
            text: valid.text().into(),
            view: view.clone(),
        }
        .address(&address::here());
        dispatch.send(Action::SetShared(true));
        super::files::copy(&link, copied.clone());
        show.set(Some(link));
    };
    let field = input.clone();
    use_effect_with((*shown).clone(), move |_| {
        field
            .cast::<HtmlInputElement>()
            .into_iter()
            .for_each(|field| field.select())
    });
    // A link to a scenario that has changed since would mislead.
    let hide = shown.setter();
    use_effect_with(props.valid.clone(), move |_| hide.set(None));
    let (hide, hide_on_key) = (shown.setter(), shown.setter());
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            hide_on_key.set(None);
        }
    };
    html! {
        <div class="anchor" {onkeydown}>
            <button type="button" class="primary" {onclick}>{ "Share link" }</button>
            if let Some(link) = &*shown {
                <div class="popover share" role="dialog" aria-label="Link to this moment">
                    <div class="row">
                        <strong role="status">{ if *is_copied { "Link copied" } else { "Copy this link" } }</strong>
                        { Icon::Close.button("Close", true, Callback::from(move |_| hide.set(None))) }
                    </div>
                    <input ref={input} readonly=true aria-label="Link" value={link.clone()} />
                    <p class="muted">{ "It holds the whole scenario and this moment. Nothing is uploaded." }</p>
                    if link.len() > LONGEST_FOR_CHAT {
                        <p class="note">
                            { format!("This link has {} characters, and chat tools may cut it. ", grouped(link.len())) }
                            <button type="button" class="link" onclick={move |_| super::files::save_scenario(file.draft().tree().and_then(|tree| tree.scalar_at("title")).unwrap_or_default(), file.text())}>{ "Save a file instead" }</button>
                        </p>
                    }
                    <label class="muted">
                        { "To embed it in a course page:" }
                        <input readonly=true value={format!(r#"<iframe src="{}" width="100%" height="720" title="Offerlab"></iframe>"#, link.replace("&end", "&mode=embed&end"))} />
                    </label>
                    if props.has_errors {
                        <p class="error">{ "The scenario has errors, so the link holds its last valid version." }</p>
                    }
                </div>
            }
        </div>
    }
}
