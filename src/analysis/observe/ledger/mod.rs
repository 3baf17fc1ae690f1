//! Running totals of a run, and what is alive in it now.
//!
//! The [`Ledger`] is a fold over the [`Fact`]s that actors report. Measures, plots, findings and
//! explanations all read it, so that none of them keeps totals of its own. To follow a run, wrap a
//! ledger and any [`LedgerListener`]s in a [`LedgerObserver`], and hand that to the simulation.
//!
//! | File | What it keeps |
//! |---|---|
//! | `frameworks` | Each framework's offers, demand and counts, in [`FrameworkTotals`] |
//! | `resources` | What each agent has, what is in use, and each role's weight and quota |
//! | `workloads` | What each service and each entry of `work` wants, and how long it has waited |
//! | `watch` | A service's dips since a chosen moment, for a design review |
//! | `work_totals` | The counts that frameworks and workloads both have |
//! | `tasks` | What is true of each task, beside what its framework believes |
//! | `executors` | The executors that are alive, and the last few to end |
//!
//! Two rules hold for everything here:
//!
//! - **After time 0, state comes from facts.** The scenario gives the starting state, names and
//!   settings. An event in its script has changed nothing until some actor reports that it has.
//! - **Its size follows the cluster, and not the length of the run.** Every snapshot holds a copy.

mod executors;
mod frameworks;
mod health;
mod listener;
mod printed;
mod resources;
mod rollouts;
mod tasks;
mod watch;
mod work_totals;
mod workloads;

use std::collections::VecDeque;
use std::rc::Rc;

use crate::allocator::eligibility::{Eligibility, RoleCharges};
use crate::model::RoleSpec;
use crate::protocol::{Actor, Fact};
use crate::scenario::Scenario;
use crate::units::{AgentId, ExecutorId, IdMap, Quantities, SchedulerId, TaskId, TaskMap, Time};
use resources::{AgentCapacities, Reservations};

pub use executors::{EndedExecutor, Executor};
pub use frameworks::FrameworkTotals;
pub use health::ServiceHealth;
pub use listener::{LedgerListener, LedgerObserver};
pub use resources::{AgentTotals, PortCounts};
pub use rollouts::{Deployment, DoomedLaunches, Roll};
pub use tasks::TaskRecord;
pub use watch::ServiceWatch;
pub use work_totals::{FailedLaunches, STEADY_RUN, TaskEnding, WorkTotals};
pub use workloads::WorkloadTotals;

/// What is known of a run at one moment, from the facts up to it.
///
/// Only a [`LedgerObserver`] changes a ledger. Its fields are public so that they can be read.
#[derive(Clone, Debug)]
pub struct Ledger {
    pub scenario: Rc<Scenario>,
    /// The time up to which the ledger has been kept.
    pub now: Time,
    /// This rises with every fact that can change a level, other than a mailbox's depth. What has
    /// been worked out from the ledger can be used again for as long as it stays the same.
    pub revision: u64,

    /// Indexed by [`SchedulerId`].
    pub frameworks: Vec<FrameworkTotals>,
    /// The tasks that are alive, or that their frameworks believe to be.
    pub tasks: TaskMap<TaskId, TaskRecord>,
    /// The executors that are alive.
    pub executors: TaskMap<ExecutorId, Executor>,
    /// The executors that have ended, but that their frameworks still count.
    pub ghost_executors: TaskMap<ExecutorId, Executor>,
    /// The last few executors to end, newest last.
    pub recently_ended: VecDeque<EndedExecutor>,

    /// Indexed by [`AgentId`].
    pub agents: Vec<AgentTotals>,
    /// How many agents are being offered.
    pub agents_active: u64,
    capacities: AgentCapacities,
    /// The scalar resources of all registered agents, reserved or not.
    pub total: Quantities,
    /// The part of `total` that the master has booked to tasks and executors.
    pub used: Quantities,
    /// The part of `total` that is in outstanding offers.
    pub offered: Quantities,
    pub ports: PortCounts,
    reservations: Reservations,
    /// The roles that have been given a weight or a quota, as the allocator now has them.
    pub roles: Vec<RoleSpec>,
    /// Indexed by [`RoleId`](crate::units::RoleId). Unlike the allocator's, these leave out offers.
    role_charges: Vec<RoleCharges>,

    /// The rolls that have begun, by the position of their event.
    pub rolls: IdMap<usize, Roll>,
    /// When each agent that is due to go down was put in the maintenance schedule.
    maintenance_announced: IdMap<AgentId, Time>,

    /// The mailboxes of all actors but the agents, indexed by their slots.
    backlogs: Vec<Backlog>,
    /// The agents' mailboxes. There are many agents, so only those that are not empty are here.
    pub agent_backlogs: IdMap<Actor, Backlog>,
    pub printed: printed::Printed,
    pub messages_lost: u64,
    pub master_crashes: u64,

    /// How many times the allocator has run.
    pub allocations: u64,
    /// When the allocator last went over every agent.
    last_full_allocation: Option<Time>,
    /// When the allocator last ran at all, perhaps only for a new agent.
    last_allocation: Option<Time>,
    /// When the master last sent an offer to any framework.
    pub last_offer: Option<Time>,
}

