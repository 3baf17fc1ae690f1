//! The health checks that executors run, and the answers that tasks give to a scheduler's probes.
//!
//! A task fails every check until its start-up time has passed, and passes every one after.

use super::{AgentContext, MasterLink};
use crate::protocol::{AgentTimer, ExecutorEndReason, Fact, KillReason, Probe, ToDriver};
use crate::units::{Duration, TaskId};

impl AgentContext<'_, '_> {
    /// For how long the task has been running, if it is.
    fn uptime(&self, id: TaskId) -> Option<Duration> {
        let since = self.agent.tasks.get(&id)?.running_since?;
        Some(self.effects.now - since)
    }

    fn passes_checks(&self, id: TaskId) -> bool {
        let uptime = self.uptime(id);
        uptime.is_some_and(|uptime| uptime >= self.agent.tasks[&id].info.startup_time)
    }

    /// Answers for a task. If it is gone its host refuses the connection, unless that is down too.
    pub(super) fn answer_probe(&mut self, task: TaskId, probe: Probe) {
        if self.agent.link == MasterLink::NoMaster && self.uptime(task).is_none() {
            return;
        }
        let answer = ToDriver::ProbeAnswered {
            task,
            probe,
            has_passed: self.passes_checks(task),
        };
        self.send_to_driver(task.framework.scheduler, answer);
    }

    /// Makes one check, after `failures` that counted. Only the first pass is reported, so none
    /// follows it here. Follows `HealthCheckerProcess` in `health_checker.cpp` at 1.9.0.
    pub(super) fn check_health(&mut self, task: TaskId, mut failures: u64) {
        if self.passes_checks(task) {
            self.queue_health_update(task, true);
            return;
        }
        let check = self.agent.tasks[&task].info.shape.health_check.as_deref();
        let check = *check.expect("only a task with a check has this timer");
        if self.uptime(task) > Some(check.grace_period) {
            failures += 1;
            self.queue_health_update(task, false);
            if failures == check.consecutive_failures {
                let reason = KillReason::Unhealthy;
                self.effects.report(Fact::KillRequested { task, reason });
                self.kill_task(task, ExecutorEndReason::Killed);
                return;
            }
        }
        self.set_timer(check.interval, AgentTimer::HealthCheck { task, failures });
    }
}
