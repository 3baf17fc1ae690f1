//! The scenarios that ship with Offerlab. They are data: the simulator knows none of them.

use crate::units::text::join;

macro_rules! entries {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../static/gallery/", $name, ".toml"))),)*]
    };
}

/// Names and texts, in the order of the course.
pub const ENTRIES: &[(&str, &str)] = entries![
    "one-offer",
    "drf",
    "asset-fairness",
    "overstating",
    "filters",
    "roles",
    "quota",
    "hoarding",
    "fragmentation",
    "slow-scheduler",
    "sharing",
    "partition",
    "offer-starvation",
    "executor-placement",
    "executor-cap",
    "subscribe-storm",
    "offer-backlog",
    "datacentre",
];

/// What `New cluster` opens.
pub const STARTER: &str = include_str!("../../static/starter.toml");

pub fn first_visit() -> &'static str {
    find("offer-starvation").expect("it is listed")
}

pub fn find(name: &str) -> Result<&'static str, String> {
    let entry = ENTRIES.iter().find(|(own, _)| *own == name);
    entry.map(|(_, text)| *text).ok_or_else(|| {
        format!(
            "The gallery has no `{name}`. It has {}.",
            join(ENTRIES.iter().map(|entry| entry.0), ", ")
        )
    })
}

/// The entry that has exactly this text.
pub fn name_of(text: &str) -> Option<&'static str> {
    ENTRIES
        .iter()
        .find(|(_, own)| *own == text)
        .map(|(name, _)| *name)
}

/// Each entry's name, title and description.
pub fn titles() -> impl Iterator<Item = (&'static str, String, String)> {
    ENTRIES.iter().map(|(name, text)| {
        let file = super::Node::parse(text).expect("the gallery is valid");
        let [title, description] =
            ["title", "description"].map(|key| file.scalar_at(key).unwrap_or_default().to_owned());
        (*name, title, description)
    })
}