/// The state of one actor's mailbox.
#[derive(Clone, Copy, Debug, Default)]
pub struct Backlog {
    /// How many messages are waiting.
    pub depth: usize,
    /// When the message at its head arrived.
    pub oldest: Time,
}

impl Ledger {
    /// Opens the ledger at time 0, before any agent or framework has registered.
    pub fn new(scenario: Rc<Scenario>) -> Self {
        let actors_before_agents = scenario
            .actors()
            .take_while(|actor| actor.agent().is_none())
            .count();
        let members = scenario.frameworks.iter();
        let frameworks = members.map(|member| FrameworkTotals::new(&member.spec));
        Self {
            now: Time::ZERO,
            revision: 0,
            frameworks: frameworks.collect(),
            tasks: TaskMap::default(),
            executors: TaskMap::default(),
            ghost_executors: TaskMap::default(),
            recently_ended: VecDeque::new(),
            agents: vec![AgentTotals::default(); scenario.agents.len()],
            agents_active: 0,
            capacities: AgentCapacities::at_start(&scenario),
            total: Quantities::default(),
            used: Quantities::default(),
            offered: Quantities::default(),
            ports: PortCounts::default(),
            reservations: Reservations::default(),
            roles: scenario.roles.clone(),
            role_charges: vec![RoleCharges::default(); scenario.catalog.roles().len()],
            rolls: IdMap::default(),
            maintenance_announced: IdMap::default(),
            backlogs: vec![Backlog::default(); actors_before_agents],
            agent_backlogs: IdMap::default(),
            printed: printed::Printed::default(),
            messages_lost: 0,
            master_crashes: 0,
            allocations: 0,
            last_full_allocation: None,
            last_allocation: None,
            last_offer: None,
            scenario,
        }
    }

    pub fn framework(&self, scheduler: SchedulerId) -> &FrameworkTotals {
        &self.frameworks[scheduler.index()]
    }

    fn framework_mut(&mut self, scheduler: SchedulerId) -> &mut FrameworkTotals {
        &mut self.frameworks[scheduler.index()]
    }

    pub fn backlog(&self, actor: Actor) -> Backlog {
        match self.backlogs.get(self.scenario.slot(actor)) {
            Some(backlog) => *backlog,
            None => self.agent_backlogs.get(&actor).copied().unwrap_or_default(),
        }
    }

    /// When the allocator last ran, perhaps only for a new agent.
    pub fn last_allocation(&self) -> Option<Time> {
        self.last_allocation
    }

    /// When the allocator last went over every agent.
    pub fn last_full_allocation(&self) -> Option<Time> {
        self.last_full_allocation
    }

    /// The allocator's rules in this run.
    pub fn eligibility(&self) -> Eligibility<'_> {
        Eligibility::new(&self.scenario.allocator, &self.scenario.catalog)
    }

    /// Folds in a fact that was reported at `self.now`.
    #[inline]
    fn apply(&mut self, fact: &Fact<'_>) {
        // Most facts are of these few kinds, so they skip the chain of tests in `apply_change`.
        match *fact {
            Fact::Backlog {
                actor,
                depth,
                oldest,
            } => self.set_backlog(actor, Backlog { depth, oldest }),
            Fact::MessageSent(_)
            | Fact::UpdateReceived(_)
            | Fact::UpdateForwarded(_)
            | Fact::UpdateDelivered(_) => {}
            _ => self.apply_change(fact),
        }
    }

    #[inline(never)]
    fn apply_change(&mut self, fact: &Fact<'_>) {
        // Each of these returns whether the fact was one of its own.
        let was_applied = self.apply_task_fact(fact)
            || self.apply_work_fact(fact)
            || self.apply_executor_fact(fact)
            || self.apply_framework_fact(fact)
            || self.apply_resource_fact(fact)
            || self.apply_master_fact(fact)
            || self.apply_rollout_fact(fact);
        if was_applied {
            self.revision += 1;
        }
    }

    fn set_backlog(&mut self, actor: Actor, backlog: Backlog) {
        if let Some(slot) = self.backlogs.get_mut(self.scenario.slot(actor)) {
            *slot = backlog;
        } else if backlog.depth == 0 {
            self.agent_backlogs.remove(&actor);
        } else {
            self.agent_backlogs.insert(actor, backlog);
        }
    }

    #[inline]
    fn apply_master_fact(&mut self, fact: &Fact<'_>) -> bool {
        match *fact {
            Fact::MessageLost { .. } => self.messages_lost += 1,
            Fact::MasterCrashed => {
                self.master_crashes += 1;
                for framework in &mut self.frameworks {
                    framework.filters = 0;
                }
            }
            Fact::AllocationRan {
                covers_all_agents, ..
            } => {
                self.allocations += 1;
                self.last_allocation = Some(self.now);
                if covers_all_agents {
                    self.last_full_allocation = Some(self.now);
                }
            }
            _ => return false,
        }
        true
    }
}
