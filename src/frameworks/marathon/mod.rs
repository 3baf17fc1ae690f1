//! Marathon, which keeps a wanted number of instances of each app running.
//!
//! The names of Marathon's own classes in this folder are those of 1.5.15, unless a comment says
//! otherwise. [`OfferMatching::HeadOfQueue`](crate::model::OfferMatching) stands for 0.4.
//!
//! - This file has the state, the events, and the decision to revive or suppress.
//! - [`app`] keeps count of one app's instances, and [`waits`] reports those that are missing.
//! - [`apps`] keeps track of which apps are short.
//! - [`instances`] follows each instance from its launch to its end.
//! - [`matching`] decides which instances go on an offer, and [`volumes`] reserves for them.
//! - [`scaling`] changes an app's size, and [`deployment`] replaces its instances by new ones.
//! - [`health`] runs health and readiness checks.
//! - [`unreachable`](mod@unreachable) decides when an instance that is out of touch is replaced.
//! - [`launch_queue`] is the queue that Marathon 0.4 matched from.
//! - [`backoff`] and [`launch_tokens`] hold launches back.
//! - [`clocks`] has the periods of Marathon's chores.
//!
//! Marathon stores all its state, so a new process carries on where the last one died. Whatever
//! changes the number of an app's missing instances must go through
//! [`Marathon::change_missing`], which keeps the launch queue and the waits in step.

mod app;
mod apps;
mod backoff;
mod clocks;
mod deployment;
mod health;
mod instances;
mod launch_queue;
mod launch_tokens;
mod matching;
mod profile;
mod scaling;
#[cfg(test)]
mod tests;
mod unreachable;
mod volumes;
mod waits;

use std::rc::Rc;

use super::common::revive_throttle::ReviveThrottle;
use super::context::{SchedulerContext, SchedulerSetup};
use super::matcher::Matcher;
use super::scheduler::{InspectorRow, Scheduler, SchedulerEvent, SchedulerStatus};
use super::timers::TimerId;
use crate::model::{MarathonSpec, Scaling};
use crate::protocol::{ReservationId, TaskShapes};
use crate::units::{Rng, RoleId, TaskId, TaskMap, Time, WorkloadIndex};
use app::AppState;
use apps::Apps;
use instances::Instance;
use launch_queue::LaunchQueue;
use launch_tokens::LaunchTokens;

/// An app's position in the spec's list of apps, and in [`Marathon::apps`].
type AppIndex = usize;

type Context<'c, 'a, 'b> = &'c mut SchedulerContext<'a, 'b, Timer>;

/// The state of a Marathon scheduler.
#[derive(Clone, Debug)]
struct Marathon {
    spec: Rc<MarathonSpec>,
    /// The roles of the apps that have none of their own.
    default_roles: Rc<[RoleId]>,
    apps: Apps,
    /// This stays empty unless matching is from the head of the queue.
    launch_queue: LaunchQueue,
    /// The instances that have been launched, and that it has neither seen end nor forgotten.
    instances: TaskMap<TaskId, Instance>,
    shapes: TaskShapes,
    next_task_number: u64,
    next_reservation_number: u64,
    /// When the present process started, which is when its [`clocks`] did.
    started_at: Time,
    is_subscribed: bool,
    throttle: ReviveThrottle,
    launch_tokens: LaunchTokens,
    /// This draws the order in which the apps see each offer.
    matching_rng: Rng,
}

#[derive(Clone, Debug)]
enum Timer {
    /// One of the changes of size in the app's spec is due.
    Scale { app: AppIndex, instances: u64 },
    /// The app is brought back to its size, since unreachable instances have returned.
    TopUp(AppIndex),
    /// An app may launch again, so it may want offers again.
    BackoffEnds,
    /// The [`ReviveThrottle`] may send its next revive.
    Revive,
    /// The instance has been staging for longer than the launch timeout.
    LaunchOverdue(TaskId),
    /// The instance's kill has had no effect.
    KillOverdue(TaskId),
    /// The instance has been unreachable for so long that it is forgotten.
    Expunge(TaskId),
    /// The app's instances are due their next health check.
    CheckHealth(AppIndex),
    /// Those of the `probed` instances that have not answered this round's check have failed it.
    HealthChecksTimeOut { round: u64, probed: Vec<TaskId> },
    /// The instance is due its next readiness check.
    CheckReadiness(TaskId),
    /// A new reservation has not been offered back in time.
    ReservationOverdue(AppIndex, ReservationId),
}

impl Scheduler for Marathon {
    type Timer = Timer;

    /// Follows the callbacks of `MarathonScheduler`.
    fn on_event(&mut self, event: SchedulerEvent, cx: Context) {
        match event {
            SchedulerEvent::Started => {
                self.started_at = cx.now();
                self.plan_apps(cx);
                cx.subscribe();
            }
            SchedulerEvent::Restarted => {
                self.started_at = cx.now();
                cx.subscribe();
            }
            SchedulerEvent::TaskAdopted { task, agent } => self.adopt(task, agent, cx),
            SchedulerEvent::Subscribed => self.subscribed(cx),
            SchedulerEvent::Disconnected => {
                self.is_subscribed = false;
                self.throttle.reset(cx);
            }
            SchedulerEvent::Offers(offers) => self.resource_offers(&offers, cx),
            SchedulerEvent::StatusUpdate(update) => self.status_update(update, cx),
            SchedulerEvent::ProbeAnswered {
                task,
                probe,
                has_passed,
            } => {
                self.probe_answered(task, probe, has_passed, cx);
            }
            SchedulerEvent::Scale { app, instances } => self.scale(app, instances, cx),
            SchedulerEvent::Deploy { app, update } => self.deploy(app, update, cx),
            // It holds no offers, leaves reconciling to the driver, and has no workers or jobs.
            SchedulerEvent::OfferRescinded(_)
            | SchedulerEvent::Reconciling
            | SchedulerEvent::WorkerConnected(_)
            | SchedulerEvent::WorkerGone(_)
            | SchedulerEvent::JobSubmitted { .. }
            | SchedulerEvent::NoMoreJobs => {}
        }
    }

