//! Applies what-ifs and `--set` assignments to the tree, before it is checked.
//!
//! Both are overlays: tables in the shape of the file, which [`merge`] lays over it. The nodes of
//! an overlay keep their own spans, so an error in a merged value points at where it was written.

use super::check::check_keys;
use super::path::ParsePathError;
use super::settings::{FILE, SettingType, WHAT_IF, WhatIfSettings, tables};
use super::{Node, Path, Problems, Span, value, wildcard};
use crate::model::KindSettings;
use crate::units::split_pairs;
use crate::units::text::suggest;

const KIND: &str = KindSettings::KIND.name();

/// Returns the file without its what-ifs, with the named one and those it is based on applied.
pub fn resolve(file: &Node, what_if: Option<&str>, problems: &mut Problems) -> Node {
    let mut root = file.without(tables::WHAT_IF.name);
    if let Some(name) = what_if {
        for ancestor in lineage(file, name, problems).iter().rev() {
            apply_what_if(&mut root, ancestor, problems);
        }
    }
    root
}

/// The what-if that this one is based on, or `None` if it is based on the file by itself.
pub fn base_of<'a>(file: &'a Node, what_if: &str) -> Option<&'a str> {
    let table = file.get(tables::WHAT_IF.name)?.get(what_if)?;
    table.scalar_at(WhatIfSettings::BASED_ON.name())
}

/// Lists a variant and then every what-if that inherits from it, each after its own base.
pub fn family<'a>(file: &'a Node, what_if: Option<&'a str>) -> Vec<Option<&'a str>> {
    let mut family = vec![what_if];
    let mut visited = 0;
    while let Some(&parent) = family.get(visited) {
        for (name, _) in file.entries_at(tables::WHAT_IF.name) {
            if base_of(file, name) == parent && !family.contains(&Some(name)) {
                family.push(Some(name));
            }
        }
        visited += 1;
    }
    family
}

/// The message for a what-if that the file does not have.
pub fn unknown_what_if(wanted: &str, file: &Node) -> String {
    let what_ifs = file.entries_at(tables::WHAT_IF.name);
    let suggestion = suggest(wanted, what_ifs.iter().map(|(name, _)| name.as_str()));
    format!("There is no what-if named `{wanted}`.{suggestion}")
}

struct WhatIf<'a> {
    name: &'a str,
    table: &'a Node,
}

/// Lists the what-if, then the one it is based on, and so on. It stops at a gap or a cycle.
fn lineage<'a>(file: &'a Node, name: &'a str, problems: &mut Problems) -> Vec<WhatIf<'a>> {
    let what_ifs = file.entries_at(tables::WHAT_IF.name);
    let mut lineage: Vec<WhatIf> = Vec::new();
    let mut name = name;
    // These say where `name` was written. The first name is the caller's, and has no place.
    let mut span = Span::Nowhere;
    let mut path = Path::default();
    loop {
        let Some((_, table)) = what_ifs.iter().find(|(key, _)| key == name) else {
            problems.error(span, &path, unknown_what_if(name, file));
            return lineage;
        };
        if lineage.iter().any(|what_if| what_if.name == name) {
            let message = format!("The what-if `{name}` ends up based on itself.");
            problems.error(span, &path, message);
            return lineage;
        }
        lineage.push(WhatIf { name, table });

        let Some(based_on) = table.get(WhatIfSettings::BASED_ON.name()) else {
            return lineage;
        };
        let Some(base_name) = based_on.scalar() else {
            return lineage;
        };
        span = based_on.span;
        path = Path::new(&[tables::WHAT_IF.name, name, WhatIfSettings::BASED_ON.name()]);
        name = base_name;
    }
}

/// Takes out what the what-if removes, and then merges in what it sets.
fn apply_what_if(root: &mut Node, what_if: &WhatIf, problems: &mut Problems) {
    let what_if_path = Path::new(&[tables::WHAT_IF.name, what_if.name]);
    check_keys(what_if.table, &what_if_path, problems);
    let mut changes = Node::table(what_if.table.span);
    for (key, node) in what_if.table.entries() {
        let mut report = |message| problems.error(node.span, &what_if_path.child(key), message);
        let Some(setting) = WHAT_IF.find(key) else {
            let suggestion = suggest(key, WHAT_IF.settings().map(|setting| setting.name));
            report(format!("A what-if cannot set `{key}`.{suggestion}"));
            continue;
        };
        if key == WhatIfSettings::REMOVE.name() {
            match value::read(WhatIfSettings::REMOVE, node) {
                Ok(paths) => {
                    for path in paths {
                        if remove_at(root, &path).is_none() {
                            report(format!("There is no `{path}` to remove."));
                        }
                    }
                }
                Err(why) => report(why.to_string()),
            }
        } else if describes_what_if(key) {
            if let Err(why) = value::parse_node(setting.value_type, node) {
                report(why.to_string());
            }
        } else {
            changes.put(key, node.clone());
        }
    }
    merge(SettingType::Table(&FILE), root, &changes);
}

