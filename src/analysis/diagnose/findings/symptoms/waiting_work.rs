//! Symptoms that follow from the account of why a workload waits.
//!
//! Most pick out one reason that has a name of its own. The last two, [`service_short`] and
//! [`blocked_work`], hold whatever the reason is.

use super::Detection;
use crate::analysis::diagnose::demand::{Outage, Reason, Wait};
use crate::analysis::diagnose::findings::context::DetectorContext;
use crate::analysis::diagnose::findings::episodes::Evidence;
use crate::units::text::{counted, grouped, percent};
use crate::units::{Duration, SchedulerId, Time};

/// Whole tasks never pack perfectly, so fragmentation is a finding only if it leaves a framework
/// with less than this part of its ideal share.
const FRAGMENTED_PART_OF_IDEAL: f64 = 0.5;

/// Less than this part of the ideal share is unfair, if another framework has an excess.
const UNFAIR_PART_OF_IDEAL: f64 = 2.0 / 3.0;

/// Allows for rounding, when one more task would bring a share exactly to the ideal.
const SHARE_TOLERANCE: f64 = 1e-6;

/// A launch or a refusal within this time shows that resources are still changing hands.
const RECENT: Duration = Duration::from_secs(30);

fn account_alone() -> Evidence {
    Evidence::BeforeAccount(String::new())
}

/// No agent could take the work even if it were up and empty.
pub fn never_fits(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    if !wait.never_fits() {
        return None;
    }
    Some(Detection {
        began: Some(wait.since.max(context.stalled_since(wait))),
        ..Detection::new(account_alone())
    })
}

/// The scheduler refuses the agents that have room, because its executors have failed there.
pub fn barred_agents(wait: &Wait, _: &DetectorContext) -> Option<Detection> {
    if wait.reason != Reason::BarredAgents {
        return None;
    }
    Some(Detection::new(account_alone()))
}

/// The work would fit, but for a guarantee that nobody uses.
pub fn idle_headroom(wait: &Wait, _: &DetectorContext) -> Option<Detection> {
    if !matches!(wait.reason, Reason::Headroom { is_idle: true, .. }) {
        return None;
    }
    Some(Detection::new(account_alone()))
}

/// The work would fit and quota allows it, and its framework is not offered the room.
pub fn starvation(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    let id = wait.workload.scheduler;
    let framework = context.framework(id);
    let has_no_offers =
        framework.outstanding == 0 && framework.last_offer < Some(context.last_sample);
    let since = match wait.reason {
        // Offers of other agents, which it cannot use, are no relief from this.
        Reason::ServedLast => context.stalled_since(wait).min(framework.unserved_since()),
        Reason::InLine
        | Reason::BelowMinimumOffer
        | Reason::HeldOffers(_)
        | Reason::Outage(Outage::AllocatorBehind)
            if has_no_offers =>
        {
            framework.unserved_since()
        }
        _ => return None,
    };
    let evidence = format!(
        "{} had work waiting and no offer that it could use for {}, \
         while the cluster had {} unused.",
        context.name(id),
        (context.now - since).in_words(),
        context.unused_in_words()
    );
    Some(Detection::since(since, Evidence::BeforeAccount(evidence)))
}

/// The framework has far less than its share, because what is free comes in pieces too small.
pub fn fragmentation(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    if !is_squeezed_out(wait, FRAGMENTED_PART_OF_IDEAL, context) {
        return None;
    }
    let id = wait.workload.scheduler;
    let evidence = if matches!(wait.reason, Reason::Fragmented { .. }) {
        account_alone()
    } else {
        Evidence::Words(format!(
            "{} needed {} on one agent. Resources came free in smaller pieces, which {} took.",
            context.name(id),
            context.in_words(&wait.search.as_ref()?.need),
            context.name(taker_of_small_pieces(id, context)?)
        ))
    };
    Some(Detection::since(context.stalled_since(wait), evidence))
}

