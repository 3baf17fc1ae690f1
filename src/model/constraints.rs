//! Placement constraints in Marathon's terms: `[field, operator, value]`.

use std::collections::BTreeMap;
use std::fmt;

use regex_lite::{Regex, RegexBuilder};

use crate::units::text::{parse_number, suggest};

/// The most memory that one compiled pattern may take, in bytes.
const MAX_PATTERN_BYTES: usize = 100_000;

/// A rule for where tasks may run, which tests one field of an agent.
#[derive(Clone, Debug)]
pub struct Constraint {
    /// `hostname`, or the name of an attribute.
    pub field: String,
    pub operator: Operator,
    /// The field, the operator and any value, as the file has them.
    pub written: Vec<String>,
}

/// Prints like `zone GROUP_BY 3`.
impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written.join(" "))
    }
}

/// What a [`Constraint`] asks of the field's value.
#[derive(Clone, Debug)]
pub enum Operator {
    /// No two instances share a value.
    Unique,
    /// All instances share one value, which is this one if it is given.
    Cluster(Option<String>),
    /// Instances spread evenly over the values. None is used twice until this many are in use.
    GroupBy(usize),
    /// The whole value matches the pattern.
    Like(Regex),
    /// The value does not match the pattern, or the agent lacks the field.
    Unlike(Regex),
    /// At most this many instances share a value.
    MaxPer(u64),
    /// The value is this text, or the same number.
    Is(String),
}

/// Why some texts are not a constraint. The user is shown these words.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ConstraintError {
    #[error(
        "A constraint is a field, an operator and perhaps a value: \
         [\"rack\", \"GROUP_BY\", \"3\"]."
    )]
    Shape,
    #[error("`{operator}` is not a constraint operator.{suggestion}")]
    UnknownOperator {
        operator: String,
        suggestion: String,
    },
    #[error("{operator} needs a value.")]
    MissingValue { operator: String },
    #[error("{operator} needs a whole number, not `{value}`.")]
    NotACount { operator: String, value: String },
    #[error("`{pattern}` is not a usable regular expression: {cause}.")]
    Pattern { pattern: String, cause: String },
}

impl Constraint {
    /// The names of the operators.
    pub const OPERATORS: [&str; 7] = [
        "UNIQUE", "CLUSTER", "GROUP_BY", "LIKE", "UNLIKE", "MAX_PER", "IS",
    ];

    /// Reads a field, an operator in any letter case, and perhaps a value.
    pub fn parse(parts: &[&str]) -> Result<Self, ConstraintError> {
        let (field, operator, value) = match *parts {
            [field, operator] | [field, operator, ""] => (field, operator, None),
            [field, operator, value] => (field, operator, Some(value)),
            _ => return Err(ConstraintError::Shape),
        };
        let field = field.trim();
        if field.is_empty() {
            return Err(ConstraintError::Shape);
        }
        let written = [field, operator.trim()].into_iter().chain(value);
        Ok(Self {
            written: written.map(String::from).collect(),
            field: field.into(),
            operator: Operator::parse(&operator.trim().to_uppercase(), value)?,
        })
    }

    /// Whether one more instance may run on an agent whose field has this `value`.
    ///
    /// `placed` counts the instances that are placed already, by the value of their agent's field.
    pub fn holds(&self, value: Option<&str>, placed: &BTreeMap<String, u64>) -> bool {
        let Some(value) = value else {
            return matches!(self.operator, Operator::Unlike(_));
        };
        let placed_here = placed.get(value).copied().unwrap_or(0);
        match &self.operator {
            Operator::Unique => placed_here == 0,
            Operator::Cluster(wanted) => {
                let is_wanted = wanted.as_ref().is_none_or(|wanted| wanted == value);
                is_wanted && placed.keys().all(|other| other == value)
            }
            Operator::GroupBy(groups) => {
                if placed_here == 0 {
                    return true;
                }
                placed.len() >= *groups && placed.values().all(|&other| placed_here <= other)
            }
            Operator::Like(pattern) => pattern.is_match(value),
            Operator::Unlike(pattern) => !pattern.is_match(value),
            Operator::MaxPer(max) => placed_here == 0 || placed_here < *max,
            Operator::Is(wanted) => wanted == value || is_same_number(wanted, value),
        }
    }
}

impl Operator {
    fn parse(name: &str, value: Option<&str>) -> Result<Self, ConstraintError> {
        let required = value.ok_or_else(|| ConstraintError::MissingValue {
            operator: name.into(),
        });
        let operator = match name {
            "UNIQUE" => Self::Unique,
            "CLUSTER" => Self::Cluster(value.map(Into::into)),
            "GROUP_BY" => Self::GroupBy(parse_count(name, value.unwrap_or("0"))? as usize),
            "LIKE" => Self::Like(compile_anchored(required?)?),
            "UNLIKE" => Self::Unlike(compile_anchored(required?)?),
            "MAX_PER" => Self::MaxPer(parse_count(name, required?)?.into()),
            "IS" => Self::Is(required?.into()),
            _ => {
                return Err(ConstraintError::UnknownOperator {
                    operator: name.into(),
                    suggestion: suggest(name, Constraint::OPERATORS),
                });
            }
        };
        Ok(operator)
    }
}

/// Whether a constraint's field is the agent's hostname, which Marathon spells in two ways.
pub fn is_hostname(field: &str) -> bool {
    matches!(field, "hostname" | "@hostname")
}

fn is_same_number(left: &str, right: &str) -> bool {
    parse_number(left).is_some_and(|number| parse_number(right) == Some(number))
}

fn parse_count(operator: &str, value: &str) -> Result<u32, ConstraintError> {
    value
        .trim()
        .parse()
        .map_err(|_| ConstraintError::NotACount {
            operator: operator.into(),
            value: value.into(),
        })
}

/// Compiles a pattern that must match the whole of a value.
fn compile_anchored(pattern: &str) -> Result<Regex, ConstraintError> {
    let compile = |source: &str| {
        let compiled = RegexBuilder::new(source)
            .size_limit(MAX_PATTERN_BYTES)
            .build();
        compiled.map_err(|cause| ConstraintError::Pattern {
            pattern: pattern.into(),
            cause: cause.to_string(),
        })
    };
    // The pattern must be valid by itself, or one like `a)|(b` would escape the anchors.
    compile(pattern)?;
    compile(&format!("^(?:{pattern})$"))
}
