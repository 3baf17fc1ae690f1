//! Finds what an argument names: a file, standard input, a gallery entry or a share link.

use crate::scenario::link::{Link, View};
use crate::scenario::{Document, Problems, Scenario, decode_text, gallery};
use crate::units::text::join;
use std::io::Read;

use crate::import::{File, is_importable};

pub struct Input {
    /// What messages call it.
    pub name: String,
    pub document: Document,
    /// A link's view, or the default.
    pub view: View,
}

impl Input {
    pub fn open(argument: &str) -> Result<Self, String> {
        let is_file = argument == "-" || std::path::Path::new(argument).is_file();
        let (name, text) = match gallery::find(argument) {
            _ if is_file => read(argument)?,
            Ok(text) => (argument.into(), text.into()),
            Err(_) if argument.contains("://") || argument.starts_with('#') => {
                return Self::of_link(argument);
            }
            Err(_)
                if Link::is_link(argument)
                    && !argument.ends_with(".toml")
                    && !argument.ends_with(".json") =>
            {
                return Self::of_link(argument);
            }
            Err(not_in_gallery) if !argument.contains(['.', '/']) => {
                return Err(format!("There is no file `{argument}`. {not_in_gallery}"));
            }
            Err(_) => read(argument)?,
        };
        if !text.trim().contains(char::is_whitespace) && Link::is_link(&text) {
            return Self::of_link(&text);
        }
        if is_importable(&text) {
            return Err(format!(
                "{name}: This is not a scenario. `offerlab import` makes one of it."
            ));
        }
        Self::new(name, &text, View::default())
    }

    fn of_link(address: &str) -> Result<Self, String> {
        let link = Link::parse(address).map_err(|error| error.to_string())?;
        Self::new("link".into(), &link.text, link.view)
    }

    fn new(name: String, text: &str, view: View) -> Result<Self, String> {
        let document = Document::parse(text).map_err(|problems| prefixed(&name, &problems))?;
        Ok(Self {
            name,
            document,
            view,
        })
    }

    /// Prints the scenario's notes.
    pub fn scenario(
        &self,
        what_if: Option<&str>,
        assignments: &[String],
    ) -> Result<Scenario, String> {
        let scenario = self
            .document
            .scenario(what_if, assignments)
            .map_err(|problems| self.errors(&problems))?;
        scenario
            .notes
            .iter()
            .for_each(|note| eprintln!("note: {}: {note}", self.name));
        Ok(scenario)
    }

    /// With each `--set` written into the text, so that a link can hold it.
    pub fn with_assignments(
        &self,
        what_if: Option<&str>,
        assignments: &[String],
    ) -> Result<Document, String> {
        let assign = |text: String, assignment: &String| {
            crate::scenario::edit::assign(&text, what_if, assignment)
        };
        // A change that suits the chosen what-if can still break another.
        Document::parse(
            &assignments
                .iter()
                .try_fold(self.document.text().to_owned(), assign)?,
        )
        .map_err(|problems| self.errors(&problems))
    }

    pub fn errors(&self, problems: &Problems) -> String {
        prefixed(&self.name, problems)
    }
}

fn prefixed(name: &str, problems: &Problems) -> String {
    join(
        problems
            .errors()
            .map(|problem| format!("{name}: {problem}")),
        "\n",
    )
}

/// The name for messages, and the text.
pub fn read(argument: &str) -> Result<(String, String), String> {
    let File { name, bytes } = read_bytes(argument)?;
    let text = decode_text(&bytes).map_err(|why| format!("{name}: {why}"))?;
    Ok((name, text))
}

pub fn read_bytes(argument: &str) -> Result<File, String> {
    let name = if argument == "-" {
        "standard input"
    } else {
        argument
    };
    let unreadable = |error| format!("{name} cannot be read: {error}.");
    let (source, size): (Box<dyn Read>, _) = match argument {
        "-" => (Box::new(std::io::stdin()), 0),
        path => {
            let file = std::fs::File::open(path).map_err(unreadable)?;
            let size = file.metadata().map_err(unreadable)?.len();
            (Box::new(file), size)
        }
    };
    File::check_size(name, size)?;
    let mut bytes = Vec::new();
    source
        .take(File::MAX + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    File::check_size(name, bytes.len() as u64)?;
    Ok(File {
        name: name.into(),
        bytes,
    })
}
