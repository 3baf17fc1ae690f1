//! Schedulers: events in, calls out. A scheduler knows only what its callbacks have told it.

mod custom;

mod constraint_counts;
mod jenkins;
mod jobs;
mod marathon;
mod profile;
mod revive_throttle;
mod slots;
pub mod spark;

pub use jobs::Job;
pub use profile::{Profile, TaskShape};

use crate::model::SimConfig;
use crate::model::{FrameworkKind, FrameworkSpec};
use crate::protocol::{
    Call, DeclineReason, Effects, Fact, KillReason, Offer, StatusUpdate, TaskInfo,
};
use crate::units::{AgentId, Duration, IdMap, OfferId, ResourceRequest, SchedulerId, TaskId, Time};

pub trait Scheduler: CloneScheduler {
    /// Its process has booted.
    fn start(&mut self, cx: &mut SchedulerContext) {
        cx.request(Request::Subscribe);
    }

    /// Whether it outlives its process. If so, the next process calls `restart` instead of `start`.
    fn stores_state(&self) -> bool {
        false
    }

    fn restart(&mut self, _cx: &mut SchedulerContext) {}

    /// One of its tasks that was running before the run began. They come in order of number, after its first work.
    fn adopt(&mut self, task: &TaskInfo, cx: &mut SchedulerContext);

    /// For the first time, or again.
    fn registered(&mut self, _cx: &mut SchedulerContext) {}

    /// The master is gone, and its offers with it.
    fn disconnected(&mut self, _cx: &mut SchedulerContext) {}

    /// Its periodic check on its tasks, which is also its chance to repeat a revive that may have been lost.
    fn reconciling(&mut self, _cx: &mut SchedulerContext) {}

    fn scale(&mut self, _app: usize, _instances: u64, _cx: &mut SchedulerContext) {}

    fn offers(&mut self, offers: Vec<Offer>, cx: &mut SchedulerContext);

    fn rescinded(&mut self, _offer: OfferId, _cx: &mut SchedulerContext) {}

    fn status(&mut self, update: StatusUpdate, cx: &mut SchedulerContext);

    /// `is_last` means that the scenario will bring no more work.
    fn submit(&mut self, _job: Job, _is_last: bool, _cx: &mut SchedulerContext) {}

    /// The scenario's last job went to an earlier process.
    fn no_work_comes(&mut self, _cx: &mut SchedulerContext) {}

    /// Whether its worker processes exit by themselves when they lose it.
    fn takes_workers_with_it(&self) -> bool {
        false
    }

    fn timer(&mut self, token: u64, cx: &mut SchedulerContext);

    /// Whether a timer has been cancelled, so that it need not count as an event.
    fn is_cancelled(&self, _token: u64) -> bool {
        false
    }

    fn worker_connected(&mut self, _task: TaskId, _cx: &mut SchedulerContext) {}

    fn worker_gone(&mut self, _task: TaskId, _cx: &mut SchedulerContext) {}

    /// Pieces of work in its queue.
    fn waiting(&self) -> u64;

    /// How many more Mesos tasks it would launch, given the offers.
    fn wanted(&self) -> u64 {
        self.waiting()
    }

    fn barred_agents(&self) -> u64 {
        0
    }

    /// What it would ask of an offer now, if it wants one.
    fn next_need(&self) -> Option<&ResourceRequest>;

    /// Its own view of things, as labelled values for the inspector.
    fn beliefs(&self) -> Vec<(String, String)>;
}

pub fn new_scheduler(config: &SimConfig, id: SchedulerId) -> Box<dyn Scheduler> {
    match &config.framework(id).spec.kind {
        FrameworkKind::Custom(spec) => Box::new(custom::Custom::new(spec.clone(), config, id)),
        FrameworkKind::Jenkins(spec) => Box::new(jenkins::Jenkins::new(spec.clone())),
        FrameworkKind::Marathon(spec) => {
            Box::new(marathon::Marathon::new(spec.clone(), config, id))
        }
        FrameworkKind::Spark(spec) => Box::new(spark::Spark::new(spec.clone())),
    }
}

/// What is known about the framework's kind.
pub fn profile(spec: &FrameworkSpec) -> &dyn Profile {
    match &spec.kind {
        FrameworkKind::Custom(spec) => spec,
        FrameworkKind::Jenkins(spec) => spec,
        FrameworkKind::Marathon(spec) => spec,
        FrameworkKind::Spark(spec) => spec,
    }
}

