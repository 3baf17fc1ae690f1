//! Inserts into and removes from a `toml_edit` document, keeping its comments and spacing.
//!
//! Paths here are places in the document, so they include the `what_if.NAME` of a what-if.

use toml_edit::{Decor, DocumentMut, InlineTable, Item, Key, RawString, Table, TableLike, Value};

use super::EditError;
use crate::scenario::Path;
use crate::scenario::tree::item_index;

/// The number of keys in the path of an entry, such as `agents.node` or `what_if.larger`.
pub const ENTRY_DEPTH: usize = 2;

/// The sections that hold settings rather than entries, so that their inner tables get no header.
const SECTIONS_WITHOUT_ENTRIES: [&str; 2] = ["master", "costs"];

/// Spells `path` as the document does. A Spark key may stand there unquoted, as nested keys.
pub fn as_written(document: &DocumentMut, path: &Path) -> Path {
    let parts: Vec<String> = path.last().split('.').map(String::from).collect();
    let nested = path.parent().join(&parts);
    let mut item = document.as_item();
    for key in &nested.0 {
        match item.get(key) {
            Some(child) => item = child,
            None => return path.clone(),
        }
    }
    nested
}

pub fn item_at<'a>(document: &'a mut DocumentMut, path: &Path) -> Option<&'a mut Item> {
    let mut item = document.as_item_mut();
    for key in &path.0 {
        item = child(item, key)?;
    }
    Some(item)
}

fn child<'a>(item: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    if item.is_table_like() {
        item.as_table_like_mut()?.get_mut(key)
    } else {
        item.get_mut(item_index(key)?)
    }
}

