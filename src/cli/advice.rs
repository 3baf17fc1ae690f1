//! `offerlab explain` and `offerlab advise`, which say what is wrong and what would help.

use super::arguments::{ExplainArguments, VariantArguments};
use super::variant::{find_actor, time_in_run};
use super::{CommandResult, Output, Status};
use crate::analysis::diagnose::explain::why_no_offer;
use crate::analysis::experiment::parallel;
use crate::analysis::experiment::remedies::{Effect, Remedy, remedies_for};
use crate::analysis::experiment::trial::Trial;
use crate::analysis::{Outcome, Timeline};
use crate::engine::Moment;
use crate::export::finding_lines;
use crate::units::text::join;

/// `explain` runs in slices of this many events, so as to stop soon after the moment asked about.
const EVENTS_PER_SLICE: u64 = 1000;
/// The lines under a remedy start where its title does.
const REMEDY_INDENT: &str = "             ";

pub fn explain(arguments: &ExplainArguments, output: &mut Output) -> CommandResult {
    let (_, scenario) = arguments.variant.open()?;
    let Some(scheduler) = find_actor(&arguments.framework, &scenario)?.scheduler() else {
        return Err(format!("`{}` is not a framework.", arguments.framework).into());
    };
    let time = time_in_run(arguments.at, &scenario)?;

    let mut timeline = Timeline::new(scenario.clone());
    while !timeline.has_ended() && timeline.reached() <= time {
        timeline.advance(EVENTS_PER_SLICE);
    }
    if let Some(notice) = timeline.recorder.stop_notice() {
        eprintln!("note: {notice}");
    }

    let cursor = timeline.seek(Moment::after(time));
    let name = &scenario.framework(scheduler).name;
    output.line(&format!("{name} at {}", cursor.moment.time.clock(3)));
    for sentence in why_no_offer(scheduler, &cursor, &timeline) {
        output.line(&format!("  {sentence}"));
    }
    Ok(Status::Success)
}

/// Prints each finding, and then simulates its remedies and prints them with the best first.
pub fn advise(variant: &VariantArguments, output: &mut Output) -> CommandResult {
    let (input, scenario) = variant.open()?;
    let before = Outcome::simulate(scenario.clone(), &mut ())
        .recorder
        .summary();
    if let Some(notice) = &before.stop_notice {
        eprintln!("note: {notice}");
    }
    if before.findings.is_empty() {
        output.line("No findings.");
        if let Some(sentence) = before.still_waiting() {
            output.line(&sentence);
        }
    }

    let what_if = scenario.what_if.as_deref();
    for finding in &before.findings {
        output.line(&finding_lines(finding));
        output.flush();
        let mut tried = parallel::map(remedies_for(finding, &scenario), |remedy| {
            let mut remedied = remedy.variant(what_if);
            // The user's own `--set` comes first, so that the remedy can override it.
            remedied.assignments = [variant.assignments.clone(), remedied.assignments].concat();
            let after = Trial::run(&input.document, &remedied);
            (remedy, Effect::new(finding, &before, &after))
        });
        tried.sort_by_key(|(_, effect)| effect.rank());
        for (remedy, effect) in &tried {
            print_remedy(remedy, effect, output);
        }
        output.line("");
    }
    Ok(Status::Success)
}

fn print_remedy(remedy: &Remedy, effect: &Effect, output: &mut Output) {
    let grade = effect.grade.name();
    output.line(&format!(
        "  {grade:<9}  {}. {}",
        remedy.title, effect.description
    ));
    for harm in &effect.harms {
        output.line(&format!("{REMEDY_INDENT}Harm: {harm}"));
    }
    let flags = remedy
        .assignments
        .iter()
        .map(|assignment| set_flag(assignment));
    output.line(&format!("{REMEDY_INDENT}{}", join(flags, " ")));
}

/// The assignment as a flag that can be pasted into a POSIX shell.
fn set_flag(assignment: &str) -> String {
    format!("--set '{}'", assignment.replace('\'', r"'\''"))
}
