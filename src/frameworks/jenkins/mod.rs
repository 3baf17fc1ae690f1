//! A Jenkins master with the Mesos plugin.
//!
//! Each Mesos task is a build agent with a few build slots. Builds do not pass through Mesos: a
//! build agent connects to Jenkins, which hands it builds directly. A build goes through these
//! steps:
//!
//! 1. It waits in Jenkins's queue. If no slot will take it, Jenkins soon asks for build agents, and
//!    the plugin queues [`requests`] for them.
//! 2. Each offer launches at most one request.
//! 3. The build agent boots and connects, and the build runs in one of its slots.
//! 4. A check once a minute kills the build agents that have been idle for too long. Only then does
//!    the framework's share fall.
//!
//! The plugin's names in this folder are those of jenkinsci/mesos-plugin 1.0.0. The switches of
//! [`JenkinsSpec`] select the behaviour of earlier releases. Nothing outlives the process.

mod next_agent;
mod profile;
mod requests;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use super::JobQueue;
use super::common::revive_throttle::ReviveThrottle;
use super::common::slots::{SlotPool, Worker};
use super::context::SchedulerContext;
use super::matcher::Matcher;
use super::scheduler::{InspectorRow, Scheduler, SchedulerEvent, SchedulerStatus};
use super::timers::TimerId;
use crate::model::JenkinsSpec;
use crate::protocol::{DeclineReason, KillReason, Offer, StatusUpdate, TaskInfo, TaskShape};
use crate::units::{AgentId, Duration, IdMap, TaskId, Time, WorkloadIndex};
use next_agent::NextBuildAgent;
use requests::RequestQueue;

/// How long the plugin refuses what is left of an offer after a launch.
const LAUNCH_FILTER: Duration = Duration::from_secs(1);

/// How often Jenkins checks whether each build agent is still needed.
const RETENTION_CHECK_PERIOD: Duration = Duration::from_secs(60);

/// How often a plugin that suppresses revives again while requests wait. It does so after each pass
/// of its offer thread, and a pass waits this long for offers.
const REVIVE_PERIOD: Duration = Duration::from_secs(30);

/// The state of a Jenkins master and its plugin.
#[derive(Clone, Debug)]
struct Jenkins {
    spec: Rc<JenkinsSpec>,
    /// Jenkins's queue of builds, and the build agents that are connected.
    builds: SlotPool,
    requests: RequestQueue,
    /// The build agents that have been launched and are not known to have ended.
    launched: IdMap<TaskId, BuildAgent>,
    /// The slots of those that have yet to connect.
    booting_slots: u64,
    next_task_number: u64,
    subscription: Subscription,
    throttle: ReviveThrottle,
    /// Whether a [`Timer::Provision`] is pending.
    is_provisioning: bool,
}

#[derive(Clone, Debug)]
struct BuildAgent {
    /// The Mesos agent that it runs on.
    host: AgentId,
    /// This falls to zero when it goes offline.
    slots: u64,
    is_being_killed: bool,
}

impl BuildAgent {
    fn new(host: AgentId, slots: u64) -> Self {
        Self {
            host,
            slots,
            is_being_killed: false,
        }
    }

    fn is_offline(&self) -> bool {
        self.slots == 0
    }
}

/// The plugin's own view of its link to the master.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Subscription {
    /// It has no driver. With on-demand registration, this is its state between bursts of builds.
    Unsubscribed,
    Subscribing,
    Subscribed {
        since: Time,
    },
}

#[derive(Clone, Debug)]
enum Timer {
    /// Jenkins asks the plugin for build agents.
    Provision,
    /// A build ends on the build agent in this task.
    BuildEnds(TaskId),
    RetentionCheck,
    /// The offer thread has waited for as long as it does for its first offers.
    FirstPassEnds,
    /// Requests may still be waiting, so the plugin revives again.
    Revive,
}

impl Scheduler for Jenkins {
    type Timer = Timer;

