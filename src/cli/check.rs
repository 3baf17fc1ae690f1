//! `offerlab check`, which verifies the `expect` entries of scenarios, and their questions.

use std::rc::Rc;

use super::arguments::CheckArguments;
use super::input::Input;
use super::{CommandResult, Output, Status, progress, review, status_of};
use crate::analysis::experiment::verdict::Verdict;
use crate::analysis::verify_expectations;
use crate::scenario::scripts::has_scripts;
use crate::units::text::counted;

/// Checks every scenario, even after a bad one, and gives the worst of their statuses.
pub fn check(arguments: &CheckArguments, output: &mut Output) -> Status {
    let mut worst = Status::Success;
    for scenario in &arguments.scenarios {
        let result = check_one(scenario, &arguments.assignments, output);
        worst = worst.max(status_of(result));
    }
    worst
}

fn check_one(argument: &str, assignments: &[String], output: &mut Output) -> CommandResult {
    let input = Input::open(argument)?;
    // This prints the scenario's notes, and refuses a bad `--set` even if nothing is expected.
    let scenario = input.scenario(None, assignments)?;
    let verdicts = progress::busy("Checking", || {
        verify_expectations(&input.document, assignments)
    })
    .map_err(|problems| input.errors(&problems))?;

    for verdict in &verdicts {
        let mark = if verdict.passed() { "ok  " } else { "FAIL" };
        let name = &verdict.expectation.name;
        let evidence = verdict.evidence();
        match &verdict.expectation.what_if {
            Some(what_if) => output.line(&format!("{mark} {name} [{what_if}]: {evidence}")),
            None => output.line(&format!("{mark} {name}: {evidence}")),
        }
    }

    output.flush();
    let gates = scenario
        .questions
        .iter()
        .filter(|question| question.is_gate);
    let answers = review::answer_all(gates.cloned().collect(), &input, assignments);
    for answer in &answers {
        let mark = if answer.fails_gate() { "FAIL" } else { "ok  " };
        output.line(&format!(
            "{mark} {}: {} {}",
            answer.name,
            answer.heading(),
            answer.sentence
        ));
    }

    let mut error = verdicts.iter().find_map(Verdict::error);
    if verdicts.is_empty() && input.document.draft().tree().is_some_and(has_scripts) {
        // Only a run can show that a script is valid.
        let recorder = progress::simulate(Rc::new(scenario)).recorder;
        error = recorder.stop_notice().filter(|_| recorder.has_failed());
    }
    if let Some(error) = error {
        output.flush();
        return Err(format!("{}: {error}", input.name).into());
    }
    let failed = verdicts.iter().filter(|verdict| !verdict.passed()).count();
    let failed = failed + answers.iter().filter(|answer| answer.fails_gate()).count();
    if verdicts.is_empty() && answers.is_empty() {
        output.line(&format!(
            "{}: valid, with no expectations to check",
            input.name
        ));
    } else {
        let mut total = counted(verdicts.len() as u64, "expectation");
        if !answers.is_empty() {
            total += &format!(" and {}", counted(answers.len() as u64, "question"));
        }
        output.line(&format!("{}: {total}, {failed} failed", input.name));
    }
    output.flush();
    Ok(if failed == 0 {
        Status::Success
    } else {
        Status::Failed
    })
}
