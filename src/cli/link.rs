//! `offerlab link`, which prints a share link.

use super::arguments::VariantArguments;
use super::{CommandResult, Output, Status};
use crate::analysis::Digest;
use crate::engine::{Moment, RunStatus, Simulation};
use crate::scenario::Scenario;
use crate::scenario::link::{Link, View};

/// A run of more events than this is not worth waiting for, only to get its digest.
const MAX_EVENTS_FOR_A_DIGEST: u64 = 500_000;

fn digest_if_quick(scenario: &Scenario) -> Option<String> {
    let mut simulation = Simulation::new(scenario.config.clone());
    let mut digest = Digest::new(scenario);
    let status = simulation.run_towards(Moment::END, MAX_EVENTS_FOR_A_DIGEST, &mut digest);
    (status == RunStatus::Finished).then(|| digest.to_string())
}

pub fn link(variant: &VariantArguments, base: &str, output: &mut Output) -> CommandResult {
    let (input, scenario) = variant.open()?;
    let what_if = scenario.what_if.clone();
    let document = input.with_assignments(what_if.as_deref(), &variant.assignments)?;
    // The link carries the digest, so that whoever opens it can tell if they get another result.
    let digest = digest_if_quick(&scenario);
    let link = Link {
        text: document.text().into(),
        view: View {
            what_if,
            digest,
            ..input.view
        },
    };
    output.line(&link.address(base));
    Ok(Status::Success)
}
