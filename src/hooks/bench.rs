//! The work that `cargo bench` times.

use std::rc::Rc;

use crate::allocator::Allocator;
use crate::analysis::Timeline;
use crate::model::AgentOrder;
use crate::protocol::{FrameworkInfo, Grant, Quota};
use crate::scenario::{Document, allocator_defaults, gallery};
use crate::units::{
    AgentId, Catalog, Duration, FrameworkId, ResourceKind, ResourceRequest, Scalar, SchedulerId,
    Time,
};

/// One of the workloads on which the real allocator was timed.
pub struct Workload {
    allocator: Allocator,
    grants: Vec<Grant>,
    cycle: u64,
}

impl Workload {
    /// With `a`, all frameworks share a role. With `b`, each has its own. With `c`, every fifth role also has quota.
    pub fn new(agents: usize, frameworks: usize, variant: char) -> Self {
        let (mut catalog, mut rules) = (Catalog::default(), allocator_defaults(None));
        rules.agent_order = AgentOrder::Name;
        let roles =
            Vec::from_iter((0..frameworks).map(|index| {
                catalog.role(&format!("r{:05}", if variant == 'a' { 0 } else { index }))
            }));
        let resources =
            catalog.resources(&"cpus:24;mem:4096;disk:4096".parse().expect("it is valid"));
        let mut allocator = Allocator::new(rules, Rc::new(catalog), 1);
        let amounts = |cpus, mem| {
            ResourceRequest::cpus_and_mem(
                Scalar::whole(cpus * (agents / frameworks) as u64),
                Scalar::whole(mem * (agents / frameworks) as u64),
            )
            .scalars
        };
        for (index, &role) in roles.iter().enumerate() {
            if variant == 'c' && index.is_multiple_of(5) {
                allocator.set_quota(
                    role,
                    Quota {
                        guarantees: amounts(10, 1024),
                        limits: amounts(20, 3072).iter().collect(),
                    },
                );
            }
            allocator.add_framework(
                FrameworkId {
                    number: index as u32,
                    scheduler: SchedulerId::at(index),
                },
                &format!("f{index:05}"),
                &FrameworkInfo {
                    roles: vec![role],
                    ..FrameworkInfo::default()
                },
            );
        }
        (0..agents).for_each(|index| {
            allocator.add_agent(AgentId::at(index), &format!("a{index:05}"), &resources)
        });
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

    /// This cycle's part of the recorded checksum.
    pub fn checksum(&self) -> u64 {
        let size = |grant: &Grant| {
            [ResourceKind::CPUS, ResourceKind::MEM, ResourceKind::DISK]
                .map(|kind| grant.resources.amount(kind).floor())
                .iter()
                .sum::<u64>()
        };
        self.grants
            .iter()
            .map(|grant| {
                (self.cycle + 1)
                    * u64::from(grant.agent.0 + 1)
                    * u64::from(grant.framework.number + 1)
                    * size(grant)
                    % 1_000_000_007
            })
            .sum()
    }

    pub fn decline_all(&mut self) {
        let now = self.now();
        self.grants.drain(..).for_each(|grant| {
            self.allocator
                .recover(&grant, Duration::from_secs(1_000_000), now)
        });
        self.cycle += 1;
    }
}

/// Runs a gallery entry as the page does, with snapshots, plots and findings. Gives the number of events.
pub fn record(entry: &str, what_if: Option<&str>, assignments: &[String]) -> u64 {
    let document = Document::parse(gallery::find(entry).expect("it is in the gallery"))
        .expect("the gallery is valid");
    let mut timeline = Timeline::new(Rc::new(
        document
            .scenario(what_if, assignments)
            .expect("the changes are valid"),
    ));
    while !timeline.has_ended() {
        timeline.advance(u64::MAX);
    }
    timeline.run.simulation.events()
}
