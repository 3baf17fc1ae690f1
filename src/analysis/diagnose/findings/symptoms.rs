//! The conditions of one framework that become findings once they have held for long enough.

use super::survey::DetectorContext;
use crate::model::FrameworkKind;
use crate::protocol::DeclineReason;
use crate::scenario::FindingKind as ResourceKind;
use crate::units::text::{counted, grouped, percent};
use crate::units::{self, Duration, Quantities, RoleId, SchedulerId, Time};

pub struct Symptom {
    pub kind: ResourceKind,
    pub headline: &'static str,
    /// Anything briefer is only slowness. One that lasts to the end of the run needs half of this.
    pub lasting: Duration,
    pub sign: fn(SchedulerId, &DetectorContext) -> Option<Detection>,
}

#[derive(Default)]
pub struct Detection {
    /// The rest of a sentence that begins with the framework's name.
    pub evidence: String,
    /// When it began and ended, if that is known more exactly than by looking.
    pub began: Option<Time>,
    pub ended: Option<Time>,
    /// Whatever held before this was interrupted.
    pub not_before: Time,
}

const fn symptom(
    kind: ResourceKind,
    headline: &'static str,
    seconds: u64,
    sign: fn(SchedulerId, &DetectorContext) -> Option<Detection>,
) -> Symptom {
    Symptom {
        kind,
        headline,
        lasting: Duration::from_secs(seconds),
        sign,
    }
}

/// Causes come before what they lead to.
pub const SYMPTOMS: [Symptom; 12] = [
    symptom(
        ResourceKind::SubscribeStorm,
        "Subscribe storm",
        0,
        subscribe_storm,
    ),
    symptom(
        ResourceKind::OfferBacklog,
        "Offer backlog",
        60,
        offer_backlog,
    ),
    // Noticing that an agent has gone takes up to 90 s by itself.
    symptom(
        ResourceKind::GhostExecutors,
        "Ghost executors",
        200,
        ghost_executors,
    ),
    symptom(
        ResourceKind::BarredAgents,
        "Barred agents",
        90,
        barred_agents,
    ),
    symptom(
        ResourceKind::NeverFits,
        "Work that can never fit",
        0,
        never_fits,
    ),
    symptom(ResourceKind::Deadlock, "Deadlock", 60, deadlock),
    symptom(ResourceKind::Hoarding, "Hoarding", 40, hoarding),
    symptom(
        ResourceKind::IdleHeadroom,
        "Idle quota headroom",
        60,
        idle_headroom,
    ),
    symptom(ResourceKind::Starvation, "Starvation", 120, starvation),
    symptom(
        ResourceKind::Fragmentation,
        "Fragmentation",
        120,
        fragmentation,
    ),
    symptom(
        ResourceKind::BelowFairShare,
        "Below fair share",
        120,
        below_fair_share,
    ),
    symptom(
        ResourceKind::UnevenExecutors,
        "Uneven executors",
        20,
        uneven_executors,
    ),
];

const STORM_CALLS: u64 = 50;
const STORM_CALLS_A_SECOND: f64 = 20.0;
/// A scheduler this far behind is not choosing to keep offers or tasks: it has not got to them.
const LAGGING: Duration = Duration::from_secs(5);
const LONG_HOLD: Duration = Duration::from_secs(10);
const TURNOVER: Duration = Duration::from_secs(30);

fn sign(evidence: String) -> Option<Detection> {
    Some(Detection {
        evidence,
        ..Detection::default()
    })
}

fn since(not_before: Time, evidence: String) -> Option<Detection> {
    Some(Detection {
        evidence,
        not_before,
        ..Detection::default()
    })
}

fn subscribe_storm(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let attempts = Some(survey.ledger.tally(id).subscribe_attempts)
        .filter(|attempts| attempts.count >= STORM_CALLS && attempts.last >= survey.last_look)?;
    let took = attempts.last - attempts.first;
    (attempts.count as f64 >= took.secs_f64() * STORM_CALLS_A_SECOND).then(|| Detection {
        evidence: format!(
            "sent SUBSCRIBE {} times in {} before it had a reply.",
            grouped(attempts.count),
            took.in_words()
        ),
        began: Some(attempts.first),
        ended: Some(attempts.last),
        not_before: attempts.first,
    })
}

