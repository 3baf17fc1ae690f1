//! A scheduler that is described by its policies, and follows no one real system.
//!
//! It queues jobs and runs each of their tasks as a Mesos task. Its [`CustomSpec`] says how it
//! places tasks, how long it holds or refuses the offers that it cannot use, and when it suppresses
//! and revives. The presets of the scenario file set these to resemble Aurora or Chronos.
//!
//! - This file has the state, the events, and the decision to suppress, revive or leave.
//! - [`offers`] launches tasks on the offers that are [`held`], and holds or declines the rest.
//! - [`matching`] decides which [`pool`] of offers each task goes to, and [`data`] where it would
//!   rather go.
//! - [`scripted`] and [`hand`] let a script or a player decide in place of the policies. Both do so
//!   through a [`Turn`], which [`carrying_out`] turns into calls.
//! - [`next_task`] puts the same rules to the account of why work waits.
//! - [`executors`] keeps track of the executors that tasks share.
//! - [`hosting`] keeps track of the frameworks that its tasks launch.
//!
//! Every offer is in hand from its arrival until it is accepted, declined or rescinded, or the
//! master is lost. There are none in hand between two events, unless the policies, a script or a
//! player hold them.

mod carrying_out;
mod data;
mod executors;
mod hand;
mod held;
mod hosting;
mod matching;
mod next_task;
mod offers;
mod pool;
mod profile;
pub(super) mod scripted;
#[cfg(test)]
mod tests;
mod turn;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use self::held::HeldOffers;
use super::common::constraint_counts::ConstraintCounts;
use super::common::jobs::{Ending, Job, JobQueue, Start, WorkItem};
use super::common::revive_throttle::ReviveThrottle;
use super::context::{SchedulerContext, SchedulerSetup};
use super::matcher::Matcher;
use super::scheduler::{InspectorRow, Scheduler, SchedulerEvent, SchedulerStatus};
use super::timers::TimerId;
use crate::model::{CustomSpec, RevivePolicy, Work};
use crate::protocol::{AgentInfo, DeclineReason, StatusUpdate, TaskInfo, TaskShapes, TaskState};
use crate::units::{AgentId, Duration, OfferId, SchedulerId, TaskId, TaskMap, Time, WorkloadIndex};
use data::DataMap;
use executors::SharedExecutors;
use hand::Hand;
use hosting::HostedSchedulers;
use next_task::NextTask;
use scripted::{Callback, Scripted, Tag};

pub(super) use turn::{Interest, Turn};

/// The state of a custom scheduler.
#[derive(Clone, Debug)]
struct Custom {
    spec: Rc<CustomSpec>,
    queue: JobQueue,
    held_offers: HeldOffers,
    /// The tasks that it believes to be live.
    tasks: TaskMap<TaskId, LaunchedTask>,
    shapes: TaskShapes,
    /// Where those tasks are, by the name of their work.
    placed: BTreeMap<Rc<str>, ConstraintCounts>,
    executors: SharedExecutors,
    hosted: HostedSchedulers,
    next_task_number: u64,
    /// How many tasks have failed with no retry left.
    given_up: u64,
    is_subscribed: bool,
    expects_more_jobs: bool,
    has_had_offers: bool,
    throttle: ReviveThrottle,
    data: DataMap,
    script: Option<Scripted>,
    hand: Hand,
    /// Whether the last turn left offers in hand.
    is_holding: bool,
    /// Whether a script or a player has suppressed offers, and has not revived them.
    is_told_to_suppress: bool,
    /// The agents whose last offer one of those gave back, each with the work that it would have
    /// suited.
    passed_over: BTreeSet<(AgentId, WorkloadIndex)>,
}

/// Who decides what becomes of the offers.
#[derive(Clone, Copy, PartialEq)]
enum Decider {
    Policies,
    Script,
    Player,
}

