//! Keeps the address bar on what is on screen, so that reloading and going back lose nothing.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

use super::storage;
use crate::scenario::link::Link;
use crate::views::{Action, AddressFragment, OpenScenario, ScenarioAction};

/// The address bar shows this in place of a link that is too long or too private for it.
const PLACEHOLDER: &str = "#unshared";

/// Reads and writes the browser's current history entry.
#[derive(Default)]
pub struct AddressBar {
    /// The scenario's count as of the last write. When it rises, a new entry is pushed.
    times_opened: u64,
    last_written: Option<HistoryEntry>,
}

#[derive(PartialEq)]
struct HistoryEntry {
    address: String,
    state: HistoryState,
}

/// What a history entry holds besides its address. It is stored as a JSON array of the two fields.
#[derive(Default, PartialEq)]
struct HistoryState {
    /// The link's fragment, if the address is the [`PLACEHOLDER`].
    hidden_fragment: Option<String>,
    /// The text in the editor, if it has errors and so is not the link's.
    draft: Option<String>,
}

impl AddressBar {
    /// Records `link`, and any unfinished text of `scenario`, in the history.
    pub fn write(&mut self, scenario: &OpenScenario, link: &Link) {
        let entry = HistoryEntry::new(scenario, link);
        let is_new_scenario = self.times_opened != scenario.times_opened();
        self.times_opened = scenario.times_opened();
        if self.last_written.as_ref() == Some(&entry) {
            return;
        }

        let state = entry.state.to_js();
        let written = if is_new_scenario {
            history().push_state_with_url(&state, "", Some(&entry.address))
        } else {
            history().replace_state_with_url(&state, "", Some(&entry.address))
        };
        // A browser may refuse a burst of writes. The next one then tries again.
        self.last_written = match written {
            Ok(()) => Some(entry),
            Err(_) => None,
        };

        if let Some(text) = scenario.own_work() {
            storage::set_last_edit(text);
        }
    }

    /// Returns the actions that open the history entry that the browser is at.
    pub fn read(&mut self) -> [Action; 2] {
        self.last_written = None;
        let address = current();
        let state = HistoryState::current().unwrap_or_default();
        let is_shared = !address.ends_with(PLACEHOLDER);
        let visit = match state.hidden_fragment {
            Some(fragment) => Action::Visit {
                address: format!("#{fragment}"),
                draft: state.draft,
            },
            None if is_shared => Action::Visit {
                address,
                draft: state.draft,
            },
            // The placeholder has come without its link, as when it is copied to another tab.
            None => Action::Visit {
                address: String::new(),
                draft: storage::last_edit(),
            },
        };
        [ScenarioAction::SetShared(is_shared).into(), visit]
    }
}

impl HistoryEntry {
    fn new(scenario: &OpenScenario, link: &Link) -> Self {
        let mut state = HistoryState::default();
        let text = &scenario.editor().draft().text;
        if *text != link.text {
            state.draft = Some(text.clone());
        }
        let address = match scenario.address_fragment(link) {
            AddressFragment::Shown(fragment) => format!("#{fragment}"),
            AddressFragment::Hidden(fragment) => {
                state.hidden_fragment = Some(fragment);
                PLACEHOLDER.to_owned()
            }
        };
        Self { address, state }
    }
}

impl HistoryState {
    fn current() -> Option<Self> {
        let json = history().state().ok()?.as_string()?;
        let (hidden_fragment, draft) = serde_json::from_str(&json).ok()?;
        Some(Self {
            hidden_fragment,
            draft,
        })
    }

    fn to_js(&self) -> JsValue {
        let json = serde_json::json!([self.hidden_fragment, self.draft]);
        json.to_string().into()
    }
}

/// Returns the whole address that the browser is at.
pub fn current() -> String {
    window().location().href().unwrap_or_default()
}
