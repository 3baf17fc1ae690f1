//! All that a scheduler can reach: [`SchedulerSetup`] while it is made, and [`SchedulerContext`]
//! while it handles an event.
//!
//! The fields of both are private to this file. That is what keeps a scheduler from reading the
//! scenario's future or sending a message of its own.

use std::rc::Rc;

use thin_vec::ThinVec;

use super::admits_first_task;
use super::timers::{TimerId, Timers};
use crate::model::{SimConfig, Work};
use crate::protocol::{
    Actor, Call, DeclineReason, Effects, Fact, Halt, KillReason, Operation, Probe, ReservationId,
    TaskInfo, WorkFact,
};
use crate::units::{
    AgentId, Catalog, Duration, ExecutorId, IdMap, OfferId, Rng, RoleId, SchedulerId, TaskId, Time,
    WorkloadId, WorkloadIndex,
};

/// What a scheduler asks of its driver. The driver acts on the requests in order, once the
/// scheduler has returned.
#[derive(Clone, Debug)]
pub enum Request {
    Subscribe,
    /// Tear the framework down, and end the process for good.
    Exit,
    /// Send any call but KILL, which is [`Request::Kill`].
    Call(Call),
    Kill {
        task: TaskId,
        agent: AgentId,
        reason: KillReason,
    },
    /// Call a task directly, past Mesos.
    Probe {
        task: TaskId,
        agent: AgentId,
        probe: Probe,
    },
    Regard(TaskId, Regard),
    SetTimer {
        id: TimerId,
        wait: Duration,
    },
}

/// What a scheduler has decided about a task that has been reported unreachable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Regard {
    /// It goes on counting the task, until the first news of it after this time.
    AwaitUntil(Time),
    /// It no longer counts the task, but would again if it returned.
    SetAside,
    /// It no longer knows the task, which is killed if it returns.
    Forget,
}

/// What a driver lends out for the length of one event. The scheduler sees it only through a
/// [`SchedulerContext`].
pub struct DriverLink<'a, 'b> {
    pub config: &'a SimConfig,
    pub scheduler: SchedulerId,
    pub effects: &'a mut Effects<'b>,
    /// The scheduler's requests are appended to this.
    pub requests: &'a mut Vec<Request>,
}

/// What a new scheduler may know besides its own spec.
pub struct SchedulerSetup<'a> {
    config: &'a SimConfig,
    scheduler: SchedulerId,
}

impl<'a> SchedulerSetup<'a> {
    pub(super) fn new(config: &'a SimConfig, scheduler: SchedulerId) -> Self {
        Self { config, scheduler }
    }

    /// The start of the framework's random stream for this purpose.
    pub fn rng(&self, purpose: &str) -> Rng {
        self.config.rng(Actor::Scheduler(self.scheduler), purpose)
    }

    /// Whether the framework has any source of jobs.
    pub fn expects_jobs(&self) -> bool {
        !self.config.framework(self.scheduler).spec.work.is_empty()
    }

    /// The roles of the framework's work that has no role of its own.
    pub fn default_roles(&self) -> &'a [RoleId] {
        &self.config.framework(self.scheduler).spec.default_roles
    }

    /// The framework's sources of jobs.
    pub fn work(&self) -> &'a [Rc<Work>] {
        &self.config.framework(self.scheduler).spec.work
    }

    /// The agents that the work's data may be on. In a real cluster, a file system would say this.
    pub fn agents_with_data_of(&self, work: &Work) -> Vec<AgentId> {
        if work.replicas == 0 {
            return Vec::new();
        }
        let is_preferred =
            |&agent: &AgentId| admits_first_task(&work.prefer, &self.config.agent(agent).info());
        self.config.agent_ids().filter(is_preferred).collect()
    }

    /// The schedulers whose processes are the tasks of one of this framework's workloads, numbered
    /// from 1. In a real cluster, the tasks' command would say this.
    pub fn schedulers_hosted_by(&self, workload: &str) -> IdMap<u64, SchedulerId> {
        let mut hosted = IdMap::default();
        for &id in &self.config.hosted {
            let member = self.config.framework(id);
            if let Some(host) = &member.spec.launched_by
                && host.scheduler == self.scheduler
                && host.workload == workload
            {
                hosted.insert(member.position + 1, id);
            }
        }
        hosted
    }
}