/// Whether a key of a what-if is about the what-if itself, and so is not merged into the file.
pub fn describes_what_if(key: &str) -> bool {
    let own_settings = WhatIfSettings::SETTINGS;
    own_settings.iter().any(|setting| setting.name == key)
}

fn remove_at(root: &mut Node, path: &Path) -> Option<Node> {
    root.find_mut(&path.parent().0)?.remove(path.last())
}

/// Lays `overlay` over `base`, which are both tables of `table_type`.
///
/// Tables merge key by key. Arrays, resource values and frameworks that change their kind are
/// replaced whole.
pub fn merge(table_type: SettingType, base: &mut Node, overlay: &Node) {
    let holds_frameworks = matches!(table_type, SettingType::Frameworks);
    for (key, new) in overlay.entries() {
        if let Some(old) = base.get_mut(key)
            && let Some(child_type) = table_type.child(key, Some(old))
            && child_type.merges()
            && old.is_table()
            && new.is_table()
            && !(holds_frameworks && changes_kind(old, new))
        {
            merge(child_type, old, new);
        } else {
            base.put(key, new.clone());
        }
    }
}

fn changes_kind(old: &Node, new: &Node) -> bool {
    match (old.scalar_at(KIND), new.scalar_at(KIND)) {
        (Some(old), Some(new)) => old.trim().to_lowercase() != new.trim().to_lowercase(),
        _ => false,
    }
}

/// One `PATH=VALUE`, as `--set` and `--vary` take it.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment<'a> {
    pub path: Path,
    /// The text after the `=`, trimmed.
    pub value: &'a str,
}

/// Why a text is not an [`Assignment`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AssignmentError {
    #[error("`{0}` is not PATH=VALUE.")]
    NoEqualsSign(String),
    #[error(transparent)]
    Path(#[from] ParsePathError),
}

impl<'a> Assignment<'a> {
    /// Splits the text at its first `=` outside quotes, which are those of a TOML key.
    pub fn parse(text: &'a str) -> Result<Self, AssignmentError> {
        let mut open_quote = None;
        let mut characters = text.char_indices();
        while let Some((offset, character)) = characters.next() {
            match (open_quote, character) {
                (None, '=') => {
                    return Ok(Self {
                        path: text[..offset].trim().parse()?,
                        value: text[offset + 1..].trim(),
                    });
                }
                (None, '"' | '\'') => open_quote = Some(character),
                (Some('"'), '\\') => {
                    characters.next();
                }
                (Some(quote), _) if quote == character => open_quote = None,
                _ => {}
            }
        }
        Err(AssignmentError::NoEqualsSign(text.into()))
    }
}

/// Applies one `--set`. Unlike a what-if, it can reach one stage, one resource or one attribute.
pub fn assign(root: &mut Node, assignment: &str, problems: &mut Problems) {
    let Assignment { path, value } = match Assignment::parse(assignment) {
        Ok(assignment) => assignment,
        Err(error) => {
            problems.error(Span::SetFlag, &Path::default(), error.to_string());
            return;
        }
    };
    if path.first() == tables::WHAT_IF.name {
        let message = "Choose the what-if with --what-if, and give the path inside it.";
        problems.error(Span::SetFlag, &path, message.into());
        return;
    }
    let value = Node::from_input(value, Span::SetFlag);
    let paths = wildcard::expand(&path, root);
    if paths.is_empty() {
        problems.error(Span::SetFlag, &path, "The `*` stands for no entry.".into());
    }
    for path in paths {
        assign_within(SettingType::Table(&FILE), root, &path.0, value.clone());
    }
    root.flatten_spark_confs();
}

/// Follows `keys` as far as they exist, into arrays and resources too, and merges the rest there.
fn assign_within(table_type: SettingType, table: &mut Node, keys: &[String], value: Node) {
    let (key, rest) = keys.split_first().expect("a parsed path has a key");
    // A new kind replaces the whole framework, which only a merge into the list will do.
    let sets_kind = matches!(table_type, SettingType::Frameworks) && rest == [KIND];
    if !rest.is_empty()
        && !sets_kind
        && let Some(child) = table.get_mut(key)
        && let Some(child_type) = table_type.child(key, Some(child))
    {
        if child_type.is_pairs() {
            spread_pairs(child);
        }
        assign_within(child_type, child, rest, value);
    } else {
        merge(table_type, table, &nested(keys, value));
    }
}

/// Wraps a value in one table for each key.
fn nested(keys: &[String], value: Node) -> Node {
    let mut inner = value;
    for key in keys.iter().rev() {
        let mut outer = Node::table(Span::SetFlag);
        outer.put(key, inner);
        inner = outer;
    }
    inner
}

/// Turns `cpus:8;mem:512` into a table, so that one of its pairs can be replaced.
fn spread_pairs(node: &mut Node) {
    let Some(text) = node.scalar() else {
        return;
    };
    let mut table = Node::table(Span::SetFlag);
    for pair in split_pairs(text) {
        if let Some(value) = pair.value {
            table.put(pair.name.trim(), Node::text(value));
        }
    }
    *node = table;
}
