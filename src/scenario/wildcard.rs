//! A `*` in the path of an assignment, which stands for every entry of a list.

use super::members::MemberName;
use super::settings::tables;
use super::{Node, Path};

pub const WILDCARD: &str = "*";

/// The paths that `path` stands for in a scenario, which is only itself if it has no wildcard.
///
/// The override of one member is left out, since it follows its group. Under `roles`, a `*` is
/// Mesos's default role and no wildcard.
pub fn expand(path: &Path, root: &Node) -> Vec<Path> {
    let mut keys = path.0.iter();
    let Some(position) = keys.position(|key| key == WILDCARD) else {
        return vec![path.clone()];
    };
    let list_path = path.prefix(position);
    let list = root.find(&list_path.0);
    let is_a_name = list.is_some_and(|list| list.get(WILDCARD).is_some());
    if is_a_name || position == 0 || path.first() == tables::ROLES.name {
        return vec![path.clone()];
    }
    let Some(list) = list else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    for (name, _) in list.entries() {
        if MemberName::find(list, name).is_none() {
            let of_entry = list_path.child(name).join(&path.0[position + 1..]);
            paths.extend(expand(&of_entry, root));
        }
    }
    paths
}
