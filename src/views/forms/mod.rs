//! The forms of the Build tab, worked out from the table of settings.
//!
//! No form is laid out by hand. [`build_form`] walks the declared settings beside the user's file,
//! and returns a tree of [`FormItem`]s for the page to draw:
//!
//! - a table becomes a [`Fold`];
//! - a list of tables becomes an [`EntryList`] of folds, with buttons that add entries;
//! - any other setting becomes a [`Field`], whose [`Control`] follows from its type.
//!
//! So a new setting appears in the forms, with its help and its default, as soon as it is declared.
//!
//! A form holds no state. It is built again from the draft after each change, and what the user
//! does to it becomes an [`Edit`] of the text at the item's path. Only what is unfolded is built,
//! which keeps that cheap for a large file. The draft need not be valid, since each of its problems
//! is shown beside the field or the fold that it is about.

mod builder;
mod fields;
mod suggestions;

use std::collections::BTreeSet;

use self::builder::FormBuilder;
pub use self::builder::SCENARIO_FOLD;
use super::Typing;
use super::form_rows::TableKind;
use crate::scenario::edit::Edit;
use crate::scenario::review::Question;
use crate::scenario::settings::tables;
use crate::scenario::{Draft, Path};

/// One element of a form.
#[derive(Clone, Debug, PartialEq)]
pub enum FormItem {
    Field(Field),
    Fold(Fold),
    List(EntryList),
    /// The switch at the end of a table that shows or hides its advanced settings.
    More {
        /// The switch is opened by this path, as a fold is. It names nothing in the file.
        path: Path,
        /// How many settings it hides at present.
        hidden: usize,
        is_open: bool,
    },
}

/// One setting that has a value of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub path: Path,
    /// Its name in plain words. A key that is no setting has none.
    pub label: Option<&'static str>,
    pub help: &'static str,
    pub control: Control,
    /// What the user is typing here, or else what the file says. It is empty if that is nothing.
    pub value: String,
    /// What holds while the field is empty.
    pub default: String,
    /// Whether `default` comes from the file beneath the selected what-if.
    pub is_inherited: bool,
    pub unit: Option<&'static str>,
    /// Whether the selected what-if has a value of its own here.
    pub is_set_by_what_if: bool,
    pub errors: Vec<String>,
    /// Remarks about a value that is allowed but may surprise.
    pub notes: Vec<String>,
    /// A sentence on the release that brought the setting, if the chosen version lacked it.
    pub arrival: Option<String>,
    /// Whether its values are long enough to need the form's whole width.
    pub is_wide: bool,
}

/// How a field's value is entered.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    /// One line of text, which need not be one of the suggestions.
    Line { suggestions: Vec<String> },
    /// Several lines of text.
    Paragraphs,
    /// Exactly one of these.
    Choice(Vec<Choice>),
    /// A small table, with what its first column proposes.
    Rows(TableKind, Vec<String>),
}

/// One option of a picker.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// What the file says for it.
    pub value: String,
    pub label: String,
}

impl Choice {
    fn new(value: impl ToString, label: impl ToString) -> Self {
        Self {
            value: value.to_string(),
            label: label.to_string(),
        }
    }
}

/// A table, or one entry of a list, that can be folded away.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub path: Path,
    pub title: String,
    /// Its most telling values, to be shown beside the title.
    pub summary: String,
    pub help: &'static str,
    /// Whether it is an entry of a list, and so can be duplicated and removed.
    pub is_entry: bool,
    /// Whether it is an entry with a name and not a number, and so can be renamed.
    pub is_named: bool,
    /// Whether there is an error in it or anywhere below it.
    pub has_errors: bool,
    /// The errors about the table as a whole, which no field inside it shows.
    pub errors: Vec<String>,
    /// Its contents, or `None` while it is folded.
    pub items: Option<Vec<FormItem>>,
}

/// A list of tables, such as the agent groups or the steps of the story.
#[derive(Clone, Debug, PartialEq)]
pub struct EntryList {
    pub path: Path,
    pub title: String,
    pub help: &'static str,
    pub entries: Vec<Fold>,
    /// How many more it has, which would take too long to draw.
    pub unlisted: usize,
    /// There is one for each kind of entry that the list can hold.
    pub add_buttons: Vec<AddButton>,
}

/// A button that adds a new entry to an [`EntryList`].
#[derive(Clone, Debug, PartialEq)]
pub struct AddButton {
    pub label: String,
    pub edit: Edit,
}

/// Builds the whole form for the draft as `what_if` shows it, or `None` if its text does not parse.
///
/// `open` holds the path of each fold that is unfolded, as text. With a `search`, the form has only
/// the settings that match it, however rare they are, with the folds around them open.
pub fn build_form(
    draft: &Draft,
    typing: Option<&Typing>,
    what_if: Option<&str>,
    open: &BTreeSet<String>,
    search: &str,
) -> Option<Vec<FormItem>> {
    let builder = FormBuilder {
        draft,
        typing,
        file: draft.tree()?,
        resolved: &draft.resolved(what_if)?,
        what_if,
        open,
        search: search.trim(),
    };
    Some(builder.top_level())
}

/// Builds the fields of one question of the review. There are none if the text does not parse.
pub fn question_form(
    draft: &Draft,
    typing: Option<&Typing>,
    name: &str,
    open: &BTreeSet<String>,
) -> Vec<FormItem> {
    let Some(file) = draft.tree() else {
        return Vec::new();
    };
    let what_if = file
        .get(tables::QUESTION.name)
        .and_then(|all| all.get(name)?.scalar_at(Question::WHAT_IF.name()));
    let builder = FormBuilder {
        draft,
        typing,
        file,
        resolved: &draft.resolved(what_if).expect("it parses"),
        what_if: None,
        open,
        search: "",
    };
    builder.question(name)
}

/// The folds that must be open for `path` to be seen.
pub fn folds_around(path: &Path) -> impl Iterator<Item = String> {
    (1..=path.len()).map(|length| path.prefix(length).to_string())
}
