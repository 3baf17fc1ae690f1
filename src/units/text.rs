//! Ordering, splitting and wording of names and numbers.

use std::cmp::Ordering;
use std::fmt::Display;

/// Orders `a-2` before `a-10`. Names that differ only in leading zeros fall back to byte order.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
        name.as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
            .map(|piece| {
                if piece[0].is_ascii_digit() {
                    let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                    (false, digits.len(), digits)
                } else {
                    (true, 0, piece)
                }
            })
    }
    pieces(left)
        .cmp(pieces(right))
        .then_with(|| left.cmp(right))
}

/// Splits `1.5 min` into a finite number and its lower-case unit.
pub fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let value = parse_number(number)?;
    Some((value, text[number.len()..].to_lowercase()))
}

pub fn parse_number(text: &str) -> Option<f64> {
    text.trim()
        .replace('_', "")
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    candidates.into_iter().min_by_key(|candidate| {
        let candidate = candidate.to_lowercase();
        let related = name.len() > 2 && (candidate.contains(&name) || name.contains(&candidate));
        let distance = strsim::osa_distance(&name, &candidate);
        (if related { distance.min(2) } else { distance }, distance)
    })
}

/// A sentence to append to an error, or nothing when there are no candidates.
pub fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, candidates).map_or_else(String::new, |found| format!(" Did you mean `{found}`?"))
}

/// `1 offer`, `1,024 offers`.
pub fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// Puts commas between the thousands of a number's whole part.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let mut at = text.find('.').unwrap_or(text.len());
    while at > 3 {
        at -= 3;
        text.insert(at, ',');
    }
    text
}

/// At most `places` decimals, with no trailing zeros.
pub fn decimal(value: f64, places: usize) -> String {
    let text = format!("{value:.places$}");
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// Whole numbers are written without a point.
pub fn json_number(number: f64) -> serde_json::Value {
    if number.fract() == 0.0 && number.abs() < 9e15 {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// In any letter case. A closing `$` ties the text to the end of the name, so that `a-1$` leaves out `a-10`.
pub fn matches_search(name: &str, search: &str) -> bool {
    if search.is_empty() {
        return true;
    }
    let (name, search) = (name.to_lowercase(), search.trim().to_lowercase());
    search
        .strip_suffix('$')
        .map_or_else(|| name.contains(&search), |ending| name.ends_with(ending))
}

pub fn percent(fraction: f64) -> String {
    format!("{} %", decimal(fraction * 100.0, 1))
}

/// `node`, then `node2`. A hyphen would name a member of a group.
pub fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    std::iter::once(stem.to_owned())
        .chain((2u64..).map(|number| format!("{stem}{number}")))
        .find(|name| !is_taken(name))
        .expect("some number is free")
}

/// What is wrong, without the place that serde adds to it.
pub fn json_cause(error: &serde_json::Error) -> String {
    error
        .to_string()
        .split(" at line ")
        .next()
        .unwrap_or_default()
        .into()
}

/// `a, b and 3 more`.
pub fn listed(items: &[impl Display], most: usize) -> String {
    match items {
        _ if items.len() > most => format!(
            "{} and {} more",
            join(&items[..most], ", "),
            grouped(items.len() - most)
        ),
        [rest @ .., last] if !rest.is_empty() => format!("{} and {last}", join(rest, ", ")),
        _ => join(items, ""),
    }
}

pub fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(separator)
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
