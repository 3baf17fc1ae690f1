//! One written value, read as the type of its setting.

use super::Path;
use super::check::Record;
use super::settings::Type;
use super::tree::{Content, Node};
use crate::model::Constraint;
use crate::model::spark_conf::{self, SparkConstraints};
use crate::units::text::{grouped, join, number_and_unit, parse_number, suggest};
use crate::units::{
    Attributes, Distribution, Duration, ResourceItem, ResourceSpec, Scalar, Version,
    check_role_name, parse_megabytes,
};

/// Takes a value out of the checked file. Unset, which includes invalid, gives the type's default,
/// so that building goes on and every error is found in one pass.
pub trait FromValue {
    fn from_value(value: &Value) -> Self;
}

macro_rules! values {
    ($($variant:ident($inner:ty),)*) => {
        #[derive(Clone, Debug)]
        pub enum Value {
            Unset,
            /// Entries in natural order of name, an array's items in order, or a single table.
            Records(Vec<Record>),
            $($variant($inner),)*
        }

        $(impl FromValue for $inner {
            fn from_value(value: &Value) -> Self {
                match value {
                    Value::$variant(inner) => inner.clone(),
                    Value::Unset => Self::default(),
                    _ => unreachable!("another type was read as {}", stringify!($inner)),
                }
            }
        })*
    };
}

values! {
    Flag(bool),
    Integer(u64),
    Number(f64),
    Text(String),
    Texts(Vec<String>),
    Duration(Duration),
    Distribution(Distribution),
    Version(Version),
    Scalar(Scalar),
    Resources(ResourceSpec),
    Alternatives(Vec<ResourceSpec>),
    Attributes(Attributes),
    Constraints(Vec<Constraint>),
    SparkConstraints(SparkConstraints),
    Path(Path),
    Paths(Vec<Path>),
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Self {
        (!matches!(value, Value::Unset)).then(|| T::from_value(value))
    }
}

pub fn parse(of_type: Type, node: &Node) -> Result<Value, String> {
    Ok(match of_type {
        Type::Resources => Value::Resources(resources(node)?),
        Type::Quantities => Value::Resources(quantities(resources(node)?)?),
        Type::Minimums => {
            Value::Alternatives(each(node, &['|'], |item| quantities(resources(item)?))?)
        }
        Type::Attributes => Value::Attributes(attributes(node)?),
        Type::Constraints => Value::Constraints(each(node, &[';'], constraint)?),
        Type::Names => Value::Texts(each(node, &[','], |item| Ok(scalar(item)?.trim().into()))?),
        Type::Roles => Value::Texts(each(node, &[','], |item| role(scalar(item)?))?),
        Type::Choices(names) => {
            Value::Texts(each(node, &[','], |item| choice(scalar(item)?, names))?)
        }
        Type::Plots => Value::Texts(each(node, &[','], |item| {
            super::Plot::parse(scalar(item)?).map(|plot| plot.name())
        })?),
        Type::Paths => Value::Paths(each(node, &[','], |item| scalar(item)?.trim().parse())?),
        _ => parse_scalar(of_type, scalar(node)?)?,
    })
}

fn parse_scalar(of_type: Type, text: &str) -> Result<Value, String> {
    Ok(match of_type {
        Type::Text | Type::Paragraphs | Type::WhatIfName => Value::Text(text.trim().into()),
        Type::Role => Value::Text(role(text)?),
        Type::Choice(names) => Value::Text(choice(text, names)?),
        Type::Flag => Value::Flag(match &*text.trim().to_lowercase() {
            "true" | "yes" | "on" => true,
            "false" | "no" | "off" => false,
            _ => return Err(format!("`{text}` is not true or false.")),
        }),
        Type::Integer { least, most } => Value::Integer(whole(text, least, most)?),
        Type::Number { least, most } => match parse_number(text) {
            Some(number) if (least..=most).contains(&number) => Value::Number(number),
            Some(_) => {
                return Err(format!(
                    "`{text}` is outside the range from {least} to {}.",
                    grouped(most)
                ));
            }
            None => return Err(format!("`{text}` is not a number.")),
        },
        Type::DurationOrForever if text.trim().eq_ignore_ascii_case("forever") => {
            Value::Duration(Duration::FOREVER)
        }
        Type::DurationWithUnit
            if number_and_unit(text)
                .is_some_and(|(number, unit)| number > 0.0 && unit.is_empty()) =>
        {
            return Err(format!(
                "Marathon would read `{text}` as milliseconds, and this file as seconds. Write {text}ms or {text}secs."
            ));
        }
        Type::Duration | Type::DurationOrForever | Type::DurationWithUnit | Type::SparkDuration => {
            Value::Duration(text.parse()?)
        }
        Type::Period => match text.parse()? {
            period if period < Duration::from_millis(1) => {
                return Err(format!("`{text}` is shorter than the least, 1ms."));
            }
            period => Value::Duration(period),
        },
        Type::Distribution => Value::Distribution(text.parse()?),
        Type::Version { oldest, newest } => match text.parse()? {
            version if (oldest..=newest).contains(&version) => Value::Version(version),
            _ => {
                return Err(format!(
                    "`{text}` is not among the releases modelled, {oldest} to {}.{}.",
                    newest.0, newest.1
                ));
            }
        },
        Type::Megabytes => Value::Scalar(parse_megabytes(text)?),
        Type::SparkSize => Value::Scalar(spark_conf::parse_size(text)?),
        Type::SparkConstraints => Value::SparkConstraints(SparkConstraints::parse(text)?),
        Type::Path => Value::Path(text.trim().parse()?),
        _ => unreachable!("this type is not written as one scalar"),
    })
}

