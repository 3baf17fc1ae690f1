//! A scheduler's process: the driver, which runs one callback at a time and queues the calls they make,
//! and the chores that any scheduler may be set to do around them.

mod arrivals;
mod callbacks;
mod lifecycle;
mod offer_thread;
mod reconciler;
mod registration;

use arrivals::Arrivals;
use offer_thread::OfferThread;
use reconciler::Belief;

use super::ZooKeeper;
use crate::frameworks::{InspectorRow, Scheduler};
use crate::model::FrameworkSpec;
use crate::model::SimConfig;
use crate::protocol::{
    Actor, DriverTimer, Effects, Fact, Message, Payload, ProcessTimer, Signal, Timer, ToDriver,
};
use crate::units::{Duration, FrameworkId, IdMap, ResourceRequest, Rng, SchedulerId, TaskId, Time};

#[derive(Clone, Debug)]
pub struct Driver {
    id: SchedulerId,
    state: DriverState,
    /// Kept while the process is down only if the scheduler stores its state.
    scheduler: Option<Box<dyn Scheduler>>,
    framework: Option<FrameworkId>,
    /// The tasks that the scheduler counts as live.
    beliefs: IdMap<TaskId, Belief>,
    host: Option<TaskId>,
    /// Processes, drivers and searches for a master so far. Messages meant for an earlier one are dropped.
    incarnation: u32,
    addresses: u32,
    round: u32,
    /// The master that it follows.
    leader: Option<u32>,
    /// Whether the driver was made with an id and has not yet been registered.
    forces: bool,
    has_left: bool,
    offer_thread: OfferThread,
    arrivals: Arrivals,
    /// Apps, and the sizes that they were given while it was down.
    missed_scalings: Vec<(usize, u64)>,
    /// Waiting work, wanted tasks and barred agents, and the next need, as last reported.
    reported_demand: ([u64; 3], bool, Option<ResourceRequest>),
    backoff_rng: Rng,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DriverState {
    NotStarted,
    /// Running, but with no wish to be subscribed.
    Unsubscribed,
    Subscribing,
    Subscribed(FrameworkId),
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

    fn is_running(self) -> bool {
        !matches!(self, Self::NotStarted | Self::Stopped)
    }
}

/// A driver in the middle of handling one message.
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
            beliefs: IdMap::default(),
            host: None,
            incarnation: 0,
            addresses: 0,
            round: 0,
            leader: None,
            forces: false,
            has_left: false,
            offer_thread: OfferThread::default(),
            arrivals: Arrivals::new(config, id),
            missed_scalings: Vec::new(),
            reported_demand: ([0; 3], false, None),
            backoff_rng: config.rng(Actor::Scheduler(id), "registration backoff"),
        }
    }

    pub fn opening_timers(
        config: &SimConfig,
        id: SchedulerId,
    ) -> impl Iterator<Item = (Time, Payload)> + use<> {
        let member = config.framework(id);
        let start = member.spec.launched_by.is_none().then(|| {
            (
                member.start + member.spec.boot,
                ToDriver::Start { host: None },
            )
        });
        start
            .into_iter()
            .chain(member.spec.stop.map(|at| (at, ToDriver::Stop)))
            .map(move |(at, message)| (at, Payload::Message(Message::Driver(id, message))))
    }

    pub fn state(&self) -> DriverState {
        self.state
    }

    /// The scheduler's own view of things. It is empty while the process is down.
    pub fn inspect_scheduler(&self) -> Vec<InspectorRow> {
        let rows = self.scheduler().map(Scheduler::beliefs).unwrap_or_default();
        rows.into_iter()
            .map(|(label, value)| InspectorRow { label, value })
            .collect()
    }

    /// While its process is running.
    // REMOVE: use inspect_scheduler
    pub fn scheduler(&self) -> Option<&dyn Scheduler> {
        self.scheduler
            .as_deref()
            .filter(|_| self.state.is_running())
    }

    pub fn is_cancelled(&self, timer: &DriverTimer) -> bool {
        match *timer {
            DriverTimer::RetrySubscribe { round, .. } => {
                round != self.round || self.state != DriverState::Subscribing
            }
            DriverTimer::Process { incarnation, .. } if !self.is_alive(incarnation) => true,
            DriverTimer::Process { timer, .. } => match timer {
                ProcessTimer::Scheduler(token) => self
                    .scheduler()
                    .is_none_or(|scheduler| scheduler.is_cancelled(token)),
                ProcessTimer::Reconcile(round) => {
                    round != self.round || !matches!(self.state, DriverState::Subscribed(_))
                }
                ProcessTimer::Work | ProcessTimer::GiveUpOn(_) | ProcessTimer::OffersConsidered => {
                    false
                }
            },
        }
    }

    /// Whether the process with this number is the one that is running now.
    fn is_alive(&self, incarnation: u32) -> bool {
        incarnation == self.incarnation && self.state.is_running()
    }

    pub(super) fn handle(
        &mut self,
        message: ToDriver,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        if let ToDriver::Send { incarnation, .. } = message
            && !self.is_alive(incarnation)
        {
            return;
        }
        self.act(zookeeper, config, effects, |context| {
            context.dispatch(message)
        });
    }

    pub(super) fn handle_timer(
        &mut self,
        timer: DriverTimer,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        if !self.is_cancelled(&timer) {
            self.act(zookeeper, config, effects, |context| context.fire(timer));
        }
    }

    pub(super) fn signal(
        &mut self,
        signal: Signal,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        self.act(zookeeper, config, effects, |handling| match signal {
            Signal::Crash { .. } => handling.die(),
            Signal::Boot => handling.restart(),
            Signal::Expire => {}
        });
    }

    fn act(
        &mut self,
        zookeeper: &mut ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
        act: impl FnOnce(&mut DriverContext),
    ) {
        let spec = &config.framework(self.id).spec;
        act(&mut DriverContext {
            driver: self,
            zookeeper,
            config,
            spec,
            effects,
        });
        let scheduler = self.scheduler.as_ref();
        let (counts, next) = scheduler.map_or(([0; 3], None), |own| {
            (
                [own.waiting(), own.wanted(), own.barred_agents()],
                own.next_need(),
            )
        });
        let is_down = self.state == DriverState::Stopped;
        if (counts, is_down, next)
            != (
                self.reported_demand.0,
                self.reported_demand.1,
                self.reported_demand.2.as_ref(),
            )
        {
            let [waiting, wanted, barred_agents] = counts;
            effects.report(Fact::Demand {
                scheduler: self.id,
                waiting,
                next,
                wanted,
                barred_agents,
                is_down,
            });
            self.reported_demand = (counts, is_down, next.cloned());
        }
    }
}