#[derive(Clone, Debug)]
struct LaunchedTask {
    item: WorkItem,
    agent: AgentId,
    /// What its agent says of itself. This is kept only if the work has constraints to count it by.
    agent_info: Option<Rc<AgentInfo>>,
    /// The framework whose process it is.
    hosts: Option<SchedulerId>,
}

impl LaunchedTask {
    fn new(item: WorkItem, work: &Work, agent: AgentId, agent_info: &Rc<AgentInfo>) -> Self {
        let has_constraints = !work.constraints.is_empty();
        Self {
            item,
            agent,
            agent_info: has_constraints.then(|| Rc::clone(agent_info)),
            hosts: None,
        }
    }
}

#[derive(Clone, Debug)]
enum Timer {
    /// The offer has been held for long enough, and is to be declined.
    HoldEnds(OfferId),
    /// A job stops holding out for the agents that it prefers.
    LocalityWaitEnds,
    /// The [`ReviveThrottle`] may send its next revive.
    Revive,
    /// The script has asked to be called.
    Script(Tag),
    /// The time of the player's next decision has come.
    Decision,
}

impl Scheduler for Custom {
    type Timer = Timer;

    fn on_event(&mut self, event: SchedulerEvent, cx: &mut SchedulerContext<Timer>) {
        match event {
            SchedulerEvent::Started => {
                cx.subscribe();
                self.start_script(cx);
                self.make_timed_decisions(cx);
            }
            SchedulerEvent::Restarted => cx.subscribe(),
            SchedulerEvent::TaskAdopted { task, agent } => self.adopt(task, agent, cx),
            SchedulerEvent::Subscribed => {
                self.is_subscribed = true;
                if self.is_told_to_suppress {
                    cx.suppress();
                }
                self.leave_or_suppress_if_idle(cx);
            }
            SchedulerEvent::Disconnected => self.disconnected(cx),
            SchedulerEvent::Offers(offers) => {
                self.has_had_offers = true;
                self.receive_offers(offers, cx);
                self.leave_or_suppress_if_idle(cx);
            }
            SchedulerEvent::OfferRescinded(offer) => self.rescind(offer, cx),
            SchedulerEvent::StatusUpdate(update) => self.status_update(update, cx),
            SchedulerEvent::Reconciling => {
                // If its last REVIVE was lost, the master still has it suppressed.
                if self.spec.suppress_when_idle && self.queue.waiting() > 0 {
                    self.throttle.assume_suppressed();
                }
                self.reconsider_waiting_work(cx);
            }
            SchedulerEvent::JobSubmitted { job, is_last } => {
                self.expects_more_jobs = !is_last;
                self.submit(job, cx);
            }
            SchedulerEvent::NoMoreJobs => self.expects_more_jobs = false,
            // It has neither worker processes nor services.
            SchedulerEvent::WorkerConnected(_)
            | SchedulerEvent::WorkerGone(_)
            | SchedulerEvent::ProbeAnswered { .. }
            | SchedulerEvent::Deploy { .. }
            | SchedulerEvent::Scale { .. } => {}
        }
    }

    fn on_timer(&mut self, _id: TimerId, timer: Timer, cx: &mut SchedulerContext<Timer>) {
        match timer {
            Timer::HoldEnds(offer) => self.decline(offer, DeclineReason::HoldEnded, cx),
            Timer::LocalityWaitEnds => self.reconsider_waiting_work(cx),
            Timer::Revive => {
                let interval = self.spec.min_revive_interval;
                self.throttle.send_next_revive(interval, Timer::Revive, cx);
            }
            Timer::Script(tag) => self.script_timer_is_due(tag, cx),
            Timer::Decision => self.make_timed_decisions(cx),
        }
    }

