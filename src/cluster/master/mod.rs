//! The master: who is registered, which offers are out, and which tasks it has booked.

mod agents;
mod frameworks;
mod metrics;
mod offers;
mod operator;
mod rate_limits;
mod reconciliation;
mod tasks;

use agents::AgentRecord;
pub use agents::AgentState;
use frameworks::Framework;
use metrics::Counters;
use rate_limits::Limiter;

use super::ZooKeeper;
use crate::model::SimConfig;
use crate::protocol::{
    Call, Effects, Fact, Grant, MasterTimer, Message, Offer, OfferFate, RoleChange, TaskState,
    Timer, ToAllocator, ToMaster,
};
use crate::units::{
    AgentId, Duration, ExecutorId, FrameworkId, IdMap, OfferId, RoleId, SchedulerId, TaskId, Time,
};

#[derive(Clone, Debug)]
pub struct Master {
    registry: Registry,
    /// Unset while it is down.
    elected: Option<Time>,
    /// By agent.
    agents: Vec<AgentRecord>,
    /// How many agents are connected or disconnected.
    agents_held: usize,
    agents_removed: u64,
    frameworks: IdMap<FrameworkId, Framework>,
    /// The drivers it has heard from. One whose socket has closed has no id.
    senders: IdMap<(SchedulerId, u32), Option<FrameworkId>>,
    offers: IdMap<OfferId, Offer>,
    /// Between the two steps of their ACCEPT.
    pending: IdMap<TaskId, AgentId>,
    /// Until the terminal update is acknowledged.
    tasks: IdMap<TaskId, Task>,
    /// Only shared executors have resources of their own.
    executors: IdMap<ExecutorId, Grant>,
    /// In step with the scenario's rate limits.
    limiters: Vec<Limiter>,
    counters: Counters,
}

/// What the next master inherits.
#[derive(Clone, Debug, Default)]
struct Registry {
    term: u32,
    /// A new master's ids never equal an old one's.
    offers_made: u64,
    drained: IdMap<AgentId, ()>,
    role_changes: Vec<(RoleId, RoleChange)>,
}

#[derive(Clone, Debug)]
struct Task {
    /// Its resources count as used until the state is terminal.
    booking: Grant,
    state: TaskState,
    /// The state of its last update, which is what reconciliation answers.
    reported: TaskState,
    is_being_killed: bool,
}

/// A master in the middle of handling one message.
struct MasterContext<'a, 'b> {
    master: &'a mut Master,
    zookeeper: &'a mut ZooKeeper,
    config: &'a SimConfig,
    effects: &'a mut Effects<'b>,
}

impl Master {
    pub fn new(config: &SimConfig) -> Self {
        Self {
            registry: Registry::default(),
            elected: Some(Time::ZERO),
            agents: config
                .agents
                .iter()
                .map(|agent| AgentRecord {
                    is_inactive: agent.spec.is_inactive,
                    ..AgentRecord::default()
                })
                .collect(),
            agents_held: 0,
            agents_removed: 0,
            frameworks: IdMap::default(),
            senders: IdMap::default(),
            offers: IdMap::default(),
            pending: IdMap::default(),
            tasks: IdMap::default(),
            executors: IdMap::default(),
            limiters: vec![Limiter::default(); config.master.rate_limits.len()],
            counters: Counters::default(),
        }
    }

    pub fn offers(&self) -> &IdMap<OfferId, Offer> {
        &self.offers
    }

    /// Everything booked to a live task or a shared executor.
    pub fn bookings(&self) -> impl Iterator<Item = &Grant> {
        self.tasks
            .matching(|_, task| !task.state.is_terminal())
            .map(|(_, task)| &task.booking)
            .chain(self.executors.values())
    }

