//! `offerlab run`, which prints a summary, JSON or one process's log.

use super::arguments::RunArguments;
use super::variant::find_actor;
use super::{CommandResult, Output, Status};
use crate::analysis::Outcome;
use crate::export;
use crate::logs::log_of;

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
        Outcome::simulate(scenario.clone(), &mut *log)
    } else {
        Outcome::simulate(scenario.clone(), &mut ())
    };
    if arguments.json {
        output.line(&format!("{:#}", export::json(&outcome)));
    } else if logged_path.is_none() {
        output.line(export::summary(&outcome).trim_end());
    }
    output.flush();

    if let Some(notice) = outcome.recorder.stop_notice() {
        eprintln!("note: {notice}");
    }
    let is_senders_variant =
        scenario.what_if == input.view.what_if && arguments.variant.assignments.is_empty();
    if is_senders_variant
        && let Some(senders_digest) = &input.view.digest
        && *senders_digest != outcome.recorder.digest()
    {
        eprintln!(
            "note: The link's digest is {senders_digest}. \
             This release computes a different result from the sender's."
        );
    }
    Ok(Status::Success)
}
