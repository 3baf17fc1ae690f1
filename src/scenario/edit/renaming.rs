//! Carries an entry's new name to everything in the file that refers to it, in every what-if.

use toml_edit::{DocumentMut, Value};

use super::references::{Entry, Leaf, entries_written, layer_of, leaves, list_items};
use super::syntax;
use crate::model::{AgentSpec, is_hostname};
use crate::scenario::members::MemberName;
use crate::scenario::overlay::{self, Assignment};
use crate::scenario::settings::{SettingType, tables};
use crate::scenario::tree::Content;
use crate::scenario::{Node, Path, story_text};
use crate::units::text::join;

/// Renames the entry at `path`, with its members or its child roles.
pub fn rename(document: &mut DocumentMut, file: &Node, path: &Path, new_name: &str) {
    let rename = Rename {
        entry: Entry::new(file, path),
        new_name,
    };
    for leaf in leaves(file) {
        if let Some(value) = rename.rewrite_leaf(&leaf) {
            let target = syntax::as_written(document, &leaf.path);
            // A leaf whose parent is no table is in an invalid scenario, and is left as it is.
            syntax::put(document, &target, value.into()).ok();
        }
    }

    let list = path.parent();
    for what_if in overlay::family(file, None) {
        let written_in = layer_of(what_if).join(&list.0);
        for entry in entries_written(file, what_if, &list) {
            if let Some(renamed) = rename.rewrite_path(&entry) {
                syntax::rename_key(document, &written_in, entry.last(), renamed.last());
            }
        }
    }

    // The offers of a real log are plotted beside the framework that has their name.
    let observed = Path::new(&[tables::OBSERVED.name]);
    for (name, _) in file.entries_at(tables::OBSERVED.name) {
        if let Some(renamed) = rename.rewrite_name(tables::FRAMEWORKS.name, name) {
            syntax::rename_key(document, &observed, name, &renamed);
        }
    }
}

struct Rename<'a> {
    entry: Entry<'a>,
    new_name: &'a str,
}

