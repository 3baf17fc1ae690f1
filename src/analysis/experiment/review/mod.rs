//! The answers to a design review's questions.
//!
//! [`answer()`] takes a [`Question`] and gives an [`Answer`]: a verdict in a sentence, and the tables
//! that bear it out. It runs nothing itself, and asks [`Runs`] for its trials.
//!
//! | File | Its job |
//! |---|---|
//! | `answer` | What every kind of answer is made of |
//! | `premise` | The scenario that a question is about, its seeds, and the events that are added to it |
//! | `survive`, `domains` | Losing a zone, a rack or a host, and telling which of them are alike |
//! | `size`, `search` | The edge at which a setting stops being good enough |
//! | `deploy`, `patch`, `starve` | One question each |
//! | `cure` | The smallest change that makes a service whole |
//!
//! A verdict is that of the worst seed, and an answer says when its seeds disagree.

pub mod answer;
mod cure;
mod deploy;
mod domains;
mod patch;
mod premise;
mod search;
mod size;
mod starve;
mod survive;

pub use answer::{Answer, AnswerTable, Opening, Verdict};

use super::runs::{Runs, Unanswered};
use crate::scenario::review::{Ask, Question};

/// Answers a question, or says why it cannot be answered. This is `None` while trials are missing.
///
/// An answer may come while [`Runs`] still wants the trials that look for its cures.
pub fn answer(question: &Question, runs: &mut Runs) -> Option<Answer> {
    match try_to_answer(question, runs) {
        Ok(answer) => Some(answer),
        Err(Unanswered::Pending) => None,
        Err(Unanswered::Refused(reason)) => Some(Answer::refusal(question, &reason)),
    }
}

fn try_to_answer(question: &Question, runs: &mut Runs) -> Result<Answer, Unanswered> {
    let premise = premise::Premise::new(question, runs)?;
    match question.ask {
        Ask::Survive => survive::answer(&premise, runs),
        Ask::Size => size::answer(&premise, runs),
        Ask::Deploy => deploy::answer(&premise, runs),
        Ask::Patch => patch::answer(&premise, runs),
        Ask::Starve => starve::answer(&premise, runs),
    }
}
