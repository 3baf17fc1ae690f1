//! What the page keeps in local storage: scenarios, and the reader's progress through the course.
//!
//! Users' browsers hold entries from earlier releases, so the keys and fields must not change.

use gloo::utils::window;
use js_sys::{Date, Math};
use serde::{Deserialize, Serialize};
use web_sys::Storage;

use crate::units::Order;

/// Earlier releases kept one text here, with no title or date.
const LAST_EDIT_KEY: &str = "offerlab.last-edit";

/// Each lesson that has been read to its end has a key of its own after this prefix.
const LESSON_KEY_PREFIX: &str = "offerlab.lesson.v1.";

const REPLACE_NAMES_KEY: &str = "offerlab.replace-names.v1";

/// One of the two lists of scenarios. Each scenario has a key of its own after its shelf's prefix,
/// so no tab writes over another's.
#[derive(Clone, Copy)]
pub enum Shelf {
    /// What the user has asked to keep.
    Saved,
    /// What the user has edited, which is kept unasked.
    Recent,
}

impl Shelf {
    fn prefix(self) -> &'static str {
        match self {
            Self::Saved => "offerlab.saved.v1.",
            Self::Recent => "offerlab.recent.v1.",
        }
    }

    pub fn new_key(self) -> String {
        // Two tabs may save in the same millisecond.
        let random_suffix = (Math::random() * 1e9) as u32;
        format!("{}{}.{random_suffix}", self.prefix(), Date::now())
    }
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum StorageError {
    #[error(
        "This browser blocks local storage, so nothing can be kept here. \
         Use Save for a file instead."
    )]
    Blocked,
    #[error(
        "This browser's storage is full, so the scenario was not kept. \
         Remove one below, or use Save for a file."
    )]
    Full,
}

/// A scenario that is kept in this browser.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedScenario {
    /// The key that it is stored under.
    #[serde(skip)]
    pub key: String,
    pub title: String,
    /// When it was saved, in milliseconds since 1970.
    #[serde(rename = "saved")]
    pub saved_at: f64,
    pub text: String,
}

fn local_storage() -> Result<Storage, StorageError> {
    match window().local_storage() {
        Ok(Some(storage)) => Ok(storage),
        Ok(None) | Err(_) => Err(StorageError::Blocked),
    }
}

/// Moves the last edit of an earlier release to the shelf of recent work.
pub fn adopt_last_edit() -> Option<()> {
    let storage = local_storage().ok()?;
    let text = storage.get_item(LAST_EDIT_KEY).ok()??;
    SavedScenario::new(Shelf::Recent.new_key(), "Your last edit", &text)
        .store()
        .ok()?;
    storage.remove_item(LAST_EDIT_KEY).ok()
}

/// Lists the scenarios on a shelf, newest first. An entry that cannot be read is left out.
pub fn scenarios_on(shelf: Shelf) -> Result<Vec<SavedScenario>, StorageError> {
    let storage = local_storage()?;
    let count = storage.length().map_err(|_| StorageError::Blocked)?;
    let mut scenarios: Vec<_> = (0..count)
        .filter_map(|index| scenario_at(&storage, index, shelf))
        .collect();
    scenarios.order_by(|left, right| right.saved_at.total_cmp(&left.saved_at));
    Ok(scenarios)
}

fn scenario_at(storage: &Storage, index: u32, shelf: Shelf) -> Option<SavedScenario> {
    let key = storage.key(index).ok()??;
    if !key.starts_with(shelf.prefix()) {
        return None;
    }
    let json = storage.get_item(&key).ok()??;
    let scenario = serde_json::from_str(&json).ok()?;
    Some(SavedScenario { key, ..scenario })
}

impl SavedScenario {
    pub fn new(key: String, title: &str, text: &str) -> Self {
        Self {
            key,
            title: title.to_owned(),
            saved_at: Date::now(),
            text: text.to_owned(),
        }
    }

    pub fn store(&self) -> Result<(), StorageError> {
        let json = serde_json::to_string(self).expect("it is plain data");
        local_storage()?
            .set_item(&self.key, &json)
            .map_err(|_| StorageError::Full)
    }
}

/// Whether the user last chose to have imported names replaced.
pub fn replaces_names() -> bool {
    local_storage().is_ok_and(
        |storage| matches!(storage.get_item(REPLACE_NAMES_KEY), Ok(Some(value)) if value == "true"),
    )
}

pub fn set_replaces_names(replaces: bool) {
    if let Ok(storage) = local_storage() {
        storage
            .set_item(REPLACE_NAMES_KEY, &replaces.to_string())
            .ok();
    }
}

pub fn has_finished_lesson(name: &str) -> bool {
    let key = format!("{LESSON_KEY_PREFIX}{name}");
    local_storage().is_ok_and(|storage| matches!(storage.get_item(&key), Ok(Some(_))))
}

/// The user did not ask for this, so a refusal is ignored.
pub fn finish_lesson(name: &str) {
    if let Ok(storage) = local_storage() {
        storage
            .set_item(&format!("{LESSON_KEY_PREFIX}{name}"), "finished")
            .ok();
    }
}

pub fn remove_scenario(key: &str) -> Result<(), StorageError> {
    local_storage()?
        .remove_item(key)
        .map_err(|_| StorageError::Blocked)
}
