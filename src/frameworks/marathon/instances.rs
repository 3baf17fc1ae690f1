//! The life of an instance from its launch to its end.

use std::mem;
use std::rc::Rc;

use super::clocks::{KILL_RETRY, OVERDUE};
use super::health::Health;
use super::{AppIndex, Context, Marathon, Timer};
use crate::frameworks::common::jobs::Start;
use crate::frameworks::context::Regard;
use crate::frameworks::timers::TimerId;
use crate::protocol::{AgentInfo, KillReason, StatusUpdate, TaskInfo, TaskState, WorkFact};
use crate::units::{AgentId, Duration, TaskId, Time};

/// The default of `--kill_retry_timeout`: a kill is repeated once it is this old.
const KILL_RETRY_TIMEOUT: Duration = Duration::from_secs(30);

/// One launched instance of an app. It is one Mesos task, even if it is a pod.
#[derive(Clone, Debug)]
pub(super) struct Instance {
    pub app: AppIndex,
    pub standing: Standing,
    pub agent: AgentId,
    pub agent_info: Rc<AgentInfo>,
    /// When it was first reported as running, if it has been.
    pub running_since: Option<Time>,
    /// When it was reported unreachable, if it has not been heard of since.
    pub unreachable_since: Option<Time>,
    pub health: Health,
    /// Why Marathon is killing it, if it is.
    pub kill_reason: Option<KillReason>,
    /// The timer for its overdue launch, its overdue kill or its expunging, whichever is to come.
    pub timer: Option<TimerId>,
    /// Whether it is among its app's `ready`, `serving` and `placed` instances.
    counts_as_ready: bool,
    counts_as_serving: bool,
    counts_as_placed: bool,
}

/// What an instance is to its app.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    /// It is one of those that the app wants, under this number.
    Counted(u64),
    /// It is of an earlier release, and a deployment is to replace it.
    Old,
    /// It is being killed because the app was scaled down.
    Surplus,
    /// It has been unreachable for so long that another takes its place.
    Inactive,
}

impl Instance {
    pub fn is_counted(&self) -> bool {
        matches!(self.standing, Standing::Counted(_))
    }

    /// Whether Marathon believes that it is running, and can be reached.
    pub fn is_running(&self) -> bool {
        self.running_since.is_some() && self.unreachable_since.is_none()
    }

    pub fn cancel_timer(&mut self, cx: Context) {
        if let Some(timer) = self.timer.take() {
            cx.cancel_timer(timer);
        }
    }
}

impl Marathon {
    pub(super) fn instance_mut(&mut self, task: TaskId) -> &mut Instance {
        self.instances
            .get_mut(&task)
            .expect("the instance is known")
    }

    /// The app's instances that pass the test, oldest first.
    pub(super) fn instances_of(
        &self,
        app: AppIndex,
        test: impl Fn(&Instance) -> bool,
    ) -> Vec<TaskId> {
        self.apps[app].tasks.ids(|task| test(&self.instances[task]))
    }

    /// Counts the task as one of the app's missing instances, and gives that instance's number.
    pub(super) fn add_instance(
        &mut self,
        app: AppIndex,
        task: &TaskInfo,
        agent_info: &Rc<AgentInfo>,
        start: Start,
        cx: Context,
    ) -> u64 {
        let number = self.fill_missing(app, start, cx);
        self.next_task_number = task.id.number + 1;
        let mut instance = Instance {
            app,
            standing: Standing::Counted(number),
            agent: task.agent,
            agent_info: agent_info.clone(),
            running_since: None,
            unreachable_since: None,
            health: Health::default(),
            kill_reason: None,
            timer: None,
            counts_as_ready: false,
            counts_as_serving: false,
            counts_as_placed: false,
        };
        if start == Start::InPlace {
            instance.running_since = Some(cx.now());
            instance.health = Health::proven();
        } else {
            let overdue_at = cx.now() + self.spec.launch_timeout;
            instance.timer =
                Some(self.at_tick(OVERDUE, overdue_at, Timer::LaunchOverdue(task.id), cx));
        }
        self.instances.insert(task.id, instance);
        self.apps[app].tasks.insert(task.id, ());
        self.recount(task.id, cx);
        number
    }

    /// Counts a task that is already running as an instance of its app.
    pub(super) fn adopt(&mut self, task: &TaskInfo, agent_info: &Rc<AgentInfo>, cx: Context) {
        let workload = task.shape.workload.expect("the task belongs to an app");
        let app = workload.index();
        self.add_instance(app, task, agent_info, Start::InPlace, cx);
        // It was once a launch too, and has used up the stream of one.
        self.apps[app].next_launch_rng();
    }

    /// Changes what an instance is to its app. One that stops being counted goes missing.
    pub(super) fn set_standing(&mut self, task: TaskId, standing: Standing, cx: Context) {
        let instance = self.instance_mut(task);
        let app = instance.app;
        if let Standing::Counted(number) = mem::replace(&mut instance.standing, standing) {
            self.change_missing(app, cx, |state| state.uncount(number));
        }
        self.recount(task, cx);
    }

