//! `offerlab advise`, which says what is wrong and what would help.

use super::arguments::VariantArguments;
use super::output::note;
use super::{CommandResult, Output, Status, progress};
use crate::analysis::experiment::remedies::{Complaint, Effect, Remedy, remedies_for};
use crate::analysis::experiment::trial::{RunSummary, Trial};
use crate::export::{advice_json, finding_lines, wait_lines};
use crate::units::text::{counted, join};

/// The lines under a remedy start where its title does.
const REMEDY_INDENT: &str = "             ";

/// Of the waits that get no remedies of their own, this many are listed.
const MAX_WAITS_LISTED: usize = 10;

/// Simulates the remedies for each finding and each other wait, and prints them with the best
/// first.
pub fn advise(variant: &VariantArguments, as_json: bool, output: &mut Output) -> CommandResult {
    let (input, scenario) = variant.open()?;
    let before = progress::simulate(scenario.clone()).recorder.summary();
    if let Some(notice) = &before.stop_notice {
        note!("{notice}");
    }

    let what_if = scenario.what_if.as_deref();
    let document = &*input.document;
    let try_remedies = |complaint: &Complaint| {
        let remedies = remedies_for(complaint, &scenario);
        let mut tried = progress::map_with_progress(&remedies, "remedies", |remedy| {
            let mut remedied = remedy.variant(what_if);
            // The user's own `--set` comes first, so that the remedy can override it.
            remedied.assignments = [variant.assignments.clone(), remedied.assignments].concat();
            let after = Trial::run(document, &remedied);
            (
                remedy.clone(),
                Effect::new(complaint, &before, after.as_ref()),
            )
        });
        tried.sort_by_key(|(_, effect)| effect.rank());
        tried
    };

    let complaints = Complaint::all(&before, &scenario);
    if as_json {
        let mut advice = Vec::new();
        for complaint in complaints {
            let tried = try_remedies(&complaint);
            advice.push((complaint, tried));
        }
        output.line(&format!("{:#}", advice_json(&before, &advice)));
    } else {
        print_advice(&before, &complaints, try_remedies, output);
    }
    Ok(Status::Success)
}

/// Prints each trouble before its remedies are tried, since those may take a while.
fn print_advice(
    run: &RunSummary,
    complaints: &[Complaint],
    try_remedies: impl Fn(&Complaint) -> Vec<(Remedy, Effect)>,
    output: &mut Output,
) {
    if run.is_healthy() {
        output.line("No findings.");
    }
    let mut last_tried = Vec::new();
    for complaint in complaints {
        if let Some(finding) = &complaint.finding {
            output.line(&finding_lines(finding));
            output.flush();
            let tried = try_remedies(complaint);
            if !tried.is_empty() && tried == last_tried {
                output.line("  The remedies and their verdicts are the same as above.\n");
            } else {
                print_remedies(&tried, output);
            }
            last_tried = tried;
        }
    }
    let mut without_remedies = 0;
    for other in run.other_waits() {
        let mut all = complaints.iter();
        if let Some(complaint) = all.find(|complaint| complaint.is_about_only(&other.wait)) {
            output.line(&wait_lines(&other));
            output.flush();
            print_remedies(&try_remedies(complaint), output);
        } else {
            without_remedies += 1;
            if without_remedies <= MAX_WAITS_LISTED {
                output.line(&wait_lines(&other));
                output.line("");
            }
        }
    }
    if without_remedies > MAX_WAITS_LISTED {
        let left_out = counted((without_remedies - MAX_WAITS_LISTED) as u64, "more wait");
        output.line(&format!("and {left_out}; --json lists them all"));
    }
    if let Some(sentence) = run.undone_work() {
        output.line(&sentence);
    }
}

fn print_remedies(tried: &[(Remedy, Effect)], output: &mut Output) {
    if tried.is_empty() {
        output.line("  No general remedy applies here.");
    }
    for (remedy, effect) in tried {
        let grade = effect.grade.name();
        output.line(&format!(
            "  {grade:<9}  {}. {}",
            remedy.title, effect.description
        ));
        if let Some(cost) = effect.cost.in_words() {
            output.line(&format!("{REMEDY_INDENT}Cost: {cost}."));
        }
        for harm in &effect.harms {
            output.line(&format!("{REMEDY_INDENT}Harm: {harm}"));
        }
        let flags = remedy
            .assignments
            .iter()
            .map(|assignment| set_flag(assignment));
        output.line(&format!("{REMEDY_INDENT}{}", join(flags, " ")));
    }
    output.line("");
}

/// The assignment as a flag that can be pasted into a POSIX shell.
fn set_flag(assignment: &str) -> String {
    format!("--set '{}'", assignment.replace('\'', r"'\''"))
}
