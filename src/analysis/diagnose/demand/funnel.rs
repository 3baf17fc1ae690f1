//! The walk that takes each agent through the obstacles to one task.

use std::{mem, ptr};

use super::inquiry::{Depth, Inquiry};
use super::stop::Stop;
use super::survey::Absence;
use super::{Reason, SuitableGroup};
use crate::allocator::eligibility::{AgentResources, Obstacle};
use crate::frameworks::{Objection, admits_first_task};
use crate::model::Operator;
use crate::protocol::{Grant, Offer};
use crate::units::{
    AgentId, Order, Quantities, ResourceKind, ResourceRequest, Resources, RoleId, Time,
};

/// To find only the cause, the walk ends once this many agents could take the task.
const PLENTY: u64 = 100;

/// Remedies add agents to at most this many groups.
const MAX_SUITABLE_GROUPS: usize = 12;

/// The agents that one obstacle stopped, in order of id.
pub struct Stopped {
    pub stop: Stop,
    pub agents: Vec<AgentId>,
}

/// What became of every agent.
#[derive(Default)]
pub struct Funnel {
    /// In the order in which they are shown, so the last is the reason for the wait.
    pub steps: Vec<Stopped>,
    /// The agents that could take the task.
    pub takers: Vec<AgentId>,
    /// Whether the walk ended early, because there were plenty of takers.
    pub is_partial: bool,
    /// The agents that are not in service, and that would suit the task if they were.
    pub suitable_absentees: Vec<AgentId>,
    /// What would stop the other agents that are not in service.
    pub unsuitable_absentees: Vec<Stopped>,
    /// The objections that stopped an agent that has room, and how many such agents each did.
    pub objections_with_room: Vec<Stopped>,
    pub suitable_groups: Vec<SuitableGroup>,
    /// The filter that ends first, of those that stopped an agent.
    pub first_filter: Option<FilterTimes>,
    pub room: Room,
}

/// When a filter was set, and when it ends.
#[derive(Clone, Copy)]
pub struct FilterTimes {
    pub since: Time,
    pub until: Time,
}

/// How many such tasks the agents have room for, at each stage of the funnel.
#[derive(Default)]
pub struct Room {
    /// If every agent that is ever in service were up and empty.
    pub ever: u64,
    /// If those that are up were empty.
    pub when_empty: u64,
    /// In what is unused. This and the next are counted only for a gang.
    pub unused: u64,
    /// In what is unused, and is not held by another framework.
    pub unheld: u64,
}

impl Funnel {
    /// Takes every agent through the obstacles.
    pub(super) fn new(inquiry: &Inquiry) -> Self {
        let mut walk = Walk {
            inquiry,
            funnel: Self::default(),
            last_empty: None,
        };
        for agent in inquiry.scenario().agent_ids() {
            if walk.has_found_plenty() {
                walk.funnel.is_partial = true;
                break;
            }
            inquiry.survey.spend(1);
            match walk.examine(agent) {
                Ok(()) => walk.funnel.takers.push(agent),
                Err(stop) => tally(&mut walk.funnel.steps, stop, agent),
            }
        }
        walk.funnel.put_in_order();
        walk.funnel
    }

    /// The obstacle that stopped the last agents, unless some agent passed them all.
    pub fn last_stop(&self) -> Option<&Stopped> {
        if self.takers.is_empty() {
            self.steps.last()
        } else {
            None
        }
    }

    /// Whether being up and empty would let no agent that is now up take the task.
    pub fn ends_at_size_or_role(&self) -> bool {
        self.last_stop()
            .is_some_and(|last| last.stop.is_of_size_or_role())
    }

    /// The agents that are up and were stopped by an obstacle that passes `test`, in order of id.
    pub fn agents_where(&self, test: impl Fn(Stop) -> bool) -> Vec<AgentId> {
        let mut agents = Vec::new();
        for step in self.steps.iter().filter(|step| test(step.stop)) {
            agents.extend(&step.agents);
        }
        agents.order();
        agents
    }

