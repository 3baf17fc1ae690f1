//! A rolling restart, which replaces an app's instances by those of a new release.
//!
//! This follows `TaskReplaceActor`. Nothing here times out or rolls back, as in Marathon.

use std::collections::VecDeque;

use super::backoff::Backoff;
use super::instances::Standing;
use super::{AppIndex, Context, Marathon};
use crate::model::App;
use crate::protocol::{AppUpdate, KillReason, WorkFact};
use crate::units::{ResourceKind, TaskId};

/// A deployment that is under way.
#[derive(Clone, Debug, Default)]
pub struct Restart {
    /// How many old instances there are, including those that are being killed.
    pub old: u64,
    /// The old instances that it has yet to kill. Some may have ended by themselves.
    to_kill: VecDeque<TaskId>,
    /// The most instances, old and new, that may exist at once.
    capacity: u64,
    /// How many new instances it has allowed so far.
    pub started: u64,
    /// The most new instances that have been ready at once.
    most_ready: u64,
}

/// How a restart begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strategy {
    pub capacity: u64,
    pub kill_at_once: u64,
}

impl Strategy {
    /// Follows `TaskReplaceActor.computeRestartStrategy`, whose rounding is that of doubles.
    pub fn new(app: &App, wanted: u64, existing: u64) -> Self {
        let keep_healthy = (wanted as f64 * app.minimum_health_capacity()).ceil() as u64;
        let mut capacity = (wanted as f64 * (1.0 + app.maximum_over_capacity())) as u64;
        let mut kill_at_once = existing.saturating_sub(keep_healthy);
        // Otherwise it could neither kill nor launch.
        if keep_healthy == capacity && capacity <= existing {
            if app.is_resident() {
                kill_at_once += 1;
            } else {
                capacity += 1;
            }
        }
        Self {
            capacity,
            kill_at_once,
        }
    }
}

impl Marathon {
    /// Gives the app a new release. Any deployment that is under way gives way to this one.
    pub(super) fn deploy(&mut self, app: AppIndex, update: AppUpdate, cx: Context) {
        let workload = cx.workload(app);
        let state = &mut self.apps[app];
        state.backoff = Backoff::default();
        state.wanted_offers = false;
        state.release.is_healthy = update.is_healthy;
        for (kind, amount) in [
            (ResourceKind::CPUS, update.cpus),
            (ResourceKind::MEM, update.mem),
        ] {
            if let Some(amount) = amount {
                state.release.need.scalars.set(kind, amount);
            }
        }
        let instances = update.instances.unwrap_or(state.wanted);
        cx.report_work(WorkFact::ServiceScaled {
            workload,
            instances,
        });
        cx.report_work(WorkFact::DeploymentStarted(workload));

        self.change_missing(app, cx, |state| {
            state.wanted = instances;
            state.restart = Some(Restart::default());
        });
        for task in self.instances_of(app, |instance| instance.standing != Standing::Surplus) {
            if self.instances[&task].unreachable_since.is_some() {
                self.forget(task, cx);
            } else {
                self.set_standing(task, Standing::Old, cx);
            }
        }
        self.start_health_checks(app, cx.now(), cx);
        self.plan_restart(app, cx);
        self.update_offer_demand(cx);
    }

    /// Works out the restart's capacity, and makes the kills and launches that it allows at once.
    pub(super) fn plan_restart(&mut self, app: AppIndex, cx: Context) {
        let old = self.instances_of(app, |instance| instance.standing == Standing::Old);
        let mut to_kill = VecDeque::from(old.clone());
        to_kill.retain(|task| self.instances[task].kill_reason.is_none());

        let state = &mut self.apps[app];
        let existing = to_kill.len() as u64 + state.ready;
        let strategy = Strategy::new(&self.spec.apps[app], state.wanted, existing);
        let restart = state.restart.as_mut().expect("it is being deployed");
        restart.old = old.len() as u64;
        restart.to_kill = to_kill;
        restart.capacity = strategy.capacity;
        for _ in 0..strategy.kill_at_once {
            self.kill_next_old_instance(app, cx);
        }
        self.continue_restart(app, cx);
    }

    /// Each new instance that becomes ready takes the place of an old one, but only the first time.
    pub(super) fn new_instance_ready(&mut self, task: TaskId, cx: Context) {
        let instance = self.instance_mut(task);
        let is_first_time = !std::mem::replace(&mut instance.health.has_been_ready, true);
        let app = instance.app;
        let state = &mut self.apps[app];
        let Some(restart) = &mut state.restart else {
            return;
        };
        if state.ready > restart.most_ready {
            restart.most_ready = state.ready;
            cx.report_work(WorkFact::DeploymentProgressed {
                workload: cx.workload(app),
                ready: state.ready,
            });
        }
        if is_first_time {
            self.kill_next_old_instance(app, cx);
        }
        self.continue_restart(app, cx);
    }

    pub(super) fn old_instance_gone(&mut self, app: AppIndex, cx: Context) {
        if let Some(restart) = &mut self.apps[app].restart {
            restart.old -= 1;
            self.continue_restart(app, cx);
        }
    }

    fn kill_next_old_instance(&mut self, app: AppIndex, cx: Context) {
        while let Some(restart) = &mut self.apps[app].restart
            && let Some(task) = restart.to_kill.pop_front()
        {
            if self.instances.contains_key(&task) {
                self.kill(task, KillReason::Replaced, cx);
                return;
            }
        }
    }

    /// Lets out as many new instances as the capacity has room for, or else finishes.
    fn continue_restart(&mut self, app: AppIndex, cx: Context) {
        let is_finished = self.change_missing(app, cx, |state| {
            let restart = state.restart.as_mut().expect("it is being deployed");
            let room = restart.capacity.saturating_sub(restart.old);
            restart.started = restart.started.max(room.min(state.wanted));
            let is_finished = restart.old == 0 && state.ready >= state.wanted;
            if is_finished {
                state.restart = None;
            }
            is_finished
        });
        if is_finished {
            cx.report_work(WorkFact::DeploymentFinished(cx.workload(app)));
        }
    }
}
