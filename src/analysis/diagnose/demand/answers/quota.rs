//! Answers for a task that quota keeps from the room that it needs.

use super::suitability::for_each;
use super::{Agents, Answer, amount};
use crate::analysis::diagnose::demand::Reason;
use crate::analysis::diagnose::demand::inquiry::Inquiry;
use crate::analysis::diagnose::explain::Sentence;
use crate::model::{Quota, QuotaRoleInStageTwo};
use crate::protocol::Actor;
use crate::units::text::counted;
use crate::units::{AgentId, Duration, Quantities, ResourceKind, RoleId, Scalar};

/// An offer that was cut within this time and one allocation interval shows that offers are still
/// being cut. It is twice the default filter, which separates two such offers of one agent.
const RECENT_CUT: Duration = Duration::from_secs(10);

/// The first of the framework's roles that has quota, and where it stands.
struct OwnQuota<'a> {
    role: RoleId,
    quota: &'a Quota,
    consumed: &'a Quantities,
}

fn find_own_quota<'a>(inquiry: &'a Inquiry) -> Option<OwnQuota<'a>> {
    let mut roles = inquiry.roles.iter().zip(&inquiry.quota_books);
    roles.find_map(|(&role, book)| {
        let specs = &inquiry.survey.ledger.roles;
        Some(OwnQuota {
            role,
            consumed: book.consumed_by(role)?,
            quota: &specs.iter().find(|spec| spec.role == role)?.quota,
        })
    })
}

/// Whether this version of Mesos caps a role at its limits, and not at its guarantee.
fn has_limits(inquiry: &Inquiry) -> bool {
    inquiry.scenario().allocator.quota_role_in_stage_two == QuotaRoleInStageTwo::ToLimits
}

pub fn own_quota(inquiry: &Inquiry) -> Answer {
    let scenario = inquiry.scenario();
    let catalog = &scenario.catalog;
    let own = find_own_quota(inquiry).expect("only a role with quota is stopped by it");
    let (word, caps): (_, Vec<(ResourceKind, Scalar)>) = if has_limits(inquiry) {
        ("limit", own.quota.limits.clone())
    } else {
        ("guarantee", own.quota.guarantees.iter().collect())
    };
    let need = inquiry.need_at_once().scalars;
    let would_pass = |&&(kind, cap): &&(ResourceKind, Scalar)| {
        !need.get(kind).is_zero() && own.consumed.get(kind) + need.get(kind) > cap
    };
    let is_met = |&&(kind, cap): &&(ResourceKind, Scalar)| own.consumed.get(kind) >= cap;
    let passed = caps.iter().find(would_pass).or(caps.iter().find(is_met));

    let mut first = inquiry
        .about()
        .text(" is held back by the quota of role ")
        .role(own.role, scenario);
    first = match passed {
        Some(&(kind, cap)) => first.text(format!(
            ", which has a {word} of {} and uses {}.",
            amount(kind, cap, catalog),
            amount(kind, own.consumed.get(kind), catalog)
        )),
        None => first.text(", which is offered only the resources that it is guaranteed."),
    };
    let needs = catalog.in_words(&need);
    let second = match inquiry.gang_size() {
        1 => format!("It needs {needs} {}.", for_each(inquiry)),
        size => format!("It needs {needs} for a gang of {}.", counted(size, "task")),
    };
    let answer = Answer::new(Reason::QuotaLimit(own.role), first).and(Sentence::new(second));
    if has_limits(inquiry) {
        return answer;
    }
    answer.and(Sentence::new(
        "Before Mesos 1.9, a guarantee is also the most that a role is offered.",
    ))
}

pub fn headroom(inquiry: &Inquiry, agents: &[AgentId]) -> Answer {
    let agents = Agents::of(agents);
    let opening = inquiry.about().text(format!(
        " would fit on {}, but what is free there is kept for ",
        counted(agents.0, "agent")
    ));
    kept_for(inquiry, opening)
}

/// Finishes a sentence with the role whose guarantee is in the way.
fn kept_for(inquiry: &Inquiry, opening: Sentence) -> Answer {
    let scenario = inquiry.scenario();
    let need = inquiry.matcher.need();
    let own_roles = inquiry.roles;
    let all = inquiry.survey.headroom();
    let has_what_it_needs = |kept: &Quantities| {
        need.scalars
            .iter()
            .any(|(kind, _)| !kept.get(kind).is_zero())
    };
    let mut others = all.iter().filter(|one| !own_roles.contains(&one.role));
    let chosen = others.clone().find(|one| has_what_it_needs(&one.kept));
    let chosen = chosen.or(others.next()).or(all.first());
    let headroom = chosen.expect("only an unmet guarantee keeps headroom");

    let first = opening
        .text("the guarantee of role ")
        .role(headroom.role, scenario)
        .text(".");
    let kept = scenario.catalog.in_words(&headroom.kept);
    let mut second = if headroom.is_idle {
        format!("{kept} of that guarantee is unmet, and the role has no work that wants it.")
    } else {
        format!("{kept} of that guarantee is unmet.")
    };
    if all.len() > 1 {
        let more = counted(all.len() as u64 - 1, "other role");
        second += &format!(" Room is kept for {more} too.");
    }
    let reason = Reason::Headroom {
        role: headroom.role,
        is_idle: headroom.is_idle,
    };
    Answer::new(reason, first).and(Sentence::new(second))
}

/// Says that quota is cutting the framework's offers into pieces that it cannot use, if it is.
pub fn cut_offers(inquiry: &Inquiry) -> Option<Answer> {
    let survey = inquiry.survey;
    let scenario = inquiry.scenario();
    let framework = survey.ledger.framework(inquiry.id.scheduler);
    let cut = framework.last_cut_offer.as_ref()?;
    let last_launch = survey.ledger.workload(inquiry.id).work.last_launch;
    let need = inquiry.matcher.need();
    // A launch on one offer of a batch does not make up for the others of that batch.
    let is_superseded = cut.at < last_launch && Some(cut.at) < framework.last_offer;
    if survey.now - cut.at > RECENT_CUT + scenario.allocator.allocation_interval
        || is_superseded
        || cut.offered.contains(&need.scalars)
    {
        return None;
    }
    let offered = scenario.catalog.in_words(&cut.offered);
    let example = Sentence::new(format!(
        "It needs {} {}, and was last offered only {offered} of ",
        scenario.catalog.in_words(&need.scalars),
        for_each(inquiry)
    ))
    .name(Actor::Agent(cut.agent), scenario)
    .text(", which had room.");

    let Some(own) = find_own_quota(inquiry) else {
        survey.headroom().first()?;
        let opening = inquiry
            .about()
            .text(" gets offers that are too small, because the rest is kept for ");
        return Some(kept_for(inquiry, opening).and(example));
    };
    let first = inquiry
        .about()
        .text(" gets offers that it cannot use, because each is cut to what is left of the quota ")
        .text("of role ")
        .role(own.role, scenario)
        .text(".");
    let why = "One offer uses up the role's quota of one resource, so the next has none of it.";
    let answer = Answer::new(Reason::QuotaCut(own.role), first);
    Some(answer.and(example).and(Sentence::new(why)))
}
