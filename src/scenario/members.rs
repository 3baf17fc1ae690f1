//! An entry named like one member of a group, `worker-3`, overrides that member.

use super::settings::{FILE, Type};
use super::{Node, Path, Problems, overlay};
use crate::units::text::parse_number;

/// Each list of groups, and the key that makes an entry of it complete by itself.
const LISTS: [(&str, &str); 2] = [("agents", "resources"), ("frameworks", "kind")];

/// The group and the number of the member that has this name, if one does.
pub fn membership<'a>(list: &Node, name: &'a str) -> Option<(&'a str, u64)> {
    let (group, digits) = name.rsplit_once('-')?;
    let number: u64 = digits
        .parse()
        .ok()
        .filter(|number: &u64| *number > 0 && number.to_string() == digits)?;
    let count = parse_number(list.get(group)?.scalar_at("count")?)?;
    (number as f64 <= count).then_some((group, number))
}

/// In the file itself, a complete entry with a member's name is more likely a clash than an override.
pub fn report_clashes(file: &Node, problems: &mut Problems) {
    for (key, completing) in LISTS {
        let Some(list) = file.get(key) else { continue };
        for (name, entry) in list.entries() {
            if let Some((group, number)) = membership(list, name)
                && entry.get(completing).is_some()
                && entry.get("member_of").is_none()
            {
                let message = format!(
                    "Two {key} are named `{name}`: this entry, and member {number} of `{group}`. Rename one, or add member_of = \"{group}\" here to override that member."
                );
                problems.error(entry.place, &Path::new(&[key, name]), message);
            }
        }
    }
}

/// The group, if a value written at `path` in the file itself would make a member's override pass for a clash.
pub fn group_to_name<'a>(file: &Node, path: &'a Path) -> Option<&'a str> {
    let [key, name, rest @ ..] = &path.0[..] else {
        return None;
    };
    let (_, completing) = LISTS.into_iter().find(|(list, _)| list == key)?;
    membership(file.get(key)?, name)
        .filter(|_| rest.first().is_none_or(|own| own == completing))
        .map(|(group, _)| group)
}

/// Replaces each override by the whole member it describes, marked with `member_of`.
pub fn complete_overrides(root: &mut Node, problems: &mut Problems) {
    for (key, _) in LISTS {
        let Some(list) = root.get_mut(key) else {
            continue;
        };
        let of_type = Type::Table(&FILE)
            .child(key, None)
            .expect("a list of the file");
        let mut completed = Vec::new();
        for (name, entry) in list.entries().iter().filter(|(_, entry)| entry.is_table()) {
            let path = Path::new(&[key, name]);
            let Some((group, _)) = membership(list, name) else {
                if let Some(claim) = entry.get("member_of") {
                    problems.error(
                        claim.place,
                        &path.child("member_of"),
                        format!("No group has a member named `{name}`."),
                    );
                }
                continue;
            };
            if let Some(count) = entry.get("count") {
                problems.error(
                    count.place,
                    &path,
                    format!(
                        "`{name}` is already a member of `{group}`, so it cannot be a group too."
                    ),
                );
            }
            let mut member = list.get(group).expect("found by membership").clone();
            member.place = entry.place;
            if entry.get("start").is_some() {
                member.remove("stagger");
            }
            let (mut base, mut changes) = (Node::table(entry.place), Node::table(entry.place));
            base.put(name, member);
            changes.put(name, entry.clone());
            overlay::merge(of_type, &mut base, &changes);
            let mut member = base.remove(name).expect("put above");
            member.remove("count");
            member.put("member_of", Node::text(group));
            completed.push((name.clone(), member));
        }
        for (name, member) in completed {
            list.put(&name, member);
        }
    }
}