/// Writes `new` at `path`. A value that replaces another keeps its spacing and its comment.
///
/// Missing tables on the way are made: with headers down to an entry, and as dotted keys below it.
pub fn put(document: &mut DocumentMut, path: &Path, mut new: Item) -> Result<(), EditError> {
    let not_a_table = || EditError::NotATable(path.clone());
    let header_levels = if SECTIONS_WITHOUT_ENTRIES.contains(&path.first()) {
        1
    } else {
        ENTRY_DEPTH
    };

    let mut parent = document.as_item_mut();
    let mut parent_has_header = true;
    for (depth, key) in path.parent().0.iter().enumerate() {
        if let Some(table) = parent.as_table_like_mut()
            && !table.contains_key(key)
        {
            let mut missing = Table::new();
            missing.set_implicit(true);
            missing.set_dotted(!parent_has_header || depth >= header_levels);
            table.insert(key, missing.into());
        }
        parent = child(parent, key).ok_or_else(not_a_table)?;
        parent_has_header = parent.as_table().is_some_and(|table| !table.is_dotted());
    }
    if !parent_has_header {
        new.make_value();
    }

    let is_inline = parent.is_inline_table();
    let table = parent.as_table_like_mut().ok_or_else(not_a_table)?;
    let key = path.last();
    match (table.get_mut(key), new) {
        (Some(Item::Value(old)), Item::Value(mut value)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        (Some(_), new) => {
            table.remove(key);
            table.insert(key, new);
        }
        (None, new) => {
            table.insert(key, new);
            if is_inline {
                even_out_spaces(table);
            }
        }
    }
    Ok(())
}

/// Removes what is at `path`, and any dotted table inside an entry that this leaves empty.
pub fn remove(document: &mut DocumentMut, path: &Path) {
    let parent_path = path.parent();
    let Some(parent) = item_at(document, &parent_path) else {
        return;
    };
    let key = path.last();
    let is_empty_and_dotted = match parent {
        Item::Value(Value::InlineTable(table)) => {
            remove_from_inline_table(table, key);
            // An entry that is written `{}` is still an entry, but a dotted one is only an overlay.
            table.is_empty() && table.is_dotted()
        }
        Item::Table(table) => {
            remove_from_table(table, key);
            if table.is_empty() && parent_path.len() == ENTRY_DEPTH {
                // An entry without settings is still an entry, so its header has to be printed.
                table.set_implicit(false);
            }
            table.is_empty() && table.is_dotted()
        }
        array => {
            remove_from_array(array, key);
            false
        }
    };
    if is_empty_and_dotted && parent_path.len() > ENTRY_DEPTH {
        remove(document, &parent_path);
    }
}

fn remove_from_array(array: &mut Item, key: &str) {
    let Some(index) = item_index(key) else {
        return;
    };
    match array {
        Item::Value(Value::Array(items)) if index < items.len() => {
            items.remove(index);
        }
        Item::ArrayOfTables(tables) if index < tables.len() => {
            tables.remove(index);
        }
        _ => {}
    }
}

fn remove_from_inline_table(table: &mut InlineTable, key: &str) {
    table.remove(key);
    even_out_spaces(table);
}

fn remove_from_table(table: &mut Table, key: &str) {
    keep_comment_above(table, key);
    table.remove(key);
}

/// Renames a key of the table at `path`. It keeps its comments, and its place among its siblings.
pub fn rename_key(document: &mut DocumentMut, path: &Path, from: &str, to: &str) {
    let Some(table) = item_at(document, path).and_then(Item::as_table_like_mut) else {
        return;
    };
    // A key cannot be changed in place, so the table is filled again in the same order.
    let mut entries = Vec::new();
    for (name, item) in table.iter() {
        if let Some(key) = table.key(name) {
            entries.push((key.clone(), item.clone()));
        }
    }
    table.clear();
    for (mut key, item) in entries {
        if key.get() == from {
            key = Key::new(to)
                .with_leaf_decor(key.leaf_decor().clone())
                .with_dotted_decor(key.dotted_decor().clone());
        }
        table.entry_format(&key).or_insert(item);
    }
}

/// Evens out the spaces of an inline table. One that spans lines may hold comments, and stays.
fn even_out_spaces(table: &mut dyn TableLike) {
    let spans_lines = table.get_values().iter().any(|(keys, value)| {
        has_line_break(value.decor()) || keys.iter().any(|key| has_line_break(key.leaf_decor()))
    });
    if !spans_lines {
        table.fmt();
    }
}

fn has_line_break(decor: &Decor) -> bool {
    text_of(decor.prefix()).contains('\n') || text_of(decor.suffix()).contains('\n')
}

fn text_of(spacing: Option<&RawString>) -> &str {
    spacing.and_then(RawString::as_str).unwrap_or_default()
}

/// The blank lines, comments and indentation before a key.
fn text_above<'a>(table: &'a Table, key: &str) -> &'a str {
    text_of(table.key(key).and_then(|key| key.leaf_decor().prefix()))
}

/// Hands the comment above a value that is about to be removed to one of its neighbours.
///
/// The parser attaches such a comment to the key below it, but it often speaks of later lines too.
fn keep_comment_above(table: &mut Table, key: &str) {
    let comment = text_above(table, key).to_owned();
    if !comment.contains('#') {
        return;
    }
    let value_keys: Vec<String> = table
        .iter()
        .filter(|(_, item)| item.is_value())
        .map(|(key, _)| key.into())
        .collect();
    let Some(position) = value_keys.iter().position(|value_key| value_key == key) else {
        return;
    };

    if let Some(next) = value_keys.get(position + 1) {
        let prefix = comment + text_above(table, next);
        let mut next_key = table.key_mut(next).expect("it is in the table");
        next_key.leaf_decor_mut().set_prefix(prefix);
        return;
    }

    // With no value below it, the comment trails the value above, or else the header.
    let decor = match value_keys[..position].last() {
        Some(previous) => {
            let value = table[previous].as_value_mut().expect("it is a value");
            value.decor_mut()
        }
        None => table.decor_mut(),
    };
    let suffix = format!("{}\n{}", text_of(decor.suffix()), comment.trim_end());
    decor.set_suffix(suffix);
}
