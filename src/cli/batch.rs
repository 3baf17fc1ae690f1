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

    let shows_progress = io::stderr().is_terminal();
    let finished = AtomicUsize::new(0);
    let results = parallel::map(variants.iter().collect(), |variant| {
        let result = Trial::run(document, variant);
        if shows_progress {
            let count = finished.fetch_add(1, Ordering::Relaxed) + 1;
            eprint!("\r{count} of {} runs", variants.len());
        }
        result
    });
    if shows_progress {
        eprintln!();
    }
    let summaries: Result<Vec<RunSummary>, _> = results.into_iter().collect();
    Ok(summaries?)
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
