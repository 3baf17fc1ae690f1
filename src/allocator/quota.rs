//! Guarantees, limits and headroom during one run.

use crate::model::{AllocatorConfig, Headroom, Quota, QuotaRoleInStageTwo, QuotaStage};
use crate::protocol::WithholdReason;
use crate::units::{IdMap, Quantities, ResourceSet, RoleId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// Serves only roles whose guarantee is unmet.
    Guarantees,
    Everyone,
}

pub struct QuotaBook {
    /// Each role with quota, and what it has consumed.
    roles: IdMap<RoleId, (Quota, Quantities)>,
    /// By role: whether it began the run short of its guarantee.
    was_short: Vec<bool>,
    /// The headroom: all that is guaranteed and not yet consumed.
    required: Quantities,
    /// All that is free and unreserved.
    available: Quantities,
}

impl QuotaBook {
    pub fn new(roles: IdMap<RoleId, (Quota, Quantities)>, available: Quantities) -> Self {
        let mut required = Quantities::default();
        let mut was_short = vec![
            false;
            roles
                .unordered()
                .map(|(role, _)| role.index() + 1)
                .max()
                .unwrap_or(0)
        ];
        for (role, (quota, consumed)) in roles.unordered() {
            required += &(quota.guarantees.saturating_sub(consumed));
            was_short[role.index()] = !consumed.contains(&quota.guarantees);
        }
        Self {
            was_short,
            roles,
            required,
            available,
        }
    }

    pub fn has_unmet_guarantees(&self) -> bool {
        !self.required.is_empty()
    }

    /// A quick test that spares most roles the full one.
    pub fn may_be_served(&self, stage: Stage, role: RoleId) -> bool {
        stage == Stage::Everyone || self.was_short.get(role.index()) == Some(&true)
    }

    /// What `role` may be offered of an agent's free unreserved resources, and the first rule that cut it
    /// down. An error means no offer at all, not even of its reservations.
    pub fn allowance(
        &self,
        stage: Stage,
        role: RoleId,
        free: &ResourceSet,
        rules: &AllocatorConfig,
    ) -> Result<(ResourceSet, Option<WithholdReason>), WithholdReason> {
        if self.roles.is_empty() {
            return Ok((free.clone(), None));
        }
        let mut cut = None;
        let scalars = match (stage, self.roles.get(&role)) {
            (Stage::Guarantees, entry) => entry
                .and_then(|entry| self.towards_guarantee(entry, &free.scalars, rules.quota_stage))
                .ok_or(WithholdReason::NoGuaranteeToMeet)?,
            (Stage::Everyone, entry) => {
                let mut scalars = free.scalars.clone();
                match (entry, rules.quota_role_in_stage_two) {
                    (Some((quota, consumed)), QuotaRoleInStageTwo::ToLimits) => {
                        chop_to_limits(&mut scalars, quota, consumed);
                        cut = (scalars != free.scalars).then_some(WithholdReason::QuotaLimit);
                    }
                    (Some((quota, _)), _) if quota.guarantees.is_empty() => {}
                    (Some(_), QuotaRoleInStageTwo::Nothing) => {
                        return Err(WithholdReason::PastGuarantee);
                    }
                    (Some(_), QuotaRoleInStageTwo::Reservations) => {
                        return Ok((ResourceSet::default(), Some(WithholdReason::PastGuarantee)));
                    }
                    (None, _) => {}
                }
                let surplus = self.available.saturating_sub(&self.required);
                if !surplus.contains(&scalars) {
                    cut = cut.or(Some(WithholdReason::Headroom));
                    match rules.headroom {
                        Headroom::Chop => scalars.chop(&surplus),
                        Headroom::ReservationsOnly => return Ok((ResourceSet::default(), cut)),
                        Headroom::Skip => return Err(WithholdReason::Headroom),
                    }
                }
                scalars
            }
        };
        Ok((
            ResourceSet {
                scalars,
                ports: free.ports.clone(),
            },
            cut,
        ))
    }

    fn towards_guarantee(
        &self,
        (quota, consumed): &(Quota, Quantities),
        free: &Quantities,
        rule: QuotaStage,
    ) -> Option<Quantities> {
        let unmet = quota.guarantees.saturating_sub(consumed);
        let any_met = || {
            quota
                .guarantees
                .iter()
                .any(|(kind, _)| unmet.get(kind).is_zero())
        };
        let mut guaranteed = free.clone();
        guaranteed.chop(&unmet);
        let mut extra = free.saturating_sub(&guaranteed);
        match rule {
            _ if unmet.is_empty() => return None,
            QuotaStage::Off => return None,
            QuotaStage::UntilAnyMet if any_met() => return None,
            QuotaStage::UntilAnyMet | QuotaStage::UntilAllMet => return Some(free.clone()),
            _ if guaranteed.is_empty() => return None,
            QuotaStage::ToGuarantee => quota
                .guarantees
                .iter()
                .for_each(|(kind, _)| extra.set(kind, Default::default())),
            QuotaStage::ToLimits => {
                let mut with_guaranteed = consumed.clone();
                with_guaranteed += &guaranteed;
                chop_to_limits(&mut extra, quota, &with_guaranteed);
            }
        }
        extra.chop(&self.available.saturating_sub(&self.required));
        guaranteed += &extra;
        Some(guaranteed)
    }

    /// Books a grant's unreserved part.
    pub fn consume(&mut self, stage: Stage, role: RoleId, granted: &Quantities) {
        self.available = self.available.saturating_sub(granted);
        if let Some((quota, consumed)) = self.roles.get_mut(&role) {
            if stage == Stage::Guarantees {
                let mut guaranteed = quota.guarantees.saturating_sub(consumed);
                guaranteed.chop(granted);
                self.required = self.required.saturating_sub(&guaranteed);
            }
            *consumed += granted;
        }
    }
}

fn chop_to_limits(amounts: &mut Quantities, quota: &Quota, consumed: &Quantities) {
    for &(kind, limit) in &quota.limits {
        amounts.set(kind, amounts.get(kind).min(limit - consumed.get(kind)));
    }
}
