//! Mesos's hierarchical allocator. It has no clock and no mailbox: calls in, grants out.

mod filters;
mod inspect;
mod quota;
mod run;
mod sorter;

use crate::model::{AllocatorConfig, CountReset, Quota, ShareBase};
use crate::protocol::{FrameworkInfo, Grant};
use crate::units::{
    AgentId, Catalog, Duration, FrameworkId, Quantities, ResourceKind, Resources, Rng, RoleId, Time,
};
use filters::{Filter, Filters, Refuser};
use sorter::{Leaf, Sorter};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Allocator {
    rules: Rc<AllocatorConfig>,
    catalog: Rc<Catalog>,
    seed: u64,
    /// These three are indexed by id.
    agents: Vec<Option<Agent>>,
    frameworks: Vec<Option<Framework>>,
    roles: Vec<Role>,
    role_sorter: Sorter<RoleId>,
    total: Quantities,
    /// The framework sorters get the total only when it is needed, since agents come in thousands.
    total_is_new: bool,
    free_unreserved: Quantities,
    runs: u64,
}

#[derive(Clone, Debug)]
struct Agent {
    total: Resources,
    free: Resources,
    active: bool,
    has_gpus: bool,
    /// Offers and tasks alike, one entry for each framework and role.
    holdings: Vec<Grant>,
    filters: Filters,
    rng: Rng,
}

#[derive(Clone, Debug)]
struct Framework {
    id: FrameworkId,
    active: bool,
    gpu_resources: bool,
    memberships: Vec<Membership>,
}

/// A framework in one of its roles.
#[derive(Clone, Debug)]
struct Membership {
    role: RoleId,
    leaf: Leaf,
    suppressed: bool,
    filter_epoch: u64,
    counted_in_run: u64,
}

#[derive(Clone, Debug, Default)]
struct Role {
    quota: Quota,
    /// Its own reservations on all agents, held or not.
    reserved: Quantities,
    unreserved_held: Quantities,
    /// Present while it has a framework: its leaf in the role sorter, and its own sorter.
    sorting: Option<(Leaf, Sorter<FrameworkId>)>,
}

impl Allocator {
    pub fn new(rules: AllocatorConfig, catalog: Rc<Catalog>, seed: u64) -> Self {
        let mut role_sorter = Sorter::new(
            rules.role_sorter,
            &rules,
            Rng::new(seed, "allocator", "role order"),
        );
        role_sorter.set_total(&Quantities::default());
        Self {
            rules: Rc::new(rules),
            roles: vec![Role::default(); catalog.roles().len()],
            catalog,
            seed,
            agents: Vec::new(),
            frameworks: Vec::new(),
            role_sorter,
            total: Quantities::default(),
            total_is_new: false,
            free_unreserved: Quantities::default(),
            runs: 0,
        }
    }

    pub fn add_agent(&mut self, id: AgentId, name: &str, total: &Resources) {
        self.count_in_totals(total, |sum, amounts| *sum += amounts);
        *slot(&mut self.agents, id.index()) = Some(Agent {
            total: total.clone(),
            free: total.clone(),
            active: true,
            has_gpus: !total.amount(ResourceKind::GPUS).is_zero(),
            holdings: Vec::new(),
            filters: Filters::default(),
            rng: Rng::new(self.seed, name, "allocation order"),
        });
    }

    /// Releases everything held on it.
    pub fn remove_agent(&mut self, id: AgentId) {
        for holding in self
            .agent(id)
            .map_or_else(Vec::new, |agent| agent.holdings.clone())
        {
            self.recover(&holding, Duration::ZERO, Time::ZERO);
        }
        if let Some(agent) = slot(&mut self.agents, id.index()).take() {
            self.count_in_totals(&agent.total, |sum, amounts| *sum -= amounts);
        }
    }

    /// An inactive agent is not offered, but still counts in every total.
    pub fn set_agent_active(&mut self, id: AgentId, active: bool) {
        if let Some(agent) = slot(&mut self.agents, id.index()) {
            agent.active = active;
        }
    }

