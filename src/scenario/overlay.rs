//! What-ifs and `--set`, applied to the tree.

use super::settings::{FILE, Type, WHAT_IF};
use super::value::{self, FromValue};
use super::{Node, Path, Problems, Span};
use crate::units::text::suggest;

const ABOUT_THE_WHAT_IF: [&str; 4] = ["title", "description", "based_on", "remove"];

/// The file without its what-ifs, with the named one and those it is based on applied.
pub fn resolve(file: &Node, what_if: Option<&str>, problems: &mut Problems) -> Node {
    let mut root = file.clone();
    root.remove("what_if");
    for (name, overlay) in lineage(file, what_if, problems).into_iter().rev() {
        apply(&mut root, overlay, &Path::new(&["what_if", name]), problems);
    }
    root
}

/// The what-if, then the one it is based on, and so on.
pub fn lineage<'a>(
    file: &'a Node,
    what_if: Option<&str>,
    problems: &mut Problems,
) -> Vec<(&'a str, &'a Node)> {
    let all = file.get("what_if").map_or(&[][..], Node::entries);
    let mut chain: Vec<(&str, &Node)> = Vec::new();
    let mut next = what_if.map(|name| (name, Span::Nowhere, Path::default()));
    while let Some((wanted, place, path)) = next.take() {
        match all.iter().find(|(name, _)| name == wanted) {
            None => problems.error(place, &path, unknown_what_if(wanted, file)),
            Some(_) if chain.iter().any(|(name, _)| *name == wanted) => {
                problems.error(
                    place,
                    &path,
                    format!("The what-if `{wanted}` ends up based on itself."),
                );
            }
            Some((name, overlay)) => {
                chain.push((name, overlay));
                next = overlay.get("based_on").and_then(|base| {
                    Some((
                        base.scalar()?,
                        base.place,
                        Path::new(&["what_if", name, "based_on"]),
                    ))
                });
            }
        }
    }
    chain
}

pub fn unknown_what_if(wanted: &str, file: &Node) -> String {
    let names = file
        .get("what_if")
        .map_or(&[][..], Node::entries)
        .iter()
        .map(|(name, _)| name.as_str());
    format!(
        "There is no what-if named `{wanted}`.{}",
        suggest(wanted, names)
    )
}

fn apply(root: &mut Node, overlay: &Node, at: &Path, problems: &mut Problems) {
    super::check::check_keys(overlay, at, problems);
    let mut changes = Node::table(overlay.place);
    for (key, node) in overlay.entries() {
        match WHAT_IF.find(key) {
            None => {
                let suggestion = suggest(key, WHAT_IF.settings().map(|setting| setting.name));
                problems.error(
                    node.place,
                    &at.child(key),
                    format!("A what-if cannot set `{key}`.{suggestion}"),
                );
            }
            Some(setting) if ABOUT_THE_WHAT_IF.contains(&setting.name) => {
                match value::parse(setting.of_type, node) {
                    Err(why) => problems.error(node.place, &at.child(key), why),
                    Ok(paths) if key == "remove" => {
                        for path in Vec::<Path>::from_value(&paths) {
                            if root
                                .find_mut(&path.parent().0)
                                .and_then(|parent| parent.remove(path.last()))
                                .is_none()
                            {
                                problems.error(
                                    node.place,
                                    &at.child(key),
                                    format!("There is no `{path}` to remove."),
                                );
                            }
                        }
                    }
                    Ok(_) => {}
                }
            }
            Some(_) => changes.put(key, node.clone()),
        }
    }
    merge(Type::Table(&FILE), root, &changes);
}

/// Tables merge. Arrays, resource values and entries that change their kind replace whole.
pub fn merge(of_type: Type, base: &mut Node, overlay: &Node) {
    for (key, node) in overlay.entries() {
        let child_type = of_type.child(key, base.get(key));
        let kind = |entry: &Node| {
            entry
                .scalar_at("kind")
                .map(|kind| kind.trim().to_lowercase())
        };
        let changes_kind = |existing: &Node| {
            matches!(of_type, Type::Frameworks)
                && kind(node)
                    .zip(kind(existing))
                    .is_some_and(|(new, old)| new != old)
        };
        match (child_type, base.get_mut(key)) {
            (Some(child_type), Some(existing))
                if child_type.merges()
                    && node.is_table()
                    && existing.is_table()
                    && !changes_kind(existing) =>
            {
                merge(child_type, existing, node);
            }
            _ => base.put(key, node.clone()),
        }
    }
}

/// Splits `PATH=VALUE` at the first `=` outside quotes.
pub fn parse_assignment(text: &str) -> Result<(Path, &str), String> {
    let outside_quotes =
        |&(at, _): &(usize, &str)| text[..at].matches('"').count().is_multiple_of(2);
    let (at, _) = text
        .match_indices('=')
        .find(outside_quotes)
        .ok_or_else(|| format!("`{text}` is not PATH=VALUE."))?;
    Ok((text[..at].trim().parse()?, text[at + 1..].trim()))
}

/// One `--set`. Unlike a what-if, it can reach one stage, one resource or one attribute.
pub fn assign(root: &mut Node, assignment: &str, problems: &mut Problems) {
    match parse_assignment(assignment) {
        Err(why) => problems.error(Span::SetFlag, &Path::default(), why),
        Ok((path, _)) if path.0[0] == "what_if" => {
            problems.error(
                Span::SetFlag,
                &path,
                "Choose the what-if with --what-if, and give the path inside it.".into(),
            );
        }
        Ok((path, text)) => {
            descend(
                Type::Table(&FILE),
                root,
                &path.0,
                Node::typed(text, Span::SetFlag),
            );
            root.flatten_spark_confs();
        }
    }
}

fn descend(of_type: Type, table: &mut Node, keys: &[String], mut value: Node) {
    let key = &keys[0];
    let child_type = of_type.child(key, table.get(key));
    let is_kind_of_entry =
        matches!(of_type, Type::Frameworks) && keys.len() == 2 && keys[1] == "kind";
    if let (Some(child_type), Some(child), [_, rest @ ..]) = (child_type, table.get_mut(key), keys)
        && !rest.is_empty()
        && !is_kind_of_entry
    {
        if child_type.is_pairs() {
            spread_pairs(child);
        }
        return descend(child_type, child, rest, value);
    }
    for key in keys.iter().rev() {
        let mut wrapper = Node::table(Span::SetFlag);
        wrapper.put(key, value);
        value = wrapper;
    }
    merge(of_type, table, &value);
}

/// `cpus:8;mem:512` becomes a table, so that one of its pairs can be replaced.
fn spread_pairs(node: &mut Node) {
    if let Some(text) = node.scalar().map(str::to_owned) {
        *node = Node::table(Span::SetFlag);
        for (name, value) in text
            .split([';', '\n'])
            .filter_map(|pair| pair.split_once(':'))
        {
            node.put(name.trim(), Node::text(value));
        }
    }
}
