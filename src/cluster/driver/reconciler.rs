//! What a scheduler believes of its tasks, and how it can find out that it is wrong.

use super::DriverContext;
use crate::model::Reconciling;
use crate::protocol::{Call, Fact, KillReason, ProcessTimer, Reason, StatusUpdate, TaskState};
use crate::units::{AgentId, Duration, TaskId, Time};

#[derive(Clone, Debug)]
pub struct Belief {
    pub agent: AgentId,
    pub kill_reason: Option<KillReason>,
    /// When it will count as lost, if it has been reported unreachable.
    deadline: Option<Time>,
    /// Until it is reported to have started.
    staging_since: Option<Time>,
}

impl Belief {
    pub fn running_on(agent: AgentId) -> Self {
        Self {
            staging_since: None,
            ..Self::on(agent, Time::ZERO)
        }
    }

    pub fn on(agent: AgentId, now: Time) -> Self {
        Self {
            agent,
            staging_since: Some(now),
            kill_reason: None,
            deadline: None,
        }
    }
}

impl DriverContext<'_, '_> {
    pub(super) fn plan_reconciliation(&mut self, wait: Duration) {
        if self.spec.recovery.reconcile != Reconciling::Never || self.spec.recovery.repeat_kills {
            self.set_timer(wait, ProcessTimer::Reconcile(self.driver.round));
        }
    }

    pub(super) fn reconcile(&mut self) {
        let (recovery, beliefs) = (&self.spec.recovery, &self.driver.beliefs);
        let mut calls = Vec::new();
        if matches!(
            recovery.reconcile,
            Reconciling::Explicit | Reconciling::Both
        ) && !beliefs.is_empty()
        {
            calls.push(Call::Reconcile(
                beliefs
                    .iter()
                    .map(|(task, belief)| (*task, belief.agent))
                    .collect(),
            ));
        }
        if matches!(
            recovery.reconcile,
            Reconciling::Implicit | Reconciling::Both
        ) {
            calls.push(Call::Reconcile(Vec::new()));
        }
        let is_stuck = |belief: &Belief| {
            belief
                .staging_since
                .is_some_and(|since| self.effects.now - since > recovery.launch_timeout)
        };
        let unkilled = beliefs.matching(|_, belief| {
            if belief.kill_reason.is_some() {
                recovery.repeat_kills
            } else {
                is_stuck(belief)
            }
        });
        let unkilled: Vec<_> = unkilled
            .map(|(task, belief)| (*task, belief.agent))
            .collect();
        calls.into_iter().for_each(|call| self.queue_call(call));
        for (task, agent) in unkilled {
            self.queue_kill(task, agent, KillReason::LaunchTimedOut);
        }
        self.callback(|scheduler, cx| scheduler.reconciling(cx));
        self.plan_reconciliation(recovery.reconcile_interval);
    }

    /// Gives the update as the scheduler is to see it, if it need see it.
    pub(super) fn revise_belief(&mut self, mut update: StatusUpdate) -> Option<StatusUpdate> {
        let (task, wait) = (update.task, self.spec.recovery.unreachable_wait);
        if update.state == TaskState::Unknown {
            update.state = TaskState::Lost;
        }
        match (self.driver.beliefs.get_mut(&task), update.state) {
            (Some(_), state) if state.is_terminal() => {
                self.driver.beliefs.remove(&task);
                self.effects.report(Fact::TaskReleased(task));
            }
            (Some(belief @ Belief { deadline: None, .. }), TaskState::Unreachable) => {
                belief.deadline = Some(self.effects.now + wait);
                self.set_timer(wait, ProcessTimer::GiveUpOn(task));
            }
            (_, TaskState::Unreachable) => self.give_up_on(task),
            (Some(belief), state) => {
                (belief.deadline, belief.staging_since) = (
                    None,
                    belief.staging_since.filter(|_| state == TaskState::Staging),
                )
            }
            (None, state)
                if !state.is_terminal() && self.spec.recovery.reconcile != Reconciling::Never =>
            {
                self.queue_kill(task, update.agent, KillReason::GivenUpForLost);
            }
            (None, _) => {}
        }
        (update.state != TaskState::Unreachable).then_some(update)
    }

    pub(super) fn give_up_on(&mut self, task: TaskId) {
        let is_due = |belief: &&Belief| {
            belief
                .deadline
                .is_some_and(|deadline| deadline <= self.effects.now)
        };
        if let Some(agent) = self
            .driver
            .beliefs
            .get(&task)
            .filter(is_due)
            .map(|belief| belief.agent)
        {
            self.driver.beliefs.remove(&task);
            self.count_as_lost(task, agent);
        }
    }

    pub(super) fn count_as_lost(&mut self, task: TaskId, agent: AgentId) {
        self.effects.report(Fact::TaskReleased(task));
        let update = StatusUpdate::synthetic(task, agent, TaskState::Lost, Reason::Reconciliation);
        self.callback(|scheduler, cx| scheduler.status(update, cx));
    }
}
