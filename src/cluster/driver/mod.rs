//! A framework's process: its scheduler, the Mesos driver around it, and the chores that any
//! scheduler may be set to do.
//!
//! The driver follows `SchedulerProcess` in Mesos's `src/sched/sched.cpp`. It has one mailbox and
//! runs one callback at a time. A call that a callback makes is not sent at once, but waits at the
//! tail of that same mailbox. So a scheduler that is behind with its offers is as far behind with
//! its answers.
//!
//! Read [`Driver`] first, and then [`DriverContext::dispatch`], which leads to the rest:
//!
//! - [`lifecycle`] starts and ends the process.
//! - [`registration`] finds the master and subscribes.
//! - [`offers`] takes in offers and rescinds.
//! - [`calls`] gives the scheduler its events, and sends the calls that it makes.
//! - [`updates`] takes in status updates, and keeps what the framework believes of its tasks.
//! - [`reconciliation`] checks those beliefs periodically.
//! - [`arrivals`] brings the scenario's jobs.
//!
//! The driver is the same for every kind of framework. It knows its scheduler only as an
//! [`AnyScheduler`], and the kind only by its [`Capabilities`].

mod arrivals;
mod calls;
mod lifecycle;
mod offers;
mod reconciliation;
mod registration;
#[cfg(test)]
mod tests;
mod updates;

use std::iter;

use super::ZooKeeper;
use super::load::Load;
use crate::frameworks::{
    AnyScheduler, Capabilities, InspectorRow, Job, JobQueue, Matcher, SchedulerEvent,
    SchedulerStatus, TimerId, profile,
};
use crate::model::{FrameworkSpec, Scaling, SimConfig};
use crate::protocol::{
    Actor, DriverPid, DriverTimer, Effects, Fact, HostTask, Incarnation, Message, Payload,
    ProcessTimer, RegistrationRound, Signal, Term, Timer, ToDriver,
};
use crate::units::{
    Duration, FrameworkId, IdMap, ResourceRequest, Rng, SchedulerId, TaskId, TaskMap, Time,
    WorkloadIndex,
};
use arrivals::{Arrivals, MAX_JOBS_PER_EVENT};
use lifecycle::AppChange;
use offers::OfferThread;
use updates::Belief;

/// The actor that stands for one of the scenario's frameworks, for the whole run.
///
/// It outlives three things that come and go within it. Each has a counter, and a message or a
/// timer that is meant for an earlier one is dropped:
///
/// - The operating system's *process* may crash and be restarted. See `incarnation`.
/// - A process may make one *Mesos driver* after another, as Jenkins does. See `pid`.
/// - A driver makes a new *search for the master* whenever the leader changes. See `round`.
///
/// The cluster calls [`Driver::handle`], [`Driver::handle_timer`] and [`Driver::signal`]. Each of
/// them ends by reporting the scheduler's demand, if that has changed.
#[derive(Clone, Debug)]
pub struct Driver {
    id: SchedulerId,
    state: DriverState,
    /// A running process always has one. It is kept while the process is down only if it stores
    /// its state.
    scheduler: Option<Box<dyn AnyScheduler>>,
    /// The id that the framework has, or will ask for when it subscribes.
    framework: Option<FrameworkId>,
    /// The tasks that the framework counts as live.
    beliefs: TaskMap<TaskId, Belief>,
    /// The unreachable tasks that it has stopped counting, and would count again if they returned.
    set_aside: IdMap<TaskId, Belief>,
    /// When it will next ask the master about its tasks.
    next_reconciliation: Time,
    /// The task that the process runs in, if another framework launched it.
    host: Option<HostTask>,
    incarnation: Incarnation,
    pid: DriverPid,
    round: RegistrationRound,
    /// The term of the master that it follows.
    leader: Option<Term>,
    /// Whether the driver was made with a framework id and has not been registered yet. Its
    /// SUBSCRIBE calls then set `force`. Mesos calls this flag `failover`.
    is_failing_over: bool,
    /// Whether this is the process that had tasks in place at time 0, and it has yet to be
    /// registered. See [`Subscription::predates_run`](crate::protocol::Subscription).
    predates_run: bool,
    /// Whether the framework has left in good order, and so is never started again.
    has_left: bool,
    offer_thread: OfferThread,
    arrivals: Arrivals,
    /// What operators have asked of each app while the process was down, in order.
    missed_changes: Vec<(usize, AppChange)>,
    reported_demand: ReportedDemand,
    backoff_rng: Rng,
}

