//! The periodic check by which a framework can find out that its beliefs are wrong.
//!
//! Real frameworks each do this for themselves, if at all. Here it is one routine, which the
//! framework's [`Recovery`](crate::model::Recovery) settings turn on and off.

use super::DriverContext;
use super::updates::Belief;
use crate::frameworks::SchedulerEvent;
use crate::model::Reconciliation;
use crate::protocol::{Call, KillReason, ProcessTimer};
use crate::units::{AgentId, Duration, TaskId, Time};

impl DriverContext<'_, '_> {
    /// Sets the timer of the next check, if the framework makes any.
    pub(super) fn plan_reconciliation(&mut self, wait: Duration) {
        let recovery = &self.spec.recovery;
        if recovery.reconcile != Reconciliation::Never || recovery.repeat_kills {
            self.set_timer(wait, ProcessTimer::Reconcile(self.driver.round));
        }
        if matches!(
            recovery.reconcile,
            Reconciliation::Explicit | Reconciliation::Both
        ) {
            self.driver.next_reconciliation = self.effects.now + wait;
        }
    }

    /// When the framework will first ask about each of its tasks, at or after `earliest`.
    pub(super) fn reconciliation_after(&self, earliest: Time) -> Time {
        let interval = self.spec.recovery.reconcile_interval;
        earliest.round_up(self.driver.next_reconciliation, interval)
    }

    /// Makes one check, and plans the next.
    pub(super) fn reconcile(&mut self) {
        match self.spec.recovery.reconcile {
            Reconciliation::Never => {}
            Reconciliation::Explicit => self.reconcile_explicitly(),
            Reconciliation::Implicit => self.reconcile_implicitly(),
            Reconciliation::Both => {
                self.reconcile_explicitly();
                self.reconcile_implicitly();
            }
        }
        if !self.capabilities().times_launches_and_kills {
            self.kill_overdue_tasks();
        }
        self.notify(SchedulerEvent::Reconciling);
        self.plan_reconciliation(self.spec.recovery.reconcile_interval);
    }

    /// Asks the master about each task that the framework counts.
    fn reconcile_explicitly(&mut self) {
        let beliefs = &self.driver.beliefs;
        if !beliefs.is_empty() {
            let tasks = beliefs
                .iter()
                .map(|(task, belief)| (task, belief.agent))
                .collect();
            self.queue_call(Call::Reconcile(tasks));
        }
    }

    /// Asks the master for all the framework's tasks that it knows.
    fn reconcile_implicitly(&mut self) {
        self.queue_call(Call::Reconcile(Vec::new()));
    }

    fn kill_overdue_tasks(&mut self) {
        let overdue: Vec<(TaskId, AgentId)> = self
            .driver
            .beliefs
            .iter()
            .filter(|(_, belief)| self.is_due_a_kill(belief))
            .map(|(task, belief)| (task, belief.agent))
            .collect();
        for (task, agent) in overdue {
            // A kill that is only being repeated keeps the reason that it had.
            self.queue_kill(task, agent, KillReason::LaunchTimedOut);
        }
    }

    /// Whether the task's kill is to be repeated, or it has been staging for too long.
    fn is_due_a_kill(&self, belief: &Belief) -> bool {
        let recovery = &self.spec.recovery;
        if belief.kill_reason.is_some() {
            return recovery.repeat_kills;
        }
        belief
            .staging_since
            .is_some_and(|since| self.effects.now - since > recovery.launch_timeout)
    }
}
