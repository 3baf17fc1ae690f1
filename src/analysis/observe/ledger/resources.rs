//! What each agent has, what is in use, and the weights and quota that share it out.
//!
//! "Unused" here means that no task or executor has it. It may well be in an offer, which is why
//! the allocator's "free" is not the same thing.

use std::borrow::Cow;
use std::rc::Rc;

use super::Ledger;
use crate::allocator::eligibility::QuotaBook;
use crate::model::{Quota, RoleSpec, SimConfig};
use crate::protocol::{Fact, Offer, RoleChange};
use crate::units::{
    AgentId, IdMap, Quantities, ResourceKind, ResourceSet, Resources, RoleId, Scalar, SchedulerId,
    WorkloadIndex,
};

/// The weight of a role that has been given none.
const DEFAULT_WEIGHT: f64 = 1.0;

/// The state of one agent. See [`Ledger::agent_total`] for its resources.
#[derive(Clone, Debug, Default)]
pub struct AgentTotals {
    /// Whether the master counts its resources as the cluster's.
    pub is_registered: bool,
    /// Whether the master offers them.
    pub is_active: bool,
    /// What the master has booked to tasks and executors on it.
    pub used: Quantities,
}

/// How many ports the registered agents have, and how many are in use and on offer.
#[derive(Clone, Copy, Debug, Default)]
pub struct PortCounts {
    pub total: u64,
    pub used: u64,
    pub offered: u64,
}

/// Each agent's total resources.
///
/// There can be 50,000 agents and many snapshots, and totals seldom change. So all copies of a
/// ledger share one table until a total does change, and neighbours that are alike share one value.
#[derive(Clone, Debug)]
pub(super) struct AgentCapacities {
    /// Indexed by [`AgentId`].
    totals: Rc<Vec<Rc<Resources>>>,
}

impl AgentCapacities {
    pub fn at_start(config: &SimConfig) -> Self {
        let mut totals: Vec<Rc<Resources>> = Vec::with_capacity(config.agents.len());
        for agent in &config.agents {
            let declared = &agent.spec.resources;
            let total = match totals.last() {
                Some(previous) if **previous == *declared => previous.clone(),
                _ => Rc::new(declared.clone()),
            };
            totals.push(total);
        }
        Self {
            totals: Rc::new(totals),
        }
    }

    fn get(&self, agent: AgentId) -> &Resources {
        &self.totals[agent.index()]
    }

    fn set(&mut self, agent: AgentId, total: &Resources) {
        if self.get(agent) != total {
            Rc::make_mut(&mut self.totals)[agent.index()] = Rc::new(total.clone());
        }
    }
}

/// The reserved part of the ledger's totals, by the role that it is reserved for. Ports are left
/// out. In a cluster with no reservations all of this stays empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Reservations {
    total: Resources,
    used: Resources,
    used_by_agent: IdMap<AgentId, Resources>,
}

/// Resources that the master has booked to a task or an executor, or has just freed.
struct Booking<'a> {
    scheduler: SchedulerId,
    workload: Option<WorkloadIndex>,
    role: RoleId,
    agent: AgentId,
    resources: &'a Resources,
}

impl Ledger {
    /// What an agent had when it last registered, or when a reservation on it last changed.
    ///
    /// Until it first does, this is what the scenario declares for it. After its removal, this
    /// stays as it was. [`AgentTotals::is_registered`] says whether it counts at present.
    pub fn agent_total(&self, agent: AgentId) -> &Resources {
        self.capacities.get(agent)
    }

    /// Every agent's [`agent_total`](Self::agent_total), in order of id.
    pub fn agent_totals(&self) -> impl ExactSizeIterator<Item = &Resources> {
        self.capacities.totals.iter().map(Rc::as_ref)
    }

    /// The dominant share of what is in use, as the DRF paper counts it: offers are left out.
    pub fn share_in_use(&self, used: &Quantities) -> f64 {
        used.dominant_share(&self.total)
            .map_or(0.0, |(_, share)| share)
    }

    /// How much of a resource the registered agents have reserved for any role.
    pub fn reserved(&self, kind: ResourceKind) -> Scalar {
        self.reservations.total.amount(kind)
    }

    /// The cluster's unused scalar resources, by reservation.
    pub fn unused(&self) -> Resources {
        let mut reserved = self.reservations.total.clone();
        reserved.remove_saturating(&self.reservations.used);
        split_by_reservation(&self.total.saturating_sub(&self.used), reserved)
    }

    /// One agent's unused scalar resources, by reservation.
    pub fn unused_on(&self, agent: AgentId) -> Resources {
        let total = self.agent_total(agent);
        let mut reserved = reserved_scalars(total);
        if let Some(used) = self.reservations.used_by_agent.get(&agent) {
            reserved.remove_saturating(used);
        }
        let used = &self.agents[agent.index()].used;
        split_by_reservation(&total.quantities().saturating_sub(used), reserved)
    }

    pub fn weight(&self, role: RoleId) -> f64 {
        let spec = self.roles.iter().find(|spec| spec.role == role);
        spec.map_or(DEFAULT_WEIGHT, |spec| spec.weight)
    }

