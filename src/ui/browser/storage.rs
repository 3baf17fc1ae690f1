//! What the page keeps in local storage: the last edit, and the scenarios that the user has saved.
//!
//! Users' browsers hold entries from earlier releases, so the keys and fields must not change.

use gloo::utils::window;
use js_sys::{Date, Math};
use serde::{Deserialize, Serialize};
use web_sys::Storage;

use crate::units::Order;

const LAST_EDIT_KEY: &str = "offerlab.last-edit";
/// Each saved scenario has a key of its own after this prefix, so no tab writes over another's.
const SAVED_KEY_PREFIX: &str = "offerlab.saved.v1.";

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

/// A scenario that the user has saved in this browser.
#[derive(Serialize, Deserialize)]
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

/// Returns the last text that the user edited in this browser.
pub fn last_edit() -> Option<String> {
    local_storage().ok()?.get_item(LAST_EDIT_KEY).ok()?
}

/// Keeps the text if the browser allows. The user did not ask for this, so a refusal is ignored.
pub fn set_last_edit(text: &str) {
    if let Ok(storage) = local_storage() {
        storage.set_item(LAST_EDIT_KEY, text).ok();
    }
}

/// Lists the saved scenarios, newest first. An entry that cannot be read is left out.
pub fn saved_scenarios() -> Result<Vec<SavedScenario>, StorageError> {
    let storage = local_storage()?;
    let count = storage.length().map_err(|_| StorageError::Blocked)?;
    let mut scenarios: Vec<_> = (0..count)
        .filter_map(|index| saved_scenario_at(&storage, index))
        .collect();
    scenarios.order_by(|left, right| right.saved_at.total_cmp(&left.saved_at));
    Ok(scenarios)
}

fn saved_scenario_at(storage: &Storage, index: u32) -> Option<SavedScenario> {
    let key = storage.key(index).ok()??;
    if !key.starts_with(SAVED_KEY_PREFIX) {
        return None;
    }
    let json = storage.get_item(&key).ok()??;
    let scenario = serde_json::from_str(&json).ok()?;
    Some(SavedScenario { key, ..scenario })
}

pub fn save_scenario(title: &str, text: &str) -> Result<(), StorageError> {
    let saved_at = Date::now();
    // Two tabs may save in the same millisecond.
    let random_suffix = (Math::random() * 1e9) as u32;
    let scenario = SavedScenario {
        key: format!("{SAVED_KEY_PREFIX}{saved_at}.{random_suffix}"),
        title: title.to_owned(),
        saved_at,
        text: text.to_owned(),
    };
    let json = serde_json::to_string(&scenario).expect("it is plain data");
    local_storage()?
        .set_item(&scenario.key, &json)
        .map_err(|_| StorageError::Full)
}

pub fn remove_scenario(key: &str) -> Result<(), StorageError> {
    local_storage()?
        .remove_item(key)
        .map_err(|_| StorageError::Blocked)
}
