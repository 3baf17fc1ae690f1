//! Marathon, which keeps a wanted number of instances of each app running.
//!
//! The names of Marathon's own classes in this folder are those of 1.5.0, unless a comment says
//! otherwise. [`OfferMatching::HeadOfQueue`](crate::model::OfferMatching) stands for 0.4.
//!
//! - This file has the state, the events, and the decision to revive or suppress.
//! - [`app`] keeps count of which instances of one app are missing.
//! - [`instances`] follows each instance from its launch to its end, and scales apps.
//! - [`matching`] decides which instances go on an offer.
//! - [`launch_queue`] is the queue that Marathon 0.4 matched from.
//! - [`backoff`] and [`launch_tokens`] hold launches back.
//!
//! Marathon stores all its state, so a new process carries on where the last one died. Whatever
//! changes the number of an app's missing instances must go through
//! [`Marathon::change_missing`], which keeps the launch queue in step.

mod app;
mod backoff;
mod instances;
mod launch_queue;
mod launch_tokens;
mod matching;
mod profile;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use super::common::revive_throttle::ReviveThrottle;
use super::context::{SchedulerContext, SchedulerSetup};
use super::matcher::Matcher;
use super::scheduler::{InspectorRow, Scheduler, SchedulerEvent, SchedulerStatus};
use super::timers::TimerId;
use crate::model::{MarathonSpec, Scaling};
use crate::units::{IdMap, Rng, TaskId, Time, WorkloadIndex};
use app::AppState;
use instances::Instance;
use launch_queue::LaunchQueue;
use launch_tokens::LaunchTokens;

/// An app's position in the spec's list of apps, and in [`Marathon::apps`].
type AppIndex = usize;

/// The state of a Marathon scheduler.
#[derive(Clone, Debug)]
struct Marathon {
    spec: Rc<MarathonSpec>,
    /// The state of each of the spec's apps, in the same order.
    apps: Vec<AppState>,
    /// This stays empty unless matching is from the head of the queue.
    launch_queue: LaunchQueue,
    /// The instances that have been launched and are not known to have ended.
    instances: IdMap<TaskId, Instance>,
    next_task_number: u64,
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
    /// An app may launch again, so it may want offers again.
    BackoffEnds,
    /// The [`ReviveThrottle`] may send its next revive.
    Revive,
}

impl Scheduler for Marathon {
    type Timer = Timer;

    /// Follows the callbacks of `MarathonScheduler`.
    fn on_event(&mut self, event: SchedulerEvent, cx: &mut SchedulerContext<Timer>) {
        match event {
            SchedulerEvent::Started => {
                self.plan_sizes(cx);
                cx.subscribe();
            }
            SchedulerEvent::Restarted => cx.subscribe(),
            SchedulerEvent::TaskAdopted { task, agent } => self.adopt(task, agent, cx),
            SchedulerEvent::Subscribed => self.subscribed(cx),
            SchedulerEvent::Disconnected => {
                self.is_subscribed = false;
                self.throttle.reset(cx);
            }
            SchedulerEvent::Offers(offers) => self.resource_offers(&offers, cx),
            SchedulerEvent::StatusUpdate(update) => self.status_update(update, cx),
            SchedulerEvent::Scale { app, instances } => self.scale(app, instances, cx),
            // It holds no offers, leaves reconciling to the driver, and has no workers or jobs.
            SchedulerEvent::OfferRescinded(_)
            | SchedulerEvent::Reconciling
            | SchedulerEvent::WorkerConnected(_)
            | SchedulerEvent::WorkerGone(_)
            | SchedulerEvent::JobSubmitted { .. }
            | SchedulerEvent::NoMoreJobs => {}
        }
    }

    fn on_timer(&mut self, _id: TimerId, timer: Timer, cx: &mut SchedulerContext<Timer>) {
        match timer {
            Timer::Scale { app, instances } => self.scale(app, instances, cx),
            Timer::Revive => {
                let interval = self.spec.min_revive_offers_interval;
                self.throttle.send_next_revive(interval, Timer::Revive, cx);
            }
            Timer::BackoffEnds => {}
        }
        self.update_offer_demand(cx);
    }

    fn status(&self) -> SchedulerStatus<'_> {
        let missing = self.apps.iter().map(AppState::missing).sum();
        let first_short = self.apps.iter().position(|app| app.missing() > 0);
        SchedulerStatus {
            waiting: missing,
            wanted: missing,
            barred_agents: 0,
            next_need: first_short.map(|app| &self.spec.apps[app].need),
        }
    }

    fn matcher(&self, workload: WorkloadIndex, now: Time) -> Option<Box<dyn Matcher + '_>> {
        if self.apps[workload.index()].missing() == 0 {
            return None;
        }
        Some(Box::new(self.next_instance(workload.index(), now)))
    }

    fn inspect(&self) -> Vec<InspectorRow> {
        let mut rows = Vec::new();
        for (state, app) in self.apps.iter().zip(&self.spec.apps) {
            let launched = state.wanted() - state.missing();
            rows.push(InspectorRow {
                label: format!("App {}", app.name),
                value: format!("{launched} of {} launched", state.wanted()),
            });
        }
        rows
    }
}

impl Marathon {
    fn new(spec: Rc<MarathonSpec>, setup: &SchedulerSetup) -> Self {
        Self {
            apps: spec
                .apps
                .iter()
                .map(|app| AppState::new(app, setup))
                .collect(),
            launch_queue: LaunchQueue::default(),
            instances: IdMap::default(),
            next_task_number: 0,
            is_subscribed: false,
            throttle: ReviveThrottle::default(),
            launch_tokens: LaunchTokens::new(&spec),
            matching_rng: setup.rng("matching order"),
            spec,
        }
    }

    /// Gives each app the size that it should have by now, and sets timers for its later sizes.
    fn plan_sizes(&mut self, cx: &mut SchedulerContext<Timer>) {
        let spec = self.spec.clone();
        for (app, app_spec) in spec.apps.iter().enumerate() {
            for &Scaling { at, instances } in &app_spec.scalings {
                if at <= cx.now() {
                    self.resize(app, instances, cx);
                } else {
                    cx.set_timer(at - cx.now(), Timer::Scale { app, instances });
                }
            }
        }
    }

    fn subscribed(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.is_subscribed = true;
        // Any app that is short counts as having just begun to want offers.
        for app in &mut self.apps {
            app.wanted_offers = false;
        }
        self.update_offer_demand(cx);
    }

    /// Revives when an app starts to want offers, and suppresses when none wants any.
    ///
    /// Follows `ReviveOffersActor.receiveOffersWantedNotifications`. Marathon repeats a revive
    /// because a DECLINE that is still in flight can install a filter after the first one.
    fn update_offer_demand(&mut self, cx: &mut SchedulerContext<Timer>) {
        if !self.is_subscribed {
            return;
        }
        let mut any_wants_offers = false;
        let mut any_has_begun_to = false;
        for app in &mut self.apps {
            let wants_offers = app.missing() > 0 && !app.backoff.is_active(cx.now());
            any_wants_offers |= wants_offers;
            any_has_begun_to |= wants_offers && !app.wanted_offers;
            app.wanted_offers = wants_offers;
        }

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
        } else if !any_wants_offers {
            self.throttle.cancel_revives(cx);
        }
    }
}
