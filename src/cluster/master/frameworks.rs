//! Frameworks coming and going.

use super::metrics::FrameworkCounts;
use super::{Master, MasterContext};
use crate::model::ReturningAgents;
use crate::protocol::{
    DriverError, Fact, FrameworkInfo, MasterTimer, Message, OfferFate, SubscribeOutcome,
    Subscription, TaskState, Timer, ToAgent, ToAllocator, ToDriver, ToMaster,
};
use crate::units::{FrameworkId, OfferId, SchedulerId, distinct};

#[derive(Clone, Debug)]
pub struct Framework {
    pub standing: FrameworkState,
    /// Of its latest driver.
    pub address: u32,
    pub counts: FrameworkCounts,
    pub has_had_tasks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FrameworkState {
    Connected,
    Disconnected,
    /// Known only from agents' reports. It has no failover timer, so its tasks run on.
    Recovered,
    Removed,
}

impl Master {
    pub fn is_connected(&self, framework: FrameworkId) -> bool {
        self.standing(framework) == Some(FrameworkState::Connected)
    }

    pub(super) fn standing(&self, framework: FrameworkId) -> Option<FrameworkState> {
        self.frameworks
            .get(&framework)
            .map(|record| record.standing)
    }

    pub(super) fn awaits_failover(&self, framework: FrameworkId, address: u32) -> bool {
        self.frameworks.get(&framework).is_some_and(|record| {
            (record.standing, record.address) == (FrameworkState::Disconnected, address)
        })
    }
}

impl<'a> MasterContext<'a, '_> {
    pub(super) fn info(&self, framework: FrameworkId) -> &'a FrameworkInfo {
        &self.config.framework(framework.scheduler).spec.info
    }

    /// A framework that is not partition-aware is told TASK_LOST in place of the newer states.
    pub(super) fn state_for_framework(
        &self,
        framework: FrameworkId,
        state: TaskState,
    ) -> TaskState {
        let knows_partitions = self.config.master.returning_agents != ReturningAgents::ShutDown;
        if knows_partitions && self.info(framework).partition_aware {
            state
        } else {
            TaskState::Lost
        }
    }

    pub(super) fn record_of(&mut self, framework: FrameworkId) -> &mut Framework {
        self.master
            .frameworks
            .get_mut(&framework)
            .expect("a framework is never forgotten")
    }

    /// Duplicates are not noticed here: each is authorized, and gets its own second step.
    pub(super) fn subscribe(&mut self, subscription: Subscription) {
        self.effects.report(Fact::SubscribeReceived(subscription));
        self.effects
            .send(Message::Master(ToMaster::FinishSubscribe(subscription)));
    }

    pub(super) fn finish_subscribe(
        &mut self,
        Subscription {
            scheduler,
            address,
            id,
            force,
        }: Subscription,
    ) {
        self.effects.spend(self.config.costs.master_subscribe);
        let sender = self.master.senders.get(&(scheduler, address)).copied();
        let framework = match (id, sender) {
            (_, Some(None)) => return,
            (Some(framework), _) | (None, Some(Some(framework))) => framework,
            (None, None) => self.zookeeper.new_framework(scheduler),
        };
        let known = self
            .master
            .frameworks
            .get(&framework)
            .map(|record| (record.standing, record.address));
        let outcome = match known {
            Some((FrameworkState::Removed, _)) => {
                return self.send_error(scheduler, address, DriverError::Removed);
            }
            None | Some((FrameworkState::Recovered, _)) => SubscribeOutcome::Registered,
            Some(_) if id.is_none() => SubscribeOutcome::Duplicate,
            Some(_) if force => SubscribeOutcome::FailedOver,
            Some((_, current)) if current == address => SubscribeOutcome::Reregistered,
            Some(_) => return self.send_error(scheduler, address, DriverError::FailedOver),
        };
        self.effects.report(Fact::Subscribed {
            framework,
            address,
            outcome,
        });
        match known {
            None => self.add_framework(framework, FrameworkState::Connected),
            Some((FrameworkState::Connected, current)) if current == address => {}
            Some((standing, current)) => {
                if standing == FrameworkState::Connected {
                    self.send_error(scheduler, current, DriverError::FailedOver);
                }
                self.tell_allocator(ToAllocator::ActivateFramework(framework));
            }
        }
        self.master
            .senders
            .insert((scheduler, address), Some(framework));
        let record = self.record_of(framework);
        (record.standing, record.address) = (FrameworkState::Connected, address);
        record.counts.subscribes += 1;
        match outcome {
            SubscribeOutcome::FailedOver => self.take_back_all(framework, OfferFate::Discarded),
            SubscribeOutcome::Reregistered => self.take_back_all(framework, OfferFate::Rescinded),
            SubscribeOutcome::Registered | SubscribeOutcome::Duplicate => {}
        }
        if id.is_some() && outcome != SubscribeOutcome::Reregistered {
            self.tell_agents(framework, ToAgent::UpdateFramework(framework));
        }
        let term = self.master.registry.term;
        self.effects.send(Message::Driver(
            scheduler,
            ToDriver::Registered {
                framework,
                address,
                term,
            },
        ));
    }

    /// Notes a framework that an agent has reported, if it is new.
    pub(super) fn recover_framework(&mut self, framework: FrameworkId) -> FrameworkState {
        if self.master.standing(framework).is_none() {
            self.add_framework(framework, FrameworkState::Recovered);
        }
        self.record_of(framework).standing
    }

    fn add_framework(&mut self, framework: FrameworkId, standing: FrameworkState) {
        self.master.frameworks.insert(
            framework,
            Framework {
                standing,
                address: 0,
                has_had_tasks: false,
                counts: FrameworkCounts::default(),
            },
        );
        let (info, active) = (
            self.info(framework).clone(),
            standing == FrameworkState::Connected,
        );
        self.tell_allocator(ToAllocator::AddFramework {
            framework,
            info,
            active,
        });
    }

    pub(super) fn send_error(&mut self, scheduler: SchedulerId, address: u32, error: DriverError) {
        self.effects.report(Fact::ErrorSent {
            scheduler,
            address,
            error,
        });
        self.effects.send(Message::Driver(
            scheduler,
            ToDriver::Error { address, error },
        ));
    }

    pub(super) fn disconnect(&mut self, scheduler: SchedulerId, address: u32) {
        let known = self
            .master
            .senders
            .get_or_default((scheduler, address))
            .take();
        let is_current = |framework: &FrameworkId| {
            self.master.is_connected(*framework)
                && self.master.frameworks[framework].address == address
        };
        let Some(framework) = known.filter(is_current) else {
            return;
        };
        self.record_of(framework).standing = FrameworkState::Disconnected;
        let failover_timeout = self.info(framework).failover_timeout.unwrap_or_default();
        self.effects.report(Fact::FrameworkDisconnected {
            framework,
            failover_timeout,
        });
        self.tell_allocator(ToAllocator::DeactivateFramework(framework));
        self.take_back_all(framework, OfferFate::Rescinded);
        self.effects.set_timer(
            failover_timeout,
            Timer::Master(MasterTimer::FailoverTimeout { framework, address }),
        );
    }

    /// Its tasks are booked as killed, with no update sent.
    pub(super) fn remove_framework(&mut self, framework: FrameworkId) {
        self.record_of(framework).standing = FrameworkState::Removed;
        self.effects.report(Fact::FrameworkRemoved(framework));
        self.tell_allocator(ToAllocator::DeactivateFramework(framework));
        self.take_back_all(framework, OfferFate::Discarded);
        self.tell_agents(framework, ToAgent::ShutdownFramework(framework));
        for task in self.master.tasks.ids(|task| task.framework == framework) {
            self.book_state(task, TaskState::Killed, None);
            self.drop_task(task);
        }
        for executor in self.master.executors.ids(|id| id.framework == framework) {
            self.drop_executor(executor);
        }
        self.tell_allocator(ToAllocator::RemoveFramework(framework));
    }

    /// The master pays for writing to every agent, but only those that run the framework would act on it.
    fn tell_agents(&mut self, framework: FrameworkId, message: ToAgent) {
        self.spend_on_items(self.master.agents_held);
        if !self.record_of(framework).has_had_tasks {
            return;
        }
        let tasks = self.master.tasks.unordered().map(|(_, task)| &task.booking);
        let bookings = tasks.chain(
            self.master
                .executors
                .unordered()
                .map(|(_, booking)| booking),
        );
        for agent in distinct(
            bookings
                .filter(|booking| booking.framework == framework)
                .map(|booking| booking.agent),
        ) {
            self.effects.send(Message::Agent(agent, message.clone()));
        }
    }

    fn take_back_all(&mut self, framework: FrameworkId, fate: OfferFate) {
        let own: Vec<OfferId> = self
            .master
            .offers
            .matching(|_, offer| offer.framework == framework)
            .map(|(id, _)| *id)
            .collect();
        own.into_iter()
            .for_each(|offer| self.rescind_offer(offer, fate));
    }
}
