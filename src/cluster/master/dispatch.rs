//! Takes each of the master's messages and timers to its handler.

use super::Master;
use super::offers::OfferCheck;
use crate::cluster::ZooKeeper;
use crate::model::SimConfig;
use crate::protocol::{
    Call, Effects, Fact, MasterTimer, Message, ToAgent, ToAllocator, ToDriver, ToMaster,
};
use crate::units::{AgentId, FrameworkId, SchedulerId};

/// The master in the middle of handling one message or timer, with all that a handler may touch.
pub struct MasterContext<'a, 'b> {
    pub master: &'a mut Master,
    pub zookeeper: &'a mut ZooKeeper,
    pub config: &'a SimConfig,
    pub effects: &'a mut Effects<'b>,
}

impl Master {
    /// Handles a message, unless a rate limiter holds it back.
    pub(in crate::cluster) fn handle(
        &mut self,
        message: ToMaster,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        effects.spend(config.costs.master_message);
        let mut context = MasterContext {
            master: self,
            zookeeper,
            config,
            effects,
        };
        if let Some(message) = context.throttle(message) {
            context.dispatch(message);
        }
    }

    /// Handles a timer. One that went stale while it waited in the mailbox only costs time.
    pub(in crate::cluster) fn handle_timer(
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
            MasterTimer::ReregistrationTimeout => context.mark_absent_agents_unreachable(),
            MasterTimer::Throttled { limiter, message } => context.throttled(limiter, *message),
            MasterTimer::OfferTimeout(offer) => context.rescind_offer(offer),
            MasterTimer::FailoverTimeout { framework, .. } => context.remove_framework(framework),
        }
    }

    /// Whether the timer has gone stale. Each case of [`MasterTimer`] says when it does.
    pub fn is_cancelled(&self, timer: &MasterTimer) -> bool {
        match timer {
            MasterTimer::OfferTimeout(offer) => !self.offers.contains_key(offer),
            MasterTimer::FailoverTimeout { framework, pid } => {
                !self.awaits_failover(*framework, *pid)
            }
            MasterTimer::ReregistrationTimeout | MasterTimer::Throttled { .. } => false,
        }
    }
}

impl MasterContext<'_, '_> {
    /// Acts on a message that is past the rate limiters. Follows `Master::_consume`.
    pub(super) fn dispatch(&mut self, message: ToMaster) {
        self.master.count_message(&message);
        match message {
            ToMaster::RegisterAgent(agent, report) => self.register_agent(agent, *report),
            ToMaster::AgentSocketClosed(agent) => self.disconnect_agent(agent),
            ToMaster::AgentUnresponsive(agent) => self.mark_unreachable(agent),
            ToMaster::Subscribe(subscription) => self.subscribe(subscription),
            ToMaster::FinishSubscribe(subscription) => self.finish_subscribe(subscription),
            ToMaster::Call(framework, call) => self.receive_call(framework, call),
            ToMaster::FinishAccept {
                offered,
                operations,
                tasks,
                refuse,
                removals_seen,
            } => self.finish_accept(*offered, &operations, tasks, refuse, removals_seen),
            ToMaster::Allocated {
                grants,
                removals_seen,
            } => self.make_offers(grants, removals_seen),
            ToMaster::StatusUpdate { update, latest } => self.status_update(update, latest),
            ToMaster::ExecutorExited(executor) => self.remove_executor(executor),
            ToMaster::DriverSocketClosed { scheduler, pid } => {
                self.disconnect_driver(scheduler, pid)
            }
            ToMaster::Operator(call) => self.operator_call(call),
        }
    }

    /// Acts on a scheduler's call. Follows `Master::receive`, which drops the calls of a framework
    /// that is not connected.
    fn receive_call(&mut self, framework: FrameworkId, call: Call) {
        if !self.master.is_connected(framework) {
            return;
        }
        if matches!(call, Call::Suppress) && !self.config.master.supports_suppress {
            return;
        }
        let check = self.master.check_offers(framework, &call);
        self.report_call(framework, &call, check);
        match call {
            Call::Accept {
                offers,
                operations,
                tasks,
                refuse,
            } => {
                if check.is_stale() {
                    self.reject_accept(framework, &offers, &tasks);
                } else {
                    let refuse = refuse.unwrap_or(Call::DEFAULT_REFUSAL);
                    self.accept(&offers, operations, tasks, refuse);
                }
            }
            Call::Decline { offer, refuse } => {
                self.decline(offer, refuse.unwrap_or(Call::DEFAULT_REFUSAL));
            }
            Call::Kill { task, agent } => self.kill(task, agent),
            Call::Acknowledge(update) => self.acknowledge(update),
            Call::Reconcile(tasks) => self.reconcile(framework, tasks),
            Call::Revive => self.send_to_allocator(ToAllocator::Revive(framework)),
            Call::Suppress => self.send_to_allocator(ToAllocator::Suppress(framework)),
            Call::Teardown => self.remove_framework(framework),
        }
    }

    /// An ACCEPT with a stale offer is reported only as stale. A DECLINE of one is reported as
    /// processed too.
    fn report_call(&mut self, framework: FrameworkId, call: &Call, check: OfferCheck) {
        let is_rejected = check.is_stale() && matches!(call, Call::Accept { .. });
        if !is_rejected {
            self.effects.report(Fact::CallProcessed {
                framework,
                call,
                agent: check.agent(),
            });
        }
        if let OfferCheck::Stale(offer) = check {
            self.effects.report(Fact::StaleOffer { call, offer });
        }
    }

    pub(super) fn send_to_allocator(&mut self, message: ToAllocator) {
        self.effects.send(Message::Allocator(message));
    }

    pub(super) fn send_to_agent(&mut self, agent: AgentId, message: ToAgent) {
        self.effects.send(Message::Agent(agent, message));
    }

    pub(super) fn send_to_driver(&mut self, scheduler: SchedulerId, message: ToDriver) {
        self.effects.send(Message::Driver(scheduler, message));
    }

    /// Spends the time that it takes to go through `count` offers, tasks or agents.
    pub(super) fn spend_on_items(&mut self, count: usize) {
        let cost = self.config.costs.master_per_item * count as u64;
        self.effects.spend(cost);
    }
}