    /// The rule that keeps agents from the task although they are large enough, and how many.
    pub fn withheld(&self) -> Option<(Reason, u64)> {
        self.steps.iter().find_map(|step| {
            let reason = match step.stop {
                Stop::KeptForGpus => Reason::KeptForGpus,
                Stop::Reserved(role) => Reason::Reserved(role),
                _ => return None,
            };
            Some((reason, step.agents.len() as u64))
        })
    }

    pub fn without_room(&self) -> Vec<AgentId> {
        self.agents_where(Stop::is_lack_of_room)
    }

    /// Sorts the steps by the order of testing. Among those of one kind, the commonest comes last.
    ///
    /// There is one exception. If the agents that the scheduler allows are full while one that it
    /// rules out has room, then its own rule is what keeps the work waiting, and so comes last.
    fn put_in_order(&mut self) {
        sort_steps(&mut self.steps);
        sort_steps(&mut self.unsuitable_absentees);
        let lacks_room = self
            .last_stop()
            .is_some_and(|last| last.stop.is_lack_of_room());
        let with_room = self.objections_with_room.iter();
        if lacks_room && let Some(decisive) = with_room.max_by_key(|step| step.agents.len()) {
            self.steps.order_by_key(|step| step.stop == decisive.stop);
        }
    }
}

fn sort_steps(steps: &mut [Stopped]) {
    steps.order_by_key(|step| step.stop);
    let is_same_kind = |left: &Stopped, right: &Stopped| {
        mem::discriminant(&left.stop) == mem::discriminant(&right.stop)
    };
    for alike in steps.chunk_by_mut(is_same_kind) {
        alike.order_by_key(|step| step.agents.len());
    }
}

fn tally(steps: &mut Vec<Stopped>, stop: Stop, agent: AgentId) {
    match steps.iter_mut().rfind(|step| step.stop == stop) {
        Some(step) => step.agents.push(agent),
        None => steps.push(Stopped {
            stop,
            agents: vec![agent],
        }),
    }
}

/// A walk in progress.
struct Walk<'a, 'b> {
    inquiry: &'a Inquiry<'b>,
    funnel: Funnel,
    /// Neighbouring agents usually share their total, and so the verdict on it.
    last_empty: Option<EmptyVerdict<'b>>,
}

#[derive(Clone, Copy)]
struct EmptyVerdict<'a> {
    total: &'a Resources,
    /// How many tasks fit in it, or what stops the first.
    fits: Result<u64, Stop>,
}

impl Walk<'_, '_> {
    fn has_found_plenty(&self) -> bool {
        self.inquiry.depth == Depth::Cause
            && self.funnel.takers.len() as u64 >= PLENTY
            && self.funnel.room.unheld >= self.inquiry.gang_size().saturating_sub(1) * 2
    }

    fn examine(&mut self, agent: AgentId) -> Result<(), Stop> {
        let inquiry = self.inquiry;
        let when_empty = self.examine_empty(agent);
        let absence = inquiry.survey.absence(agent);
        if let Ok(room) = when_empty
            && absence != Some(Absence::Deactivated)
        {
            self.funnel.room.ever = self.funnel.room.ever.saturating_add(room);
        }
        if let Some(absence) = absence {
            match when_empty {
                Ok(_) => self.funnel.suitable_absentees.push(agent),
                Err(stop) => tally(&mut self.funnel.unsuitable_absentees, stop, agent),
            }
            return Err(Stop::Away(absence));
        }
        match when_empty {
            Ok(room) => self.note_suitable(agent, room),
            Err(stop) if !stop.is_objection() => return Err(stop),
            Err(_) => {}
        }

        let info = inquiry.survey.agent_info(agent);
        let objection = inquiry.matcher.objection(agent, info).map(Stop::from);
        let need = inquiry.matcher.need_on(agent);
        if inquiry.is_not_launching && objection.is_none_or(|stop| stop > Stop::NotLaunching) {
            return Err(Stop::NotLaunching);
        }
        let unused = self.check_room(agent, &need);
        // That the agent was once passed over says nothing if it has no room now.
        let objection = objection.filter(|&stop| stop != Stop::PassedOver || unused.is_ok());
        let has_gpus = |unused: &Resources| !unused.amount(ResourceKind::GPUS).is_zero();
        let is_kept_off = inquiry.matcher.avoids_gpus() && unused.as_ref().is_ok_and(has_gpus);
        if let Some(stop) = objection.or(is_kept_off.then_some(Stop::HasGpus)) {
            if unused.is_ok() {
                tally(&mut self.funnel.objections_with_room, stop, agent);
            }
            return Err(stop);
        }
        self.check_offers(agent, &need, unused?)
    }

