//! An agent's attributes: `rack:r1;level:2;keys:[1-5]`.

use super::text::{join, parse_number};
use super::{Ports, Scalar};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(pub Vec<(String, AttributeValue)>);

#[derive(Clone, Debug, PartialEq)]
pub enum AttributeValue {
    Text(String),
    Scalar(f64),
    Ranges(Ports),
}

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&AttributeValue> {
        self.0
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, value)| value)
    }

    /// Adds the two sides of a colon.
    pub fn push(&mut self, name: &str, value: &str) -> Result<(), String> {
        let (name, value) = (name.trim(), value.trim());
        let value = if name.is_empty() || value.is_empty() {
            return Err(format!(
                "The attribute `{name}:{value}` needs both a name and a value, like rack:a."
            ));
        } else if value.starts_with('{') {
            return Err(format!(
                "The attribute `{name}` is a set, which Mesos does not allow."
            ));
        } else if value.starts_with('[') {
            AttributeValue::Ranges(value.parse()?)
        } else {
            match parse_number(value)
                .filter(|number| number.abs() <= Scalar::MAX && !value.contains('_'))
            {
                Some(number) => AttributeValue::Scalar(number),
                None => AttributeValue::Text(value.into()),
            }
        };
        self.0.push((name.into(), value));
        Ok(())
    }
}

impl FromStr for Attributes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut attributes = Self::default();
        for item in text
            .split([';', '\n'])
            .filter(|item| !item.trim().is_empty())
        {
            let (name, value) = item.split_once(':').unwrap_or((item, ""));
            attributes.push(name, value)?;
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
        f.write_str(&join(
            self.0.iter().map(|(name, value)| format!("{name}:{value}")),
            "; ",
        ))
    }
}
