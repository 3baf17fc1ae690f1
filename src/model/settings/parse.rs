//! Reads a value from text. Defaults and the texts of a file go through the same code.

use std::fmt::Display;
use std::str::FromStr;

use super::{Setting, SettingContext, SettingType, Value};
use crate::model::Constraint;
use crate::model::spark_conf::{SparkConstraints, parse_size};
use crate::units::text::{grouped, join, number_and_unit, parse_number, suggest};
use crate::units::{Duration, ResourceSpec, Version, check_role_name, parse_megabytes};

/// With more choices than this, an error suggests the nearest instead of listing them all.
const MAX_CHOICES_LISTED: usize = 7;

/// A whole number that is written as a decimal, such as `1e6`, must be less than this.
const DECIMAL_INTEGER_LIMIT: f64 = 1e18;

/// Why something is not a value of a setting. The user is shown these words.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ValueError {
    #[error("`{0}` is not true or false.")]
    NotAFlag(String),
    #[error("`{text}` is not a whole number of {min} or more.")]
    NotAnInteger { text: String, min: u64 },
    #[error("`{text}` is above the limit of {}.", grouped(.max))]
    AboveLimit { text: String, max: u64 },
    #[error("`{0}` is not a number.")]
    NotANumber(String),
    #[error("`{text}` is outside the range from {min} to {}.", grouped(.max))]
    OutOfRange { text: String, min: f64, max: f64 },
    #[error("`{text}` is not one of {choices}.")]
    NotAChoice { text: String, choices: String },
    #[error("`{text}` is not known.{suggestion}")]
    UnknownName { text: String, suggestion: String },
    #[error(
        "Marathon would read `{0}` as milliseconds, and this file as seconds. \
         Write {0}ms or {0}secs."
    )]
    NeedsUnit(String),
    #[error("`{0}` is shorter than the least, 1ms.")]
    PeriodTooShort(String),
    #[error("`{text}` is not among the releases modelled, {oldest} to {newest}.")]
    UnknownRelease {
        text: String,
        oldest: Version,
        newest: Version,
    },
    #[error("Only plain amounts can stand here: no port ranges and no reservations.")]
    NotQuantities,
    #[error("`{0}` is not a complete array.")]
    IncompleteArray(String),
    #[error("This needs a list, not a table.")]
    TableForList,
    #[error("This needs a single value, not a table.")]
    TableForValue,
    #[error("This needs a single value, not a list.")]
    ListForValue,
    /// The parser of the value's own type refused it, in these words.
    #[error("{0}")]
    Malformed(String),
}

impl ValueError {
    pub fn malformed(cause: impl Display) -> Self {
        Self::Malformed(cause.to_string())
    }
}

impl Setting {
    /// Whether the text asks for the setting to have no value. In free text, `none` is only a word.
    pub fn is_unset_by(&self, text: &str) -> bool {
        let text = text.trim();
        let means_unset =
            text.eq_ignore_ascii_case("none") || text.eq_ignore_ascii_case("unlimited");
        means_unset && self.is_optional() && !matches!(self.value_type, SettingType::Text)
    }

    /// The setting's value when the file does not give it.
    pub fn default_value(&self, context: SettingContext) -> Value {
        match self.default_in(context) {
            Some(text) if !self.is_unset_by(text) => self
                .value_type
                .parse(text)
                .expect("a test parses every default"),
            _ => Value::Unset,
        }
    }
}

impl SettingType {
    /// What stands between the items when a list is written as one text. Other types have none.
    pub fn separator(self) -> Option<char> {
        match self {
            Self::Names
            | Self::Roles
            | Self::Choices(_)
            | Self::Plots
            | Self::Paths
            | Self::PortNumbers => Some(','),
            Self::Constraints => Some(';'),
            Self::Minimums => Some('|'),
            _ => None,
        }
    }

    /// Reads a whole value, which may be a list, from one text.
    pub fn parse(self, text: &str) -> Result<Value, ValueError> {
        self.parse_with(text, Self::parse_item)
    }