/// Another framework that is launching tasks while this one turns down offers as too small.
fn taker_of_small_pieces(id: SchedulerId, context: &DetectorContext) -> Option<SchedulerId> {
    let is_recent = |time: Time| context.now - time < RECENT;
    if !is_recent(context.framework(id).last_undersized_offer?) {
        return None;
    }
    let other = context.other_latest_launcher(id)?;
    if is_recent(context.framework(other).work.last_launch) {
        Some(other)
    } else {
        None
    }
}

/// The framework has well under its ideal share, while another has more than its own.
pub fn below_fair_share(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    if !is_squeezed_out(wait, UNFAIR_PART_OF_IDEAL, context)
        || fragmentation(wait, context).is_some()
    {
        return None;
    }
    let id = wait.workload.scheduler;
    let other = context.other_in_excess(id)?;
    Some(Detection::new(Evidence::BeforeAccount(format!(
        "{} had work waiting and a dominant share of {}, while {} had {}. Mesos offers all \
         that an agent has free at once, and never takes back what is in use.",
        context.name(id),
        share_against_ideal(id, context)?,
        context.name(other),
        share_against_ideal(other, context)?
    ))))
}

/// Whether no agent has room for the work, although its framework has less than `part_of_ideal` of
/// its ideal share and is due another task.
fn is_squeezed_out(wait: &Wait, part_of_ideal: f64, context: &DetectorContext) -> bool {
    let id = wait.workload.scheduler;
    // Nobody else can be to blame if nobody else holds any of the scarce resource.
    let (Reason::ClusterFull { holder: Some(_) } | Reason::Fragmented { .. }) = wait.reason else {
        return false;
    };
    let (Some(search), Some(ideal)) = (&wait.search, context.ideal_share(id)) else {
        return false;
    };
    let share = context.share(id);
    let share_with_next_task = share + context.ledger.share_in_use(&search.need);
    share < part_of_ideal * ideal && share_with_next_task <= ideal + SHARE_TOLERANCE
}

fn share_against_ideal(id: SchedulerId, context: &DetectorContext) -> Option<String> {
    Some(format!(
        "{} against an ideal {}",
        percent(context.share(id)),
        percent(context.ideal_share(id)?)
    ))
}

/// A service has fewer instances running, or healthy, than it is to have.
pub fn service_short(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    let totals = context.ledger.workload(wait.workload);
    if let Some(since) = context.survey.unhealthy_since(wait.workload) {
        let evidence = format!(
            "{} had {} of {} healthy.",
            wait.name,
            grouped(totals.healthy()),
            counted(totals.wanted, "instance")
        );
        let since = since.min(totals.waiting_since.unwrap_or(since));
        return Some(Detection {
            began: Some(since),
            ..Detection::new(Evidence::BeforeAccount(evidence))
        });
    }
    // A deployment can wait while the service is whole.
    if !wait.is_service || totals.unmet() == 0 {
        return None;
    }
    let evidence = format!(
        "{} had {} of {} running.",
        wait.name,
        grouped(totals.work.running),
        counted(totals.wanted, "instance")
    );
    let since = totals.waiting_since.unwrap_or(wait.since);
    Some(Detection::throughout(
        since,
        Evidence::BeforeAccount(evidence),
    ))
}

/// A job has tasks waiting, and none of them starts.
pub fn blocked_work(wait: &Wait, context: &DetectorContext) -> Option<Detection> {
    if wait.is_service || has_had_its_part(wait) {
        return None;
    }
    let evidence = format!(
        "{} had {} waiting, and none started.",
        wait.title(),
        wait.count_in_words()
    );
    let since = context.stalled_since(wait);
    Some(Detection::throughout(
        since,
        Evidence::BeforeAccount(evidence),
    ))
}

/// Whether its framework is running tasks, and only a full cluster or a quota keeps it from running
/// more. That is how sharing is meant to work, so its cause is stated and no alarm is raised.
fn has_had_its_part(wait: &Wait) -> bool {
    let is_out_of_room = matches!(
        wait.reason,
        Reason::ClusterFull { .. } | Reason::Fragmented { .. } | Reason::QuotaLimit(_)
    );
    let search = wait.search.as_ref();
    is_out_of_room && search.is_some_and(|search| !search.framework_used.is_empty())
}
