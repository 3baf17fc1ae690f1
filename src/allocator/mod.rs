//! Mesos's hierarchical allocator, which decides who is offered which resources.
//!
//! This folder follows `HierarchicalAllocatorProcess`, but it has no clock and no mailbox: calls
//! go in and grants come out. The actor in `cluster::allocator` decides when it runs and what that
//! costs. Where versions of Mesos differ, a switch in [`AllocatorConfig`] chooses between them.
//!
//! Read [`Allocator`] first, and then these files:
//!
//! | File | Its job |
//! |---|---|
//! | `agents`, `frameworks`, `roles` | Add, change and remove what the allocator knows of |
//! | `holdings` | Book resources to a framework, and take them back |
//! | `run` | One allocation run, from the sorted frameworks to the grants |
//! | [`eligibility`] | The rules for what a role may be offered, which the analysis asks too |
//! | `quota` | The arithmetic of guarantees, limits and headroom behind those rules |
//! | `sorter` | The order in which roles and frameworks are served |
//! | `filters` | The refusals that keep an agent from being offered to a framework again |
//! | `inspect` | Read-only views for the page and the metrics |
//!
//! An allocation run is the simulator's hottest loop, so avoid allocating or cloning for each agent
//! in it. The recordings in `tests/recordings/allocator` check this code against the real one.

mod agents;
pub mod eligibility;
mod filters;
mod frameworks;
mod holdings;
mod inspect;
mod quota;
mod roles;
mod run;
mod sorter;

use std::rc::Rc;

use crate::model::AllocatorConfig;
use crate::units::{AgentId, Catalog, FrameworkId, Quantities, Resources, Rng, RoleId};
use agents::{Agent, AgentStatus};
use eligibility::Eligibility;
use filters::Filters;
use frameworks::Framework;
pub use inspect::Participation;
use roles::Role;
pub use run::DecisionSink;
use sorter::Sorter;

/// What the allocator knows of the cluster: agents, frameworks, roles, and who holds what.
///
/// A framework *holds* resources from the moment they are granted until they are recovered. The
/// allocator does not know whether they are in an outstanding offer or in use by a task.
///
/// # Order of calls
///
/// 1. Add agents and frameworks, and set weights and quota, in any order and at any time.
///    [`adopt`](Self::adopt) books the tasks that a new agent is already running. Call it after
///    adding the agent. It ignores the tasks of unknown frameworks.
/// 2. [`allocate`](Self::allocate) grants what is free.
/// 3. [`recover`](Self::recover) takes back what was declined, or freed by a task that has ended.
///
/// # Invariants
///
/// - On each agent, what is free plus what is held equals the total.
/// - Whoever holds resources is a known framework, and holds them under one of its own roles.
/// - A role is in the role sorter exactly while it has a framework.
/// - The sorters, `free_unreserved` and what is counted against each role's quota agree with the
///   agents' holdings.
/// - An agent's `has_room` agrees with what is free on it, and a framework's `filter_ends` has the
///   end of each of its filters that is in force.
#[derive(Clone, Debug)]
pub struct Allocator {
    config: Rc<AllocatorConfig>,
    catalog: Rc<Catalog>,
    seed: u64,
    /// Indexed by [`AgentId`]. An agent that has not been added, or has been removed, is `None`.
    agents: Vec<Option<Agent>>,
    /// Indexed by [`AgentId`]. A run reads every agent's status, so these are kept apart from the
    /// much larger records in `agents`.
    statuses: Vec<AgentStatus>,
    /// Indexed by [`AgentId`]. An agent that is not known has none.
    filters: Vec<Filters>,
    /// Indexed by [`FrameworkId`]. One that has not been added, or has been removed, is `None`.
    frameworks: Vec<Option<Framework>>,
    /// Indexed by [`RoleId`]. Every role of the catalog is here.
    roles: Vec<Role>,
    role_sorter: Sorter<RoleId>,
    /// The cluster's resources, of which shares are fractions.
    total: Quantities,
    /// Whether `total` has changed since the sorters were told. They are told only when a run
    /// starts, because agents are added in thousands and there is a sorter for each role.
    total_has_changed: bool,
    /// The unreserved resources that nobody holds, on active and inactive agents alike.
    free_unreserved: Quantities,
    /// How many runs have started. It keys the shuffle of the agents, and marks the run in which
    /// each framework was last served.
    runs: u64,
}

impl Allocator {
    /// Makes an allocator with no agents and no frameworks. `catalog` must have every role in it.
    pub fn new(config: AllocatorConfig, catalog: Rc<Catalog>, seed: u64) -> Self {
        let rng = Rng::new(seed, "allocator", "role order");
        let mut role_sorter = Sorter::for_roles(&config, rng);
        // A sorter that has been given no total takes shares of what its clients hold.
        role_sorter.set_total(&Quantities::default());
        Self {
            config: Rc::new(config),
            roles: vec![Role::default(); catalog.roles().len()],
            catalog,
            seed,
            agents: Vec::new(),
            statuses: Vec::new(),
            filters: Vec::new(),
            frameworks: Vec::new(),
            role_sorter,
            total: Quantities::default(),
            total_has_changed: false,
            free_unreserved: Quantities::default(),
            runs: 0,
        }
    }

    fn eligibility(&self) -> Eligibility<'_> {
        Eligibility::new(&self.config, &self.catalog)
    }

    fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.agents.get(id.index())?.as_ref()
    }

    fn framework(&self, id: FrameworkId) -> Option<&Framework> {
        self.frameworks.get(id.index())?.as_ref()
    }

    /// The part of `resources` that counts towards a share.
    fn counted_in_shares(&self, resources: &Resources) -> Quantities {
        if self.config.reservations_in_shares {
            resources.quantities()
        } else {
            resources.unreserved.scalars.clone()
        }
    }
}

/// The entry at `index` of a table that is indexed by id. The table grows to include it.
fn slot<T>(table: &mut Vec<Option<T>>, index: usize) -> &mut Option<T> {
    if table.len() <= index {
        table.resize_with(index + 1, || None);
    }
    &mut table[index]
}
