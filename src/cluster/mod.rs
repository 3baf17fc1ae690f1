//! The actors. Each takes one message and the time, and returns messages, timers and a cost.

mod agent;
mod allocator;
mod driver;
mod master;
mod pinger;

use std::collections::BTreeMap;

pub use agent::Agent;
pub use allocator::AllocatorActor;
pub use driver::{Driver, DriverState};
pub use master::{AgentState, Master};
use pinger::Pinger;

use crate::model::SimConfig;
use crate::protocol::{
    Actor, AgentTimer, AllocatorTimer, Effects, Fact, MasterTimer, Message, Payload, Signal, Timer,
    ToAgent, ToDriver,
};
use crate::units::{AgentId, Duration, FrameworkId, SchedulerId, Time};

/// The longest wait between two attempts to register, for agents and drivers alike.
const MAX_BACKOFF: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
pub struct Cluster {
    pub master: Master,
    pub allocator: AllocatorActor,
    pinger: Pinger,
    agents: Vec<Agent>,
    drivers: Vec<Driver>,
    zookeeper: ZooKeeper,
}

/// What outlives every process.
#[derive(Clone, Debug)]
struct ZooKeeper {
    /// The term of the master that ZooKeeper names. It may be dead, until its session expires.
    leader: Option<u32>,
    frameworks_numbered: u32,
}

impl ZooKeeper {
    fn new_framework(&mut self, scheduler: SchedulerId) -> FrameworkId {
        self.frameworks_numbered += 1;
        FrameworkId {
            number: self.frameworks_numbered - 1,
            scheduler,
        }
    }
}

impl Cluster {
    pub fn new(config: &SimConfig) -> Self {
        let master = Master::new(config);
        Self {
            allocator: AllocatorActor::new(config, master.role_changes()),
            master,
            pinger: Pinger::default(),
            agents: config
                .agent_ids()
                .map(|agent| Agent::new(config, agent))
                .collect(),
            drivers: config
                .scheduler_ids()
                .map(|scheduler| Driver::new(config, scheduler))
                .collect(),
            zookeeper: ZooKeeper {
                leader: Some(0),
                frameworks_numbered: config
                    .running
                    .iter()
                    .map(|task| task.id.framework.number + 1)
                    .max()
                    .unwrap_or(0),
            },
        }
    }

    /// What sets the run going. Ties go to agents, then to natural order of name.
    pub fn opening_timers(config: &SimConfig) -> Vec<(Time, Payload)> {
        let tick = Payload::Timer(Timer::Allocator(AllocatorTimer::Tick));
        let mut timers = vec![(Time::ZERO + config.allocator.interval, tick)];
        for agent in config.agent_ids() {
            let start = Payload::Timer(Timer::Agent(agent, AgentTimer::Start));
            timers.push((config.agent(agent).start, start));
        }
        for scheduler in config.scheduler_ids() {
            timers.extend(Driver::opening_timers(config, scheduler));
        }
        timers
    }

    pub fn agent(&self, agent: AgentId) -> &Agent {
        &self.agents[agent.index()]
    }

    pub fn driver(&self, scheduler: SchedulerId) -> &Driver {
        &self.drivers[scheduler.index()]
    }

    /// The metrics of the master's process that can be read without asking an actor.
    pub fn counters(&self, config: &SimConfig) -> BTreeMap<String, f64> {
        let mut counters = self.master.counters(config);
        counters.insert(
            "allocator/mesos/allocation_runs".into(),
            self.allocator.runs as f64,
        );
        counters
    }

    pub fn handle(&mut self, message: Message, config: &SimConfig, effects: &mut Effects) {
        let zookeeper = &mut self.zookeeper;
        match message {
            Message::Master(message) => self.master.handle(message, zookeeper, config, effects),
            Message::Allocator(message) => self.allocator.handle(message, config, effects),
            Message::Pinger(message) => self.pinger.handle(message, config, effects),
            Message::Agent(agent, message) => {
                self.agents[agent.index()].handle(message, config, effects)
            }
            Message::Driver(scheduler, message) => {
                self.drivers[scheduler.index()].handle(message, zookeeper, config, effects)
            }
        }
    }

    pub fn handle_timer(&mut self, timer: Timer, config: &SimConfig, effects: &mut Effects) {
        let zookeeper = &mut self.zookeeper;
        match timer {
            Timer::Master(timer) => self.master.handle_timer(timer, zookeeper, config, effects),
            Timer::Allocator(timer) => self.allocator.handle_timer(timer, config, effects),
            Timer::Pinger(timer) => self.pinger.handle_timer(timer, config, effects),
            Timer::Agent(agent, timer) => {
                self.agents[agent.index()].handle_timer(timer, zookeeper, config, effects)
            }
            Timer::Driver(scheduler, timer) => {
                self.drivers[scheduler.index()].handle_timer(timer, zookeeper, config, effects)
            }
        }
    }

    pub fn signal(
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
        match (actor, signal) {
            (Actor::Agent(agent), _) => {
                self.agents[agent.index()].signal(signal, zookeeper, config, effects)
            }
            (Actor::Scheduler(scheduler), _) => {
                self.drivers[scheduler.index()].signal(signal, zookeeper, config, effects)
            }
            (_, Signal::Crash { .. }) => {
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
                if zookeeper.leader.is_some() {
                    effects.signal_after(config.master.zk_session_timeout, actor, Signal::Expire);
                }
            }
            (_, Signal::Expire) => self.announce(None, config, effects),
            (_, Signal::Boot) => {
                let term = self.master.boot(config, effects);
                effects.set_timer(
                    config.allocator.interval,
                    Timer::Allocator(AllocatorTimer::Tick),
                );
                self.announce(Some(term), config, effects);
            }
        }
    }

    fn announce(&mut self, leader: Option<u32>, config: &SimConfig, effects: &mut Effects) {
        self.zookeeper.leader = leader;
        config
            .agent_ids()
            .for_each(|agent| effects.send(Message::Agent(agent, ToAgent::Leader(leader))));
        config.scheduler_ids().for_each(|scheduler| {
            effects.send(Message::Driver(scheduler, ToDriver::Leader(leader)))
        });
    }

    /// Whether the receiver has cancelled this timer, so that it never reaches the mailbox.
    pub fn is_cancelled(&self, timer: &Timer) -> bool {
        match timer {
            Timer::Master(timer) => self.master.is_cancelled(timer),
            Timer::Pinger(timer) => self.pinger.is_cancelled(timer),
            Timer::Agent(agent, timer) => self.agent(*agent).is_cancelled(timer),
            Timer::Driver(scheduler, timer) => self.driver(*scheduler).is_cancelled(timer),
            Timer::Allocator(_) => false,
        }
    }

    /// Whether it is one of the commonest timers, and nothing can bring it back into force.
    pub fn is_cancelled_for_good(&self, timer: &Timer) -> bool {
        // Offer ids are never used again, and an agent that registers anew sends every update afresh.
        matches!(
            timer,
            Timer::Master(MasterTimer::OfferTimeout(_))
                | Timer::Agent(_, AgentTimer::ResendUpdate { .. })
        ) && self.is_cancelled(timer)
    }
}
