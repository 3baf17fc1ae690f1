//! Runs many variants of a scenario on all cores, for a sweep or a report.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::CommandResult;
use crate::analysis::experiment::parallel;
use crate::analysis::experiment::trial::{RunSummary, Trial, Variant};
use crate::scenario::Document;
use crate::units::text::join;

/// The summaries of the variants, in their order. A terminal is shown the progress.
pub fn run_all(document: &Document, variants: &[Variant]) -> CommandResult<Vec<RunSummary>> {
    // A bad value in the last variant should not be found only after all the others have run.
    for variant in variants {
        validate(document, variant)?;
    }

    let results = map_with_progress(variants, "runs", |variant| Trial::run(document, variant));
    let summaries: Result<Vec<RunSummary>, _> = results.into_iter().collect();
    Ok(summaries?)
}

/// Does `work` on each item, on all cores, and counts the finished ones on a terminal.
pub fn map_with_progress<Item: Sync, Output: Send>(
    items: &[Item],
    plural: &str,
    work: impl Fn(&Item) -> Output + Send + Sync,
) -> Vec<Output> {
    let shows_progress = io::stderr().is_terminal();
    let finished = AtomicUsize::new(0);
    let outputs = parallel::map(items.iter().collect(), |item| {
        let output = work(item);
        if shows_progress {
            let count = finished.fetch_add(1, Ordering::Relaxed) + 1;
            eprint!("\r{count} of {} {plural}", items.len());
        }
        output
    });
    if shows_progress {
        eprintln!();
    }
    outputs
}

fn validate(document: &Document, variant: &Variant) -> CommandResult<()> {
    let Err(error) = Trial::new(document, variant) else {
        return Ok(());
    };
    if variant.assignments.is_empty() {
        return Err(error.into());
    }
    Err(format!("With {}: {error}", join(&variant.assignments, ", ")).into())
}
