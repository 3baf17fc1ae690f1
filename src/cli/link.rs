//! `offerlab link`, which prints a share link.

use super::arguments::VariantArguments;
use super::{CommandResult, Output, Status};
use crate::analysis::Outcome;
use crate::scenario::link::{Link, View};

pub fn link(variant: &VariantArguments, base: &str, output: &mut Output) -> CommandResult {
    let (input, scenario) = variant.open()?;
    let what_if = scenario.what_if.clone();
    let document = input.with_assignments(what_if.as_deref(), &variant.assignments)?;
    // The link carries the digest, so that whoever opens it can tell if they get another result.
    let digest = Outcome::simulate(scenario, &mut ()).recorder.digest();
    let link = Link {
        text: document.text().into(),
        view: View {
            what_if,
            digest: Some(digest),
            ..input.view
        },
    };
    output.line(&link.address(base));
    Ok(Status::Success)
}
