//! Changes a scenario's text, and leaves the rest of it as it was, comments included.
//!
//! The text is the only source of truth, so a form, a remedy or an import never changes a typed
//! scenario. It describes a change, and gets new text back. Start with [`Edit`], which is what the
//! page's forms make. [`assign`] does the same for a `--set`, and [`put_all`] for the importers.
//!
//! These always hold:
//!
//! - A path names a place in the scenario as the selected what-if shows it. Under a what-if, a
//!   change to anything simulated is written into that what-if, and the baseline stays as it was.
//! - Every function returns either the whole new text or an error. Nothing is half applied.
//! - The result is valid TOML, but it is not checked as a scenario. A user may pass through an
//!   invalid scenario on the way to a valid one, so that check is the caller's.
//! - A scenario that is written in JSON becomes TOML at its first edit.
//!
//! | File | Job |
//! |---|---|
//! | `editor` | Decides what to write, and into which what-if |
//! | `renaming`, `removal` | Carry a rename or a removal to whatever refers to the entry |
//! | `what_ifs` | Adds a what-if, with its settings |
//! | `references` | Finds what refers to an entry |
//! | `layout` | Lays new entries out as a person would |
//! | `syntax` | Inserts into and removes from a `toml_edit` document |

mod editor;
mod layout;
mod references;
mod removal;
mod renaming;
mod syntax;
mod what_ifs;

use serde::{Deserialize, Serialize};

use super::overlay::AssignmentError;
use super::{Node, Path, Problems};
use editor::Editor;
pub use references::list_items;
pub use what_ifs::ProposedWhatIf;

/// One change to a scenario, as a user would think of it and undo it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Writes a value. Blank text goes back to the default, or to what the what-if inherits.
    Set { path: Path, text: String },
    /// Takes a value out of the selected variant, so that it has the default or inherits one.
    Reset(Path),
    /// Writes a whole array, with a line for each item.
    SetList { path: Path, items: Vec<Node> },
    /// Appends an entry to a list.
    Add {
        list: Path,
        /// In a list of named entries, the new one gets this name, with a number if it is taken.
        stem: String,
        /// The new entry, as an inline TOML table.
        template: String,
    },
    /// Adds a what-if with its settings, whichever what-if is selected.
    AddWhatIf(ProposedWhatIf),
    /// Copies an entry under a free name.
    Duplicate(Path),
    /// Removes an entry, and whatever would be left referring to it.
    Remove(Path),
    /// Renames an entry in every what-if, and in everything that refers to it.
    Rename { path: Path, to: String },
    /// Applies several edits in order, as one change of the text. If one fails, none is applied.
    ///
    /// Each edit sees the scenario as the earlier ones have left it.
    Batch(Vec<Edit>),
}

/// The outcome of an [`Edit`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edited {
    pub text: String,
    /// The entry that was made or renamed. Of a batch, it is the last such entry.
    pub entry: Option<Path>,
    /// What else a removal has taken with it, such as ``the check `fits` ``.
    pub losses: Vec<String>,
}

/// Why an edit could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    /// The text to be edited is neither TOML nor JSON.
    #[error(transparent)]
    Syntax(#[from] Problems),
    #[error(transparent)]
    Assignment(#[from] AssignmentError),
    #[error("There is no `{0}`.")]
    NotFound(Path),
    #[error("`{0}` cannot be set.")]
    NotSettable(Path),
    #[error("`{0}` cannot be written, because a value stands where its table should be.")]
    NotATable(Path),
    #[error("A name cannot be blank.")]
    BlankName,
    #[error("The name `{0}` is taken.")]
    NameTaken(String),
    /// Mesos would refuse the new name of a role, for the reason given.
    #[error("{0}")]
    InvalidRoleName(String),
}

impl Edit {
    /// Applies this edit to `text`, under the what-if that the user has selected.
    pub fn apply(&self, text: &str, what_if: Option<&str>) -> Result<Edited, EditError> {
        let open = || Editor::new(text, what_if);
        match self {
            Self::Set { path, text } => open()?.set(path, text),
            Self::Add {
                list,
                stem,
                template,
            } => open()?.add_from_template(list, stem, template),
            Self::SetList { path, items } => open()?.set_list(path, items),
            Self::Duplicate(path) => open()?.duplicate(path),
            Self::Reset(path) => open()?.reset(path),
            Self::AddWhatIf(proposal) => proposal.add_to(text),
            Self::Remove(path) => removal::remove(text, what_if, path),
            Self::Rename { path, to } => open()?.rename(path, to.trim()),
            Self::Batch(edits) => apply_batch(edits, text, what_if),
        }
    }
}

fn apply_batch(edits: &[Edit], text: &str, what_if: Option<&str>) -> Result<Edited, EditError> {
    let mut outcome = Edited {
        text: text.into(),
        entry: None,
        losses: Vec::new(),
    };
    for edit in edits {
        let step = edit.apply(&outcome.text, what_if)?;
        outcome.text = step.text;
        outcome.entry = step.entry.or(outcome.entry);
        outcome.losses.extend(step.losses);
    }
    Ok(outcome)
}

/// Writes each `PATH=VALUE` of `--set` into the text, in order.
pub fn assign(
    text: &str,
    what_if: Option<&str>,
    assignments: &[String],
) -> Result<String, EditError> {
    let mut text = text.to_owned();
    for assignment in assignments {
        text = Editor::new(&text, what_if)?.assign(assignment)?.text;
    }
    Ok(text)
}

/// Writes many values or entries in one pass. A new entry of the file gets a header of its own.
pub fn put_all(
    text: &str,
    what_if: Option<&str>,
    changes: &[(Path, Node)],
) -> Result<String, EditError> {
    Ok(Editor::new(text, what_if)?.put_all(changes)?.text)
}

/// Writes a whole file, laid out as a person would write it.
pub fn to_text(file: &Node) -> String {
    layout::document(file).to_string()
}
