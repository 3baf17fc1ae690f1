//! Decides what an edit writes, and where in the file it goes.

use toml_edit::{Array, DocumentMut, Item, Value};

use super::{EditError, Edited, layout, references, renaming, syntax};
use crate::model::{GroupSettings, KindSettings};
use crate::scenario::members::{self, MemberName};
use crate::scenario::overlay::{self, Assignment};
use crate::scenario::settings::{FileSettings, HostSettings, SettingType, WhatIfSettings, tables};
use crate::scenario::{Node, Path, Problems, Span, tree, wildcard};
use crate::units::check_role_name;
use crate::units::text::{free_name, parse_number};

const MEMBER_OF: &str = GroupSettings::MEMBER_OF.name();

/// The keys of the file that are the same under every what-if.
static NEVER_OVERLAID: [&str; 10] = [
    FileSettings::FORMAT.name(),
    FileSettings::TITLE.name(),
    FileSettings::DESCRIPTION.name(),
    FileSettings::BASELINE.name(),
    tables::WHAT_IF.name,
    tables::STORY.name,
    tables::EXPECT.name,
    tables::SWEEP.name,
    tables::QUESTION.name,
    tables::OBSERVED.name,
];

/// A parsed scenario that is about to be changed once.
///
/// The editor reads from two trees and writes to `document`. The trees do not follow what is
/// written, so each public method consumes the editor, and the next edit parses the new text.
///
/// A *layer* is the table that a change is written into: either the top of the file, which has the
/// empty path, or the table of a what-if.
pub struct Editor<'a> {
    /// The text with its comments and layout.
    document: DocumentMut,
    /// The file as it is written, with all its what-ifs.
    file: Node,
    /// The scenario as the selected what-if shows it.
    resolved: Node,
    what_if: Option<&'a str>,
}

impl<'a> Editor<'a> {
    pub fn new(text: &str, what_if: Option<&'a str>) -> Result<Self, EditError> {
        let parsed = tree::parse(text)?;
        let document = match parsed.toml {
            Some(toml) => toml.into_mut(),
            None => layout::document(&parsed.root),
        };
        let resolved = overlay::resolve(&parsed.root, what_if, &mut Problems::default());
        Ok(Self {
            document,
            file: parsed.root,
            resolved,
            what_if,
        })
    }

    /// Writes what was typed into a form's field.
    pub fn set(mut self, path: &Path, text: &str) -> Result<Edited, EditError> {
        let value_type = self.type_at(path).unwrap_or(SettingType::Text);
        // A form shows these as rows. With the last row gone, the inherited ones must not return.
        let can_be_empty = matches!(
            value_type,
            SettingType::Attributes | SettingType::Constraints | SettingType::Quantities
        );
        // A script that has been emptied is about to be written anew.
        if !text.trim().is_empty() || matches!(value_type, SettingType::Code) {
            self.write(path, literal(value_type, text))?;
        } else if can_be_empty && self.is_inherited(path) {
            self.write(path, "".into())?;
        } else {
            self.unset(path)?;
        }
        Ok(self.finish(None))
    }

    pub fn set_list(mut self, path: &Path, items: &[Node]) -> Result<Edited, EditError> {
        let mut array = Array::new();
        for item in items {
            array.push_formatted(item.to_toml().decorated("\n  ", ""));
        }
        array.set_trailing_comma(true);
        array.set_trailing("\n");
        self.write(path, array.into())?;
        Ok(self.finish(None))
    }

    pub fn reset(mut self, path: &Path) -> Result<Edited, EditError> {
        self.unset(path)?;
        Ok(self.finish(None))
    }

    pub fn put_all(mut self, changes: &[(Path, Node)]) -> Result<Edited, EditError> {
        for (path, node) in changes {
            let target = self.layer(path).join(&path.0);
            let item = layout::item(&target, node);
            let target = syntax::as_written(&self.document, &target);
            syntax::put(&mut self.document, &target, item)?;
        }
        Ok(self.finish(None))
    }

    /// Writes one `--set`, by applying it to the tree and copying what it has changed.
    pub fn assign(mut self, assignment: &str) -> Result<Edited, EditError> {
        let paths = wildcard::expand(&Assignment::parse(assignment)?.path, &self.resolved);
        overlay::assign(&mut self.resolved, assignment, &mut Problems::default());
        for path in paths {
            self.copy_assigned(path)?;
        }
        Ok(self.finish(None))
    }

    fn copy_assigned(&mut self, mut path: Path) -> Result<(), EditError> {
        // A new kind replaces its whole entry, and one resource is written with the others.
        let is_one_pair = self
            .type_at(&path.parent())
            .is_some_and(SettingType::is_pairs);
        if path.last() == KindSettings::KIND.name() || is_one_pair {
            path = path.parent();
        }
        let Some(node) = self.find(&path) else {
            return Err(EditError::NotSettable(path));
        };
        self.write(&path, node.to_toml())
    }

