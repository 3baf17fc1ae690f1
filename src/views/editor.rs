//! The scenario's text as it is edited, with its undo history and its last valid version.

use std::rc::Rc;

use crate::scenario::edit::{Edit, EditError};
use crate::scenario::{Document, Draft, Path};

const MAX_UNDO_STEPS: usize = 200;

/// The text of the open scenario, and every way of changing it.
///
/// The editor holds two versions. The [draft](Self::draft) is whatever the user has typed, errors
/// and all. The [valid](Self::valid) document is the latest draft that had no errors, and it is
/// what the workers run. Each is replaced whole when it changes, so callers detect a change with
/// [`Rc::ptr_eq`].
///
/// Each call that changes the text is one undo step, except that consecutive keystrokes in one
/// place share a step until [`stop_typing`](Self::stop_typing) is called.
#[derive(Clone)]
pub struct Editor {
    draft: Rc<Draft>,
    valid: Rc<Document>,
    typing: Option<Typing>,
    /// The last rename, for as long as only typing in fields has followed it. A keystroke can
    /// arrive before the form has been redrawn, and then it still carries the old name.
    last_rename: Option<Rename>,
    /// Earlier texts, with the most recent last.
    undo_stack: Vec<String>,
    /// Texts that have been undone, with the most recently undone last.
    redo_stack: Vec<String>,
}

/// A run of keystrokes in one place, which are undone together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Typing {
    /// The field being typed in, or the empty path for the TOML tab.
    pub path: Path,
    /// The field's text exactly as typed. The file may hold it trimmed, or not at all.
    pub text: String,
}

/// An entry's path before and after it was renamed.
#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub old: Path,
    pub new: Path,
}

impl Rename {
    /// Returns where `path` has moved to, if it is the renamed entry or lies inside it.
    pub fn follow(&self, path: &Path) -> Option<Path> {
        let rest = path.0.strip_prefix(self.old.0.as_slice())?;
        Some(self.new.join(rest))
    }
}

/// What an edit did to an entry of the scenario, such as a framework or a what-if.
#[derive(Clone, Debug, PartialEq)]
pub enum EntryChange {
    /// The entry was added or duplicated.
    Created(Path),
    Renamed(Rename),
}

impl EntryChange {
    /// Returns the entry's path after the change.
    pub fn path(&self) -> &Path {
        match self {
            Self::Created(path) => path,
            Self::Renamed(rename) => &rename.new,
        }
    }
}

impl Editor {
    pub fn new(document: Document) -> Self {
        Self {
            draft: Rc::new(document.draft().clone()),
            valid: Rc::new(document),
            typing: None,
            last_rename: None,
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
        }
    }

    /// Returns the text as the user has it, valid or not.
    pub fn draft(&self) -> &Rc<Draft> {
        &self.draft
    }

    /// Returns the latest text that had no errors.
    pub fn valid(&self) -> &Rc<Document> {
        &self.valid
    }

    pub fn has_errors(&self) -> bool {
        self.draft.problems.has_errors()
    }

    pub fn typing(&self) -> Option<&Typing> {
        self.typing.as_ref()
    }

    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo_stack.is_empty()
    }

    /// Replaces the whole text, as one undo step.
    pub fn replace(&mut self, text: &str) {
        self.stop_typing();
        if text != self.draft.text {
            self.start_undo_step();
            self.set_text(text);
        }
    }

    /// Takes the whole text after a keystroke in the TOML tab.
    pub fn type_text(&mut self, text: &str) {
        self.record_keystroke(Typing::default(), text);
    }

    /// Ends a run of keystrokes, so that the next one starts a new undo step.
    pub fn stop_typing(&mut self) {
        self.typing = None;
    }

    /// Makes an edit to the scenario as `what_if` shows it.
    ///
    /// An [`Edit::Set`] on its own counts as a keystroke in its field. Any other edit is one undo
    /// step, however many edits a batch holds. If an edit is refused, the text is untouched.
    ///
    /// Returns what happened to the last entry that was made or renamed.
    pub fn apply(
        &mut self,
        edit: &Edit,
        what_if: Option<&str>,
    ) -> Result<Option<EntryChange>, EditError> {
        if let Edit::Set { path, text } = edit {
            self.type_in_field(path, text, what_if)?;
            return Ok(None);
        }

        let edited = edit.apply(&self.draft.text, what_if)?;
        self.replace(&edited.text);
        let Some(entry) = edited.entry else {
            return Ok(None);
        };
        if let Some(Edit::Rename { path, .. }) = last_edit_of_an_entry(edit) {
            let rename = Rename {
                old: path.clone(),
                new: entry,
            };
            self.last_rename = Some(rename.clone());
            return Ok(Some(EntryChange::Renamed(rename)));
        }
        Ok(Some(EntryChange::Created(entry)))
    }

    pub fn undo(&mut self) {
        if let Some(text) = self.undo_stack.pop() {
            self.redo_stack.push(self.draft.text.clone());
            self.stop_typing();
            self.set_text(&text);
        }
    }

    pub fn redo(&mut self) {
        if let Some(text) = self.redo_stack.pop() {
            self.undo_stack.push(self.draft.text.clone());
            self.stop_typing();
            self.set_text(&text);
        }
    }

    fn type_in_field(
        &mut self,
        path: &Path,
        text: &str,
        what_if: Option<&str>,
    ) -> Result<(), EditError> {
        let last_rename = self.last_rename.clone();
        let moved = last_rename.as_ref().and_then(|rename| rename.follow(path));
        let path = moved.unwrap_or_else(|| path.clone());

        // Each keystroke is applied to the text as it was before the first one. That keeps the
        // line's comment when a field is emptied and then filled again.
        let before = match self.undo_stack.last() {
            Some(before_typing) if self.is_typing_at(&path) => before_typing,
            _ => &self.draft.text,
        };
        let set = Edit::Set {
            path: path.clone(),
            text: text.to_owned(),
        };
        let edited = set.apply(before, what_if)?;

        let typing = Typing {
            path,
            text: text.to_owned(),
        };
        self.record_keystroke(typing, &edited.text);
        self.last_rename = last_rename;
        Ok(())
    }

    fn is_typing_at(&self, path: &Path) -> bool {
        self.typing().is_some_and(|typing| typing.path == *path)
    }

    fn record_keystroke(&mut self, typing: Typing, file: &str) {
        if !self.is_typing_at(&typing.path) {
            self.start_undo_step();
        }
        self.typing = Some(typing);
        self.set_text(file);
    }

    fn start_undo_step(&mut self) {
        self.redo_stack.clear();
        self.undo_stack.push(self.draft.text.clone());
        if self.undo_stack.len() > MAX_UNDO_STEPS {
            self.undo_stack.remove(0);
        }
    }

    fn set_text(&mut self, text: &str) {
        self.last_rename = None;
        self.draft = Rc::new(Draft::new(text));
        if text != self.valid.text()
            && let Ok(document) = Draft::clone(&self.draft).into_document()
        {
            self.valid = Rc::new(document);
        }
    }
}

/// Finds the last part of `edit` that makes or renames an entry.
fn last_edit_of_an_entry(edit: &Edit) -> Option<&Edit> {
    match edit {
        Edit::Add { .. } | Edit::Duplicate(_) | Edit::Rename { .. } => Some(edit),
        Edit::Batch(edits) => edits.iter().rev().find_map(last_edit_of_an_entry),
        Edit::Set { .. } | Edit::Remove(_) => None,
    }
}
