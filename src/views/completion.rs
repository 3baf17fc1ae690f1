//! Completion from the table of settings: of keys in the scenario's text, and of a sweep's path.
//!
//! The text is being typed and so rarely parses. [`complete_key`] therefore reads only the last
//! table header and the line of the caret, with a small scanner that gives up when in doubt.

use crate::scenario::settings::{FILE, FileSettings, Section, SettingType, WHAT_IF, tables};
use crate::scenario::{Node, Path};
use crate::units::Order;
use crate::units::text::toml_key;

/// At most this many keys are proposed at the caret.
const MAX_KEYS: usize = 8;

/// At most this many paths are proposed for a sweep.
const MAX_SETTING_PATHS: usize = 2000;

/// What the word at the caret could become.
pub struct Completions<'a> {
    /// The part of the word that has been typed, which a chosen suggestion replaces.
    pub typed: &'a str,
    /// There is at least one, and the likeliest comes first.
    pub suggestions: Vec<Suggestion>,
}

#[derive(Clone)]
pub struct Suggestion {
    pub label: &'static str,
    /// What is inserted.
    pub text: String,
    pub help: &'static str,
}

/// Completes the key that `before_caret` ends in, if it ends in one that can be completed.
///
/// `file` is the last tree that parsed. It tells what kind each framework is of.
fn complete_key<'a>(before_caret: &'a str, file: &Node) -> Option<Completions<'a>> {
    let key = key_at_caret(before_caret)?;
    let stem = key.typed.trim_start_matches('"');
    if stem.is_empty() {
        return None;
    }
    let mut settings: Vec<_> = section_at(&key.table, file)?
        .settings()
        .filter(|setting| setting.name != stem && setting.name.contains(stem))
        .collect();
    if settings.is_empty() {
        return None;
    }
    settings.order_by_key(|setting| (!setting.name.starts_with(stem), setting.advanced));
    settings.truncate(MAX_KEYS);
    let suggestions = settings.iter().map(|setting| Suggestion {
        label: setting.name,
        text: toml_key(setting.name),
        help: setting.help,
    });
    Some(Completions {
        typed: key.typed,
        suggestions: suggestions.collect(),
    })
}

/// A key that is being typed.
struct PartialKey<'a> {
    /// The keys of the table that it stands in, from the top of the file.
    table: Vec<String>,
    typed: &'a str,
}

/// Completes a key, or else a word of the script that the caret is in.
pub fn complete_in_scenario<'a>(before_caret: &'a str, file: &Node) -> Option<Completions<'a>> {
    match open_string(before_caret) {
        Some(opening) if opening.contains("script") => {
            super::scripting::complete_script(before_caret)
        }
        Some(_) => None,
        None => complete_key(before_caret, file),
    }
}

/// If the text ends within a string of several lines, returns what stands before that on its line.
fn open_string(text: &str) -> Option<&str> {
    let quotes = ["'''", "\"\"\""]
        .into_iter()
        .find(|quotes| text.matches(quotes).count() % 2 == 1)?;
    text[..text.rfind(quotes)?].rsplit('\n').next()
}

fn key_at_caret(before_caret: &str) -> Option<PartialKey<'_>> {
    let (earlier, line) = before_caret.rsplit_once('\n').unwrap_or(("", before_caret));
    let mut key = if line.trim_start().starts_with('[') {
        let header = line.trim_start().trim_start_matches('[');
        scan_line(header, Vec::new())?
    } else {
        scan_line(line, last_header(earlier))?
    };

    // The dots within quotes belong to one key, such as `"spark.cores.max"`.
    if !key.typed.contains('"')
        && let Some((parents, last)) = key.typed.rsplit_once('.')
    {
        key.table.extend(parse_keys(parents));
        key.typed = last;
    }
    key.typed = key.typed.trim_start();
    Some(key)
}

/// The keys of the last `[table]` or `[[array]]` header in `text`.
fn last_header(text: &str) -> Vec<String> {
    for line in text.lines().rev() {
        if line.starts_with('[')
            && let Some((header, _)) = line.trim_start_matches('[').split_once(']')
            && let Ok(path) = header.parse::<Path>()
        {
            return path.0;
        }
    }
    Vec::new()
}

/// The parts of a dotted key, or none if it is malformed.
fn parse_keys(dotted: &str) -> Vec<String> {
    dotted.parse::<Path>().unwrap_or_default().0
}

/// What [`scan_line`] must restore when an inline table closes.
struct OpenTable {
    /// How many keys led to the table around it.
    outer_depth: usize,
    outer_brackets: i32,
}

