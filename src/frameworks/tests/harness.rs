//! Feeds one scheduler events and reads its calls, with no master, allocator or driver.

use std::collections::BTreeSet;
use std::mem;
use std::rc::Rc;

use crate::frameworks::{
    AnyScheduler, DriverLink, Job, Regard, Request, SchedulerEvent, SchedulerStatus, TimerId,
    new_scheduler,
};
use crate::model::SimConfig;
use crate::protocol::{
    Call, DeclineReason, Effects, Fact, KillReason, Observer, Offer, StatusUpdate, TaskInfo,
    TaskState,
};
use crate::scenario::Document;
use crate::units::{Duration, FrameworkId, OfferId, Rng, RoleId, SchedulerId, Time};

const SCHEDULER: SchedulerId = SchedulerId(0);
const FRAMEWORK: FrameworkId = FrameworkId {
    number: 0,
    scheduler: SCHEDULER,
};

/// The only framework of a small scenario, with the test in the place of Mesos.
///
/// Nothing happens by itself. The test submits jobs, makes offers and reports on tasks, and the
/// clock moves only in [`Harness::run_until_secs`]. Offers and tasks go by their numbers, which
/// both count from 0.
#[derive(Clone)]
pub struct Harness {
    config: Rc<SimConfig>,
    scheduler: Box<dyn AnyScheduler>,
    now: Time,
    timers: BTreeSet<(Time, TimerId)>,
    offers_made: u64,
    calls: Vec<(Time, Sent)>,
    launched: Vec<TaskInfo>,
    reasons: UnusedOfferReasons,
}

/// A request of the scheduler's, cut down to what a test compares.
#[derive(Clone, Debug, PartialEq)]
pub enum Sent {
    Subscribe,
    Accept {
        offers: Vec<u64>,
        tasks: Vec<u64>,
        refuse: Option<Duration>,
    },
    Decline {
        offer: u64,
        refuse: Option<Duration>,
    },
    Kill {
        task: u64,
        reason: KillReason,
    },
    /// The type of an operation of the ACCEPT that follows.
    Operation(&'static str),
    Probe(u64),
    Regard(u64, Regard),
    Revive,
    Suppress,
    Teardown,
    Exit,
}

impl Sent {
    /// An ACCEPT of one offer.
    pub fn accept(offer: u64, tasks: &[u64], refuse: Option<Duration>) -> Self {
        Self::Accept {
            offers: vec![offer],
            tasks: tasks.to_vec(),
            refuse,
        }
    }

    pub fn decline(offer: u64, refuse: Option<Duration>) -> Self {
        Self::Decline { offer, refuse }
    }
}

/// A filter of this many seconds.
pub fn refuse_secs(seconds: u64) -> Option<Duration> {
    Some(Duration::from_secs(seconds))
}

/// The time this many seconds into the run.
pub fn at_secs(seconds: u64) -> Time {
    Time::ZERO + Duration::from_secs(seconds)
}

#[derive(Clone, Default)]
struct UnusedOfferReasons(Vec<DeclineReason>);

impl Observer for UnusedOfferReasons {
    fn fact(&mut self, _now: Time, fact: &Fact<'_>) {
        if let Fact::OfferRefused { why, .. } = fact {
            self.0.push(*why);
        }
    }
}

/// Giving events.
impl Harness {
    /// Starts the scheduler of the one framework in the text of a scenario file.
    pub fn started(scenario: &str) -> Self {
        let document = Document::parse(scenario).unwrap();
        let config = document.scenario(None, &[]).unwrap().config;
        let mut harness = Self {
            scheduler: new_scheduler(&config, SCHEDULER),
            config,
            now: Time::ZERO,
            timers: BTreeSet::new(),
            offers_made: 0,
            calls: Vec::new(),
            launched: Vec::new(),
            reasons: UnusedOfferReasons::default(),
        };
        harness.deliver(SchedulerEvent::Started);
        harness
    }

    /// Like [`Harness::started`], but also takes the SUBSCRIBE call and answers it.
    pub fn subscribed(scenario: &str) -> Self {
        let mut harness = Self::started(scenario);
        assert_eq!(harness.take_calls(), [Sent::Subscribe]);
        harness.deliver(SchedulerEvent::Subscribed);
        harness
    }

    pub fn deliver(&mut self, event: SchedulerEvent) {
        self.call_scheduler(|scheduler, link| scheduler.deliver(event, link));
    }

    /// Submits one job of the work with this name, as the scenario's last.
    pub fn submit(&mut self, work: &str) {
        let spec = &self.config.framework(SCHEDULER).spec;
        let index = spec.find_workload(work).unwrap();
        let workload = crate::units::WorkloadId {
            scheduler: SCHEDULER,
            index,
        };
        let job = Job {
            id: crate::units::JobId {
                workload,
                number: 1,
            },
            arrived_at: self.now,
            work: spec.work[index.index()].clone(),
            rng: Rng::new(0, "harness", "job"),
        };
        self.deliver(SchedulerEvent::JobSubmitted { job, is_last: true });
    }

