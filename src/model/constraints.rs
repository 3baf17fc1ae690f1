//! Placement constraints in Marathon's terms: `[field, operator, value]`.

use crate::units::text::{parse_number, suggest};
use regex_lite::{Regex, RegexBuilder};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Constraint {
    /// `hostname`, or an attribute.
    pub field: String,
    operator: Operator,
}

#[derive(Clone, Debug)]
enum Operator {
    Unique,
    Cluster(Option<String>),
    GroupBy(usize),
    Like(Regex),
    Unlike(Regex),
    MaxPer(u64),
    Is(String),
}

impl Constraint {
    pub const OPERATORS: [&str; 7] = [
        "UNIQUE", "CLUSTER", "GROUP_BY", "LIKE", "UNLIKE", "MAX_PER", "IS",
    ];

    pub fn parse(parts: &[&str]) -> Result<Self, String> {
        let (field, name, value) = match parts {
            [field, name] => (field.trim(), name, None),
            [field, name, value] => (
                field.trim(),
                name,
                Some(*value).filter(|value| !value.is_empty()),
            ),
            _ => ("", &"", None),
        };
        if field.is_empty() {
            return Err(
                r#"A constraint is a field, an operator and perhaps a value: ["rack", "GROUP_BY", "3"]."#.into()
            );
        }
        let name = name.trim().to_uppercase();
        let needed = || value.ok_or_else(|| format!("{name} needs a value."));
        let whole = |text: &str| {
            text.trim()
                .parse::<u32>()
                .map_err(|_| format!("{name} needs a whole number, not `{text}`."))
        };
        let operator = match &*name {
            "UNIQUE" => Operator::Unique,
            "CLUSTER" => Operator::Cluster(value.map(Into::into)),
            "GROUP_BY" => Operator::GroupBy(value.map_or(Ok(0), whole)? as usize),
            "LIKE" => Operator::Like(whole_match(needed()?)?),
            "UNLIKE" => Operator::Unlike(whole_match(needed()?)?),
            "MAX_PER" => Operator::MaxPer(whole(needed()?)?.into()),
            "IS" => Operator::Is(needed()?.into()),
            _ => {
                return Err(format!(
                    "`{name}` is not a constraint operator.{}",
                    suggest(&name, Self::OPERATORS)
                ));
            }
        };
        Ok(Self {
            field: field.into(),
            operator,
        })
    }

    /// `value` is the agent's, and `placed` counts the instances already placed by theirs.
    pub fn holds(&self, value: Option<&str>, placed: &BTreeMap<String, u64>) -> bool {
        let Some(value) = value else {
            return matches!(self.operator, Operator::Unlike(_));
        };
        let here = placed.get(value).copied().unwrap_or(0);
        match &self.operator {
            Operator::Unique => here == 0,
            Operator::Cluster(wanted) => {
                wanted.as_ref().is_none_or(|wanted| wanted == value)
                    && placed.keys().all(|other| other == value)
            }
            Operator::GroupBy(groups) => {
                here == 0
                    || (placed.len() >= *groups && placed.values().all(|&other| here <= other))
            }
            Operator::Like(pattern) => pattern.is_match(value),
            Operator::Unlike(pattern) => !pattern.is_match(value),
            Operator::MaxPer(most) => here == 0 || here < *most,
            Operator::Is(wanted) => {
                wanted == value
                    || parse_number(wanted)
                        .is_some_and(|number| parse_number(value) == Some(number))
            }
        }
    }
}

fn whole_match(pattern: &str) -> Result<Regex, String> {
    let compile = |pattern: &str| RegexBuilder::new(pattern).size_limit(100_000).build();
    compile(pattern)
        .and_then(|_| compile(&format!("^(?:{pattern})$")))
        .map_err(|error| format!("`{pattern}` is not a usable regular expression: {error}."))
}