fn offer_backlog(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let (tally, lag) = (survey.ledger.tally(id), survey.lag(id));
    let lagging = survey
        .ledger
        .scenario
        .master
        .offer_timeout
        .map_or(LAGGING, |timeout| LAGGING.min(timeout.scaled(0.5)));
    (lag >= lagging
        && tally
            .last_offer
            .is_some_and(|at| tally.outstanding > 0 || at >= survey.last_look))
    .then_some(())?;
    sign(format!(
        "was {} behind its mailbox, with {} outstanding and {} rescinded so far.",
        lag.in_words(),
        counted(tally.outstanding, "offer"),
        grouped(tally.rescinded)
    ))
}

fn ghost_executors(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let tally = Some(survey.ledger.tally(id))
        .filter(|tally| tally.ghosts > 0 && !tally.is_down && survey.lag(id) < LAGGING)?;
    let own = survey
        .ledger
        .tasks
        .unordered()
        .filter(|(task, record)| task.framework.scheduler == id && record.is_believed);
    let oldest = own.filter_map(|(_, record)| record.ended).min()?;
    let evidence = format!(
        "counted {} as alive, of which {} had ended. The oldest had been gone for {}.",
        counted(tally.believed, "task"),
        grouped(tally.ghosts),
        (survey.now - oldest).in_words()
    );
    Some(Detection {
        began: Some(oldest),
        ..since(oldest, evidence)?
    })
}

fn barred_agents(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let tally = survey.ledger.tally(id);
    survey.need(id).filter(|_| {
        tally.barred_agents > 0
            && tally
                .last_response
                .refusals
                .iter()
                .any(|r| r.example == DeclineReason::AgentBarred)
    })?;
    sign(format!(
        "had work waiting, and refused {} on which its executors had failed.",
        counted(tally.barred_agents, "agent")
    ))
}

fn never_fits(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let tally = survey.ledger.tally(id);
    let why = survey.misfits.of(id).filter(|_| tally.waiting > 0)?;
    Some(Detection {
        evidence: why.into(),
        began: Some(tally.waiting_since),
        ..Detection::default()
    })
}

fn holds_long(id: SchedulerId, survey: &DetectorContext) -> bool {
    survey
        .ledger
        .tally(id)
        .oldest_offer()
        .is_some_and(|made| survey.now - made >= LONG_HOLD)
        && survey.lag(id) < LAGGING
}

fn waits_while_holding(id: SchedulerId, survey: &DetectorContext) -> bool {
    survey.need(id).is_some() && survey.ledger.tally(id).running == 0 && holds_long(id, survey)
}

fn deadlock(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let tally = Some(survey.ledger.tally(id)).filter(|_| waits_while_holding(id, survey))?;
    let (other, theirs) = survey
        .others(id)
        .find(|(other, _)| waits_while_holding(*other, survey))?;
    let (own, other) = (survey.words(&tally.offered), survey.name(other));
    since(
        tally.last_launch,
        format!(
            "held offers of {own} and waited for more, while {other} did the same with {}.",
            survey.words(&theirs.offered)
        ),
    )
}

fn hoarding(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let tally = Some(survey.ledger.tally(id))
        .filter(|_| holds_long(id, survey) && deadlock(id, survey).is_none())?;
    let could_use = |other| {
        survey.need(other).is_some_and(|need| {
            tally.offered.contains(&need.scalars) && !survey.is_capped(other, need)
        })
    };
    let (other, theirs) = survey.others(id).find(|(other, theirs)| {
        survey.now - theirs.last_launch.max(theirs.waiting_since) >= LONG_HOLD && could_use(*other)
    })?;
    let held = (survey.now - tally.oldest_offer()?).in_words();
    sign(format!(
        "kept offers of {} for {held}, while {} had {} waiting.",
        survey.words(&tally.offered),
        survey.name(other),
        counted(theirs.waiting, "task")
    ))
}

fn idle_headroom(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let need = survey.need(id)?;
    let (role, kept, _) = survey
        .headroom(id)
        .into_iter()
        .find(|(_, _, is_wanted)| !is_wanted)?;
    (!survey.fits_beside_headroom(id, need)
        && !survey.is_capped(id, need)
        && survey.has_room(id, &need.scalars))
    .then_some(())?;
    let role = survey.ledger.scenario.catalog.role_name(role);
    sign(format!(
        "had work waiting, while {} stood idle as headroom for the guarantee of role {role}.",
        survey.words(&kept)
    ))
}

