//! Symptoms of work that waits although its scheduler is ready to launch it.
//!
//! They differ in how far the work gets. It may fit nowhere ([`never_fits`]). An agent may have
//! room that is kept from it ([`idle_headroom`]), or that it is never offered ([`starvation`]). Or
//! no agent may have room while it has less than its share ([`fragmentation`] and
//! [`below_fair_share`]).

use super::{Detection, DetectorContext};
use crate::analysis::observe::ledger::Ledger;
use crate::protocol::DeclineReason;
use crate::units::text::percent;
use crate::units::{Duration, Quantities, RoleId, SchedulerId, Time};

/// Whole tasks never pack perfectly, so fragmentation is a finding only if it leaves a framework
/// with less than this part of its ideal share.
const FRAGMENTED_PART_OF_IDEAL: f64 = 0.5;

/// Less than this part of the ideal share is unfair, if another framework has an excess.
const UNFAIR_PART_OF_IDEAL: f64 = 2.0 / 3.0;

/// A share counts as an excess above this multiple of the ideal, which allows for whole tasks.
const EXCESS_MULTIPLE_OF_IDEAL: f64 = 1.1;

/// Allows for rounding, when one more task would bring a share exactly to the ideal.
const SHARE_TOLERANCE: f64 = 1e-6;

/// A launch or a refusal within this time shows that resources are still changing hands.
const RECENT: Duration = Duration::from_secs(30);

/// The framework has work that no agent could take even if it were empty.
pub fn never_fits(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let framework = context.framework(id);
    if framework.waiting == 0 {
        return None;
    }
    let reason = context.unschedulable.reason(id)?;
    Some(Detection {
        began: Some(framework.waiting_since),
        ..Detection::new(reason.into())
    })
}

/// The framework's work would fit, but for a guarantee that nobody uses.
pub fn idle_headroom(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let need = context.need(id)?;
    let headroom = context.idle_headroom(id)?;
    if context.has_room_within_quota(id, need)
        || context.is_capped(id, need)
        || !context.has_room(id, need)
    {
        return None;
    }
    Some(Detection::new(format!(
        "had work waiting, while {} stood idle as headroom for the guarantee of role {}.",
        context.in_words(&headroom.kept),
        context.ledger.scenario.catalog.role_name(headroom.role)
    )))
}

/// The framework has work that would fit and that quota allows, and it gets no offer.
pub fn starvation(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let need = context.need(id)?;
    let framework = context.framework(id);
    let has_subscribed = framework.subscribes > 0;
    let was_offered =
        framework.outstanding > 0 || framework.last_offer >= Some(context.last_sample);
    // A framework that turns down offers that are large enough has itself to blame.
    let is_choosy = matches!(
        framework.last_refusal,
        Some(DeclineReason::Constraints | DeclineReason::AgentBarred | DeclineReason::BackingOff)
    );
    if !has_subscribed || was_offered || is_choosy || !context.has_room_within_quota(id, need) {
        return None;
    }
    let since = framework.unserved_since();
    let evidence = format!(
        "had work waiting and no offer for {}, while the cluster had {} unused.",
        (context.now - since).in_words(),
        context.unused_in_words()
    );
    Some(Detection::since(since, evidence))
}

/// The framework has far less than its share, because what is free comes in pieces too small.
pub fn fragmentation(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let need = context.need(id)?;
    if !is_squeezed_out(id, need, FRAGMENTED_PART_OF_IDEAL, context) {
        return None;
    }
    let cause = if context.fits_across_agents(id, need) {
        format!(
            "The cluster had {} unused, but no agent had that much.",
            context.unused_in_words()
        )
    } else {
        format!(
            "Resources came free in smaller pieces, which {} took.",
            context.name(taker_of_small_pieces(id, context)?)
        )
    };
    let evidence = format!("needed {} on one agent. {cause}", context.in_words(need));
    let last_launch = context.framework(id).last_launch;
    Some(Detection::since(last_launch, evidence))
}

/// Another framework that is launching tasks while this one turns down offers as too small.
fn taker_of_small_pieces(id: SchedulerId, context: &DetectorContext) -> Option<SchedulerId> {
    let is_recent = |time: Time| context.now - time < RECENT;
    if !is_recent(context.framework(id).last_undersized_offer?) {
        return None;
    }
    context.others(id).find(|&other| {
        let other = context.framework(other);
        other.launched > 0 && is_recent(other.last_launch)
    })
}

/// The framework has well under its ideal share, while another has more than its own.
pub fn below_fair_share(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let need = context.need(id)?;
    if !is_squeezed_out(id, need, UNFAIR_PART_OF_IDEAL, context)
        || fragmentation(id, context).is_some()
    {
        return None;
    }
    let mut others = context.others(id);
    let other = others.find(|&other| has_unearned_excess(other, context))?;
    Some(Detection::new(format!(
        "had work waiting and a dominant share of {}, while {} had {}.",
        share_against_ideal(id, context),
        context.name(other),
        share_against_ideal(other, context)
    )))
}

/// Whether the framework has less than `part_of_ideal` of its ideal share, and is due another
/// task, but no agent has room for one.
fn is_squeezed_out(
    id: SchedulerId,
    need: &Quantities,
    part_of_ideal: f64,
    context: &DetectorContext,
) -> bool {
    let share = context.share(id);
    let ideal = context.ideal_share(id);
    let share_with_next_task = share + context.ledger.share_in_use(need);
    share < part_of_ideal * ideal
        && share_with_next_task <= ideal + SHARE_TOLERANCE
        && !context.is_capped(id, need)
        && !context.has_room(id, need)
}

fn has_unearned_excess(id: SchedulerId, context: &DetectorContext) -> bool {
    let mut roles = context.info(id).roles.iter();
    context.share(id) > EXCESS_MULTIPLE_OF_IDEAL * context.ideal_share(id)
        && !roles.any(|&role| is_entitled(role, context.ledger))
}

/// Whether the role has a guarantee or may use a reservation. Either is a decision to be unequal.
fn is_entitled(role: RoleId, ledger: &Ledger) -> bool {
    let eligibility = ledger.eligibility();
    if let Some(spec) = ledger.roles.iter().find(|spec| spec.role == role)
        && eligibility.enforces(&spec.quota)
        && !spec.quota.guarantees.is_empty()
    {
        return true;
    }
    let mut reservations = ledger.agent_totals().flat_map(|total| total.reserved());
    reservations.any(|(owner, _)| eligibility.may_use(role, *owner))
}

fn share_against_ideal(id: SchedulerId, context: &DetectorContext) -> String {
    format!(
        "{} against an ideal {}",
        percent(context.share(id)),
        percent(context.ideal_share(id))
    )
}