    /// The book that the allocator would open if every outstanding offer but those that are `kept`
    /// had been declined.
    pub fn quota_book<'a>(&self, kept: impl Iterator<Item = &'a Offer>) -> QuotaBook {
        let quotas = self.roles.iter().map(|spec| (spec.role, &spec.quota));
        let mut free = self.unused().unreserved.scalars;
        let mut charges = Cow::Borrowed(&self.role_charges);
        for offer in kept {
            let unreserved = &offer.resources.unreserved.scalars;
            free = free.saturating_sub(unreserved);
            charges.to_mut()[offer.role.index()].unreserved_held += unreserved;
        }
        self.eligibility().quota_book(quotas, charges.iter(), free)
    }

    /// Applies a fact about agents, roles or the use of resources, and returns whether it was one.
    #[inline]
    pub(super) fn apply_resource_fact(&mut self, fact: &Fact<'_>) -> bool {
        match *fact {
            Fact::AgentAdded { agent, total, .. } => self.add_agent(agent, total),
            Fact::AgentActive(agent, is_active) => self.set_agent_active(agent, is_active),
            Fact::AgentRemoved { agent, .. } if self.agents[agent.index()].is_registered => {
                self.remove_agent(agent);
            }
            Fact::OperationApplied { agent, total, .. } => {
                let is_active = self.agents[agent.index()].is_active;
                self.remove_agent(agent);
                self.add_agent(agent, total);
                self.set_agent_active(agent, is_active);
            }
            Fact::RoleChanged { role, change } => self.change_role(role, change),
            Fact::ResourcesUsed {
                framework,
                workload,
                agent,
                role,
                resources,
            } => self.book(&Booking {
                scheduler: framework.scheduler,
                workload,
                role,
                agent,
                resources,
            }),
            Fact::ResourcesFreed {
                framework,
                workload,
                agent,
                role,
                resources,
            } => self.free(&Booking {
                scheduler: framework.scheduler,
                workload,
                role,
                agent,
                resources,
            }),
            _ => return false,
        }
        true
    }

    fn add_agent(&mut self, agent: AgentId, total: &Resources) {
        self.agents[agent.index()].is_registered = true;
        self.capacities.set(agent, total);
        self.total += &total.quantities();
        self.ports.total += total.port_count();
        self.reservations.total += &reserved_scalars(total);
        for (role, reservation) in total.reserved() {
            self.role_charges[role.index()].reserved += &reservation.scalars;
        }
    }

    fn remove_agent(&mut self, agent: AgentId) {
        self.set_agent_active(agent, false);
        self.agents[agent.index()].is_registered = false;
        let total = self.capacities.get(agent);
        self.total -= &total.quantities();
        self.ports.total -= total.port_count();
        self.reservations.total -= &reserved_scalars(total);
        for (role, reservation) in total.reserved() {
            self.role_charges[role.index()].reserved -= &reservation.scalars;
        }
    }

    fn set_agent_active(&mut self, agent: AgentId, is_active: bool) {
        let agent = &mut self.agents[agent.index()];
        if agent.is_active == is_active {
            return;
        }
        agent.is_active = is_active;
        if is_active {
            self.agents_active += 1;
        } else {
            self.agents_active -= 1;
        }
    }

    fn change_role(&mut self, role: RoleId, change: &RoleChange) {
        let known = self.roles.iter().position(|spec| spec.role == role);
        let index = known.unwrap_or(self.roles.len());
        if known.is_none() {
            self.roles.push(RoleSpec {
                role,
                weight: DEFAULT_WEIGHT,
                quota: Quota::default(),
            });
        }
        let spec = &mut self.roles[index];
        match change {
            RoleChange::Weight(weight) => spec.weight = *weight,
            RoleChange::Quota(quota) => spec.quota = Quota::clone(quota),
        }
    }

    fn book(&mut self, booking: &Booking<'_>) {
        let resources = booking.resources;
        let amounts = resources.quantities();
        self.used += &amounts;
        let framework = &mut self.frameworks[booking.scheduler.index()];
        framework.work.used += &amounts;
        if let Some(index) = booking.workload {
            framework.workloads[index.index()].work.used += &amounts;
        }
        self.agents[booking.agent.index()].used += &amounts;
        self.ports.used += resources.port_count();
        self.role_charges[booking.role.index()].unreserved_held += &resources.unreserved.scalars;

        if !resources.reserved().is_empty() {
            let reserved = reserved_scalars(resources);
            self.reservations.used += &reserved;
            *self
                .reservations
                .used_by_agent
                .get_or_default(booking.agent) += &reserved;
        }
    }

    fn free(&mut self, booking: &Booking<'_>) {
        let resources = booking.resources;
        let amounts = resources.quantities();
        self.used -= &amounts;
        let framework = &mut self.frameworks[booking.scheduler.index()];
        framework.work.used -= &amounts;
        if let Some(index) = booking.workload {
            framework.workloads[index.index()].work.used -= &amounts;
        }
        self.agents[booking.agent.index()].used -= &amounts;
        self.ports.used -= resources.port_count();
        self.role_charges[booking.role.index()].unreserved_held -= &resources.unreserved.scalars;

        if !resources.reserved().is_empty() {
            let reserved = reserved_scalars(resources);
            self.reservations.used -= &reserved;
            *self
                .reservations
                .used_by_agent
                .get_or_default(booking.agent) -= &reserved;
        }
    }
}

/// The reserved part of `resources`, without its ports.
fn reserved_scalars(resources: &Resources) -> Resources {
    let mut reserved = Resources::default();
    for (role, reservation) in resources.reserved() {
        let scalars_only = ResourceSet {
            scalars: reservation.scalars.clone(),
            ..ResourceSet::default()
        };
        reserved.add_set(*role, &scalars_only);
    }
    reserved
}

/// Resources that add up to `all`, of which `reserved` is the reserved part.
fn split_by_reservation(all: &Quantities, reserved: Resources) -> Resources {
    let mut resources = reserved;
    resources.unreserved.scalars = all.saturating_sub(&resources.quantities());
    resources
}