/// How far a framework's process has got with the master, in its own view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DriverState {
    NotStarted,
    /// The process is running, but has no wish to be subscribed.
    Unsubscribed,
    /// It is looking for a master, or waiting for one to answer.
    Subscribing,
    Subscribed(FrameworkId),
    /// The process has died or has left.
    Stopped,
}

impl DriverState {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::NotStarted => "not started",
            Self::Unsubscribed => "unsubscribed",
            Self::Subscribing => "subscribing",
            Self::Subscribed(_) => "subscribed",
            Self::Stopped => "stopped",
        }
    }

    /// Whether the framework's process is up.
    pub fn is_running(self) -> bool {
        !matches!(self, Self::NotStarted | Self::Stopped)
    }
}

/// What the last [`Fact::Demand`] said. It is an owned copy of a [`SchedulerStatus`].
#[derive(Clone, Debug, Default)]
struct ReportedDemand {
    waiting: u64,
    wanted: u64,
    barred_agents: u64,
    next_need: Option<ResourceRequest>,
    is_down: bool,
}

impl ReportedDemand {
    fn new(status: SchedulerStatus, is_down: bool) -> Self {
        Self {
            waiting: status.waiting,
            wanted: status.wanted,
            barred_agents: status.barred_agents,
            next_need: status.next_need.cloned(),
            is_down,
        }
    }

    fn status(&self) -> SchedulerStatus<'_> {
        SchedulerStatus {
            waiting: self.waiting,
            wanted: self.wanted,
            barred_agents: self.barred_agents,
            next_need: self.next_need.as_ref(),
        }
    }
}

/// A driver in the middle of handling one message, timer or signal.
struct DriverContext<'a, 'b> {
    driver: &'a mut Driver,
    zookeeper: &'a mut ZooKeeper,
    config: &'a SimConfig,
    spec: &'a FrameworkSpec,
    effects: &'a mut Effects<'b>,
}

impl Driver {
    pub fn new(config: &SimConfig, id: SchedulerId) -> Self {
        Self {
            id,
            state: DriverState::NotStarted,
            scheduler: None,
            framework: None,
            beliefs: TaskMap::default(),
            set_aside: IdMap::default(),
            next_reconciliation: Time::NEVER,
            host: None,
            incarnation: Incarnation::default(),
            pid: DriverPid::default(),
            round: RegistrationRound::default(),
            leader: None,
            is_failing_over: false,
            predates_run: false,
            has_left: false,
            offer_thread: OfferThread::default(),
            arrivals: Arrivals::new(config, id),
            missed_changes: Vec::new(),
            reported_demand: ReportedDemand::default(),
            backoff_rng: config.rng(Actor::Scheduler(id), "registration backoff"),
        }
    }

    /// When the scenario starts and stops the process. One that Marathon launches is started by its
    /// task instead.
    pub fn opening_timers(config: &SimConfig, id: SchedulerId) -> Vec<(Time, Payload)> {
        let member = config.framework(id);
        let to_driver = |message| Payload::Message(Message::Driver(id, message));
        let mut timers = Vec::new();
        if member.spec.launched_by.is_none() {
            let booted = member.start + member.spec.boot;
            timers.push((booted, to_driver(ToDriver::Start { host: None })));
        }
        let is_hosted = member.spec.launched_by.is_some();
        for (app, service) in member.spec.services().iter().enumerate() {
            for &Scaling { at, instances } in &service.scalings {
                let due = at.max(member.start);
                if is_hosted || due < member.start + member.spec.boot {
                    timers.push((due, to_driver(ToDriver::ServiceDue { app, instances })));
                }
            }
        }
        if let Some(stop) = member.spec.stop {
            timers.push((stop, to_driver(ToDriver::Stop)));
        }
        timers
    }

    pub fn state(&self) -> DriverState {
        self.state
    }

    pub(super) fn load(&self) -> Load {
        let jobs = self
            .scheduler
            .as_ref()
            .and_then(|scheduler| scheduler.jobs());
        Load {
            tasks: self.beliefs.len(),
            unfinished_jobs: jobs.map_or(0, JobQueue::len),
            running_work: jobs.map_or(0, |jobs| jobs.running() as usize),
        }
    }

    /// The scheduler's own view of things. It is empty while the process is down.
    pub fn inspect_scheduler(&self) -> Vec<InspectorRow> {
        match &self.scheduler {
            Some(scheduler) if self.state.is_running() => scheduler.inspect(),
            Some(_) | None => Vec::new(),
        }
    }

