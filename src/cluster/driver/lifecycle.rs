//! The start and the end of a framework's process, and what is carried over to the next.

use std::mem;
use std::rc::Rc;

use super::arrivals::MAX_JOBS_PER_EVENT;
use super::offers::OfferThread;
use super::updates::Belief;
use super::{DriverContext, DriverState};
use crate::frameworks::{SchedulerEvent, new_scheduler, profile};
use crate::model::SimConfig;
use crate::protocol::{
    Actor, AppUpdate, Call, DriverError, Fact, Generation, HostTask, Message, Signal, TaskInfo,
    ToAgent, ToMaster, WorkFact,
};
use crate::units::{Duration, IdMap, SchedulerId, TaskMap, WorkloadId, WorkloadIndex};

/// What an operator asks of an app.
#[derive(Clone, Copy, Debug)]
pub enum AppChange {
    Scale(u64),
    Deploy(AppUpdate),
}

impl DriverContext<'_, '_> {
    /// Starts a new process, inside `host` if a task runs it. An earlier one is ended first.
    pub(super) fn start(&mut self, host: Option<HostTask>) {
        if self.driver.has_left {
            self.driver.host = host;
            self.end_host_task();
            return;
        }
        let is_first_process = self.driver.state == DriverState::NotStarted;
        self.die();
        self.driver.incarnation = self.driver.incarnation.next();
        self.driver.host = host;
        self.driver.state = DriverState::Unsubscribed;

        let already_running = if is_first_process {
            tasks_running_at_start(self.config, self.driver.id)
        } else {
            &[]
        };
        if let Some(task) = already_running.first() {
            self.driver.framework = Some(task.id.framework);
        }
        self.driver.predates_run = !already_running.is_empty();
        self.boot_scheduler();

        let has_had_all_jobs = !self.spec.work.is_empty() && self.driver.arrivals.is_exhausted();
        if !is_first_process && has_had_all_jobs {
            self.notify(SchedulerEvent::NoMoreJobs);
        }
        for (app, change) in mem::take(&mut self.driver.missed_changes) {
            self.change_app(app, change);
        }
        if already_running.is_empty() {
            self.submit_due_jobs(MAX_JOBS_PER_EVENT);
        } else {
            // A task can be adopted only by a job that the scheduler has.
            self.submit_due_jobs(usize::MAX);
            self.adopt(already_running);
        }
    }

    /// Carries on with the scheduler that the last process stored, or else makes a new one.
    fn boot_scheduler(&mut self) {
        if self.driver.scheduler.is_none() {
            self.driver.scheduler = Some(new_scheduler(self.config, self.driver.id));
            self.notify(SchedulerEvent::Started);
            return;
        }
        // Without its id it will be a new framework, and the tasks of the old one are lost to it.
        let lost = if self.driver.framework.is_none() {
            mem::take(&mut self.driver.beliefs)
        } else {
            TaskMap::default()
        };
        self.call_scheduler(|scheduler, link| scheduler.restart(link));
        for (task, belief) in lost.iter() {
            self.report_lost(task, belief.agent);
        }
    }

    /// Hands the scheduler its running tasks, each with what an offer would have said of its agent.
    fn adopt(&mut self, tasks: &[Rc<TaskInfo>]) {
        let config = self.config;
        let mut agents = IdMap::default();
        for task in tasks {
            self.believe_in(task, Belief::running(task.agent));
            let agent =
                agents.get_or_insert_with(task.agent, || Rc::new(config.agent(task.agent).info()));
            self.notify(SchedulerEvent::TaskAdopted { task, agent });
        }
    }

    /// Changes an app. An operator who finds the scheduler down tries again once it is up.
    pub(super) fn change_app(&mut self, app: usize, change: AppChange) {
        if self.driver.state.is_running() {
            self.notify(match change {
                AppChange::Scale(instances) => SchedulerEvent::Scale { app, instances },
                AppChange::Deploy(update) => SchedulerEvent::Deploy { app, update },
            });
            return;
        }
        let missed = &mut self.driver.missed_changes;
        missed.retain(|(other, earlier)| {
            *other != app || mem::discriminant(earlier) != mem::discriminant(&change)
        });
        missed.push((app, change));
        let instances = match change {
            AppChange::Scale(instances) => Some(instances),
            AppChange::Deploy(update) => update.instances,
        };
        if let Some(instances) = instances
            && !self.driver.has_left
        {
            self.report_wanted(app, instances);
        }
    }

