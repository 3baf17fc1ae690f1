//! Finds the terms of `static/glossary.toml` in a text, so that the page can explain them in place.

use std::cmp::Reverse;

use crate::scenario::Node;
use crate::units::Order;

const GLOSSARY: &str = include_str!("../../static/glossary.toml");

/// The endings with which a word still counts as its term: `offer`, `offers`, `offered`.
const INFLECTIONS: [&str; 5] = ["", "s", "d", "ed", "es"];

thread_local! {
    /// The longest comes first, so that `offer timeout` is found before `offer` could be.
    static TERMS: Vec<Term> = load_terms();
}

struct Term {
    name: String,
    meaning: String,
}

/// A piece of a text: one use of a term, or the plain text between two.
#[derive(Clone, Debug, PartialEq)]
pub struct TextRun<'a> {
    pub text: &'a str,
    /// What the term means. Plain text has none.
    pub meaning: Option<String>,
}

/// Splits a text into runs, of which the first use of each term comes with its meaning.
///
/// `seen` holds the terms that have been explained already. Pass the same list for each paragraph
/// of a passage, and a term is explained once in all.
pub fn annotate<'a>(text: &'a str, seen: &mut Vec<String>) -> Vec<TextRun<'a>> {
    TERMS.with(|terms| split_at_terms(text, terms, seen))
}

fn load_terms() -> Vec<Term> {
    let file = Node::parse(GLOSSARY).expect("the glossary is valid");
    let mut terms = Vec::new();
    for (name, meaning) in file.entries() {
        terms.push(Term {
            name: name.clone(),
            meaning: meaning.to_field_text(),
        });
    }
    terms.order_by_key(|term| Reverse(term.name.len()));
    terms
}

fn split_at_terms<'a>(text: &'a str, terms: &[Term], seen: &mut Vec<String>) -> Vec<TextRun<'a>> {
    let plain = |text| TextRun {
        text,
        meaning: None,
    };
    let mut runs = Vec::new();
    let mut plain_start = 0;
    for (start, _) in text.char_indices() {
        let is_within_word = text[..start].ends_with(is_word_character);
        if start < plain_start || is_within_word {
            continue;
        }
        for term in terms {
            if !seen.contains(&term.name)
                && let Some(word) = term.use_at_start_of(&text[start..])
            {
                runs.push(plain(&text[plain_start..start]));
                runs.push(TextRun {
                    text: word,
                    meaning: Some(term.meaning.clone()),
                });
                seen.push(term.name.clone());
                plain_start = start + word.len();
                break;
            }
        }
    }
    runs.push(plain(&text[plain_start..]));
    runs
}

impl Term {
    /// The start of `text`, if that is this term as a whole word, in any case and inflection.
    fn use_at_start_of<'a>(&self, text: &'a str) -> Option<&'a str> {
        let (stem, rest) = text.split_at_checked(self.name.len())?;
        if !stem.eq_ignore_ascii_case(&self.name) {
            return None;
        }
        let ending = INFLECTIONS
            .into_iter()
            .find(|ending| rest.strip_prefix(ending).is_some_and(is_after_word))?;
        Some(&text[..stem.len() + ending.len()])
    }
}

/// Names such as `spark.executor.cores` are one word, so that no term is found inside them.
fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || "_./-".contains(character)
}

/// Whether a word ends just before `rest`. A dot continues a word only if more of it follows.
fn is_after_word(rest: &str) -> bool {
    let rest = rest.strip_prefix('.').unwrap_or(rest);
    !rest.starts_with(is_word_character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_whole_use_of_a_term_is_explained() {
        let text = "Été: the offering spark.executor.cores, two Offers and an offer timeout, \
                    then an offer.";
        let runs = annotate(text, &mut Vec::new());

        let rejoined: String = runs.iter().map(|run| run.text).collect();
        assert_eq!(rejoined, text);

        let explained: Vec<_> = runs
            .iter()
            .filter(|run| run.meaning.is_some())
            .map(|run| run.text)
            .collect();
        assert_eq!(explained, ["Offers", "offer timeout"]);
    }
}
