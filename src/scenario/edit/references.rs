//! Carries an entry's new name, or its removal, to everything in the file that refers to it.
//!
//! References are found by their type in the table of settings, so a new setting that holds a path
//! or a role follows a rename without any change here.

use toml_edit::{DocumentMut, Value};

use super::syntax;
use crate::scenario::members::MemberName;
use crate::scenario::settings::{EventSettings, FILE, SettingType, tables};
use crate::scenario::tree::Content;
use crate::scenario::{Node, Path, Problems, overlay, story_text};

/// The entries of these lists mean nothing once any of their references is gone.
static DEPENDENT_LISTS: [&str; 2] = [tables::EXPECT.name, tables::SWEEP.name];

/// An entry means nothing once the reference under one of these keys is gone.
const ESSENTIAL_KEYS: [&str; 4] = [
    EventSettings::TARGET.name(),
    EventSettings::SENDER.name(),
    EventSettings::RECEIVER.name(),
    EventSettings::HOSTING.name(),
];

/// The items of a list, whether it is written as an array or as text with commas.
pub fn list_items(list: &Node) -> Vec<String> {
    if let Some(text) = list.scalar() {
        return text.split(',').map(|item| item.trim().into()).collect();
    }
    let scalars = list.items().iter().filter_map(Node::scalar);
    scalars.map(String::from).collect()
}

/// Renames the entry at `path`, with its members' overrides, in the file and in every what-if.
pub fn rename(document: &mut DocumentMut, file: &Node, path: &Path, new_name: &str) {
    let rename = Rename {
        entry: Entry { file, path },
        new_name,
    };
    for leaf in leaves(file) {
        if let Some(value) = rename.rewrite_leaf(&leaf) {
            let target = syntax::as_written(document, &leaf.path);
            overwrite(document, &target, value);
        }
    }
    for written in rename.entry.definitions() {
        let suffix = &written.last()[path.last().len()..];
        let renamed = format!("{new_name}{suffix}");
        syntax::rename_key(document, &written.parent(), written.last(), &renamed);
    }
}

/// Drops the overlays, events, expectations and story references that refer to a removed entry.
pub fn forget(document: &mut DocumentMut, file: &Node, path: &Path) {
    let removed = Entry { file, path };
    // Going backwards keeps the numbers of an array's earlier items valid.
    for leaf in leaves(file).iter().rev() {
        let is_dangling = match (leaf.value_type, leaf.node.scalar()) {
            (SettingType::Path, Some(text)) => removed.is_named_by(text),
            (SettingType::WhatIfName, Some(name)) => path.keys() == ["what_if", name],
            (SettingType::Paths, _) => {
                drop_from_list(document, leaf, &removed);
                false
            }
            _ => false,
        };
        if is_dangling && is_essential(&leaf.path) {
            syntax::remove(document, &leaf.path.parent());
        } else if is_dangling {
            syntax::remove(document, &leaf.path);
        }
    }
    for written in removed.definitions() {
        syntax::remove(document, &written);
    }
}

/// Whether the entry that holds this reference has to go when the reference does.
fn is_essential(reference: &Path) -> bool {
    DEPENDENT_LISTS.contains(&reference.first())
        || ESSENTIAL_KEYS.contains(&reference.last())
        || (reference.first() == "story" && reference.last() == "what_if")
}

fn drop_from_list(document: &mut DocumentMut, list: &Leaf, removed: &Entry) {
    let mut items = list_items(list.node);
    let count_before = items.len();
    items.retain(|item| !removed.is_named_by(item));
    // The list itself may have gone already, with the entry that held it.
    if items.len() < count_before && syntax::item_at(document, &list.path).is_some() {
        overwrite(document, &list.path, items.into_iter().collect());
    }
}

/// Replaces a leaf. One whose parent is no table is in an invalid scenario, and is left as it is.
fn overwrite(document: &mut DocumentMut, path: &Path, value: Value) {
    syntax::put(document, path, value.into()).ok();
}

/// The entry that is being renamed or removed. If it is a group, it includes its members.
struct Entry<'a> {
    file: &'a Node,
    path: &'a Path,
}

impl Entry<'_> {
    /// If `path` leads into this entry, returns what follows the entry's name in that key. That is
    /// `""` for the entry itself, and `"-3"` for its third member.
    fn member_suffix<'p>(&self, path: &'p Path) -> Option<&'p str> {
        let list = self.path.parent();
        if !path.starts_with(&list) {
            return None;
        }
        let name = path.0.get(list.len())?;
        if name == self.path.last() {
            return Some("");
        }
        let group = MemberName::find(self.file.find(&list.0)?, name)?.group;
        if group != self.path.last() {
            return None;
        }
        Some(&name[group.len()..])
    }

    /// Whether `text` is a path that leads into this entry.
    fn is_named_by(&self, text: &str) -> bool {
        text.parse()
            .is_ok_and(|path| self.member_suffix(&path).is_some())
    }

    /// The places at which the file and its what-ifs write this entry or one of its members.
    fn definitions(&self) -> Vec<Path> {
        let mut layers = vec![Path::default()];
        for (name, _) in self.file.entries_at("what_if") {
            layers.push(Path::new(&["what_if", name]));
        }
        let list = self.path.parent();
        let mut definitions = Vec::new();
        for layer in layers {
            let list_in_layer = layer.join(&list.0);
            let Some(entries) = self.file.find(&list_in_layer.0) else {
                continue;
            };
            for (name, _) in entries.entries() {
                if self.member_suffix(&list.child(name)).is_some() {
                    definitions.push(list_in_layer.child(name));
                }
            }
        }
        definitions
    }
}

