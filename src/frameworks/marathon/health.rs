//! Health checks and readiness checks.
//!
//! Marathon runs some health checks itself, as `HealthCheckActor` does. For the others it only hears
//! what the executor has found. Readiness follows `ReadinessBehavior`, and never kills.

use super::instances::Instance;
use super::{AppIndex, Context, Marathon, Timer};
use crate::model::{Checks, Prober};
use crate::protocol::{HealthCheck, KillReason, Probe};
use crate::units::{Duration, TaskId, Time};

/// The first check comes this long after an app is deployed, unless its interval is shorter.
const FIRST_CHECK: Duration = Duration::from_secs(5);

/// What the checks have shown of one instance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Health {
    /// Whether its latest health check was a pass.
    is_healthy: bool,
    /// Whether any has been, which ends its grace period.
    has_passed: bool,
    consecutive_failures: u64,
    /// The latest round of checks that it has answered, or has timed out in.
    last_round: u64,
    awaits_readiness: bool,
    pub has_been_ready: bool,
}

impl Health {
    /// That of an instance that has been running since before the run began.
    pub fn proven() -> Self {
        Self {
            is_healthy: true,
            has_passed: true,
            ..Self::default()
        }
    }

    /// Whether a running instance has passed all that a deployment waits for.
    pub fn is_ready(self, checks: &Checks) -> bool {
        (self.is_healthy || checks.prober().is_none()) && !self.awaits_readiness
    }
}

/// The check to put in an instance's `TaskInfo`, if it is one that its executor runs.
pub fn executor_check(checks: &Checks) -> Option<Box<HealthCheck>> {
    if checks.prober() != Some(Prober::Executor) {
        return None;
    }
    Some(Box::new(HealthCheck {
        delay: checks.delay_seconds,
        interval: checks.interval_seconds,
        grace_period: checks.grace_period_seconds,
        consecutive_failures: checks.max_consecutive_failures,
    }))
}

impl Marathon {
    /// Starts the one clock that serves all the app's instances, if Marathon runs its check.
    pub(super) fn start_health_checks(&mut self, app: AppIndex, deployed_at: Time, cx: Context) {
        let checks = &self.spec.apps[app].checks;
        if checks.prober() != Some(Prober::Marathon) {
            return;
        }
        let first = deployed_at + checks.interval_seconds.min(FIRST_CHECK);
        let timer = cx.set_timer(first - cx.now(), Timer::CheckHealth(app));
        if let Some(earlier) = self.apps[app].health_timer.replace(timer) {
            cx.cancel_timer(earlier);
        }
    }

    /// Probes each of the app's running instances, and plans the next round.
    pub(super) fn check_health(&mut self, app: AppIndex, cx: Context) {
        let probed = self.instances_of(app, Instance::is_running);
        let checks = &self.spec.apps[app].checks;
        let state = &mut self.apps[app];
        state.health_timer = Some(cx.set_timer(checks.interval_seconds, Timer::CheckHealth(app)));
        state.health_rounds += 1;
        let round = state.health_rounds;
        for &task in &probed {
            cx.probe(task, self.instances[&task].agent, Probe::Health(round));
        }
        if !probed.is_empty() {
            cx.set_timer(
                checks.timeout_seconds,
                Timer::HealthChecksTimeOut { round, probed },
            );
        }
    }

    pub(super) fn time_out_checks(&mut self, round: u64, probed: &[TaskId], cx: Context) {
        for &task in probed {
            self.health_checked(task, round, false, cx);
        }
    }

    pub(super) fn probe_answered(
        &mut self,
        task: TaskId,
        probe: Probe,
        has_passed: bool,
        cx: Context,
    ) {
        match probe {
            Probe::Health(round) => self.health_checked(task, round, has_passed, cx),
            Probe::Readiness if has_passed && self.instances.contains_key(&task) => {
                self.instance_mut(task).health.awaits_readiness = false;
                self.recount(task, cx);
            }
            Probe::Readiness => {}
        }
    }

    /// Takes the result of one check, unless that round has had its result. Follows
    /// `HealthCheckActor.handleHealthResult`.
    fn health_checked(&mut self, task: TaskId, round: u64, has_passed: bool, cx: Context) {
        let Some(instance) = self.instances.get_mut(&task) else {
            return;
        };
        if round <= instance.health.last_round || !instance.is_running() {
            return;
        }
        instance.health.last_round = round;
        if has_passed {
            instance.health.is_healthy = true;
            instance.health.has_passed = true;
            instance.health.consecutive_failures = 0;
            self.recount(task, cx);
            return;
        }

        let app = instance.app;
        let checks = &self.spec.apps[app].checks;
        let is_young = |since: Time| cx.now() - since < checks.grace_period_seconds;
        if !instance.health.has_passed && instance.running_since.is_some_and(is_young) {
            return;
        }
        // The count is compared before this failure is added, so a limit of 3 kills at the fourth.
        let limit = checks.max_consecutive_failures;
        let is_past_limit = limit > 0 && instance.health.consecutive_failures >= limit;
        instance.health.consecutive_failures += 1;
        instance.health.is_healthy = false;
        self.recount(task, cx);
        if is_past_limit {
            self.kill(task, KillReason::Unhealthy, cx);
            if self.spec.health_kills_back_off {
                self.add_delay(app, cx);
            }
        }
    }

    pub(super) fn executor_reported_health(&mut self, task: TaskId, is_healthy: bool, cx: Context) {
        self.instance_mut(task).health.is_healthy = is_healthy;
        self.recount(task, cx);
    }

    /// Begins to poll an instance that has just started, if a deployment is waiting for it.
    pub(super) fn start_readiness_checks(&mut self, task: TaskId, cx: Context) {
        let app = self.instances[&task].app;
        if self.spec.apps[app].checks.readiness_check && self.apps[app].restart.is_some() {
            self.instance_mut(task).health.awaits_readiness = true;
            self.check_readiness(task, cx);
        }
    }

    pub(super) fn check_readiness(&mut self, task: TaskId, cx: Context) {
        if let Some(instance) = self.instances.get(&task)
            && instance.health.awaits_readiness
        {
            cx.probe(task, instance.agent, Probe::Readiness);
            let interval = self.spec.apps[instance.app]
                .checks
                .readiness_interval_seconds;
            cx.set_timer(interval, Timer::CheckReadiness(task));
        }
    }
}
