//! The whole input of a run.

use std::rc::Rc;

use super::{
    AgentSpec, AllocatorConfig, Costs, Event, FrameworkSpec, MasterConfig, Member, RoleSpec,
};
use crate::protocol::{Actor, TaskInfo};
use crate::units::{AgentId, Catalog, Rng, SchedulerId, Time};

/// The actors that every run has, in the order of their slots.
const FIXED_ACTORS: [Actor; 4] = [
    Actor::Master,
    Actor::Allocator,
    Actor::Pinger,
    Actor::Script,
];

/// Everything that decides a run. Two runs of one config are the same, event for event.
///
/// An [`AgentId`] is a position in `agents`, and a [`SchedulerId`] a position in `frameworks`. Both
/// lists hold every member that will ever start, including the agents that an event adds. Every
/// role and kind of resource that any part of the config refers to is in `catalog`.
///
/// The config says how things are at time 0. What changes afterwards, such as a role's weight, is
/// state of the simulation and is never written back.
#[derive(Clone, Debug)]
pub struct SimConfig {
    pub end: Time,
    /// Decides every random draw. See [`Self::rng`].
    pub seed: u64,
    /// The run stops early once it has handled this many messages.
    pub max_events: u64,
    /// How many operations the frameworks' scripts may take between them.
    pub max_script_operations: u64,
    pub catalog: Rc<Catalog>,
    pub master: MasterConfig,
    pub allocator: AllocatorConfig,
    pub costs: Costs,
    /// In natural order of name, so that `worker-2` precedes `worker-10`.
    pub agents: Vec<Member<AgentSpec>>,
    /// In natural order of name.
    pub frameworks: Vec<Member<FrameworkSpec>>,
    /// Those of the frameworks that another launches, in order. Most scenarios have none.
    pub hosted: Vec<SchedulerId>,
    /// The roles that have an entry of their own. Any other has a weight of 1 and no quota.
    pub roles: Vec<RoleSpec>,
    pub events: Vec<Event>,
    /// The tasks that are in place at time 0, in order of agent.
    pub running: Vec<Rc<TaskInfo>>,
    /// The same tasks, in order of scheduler and then of number.
    pub running_by_id: Vec<Rc<TaskInfo>>,
}

/// A master with its default settings, alone, in a run with no end.
impl Default for SimConfig {
    fn default() -> Self {
        Self {
            end: Time::NEVER,
            seed: 1,
            max_events: u64::MAX,
            max_script_operations: u64::MAX,
            catalog: Rc::default(),
            master: MasterConfig::default(),
            allocator: AllocatorConfig::default(),
            costs: Costs::default(),
            agents: Vec::new(),
            frameworks: Vec::new(),
            hosted: Vec::new(),
            roles: Vec::new(),
            events: Vec::new(),
            running: Vec::new(),
            running_by_id: Vec::new(),
        }
    }
}

impl SimConfig {
    pub fn agent(&self, agent: AgentId) -> &Member<AgentSpec> {
        &self.agents[agent.index()]
    }

    pub fn framework(&self, scheduler: SchedulerId) -> &Member<FrameworkSpec> {
        &self.frameworks[scheduler.index()]
    }

    pub fn agent_ids(&self) -> impl ExactSizeIterator<Item = AgentId> + use<> {
        (0..self.agents.len()).map(AgentId::at)
    }

    pub fn scheduler_ids(&self) -> impl ExactSizeIterator<Item = SchedulerId> + use<> {
        (0..self.frameworks.len()).map(SchedulerId::at)
    }

    /// Every actor: those that each run has, then the schedulers, then the agents.
    pub fn actors(&self) -> impl Iterator<Item = Actor> + use<> {
        let schedulers = self.scheduler_ids().map(Actor::Scheduler);
        let agents = self.agent_ids().map(Actor::Agent);
        FIXED_ACTORS.into_iter().chain(schedulers).chain(agents)
    }

    /// The actor's position among [`Self::actors`], for tables that have a row for each.
    pub fn slot(&self, actor: Actor) -> usize {
        match actor {
            Actor::Master => 0,
            Actor::Allocator => 1,
            Actor::Pinger => 2,
            Actor::Script => 3,
            Actor::Scheduler(scheduler) => FIXED_ACTORS.len() + scheduler.index(),
            Actor::Agent(agent) => FIXED_ACTORS.len() + self.frameworks.len() + agent.index(),
        }
    }

    pub fn name_of(&self, actor: Actor) -> &str {
        match actor {
            Actor::Master => "master",
            Actor::Allocator => "allocator",
            Actor::Pinger => "pinger",
            Actor::Script => "scenario",
            Actor::Agent(agent) => &self.agent(agent).name,
            Actor::Scheduler(scheduler) => &self.framework(scheduler).name,
        }
    }

    /// The actor's random draws for one purpose. They depend on its name and not on its id, so
    /// adding an agent or a framework changes no other's draws.
    pub fn rng(&self, actor: Actor, purpose: &str) -> Rng {
        Rng::new(self.seed, self.name_of(actor), purpose)
    }
}