    /// Follows the callbacks of `JenkinsScheduler`.
    fn on_event(&mut self, event: SchedulerEvent, cx: &mut SchedulerContext<Timer>) {
        match event {
            SchedulerEvent::Started => self.start(cx),
            SchedulerEvent::TaskAdopted { task, .. } => self.adopt(task, cx),
            SchedulerEvent::Subscribed => {
                self.subscription = Subscription::Subscribed { since: cx.now() };
                self.suppress_if_idle(cx);
                if self.spec.suppress_when_idle && !self.requests.is_empty() {
                    cx.set_timer(REVIVE_PERIOD, Timer::FirstPassEnds);
                }
            }
            SchedulerEvent::Disconnected => {
                self.subscription = Subscription::Subscribing;
                self.throttle.reset(cx);
            }
            SchedulerEvent::Offers(offers) => self.process_offers(&offers, cx),
            SchedulerEvent::StatusUpdate(update) => self.status_update(update, cx),
            SchedulerEvent::WorkerConnected(task) => self.build_agent_connected(task, cx),
            SchedulerEvent::WorkerGone(task) => self.build_agent_offline(task, cx),
            SchedulerEvent::JobSubmitted { job, .. } => {
                self.builds.queue.push(job, cx);
                self.run_builds(cx);
            }
            // It stores no state, holds no offers, has no services, and never runs out of work.
            SchedulerEvent::Restarted
            | SchedulerEvent::OfferRescinded(_)
            | SchedulerEvent::Reconciling
            | SchedulerEvent::NoMoreJobs
            | SchedulerEvent::ProbeAnswered { .. }
            | SchedulerEvent::Deploy { .. }
            | SchedulerEvent::Scale { .. } => {}
        }
    }

    fn on_timer(&mut self, id: TimerId, timer: Timer, cx: &mut SchedulerContext<Timer>) {
        match timer {
            Timer::Provision => self.provision(cx),
            Timer::BuildEnds(task) => {
                self.builds.finish(task, id, cx);
                self.run_builds(cx);
            }
            Timer::RetentionCheck => {
                self.kill_unneeded_build_agents(cx);
                self.leave_if_unneeded(cx);
                cx.set_timer(RETENTION_CHECK_PERIOD, Timer::RetentionCheck);
            }
            Timer::Revive => self.revive(REVIVE_PERIOD, cx),
            Timer::FirstPassEnds => {
                let is_subscribed = matches!(self.subscription, Subscription::Subscribed { .. });
                if is_subscribed && !self.requests.is_empty() {
                    self.revive(REVIVE_PERIOD, cx);
                }
            }
        }
    }

    fn status(&self) -> SchedulerStatus<'_> {
        SchedulerStatus {
            waiting: self.builds.queue.waiting(),
            wanted: self.requests.len(),
            barred_agents: 0,
            next_need: self.requests.next_need(),
        }
    }

    fn matcher(&self, _workload: WorkloadIndex, _now: Time) -> Option<Box<dyn Matcher + '_>> {
        Some(Box::new(NextBuildAgent { jenkins: self }))
    }

    fn jobs(&self) -> Option<&JobQueue> {
        Some(&self.builds.queue)
    }

    fn inspect(&self) -> Vec<InspectorRow> {
        vec![
            InspectorRow::new("Builds running", self.builds.queue.running()),
            InspectorRow::new("Build agents wanted", self.requests.len()),
            InspectorRow::new("Build agents launched", self.launched.len()),
            InspectorRow::new("Build agents connected", self.builds.workers().len()),
        ]
    }
}

/// Subscribing, reviving and leaving.
impl Jenkins {
    fn new(spec: Rc<JenkinsSpec>) -> Self {
        Self {
            spec,
            builds: SlotPool::default(),
            requests: RequestQueue::default(),
            launched: IdMap::default(),
            booting_slots: 0,
            next_task_number: 0,
            subscription: Subscription::Unsubscribed,
            throttle: ReviveThrottle::default(),
            is_provisioning: false,
        }
    }

    fn start(&mut self, cx: &mut SchedulerContext<Timer>) {
        cx.set_timer(RETENTION_CHECK_PERIOD, Timer::RetentionCheck);
        if !self.spec.on_demand_registration {
            self.subscribe(cx);
        }
    }

