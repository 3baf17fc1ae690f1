//! The scenarios that ship with Offerlab, compiled in from `static/gallery`.
//!
//! They are plain data: the simulator knows none of them by name.

use super::Node;
use crate::units::text::join;

/// Pairs each name with the text of `static/gallery/NAME.toml`.
macro_rules! entries {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../../static/gallery/", $name, ".toml"))),)*]
    };
}

/// The name and the text of each entry, in the order of the course.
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

/// The scenario that the page's `New cluster` opens.
pub const STARTER: &str = include_str!("../../static/starter.toml");

/// What a list of the gallery shows for one entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub name: &'static str,
    pub title: String,
    pub description: String,
}

/// No entry has this name. The message lists the names that there are.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("The gallery has no `{0}`. It has {names}.", names = all_names())]
pub struct NotInGallery(String);

fn all_names() -> String {
    join(ENTRIES.iter().map(|(name, _)| name), ", ")
}

/// The text of the entry that the page shows to a first visitor.
pub fn first_visit() -> &'static str {
    find("offer-starvation").expect("it is listed")
}

/// The text of the entry with this name.
pub fn find(name: &str) -> Result<&'static str, NotInGallery> {
    match ENTRIES.iter().find(|(entry_name, _)| *entry_name == name) {
        Some((_, text)) => Ok(text),
        None => Err(NotInGallery(name.into())),
    }
}

/// The name of the entry that has exactly this text.
pub fn name_of(text: &str) -> Option<&'static str> {
    let (name, _) = ENTRIES.iter().find(|(_, entry_text)| *entry_text == text)?;
    Some(name)
}

/// Lists the entries in the order of the course. This parses every one of them.
pub fn listings() -> impl Iterator<Item = Listing> {
    ENTRIES.iter().map(|(name, text)| {
        let file = Node::parse(text).expect("the gallery is valid");
        Listing {
            name,
            title: file.scalar_at("title").unwrap_or_default().into(),
            description: file.scalar_at("description").unwrap_or_default().into(),
        }
    })
}
