//! The keys that may stand at the caret in the scenario's text, and the paths that a sweep may vary.

use crate::scenario::settings::{FILE, Setting, Type, WHAT_IF};
use crate::scenario::{Node, Path};
use crate::units::Order;

const MAX_KEYS: usize = 8;

/// The part of a key that has been typed, and the settings that it could become. `file` is the last valid tree.
pub fn completions<'a>(
    before_caret: &'a str,
    file: &Node,
) -> Option<(&'a str, Vec<&'static Setting>)> {
    let (earlier, line) = before_caret.rsplit_once('\n').unwrap_or(("", before_caret));
    if earlier.matches("\"\"\"").count() % 2 == 1 {
        return None;
    }
    let (mut keys, rest) = match line.trim_start().strip_prefix('[') {
        Some(header) => (Vec::new(), header.trim_start_matches('[')),
        None => (last_header(earlier), line),
    };
    let dotted = open_key(rest, &mut keys)?;
    let (parents, typed) = dotted
        .rsplit_once('.')
        .filter(|_| !dotted.contains('"'))
        .unwrap_or(("", dotted));
    keys.extend(
        parents
            .parse::<Path>()
            .map(|path| path.0)
            .unwrap_or_default(),
    );
    let typed = typed.trim_start();
    let stem = typed.trim_start_matches('"');
    let found = settings_under(&keys, file)?
        .filter(|setting| !stem.is_empty() && setting.name != stem && setting.name.contains(stem));
    let mut found = Vec::from_iter(found);
    found.order_by_key(|setting| (!setting.name.starts_with(stem), setting.advanced));
    found.truncate(MAX_KEYS);
    (!found.is_empty()).then_some((typed, found))
}

fn last_header(text: &str) -> Vec<String> {
    let header = text.lines().rev().find_map(|line| {
        line.strip_prefix('[')?
            .trim_start_matches('[')
            .split_once(']')?
            .0
            .parse::<Path>()
            .ok()
    });
    header.map(|path| path.0).unwrap_or_default()
}

/// The key being typed at the end of a line, if one is. The keys of the inline tables around it are added to `keys`.
fn open_key<'a>(line: &'a str, keys: &mut Vec<String>) -> Option<&'a str> {
    let (mut start, mut is_quoted, mut in_value, mut depths) = (0, false, None, Vec::new());
    let mut brackets = 0;
    for (at, letter) in line.char_indices() {
        match letter {
            '"' | '\'' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '#' => return None,
            '[' | ']' => brackets += if letter == '[' { 1 } else { -1 },
            '=' => in_value = Some(line[start..at].trim()),
            '{' => {
                depths.push((keys.len(), std::mem::take(&mut brackets)));
                keys.extend(
                    in_value
                        .take()
                        .and_then(|key| key.parse::<Path>().ok())
                        .map(|path| path.0)
                        .unwrap_or_default(),
                );
                start = at + 1;
            }
            '}' => {
                let (depth, outer) = depths.pop()?;
                keys.truncate(depth);
                (in_value, brackets) = (Some(""), outer);
            }
            ',' if brackets == 0 => (in_value, start) = (None, at + 1),
            _ => {}
        }
    }
    (in_value.is_none() && brackets == 0).then(|| &line[start..])
}

fn settings_under(
    keys: &[String],
    file: &Node,
) -> Option<impl Iterator<Item = &'static Setting> + use<>> {
    let (mut of_type, keys) = match keys {
        [list, _, rest @ ..] if list == "what_if" => (Type::Table(&WHAT_IF), rest),
        _ => (Type::Table(&FILE), keys),
    };
    for length in 1..=keys.len() {
        of_type = match of_type.child(&keys[length - 1], file.find(&keys[..length]))? {
            Type::Array(section) => Type::Table(section),
            inner => inner,
        };
    }
    if let Type::Table(section) = of_type {
        Some(section.settings())
    } else {
        None
    }
}

/// Every plain setting of the simulated entries that the scenario has.
pub fn setting_paths(resolved: &Node) -> Vec<String> {
    const MOST: usize = 2000;
    fn walk(path: &Path, of_type: Type, node: Option<&Node>, found: &mut Vec<String>) {
        let keys: Vec<&str> = match of_type {
            _ if found.len() >= MOST => return,
            Type::Table(section) => section.settings().map(|setting| setting.name).collect(),
            Type::Entries(_) | Type::Frameworks => node
                .map_or(&[][..], Node::entries)
                .iter()
                .map(|(name, _)| &**name)
                .collect(),
            Type::Array(_) => return,
            _ => return found.push(path.to_string()),
        };
        for key in keys.into_iter().filter(|key| {
            !path.0.is_empty()
                || (WHAT_IF.find(key).is_some() && !["title", "description"].contains(key))
        }) {
            let child = node.and_then(|node| node.get(key));
            of_type
                .child(key, child)
                .into_iter()
                .for_each(|inner| walk(&path.child(key), inner, child, found));
        }
    }
    let mut found = Vec::new();
    walk(
        &Path::default(),
        Type::Table(&FILE),
        Some(resolved),
        &mut found,
    );
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_completed_by_where_the_caret_stands() {
        let file =
            Node::parse("frameworks.etl.kind = 'spark'\nframeworks.m.kind = 'marathon'").unwrap();
        for (text, first) in [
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
            ("[agents.cou", None),
            ("description = \"\"\"\ndur", None),
        ] {
            assert_eq!(
                completions(text, &file).map(|(_, found)| found[0].name),
                first,
                "{text}"
            );
        }
    }
}