    /// `name` breaks the last ties, in byte order.
    pub fn add_framework(&mut self, id: FrameworkId, name: &str, info: &FrameworkInfo) {
        let memberships = info.roles.iter().map(|&role| {
            let (_, sorter) = self.roles[role.index()].sorting.get_or_insert_with(|| {
                let path = self.catalog.role_name(role);
                let mut sorter = Sorter::new(
                    self.rules.framework_sorter,
                    &self.rules,
                    Rng::new(self.seed, path, "framework order"),
                );
                if self.rules.framework_share_of == ShareBase::Cluster {
                    sorter.set_total(&self.total);
                }
                (
                    self.role_sorter.add(path, self.rules.nested_roles, role),
                    sorter,
                )
            });
            Membership {
                role,
                leaf: sorter.add(name, false, id),
                suppressed: false,
                filter_epoch: 0,
                counted_in_run: 0,
            }
        });
        let framework = Framework {
            id,
            active: true,
            gpu_resources: info.gpu_resources,
            memberships: memberships.collect(),
        };
        *slot(&mut self.frameworks, id.index()) = Some(framework);
    }

    /// Releases whatever it still holds.
    pub fn remove_framework(&mut self, id: FrameworkId) {
        let mut holdings = Vec::new();
        for agent in self.agents.iter_mut().flatten() {
            agent.filters.forget(id);
            holdings.extend(
                agent
                    .holdings
                    .iter()
                    .filter(|holding| holding.framework == id)
                    .cloned(),
            );
        }
        for holding in holdings {
            self.recover(&holding, Duration::ZERO, Time::ZERO);
        }
        for membership in slot(&mut self.frameworks, id.index())
            .take()
            .into_iter()
            .flat_map(|framework| framework.memberships)
        {
            let sorting = &mut self.roles[membership.role.index()].sorting;
            let (role_leaf, sorter) = sorting.as_mut().expect("a role with a framework is sorted");
            sorter.remove(membership.leaf);
            if sorter.is_empty() {
                self.role_sorter.remove(*role_leaf);
                *sorting = None;
            }
        }
    }

    /// Deactivating clears its filters. It keeps what it holds, and stays suppressed if it was.
    pub fn set_framework_active(&mut self, id: FrameworkId, active: bool) {
        let Some(framework) = slot(&mut self.frameworks, id.index()) else {
            return;
        };
        let reactivated = active && !std::mem::replace(&mut framework.active, true);
        framework.active = active;
        let resets = reactivated && self.rules.count_reset != CountReset::Never;
        self.change_memberships(id, None, |membership| {
            membership.filter_epoch += u64::from(!active);
            resets
        });
    }

    /// With no roles named, all of the framework's.
    pub fn suppress(&mut self, id: FrameworkId, roles: Option<&[RoleId]>) {
        self.change_memberships(id, roles, |membership| {
            membership.suppressed = true;
            false
        });
    }

    pub fn revive(&mut self, id: FrameworkId, roles: Option<&[RoleId]>) {
        let resets = self.rules.count_reset == CountReset::ReactivationOrRevive;
        self.change_memberships(id, roles, |membership| {
            membership.filter_epoch += 1;
            std::mem::take(&mut membership.suppressed) && resets
        });
    }

    pub fn set_weight(&mut self, role: RoleId, weight: f64) {
        self.role_sorter
            .set_weight(self.catalog.role_name(role), weight);
    }

    pub fn set_quota(&mut self, role: RoleId, quota: Quota) {
        self.roles[role.index()].quota = quota;
    }

    /// Books what a task on a newly added agent is already using.
    pub fn adopt(&mut self, used: &Grant) {
        if self.framework(used.framework).is_some() {
            self.hold(used, true);
        }
    }

    fn hold(&mut self, grant: &Grant, counts: bool) {
        let unreserved = &grant.resources.unreserved.scalars;
        self.free_unreserved -= unreserved;
        let agent = self.agents[grant.agent.index()]
            .as_mut()
            .expect("only a known agent is held");
        agent.free -= &grant.resources;
        match agent
            .holdings
            .iter_mut()
            .find(|holding| (holding.framework, holding.role) == (grant.framework, grant.role))
        {
            Some(holding) => holding.resources += &grant.resources,
            None => {
                agent.holdings.reserve_exact(1);
                agent.holdings.push(grant.clone());
            }
        }
        let leaf = self
            .framework(grant.framework)
            .expect("a holder is known")
            .membership(grant.role)
            .leaf;
        let amounts = counted_in_shares(&grant.resources, &self.rules);
        let role = &mut self.roles[grant.role.index()];
        let (role_leaf, sorter) = role
            .sorting
            .as_mut()
            .expect("a role with a framework is sorted");
        sorter.grant(leaf, &amounts, counts);
        self.role_sorter.grant(*role_leaf, &amounts, counts);
        role.unreserved_held += unreserved;
    }

