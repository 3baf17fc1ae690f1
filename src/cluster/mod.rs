//! The actors of a Mesos cluster: the master, its allocator and health checks, the agents, and the
//! schedulers' drivers.
//!
//! Each actor is a plain value with a handler. A handler takes one message, timer or signal,
//! changes its own actor's state, and asks for everything else through [`Effects`]. Nothing here
//! has a clock, a queue or a network: the engine supplies those.
//!
//! Start with [`Cluster`], which routes to the handlers. Then read [`Master`] and [`Agent`]. The
//! life of one offer passes through these handlers:
//!
//! 1. [`AllocatorActor`] runs an allocation, and sends its grants to the master.
//! 2. `master/offers.rs` turns them into offers, and sends them to each [`Driver`].
//! 3. The driver calls its scheduler, and sends the ACCEPT or DECLINE that results.
//! 4. `master/accept.rs` books the tasks, and gives what is left over back to the allocator.
//! 5. `agent/tasks.rs` runs each task, and `agent/updates.rs` reports on it.
//! 6. `master/updates.rs` sees the terminal update, and frees the task's resources.
//!
//! # What must always hold
//!
//! - An actor knows only its own state and what it has been sent. No handler reads another actor,
//!   so what the master and the schedulers believe can drift from the truth, as it does in Mesos.
//! - The exception is [`ZooKeeper`], which every actor can ask at once.
//! - All state is [`Clone`], and a clone behaves exactly as the original would.

mod agent;
mod allocator;
mod driver;
mod load;
mod master;
mod metrics;
mod pinger;
mod zookeeper;

use std::mem;

use self::load::Load;
use crate::model::SimConfig;
use crate::protocol::{
    Actor, AgentTimer, AllocatorTimer, Crash, Effects, Fact, MasterTimer, Message, Payload, Signal,
    Term, Timer, ToAgent, ToDriver,
};
use crate::units::{AgentId, Duration, SchedulerId, Time};
pub use agent::Agent;
pub use allocator::AllocatorActor;
pub use driver::{Driver, DriverState};
pub use master::{AgentState, Master};
pub use metrics::Metrics;
use pinger::Pinger;
use zookeeper::ZooKeeper;

/// The longest wait between two attempts to register, for agents and drivers alike. An agent's is
/// `REGISTER_RETRY_INTERVAL_MAX` in Mesos.
const MAX_BACKOFF: Duration = Duration::from_secs(60);

/// The state of every actor, and the one place that routes an event to its handler.
///
/// This is all that the engine knows of Mesos. The engine calls it in this order:
///
/// 1. [`new`](Self::new) and [`opening_timers`](Self::opening_timers), once. At time 0 a master
///    leads, and no agent or framework has registered with it yet.
/// 2. When a timer falls due, [`is_cancelled`](Self::is_cancelled). When an envelope has to wait,
///    [`crash_from_backlog`](Self::crash_from_backlog).
/// 3. For each event, one of [`handle`](Self::handle), [`handle_timer`](Self::handle_timer) and
///    [`handle_signal`](Self::handle_signal). Only these change anything.
///
/// Every agent and scheduler of the scenario has its actor from the start, even one that joins
/// later. Every method must be given the config that the cluster was made from.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub master: Master,
    pub allocator: AllocatorActor,
    pinger: Pinger,
    /// Indexed by [`AgentId`].
    agents: Vec<Agent>,
    /// Indexed by [`SchedulerId`].
    drivers: Vec<Driver>,
    /// The load of each driver after its last event, indexed by [`SchedulerId`].
    driver_loads: Vec<Load>,
    /// The sum of `driver_loads`.
    load: Load,
    zookeeper: ZooKeeper,
}

