//! The differences between two variants of a scenario, in sentences.

use super::difference::{Difference, differences};
use super::settings::{EventSettings, Section, SettingType, label};
use super::{Node, Path};
use crate::model::settings::choice_named;
use crate::model::{EventKind, GroupSettings};
use crate::units::Duration;
use crate::units::text::{capitalised, join};

/// A value that is longer than this, such as a script, is not quoted.
const MAX_QUOTED_LETTERS: usize = 80;

/// A sentence for each thing that is simulated differently `after`.
pub fn changes_in_words(before: &Node, after: &Node) -> Vec<String> {
    let all = differences(before, after);
    all.iter()
        .map(|change| sentence(change, before, after))
        .collect()
}

fn sentence(change: &Difference, before: &Node, after: &Node) -> String {
    let path = &change.path;
    let file = if change.right().is_some() {
        after
    } else {
        before
    };
    if let Some(entry) = entry_name(path) {
        return match (change.left(), change.right()) {
            (None, Some(event)) if path.first() == "events" => event_sentence(event),
            (None, Some(added)) => format!("It adds {entry}{}.", main_settings(added)),
            (Some(_), Some(added)) => format!("It replaces {entry}{}.", main_settings(added)),
            (_, None) => format!("It removes {entry}."),
        };
    }
    let subject = setting_name(path, file);
    match (change.left().map(quoted), change.right().map(quoted)) {
        (Some(Some(old)), Some(Some(new))) => format!("{subject} goes from {old} to {new}."),
        (None, Some(Some(new))) => format!("{subject} is set to {new}."),
        (Some(Some(old)), None) => format!("{subject} is no longer set to {old}."),
        _ => format!("{subject} is changed."),
    }
}

/// Such as `the service web`, if the path is that of a whole entry.
fn entry_name(path: &Path) -> Option<String> {
    let noun = match path.keys()[..] {
        ["agents", _] => "the agents",
        ["frameworks", _] => "the framework",
        ["roles", _] => "the team",
        ["events", _] => "the event",
        ["frameworks", _, "apps", _] => "the service",
        ["frameworks", framework, "work", name] => {
            return Some(format!("the job {name} in {framework}"));
        }
        _ => return None,
    };
    Some(format!("{noun} {}", path.last()))
}

/// Such as `For the service web, “Instances”`.
fn setting_name(path: &Path, file: &Node) -> String {
    let words =
        section_at(&path.parent(), file).and_then(|section| label(section.noun, path.last()));
    let owner = (1..path.len())
        .rev()
        .find_map(|length| entry_name(&path.prefix(length)));
    let setting = match words {
        _ if path.len() == 3 && path.last() == GroupSettings::COUNT.name() => "the number".into(),
        Some(words) => format!("“{words}”"),
        None => path.last().into(),
    };
    match owner {
        Some(owner) => format!("For {owner}, {setting}"),
        None => setting,
    }
}

fn section_at(path: &Path, file: &Node) -> Option<&'static Section> {
    match SettingType::at(path, file)? {
        SettingType::Table(section) => Some(section),
        _ => None,
    }
}

fn quoted(value: &Node) -> Option<String> {
    let text = match value.items() {
        [] => value.to_field_text(),
        items => join(items.iter().map(item_in_words), ", "),
    };
    let is_brief = text.len() <= MAX_QUOTED_LETTERS && !text.contains('\n');
    let is_empty = text.is_empty() || text == "[]";
    is_brief.then(|| if is_empty { "nothing".into() } else { text })
}

/// A constraint is a list itself, and reads as `zone GROUP_BY 3`.
fn item_in_words(item: &Node) -> String {
    match item.items() {
        [] => item.to_field_text(),
        parts => join(parts.iter().map(Node::to_field_text), " "),
    }
}

/// Such as `, with instances 3, cpus 1`, or nothing if the entry has no brief settings.
fn main_settings(entry: &Node) -> String {
    let mut parts = Vec::new();
    for (key, value) in entry.entries() {
        if key == "conf" {
            parts.extend(value.entries().iter().filter_map(brief_setting));
        } else if key == "apps" || key == "work" {
            let names = value.entries().iter().map(|(name, _)| name);
            parts.push(format!("{key} {}", join(names, " and ")));
        } else {
            parts.extend(quoted(value).map(|value| format!("{key} {value}")));
        }
    }
    if parts.is_empty() {
        return String::new();
    }
    format!(", with {}", join(parts, ", "))
}

fn brief_setting((key, value): &(String, Node)) -> Option<String> {
    Some(format!("{key} {}", quoted(value)?))
}

fn event_sentence(event: &Node) -> String {
    let text_of = |key: &str| event.get(key).map(Node::to_field_text);
    let time_of = |key: &str| {
        let text = text_of(key)?;
        let time = text
            .parse::<Duration>()
            .ok()
            .filter(|time| *time != Duration::FOREVER);
        Some(time.map_or(text, Duration::in_words))
    };
    let kind = text_of(EventSettings::DO.name()).unwrap_or_default();
    let kind = choice_named(&kind, EventKind::NAMES).and_then(EventKind::named);
    let mut whom = target_name(&text_of(EventSettings::TARGET.name()).unwrap_or_default());
    if let Some(attributes) = text_of(EventSettings::ATTRIBUTES.name()) {
        whom = format!("the agents of {}", attributes.replace(':', " "));
    }
    if let Some(count) = text_of(EventSettings::PICK.name()) {
        whom = format!("{count} of {whom}");
    }
    let at = time_of(EventSettings::AT.name()).unwrap_or_default();
    let mut sentence = format!("after {at}, it {} {whom}", verb(kind.unwrap_or_default()));
    for key in [EventSettings::FOR.name(), EventSettings::EVERY.name()] {
        if let Some(time) = time_of(key) {
            sentence += &format!(" {key} {time}");
        }
    }
    let mut rest = event.clone();
    for told in ["at", "do", "target", "attributes", "pick", "for", "every"] {
        rest.remove(told);
    }
    format!("{}{}.", capitalised(&sentence), main_settings(&rest))
}

fn target_name(target: &str) -> String {
    let path = Path::parse(target).unwrap_or_default();
    match path.keys()[..] {
        [] => "the cluster".into(),
        [whom] => format!("the {whom}"),
        _ => entry_name(&path).unwrap_or_else(|| target.into()),
    }
}

fn verb(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Pause => "pauses",
        EventKind::Slow => "slows down",
        EventKind::Crash => "crashes",
        EventKind::Restart => "restarts",
        EventKind::PowerOff => "cuts the power to",
        EventKind::Partition => "cuts off",
        EventKind::Heal => "heals",
        EventKind::Drop => "drops messages of",
        EventKind::Delay => "delays messages of",
        EventKind::FailTask => "fails tasks of",
        EventKind::Request => "sends a request to",
        EventKind::AddAgents => "adds to",
        EventKind::Drain => "drains",
        EventKind::SetWeight => "changes the weight of",
        EventKind::SetQuota => "changes the quota of",
        EventKind::Scale => "scales",
        EventKind::Deploy => "deploys a new release of",
        EventKind::Roll => "drains, a batch at a time,",
        EventKind::Maintenance => "schedules maintenance of",
    }
}