    /// How many such tasks the agent could take if it were empty and none had been placed.
    fn examine_empty(&mut self, agent: AgentId) -> Result<u64, Stop> {
        let inquiry = self.inquiry;
        let total = inquiry.survey.ledger.agent_total(agent);
        let verdict = match self.last_empty {
            Some(last) if ptr::eq(last.total, total) => last,
            _ => EmptyVerdict {
                total,
                fits: self.check_empty(total),
            },
        };
        self.last_empty = Some(verdict);
        let room = verdict.fits?;

        let info = inquiry.survey.agent_info(agent);
        let constraints = inquiry.workload().constraints();
        let mut positions = 0..constraints.len();
        let fails = |&position: &usize| !admits_first_task(&constraints[position..=position], info);
        if let Some(position) = positions.find(fails) {
            return Err(Stop::Constraint(position));
        }
        if constraints.is_empty()
            && inquiry.matcher.objection(agent, info) == Some(Objection::Attributes)
        {
            return Err(Stop::Attributes);
        }
        Ok(room)
    }

    fn check_empty(&self, total: &Resources) -> Result<u64, Stop> {
        let inquiry = self.inquiry;
        let eligibility = inquiry.survey.ledger.eligibility();
        let need = inquiry.matcher.need();
        self.in_any_role(|_, role| {
            eligibility.check_empty_agent(inquiry.info(), role, total, &need)?;
            let usable = eligibility.usable_by(role, total);
            self.accepted(&usable)
                .fits(&need)
                .map_err(|_| Stop::NotAccepted)
        })?;
        Ok(self.times_that_fit(&need, total))
    }

    fn note_suitable(&mut self, agent: AgentId, room: u64) {
        self.funnel.room.when_empty = self.funnel.room.when_empty.saturating_add(room);
        let group = &*self.inquiry.scenario().agent(agent).group;
        let groups = &mut self.funnel.suitable_groups;
        let is_new = groups.iter().rev().all(|known| known.name != group);
        if groups.len() < MAX_SUITABLE_GROUPS && is_new {
            groups.push(SuitableGroup {
                name: group.into(),
                tasks_per_agent: room,
            });
        }
    }

    /// Whether the task fits in what is unused on the agent, and quota allows it there.
    fn check_room(&self, agent: AgentId, need: &ResourceRequest) -> Result<Resources, Stop> {
        let inquiry = self.inquiry;
        let ledger = inquiry.survey.ledger;
        if inquiry.is_capped {
            return Err(Stop::OwnQuota);
        }
        // This quick test rules out most agents of a busy cluster.
        let total = ledger.agent_total(agent);
        let used = &ledger.agents[agent.index()].used;
        for (kind, amount) in need.scalars.iter() {
            if total.amount(kind) < used.get(kind) + amount {
                return Err(Stop::Occupied(kind));
            }
        }
        let unused = inquiry.within_limits(agent);
        self.offer_of(agent, need, &unused, Charged::Nothing)?;
        Ok(unused)
    }

