//! Why an import fails. Each reader has an error type of its own, and these gather them.

use super::File;
use super::history::{HistoryError, Question};
use super::log::NoOffers;
use super::marathon::MarathonError;
use super::policy::PolicyError;
use super::recognise::RecogniseError;
use super::schedules::ScheduleError;
use super::spark::SparkError;
use super::state::StateError;
use crate::scenario::Problems;
use crate::scenario::edit::EditError;
use crate::scenario::paste::PasteError;
use crate::units::text::join;

/// Why the files gave no scenario. It prints one cause to a line.
#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("{}", with_name_on_each_line(name, error))]
    InFile { name: String, error: FileError },
    #[error("{first} and {second} each describe a whole cluster. Import one of them.")]
    TwoClusters { first: String, second: String },
    #[error(
        "This says nothing of agents or work. Import it together with the master's /state, or add \
         it to a scenario."
    )]
    NoCluster,
    #[error("There is nothing to import.")]
    NoFiles,
    #[error(transparent)]
    Edit(#[from] EditError),
    /// Every file was read, but a value in one is outside what a scenario allows.
    #[error("{}", describe_invalid(.0))]
    InvalidScenario(Problems),
}

/// What is wrong with one file.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error(transparent)]
    Paste(#[from] PasteError),
    #[error(transparent)]
    Recognise(#[from] RecogniseError),
    #[error(transparent)]
    State(#[from] StateError),
    #[error(transparent)]
    Log(#[from] NoOffers),
    #[error(transparent)]
    Marathon(#[from] MarathonError),
    #[error(transparent)]
    Policy(#[from] PolicyError),
    #[error(transparent)]
    Schedule(#[from] ScheduleError),
    /// The questions are those that reading had come upon, which may be what is wrong.
    #[error("{error}")]
    History {
        error: HistoryError,
        questions: Vec<Question>,
    },
    #[error(transparent)]
    Spark(#[from] SparkError),
    /// The file is a scenario with errors, or is being added to one.
    #[error(transparent)]
    Scenario(#[from] Problems),
    #[error(transparent)]
    Edit(#[from] EditError),
}

#[derive(Debug, thiserror::Error)]
#[error("{name} is over the limit of {} MB for a file.", File::MAX_BYTES >> 20)]
pub struct FileTooLarge {
    pub name: String,
}

impl ImportError {
    /// The choices that might make the import succeed.
    pub fn questions(&self) -> &[Question] {
        match self {
            Self::InFile {
                error: FileError::History { questions, .. },
                ..
            } => questions,
            _ => &[],
        }
    }
}

impl FileError {
    pub fn in_file(self, name: &str) -> ImportError {
        ImportError::InFile {
            name: name.into(),
            error: self,
        }
    }
}

fn with_name_on_each_line(name: &str, error: &FileError) -> String {
    // A message may quote the file, and a terminal would obey its control characters.
    let message = error
        .to_string()
        .replace(|letter: char| letter.is_control() && letter != '\n', " ");
    join(message.lines().map(|line| format!("{name}: {line}")), "\n")
}

/// The problems' line numbers are left out, since the user has never seen the text they are in.
fn describe_invalid(problems: &Problems) -> String {
    let lines = problems.errors().map(|problem| {
        let cause = problem.describe();
        format!("The imported scenario would not be valid. {cause}")
    });
    join(lines, "\n")
}