impl Rename<'_> {
    /// The new value of a leaf, if the rename changes it.
    fn rewrite_leaf(&self, leaf: &Leaf) -> Option<Value> {
        if matches!(leaf.value_type, SettingType::Constraints) {
            let rewritten = self.rewrite_constraints(leaf.node);
            return (rewritten != *leaf.node).then(|| rewritten.to_toml());
        }
        let rewrite = |text: &str| self.rewrite_text(leaf, text).unwrap_or_else(|| text.into());
        let is_list = matches!(
            leaf.value_type,
            SettingType::Paths | SettingType::Roles | SettingType::Names
        );
        if is_list {
            let items = list_items(leaf.node);
            let rewritten: Vec<String> = items.iter().map(|item| rewrite(item)).collect();
            return (rewritten != items).then(|| rewritten.into_iter().collect());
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
            (_, [.., "decisions", _, "on"]) => self.rewrite_name(tables::AGENTS.name, text),
            (_, [.., framework, "decisions", _, "work"]) => {
                // A member that is played by hand has the work of its group.
                let group = MemberName::parse(framework).map(|member| member.group);
                let paths = [Some(*framework), group].into_iter().flatten();
                let mut paths =
                    paths.map(|name| Path::new(&[tables::FRAMEWORKS.name, name, "work", text]));
                paths.any(|path| path == *old).then(|| self.new_name.into())
            }
            (SettingType::Resources, _) if old.first() == "roles" => {
                let [from, to] = [old.last(), self.new_name];
                let own = text.replace(&format!("({from})"), &format!("({to})"));
                Some(own.replace(&format!("({from}/"), &format!("({to}/")))
            }
            (_, ["sweep" | "question", _, "set"]) => {
                let Assignment { path, value } = Assignment::parse(text).ok()?;
                Some(format!("{}={value}", self.rewrite_path(&path)?))
            }
            (_, ["story", .., "text"]) => {
                story_text::with_paths_moved(text, |path| self.rewrite_path(path))
            }
            _ => None,
        }
    }

    /// The new form of a path, if it leads into the entry.
    fn rewrite_path(&self, path: &Path) -> Option<Path> {
        let suffix = self
            .entry
            .suffix_in(path)
            .or(self.child_role_suffix(path))?;
        let old = self.entry.path;
        let renamed = old.parent().child(&format!("{}{suffix}", self.new_name));
        Some(renamed.join(&path.0[old.len()..]))
    }

    /// Returns `"/web"` for `roles."eng/web"`, if the entry is the role `eng`.
    fn child_role_suffix<'p>(&self, path: &'p Path) -> Option<&'p str> {
        let roles = tables::ROLES.name;
        if self.entry.path.first() != roles || path.first() != roles {
            return None;
        }
        let suffix = path.0.get(1)?.strip_prefix(self.entry.path.last())?;
        suffix.starts_with('/').then_some(suffix)
    }

    /// The new form of the name of something in one of the file's top-level lists.
    fn rewrite_name(&self, list: &str, name: &str) -> Option<String> {
        let renamed = self.rewrite_path(&Path::new(&[list, name.trim()]))?;
        Some(renamed.last().into())
    }

    /// An agent's name is its host name, which a constraint may test, unless it is given others.
    fn rewrite_constraints(&self, constraints: &Node) -> Node {
        let mut rewritten = constraints.clone();
        let is_host_name = self.entry.path.first() == tables::AGENTS.name
            && !self.entry.has_setting(AgentSpec::HOSTNAMES.name());
        if !is_host_name {
            return rewritten;
        }
        match &mut rewritten.content {
            Content::Scalar { text, .. } => {
                let each = text.split(';').map(|one| self.rewrite_constraint_text(one));
                *text = join(each, ";");
            }
            Content::List(items) => match &mut items[..] {
                [field, _, value] if field.scalar().is_some_and(is_hostname_field) => {
                    *value = Node::text(&self.rewrite_hosts(&value.to_field_text()));
                    // An unchanged value must compare equal to what was read.
                    value.span = constraints.items()[2].span;
                }
                _ => {
                    for item in items {
                        *item = self.rewrite_constraints(item);
                    }
                }
            },
            Content::Table(_) => {}
        }
        rewritten
    }

    /// Rewrites `hostname:OPERATOR:value`.
    fn rewrite_constraint_text(&self, text: &str) -> String {
        match text.splitn(3, ':').collect::<Vec<_>>()[..] {
            [field, operator, value] if is_hostname_field(field) => {
                format!("{field}:{operator}:{}", self.rewrite_hosts(value))
            }
            _ => text.into(),
        }
    }

    /// Rewrites a host's name, or a regular expression such as `node-[12]` or `(node|big)-1`.
    fn rewrite_hosts(&self, pattern: &str) -> String {
        let old_name = self.entry.path.last();
        let mut rewritten = String::new();
        let mut copied = 0;
        for (start, _) in pattern.match_indices(old_name) {
            let end = start + old_name.len();
            if can_precede_name(&pattern[..start]) && can_follow_name(&pattern[end..]) {
                rewritten += &pattern[copied..start];
                rewritten += self.new_name;
                copied = end;
            }
        }
        rewritten + &pattern[copied..]
    }
}

fn is_hostname_field(field: &str) -> bool {
    is_hostname(field.trim())
}

fn can_precede_name(before: &str) -> bool {
    before.is_empty() || before.ends_with(['(', '|', '^', ':', ' '])
}

/// A hyphen and a letter would continue some other name.
fn can_follow_name(after: &str) -> bool {
    match after.strip_prefix('-') {
        Some(number) => !number.starts_with(char::is_alphabetic),
        None => after.is_empty() || after.starts_with([')', '|', '$', '.', '\\', ' ']),
    }
}
