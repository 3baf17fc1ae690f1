//! Changes to the scenario's text, and what they do to the rest of the page.

use crate::engine::Moment;
use crate::scenario::Path;
use crate::scenario::edit::{Edit, unless_broken};
use crate::scenario::settings::{RunSettings, tables};
use crate::units::Time;
use crate::units::text::listed;
use crate::views::editor::{EditOutcome, EntryChange, Rename, StepKind};
use crate::views::gestures::Gesture;
use crate::views::interventions::{time_after, time_text};
use crate::views::page::{LayoutAction, LeftTab, Notice, Page, ScenarioAction};
use crate::views::{CodeView, Intervention};

/// A notice names this many of the things that went with a removal, and counts the rest.
const MAX_LOSSES_NAMED: usize = 6;
const MEND_FIRST: &str =
    "The scenario has errors. Mend them, or undo them, before you build on it.";

impl Page {
    pub(super) fn route_scenario(&mut self, action: ScenarioAction) {
        match action {
            ScenarioAction::Edit(edit) => self.edit(&edit),
            ScenarioAction::Gesture(gesture) => {
                if self.make_gesture(&gesture) && gesture == Gesture::AddScript {
                    self.layout
                        .apply(LayoutAction::ShowCode(CodeView::Script(None)));
                }
            }
            ScenarioAction::TypeText(text) => {
                // A script that is typed here must not take the text's place on screen.
                self.layout.keep_to_the_whole_scenario();
                self.scenario.type_text(&text);
                self.finish_edit();
            }
            ScenarioAction::StopTyping => self.scenario.stop_typing(),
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

    /// Makes an edit from a form, which then shows any entry that the edit has made.
    pub(super) fn edit(&mut self, edit: &Edit) {
        if let Some(EntryChange::Created(entry)) = self.try_edit(edit) {
            self.layout.apply(LayoutAction::Reveal(entry));
        }
    }

    /// Makes an edit and announces what else it did, or else says why it cannot be made.
    pub(super) fn try_edit(&mut self, edit: &Edit) -> Option<EntryChange> {
        let EditOutcome { change, losses } = match self.scenario.edit(edit) {
            Ok(outcome) => outcome,
            Err(error) => {
                self.notify(error.to_string());
                return None;
            }
        };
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

    fn add_what_if(&mut self) {
        let name = match self.scenario.add_what_if() {
            Ok(name) => name,
            Err(error) => return self.notify(error.to_string()),
        };
        let base = self
            .main_run
            .outline()
            .title_of(self.main_run.what_if())
            .to_owned();
        self.finish_edit();
        let entry = Path::new(&[tables::WHAT_IF.name, &name]);
        if self.layout.open_left_tab() == Some(LeftTab::Build) {
            self.layout.apply(LayoutAction::Reveal(entry.clone()));
        }
        let text =
            format!("Changes now go into the what-if `{name}`, and “{base}” stays as it is.");
        self.layout
            .show_notice(Notice::with_entry_to_name(text, entry));
    }

    /// Returns whether the gesture was made.
    pub(super) fn make_gesture(&mut self, gesture: &Gesture) -> bool {
        let editor = self.scenario.editor();
        let Some(variant) = editor.draft().resolved(editor.what_if()) else {
            self.notify(MEND_FIRST.into());
            return false;
        };
        let has_what_ifs = !self.main_run.outline().what_ifs.is_empty();
        let edit = gesture.edit(&variant, has_what_ifs);
        let is_safe = self.is_safe(&edit);
        if is_safe {
            self.try_edit(&edit);
        }
        is_safe
    }

    /// The stage shows only valid scenarios, so an edit that is made on it must start from one and
    /// lead to one. If it would not, the user is told why.
    pub(super) fn is_safe(&mut self, edit: &Edit) -> bool {
        let editor = self.scenario.editor();
        let text = &editor.draft().text;
        let objection = if editor.has_errors() {
            Some(MEND_FIRST.to_owned())
        } else {
            let trial = edit.apply(text, editor.what_if());
            trial
                .and_then(|edited| unless_broken(text, edited))
                .err()
                .map(|error| error.to_string())
        };
        let Some(objection) = objection else {
            return true;
        };
        self.notify(objection);
        false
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
        let edit = Edit::Batch(edits);
        if !self.is_safe(&edit) {
            return;
        }
        let Some(EntryChange::Created(event)) = self.try_edit(&edit) else {
            return;
        };
        self.seek(Moment::after(at));
        if self.layout.open_left_tab() == Some(LeftTab::Build) {
            self.layout.apply(LayoutAction::Reveal(event));
        }
        if at >= end {
            self.layout.show_notice(Notice::with_undo(format!(
                "The run had ended, so it now lasts until {}, to show what follows.",
                longer.clock(0)
            )));
        }
    }
}
