//! Lays out new TOML as a person would write it: a header for each entry, and a line for each key.

use toml_edit::{DocumentMut, Item, Table};

use super::syntax::ENTRY_DEPTH;
use crate::scenario::settings::{FILE, Section, SettingType};
use crate::scenario::{Node, Path};

/// Lays out a whole file.
pub fn document(file: &Node) -> DocumentMut {
    let mut document = DocumentMut::new();
    for (key, node) in file.entries() {
        document[key] = top_level_item(key, node);
    }
    document
}

fn top_level_item(key: &str, node: &Node) -> Item {
    match FILE.find(key).map(|setting| setting.value_type) {
        Some(SettingType::Table(_)) if node.is_table() => table(node).into(),
        Some(SettingType::Entries(_) | SettingType::Frameworks)
            if node.entries().iter().all(|(_, entry)| entry.is_table()) =>
        {
            let mut list = Table::new();
            for (name, entry) in node.entries() {
                list.insert(name, table(entry).into());
            }
            // The entries have headers such as `[agents.node]`, so `[agents]` needs none.
            list.set_implicit(true);
            list.into()
        }
        Some(SettingType::Array(_)) if node.items().iter().all(Node::is_table) => {
            Item::ArrayOfTables(node.items().iter().map(table).collect())
        }
        _ => node.to_toml().into(),
    }
}

/// Lays out `node` for the place `target`. Only an entry at the top of the file gets a header.
pub fn item(target: &Path, node: &Node) -> Item {
    if target.len() == ENTRY_DEPTH && node.is_table() {
        table(node).into()
    } else {
        node.to_toml().into()
    }
}

/// Lays out an entry under its own header. A framework's inner lists become dotted keys, such as
/// `apps.web = { … }`.
pub fn table(entry: &Node) -> Table {
    let mut table = Table::new();
    for (key, node) in entry.entries() {
        table[key] = if node.is_table() && is_inner_list(entry, key) {
            dotted_list(node).into()
        } else {
            node.to_toml().into()
        };
    }
    table
}

fn is_inner_list(framework: &Node, key: &str) -> bool {
    let setting = Section::for_framework(framework).and_then(|section| section.find(key));
    setting.is_some_and(|setting| matches!(setting.value_type, SettingType::Entries(_)))
}

fn dotted_list(list: &Node) -> Table {
    let mut table = Table::new();
    for (name, entry) in list.entries() {
        table.insert(name, entry.to_toml().into());
    }
    table.set_dotted(true);
    table
}
