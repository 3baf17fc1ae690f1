//! Text with code, explained terms and links in it. All of it is set as text, never as markup.

use yew::prelude::*;

use super::{Dispatch, link_button};
use crate::analysis::diagnose::explain::Sentence;
use crate::views::glossary::annotate;

/// Draws a paragraph of secondary text.
pub fn muted(text: &str) -> Html {
    html! { <p class="muted">{ text }</p> }
}

/// Draws an error message as a paragraph, [with its code](with_code).
pub fn error(text: &str) -> Html {
    html! { <p class="error">{ with_code(text) }</p> }
}

/// Sets what stands between backticks as code.
pub fn with_code(text: &str) -> Html {
    let mut nodes = Vec::new();
    for (index, part) in text.split('`').enumerate() {
        let is_code = index % 2 == 1;
        if is_code {
            nodes.push(html! { <code>{ part }</code> });
        } else {
            nodes.push(part.into());
        }
    }
    nodes.into_iter().collect()
}

/// Draws a sentence in which a click on a name selects the thing named.
pub fn linked(sentence: &Sentence, dispatch: &Dispatch) -> Html {
    let runs = sentence
        .fragments
        .iter()
        .map(|fragment| match &fragment.link {
            Some(path) => link_button(&fragment.text, dispatch.select(path.clone())),
            None => Html::from(&fragment.text),
        });
    runs.collect()
}

/// Draws text that is divided into paragraphs by blank lines.
pub fn paragraphs(text: &str) -> Html {
    let mut prose = Prose::default();
    text.split("\n\n")
        .filter(|paragraph| !paragraph.trim().is_empty())
        .map(|paragraph| prose.paragraph(paragraph))
        .collect()
}

/// Draws one passage, in which each term of the glossary is explained where it first appears.
#[derive(Default)]
pub struct Prose {
    explained_terms: Vec<String>,
}

impl Prose {
    pub fn paragraph(&mut self, text: &str) -> Html {
        html! { <p class="prose">{ self.with_terms(text) }</p> }
    }

    /// Draws a sentence as a paragraph. Clicking a name in it selects the thing named.
    pub fn sentence(&mut self, sentence: &Sentence, dispatch: &Dispatch) -> Html {
        let runs = sentence
            .fragments
            .iter()
            .map(|fragment| match &fragment.link {
                Some(path) => link_button(&fragment.text, dispatch.select(path.clone())),
                None => self.with_terms(&fragment.text),
            });
        html! { <p class="prose">{ runs.collect::<Html>() }</p> }
    }

    fn with_terms(&mut self, text: &str) -> Html {
        let runs = annotate(text, &mut self.explained_terms);
        runs.into_iter()
            .map(|run| match run.meaning {
                Some(meaning) => term(run.text, meaning),
                // A hard space keeps a per cent sign on the same line as its number.
                None => run.text.replace(" %", "\u{A0}%").into(),
            })
            .collect()
    }
}

fn term(text: &str, meaning: String) -> Html {
    html! {
        <dfn tabindex="0" aria-description={meaning.clone()} data-meaning={meaning}>{ text }</dfn>
    }
}
