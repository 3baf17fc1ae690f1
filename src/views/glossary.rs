//! The terms that the page explains where they appear.

use crate::scenario::Node;
use crate::units::Order;

const GLOSSARY: &str = include_str!("../../static/glossary.toml");

thread_local! {
    /// Longest first, so that `dominant share` is found before `share` could be.
    static TERMS: Vec<(String, String)> = {
        let file = Node::parse(GLOSSARY).expect("the glossary is valid");
        let mut terms: Vec<_> = file.entries().iter().map(|(term, meaning)| (term.clone(), meaning.as_field_text())).collect();
        terms.order_by_key(|(term, _)| std::cmp::Reverse(term.len()));
        terms
    };
}

/// Splits a text into runs, of which the first use of each term comes with its meaning. `seen` carries over between texts.
pub fn with_meanings<'a>(text: &'a str, seen: &mut Vec<String>) -> Vec<(&'a str, Option<String>)> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_./-".contains(letter);
    let (mut runs, mut done) = (Vec::new(), 0);
    for (at, _) in text.char_indices() {
        if at < done || text[..at].ends_with(is_in_word) {
            continue;
        }
        let found = TERMS.with(|terms| {
            terms
                .iter()
                .filter(|(term, _)| !seen.contains(term))
                .find_map(|(term, meaning)| {
                    let rest = text.get(at + term.len()..).filter(|_| {
                        text.as_bytes()[at..at + term.len()].eq_ignore_ascii_case(term.as_bytes())
                    })?;
                    let ending = ["", "s", "d", "ed", "es"].into_iter().find(|ending| {
                        rest.strip_prefix(ending).is_some_and(|after| {
                            !after
                                .strip_prefix('.')
                                .unwrap_or(after)
                                .starts_with(is_in_word)
                        })
                    })?;
                    Some((
                        at + term.len() + ending.len(),
                        term.clone(),
                        meaning.clone(),
                    ))
                })
        });
        if let Some((end, term, meaning)) = found {
            runs.extend([(&text[done..at], None), (&text[at..end], Some(meaning))]);
            seen.push(term);
            done = end;
        }
    }
    runs.push((&text[done..], None));
    runs
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_first_whole_use_of_a_term_is_explained() {
        let text = "Été: the offering spark.executor.cores, two Offers and an offer timeout, then an offer.";
        let runs = super::with_meanings(text, &mut Vec::new());
        assert_eq!(runs.iter().map(|(run, _)| *run).collect::<String>(), text);
        assert_eq!(
            runs.iter()
                .filter(|(_, meaning)| meaning.is_some())
                .map(|(run, _)| *run)
                .collect::<Vec<_>>(),
            ["Offers", "offer timeout"]
        );
    }
}
