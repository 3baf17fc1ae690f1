//! Colours for the text of a scenario and of a script.
//!
//! Neither is parsed, since text that is being typed rarely would. Each line is cut into pieces
//! that join up to the same line again.

const KEYWORDS: [&str; 19] = [
    "break", "catch", "const", "continue", "do", "else", "false", "fn", "for", "if", "in", "let",
    "loop", "return", "switch", "this", "throw", "true", "while",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    Plain,
    Header,
    Value,
    Comment,
    Keyword,
    Call,
}

pub type Line<'a> = Vec<(Colour, &'a str)>;

/// Colours TOML, and any script within it as a script.
pub fn scenario_lines(text: &str) -> Vec<Line<'_>> {
    // The quotes that will end the string that is open, and whether that is a script.
    let mut open_string: Option<(&str, bool)> = None;
    let mut lines = Vec::new();
    for line in text.split('\n') {
        let Some((quotes, is_script)) = open_string else {
            let opening = ["'''", "\"\"\""]
                .into_iter()
                .find(|quotes| line.matches(quotes).count() % 2 == 1);
            open_string = opening.map(|quotes| (quotes, line.contains("script")));
            lines.push(toml_line(line));
            continue;
        };
        let (inside, rest) = line.split_at(line.find(quotes).unwrap_or(line.len()));
        let mut pieces = if is_script {
            script_line(inside)
        } else {
            vec![(Colour::Value, inside)]
        };
        if !rest.is_empty() {
            pieces.push((Colour::Value, rest));
            open_string = None;
        }
        lines.push(pieces);
    }
    lines
}

pub fn script_lines(text: &str) -> Vec<Line<'_>> {
    text.split('\n').map(script_line).collect()
}

fn toml_line(line: &str) -> Line<'_> {
    let (code, comment) = line.split_at(comment_start(line));
    let value_start = code.find('=').map_or(code.len(), |equals| equals + 1);
    let (key, value) = code.split_at(value_start);
    let key_colour = if key.starts_with('[') {
        Colour::Header
    } else {
        Colour::Plain
    };
    vec![
        (key_colour, key),
        (Colour::Value, value),
        (Colour::Comment, comment),
    ]
}

/// Finds the first `#` that is outside double quotes, or else the end of the line.
fn comment_start(line: &str) -> usize {
    let mut is_quoted = false;
    for (offset, character) in line.char_indices() {
        match character {
            '"' => is_quoted = !is_quoted,
            '#' if !is_quoted => return offset,
            _ => {}
        }
    }
    line.len()
}

fn script_line(line: &str) -> Line<'_> {
    let mut pieces = Vec::new();
    let mut rest = line;
    while !rest.is_empty() {
        let (colour, length) = next_piece(rest);
        let (piece, after) = rest.split_at(length);
        pieces.push((colour, piece));
        rest = after;
    }
    pieces
}

/// The colour and the length of what a line of a script starts with.
fn next_piece(text: &str) -> (Colour, usize) {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    if text.starts_with("//") {
        return (Colour::Comment, text.len());
    }
    if text.starts_with(['"', '`']) {
        return (
            Colour::Value,
            text[1..].find(&text[..1]).map_or(text.len(), |end| end + 2),
        );
    }
    let (word, after) = text.split_at(
        text.find(|character| !is_word(character))
            .unwrap_or(text.len()),
    );
    let colour = if word.is_empty() {
        let starts_piece =
            |(_, character): &(usize, char)| is_word(*character) || "\"`/".contains(*character);
        let next = text.char_indices().skip(1).find(starts_piece);
        return (Colour::Plain, next.map_or(text.len(), |(offset, _)| offset));
    } else if KEYWORDS.contains(&word) {
        Colour::Keyword
    } else if word.starts_with(|first: char| first.is_ascii_digit()) {
        Colour::Value
    } else if after.starts_with('(') {
        Colour::Call
    } else {
        Colour::Plain
    };
    (colour, word.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::gallery::ENTRIES;

    #[test]
    fn the_pieces_join_up_to_the_text() {
        let odd = "script = '''\n\"é // `x\n→é/ /\n''' # ok\n'''";
        for text in ENTRIES.iter().map(|(_, text)| *text).chain([odd]) {
            for lines in [scenario_lines(text), script_lines(text)] {
                let joined: Vec<String> = lines
                    .iter()
                    .map(|line| line.iter().map(|(_, piece)| *piece).collect())
                    .collect();
                assert_eq!(joined.join("\n"), text);
            }
        }
    }

    #[test]
    fn a_script_within_a_scenario_is_coloured_as_one() {
        let lines = scenario_lines("script = '''\nif fits(\"if\") // if\n'''\nif = 1");
        let coloured: Vec<_> = lines[1]
            .iter()
            .filter(|(colour, _)| *colour != Colour::Plain)
            .collect();
        let expected = [
            (Colour::Keyword, "if"),
            (Colour::Call, "fits"),
            (Colour::Value, "\"if\""),
            (Colour::Comment, "// if"),
        ];
        assert_eq!(coloured, expected.each_ref());
        assert_eq!(lines[3][0], (Colour::Plain, "if ="));
    }
}
