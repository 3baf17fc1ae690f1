//! What a history leaves open. The page shows each question as a menu, and the command line has a
//! flag for it.

use serde::{Deserialize, Serialize};

use super::HistoryError;
use super::columns::Column;
use super::values::Unit;
use crate::units::text::listed;

const MAX_CHOICES_LISTED: usize = 20;

/// What a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    /// Which header stands for this column.
    Column(Column),
    /// The unit of the column's bare numbers.
    Unit(Column),
    DateOrder,
    DecimalMark,
    /// Whether sizes are those of each task or of the whole job.
    Sizes,
}

/// What the user has said. A later answer on a topic replaces an earlier one.
pub type Answers = Vec<(Topic, String)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub topic: Topic,
    pub label: String,
    pub choices: Vec<String>,
    /// The position of the choice that holds, whether the user or the file has made it.
    pub chosen: Option<usize>,
}

/// The user's answers, and the questions that reading has come upon.
#[derive(Default)]
pub struct Interview {
    answers: Answers,
    pub questions: Vec<Question>,
}

impl Topic {
    fn label(self) -> String {
        match self {
            Self::Column(column) => column.label().into(),
            Self::Unit(column) => format!("{}, in", column.label()),
            Self::DateOrder => "Dates".into(),
            Self::DecimalMark => "Decimal mark".into(),
            Self::Sizes => "CPUs and memory are".into(),
        }
    }

    pub(super) fn flag(self) -> String {
        match self {
            Self::Column(column) => format!("`--column {column}=HEADER`"),
            Self::Unit(column) => format!("`--unit {column}=UNIT`"),
            Self::DateOrder => "`--dates day-first` or `--dates month-first`".into(),
            Self::DecimalMark => "`--decimal point` or `--decimal comma`".into(),
            Self::Sizes => "`--sizes per-task` or `--sizes per-job`".into(),
        }
    }
}

impl Interview {
    pub fn new(answers: &Answers) -> Self {
        Self {
            answers: answers.clone(),
            questions: Vec::new(),
        }
    }

    /// Returns the position of the user's choice, or else `default`.
    pub(super) fn ask(
        &mut self,
        topic: Topic,
        choices: &[&str],
        default: Option<usize>,
    ) -> Result<Option<usize>, HistoryError> {
        let answer = self.answers.iter().rfind(|(own, _)| *own == topic);
        let answer = answer.map(|(_, answer)| answer.trim().to_lowercase());
        let chosen = match &answer {
            Some(answer) => position_of(answer, topic, choices),
            None => default,
        };
        self.questions.retain(|earlier| earlier.topic != topic);
        self.questions.push(Question {
            topic,
            label: topic.label(),
            choices: choices.iter().map(|choice| (*choice).into()).collect(),
            chosen,
        });
        match (answer, chosen) {
            (Some(answer), None) => Err(HistoryError::Unanswered {
                topic,
                why: format!(
                    "`{answer}` is not one of {}.",
                    listed(choices, MAX_CHOICES_LISTED)
                ),
            }),
            _ => Ok(chosen),
        }
    }

    /// Like [`Self::ask`], but reading cannot go on without a choice, for the reason given.
    pub(super) fn insist(
        &mut self,
        topic: Topic,
        choices: &[&str],
        default: Result<usize, String>,
    ) -> Result<usize, HistoryError> {
        let chosen = self.ask(topic, choices, default.as_ref().ok().copied())?;
        chosen.ok_or_else(|| HistoryError::Unanswered {
            topic,
            why: default.err().unwrap_or_default(),
        })
    }
}

fn position_of(answer: &str, topic: Topic, choices: &[&str]) -> Option<usize> {
    let answer = match topic {
        Topic::Unit(column) => Unit::find(column.units(), answer)?.name.to_lowercase(),
        _ => answer.to_owned(),
    };
    choices
        .iter()
        .position(|choice| choice.to_lowercase() == answer)
}
