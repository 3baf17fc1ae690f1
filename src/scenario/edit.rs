//! Changes to a scenario's text that leave the rest of it, comments included, as it was.

use super::settings::{FILE, Section, Type};
use super::tree::{is_json, item_index};
use super::{Node, Path, Problems, Span, overlay, rename};
use crate::units::text::parse_number;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

/// Paths are those of the scenario as the selected what-if shows it.
#[derive(Clone, Debug, PartialEq)]
#[allow(dead_code, reason = "only the page's forms make most of these")]
pub enum Edit {
    /// Blank text goes back to the default, or to what the what-if inherits.
    Set {
        path: Path,
        text: String,
    },
    /// Appends a template to a list; under a free name like `stem`, if the list is of named entries.
    Add {
        list: Path,
        stem: String,
        template: String,
    },
    Duplicate(Path),
    Remove(Path),
    /// Applies to every what-if, and to everything that refers to the entry.
    Rename {
        path: Path,
        to: String,
    },
}

/// Gives the new text, and the path of the entry that was made or renamed.
pub fn apply(
    text: &str,
    what_if: Option<&str>,
    edit: &Edit,
) -> Result<(String, Option<Path>), String> {
    let mut editor = Editor::new(text, what_if)?;
    let made = match edit {
        Edit::Set { path, text } => editor.set(path, text).map(|()| None),
        Edit::Add {
            list,
            stem,
            template,
        } => editor
            .add(list, stem, Node::typed(template, Span::Nowhere))
            .map(Some),
        Edit::Duplicate(path) => {
            let mut copy = editor
                .find(path)
                .ok_or_else(|| format!("There is no `{path}`."))?
                .clone();
            // One app launches one group, and one member has one override.
            copy.remove("launched_by");
            copy.remove("member_of");
            editor
                .add(&path.parent(), &format!("{}-copy", path.last()), copy)
                .map(Some)
        }
        Edit::Remove(path) => editor.remove(path).map(|()| None),
        Edit::Rename { path, to } => editor.rename(path, to.trim()).map(Some),
    }?;
    Ok((editor.document.to_string(), made))
}

/// Writes a `--set` into the text.
pub fn assign(text: &str, what_if: Option<&str>, assignment: &str) -> Result<String, String> {
    let mut editor = Editor::new(text, what_if)?;
    let (mut path, _) = overlay::parse_assignment(assignment)?;
    overlay::assign(&mut editor.resolved, assignment, &mut Problems::default());
    if path.last() == "kind" || editor.type_at(&path.parent()).is_some_and(Type::is_pairs) {
        path = path.parent();
    }
    let value = editor
        .find(&path)
        .ok_or_else(|| format!("`{path}` cannot be set."))?
        .to_toml();
    editor.write(&path, Some(value))?;
    Ok(editor.document.to_string())
}

/// Writes a value or a whole entry, or removes it.
pub(super) fn put_node(
    text: &str,
    what_if: Option<&str>,
    path: &Path,
    node: Option<&Node>,
) -> Result<String, String> {
    let mut editor = Editor::new(text, what_if)?;
    match node {
        Some(node) => editor.write(path, Some(node.to_toml())),
        None => editor.remove(path),
    }?;
    Ok(editor.document.to_string())
}

/// Writes many values or entries in one pass. A new entry of the file gets a header of its own.
pub fn put_all(
    text: &str,
    what_if: Option<&str>,
    changes: &[(Path, Node)],
) -> Result<String, String> {
    let mut editor = Editor::new(text, what_if)?;
    for (path, node) in changes {
        let target = editor.layer(path).join(&path.0);
        let item = if target.0.len() == 2 && node.is_table() {
            Item::Table(expanded(node))
        } else {
            node.to_toml().into()
        };
        let target = as_written(&editor.document, &target);
        put(&mut editor.document, &target, item)?;
    }
    Ok(editor.document.to_string())
}

/// A whole file, laid out as a person would write it.
pub fn to_text(file: &Node) -> String {
    from_json(file).to_string()
}

struct Editor {
    document: DocumentMut,
    file: Node,
    resolved: Node,
    what_if: Option<String>,
}

impl Editor {
    fn new(text: &str, what_if: Option<&str>) -> Result<Self, String> {
        let file = Node::parse(text).map_err(|problems| problems.to_string())?;
        let document = if is_json(text) {
            from_json(&file)
        } else {
            text.parse().map_err(|error| format!("{error}"))?
        };
        let resolved = overlay::resolve(&file, what_if, &mut Problems::default());
        Ok(Self {
            document,
            file,
            resolved,
            what_if: what_if.map(Into::into),
        })
    }

