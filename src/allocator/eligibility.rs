//! The rules for what a role may be offered. This is their only copy.
//!
//! The allocator's run calls [`Eligibility::offer`] to make each offer. Findings and explanations
//! call the `check_*` functions, which are built on the same rules and say why the answer is no.
//!
//! Everything here is a pure function of its arguments. The caller brings the state, so the
//! allocator can count outstanding offers as taken while the analysis counts only running tasks.
//! Whose turn it is and who has set a filter are matters for the sorters and the filters.

#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use super::quota::QuotaBook;
use super::quota::{QuotaAccount, Stage};
use crate::model::{AllocatorConfig, Quota, QuotaStage};
use crate::protocol::{FrameworkInfo, WithholdReason};
use crate::units::{
    Catalog, IdMap, Quantities, ResourceKind, ResourceRequest, Resources, RoleId, Shortfall,
};

/// The allocator's rules under one version's switches. It is two references, and free to make.
#[derive(Clone, Copy)]
pub struct Eligibility<'a> {
    config: &'a AllocatorConfig,
    catalog: &'a Catalog,
}

/// What one role itself is charged against quota, leaving out its subroles.
///
/// Added up over a role and its subroles, this is Mesos's `Role::quotaOfferedOrConsumed`.
#[derive(Clone, Debug, Default)]
pub struct RoleCharges {
    /// Its reservations on all agents. They count whether or not anyone holds them.
    pub reserved: Quantities,
    /// The unreserved resources that its frameworks hold.
    pub unreserved_held: Quantities,
}

/// What any framework of a role would be offered on one agent.
pub(super) struct Offerable {
    pub resources: Resources,
    /// The first rule that made this less than what is free, if one did.
    pub cut_by: Option<WithholdReason>,
}

/// The first thing that keeps a task off an agent. The variants are in the order of testing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// The agent is too small, even when it is empty.
    TooLarge(Shortfall),
    /// The agent has GPUs, and the framework lacks the `GPU_RESOURCES` capability.
    KeptForGpus,
    /// The agent is large enough only with reservations that the role may not use, such as this
    /// role's.
    Reserved(RoleId),
    /// Too much of what the role may use is taken.
    Occupied(Shortfall),
    /// The role's own quota stops it: a limit, or before Mesos 1.9 its guarantee.
    OwnQuota,
    /// What it needs is kept free for unmet guarantees.
    Headroom,
    /// The offer would be less than `min_allocatable_resources`.
    BelowMinimumOffer,
}

/// An agent, as [`Eligibility::check_agent`] needs to know it.
#[derive(Clone, Copy)]
pub struct AgentResources<'a> {
    pub total: &'a Resources,
    pub free: &'a Resources,
}

/// Whether an agent with these resources is one that the GPU rule protects.
pub fn has_gpus(total: &Resources) -> bool {
    !total.amount(ResourceKind::GPUS).is_zero()
}

impl<'a> Eligibility<'a> {
    pub fn new(config: &'a AllocatorConfig, catalog: &'a Catalog) -> Self {
        Self { config, catalog }
    }

    /// The role, and then each role above it in the tree.
    ///
    /// Without nested roles there is no tree, and a slash is a character like any other.
    pub fn lineage(self, role: RoleId) -> impl Iterator<Item = RoleId> {
        let levels = if self.config.nested_roles {
            usize::MAX
        } else {
            1
        };
        self.catalog.lineage(role).take(levels)
    }

    /// Whether a framework in `role` may use what is reserved for `owner`. What is unreserved has
    /// the owner [`RoleId::ANY`].
    ///
    /// Follows `Resources::isAllocatableTo`.
    pub fn may_use(self, role: RoleId, owner: RoleId) -> bool {
        owner == RoleId::ANY || self.lineage(role).any(|ancestor| ancestor == owner)
    }

    /// The part of `resources` that is unreserved, or reserved for `role` or a role above it.
    pub fn usable_by(self, role: RoleId, resources: &Resources) -> Resources {
        resources.filter_by_role(|owner| self.may_use(role, owner))
    }

