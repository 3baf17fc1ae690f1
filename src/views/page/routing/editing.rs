//! Changes to the scenario's text, and what they do to the rest of the page.

use crate::scenario::Path;
use crate::scenario::edit::Edit;
use crate::scenario::settings::tables;
use crate::units::text::counted;
use crate::views::editor::EntryChange;
use crate::views::page::{LayoutAction, Page, ScenarioAction};

impl Page {
    pub(super) fn route_scenario(&mut self, action: ScenarioAction) {
        match action {
            ScenarioAction::Edit(edit) => self.edit(&edit),
            ScenarioAction::TypeText(text) => {
                self.scenario.type_text(&text);
                self.restart_run_if_changed();
            }
            ScenarioAction::StopTyping => self.scenario.stop_typing(),
            ScenarioAction::Undo => {
                self.scenario.undo();
                self.restart_run_if_changed();
            }
            ScenarioAction::Redo => {
                self.scenario.redo();
                self.restart_run_if_changed();
            }
            ScenarioAction::ChooseWhatIf(what_if) => {
                self.scenario.choose_what_if(what_if);
                self.restart_run_if_changed();
            }
            ScenarioAction::AddWhatIf => self.add_what_if(),
            ScenarioAction::SetShared(is_shared) => self.scenario.set_shared(is_shared),
        }
    }

    /// Starts the main run again if its text or its what-if has changed, or if it has stopped.
    /// The playhead and the zoom stay where they are, as far as the new run allows.
    pub(super) fn restart_run_if_changed(&mut self) {
        if self.load_run_if_changed() {
            self.restore_position();
        }
    }

    /// Returns whether a new run was loaded. If so, the caller must tell it what to show.
    pub(super) fn load_run_if_changed(&mut self) -> bool {
        self.scenario.deselect_missing_what_if();
        let spec = self.scenario.run_spec();
        let previous = self.main_run.spec();
        if previous == Some(&spec) {
            return false;
        }
        if !previous.is_some_and(|previous| previous.has_same_document(&spec)) {
            self.story.clear_filled_texts();
        }
        self.advice.reset();
        self.main_run.load(spec);
        self.story.set_outline(self.main_run.outline().clone());
        true
    }

    /// Finishes an edit that has succeeded. Any notice was about the text before it.
    pub(super) fn finish_edit(&mut self) {
        self.layout.apply(LayoutAction::DismissNotice);
        self.restart_run_if_changed();
    }

    pub(super) fn edit(&mut self, edit: &Edit) {
        match self.scenario.edit(edit) {
            Ok(change) => {
                if let Some(change) = change {
                    self.follow_entry(change);
                }
                self.finish_edit();
            }
            Err(error) => self.notify(error.to_string()),
        }
    }

    /// Shows an entry that has just been made, or keeps showing one that has been renamed.
    fn follow_entry(&mut self, change: EntryChange) {
        let entry = change.path();
        let name = entry.last().to_owned();
        if entry.starts_with(&Path::new(&[tables::WHAT_IF.name])) {
            self.scenario.follow_what_if(Some(name));
        } else if entry.starts_with(&Path::new(&[tables::SWEEP.name])) {
            self.show_sweep(name);
        }
        match change {
            EntryChange::Created(path) => self.layout.apply(LayoutAction::Reveal(path)),
            EntryChange::Renamed(rename) => {
                self.layout.follow_rename(&rename);
                self.view.follow_rename(&rename);
            }
        }
    }

    fn add_what_if(&mut self) {
        let added = match self.scenario.add_what_if() {
            Ok(added) => added,
            Err(error) => {
                self.notify(error.to_string());
                return;
            }
        };
        self.finish_edit();
        if let Some(count) = added.moved_changes {
            self.notify(format!(
                "The what-if `{}` now holds your {}, and the scenario is as it was. \
                 Undo puts that back.",
                added.name,
                counted(count as u64, "change"),
            ));
        }
        let entry = Path::new(&[tables::WHAT_IF.name, &added.name]);
        self.layout.apply(LayoutAction::Reveal(entry));
    }
}
