//! The errors and notes that reading a scenario gives, each with its place.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Path;
use crate::units::text::join;

/// Where something was written. Problems are listed in the order of their spans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Span {
    /// A place in the file. Lines and columns count from 1.
    Text { line: usize, column: usize },
    /// Any `--set` on the command line.
    SetFlag,
    /// It is a default, or was made by the program, or concerns the whole file.
    #[default]
    Nowhere,
}

/// An error, or a note about something that is allowed but may surprise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub is_error: bool,
    pub span: Span,
    /// The setting or entry at fault. It is empty for a problem with the whole file.
    pub path: Path,
    /// The what-if under which it arises, if it does not arise in the file by itself.
    pub what_if: Option<String>,
    /// One or more whole sentences.
    pub message: String,
}

/// Everything that is wrong with a scenario, in the order of the file and without repeats.
///
/// Readers add to it and carry on, so that a user sees all errors at once. It prints its errors one
/// to a line, and leaves out its notes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problems(pub(crate) Vec<Problem>);

impl Problems {
    /// A list of one error that concerns no setting.
    pub(crate) fn single(span: Span, message: String) -> Self {
        let mut problems = Self::default();
        problems.error(span, &Path::default(), message);
        problems
    }

    /// Adds an error.
    pub(crate) fn error(&mut self, span: Span, path: &Path, message: String) {
        self.add(Problem {
            is_error: true,
            span,
            path: path.clone(),
            what_if: None,
            message,
        });
    }

    /// Adds a note.
    pub(crate) fn note(&mut self, span: Span, path: &Path, message: String) {
        self.add(Problem {
            is_error: false,
            span,
            path: path.clone(),
            what_if: None,
            message,
        });
    }

    /// Adds a problem, unless the same message is listed for the same place.
    ///
    /// One value is checked once for each what-if and each overridden member, but is reported once.
    pub(crate) fn add(&mut self, problem: Problem) {
        let key = problem.sort_key();
        let position = self
            .0
            .binary_search_by(|listed| listed.sort_key().cmp(&key));
        if let Err(index) = position {
            self.0.insert(index, problem);
        }
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter().filter(|problem| problem.is_error)
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.errors().next().is_some()
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey<'a> {
    span: Span,
    message: &'a str,
    /// Every `--set` has the same span, so only their paths tell them apart.
    flag_path: String,
}

impl Problem {
    /// The message with its path, but without its line and column.
    pub fn describe(&self) -> String {
        let Self { path, message, .. } = self;
        if path.is_empty() {
            return message.clone();
        }
        match &self.what_if {
            Some(name) => format!("{path} (what-if {name}): {message}"),
            None => format!("{path}: {message}"),
        }
    }

    fn sort_key(&self) -> SortKey<'_> {
        let flag_path = match self.span {
            Span::SetFlag => self.path.to_string(),
            Span::Text { .. } | Span::Nowhere => String::new(),
        };
        SortKey {
            span: self.span,
            message: &self.message,
            flag_path,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.span {
            Span::Text { line, column } => write!(f, "line {line}, column {column}: ")?,
            Span::SetFlag => f.write_str("--set ")?,
            Span::Nowhere => {}
        }
        f.write_str(&self.describe())
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&join(self.errors(), "\n"))
    }
}

impl std::error::Error for Problems {}
