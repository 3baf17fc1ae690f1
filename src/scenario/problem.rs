use super::Path;
use crate::units::text::join;
use std::fmt;

/// Where something was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Span {
    /// Both count from 1.
    Text {
        line: usize,
        column: usize,
    },
    SetFlag,
    #[default]
    Nowhere,
}

/// An error, or a note about something that is allowed but may surprise.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub is_error: bool,
    pub place: Span,
    pub path: Path,
    /// The what-if under which it arises, if it does not in the file by itself.
    pub what_if: Option<String>,
    pub message: String,
}

/// Everything that is wrong with a scenario. It prints one problem a line, each with its place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Problems(pub(crate) Vec<Problem>);

impl Problems {
    pub(crate) fn single(place: Span, message: String) -> Self {
        let mut problems = Self::default();
        problems.error(place, &Path::default(), message);
        problems
    }

    pub(crate) fn error(&mut self, place: Span, path: &Path, message: String) {
        self.add(Problem {
            is_error: true,
            place,
            path: path.clone(),
            what_if: None,
            message,
        });
    }

    pub(crate) fn note(&mut self, place: Span, path: &Path, message: String) {
        self.add(Problem {
            is_error: false,
            place,
            path: path.clone(),
            what_if: None,
            message,
        });
    }

    /// One value is checked once for each what-if and each overridden member, but reported once.
    pub(crate) fn add(&mut self, problem: Problem) {
        let order = |problem: &Problem| {
            // All flags have one place.
            let flag = if problem.place == Span::SetFlag {
                problem.path.to_string()
            } else {
                String::new()
            };
            (problem.place, problem.message.clone(), flag)
        };
        let key = order(&problem);
        if let Err(index) = self.0.binary_search_by_key(&key, order) {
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

impl Problem {
    /// The message with its path but not its place.
    pub fn describe(&self) -> String {
        let what_if = self
            .what_if
            .as_ref()
            .map_or_else(String::new, |name| format!(" (what-if {name})"));
        if self.path.0.is_empty() {
            self.message.clone()
        } else {
            format!("{}{what_if}: {}", self.path, self.message)
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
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