/// A scheduler's only reach into the world while it handles an event.
///
/// It offers the time, random streams, calls to the master, timers, and reports for the observers.
/// Calls and timers become [`Request`]s, and keep their order. Reports are made at once, and
/// nothing in a run depends on them.
pub struct SchedulerContext<'a, 'b, Timer> {
    link: DriverLink<'a, 'b>,
    timers: &'a mut Timers<Timer>,
}

impl<'a, 'b, Timer> SchedulerContext<'a, 'b, Timer> {
    pub(super) fn new(link: DriverLink<'a, 'b>, timers: &'a mut Timers<Timer>) -> Self {
        Self { link, timers }
    }

    pub fn now(&self) -> Time {
        self.link.effects.now
    }

    /// The start of the framework's random stream for this purpose. It is the same at every call,
    /// so keep it, or take the stream of one thing from it with [`Rng::for_item`].
    pub fn rng(&self, purpose: &str) -> Rng {
        SchedulerSetup::new(self.link.config, self.link.scheduler).rng(purpose)
    }

    pub fn scheduler(&self) -> SchedulerId {
        self.link.scheduler
    }

    /// The names of the resources, which real offers carry.
    pub fn catalog(&self) -> &Rc<Catalog> {
        &self.link.config.catalog
    }

    /// How many more operations the run's scripts may take between them.
    pub fn script_operations_left(&self) -> u64 {
        self.link.effects.script_operations_left
    }

    pub fn spend_script_operations(&mut self, operations: u64) {
        self.link.effects.script_operations_left =
            self.script_operations_left().saturating_sub(operations);
    }

    /// Whether the run will stop once this event has been handled.
    pub fn is_stopping(&self) -> bool {
        self.link.effects.halt().is_some()
    }

    fn request(&mut self, request: Request) {
        self.link.requests.push(request);
    }
}

/// Calls to the master. Where `refuse` is `None`, Mesos's default filter applies.
impl<Timer> SchedulerContext<'_, '_, Timer> {
    /// Starts a driver, which sends SUBSCRIBE until the master answers.
    pub fn subscribe(&mut self) {
        self.request(Request::Subscribe);
    }

    /// Launches the tasks, and refuses what is left of the offers for `refuse`. Each task adds the
    /// framework's `time_per_task` to the cost of the event.
    pub fn accept(&mut self, offers: &[OfferId], tasks: Vec<TaskInfo>, refuse: Option<Duration>) {
        self.accept_with_operations(offers, ThinVec::new(), tasks, refuse);
    }

    /// Like [`accept`](Self::accept), but first makes or undoes reservations and volumes.
    pub fn accept_with_operations(
        &mut self,
        offers: &[OfferId],
        operations: ThinVec<Operation>,
        tasks: Vec<TaskInfo>,
        refuse: Option<Duration>,
    ) {
        let framework = &self.link.config.framework(self.link.scheduler).spec;
        let cost = framework.time_per_task * tasks.len() as u64;
        self.link.effects.spend(cost);
        self.request(Request::Call(Call::Accept {
            offers: offers.into(),
            operations,
            tasks,
            refuse,
        }));
    }

    pub fn decline(&mut self, offer: OfferId, refuse: Option<Duration>, reason: DeclineReason) {
        self.report_unused_offer(reason);
        self.request(Request::Call(Call::Decline { offer, refuse }));
    }

    pub fn kill(&mut self, task: TaskId, agent: AgentId, reason: KillReason) {
        self.request(Request::Kill {
            task,
            agent,
            reason,
        });
    }

