//! What DRF would give each framework if resources were fluid and could be taken back at any time.
//!
//! This is the *progressive filling* of the DRF paper (Ghodsi et al., 2011). Every framework's
//! dominant share rises from zero, at a rate set by its role's weight. A framework drops out when
//! it has all that it wants, or when a resource that it needs runs out. Quota and reservations are
//! left out.

#[cfg(test)]
mod tests;

use crate::allocator::eligibility::Eligibility;
use crate::analysis::observe::ledger::Ledger;
use crate::units::{IdMap, Quantities, RoleId, SchedulerId};

/// The filling can take a round for each framework, and each round takes a step for each that is
/// left. It is given up after this many steps, which is enough for any 300 frameworks, and for far
/// more if they are alike.
const MAX_STEPS: usize = 50_000;

/// A resource has run out, or a demand is met, when less than this fraction is left.
const TOLERANCE: f64 = 1e-9;

/// One framework's demand. Amounts are fractions of the cluster.
#[derive(Clone, Debug)]
struct Claim {
    /// Its position among the shares.
    framework: usize,
    role: RoleId,
    /// How much of each resource goes with a dominant share of 1.
    per_share: Vec<f64>,
    /// The dominant share that would satisfy it.
    demand: f64,
}

/// What a filling has found, and what it cost.
pub struct IdealShares {
    /// Each framework's ideal dominant share, indexed by [`SchedulerId`]. This is `None` if the
    /// frameworks are too many and too varied for it to be worked out.
    pub shares: Option<Vec<f64>>,
    pub steps: usize,
}

/// Works out the ideal shares, given what each framework uses and wants.
pub fn ideal_shares(ledger: &Ledger) -> IdealShares {
    let frameworks = ledger.scenario.scheduler_ids();
    let mut shares = vec![0.0; frameworks.len()];
    let claims: Vec<Claim> = frameworks.filter_map(|id| claim(id, ledger)).collect();
    let weights: IdMap<RoleId, f64> = ledger
        .roles
        .iter()
        .map(|spec| (spec.role, spec.weight))
        .collect();
    let roles = RoleTree {
        eligibility: ledger.eligibility(),
        weight: &|role| weights.get(&role).copied().unwrap_or(1.0),
    };
    match fill(claims, &roles, &mut shares) {
        Some(steps) => IdealShares {
            steps: steps + shares.len() / 8,
            shares: Some(shares),
        },
        None => IdealShares {
            shares: None,
            steps: MAX_STEPS,
        },
    }
}

/// A framework claims what it uses, and the tasks that it would launch if it could.
fn claim(id: SchedulerId, ledger: &Ledger) -> Option<Claim> {
    let framework = ledger.framework(id);
    let nothing = Quantities::default();
    let next_task = match &framework.next_need {
        Some(need) if ledger.total.contains(&need.scalars) => &need.scalars,
        _ => &nothing,
    };
    if framework.work.used.is_empty() && next_task.is_empty() {
        return None;
    }
    let mut wants = Vec::new();
    for (kind, total) in ledger.total.iter() {
        let waiting = next_task.get(kind).as_f64() * framework.wanted as f64;
        wants.push((framework.work.used.get(kind).as_f64() + waiting) / total.as_f64());
    }
    // A framework with several roles is counted under its first.
    let role = ledger.scenario.framework(id).spec.info.roles[0];
    Claim::new(id.index(), role, &wants)
}

impl Claim {
    /// The claim of a framework that wants these fractions of the resources, unless all are zero.
    fn new(framework: usize, role: RoleId, wants: &[f64]) -> Option<Self> {
        let dominant = wants.iter().copied().fold(0.0, f64::max);
        if dominant <= 0.0 {
            return None;
        }
        Some(Self {
            framework,
            role,
            per_share: wants.iter().map(|want| want / dominant).collect(),
            demand: dominant.min(1.0),
        })
    }

    /// Whether a resource that it needs has run out.
    fn is_blocked(&self, left: &[f64]) -> bool {
        let mut resources = self.per_share.iter().zip(left);
        resources.any(|(&needed, &left)| needed > 0.0 && left < TOLERANCE)
    }
}

/// Raises `shares` until every claim has dropped out. Each round runs until the next one does.
///
/// It returns how many steps it took, or `None` if it gave up.
fn fill(mut claims: Vec<Claim>, roles: &RoleTree<'_>, shares: &mut [f64]) -> Option<usize> {
    let mut steps = 0;
    let resource_count = claims.first().map_or(0, |claim| claim.per_share.len());
    let mut left = vec![1.0; resource_count];
    while !claims.is_empty() {
        steps += claims.len();
        if steps > MAX_STEPS {
            return None;
        }
        let rates = roles.growth_rates(&claims);
        let mut drain_rates = vec![0.0; resource_count];
        for (claim, rate) in claims.iter().zip(&rates) {
            for (drain_rate, needed) in drain_rates.iter_mut().zip(&claim.per_share) {
                *drain_rate += needed * rate;
            }
        }

        let mut step = f64::MAX;
        for (left, &drain_rate) in left.iter().zip(&drain_rates) {
            if drain_rate > 0.0 {
                step = step.min(left / drain_rate);
            }
        }
        for (claim, rate) in claims.iter().zip(&rates) {
            step = step.min((claim.demand - shares[claim.framework]) / rate);
        }

        for (left, drain_rate) in left.iter_mut().zip(&drain_rates) {
            *left -= drain_rate * step;
        }
        for (claim, rate) in claims.iter().zip(&rates) {
            shares[claim.framework] += rate * step;
        }
        claims.retain(|claim| {
            shares[claim.framework] < claim.demand - TOLERANCE && !claim.is_blocked(&left)
        });
    }
    Some(steps)
}

/// The roles as the allocator's sorter arranges and weighs them.
struct RoleTree<'a> {
    eligibility: Eligibility<'a>,
    weight: &'a dyn Fn(RoleId) -> f64,
}

impl RoleTree<'_> {
    /// How fast each claim's share grows.
    ///
    /// A role's growth is split among its subroles by weight. Its own frameworks together count as
    /// one more subrole of weight 1, and split that part evenly.
    fn growth_rates(&self, claims: &[Claim]) -> Vec<f64> {
        // Every role with a claim in or under it is here, with the number of its own claims.
        let mut own_claims: IdMap<RoleId, f64> = IdMap::default();
        for claim in claims {
            for role in self.eligibility.lineage(claim.role) {
                own_claims.get_or_default(role);
            }
            *own_claims.get_or_default(claim.role) += 1.0;
        }

        // The sum of the weights directly under each role, and under the root, which is `None`.
        let mut weight_under: IdMap<Option<RoleId>, f64> = IdMap::default();
        for (&role, &count) in own_claims.iter() {
            *weight_under.get_or_default(self.parent(role)) += (self.weight)(role);
            *weight_under.get_or_default(Some(role)) += count.min(1.0);
        }

        let mut rates = Vec::with_capacity(claims.len());
        for claim in claims {
            let mut role_rate = 1.0;
            for role in self.eligibility.lineage(claim.role) {
                role_rate *= (self.weight)(role) / weight_under[&self.parent(role)];
            }
            rates.push(role_rate / weight_under[&Some(claim.role)] / own_claims[&claim.role]);
        }
        rates
    }

    fn parent(&self, role: RoleId) -> Option<RoleId> {
        self.eligibility.lineage(role).nth(1)
    }
}
