//! The scenario's text as it is edited, with its undo history and its last valid version.

use std::rc::Rc;

use crate::scenario::edit::{Edit, EditError, Edited};
use crate::scenario::{Document, Draft, Path, Problems};

const MAX_UNDO_STEPS: usize = 200;
/// Each step keeps a whole text, so a large scenario has fewer steps.
const MAX_UNDO_BYTES: usize = 64 << 20;

/// The text of the open scenario, the what-if that edits go into, and every way of changing them.
///
/// The editor holds two versions. The [draft](Self::draft) is whatever the user has typed, errors
/// and all. The [valid](Self::valid) document is the latest draft that was checked in full and
/// had no errors, and it is what the workers run. Each is replaced whole when it changes, so callers
/// detect a change with [`Rc::ptr_eq`].
///
/// Each call that changes the text is one undo step, except that consecutive keystrokes in one
/// field or on one line share a step until [`stop_typing`](Self::stop_typing) is called. Undoing a
/// step also goes back to the what-if in which it was made.
#[derive(Clone)]
pub struct Editor {
    draft: Rc<Draft>,
    valid: Rc<Document>,
    what_if: Option<String>,
    typing: Option<Typing>,
    /// The last rename, for as long as only typing in fields has followed it. A keystroke can
    /// arrive before the form has been redrawn, and then it still carries the old name.
    last_rename: Option<Rename>,
    /// Earlier states, with the most recent last.
    undo_stack: Vec<Revision>,
    /// States that have been undone, with the most recently undone last.
    redo_stack: Vec<Revision>,
}

/// A state that Undo or Redo can go to.
#[derive(Clone)]
struct Revision {
    text: String,
    what_if: Option<String>,
    /// What going there amounts to.
    step: StepKind,
}

/// What a step through the history does, as far as the rest of the page has to follow it.
#[derive(Clone, Debug, PartialEq)]
pub enum StepKind {
    Edit,
    Rename(Rename),
    /// It replaces one scenario by another.
    Opening,
}

/// A run of keystrokes in one place, which are undone together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Typing {
    /// The field being typed in, or the empty path for the Code tab.
    pub path: Path,
    /// The field's text exactly as typed. The file may hold it trimmed, or not at all.
    pub text: String,
    /// The line of the Code tab that is being typed on.
    line: usize,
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

