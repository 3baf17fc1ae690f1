//! What DRF would give each framework if resources were fluid and could be taken back at any time.

use crate::analysis::observe::ledger::Ledger;
use crate::units::{IdMap, Quantities, RoleId};

/// The filling takes a round for each framework, so beyond this many it is not attempted.
const MAX_FRAMEWORKS: usize = 300;
const TOLERANCE: f64 = 1e-9;

struct Claim {
    framework: usize,
    role: RoleId,
    /// The fraction of each resource that goes with a dominant share of 1.
    appetite: Vec<f64>,
    /// The dominant share that would satisfy it.
    demand: f64,
}

/// Each framework's ideal dominant share, given what it uses and wants. Roles' weights count, but not quota or reservations.
pub fn ideal_shares(ledger: &Ledger) -> Vec<f64> {
    let mut shares = vec![0.0; ledger.frameworks.len()];
    let mut claims: Vec<Claim> = (0..ledger.frameworks.len())
        .filter_map(|framework| claim(framework, ledger))
        .collect();
    if claims.len() > MAX_FRAMEWORKS {
        return shares;
    }
    let mut left = vec![1.0; ledger.total.iter().count()];
    while !claims.is_empty() {
        let rates = rates(&claims, ledger);
        let drain = |kind: usize| {
            claims
                .iter()
                .zip(&rates)
                .map(|(claim, rate)| claim.appetite[kind] * rate)
                .sum::<f64>()
        };
        let until_empty = (0..left.len())
            .filter(|&kind| drain(kind) > 0.0)
            .map(|kind| left[kind] / drain(kind));
        let until_sated = claims
            .iter()
            .zip(&rates)
            .map(|(claim, rate)| (claim.demand - shares[claim.framework]) / rate);
        let step = until_empty.chain(until_sated).fold(f64::MAX, f64::min);
        left.iter_mut()
            .enumerate()
            .for_each(|(kind, left)| *left -= drain(kind) * step);
        claims
            .iter()
            .zip(&rates)
            .for_each(|(claim, rate)| shares[claim.framework] += rate * step);
        let is_blocked = |claim: &Claim| {
            claim
                .appetite
                .iter()
                .zip(&left)
                .any(|(needs, left)| *needs > 0.0 && *left < TOLERANCE)
        };
        claims.retain(|claim| {
            shares[claim.framework] < claim.demand - TOLERANCE && !is_blocked(claim)
        });
    }
    shares
}

fn claim(framework: usize, ledger: &Ledger) -> Option<Claim> {
    let tally = &ledger.frameworks[framework];
    let nothing = Quantities::default();
    let next = tally
        .next_need
        .as_ref()
        .map(|need| &need.scalars)
        .filter(|need| ledger.total.contains(need))
        .unwrap_or(&nothing);
    if tally.used.is_empty() && next.is_empty() {
        return None;
    }
    let wants = ledger.total.iter().map(|(kind, total)| {
        (tally.used.get(kind).as_f64() + next.get(kind).as_f64() * tally.wanted as f64)
            / total.as_f64()
    });
    let wants: Vec<f64> = wants.collect();
    let demand = wants.iter().copied().fold(0.0, f64::max);
    let role = ledger.scenario.frameworks[framework].spec.info.roles[0];
    (demand > 0.0).then(|| Claim {
        framework,
        role,
        appetite: wants.iter().map(|want| want / demand).collect(),
        demand: demand.min(1.0),
    })
}

/// How fast each share grows: a role's growth is split among its subroles by weight, and evenly among its own frameworks.
fn rates(claims: &[Claim], ledger: &Ledger) -> Vec<f64> {
    let catalog = &ledger.scenario.catalog;
    let weight = |role| {
        ledger
            .roles
            .iter()
            .find(|spec| spec.role == role)
            .map_or(1.0, |spec| spec.weight)
    };
    let parent = |role| catalog.lineage(role).nth(1);
    let mut members: IdMap<RoleId, f64> = IdMap::default();
    for claim in claims {
        *members.get_or_default(claim.role) += 1.0;
        catalog
            .lineage(claim.role)
            .for_each(|role| _ = members.get_or_default(role));
    }
    let mut beneath: IdMap<Option<RoleId>, f64> = IdMap::default();
    for (&role, &count) in members.iter() {
        *beneath.get_or_default(parent(role)) += weight(role);
        *beneath.get_or_default(Some(role)) += count.min(1.0);
    }
    let rate = |role| {
        catalog
            .lineage(role)
            .map(|own| weight(own) / beneath[&parent(own)])
            .product::<f64>()
            / beneath[&Some(role)]
            / members[&role]
    };
    claims.iter().map(|claim| rate(claim.role)).collect()
}
