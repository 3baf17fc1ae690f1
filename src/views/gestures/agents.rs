//! The edits that add zones and agents, and move agents between zones.

use serde_json::json;

use super::{add, item_of, set, with_item};
use crate::model::{AgentSpec, GroupSettings};
use crate::scenario::edit::Edit;
use crate::scenario::settings::tables;
use crate::scenario::{Node, Path};
use crate::units::parse_megabytes;
use crate::units::text::parse_number;
use crate::views::frame::agents::ZoneId;

const ATTRIBUTES: &str = AgentSpec::ATTRIBUTES.name();
const COUNT: &str = GroupSettings::COUNT.name();
const HOSTNAMES: &str = AgentSpec::HOSTNAMES.name();
const RESOURCES: &str = AgentSpec::RESOURCES.name();

/// The attribute that a cluster's first zones get.
pub const ZONE: &str = "zone";

/// The first agents of a cluster are this large.
const FIRST_SIZE: &str = "cpus:8;mem:32GB";

/// A group that is added by itself has this many agents.
const AGENTS_IN_NEW_GROUP: u64 = 4;

/// The entries of a scenario's `agents`.
pub struct Agents<'a>(&'a [(String, Node)]);

/// How large a cluster is, which new work is sized by.
pub struct ClusterSize {
    pub agents: u64,
    /// What one agent of its largest group has.
    pub cpus: f64,
    pub megabytes: f64,
}

impl<'a> Agents<'a> {
    pub fn of(scenario: &'a Node) -> Self {
        Self(scenario.entries_at(tables::AGENTS.name))
    }

    pub fn size(&self) -> ClusterSize {
        let resources = self.usual_resources();
        let megabytes = item_of(&resources, "mem").and_then(|text| parse_megabytes(text).ok());
        ClusterSize {
            agents: self.groups().map(|(_, entry)| count_of(entry)).sum(),
            cpus: item_of(&resources, "cpus")
                .and_then(parse_number)
                .unwrap_or(1.0),
            megabytes: megabytes.map_or(1024.0, |amount| amount.as_f64()),
        }
    }

    /// A cluster that has no zones yet first has its agents put into one.
    pub fn add_zone(&self, attribute: Option<&str>) -> Vec<Edit> {
        let attribute = attribute.unwrap_or(ZONE);
        let zone = |value: &str| ZoneId {
            attribute: attribute.into(),
            value: value.into(),
        };
        if let Some(last) = self.values_of(attribute).last() {
            return self.duplicate_zone(&zone(last));
        }
        if self.0.is_empty() {
            return vec![self.add_group(Some(&zone("a")))];
        }
        let moves = self
            .groups()
            .map(|(name, _)| self.move_group(name, &zone("a")));
        let copies = self
            .groups()
            .map(|(_, entry)| add_copy(entry, &zone("b"), None));
        moves.chain(copies).collect()
    }

    pub fn duplicate_zone(&self, zone: &ZoneId) -> Vec<Edit> {
        let new_zone = ZoneId {
            attribute: zone.attribute.clone(),
            value: next_value(&zone.value, &self.values_of(&zone.attribute)),
        };
        self.groups_in(zone)
            .map(|(_, entry)| add_copy(entry, &new_zone, None))
            .collect()
    }

    pub fn remove_zone(&self, zone: &ZoneId) -> Vec<Edit> {
        self.groups_in(zone)
            .map(|(name, _)| Edit::Remove(path_of(name)))
            .collect()
    }

    pub fn add_group(&self, zone: Option<&ZoneId>) -> Edit {
        let entry = Node::from_json(
            &json!({ COUNT: AGENTS_IN_NEW_GROUP, RESOURCES: self.usual_resources() }),
        );
        match zone {
            Some(zone) => add_copy(&entry, zone, None),
            None => add(&Path::new(&[tables::AGENTS.name]), "node", &entry),
        }
    }

    /// A group keeps at least one agent. Its last goes only when the group is removed.
    pub fn change_count(&self, group: &str, change: i64) -> Edit {
        let count = self.entry(group).map_or(1, count_of);
        set_count(group, count.saturating_add_signed(change).max(1))
    }

    pub fn move_group(&self, group: &str, to: &ZoneId) -> Edit {
        let attributes = self.entry(group).map(attributes_of).unwrap_or_default();
        set(
            &path_of(group).child(ATTRIBUTES),
            with_item(&attributes, &to.attribute, &to.value),
        )
    }

    /// The members of a group are all alike, so one group shrinks and a like one in the other zone
    /// grows. An agent that must keep its name, or that has a host name or settings of its own,
    /// stays itself by an override.
    pub fn move_agent(&self, agent: &str, group: &str, to: &ZoneId, keeps_name: bool) -> Vec<Edit> {
        let Some(source) = self.entry(group).filter(|entry| count_of(entry) > 1) else {
            return vec![self.move_group(group, to)];
        };
        let own = self.entry(agent);
        if keeps_name || own.is_some() || source.get(HOSTNAMES).is_some() {
            let attributes = attributes_of(
                own.filter(|own| own.get(ATTRIBUTES).is_some())
                    .unwrap_or(source),
            );
            let moved = with_item(&attributes, &to.attribute, &to.value);
            return vec![set(&path_of(agent).child(ATTRIBUTES), moved)];
        }
        let arriving = settings_text(&copy_in(source, to));
        let alike = self
            .groups_in(to)
            .find(|(_, entry)| settings_text(entry) == arriving);
        let arrival = match alike {
            Some((name, _)) => self.change_count(name, 1),
            None => add_copy(source, to, Some(1)),
        };
        vec![self.change_count(group, -1), arrival]
    }

