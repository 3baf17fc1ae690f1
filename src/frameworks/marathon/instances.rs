//! The life of an instance from its launch to its end, and the scaling that starts and ends them.

use std::rc::Rc;

use super::app::{AppState, Missing};
use super::backoff::{Backoff, delays_next_launch};
use super::{AppIndex, Marathon, Timer};
use crate::frameworks::common::jobs::Start;
use crate::frameworks::context::SchedulerContext;
use crate::model::OfferMatching;
use crate::protocol::{AgentInfo, KillReason, StatusUpdate, TaskInfo, TaskState, WorkFact};
use crate::units::{AgentId, TaskId, Time};

/// One launched instance of an app. It is one Mesos task.
#[derive(Clone, Debug)]
pub(super) struct Instance {
    app: AppIndex,
    /// Its number within the app. See [`AppState`].
    number: u64,
    agent: AgentId,
    agent_info: Rc<AgentInfo>,
    /// Whether it is being killed because the app was scaled down. If so, it is not replaced.
    is_surplus: bool,
    /// Whether it has been reported as running.
    has_run: bool,
}

impl Marathon {
    /// Changes the size of an app. Like any change of configuration, this clears its backoff.
    pub(super) fn scale(
        &mut self,
        app: AppIndex,
        instances: u64,
        cx: &mut SchedulerContext<Timer>,
    ) {
        let state = &mut self.apps[app];
        state.backoff = Backoff::default();
        state.wanted_offers = false;
        self.resize(app, instances, cx);
        self.update_offer_demand(cx);
    }

    /// Sets how many instances the app wants, and kills those with higher numbers. This stands for
    /// `SchedulerActions.scale`.
    pub(super) fn resize(&mut self, app: AppIndex, wanted: u64, cx: &mut SchedulerContext<Timer>) {
        cx.report_work(WorkFact::ServiceScaled {
            workload: cx.workload(app),
            instances: wanted,
        });
        let no_longer_missing = self.change_missing(app, cx, |state| state.set_wanted(wanted));
        self.withdraw(app, no_longer_missing, cx);
        let surplus: Vec<TaskId> = self
            .instances
            .matching(|_, instance| {
                instance.app == app && instance.number > wanted && !instance.is_surplus
            })
            .map(|(task, _)| *task)
            .collect();
        for task in surplus {
            let instance = self.instances.get_mut(&task).expect("it was just listed");
            instance.is_surplus = true;
            cx.kill(task, instance.agent, KillReason::ScaledDown);
        }
    }

    /// Stops waiting for this many of the app's missing instances, the newest first.
    fn withdraw(&mut self, app: AppIndex, mut left: u64, cx: &mut SchedulerContext<Timer>) {
        let shortfalls = &mut self.apps[app].shortfalls;
        while left > 0
            && let Some(newest) = shortfalls.back_mut()
        {
            let count = left.min(newest.count);
            cx.report_work(WorkFact::Withdrawn {
                workload: cx.workload(app),
                count,
                queued_at: newest.since,
            });
            left -= count;
            newest.count -= count;
            if newest.count == 0 {
                shortfalls.pop_back();
            }
        }
    }

    /// Ends the wait of the instance that has been missing longest.
    fn end_oldest_wait(&mut self, app: AppIndex, start: Start, cx: &mut SchedulerContext<Timer>) {
        let shortfalls = &mut self.apps[app].shortfalls;
        let Some(oldest) = shortfalls.front_mut() else {
            return;
        };
        cx.report_work(WorkFact::Started {
            workload: cx.workload(app),
            job: None,
            queued_at: oldest.since,
            was_in_place: start == Start::InPlace,
        });
        oldest.count -= 1;
        if oldest.count == 0 {
            shortfalls.pop_front();
        }
    }

    /// Makes a change that may alter how many of the app's instances are missing, and keeps the
    /// launch queue in step with it. Instances that go missing begin to wait.
    ///
    /// It returns how many fewer are missing, and the caller must end that many waits.
    pub(super) fn change_missing(
        &mut self,
        app: AppIndex,
        cx: &mut SchedulerContext<Timer>,
        change: impl FnOnce(&mut AppState),
    ) -> u64 {
        let state = &mut self.apps[app];
        let before = state.missing();
        change(state);
        let after = state.missing();
        if after > before {
            let count = after - before;
            let since = cx.now();
            state.shortfalls.push_back(Missing { since, count });
            cx.report_work(WorkFact::Queued {
                workload: cx.workload(app),
                count,
                queued_at: since,
            });
        }
        if self.spec.matching == OfferMatching::HeadOfQueue {
            if after < before {
                self.launch_queue.remove(app, before - after);
            } else {
                self.launch_queue.push(app, after - before);
            }
        }
        before.saturating_sub(after)
    }

    /// Counts the task as the app's lowest missing instance, and gives that instance's number.
    pub(super) fn add_instance(
        &mut self,
        app: AppIndex,
        task: &TaskInfo,
        agent_info: &Rc<AgentInfo>,
        start: Start,
        cx: &mut SchedulerContext<Timer>,
    ) -> u64 {
        let number = self.apps[app].lowest_missing();
        self.change_missing(app, cx, |state| state.fill(number));
        self.end_oldest_wait(app, start, cx);
        self.apps[app]
            .placed
            .add(&self.spec.apps[app].constraints, agent_info);
        self.next_task_number = task.id.number + 1;
        let instance = Instance {
            app,
            number,
            agent: task.agent,
            agent_info: agent_info.clone(),
            is_surplus: false,
            has_run: false,
        };
        self.instances.insert(task.id, instance);
        number
    }

    /// Counts a task that is already running as an instance of its app.
    pub(super) fn adopt(
        &mut self,
        task: &TaskInfo,
        agent_info: &Rc<AgentInfo>,
        cx: &mut SchedulerContext<Timer>,
    ) {
        let app = task.workload.expect("the task belongs to an app").index();
        self.add_instance(app, task, agent_info, Start::InPlace, cx);
        let instance = self.instances.get_mut(&task.id).expect("it was just added");
        instance.has_run = true;
    }

    /// Follows `MarathonScheduler.statusUpdate`.
    pub(super) fn status_update(&mut self, update: StatusUpdate, cx: &mut SchedulerContext<Timer>) {
        if update.state == TaskState::Running {
            self.instance_running(update.task, cx.now());
        } else if update.state.is_terminal() {
            self.instance_ended(update, cx);
        }
    }

    fn instance_running(&mut self, task: TaskId, now: Time) {
        // Reconciliation reports the same state again, and must not earn the token twice.
        if let Some(instance) = self.instances.get_mut(&task)
            && !instance.has_run
        {
            instance.has_run = true;
            self.launch_tokens.give_back(now);
        }
    }

    fn instance_ended(&mut self, update: StatusUpdate, cx: &mut SchedulerContext<Timer>) {
        let Some(instance) = self.instances.remove(&update.task) else {
            return;
        };
        if !instance.is_surplus {
            self.change_missing(instance.app, cx, |state| state.vacate(instance.number));
        }
        let app = &self.spec.apps[instance.app];
        let state = &mut self.apps[instance.app];
        state.placed.remove(&app.constraints, &instance.agent_info);
        if update.state == TaskState::Finished {
            cx.report_work(WorkFact::Finished(cx.workload(instance.app)));
        }
        if delays_next_launch(update) {
            let delay = state.backoff.add_delay(app, cx.now());
            cx.set_timer(delay, Timer::BackoffEnds);
        }
        self.update_offer_demand(cx);
    }
}