struct Rename<'a> {
    entry: Entry<'a>,
    new_name: &'a str,
}

impl Rename<'_> {
    /// The new value of a leaf, if the rename changes it.
    fn rewrite_leaf(&self, leaf: &Leaf) -> Option<Value> {
        let rewrite = |text: &str| self.rewrite_text(leaf, text).unwrap_or_else(|| text.into());
        if matches!(leaf.value_type, SettingType::Paths | SettingType::Roles) {
            let items = list_items(leaf.node);
            if items
                .iter()
                .any(|item| self.rewrite_text(leaf, item).is_some())
            {
                return Some(items.iter().map(|item| rewrite(item)).collect());
            }
        }
        match &leaf.node.content {
            // Resources may be a table with keys such as `cpus(ads)`.
            Content::Table(pairs) if pairs.iter().any(|(key, _)| rewrite(key) != *key) => {
                let pairs = pairs
                    .iter()
                    .map(|(key, node)| (rewrite(key), node.to_toml()));
                Some(pairs.collect())
            }
            Content::Scalar { text, .. } if rewrite(text) != *text => Some(rewrite(text).into()),
            _ => None,
        }
    }

    /// Rewrites one piece of a leaf's text. Returns nothing if it cannot refer to the entry.
    fn rewrite_text(&self, leaf: &Leaf, text: &str) -> Option<String> {
        let old = self.entry.path;
        match (leaf.value_type, leaf.path.keys().as_slice()) {
            (SettingType::Path | SettingType::Paths, _) => {
                let moved = self.rewrite_path(&text.parse().ok()?)?;
                Some(moved.to_string())
            }
            (SettingType::Role | SettingType::Roles, _) => self.rewrite_name("roles", text),
            (SettingType::WhatIfName, _) => self.rewrite_name("what_if", text),
            (SettingType::Text, [.., list, _, "member_of"]) => self.rewrite_name(list, text),
            (SettingType::Resources, _) if old.first() == "roles" => {
                let reservation = format!("({})", old.last());
                Some(text.replace(&reservation, &format!("({})", self.new_name)))
            }
            (_, ["story", .., "text"]) => {
                story_text::with_paths_moved(text, |path| self.rewrite_path(path))
            }
            _ => None,
        }
    }

    /// The new form of a path, if it leads into the entry.
    fn rewrite_path(&self, path: &Path) -> Option<Path> {
        let suffix = self.entry.member_suffix(path)?;
        let old = self.entry.path;
        let renamed = old.parent().child(&format!("{}{suffix}", self.new_name));
        Some(renamed.join(&path.0[old.len()..]))
    }

    /// The new name, if the entry is the one called `name` in `list`.
    fn rewrite_name(&self, list: &str, name: &str) -> Option<String> {
        if self.entry.path.keys() == [list, name.trim()] {
            Some(self.new_name.into())
        } else {
            None
        }
    }
}

/// A value that is written in the file, and that is not itself a table or an array of settings.
struct Leaf<'a> {
    /// Its place in the file, which includes the `what_if.NAME` of a what-if.
    path: Path,
    value_type: SettingType,
    node: &'a Node,
}

/// Every leaf whose key the table of settings knows, in the order of the file.
fn leaves(file: &Node) -> Vec<Leaf<'_>> {
    let mut walk = LeafWalk {
        file,
        found: Vec::new(),
    };
    walk.visit(Path::default(), SettingType::Table(&FILE), file, Some(file));
    walk.found
}

struct LeafWalk<'a> {
    file: &'a Node,
    found: Vec<Leaf<'a>>,
}

impl<'a> LeafWalk<'a> {
    /// Collects the leaves under `node`.
    ///
    /// `resolved` is the same place with the enclosing what-if applied. A what-if need not repeat a
    /// framework's `kind`, so only there can the type of the framework's settings be told.
    fn visit(
        &mut self,
        path: Path,
        value_type: SettingType,
        node: &'a Node,
        resolved: Option<&Node>,
    ) {
        if !value_type.merges() && !matches!(value_type, SettingType::Array(_)) {
            self.found.push(Leaf {
                path,
                value_type,
                node,
            });
            return;
        }
        for (key, child) in keyed_children(node) {
            let what_if;
            let resolved_child = if path.keys() == ["what_if"] {
                what_if = overlay::resolve(self.file, Some(&key), &mut Problems::default());
                Some(&what_if)
            } else {
                resolved.and_then(|resolved| resolved.get(&key))
            };
            if let Some(child_type) = value_type.child(&key, resolved_child) {
                self.visit(path.child(&key), child_type, child, resolved_child);
            }
        }
    }
}

/// The entries of a table, or the items of an array under their numbers.
fn keyed_children(node: &Node) -> Vec<(String, &Node)> {
    let mut children = Vec::new();
    for (index, item) in node.items().iter().enumerate() {
        children.push(((index + 1).to_string(), item));
    }
    for (key, child) in node.entries() {
        children.push((key.clone(), child));
    }
    children
}
