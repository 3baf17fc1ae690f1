//! Overrides of single members. An entry named like one member of a group, such as `worker-3`,
//! changes that member alone.
//!
//! This works on the tree, after any what-if is applied and before the tables are checked.

use std::collections::BTreeMap;

use super::settings::{Setting, tables};
use super::tree::Content;
use super::{Node, Path, Problems, overlay};
use crate::model::{AgentSpec, GroupSettings, KindSettings};
use crate::units::text::{grouped, parse_number};

const COUNT: &str = GroupSettings::COUNT.name();
const MEMBER_OF: &str = GroupSettings::MEMBER_OF.name();

/// Each override is a copy of its group. This is the most that the copies may [weigh](Node::weight).
const MAX_VALUES_COPIED: usize = 2_000_000;

/// A list whose entries can be groups.
struct GroupList {
    row: &'static Setting,
    /// The one setting that an entry needs in order to be complete by itself.
    required: &'static Setting,
}

static GROUP_LISTS: [GroupList; 2] = [
    GroupList {
        row: &tables::AGENTS,
        required: AgentSpec::RESOURCES.setting(),
    },
    GroupList {
        row: &tables::FRAMEWORKS,
        required: KindSettings::KIND.setting(),
    },
];

/// A name of the form that members have: `worker-3` is number 3 of `worker`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MemberName<'a> {
    pub group: &'a str,
    /// From 1.
    pub number: u64,
}

impl<'a> MemberName<'a> {
    /// Splits a name at its last hyphen, if a number from 1 follows with no sign or leading zero.
    pub fn parse(name: &'a str) -> Option<Self> {
        let (group, digits) = name.rsplit_once('-')?;
        let number: u64 = digits.parse().ok()?;
        if number == 0 || number.to_string() != digits {
            return None;
        }
        Some(Self { group, number })
    }

    /// The member that has this name, if a group in the list is large enough to have one.
    pub fn find(list: &Node, name: &'a str) -> Option<Self> {
        let member = Self::parse(name)?;
        member.within(list.get(member.group)?)
    }

    /// The same as [`find`](Self::find), for a caller that asks about every entry of a list.
    fn find_among(groups: &Groups, name: &'a str) -> Option<Self> {
        let member = Self::parse(name)?;
        member.within(groups.get(member.group)?)
    }

    fn within(self, group: &Node) -> Option<Self> {
        let count = parse_number(group.scalar_at(COUNT)?)?;
        if self.number as f64 > count {
            return None;
        }
        Some(self)
    }
}

/// The entries of a list that have a `count`, by name.
type Groups<'a> = BTreeMap<&'a str, &'a Node>;

fn groups_in(list: &Node) -> Groups<'_> {
    let mut groups = Groups::new();
    for (name, entry) in list.entries() {
        if entry.get(COUNT).is_some() {
            groups.insert(name.as_str(), entry);
        }
    }
    groups
}

/// Reports each complete entry that has a member's name, and does not say `member_of`.
///
/// In the file itself, as opposed to a what-if, that is more likely a clash than an override.
pub fn report_clashes(file: &Node, problems: &mut Problems) {
    for GroupList { row, required } in &GROUP_LISTS {
        let key = row.name;
        let Some(list) = file.get(key) else {
            continue;
        };
        let groups = groups_in(list);
        for (name, entry) in list.entries() {
            if let Some(MemberName { group, number }) = MemberName::find_among(&groups, name)
                && entry.get(required.name).is_some()
                && entry.get(MEMBER_OF).is_none()
            {
                let message = format!(
                    "Two {key} are named `{name}`: this entry, and member {number} of `{group}`. \
                     Rename one, or add member_of = \"{group}\" here to override that member."
                );
                problems.error(entry.span, &Path::new(&[key, name]), message);
            }
        }
    }
}

/// The group that an edit must write as `member_of`, if setting `path` in the file itself would
/// make a member's override look like a clash.
pub fn group_to_name<'a>(file: &Node, path: &'a Path) -> Option<&'a str> {
    let [key, name, inner @ ..] = &path.0[..] else {
        return None;
    };
    let list = GROUP_LISTS.iter().find(|list| list.row.name == key)?;
    let completes_entry = inner.first().is_none_or(|own| own == list.required.name);
    if !completes_entry {
        return None;
    }
    Some(MemberName::find(file.get(key)?, name)?.group)
}

/// Replaces each override by the whole member that it describes, marked with `member_of`.
pub fn complete_overrides(root: &mut Node, problems: &mut Problems) {
    for GroupList { row, .. } in &GROUP_LISTS {
        if let Some(list) = root.get_mut(row.name) {
            complete_overrides_in(row, list, problems);
        }
    }
}

fn complete_overrides_in(row: &Setting, list: &mut Node, problems: &mut Problems) {
    let groups = groups_in(list);
    let mut completed = Vec::new();
    let mut values_copied = 0;
    for (position, (name, entry)) in list.entries().iter().enumerate() {
        if !entry.is_table() {
            continue;
        }
        let path = Path::new(&[row.name, name]);
        let Some(MemberName { group, .. }) = MemberName::find_among(&groups, name) else {
            if let Some(claim) = entry.get(MEMBER_OF) {
                let message = format!("No group has a member named `{name}`.");
                problems.error(claim.span, &path.child(MEMBER_OF), message);
            }
            continue;
        };
        if let Some(count) = entry.get(COUNT) {
            let message =
                format!("`{name}` is already a member of `{group}`, so it cannot be a group too.");
            problems.error(count.span, &path, message);
        }
        let mut member = merge_override(row, groups[group], entry);
        values_copied += member.weight();
        if values_copied > MAX_VALUES_COPIED {
            let message = format!(
                "Each override holds a copy of its group, and with this one the copies pass the \
                 limit of {} values.",
                grouped(MAX_VALUES_COPIED)
            );
            problems.error(entry.span, &path, message);
            // Unfinished overrides would each be reported for what they lack.
            *list = Node::table(list.span);
            return;
        }
        member.remove(COUNT);
        member.put(MEMBER_OF, Node::text(group));
        completed.push((position, member));
    }
    if let Content::Table(entries) = &mut list.content {
        for (position, member) in completed {
            entries[position].1 = member;
        }
    }
}

/// The group's entry with an override laid over it.
fn merge_override(row: &Setting, group: &Node, changes: &Node) -> Node {
    // The list of all the members' hostnames stays with the group, where each looks up its own.
    let mut member = group.without(AgentSpec::HOSTNAMES.name());
    member.span = changes.span;
    // A member that is given a start of its own is not staggered from it.
    if changes.get(GroupSettings::START.name()).is_some() {
        member.remove(GroupSettings::STAGGER.name());
    }
    // The two are merged as lists of one entry, because it is a list's rule that an entry of
    // another kind replaces the old one whole.
    const ENTRY: &str = "member";
    let mut base = Node::table(changes.span);
    base.put(ENTRY, member);
    let mut over = Node::table(changes.span);
    over.put(ENTRY, changes.clone());
    overlay::merge(row.value_type, &mut base, &over);
    base.remove(ENTRY).expect("a merge removes nothing")
}