    fn on_timer(&mut self, _id: TimerId, timer: Timer, cx: Context) {
        match timer {
            Timer::Scale { app, instances } => self.scale(app, instances, cx),
            Timer::TopUp(app) => self.kill_surplus(app, cx),
            Timer::Revive => {
                let interval = self.spec.min_revive_offers_interval;
                self.throttle.send_next_revive(interval, Timer::Revive, cx);
            }
            Timer::BackoffEnds => {}
            Timer::LaunchOverdue(task) => self.launch_overdue(task, cx),
            Timer::KillOverdue(task) => self.send_kill(task, cx),
            Timer::Expunge(task) => self.forget(task, cx),
            Timer::CheckHealth(app) => self.check_health(app, cx),
            Timer::HealthChecksTimeOut { round, probed } => {
                self.time_out_checks(round, &probed, cx)
            }
            Timer::CheckReadiness(task) => self.check_readiness(task, cx),
            Timer::ReservationOverdue(app, id) => self.drop_volume_unless_confirmed(app, id),
        }
        self.update_offer_demand(cx);
    }

    fn status(&self) -> SchedulerStatus<'_> {
        let first_short = self.apps.short().first();
        SchedulerStatus {
            waiting: self.apps.missing(),
            wanted: self.apps.missing(),
            barred_agents: 0,
            next_need: first_short.map(|&app| &self.apps[app].release.need),
        }
    }

    fn matcher(&self, workload: WorkloadIndex, now: Time) -> Option<Box<dyn Matcher + '_>> {
        if self.apps[workload.index()].missing() == 0 {
            return None;
        }
        Some(Box::new(self.next_instance(workload.index(), now)))
    }

    fn are_services_whole(&self) -> bool {
        self.apps.iter().all(AppState::is_whole)
    }

    fn inspect(&self) -> Vec<InspectorRow> {
        let mut rows = Vec::new();
        for (state, app) in self.apps.iter().zip(&self.spec.apps) {
            let mut value = format!("{} of {} launched", state.counted(), state.wanted);
            if app.checks.has_any() {
                value += &format!(", {} ready", state.ready);
            }
            if let Some(restart) = &state.restart {
                value += &format!(", {} of the old release left", restart.old);
            }
            rows.push(InspectorRow {
                label: format!("App {}", app.name),
                value,
            });
        }
        rows
    }
}

impl Marathon {
    fn new(spec: Rc<MarathonSpec>, setup: &SchedulerSetup) -> Self {
        Self {
            default_roles: setup.default_roles().into(),
            apps: Apps::new(
                spec.apps
                    .iter()
                    .map(|app| AppState::new(app, setup))
                    .collect(),
            ),
            launch_queue: LaunchQueue::default(),
            instances: TaskMap::default(),
            shapes: TaskShapes::default(),
            next_task_number: 0,
            next_reservation_number: 0,
            started_at: Time::ZERO,
            is_subscribed: false,
            throttle: ReviveThrottle::default(),
            launch_tokens: LaunchTokens::new(&spec),
            matching_rng: setup.rng("matching order"),
            spec,
        }
    }

    /// Gives each app the size that it should have by now, and sets timers for its later sizes and
    /// for its first health check.
    fn plan_apps(&mut self, cx: Context) {
        let spec = self.spec.clone();
        for (app, app_spec) in spec.apps.iter().enumerate() {
            for &Scaling { at, instances } in &app_spec.scalings {
                if at <= cx.now() {
                    self.resize(app, instances, cx);
                } else {
                    cx.set_timer(at - cx.now(), Timer::Scale { app, instances });
                }
            }
            let deployed_at = app_spec.scalings[0].at.max(cx.now());
            self.start_health_checks(app, deployed_at, cx);
        }
    }

    fn subscribed(&mut self, cx: Context) {
        self.is_subscribed = true;
        // Any app that is short counts as having just begun to want offers.
        self.apps.review(|app| app.wanted_offers = false);
        self.update_offer_demand(cx);
    }

    /// Revives when an app starts to want offers, and suppresses when none wants any.
    ///
    /// Follows `ReviveOffersActor.receiveOffersWantedNotifications`. Marathon repeats a revive
    /// because a DECLINE that is still in flight can install a filter after the first one.
    fn update_offer_demand(&mut self, cx: Context) {
        if !self.is_subscribed {
            return;
        }
        let mut any_wants_offers = false;
        let mut any_has_begun_to = false;
        self.apps.review(|app| {
            let wants_offers = app.missing() > 0 && !app.backoff.is_active(cx.now());
            any_wants_offers |= wants_offers;
            any_has_begun_to |= wants_offers && !app.wanted_offers;
            app.wanted_offers = wants_offers;
        });

        let spec = &self.spec;
        if any_has_begun_to && (spec.revive_offers_for_new_apps || self.throttle.is_suppressed()) {
            let interval = spec.min_revive_offers_interval;
            self.throttle.request_revives(
                spec.revive_offers_repetitions,
                interval,
                Timer::Revive,
                cx,
            );
        } else if !any_wants_offers && spec.suppress_offers {
            self.throttle.suppress(cx);
        } else if !any_wants_offers && spec.cancel_revives {
            self.throttle.cancel_revives(cx);
        }
    }
}