    /// Like [`Self::parse`], with another reader in place of [`Self::parse_item`].
    pub fn parse_with(
        self,
        text: &str,
        parse_item: fn(Self, &str) -> Result<Value, ValueError>,
    ) -> Result<Value, ValueError> {
        let Some(separator) = self.separator() else {
            return parse_item(self, text);
        };
        if text.trim_start().starts_with('[') {
            return Err(ValueError::IncompleteArray(text.into()));
        }
        let mut items = Vec::new();
        for item in split_list(text, &[separator]) {
            items.push(parse_item(self, item)?);
        }
        Ok(Value::List(items))
    }

    /// Reads a single value, or one item of a list.
    ///
    /// Paths and the names of plots pass as text. They belong to the file, whose reader checks
    /// them.
    ///
    /// # Panics
    ///
    /// If the type holds tables.
    pub fn parse_item(self, text: &str) -> Result<Value, ValueError> {
        let value = match self {
            Self::Text
            | Self::Paragraphs
            | Self::Names
            | Self::WhatIfName
            | Self::Path
            | Self::Paths
            | Self::Plots => Value::Text(text.trim().into()),
            Self::Code => Value::Text(text.into()),
            Self::Role | Self::Roles => {
                check_role_name(text.trim()).map_err(ValueError::malformed)?;
                Value::Text(text.trim().into())
            }
            Self::Choice(names) | Self::Choices(names) => {
                Value::Text(parse_choice(text, names)?.into())
            }
            Self::Flag => Value::Flag(parse_flag(text)?),
            Self::PortNumbers => Value::Integer(parse_integer(text, 1, u16::MAX.into())?),
            Self::Integer { min, max } => Value::Integer(parse_integer(text, min, max)?),
            Self::Number { min, max } => Value::Number(parse_number_within(text, min, max)?),
            Self::Duration | Self::SparkDuration => Value::Duration(parse_from_str(text)?),
            Self::SparkMilliseconds => match parse_number(text) {
                Some(_) => Value::Duration(parse_from_str(&format!("{}ms", text.trim()))?),
                None => Value::Duration(parse_from_str(text)?),
            },
            Self::Period => Value::Duration(parse_period(text)?),
            Self::DurationOrForever => Value::Duration(parse_duration_or_forever(text)?),
            Self::DurationWithUnit => Value::Duration(parse_duration_with_unit(text)?),
            Self::Distribution => Value::Distribution(parse_from_str(text)?),
            Self::Version { oldest, newest } => {
                Value::Version(parse_release(text, oldest, newest)?)
            }
            Self::Megabytes => {
                Value::Megabytes(parse_megabytes(text).map_err(ValueError::malformed)?)
            }
            Self::SparkSize => Value::Megabytes(parse_size(text).map_err(ValueError::malformed)?),
            Self::Resources | Self::Quantities | Self::Minimums => {
                self.check_resources(parse_from_str(text)?)?
            }
            Self::Attributes => Value::Attributes(parse_from_str(text)?),
            Self::Constraints => {
                // The value comes last, and may hold colons of its own.
                let parts: Vec<&str> = text.splitn(3, ':').collect();
                Value::Constraint(Constraint::parse(&parts).map_err(ValueError::malformed)?)
            }
            Self::SparkConstraints => {
                let constraints = SparkConstraints::parse(text).map_err(ValueError::malformed)?;
                Value::SparkConstraints(constraints)
            }
            Self::Table(_) | Self::Entries(_) | Self::Array(_) | Self::Frameworks => {
                unreachable!("a table is not written as text")
            }
        };
        Ok(value)
    }

    /// Refuses ports and reservations, unless this is [`SettingType::Resources`].
    pub fn check_resources(self, resources: ResourceSpec) -> Result<Value, ValueError> {
        let has_reservation = resources.0.iter().any(|item| item.role.is_some());
        let is_plain = !has_reservation && !resources.mentions("ports");
        if is_plain || matches!(self, Self::Resources) {
            Ok(Value::Resources(resources))
        } else {
            Err(ValueError::NotQuantities)
        }
    }
}

/// Splits a list that is written as one text, and drops blank items.
///
/// A comma within brackets belongs to its item, as in `uniform(1secs, 3secs)`. So does one that
/// groups thousands, in a list whose other commas are followed by a space, as in `100, 1,000`.
pub fn split_list<'a>(text: &'a str, separators: &[char]) -> impl Iterator<Item = &'a str> {
    let is_spaced = text.contains(", ");
    let mut depth = 0;
    let mut end = 0;
    let ends_item = move |letter: char| {
        let before = &text[..end];
        end += letter.len_utf8();
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ => {}
        }
        let is_within_item =
            letter == ',' && (depth > 0 || (is_spaced && groups_thousands(before, &text[end..])));
        separators.contains(&letter) && !is_within_item
    };
    text.split(ends_item).filter(|item| !item.trim().is_empty())
}