    /// Counts a task that is already running as a build agent of the largest size.
    fn adopt(&mut self, task: &TaskInfo, cx: &mut SchedulerContext<Timer>) {
        self.next_task_number = task.id.number + 1;
        let build_agent = BuildAgent::new(task.agent, self.spec.max_executors);
        self.start_booting(task.id, build_agent);
        if self.subscription == Subscription::Unsubscribed {
            self.subscribe(cx);
        }
    }

    /// Follows `JenkinsScheduler.init`.
    fn subscribe(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.subscription = Subscription::Subscribing;
        self.throttle.reset(cx);
        cx.subscribe();
    }

    /// Revives, unless it last did so less than `min_interval` ago. A plugin that suppresses goes
    /// on reviving periodically until it next suppresses.
    fn revive(&mut self, min_interval: Duration, cx: &mut SchedulerContext<Timer>) {
        self.throttle
            .request_revives(1, min_interval, Timer::Revive, cx);
        if self.spec.suppress_when_idle {
            self.throttle
                .request_revives(1, REVIVE_PERIOD, Timer::Revive, cx);
        }
    }

    fn suppress_if_idle(&mut self, cx: &mut SchedulerContext<Timer>) {
        if self.spec.suppress_when_idle && self.requests.is_empty() {
            self.throttle.suppress(cx);
        }
    }

    /// With on-demand registration, tears the framework down once it has neither requests nor build
    /// agents. Follows `JenkinsScheduler.supervise`.
    fn leave_if_unneeded(&mut self, cx: &mut SchedulerContext<Timer>) {
        let Subscription::Subscribed { since } = self.subscription else {
            return;
        };
        let is_old_enough = cx.now() - since >= self.spec.minimum_life;
        let is_needed = !self.requests.is_empty() || !self.launched.is_empty();
        if self.spec.on_demand_registration && is_old_enough && !is_needed {
            self.subscription = Subscription::Unsubscribed;
            self.throttle.cancel_revives(cx);
            cx.teardown();
        }
    }
}

/// From a waiting build to a launched build agent.
impl Jenkins {
    /// Starts the builds that have a slot, and plans to ask for build agents for the rest.
    fn run_builds(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.builds.dispatch(Timer::BuildEnds, cx);
        if !self.is_provisioning && self.excess_workload() > 0 {
            self.is_provisioning = true;
            cx.set_timer(self.spec.provision_delay, Timer::Provision);
        }
    }

    /// How many waiting builds no slot will take, whether it is free, booting or only requested.
    fn excess_workload(&self) -> u64 {
        let slots = self.builds.free_slots() + self.booting_slots + self.requests.slots();
        self.builds.queue.waiting().saturating_sub(slots)
    }

    /// Requests build agents for the excess builds, and makes sure that offers will come. Follows
    /// `MesosCloud.provision` and `JenkinsScheduler.requestJenkinsSlave`.
    fn provision(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.is_provisioning = false;
        let builds = self.excess_workload();
        if builds == 0 {
            return;
        }
        self.requests.cover(builds, &self.spec);
        match self.subscription {
            Subscription::Unsubscribed => self.subscribe(cx),
            Subscription::Subscribing => {}
            Subscription::Subscribed { .. } => {
                if self.spec.revive_on_request || self.spec.suppress_when_idle {
                    self.revive(Duration::ZERO, cx);
                }
            }
        }
    }

    /// Answers every offer at once. Follows `JenkinsScheduler.processOffers`, which at
    /// mesos-1.0.0 revives after every pass that leaves a request waiting.
    fn process_offers(&mut self, offers: &[Offer], cx: &mut SchedulerContext<Timer>) {
        for offer in offers {
            match self.launch_on(offer) {
                Ok(task) => cx.accept(&[offer.id], vec![task], Some(LAUNCH_FILTER)),
                Err(reason) => cx.decline(offer.id, self.decline_filter(), reason),
            }
        }
        self.suppress_if_idle(cx);
        if self.spec.suppress_when_idle && !self.requests.is_empty() {
            self.revive(Duration::ZERO, cx);
        }
    }

