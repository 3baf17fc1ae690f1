//! Finds the settings in which two resolved scenarios differ.

use super::overlay::describes_what_if;
use super::settings::{FILE, SettingType, WHAT_IF};
use super::{Node, Path};
use crate::model::KindSettings;

/// A setting, or a whole entry, that is not the same in two scenarios.
pub struct Difference<'a> {
    pub path: Path,
    /// What the left and the right scenario have at the path.
    sides: [Option<&'a Node>; 2],
}

impl<'a> Difference<'a> {
    pub fn left(&self) -> Option<&'a Node> {
        self.sides[0]
    }

    pub fn right(&self) -> Option<&'a Node> {
        self.sides[1]
    }

    /// Describes the value on the left (side 0) or on the right (side 1), for a table.
    pub fn in_words(&self, side: usize) -> String {
        let Some(node) = self.sides[side] else {
            return "not set".into();
        };
        match node.scalar() {
            Some(text) => text.into(),
            None => node.to_toml().to_string(),
        }
    }
}

/// Lists the differences in what is simulated. Titles, stories and expectations do not count.
pub fn differences<'a>(left: &'a Node, right: &'a Node) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    compare_tables(
        &Path::default(),
        SettingType::Table(&FILE),
        Some(left),
        Some(right),
        &mut found,
    );
    found.retain(|difference| {
        let section = difference.path.first();
        WHAT_IF.find(section).is_some() && !describes_what_if(section)
    });
    found
}

fn compare_tables<'a>(
    table_path: &Path,
    table_type: SettingType,
    left_table: Option<&'a Node>,
    right_table: Option<&'a Node>,
    found: &mut Vec<Difference<'a>>,
) {
    let is_list_of_entries = !matches!(table_type, SettingType::Table(_));
    for key in keys_of_either(left_table, right_table) {
        let path = table_path.child(key);
        let left = left_table.and_then(|table| table.get(key));
        let right = right_table.and_then(|table| table.get(key));

        // An entry that only one side has, or whose kind differs, is a single difference.
        let differs_whole = is_list_of_entries && !have_same_kind(left, right);
        if let Some(child_type) = table_type.child(key, left.or(right))
            && child_type.merges()
            && !differs_whole
        {
            compare_tables(&path, child_type, left, right, found);
        } else if left.map(Node::to_field_text) != right.map(Node::to_field_text) {
            found.push(Difference {
                path,
                sides: [left, right],
            });
        }
    }
}

/// The keys of the left table, and then those that only the right one has.
fn keys_of_either<'a>(left: Option<&'a Node>, right: Option<&'a Node>) -> Vec<&'a str> {
    let mut keys = Vec::new();
    for table in [left, right] {
        for (key, _) in table.map(Node::entries).unwrap_or_default() {
            if !keys.contains(&key.as_str()) {
                keys.push(key.as_str());
            }
        }
    }
    keys
}

fn have_same_kind(left: Option<&Node>, right: Option<&Node>) -> bool {
    let kind = KindSettings::KIND.name();
    match (left, right) {
        (Some(left), Some(right)) => left.scalar_at(kind) == right.scalar_at(kind),
        _ => false,
    }
}