impl Cluster {
    /// The cluster at time 0.
    pub fn new(config: &SimConfig) -> Self {
        let master = Master::new(config);
        let allocator = AllocatorActor::new(config, master.role_changes());
        let agents = config
            .agent_ids()
            .map(|id| Agent::new(config, id, master.pings(id)))
            .collect();
        let drivers = config.scheduler_ids().map(|id| Driver::new(config, id));
        Self {
            master,
            allocator,
            pinger: Pinger::default(),
            agents,
            drivers: drivers.collect(),
            driver_loads: vec![Load::default(); config.frameworks.len()],
            load: Load::default(),
            zookeeper: ZooKeeper::new(config),
        }
    }

    /// What sets the run going, and when. Among things due together, agents start before
    /// schedulers, and each in natural order of name.
    pub fn opening_timers(config: &SimConfig) -> Vec<(Time, Payload)> {
        let tick = Payload::Timer(Timer::Allocator(AllocatorTimer::Tick));
        let mut timers = vec![(Time::ZERO + config.allocator.allocation_interval, tick)];
        for agent in config.agent_ids() {
            let start = Payload::Timer(Timer::Agent(agent, AgentTimer::Start));
            timers.push((config.agent(agent).start, start));
        }
        for scheduler in config.scheduler_ids() {
            timers.extend(Driver::opening_timers(config, scheduler));
        }
        timers
    }

    /// How much all the frameworks keep between them.
    pub fn load(&self) -> Load {
        self.load
    }

    pub fn agent(&self, agent: AgentId) -> &Agent {
        &self.agents[agent.index()]
    }

    pub fn driver(&self, scheduler: SchedulerId) -> &Driver {
        &self.drivers[scheduler.index()]
    }

    /// Has the message's receiver handle it.
    pub fn handle(&mut self, message: Message, config: &SimConfig, effects: &mut Effects) {
        let zookeeper = &mut self.zookeeper;
        match message {
            Message::Master(message) => self.master.handle(message, zookeeper, config, effects),
            Message::Allocator(message) => self.allocator.handle(message, config, effects),
            Message::Pinger(message) => self.pinger.handle(message, config, effects),
            Message::Agent(agent, message) => {
                self.agents[agent.index()].handle(message, config, effects);
            }
            Message::Driver(scheduler, message) => {
                self.drivers[scheduler.index()].handle(message, zookeeper, config, effects);
                self.check_load(scheduler, effects);
            }
        }
    }

    /// Has the timer's owner handle it.
    pub fn handle_timer(&mut self, timer: Timer, config: &SimConfig, effects: &mut Effects) {
        let zookeeper = &mut self.zookeeper;
        match timer {
            Timer::Master(timer) => self.master.handle_timer(timer, zookeeper, config, effects),
            Timer::Allocator(timer) => self.allocator.handle_timer(timer, config, effects),
            Timer::Pinger(timer) => self.pinger.handle_timer(timer, config, effects),
            Timer::Agent(agent, timer) => {
                self.agents[agent.index()].handle_timer(timer, zookeeper, config, effects);
            }
            Timer::Driver(scheduler, timer) => {
                self.drivers[scheduler.index()].handle_timer(timer, zookeeper, config, effects);
                self.check_load(scheduler, effects);
            }
        }
    }

    /// Applies a signal to the process that `actor` stands for.
    pub fn handle_signal(
        &mut self,
        actor: Actor,
        signal: Signal,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        if let Signal::Crash { down_for, .. } = signal {
            effects.signal_after(down_for, actor, Signal::Boot);
        }
        let zookeeper = &mut self.zookeeper;
        match actor {
            Actor::Agent(agent) => {
                self.agents[agent.index()].handle_signal(signal, zookeeper, config, effects);
            }
            Actor::Scheduler(scheduler) => {
                self.drivers[scheduler.index()].signal(signal, zookeeper, config, effects);
                self.check_load(scheduler, effects);
            }
            Actor::Master => match signal {
                Signal::Crash { .. } => self.crash_master(config, effects),
                Signal::Expire => self.announce_leader(None, config, effects),
                Signal::Boot => self.elect_master(config, effects),
            },
            Actor::Allocator | Actor::Pinger | Actor::Script => {
                unreachable!("{actor:?} is not a process")
            }
        }
    }