    /// Only an idle plugin declines for long. Otherwise it leaves the filter to Mesos's default.
    fn decline_filter(&self) -> Option<Duration> {
        let awaits_requests =
            self.spec.idle_needs_empty_build_queue && self.builds.queue.waiting() > 0;
        if self.requests.is_empty() && !awaits_requests {
            self.spec.idle_decline
        } else {
            None
        }
    }

    /// Makes a task of the first request that fits the offer. Follows `JenkinsScheduler.matches`
    /// and `createMesosTask`.
    fn launch_on(&mut self, offer: &Offer) -> Result<TaskInfo, DeclineReason> {
        if self.requests.is_empty() {
            return Err(DeclineReason::NothingToRun);
        }
        if !self.spec.admits(&offer.agent_info.attributes) {
            return Err(DeclineReason::Constraints);
        }
        let request = self
            .requests
            .take_first_fit(&offer.resources)
            .map_err(DeclineReason::TooSmall)?;
        let mut shape = TaskShape::from_offer(offer, "build-agent".into(), request.resources);
        shape.connects_after = Some(self.spec.agent_boot);
        let task = TaskInfo::from_offer(offer, self.next_task_number, Rc::new(shape));
        self.next_task_number += 1;
        self.start_booting(task.id, BuildAgent::new(offer.agent, request.slots));
        Ok(task)
    }
}

/// The life of a build agent.
impl Jenkins {
    fn start_booting(&mut self, task: TaskId, build_agent: BuildAgent) {
        self.booting_slots += build_agent.slots;
        self.launched.insert(task, build_agent);
    }

    /// Stops counting the build agent's slots as booting, if they are. This must come just before it
    /// is connected, taken offline or forgotten.
    fn stop_booting(&mut self, task: TaskId) {
        if let Some(build_agent) = self.launched.get(&task)
            && !self.builds.workers().contains_key(&task)
        {
            self.booting_slots -= build_agent.slots;
        }
    }

    fn build_agent_connected(&mut self, task: TaskId, cx: &mut SchedulerContext<Timer>) {
        self.stop_booting(task);
        if let Some(build_agent) = self.launched.get(&task) {
            self.builds.connect(task, build_agent.slots, cx.now());
            self.run_builds(cx);
        }
    }

    fn build_agent_offline(&mut self, task: TaskId, cx: &mut SchedulerContext<Timer>) {
        self.stop_booting(task);
        if let Some(build_agent) = self.launched.get_mut(&task) {
            build_agent.slots = 0;
        }
        self.builds.disconnect(task, cx);
        self.run_builds(cx);
    }

    /// Follows `JenkinsScheduler.statusUpdate`.
    fn status_update(&mut self, update: StatusUpdate, cx: &mut SchedulerContext<Timer>) {
        if !update.state.is_terminal() {
            return;
        }
        self.stop_booting(update.task);
        if self.launched.remove(&update.task).is_some() {
            self.builds.disconnect(update.task, cx);
            self.run_builds(cx);
            self.leave_if_unneeded(cx);
        }
    }

    /// Kills the build agents that are offline or have been idle for too long. Follows
    /// `MesosRetentionStrategy.check`.
    fn kill_unneeded_build_agents(&mut self, cx: &mut SchedulerContext<Timer>) {
        let now = cx.now();
        let unneeded: Vec<TaskId> = self
            .launched
            .matching(|_, build_agent| !build_agent.is_being_killed)
            .filter(|(task, build_agent)| {
                build_agent.is_offline() || self.has_idled_too_long(**task, now)
            })
            .map(|(task, _)| *task)
            .collect();
        for task in unneeded {
            let build_agent = self.launched.get_mut(&task).expect("it was just listed");
            build_agent.is_being_killed = true;
            self.builds.stop(task);
            cx.kill(task, build_agent.host, KillReason::Idle);
        }
    }

    fn has_idled_too_long(&self, task: TaskId, now: Time) -> bool {
        let idle_since = self
            .builds
            .workers()
            .get(&task)
            .and_then(Worker::idle_since);
        idle_since.is_some_and(|since| now - since > self.spec.idle_termination)
    }
}