    fn entry(&self, name: &str) -> Option<&'a Node> {
        let (_, entry) = self.0.iter().find(|(own, _)| own == name)?;
        Some(entry)
    }

    /// The entries that are not overrides of one member.
    fn groups(&self) -> impl Iterator<Item = &'a (String, Node)> + use<'a> {
        let is_override = |entry: &Node| {
            entry.get(RESOURCES).is_none() || entry.get(GroupSettings::MEMBER_OF.name()).is_some()
        };
        self.0.iter().filter(move |(_, entry)| !is_override(entry))
    }

    fn groups_in(&self, zone: &ZoneId) -> impl Iterator<Item = &'a (String, Node)> {
        self.groups().filter(|(_, entry)| {
            item_of(&attributes_of(entry), &zone.attribute) == Some(&zone.value)
        })
    }

    /// The values that an attribute has, in the order of the file.
    fn values_of(&self, attribute: &str) -> Vec<String> {
        let values = self
            .0
            .iter()
            .map(|(_, entry)| item_of(&attributes_of(entry), attribute).map(String::from));
        values.flatten().collect()
    }

    fn usual_resources(&self) -> String {
        let largest = self.groups().max_by_key(|(_, entry)| count_of(entry));
        let resources = largest.and_then(|(_, entry)| entry.get(RESOURCES));
        resources.map_or(FIRST_SIZE.into(), Node::to_field_text)
    }
}

pub fn set_count(group: &str, count: impl ToString) -> Edit {
    set(&path_of(group).child(COUNT), count)
}

fn path_of(group: &str) -> Path {
    Path::new(&[tables::AGENTS.name, group])
}

fn count_of(entry: &Node) -> u64 {
    entry
        .scalar_at(COUNT)
        .and_then(parse_number)
        .map_or(1, |count| count as u64)
}

fn attributes_of(entry: &Node) -> String {
    entry
        .get(ATTRIBUTES)
        .map(Node::to_field_text)
        .unwrap_or_default()
}

/// All that a group says of each of its agents.
fn settings_text(entry: &Node) -> String {
    let mut settings = entry.clone();
    settings.remove(COUNT);
    settings.to_field_text()
}

/// A group like `entry` in another zone. Host names belong to the original's agents alone.
fn copy_in(entry: &Node, zone: &ZoneId) -> Node {
    let mut copy = entry.clone();
    copy.remove(HOSTNAMES);
    copy.put(
        ATTRIBUTES,
        Node::text(&with_item(
            &attributes_of(entry),
            &zone.attribute,
            &zone.value,
        )),
    );
    copy
}

/// Adds a copy of a group, named after its zone, perhaps with another `count`.
fn add_copy(entry: &Node, zone: &ZoneId, count: Option<u64>) -> Edit {
    let mut copy = copy_in(entry, zone);
    if let Some(count) = count {
        copy.put(COUNT, Node::from_json(&count.into()));
    }
    let stem = match zone.value.starts_with(char::is_alphabetic) {
        true => zone.value.clone(),
        false => format!("{}{}", zone.attribute, zone.value),
    };
    add(&Path::new(&[tables::AGENTS.name]), &stem, &copy)
}

/// The first free value that carries on from `last`: `d` after `c`, and `r10` after `r9`.
pub fn next_value(last: &str, taken: &[String]) -> String {
    let mut value = last.to_owned();
    loop {
        let stem = value.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = value[stem.len()..].parse::<u32>();
        let last_letter = value
            .chars()
            .next_back()
            .filter(|letter| ('a'..='y').contains(letter));
        let before_letter = &value[..value.len() - last_letter.map_or(0, char::len_utf8)];
        value = match (number, last_letter) {
            (Ok(number), _) => format!("{stem}{}", u64::from(number) + 1),
            (_, Some(letter)) if !before_letter.ends_with(char::is_alphabetic) => {
                format!("{before_letter}{}", char::from(letter as u8 + 1))
            }
            _ => format!("{value}_2"),
        };
        if !taken.contains(&value) {
            return value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::next_value;

    #[test]
    fn a_new_zone_carries_on_the_names_of_the_others() {
        let taken = ["b".to_owned()];
        let cases = [
            ("a", "c"),
            ("us-east-1a", "us-east-1b"),
            ("r9", "r10"),
            ("west", "west_2"),
            ("z", "z_2"),
        ];
        for (last, next) in cases {
            assert_eq!(next_value(last, &taken), next);
        }
    }
}
