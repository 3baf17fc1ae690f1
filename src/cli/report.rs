//! `offerlab report`, which writes one page for a design review.

use std::fs;
use std::rc::Rc;

use super::arguments::ReportArguments;
use super::input::Input;
use super::output::note;
use super::sweep::named_sweep;
use super::{CommandResult, Output, Status, progress};
use crate::analysis::experiment::runs::{Runs, Unanswered};
use crate::export::{Report, ReportRequest};
use crate::scenario::link::View;
use crate::scenario::{Document, Path, Scenario};
use crate::units::text::listed;

const MAX_WHAT_IFS_NAMED: usize = 5;

pub fn report(arguments: &ReportArguments, output: &mut Output) -> CommandResult {
    let (input, scenario) = arguments.variant.open()?;
    let what_if = scenario.what_if.as_deref();
    let sweep_name = arguments.sweep.clone().or(input.view.sweep.clone());
    let document = document_to_report(arguments, &input, &scenario, sweep_name.as_deref())?;

    if let Some(name) = &sweep_name {
        named_sweep(name, &scenario)?;
    }
    let request = ReportRequest {
        what_ifs: what_ifs_to_report(&document, what_if, &input.view),
        sweep: sweep_name,
        base: arguments.base.clone(),
    };
    let mut runs = Runs::new(Rc::new(document));
    let report = match progress::with_all_runs(&mut runs, |runs| Report::new(&request, runs)) {
        Ok(report) => report,
        Err(Unanswered::Refused(reason)) => return Err(reason.into()),
        Err(Unanswered::Pending) => unreachable!("every run that it wanted has been made"),
    };
    let text = if arguments.markdown {
        report.markdown()
    } else {
        report.html()
    };
    match arguments.output.as_str() {
        "-" => output.line(text.trim_end()),
        path => {
            fs::write(path, text).map_err(|error| format!("{path} cannot be written: {error}."))?
        }
    }
    Ok(Status::Success)
}

/// The scenario with the flags written into its text, so that the report's link gives the same
/// runs.
fn document_to_report(
    arguments: &ReportArguments,
    input: &Input,
    scenario: &Scenario,
    sweep_name: Option<&str>,
) -> CommandResult<Document> {
    let mut assignments = arguments.variant.assignments.clone();
    if let Some(name) = sweep_name
        && let Some(what_if) = &arguments.variant.what_if
    {
        // Assigning to a sweep that does not exist would make one.
        named_sweep(name, scenario)?;
        let setting = Path::new(&["sweep", name, "what_if"]);
        assignments.push(format!("{setting}={}", toml_edit::Value::from(what_if)));
    }
    Ok(input.with_assignments(scenario.what_if.as_deref(), &assignments)?)
}

/// The run that the others are set against, and then those others. `None` is the baseline.
fn what_ifs_to_report(
    document: &Document,
    chosen: Option<&str>,
    view: &View,
) -> Vec<Option<String>> {
    let chosen = chosen.map(String::from);
    let mut what_ifs = if let Some(other) = &view.compare
        && chosen == view.what_if
    {
        vec![chosen, other.what_if().map(String::from)]
    } else if chosen.is_some() {
        vec![None, chosen]
    } else {
        baseline_and_what_ifs_as_long(document)
    };
    what_ifs.dedup();
    what_ifs
}

/// Totals of runs that last differently long cannot be compared, so those are left out with a note.
fn baseline_and_what_ifs_as_long(document: &Document) -> Vec<Option<String>> {
    let end_of = |what_if: Option<&str>| Some(document.scenario(what_if, &[]).ok()?.end);
    let baseline_end = end_of(None);
    let mut kept = vec![None];
    let mut left_out = Vec::new();
    for what_if in document.draft().what_ifs() {
        if end_of(Some(&what_if.name)) == baseline_end {
            kept.push(Some(what_if.name));
        } else {
            left_out.push(what_if.name);
        }
    }
    if !left_out.is_empty() {
        let names = listed(&left_out, MAX_WHAT_IFS_NAMED);
        note!("Left out, for a different duration: {names}. Name one with --what-if.");
    }
    kept
}