    /// Whether the GPU rule keeps a framework off an agent altogether.
    ///
    /// Follows `HierarchicalAllocatorProcess::isCapableOfReceivingAgent`.
    pub fn is_kept_for_gpus(self, framework_is_capable: bool, agent_has_gpus: bool) -> bool {
        self.config.filter_gpu_resources && agent_has_gpus && !framework_is_capable
    }

    /// Whether `resources` reach one of the sizes in `min_allocatable_resources`.
    ///
    /// Follows `HierarchicalAllocatorProcess::allocatable`.
    pub fn is_worth_offering(self, resources: &Resources) -> bool {
        if resources.is_empty() {
            return false;
        }
        let minimums = &self.config.minimum_offers;
        let amounts = resources.quantities();
        minimums.is_empty() || minimums.iter().any(|minimum| amounts.contains(minimum))
    }

    /// Whether this version of Mesos acts on `quota`.
    pub fn enforces(self, quota: &Quota) -> bool {
        self.config.quota_stage != QuotaStage::Off && quota.is_set()
    }

    /// The role against whose quota `role` is charged. Only top-level roles can have quota.
    pub fn quota_owner(self, role: RoleId) -> RoleId {
        self.lineage(role).last().unwrap_or(role)
    }

    /// Works out what each role has consumed of its quota, and how much headroom that leaves.
    ///
    /// `charges` has an item for every role of the catalog, in order of id.
    pub fn quota_book<'q>(
        self,
        quotas: impl Iterator<Item = (RoleId, &'q Quota)>,
        charges: impl Iterator<Item = &'q RoleCharges>,
        free_unreserved: Quantities,
    ) -> QuotaBook {
        let mut accounts = IdMap::default();
        for (role, quota) in quotas {
            if self.enforces(quota) {
                let account = QuotaAccount {
                    quota: quota.clone(),
                    consumed: Quantities::default(),
                };
                accounts.insert(role, account);
            }
        }
        if !accounts.is_empty() {
            for (role, charges) in self.catalog.roles().zip(charges) {
                if let Some(account) = accounts.get_mut(&self.quota_owner(role)) {
                    account.consumed += &charges.reserved;
                    account.consumed += &charges.unreserved_held;
                }
            }
        }
        QuotaBook::new(accounts, free_unreserved)
    }

    /// What `stage` of a run offers `role` out of an agent's `free` resources, or why it offers
    /// nothing.
    pub(super) fn offer(
        self,
        book: &QuotaBook,
        stage: Stage,
        role: RoleId,
        free: &Resources,
    ) -> Result<Offerable, WithholdReason> {
        let offer = self.offer_of_any_size(book, stage, role, free)?;
        if self.is_worth_offering(&offer.resources) {
            Ok(offer)
        } else {
            Err(offer.cut_by.unwrap_or(WithholdReason::TooSmall))
        }
    }

    /// The unreserved resources that quota allows, and the reservations that the role may use.
    #[inline]
    fn offer_of_any_size(
        self,
        book: &QuotaBook,
        stage: Stage,
        role: RoleId,
        free: &Resources,
    ) -> Result<Offerable, WithholdReason> {
        let allowance = book.allowance(stage, role, &free.unreserved, self.config)?;
        let mut resources = Resources::default();
        resources.unreserved = allowance.resources;
        let mut reserved_for_another = None;
        for (owner, reservation) in free.reserved() {
            if self.may_use(role, *owner) {
                resources.add_set(*owner, reservation);
            } else {
                reserved_for_another = Some(WithholdReason::Reserved(*owner));
            }
        }
        Ok(Offerable {
            resources,
            cut_by: allowance.cut_by.or(reserved_for_another),
        })
    }
}

