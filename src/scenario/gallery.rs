//! The scenarios that ship with Offerlab, compiled in from `static/gallery`.
//!
//! They are plain data: the simulator knows none of them by name.

use std::sync::LazyLock;

use super::Node;
use crate::units::Time;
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
    "task-length",
    "partition",
    "rolling-deploy",
    "be-the-scheduler",
    "write-a-scheduler",
    "delay-scheduling",
    "offer-starvation",
    "executor-placement",
    "executor-cap",
    "subscribe-storm",
    "offer-backlog",
    "design-review",
    "datacentre",
];

/// The name and the text of each assignment. They open by name as entries do, but are not listed
/// among them, because their checks fail until a student has done the work.
pub const ASSIGNMENTS: [(&str, &str); 2] = [
    (
        "pack-the-queue",
        include_str!("../../static/assignments/pack-the-queue.toml"),
    ),
    (
        "chase-the-data",
        include_str!("../../static/assignments/chase-the-data.toml"),
    ),
];

/// The small cluster that greets a first visitor.
pub const WELCOME: &str = include_str!("../../static/welcome.toml");

/// A part of the course. It reaches from its first lesson to the next chapter's.
#[derive(Debug, PartialEq)]
pub struct Chapter {
    pub title: &'static str,
    first_lesson: &'static str,
}

static CHAPTERS: [Chapter; 6] = [
    Chapter {
        title: "Offers and fairness",
        first_lesson: "one-offer",
    },
    Chapter {
        title: "Filters, roles and quota",
        first_lesson: "filters",
    },
    Chapter {
        title: "What two levels cost, and what they give",
        first_lesson: "hoarding",
    },
    Chapter {
        title: "Be the scheduler",
        first_lesson: "be-the-scheduler",
    },
    Chapter {
        title: "Five real incidents",
        first_lesson: "offer-starvation",
    },
    Chapter {
        title: "In practice",
        first_lesson: "design-review",
    },
];

static LISTINGS: LazyLock<Vec<Listing>> = LazyLock::new(read_listings);

/// What a list of the gallery shows for one entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub name: &'static str,
    /// Its place in the course, from 1.
    pub number: usize,
    pub chapter: &'static Chapter,
    pub text: &'static str,
    pub title: String,
    pub description: String,
}

/// No entry has this name. The message lists the names that there are.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("The gallery has no `{0}`. It has {names}.", names = all_names())]
pub struct NotInGallery(String);

fn all_names() -> String {
    join(all_named().map(|(name, _)| name), ", ")
}

fn all_named() -> impl Iterator<Item = &'static (&'static str, &'static str)> {
    ENTRIES.iter().chain(&ASSIGNMENTS)
}

/// When a first visitor joins the run of [`WELCOME`]. Its service is up by then, and the
/// first batch job is about to arrive.
pub fn welcome_time() -> Time {
    Time::from_secs_f64(1.9)
}

/// The text of the entry with this name.
pub fn find(name: &str) -> Result<&'static str, NotInGallery> {
    match all_named().find(|(entry_name, _)| *entry_name == name) {
        Some((_, text)) => Ok(text),
        None => Err(NotInGallery(name.into())),
    }
}

/// The name of the entry that has exactly this text.
pub fn name_of(text: &str) -> Option<&'static str> {
    let (name, _) = all_named().find(|(_, entry_text)| *entry_text == text)?;
    Some(name)
}

/// Lists the entries in the order of the course.
pub fn listings() -> &'static [Listing] {
    &LISTINGS
}

/// Finds a lesson by its title, so that it is still known once a reader has changed its cluster.
pub fn lesson_titled(title: &str) -> Option<&'static Listing> {
    listings().iter().find(|listing| listing.title == title)
}

impl Listing {
    /// The lesson that follows this one.
    #[allow(dead_code, reason = "only the page leads from one lesson to the next")]
    pub fn next(&self) -> Option<&'static Self> {
        listings().get(self.number)
    }
}

fn read_listings() -> Vec<Listing> {
    let mut listings = Vec::new();
    let mut chapter = &CHAPTERS[0];
    for (index, (name, text)) in ENTRIES.iter().enumerate() {
        let starting = CHAPTERS
            .iter()
            .find(|chapter| chapter.first_lesson == *name);
        chapter = starting.unwrap_or(chapter);
        let file = Node::parse(text).expect("the gallery is valid");
        listings.push(Listing {
            name,
            number: index + 1,
            chapter,
            text,
            title: file.scalar_at("title").unwrap_or_default().into(),
            description: file.scalar_at("description").unwrap_or_default().into(),
        });
    }
    listings
}