    fn find(&self, path: &Path) -> Option<&Node> {
        self.resolved
            .find(&path.0)
            .or_else(|| self.file.find(&path.0))
    }

    fn type_at(&self, path: &Path) -> Option<Type> {
        (1..=path.0.len()).try_fold(Type::Table(&FILE), |of_type, length| {
            of_type.child(&path.0[length - 1], self.resolved.find(&path.0[..length]))
        })
    }

    /// Where a change to `path` is written: in the selected what-if, if one can hold it.
    fn layer(&self, path: &Path) -> Path {
        let overlaid = !matches!(
            &*path.0[0],
            "format"
                | "title"
                | "description"
                | "baseline"
                | "what_if"
                | "story"
                | "expect"
                | "sweep"
                | "observed"
        );
        self.what_if
            .as_ref()
            .filter(|_| overlaid)
            .map_or_else(Path::default, |name| Path::new(&["what_if", name]))
    }

    fn set(&mut self, path: &Path, text: &str) -> Result<(), String> {
        let value = (!text.trim().is_empty())
            .then(|| literal(self.type_at(path).unwrap_or(Type::Text), text));
        self.write(path, value)
    }

    /// Sets or unsets. An array is rewritten whole, since that is how an overlay replaces it.
    fn write(&mut self, path: &Path, value: Option<Value>) -> Result<(), String> {
        let layer = self.layer(path);
        let array = (1..path.0.len())
            .map(|length| Path(path.0[..length].to_vec()))
            .find(|prefix| matches!(self.type_at(prefix), Some(Type::Array(_))));
        let target = layer.join(&path.0);
        if let Some(array) = array.filter(|array| self.file.find(&layer.join(&array.0).0).is_none())
        {
            let inherited = self
                .find(&array)
                .map_or_else(|| Array::new().into(), Node::to_toml);
            put(&mut self.document, &layer.join(&array.0), inherited.into())?;
        }
        let target = as_written(&self.document, &target);
        match value {
            Some(value) => {
                put(&mut self.document, &target, value.into())?;
                match super::members::group_to_name(&self.file, path).filter(|_| layer.0.is_empty())
                {
                    Some(group) => put(
                        &mut self.document,
                        &Path(path.0[..2].to_vec()).child("member_of"),
                        group.into(),
                    ),
                    None => Ok(()),
                }
            }
            None => {
                take(&mut self.document, &target, layer.0.len().max(2));
                Ok(())
            }
        }
    }

    fn add(&mut self, list: &Path, stem: &str, entry: Node) -> Result<Path, String> {
        // Story steps stay under their own headers, with the comments on them.
        if list.keys() == ["story"]
            && let Item::ArrayOfTables(steps) =
                self.document.entry("story").or_insert(toml_edit::array())
        {
            steps.push(expanded(&entry));
            return Ok(list.child(&steps.len().to_string()));
        }
        let existing = self.find(list);
        if matches!(self.type_at(list), Some(Type::Array(_))) {
            let items: Array = existing
                .map_or(&[][..], Node::items)
                .iter()
                .chain([&entry])
                .map(Node::to_toml)
                .collect();
            let path = list.child(&items.len().to_string());
            return self.write(list, Some(items.into())).map(|()| path);
        }
        let path = list.child(&crate::units::text::free_name(stem, |name| {
            self.is_taken(&list.child(name))
        }));
        let layer = self.layer(list);
        let item = match (layer.0.is_empty(), list.0.len()) {
            (true, 1) => Item::Table(expanded(&entry)),
            _ => entry.to_toml().into(),
        };
        put(&mut self.document, &layer.join(&path.0), item).map(|()| path)
    }

    fn is_taken(&self, path: &Path) -> bool {
        let what_ifs = self.file.get("what_if").map_or(&[][..], Node::entries);
        std::iter::once(&self.file)
            .chain(what_ifs.iter().map(|(_, overlay)| overlay))
            .any(|layer| layer.find(&path.0).is_some())
    }

