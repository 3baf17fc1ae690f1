//! Drivers subscribing, taking over from each other, and disconnecting.

use super::frameworks::FrameworkState;
use super::{Master, MasterContext};
use crate::protocol::{
    DriverError, DriverPid, Fact, MasterTimer, Message, SubscribeOutcome, Subscription, Timer,
    ToAgent, ToAllocator, ToDriver, ToMaster,
};
use crate::units::{FrameworkId, SchedulerId};

/// What the master knows of the socket of one driver.
#[derive(Clone, Copy, Debug)]
pub enum DriverSocket {
    /// The driver has subscribed as this framework. Another may have taken over since.
    Subscribed(FrameworkId),
    /// The driver's process has died, so any SUBSCRIBE from it that is still queued is dropped.
    Closed,
}

impl Master {
    /// The socket of this driver, unless the master has neither subscribed it nor seen it close.
    pub(super) fn driver_socket(
        &self,
        scheduler: SchedulerId,
        pid: DriverPid,
    ) -> Option<DriverSocket> {
        self.drivers.get(&(scheduler, pid)).copied()
    }

    /// Decides what a SUBSCRIBE for `framework` amounts to, or why it is refused.
    fn classify_subscription(
        &self,
        framework: FrameworkId,
        subscription: Subscription,
    ) -> Result<SubscribeOutcome, DriverError> {
        let Some(record) = self.frameworks.get(&framework) else {
            return Ok(SubscribeOutcome::Registered);
        };
        match record.state {
            FrameworkState::Removed => Err(DriverError::Removed),
            FrameworkState::Recovered => Ok(SubscribeOutcome::Registered),
            FrameworkState::Connected | FrameworkState::Disconnected => {
                if subscription.id.is_none() || subscription.predates_run {
                    Ok(SubscribeOutcome::Duplicate)
                } else if subscription.force {
                    Ok(SubscribeOutcome::FailedOver)
                } else if subscription.pid == record.pid {
                    Ok(SubscribeOutcome::Reregistered)
                } else {
                    Err(DriverError::FailedOver)
                }
            }
        }
    }
}

impl MasterContext<'_, '_> {
    /// The first step of a SUBSCRIBE. Follows `Master::subscribe`.
    ///
    /// Duplicates are not noticed here: each is authorized, and gets its own second step at the
    /// tail of the mailbox.
    pub(super) fn subscribe(&mut self, subscription: Subscription) {
        self.effects.report(Fact::SubscribeReceived(subscription));
        let second_step = ToMaster::FinishSubscribe(subscription);
        self.effects.send(Message::Master(second_step));
    }

    /// The second step of a SUBSCRIBE. Follows `Master::_subscribe`.
    pub(super) fn finish_subscribe(&mut self, subscription: Subscription) {
        self.effects.spend(self.config.costs.master_subscribe);
        let scheduler = subscription.scheduler;
        let pid = subscription.pid;
        let Some(framework) = self.framework_id_for(subscription) else {
            return;
        };
        let outcome = match self.master.classify_subscription(framework, subscription) {
            Ok(outcome) => outcome,
            Err(error) => {
                self.send_error(scheduler, pid, error);
                return;
            }
        };
        self.effects.report(Fact::Subscribed {
            framework,
            pid,
            outcome,
        });
        self.connect_driver(framework, pid);

        match outcome {
            SubscribeOutcome::FailedOver => self.discard_offers_of(framework),
            SubscribeOutcome::Reregistered => self.rescind_offers_of(framework),
            SubscribeOutcome::Registered | SubscribeOutcome::Duplicate => {}
        }
        let has_new_driver = subscription.id.is_some()
            && !subscription.predates_run
            && outcome != SubscribeOutcome::Reregistered;
        if has_new_driver {
            self.broadcast_to_agents(framework, &ToAgent::UpdateFramework(framework));
        }
        let reply = ToDriver::Registered {
            framework,
            pid,
            term: self.master.registry.term,
        };
        self.send_to_driver(scheduler, reply);
    }

    /// The id that a SUBSCRIBE names, or else the one that its driver was given before, or else a
    /// new one. It is `None` if the driver has died since it sent the call.
    fn framework_id_for(&mut self, subscription: Subscription) -> Option<FrameworkId> {
        let scheduler = subscription.scheduler;
        let known_id = match self.master.driver_socket(scheduler, subscription.pid) {
            Some(DriverSocket::Closed) => return None,
            Some(DriverSocket::Subscribed(framework)) => subscription.id.or(Some(framework)),
            None => subscription.id,
        };
        Some(known_id.unwrap_or_else(|| self.zookeeper.new_framework_id(scheduler)))
    }

    /// Makes `pid` the framework's driver. A different driver that is still connected is told that
    /// it has been replaced, as in `Master::failoverFramework`.
    fn connect_driver(&mut self, framework: FrameworkId, pid: DriverPid) {
        match self.master.frameworks.get(&framework) {
            None => self.add_framework(framework, FrameworkState::Connected),
            Some(record) if record.state != FrameworkState::Connected => {
                self.send_to_allocator(ToAllocator::ActivateFramework(framework));
            }
            Some(record) if record.pid != pid => {
                self.send_error(framework.scheduler, record.pid, DriverError::FailedOver);
                self.send_to_allocator(ToAllocator::ActivateFramework(framework));
            }
            Some(_) => {}
        }
        let socket = DriverSocket::Subscribed(framework);
        self.master
            .drivers
            .insert((framework.scheduler, pid), socket);
        let record = self.master.framework_mut(framework);
        record.state = FrameworkState::Connected;
        record.pid = pid;
    }

    /// Sends a driver an error, which aborts it.
    pub(super) fn send_error(
        &mut self,
        scheduler: SchedulerId,
        pid: DriverPid,
        error: DriverError,
    ) {
        self.effects.report(Fact::ErrorSent {
            scheduler,
            pid,
            error,
        });
        let message = ToDriver::Error { pid, error };
        self.send_to_driver(scheduler, message);
    }

    /// A driver's process has died. If it was its framework's current driver, the failover timeout
    /// begins. Follows `Master::exited` and `Master::_exited`.
    pub(super) fn disconnect_driver(&mut self, scheduler: SchedulerId, pid: DriverPid) {
        let socket = self.master.driver_socket(scheduler, pid);
        self.master
            .drivers
            .insert((scheduler, pid), DriverSocket::Closed);
        let Some(DriverSocket::Subscribed(framework)) = socket else {
            return;
        };
        let record = self.master.framework_mut(framework);
        if record.state != FrameworkState::Connected || record.pid != pid {
            return;
        }
        record.state = FrameworkState::Disconnected;

        let info = self.framework_info(framework);
        let failover_timeout = info.failover_timeout.unwrap_or_default();
        self.effects.report(Fact::FrameworkDisconnected {
            framework,
            failover_timeout,
        });
        self.send_to_allocator(ToAllocator::DeactivateFramework(framework));
        self.rescind_offers_of(framework);
        let timer = MasterTimer::FailoverTimeout { framework, pid };
        self.effects
            .set_timer(failover_timeout, Timer::Master(timer));
    }
}
