//! The scenario that is open: its text, the selected what-if, and where the text came from.

use std::cell::RefCell;

use super::run_client::RunSpec;
use crate::import::PRIVATE_MARK;
use crate::scenario::edit::{Edit, EditError, Edited};
use crate::scenario::link::{Link, Packer};
use crate::scenario::settings::FileSettings;
use crate::scenario::{Document, Draft, Node, Problems, gallery};
use crate::views::editor::{EditOutcome, Editor, StepKind};
use crate::views::gestures::Gesture;

/// A link with a longer fragment than this stays out of the address bar.
const MAX_FRAGMENT_BYTES: usize = 30_000;

const UNTITLED: &str = "Untitled scenario";

/// The part of a link that follows the `#`.
pub enum AddressFragment {
    Shown(String),
    /// It is too long or too private for the address bar.
    Hidden(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScenarioAction {
    /// Makes an edit from a form.
    Edit(Edit),
    /// Makes the edit that a gesture on the stage stands for.
    Gesture(Gesture),
    /// Takes the whole text after a keystroke in the Code tab.
    TypeText(String),
    /// The focus has left the field, so the next keystroke starts a new undo step.
    StopTyping,
    Undo,
    Redo,
    /// Gives up the edit that a worker is making.
    CancelEdit,
    /// Selects a what-if by name, or the baseline.
    ChooseWhatIf(Option<String>),
    /// Adds a what-if that starts out the same as the selected variant, and selects it.
    AddWhatIf,
    /// Records whether a link to this scenario has already been given out.
    SetShared(bool),
}

/// The scenario that the user is working on.
///
/// Its methods only change the text and the selected what-if. The page then asks for
/// [`run_spec`](Self::run_spec), and restarts the run if that has changed.
pub struct OpenScenario {
    editor: Editor,
    times_opened: u64,
    is_edited: bool,
    is_shared: bool,
    packer: RefCell<Packer>,
}

impl Default for OpenScenario {
    fn default() -> Self {
        let document = Document::parse(gallery::WELCOME).expect("the gallery is valid");
        Self {
            editor: Editor::new(document),
            times_opened: 0,
            is_edited: false,
            is_shared: false,
            packer: RefCell::default(),
        }
    }
}

impl OpenScenario {
    pub fn editor(&self) -> &Editor {
        &self.editor
    }

    /// Returns the selected what-if, which is where edits go.
    ///
    /// While the text has errors or is being checked, this may name one that the last valid text
    /// does not have.
    pub fn what_if(&self) -> Option<&str> {
        self.editor.what_if()
    }

    /// Returns the title of the text in the editor, even if that has errors.
    pub fn title(&self) -> String {
        let Some(file) = self.editor.draft().tree() else {
            // Text that does not parse may still have the line.
            let mut lines = self
                .editor
                .draft()
                .text
                .lines()
                .take_while(|line| !line.starts_with('['));
            let title =
                lines.find_map(|line| Node::parse(line).ok()?.remove(FileSettings::TITLE.name()));
            return title.map_or(UNTITLED.into(), |title| title.to_field_text());
        };
        file.scalar_at(FileSettings::TITLE.name())
            .unwrap_or(UNTITLED)
            .into()
    }

    /// Whether this is the untouched scenario that greets a first visitor.
    pub fn is_welcome(&self) -> bool {
        self.editor.draft().text == gallery::WELCOME
    }

    /// Counts the scenarios opened from inside the page, by Undo and Redo too. Each gets an entry
    /// in the browser's history.
    pub fn times_opened(&self) -> u64 {
        self.times_opened
    }

    /// Whether the text is the user's own work, as opposed to something merely opened.
    pub fn is_edited(&self) -> bool {
        self.is_edited
    }

    /// Whether the text holds an import that has not been shared, and so must stay out of the
    /// address bar.
    pub fn is_private(&self) -> bool {
        !self.is_shared && self.editor.valid().text().contains(PRIVATE_MARK)
    }

    /// Returns the fragment of a link to this scenario, and whether the address bar may show it.
    pub fn address_fragment(&self, link: &Link) -> AddressFragment {
        let fragment = link.short_fragment(&mut self.packer.borrow_mut());
        if fragment.len() > MAX_FRAGMENT_BYTES || self.is_private() {
            AddressFragment::Hidden(fragment)
        } else {
            AddressFragment::Shown(fragment)
        }
    }

    /// Returns the text in the editor, if it is the user's own work and so must outlive the tab.
    pub fn own_work(&self) -> Option<&str> {
        let text = &self.editor.draft().text;
        if self.is_edited() && gallery::name_of(text).is_none() && !self.is_welcome() {
            Some(text)
        } else {
            None
        }
    }

    /// Returns what should be running: the last valid text, under the selected what-if if that
    /// text has it.
    pub(super) fn run_spec(&self) -> RunSpec {
        let what_if = self.what_if().filter(|name| self.has_what_if(name));
        RunSpec {
            document: self.editor.valid().clone(),
            what_if: what_if.map(str::to_owned),
        }
    }

    /// Goes back to the baseline if the selected what-if has left the text.
    ///
    /// The selection is kept while the text has errors, since it may be in the middle of an edit,
    /// and while it is being checked, since the last valid text may lack a new what-if.
    pub(super) fn deselect_missing_what_if(&mut self) {
        let is_missing = self.what_if().is_some_and(|name| !self.has_what_if(name));
        if is_missing && !self.editor.has_errors() && !self.editor.is_checking() {
            self.editor.select_what_if(None);
        }
    }

    fn has_what_if(&self, name: &str) -> bool {
        let what_ifs = self.editor.valid().draft().what_ifs();
        what_ifs.iter().any(|what_if| what_if.name == name)
    }

    /// Replaces the text with another scenario's, and selects `what_if`.
    pub(super) fn open(&mut self, text: &str, what_if: Option<String>) {
        self.editor.replace(text, &StepKind::Opening);
        self.editor.select_what_if(what_if);
        self.is_edited = false;
    }

    pub(super) fn finish_check(&mut self, problems: Problems) {
        self.editor.finish_check(problems);
    }

    pub(super) fn forget_history(&mut self) {
        self.editor.forget_history();
    }

    /// Records that the next scenario comes from inside the page rather than from an address.
    pub(super) fn record_opening(&mut self) {
        self.times_opened += 1;
        self.is_shared = false;
    }

    /// Records that the text holds a fresh import, which is the user's own and is not yet shared.
    pub(super) fn record_import(&mut self) {
        self.is_shared = false;
        self.is_edited = true;
    }

    pub(super) fn set_shared(&mut self, is_shared: bool) {
        self.is_shared = is_shared;
    }

    /// Makes an edit under the selected what-if.
    pub(super) fn edit(&mut self, edit: &Edit) -> Result<EditOutcome, EditError> {
        let outcome = self.editor.apply(edit)?;
        self.is_edited = true;
        Ok(outcome)
    }

    /// Takes the result of an edit that has been made and checked already.
    pub(super) fn accept(&mut self, edit: &Edit, edited: Edited, draft: Draft) -> EditOutcome {
        self.is_edited = true;
        self.editor.accept(edit, edited, draft)
    }

    pub(super) fn replace_text(&mut self, text: &str) {
        self.editor.replace(text, &StepKind::Edit);
        self.is_edited = true;
    }

    pub(super) fn type_text(&mut self, text: &str) {
        self.editor.type_text(text);
        self.is_edited = true;
    }

    pub(super) fn stop_typing(&mut self) {
        self.editor.stop_typing();
    }

    pub(super) fn undo(&mut self) -> Option<StepKind> {
        let step = self.editor.undo()?;
        self.record_history_step(&step);
        Some(step)
    }

    pub(super) fn redo(&mut self) -> Option<StepKind> {
        let step = self.editor.redo()?;
        self.record_history_step(&step);
        Some(step)
    }

    fn record_history_step(&mut self, step: &StepKind) {
        if *step == StepKind::Opening {
            self.record_opening();
        }
        self.is_edited = true;
        // Undo and Redo may bring back an import that was never shared.
        self.is_shared = false;
    }

    pub(super) fn choose_what_if(&mut self, what_if: Option<String>) {
        self.editor.select_what_if(what_if);
    }

    /// Takes a text that has gained a what-if, and selects that.
    pub(super) fn adopt_what_if(&mut self, text: &str, what_if: Option<String>) {
        self.replace_text(text);
        self.editor.select_what_if(what_if);
    }
}