/// Questions about one task. An offer is made to one role, so each is asked of one role, and a
/// framework with several can run the task if the answer is yes for any of them.
impl Eligibility<'_> {
    /// Whether the framework could be offered `need` on this agent if nothing else ran there.
    /// Quota, which an operator can change at any time, is left out.
    pub fn check_empty_agent(
        self,
        framework: &FrameworkInfo,
        role: RoleId,
        total: &Resources,
        need: &ResourceRequest,
    ) -> Result<(), Obstacle> {
        total.fits(need).map_err(Obstacle::TooLarge)?;
        if self.is_kept_for_gpus(framework.gpu_resources, has_gpus(total)) {
            return Err(Obstacle::KeptForGpus);
        }
        let mut owners = total.reserved().iter().map(|(owner, _)| *owner);
        if let Some(owner) = owners.find(|&owner| !self.may_use(role, owner))
            && self.usable_by(role, total).fits(need).is_err()
        {
            return Err(Obstacle::Reserved(owner));
        }
        Ok(())
    }

    /// What a run would offer the framework on this agent if its turn came first and it had no
    /// filter there, provided that `need` fits in it. `book` must count the agent's free resources
    /// as free.
    pub fn check_agent(
        self,
        framework: &FrameworkInfo,
        role: RoleId,
        agent: AgentResources<'_>,
        book: &QuotaBook,
        need: &ResourceRequest,
    ) -> Result<Resources, Obstacle> {
        self.check_empty_agent(framework, role, agent.total, need)?;
        let offer = self.offer_for_task(book, role, agent.free, need)?;
        if !self.is_worth_offering(&offer) {
            return Err(Obstacle::BelowMinimumOffer);
        }
        Ok(offer)
    }

    /// Whether `role` could be offered `need` out of `free`, if it made no difference which agent
    /// resources are on. `book` must count all of `free` as free.
    pub fn check_pool(
        self,
        role: RoleId,
        free: &Resources,
        book: &QuotaBook,
        need: &ResourceRequest,
    ) -> Result<(), Obstacle> {
        // Some versions withhold a whole offer if any of it is headroom, so only what the task
        // needs is put up. It draws on reservations first, as a scheduler would.
        let mut usable = self.usable_by(role, free);
        let wanted = usable.take(need).map_err(Obstacle::Occupied)?;
        self.offer_for_task(book, role, &wanted, need)?;
        Ok(())
    }

    /// Whether the role's own quota would keep `need` from it, however much were free. Of `free`,
    /// only the reservations matter, since quota has been charged for them already.
    pub fn is_capped(
        self,
        role: RoleId,
        free: &Resources,
        book: &QuotaBook,
        need: &ResourceRequest,
    ) -> bool {
        let mut ample = free.clone();
        ample.unreserved.scalars = need.scalars.clone();
        let book = book.with_surplus(&need.scalars);
        self.check_pool(role, &ample, &book, need) == Err(Obstacle::OwnQuota)
    }

    /// All that the two stages of a run would offer `role` out of `free`, if `need` fits in it.
    fn offer_for_task(
        self,
        book: &QuotaBook,
        role: RoleId,
        free: &Resources,
        need: &ResourceRequest,
    ) -> Result<Resources, Obstacle> {
        let mut left = self.usable_by(role, free);
        left.fits(need).map_err(Obstacle::Occupied)?;

        let mut offered = Resources::default();
        let mut book = Cow::Borrowed(book);
        if book.may_be_served(Stage::Guarantees, role)
            && let Ok(first) = self.offer_of_any_size(&book, Stage::Guarantees, role, &left)
        {
            offered = first.resources;
            left -= &offered;
            let unreserved = &offered.unreserved.scalars;
            book.to_mut().consume(Stage::Guarantees, role, unreserved);
        }
        let cut_by = match self.offer_of_any_size(&book, Stage::Everyone, role, &left) {
            Ok(second) => {
                offered += &second.resources;
                second.cut_by
            }
            Err(why) => Some(why),
        };

        if offered.fits(need).is_ok() {
            return Ok(offered);
        }
        // The task fits in what the role may use, so only quota can have made the offer too small.
        if cut_by == Some(WithholdReason::Headroom) {
            Err(Obstacle::Headroom)
        } else {
            Err(Obstacle::OwnQuota)
        }
    }
}
