//! Keeps the address bar on what is on screen, so that reloading and going back lose nothing.
//!
//! Browsers limit how often the address may be written, and Chromium drops the excess without a
//! word. So the root component writes at most twice a second, and each write is checked. Until one
//! has worked, what it should say waits in session storage, where a reload finds it.

use gloo::utils::{history, window};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use web_sys::Storage;

use crate::scenario::link::Link;
use crate::views::{Action, AddressFragment, LayoutAction, OpenScenario, ScenarioAction};

/// The address bar shows this in place of a link that is too long or too private for it.
const PLACEHOLDER: &str = "#unshared";

const UNWRITTEN_KEY: &str = "offerlab.unwritten-address";

const UNSHARED_NOTICE: &str = "This address stands for a scenario that was never shared, and works \
    only in the tab that made it. Ask for a link from Share link there. If it is your own, look \
    under File, Saved and recent.";

/// Reads and writes the browser's current history entry.
#[derive(Default)]
pub struct AddressBar {
    /// The scenario's count as of the last write. When it rises, a new entry is pushed.
    times_opened: u64,
    last_written: Option<HistoryEntry>,
}

/// What became of a call of [`AddressBar::write`].
#[derive(Clone, Copy, PartialEq)]
pub enum Written {
    /// The browser had it already.
    Needlessly,
    Yes,
    Refused,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct HistoryEntry {
    /// With its `#`, unless it is empty.
    fragment: String,
    state: HistoryState,
}

/// What a history entry holds besides its address. Earlier releases wrote it as a JSON array of the
/// two fields, which reads the same.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct HistoryState {
    /// The link's fragment, if the address is the [`PLACEHOLDER`].
    hidden_fragment: Option<String>,
    /// The text in the editor, if it has errors or is being checked, and so is not the link's.
    draft: Option<String>,
}

impl AddressBar {
    /// Whether the next write adds an entry to the history. That must not wait.
    pub fn is_new_scenario(&self, scenario: &OpenScenario) -> bool {
        self.times_opened != scenario.times_opened()
    }

    /// Records `link`, and any unfinished text of `scenario`, in the history.
    pub fn write(&mut self, scenario: &OpenScenario, link: &Link) -> Written {
        let entry = HistoryEntry::new(scenario, link);
        let mut written = Written::Needlessly;
        if self.last_written.as_ref() != Some(&entry) {
            // A reload that has already begun still goes to the old address.
            entry.set_aside();
            if !entry.put(self.is_new_scenario(scenario)) {
                return Written::Refused;
            }
            written = Written::Yes;
        }
        self.times_opened = scenario.times_opened();
        self.last_written = Some(entry);
        written
    }

    /// Drops what was set aside. Call this once the last write has had time to take effect.
    pub fn settle(&self) {
        take_unwritten();
    }

    /// Returns the actions that open the history entry that the browser is at.
    pub fn read(&mut self, is_first: bool) -> Vec<Action> {
        self.last_written = None;
        let unwritten = take_unwritten().filter(|_| is_first);
        let HistoryEntry { fragment, state } = unwritten.unwrap_or_else(HistoryEntry::current);
        let is_shared = fragment != PLACEHOLDER;
        // The placeholder comes without its link when it is copied to another tab.
        let is_stray = !is_shared && state.hidden_fragment.is_none();
        let address = match state.hidden_fragment {
            Some(fragment) => format!("#{fragment}"),
            None if is_stray => String::new(),
            None => fragment,
        };
        let visit = Action::Visit {
            address,
            draft: state.draft,
        };
        let mut actions = vec![ScenarioAction::SetShared(is_shared).into(), visit];
        if is_stray {
            actions.push(LayoutAction::Notify(UNSHARED_NOTICE.into()).into());
        }
        actions
    }
}

impl HistoryEntry {
    pub fn new(scenario: &OpenScenario, link: &Link) -> Self {
        let mut state = HistoryState::default();
        let text = &scenario.editor().draft().text;
        if *text != link.text {
            state.draft = Some(text.clone());
        }
        let fragment = match scenario.address_fragment(link) {
            // The site's bare address stays one that can be bookmarked.
            _ if scenario.is_welcome() => String::new(),
            AddressFragment::Shown(fragment) => format!("#{fragment}"),
            AddressFragment::Hidden(fragment) => {
                state.hidden_fragment = Some(fragment);
                PLACEHOLDER.to_owned()
            }
        };
        Self { fragment, state }
    }

    /// Keeps this for a reload, together with the address that it is to replace.
    pub fn set_aside(&self) {
        let json = serde_json::json!([current_fragment(), self]);
        if let Some(storage) = session_storage() {
            storage.set_item(UNWRITTEN_KEY, &json.to_string()).ok();
        }
    }

    fn current() -> Self {
        let json = history().state().ok().and_then(|state| state.as_string());
        let state = json.and_then(|json| serde_json::from_str(&json).ok());
        Self {
            fragment: current_fragment(),
            state: state.unwrap_or_default(),
        }
    }

    /// Returns whether the browser now has this entry.
    fn put(&self, is_new: bool) -> bool {
        let state = JsValue::from(serde_json::json!(self.state).to_string());
        let address = current();
        let page = address.split('#').next().unwrap_or_default();
        let address = format!("{page}{}", self.fragment);
        let outcome = if is_new {
            history().push_state_with_url(&state, "", Some(&address))
        } else {
            history().replace_state_with_url(&state, "", Some(&address))
        };
        outcome.is_ok() && Self::current() == *self
    }
}

/// Takes the entry that was set aside, and returns it if it was meant for this address.
fn take_unwritten() -> Option<HistoryEntry> {
    let storage = session_storage()?;
    let json = storage.get_item(UNWRITTEN_KEY).ok()??;
    storage.remove_item(UNWRITTEN_KEY).ok();
    let (meant_for, entry): (String, HistoryEntry) = serde_json::from_str(&json).ok()?;
    (meant_for == current_fragment()).then_some(entry)
}

fn session_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

fn current_fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// Returns the whole address that the browser is at.
pub fn current() -> String {
    window().location().href().unwrap_or_default()
}