    /// Whether the room would reach the scheduler in an offer that it can use.
    fn check_offers(
        &mut self,
        agent: AgentId,
        need: &ResourceRequest,
        mut free: Resources,
    ) -> Result<(), Stop> {
        let inquiry = self.inquiry;
        let is_gang = inquiry.gang_size() > 1;
        if is_gang {
            self.funnel.room.unused += self.times_that_fit(need, &free);
        }
        if inquiry.is_not_allocating {
            return Err(Stop::NotAllocating);
        }

        let held_here = inquiry.survey.held_offers().on(agent);
        let (own, others): (Vec<&Offer>, Vec<&Offer>) =
            held_here.partition(|offer| offer.framework.scheduler == inquiry.id.scheduler);
        for offer in &others {
            free.remove_saturating(&offer.resources);
        }
        if let Some(oldest) = others.first()
            && self.offer_of(agent, need, &free, Charged::Nothing).is_err()
        {
            return Err(Stop::HeldBy(oldest.framework.scheduler));
        }
        if is_gang {
            self.funnel.room.unheld += self.times_that_fit(need, &free);
            if !own.is_empty() {
                return Ok(());
            }
        }

        for offer in &own {
            free.remove_saturating(&offer.resources);
        }
        match self.offer_of(agent, need, &free, Charged::HeldOffers) {
            Ok(grant) => self.check_filters(grant),
            Err(stop) => Err(self.blame_held_offers(stop, need, &own)),
        }
    }

    /// Says whose offers are in the way, given that the task would be offered room but for those
    /// that are held. `own` are the framework's own on this agent.
    fn blame_held_offers(&self, stop: Stop, need: &ResourceRequest, own: &[&Offer]) -> Stop {
        let inquiry = self.inquiry;
        if own.is_empty() {
            // The offers are on other agents, where they use up quota or the surplus over headroom.
            let all = &inquiry.survey.held_offers().all;
            let roles = inquiry.roles;
            let in_own_role = all.iter().find(|offer| roles.contains(&offer.role));
            let culprit = match stop {
                Stop::OwnQuota => in_own_role.or(all.first()),
                _ => all.first(),
            };
            return culprit.map_or(stop, |offer| Stop::HeldBy(offer.framework.scheduler));
        }
        let fits_one = |offer: &&Offer| self.accepted(&offer.resources).fits(need).is_ok();
        if inquiry.matcher.merges_offers() || own.iter().any(fits_one) {
            Stop::HeldBy(inquiry.id.scheduler)
        } else {
            Stop::Split
        }
    }

    fn check_filters(&mut self, offer: WouldOffer) -> Result<(), Stop> {
        let survey = self.inquiry.survey;
        let Some(framework) = self.inquiry.framework_id() else {
            return Ok(());
        };
        let mut grant = Grant {
            framework,
            agent: offer.agent,
            role: offer.role,
            resources: offer.resources,
        };
        let allocator = &survey.cluster().allocator.core;
        if allocator.filter_blocking(&grant, survey.now).is_none() {
            return Ok(());
        }
        // A filter blocks only what it contains, so ports that have come free get an offer past it.
        // They were left out if the task needs none.
        let mut free = survey.unused_on(grant.agent, true);
        for offer in survey.held_offers().on(grant.agent) {
            free.remove_saturating(&offer.resources);
        }
        grant.resources.unreserved.ports = free.unreserved.ports;
        let Some(filter) = allocator.filter_blocking(&grant, survey.now) else {
            return Ok(());
        };
        let first = self.funnel.first_filter;
        if first.is_none_or(|first| filter.until < first.until) {
            self.funnel.first_filter = Some(FilterTimes {
                since: filter.since,
                until: filter.until,
            });
        }
        Err(Stop::Filtered)
    }