/// Finds the key, perhaps a dotted one, in which a line of the given table ends. It returns `None`
/// if the line ends in a value or a comment.
fn scan_line(line: &str, mut table: Vec<String>) -> Option<PartialKey<'_>> {
    let mut key_start = 0;
    // This holds the key while its value is being scanned.
    let mut assigned_key = None;
    let mut is_quoted = false;
    // This counts the arrays that are open within the innermost inline table.
    let mut brackets = 0;
    let mut open_tables = Vec::new();

    for (at, character) in line.char_indices() {
        if character == '"' || character == '\'' {
            is_quoted = !is_quoted;
        }
        if is_quoted {
            continue;
        }
        match character {
            '#' => return None,
            '[' => brackets += 1,
            ']' => brackets -= 1,
            '=' => assigned_key = Some(line[key_start..at].trim()),
            '{' => {
                open_tables.push(OpenTable {
                    outer_depth: table.len(),
                    outer_brackets: brackets,
                });
                if let Some(key) = assigned_key.take() {
                    table.extend(parse_keys(key));
                }
                brackets = 0;
                key_start = at + 1;
            }
            '}' => {
                let closed = open_tables.pop()?;
                table.truncate(closed.outer_depth);
                brackets = closed.outer_brackets;
                // The table was itself a value, so no key can follow before a comma.
                assigned_key = Some("");
            }
            ',' if brackets == 0 => {
                assigned_key = None;
                key_start = at + 1;
            }
            _ => {}
        }
    }
    if assigned_key.is_some() || brackets != 0 {
        return None;
    }
    let typed = &line[key_start..];
    Some(PartialKey { table, typed })
}

/// The section that declares the settings of the table at `keys`.
fn section_at(keys: &[String], file: &Node) -> Option<&'static Section> {
    // Below its name, a what-if mirrors the file, so the file's entries tell their kinds.
    let (root, keys) = match keys {
        [list, _name, rest @ ..] if list == tables::WHAT_IF.name => (&WHAT_IF, rest),
        _ => (&FILE, keys),
    };
    let mut current = SettingType::Table(root);
    for (depth, key) in keys.iter().enumerate() {
        current = match current.child(key, file.find(&keys[..=depth]))? {
            // The text gives an array's items no key of their own.
            SettingType::Array(section) => SettingType::Table(section),
            child => child,
        };
    }
    match current {
        SettingType::Table(section) => Some(section),
        _ => None,
    }
}

/// The path of every setting that a sweep could vary, in each entry that the scenario has.
pub fn setting_paths(resolved: &Node) -> Vec<String> {
    let mut found = Vec::new();
    for setting in FILE.settings() {
        if affects_the_run(setting.name) {
            let path = Path::new(&[setting.name]);
            let node = resolved.get(setting.name);
            collect_paths(&path, setting.value_type, node, &mut found);
        }
    }
    found
}

/// The top-level keys that affect a run are those that a what-if may override.
fn affects_the_run(key: &str) -> bool {
    let is_prose = key == FileSettings::TITLE.name() || key == FileSettings::DESCRIPTION.name();
    WHAT_IF.find(key).is_some() && !is_prose
}

/// Adds `path` if it holds a single value, and otherwise the paths of the values below it.
fn collect_paths(
    path: &Path,
    value_type: SettingType,
    node: Option<&Node>,
    found: &mut Vec<String>,
) {
    if found.len() >= MAX_SETTING_PATHS {
        return;
    }
    let keys: Vec<&str> = match value_type {
        SettingType::Table(section) => section.settings().map(|setting| setting.name).collect(),
        SettingType::Entries(_) | SettingType::Frameworks => {
            let entries = node.map(Node::entries).unwrap_or_default();
            entries.iter().map(|(name, _)| name.as_str()).collect()
        }
        SettingType::Array(_) => return,
        _ => {
            found.push(path.to_string());
            return;
        }
    };
    for key in keys {
        let child = node.and_then(|node| node.get(key));
        if let Some(child_type) = value_type.child(key, child) {
            collect_paths(&path.child(key), child_type, child, found);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_completed_by_where_the_caret_stands() {
        let file =
            Node::parse("frameworks.etl.kind = 'spark'\nframeworks.m.kind = 'marathon'").unwrap();
        let cases = [
            ("dur", Some("duration")),
            ("[mas", Some("master")),
            ("[master]\nversion = 1\noffer_t", Some("offer_timeout")),
            (
                "[frameworks.m]\napps.web = { cpus = 1, constraints = [['a', 'b']], inst",
                Some("instances"),
            ),
            (
                "[frameworks.etl]\nconf = { \"spark.cores",
                Some("spark.cores.max"),
            ),
            (
                "[what_if.x]\nframeworks.m.suppress",
                Some("suppress_offers"),
            ),
            ("[[story]]\ncho", Some("choices")),
            ("title = \"dur", None),
            ("# dur", None),
            ("script = '''\nrev", Some("revive()")),
            ("[agents.cou", None),
            ("description = \"\"\"\ndur", None),
        ];
        for (text, expected) in cases {
            let likeliest =
                complete_in_scenario(text, &file).map(|found| found.suggestions[0].label);
            assert_eq!(likeliest, expected, "{text}");
        }
    }
}