    fn remove(&mut self, path: &Path) -> Result<(), String> {
        if matches!(self.type_at(&path.parent()), Some(Type::Array(_))) {
            return self.write(path, None);
        }
        let layer = self.layer(path);
        let Some(name) = self.what_if.as_deref().filter(|_| !layer.0.is_empty()) else {
            take(&mut self.document, path, 2);
            rename::forget(&mut self.document, &self.file, path);
            return Ok(());
        };
        take(&mut self.document, &layer.join(&path.0), 2);
        let own = self.file.find(&layer.0);
        let beneath = overlay::resolve(
            &self.file,
            own.and_then(|own| own.scalar_at("based_on")),
            &mut Problems::default(),
        );
        let listed = self
            .file
            .find(&["what_if", name, "remove"].map(String::from));
        let mut removed: Vec<String> = listed.map_or_else(Vec::new, rename::texts);
        if beneath.find(&path.0).is_some() && !removed.contains(&path.to_string()) {
            removed.push(path.to_string());
            put(
                &mut self.document,
                &layer.child("remove"),
                Value::from_iter(removed).into(),
            )?;
        }
        Ok(())
    }

    fn rename(&mut self, path: &Path, to: &str) -> Result<Path, String> {
        let renamed = path.parent().child(to);
        if to.is_empty() {
            return Err("A name cannot be blank.".into());
        } else if path.0[0] == "roles" {
            crate::units::check_role_name(to)?;
        }
        let is_member = self
            .find(&path.parent())
            .is_some_and(|list| super::members::membership(list, to).is_some());
        if renamed != *path && (self.is_taken(&renamed) || is_member) {
            return Err(format!("The name `{to}` is taken."));
        }
        rename::carry(&mut self.document, &self.file, path, to);
        Ok(renamed)
    }
}

/// What a form's text is written as: bare where TOML would read it back the same, and else quoted.
fn literal(of_type: Type, text: &str) -> Value {
    let bare = match of_type {
        Type::Flag => matches!(text, "true" | "false"),
        Type::Integer { .. } | Type::Number { .. } | Type::Megabytes => {
            parse_number(text).is_some()
        }
        Type::Constraints
        | Type::Roles
        | Type::Names
        | Type::Paths
        | Type::Choices(_)
        | Type::Plots => text.starts_with('['),
        _ => false,
    };
    text.trim()
        .parse()
        .ok()
        .filter(|_| bare)
        .unwrap_or_else(|| text.into())
}

/// A Spark key may stand in the file unquoted, as nested keys.
pub(super) fn as_written(document: &DocumentMut, path: &Path) -> Path {
    let nested = path
        .parent()
        .join(&path.last().split('.').map(String::from).collect::<Vec<_>>());
    let exists = nested
        .0
        .iter()
        .try_fold(document.as_item(), |item, key| item.get(key))
        .is_some();
    if exists { nested } else { path.clone() }
}

/// An entry under its own header, with its inner lists as dotted keys.
fn expanded(entry: &Node) -> Table {
    let mut table = Table::new();
    for (key, node) in entry.entries() {
        let is_list = Section::of_framework(entry)
            .and_then(|section| section.find(key))
            .is_some_and(|setting| matches!(setting.of_type, Type::Entries(_)));
        table[key] = if is_list && node.is_table() {
            let mut list: Table = node
                .entries()
                .iter()
                .map(|(name, node)| (name, node.to_toml()))
                .collect();
            list.set_dotted(true);
            list.into()
        } else {
            node.to_toml().into()
        };
    }
    table
}

fn from_json(file: &Node) -> DocumentMut {
    let mut document = DocumentMut::new();
    for (key, node) in file.entries() {
        document[key] = match FILE.find(key).map(|setting| setting.of_type) {
            Some(Type::Table(_)) if node.is_table() => expanded(node).into(),
            Some(Type::Entries(_) | Type::Frameworks)
                if node.entries().iter().all(|(_, entry)| entry.is_table()) =>
            {
                let mut list: Table = node
                    .entries()
                    .iter()
                    .map(|(name, entry)| (name, Item::Table(expanded(entry))))
                    .collect();
                list.set_implicit(true);
                list.into()
            }
            Some(Type::Array(_)) if node.items().iter().all(Node::is_table) => {
                Item::ArrayOfTables(node.items().iter().map(expanded).collect())
            }
            _ => node.to_toml().into(),
        };
    }
    document
}

pub(super) fn item_at<'a>(document: &'a mut DocumentMut, keys: &[String]) -> Option<&'a mut Item> {
    keys.iter()
        .try_fold(document.as_item_mut(), |item, key| child(item, key))
}

fn child<'a>(item: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    if item.is_table_like() {
        item.as_table_like_mut()?.get_mut(key)
    } else {
        item.get_mut(item_index(key)?)
    }
}

