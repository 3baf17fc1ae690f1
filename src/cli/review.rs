//! The commands that answer a design review's questions.
//!
//! `offerlab review` answers those that the scenario holds. Each of the others asks one of its own.

use serde_json::{Value, json};

use super::input::Input;
use super::output::Output;
use super::questions::{Asking, QuestionCommand};
use super::{CommandResult, Status, progress};
use crate::analysis::experiment::review::{self, Answer, Verdict};
use crate::analysis::experiment::runs::Runs;
use crate::export::{answer_json, answer_text};
use crate::scenario::review::Question;

/// Answers the question that a command's flags describe.
pub fn ask(command: &QuestionCommand, output: &mut Output) -> CommandResult {
    let asking = command.asking();
    let (input, scenario) = asking.variant.open()?;
    let mut question = command.question(&scenario)?;
    question.what_if = scenario.what_if.clone();
    question.seeds = asking.seeds.unwrap_or(question.seeds);
    let answer = answer_all(vec![question], &input, &asking.variant.assignments).remove(0);
    if answer.verdict == Verdict::Refused {
        return Err(answer.sentence.into());
    }
    if asking.json {
        output.line(&format!("{:#}", answer_json(&answer)));
    } else {
        output.line(&answer_text(&answer));
    }
    Ok(status(&[answer]))
}

/// Answers the scenario's own questions. With `--what-if`, all are asked of that what-if.
pub fn review(asking: &Asking, output: &mut Output) -> CommandResult {
    let (input, scenario) = asking.variant.open()?;
    let mut questions = scenario.questions.clone();
    if questions.is_empty() {
        return Err(
            "The scenario has no `question` entries. Add one, or use `survive`, `size`, \
                    `deploy`, `patch` or `starve`."
                .into(),
        );
    }
    for question in &mut questions {
        question.what_if = asking.variant.what_if.clone().or(question.what_if.take());
        question.seeds = asking.seeds.unwrap_or(question.seeds);
    }
    let answers = answer_all(questions, &input, &asking.variant.assignments);
    if asking.json {
        let answers: Value = answers.iter().map(answer_json).collect();
        output.line(&format!("{:#}", json!({ "questions": answers })));
    } else {
        let texts: Vec<String> = answers.iter().map(answer_text).collect();
        output.line(&texts.join("\n\n\n"));
    }
    Ok(status(&answers))
}

/// Answers each question, with each `--set` applied after the question's own changes.
pub fn answer_all(
    mut questions: Vec<Question>,
    input: &Input,
    assignments: &[String],
) -> Vec<Answer> {
    for question in &mut questions {
        question.assignments.extend_from_slice(assignments);
    }
    let mut runs = Runs::new(input.document.clone());
    let answers: Vec<Option<Answer>> = progress::with_all_runs(&mut runs, |runs| {
        questions
            .iter()
            .map(|question| review::answer(question, runs))
            .collect()
    });
    answers
        .into_iter()
        .map(|answer| answer.expect("it has had all of its runs"))
        .collect()
}

fn status(answers: &[Answer]) -> Status {
    let status_of = |answer: &Answer| match answer.verdict {
        Verdict::Refused => Status::BadInput,
        _ if answer.fails_gate() => Status::Failed,
        _ => Status::Success,
    };
    answers
        .iter()
        .map(status_of)
        .max()
        .unwrap_or(Status::Success)
}