    /// Brings the app's counts of ready and placed instances up to date, after a change to this one.
    pub(super) fn recount(&mut self, task: TaskId, cx: Context) {
        let instance = self
            .instances
            .get_mut(&task)
            .expect("the instance is known");
        let app = instance.app;
        let spec = &self.spec.apps[app];
        let state = &mut self.apps[app];

        let is_current = instance.is_counted() || instance.standing == Standing::Surplus;
        let is_placed = is_current && instance.unreachable_since.is_none() && !spec.is_resident();
        if mem::replace(&mut instance.counts_as_placed, is_placed) != is_placed {
            if is_placed {
                state.placed.add(&spec.constraints, &instance.agent_info);
            } else {
                state.placed.remove(&spec.constraints, &instance.agent_info);
            }
        }

        let passes_checks = instance.is_running() && instance.health.is_ready(&spec.checks);
        let is_serving =
            passes_checks && (instance.is_counted() || instance.standing == Standing::Old);
        let was_serving = mem::replace(&mut instance.counts_as_serving, is_serving);
        state.serving = state.serving + u64::from(is_serving) - u64::from(was_serving);
        if is_serving != was_serving && spec.checks.has_any() {
            cx.report_work(WorkFact::HealthChanged {
                workload: cx.workload(app),
                healthy: state.serving,
            });
        }

        let is_ready = passes_checks && instance.is_counted();
        if mem::replace(&mut instance.counts_as_ready, is_ready) == is_ready {
            return;
        }
        if is_ready {
            state.ready += 1;
            self.new_instance_ready(task, cx);
        } else {
            state.ready -= 1;
        }
    }

    /// Follows `MarathonScheduler.statusUpdate`.
    pub(super) fn status_update(&mut self, update: StatusUpdate, cx: Context) {
        let Some(instance) = self.instances.get(&update.task) else {
            return;
        };
        if update.state.is_terminal() {
            self.instance_ended(update, cx);
        } else if update.state == TaskState::Unreachable {
            self.instance_unreachable(update.task, cx);
        } else {
            if instance.unreachable_since.is_some() {
                self.instance_returned(update.task, cx);
            }
            if update.state == TaskState::Running {
                self.instance_running(update.task, cx);
            }
            if let Some(is_healthy) = update.healthy {
                self.executor_reported_health(update.task, is_healthy, cx);
            }
        }
    }

    fn instance_running(&mut self, task: TaskId, cx: Context) {
        let instance = self.instance_mut(task);
        // Reconciliation reports the same state again, and must not earn the token twice.
        if instance.running_since.is_some() {
            return;
        }
        instance.running_since = Some(cx.now());
        if instance.kill_reason.is_none() {
            instance.cancel_timer(cx);
        }
        let app = instance.app;
        self.launch_tokens.give_back(cx.now());
        self.advance_delay(app, cx);
        self.start_readiness_checks(task, cx);
        self.recount(task, cx);
    }

    fn instance_ended(&mut self, update: StatusUpdate, cx: Context) {
        let Instance { app, standing, .. } = self.instances[&update.task];
        if update.state == TaskState::Finished {
            cx.report_work(WorkFact::Finished(cx.workload(app)));
        }
        // Each release has a delay of its own, and nothing of an old one is launched again.
        if !matches!(standing, Standing::Old | Standing::Inactive) {
            self.back_off_after(app, update, cx);
        }
        self.remove_instance(update.task, cx);
        self.update_offer_demand(cx);
    }

    /// Forgets an instance that is out of touch. If it returns, it is killed as unknown.
    pub(super) fn forget(&mut self, task: TaskId, cx: Context) {
        cx.regard(task, Regard::Forget);
        self.remove_instance(task, cx);
    }

    fn remove_instance(&mut self, task: TaskId, cx: Context) {
        let Instance { app, standing, .. } = self.instances[&task];
        self.set_standing(task, Standing::Inactive, cx);
        self.instance_mut(task).cancel_timer(cx);
        self.instances.remove(&task);
        self.apps[app].tasks.remove(&task);
        self.apps[app].release_volume_of(task);
        if standing == Standing::Old {
            self.old_instance_gone(app, cx);
        }
    }

    /// Follows `OverdueTasksActor.killOverdueInstances`.
    pub(super) fn launch_overdue(&mut self, task: TaskId, cx: Context) {
        if self.instances[&task].unreachable_since.is_none() {
            self.kill(task, KillReason::LaunchTimedOut, cx);
        }
    }

    /// Kills an instance, unless that has been asked for already. One that is unreachable is only
    /// forgotten. Follows `KillServiceActor.processKill`.
    pub(super) fn kill(&mut self, task: TaskId, reason: KillReason, cx: Context) {
        let instance = self.instance_mut(task);
        if instance.unreachable_since.is_some() {
            self.forget(task, cx);
        } else if instance.kill_reason.is_none() {
            instance.kill_reason = Some(reason);
            instance.cancel_timer(cx);
            self.send_kill(task, cx);
        }
    }

    /// Sends the KILL for an instance that is being killed, and plans to send it again.
    pub(super) fn send_kill(&mut self, task: TaskId, cx: Context) {
        let instance = &self.instances[&task];
        let reason = instance.kill_reason.expect("it is being killed");
        cx.kill(task, instance.agent, reason);
        if self.spec.repeat_kills {
            let due = cx.now() + KILL_RETRY_TIMEOUT;
            let timer = self.at_tick(KILL_RETRY, due, Timer::KillOverdue(task), cx);
            self.instance_mut(task).timer = Some(timer);
        }
    }
}