impl DriverContext<'_, '_> {
    fn dispatch(&mut self, message: ToDriver) {
        let driver = &*self.driver;
        let is_connected = |framework| driver.state == DriverState::Subscribed(framework);
        // A worker's link to its scheduler does not pass through the master.
        let is_ours = |task: TaskId| driver.framework == Some(task.framework);
        match message {
            ToDriver::Start { host } => self.start(host),
            ToDriver::Stop => self.stop(),
            ToDriver::HostEnded(task) if driver.host == Some(task) => {
                self.driver.host = None;
                self.die();
            }
            ToDriver::Leader(leader) => self.follow(leader),

            ToDriver::Registered {
                framework,
                address,
                term,
            } => self.registered(framework, address, term),
            ToDriver::Error { address, error } if address == driver.addresses => self.abort(error),
            ToDriver::Offers(framework, offers) if is_connected(framework) => {
                self.receive_offers(offers)
            }
            ToDriver::Rescind(framework, offer) if is_connected(framework) => self.rescind(offer),
            ToDriver::Status(update) if is_connected(update.task.framework) => self.status(update),
            ToDriver::AgentLost(framework, _) if is_connected(framework) => {
                self.effects.spend(self.spec.time_per_update)
            }
            ToDriver::Send {
                framework, call, ..
            } => self.send(framework, call),
            ToDriver::WorkerConnected(task) if is_ours(task) => {
                self.callback(|scheduler, cx| scheduler.worker_connected(task, cx))
            }
            ToDriver::WorkerGone(task) if is_ours(task) => {
                self.callback(|scheduler, cx| scheduler.worker_gone(task, cx))
            }

            ToDriver::Scale { app, instances } => self.scale(app, instances),
            _ => {}
        }
    }

    fn fire(&mut self, timer: DriverTimer) {
        match timer {
            DriverTimer::RetrySubscribe { backoff, .. } => self.subscribe(backoff),
            DriverTimer::Process { timer, .. } => match timer {
                ProcessTimer::Work => self.submit_due_work(lifecycle::JOBS_A_TURN),
                ProcessTimer::Scheduler(token) => {
                    self.callback(|scheduler, cx| scheduler.timer(token, cx))
                }
                ProcessTimer::Reconcile(_) => self.reconcile(),
                ProcessTimer::GiveUpOn(task) => self.give_up_on(task),
                ProcessTimer::OffersConsidered => self.offers_considered(),
            },
        }
    }

    fn set_timer(&mut self, wait: Duration, timer: ProcessTimer) {
        let incarnation = self.driver.incarnation;
        let timer = DriverTimer::Process { incarnation, timer };
        self.effects
            .set_timer(wait, Timer::Driver(self.driver.id, timer));
    }
}
