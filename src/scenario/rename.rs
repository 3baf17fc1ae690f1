//! Carries an entry's new name, or its removal, to everything that refers to it.

use super::edit::{item_at, put, take};
use super::members::membership;
use super::settings::{FILE, Type};
use super::tree::Content;
use super::{Node, Path, Problems, overlay};
use toml_edit::{DocumentMut, Item, Key, Value};

/// A list's items, however the list is written.
pub fn texts(node: &Node) -> Vec<String> {
    match node.scalar() {
        Some(text) => text.split(',').map(|item| item.trim().into()).collect(),
        None => node
            .items()
            .iter()
            .filter_map(Node::scalar)
            .map(Into::into)
            .collect(),
    }
}

pub fn carry(document: &mut DocumentMut, file: &Node, old: &Path, to: &str) {
    let moved = |path: &Path| {
        let suffix = part_named(file, old, path)?;
        Some(
            old.parent()
                .child(&format!("{to}{suffix}"))
                .join(&path.0[old.0.len()..]),
        )
    };
    let named = |list: &str, text: &str| (old.keys() == [list, text.trim()]).then(|| to.to_owned());
    let leaves = leaves(file);
    for (at, of_type, node) in &leaves {
        let rewritten = |text: &str| match of_type {
            Type::Path | Type::Paths => moved(&text.parse().ok()?).map(|path| path.to_string()),
            Type::Role | Type::Roles => named("roles", text),
            Type::WhatIfName => named("what_if", text),
            Type::Text if at.last() == "member_of" => named(&at.0[at.0.len() - 3], text),
            Type::Resources if old.0[0] == "roles" => {
                Some(text.replace(&format!("({})", old.last()), &format!("({to})")))
            }
            _ if at.0[0] == "story" && at.last() == "text" => {
                super::story_text::with_paths_moved(text, moved)
            }
            _ => None,
        };
        let rewrite = |text: &str| rewritten(text).unwrap_or_else(|| text.into());
        let new: Value = match (&node.content, of_type) {
            (_, Type::Paths | Type::Roles)
                if texts(node).iter().any(|text| rewritten(text).is_some()) =>
            {
                texts(node).iter().map(|text| rewrite(text)).collect()
            }
            (Content::Table(pairs), _) if pairs.iter().any(|(key, _)| rewrite(key) != *key) => {
                pairs
                    .iter()
                    .map(|(key, node)| (rewrite(key), node.to_toml()))
                    .collect()
            }
            (Content::Scalar { text, .. }, _) if rewrite(text) != *text => rewrite(text).into(),
            _ => continue,
        };
        let _ = put(document, &super::edit::as_written(document, at), new.into());
    }
    for layer in layers(file) {
        let list = layer.join(&old.parent().0);
        for (name, _) in file.find(&list.0).map_or(&[][..], Node::entries) {
            if let Some(renamed) = moved(&old.parent().child(name)) {
                rename_key(item_at(document, &list.0), name, renamed.last());
            }
        }
    }
}

/// Drops the overlays, events, expectations and story references that would dangle.
pub fn forget(document: &mut DocumentMut, file: &Node, gone: &Path) {
    let is_gone = |text: &str| {
        text.parse()
            .is_ok_and(|path| part_named(file, gone, &path).is_some())
    };
    for (at, of_type, node) in leaves(file).iter().rev() {
        let refers = match of_type {
            Type::Path => node.scalar().is_some_and(is_gone),
            Type::WhatIfName => node
                .scalar()
                .is_some_and(|name| gone.keys() == ["what_if", name]),
            Type::Paths
                if texts(node).iter().any(|text| is_gone(text))
                    && item_at(document, &at.0).is_some() =>
            {
                let _ = put(
                    document,
                    at,
                    texts(node)
                        .into_iter()
                        .filter(|text| !is_gone(text))
                        .collect::<Value>()
                        .into(),
                );
                false
            }
            _ => false,
        };
        if refers {
            let whole_entry = ["expect", "sweep"].contains(&&*at.0[0])
                || ["target", "sender", "receiver", "hosting"].contains(&at.last())
                || (at.0[0] == "story" && at.last() == "what_if");
            take(
                document,
                &if whole_entry { at.parent() } else { at.clone() },
                2,
            );
        }
    }
    for layer in layers(file) {
        for (name, _) in file
            .find(&layer.join(&gone.parent().0).0)
            .map_or(&[][..], Node::entries)
        {
            let entry = gone.parent().child(name);
            if part_named(file, gone, &entry).is_some() {
                take(document, &layer.join(&entry.0), 2);
            }
        }
    }
}

/// If `path` leads into `entry` or one of its members, what follows the entry's name: `` or `-3`.
fn part_named(file: &Node, entry: &Path, path: &Path) -> Option<String> {
    let name = path
        .0
        .get(entry.0.len() - 1)
        .filter(|_| path.starts_with(&entry.parent()))?;
    let is_member = || {
        file.find(&entry.parent().0)
            .and_then(|list| membership(list, name))
            .is_some_and(|(group, _)| group == entry.last())
    };
    (name == entry.last() || is_member()).then(|| name[entry.last().len()..].into())
}

/// The top of the file, and of each what-if.
fn layers(file: &Node) -> impl Iterator<Item = Path> {
    let what_ifs = file.get("what_if").map_or(&[][..], Node::entries);
    std::iter::once(Path::default()).chain(
        what_ifs
            .iter()
            .map(|(name, _)| Path::new(&["what_if", name])),
    )
}

/// Every written value, with its path in the file and its type.
fn leaves(file: &Node) -> Vec<(Path, Type, &Node)> {
    // `shape` is the same place with the what-if applied, where an entry's kind can be read.
    fn walk<'a>(
        at: &Path,
        of_type: Type,
        node: &'a Node,
        shape: Option<&Node>,
        file: &Node,
        found: &mut Vec<(Path, Type, &'a Node)>,
    ) {
        if !of_type.merges() && !matches!(of_type, Type::Array(_)) {
            return found.push((at.clone(), of_type, node));
        }
        let items = node
            .items()
            .iter()
            .zip(1u32..)
            .map(|(item, number)| (number.to_string(), item));
        for (key, child) in items.chain(
            node.entries()
                .iter()
                .map(|(key, child)| (key.clone(), child)),
        ) {
            let resolved = (at.keys() == ["what_if"])
                .then(|| overlay::resolve(file, Some(&key), &mut Problems::default()));
            let shape = resolved.as_ref().or_else(|| shape?.get(&key));
            if let Some(child_type) = of_type.child(&key, shape) {
                walk(&at.child(&key), child_type, child, shape, file, found);
            }
        }
    }
    let mut found = Vec::new();
    walk(
        &Path::default(),
        Type::Table(&FILE),
        file,
        Some(file),
        file,
        &mut found,
    );
    found
}

/// Keeps the entry's place among its siblings, and the comments on its key.
fn rename_key(list: Option<&mut Item>, from: &str, to: &str) {
    let Some(table) = list.and_then(Item::as_table_like_mut) else {
        return;
    };
    let entries: Vec<(Key, Item)> = table
        .iter()
        .filter_map(|(name, item)| Some((table.key(name)?.clone(), item.clone())))
        .collect();
    table.clear();
    for (key, item) in entries {
        let key = if key.get() == from {
            Key::new(to)
                .with_leaf_decor(key.leaf_decor().clone())
                .with_dotted_decor(key.dotted_decor().clone())
        } else {
            key
        };
        table.entry_format(&key).or_insert(item);
    }
}
