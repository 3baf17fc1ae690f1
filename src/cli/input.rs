//! Finds and reads what an argument names: a file, standard input, a gallery entry or a share link.
//!
//! An error here is the finished message, with the input's name in front of each of its lines.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::rc::Rc;

use super::output::note;
use crate::import::{File, FileTooLarge, is_importable};
use crate::scenario::link::{Link, View};
use crate::scenario::{
    Document, MAX_FILE_BYTES, Problems, Scenario, edit, encoding, gallery, paste, too_large_message,
};
use crate::units::text::join;

/// The argument that stands for standard input.
const STANDARD_INPUT: &str = "-";
/// A file in UTF-16 may be twice the size of its text, and has a mark at its start.
const MAX_SCENARIO_BYTES: u64 = 2 * MAX_FILE_BYTES as u64 + 2;

/// A valid scenario that an argument has named.
pub struct Input {
    /// What messages call it.
    pub name: String,
    pub document: Rc<Document>,
    /// The view of a link, or else the default.
    pub view: View,
}

impl Input {
    /// Opens what `argument` names. A file that exists wins over a gallery entry of the same name.
    pub fn open(argument: &str) -> Result<Self, String> {
        let Source { name, text, view } = Source::find(argument)?;
        let document = Document::parse(&text).map_err(|problems| error_lines(&name, &problems))?;
        Ok(Self {
            name,
            document: Rc::new(document),
            view,
        })
    }

    /// Builds one variant of the scenario, and prints its notes to standard error.
    pub fn scenario(
        &self,
        what_if: Option<&str>,
        assignments: &[String],
    ) -> Result<Scenario, String> {
        let scenario = self
            .document
            .scenario(what_if, assignments)
            .map_err(|problems| self.errors(&problems))?;
        for note in &scenario.notes {
            note!("{}: {note}", self.name);
        }
        Ok(scenario)
    }

    /// Returns the document with each `--set` written into its text, so that a link can hold it.
    pub fn with_assignments(
        &self,
        what_if: Option<&str>,
        assignments: &[String],
    ) -> Result<Document, String> {
        let text = edit::assign(self.document.text(), what_if, assignments)
            .map_err(|error| error.to_string())?;
        // A change that suits the chosen what-if can still break another.
        Document::parse(&text).map_err(|problems| self.errors(&problems))
    }

    /// The message for errors in this input.
    pub fn errors(&self, problems: &Problems) -> String {
        error_lines(&self.name, problems)
    }
}

/// The text of a scenario, which need not be valid.
pub struct Source {
    name: String,
    pub text: String,
    view: View,
}

impl Source {
    pub fn find(argument: &str) -> Result<Self, String> {
        if argument == STANDARD_INPUT || Path::new(argument).is_file() {
            return Self::from_file(argument);
        }
        let not_in_gallery = match gallery::find(argument) {
            Ok(text) => {
                return Ok(Self {
                    name: argument.into(),
                    text: text.into(),
                    view: View::default(),
                });
            }
            Err(error) => error,
        };
        if looks_like_link(argument) {
            return Self::from_link(argument);
        }
        if !argument.contains(['.', '/']) {
            return Err(format!("There is no file `{argument}`. {not_in_gallery}"));
        }
        // It may be a pipe. If it is nothing at all, the system's error says so.
        Self::from_file(argument)
    }

    /// Reads a file that holds either a scenario or a link to one.
    fn from_file(argument: &str) -> Result<Self, String> {
        let refusal = |name: &str| format!("{name}: {}", too_large_message());
        let file = read_up_to(argument, MAX_SCENARIO_BYTES, refusal)?;
        let CleanFile { name, text } = clean(file)?;
        let is_one_word = !text.trim().contains(char::is_whitespace);
        if is_one_word && Link::is_link(&text) {
            return Self::from_link(&text);
        }
        if is_importable(&text) {
            return Err(format!(
                "{name}: This is not a scenario. `offerlab import` makes one of it."
            ));
        }
        Ok(Self {
            name,
            text,
            view: View::default(),
        })
    }

    fn from_link(address: &str) -> Result<Self, String> {
        let Link { text, view } = Link::parse(address).map_err(|error| error.to_string())?;
        Ok(Self {
            name: "link".into(),
            text,
            view,
        })
    }
}

/// Whether an argument that names no file is meant as a link. `v1.toml` is meant as a file.
fn looks_like_link(argument: &str) -> bool {
    if argument.contains("://") || argument.starts_with('#') {
        return true;
    }
    Link::is_link(argument) && !argument.ends_with(".toml") && !argument.ends_with(".json")
}

fn error_lines(name: &str, problems: &Problems) -> String {
    let lines = problems.errors().map(|error| format!("{name}: {error}"));
    join(lines, "\n")
}

/// A file's text after [`paste::clean`].
pub struct CleanFile {
    /// What messages call it.
    pub name: String,
    pub text: String,
}

/// Reads and cleans a file, and prints what the cleaning has changed to standard error.
pub fn read_clean(argument: &str) -> Result<CleanFile, String> {
    clean(read_file(argument)?)
}

fn clean(file: File) -> Result<CleanFile, String> {
    let cleaned = paste::clean(file.text()).map_err(|error| format!("{}: {error}", file.name))?;
    for note in &cleaned.notes {
        note!("{}: {note}", file.name);
    }
    Ok(CleanFile {
        name: file.name,
        text: cleaned.text,
    })
}

/// Reads and decodes a file or standard input. The importer does its own cleaning.
pub fn read_file(argument: &str) -> Result<File, String> {
    read_up_to(argument, File::MAX_BYTES, |name| {
        FileTooLarge { name: name.into() }.to_string()
    })
}

/// `refusal` makes the error for a file of more than `max_bytes`, from its name.
fn read_up_to(argument: &str, max_bytes: u64, refusal: fn(&str) -> String) -> Result<File, String> {
    let name = if argument == STANDARD_INPUT {
        "standard input"
    } else {
        argument
    };
    let unreadable = |error: io::Error| format!("{name} cannot be read: {error}.");
    let check_size = |size| {
        if size > max_bytes {
            Err(refusal(name))
        } else {
            Ok(())
        }
    };

    let source: Box<dyn Read> = if argument == STANDARD_INPUT {
        Box::new(io::stdin())
    } else {
        let file = fs::File::open(argument).map_err(unreadable)?;
        check_size(file.metadata().map_err(unreadable)?.len())?;
        Box::new(file)
    };
    // A pipe has no size, so one byte more than the limit is read to see whether it goes on.
    let mut bytes = Vec::new();
    source
        .take(max_bytes + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    check_size(bytes.len() as u64)?;

    let text = encoding::decode(&bytes).map_err(|error| format!("{name}: {error}"))?;
    Ok(File::new(name, text))
}