    /// What each framework uses of one agent, or with `true` has on offer.
    // REMOVE: use `used_on` and `offered_on`
    pub fn holdings_on(
        &self,
        agent: AgentId,
    ) -> impl Iterator<Item = (bool, FrameworkId, &crate::units::Resources)> {
        let record = &self.agents[agent.index()];
        let tasks = record
            .tasks
            .iter()
            .map(|id| &self.tasks[id])
            .filter(|task| !task.state.is_terminal())
            .map(|task| &task.booking);
        let used = tasks
            .chain(record.executors.iter().map(|id| &self.executors[id]))
            .map(|booking| (false, booking.framework, &booking.resources));
        used.chain(
            record
                .offers
                .iter()
                .map(|id| &self.offers[id])
                .map(|offer| (true, offer.framework, &offer.resources)),
        )
    }

    /// What is booked to the live tasks and the shared executors of one agent.
    pub fn used_on(&self, agent: AgentId) -> impl Iterator<Item = &Grant> {
        let record = &self.agents[agent.index()];
        let tasks = record.tasks.iter().map(|id| &self.tasks[id]);
        let live = tasks.filter(|task| !task.state.is_terminal());
        let executors = record.executors.iter().map(|id| &self.executors[id]);
        live.map(|task| &task.booking).chain(executors)
    }

    /// The outstanding offers of one agent.
    pub fn offered_on(&self, agent: AgentId) -> impl Iterator<Item = &Offer> {
        let record = &self.agents[agent.index()];
        record.offers.iter().map(|id| &self.offers[id])
    }

    pub fn task_count(&self) -> usize {
        self.tasks.len()
    }

    pub(super) fn role_changes(&self) -> impl Iterator<Item = &(RoleId, RoleChange)> {
        self.registry.role_changes.iter()
    }

    pub fn is_cancelled(&self, timer: &MasterTimer) -> bool {
        match timer {
            MasterTimer::OfferTimeout(offer) => !self.offers.contains_key(offer),
            MasterTimer::FailoverTimeout { framework, address } => {
                !self.awaits_failover(*framework, *address)
            }
            MasterTimer::ReregistrationTimeout | MasterTimer::Released { .. } => false,
        }
    }

    pub(super) fn handle(
        &mut self,
        message: ToMaster,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        effects.spend(config.costs.master_message);
        let mut handling = MasterContext {
            master: self,
            zookeeper,
            config,
            effects,
        };
        if let Some(message) = handling.throttle(message) {
            handling.dispatch(message);
        }
    }

    pub(super) fn handle_timer(
        &mut self,
        timer: MasterTimer,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        effects.spend(config.costs.master_message);
        if self.is_cancelled(&timer) {
            return;
        }
        let mut context = MasterContext {
            master: self,
            zookeeper,
            config,
            effects,
        };
        match timer {
            MasterTimer::ReregistrationTimeout => context.give_up_on_absent_agents(),
            MasterTimer::Released { limiter, message } => context.release(limiter, *message),
            MasterTimer::OfferTimeout(offer) => context.rescind_offer(offer, OfferFate::Rescinded),
            MasterTimer::FailoverTimeout { framework, .. } => context.remove_framework(framework),
        }
    }

    /// Everything is lost but the registry.
    pub(super) fn crash(&mut self, config: &SimConfig, effects: &mut Effects) {
        if self.elected.is_none() {
            return;
        }
        effects.report(Fact::MasterCrashed);
        self.offers.values().for_each(|offer| {
            effects.report(Fact::OfferEnded {
                offer,
                fate: OfferFate::Discarded,
            })
        });
        for Grant {
            framework,
            agent,
            resources,
            ..
        } in self.bookings()
        {
            effects.report(Fact::ResourcesFreed {
                framework: *framework,
                agent: *agent,
                resources,
            });
        }
        for agent in config
            .agent_ids()
            .filter(|agent| self.standing_of(*agent).is_held())
        {
            effects.report(Fact::AgentRemoved {
                agent,
                is_unreachable: false,
            });
        }
        let agents = self
            .agents
            .iter()
            .map(AgentRecord::as_in_registry)
            .collect();
        *self = Self {
            registry: std::mem::take(&mut self.registry),
            elected: None,
            agents,
            ..Self::new(config)
        };
    }