fn starvation(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let tally = survey.ledger.tally(id);
    let is_choosy = matches!(
        tally.last_refusal,
        Some(DeclineReason::Constraints | DeclineReason::AgentBarred | DeclineReason::BackingOff)
    );
    let is_unserved =
        tally.outstanding == 0 && tally.last_offer.is_none_or(|at| at < survey.last_look);
    let need = survey
        .need(id)
        .filter(|_| is_unserved && !is_choosy && tally.subscribes > 0)?;
    (!survey.is_capped(id, need)
        && survey.fits_beside_headroom(id, need)
        && survey.has_room(id, &need.scalars))
    .then_some(())?;
    let waited = (survey.now - tally.unserved_since()).in_words();
    since(
        tally.unserved_since(),
        format!(
            "had work waiting and no offer for {waited}, while the cluster had {} unused.",
            survey.words(&survey.unused())
        ),
    )
}

/// It wants more, may have more, and no agent has room.
fn is_squeezed_out(id: SchedulerId, survey: &DetectorContext, of_ideal: f64) -> bool {
    survey.need(id).is_some_and(|need| {
        let next_share = survey.share(id) + survey.ledger.share_in_use(&need.scalars);
        survey.share(id) < of_ideal * survey.ideal_share(id)
            && next_share <= survey.ideal_share(id) + 1e-6
            && !survey.is_capped(id, need)
            && !survey.has_room(id, &need.scalars)
    })
}

fn fragmentation(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    let (need, tally) = (
        survey
            .need(id)
            .filter(|_| is_squeezed_out(id, survey, 0.5))?,
        survey.ledger.tally(id),
    );
    let is_recent = |time: Time| survey.now - time < TURNOVER;
    let cause = if survey.fits_beside_headroom(id, need) {
        format!(
            "The cluster had {} unused, but no agent had that much.",
            survey.words(&survey.unused())
        )
    } else {
        tally.last_undersized_offer.filter(|at| is_recent(*at))?;
        let (other, _) = survey
            .others(id)
            .find(|(_, theirs)| theirs.launched > 0 && is_recent(theirs.last_launch))?;
        format!(
            "Resources came free in smaller pieces, which {} took.",
            survey.name(other)
        )
    };
    since(
        tally.last_launch,
        format!(
            "needed {} on one agent. {cause}",
            survey.words(&need.scalars)
        ),
    )
}

fn below_fair_share(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    (is_squeezed_out(id, survey, 2.0 / 3.0) && fragmentation(id, survey).is_none()).then_some(())?;
    // A guarantee or a reservation is a decision to be unequal.
    let is_entitled = |role: &RoleId| {
        survey
            .ledger
            .roles
            .iter()
            .any(|spec| spec.role == *role && !spec.quota.guarantees.is_empty())
            || survey.ledger.scenario.agents.iter().any(|agent| {
                agent
                    .spec
                    .resources
                    .reserved()
                    .iter()
                    .any(|(owner, _)| owner == role)
            })
    };
    let has_excess = |other| {
        survey.share(other) > 1.1 * survey.ideal_share(other)
            && !survey.roles(other).iter().any(is_entitled)
    };
    let (other, _) = survey.others(id).find(|(other, _)| has_excess(*other))?;
    let shares = |whom| {
        format!(
            "{} against an ideal {}",
            percent(survey.share(whom)),
            percent(survey.ideal_share(whom))
        )
    };
    sign(format!(
        "had work waiting and a dominant share of {}, while {} had {}.",
        shares(id),
        survey.name(other),
        shares(other)
    ))
}

fn uneven_executors(id: SchedulerId, survey: &DetectorContext) -> Option<Detection> {
    matches!(
        survey.ledger.scenario.framework(id).spec.kind,
        FrameworkKind::Spark(_)
    )
    .then_some(())?;
    let (least, most) = survey
        .executor_cpus(id)
        .filter(|(least, most)| *most >= least.times(2))?;
    survey
        .has_room(
            id,
            &Quantities::from_iter([(units::ResourceKind::CPUS, least)]),
        )
        .then_some(())?;
    sign(format!(
        "had one executor of {most} cores and one of {least}, while other agents had room."
    ))
}
