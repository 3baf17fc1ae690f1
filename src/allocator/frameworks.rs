//! Adding and removing frameworks, and the calls that start and stop their offers.

use super::filters::{FilterEnds, Refuser};
use super::sorter::Leaf;
use super::{Allocator, slot};
use crate::model::CountReset;
use crate::protocol::FrameworkInfo;
use crate::units::{FrameworkId, RoleId};

/// The allocator's record of one framework.
#[derive(Clone, Debug)]
pub(super) struct Framework {
    pub id: FrameworkId,
    pub is_active: bool,
    /// Whether it has the `GPU_RESOURCES` capability.
    pub gpu_resources: bool,
    pub memberships: Vec<Membership>,
}

/// A framework in one of its roles. It is sorted, suppressed and filtered separately in each.
#[derive(Clone, Debug)]
pub(super) struct Membership {
    pub role: RoleId,
    /// The framework's leaf in the role's sorter.
    pub leaf: Leaf,
    pub is_suppressed: bool,
    /// Only filters that were set in this epoch are in force. See [`Refuser`].
    filter_epoch: u64,
    /// When each filter of this epoch ends.
    pub filter_ends: FilterEnds,
    /// The number of the last run that granted it anything.
    pub last_granted_in_run: u64,
}

impl Framework {
    pub fn membership(&self, role: RoleId) -> &Membership {
        self.memberships
            .iter()
            .find(|membership| membership.role == role)
            .expect("a framework acts only under its own roles")
    }

    pub fn membership_mut(&mut self, role: RoleId) -> &mut Membership {
        self.memberships
            .iter_mut()
            .find(|membership| membership.role == role)
            .expect("a framework acts only under its own roles")
    }

    /// The key of the filters that it has in force under `role`.
    pub fn refuser(&self, role: RoleId) -> Refuser {
        Refuser {
            framework: self.id,
            role,
            epoch: self.membership(role).filter_epoch,
        }
    }
}

impl Membership {
    /// Whether a call names this role. A call with no list of roles names them all.
    fn is_named_in(&self, roles: Option<&[RoleId]>) -> bool {
        roles.is_none_or(|roles| roles.contains(&self.role))
    }

    fn clear_filters(&mut self) {
        self.filter_epoch += 1;
        self.filter_ends = FilterEnds::default();
    }
}

impl Allocator {
    /// Adds an active framework. Its `name` breaks the last ties in sorting, in byte order.
    ///
    /// Follows `HierarchicalAllocatorProcess::addFramework`.
    pub fn add_framework(&mut self, id: FrameworkId, name: &str, info: &FrameworkInfo) {
        debug_assert!(self.framework(id).is_none(), "{id:?} is added twice");
        let mut memberships = Vec::with_capacity(info.roles.len());
        for &role in &info.roles {
            memberships.push(Membership {
                role,
                leaf: self.track_under_role(id, name, role),
                is_suppressed: false,
                filter_epoch: 0,
                filter_ends: FilterEnds::default(),
                last_granted_in_run: 0,
            });
        }
        *slot(&mut self.frameworks, id.index()) = Some(Framework {
            id,
            is_active: true,
            gpu_resources: info.gpu_resources,
            memberships,
        });
    }

    /// Removes a framework with its filters, and releases whatever it still holds.
    ///
    /// Follows `HierarchicalAllocatorProcess::removeFramework`.
    pub fn remove_framework(&mut self, id: FrameworkId) {
        let mut holdings = Vec::new();
        for filters in &mut self.filters {
            filters.remove_framework(id);
        }
        for agent in self.agents.iter().flatten() {
            for holding in &agent.holdings {
                if holding.framework == id {
                    holdings.push(holding.clone());
                }
            }
        }
        for holding in &holdings {
            self.release(holding);
        }
        let Some(framework) = slot(&mut self.frameworks, id.index()).take() else {
            return;
        };
        for membership in framework.memberships {
            self.untrack_under_role(membership.leaf, membership.role);
        }
    }

    /// Resumes a framework's offers, in the roles that it has not suppressed.
    ///
    /// Follows `HierarchicalAllocatorProcess::activateFramework`.
    pub fn activate_framework(&mut self, id: FrameworkId) {
        let Some(framework) = slot(&mut self.frameworks, id.index()) else {
            return;
        };
        let resets_count = !framework.is_active && self.config.count_reset != CountReset::Never;
        framework.is_active = true;
        for membership in &framework.memberships {
            let sorter = &mut self.roles[membership.role.index()].sorting_mut().frameworks;
            if resets_count {
                sorter.reset_count(membership.leaf);
            }
            sorter.set_active(membership.leaf, !membership.is_suppressed);
        }
    }

    /// Stops a framework's offers and clears its filters. It keeps what it holds, and stays
    /// suppressed if it was.
    ///
    /// Follows `HierarchicalAllocatorProcess::deactivateFramework`.
    pub fn deactivate_framework(&mut self, id: FrameworkId) {
        let Some(framework) = slot(&mut self.frameworks, id.index()) else {
            return;
        };
        framework.is_active = false;
        for membership in &mut framework.memberships {
            membership.clear_filters();
            let sorter = &mut self.roles[membership.role.index()].sorting_mut().frameworks;
            sorter.set_active(membership.leaf, false);
        }
    }

    /// Stops a framework's offers in the given roles, or in all of its roles for `None`.
    ///
    /// Follows `HierarchicalAllocatorProcess::suppressOffers`.
    pub fn suppress(&mut self, id: FrameworkId, roles: Option<&[RoleId]>) {
        let Some(framework) = slot(&mut self.frameworks, id.index()) else {
            return;
        };
        for membership in &mut framework.memberships {
            if !membership.is_named_in(roles) {
                continue;
            }
            membership.is_suppressed = true;
            let sorter = &mut self.roles[membership.role.index()].sorting_mut().frameworks;
            sorter.set_active(membership.leaf, false);
        }
    }

    /// Undoes [`suppress`](Self::suppress) and clears the framework's filters, in the given roles
    /// or in all of its roles for `None`.
    ///
    /// Follows `HierarchicalAllocatorProcess::reviveOffers`.
    pub fn revive(&mut self, id: FrameworkId, roles: Option<&[RoleId]>) {
        let Some(framework) = slot(&mut self.frameworks, id.index()) else {
            return;
        };
        let resets_count = self.config.count_reset == CountReset::ReactivationOrRevive;
        for membership in &mut framework.memberships {
            if !membership.is_named_in(roles) {
                continue;
            }
            let sorter = &mut self.roles[membership.role.index()].sorting_mut().frameworks;
            if membership.is_suppressed && resets_count {
                sorter.reset_count(membership.leaf);
            }
            membership.is_suppressed = false;
            membership.clear_filters();
            sorter.set_active(membership.leaf, framework.is_active);
        }
    }
}