    fn status(&self) -> SchedulerStatus<'_> {
        let oldest = self.queue.runnable().next();
        SchedulerStatus {
            waiting: self.queue.waiting(),
            wanted: self.queue.waiting(),
            barred_agents: 0,
            next_need: oldest.map(|(_, job)| &job.stage().need),
        }
    }

    fn matcher(&self, workload: WorkloadIndex, now: Time) -> Option<Box<dyn Matcher + '_>> {
        Some(Box::new(NextTask::new(self, workload, now)?))
    }

    fn jobs(&self) -> Option<&JobQueue> {
        Some(&self.queue)
    }

    fn inspect(&self) -> Vec<InspectorRow> {
        let mut rows = vec![
            InspectorRow::new("Tasks it believes live", self.tasks.len()),
            InspectorRow::new("Offers in hand", self.held_offers.len()),
        ];
        if self.given_up > 0 {
            rows.push(InspectorRow::new("Tasks given up", self.given_up));
        }
        rows
    }
}

impl Custom {
    fn new(spec: Rc<CustomSpec>, setup: &SchedulerSetup) -> Self {
        Self {
            executors: SharedExecutors::new(spec.executor_idle_timeout),
            spec,
            hosted: HostedSchedulers::new(setup),
            queue: JobQueue::default(),
            held_offers: HeldOffers::default(),
            tasks: TaskMap::default(),
            shapes: TaskShapes::default(),
            placed: BTreeMap::new(),
            next_task_number: 0,
            given_up: 0,
            is_subscribed: false,
            expects_more_jobs: setup.expects_jobs(),
            has_had_offers: false,
            throttle: ReviveThrottle::default(),
            data: DataMap::new(setup),
            script: None,
            hand: Hand::default(),
            is_holding: false,
            is_told_to_suppress: false,
            passed_over: BTreeSet::new(),
        }
    }

    fn decider(&self) -> Decider {
        if self.hand.is_playing {
            Decider::Player
        } else if self.spec.script.is_some() {
            Decider::Script
        } else {
            Decider::Policies
        }
    }

    fn rescind(&mut self, id: OfferId, cx: &mut SchedulerContext<Timer>) {
        let offer = self.held_offers.get(id).cloned();
        self.forget_offer(id, cx);
        if let Some(offer) = offer {
            self.call_script(Callback::Rescind(offer), cx);
        }
    }

    /// Counts a task that is already running as a task of the oldest waiting job of its work.
    fn adopt(
        &mut self,
        task: &TaskInfo,
        agent_info: &Rc<AgentInfo>,
        cx: &mut SchedulerContext<Timer>,
    ) {
        self.next_task_number = task.id.number + 1;
        let workload = task
            .shape
            .workload
            .expect("a custom framework has no workers");
        let Some((job_number, job)) = self.queue.oldest_runnable(workload) else {
            return;
        };
        let work = job.work().clone();
        let placed = self.placed.entry(work.name.clone()).or_default();
        placed.add(&work.constraints, agent_info);
        let item = self.queue.start(job_number, Start::InPlace, cx);
        let launched = LaunchedTask::new(item, &work, task.agent, agent_info);
        self.tasks.insert(task.id, launched);
    }

    fn disconnected(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.is_subscribed = false;
        self.throttle.reset(cx);
        for offer in self.held_offers.ids() {
            self.forget_offer(offer, cx);
        }
    }

    fn submit(&mut self, job: Job, cx: &mut SchedulerContext<Timer>) {
        let waiting_before = self.queue.waiting();
        start_locality_wait(&job.work, cx);
        self.queue.push(job.clone(), cx);
        self.call_script(Callback::Job(job), cx);
        self.queue_changed(waiting_before, cx);
    }

    fn status_update(&mut self, update: StatusUpdate, cx: &mut SchedulerContext<Timer>) {
        let callback = self.update_callback(update);
        if !update.state.is_terminal() {
            if let Some(callback) = callback {
                self.call_script(callback, cx);
            }
            return;
        }
        let Some(task) = self.tasks.remove(&update.task) else {
            return;
        };
        let work = Rc::clone(self.queue.work_of(&task.item));
        if let Some(agent_info) = &task.agent_info {
            let placed = self.placed.entry(work.name.clone()).or_default();
            placed.remove(&work.constraints, agent_info);
        }
        self.executors.task_ended(task.agent, update, cx.now());

        let waiting_before = self.queue.waiting();
        self.end_or_retry(task.item, task.hosts, update.state, cx);
        if let Some(callback) = callback {
            self.call_script(callback, cx);
        }
        if self.queue.waiting() > waiting_before {
            start_locality_wait(&work, cx);
        } else if !work.constraints.is_empty() && !self.held_offers.is_empty() {
            // With this task gone, the constraints may admit an offer that they did not before.
            self.use_offers(cx);
        }
        self.queue_changed(waiting_before, cx);
    }

