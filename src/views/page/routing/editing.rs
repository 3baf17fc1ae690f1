//! Changes to the scenario's text, and what they do to the rest of the page.

use crate::scenario::edit::Edit;
use crate::scenario::settings::tables;
use crate::units::text::listed;
use crate::views::editor::{EditOutcome, EntryChange, Rename, StepKind};
use crate::views::page::{LayoutAction, Notice, Page, ScenarioAction};

/// A notice names this many of the things that went with a removal, and counts the rest.
const MAX_LOSSES_NAMED: usize = 6;

impl Page {
    pub(super) fn route_scenario(&mut self, action: ScenarioAction) {
        match action {
            ScenarioAction::Edit(edit @ (Edit::Remove(_) | Edit::Rename { .. })) => {
                self.edit_unless_broken(edit, |_, _| {});
            }
            ScenarioAction::Edit(edit) => self.edit(&edit),
            ScenarioAction::Gesture(gesture) => self.make_gesture(gesture),
            ScenarioAction::TypeText(text) => {
                // A script that is typed here must not take the text's place on screen.
                self.layout.keep_to_the_whole_scenario();
                self.scenario.type_text(&text);
                self.finish_edit();
            }
            ScenarioAction::StopTyping => self.scenario.stop_typing(),
            // The last thing that the user did is not yet in the text.
            ScenarioAction::Undo if self.has_pending_edit() => self.validation.cancel_edit(),
            ScenarioAction::CancelEdit => self.validation.cancel_edit(),
            ScenarioAction::Undo => {
                let step = self.scenario.undo();
                self.follow_history(step);
            }
            ScenarioAction::Redo => {
                let step = self.scenario.redo();
                self.follow_history(step);
            }
            // The what-ifs on screen are still those of the scenario before.
            ScenarioAction::ChooseWhatIf(_) if self.is_opening() => {}
            ScenarioAction::ChooseWhatIf(what_if) => {
                self.scenario.choose_what_if(what_if);
                self.finish_edit();
            }
            ScenarioAction::AddWhatIf => self.add_what_if(),
            ScenarioAction::SetShared(is_shared) => self.scenario.set_shared(is_shared),
        }
    }

    /// Starts the main run again if its text or its what-if has changed, or if it has stopped.
    /// The playhead and the zoom stay where they are, as far as the new run allows. A scenario
    /// that has just been opened gets its awaited view instead, once it has been checked.
    pub(super) fn restart_run_if_changed(&mut self) {
        if !self.scenario.editor().is_checking()
            && let Some(view) = self.awaited_view.take()
        {
            self.show_checked_scenario(view);
        } else if self.load_run_if_changed() {
            self.restore_position();
        }
    }

    /// Returns whether a new run was loaded. If so, the caller must tell it what to show.
    pub(super) fn load_run_if_changed(&mut self) -> bool {
        self.scenario.deselect_missing_what_if();
        let spec = self.scenario.run_spec();
        let previous = self.main_run.spec();
        let is_soon_replaced = previous.is_some() && self.scenario.editor().is_checking();
        if previous == Some(&spec) || is_soon_replaced {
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
        // A link's digest is not that of the run that will now follow its check.
        if let Some(view) = &mut self.awaited_view {
            view.digest = None;
        }
        self.layout.apply(LayoutAction::DismissNotice);
        self.restart_run_if_changed();
    }

    /// Makes an edit from a form, which may leave errors for the user to mend.
    fn edit(&mut self, edit: &Edit) {
        match self.scenario.edit(edit) {
            Ok(outcome) => {
                let change = self.follow_edit(outcome);
                self.reveal_new_entry(change);
            }
            Err(error) => self.notify(error.to_string()),
        }
    }

    pub(super) fn reveal_new_entry(&mut self, change: Option<EntryChange>) {
        if let Some(EntryChange::Created(entry)) = change {
            self.layout.apply(LayoutAction::Reveal(entry));
        }
    }

    /// Brings the page up to date with an edit, and announces what else that has done.
    pub(super) fn follow_edit(&mut self, outcome: EditOutcome) -> Option<EntryChange> {
        let EditOutcome { change, losses } = outcome;
        if let Some(change) = &change {
            self.follow_entry(change);
        }
        self.finish_edit();
        if let Some(text) = self.announcement(change.as_ref(), &losses) {
            self.layout.show_notice(Notice::with_undo(text));
        }
        change
    }

    /// Says what an edit has done beyond the entry and the variant that the user was looking at.
    fn announcement(&self, change: Option<&EntryChange>, losses: &[String]) -> Option<String> {
        if !losses.is_empty() {
            let losses = listed(losses, MAX_LOSSES_NAMED);
            return Some(format!("What referred to it was removed too: {losses}."));
        }
        let EntryChange::Renamed(Rename { old, new }) = change? else {
            return None;
        };
        let is_simulated = [
            tables::AGENTS.name,
            tables::FRAMEWORKS.name,
            tables::ROLES.name,
            tables::EVENTS.name,
        ];
        if !is_simulated.contains(&old.first()) || self.main_run.outline().what_ifs.is_empty() {
            return None;
        }
        Some(format!(
            "`{}` is now `{}` in the baseline and in every what-if. Names break ties and seed \
             random draws, so the results may shift.",
            old.last(),
            new.last()
        ))
    }

    /// Selects a what-if or a sweep that has just been made, and follows a rename.
    fn follow_entry(&mut self, change: &EntryChange) {
        match change.path().keys()[..] {
            ["what_if", name] => self.scenario.choose_what_if(Some(name.into())),
            ["sweep", name] => self.show_sweep(name.into()),
            _ => {}
        }
        if let EntryChange::Renamed(rename) = change {
            self.follow_rename(rename);
        }
    }

    fn follow_rename(&mut self, rename: &Rename) {
        self.waiting.follow_rename(rename);
        self.layout.follow_rename(rename);
        self.view.follow_rename(rename);
    }

    fn follow_history(&mut self, step: Option<StepKind>) {
        match step {
            None => {}
            Some(StepKind::Edit) => self.finish_edit(),
            Some(StepKind::Rename(rename)) => {
                self.follow_rename(&rename);
                self.finish_edit();
            }
            Some(StepKind::Opening) => self.show_reopened_scenario(),
        }
    }
}
