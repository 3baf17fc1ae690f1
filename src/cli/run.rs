//! `offerlab run`, which prints a summary, JSON, the jobs or one process's log.

use super::arguments::RunArguments;
use super::output::note;
use super::variant::find_actor;
use super::{CommandResult, Output, Status, progress};
use crate::analysis::Outcome;
use crate::analysis::experiment::table::Table;
use crate::analysis::experiment::trial::RunSummary;
use crate::analysis::observe::grants;
use crate::export;
use crate::logs::log_of;
use crate::units::text::grouped;

pub fn run(arguments: &RunArguments, output: &mut Output) -> CommandResult {
    let (input, scenario) = arguments.variant.open()?;
    let logged_path = if arguments.log {
        Some("master")
    } else {
        arguments.log_of.as_deref()
    };

    let outcome = if let Some(path) = logged_path {
        let actor = find_actor(path, &scenario)?;
        let mut log = log_of(actor, &scenario, |_, line| output.line(line));
        Outcome::simulate(scenario.clone(), &mut *log, |_| {})
    } else {
        progress::simulate(scenario.clone())
    };
    if arguments.json {
        output.line(&format!("{:#}", export::json(&outcome)));
    } else if arguments.jobs {
        print_jobs(&outcome, output);
    } else if arguments.grants {
        print_grants(&outcome, output)?;
    } else if logged_path.is_none() {
        output.line(export::summary(&outcome).trim_end());
    }
    output.flush();

    if let Some(notice) = outcome.recorder.stop_notice() {
        if outcome.recorder.has_failed() {
            return Err(format!("{}: {notice}", input.name).into());
        }
        note!("{notice}");
    }
    let is_senders_variant =
        scenario.what_if == input.view.what_if && arguments.variant.assignments.is_empty();
    if is_senders_variant
        && let Some(senders_digest) = &input.view.digest
        && *senders_digest != outcome.recorder.digest()
    {
        note!(
            "The link's digest is {senders_digest}. \
             This release computes a different result from the sender's."
        );
    }
    Ok(Status::Success)
}

fn print_grants(outcome: &Outcome, output: &mut Output) -> CommandResult<()> {
    let (log, scenario) = (&outcome.recorder.grants, &outcome.recorder.ledger.scenario);
    if scenario.frameworks.len() > grants::MAX_FRAMEWORKS {
        return Err(format!(
            "The table of grants is for at most {} frameworks.",
            grants::MAX_FRAMEWORKS
        )
        .into());
    }
    output.line(export::csv(&Table::from_grants(log, scenario.end, scenario)).trim_end());
    output.flush();
    if log.is_cut_short {
        note!(
            "These are the first {} grants. There were more.",
            grants::MAX_GRANTS
        );
    }
    Ok(())
}

fn print_jobs(outcome: &Outcome, output: &mut Output) {
    let run = RunSummary {
        jobs: outcome.recorder.jobs(),
        ..outcome.recorder.summary()
    };
    output.line(export::csv(&Table::from_jobs(&run)).trim_end());
    output.flush();
    if run.jobs.left_out > 0 {
        let listed = grouped(run.jobs.jobs.len());
        let left_out = grouped(run.jobs.left_out);
        note!("These are the first {listed} jobs. There were {left_out} more.");
    }
}
