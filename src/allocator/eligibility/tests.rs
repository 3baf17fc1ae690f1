//! The reasons that the `check_*` functions give, and their agreement with a real run.

use std::rc::Rc;

use proptest::prelude::{ProptestConfig, prop_assert_eq, proptest};
use proptest::sample::select;

use super::{AgentResources, Obstacle};
use crate::allocator::Allocator;
use crate::model::{AllocatorConfig, Quota};
use crate::protocol::FrameworkInfo;
use crate::units::{
    AgentId, Catalog, FrameworkId, ResourceRequest, Resources, RoleId, SchedulerId, Time, Version,
};

const LATEST: Version = Version(1, 11, 0);

/// One agent and one framework. Resources are spelt as in a scenario.
#[derive(Clone, Copy, Debug)]
struct Case {
    version: Version,
    agent: &'static str,
    role: &'static str,
    need: &'static str,
    /// The quota of the role `eng`.
    guarantee: &'static str,
    limit: &'static str,
}

const PLAIN: Case = Case {
    version: LATEST,
    agent: "cpus:4;mem:4096",
    role: "web",
    need: "cpus:2;mem:512",
    guarantee: "",
    limit: "",
};

/// The id that [`Fixture::new`] gives to `eng`, which is the first role that it adds.
const ENG: RoleId = RoleId(1);

struct Fixture {
    allocator: Allocator,
    info: FrameworkInfo,
    total: Resources,
    need: ResourceRequest,
}

impl Fixture {
    fn new(case: Case) -> Self {
        let mut catalog = Catalog::default();
        assert_eq!(catalog.intern_role("eng"), ENG);
        let info = FrameworkInfo {
            roles: vec![catalog.intern_role(case.role)],
            ..FrameworkInfo::default()
        };
        let mut resources = |text: &str| match text {
            "" => Resources::default(),
            _ => catalog.intern_resources(&text.parse().unwrap()),
        };
        let total = resources(case.agent);
        let need = ResourceRequest::from(resources(case.need).quantities());
        let quota = Quota {
            guarantees: resources(case.guarantee).quantities(),
            limits: resources(case.limit).quantities().iter().collect(),
        };

        let config = AllocatorConfig::for_version(case.version);
        let mut allocator = Allocator::new(config, Rc::new(catalog), 0);
        allocator.set_quota(ENG, quota);
        allocator.add_agent(AgentId(0), "agent", &total);
        let framework = FrameworkId {
            number: 0,
            scheduler: SchedulerId(0),
        };
        allocator.add_framework(framework, "framework", &info);
        Self {
            allocator,
            info,
            total,
            need,
        }
    }

    fn check(&self) -> Result<(), Obstacle> {
        let agent = AgentResources {
            total: &self.total,
            free: &self.total,
        };
        let book = self.allocator.quota_book();
        let eligibility = self.allocator.eligibility();
        let role = self.info.roles[0];
        eligibility.check_agent(&self.info, role, agent, &book.narrowed_to(role), &self.need)?;
        Ok(())
    }

    /// Whether a real run makes an offer in which the task fits.
    fn is_offered(&mut self) -> bool {
        let grants = self.allocator.allocate(None, Time::ZERO, None);
        let mut offers = grants.iter().map(|grant| &grant.resources);
        offers.any(|offer| offer.fits(&self.need).is_ok())
    }
}

fn check(case: Case) -> Result<(), Obstacle> {
    Fixture::new(case).check()
}

#[test]
fn an_agent_can_be_too_small_or_kept_for_gpus() {
    assert_eq!(check(PLAIN), Ok(()));
    let need = "cpus:5";
    assert!(matches!(
        check(Case { need, ..PLAIN }),
        Err(Obstacle::TooLarge(_))
    ));
    let agent = "cpus:4;mem:4096;gpus:1";
    assert_eq!(check(Case { agent, ..PLAIN }), Err(Obstacle::KeptForGpus));
}

#[test]
fn a_subrole_may_use_its_parents_reservation_only_where_roles_are_nested() {
    let case = Case {
        agent: "cpus(eng):4;mem:4096",
        role: "eng/web",
        ..PLAIN
    };
    assert_eq!(check(case), Ok(()));
    let version = Version(1, 3, 0);
    assert_eq!(
        check(Case { version, ..case }),
        Err(Obstacle::Reserved(ENG))
    );
}

#[test]
fn a_limit_stops_its_own_role_and_a_guarantee_stops_the_others() {
    let limited = Case {
        role: "eng",
        limit: "cpus:1",
        ..PLAIN
    };
    assert_eq!(check(limited), Err(Obstacle::OwnQuota));
    // Of 4 CPUs, 3 are headroom, which leaves 1 for a task that needs 2.
    let guarantee = "cpus:3";
    assert_eq!(check(Case { guarantee, ..PLAIN }), Err(Obstacle::Headroom));
}

#[test]
fn old_versions_withhold_a_whole_agent_for_a_little_headroom() {
    let case = Case {
        guarantee: "cpus:1",
        ..PLAIN
    };
    assert_eq!(check(case), Ok(()));
    let version = Version(1, 3, 0);
    assert_eq!(check(Case { version, ..case }), Err(Obstacle::Headroom));
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn there_is_no_obstacle_exactly_when_a_run_makes_the_offer(
        minor in 0..12u16,
        major in 0..2u16,
        agent in select(&[
            "cpus:4;mem:4096",
            "cpus:2;cpus(eng):2;mem:4096",
            "cpus(eng):4;mem(eng):4096",
            "cpus(web):3;cpus:1;mem:4096",
            "cpus:4;mem:4096;gpus:1",
        ][..]),
        role in select(&["eng", "eng/web", "web"][..]),
        need in select(&["cpus:1;mem:512", "cpus:3;mem:512", "cpus:1;mem:4096"][..]),
        guarantee in select(&["", "cpus:1", "cpus:3;mem:1024", "cpus:9"][..]),
        limit in select(&["", "cpus:9", "cpus:9;mem:1024"][..]),
    ) {
        // This gives 0.17 to 0.28, and 1.0 to 1.11.
        let version = if major == 0 { Version(0, 17 + minor, 0) } else { Version(1, minor, 0) };
        let mut fixture = Fixture::new(Case { version, agent, role, need, guarantee, limit });
        let verdict = fixture.check();
        prop_assert_eq!(verdict.is_ok(), fixture.is_offered(), "{:?}", verdict);
    }
}
