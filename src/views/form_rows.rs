//! Resources, attributes and constraints as the rows of a small table, and back.

use crate::model::Constraint;
use crate::scenario::settings::Type;
use crate::scenario::{Node, Span};
use crate::units::text::join;

pub type Cells = [String; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rows {
    Resources,
    Quantities,
    Attributes,
    Constraints,
}

pub struct Column {
    pub title: &'static str,
    pub suggestions: &'static [&'static str],
}

const fn column(title: &'static str, suggestions: &'static [&'static str]) -> Column {
    Column { title, suggestions }
}

impl Rows {
    pub fn of(of_type: Type) -> Option<Self> {
        match of_type {
            Type::Resources => Some(Self::Resources),
            Type::Quantities => Some(Self::Quantities),
            Type::Attributes => Some(Self::Attributes),
            Type::Constraints => Some(Self::Constraints),
            _ => None,
        }
    }

    pub fn columns(self) -> &'static [Column] {
        const RESOURCES: [Column; 3] = [
            column("resource", &["cpus", "mem", "disk", "gpus", "ports"]),
            column("amount", &[]),
            column("reserved for", &[]),
        ];
        const QUANTITIES: [Column; 2] = [
            column("resource", &["cpus", "mem", "disk", "gpus"]),
            column("amount", &[]),
        ];
        const ATTRIBUTES: [Column; 2] = [column("name", &["rack", "zone"]), column("value", &[])];
        const CONSTRAINTS: [Column; 3] = [
            column("field", &["hostname", "rack"]),
            column("operator", &Constraint::OPERATORS),
            column("value", &[]),
        ];
        match self {
            Self::Resources => &RESOURCES,
            Self::Quantities => &QUANTITIES,
            Self::Attributes => &ATTRIBUTES,
            Self::Constraints => &CONSTRAINTS,
        }
    }

    pub fn split(self, text: &str) -> Vec<Cells> {
        let cells = |parts: Vec<&str>| {
            [0, 1, 2].map(|index| parts.get(index).copied().unwrap_or_default().to_owned())
        };
        let items = text
            .split([';', '\n'])
            .map(str::trim_start)
            .filter(|item| !item.is_empty());
        match self {
            Self::Constraints if text.starts_with('[') => {
                let row = |item: &Node| match item.scalar() {
                    Some(joined) => cells(joined.splitn(3, ':').collect()),
                    None => cells(item.items().iter().filter_map(Node::scalar).collect()),
                };
                Node::typed(text, Span::Nowhere)
                    .items()
                    .iter()
                    .map(row)
                    .collect()
            }
            Self::Constraints => items
                .map(|item| cells(item.splitn(3, ':').collect()))
                .collect(),
            Self::Quantities | Self::Attributes => items
                .map(|item| cells(item.splitn(2, ':').collect()))
                .collect(),
            Self::Resources => {
                let row = |item: &str| {
                    let (key, amount) = item.split_once(':').unwrap_or((item, ""));
                    let (name, role) = key
                        .strip_suffix(')')
                        .and_then(|rest| rest.split_once('('))
                        .unwrap_or((key, ""));
                    cells(vec![name, amount, role])
                };
                items.map(row).collect()
            }
        }
    }

    /// Blank rows are dropped.
    pub fn join(self, rows: &[Cells]) -> String {
        let filled: Vec<_> = rows
            .iter()
            .filter(|cells| cells.iter().any(|cell| !cell.is_empty()))
            .collect();
        if self == Self::Constraints && !filled.is_empty() {
            let array = |cells: &&Cells| {
                toml_edit::Value::from_iter(&cells[..if cells[2].is_empty() { 2 } else { 3 }])
            };
            return toml_edit::Value::from_iter(filled.iter().map(array)).to_string();
        }
        let pair = |[name, value, role]: &Cells| {
            if role.is_empty() {
                format!("{name}:{value}")
            } else {
                format!("{name}({role}):{value}")
            }
        };
        join(filled.into_iter().map(pair), ";")
    }
}
