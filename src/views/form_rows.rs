//! Resources, attributes and constraints as the rows of a small table, and back.
//!
//! The file holds each of these as one value, such as `cpus:4;mem(eng):512`. A form splits that
//! into cells to show it, and joins the cells again at each keystroke. Neither step validates or
//! tidies anything, so a half-typed row survives the round trip.

use toml_edit::{Array, Value};

use crate::scenario::settings::SettingType;
use crate::scenario::{Node, Span, split_list};
use crate::units::text::join;
use crate::units::{split_pairs, split_reservation};

/// One row, in the order of [`TableKind::columns`]. A table of two columns leaves the last cell
/// empty.
pub type Cells = [String; 3];

/// The kinds of value that are edited as a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TableKind {
    /// `name(role):amount`, where the role is optional.
    Resources,
    /// `name:amount`.
    Quantities,
    /// `name:value`.
    Attributes,
    /// Marathon's `field:OPERATOR:value`, or an array of such strings or of their parts.
    Constraints,
    /// An array of texts, or texts with commas between them.
    Answers,
}

/// The heading of one column, and the values to pick from if its cells are pickers.
pub struct Column {
    pub title: &'static str,
    /// Each value has its label after it.
    pub choices: &'static [(&'static str, &'static str)],
}

const fn column(title: &'static str) -> Column {
    Column {
        title,
        choices: &[],
    }
}

const OPERATORS: Column = Column {
    title: "rule",
    choices: &[
        ("UNIQUE", "one on each (UNIQUE)"),
        ("GROUP_BY", "spread evenly (GROUP_BY)"),
        ("MAX_PER", "at most, on each (MAX_PER)"),
        ("CLUSTER", "all on one (CLUSTER)"),
        ("IS", "is (IS)"),
        ("LIKE", "matches (LIKE)"),
        ("UNLIKE", "does not match (UNLIKE)"),
    ],
};

const RESOURCE_COLUMNS: [Column; 3] =
    [column("resource"), column("amount"), column("reserved for")];
const QUANTITY_COLUMNS: [Column; 2] = [column("resource"), column("amount")];
const ATTRIBUTE_COLUMNS: [Column; 2] = [column("name"), column("value")];
const CONSTRAINT_COLUMNS: [Column; 3] = [column("field"), OPERATORS, column("value")];
const ANSWER_COLUMNS: [Column; 1] = [column("answer")];

impl TableKind {
    /// The table for a setting of this type, if it is edited as one.
    pub fn for_type(setting_type: SettingType) -> Option<Self> {
        match setting_type {
            SettingType::Resources => Some(Self::Resources),
            SettingType::Quantities => Some(Self::Quantities),
            SettingType::Attributes => Some(Self::Attributes),
            SettingType::Constraints => Some(Self::Constraints),
            _ => None,
        }
    }

    pub fn columns(self) -> &'static [Column] {
        match self {
            Self::Resources => &RESOURCE_COLUMNS,
            Self::Quantities => &QUANTITY_COLUMNS,
            Self::Attributes => &ATTRIBUTE_COLUMNS,
            Self::Constraints => &CONSTRAINT_COLUMNS,
            Self::Answers => &ANSWER_COLUMNS,
        }
    }

    /// Splits a field's text into rows.
    pub fn split(self, text: &str) -> Vec<Cells> {
        if self == Self::Constraints && text.starts_with('[') {
            let array = Node::from_input(text, Span::Nowhere);
            return array.items().iter().map(constraint_item_cells).collect();
        }
        if self == Self::Answers {
            return answer_cells(text);
        }
        let mut rows = Vec::new();
        for pair in split_pairs(text) {
            let value = pair.value.unwrap_or_default();
            rows.push(match self {
                Self::Resources => {
                    let (name, role) = split_reservation(pair.name);
                    cells([name, value, role.unwrap_or_default()])
                }
                Self::Quantities | Self::Attributes | Self::Answers => cells([pair.name, value]),
                Self::Constraints => constraint_cells(pair.text),
            });
        }
        rows
    }

    /// Joins rows into a field's text, and leaves out the blank ones.
    pub fn join(self, rows: &[Cells]) -> String {
        let filled: Vec<&Cells> = rows
            .iter()
            .filter(|cells| cells.iter().any(|cell| !cell.is_empty()))
            .collect();
        if filled.is_empty() {
            return String::new();
        }
        match self {
            Self::Resources | Self::Quantities | Self::Attributes => {
                join(filled.into_iter().map(pair_text), ";")
            }
            // A constraint's value may hold colons and semicolons, which an array keeps safe.
            Self::Constraints => {
                let array: Array = filled.into_iter().map(constraint_array).collect();
                array.to_string()
            }
            Self::Answers => {
                let array: Array = filled.into_iter().map(|[answer, ..]| answer).collect();
                array.to_string()
            }
        }
    }
}

