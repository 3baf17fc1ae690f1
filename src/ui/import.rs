//! What an import has made of its files, before anything is changed.

use yew::prelude::*;

use super::files;
use super::widgets::{Dispatch, with_code};
use crate::import::{Account, File};
use crate::views::{Action, Destination, ImportAction, Page};

const DESTINATIONS: [(Destination, &str); 3] = [
    (Destination::Scenario, "Add to the open scenario"),
    (Destination::WhatIf, "Add as a what-if"),
    (Destination::New, "Start a new scenario"),
];

pub fn view(page: &Page, dispatch: &Dispatch) -> Html {
    let importing = &page.importing;
    let paste = dispatch.on_value(|text| {
        Action::Import(ImportAction::Read(Vec::from_iter(
            (!text.trim().is_empty()).then(|| File {
                name: files::PASTED.into(),
                bytes: text.into_bytes(),
            }),
        )))
    });
    let imported = importing
        .result
        .as_ref()
        .and_then(|result| result.as_ref().ok());
    let choices = DESTINATIONS.into_iter().filter(|(destination, _)| {
        *destination != Destination::WhatIf || imported.is_none_or(|imported| !imported.has_log)
    });
    html! {
        <>
            <p class="muted">
                { with_code("Drop, pick or paste a master's `/state`, `/state-summary`, `/slaves` or log, Marathon apps, `spark-defaults.conf` or a `spark-submit` line. Nothing is uploaded.") }
            </p>
            <div class="row">
                <button type="button" onclick={files::pick}>{ "Pick files…" }</button>
                <textarea aria-label="Text to import" placeholder="…or paste here" rows="2" spellcheck="false" oninput={paste} />
            </div>
            <div class="accounts" role="status" tabindex="0">
                { match &importing.result {
                    None if importing.files.is_empty() => Html::default(),
                    None => html! { <p class="muted">{ "Reading…" }</p> },
                    Some(Err(why)) => html! { <>{ for why.lines().map(|line| html! { <p class="error">{ with_code(line) }</p> }) }<p class="muted">{ "The open scenario is untouched." }</p></> },
                    Some(Ok(imported)) => imported.accounts.iter().map(account).collect(),
                } }
            </div>
            <label>
                <input type="checkbox" checked={importing.anonymize} onchange={dispatch.on(Action::Import(ImportAction::Anonymize(!importing.anonymize)))} />
                { "Replace host, framework and app names, so that none in these files reaches a link or a report" }
            </label>
            <div class="row">
                <div class="destinations" role="radiogroup" aria-label="Where it goes" hidden={importing.files.is_empty() || imported.is_some_and(|imported| imported.is_cluster)}>
                    for (destination, label) in choices {
                        <label>
                            <input type="radio" name="destination" checked={importing.destination() == destination} onchange={dispatch.on(Action::Import(ImportAction::SetDestination(destination)))} />
                            { label }
                        </label>
                    }
                </div>
                <button type="button" class="primary" disabled={imported.is_none()} onclick={dispatch.on(Action::Import(ImportAction::Accept))}>{ "Import it" }</button>
            </div>
        </>
    }
}

fn account(account: &Account) -> Html {
    html! {
        <section>
            <h3>{ &account.file }</h3>
            <dl>
                for (part, lines) in account.parts().into_iter().filter(|(_, lines)| !lines.is_empty()) {
                    <div class={part}><dt>{ part }</dt><dd>{ for lines.iter().map(|line| html! { <p>{ with_code(line) }</p> }) }</dd></div>
                }
            </dl>
        </section>
    }
}
