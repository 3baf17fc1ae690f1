//! An agent's attributes, such as `rack:r1;level:2;keys:[1-5]`.

use std::fmt;
use std::str::FromStr;

use super::text::{join, parse_number};
use super::{Ports, Scalar, split_pairs};

/// The labels that an operator gives an agent, as names and values in the order written.
///
/// Mesos only passes them on in offers. It is frameworks that place tasks by them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(pub Vec<(String, AttributeValue)>);

/// The three types of value that Mesos allows in an attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum AttributeValue {
    Text(String),
    Scalar(f64),
    Ranges(Ports),
}

impl Attributes {
    /// The value of the first attribute with this name.
    pub fn get(&self, name: &str) -> Option<&AttributeValue> {
        let (_, value) = self.0.iter().find(|(own_name, _)| own_name == name)?;
        Some(value)
    }

    /// Whether each of the `wanted` attributes is here, with the same value.
    pub fn has_all(&self, wanted: &Self) -> bool {
        wanted.0.iter().all(|attribute| self.0.contains(attribute))
    }

    /// Adds an attribute from the two sides of its colon. The value's spelling decides its type.
    pub fn push(&mut self, name: &str, value: &str) -> Result<(), String> {
        let name = name.trim();
        let value = value.trim();
        if name.is_empty() || value.is_empty() {
            return Err(format!(
                "The attribute `{name}:{value}` needs both a name and a value, like rack:a."
            ));
        }
        if value.starts_with('{') {
            return Err(format!(
                "The attribute `{name}` is a set, which Mesos does not allow."
            ));
        }
        let value = if value.starts_with('[') {
            AttributeValue::Ranges(value.parse()?)
        } else {
            AttributeValue::scalar_or_text(value)
        };
        self.0.push((name.into(), value));
        Ok(())
    }
}

impl AttributeValue {
    fn scalar_or_text(value: &str) -> Self {
        // A scenario's own numbers may have underscores, but to Mesos `1_2` is text.
        match parse_number(value) {
            Some(number) if number.abs() <= Scalar::MAX && !value.contains('_') => {
                Self::Scalar(number)
            }
            _ => Self::Text(value.into()),
        }
    }
}

impl FromStr for Attributes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut attributes = Self::default();
        for pair in split_pairs(text) {
            attributes.push(pair.name, pair.value.unwrap_or_default())?;
        }
        Ok(attributes)
    }
}

impl fmt::Display for AttributeValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Scalar(number) => number.fmt(f),
            Self::Ranges(ranges) => ranges.fmt(f),
        }
    }
}

impl fmt::Display for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs = self.0.iter().map(|(name, value)| format!("{name}:{value}"));
        f.write_str(&join(pairs, "; "))
    }
}