fn scalar(node: &Node) -> Result<&str, String> {
    node.scalar().ok_or_else(|| {
        format!(
            "This needs a single value, not a {}.",
            if node.is_table() { "table" } else { "list" }
        )
    })
}

/// Reads an array, or one text that holds the items between separators.
fn each<T>(
    node: &Node,
    separators: &[char],
    read: impl Fn(&Node) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    match &node.content {
        Content::List(items) => items.iter().map(read).collect(),
        Content::Scalar { text, .. } if text.trim_start().starts_with('[') => {
            Err(format!("`{text}` is not a complete array."))
        }
        Content::Scalar { text, .. } => split_list(text, separators)
            .map(|item| read(&Node::text(item)))
            .collect(),
        Content::Table(_) => Err("This needs a list, not a table.".into()),
    }
}

/// A comma within brackets belongs to its item, as in `uniform(1secs, 3secs)`. Blank items are dropped.
pub fn split_list<'a>(text: &'a str, separators: &[char]) -> impl Iterator<Item = &'a str> {
    let mut depth = 0;
    let ends_item = move |letter: char| {
        depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
        separators.contains(&letter) && (letter != ',' || depth <= 0)
    };
    text.split(ends_item).filter(|item| !item.trim().is_empty())
}

fn whole(text: &str, least: u64, most: u64) -> Result<u64, String> {
    let exact = text.trim().parse().ok();
    let spelled_as_decimal = || {
        parse_number(text).filter(|number| number.fract() == 0.0 && (0.0..1e18).contains(number))
    };
    match exact.or_else(|| spelled_as_decimal().map(|number| number as u64)) {
        Some(number) if number > most => {
            Err(format!("`{text}` is above the limit of {}.", grouped(most)))
        }
        Some(number) if number >= least => Ok(number),
        _ => Err(format!(
            "`{text}` is not a whole number of {least} or more."
        )),
    }
}

fn choice(text: &str, names: &[&'static str]) -> Result<String, String> {
    super::settings::choice_named(text, names)
        .map(Into::into)
        .ok_or_else(|| match names.len() {
            0..8 => format!("`{text}` is not one of {}.", join(names, ", ")),
            _ => format!(
                "`{text}` is not known.{}",
                suggest(text, names.iter().copied())
            ),
        })
}

fn role(text: &str) -> Result<String, String> {
    check_role_name(text.trim()).map(|()| text.trim().into())
}

fn resources(node: &Node) -> Result<ResourceSpec, String> {
    if !node.is_table() {
        return scalar(node)?.parse();
    }
    let items = node
        .entries()
        .iter()
        .map(|(key, value)| ResourceItem::parse(key, scalar(value)?));
    items.collect::<Result<_, _>>().map(ResourceSpec)
}

fn quantities(spec: ResourceSpec) -> Result<ResourceSpec, String> {
    if spec.names("ports") || spec.0.iter().any(|item| item.role.is_some()) {
        return Err(
            "Only plain amounts can stand here: no port ranges and no reservations.".into(),
        );
    }
    Ok(spec)
}

fn attributes(node: &Node) -> Result<Attributes, String> {
    if !node.is_table() {
        return scalar(node)?.parse();
    }
    let mut attributes = Attributes::default();
    node.entries()
        .iter()
        .try_for_each(|(name, value)| attributes.push(name, scalar(value)?))?;
    Ok(attributes)
}

fn constraint(node: &Node) -> Result<Constraint, String> {
    match node.scalar() {
        Some(text) => Constraint::parse(&text.splitn(3, ':').collect::<Vec<_>>()),
        None => Constraint::parse(
            &node
                .items()
                .iter()
                .map(scalar)
                .collect::<Result<Vec<_>, _>>()?,
        ),
    }
}

impl<T: crate::model::Choice> FromValue for T {
    fn from_value(value: &Value) -> Self {
        Self::from_name(&String::from_value(value)).unwrap_or_default()
    }
}
