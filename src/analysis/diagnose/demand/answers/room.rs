//! Answers for a task that the agents have no room left for.

use super::suitability::{for_each, need_in_words, ports_of};
use super::{
    Agents, Answer, agents_in_service, amount, is_whole_cluster, ports_in_words, resource_name,
};
use crate::analysis::diagnose::demand::funnel::Funnel;
use crate::analysis::diagnose::demand::inquiry::Inquiry;
use crate::analysis::diagnose::demand::stop::Stop;
use crate::analysis::diagnose::demand::survey::Holdings;
use crate::analysis::diagnose::demand::{Occupier, Reason};
use crate::analysis::diagnose::explain::Sentence;
use crate::protocol::Actor;
use crate::units::text::{capitalised, counted, grouped};
use crate::units::{
    AgentId, Duration, Order, Ports, Quantities, ResourceKind, Scalar, SchedulerId, WorkloadId,
};

/// A sentence names this many holders, and counts the rest.
const MAX_HOLDERS_NAMED: usize = 3;

/// A queue stands if its oldest task has waited this long.
const STANDING: Duration = Duration::from_secs(30);

/// A cluster with no more than this part of a resource free is busy, and not idle.
const BUSY_SLACK: f64 = 0.15;

/// `commonest` is the resource that most of the `agents` lack.
pub fn occupied(inquiry: &Inquiry, commonest: ResourceKind, agents: &[AgentId]) -> Answer {
    let catalog = &inquiry.scenario().catalog;
    let need = &inquiry.matcher.need().scalars;
    let pool = unused_between(inquiry, agents);
    let scarce = need.iter().find(|&(kind, needs)| pool.get(kind) < needs);
    let kind = scarce.map_or(commonest, |(kind, _)| kind);
    let holdings = inquiry.survey.holdings(Some(kind), agents);
    let holder = largest_other_holder(inquiry, kind, &holdings);

    let needs = amount(kind, need.get(kind), catalog);
    let each = for_each(inquiry);
    let free = amount(kind, pool.get(kind), catalog);
    let answer = if scarce.is_some() {
        let where_it_may_run = if is_whole_cluster(inquiry, agents) {
            "The cluster is full: ".into()
        } else {
            let agents = Agents::of(agents);
            let the_agents = capitalised(&agents.the());
            format!("{the_agents} that it may use {} full: ", agents.are())
        };
        let left = if pool.get(kind).is_zero() {
            "and none is".into()
        } else {
            format!("with only {free}")
        };
        let first = Sentence::new(where_it_may_run)
            .workload(inquiry.id, inquiry.scenario())
            .text(format!(" needs {needs} {each}, {left} free."));
        Answer::new(Reason::ClusterFull { holder }, first)
    } else {
        let first = inquiry.about().text(format!(
            " needs {} on one agent, and what is free is in smaller pieces: {free} over {}.",
            need_in_words(inquiry),
            counted(agents.len() as u64, "agent")
        ));
        Answer::new(Reason::Fragmented { holder }, first)
    };
    answer
        .and(out_of_bounds(inquiry, kind, agents, &pool))
        .and(who_holds(inquiry, Some(kind), &holdings))
}

/// Says how much more is unused on these agents than the `pool` that the workload may use.
fn out_of_bounds(
    inquiry: &Inquiry,
    kind: ResourceKind,
    agents: &[AgentId],
    pool: &Quantities,
) -> Option<Sentence> {
    let ledger = inquiry.survey.ledger;
    if ledger.reserved(kind).is_zero() {
        return None;
    }
    let mut unused = Quantities::default();
    let mut within_limits = Quantities::default();
    for &agent in agents {
        unused += &ledger.unused_on(agent).quantities();
        within_limits += &inquiry.within_limits(agent).quantities();
    }
    let for_volumes = unused.saturating_sub(&within_limits).get(kind);
    if !for_volumes.is_zero() {
        return Some(Sentence::new(format!(
            "That leaves out {} reserved for instances with volumes that are not running. Scaling \
             an app down keeps its reservations.",
            amount(kind, for_volumes, &inquiry.scenario().catalog)
        )));
    }
    let barred = unused.saturating_sub(pool).get(kind);
    if barred.is_zero() {
        return None;
    }
    Some(Sentence::new(format!(
        "That leaves out {} that it may not use, because of roles or reservations.",
        amount(kind, barred, &inquiry.scenario().catalog)
    )))
}

