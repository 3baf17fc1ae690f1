//! Finds the places in a file that refer to an entry, for a rename or a removal to follow.
//!
//! References are found by their type in the table of settings, so a new setting that holds a path
//! or a role is followed without any change here.

use crate::scenario::members::MemberName;
use crate::scenario::settings::{FILE, SettingType, tables};
use crate::scenario::{Node, Path, Problems, overlay, split_list};

/// The items of a list, whether it is written as an array or as text with commas.
///
/// They are split and trimmed as they are when the setting is read.
pub fn list_items(list: &Node) -> Vec<String> {
    if let Some(text) = list.scalar() {
        return split_list(text, &[','])
            .map(|item| item.trim().into())
            .collect();
    }
    let scalars = list.items().iter().filter_map(Node::scalar);
    scalars.map(|item| item.trim().into()).collect()
}

/// The table that holds a variant's own settings: the top of the file, or that of a what-if.
pub fn layer_of(what_if: Option<&str>) -> Path {
    match what_if {
        Some(name) => Path::new(&[tables::WHAT_IF.name, name]),
        None => Path::default(),
    }
}

/// An entry that is being renamed or removed. If it is a group, it includes its members.
pub struct Entry<'a> {
    pub path: &'a Path,
    /// The entry's list, as the file by itself and each of its what-ifs have it.
    lists: Vec<Node>,
}

impl<'a> Entry<'a> {
    pub fn new(file: &Node, path: &'a Path) -> Self {
        let mut lists = Vec::new();
        for what_if in overlay::family(file, None) {
            let variant = overlay::resolve(file, what_if, &mut Problems::default());
            lists.extend(variant.find(&path.parent().0).cloned());
        }
        Self { path, lists }
    }

    /// If `path` leads into this entry, returns what follows the entry's name in that key. That is
    /// `""` for the entry itself, and `"-3"` for its third member.
    pub fn suffix_in<'p>(&self, path: &'p Path) -> Option<&'p str> {
        let list = self.path.parent();
        if !path.starts_with(&list) {
            return None;
        }
        let name = path.0.get(list.len())?;
        let suffix = name.strip_prefix(self.path.last())?;
        (suffix.is_empty() || self.has_member(name)).then_some(suffix)
    }

    /// Whether `text` is a path that leads into this entry.
    pub fn is_named_by(&self, text: &str) -> bool {
        let path = text.parse::<Path>();
        path.is_ok_and(|path| self.suffix_in(&path).is_some())
    }

    /// Whether any variant gives this entry a value for `key`.
    pub fn has_setting(&self, key: &str) -> bool {
        let mut entries = self
            .lists
            .iter()
            .filter_map(|list| list.get(self.path.last()));
        entries.any(|entry| entry.get(key).is_some())
    }

    /// A member may exist only under a what-if that enlarges its group, or once an event has added
    /// it. An entry of its own that merely has such a name is no member.
    fn has_member(&self, name: &str) -> bool {
        let group_lists = [tables::AGENTS.name, tables::FRAMEWORKS.name];
        let can_be_group = self.path.len() == 2 && group_lists.contains(&self.path.first());
        let member = MemberName::parse(name);
        if !can_be_group || member.is_none_or(|member| member.group != self.path.last()) {
            return false;
        }
        let is_counted = |list: &Node| MemberName::find(list, name).is_some();
        let is_written = |list: &Node| list.get(name).is_some();
        self.lists.iter().any(is_counted) || !self.lists.iter().any(is_written)
    }
}

/// The entries of `list` that one variant writes itself, as paths within that variant.
pub fn entries_written(file: &Node, what_if: Option<&str>, list: &Path) -> Vec<Path> {
    let written = file.find(&layer_of(what_if).join(&list.0).0);
    let entries = written.map(Node::entries).unwrap_or_default();
    entries.iter().map(|(name, _)| list.child(name)).collect()
}

/// A value that is written in the file, and that is not itself a table or an array of settings.
pub struct Leaf<'a> {
    /// Its place in the file, which includes the `what_if.NAME` of a what-if.
    pub path: Path,
    pub value_type: SettingType,
    pub node: &'a Node,
}

/// Every leaf whose key the table of settings knows, in the order of the file.
pub fn leaves(file: &Node) -> Vec<Leaf<'_>> {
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