    /// Calls a task directly. Any answer comes as an event, and none comes if its host is down.
    pub fn probe(&mut self, task: TaskId, agent: AgentId, probe: Probe) {
        self.request(Request::Probe { task, agent, probe });
    }

    /// Tells the driver what to believe of an unreachable task.
    pub fn regard(&mut self, task: TaskId, regard: Regard) {
        self.request(Request::Regard(task, regard));
    }

    /// The labels of this framework's reservation with this number.
    pub fn reservation_id(&self, number: u64) -> ReservationId {
        ReservationId {
            scheduler: self.link.scheduler,
            number,
        }
    }

    pub fn revive(&mut self) {
        self.request(Request::Call(Call::Revive));
    }

    pub fn suppress(&mut self) {
        self.request(Request::Call(Call::Suppress));
    }

    /// Removes the framework from the master. The process goes on, and may subscribe again as a new
    /// framework.
    pub fn teardown(&mut self) {
        self.request(Request::Call(Call::Teardown));
    }

    /// Removes the framework from the master and ends the process for good. Any later request from
    /// the same event is dropped.
    pub fn exit(&mut self) {
        self.request(Request::Exit);
    }
}

/// Timers.
impl<Timer> SchedulerContext<'_, '_, Timer> {
    /// Has `timer` given back after `wait`. A wait of forever never ends.
    pub fn set_timer(&mut self, wait: Duration, timer: Timer) -> TimerId {
        let id = self.timers.insert(self.now() + wait, timer);
        self.request(Request::SetTimer { id, wait });
        id
    }

    /// Does nothing if the timer has already fired or been cancelled.
    pub fn cancel_timer(&mut self, id: TimerId) {
        self.timers.remove(id);
    }

    /// Asks the driver for every pending timer again, since its timers die with the process.
    pub(super) fn set_pending_timers_again(&mut self) {
        let now = self.now();
        for (id, due) in self.timers.deadlines() {
            let wait = due - now;
            self.link.requests.push(Request::SetTimer { id, wait });
        }
    }
}

/// Reports to the observers.
impl<Timer> SchedulerContext<'_, '_, Timer> {
    /// Reports why an offer is of no use, for a scheduler that holds it instead of declining it.
    pub fn report_unused_offer(&mut self, reason: DeclineReason) {
        self.link.effects.report(Fact::OfferRefused {
            scheduler: self.link.scheduler,
            why: reason,
        });
    }

    /// Reports a change in a queue, a job or a service.
    pub fn report_work(&mut self, fact: WorkFact) {
        self.link.effects.report(Fact::Work(fact));
    }

    /// The id of one of this framework's workloads, for a [`WorkFact`].
    pub fn workload(&self, index: usize) -> WorkloadId {
        WorkloadId {
            scheduler: self.link.scheduler,
            index: WorkloadIndex::at(index),
        }
    }

    /// Reports how many items of work the worker process in this task is running.
    pub fn report_worker_load(&mut self, worker: TaskId, load: u64) {
        self.link.effects.report(Fact::ExecutorLoad {
            executor: ExecutorId::for_task(worker),
            load,
        });
    }

    /// Reports a line that the framework's script has printed.
    pub fn report_printed(&mut self, text: &str) {
        let scheduler = self.link.scheduler;
        self.link.effects.report(Fact::Printed { scheduler, text });
    }

    /// Reports how far a player's decisions have been carried out.
    pub fn report_hand(&mut self, decisions_made: usize, is_playing: bool) {
        let scheduler = self.link.scheduler;
        self.link.effects.report(Fact::HandPlayed {
            scheduler,
            decisions_made,
            is_playing,
        });
    }

    /// Stops the whole run, once this event has been handled.
    pub fn stop_run(&mut self, cause: impl Into<Halt>) {
        self.link.effects.stop_run(cause);
    }
}
