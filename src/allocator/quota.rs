//! The arithmetic of quota during one run: guarantees, limits and headroom.
//!
//! A *guarantee* is an amount that a role must be able to get, and a *limit* is one that it may
//! not pass. *Headroom* is what the allocator keeps free so that it can still meet every guarantee.
//! All of this follows `HierarchicalAllocatorProcess::__generateOffers`.

use crate::model::{AllocatorConfig, Headroom, Quota, QuotaRoleInStageTwo, QuotaStage};
use crate::protocol::WithholdReason;
use crate::units::{IdMap, Quantities, ResourceSet, RoleId, Scalar};

/// A run passes over the agents twice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// The first stage serves only the roles whose guarantee is unmet.
    Guarantees,
    /// The second serves every role, out of what the headroom can spare.
    Everyone,
}

/// One role's quota, and how much of it the role has consumed.
#[derive(Clone, Debug)]
pub(super) struct QuotaAccount {
    pub quota: Quota,
    pub consumed: Quantities,
}

impl QuotaAccount {
    fn unmet_guarantee(&self) -> Quantities {
        self.quota.guarantees.saturating_sub(&self.consumed)
    }
}

/// The unreserved resources that quota lets a role be offered on one agent.
pub(super) struct Allowance {
    pub resources: ResourceSet,
    /// The first rule that made this less than what is free, if one did.
    pub cut_by: Option<WithholdReason>,
}

impl Allowance {
    /// No unreserved resources, not even ports. The role can still be offered its reservations.
    fn reservations_only(cut_by: Option<WithholdReason>) -> Self {
        Self {
            resources: ResourceSet::default(),
            cut_by,
        }
    }

    /// Quota does not apply to ports, so all that are free go with the scalars.
    fn with_ports(scalars: Quantities, free: &ResourceSet, cut_by: Option<WithholdReason>) -> Self {
        let ports = free.ports.clone();
        Self {
            resources: ResourceSet { scalars, ports },
            cut_by,
        }
    }
}

/// Where every role stands against its quota, and how much headroom there is.
///
/// [`Eligibility::quota_book`](super::eligibility::Eligibility::quota_book) opens a book as a run
/// starts, and the run enters each of its grants in it.
#[derive(Clone, Debug)]
pub struct QuotaBook {
    /// Only the roles that have quota are here.
    accounts: IdMap<RoleId, QuotaAccount>,
    /// Whether each role began the run short of its guarantee, indexed by [`RoleId`].
    began_short: Vec<bool>,
    /// The sum of the unmet guarantees. As in Mesos, only the first stage lowers it.
    required_headroom: Quantities,
    /// All that is free and unreserved in the cluster.
    available_headroom: Quantities,
}

impl QuotaBook {
    pub(super) fn new(accounts: IdMap<RoleId, QuotaAccount>, free_unreserved: Quantities) -> Self {
        let role_count = accounts.unordered().map(|(role, _)| role.index() + 1).max();
        let mut began_short = vec![false; role_count.unwrap_or(0)];
        let mut required_headroom = Quantities::default();
        for (role, account) in accounts.unordered() {
            let unmet = account.unmet_guarantee();
            began_short[role.index()] = !unmet.is_empty();
            required_headroom += &unmet;
        }
        Self {
            accounts,
            began_short,
            required_headroom,
            available_headroom: free_unreserved,
        }
    }

    pub fn has_unmet_guarantees(&self) -> bool {
        !self.required_headroom.is_empty()
    }

    /// The headroom that is kept for `role`: the part of its guarantee that it has not consumed.
    pub fn headroom_for(&self, role: RoleId) -> Quantities {
        match self.accounts.get(&role) {
            Some(account) => account.unmet_guarantee(),
            None => Quantities::default(),
        }
    }

    /// What `role` has consumed of its quota, if it has any.
    pub fn consumed_by(&self, role: RoleId) -> Option<&Quantities> {
        Some(&self.accounts.get(&role)?.consumed)
    }

    /// This book without the accounts of other roles. It gives the same answers about `role`, and
    /// is quick to copy however many roles there are.
    pub fn narrowed_to(&self, role: RoleId) -> Self {
        let mut accounts = IdMap::default();
        let mut began_short = Vec::new();
        if let Some(account) = self.accounts.get(&role) {
            accounts.insert(role, account.clone());
            began_short = self.began_short[..=role.index()].to_vec();
        }
        Self {
            accounts,
            began_short,
            required_headroom: self.required_headroom.clone(),
            available_headroom: self.available_headroom.clone(),
        }
    }

    /// This book as it would be if `amounts` were free on top of all the headroom. Only a role's
    /// own quota can then keep that much from it.
    pub(super) fn with_surplus(&self, amounts: &Quantities) -> Self {
        let mut book = self.clone();
        book.available_headroom = self.required_headroom.clone();
        book.available_headroom += amounts;
        book
    }

    /// Whether `stage` could give `role` anything. This quick test spares most roles the full one.
    pub(super) fn may_be_served(&self, stage: Stage, role: RoleId) -> bool {
        stage == Stage::Everyone || self.began_short.get(role.index()) == Some(&true)
    }

