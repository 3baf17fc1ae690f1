//! Edits that are refused if they would break the scenario.
//!
//! Someone who types may pass through errors on the way to a valid scenario. But a gesture, a
//! rename, a removal or a button that adds something writes what the user has not seen, so its
//! result is checked first. For a large scenario a worker does that, and so what follows such an
//! edit is given as a [`Sequel`](crate::views::page::validation::Sequel).

use crate::engine::Moment;
use crate::scenario::edit::{Edit, Edited, ProposedWhatIf};
use crate::scenario::settings::RunSettings;
use crate::scenario::{Draft, Path, Problems};
use crate::units::Time;
use crate::views::editor::EntryChange;
use crate::views::gestures::Gesture;
use crate::views::interventions::{time_after, time_text};
use crate::views::page::validation::PendingEdit;
use crate::views::page::{LayoutAction, LeftTab, Notice, Page};
use crate::views::{CodeView, Intervention};

const MEND_FIRST: &str =
    "The scenario has errors. Mend them, or undo them, before you build on it.";
const OVERTAKEN: &str =
    "What you did during the removal was not carried out, because its target has gone or moved.";

impl Page {
    /// Makes an edit and then calls `sequel`, or else tells the user why it cannot be made.
    ///
    /// Only a valid scenario can be broken. One that has errors already takes any edit.
    pub(super) fn edit_unless_broken(
        &mut self,
        edit: Edit,
        sequel: impl FnOnce(&mut Self, Option<EntryChange>) + 'static,
    ) {
        let editor = self.scenario.editor();
        let pending = PendingEdit {
            edit,
            what_if: editor.what_if().map(str::to_owned),
            sequel: Box::new(sequel),
        };
        if editor.draft().is_costly() {
            self.layout.apply(LayoutAction::DismissNotice);
            return self.validation.start_edit(pending);
        }
        let edited = match pending.edit.apply(&editor.draft().text, editor.what_if()) {
            Ok(edited) => edited,
            Err(error) => return self.notify(error.to_string()),
        };
        let draft = Draft::new(&edited.text);
        if let Err(reason) = self.accept_unless_broken(pending, edited, draft) {
            self.notify(reason);
        }
    }

    /// Takes the worker's answer about the pending edit.
    pub(super) fn finish_pending_edit(&mut self, result: Result<(Edited, Problems), String>) {
        let Some(pending) = self.validation.take_edit() else {
            return;
        };
        let outcome = result.and_then(|(edited, problems)| {
            let draft = Draft::quick(&edited.text).checked_as(problems);
            self.accept_unless_broken(pending, edited, draft)
        });
        if let Err(reason) = outcome {
            self.notify(reason);
        }
    }

    fn accept_unless_broken(
        &mut self,
        pending: PendingEdit,
        edited: Edited,
        draft: Draft,
    ) -> Result<(), String> {
        if let Some(error) = draft.problems.errors().next()
            && !self.scenario.editor().has_errors()
        {
            return Err(format!(
                "That would break the scenario, so nothing was changed. {} The Build tab can \
                 change or remove what is in the way.",
                error.describe()
            ));
        }
        let outcome = self.scenario.accept(&pending.edit, edited, draft);
        let change = self.follow_edit(outcome);
        if let Edit::Remove(path) = &pending.edit
            && self.waiting.follow_removal(path)
        {
            self.add_to_notice(OVERTAKEN);
        }
        (pending.sequel)(self, change);
        Ok(())
    }

    /// The stage shows only valid scenarios, so an edit that is made on it must also start from one.
    pub(super) fn build(
        &mut self,
        edit: Edit,
        sequel: impl FnOnce(&mut Self, Option<EntryChange>) + 'static,
    ) {
        if self.scenario.editor().has_errors() {
            self.notify(MEND_FIRST.into());
        } else {
            self.edit_unless_broken(edit, sequel);
        }
    }

    pub(super) fn make_gesture(&mut self, gesture: Gesture) {
        let editor = self.scenario.editor();
        let Some(variant) = editor.draft().resolved(editor.what_if()) else {
            return self.notify(MEND_FIRST.into());
        };
        let has_what_ifs = !self.main_run.outline().what_ifs.is_empty();
        self.build(gesture.edit(&variant, has_what_ifs), move |page, _| {
            if gesture == Gesture::AddScript {
                let script = CodeView::Script(None);
                page.layout.apply(LayoutAction::ShowCode(script));
            }
        });
    }

    pub(super) fn add_what_if(&mut self) {
        let outline = self.main_run.outline();
        let base = outline.title_of(self.main_run.what_if()).to_owned();
        let proposal = ProposedWhatIf::empty("idea", self.scenario.what_if());
        self.edit_unless_broken(Edit::AddWhatIf(proposal), move |page, change| {
            let Some(EntryChange::Created(entry)) = change else {
                return;
            };
            page.reveal_if_building(&entry);
            let name = entry.last();
            let text =
                format!("Changes now go into the what-if `{name}`, and “{base}” stays as it is.");
            page.layout
                .show_notice(Notice::with_entry_to_name(text, entry));
        });
    }

    /// Adds an event just after the playhead, and goes there, so that its effect shows at once.
    pub(super) fn intervene(&mut self, intervention: &Intervention) {
        let at = time_after(self.playback.moment());
        let end = self.main_run.outline().end;
        let longer = end + (end - Time::ZERO);
        let mut edits = vec![intervention.edit_at(at)];
        if at >= end {
            edits.push(Edit::Set {
                path: Path::new(&[RunSettings::DURATION.name()]),
                text: time_text(longer),
            });
        }
        let playhead = self.playback.moment();
        self.build(Edit::Batch(edits), move |page, change| {
            let Some(EntryChange::Created(event)) = change else {
                return;
            };
            let has_moved_away = page.playback.moment() != playhead && !page.playback.is_playing();
            if !has_moved_away {
                page.seek(Moment::after(at));
            }
            page.reveal_if_building(&event);
            if at >= end {
                page.layout.show_notice(Notice::with_undo(format!(
                    "The run had ended, so it now lasts until {}, to show what follows.",
                    longer.clock(0)
                )));
            }
        });
    }

    fn reveal_if_building(&mut self, entry: &Path) {
        if self.layout.open_left_tab() == Some(LeftTab::Build) {
            self.layout.apply(LayoutAction::Reveal(entry.clone()));
        }
    }
}
