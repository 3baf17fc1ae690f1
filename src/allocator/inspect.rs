//! Read-only views of the allocator's state. Nothing here changes a later decision.

use super::Allocator;
use super::filters::Filter;
use super::frameworks::Framework;
use super::sorter::Sorter;
use crate::model::ShareBase;
use crate::protocol::{Grant, SorterEntry};
use crate::units::{AgentId, FrameworkId, Quantities, Resources, RoleId, Time};

/// A filter that has neither expired nor been cleared.
#[derive(Clone, Copy, Debug)]
pub struct FilterInForce<'a> {
    pub framework: FrameworkId,
    pub agent: AgentId,
    pub role: RoleId,
    pub refused: &'a Resources,
    pub since: Time,
    pub until: Time,
}

impl<'a> FilterInForce<'a> {
    fn new(agent: AgentId, filter: &'a Filter) -> Self {
        Self {
            framework: filter.refuser.framework,
            agent,
            role: filter.refuser.role,
            refused: &filter.refused,
            since: filter.since,
            until: filter.until,
        }
    }
}

/// Whether a run would consider a framework.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Participation {
    /// The allocator has not been told of it, or has been told that it is disconnected.
    Inactive,
    /// It has suppressed offers in all its roles.
    Suppressed,
    Sorted,
}

/// A copy of one role's sorting, brought up to date as a run would bring it.
#[derive(Clone)]
struct RolePreview {
    role: RoleId,
    share: f64,
    frameworks: Sorter<FrameworkId>,
}

impl RolePreview {
    fn entry(&self, framework: &Framework) -> SorterEntry {
        let membership = framework.membership(self.role);
        let client = self.frameworks.client_share(membership.leaf);
        SorterEntry {
            framework: framework.id,
            role: self.role,
            share: client.share,
            allocation_count: client.count,
            role_share: self.share,
            is_sorted: framework.is_active && !membership.is_suppressed,
            suppressed: membership.is_suppressed,
        }
    }
}

impl Allocator {
    /// The order in which a run that started now would try the frameworks, with an entry for each
    /// role of each. Suppressed and inactive frameworks, which it would not try, come last.
    pub fn sort_order(&self) -> Vec<SorterEntry> {
        let mut role_sorter = self.role_sorter.clone();
        role_sorter.set_total(&self.total);

        let mut order = Vec::new();
        let mut previews = vec![None; self.roles.len()];
        for role in role_sorter.preview() {
            let Some(mut sorting) = self.roles[role.index()].sorting.clone() else {
                continue;
            };
            if self.config.framework_share_of == ShareBase::Cluster {
                sorting.frameworks.set_total(&self.total);
            }
            let preview = RolePreview {
                role,
                share: role_sorter.client_share(sorting.leaf).share,
                frameworks: sorting.frameworks,
            };
            for id in preview.frameworks.preview() {
                let framework = self.framework(id).expect("sorted frameworks exist");
                order.push(preview.entry(framework));
            }
            previews[role.index()] = Some(preview);
        }

        for framework in self.frameworks.iter().flatten() {
            for membership in &framework.memberships {
                let is_left_out = membership.is_suppressed || !framework.is_active;
                if is_left_out && let Some(preview) = &previews[membership.role.index()] {
                    order.push(preview.entry(framework));
                }
            }
        }
        order
    }

    /// All that is offered or in use.
    pub fn held(&self) -> Quantities {
        let mut held = Quantities::default();
        for agent in self.agents.iter().flatten() {
            for holding in &agent.holdings {
                held += &holding.resources.quantities();
            }
        }
        held
    }

    /// How many filters take up memory, whether or not they are still in force.
    pub fn stored_filters(&self) -> usize {
        self.filters
            .iter()
            .map(|filters| filters.iter().len())
            .sum()
    }

    /// The filters that are in force at `now`, in order of agent.
    pub fn filters(&self, now: Time) -> impl Iterator<Item = FilterInForce<'_>> {
        let by_agent = self.filters.iter().enumerate();
        by_agent.flat_map(move |(index, filters)| {
            let in_force = filters
                .iter()
                .filter(move |filter| self.is_in_force(filter, now));
            in_force.map(move |filter| FilterInForce::new(AgentId::at(index), filter))
        })
    }

    /// How many filters each of the `schedulers` has in force at `now`, by its id.
    pub fn count_filters(&self, schedulers: usize, now: Time) -> Vec<u64> {
        let mut counts = vec![0; schedulers];
        for framework in self.frameworks.iter().flatten() {
            for membership in &framework.memberships {
                let in_force = membership.filter_ends.count_after(now);
                counts[framework.id.scheduler.index()] += in_force as u64;
            }
        }
        counts
    }

    /// The filter that would keep a run at `now` from making this grant, if there is one.
    pub fn filter_blocking(&self, grant: &Grant, now: Time) -> Option<FilterInForce<'_>> {
        let refuser = self.framework(grant.framework)?.refuser(grant.role);
        let filters = self.filters.get(grant.agent.index())?;
        let filter = filters.blocking(refuser, &grant.resources, now)?;
        Some(FilterInForce::new(grant.agent, filter))
    }

    pub fn participation(&self, id: FrameworkId) -> Participation {
        let Some(framework) = self.framework(id) else {
            return Participation::Inactive;
        };
        let mut memberships = framework.memberships.iter();
        if !framework.is_active {
            Participation::Inactive
        } else if memberships.all(|membership| membership.is_suppressed) {
            Participation::Suppressed
        } else {
            Participation::Sorted
        }
    }

    fn is_in_force(&self, filter: &Filter, now: Time) -> bool {
        let Some(framework) = self.framework(filter.refuser.framework) else {
            return false;
        };
        filter.until > now && framework.refuser(filter.refuser.role) == filter.refuser
    }

    /// Whether the allocator knows both the framework and the agent of `grant`.
    #[cfg(test)]
    pub fn knows(&self, grant: &Grant) -> bool {
        self.framework(grant.framework).is_some() && self.agent(grant.agent).is_some()
    }

    /// What nobody holds on an agent, if the allocator knows it.
    #[cfg(test)]
    pub fn free(&self, agent: AgentId) -> Option<&Resources> {
        self.agent(agent).map(|agent| &agent.free)
    }
}
