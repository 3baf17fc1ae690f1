//! The master: who is registered, which offers are out, and which tasks it has booked.
//!
//! [`Master`] is the state. Its handlers are methods of [`MasterContext`], and each names the
//! function of Mesos's `src/master/master.cpp` that it follows. Start in [`dispatch`], which leads
//! to the rest:
//!
//! | File | Handles |
//! |---|---|
//! | [`agents`], [`agent_registration`], [`agent_removal`] | Agents joining and leaving |
//! | [`frameworks`], [`subscription`] | Frameworks subscribing, disconnecting and being removed |
//! | [`offers`], [`accept`] | Offers being made, answered and taken back |
//! | [`reserving`] | Dynamic reservations and persistent volumes |
//! | [`bookings`] | The resources of tasks and executors being booked and freed |
//! | [`updates`], [`reconciliation`] | Status updates, kills, and questions about tasks |
//! | [`operator`], [`rate_limits`] | Operators' requests, and `--rate_limits` |
//! | [`maintenance`] | The maintenance schedule, and machines going down and coming up |
//! | [`rescinding`] | The offers that a change of weight or quota takes back |
//! | [`counters`], [`gauges`] | `/metrics/snapshot` |
//!
//! The master does not decide who is offered what. It tells the allocator what has changed, and
//! acts on the grants that come back. They are separate actors, so each can be a step behind the
//! other, and a handler must expect news about an agent or a framework that has since gone.

mod accept;
mod agent_registration;
mod agent_removal;
mod agents;
mod bookings;
mod counters;
mod dispatch;
mod frameworks;
mod gauges;
mod maintenance;
mod offers;
mod operator;
mod rate_limits;
mod reconciliation;
mod rescinding;
mod reserving;
mod subscription;
mod updates;

use std::mem;
use std::rc::Rc;

use super::pinger::pinged_agents;
use crate::model::SimConfig;
use crate::protocol::{
    DriverPid, Effects, Fact, Generation, Grant, MasterTimer, Offer, OfferFate, RoleChange, Term,
    Timer,
};
use crate::units::{
    AgentId, ExecutorId, FrameworkId, IdMap, OfferId, RoleId, SchedulerId, SerialMap, TaskId,
    TaskMap, Time,
};
use agents::AgentRecord;
use bookings::TaskRecord;
use counters::Counters;
use dispatch::MasterContext;
use frameworks::FrameworkRecord;
use maintenance::ScheduledMachine;
use rate_limits::RateLimiter;
use subscription::DriverSocket;

pub use agents::AgentState;

/// The leading master, or what is left of it while none leads.
///
/// It holds what the master *believes*, which it has only from messages. A crash loses all of that
/// but the [`Registry`] and the list of agents, and the next master rebuilds it as agents and
/// drivers register again.
///
/// [`handle`](Self::handle) and [`handle_timer`](Self::handle_timer) are called while it leads,
/// and [`crash`](Self::crash) and then [`boot`](Self::boot) for a failover.
///
/// # Invariants
///
/// - Whatever the allocator has granted is in exactly one place: an outstanding offer, an ACCEPT
///   between its two steps, the booking of a live task or a shared executor, or a message to or
///   from the allocator. It is recovered exactly once, unless its agent has been removed since.
/// - An agent's bookings add up to no more than its total.
/// - Each offer, task and executor is listed in the record of its agent, and that agent is
///   [registered](AgentState::is_registered).
/// - Only a connected framework has offers, and a framework's record is never dropped.
/// - A task's state does not change again once it is terminal.
#[derive(Clone, Debug)]
pub struct Master {
    registry: Registry,
    /// When this master was elected. It is `None` while the master is down.
    elected: Option<Time>,
    /// Indexed by [`AgentId`].
    agents: Vec<AgentRecord>,
    /// Indexed by [`AgentId`]. Every status update and acknowledgement reads an agent's state and
    /// no more of its record, so the states are kept side by side.
    agent_states: Vec<AgentState>,
    /// Indexed by [`AgentId`]. See [`pinged_agents`].
    pinged: Rc<[bool]>,
    /// How many agents are connected or disconnected.
    registered_agents: usize,
    /// How many registered agents this master has removed. See [`Master::was_removed_since`].
    agents_removed: u64,
    frameworks: IdMap<FrameworkId, FrameworkRecord>,
    /// The drivers that have subscribed with this master, or whose socket it has seen close.
    drivers: IdMap<(SchedulerId, DriverPid), DriverSocket>,
    /// The outstanding offers.
    offers: SerialMap<OfferId, Offer>,
    /// The tasks that are between the two steps of their ACCEPT, with the agent that each names.
    pending_tasks: IdMap<TaskId, AgentId>,
    /// The tasks that have been launched. Each stays until its terminal update is acknowledged.
    tasks: TaskMap<TaskId, TaskRecord>,
    /// The bookings of shared executors. A command executor has no resources of its own.
    executors: IdMap<ExecutorId, Grant>,
    /// One for each of the scenario's rate limits, in the same order.
    rate_limiters: Vec<RateLimiter>,
    counters: Counters,
}