/// Says that the cluster is full, if what is free is only what has just been given back.
///
/// In a busy cluster some task has always just ended. That room is not why a queue stands.
pub fn standing_queue(inquiry: &Inquiry) -> Option<Answer> {
    let survey = inquiry.survey;
    let ledger = survey.ledger;
    let totals = ledger.workload(inquiry.id);
    if survey.now - totals.oldest_wait()? < STANDING {
        return None;
    }
    let need = &inquiry.matcher.need().scalars;
    let free = ledger.total.saturating_sub(&ledger.used);
    let (kind, _) = need.iter().find(|&(kind, each)| {
        let is_scarce = free.get(kind).as_f64() <= ledger.total.get(kind).as_f64() * BUSY_SLACK;
        is_scarce && free.get(kind) < each.times(totals.work.waiting)
    })?;

    let agents: Vec<AgentId> = agents_in_service(survey).collect();
    let holdings = survey.holdings(Some(kind), &agents);
    let holder = largest_other_holder(inquiry, kind, &holdings);
    let needs = amount(kind, need.get(kind), &inquiry.scenario().catalog);
    let first = Sentence::new("The cluster is full: ")
        .workload(inquiry.id, inquiry.scenario())
        .text(format!(
            " needs {needs} {}, and the little that comes free is soon taken again.",
            for_each(inquiry)
        ));
    let answer = Answer::new(Reason::ClusterFull { holder }, first);
    Some(answer.and(who_holds(inquiry, Some(kind), &holdings)))
}

/// Tells of the agents that are large enough, and that the framework is never offered.
pub fn withheld(inquiry: &Inquiry, funnel: &Funnel) -> Option<Sentence> {
    let (reason, count) = funnel.withheld()?;
    let opening = format!("{} {} ", counted(count, "other agent"), Agents(count).are());
    let sentence = match reason {
        Reason::Reserved(role) => Sentence::new(opening)
            .text("reserved for role ")
            .role(role, inquiry.scenario()),
        _ => Sentence::new(opening).text("kept for frameworks that declare the GPU capability"),
    };
    Some(sentence.text("."))
}

pub fn no_room_for_gang(inquiry: &Inquiry, funnel: &Funnel) -> Answer {
    let mut agents = funnel.agents_where(|stop| stop > Stop::OwnQuota);
    agents.extend(&funnel.takers);
    agents.order();
    let pool = unused_between(inquiry, &agents);
    let need = inquiry.need_at_once().scalars;
    let scarcest = need.dominant_share(&pool);
    let kind = scarcest.map_or(ResourceKind::CPUS, |(kind, _)| kind);
    let holdings = inquiry.survey.holdings(Some(kind), &agents);
    let holder = largest_other_holder(inquiry, kind, &holdings);
    let reason = if pool.contains(&need) {
        Reason::Fragmented { holder }
    } else {
        Reason::ClusterFull { holder }
    };
    let first = inquiry.about().text(format!(
        " needs {} tasks of {} at once, and what is free has room for {}.",
        grouped(inquiry.gang_size()),
        need_in_words(inquiry),
        grouped(funnel.room.unused)
    ));
    Answer::new(reason, first).and(who_holds(inquiry, Some(kind), &holdings))
}

pub fn ports_taken(inquiry: &Inquiry, agents: &[AgentId]) -> Answer {
    let count = Agents::of(agents);
    let need = inquiry.matcher.need();
    let taken = inquiry
        .survey
        .unused_on(agents[0], true)
        .lacking_ports(&need.fixed_ports);
    if !taken.is_empty() {
        let first = inquiry.about().text(format!(
            " needs {} of its host, and {} with room for it {} that in use.",
            ports_in_words(&taken),
            count.the(),
            count.have()
        ));
        return Answer::new(Reason::PortsTaken, first)
            .and(who_has_ports(inquiry, agents[0], &taken));
    }
    let first = inquiry.about().text(format!(
        " needs {} {}, and {} with room for it {} too few free.",
        counted(need.ports, "port"),
        for_each(inquiry),
        count.the(),
        count.have()
    ));
    let holdings = inquiry.survey.holdings(None, agents);
    Answer::new(Reason::PortsTaken, first)
        .and(ports_of(inquiry, agents[0]))
        .and(who_holds(inquiry, None, &holdings))
}