impl StepKind {
    fn reversed(&self) -> Self {
        match self {
            Self::Rename(Rename { old, new }) => Self::Rename(Rename {
                old: new.clone(),
                new: old.clone(),
            }),
            Self::Edit | Self::Opening => self.clone(),
        }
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

/// What an edit has done that the page follows or announces.
#[derive(Default)]
pub struct EditOutcome {
    /// What happened to the last entry that was made or renamed.
    pub change: Option<EntryChange>,
    /// What else a removal has taken with it.
    pub losses: Vec<String>,
}

impl Editor {
    pub fn new(document: Document) -> Self {
        Self {
            draft: Rc::new(document.draft().clone()),
            valid: Rc::new(document),
            what_if: None,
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

    /// Returns the selected what-if, which is where edits go.
    pub fn what_if(&self) -> Option<&str> {
        self.what_if.as_deref()
    }

    pub fn has_errors(&self) -> bool {
        self.draft.problems.has_errors()
    }

    /// Whether the draft waits for a worker to check its what-ifs. It is not valid until then.
    pub fn is_checking(&self) -> bool {
        !self.draft.is_checked() && !self.has_errors()
    }

    /// Takes all the draft's problems from the worker that has checked it.
    pub fn finish_check(&mut self, problems: Problems) {
        self.set_draft(self.draft.checked_as(problems));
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

    pub fn select_what_if(&mut self, what_if: Option<String>) {
        if what_if != self.what_if {
            self.stop_typing();
            self.what_if = what_if;
        }
    }

    /// Replaces the whole text, as one undo step of this kind.
    pub fn replace(&mut self, text: &str, step: &StepKind) {
        self.stop_typing();
        if text != self.draft.text {
            self.start_undo_step(step);
            self.set_text(text);
        }
    }

    pub fn forget_history(&mut self) {
        self.undo_stack.clear();
        self.redo_stack.clear();
    }

    /// Takes the whole text after a keystroke in the Code tab.
    pub fn type_text(&mut self, text: &str) {
        let lines = self.draft.text.split('\n').zip(text.split('\n'));
        let typing = Typing {
            line: lines.take_while(|(old, new)| old == new).count(),
            ..Typing::default()
        };
        self.record_keystroke(typing, text);
    }

    /// Ends a run of keystrokes, so that the next one starts a new undo step.
    pub fn stop_typing(&mut self) {
        self.typing = None;
    }

    /// Makes an edit to the scenario as the selected what-if shows it.
    ///
    /// An [`Edit::Set`] on its own counts as a keystroke in its field. Any other edit is one undo
    /// step, however many edits a batch holds. If an edit is refused, the text is untouched.
    pub fn apply(&mut self, edit: &Edit) -> Result<EditOutcome, EditError> {
        if let Edit::Set { path, text } = edit {
            self.type_in_field(path, text)?;
            return Ok(EditOutcome::default());
        }
        let edited = edit.apply(&self.draft.text, self.what_if())?;
        let draft = Draft::quick(&edited.text);
        Ok(self.accept(edit, edited, draft))
    }

    /// Takes the result of an edit that was made on the present text, as one undo step.
    pub fn accept(&mut self, edit: &Edit, edited: Edited, draft: Draft) -> EditOutcome {
        let change = edited.entry.map(|entry| match last_edit_of_an_entry(edit) {
            Some(Edit::Rename { path, .. }) => EntryChange::Renamed(Rename {
                old: path.clone(),
                new: entry,
            }),
            _ => EntryChange::Created(entry),
        });
        let rename = match &change {
            Some(EntryChange::Renamed(rename)) => Some(rename.clone()),
            Some(EntryChange::Created(_)) | None => None,
        };

        self.stop_typing();
        if draft.text != self.draft.text {
            self.start_undo_step(&rename.clone().map_or(StepKind::Edit, StepKind::Rename));
            self.set_draft(draft);
        }
        self.last_rename = rename;
        EditOutcome {
            change,
            losses: edited.losses,
        }
    }

    /// Returns what the step back has done, if there was one to take.
    pub fn undo(&mut self) -> Option<StepKind> {
        let earlier = self.undo_stack.pop()?;
        self.redo_stack.push(self.revision_before(&earlier.step));
        Some(self.restore(earlier))
    }

    /// Returns what the step forward has done, if there was one to take.
    pub fn redo(&mut self) -> Option<StepKind> {
        let later = self.redo_stack.pop()?;
        self.undo_stack.push(self.revision_before(&later.step));
        Some(self.restore(later))
    }

    /// The present state, as the way back from a step that is about to be taken.
    fn revision_before(&self, step: &StepKind) -> Revision {
        Revision {
            text: self.draft.text.clone(),
            what_if: self.what_if.clone(),
            step: step.reversed(),
        }
    }

    fn restore(&mut self, revision: Revision) -> StepKind {
        self.stop_typing();
        self.set_text(&revision.text);
        self.what_if = revision.what_if;
        revision.step
    }

    fn type_in_field(&mut self, path: &Path, text: &str) -> Result<(), EditError> {
        let last_rename = self.last_rename.clone();
        let moved = last_rename.as_ref().and_then(|rename| rename.follow(path));
        let typing = Typing {
            path: moved.unwrap_or_else(|| path.clone()),
            text: text.to_owned(),
            line: 0,
        };

        // Each keystroke is applied to the text as it was before the first one. That keeps the
        // line's comment when a field is emptied and then filled again.
        let before = match self.undo_stack.last() {
            Some(before_typing) if self.is_continued_by(&typing) => &before_typing.text,
            _ => &self.draft.text,
        };
        let set = Edit::Set {
            path: typing.path.clone(),
            text: text.to_owned(),
        };
        let edited = set.apply(before, self.what_if())?;
        self.record_keystroke(typing, &edited.text);
        self.last_rename = last_rename;
        Ok(())
    }

    fn is_continued_by(&self, next: &Typing) -> bool {
        self.typing()
            .is_some_and(|typing| typing.path == next.path && typing.line == next.line)
    }

    fn record_keystroke(&mut self, typing: Typing, file: &str) {
        if !self.is_continued_by(&typing) {
            self.start_undo_step(&StepKind::Edit);
        }
        self.typing = Some(typing);
        self.set_text(file);
    }

    fn start_undo_step(&mut self, step: &StepKind) {
        self.redo_stack.clear();
        self.undo_stack.push(self.revision_before(step));
        let affordable = MAX_UNDO_BYTES / self.draft.text.len().max(1);
        while self.undo_stack.len() > affordable.clamp(1, MAX_UNDO_STEPS) {
            self.undo_stack.remove(0);
        }
    }

    fn set_text(&mut self, text: &str) {
        self.last_rename = None;
        self.set_draft(Draft::quick(text));
    }

    fn set_draft(&mut self, draft: Draft) {
        // Going back to the valid text needs no check, and no new run.
        if draft.text == self.valid.text() {
            self.draft = Rc::new(self.valid.draft().clone());
            return;
        }
        if draft.is_checked()
            && let Ok(document) = draft.clone().into_document()
        {
            self.valid = Rc::new(document);
        }
        self.draft = Rc::new(draft);
    }
}

/// Finds the last part of `edit` that makes or renames an entry.
fn last_edit_of_an_entry(edit: &Edit) -> Option<&Edit> {
    match edit {
        Edit::Add { .. } | Edit::AddWhatIf(_) | Edit::Duplicate(_) | Edit::Rename { .. } => {
            Some(edit)
        }
        Edit::Batch(edits) => edits.iter().rev().find_map(last_edit_of_an_entry),
        Edit::Set { .. } | Edit::SetList { .. } | Edit::Reset(_) | Edit::Remove(_) => None,
    }
}