fn groups_thousands(before: &str, after: &str) -> bool {
    let digits = after.bytes().take_while(u8::is_ascii_digit).count();
    let starts_another_number = after[digits..].starts_with(':');
    before.ends_with(char::is_numeric) && digits == 3 && !starts_another_number
}

/// The one of `names` that the text means. Letter case makes no difference, and a space or an
/// underscore may stand for a hyphen.
pub fn choice_named(text: &str, names: &[&'static str]) -> Option<&'static str> {
    let normalise = |name: &str| name.trim().to_lowercase().replace(['_', ' '], "-");
    let wanted = normalise(text);
    names.iter().copied().find(|name| normalise(name) == wanted)
}

fn parse_choice(text: &str, names: &[&'static str]) -> Result<&'static str, ValueError> {
    if let Some(name) = choice_named(text, names) {
        return Ok(name);
    }
    if names.len() <= MAX_CHOICES_LISTED {
        return Err(ValueError::NotAChoice {
            text: text.into(),
            choices: join(names, ", "),
        });
    }
    Err(ValueError::UnknownName {
        text: text.into(),
        suggestion: suggest(text, names.iter().copied()),
    })
}

fn parse_from_str<T: FromStr<Err: Display>>(text: &str) -> Result<T, ValueError> {
    text.parse().map_err(ValueError::malformed)
}

fn parse_flag(text: &str) -> Result<bool, ValueError> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err(ValueError::NotAFlag(text.into())),
    }
}

fn parse_integer(text: &str, min: u64, max: u64) -> Result<u64, ValueError> {
    match parse_whole_number(text) {
        Some(number) if number > max => Err(ValueError::AboveLimit {
            text: text.into(),
            max,
        }),
        Some(number) if number >= min => Ok(number),
        _ => Err(ValueError::NotAnInteger {
            text: text.into(),
            min,
        }),
    }
}

/// Reads digits exactly, and also takes a whole number that is written like `4.0` or `1e6`.
fn parse_whole_number(text: &str) -> Option<u64> {
    if let Ok(number) = text.trim().parse() {
        return Some(number);
    }
    let number = parse_number(text)?;
    if number.fract() != 0.0 || !(0.0..DECIMAL_INTEGER_LIMIT).contains(&number) {
        return None;
    }
    Some(number as u64)
}

fn parse_number_within(text: &str, min: f64, max: f64) -> Result<f64, ValueError> {
    let Some(number) = parse_number(text) else {
        return Err(ValueError::NotANumber(text.into()));
    };
    if !(min..=max).contains(&number) {
        return Err(ValueError::OutOfRange {
            text: text.into(),
            min,
            max,
        });
    }
    Ok(number)
}

fn parse_period(text: &str) -> Result<Duration, ValueError> {
    let period = parse_from_str(text)?;
    if period < Duration::from_millis(1) {
        return Err(ValueError::PeriodTooShort(text.into()));
    }
    Ok(period)
}

fn parse_duration_or_forever(text: &str) -> Result<Duration, ValueError> {
    if text.trim().eq_ignore_ascii_case("forever") {
        return Ok(Duration::FOREVER);
    }
    parse_from_str(text)
}

fn parse_duration_with_unit(text: &str) -> Result<Duration, ValueError> {
    if let Some((number, unit)) = number_and_unit(text)
        && number > 0.0
        && unit.is_empty()
    {
        return Err(ValueError::NeedsUnit(text.into()));
    }
    parse_from_str(text)
}

fn parse_release(text: &str, oldest: Version, newest: Version) -> Result<Version, ValueError> {
    let version = parse_from_str(text)?;
    if !(oldest..=newest).contains(&version) {
        let Version(major, minor, _) = newest;
        return Err(ValueError::UnknownRelease {
            text: text.into(),
            oldest,
            newest: Version(major, minor, 0),
        });
    }
    Ok(version)
}
