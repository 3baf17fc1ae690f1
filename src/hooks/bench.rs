//! The work that `cargo bench` times: the allocator alone, and whole runs of gallery entries.

use std::rc::Rc;

use crate::allocator::Allocator;
use crate::analysis::Timeline;
use crate::model::{AgentOrder, AllocatorConfig};
use crate::protocol::{FrameworkInfo, Grant, Quota};
use crate::scenario::{Document, gallery};
use crate::units::{
    AgentId, Catalog, Duration, FrameworkId, Quantities, ResourceKind, RoleId, Scalar, SchedulerId,
    Time,
};

// These are the terms on which the real allocator was timed, so they cannot change by themselves.
const AGENT_RESOURCES: &str = "cpus:24;mem:4096;disk:4096";
const ROLES_PER_ROLE_WITH_QUOTA: usize = 5;
/// A filter that outlasts the benchmark, so that each cycle has more filters to get past.
const REFUSAL: Duration = Duration::from_secs(1_000_000);
const CHECKSUM_MODULUS: u64 = 1_000_000_007;

/// How a workload's frameworks are put in roles.
#[derive(Clone, Copy, PartialEq)]
enum RoleLayout {
    Shared,
    Separate,
    /// Each framework has a role of its own, and every fifth role has quota.
    SeparateWithQuota,
}

/// One of the workloads on which the real allocator was timed.
///
/// A cycle is [`allocate`](Self::allocate) and then [`decline_all`](Self::decline_all). Between
/// them, [`checksum`](Self::checksum) shows whether the offers are those of the real allocator.
pub struct Workload {
    allocator: Allocator,
    grants: Vec<Grant>,
    /// How many cycles have ended. Each takes a simulated second.
    cycle: u64,
}

impl Workload {
    /// `variant` is the workload's letter. With `a`, all frameworks share a role. With `b`, each
    /// has its own. With `c`, every fifth role also has quota.
    pub fn new(agents: usize, frameworks: usize, variant: char) -> Self {
        let layout = match variant {
            'a' => RoleLayout::Shared,
            'b' => RoleLayout::Separate,
            'c' => RoleLayout::SeparateWithQuota,
            _ => panic!("there is no workload `{variant}`"),
        };
        let mut catalog = Catalog::default();
        let roles = framework_roles(frameworks, layout, &mut catalog);
        let resources = catalog.intern_resources(&AGENT_RESOURCES.parse().expect("it is valid"));
        let mut config = AllocatorConfig::default();
        config.agent_order = AgentOrder::Name;
        let seed = 1;
        let mut allocator = Allocator::new(config, Rc::new(catalog), seed);

        for (index, &role) in roles.iter().enumerate() {
            if layout == RoleLayout::SeparateWithQuota
                && index.is_multiple_of(ROLES_PER_ROLE_WITH_QUOTA)
            {
                allocator.set_quota(role, quota((agents / frameworks) as u64));
            }
            let id = FrameworkId {
                number: index as u32,
                scheduler: SchedulerId::at(index),
            };
            let info = FrameworkInfo {
                roles: vec![role],
                ..FrameworkInfo::default()
            };
            allocator.add_framework(id, &format!("f{index:05}"), &info);
        }
        for index in 0..agents {
            allocator.add_agent(AgentId::at(index), &format!("a{index:05}"), &resources);
        }
        Self {
            allocator,
            grants: Vec::new(),
            cycle: 0,
        }
    }

    fn now(&self) -> Time {
        Time::ZERO + Duration::from_secs(self.cycle)
    }

    pub fn allocate(&mut self) {
        self.grants = self.allocator.allocate(None, self.now(), None);
    }

    /// This cycle's part of the recorded checksum, which covers who was offered what, and where.
    pub fn checksum(&self) -> u64 {
        let mut checksum = 0;
        for grant in &self.grants {
            let mut size = 0;
            for kind in [ResourceKind::CPUS, ResourceKind::MEM, ResourceKind::DISK] {
                size += grant.resources.amount(kind).floor();
            }
            let agent = u64::from(grant.agent.0 + 1);
            let framework = u64::from(grant.framework.number + 1);
            checksum += (self.cycle + 1) * agent * framework * size % CHECKSUM_MODULUS;
        }
        checksum
    }

    pub fn decline_all(&mut self) {
        let now = self.now();
        for grant in self.grants.drain(..) {
            self.allocator.recover(&grant, REFUSAL, now);
        }
        self.cycle += 1;
    }
}

/// The role of each framework.
fn framework_roles(frameworks: usize, layout: RoleLayout, catalog: &mut Catalog) -> Vec<RoleId> {
    let mut roles = Vec::new();
    for index in 0..frameworks {
        let number = match layout {
            RoleLayout::Shared => 0,
            RoleLayout::Separate | RoleLayout::SeparateWithQuota => index,
        };
        roles.push(catalog.intern_role(&format!("r{number:05}")));
    }
    roles
}

/// A role's quota, which grows with its even part of the agents.
fn quota(agents_per_framework: u64) -> Quota {
    let per_agent = |cpus: u64, mem: u64| {
        let mut amounts = Quantities::default();
        amounts.set(
            ResourceKind::CPUS,
            Scalar::whole(cpus * agents_per_framework),
        );
        amounts.set(ResourceKind::MEM, Scalar::whole(mem * agents_per_framework));
        amounts
    };
    Quota {
        guarantees: per_agent(10, 1024),
        limits: per_agent(20, 3072).iter().collect(),
    }
}

/// Runs a gallery entry as the page does, with snapshots, plots and findings. Returns the number of
/// events.
pub fn record(entry: &str, what_if: Option<&str>, assignments: &[String]) -> u64 {
    let text = gallery::find(entry).expect("it is in the gallery");
    record_text(text, what_if, assignments)
}

/// Checks a scenario and runs it, as [`record`] does.
pub fn record_text(text: &str, what_if: Option<&str>, assignments: &[String]) -> u64 {
    let document = Document::parse(text).expect("the scenario is valid");
    let scenario = document.scenario(what_if, assignments);
    let mut timeline = Timeline::new(Rc::new(scenario.expect("the changes are valid")));
    while !timeline.has_ended() {
        timeline.advance(u64::MAX);
    }
    timeline.recorder.simulation.events()
}
