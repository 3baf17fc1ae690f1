//! JSON as Mesos, Marathon and their users write it, where a number may be quoted or have a unit.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::units::parse_megabytes;
use crate::units::text::{json_cause, parse_number};

/// JSON that is malformed, or that has a value of the wrong type.
#[derive(Debug, thiserror::Error)]
#[error("line {}, column {}: {}", .0.line(), .0.column().max(1), describe(.0))]
pub struct JsonError(serde_json::Error);

fn describe(error: &serde_json::Error) -> String {
    if error.is_eof() {
        "The JSON is cut short here. Save or paste all of it.".into()
    } else if error.is_data() {
        format!("This value cannot be read: {}.", json_cause(error))
    } else {
        format!("This is not valid JSON: {}.", json_cause(error))
    }
}

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, JsonError> {
    serde_json::from_str(text).map_err(JsonError)
}

/// Reads an array of objects, or a single object as a list of one.
pub fn parse_one_or_many<'a, T: Deserialize<'a>>(text: &'a str) -> Result<Vec<T>, JsonError> {
    if is_array(text) {
        parse(text)
    } else {
        Ok(vec![parse(text)?])
    }
}

/// Whether a text that is known to be JSON is an array.
pub fn is_array(text: &str) -> bool {
    text.trim_start().starts_with('[')
}

/// A string's content, trimmed, or any other value as JSON spells it.
pub fn text_of(value: &Value) -> String {
    match value.as_str() {
        Some(text) => text.trim().into(),
        None => value.to_string(),
    }
}

/// A number of 0 or more, quoted or not. One with a unit of size is converted to megabytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number(pub f64);

impl Number {
    /// The value of a field that may be left out.
    pub fn or(field: Option<Self>, default: f64) -> f64 {
        field.map_or(default, |number| number.0)
    }

    fn parse(text: &str) -> Option<Self> {
        let number = match parse_number(text) {
            Some(number) => number,
            None => parse_megabytes(text).ok()?.as_f64(),
        };
        if number >= 0.0 {
            Some(Self(number))
        } else {
            None
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text_of(&Value::deserialize(deserializer)?);
        Self::parse(&text)
            .ok_or_else(|| D::Error::custom(format!("`{text}` is not a number of 0 or more")))
    }
}
