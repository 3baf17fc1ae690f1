//! SUBSCRIBE, sent again and again until the first reply.

use super::{DriverContext, DriverState};
use crate::cluster::MAX_BACKOFF;
use crate::model::RetryRule;
use crate::protocol::{DriverTimer, Fact, Message, Subscription, Timer, ToMaster};
use crate::units::{Duration, FrameworkId};

impl DriverContext<'_, '_> {
    /// The scheduler makes a new driver.
    pub(super) fn open_driver(&mut self) {
        let driver = &mut *self.driver;
        if driver.framework.is_none() && self.spec.driver.has_id_in_advance {
            driver.framework = Some(self.zookeeper.new_framework(driver.id));
        }
        (driver.addresses, driver.forces, driver.state) = (
            driver.addresses + 1,
            driver.framework.is_some(),
            DriverState::Subscribing,
        );
        self.follow(self.zookeeper.leader);
    }

    /// Only ZooKeeper can tell a driver that it is disconnected. A broken socket does not.
    pub(super) fn follow(&mut self, leader: Option<u32>) {
        match self.driver.state {
            DriverState::Subscribed(_) => self.callback(|scheduler, cx| scheduler.disconnected(cx)),
            DriverState::Subscribing => {}
            _ => return,
        }
        let driver = &mut *self.driver;
        (driver.state, driver.leader, driver.round) =
            (DriverState::Subscribing, leader, driver.round + 1);
        driver.offer_thread.clear();
        if leader.is_some() {
            self.subscribe(self.spec.driver.backoff);
        }
    }

    pub(super) fn subscribe(&mut self, backoff: Duration) {
        let (driver, library) = (&mut *self.driver, &self.spec.driver);
        self.effects.spend(self.spec.time_per_call);
        self.effects.report(Fact::SubscribeSent(driver.id));
        let subscription = Subscription {
            scheduler: driver.id,
            address: driver.addresses,
            id: driver.framework,
            force: driver.forces,
        };
        self.effects
            .send(Message::Master(ToMaster::Subscribe(subscription)));

        let caps = |timeout: &Duration| {
            *timeout > Duration::ZERO || library.retry_rule == RetryRule::TenthEvenOfZero
        };
        let tenth = self
            .spec
            .info
            .failover_timeout
            .filter(caps)
            .map_or(Duration::FOREVER, |timeout| timeout.scaled(0.1));
        let backoff = backoff.min(MAX_BACKOFF).min(tenth);
        let wait = if library.retry_rule == RetryRule::EverySecond {
            Duration::from_secs(1)
        } else {
            driver.backoff_rng.up_to(backoff)
        };
        let least = Duration::from_nanos(
            library
                .loop_time
                .nanos()
                .saturating_sub(self.spec.time_per_call.nanos()),
        );
        self.effects.set_timer(
            wait.max(least),
            Timer::Driver(
                driver.id,
                DriverTimer::RetrySubscribe {
                    round: driver.round,
                    backoff: backoff * 2,
                },
            ),
        );
    }

    pub(super) fn registered(&mut self, framework: FrameworkId, address: u32, term: u32) {
        let driver = &mut *self.driver;
        if (driver.state, driver.addresses, driver.leader)
            == (DriverState::Subscribing, address, Some(term))
        {
            (driver.state, driver.framework, driver.forces) =
                (DriverState::Subscribed(framework), Some(framework), false);
            self.effects.report(Fact::DriverRegistered(framework));
            self.callback(|scheduler, cx| scheduler.registered(cx));
            self.plan_reconciliation(self.spec.recovery.reconcile_delay);
        }
    }
}
