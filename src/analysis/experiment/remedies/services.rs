//! Remedies for deployments, health checks, fixed ports, volumes and maintenance.

use super::candidates::{Candidates, Whom, event_entry};
use crate::analysis::diagnose::demand::{Reason, Wait};
use crate::frameworks::{Tactic, WorkloadTactic};
use crate::model::{App, EventAction, EventKind, Workload};
use crate::protocol::Actor;
use crate::scenario::settings::EventSettings;
use crate::units::{Duration, ResourceKind, Scalar, Time};

/// An absence that leaves time to register again before a wait counts as long.
const BRIEF_ABSENCE: Duration = Duration::from_secs(60);

impl<'a> Candidates<'a> {
    fn app_of(&self, wait: &Wait) -> Option<&'a App> {
        match self.scenario.workload(wait.workload) {
            Workload::Service(app) => Some(app),
            Workload::Jobs(_) => None,
        }
    }

    /// For a deployment that has no room: lets it kill one old instance before a new one is ready,
    /// or half of them, or else makes room for one more.
    pub fn for_stuck_deployment(&mut self, wait: &Wait) {
        let Some(app) = self.app_of(wait).filter(|_| wait.search.is_some()) else {
            return;
        };
        let instances = wait.count.max(size_at(app, wait.at)) as f64;
        let all_but_one = ((instances - 1.0) / instances * 100.0).floor() / 100.0;
        for part in [all_but_one, 0.5] {
            if part < app.minimum_health_capacity() {
                let title = format!(
                    "Lower the minimum_health_capacity of {} to {part}",
                    wait.name
                );
                self.add_workload_tactic(&title, wait, &WorkloadTactic::KeepReady(part));
            }
        }
        self.add_room_for_one(wait);
    }

    /// The setting that makes a release ask for less, if it is a `deploy` event that gave the
    /// waiting app its size.
    pub fn smaller_release(&self, wait: &Wait, kind: ResourceKind, by: Scalar) -> Option<String> {
        let mut latest: Option<(Time, String)> = None;
        for event in &self.scenario.events {
            let EventAction::Deploy { app, update } = event.action else {
                continue;
            };
            let (key, size) = match kind {
                ResourceKind::CPUS => (EventSettings::CPUS, update.cpus),
                ResourceKind::MEM => (EventSettings::MEM, update.mem),
                _ => return None,
            };
            let is_own = app == wait.workload.index.index()
                && event
                    .targets
                    .contains(&Actor::Scheduler(wait.workload.scheduler));
            let at = event.schedule.at;
            let is_latest = at <= wait.at && latest.as_ref().is_none_or(|(other, _)| *other <= at);
            if let Some(size) = size.filter(|&size| is_own && is_latest && size > by) {
                latest = Some((at, key.assign_in(event_entry(event), size - by)));
            }
        }
        latest.map(|(_, assignment)| assignment)
    }

    /// For the instances of the subjects' apps that do not pass their checks.
    pub fn for_failed_checks(&mut self) {
        let mut mended = Vec::new();
        for event in &self.scenario.events {
            let is_of_subject = |actor: &Actor| {
                actor
                    .scheduler()
                    .is_some_and(|id| self.subjects.contains(&id))
            };
            if let EventAction::Deploy { update, .. } = event.action
                && !update.is_healthy
                && event.targets.iter().any(is_of_subject)
            {
                mended.push(EventSettings::HEALTHY.assign_in(event_entry(event), true));
            }
        }
        self.add("Deploy a release that passes its checks", mended);

        for scheduler in self.subjects.clone() {
            for id in self.scenario.workloads_of(scheduler) {
                let Workload::Service(app) = self.scenario.workload(id) else {
                    continue;
                };
                let start_time = app.checks.startup_time.rarely_exceeded();
                if app.checks.prober().is_some() && start_time > app.checks.grace_period_seconds {
                    let ample = start_time * 2;
                    let title = format!("Give {} a grace period of {}", app.name, ample.in_words());
                    self.add_tactic_for(&title, id, &WorkloadTactic::GracePeriod(ample));
                }
            }
        }
    }

    /// For an app that needs particular ports. Returns whether it does.
    pub fn for_fixed_ports(&mut self, wait: &Wait) -> bool {
        let Some(app) = self
            .app_of(wait)
            .filter(|app| !app.need.fixed_ports.is_empty())
        else {
            return false;
        };
        let title = format!("Let {} take any free port", wait.name);
        self.add_workload_tactic(&title, wait, &WorkloadTactic::AnyPorts);
        if wait.reason == Reason::TooFewPorts {
            self.add_ports(&app.need.fixed_ports);
        }
        true
    }

    /// No setting frees an instance from its volume, so this brings back the agents that the
    /// scenario takes away for good.
    pub fn add_return_of_agents(&mut self, wait: &Wait) {
        let mut assignments = Vec::new();
        for event in &self.scenario.events {
            let takes_agents = matches!(
                event.action,
                EventAction::Crash(_)
                    | EventAction::Partition
                    | EventAction::Drain
                    | EventAction::Maintenance { .. }
            ) && event.targets.iter().any(|actor| actor.agent().is_some());
            let has_happened = event.schedule.time_of(0).unwrap_or(Time::NEVER) <= wait.at;
            if takes_agents && has_happened && event.duration > BRIEF_ABSENCE {
                assignments.push(EventSettings::FOR.assign_in(event_entry(event), BRIEF_ABSENCE));
            }
        }
        let title = format!("Bring the agents back within {}", BRIEF_ABSENCE.in_words());
        self.add(&title, assignments);
    }

    /// A drained agent keeps its reservations, while one whose machine is taken down does not.
    pub fn add_drains_for_maintenance(&mut self) {
        let events = self.scenario.events.iter();
        let maintenance = events.filter(|event| event.kind == EventKind::Maintenance);
        let as_drain = |event| EventSettings::DO.assign_in(event_entry(event), EventKind::Drain);
        self.add(
            "Drain the agents, and do not take their machines down",
            maintenance.map(as_drain).collect(),
        );
    }

    pub fn for_launches_into_maintenance(&mut self) {
        let mut longest_notice = Duration::ZERO;
        for event in &self.scenario.events {
            if let EventAction::Maintenance { notice, .. } = event.action {
                longest_notice = longest_notice.max(notice);
            }
        }
        let title = "Refuse an agent as soon as its maintenance is scheduled";
        self.add_tactic(
            title,
            Whom::Subjects,
            Tactic::AvoidMaintenance(longest_notice),
        );
    }
}

/// The size that the app's own entry gives it at that time.
fn size_at(app: &App, time: Time) -> u64 {
    let latest = app.scalings.iter().rfind(|scaling| scaling.at <= time);
    latest.map_or(1, |scaling| scaling.instances)
}
