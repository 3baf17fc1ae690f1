//! The page's end of the conversation with the worker that checks and edits a large scenario.
//!
//! Each what-if is checked as a whole scenario, so a large file with many takes seconds. The worker
//! has two jobs, and does the first before the second:
//!
//! 1. It checks a text that has been typed or opened. That text is already on screen.
//! 2. It makes a [`PendingEdit`] and checks the result, which the page then takes or refuses.
//!
//! Meanwhile the run is that of the last valid text, and actions that build on the result
//! [wait](super::waiting). Typing in the Code tab does not. It changes the draft, and so the job
//! starts again from the new one.

use std::rc::Rc;

use super::Page;
use crate::scenario::Draft;
use crate::scenario::edit::Edit;
use crate::views::WorkerRequest;
use crate::views::editor::{Editor, EntryChange};

/// What the page goes on to do once an edit is in the text, and the new text's run is loaded.
pub(super) type Sequel = Box<dyn FnOnce(&mut Page, Option<EntryChange>)>;

/// An edit that is made only if it leaves the scenario valid, which is not yet known.
pub(super) struct PendingEdit {
    pub edit: Edit,
    /// The what-if that was selected when the user asked for the edit.
    pub what_if: Option<String>,
    pub sequel: Sequel,
}

/// Remembers what the worker has been asked about.
#[derive(Default)]
pub(super) struct Validation {
    /// The number of the latest request, which the worker's reply repeats.
    last_number: u64,
    /// The draft that the latest request is about, until that is answered or void.
    sent: Option<Rc<Draft>>,
    pending_edit: Option<PendingEdit>,
    /// Why the worker has stopped, if it has since it was last asked.
    pub failure: Option<String>,
}

impl Validation {
    pub fn has_pending_edit(&self) -> bool {
        self.pending_edit.is_some()
    }

    pub fn start_edit(&mut self, edit: PendingEdit) {
        self.pending_edit = Some(edit);
        self.forget_request();
    }

    pub fn cancel_edit(&mut self) {
        self.pending_edit = None;
    }

    /// Ends the wait for an edit, which the worker has answered.
    pub fn take_edit(&mut self) -> Option<PendingEdit> {
        self.pending_edit.take()
    }

    /// Asks for the job that is due, unless that has been sent already.
    pub fn take_request(&mut self, editor: &Editor) -> Option<WorkerRequest> {
        if !editor.is_checking() && !self.has_pending_edit() {
            return self.sent.take().map(|_| WorkerRequest::Cancel);
        }
        if self.has_sent(editor.draft()) {
            return None;
        }
        self.last_number += 1;
        self.failure = None;
        self.sent = Some(editor.draft().clone());

        let number = self.last_number;
        let text = editor.draft().text.clone();
        match &self.pending_edit {
            Some(pending) if !editor.is_checking() => Some(WorkerRequest::Edit {
                number,
                text,
                what_if: pending.what_if.clone(),
                edit: pending.edit.clone(),
            }),
            _ => Some(WorkerRequest::Validate { number, text }),
        }
    }

    /// Whether the reply with this number is about the editor's draft, and not an earlier one.
    pub fn is_current(&self, number: u64, editor: &Editor) -> bool {
        number == self.last_number && self.has_sent(editor.draft())
    }

    /// Has the job sent again, to a worker that has not seen it.
    pub fn forget_request(&mut self) {
        self.sent = None;
    }

    fn has_sent(&self, draft: &Rc<Draft>) -> bool {
        let sent = self.sent.as_ref();
        sent.is_some_and(|sent| Rc::ptr_eq(sent, draft))
    }
}