/// Fills a row from the left. Cells for which there is no part stay empty.
fn cells<'a>(parts: impl IntoIterator<Item = &'a str>) -> Cells {
    let mut cells = Cells::default();
    for (cell, part) in cells.iter_mut().zip(parts) {
        cell.push_str(part);
    }
    cells
}

fn answer_cells(text: &str) -> Vec<Cells> {
    if !text.starts_with('[') {
        return split_list(text, &[','])
            .map(|answer| cells([answer]))
            .collect();
    }
    let array = Node::from_input(text, Span::Nowhere);
    array
        .items()
        .iter()
        .map(|answer| cells(answer.scalar()))
        .collect()
}

/// Splits `field:OPERATOR:value`. Any further colon belongs to the value.
fn constraint_cells(text: &str) -> Cells {
    cells(text.splitn(CONSTRAINT_COLUMNS.len(), ':'))
}

/// One item of an array of constraints is a string, or an array of its parts.
fn constraint_item_cells(item: &Node) -> Cells {
    match item.scalar() {
        Some(text) => constraint_cells(text),
        None => cells(item.items().iter().filter_map(Node::scalar)),
    }
}

fn constraint_array([field, operator, value]: &Cells) -> Value {
    let mut parts = vec![field, operator];
    if !value.is_empty() {
        parts.push(value);
    }
    parts.into_iter().collect()
}

fn pair_text([name, value, role]: &Cells) -> String {
    // The whole item has been typed or pasted into its first cell.
    if name.contains(':') && value.is_empty() {
        name.clone()
    } else if role.is_empty() {
        format!("{name}:{value}")
    } else {
        format!("{name}({role}):{value}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resources_survive_the_round_trip_even_half_typed() {
        let text = "cpus:4;mem(eng):512 ;disk:";
        let rows = TableKind::Resources.split(text);
        assert_eq!(
            rows,
            [["cpus", "4", ""], ["mem", "512 ", "eng"], ["disk", "", ""]]
        );
        assert_eq!(TableKind::Resources.join(&rows), text);
    }

    #[test]
    fn an_item_typed_whole_into_one_cell_is_that_item() {
        assert_eq!(TableKind::Attributes.join(&[cells(["rack:a"])]), "rack:a");
    }

    #[test]
    fn an_answer_keeps_its_commas() {
        let rows = [cells(["Yes, at once"]), cells(["No"])];
        assert_eq!(
            TableKind::Answers.split(&TableKind::Answers.join(&rows)),
            rows
        );
    }

    #[test]
    fn the_picker_has_every_operator() {
        for operator in crate::model::Constraint::OPERATORS {
            assert!(
                OPERATORS
                    .choices
                    .iter()
                    .any(|(value, _)| *value == operator)
            );
        }
    }

    #[test]
    fn constraints_are_read_in_any_form_and_written_as_arrays() {
        let written = r#"[["hostname", "UNIQUE"], ["rack", "LIKE", "a:b"]]"#;
        let forms = [
            "hostname:UNIQUE;rack:LIKE:a:b",
            r#"["hostname:UNIQUE", "rack:LIKE:a:b"]"#,
            written,
        ];
        for text in forms {
            let rows = TableKind::Constraints.split(text);
            assert_eq!(rows, [["hostname", "UNIQUE", ""], ["rack", "LIKE", "a:b"]]);
            assert_eq!(TableKind::Constraints.join(&rows), written);
        }
    }
}
