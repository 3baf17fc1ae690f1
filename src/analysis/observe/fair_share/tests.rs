//! The ideal share against the DRF paper's example, and against the properties that it proves.

use proptest::collection::vec;
use proptest::prelude::{ProptestConfig, Strategy, prop_assert, proptest};

use super::{Claim, RoleTree, fill};
use crate::allocator::eligibility::Eligibility;
use crate::model::AllocatorConfig;
use crate::units::{Catalog, Version};

/// How far a computed share may be from the exact one.
const ERROR: f64 = 1e-6;

/// One framework: its role, and the fraction that it wants of each resource.
type Demand<'a> = (&'a str, &'a [f64]);

fn shares(config: &AllocatorConfig, weights: &[(&str, f64)], demands: &[Demand<'_>]) -> Vec<f64> {
    let mut catalog = Catalog::default();
    let mut claims = Vec::new();
    for (framework, (role, wants)) in demands.iter().enumerate() {
        claims.extend(Claim::new(framework, catalog.intern_role(role), wants));
    }
    let weight = |role| {
        let mut weights = weights.iter();
        let found = weights.find(|(name, _)| *name == catalog.role_name(role));
        found.map_or(1.0, |(_, weight)| *weight)
    };
    let roles = RoleTree {
        eligibility: Eligibility::new(config, &catalog),
        weight: &weight,
    };
    let mut shares = vec![0.0; demands.len()];
    fill(claims, &roles, &mut shares);
    shares
}

fn unweighted_shares(demands: &[Demand<'_>]) -> Vec<f64> {
    shares(&AllocatorConfig::default(), &[], demands)
}

#[track_caller]
fn assert_close(computed: &[f64], exact: &[f64]) {
    assert_eq!(computed.len(), exact.len());
    for (share, expected) in computed.iter().zip(exact) {
        assert!(
            (share - expected).abs() < ERROR,
            "{computed:?} is not {exact:?}"
        );
    }
}

#[test]
fn the_papers_example_gives_each_two_thirds() {
    // There are 9 CPUs and 18 GB. A's tasks need 1 CPU and 4 GB, B's need 3 CPUs and 1 GB, and each
    // wants 100. Equal dominant shares mean 4a/18 = 3b/9, and the CPUs run out at a + 3b = 9. So A
    // has 3 tasks and 12/18 of the memory, and B has 2 tasks and 6/9 of the CPUs.
    let a = [100.0 / 9.0, 400.0 / 18.0];
    let b = [300.0 / 9.0, 100.0 / 18.0];
    let shares = unweighted_shares(&[("*", &a), ("*", &b)]);
    assert_close(&shares, &[2.0 / 3.0, 2.0 / 3.0]);
}

#[test]
fn what_one_does_not_want_goes_to_the_others() {
    let shares = unweighted_shares(&[("*", &[0.1]), ("*", &[1.0]), ("*", &[1.0])]);
    assert_close(&shares, &[0.1, 0.45, 0.45]);
}

#[test]
fn a_framework_goes_on_after_a_resource_that_it_does_not_need_runs_out() {
    let cpus = [1.0, 0.0];
    let shares = unweighted_shares(&[("*", &cpus), ("*", &cpus), ("*", &[0.0, 1.0])]);
    assert_close(&shares, &[0.5, 0.5, 1.0]);
}

#[test]
fn roles_share_by_weight_and_their_frameworks_evenly() {
    let demands: [Demand; 3] = [("big", &[1.0]), ("big", &[1.0]), ("small", &[1.0])];
    let shares = shares(&AllocatorConfig::default(), &[("big", 3.0)], &demands);
    assert_close(&shares, &[3.0 / 8.0, 3.0 / 8.0, 1.0 / 4.0]);
}

#[test]
fn subroles_split_their_parents_share_only_where_roles_are_nested() {
    let demands: [Demand; 3] = [("eng/web", &[1.0]), ("eng/db", &[1.0]), ("ops", &[1.0])];
    assert_close(&unweighted_shares(&demands), &[0.25, 0.25, 0.5]);

    let before_nesting = AllocatorConfig::for_version(Version(1, 3, 0));
    assert_close(&shares(&before_nesting, &[], &demands), &[1.0 / 3.0; 3]);
}

const RESOURCES: usize = 3;

/// For each of several frameworks, from none to 1.5 times the cluster of each resource.
fn wants() -> impl Strategy<Value = Vec<Vec<f64>>> {
    let fraction = (0..16u32).prop_map(|tenths| f64::from(tenths) / 10.0);
    vec(vec(fraction, RESOURCES), 1..8)
}

fn dominant(wants: &[f64]) -> f64 {
    wants.iter().copied().fold(0.0, f64::max)
}

fn shares_in_one_role(wants: &[Vec<f64>]) -> Vec<f64> {
    let demands: Vec<Demand> = wants.iter().map(|wants| ("*", &wants[..])).collect();
    unweighted_shares(&demands)
}

/// The fraction of one resource that these shares take.
fn taken(resource: usize, wants: &[Vec<f64>], shares: &[f64]) -> f64 {
    let mut taken = 0.0;
    for (wants, share) in wants.iter().zip(shares) {
        if wants[resource] > 0.0 {
            taken += share * wants[resource] / dominant(wants);
        }
    }
    taken
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_is_given_that_is_not_there_or_not_wanted(wants in wants()) {
        let shares = shares_in_one_role(&wants);
        for resource in 0..RESOURCES {
            prop_assert!(taken(resource, &wants, &shares) <= 1.0 + ERROR);
        }
        for (wants, share) in wants.iter().zip(shares) {
            prop_assert!(share <= dominant(wants) + ERROR);
        }
    }

    /// This is the paper's sharing incentive.
    #[test]
    fn nobody_does_worse_than_with_an_even_split(wants in wants()) {
        let even_split = 1.0 / wants.len() as f64;
        for (own, share) in wants.iter().zip(shares_in_one_role(&wants)) {
            prop_assert!(share >= dominant(own).min(even_split) - ERROR);
        }
    }

    /// This defines max-min fairness, and implies that no share can rise without another falling.
    #[test]
    fn whoever_wants_more_has_the_top_share_among_users_of_a_full_resource(wants in wants()) {
        let shares = shares_in_one_role(&wants);
        for (own, &share) in wants.iter().zip(&shares) {
            let is_bottleneck = |resource: usize| {
                let mut all = wants.iter().zip(&shares);
                own[resource] > 0.0
                    && taken(resource, &wants, &shares) > 1.0 - ERROR
                    && all.all(|(theirs, &other)| theirs[resource] == 0.0 || other <= share + ERROR)
            };
            let is_satisfied = share >= dominant(own) - ERROR;
            prop_assert!(is_satisfied || (0..RESOURCES).any(is_bottleneck));
        }
    }
}