    pub fn add_from_template(
        self,
        list: &Path,
        stem: &str,
        template: &str,
    ) -> Result<Edited, EditError> {
        self.add(list, stem, &Node::from_input(template, Span::Nowhere))
    }

    pub fn duplicate(self, path: &Path) -> Result<Edited, EditError> {
        let Some(original) = self.find(path) else {
            return Err(EditError::NotFound(path.clone()));
        };
        // An override says only how its member differs, and the copy has no group to lean on.
        let mut completed = self.resolved.clone();
        members::complete_overrides(&mut completed, &mut Problems::default());
        let mut copy = completed.find(&path.0).unwrap_or(original).clone();
        // One app launches one group, and one member has one override.
        copy.remove(HostSettings::LAUNCHED_BY.name());
        copy.remove(MEMBER_OF);
        let title_key = WhatIfSettings::TITLE.name();
        if let Some(title) = original.scalar_at(title_key) {
            copy.put(title_key, Node::text(&format!("{title} (copy)")));
        }
        self.add(&path.parent(), &format!("{}-copy", path.last()), &copy)
    }

    /// Takes out entries or settings, whatever refers to them. A what-if drops its own settings
    /// for each, and lists those that it inherits under `remove`.
    pub fn remove_all(mut self, paths: &[Path]) -> Result<Edited, EditError> {
        let mut inherited = Vec::new();
        for path in paths {
            self.unset(path)?;
            if !self.is_within_array(path) && self.is_inherited(path) {
                inherited.push(path.to_string());
            }
        }
        if !inherited.is_empty() {
            self.list_as_removed(inherited)?;
        }
        Ok(self.finish(None))
    }

    pub fn rename(mut self, path: &Path, new_name: &str) -> Result<Edited, EditError> {
        if new_name.is_empty() {
            return Err(EditError::BlankName);
        }
        if path.first() == tables::ROLES.name {
            check_role_name(new_name).map_err(|why| EditError::InvalidRoleName(why.to_string()))?;
        }
        let renamed = path.parent().child(new_name);
        if renamed != *path && (self.is_taken(&renamed) || self.is_group_member(&renamed)) {
            return Err(EditError::NameTaken(new_name.into()));
        }
        renaming::rename(&mut self.document, &self.file, path, new_name);
        Ok(self.finish(Some(renamed)))
    }

    fn finish(self, entry: Option<Path>) -> Edited {
        Edited {
            text: self.document.to_string(),
            entry,
            losses: Vec::new(),
        }
    }

    /// Looks in the resolved scenario, and then in the file, which alone has the what-ifs.
    fn find(&self, path: &Path) -> Option<&Node> {
        self.resolved
            .find(&path.0)
            .or_else(|| self.file.find(&path.0))
    }

    /// The type of the setting at `path`, if the table of settings has one there.
    fn type_at(&self, path: &Path) -> Option<SettingType> {
        SettingType::at(path, &self.resolved)
    }

    fn is_array(&self, path: &Path) -> bool {
        matches!(self.type_at(path), Some(SettingType::Array(_)))
    }

    fn is_within_array(&self, path: &Path) -> bool {
        (1..path.len()).any(|length| self.is_array(&path.prefix(length)))
    }

    /// Whether a change to `path` goes into a what-if whose base has something there.
    fn is_inherited(&self, path: &Path) -> bool {
        let Some(what_if) = self.what_if.filter(|_| !self.layer(path).is_empty()) else {
            return false;
        };
        let base = overlay::base_of(&self.file, what_if);
        let inherited = overlay::resolve(&self.file, base, &mut Problems::default());
        inherited.find(&path.0).is_some()
    }

    /// Whether the file or any of its what-ifs has something at `path`.
    fn is_taken(&self, path: &Path) -> bool {
        if self.file.find(&path.0).is_some() {
            return true;
        }
        let what_ifs = self.file.entries_at(tables::WHAT_IF.name);
        what_ifs
            .iter()
            .any(|(_, what_if)| what_if.find(&path.0).is_some())
    }

    /// Whether `path` names a member of a group, as `agents.worker-3` may.
    fn is_group_member(&self, path: &Path) -> bool {
        self.find(&path.parent())
            .is_some_and(|list| MemberName::find(list, path.last()).is_some())
    }

    /// The layer for a change to `path`. It is the selected what-if, if a what-if can hold it.
    fn layer(&self, path: &Path) -> Path {
        if NEVER_OVERLAID.contains(&path.first()) {
            Path::default()
        } else {
            references::layer_of(self.what_if)
        }
    }