    /// Offers the whole of each named agent in one batch, whatever has been launched there.
    pub fn offer(&mut self, agents: &[&str]) {
        let offers = agents.iter().map(|name| self.make_offer(name)).collect();
        self.deliver(SchedulerEvent::Offers(offers));
    }

    fn make_offer(&mut self, agent_name: &str) -> Offer {
        let config = &self.config;
        let agent = config
            .agent_ids()
            .find(|id| config.agent(*id).name == agent_name)
            .unwrap();
        let id = OfferId(self.offers_made);
        self.offers_made += 1;
        Offer {
            id,
            framework: FRAMEWORK,
            agent,
            role: RoleId::ANY,
            resources: config.agent(agent).spec.resources.clone(),
            agent_info: Rc::new(config.agent(agent).info()),
            made_at: self.now,
        }
    }

    /// Gives an agent's update about a task that has been launched.
    pub fn update(&mut self, task: u64, state: TaskState) {
        let task = self.task(task);
        let update = StatusUpdate {
            task: task.id,
            agent: task.agent,
            state,
            reason: None,
            from_agent: true,
            healthy: None,
        };
        self.deliver(SchedulerEvent::StatusUpdate(update));
    }

    /// Has the worker process in this task connect to the scheduler.
    pub fn connect_worker(&mut self, task: u64) {
        self.deliver(SchedulerEvent::WorkerConnected(self.task(task).id));
    }

    /// Replaces the process, which loses the timers, by one that has the stored state.
    pub fn restart(&mut self) {
        self.timers.clear();
        self.call_scheduler(|scheduler, link| scheduler.restart(link));
    }

    /// Moves the clock on to this time, and fires the timers on the way in order.
    pub fn run_until_secs(&mut self, seconds: u64) {
        let end = at_secs(seconds);
        while let Some(&(due, id)) = self.timers.first()
            && due <= end
        {
            self.timers.pop_first();
            self.now = due;
            self.call_scheduler(|scheduler, link| scheduler.fire_timer(id, link));
        }
        self.now = end;
    }

    fn call_scheduler(&mut self, callback: impl FnOnce(&mut dyn AnyScheduler, DriverLink)) {
        let mut outgoing = Vec::new();
        let mut requests = Vec::new();
        let link = DriverLink {
            config: &self.config,
            scheduler: SCHEDULER,
            effects: &mut Effects::new(self.now, &mut outgoing, &mut self.reasons),
            requests: &mut requests,
        };
        callback(self.scheduler.as_mut(), link);
        for request in requests {
            self.record(request);
        }
    }

    fn record(&mut self, request: Request) {
        let sent = match request {
            Request::SetTimer { id, wait } => {
                self.timers.insert((self.now + wait, id));
                return;
            }
            Request::Subscribe => Sent::Subscribe,
            Request::Exit => Sent::Exit,
            Request::Probe { task, .. } => Sent::Probe(task.number),
            Request::Regard(task, regard) => Sent::Regard(task.number, regard),
            Request::Kill { task, reason, .. } => Sent::Kill {
                task: task.number,
                reason,
            },
            Request::Call(Call::Accept {
                offers,
                operations,
                tasks,
                refuse,
            }) => {
                for operation in &operations {
                    self.calls
                        .push((self.now, Sent::Operation(operation.name())));
                }
                let accept = Sent::Accept {
                    offers: offers.iter().map(|offer| offer.0).collect(),
                    tasks: tasks.iter().map(|task| task.id.number).collect(),
                    refuse,
                };
                self.launched.extend(tasks);
                accept
            }
            Request::Call(Call::Decline { offer, refuse }) => Sent::decline(offer.0, refuse),
            Request::Call(Call::Revive) => Sent::Revive,
            Request::Call(Call::Suppress) => Sent::Suppress,
            Request::Call(Call::Teardown) => Sent::Teardown,
            Request::Call(call) => panic!("only a driver makes the call {}", call.name()),
        };
        self.calls.push((self.now, sent));
    }
}

/// Reading the results.
impl Harness {
    /// The calls since they were last taken.
    pub fn take_calls(&mut self) -> Vec<Sent> {
        self.take_timed_calls()
            .into_iter()
            .map(|(_, sent)| sent)
            .collect()
    }

    /// The calls since they were last taken, each with its time.
    pub fn take_timed_calls(&mut self) -> Vec<(Time, Sent)> {
        mem::take(&mut self.calls)
    }

    /// Why the scheduler most recently left an offer unused.
    pub fn last_reason(&self) -> DeclineReason {
        *self.reasons.0.last().unwrap()
    }

    /// The task with this number, as it was launched.
    pub fn task(&self, number: u64) -> &TaskInfo {
        self.launched
            .iter()
            .find(|task| task.id.number == number)
            .unwrap()
    }

    pub fn status(&self) -> SchedulerStatus<'_> {
        self.scheduler.status()
    }
}
