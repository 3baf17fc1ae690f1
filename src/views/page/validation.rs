//! The page's end of the conversation with the worker that checks a large scenario's what-ifs.
//!
//! Each what-if is checked as a whole scenario, so a large file with many takes seconds. Its text
//! is on screen and can be edited meanwhile, and the run is that of the last valid text. Actions
//! that would confuse the two are ignored until the check is over.

use std::rc::Rc;

use crate::scenario::Draft;
use crate::views::WorkerRequest;
use crate::views::editor::Editor;

/// Remembers which draft the worker has been asked about.
#[derive(Default)]
pub(super) struct Validation {
    /// The number of the latest request, which the worker's reply repeats.
    last_number: u64,
    sent: Option<Rc<Draft>>,
    /// Why the worker has stopped, if it has since it was last asked.
    pub failure: Option<String>,
}

impl Validation {
    /// Asks for the editor's draft to be checked, if it needs that and has not been sent.
    pub fn take_request(&mut self, editor: &Editor) -> Option<WorkerRequest> {
        if !editor.is_checking() {
            return self.sent.take().map(|_| WorkerRequest::Cancel);
        }
        if self.has_sent(editor.draft()) {
            return None;
        }
        self.last_number += 1;
        self.failure = None;
        self.sent = Some(editor.draft().clone());
        Some(WorkerRequest::Validate {
            number: self.last_number,
            text: editor.draft().text.clone(),
        })
    }

    /// Whether the reply with this number is about the editor's draft, and not an earlier one.
    pub fn is_current(&self, number: u64, editor: &Editor) -> bool {
        number == self.last_number && self.has_sent(editor.draft())
    }

    /// Has the draft sent again, to a worker that has not seen it.
    pub fn forget_request(&mut self) {
        self.sent = None;
    }

    fn has_sent(&self, draft: &Rc<Draft>) -> bool {
        let sent = self.sent.as_ref();
        sent.is_some_and(|sent| Rc::ptr_eq(sent, draft))
    }
}
