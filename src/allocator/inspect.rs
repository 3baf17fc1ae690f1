//! The allocator's state, for showing. Nothing here changes a later decision.

use super::Allocator;
use crate::protocol::SorterEntry;
use crate::units::{AgentId, FrameworkId, Resources, RoleId, Time};

#[derive(Clone, Copy, Debug)]
pub struct FilterInForce<'a> {
    pub framework: FrameworkId,
    pub agent: AgentId,
    pub role: RoleId,
    pub refused: &'a Resources,
    pub until: Time,
}

impl Allocator {
    /// The order in which a run starting now would try the frameworks.
    pub fn line(&self) -> Vec<SorterEntry> {
        let mut roles = self.role_sorter.clone();
        roles.set_total(&self.total);
        let (mut line, mut aside) = (Vec::new(), Vec::new());
        let mut sorters = vec![None; self.roles.len()];
        for role in roles.preview() {
            let Some((role_leaf, mut sorter)) = self.roles[role.index()].sorting.clone() else {
                continue;
            };
            if self.rules.framework_share_of == crate::model::ShareBase::Cluster {
                sorter.set_total(&self.total);
            }
            line.extend(
                sorter
                    .preview()
                    .into_iter()
                    .map(|framework| (framework, role, true)),
            );
            sorters[role.index()] = Some((roles.standing(role_leaf).share, sorter));
        }
        for framework in self.frameworks.iter().flatten() {
            let left_out = framework
                .memberships
                .iter()
                .filter(|membership| membership.suppressed || !framework.active);
            aside.extend(left_out.map(|membership| (framework.id, membership.role, false)));
        }
        let place = |(framework, role, in_line): (FrameworkId, RoleId, bool)| {
            let membership = self.framework(framework)?.membership(role);
            let (role_share, sorter) = sorters[role.index()].as_ref()?;
            let standing = sorter.standing(membership.leaf);
            let (share, count, suppressed) =
                (standing.share, standing.count, membership.suppressed);
            Some(SorterEntry {
                framework,
                role,
                share,
                count,
                role_share: *role_share,
                in_line,
                suppressed,
            })
        };
        line.into_iter().chain(aside).filter_map(place).collect()
    }

    /// All that is offered or in use.
    pub fn held(&self) -> crate::units::Quantities {
        let holdings = self
            .agents
            .iter()
            .flatten()
            .flat_map(|agent| &agent.holdings);
        holdings
            .flat_map(|holding| holding.resources.portions())
            .flat_map(|(_, portion)| portion.scalars.iter())
            .collect()
    }

    pub fn filters(&self, now: Time) -> impl Iterator<Item = FilterInForce<'_>> {
        self.agents
            .iter()
            .enumerate()
            .filter_map(|(index, agent)| Some((AgentId::at(index), agent.as_ref()?)))
            .flat_map(move |(id, agent)| {
                agent.filters.iter().filter_map(move |filter| {
                    let framework = self.framework(filter.refuser.framework)?;
                    let stands = filter.until > now
                        && framework.refuser(filter.refuser.role) == filter.refuser;
                    stands.then_some(FilterInForce {
                        framework: framework.id,
                        agent: id,
                        role: filter.refuser.role,
                        refused: &filter.refused,
                        until: filter.until,
                    })
                })
            })
    }

    #[cfg(test)]
    pub fn knows(&self, grant: &crate::protocol::Grant) -> bool {
        self.framework(grant.framework).is_some() && self.agent(grant.agent).is_some()
    }

    #[cfg(test)]
    pub fn free(&self, agent: AgentId) -> Option<&Resources> {
        self.agent(agent).map(|agent| &agent.free)
    }
}
