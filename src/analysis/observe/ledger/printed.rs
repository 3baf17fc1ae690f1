//! The last lines that scripts have printed.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::units::{SchedulerId, Time};

const MAX_LINES: usize = 100;
const MAX_CHARACTERS: usize = 300;

/// The latest lines, oldest first. A framework's log has them all, and in full.
#[derive(Clone, Debug, Default)]
pub struct Printed(pub VecDeque<PrintedLine>);

#[derive(Clone, Debug)]
pub struct PrintedLine {
    pub at: Time,
    pub scheduler: SchedulerId,
    pub text: Rc<str>,
}

impl Printed {
    pub(super) fn add(&mut self, at: Time, scheduler: SchedulerId, text: &str) {
        if self.0.len() == MAX_LINES {
            self.0.pop_front();
        }
        let text = match text.char_indices().nth(MAX_CHARACTERS) {
            Some((end, _)) => format!("{}…", &text[..end]).into(),
            None => text.into(),
        };
        self.0.push_back(PrintedLine {
            at,
            scheduler,
            text,
        });
    }
}
