//! Values as other programs write them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{DeserializeOwned, Error};
use serde_json::Value;

use crate::units::text::{json_cause, parse_number};
use crate::units::{ResourceItem, ResourceSpec, Scalar, parse_megabytes};

pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).map_err(|error| {
        let cause = match json_cause(&error) {
            _ if error.is_eof() => "The JSON is cut short here. Save or paste all of it.".into(),
            cause if error.is_data() => format!("This value cannot be read: {cause}."),
            cause => format!("This is not valid JSON: {cause}."),
        };
        format!(
            "line {}, column {}: {cause}",
            error.line(),
            error.column().max(1)
        )
    })
}

/// A string's own text, or a number's.
pub fn text_of(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), |text| text.trim().into())
}

/// A number of 0 or more, quoted or not. One with a unit of size is in megabytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number(pub f64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text_of(&Value::deserialize(deserializer)?);
        let number =
            parse_number(&text).or_else(|| parse_megabytes(&text).ok().map(Scalar::as_f64));
        number
            .filter(|number| *number >= 0.0)
            .map(Self)
            .ok_or_else(|| D::Error::custom(format!("`{text}` is not a number of 0 or more")))
    }
}

/// Resources by name, as a master lists them.
#[derive(Clone, Debug, Default)]
pub struct Listed {
    pub spec: ResourceSpec,
    /// The names of sets, revocable resources and ranges other than ports.
    pub left_out: Vec<String>,
}

impl<'de> Deserialize<'de> for Listed {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut listed = Self::default();
        for (name, value) in
            Option::<BTreeMap<String, Value>>::deserialize(deserializer)?.unwrap_or_default()
        {
            match ResourceItem::parse(&name, &text_of(&value)) {
                Ok(item) if !name.ends_with("_revocable") && item.role.is_none() => {
                    listed.spec.0.push(item)
                }
                Err(why) if ["cpus", "mem", "disk", "ports"].contains(&&*name) => {
                    return Err(D::Error::custom(why.trim_end_matches('.')));
                }
                _ => listed.left_out.push(name),
            }
        }
        Ok(listed)
    }
}
