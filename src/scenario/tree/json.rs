//! Reads JSON into the same tree as TOML.
//!
//! Each value is first taken as a [`RawValue`], which is a slice of the text. That keeps the
//! spelling of a number, and the slice's address tells where the value was written.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::lines::LineIndex;
use super::{Content, Node};
use crate::scenario::{Problems, Span};
use crate::units::text::json_cause;

const MAX_DEPTH: usize = 32;

pub fn parse(lines: &LineIndex) -> Result<Node, Problems> {
    match serde_json::from_str(lines.text) {
        Ok(root) => convert(root, lines, 0),
        Err(error) => {
            let span = Span::Text {
                line: error.line(),
                column: error.column().max(1),
            };
            let message = format!("This is not valid JSON: {}.", json_cause(&error));
            Err(Problems::single(span, message))
        }
    }
}

fn convert(raw: &RawValue, lines: &LineIndex, depth: usize) -> Result<Node, Problems> {
    let text = raw.get();
    let span = lines.span_at(text.as_ptr().addr() - lines.text.as_ptr().addr());
    if depth > MAX_DEPTH {
        let message = format!("Values are nested more than {MAX_DEPTH} deep.");
        return Err(Problems::single(span, message));
    }
    let invalid = |error: serde_json::Error| {
        Problems::single(span, format!("This is not valid JSON: {error}."))
    };
    let content = match text.as_bytes()[0] {
        b'{' => {
            let Members(members) = serde_json::from_str(text).map_err(invalid)?;
            let mut entries = Vec::new();
            for (key, member) in members {
                entries.push((key, convert(member, lines, depth + 1)?));
            }
            Content::Table(entries)
        }
        b'[' => {
            let raw_items: Vec<&RawValue> = serde_json::from_str(text).map_err(invalid)?;
            let mut items = Vec::new();
            for item in raw_items {
                items.push(convert(item, lines, depth + 1)?);
            }
            Content::List(items)
        }
        b'"' => {
            let string: String = serde_json::from_str(text).map_err(invalid)?;
            Content::string(&string)
        }
        // TOML has no null, so a scenario spells it "none".
        b'n' => Content::string("none"),
        _ => Content::bare(text),
    };
    Ok(Node::new(content, span))
}

/// An object's members in order, repeats included, so that the check can report them.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(MembersVisitor)
    }
}

struct MembersVisitor;

impl<'de> Visitor<'de> for MembersVisitor {
    type Value = Members<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Members<'de>, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = map.next_entry()? {
            members.push(member);
        }
        Ok(Members(members))
    }
}