    /// Reports what is wanted of an app, on behalf of a scheduler that is not there to do so.
    pub(super) fn report_wanted(&mut self, app: usize, instances: u64) {
        let workload = WorkloadId {
            scheduler: self.driver.id,
            index: WorkloadIndex::at(app),
        };
        self.effects.report(Fact::Work(WorkFact::ServiceScaled {
            workload,
            instances,
        }));
    }

    /// Starts a stopped process again. One that was never started, or whose host task has gone,
    /// stays down.
    pub(super) fn restart(&mut self) {
        let needs_host = self.spec.launched_by.is_some();
        let has_host = self.driver.host.is_some();
        if self.driver.state == DriverState::Stopped && has_host == needs_host {
            self.start(self.driver.host);
        }
    }

    /// Leaves in good order and for good. Follows `SchedulerProcess::stop`, without failover.
    pub(super) fn stop(&mut self) {
        if let DriverState::Subscribed(framework) = self.driver.state {
            let teardown = ToMaster::Call(framework, Call::Teardown);
            self.effects.send(Message::Master(teardown));
        }
        self.die();
        self.forget_everything();
        self.driver.has_left = true;
        self.driver.state = DriverState::Stopped;
        self.end_host_task();
    }

    /// Ends the task that the process ran in, if that is a task of a job. An instance of a service
    /// stays, or its scheduler would only launch it again.
    fn end_host_task(&mut self) {
        let Some(HostTask { task, agent }) = self.driver.host else {
            return;
        };
        let launcher = &self.config.framework(task.framework.scheduler).spec;
        if !profile(launcher).capabilities().runs_services {
            let exit = ToAgent::HostedSchedulerExited(task);
            self.effects.send(Message::Agent(agent, exit));
        }
    }

    /// Any error from the master aborts the driver, as in `SchedulerProcess::error`. Here the
    /// process ends with it, and a supervisor may start it again.
    pub(super) fn abort(&mut self, error: DriverError) {
        let has_driver = matches!(
            self.driver.state,
            DriverState::Subscribing | DriverState::Subscribed(_)
        );
        if !has_driver {
            return;
        }
        self.die();
        if error == DriverError::Removed {
            self.driver.framework = None;
        }
        self.boot_after(self.spec.recovery.restart_after);
    }

    /// Has another process take the place of the one that has died.
    pub(super) fn boot_after(&mut self, wait: Duration) {
        let actor = Actor::Scheduler(self.driver.id);
        self.effects.signal_after(wait, actor, Signal::Boot);
    }

    /// Ends the process without a word. The master sees its socket close.
    pub(super) fn die(&mut self) {
        if !self.driver.state.is_running() {
            return;
        }
        let capabilities = self.capabilities();
        // The workers' own exit matters only while the framework has no master. If it has one, that
        // master shuts them down just as soon.
        if capabilities.workers_exit_with_scheduler && self.driver.state == DriverState::Subscribing
        {
            for (task, belief) in self.driver.beliefs.iter() {
                self.effects
                    .send(Message::Agent(belief.agent, ToAgent::KillTask(task)));
            }
        }
        self.driver.state = DriverState::Stopped;
        self.driver.offer_thread = OfferThread::default();
        self.effects
            .send(Message::Master(ToMaster::DriverSocketClosed {
                scheduler: self.driver.id,
                pid: self.driver.pid,
            }));

        let failover_timeout = self.spec.info.failover_timeout.unwrap_or(Duration::ZERO);
        if !capabilities.stores_state {
            self.forget_everything();
        } else if failover_timeout == Duration::ZERO {
            // The master removes the framework at once, so its id is of no more use.
            self.driver.framework = None;
        }
    }

    fn forget_everything(&mut self) {
        if self.driver.scheduler.take().is_some() {
            let forgotten = WorkFact::Forgotten(self.driver.id);
            self.effects.report(Fact::Work(forgotten));
        }
        self.driver.framework = None;
        self.driver.set_aside = IdMap::default();
        let beliefs = mem::take(&mut self.driver.beliefs);
        for (task, _) in beliefs.iter() {
            self.effects.report(Fact::TaskReleased(task));
        }
    }
}

/// The framework's tasks that are in place at time 0, in order of number.
fn tasks_running_at_start(config: &SimConfig, scheduler: SchedulerId) -> &[Rc<TaskInfo>] {
    let all = &config.running_by_id;
    let start = all.partition_point(|task| task.id.framework.scheduler < scheduler);
    let end = all.partition_point(|task| task.id.framework.scheduler <= scheduler);
    &all[start..end]
}
