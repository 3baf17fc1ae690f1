//! The part of a long text that the editor has on screen.
//!
//! A browser takes seconds to lay out a text of many thousands of lines, so the editor shows one
//! part of it at a time. Any scenario that is written by hand fits in one.

use std::ops::Range;

/// A part has at most this many lines and bytes when it is cut.
const MAX_LINES: usize = 500;
const MAX_BYTES: usize = 30_000;
/// A text is shown whole, and a part is kept, until it is this many times as large.
const SLACK: usize = 3;
/// A part that is cut for one line starts this many lines above it.
const LINES_OF_CONTEXT: usize = 5;

/// A part of a text, given by how many bytes lie on each side of it. Typing changes neither number.
/// The default is the whole text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Excerpt {
    before: usize,
    after: usize,
}

impl Excerpt {
    /// This part if it still suits the text, and otherwise one that starts near it.
    pub fn fitted_to(self, text: &str) -> Self {
        if is_small(text) {
            return Self::default();
        }
        let end = text.len().saturating_sub(self.after);
        match text.get(self.before..end) {
            Some(part) if is_small(part) => self,
            _ => Self::starting_at(text, text.floor_char_boundary(self.before)),
        }
    }

    /// A part that holds the start of a line, which is counted from 1.
    pub fn around_line(text: &str, line: usize) -> Self {
        let start_of = |line: usize| -> usize {
            let earlier = text.split_inclusive('\n').take(line.saturating_sub(1));
            earlier.map(str::len).sum()
        };
        let with_context = start_of(line.saturating_sub(LINES_OF_CONTEXT));
        let start = start_of(line);
        let is_near = start - with_context < MAX_BYTES / 2;
        Self::starting_at(text, if is_near { with_context } else { start }).fitted_to(text)
    }

    pub fn is_whole(self) -> bool {
        self == Self::default()
    }

    /// Where it lies in a text that it has been [fitted to](Self::fitted_to).
    pub fn range(self, text: &str) -> Range<usize> {
        self.before..text.len() - self.after
    }

    /// The number of the line on which it starts.
    pub fn first_line(self, text: &str) -> usize {
        text[..self.before].matches('\n').count() + 1
    }

    /// The whole text, with `part` in place of this part.
    pub fn splice(self, text: &str, part: &str) -> String {
        let Range { start, end } = self.range(text);
        [&text[..start], part, &text[end..]].concat()
    }

    pub fn next(self, text: &str) -> Option<Self> {
        (self.after > 0).then(|| Self::starting_at(text, text.len() - self.after))
    }

    pub fn previous(self, text: &str) -> Option<Self> {
        let room = text.ceil_char_boundary(self.before.saturating_sub(MAX_BYTES))..self.before;
        let lines = text[room].split_inclusive('\n').rev().take(MAX_LINES);
        let length: usize = lines.map(str::len).sum();
        (length > 0).then(|| Self {
            before: self.before - length,
            after: text.len() - self.before,
        })
    }

    /// It ends with a line, unless its first line alone is too long.
    fn starting_at(text: &str, start: usize) -> Self {
        let room = &text[start..text.floor_char_boundary(start + MAX_BYTES)];
        let last_break = room.match_indices('\n').take(MAX_LINES).last();
        let reaches_end = start + room.len() == text.len() && is_small(room);
        let length = match last_break {
            Some((offset, _)) if !reaches_end => offset + 1,
            _ => room.len(),
        };
        Self {
            before: start,
            after: text.len() - start - length,
        }
    }
}

/// Whether a text can be drawn whole without a wait.
pub fn is_small(text: &str) -> bool {
    text.len() <= SLACK * MAX_BYTES && text.matches('\n').count() <= SLACK * MAX_LINES
}

/// The number of the first line after `line` that holds `wanted`. The search wraps around.
pub fn line_with(text: &str, wanted: &str, line: usize) -> Option<usize> {
    let numbered = || (1..).zip(text.split('\n'));
    let mut in_turn = numbered().skip(line).chain(numbered().take(line));
    in_turn
        .find(|(_, own)| own.contains(wanted))
        .map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbered_lines() -> String {
        (1..=5000)
            .map(|number| format!("line {number}\n"))
            .collect()
    }

    #[test]
    fn the_parts_join_up_to_the_text_in_both_directions() {
        for text in [
            numbered_lines(),
            "é".repeat(100_001),
            "\n".repeat(20_000),
            "short".into(),
        ] {
            let first = Excerpt::default().fitted_to(&text);
            let parts: Vec<Excerpt> =
                std::iter::successors(Some(first), |part| part.next(&text)).collect();
            let backwards =
                std::iter::successors(parts.last().copied(), |part| part.previous(&text));
            let mut backwards: Vec<Excerpt> = backwards.collect();
            backwards.reverse();
            for parts in [parts, backwards] {
                let pieces: Vec<&str> = parts.iter().map(|part| &text[part.range(&text)]).collect();
                assert!(pieces.iter().all(|piece| is_small(piece)));
                assert_eq!(pieces.concat(), text);
            }
        }
    }

    #[test]
    fn typing_changes_only_the_part_and_leaves_it_in_place() {
        let text = numbered_lines();
        let part = Excerpt::around_line(&text, line_with(&text, "line 3000", 4000).unwrap());
        assert_eq!(part.first_line(&text), 2995);
        let typed = text[part.range(&text)].replace("line 3000\n", "one\ntwo\n");
        let edited = part.splice(&text, &typed);
        assert_eq!(edited, text.replace("line 3000\n", "one\ntwo\n"));
        assert_eq!(edited[part.fitted_to(&edited).range(&edited)], typed);
    }

    #[test]
    fn a_part_is_cut_again_when_another_text_is_opened() {
        let part = Excerpt::around_line(&numbered_lines(), 4999);
        assert!(part.fitted_to("short").is_whole());
        let other = "é".repeat(60_000);
        assert!(is_small(&other[part.fitted_to(&other).range(&other)]));
    }
}
