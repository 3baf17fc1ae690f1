//! JSON to the same tree as TOML. Raw values keep each number's spelling and each value's place.

use super::tree::{Content, Lines, Node};
use super::{Problems, Span};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

const DEEPEST: usize = 32;

pub fn parse(lines: &Lines) -> Result<Node, Problems> {
    let root = serde_json::from_str(lines.text).map_err(|error| {
        let place = Span::Text {
            line: error.line(),
            column: error.column().max(1),
        };
        let cause = crate::units::text::json_cause(&error);
        Problems::single(place, format!("This is not valid JSON: {cause}."))
    })?;
    convert(root, lines, 0)
}

fn convert(raw: &RawValue, lines: &Lines, depth: usize) -> Result<Node, Problems> {
    let text = raw.get();
    let place = lines.place(text.as_ptr().addr() - lines.text.as_ptr().addr());
    if depth > DEEPEST {
        return Err(Problems::single(
            place,
            format!("Values are nested more than {DEEPEST} deep."),
        ));
    }
    let invalid = |error: serde_json::Error| {
        Problems::single(place, format!("This is not valid JSON: {error}."))
    };
    let content = match text.as_bytes()[0] {
        b'{' => {
            let Members(members) = serde_json::from_str(text).map_err(invalid)?;
            let members = members
                .into_iter()
                .map(|(key, raw)| Ok((key, convert(raw, lines, depth + 1)?)));
            Content::Table(members.collect::<Result<_, Problems>>()?)
        }
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(text).map_err(invalid)?;
            Content::List(
                items
                    .into_iter()
                    .map(|raw| convert(raw, lines, depth + 1))
                    .collect::<Result<_, _>>()?,
            )
        }
        b'"' => Content::Scalar {
            text: serde_json::from_str(text).map_err(invalid)?,
            quoted: true,
        },
        b'n' => Content::Scalar {
            text: "none".into(),
            quoted: true,
        },
        _ => Content::Scalar {
            text: text.into(),
            quoted: false,
        },
    };
    Ok(Node { content, place })
}

/// An object's members in order, repeats included, so that the check can report them.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
