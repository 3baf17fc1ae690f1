//! Roles: their weights, their quota, and the sorter of each one's frameworks.

use super::Allocator;
use super::eligibility::RoleCharges;
use super::sorter::{Leaf, Sorter};
use crate::model::{Quota, ShareBase};
use crate::units::{FrameworkId, Rng, RoleId};

/// The allocator's record of one role.
#[derive(Clone, Debug, Default)]
pub(super) struct Role {
    pub quota: Quota,
    pub charges: RoleCharges,
    /// This is set while the role has a framework.
    pub sorting: Option<RoleSorting>,
}

/// A role's part in the two levels of sorting.
#[derive(Clone, Debug)]
pub(super) struct RoleSorting {
    /// The role's own leaf in the role sorter.
    pub leaf: Leaf,
    pub frameworks: Sorter<FrameworkId>,
}

impl Role {
    /// The sorting of a role that is known to have a framework.
    pub fn sorting_mut(&mut self) -> &mut RoleSorting {
        self.sorting
            .as_mut()
            .expect("a role with a framework is sorted")
    }
}

impl Allocator {
    /// Follows `HierarchicalAllocatorProcess::updateWeights`.
    pub fn set_weight(&mut self, role: RoleId, weight: f64) {
        let path = self.catalog.role_name(role);
        self.role_sorter.set_weight(path, weight);
    }

    /// Follows `HierarchicalAllocatorProcess::updateQuota`.
    pub fn set_quota(&mut self, role: RoleId, quota: Quota) {
        self.roles[role.index()].quota = quota;
    }

    /// Whether any role has a guarantee or a limit.
    pub fn has_quota(&self) -> bool {
        self.roles.iter().any(|role| role.quota.is_set())
    }

    /// Puts a framework in a role's sorter. The role joins the role sorter with its first one.
    ///
    /// Follows `HierarchicalAllocatorProcess::trackFrameworkUnderRole`.
    pub(super) fn track_under_role(&mut self, id: FrameworkId, name: &str, role: RoleId) -> Leaf {
        if self.roles[role.index()].sorting.is_none() {
            let path = self.catalog.role_name(role);
            let rng = Rng::new(self.seed, path, "framework order");
            let mut frameworks = Sorter::for_frameworks(&self.config, rng);
            if self.config.framework_share_of == ShareBase::Cluster {
                frameworks.set_total(&self.total);
            }
            let leaf = self.role_sorter.add(path, role);
            self.roles[role.index()].sorting = Some(RoleSorting { leaf, frameworks });
        }
        self.framework_sorter(role).add(name, id)
    }

    /// Takes a framework out of a role's sorter. The role leaves the role sorter with its last one.
    ///
    /// Follows `HierarchicalAllocatorProcess::tryUntrackFrameworkUnderRole`.
    pub(super) fn untrack_under_role(&mut self, framework: Leaf, role: RoleId) {
        let role = &mut self.roles[role.index()];
        let sorting = role.sorting_mut();
        sorting.frameworks.remove(framework);
        if sorting.frameworks.is_empty() {
            self.role_sorter.remove(sorting.leaf);
            role.sorting = None;
        }
    }

    /// The sorter of a role that is known to have a framework.
    pub(super) fn framework_sorter(&mut self, role: RoleId) -> &mut Sorter<FrameworkId> {
        &mut self.roles[role.index()].sorting_mut().frameworks
    }

    /// Gives the sorters the cluster's total, if it has changed since they were last given it.
    pub(super) fn update_sorter_totals(&mut self) {
        if !self.total_has_changed {
            return;
        }
        self.total_has_changed = false;
        self.role_sorter.set_total(&self.total);
        if self.config.framework_share_of == ShareBase::Cluster {
            for role in &mut self.roles {
                if let Some(sorting) = &mut role.sorting {
                    sorting.frameworks.set_total(&self.total);
                }
            }
        }
    }
}
