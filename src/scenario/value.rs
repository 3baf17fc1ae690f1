//! Reads one node of the file as the value of a setting.
//!
//! [`SettingType::parse`] reads a value that is written as text. This file adds what only a file
//! has: a list written as an array, resources or attributes written as a table, paths, and plots.

use super::tree::{Content, Node};
use super::{Path, Plot};
use crate::model::settings::{SettingType, SettingValue, Value, ValueError};
use crate::model::{Constraint, Key};
use crate::units::{Attributes, ResourceItem, ResourceSpec};

/// Reads a node as the setting that `key` names.
pub fn read<T: SettingValue>(key: Key<T>, node: &Node) -> Result<T, ValueError> {
    let value = parse_node(key.setting().value_type, node)?;
    Ok(key.read(&value))
}

/// Reads a node as a value of a type that does not hold tables of settings.
pub fn parse_node(value_type: SettingType, node: &Node) -> Result<Value, ValueError> {
    if value_type.separator().is_none() {
        return parse_item(value_type, node);
    }
    match &node.content {
        Content::Scalar { text, .. } => value_type.parse_with(text, parse_item_text),
        Content::List(nodes) => {
            let mut items = Vec::new();
            for item in nodes {
                items.push(parse_item(value_type, item)?);
            }
            Ok(Value::List(items))
        }
        Content::Table(_) => Err(ValueError::TableForList),
    }
}

/// Reads a single value, or one item of a list.
fn parse_item(value_type: SettingType, node: &Node) -> Result<Value, ValueError> {
    match (value_type, &node.content) {
        (
            SettingType::Resources | SettingType::Quantities | SettingType::Minimums,
            Content::Table(_),
        ) => value_type.check_resources(resources_from_table(node)?),
        (SettingType::Attributes, Content::Table(_)) => {
            attributes_from_table(node).map(Value::Attributes)
        }
        (SettingType::Constraints, Content::List(_) | Content::Table(_)) => {
            constraint_from_array(node).map(Value::Constraint)
        }
        _ => parse_item_text(value_type, scalar(node)?),
    }
}

fn parse_item_text(value_type: SettingType, text: &str) -> Result<Value, ValueError> {
    match value_type {
        SettingType::Path | SettingType::Paths => {
            Path::parse(text.trim()).map_err(ValueError::malformed)?;
        }
        SettingType::Plots => {
            Plot::parse(text).map_err(ValueError::malformed)?;
        }
        _ => {}
    }
    value_type.parse_item(text)
}

fn scalar(node: &Node) -> Result<&str, ValueError> {
    match &node.content {
        Content::Scalar { text, .. } => Ok(text),
        Content::List(_) => Err(ValueError::ListForValue),
        Content::Table(_) => Err(ValueError::TableForValue),
    }
}

/// Reads `{ cpus = 8, mem = "16GB" }`.
fn resources_from_table(table: &Node) -> Result<ResourceSpec, ValueError> {
    let mut items = Vec::new();
    for (name, amount) in table.entries() {
        let item = ResourceItem::parse(name, scalar(amount)?);
        items.push(item.map_err(ValueError::malformed)?);
    }
    Ok(ResourceSpec(items))
}

/// Reads `{ rack = "a" }`.
fn attributes_from_table(table: &Node) -> Result<Attributes, ValueError> {
    let mut attributes = Attributes::default();
    for (name, value) in table.entries() {
        let text = scalar(value)?;
        attributes.push(name, text).map_err(ValueError::malformed)?;
    }
    Ok(attributes)
}

/// Reads `["rack", "GROUP_BY", "3"]`.
fn constraint_from_array(array: &Node) -> Result<Constraint, ValueError> {
    let mut parts = Vec::new();
    for part in array.items() {
        parts.push(scalar(part)?);
    }
    Constraint::parse(&parts).map_err(ValueError::malformed)
}

impl SettingValue for Path {
    type Written = Self;

    const TYPE: SettingType = SettingType::Path;

    fn from_value(value: &Value) -> Option<Self> {
        Self::parse(value.text()?).ok()
    }
}

impl SettingValue for Vec<Path> {
    type Written = Self;

    const TYPE: SettingType = SettingType::Paths;

    fn from_value(value: &Value) -> Option<Self> {
        value.items(Path::from_value)
    }
}

impl SettingValue for Vec<Plot> {
    type Written = Self;

    const TYPE: SettingType = SettingType::Plots;

    fn from_value(value: &Value) -> Option<Self> {
        value.items(|item| Plot::parse(item.text()?).ok())
    }
}