/// Makes the tables on the way: headers for the first two levels, dotted keys below them.
pub(super) fn put(document: &mut DocumentMut, path: &Path, mut new: Item) -> Result<(), String> {
    let blocked =
        || format!("`{path}` cannot be written, because a value stands where its table should be.");
    let mut item = document.as_item_mut();
    let mut under_header = true;
    for (depth, key) in path.parent().0.iter().enumerate() {
        if let Some(table) = item
            .as_table_like_mut()
            .filter(|table| !table.contains_key(key))
        {
            let mut made = Table::new();
            made.set_implicit(true);
            made.set_dotted(
                !under_header
                    || depth >= 2
                    || (depth == 1 && matches!(&*path.0[0], "master" | "costs")),
            );
            table.insert(key, made.into());
        }
        item = child(item, key).ok_or_else(blocked)?;
        under_header = item.as_table().is_some_and(|table| !table.is_dotted());
    }
    if !under_header {
        new.make_value();
    }
    let is_inline = item.is_inline_table();
    let table = item.as_table_like_mut().ok_or_else(blocked)?;
    match (table.get_mut(path.last()), &mut new) {
        (Some(Item::Value(old)), Item::Value(value)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value.clone();
        }
        (Some(_), _) => {
            table.remove(path.last());
            table.insert(path.last(), new);
        }
        (None, _) => {
            table.insert(path.last(), new);
            if is_inline {
                tidy_inline(table);
            }
        }
    }
    Ok(())
}

/// Evens out the spaces of a one-line table. One with comments spans lines, and is left alone.
fn tidy_inline(table: &mut dyn TableLike) {
    let spans_lines = |decor: &toml_edit::Decor| {
        [decor.prefix(), decor.suffix()]
            .iter()
            .flatten()
            .any(|raw| raw.as_str().is_some_and(|text| text.contains('\n')))
    };
    if !table.get_values().iter().any(|(keys, value)| {
        spans_lines(value.decor()) || keys.iter().any(|key| spans_lines(key.leaf_decor()))
    }) {
        table.fmt();
    }
}

/// Removes what is at `path`, and any table deeper than `keep` keys that this leaves empty.
pub(super) fn take(document: &mut DocumentMut, path: &Path, keep: usize) {
    let parent_path = path.parent();
    let Some(parent) = item_at(document, &parent_path.0) else {
        return;
    };
    match (parent, item_index(path.last())) {
        (Item::Value(Value::Array(items)), Some(index)) if index < items.len() => {
            drop(items.remove(index))
        }
        (Item::ArrayOfTables(tables), Some(index)) if index < tables.len() => {
            drop(tables.remove(index))
        }
        (Item::Value(Value::InlineTable(table)), _) => {
            table.remove(path.last());
            tidy_inline(table);
            // An inline entry with no settings is still an entry, unless it is only an overlay.
            if table.is_empty() && table.is_dotted() && parent_path.0.len() > keep {
                take(document, &parent_path, keep);
            }
        }
        (Item::Table(table), _) => {
            keep_comment_above(table, path.last());
            table.remove(path.last());
            if table.is_empty() && table.is_dotted() && parent_path.0.len() > keep {
                take(document, &parent_path, keep);
            } else if table.is_empty() && parent_path.0.len() == 2 {
                table.set_implicit(false);
            }
        }
        _ => {}
    }
}

/// Comments above a key belong to it in the parser's eyes, but often speak of the lines after it too.
fn keep_comment_above(table: &mut Table, key: &str) {
    let prefix_of = |table: &Table, key: &str| {
        table
            .key(key)?
            .leaf_decor()
            .prefix()?
            .as_str()
            .map(str::to_owned)
    };
    let Some(comment) =
        prefix_of(table, key).filter(|prefix| prefix.contains('#') && table[key].is_value())
    else {
        return;
    };
    let values: Vec<String> = table
        .iter()
        .filter(|(_, item)| item.is_value())
        .map(|(key, _)| key.into())
        .collect();
    let position = values
        .iter()
        .position(|own| own == key)
        .expect("it is a value");
    if let Some(next) = values.get(position + 1) {
        let prefix = comment + &prefix_of(table, next).unwrap_or_default();
        table
            .key_mut(next)
            .expect("listed")
            .leaf_decor_mut()
            .set_prefix(prefix);
    } else {
        let decor = match position.checked_sub(1) {
            Some(previous) => table[&values[previous]]
                .as_value_mut()
                .expect("listed")
                .decor_mut(),
            None => table.decor_mut(),
        };
        let suffix = format!(
            "{}\n{}",
            decor
                .suffix()
                .and_then(|raw| raw.as_str())
                .unwrap_or_default(),
            comment.trim_end()
        );
        decor.set_suffix(suffix);
    }
}