/// One line of a scheduler's own view of things, for the inspector.
#[derive(Clone, Debug)]
pub struct InspectorRow {
    pub label: String,
    pub value: String,
}

/// What a scheduler asks of its driver.
#[derive(Clone, Debug)]
pub enum Request {
    Subscribe,
    /// Tear down, and end the process for good.
    Leave,
    Call(Call),
    Kill {
        task: TaskId,
        agent: AgentId,
        reason: KillReason,
    },
    Timer {
        wait: Duration,
        token: u64,
    },
}

/// A scheduler's only reach into the world during a callback.
pub struct SchedulerContext<'a, 'b> {
    pub config: &'a SimConfig,
    pub id: SchedulerId,
    pub effects: &'a mut Effects<'b>,
    pub requests: &'a mut Vec<Request>,
}

impl SchedulerContext<'_, '_> {
    pub fn now(&self) -> Time {
        self.effects.now
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    pub fn call(&mut self, call: Call) {
        self.request(Request::Call(call));
    }

    pub fn after(&mut self, wait: Duration, token: u64) {
        self.request(Request::Timer { wait, token });
    }

    pub fn accept(&mut self, offers: Vec<OfferId>, tasks: Vec<TaskInfo>, refuse: Option<Duration>) {
        self.effects
            .spend(self.config.framework(self.id).spec.time_per_task * tasks.len() as u64);
        self.call(Call::Accept {
            offers,
            tasks,
            refuse,
        });
    }

    pub fn decline(&mut self, offer: OfferId, refuse: Option<Duration>, why: DeclineReason) {
        self.refuse(why);
        self.call(Call::Decline { offer, refuse });
    }

    pub fn kill(&mut self, task: TaskId, agent: AgentId, reason: KillReason) {
        self.request(Request::Kill {
            task,
            agent,
            reason,
        });
    }

    pub fn refuse(&mut self, why: DeclineReason) {
        self.effects.report(Fact::Refused {
            scheduler: self.id,
            why,
        });
    }

    pub fn work_started(&mut self, label: &str, queued: Time) {
        self.effects.report(Fact::WorkStarted {
            scheduler: self.id,
            label,
            waited: self.now() - queued,
        });
    }

    pub fn work_finished(&mut self, label: &str) {
        self.effects.report(Fact::WorkFinished {
            scheduler: self.id,
            label,
        });
    }

    pub fn load_changed(&mut self, worker: TaskId, load: usize) {
        self.effects.report(Fact::ExecutorLoad {
            executor: crate::units::ExecutorId::for_task(worker),
            load: load as u64,
        });
    }
}

pub trait CloneScheduler {
    fn boxed_clone(&self) -> Box<dyn Scheduler>;
}

impl<T: Scheduler + Clone + 'static> CloneScheduler for T {
    fn boxed_clone(&self) -> Box<dyn Scheduler> {
        Box::new(self.clone())
    }
}

/// Not its whole state, whose formatting code would all end up in the page's download.
impl std::fmt::Debug for dyn Scheduler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.beliefs().fmt(f)
    }
}

impl Clone for Box<dyn Scheduler> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// A scheduler's pending timers, each with what it is for.
#[derive(Clone, Debug)]
struct Timers<Purpose> {
    pending: IdMap<u64, (Time, Purpose)>,
    issued: u64,
}

impl<Purpose> Default for Timers<Purpose> {
    fn default() -> Self {
        Self {
            pending: IdMap::default(),
            issued: 0,
        }
    }
}

impl<Purpose> Timers<Purpose> {
    fn set(&mut self, wait: Duration, purpose: Purpose, cx: &mut SchedulerContext) -> u64 {
        self.issued += 1;
        self.pending.insert(self.issued, (cx.now() + wait, purpose));
        cx.after(wait, self.issued);
        self.issued
    }

    /// Fires or cancels it.
    fn take(&mut self, token: u64) -> Option<Purpose> {
        self.pending.remove(&token).map(|(_, purpose)| purpose)
    }

    /// For a new process, since the timers of the last died with it.
    fn set_again(&self, cx: &mut SchedulerContext) {
        self.pending
            .matching(|_, (due, _)| *due != Time::NEVER)
            .for_each(|(token, (due, _))| cx.after(*due - cx.now(), *token));
    }

    fn is_cancelled(&self, token: u64) -> bool {
        !self.pending.contains_key(&token)
    }
}

fn belief(label: &str, value: impl ToString) -> (String, String) {
    (label.into(), value.to_string())
}