    /// How the scheduler would match the next waiting piece of a workload, if it has a memory of
    /// its work and one is waiting.
    pub fn matcher(&self, workload: WorkloadIndex, now: Time) -> Option<Box<dyn Matcher + '_>> {
        self.scheduler.as_ref()?.matcher(workload, now)
    }

    /// Whether the scheduler, if it has started, counts enough ready instances of every service.
    pub fn are_services_whole(&self) -> bool {
        let scheduler = self.scheduler.as_ref();
        scheduler.is_none_or(|scheduler| scheduler.are_services_whole())
    }

    /// The jobs that have arrived by `now` but that the scheduler has not been given, because it is
    /// down, paused or behind. They are in order of arrival.
    pub fn overdue_jobs(&self, now: Time) -> impl Iterator<Item = Job> + use<> {
        let is_any_due = !self.has_left && self.arrivals.is_any_due(now);
        let mut arrivals = if is_any_due {
            self.arrivals.clone()
        } else {
            Arrivals::default()
        };
        iter::from_fn(move || arrivals.take_due(now))
    }

    /// When the first of one workload's [`overdue_jobs`](Self::overdue_jobs) arrived.
    pub fn first_overdue(&self, workload: WorkloadIndex, now: Time) -> Option<Time> {
        let arrival = self.arrivals.next_arrival_of(workload)?;
        if self.has_left || arrival > now {
            return None;
        }
        Some(arrival)
    }

    /// When the framework will give up on a task that it has been told is unreachable.
    pub fn gives_up_at(&self, task: TaskId) -> Option<Time> {
        self.beliefs.get(&task)?.give_up_at
    }

    /// Whether the timer no longer applies, so that it need not reach the mailbox.
    pub fn is_cancelled(&self, timer: &DriverTimer) -> bool {
        match *timer {
            DriverTimer::RetrySubscribe { round, .. } => {
                round != self.round || self.state != DriverState::Subscribing
            }
            DriverTimer::Process { incarnation, timer } => {
                !self.is_alive(incarnation) || !self.still_wants(timer)
            }
        }
    }

    /// Whether the running process still wants a timer that it has set.
    fn still_wants(&self, timer: ProcessTimer) -> bool {
        match timer {
            ProcessTimer::Scheduler(id) => self
                .scheduler
                .as_ref()
                .is_some_and(|scheduler| scheduler.is_timer_pending(TimerId(id))),
            ProcessTimer::Reconcile(round) => {
                round == self.round && matches!(self.state, DriverState::Subscribed(_))
            }
            ProcessTimer::WorkDue | ProcessTimer::GiveUpOn(_) | ProcessTimer::OffersConsidered => {
                true
            }
        }
    }

    /// Whether this incarnation of the process is the one that is running now.
    fn is_alive(&self, incarnation: Incarnation) -> bool {
        incarnation == self.incarnation && self.state.is_running()
    }

    /// Whether the message is meant for this process, driver and registration, and not for an
    /// earlier one. `SchedulerProcess` likewise ignores the master while it is disconnected.
    fn is_addressee_of(&self, message: &ToDriver) -> bool {
        let is_subscribed_as = |framework| self.state == DriverState::Subscribed(framework);
        match *message {
            ToDriver::Start { .. }
            | ToDriver::Stop
            | ToDriver::Leader(_)
            | ToDriver::Scale { .. }
            | ToDriver::Deploy { .. } => true,
            ToDriver::ServiceDue { .. } => self.state == DriverState::NotStarted,
            ToDriver::HostEnded(task) => self.host.is_some_and(|host| host.task == task),
            ToDriver::SendCall { incarnation, .. } => self.is_alive(incarnation),
            ToDriver::Registered { pid, term, .. } => {
                self.state == DriverState::Subscribing
                    && pid == self.pid
                    && self.leader == Some(term)
            }
            ToDriver::Error { pid, .. } => pid == self.pid,
            ToDriver::Offers(framework, _)
            | ToDriver::Rescind(framework, _)
            | ToDriver::AgentLost(framework, _) => is_subscribed_as(framework),
            ToDriver::StatusUpdate(update) => is_subscribed_as(update.task.framework),
            // A worker's link to its scheduler does not pass through the master.
            ToDriver::WorkerConnected(task)
            | ToDriver::WorkerGone(task)
            | ToDriver::ProbeAnswered { task, .. } => self.framework == Some(task.framework),
        }
    }

    pub(super) fn handle(
        &mut self,
        message: ToDriver,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        if self.is_addressee_of(&message) {
            self.context(zookeeper, config, effects).dispatch(message);
            self.report_demand(effects);
        }
    }

    pub(super) fn handle_timer(
        &mut self,
        timer: DriverTimer,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        if !self.is_cancelled(&timer) {
            self.context(zookeeper, config, effects).fire(timer);
            self.report_demand(effects);
        }
    }

    pub(super) fn signal(
        &mut self,
        signal: Signal,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        let mut context = self.context(zookeeper, config, effects);
        match signal {
            Signal::Crash { .. } => context.die(),
            Signal::Boot => context.restart(),
            Signal::Expire => {}
        }
        self.report_demand(effects);
    }

    fn context<'a, 'b>(
        &'a mut self,
        zookeeper: &'a mut ZooKeeper,
        config: &'a SimConfig,
        effects: &'a mut Effects<'b>,
    ) -> DriverContext<'a, 'b> {
        DriverContext {
            spec: &config.framework(self.id).spec,
            driver: self,
            zookeeper,
            config,
            effects,
        }
    }

    /// Reports what the scheduler wants, if that has changed. A scheduler that stores its state
    /// still has a queue while its process is down.
    fn report_demand(&mut self, effects: &mut Effects) {
        let status = match &self.scheduler {
            Some(scheduler) => scheduler.status(),
            None => SchedulerStatus::default(),
        };
        let is_down = self.state == DriverState::Stopped;
        if status == self.reported_demand.status() && is_down == self.reported_demand.is_down {
            return;
        }
        effects.report(Fact::Demand {
            scheduler: self.id,
            waiting: status.waiting,
            next: status.next_need,
            wanted: status.wanted,
            barred_agents: status.barred_agents,
            is_down,
        });
        self.reported_demand = ReportedDemand::new(status, is_down);
    }
}

