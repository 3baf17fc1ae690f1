//! The settings in which two resolved scenarios differ.

use super::settings::{FILE, Type, WHAT_IF};
use super::{Node, Path};

pub struct Difference<'a> {
    pub path: Path,
    pub sides: [Option<&'a Node>; 2],
}

impl Difference<'_> {
    pub fn in_words(&self, side: usize) -> String {
        self.sides[side].map_or_else(
            || "not set".into(),
            |node| {
                node.scalar()
                    .map_or_else(|| node.to_toml().to_string(), Into::into)
            },
        )
    }
}

/// Only what is simulated counts: not titles, stories or expectations.
pub fn differences<'a>(left: &'a Node, right: &'a Node) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    compare(
        &Path::default(),
        Type::Table(&FILE),
        [Some(left), Some(right)],
        &mut found,
    );
    found.retain(|difference| {
        WHAT_IF.find(&difference.path.0[0]).is_some()
            && !["title", "description"].contains(&&*difference.path.0[0])
    });
    found
}

fn compare<'a>(
    path: &Path,
    of_type: Type,
    sides: [Option<&'a Node>; 2],
    found: &mut Vec<Difference<'a>>,
) {
    let mut keys: Vec<&String> = Vec::new();
    for (key, _) in sides.into_iter().flatten().flat_map(Node::entries) {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    for key in keys {
        let (path, children) = (path.child(key), sides.map(|side| side?.get(key)));
        let kinds = children.map(|child| child.map(|child| child.scalar_at("kind")));
        // An entry that only one side has, or whose kind differs, is one difference.
        let is_whole = !matches!(of_type, Type::Table(_)) && kinds[0] != kinds[1];
        match of_type.child(key, children[0].or(children[1])) {
            Some(inner) if inner.merges() && !is_whole => compare(&path, inner, children, found),
            _ if children[0].map(Node::as_field_text) != children[1].map(Node::as_field_text) => {
                found.push(Difference {
                    path,
                    sides: children,
                })
            }
            _ => {}
        }
    }
}
