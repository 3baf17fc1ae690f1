//! The script of a framework whose `kind` is "script".

use std::rc::Rc;

use crate::model::settings::format::CODE;
use crate::model::settings::settings;

settings! {
    /// What a scripted framework has, besides a part of a custom framework's settings.
    #[derive(Clone, Debug)]
    pub struct ScriptSettings {
        /// Its scheduler, in the Rhai language. It must have `fn on_offers(offers, queue)`.
        pub script: String => SCRIPT.format(CODE).required();
    }
}

/// A script's text, and where it stands in the scenario's file.
#[derive(Clone, Debug)]
pub struct Script {
    pub source: Rc<str>,
    /// The line of the file that holds its first line. This is unset if its lines are not lines of
    /// the file, as when it is written in JSON or given on the command line.
    pub first_line: Option<usize>,
}

impl Script {
    pub const MAX_BYTES: usize = 64_000;

    /// The line of the file for one of its own lines, or for the script as a whole.
    pub fn line_in_file(&self, own_line: Option<usize>) -> Option<usize> {
        Some(self.first_line? + own_line.unwrap_or(1) - 1)
    }
}