impl DriverContext<'_, '_> {
    /// Handles a message that has passed [`Driver::is_addressee_of`].
    fn dispatch(&mut self, message: ToDriver) {
        match message {
            ToDriver::Start { host } => self.start(host),
            ToDriver::Stop => self.stop(),
            ToDriver::HostEnded(_) => {
                self.driver.host = None;
                self.die();
            }
            ToDriver::ServiceDue { app, instances } => self.report_wanted(app, instances),
            ToDriver::Scale { app, instances } => self.change_app(app, AppChange::Scale(instances)),
            ToDriver::Deploy { app, update } => self.change_app(app, AppChange::Deploy(*update)),

            ToDriver::Leader(leader) => self.master_detected(leader),
            ToDriver::Registered { framework, .. } => self.registered(framework),
            ToDriver::Error { error, .. } => self.abort(error),
            ToDriver::Offers(_, offers) => self.resource_offers(offers),
            ToDriver::Rescind(_, offer) => self.rescind_offer(offer),
            ToDriver::StatusUpdate(update) => self.status_update(update),
            // `SchedulerProcess::lostSlave` runs a callback, in which no scheduler here acts.
            ToDriver::AgentLost(..) => self.effects.spend(self.spec.time_per_update),

            ToDriver::SendCall {
                framework, call, ..
            } => self.send_call(framework, call),
            ToDriver::WorkerConnected(task) => self.notify(SchedulerEvent::WorkerConnected(task)),
            ToDriver::WorkerGone(task) => self.notify(SchedulerEvent::WorkerGone(task)),
            ToDriver::ProbeAnswered {
                task,
                probe,
                has_passed,
            } => self.notify(SchedulerEvent::ProbeAnswered {
                task,
                probe,
                has_passed,
            }),
        }
    }

    /// Handles a timer that has not been cancelled.
    fn fire(&mut self, timer: DriverTimer) {
        match timer {
            DriverTimer::RetrySubscribe { backoff, .. } => self.subscribe(backoff),
            DriverTimer::Process { timer, .. } => match timer {
                ProcessTimer::WorkDue => self.submit_due_jobs(MAX_JOBS_PER_EVENT),
                ProcessTimer::Scheduler(id) => {
                    self.call_scheduler(|scheduler, link| scheduler.fire_timer(TimerId(id), link));
                }
                ProcessTimer::Reconcile(_) => self.reconcile(),
                ProcessTimer::GiveUpOn(task) => self.give_up_if_overdue(task),
                ProcessTimer::OffersConsidered => self.finish_offer_batch(),
            },
        }
    }

    /// Sets a timer that dies with the current process.
    fn set_timer(&mut self, wait: Duration, timer: ProcessTimer) {
        let incarnation = self.driver.incarnation;
        let timer = DriverTimer::Process { incarnation, timer };
        self.effects
            .set_timer(wait, Timer::Driver(self.driver.id, timer));
    }

    fn capabilities(&self) -> Capabilities {
        profile(self.spec).capabilities()
    }
}
