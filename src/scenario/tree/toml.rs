//! Reads TOML into the tree, and adds a hint to the commonest syntax errors.

use std::ops::Range;

use toml_edit::{Document, Item, Key, TableLike, TomlError, Value};

use super::lines::LineIndex;
use super::{Content, Node, Parsed};
use crate::scenario::paste::has_curly_quotes;
use crate::scenario::{Problems, Span};

/// How deeply `toml_edit` lets arrays, tables and dotted keys nest.
const MAX_DEPTH: usize = 80;

/// A message quotes the offending text only if it is shorter than this.
const MAX_QUOTED_BYTES: usize = 60;

/// The characters that end a bare value.
const DELIMITERS: [char; 8] = ['=', ',', '[', ']', '{', '}', '#', '\n'];

pub fn parse<'a>(lines: &LineIndex<'a>) -> Result<Parsed<'a>, Problems> {
    let document = Document::parse(lines.text).map_err(|error| syntax_problem(&error, lines))?;
    Ok(Parsed {
        root: from_table(document.as_table(), Span::Nowhere, lines),
        toml: Some(document),
    })
}

/// Where a piece of syntax starts. A piece that is only implied takes the span of its parent.
fn span_or(range: Option<Range<usize>>, parent: Span, lines: &LineIndex) -> Span {
    match range {
        Some(range) => lines.span_at(range.start),
        None => parent,
    }
}

fn from_table(table: &dyn TableLike, span: Span, lines: &LineIndex) -> Node {
    let mut entries = Vec::new();
    for (key, item) in table.iter() {
        let key_span = span_or(table.key(key).and_then(Key::span), span, lines);
        entries.push((key.into(), from_item(item, key_span, lines)));
    }
    Node::new(Content::Table(entries), span)
}

fn from_item(item: &Item, span: Span, lines: &LineIndex) -> Node {
    match item {
        Item::Value(value) => from_value(value, span, lines),
        Item::Table(table) => from_table(table, span, lines),
        Item::ArrayOfTables(tables) => {
            let items = tables
                .iter()
                .map(|table| from_table(table, span_or(table.span(), span, lines), lines));
            Node::new(Content::List(items.collect()), span)
        }
        Item::None => Node::table(span),
    }
}

fn from_value(value: &Value, span: Span, lines: &LineIndex) -> Node {
    let content = match value {
        Value::InlineTable(table) => return from_table(table, span, lines),
        Value::Array(array) => {
            let items = array
                .iter()
                .map(|item| from_value(item, span_or(item.span(), span, lines), lines));
            Content::List(items.collect())
        }
        Value::String(text) => {
            let mut node = Node::new(Content::string(text.value()), span);
            node.first_line = value
                .span()
                .and_then(|range| first_line(text.value(), range, lines));
            return node;
        }
        Value::Integer(number) => Content::bare(&number.value().to_string()),
        Value::Float(_) | Value::Boolean(_) | Value::Datetime(_) => {
            Content::bare(&lines.text[value.span().unwrap_or_default()])
        }
    };
    Node::new(content, span)
}

/// The line on which a string's text starts, unless escapes have added or removed line breaks.
fn first_line(text: &str, written: Range<usize>, lines: &LineIndex) -> Option<usize> {
    let Span::Text { line, .. } = lines.span_at(written.start) else {
        return None;
    };
    let written = &lines.text[written];
    // TOML drops a line break that directly follows the opening quotes.
    let skipped = usize::from(
        written
            .get(3..)
            .is_some_and(|rest| rest.starts_with(['\r', '\n'])),
    );
    let breaks = |text: &str| text.matches('\n').count();
    (breaks(written) == breaks(text) + skipped).then_some(line + skipped)
}

fn syntax_problem(error: &TomlError, lines: &LineIndex) -> Problems {
    let range = error.span().unwrap_or_default();
    let mut message = format!("This is not valid TOML: {}", error.message());
    if let Some(found) = lines.text.get(range.clone())
        && is_quotable(found)
    {
        message += &format!(" (at `{found}`)");
    }
    message.push('.');
    if let Some(hint) = hint(lines.text, error) {
        message += &format!(" {hint}");
    }
    Problems::single(lines.span_at(range.start), message)
}

fn is_quotable(found: &str) -> bool {
    !found.trim().is_empty() && found.len() < MAX_QUOTED_BYTES && !found.contains('\n')
}

/// Suggests a fix from the text around the error, since the parser's errors have no kind.
fn hint(text: &str, error: &TomlError) -> Option<String> {
    let (before, after) = text.split_at_checked(error.span()?.start)?;
    if has_curly_quotes(after.lines().next().unwrap_or_default()) {
        Some("Use straight quotes, not curly ones.".into())
    } else if depth_after(before) >= MAX_DEPTH {
        Some(format!("The limit is {MAX_DEPTH} levels of nesting."))
    } else if is_in_bare_text(before, after) {
        Some("Text needs quotes, as in \"30secs\" or \"1.4.2\".".into())
    } else {
        None
    }
}

/// Roughly how deep the end of `text` is: its open brackets, and the dots of a key that ends it.
fn depth_after(text: &str) -> usize {
    let opened = text.matches(['[', '{']).count();
    let closed = text.matches([']', '}']).count();
    let last_key = text.rsplit(DELIMITERS).next().unwrap_or_default();
    opened.saturating_sub(closed) + last_key.matches('.').count()
}

/// Whether the point between `before` and `after` is in an unquoted value that TOML cannot read.
fn is_in_bare_text(before: &str, after: &str) -> bool {
    let line_before = before.rsplit('\n').next().unwrap_or_default();
    if !line_before.contains('=') {
        return false;
    }
    let head = line_before.rsplit(DELIMITERS).next().unwrap_or_default();
    let tail = after.split(DELIMITERS).next().unwrap_or_default();
    let is_key = after[tail.len()..].starts_with('=');
    let whole = format!("{head}{tail}");
    let value = whole.trim();
    !is_key && !value.is_empty() && !value.contains(['"', '\'']) && value.parse::<Value>().is_err()
}

#[cfg(test)]
mod tests {
    use super::{MAX_DEPTH, Node};

    fn error_of(text: &str) -> String {
        Node::parse(text).unwrap_err().to_string()
    }

    #[test]
    fn bare_text_is_told_to_take_quotes() {
        for value in ["30secs", "1.4.2", "forever", "[a, b]", "{ at = 5 mins }"] {
            let error = error_of(&format!("seed = 1\nkey = {value} # why"));
            assert!(error.starts_with("line 2"), "{error}");
            assert!(error.contains("Text needs quotes"), "{error}");
        }
    }

    #[test]
    fn other_errors_get_no_hint_about_quotes() {
        for text in [
            "a = 1\na = 2",
            "[a b]",
            "a =",
            "a = \"b",
            "a = { b = 1, b = 2 }",
        ] {
            let error = error_of(text);
            assert!(!error.contains("Text needs quotes"), "{error}");
        }
    }

    #[test]
    fn the_limit_on_nesting_is_the_parsers_own() {
        let arrays = |depth| format!("a = {}1{}", "[".repeat(depth), "]".repeat(depth));
        assert!(Node::parse(&arrays(MAX_DEPTH)).is_ok());
        let dotted_key = format!("{}a = 1", "a.".repeat(MAX_DEPTH + 1));
        let header = format!("[{}a]", "a.".repeat(MAX_DEPTH + 1));
        for text in [arrays(MAX_DEPTH + 1), dotted_key, header] {
            let error = error_of(&text);
            assert!(error.contains("limit is 80 levels"), "{error}");
        }
    }
}