    /// Brings the total load up to date after an event of one driver, and stops the run if the
    /// frameworks now hold too much.
    fn check_load(&mut self, scheduler: SchedulerId, effects: &mut Effects) {
        let new = self.driver(scheduler).load();
        let old = mem::replace(&mut self.driver_loads[scheduler.index()], new);
        self.load.replace(old, new);
        if let Some(what) = self.load.excess() {
            effects.stop_run(what);
        }
    }

    /// The master's process dies, and its allocator and health checks with it. Agents and drivers
    /// learn of it only when its ZooKeeper session expires, or when another master is elected.
    fn crash_master(&mut self, config: &SimConfig, effects: &mut Effects) {
        self.master.crash(config, effects);
        self.allocator = AllocatorActor::new(config, self.master.role_changes());
        // The registry may hold a change that the old allocator died without hearing of.
        for (role, change) in self.master.role_changes() {
            effects.report(Fact::RoleChanged {
                role: *role,
                change,
            });
        }
        self.pinger = Pinger::default();
        if self.zookeeper.leader.is_some() {
            let timeout = config.master.zk_session_timeout;
            effects.signal_after(timeout, Actor::Master, Signal::Expire);
        }
    }

    fn elect_master(&mut self, config: &SimConfig, effects: &mut Effects) {
        let term = self.master.boot(config, effects);
        allocator::set_next_tick(config, effects);
        self.allocator
            .recover(self.master.recovered_agents(), config, effects);
        self.announce_leader(Some(term), config, effects);
    }

    /// ZooKeeper tells every agent and driver which master leads, if any does.
    fn announce_leader(&mut self, leader: Option<Term>, config: &SimConfig, effects: &mut Effects) {
        self.zookeeper.leader = leader;
        for agent in config.agent_ids() {
            effects.send(Message::Agent(agent, ToAgent::Leader(leader)));
        }
        for scheduler in config.scheduler_ids() {
            effects.send(Message::Driver(scheduler, ToDriver::Leader(leader)));
        }
    }

    /// The crash that follows when the actor's mailbox grows to `depth`, if one does. Only the
    /// master can run out of memory, and only if the scenario gives its mailbox a limit.
    pub fn crash_from_backlog(actor: Actor, depth: usize, config: &SimConfig) -> Option<Signal> {
        if actor != Actor::Master || config.master.mailbox_limit != Some(depth as u64) {
            return None;
        }
        Some(Signal::Crash {
            how: Crash::OutOfMemory,
            down_for: config.master.failover_time,
        })
    }

    /// Whether this timer has gone stale, so that it need not reach its owner's mailbox.
    pub fn is_cancelled(&self, timer: &Timer) -> bool {
        match timer {
            Timer::Master(timer) => self.master.is_cancelled(timer),
            Timer::Allocator(_) => false,
            Timer::Pinger(timer) => self.pinger.is_cancelled(timer),
            Timer::Agent(agent, timer) => self.agent(*agent).is_cancelled(timer),
            Timer::Driver(scheduler, timer) => self.driver(*scheduler).is_cancelled(timer),
        }
    }

    /// Whether this timer is stale and will stay so, which lets the engine drop it before it is
    /// due.
    ///
    /// That only saves work, so `false` is always a safe answer, and only the two commonest timers
    /// are looked at. Neither can come back into force: offer ids are never used again, and an
    /// agent that registers anew sends every update afresh.
    pub fn is_cancelled_for_good(&self, timer: &Timer) -> bool {
        let stays_cancelled = matches!(
            timer,
            Timer::Master(MasterTimer::OfferTimeout(_))
                | Timer::Agent(_, AgentTimer::ResendUpdate { .. })
        );
        stays_cancelled && self.is_cancelled(timer)
    }
}
