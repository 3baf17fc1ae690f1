//! Keeps the address bar on what is on screen, so that reloading and going back lose nothing.

use crate::scenario::gallery;
use crate::views::{Action, Page};
use gloo::utils::{history, window};
use wasm_bindgen::JsValue;
use web_sys::Storage;

/// A longer link stays out of the address bar until it is shared.
const LONGEST_FRAGMENT: usize = 30_000;
const KEPT_ASIDE: &str = "unshared";
const LAST_EDIT: &str = "offerlab.last-edit";

/// What an entry of the history holds beyond its address: a link that is too long or too private for it, and text with errors.
type Aside = (Option<String>, Option<String>);

#[derive(Default)]
pub struct Address {
    openings: u64,
    written: Option<(String, Aside)>,
}

impl Address {
    pub fn write(&mut self, page: &Page) {
        let draft = &page.editor.draft;
        let unfinished = (draft.text != page.editor.valid.text()).then(|| draft.text.clone());
        let entry = match page.address() {
            fragment if fragment.len() > LONGEST_FRAGMENT || page.is_private() => {
                (KEPT_ASIDE.into(), (Some(fragment), unfinished))
            }
            fragment => (fragment, (None, unfinished)),
        };
        let is_new_entry = std::mem::replace(&mut self.openings, page.openings) != page.openings;
        if self.written.as_ref() == Some(&entry) {
            return;
        }
        let (address, state) = (
            format!("#{}", entry.0),
            JsValue::from(serde_json::json!(entry.1).to_string()),
        );
        let result = if is_new_entry {
            history().push_state_with_url(&state, "", Some(&address))
        } else {
            history().replace_state_with_url(&state, "", Some(&address))
        };
        // A browser may refuse a burst of writes. The next one then tries again.
        self.written = result.is_ok().then_some(entry);
        if page.is_edited && gallery::name_of(&draft.text).is_none() {
            let _ = storage().map(|storage| storage.set_item(LAST_EDIT, &draft.text));
        }
    }

    /// What to open for the address that the browser is at.
    pub fn read(&mut self) -> [Action; 2] {
        self.written = None;
        let address = here();
        let state = history().state().ok().and_then(|state| state.as_string());
        let (long_fragment, draft): Aside = state
            .and_then(|state| serde_json::from_str(&state).ok())
            .unwrap_or_default();
        let is_shared = !address.ends_with(&format!("#{KEPT_ASIDE}"));
        let visit = match (long_fragment, last_edit()) {
            (Some(fragment), _) => Action::Visit {
                address: format!("#{fragment}"),
                draft,
            },
            (None, last) if !is_shared => Action::Visit {
                address: String::new(),
                draft: last,
            },
            (None, _) => Action::Visit { address, draft },
        };
        [Action::SetShared(is_shared), visit]
    }
}

pub fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// The last text that the user edited in this browser.
pub fn last_edit() -> Option<String> {
    storage()?.get_item(LAST_EDIT).ok()?
}

pub fn here() -> String {
    window().location().href().unwrap_or_default()
}