    /// What the allocator would offer out of `free`, in the first role in which the task fits.
    fn offer_of(
        &self,
        agent: AgentId,
        need: &ResourceRequest,
        free: &Resources,
        charged: Charged,
    ) -> Result<WouldOffer, Stop> {
        let inquiry = self.inquiry;
        let ledger = inquiry.survey.ledger;
        let total = ledger.agent_total(agent);
        inquiry.survey.spend(4);
        self.in_any_role(|position, role| {
            let book = match charged {
                Charged::Nothing => &inquiry.quota_books[position],
                Charged::HeldOffers => &inquiry.quota_books_with_held_offers[position],
            };
            let on_agent = AgentResources { total, free };
            let eligibility = ledger.eligibility();
            let resources = eligibility.check_agent(inquiry.info(), role, on_agent, book, need)?;
            let fit = self.accepted(&resources).fits(need);
            fit.map_err(Obstacle::Occupied)?;
            Ok(WouldOffer {
                agent,
                role,
                resources,
            })
        })
    }

    /// The first success among the framework's roles, or else the stop that came latest.
    fn in_any_role<T>(&self, check: impl Fn(usize, RoleId) -> Result<T, Stop>) -> Result<T, Stop> {
        let mut furthest = Stop::TooSmall;
        for (position, &role) in self.inquiry.roles.iter().enumerate() {
            match check(position, role) {
                Ok(success) => return Ok(success),
                Err(stop) => furthest = furthest.max(stop),
            }
        }
        Err(furthest)
    }

    /// The part of `resources` whose reservations the scheduler accepts.
    fn accepted(&self, resources: &Resources) -> Resources {
        resources.filter_by_role(|owner| self.inquiry.matcher.accepts_role(owner))
    }

    /// How many such tasks one agent could take out of `resources`.
    ///
    /// Each task is launched under one role, and the roles compete for what is unreserved. So there
    /// can be no more than the roles could take separately, nor than they could take as one.
    fn times_that_fit(&self, need: &ResourceRequest, resources: &Resources) -> u64 {
        let eligibility = self.inquiry.survey.ledger.eligibility();
        let roles = self.inquiry.roles;
        let accepted = self.accepted(resources);
        let mut separately: u64 = 0;
        for &role in roles {
            let usable = eligibility.usable_by(role, &accepted);
            separately = separately.saturating_add(divide(&usable, need));
        }
        let any_role_may_use = |owner| roles.iter().any(|&role| eligibility.may_use(role, owner));
        let as_one = divide(&accepted.filter_by_role(any_role_may_use), need);
        separately.min(as_one).min(self.max_per_agent())
    }

    fn max_per_agent(&self) -> u64 {
        let gang = self.inquiry.matcher.gang();
        let mut max = gang.map_or(u64::MAX, |gang| gang.max_per_agent);
        for constraint in self.inquiry.workload().constraints() {
            match constraint.operator {
                Operator::Unique => max = 1,
                Operator::MaxPer(most) => max = max.min(most.max(1)),
                _ => {}
            }
        }
        max
    }
}

/// Which outstanding offers count against quota.
#[derive(Clone, Copy)]
enum Charged {
    Nothing,
    HeldOffers,
}

/// An offer that the allocator would make if the framework's turn came.
struct WouldOffer {
    agent: AgentId,
    role: RoleId,
    resources: Resources,
}

/// How many times `need` fits in `resources`.
fn divide(resources: &Resources, need: &ResourceRequest) -> u64 {
    let available: Quantities = resources.quantities();
    let mut times = resources.port_count().checked_div(need.ports);
    if !need.fixed_ports.is_empty() {
        times = Some(u64::from(resources.fits(need).is_ok()));
    }
    for (kind, amount) in need.scalars.iter() {
        let of_kind = available.get(kind).thousandths() / amount.thousandths();
        times = Some(times.map_or(of_kind, |times| times.min(of_kind)));
    }
    times.unwrap_or(u64::from(u32::MAX))
}
