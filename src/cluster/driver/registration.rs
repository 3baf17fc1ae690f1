//! Finding the master, and sending it SUBSCRIBE again and again until the first reply.

use super::{DriverContext, DriverState};
use crate::cluster::MAX_BACKOFF;
use crate::frameworks::SchedulerEvent;
use crate::model::RetryRule;
use crate::protocol::{
    DriverTimer, Fact, Generation, Message, Subscription, Term, Timer, ToMaster,
};
use crate::units::{Duration, FrameworkId};

/// The wait between two SUBSCRIBE calls of a library that has no backoff.
const FIXED_RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// The library holds its backoff to this fraction of the framework's failover timeout.
const FAILOVER_TIMEOUT_FRACTION: f64 = 0.1;

impl DriverContext<'_, '_> {
    /// Makes a new Mesos driver, with a pid of its own. Follows `MesosSchedulerDriver::start`.
    pub(super) fn start_driver(&mut self) {
        let driver = &mut *self.driver;
        if driver.framework.is_none() && self.spec.driver.has_id_in_advance {
            driver.framework = Some(self.zookeeper.new_framework_id(driver.id));
        }
        driver.pid = driver.pid.next();
        driver.is_failing_over = driver.framework.is_some();
        driver.state = DriverState::Subscribing;
        self.master_detected(self.zookeeper.leader);
    }

    /// Starts to follow the master that ZooKeeper names, or none. Only this can tell a driver that
    /// it is disconnected: a broken socket does not. Follows `SchedulerProcess::detected`.
    pub(super) fn master_detected(&mut self, leader: Option<Term>) {
        match self.driver.state {
            DriverState::Subscribed(_) => {
                if let Some(takeover_time) = self.capabilities().exits_without_master {
                    self.die();
                    self.boot_after(takeover_time);
                    return;
                }
                self.notify(SchedulerEvent::Disconnected);
            }
            DriverState::Subscribing => {}
            DriverState::NotStarted | DriverState::Unsubscribed | DriverState::Stopped => return,
        }
        let driver = &mut *self.driver;
        driver.state = DriverState::Subscribing;
        driver.leader = leader;
        driver.round = driver.round.next();
        driver.offer_thread.discard_offers();
        if leader.is_some() {
            self.subscribe(self.spec.driver.registration_backoff_factor);
        }
    }

    /// Sends SUBSCRIBE, and sets a timer to send it again within `max_backoff`, which doubles each
    /// time. Follows `SchedulerProcess::doReliableRegistration`.
    pub(super) fn subscribe(&mut self, max_backoff: Duration) {
        let id = self.driver.id;
        self.effects.spend(self.spec.time_per_call);
        self.effects.report(Fact::SubscribeSent(id));
        let subscription = Subscription {
            scheduler: id,
            pid: self.driver.pid,
            id: self.driver.framework,
            force: self.driver.is_failing_over,
            predates_run: self.driver.predates_run,
        };
        self.effects
            .send(Message::Master(ToMaster::Subscribe(subscription)));

        let max_backoff = max_backoff.min(self.backoff_limit());
        let wait = self.retry_wait(max_backoff);
        let retry = DriverTimer::RetrySubscribe {
            round: self.driver.round,
            backoff: max_backoff * 2,
        };
        self.effects.set_timer(wait, Timer::Driver(id, retry));
    }

    /// The most that the backoff may grow to. Some versions of the library take a tenth even of a
    /// failover timeout of zero, and so retry with no pause.
    fn backoff_limit(&self) -> Duration {
        let Some(timeout) = self.spec.info.failover_timeout else {
            return MAX_BACKOFF;
        };
        let applies_to_zero = self.spec.driver.retry_rule == RetryRule::TenthEvenOfZero;
        if timeout > Duration::ZERO || applies_to_zero {
            timeout.scaled(FAILOVER_TIMEOUT_FRACTION).min(MAX_BACKOFF)
        } else {
            MAX_BACKOFF
        }
    }

    /// Draws the wait from the end of one SUBSCRIBE to the next.
    fn retry_wait(&mut self, max_backoff: Duration) -> Duration {
        let library = &self.spec.driver;
        let wait = match library.retry_rule {
            RetryRule::EverySecond => FIXED_RETRY_INTERVAL,
            RetryRule::TenthIfPositive | RetryRule::TenthEvenOfZero => {
                self.driver.backoff_rng.up_to(max_backoff)
            }
        };
        // Even with no wait, a turn of the loop takes `loop_time`, of which the call is a part.
        let rest_of_loop = library
            .loop_time
            .nanos()
            .saturating_sub(self.spec.time_per_call.nanos());
        wait.max(Duration::from_nanos(rest_of_loop))
    }

    /// Follows `SchedulerProcess::registered` and `SchedulerProcess::reregistered`.
    pub(super) fn registered(&mut self, framework: FrameworkId) {
        self.driver.state = DriverState::Subscribed(framework);
        self.driver.framework = Some(framework);
        self.driver.is_failing_over = false;
        self.driver.predates_run = false;
        self.effects.report(Fact::DriverRegistered(framework));
        self.notify(SchedulerEvent::Subscribed);
        self.plan_reconciliation(self.spec.recovery.reconcile_delay);
    }
}
