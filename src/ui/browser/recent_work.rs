//! Keeps whatever the user edits, so that closing a tab or opening something else loses nothing.

use std::rc::Rc;

use super::storage::{self, SavedScenario, Shelf};
use crate::scenario::Draft;
use crate::views::OpenScenario;

/// The oldest piece of work goes when there are more than this.
const MAX_KEPT: usize = 20;

/// Gives each piece of work one entry on the shelf of recent work, however often it is edited.
#[derive(Default)]
pub struct RecentWork {
    /// The scenario's count of openings, and its text, from before the first edit.
    opened: Option<(u64, Rc<Draft>)>,
    /// The key of the open scenario's entry, once it has one.
    key: Option<String>,
}

impl RecentWork {
    /// Call this when the browser has arrived at an address, before opening what is there.
    pub fn leave(&mut self) {
        *self = Self::default();
    }

    /// Call this whenever the text has changed. The user did not ask, so a refusal is ignored.
    pub fn follow(&mut self, scenario: &OpenScenario) {
        let draft = scenario.editor().draft();
        if self
            .opened
            .as_ref()
            .is_none_or(|(count, _)| *count != scenario.times_opened())
        {
            self.opened = Some((scenario.times_opened(), draft.clone()));
            self.key = None;
        }
        if let (Some(text), Some((_, opened))) = (scenario.own_work(), &self.opened) {
            let key = self.key.get_or_insert_with(|| key_for(&opened.text));
            SavedScenario::new(key.clone(), &scenario.title(), text)
                .store()
                .ok();
        }
    }
}

/// Work that is taken up again, as after a reload, goes on in the entry that it had.
fn key_for(opened_text: &str) -> String {
    let kept = storage::scenarios_on(Shelf::Recent).unwrap_or_default();
    if let Some(same) = kept.iter().find(|scenario| scenario.text == opened_text) {
        return same.key.clone();
    }
    for oldest in kept.iter().skip(MAX_KEPT - 1) {
        storage::remove_scenario(&oldest.key).ok();
    }
    Shelf::Recent.new_key()
}