    /// What the script is to be told of the update, if there is a script and it knows the task.
    fn update_callback(&self, update: StatusUpdate) -> Option<Callback> {
        self.script.as_ref()?;
        let task = self.tasks.get(&update.task)?;
        Some(Callback::Update(
            self.queue.task_of(&task.item),
            update.state,
        ))
    }

    /// `hosts` is the framework whose process the task was, which a retry launches again.
    fn end_or_retry(
        &mut self,
        item: WorkItem,
        hosts: Option<SchedulerId>,
        state: TaskState,
        cx: &mut SchedulerContext<Timer>,
    ) {
        if state == TaskState::Finished {
            self.queue.end(&item, Ending::Finished, cx);
        } else if item.attempt < self.spec.retries {
            if let Some(scheduler) = hosts {
                self.hosted.put_back(item.workload.index, scheduler);
            }
            self.queue.retry(item, cx);
        } else {
            self.given_up += 1;
            self.queue.end(&item, Ending::GivenUp, cx);
        }
    }

    /// Treats all the work that is waiting as if it had just arrived.
    fn reconsider_waiting_work(&mut self, cx: &mut SchedulerContext<Timer>) {
        if self.decider() == Decider::Policies {
            self.queue_changed(0, cx);
        }
    }

    /// Reacts to a change in the queue, which held `waiting_before` tasks. New work is tried on the
    /// offers in hand first, and only what is left of it can cause a revive.
    fn queue_changed(&mut self, waiting_before: u64, cx: &mut SchedulerContext<Timer>) {
        let has_new_work = self.queue.waiting() > waiting_before;
        if has_new_work && self.decider() == Decider::Player {
            self.tell_player_of_new_work(cx);
        } else if has_new_work && !self.held_offers.is_empty() {
            self.use_offers(cx);
        }
        if has_new_work && self.queue.waiting() > 0 {
            self.revive_for_new_work(cx);
        } else {
            self.leave_or_suppress_if_idle(cx);
        }
    }

    fn revive_for_new_work(&mut self, cx: &mut SchedulerContext<Timer>) {
        let should_revive = match self.spec.revive {
            RevivePolicy::AfterSuppress => self.throttle.is_suppressed(),
            RevivePolicy::OnNewWork => true,
            RevivePolicy::Never => false,
        };
        if self.is_subscribed && should_revive && self.decider() == Decider::Policies {
            let interval = self.spec.min_revive_interval;
            self.throttle
                .request_revives(1, interval, Timer::Revive, cx);
        }
    }

    /// Leaves if all its work is done, or suppresses if none is waiting, as its policies say.
    fn leave_or_suppress_if_idle(&mut self, cx: &mut SchedulerContext<Timer>) {
        if !self.is_subscribed {
            return;
        }
        let is_done = !self.expects_more_jobs && self.queue.is_empty();
        if self.spec.leave_when_done && is_done {
            self.disconnected(cx);
            cx.teardown();
        } else if self.spec.suppress_when_idle && self.queue.waiting() == 0 && !self.hand.is_playing
        {
            self.throttle.suppress(cx);
        }
    }
}

/// A job that holds out for preferred agents must look at the offers again when its wait is over.
fn start_locality_wait(work: &Work, cx: &mut SchedulerContext<Timer>) {
    if work.replicas == 0 && !work.prefer.is_empty() && work.locality_wait != Duration::FOREVER {
        cx.set_timer(work.locality_wait, Timer::LocalityWaitEnds);
    }
}