/// What the next master inherits, besides [the list of agents](AgentState::after_failover).
#[derive(Clone, Debug, Default)]
struct Registry {
    term: Term,
    /// How many offers all masters have made, so that a new master's ids never equal an old one's.
    offers_made: u64,
    drained_agents: IdMap<AgentId, ()>,
    /// The machines that are in the maintenance schedule. Each has one agent.
    schedule: IdMap<AgentId, ScheduledMachine>,
    /// The last weight and the last quota that an operator has set for each role.
    role_changes: Vec<(RoleId, RoleChange)>,
}

impl Master {
    /// The master that leads at time 0.
    pub fn new(config: &SimConfig) -> Self {
        Self {
            registry: Registry::default(),
            elected: Some(Time::ZERO),
            agents: config.agents.iter().map(AgentRecord::new).collect(),
            agent_states: vec![AgentState::Unknown; config.agents.len()],
            pinged: pinged_agents(config).into(),
            registered_agents: 0,
            agents_removed: 0,
            frameworks: IdMap::default(),
            drivers: IdMap::default(),
            offers: SerialMap::default(),
            pending_tasks: IdMap::default(),
            tasks: TaskMap::default(),
            executors: IdMap::default(),
            rate_limiters: vec![RateLimiter::default(); config.master.rate_limits.len()],
            counters: Counters::default(),
        }
    }

    /// Whether the agent's pings are simulated.
    pub(super) fn pings(&self, agent: AgentId) -> bool {
        self.pinged[agent.index()]
    }

    /// The weights and quotas that operators have set, for a new allocator to start from.
    pub(super) fn role_changes(&self) -> impl Iterator<Item = &(RoleId, RoleChange)> {
        self.registry.role_changes.iter()
    }

    /// The master dies, and everything is lost but the registry.
    pub(super) fn crash(&mut self, config: &SimConfig, effects: &mut Effects) {
        if self.elected.is_none() {
            return;
        }
        effects.report(Fact::MasterCrashed);
        self.report_everything_gone(config, effects);
        let agent_states = self.agent_states.iter().map(|state| state.after_failover());
        *self = Self {
            agent_states: agent_states.collect(),
            registry: mem::take(&mut self.registry),
            elected: None,
            ..Self::new(config)
        };
    }

    /// Closes the observer's books on the offers, bookings and agents that a dying master knew.
    fn report_everything_gone(&self, config: &SimConfig, effects: &mut Effects) {
        for offer in self.offers.values() {
            effects.report(Fact::OfferEnded {
                offer,
                fate: OfferFate::Discarded,
            });
        }
        for booking in self.bookings() {
            effects.report(booking.freed());
        }
        for agent in config.agent_ids() {
            if self.agent_state(agent).is_registered() {
                effects.report(Fact::AgentRemoved {
                    agent,
                    is_unreachable: false,
                });
            }
        }
    }

    /// A new master is elected and reads the registry, as in `Master::recover`. Returns its term.
    pub(super) fn boot(&mut self, config: &SimConfig, effects: &mut Effects) -> Term {
        self.elected = Some(effects.now);
        self.registry.term = self.registry.term.next();
        effects.report(Fact::MasterElected);
        effects.set_timer(
            config.master.agent_reregister_timeout,
            Timer::Master(MasterTimer::ReregistrationTimeout),
        );
        self.registry.term
    }
}