    fn write(&mut self, path: &Path, value: Value) -> Result<(), EditError> {
        let target = self.prepare_target(path)?;
        syntax::put(&mut self.document, &target, value.into())?;
        // Without `member_of`, an override that looks complete would pass for a clash of names.
        if self.layer(path).is_empty()
            && let Some(group) = members::group_to_name(&self.file, path)
        {
            let member_of = path.prefix(syntax::ENTRY_DEPTH).child(MEMBER_OF);
            syntax::put(&mut self.document, &member_of, group.into())?;
        }
        Ok(())
    }

    fn unset(&mut self, path: &Path) -> Result<(), EditError> {
        let target = self.prepare_target(path)?;
        syntax::remove(&mut self.document, &target);
        Ok(())
    }

    /// Returns the place in the document at which `path` is changed.
    ///
    /// A what-if replaces an array whole. So if the path leads into an array that its layer does
    /// not have yet, this first copies the inherited array there.
    fn prepare_target(&mut self, path: &Path) -> Result<Path, EditError> {
        let layer = self.layer(path);
        let mut ancestors = (1..path.len()).map(|length| path.prefix(length));
        if let Some(array) = ancestors.find(|ancestor| self.is_array(ancestor)) {
            let array_in_layer = layer.join(&array.0);
            if self.file.find(&array_in_layer.0).is_none() {
                let inherited = match self.find(&array) {
                    Some(node) => node.to_toml(),
                    None => Array::new().into(),
                };
                syntax::put(&mut self.document, &array_in_layer, inherited.into())?;
            }
        }
        Ok(syntax::as_written(&self.document, &layer.join(&path.0)))
    }

    fn add(mut self, list: &Path, stem: &str, entry: &Node) -> Result<Edited, EditError> {
        // Story steps stay under their own headers, with the comments on them.
        if list.keys() == [tables::STORY.name]
            && let Item::ArrayOfTables(steps) = self
                .document
                .entry(tables::STORY.name)
                .or_insert(toml_edit::array())
        {
            steps.push(layout::table(entry));
            let path = list.child(&steps.len().to_string());
            return Ok(self.finish(Some(path)));
        }
        let path = if self.is_array(list) {
            self.append_to_array(list, entry)?
        } else {
            self.add_named_entry(list, stem, entry)?
        };
        Ok(self.finish(Some(path)))
    }

    fn append_to_array(&mut self, array: &Path, entry: &Node) -> Result<Path, EditError> {
        let existing = self.find(array).map(Node::items).unwrap_or_default();
        let items: Array = existing.iter().chain([entry]).map(Node::to_toml).collect();
        let path = array.child(&items.len().to_string());
        self.write(array, items.into())?;
        Ok(path)
    }

    fn add_named_entry(
        &mut self,
        list: &Path,
        stem: &str,
        entry: &Node,
    ) -> Result<Path, EditError> {
        let name = free_name(stem, |name| self.is_taken(&list.child(name)));
        let path = list.child(&name);
        let target = self.layer(list).join(&path.0);
        let item = if target.len() == syntax::ENTRY_DEPTH {
            layout::table(entry).into()
        } else {
            entry.to_toml().into()
        };
        syntax::put(&mut self.document, &target, item)?;
        Ok(path)
    }

    /// Adds paths to the selected what-if's `remove`, in place of any that lie within them.
    fn list_as_removed(&mut self, paths: Vec<String>) -> Result<(), EditError> {
        let remove_key = references::layer_of(self.what_if).child(WhatIfSettings::REMOVE.name());
        let listed = self.file.find(&remove_key.0);
        let mut removed = listed.map(references::list_items).unwrap_or_default();
        for path in paths {
            removed.retain(|item| *item != path && !item.starts_with(&format!("{path}.")));
            removed.push(path);
        }
        let removed: Value = removed.into_iter().collect();
        syntax::put(&mut self.document, &remove_key, removed.into())
    }
}

/// The TOML value for a form's text. It is quoted, unless TOML would read it back the same bare.
fn literal(value_type: SettingType, text: &str) -> Value {
    // Within these quotes a script needs no escapes, so its lines stay the file's.
    if matches!(value_type, SettingType::Code)
        && let Ok(value) = format!("'''\n{text}'''").parse::<Value>()
        && value.as_str() == Some(text)
    {
        return value;
    }
    let is_bare = match value_type {
        SettingType::Flag => matches!(text, "true" | "false"),
        SettingType::Integer { .. } | SettingType::Number { .. } | SettingType::Megabytes => {
            parse_number(text).is_some()
        }
        SettingType::Constraints
        | SettingType::Roles
        | SettingType::Names
        | SettingType::PortNumbers
        | SettingType::Paths
        | SettingType::Choices(_)
        | SettingType::Plots => text.starts_with('['),
        _ => false,
    };
    if is_bare && let Ok(value) = text.trim().parse() {
        return value;
    }
    text.into()
}
