//! The process starting, being given work, and ending.

use super::{DriverContext, DriverState, OfferThread};
use crate::frameworks::new_scheduler;
use crate::protocol::{
    Actor, Call, DriverError, Fact, Message, ProcessTimer, Signal, ToAgent, ToMaster,
};
use crate::units::Order;
use crate::units::{Duration, TaskId};

use super::reconciler::Belief;

/// A long pile of jobs is taken in several turns, so that one event stays short.
pub const JOBS_A_TURN: usize = 1000;

impl DriverContext<'_, '_> {
    pub(super) fn start(&mut self, host: Option<TaskId>) {
        if self.driver.has_left {
            return;
        }
        self.die();
        let driver = &mut *self.driver;
        (driver.incarnation, driver.host, driver.state) =
            (driver.incarnation + 1, host, DriverState::Unsubscribed);
        let (config, id) = (self.config, driver.id);
        let mut running = Vec::from_iter(
            config
                .running
                .iter()
                .filter(|task| driver.incarnation == 1 && task.id.framework.scheduler == id),
        );
        running.order_by_key(|task| task.id);
        driver.framework = running
            .first()
            .map(|task| task.id.framework)
            .or(driver.framework);
        if driver.scheduler.is_some() {
            let forgotten = if driver.framework.is_none() {
                std::mem::take(&mut driver.beliefs)
            } else {
                Default::default()
            };
            self.callback(|scheduler, cx| scheduler.restart(cx));
            forgotten
                .iter()
                .for_each(|(task, belief)| self.count_as_lost(*task, belief.agent));
        } else {
            driver.scheduler = Some(new_scheduler(self.config, driver.id));
            self.callback(|scheduler, cx| scheduler.start(cx));
        }
        if self.driver.arrivals.next().is_none()
            && !self.spec.work.is_empty()
            && self.driver.incarnation > 1
        {
            self.callback(|scheduler, cx| scheduler.no_work_comes(cx));
        }
        for (app, instances) in std::mem::take(&mut self.driver.missed_scalings) {
            self.scale(app, instances);
        }
        self.submit_due_work(if running.is_empty() {
            JOBS_A_TURN
        } else {
            usize::MAX
        });
        for task in running {
            self.driver
                .beliefs
                .insert(task.id, Belief::running_on(task.agent));
            self.effects.report(Fact::TaskRequested {
                task: task.id,
                agent: task.agent,
            });
            self.callback(|scheduler, cx| scheduler.adopt(task, cx));
        }
    }

    /// An operator who finds it down tries again once it is up.
    pub(super) fn scale(&mut self, app: usize, instances: u64) {
        if self.driver.state.is_running() {
            self.callback(|scheduler, cx| scheduler.scale(app, instances, cx));
        } else {
            self.driver
                .missed_scalings
                .retain(|(other, _)| *other != app);
            self.driver.missed_scalings.push((app, instances));
        }
    }

    /// One that was never started, or whose host task has gone, stays down.
    pub(super) fn restart(&mut self) {
        if self.driver.state == DriverState::Stopped
            && self.driver.host.is_some() == self.spec.launched_by.is_some()
        {
            self.start(self.driver.host);
        }
    }

    pub(super) fn stop(&mut self) {
        if let DriverState::Subscribed(framework) = self.driver.state {
            self.effects
                .send(Message::Master(ToMaster::Call(framework, Call::Teardown)));
        }
        self.die();
        self.forget_everything();
        (self.driver.has_left, self.driver.state) = (true, DriverState::Stopped);
    }

    pub(super) fn abort(&mut self, error: DriverError) {
        if matches!(
            self.driver.state,
            DriverState::Subscribing | DriverState::Subscribed(_)
        ) {
            self.die();
            if error == DriverError::Removed {
                self.driver.framework = None;
            }
            self.effects.signal_after(
                self.spec.recovery.restart_after,
                Actor::Scheduler(self.driver.id),
                Signal::Boot,
            );
        }
    }

    /// The process ends without a word, and the master sees its socket close.
    pub(super) fn die(&mut self) {
        let driver = &mut *self.driver;
        if !driver.state.is_running() {
            return;
        }
        // While it has a master, that shuts them down just as soon.
        if driver.state == DriverState::Subscribing
            && driver
                .scheduler
                .as_ref()
                .is_some_and(|own| own.takes_workers_with_it())
        {
            for (task, belief) in driver.beliefs.iter() {
                self.effects
                    .send(Message::Agent(belief.agent, ToAgent::Kill(*task)));
            }
        }
        (driver.state, driver.offer_thread) = (DriverState::Stopped, OfferThread::default());
        self.effects.send(Message::Master(ToMaster::SocketClosed {
            scheduler: driver.id,
            address: driver.addresses,
        }));
        if !driver
            .scheduler
            .as_ref()
            .is_some_and(|scheduler| scheduler.stores_state())
        {
            self.forget_everything();
        } else if self
            .spec
            .info
            .failover_timeout
            .is_none_or(|timeout| timeout == Duration::ZERO)
        {
            driver.framework = None;
        }
    }

    fn forget_everything(&mut self) {
        (self.driver.scheduler, self.driver.framework) = (None, None);
        std::mem::take(&mut self.driver.beliefs)
            .ids(|_| true)
            .into_iter()
            .for_each(|task| self.effects.report(Fact::TaskReleased(task)));
    }

    pub(super) fn submit_due_work(&mut self, most: usize) {
        for _ in 0..most {
            let Some(job) = self.driver.arrivals.take_due(self.effects.now) else {
                break;
            };
            let count = job.work.stages.iter().map(|stage| stage.tasks).sum();
            self.effects.report(Fact::WorkArrived {
                scheduler: self.driver.id,
                label: &job.work.name,
                count,
            });
            let is_last = self.driver.arrivals.next().is_none();
            self.callback(|scheduler, cx| scheduler.submit(job, is_last, cx));
        }
        if let Some(next) = self.driver.arrivals.next() {
            let wait = next - (self.effects.now + self.effects.cost);
            self.set_timer(wait, ProcessTimer::Work);
        }
    }
}