    /// Gives the new master's term.
    pub(super) fn boot(&mut self, config: &SimConfig, effects: &mut Effects) -> u32 {
        self.elected = Some(effects.now);
        self.registry.term += 1;
        effects.report(Fact::MasterElected);
        effects.set_timer(
            config.master.agent_reregister_timeout,
            Timer::Master(MasterTimer::ReregistrationTimeout),
        );
        self.registry.term
    }
}

impl MasterContext<'_, '_> {
    fn dispatch(&mut self, message: ToMaster) {
        self.master.count_message(&message);
        match message {
            ToMaster::RegisterAgent(agent, report) => self.register_agent(agent, *report),
            ToMaster::AgentSocketClosed(agent) => self.disconnect_agent(agent),
            ToMaster::AgentUnresponsive(agent) => self.mark_unreachable(agent),

            ToMaster::Subscribe(subscription) => self.subscribe(subscription),
            ToMaster::FinishSubscribe(subscription) => self.finish_subscribe(subscription),
            ToMaster::Call(framework, call) if self.master.is_connected(framework) => {
                self.call(framework, call)
            }
            ToMaster::Call(..) => {}
            ToMaster::FinishAccept {
                offered,
                tasks,
                refuse,
                removals_seen,
            } => self.finish_accept(*offered, tasks, refuse, removals_seen),
            ToMaster::Allocated {
                grants,
                removals_seen,
            } => self.make_offers(grants, removals_seen),

            ToMaster::Status { update, latest } => self.status(update, latest),
            ToMaster::ExecutorExited(executor) => self.drop_executor(executor),
            ToMaster::SocketClosed { scheduler, address } => self.disconnect(scheduler, address),

            ToMaster::Operate(operation) => self.operate(operation),
        }
    }

    fn call(&mut self, framework: FrameworkId, call: Call) {
        match call {
            Call::Accept { .. } => return self.accept(framework, call),
            Call::Suppress if !self.config.master.supports_suppress => return,
            Call::Decline { offer, .. } => {
                let agent = self.master.offers.get(&offer).map(|offer| offer.agent);
                self.effects.report(Fact::CallProcessed {
                    framework,
                    call: &call,
                    agent,
                });
            }
            _ => self.effects.report(Fact::CallProcessed {
                framework,
                call: &call,
                agent: None,
            }),
        }
        match call {
            Call::Accept { .. } => {}
            Call::Decline { offer, refuse } => match self.end_offer(offer, OfferFate::Declined) {
                Some(returned) => self.recover(returned, refuse.unwrap_or(Call::DEFAULT_REFUSAL)),
                None => self.effects.report(Fact::StaleOffer { call: &call, offer }),
            },
            Call::Kill { task, agent } => self.kill(task, agent),
            Call::Acknowledge(update) => self.acknowledge(update),
            Call::Reconcile(tasks) => self.reconcile(framework, &tasks),
            Call::Revive => self.tell_allocator(ToAllocator::Revive(framework)),
            Call::Suppress => self.tell_allocator(ToAllocator::Suppress(framework)),
            Call::Teardown => self.remove_framework(framework),
        }
    }

    fn recover(&mut self, returned: Grant, refuse: Duration) {
        if !returned.resources.is_empty() {
            self.tell_allocator(ToAllocator::Recover {
                returned: Box::new(returned),
                refuse,
            });
        }
    }

    fn tell_allocator(&mut self, message: ToAllocator) {
        self.effects.send(Message::Allocator(message));
    }

    fn spend_on_items(&mut self, count: usize) {
        self.effects
            .spend(self.config.costs.master_per_item * count as u64);
    }
}
