//! Text in which terms are explained and names are links. It is only ever set as text.

use yew::prelude::*;

use super::widgets::Dispatch;
use crate::analysis::diagnose::explain::Sentence;
use crate::views::Action;
use crate::views::glossary::with_meanings;

pub fn with_terms(text: &str, seen: &mut Vec<String>) -> Html {
    let run = |(run, meaning): (&str, Option<String>)| match meaning {
        Some(meaning) => {
            html! { <dfn tabindex="0" aria-description={meaning.clone()} data-meaning={meaning}>{ run }</dfn> }
        }
        None => run.replace(" %", "\u{A0}%").into(),
    };
    with_meanings(text, seen).into_iter().map(run).collect()
}

pub fn paragraphs(text: &str) -> Html {
    let mut seen = Vec::new();
    let paragraphs = text
        .split("\n\n")
        .filter(|paragraph| !paragraph.trim().is_empty());
    paragraphs
        .map(|paragraph| html! { <p class="prose">{ with_terms(paragraph, &mut seen) }</p> })
        .collect()
}

pub fn sentence(sentence: &Sentence, seen: &mut Vec<String>, dispatch: &Dispatch) -> Html {
    let runs = sentence.0.iter().map(|(text, link)| match link {
        Some(path) => html! { <button type="button" class="link" onclick={dispatch.on(Action::Select(Some(path.clone())))}>{ text }</button> },
        None => with_terms(text, seen),
    });
    html! { <p class="prose">{ runs.collect::<Html>() }</p> }
}
