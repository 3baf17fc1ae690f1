//! Symptoms of offers that a framework neither uses nor gives back.

use super::Detection;
use crate::analysis::diagnose::demand::{Holder, Reason, Wait};
use crate::analysis::diagnose::findings::context::DetectorContext;
use crate::analysis::diagnose::findings::episodes::Evidence;
use crate::units::Duration;

/// A scheduler that is keeping up answers an offer well within this, unless it means to hold it.
const LONG_HOLD: Duration = Duration::from_secs(10);

/// The workload waits for what will come free only when it has run.
pub fn deadlock(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    deadlock_over_offers(wait, context).or_else(|| deadlock_with_launcher(wait, context))
}

/// The framework's process is a task that ends with its work. Such tasks fill the cluster, and none
/// of their frameworks runs anything.
fn deadlock_with_launcher(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    let (Reason::ClusterFull { holder } | Reason::Fragmented { holder }) = wait.reason else {
        return None;
    };
    let scenario = &context.ledger.scenario;
    let launched_by = |id| scenario.framework(id).spec.launched_by.as_ref();
    let host = launched_by(wait.workload.scheduler)?;
    if holder?.scheduler != host.scheduler {
        return None;
    }
    let mut hosted = scenario
        .scheduler_ids()
        .filter(|&id| launched_by(id) == Some(host));
    if hosted.any(|id| context.framework(id).work.believed > 0) {
        return None;
    }
    let evidence = format!(
        "The tasks of {} in {} are the schedulers of other frameworks. They held the room that \
         those frameworks needed, so none of them could finish and make way.",
        host.workload,
        context.name(host.scheduler)
    );
    Some(Detection::since(
        context.stalled_since(wait),
        Evidence::BeforeAccount(evidence),
    ))
}

/// The framework runs nothing, and waits for offers that another holds while that one does the
/// same.
fn deadlock_over_offers(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    let other = holder_in_deadlock(wait, context)?.scheduler;
    let mut its_waits = context.waits_of(other).iter();
    its_waits.find_map(|its_wait| holder_in_deadlock(its_wait, context))?;

    let id = wait.workload.scheduler;
    let evidence = format!(
        "{} held offers of {} and waited for more, while {} did the same with {}.",
        context.name(id),
        context.in_words(&context.framework(id).offered),
        context.name(other),
        context.in_words(&context.framework(other).offered)
    );
    Some(Detection::since(
        context.stalled_since(wait),
        Evidence::Words(evidence),
    ))
}

/// The other framework that the workload waits for, if its own holds offers and runs nothing.
fn holder_in_deadlock(wait: &Wait, context: &DetectorContext) -> Option<Holder> {
    let holder = holder_on_purpose(wait)?;
    let id = wait.workload.scheduler;
    let own = context.framework(id);
    if holder.scheduler == id || own.work.running > 0 || own.outstanding == 0 {
        return None;
    }
    Some(holder)
}

/// Work waits for room that is in offers that a framework keeps, and it is not a deadlock.
pub fn hoarding(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    let holder = holder_on_purpose(wait)?;
    let stalled_since = context.stalled_since(wait);
    if context.now - stalled_since < LONG_HOLD || deadlock(wait, context).is_some() {
        return None;
    }
    let evidence = format!("{} had {} waiting.", wait.title(), wait.count_in_words());
    Some(Detection {
        culprit: Some(holder.scheduler),
        ..Detection::since(stalled_since, Evidence::BeforeAccount(evidence))
    })
}

/// Who holds the workload's room, unless that framework is only slow to get to its offers.
fn holder_on_purpose(wait: &Wait) -> Option<Holder> {
    let (Reason::HeldOffers(holder) | Reason::SplitOffers(holder)) = wait.reason else {
        return None;
    };
    if holder.is_behind || holder.holds_for < LONG_HOLD {
        return None;
    }
    Some(holder)
}
