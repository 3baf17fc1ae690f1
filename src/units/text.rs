//! The ordering, parsing and wording of names and numbers, shared by every sentence that we print.

use std::cmp::Ordering;
use std::fmt::Display;

/// Below this, a double holds every whole number exactly.
const MAX_EXACT_INTEGER: f64 = 9e15;

/// A run of digits or of other characters within a name. Numbers sort before words.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NamePart<'a> {
    /// With leading zeros gone, the number with more digits is the larger.
    Number {
        length: usize,
        digits: &'a [u8],
    },
    Word(&'a [u8]),
}

impl<'a> NamePart<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        if !bytes[0].is_ascii_digit() {
            return Self::Word(bytes);
        }
        let leading_zeros = bytes.iter().take_while(|&&digit| digit == b'0').count();
        let digits = &bytes[leading_zeros..];
        Self::Number {
            length: digits.len(),
            digits,
        }
    }
}

fn name_parts(name: &str) -> impl Iterator<Item = NamePart<'_>> {
    name.as_bytes()
        .chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit())
        .map(NamePart::new)
}

/// Orders `a-2` before `a-10`. Names that differ only in leading zeros fall back to byte order.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    let by_parts = name_parts(left).cmp(name_parts(right));
    by_parts.then_with(|| left.cmp(right))
}

/// Splits `1.5 min` into a finite number and its unit, in lower case.
pub fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = &text[number.len()..];
    Some((parse_number(number)?, unit.to_lowercase()))
}

/// Reads a finite number. As in TOML, underscores may group its digits.
pub fn parse_number(text: &str) -> Option<f64> {
    let number: f64 = text.trim().replace('_', "").parse().ok()?;
    if number.is_finite() {
        Some(number)
    } else {
        None
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// When one name is part of the other, they count as no more than this many edits apart.
    const EDITS_FOR_A_PART: usize = 2;

    let name = name.to_lowercase();
    candidates.into_iter().min_by_key(|candidate| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&name, &candidate);
        let is_part = name.len() > 2 && (candidate.contains(&name) || name.contains(&candidate));
        let rank = if is_part {
            edits.min(EDITS_FOR_A_PART)
        } else {
            edits
        };
        (rank, edits)
    })
}

/// A "Did you mean" sentence to append to an error, or nothing when there are no candidates.
pub fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, candidates) {
        Some(found) => format!(" Did you mean `{found}`?"),
        None => String::new(),
    }
}

/// Writes a count with its noun: `1 offer`, `1,024 offers`.
pub fn counted(count: u64, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count))
}

/// Puts commas between the thousands of a number's whole part.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let mut position = text.find('.').unwrap_or(text.len());
    while position > 3 {
        position -= 3;
        text.insert(position, ',');
    }
    text
}

/// Writes a number with at most `places` decimals, and no trailing zeros.
pub fn decimal(value: f64, places: usize) -> String {
    let text = format!("{value:.places$}");
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// Writes a fraction as a percentage, to a tenth: `66.7 %`.
pub fn percent(fraction: f64) -> String {
    format!("{} %", decimal(fraction * 100.0, 1))
}

/// Makes a JSON number, which is written without a point if it is whole.
pub fn json_number(number: f64) -> serde_json::Value {
    if number.fract() == 0.0 && number.abs() < MAX_EXACT_INTEGER {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// What is wrong with some JSON, without the place that serde appends to its message.
pub fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    message.strip_suffix(&place).unwrap_or(&message).into()
}

/// Whether a name holds the text of a search box, in any letter case.
///
/// A closing `$` ties the text to the end of the name, so that `a-1$` leaves out `a-10`.
pub fn matches_search(name: &str, search: &str) -> bool {
    if search.is_empty() {
        return true;
    }
    let name = name.to_lowercase();
    let search = search.trim().to_lowercase();
    match search.strip_suffix('$') {
        Some(ending) => name.ends_with(ending),
        None => name.contains(&search),
    }
}

/// The first of `node`, `node2`, `node3` and so on that is not taken.
///
/// There is no hyphen before the number, since `node-2` would name a member of the group `node`.
pub fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = stem.to_owned();
    let mut number = 1u64;
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}{number}");
    }
    name
}

/// Writes a list for a sentence: `a, b and c`, or with more than `max` items, `a, b and 3 more`.
pub fn listed(items: &[impl Display], max: usize) -> String {
    if items.len() > max {
        let shown = join(&items[..max], ", ");
        return format!("{shown} and {} more", grouped(items.len() - max));
    }
    match items {
        [] => String::new(),
        [only] => only.to_string(),
        [rest @ .., last] => format!("{} and {last}", join(rest, ", ")),
    }
}

/// The text with a capital as its first letter.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// Replaces what XML and HTML cannot hold even as an escape: control characters and noncharacters.
pub fn fit_for_markup(text: &str) -> String {
    let is_unfit = |letter: char| {
        let is_noncharacter =
            u32::from(letter) & 0xFFFE == 0xFFFE || ('\u{FDD0}'..='\u{FDEF}').contains(&letter);
        is_noncharacter || (letter.is_control() && !matches!(letter, '\n' | '\t'))
    };
    text.replace(is_unfit, "\u{FFFD}")
}

/// A name as one key of a path, in quotes if it needs them.
pub fn toml_key(name: &str) -> String {
    toml_edit::Key::new(name).display_repr().into_owned()
}

/// Prints the items one after another, with the separator between them.
pub fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let texts: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    texts.join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_inside_names_sort_by_value() {
        let mut names = ["a-10", "b", "a-2", "a", "a-02", "a-2-1"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["a", "a-02", "a-2", "a-2-1", "a-10", "b"]);
    }

    #[test]
    fn figures_read_well() {
        assert_eq!(grouped(1_234_567.5), "1,234,567.5");
        assert_eq!(counted(1, "offer"), "1 offer");
        assert_eq!(percent(2.0 / 3.0), "66.7 %");
        assert_eq!(decimal(100.0, 0), "100");
    }

    #[test]
    fn a_part_of_a_name_finds_the_whole() {
        assert_eq!(
            nearest("interval", ["version", "allocation_interval"]),
            Some("allocation_interval")
        );
        assert_eq!(nearest("cuont", ["count", "start"]), Some("count"));
    }
}