/// Names the workload that has some of these ports on the agent.
fn who_has_ports(inquiry: &Inquiry, agent: AgentId, ports: &Ports) -> Option<Sentence> {
    let mut bookings = inquiry.survey.cluster().master.bookings_on(agent);
    let booking = bookings.find(|booking| booking.resources.lacking_ports(ports) != *ports)?;
    let user = WorkloadId {
        scheduler: booking.framework.scheduler,
        index: booking.workload?,
    };
    let scenario = inquiry.scenario();
    let sentence = Sentence::new("On ").name(Actor::Agent(agent), scenario);
    Some(
        sentence
            .text(", it is ")
            .workload(user, scenario)
            .text(" that has it."),
    )
}

/// All that is unused on these agents, of what the workload may use.
fn unused_between(inquiry: &Inquiry, agents: &[AgentId]) -> Quantities {
    let ledger = inquiry.survey.ledger;
    let eligibility = ledger.eligibility();
    let roles = inquiry.roles;
    let may_use = |owner| {
        inquiry.matcher.accepts_role(owner)
            && roles.iter().any(|&role| eligibility.may_use(role, owner))
    };
    inquiry.survey.spend(agents.len());
    let mut pool = Quantities::default();
    for &agent in agents {
        let total = ledger.agent_total(agent);
        if total.reserved().is_empty() {
            let used = &ledger.agents[agent.index()].used;
            pool += &total.unreserved.scalars.saturating_sub(used);
        } else {
            let usable = inquiry.within_limits(agent).filter_by_role(may_use);
            pool += &usable.quantities();
        }
    }
    pool
}

fn largest_other_holder(
    inquiry: &Inquiry,
    kind: ResourceKind,
    holdings: &Holdings,
) -> Option<Occupier> {
    let mut holders = holdings.by_owner.iter().map(|(owner, _)| owner.scheduler);
    let scheduler = holders.find(|&holder| holder != inquiry.id.scheduler)?;
    let group_of = |id: SchedulerId| &inquiry.scenario().framework(id).group;
    inquiry.survey.spend(holdings.by_owner.len() / 4);
    let mut amount = Scalar::ZERO;
    for &(owner, held) in &holdings.by_owner {
        if group_of(owner.scheduler) == group_of(scheduler) {
            amount = amount + held;
        }
    }
    Some(Occupier {
        scheduler,
        kind,
        amount,
    })
}

/// Such as "Of 640 CPUs, search in marathon holds 288 CPUs and nightly in batch 200 CPUs."
fn who_holds(
    inquiry: &Inquiry,
    kind: Option<ResourceKind>,
    holdings: &Holdings,
) -> Option<Sentence> {
    let scenario = inquiry.scenario();
    let catalog = &scenario.catalog;
    let in_words = |held: Scalar| match kind {
        Some(ResourceKind::DISK) => catalog.amount_in_words(ResourceKind::MEM, held),
        Some(kind) => catalog.amount_in_words(kind, held),
        None => counted(held.floor(), "port"),
    };
    let total = match kind {
        Some(kind @ (ResourceKind::MEM | ResourceKind::DISK)) => {
            let name = resource_name(kind, catalog);
            format!("{} of {name}", in_words(holdings.total))
        }
        _ => in_words(holdings.total),
    };
    let holders = &holdings.by_owner;
    holders.first()?;

    let mut sentence = Sentence::new(format!("Of the {total} there, "));
    for (position, &(owner, held)) in holders.iter().take(MAX_HOLDERS_NAMED).enumerate() {
        if position > 0 {
            let is_last = position + 1 == holders.len();
            sentence = sentence.text(if is_last { " and " } else { ", " });
        }
        sentence = match owner.workload_id() {
            Some(id) if id == inquiry.id => sentence.workload(id, scenario).text(" itself"),
            Some(id) => sentence.titled_workload(id, scenario),
            None => sentence.name(Actor::Scheduler(owner.scheduler), scenario),
        };
        sentence = sentence.text(format!(" holds {}", in_words(held)));
    }
    if let Some(rest) = holders.get(MAX_HOLDERS_NAMED..)
        && !rest.is_empty()
    {
        let held = rest.iter().fold(Scalar::ZERO, |sum, (_, held)| sum + *held);
        let others = counted(rest.len() as u64, "other");
        let hold = if rest.len() == 1 { "holds" } else { "hold" };
        sentence = sentence.text(format!(", and {others} {hold} {}", in_words(held)));
    }
    Some(sentence.text("."))
}