    /// What `role` may be offered of an agent's `free` unreserved resources.
    ///
    /// An error means that it gets no offer at all, not even of its reservations.
    pub(super) fn allowance(
        &self,
        stage: Stage,
        role: RoleId,
        free: &ResourceSet,
        config: &AllocatorConfig,
    ) -> Result<Allowance, WithholdReason> {
        if self.accounts.is_empty() && !self.has_unmet_guarantees() {
            return Ok(Allowance::with_ports(free.scalars.clone(), free, None));
        }
        let account = self.accounts.get(&role);
        match stage {
            Stage::Guarantees => {
                let account = account.ok_or(WithholdReason::NoGuaranteeToMeet)?;
                let scalars = self
                    .towards_guarantee(account, &free.scalars, config.quota_stage)
                    .ok_or(WithholdReason::NoGuaranteeToMeet)?;
                Ok(Allowance::with_ports(scalars, free, None))
            }
            Stage::Everyone => self.beyond_guarantees(account, free, config),
        }
    }

    /// The first stage: what a role gets of `free`, if that brings it closer to its guarantee.
    fn towards_guarantee(
        &self,
        account: &QuotaAccount,
        free: &Quantities,
        rule: QuotaStage,
    ) -> Option<Quantities> {
        let unmet = account.unmet_guarantee();
        if unmet.is_empty() {
            return None;
        }
        match rule {
            QuotaStage::Off => None,
            QuotaStage::UntilAllMet => Some(free.clone()),
            QuotaStage::UntilAnyMet => {
                let mut guarantees = account.quota.guarantees.iter();
                if guarantees.any(|(kind, _)| unmet.get(kind).is_zero()) {
                    return None;
                }
                Some(free.clone())
            }
            QuotaStage::ToGuarantee | QuotaStage::ToLimits => {
                let mut guaranteed = free.clone();
                guaranteed.chop(&unmet);
                if guaranteed.is_empty() {
                    return None;
                }
                guaranteed += &self.alongside_guarantee(account, free, &guaranteed, rule);
                Some(guaranteed)
            }
        }
    }

    /// What the first stage adds to the `guaranteed` part of `free`. Without it, a role that is
    /// guaranteed only CPUs would get offers with no memory.
    fn alongside_guarantee(
        &self,
        account: &QuotaAccount,
        free: &Quantities,
        guaranteed: &Quantities,
        rule: QuotaStage,
    ) -> Quantities {
        let mut extra = free.clone();
        extra -= guaranteed;
        if rule == QuotaStage::ToGuarantee {
            for (kind, _) in account.quota.guarantees.iter() {
                extra.set(kind, Scalar::ZERO);
            }
        } else {
            let mut consumed = account.consumed.clone();
            consumed += guaranteed;
            chop_to_limits(&mut extra, &account.quota, &consumed);
        }
        extra.chop(&self.surplus());
        extra
    }

    /// The second stage: what is left of `free` after the role's own quota, and then the headroom.
    fn beyond_guarantees(
        &self,
        account: Option<&QuotaAccount>,
        free: &ResourceSet,
        config: &AllocatorConfig,
    ) -> Result<Allowance, WithholdReason> {
        let mut scalars = free.scalars.clone();
        let mut cut_by = None;
        if let Some(account) = account {
            let has_guarantee = !account.quota.guarantees.is_empty();
            match config.quota_role_in_stage_two {
                QuotaRoleInStageTwo::ToLimits => {
                    chop_to_limits(&mut scalars, &account.quota, &account.consumed);
                    if scalars != free.scalars {
                        cut_by = Some(WithholdReason::QuotaLimit);
                    }
                }
                QuotaRoleInStageTwo::Nothing if has_guarantee => {
                    return Err(WithholdReason::PastGuarantee);
                }
                QuotaRoleInStageTwo::Reservations if has_guarantee => {
                    let cut_by = Some(WithholdReason::PastGuarantee);
                    return Ok(Allowance::reservations_only(cut_by));
                }
                // These versions do not enforce limits.
                QuotaRoleInStageTwo::Nothing | QuotaRoleInStageTwo::Reservations => {}
            }
        }

        let surplus = self.surplus();
        if !surplus.contains(&scalars) {
            cut_by = cut_by.or(Some(WithholdReason::Headroom));
            match config.headroom {
                Headroom::Chop => scalars.chop(&surplus),
                Headroom::ReservationsOnly => return Ok(Allowance::reservations_only(cut_by)),
                Headroom::Skip => return Err(WithholdReason::Headroom),
            }
        }
        Ok(Allowance::with_ports(scalars, free, cut_by))
    }

    /// What is free beyond the headroom. Guarantees can add up to more than the cluster has, so
    /// this stops at zero.
    fn surplus(&self) -> Quantities {
        self.available_headroom
            .saturating_sub(&self.required_headroom)
    }

    /// Enters the unreserved part of a grant.
    ///
    /// Both subtractions are exact. What is granted was free, and so was part of the available
    /// headroom. What it meets of a guarantee was unmet, and so was part of the required headroom.
    pub(super) fn consume(&mut self, stage: Stage, role: RoleId, granted: &Quantities) {
        self.available_headroom -= granted;
        let Some(account) = self.accounts.get_mut(&role) else {
            return;
        };
        if stage == Stage::Guarantees {
            let mut newly_met = account.unmet_guarantee();
            newly_met.chop(granted);
            self.required_headroom -= &newly_met;
        }
        account.consumed += granted;
    }
}

/// Lowers `amounts` to what the limits leave. A role that is already past a limit gets none of
/// that resource.
fn chop_to_limits(amounts: &mut Quantities, quota: &Quota, consumed: &Quantities) {
    for &(kind, limit) in &quota.limits {
        let left = limit - consumed.get(kind);
        amounts.set(kind, amounts.get(kind).min(left));
    }
}
