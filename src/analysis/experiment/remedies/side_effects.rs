//! What a remedy costs, and whom it harms.

use serde::{Deserialize, Serialize};

use super::Complaint;
use super::effect::NOTICEABLE_CHANGE;
use crate::analysis::experiment::trial::RunSummary;
use crate::analysis::observe::scores::Score;
use crate::units::text::{counted, listed};
use crate::units::{Catalog, Quantities, ResourceKind};

/// A workload is harmed if its longest wait grows by this factor, and then by
/// [`HARMFUL_WAIT_MARGIN_SECONDS`] more. The margin keeps a short wait from counting.
const HARMFUL_WAIT_FACTOR: f64 = 2.0;
const HARMFUL_WAIT_MARGIN_SECONDS: f64 = 30.0;

/// A framework takes more of a resource for nothing if its use of that grows this many times as
/// fast as its use of CPUs.
const WASTEFUL_GROWTH: f64 = 1.25;

/// How many names a sentence gives before it only counts the rest.
const MAX_NAMES: usize = 3;

/// What a remedy adds to the cluster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub agents: u64,
    /// Only the built-in resources are counted.
    pub resources: Quantities,
}

impl Cost {
    pub(super) fn new(before: &RunSummary, after: &RunSummary) -> Self {
        let old = before.scores.capacity.quantities();
        Self {
            agents: after.scores.agents.saturating_sub(before.scores.agents),
            resources: after.scores.capacity.quantities().saturating_sub(&old),
        }
    }

    /// Such as `6 more agents, with 96 CPUs, 384 GB`. This is `None` if nothing is added.
    pub fn in_words(&self) -> Option<String> {
        let resources = Catalog::default().in_words(&self.resources);
        if self.agents > 0 {
            let agents = counted(self.agents, "more agent");
            Some(format!("{agents}, with {resources}"))
        } else if self.resources.is_empty() {
            None
        } else {
            Some(format!("another {resources}"))
        }
    }
}

/// The findings that are new, the other work that fares worse, and resources taken for nothing.
pub(super) fn harms(complaint: &Complaint, before: &RunSummary, after: &RunSummary) -> Vec<String> {
    let mut harms = Vec::new();
    for finding in &after.findings {
        let is_new = before.findings.iter().all(|old| old.kind != finding.kind);
        // The same work waiting under another name is part of the verdict.
        let is_of_own_work = !finding.waits.is_empty()
            && finding.waits.iter().all(|wait| {
                let mut own = complaint.waits.iter();
                own.any(|own| own.name == wait.name && own.framework == wait.framework)
            });
        if is_new && !is_of_own_work {
            harms.push(format!("A new finding. {}.", finding.headline));
        }
    }

    // No remedy adds or removes a framework or a workload, so the lists are in step.
    let mut run_less = Vec::new();
    let mut finish_less = Vec::new();
    let mut wait_longer = Vec::new();
    for (old, new) in before.scores.workloads.iter().zip(&after.scores.workloads) {
        let fewer_finished =
            (new.work_finished as f64) < old.work_finished as f64 * (1.0 - NOTICEABLE_CHANGE);
        let harmful_wait = HARMFUL_WAIT_FACTOR * old.longest_wait + HARMFUL_WAIT_MARGIN_SECONDS;
        let is_stuck = new.work_finished == 0 || new.service().is_some();
        if fewer_finished && old.jobs().is_some() {
            finish_less.push(old.title());
        } else if is_stuck && new.waiting > old.waiting && !complaint.includes(old) {
            run_less.push(old.title());
        } else if new.longest_wait > harmful_wait {
            wait_longer.push(old.title());
        }
    }
    for (names, opening) in [
        (run_less, "More is left waiting of"),
        (finish_less, "Less work is finished by"),
        (wait_longer, "The longest wait more than doubles for"),
    ] {
        if !names.is_empty() {
            harms.push(format!("{opening} {}.", listed(&names, MAX_NAMES)));
        }
    }

    let frameworks = before
        .scores
        .frameworks
        .iter()
        .zip(&after.scores.frameworks);
    // A framework that gets more of its work going is meant to take more.
    let as_busy = frameworks.filter(|(old, new)| new.waiting >= old.waiting);
    let wastes = as_busy.filter_map(|(old, new)| waste(old, new));
    harms.extend(wastes.take(MAX_NAMES));
    harms
}

/// Says that a framework now takes much more of some resource for each of its CPUs, if it does.
fn waste(old: &Score, new: &Score) -> Option<String> {
    let before = old.peak_used.quantities();
    let after = new.peak_used.quantities();
    let growth = |kind| after.get(kind).as_f64() / before.get(kind).as_f64();
    if before.get(ResourceKind::CPUS).is_zero() {
        return None;
    }
    let allowed = WASTEFUL_GROWTH * growth(ResourceKind::CPUS).max(1.0);
    let (kind, _) = before.iter().find(|&(kind, _)| growth(kind) > allowed)?;
    let catalog = Catalog::default();
    Some(format!(
        "{} takes {} in place of {}.",
        new.name,
        catalog.amount_in_words(kind, after.get(kind)),
        catalog.amount_in_words(kind, before.get(kind))
    ))
}