    /// Takes resources back. What went with a removed agent or framework is ignored.
    pub fn recover(&mut self, returned: &Grant, refuse: Duration, now: Time) {
        let Some(agent) = slot(&mut self.agents, returned.agent.index()) else {
            return;
        };
        let holder = |holding: &Grant| {
            (holding.framework, holding.role) == (returned.framework, returned.role)
        };
        let Some(index) = agent
            .holdings
            .iter()
            .position(holder)
            .filter(|_| !returned.resources.is_empty())
        else {
            return;
        };
        agent.holdings[index].resources -= &returned.resources;
        if agent.holdings[index].resources.is_empty() {
            agent.holdings.remove(index);
        }
        agent.free += &returned.resources;
        self.free_unreserved += &returned.resources.unreserved.scalars;

        let framework = self.frameworks[returned.framework.index()]
            .as_ref()
            .expect("a holder is known");
        let membership = framework.membership(returned.role);
        let role = &mut self.roles[returned.role.index()];
        let (role_leaf, sorter) = role
            .sorting
            .as_mut()
            .expect("a role with a framework is sorted");
        let amounts = counted_in_shares(&returned.resources, &self.rules);
        sorter.release(membership.leaf, &amounts);
        self.role_sorter.release(*role_leaf, &amounts);
        role.unreserved_held -= &returned.resources.unreserved.scalars;

        if refuse > Duration::ZERO {
            let shortest = if self.rules.filter_lasts_an_interval {
                self.rules.interval
            } else {
                Duration::ZERO
            };
            let until = now + refuse.min(self.rules.longest_filter).max(shortest);
            agent.filters.add(
                Filter {
                    refuser: framework.refuser(returned.role),
                    refused: returned.resources.clone(),
                    until,
                },
                now,
            );
        }
    }

    fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.agents.get(id.index())?.as_ref()
    }

    fn framework(&self, id: FrameworkId) -> Option<&Framework> {
        self.frameworks.get(id.index())?.as_ref()
    }

    fn count_in_totals(
        &mut self,
        resources: &Resources,
        apply: impl Fn(&mut Quantities, &Quantities),
    ) {
        apply(&mut self.total, &counted_in_shares(resources, &self.rules));
        apply(&mut self.free_unreserved, &resources.unreserved.scalars);
        for (role, portion) in resources.reserved() {
            apply(&mut self.roles[role.index()].reserved, &portion.scalars);
        }
        self.total_is_new = true;
    }

    fn share_out_total(&mut self) {
        if std::mem::take(&mut self.total_is_new) {
            self.role_sorter.set_total(&self.total);
            if self.rules.framework_share_of == ShareBase::Cluster {
                self.roles
                    .iter_mut()
                    .flat_map(|role| &mut role.sorting)
                    .for_each(|(_, sorter)| sorter.set_total(&self.total));
            }
        }
    }

    /// `change` says whether the membership's count starts again.
    fn change_memberships(
        &mut self,
        id: FrameworkId,
        roles: Option<&[RoleId]>,
        change: impl Fn(&mut Membership) -> bool,
    ) {
        let Some(framework) = slot(&mut self.frameworks, id.index()) else {
            return;
        };
        for membership in framework
            .memberships
            .iter_mut()
            .filter(|own| roles.is_none_or(|roles| roles.contains(&own.role)))
        {
            let (_, sorter) = self.roles[membership.role.index()]
                .sorting
                .as_mut()
                .expect("a role with a framework is sorted");
            if change(membership) {
                sorter.reset_count(membership.leaf);
            }
            sorter.set_active(membership.leaf, framework.active && !membership.suppressed);
        }
    }

    /// The role and those whose reservations and quota it comes under.
    fn lineage(&self, role: RoleId) -> impl Iterator<Item = RoleId> {
        self.catalog.lineage(role).take(if self.rules.nested_roles {
            usize::MAX
        } else {
            1
        })
    }
}

impl Framework {
    fn membership(&self, role: RoleId) -> &Membership {
        self.memberships
            .iter()
            .find(|membership| membership.role == role)
            .expect("a framework holds only under its roles")
    }

    fn refuser(&self, role: RoleId) -> Refuser {
        Refuser {
            framework: self.id,
            role,
            epoch: self.membership(role).filter_epoch,
        }
    }
}

fn counted_in_shares(resources: &Resources, rules: &AllocatorConfig) -> Quantities {
    if rules.reservations_in_shares {
        resources.quantities()
    } else {
        resources.unreserved.scalars.clone()
    }
}

fn slot<T>(slots: &mut Vec<Option<T>>, index: usize) -> &mut Option<T> {
    if slots.len() <= index {
        slots.resize_with(index + 1, || None);
    }
    &mut slots[index]
}
