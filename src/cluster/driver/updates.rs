//! Status updates, and what the framework believes of its tasks because of them.
//!
//! The driver keeps these beliefs for every kind of scheduler. They are what it reconciles, and
//! they let it deal with unreachable tasks for the schedulers that have no rules of their own.

use super::DriverContext;
use crate::frameworks::{Regard, SchedulerEvent};
use crate::model::Reconciliation;
use crate::protocol::{
    Call, Fact, KillReason, Message, ProcessTimer, Reason, StatusUpdate, TaskInfo, TaskState,
    ToMaster,
};
use crate::units::{AgentId, TaskId, Time};

/// What the framework believes of a task that it counts as live. It may be wrong.
#[derive(Clone, Debug)]
pub struct Belief {
    pub agent: AgentId,
    /// Why the framework first asked for it to be killed, if it has.
    pub kill_reason: Option<KillReason>,
    /// When it was launched. This is cleared once it is reported to have started.
    pub staging_since: Option<Time>,
    /// When it will count as lost, if it has been reported unreachable.
    pub give_up_at: Option<Time>,
}

impl Belief {
    /// The belief in a task that has just been launched.
    pub fn staging(agent: AgentId, now: Time) -> Self {
        Self {
            staging_since: Some(now),
            ..Self::running(agent)
        }
    }

    pub fn running(agent: AgentId) -> Self {
        Self {
            agent,
            kill_reason: None,
            staging_since: None,
            give_up_at: None,
        }
    }
}

impl DriverContext<'_, '_> {
    /// Counts the task as live from now on.
    pub(super) fn believe_in(&mut self, task: &TaskInfo, belief: Belief) {
        self.driver.beliefs.insert(task.id, belief);
        self.effects.report(Fact::TaskRequested {
            task: task.id,
            agent: task.agent,
            workload: task.shape.workload,
        });
    }

    /// Acknowledges the update, revises the beliefs, and tells the scheduler. Follows
    /// `SchedulerProcess::statusUpdate`.
    pub(super) fn status_update(&mut self, mut update: StatusUpdate) {
        self.effects.spend(self.spec.time_per_update);
        // The acknowledgement goes out as the callback returns, ahead of any call that it has made.
        if update.from_agent {
            let acknowledge = ToMaster::Call(update.task.framework, Call::Acknowledge(update));
            self.effects.send(Message::Master(acknowledge));
        }
        self.effects.report(Fact::UpdateDelivered(update));

        if update.state == TaskState::Unreachable {
            if self.capabilities().handles_unreachable_tasks {
                self.notify(SchedulerEvent::StatusUpdate(update));
            } else {
                self.task_unreachable(update.task);
            }
            return;
        }
        if update.state == TaskState::Unknown {
            update.state = TaskState::Lost;
        }
        if update.state.is_terminal() {
            self.task_ended(update.task);
        } else {
            self.task_alive(update);
        }
        self.notify(SchedulerEvent::StatusUpdate(update));
    }

    fn task_ended(&mut self, task: TaskId) {
        self.driver.set_aside.remove(&task);
        if self.driver.beliefs.remove(&task).is_some() {
            self.effects.report(Fact::TaskReleased(task));
        }
    }

    /// A framework that reconciles also kills a live task that it does not count.
    fn task_alive(&mut self, update: StatusUpdate) {
        if let Some(belief) = self.driver.set_aside.remove(&update.task) {
            self.driver.beliefs.insert(update.task, belief);
            self.effects.report(Fact::TaskRecounted(update.task));
        }
        if let Some(belief) = self.driver.beliefs.get_mut(&update.task) {
            belief.give_up_at = None;
            if update.state != TaskState::Staging {
                belief.staging_since = None;
            }
        } else if self.spec.recovery.reconcile != Reconciliation::Never {
            self.queue_kill(update.task, update.agent, KillReason::GivenUpForLost);
        }
    }

    /// Brings the beliefs into line with what the scheduler has decided about an unreachable task.
    pub(super) fn regard_unreachable_task(&mut self, task: TaskId, regard: Regard) {
        match regard {
            Regard::AwaitUntil(earliest) => {
                let give_up_at = self.reconciliation_after(earliest);
                if let Some(belief) = self.driver.beliefs.get_mut(&task) {
                    belief.give_up_at = Some(give_up_at);
                }
            }
            Regard::SetAside => {
                if let Some(belief) = self.driver.beliefs.remove(&task) {
                    self.driver.set_aside.insert(task, belief);
                    self.effects.report(Fact::TaskReleased(task));
                }
            }
            Regard::Forget => self.task_ended(task),
        }
    }

    /// Starts the wait for the task to come back, unless that has started already.
    fn task_unreachable(&mut self, task: TaskId) {
        let Some(belief) = self.driver.beliefs.get_mut(&task) else {
            return;
        };
        if belief.give_up_at.is_some() {
            self.give_up_if_overdue(task);
            return;
        }
        let wait = self.spec.recovery.unreachable_wait;
        belief.give_up_at = Some(self.effects.now + wait);
        self.set_timer(wait, ProcessTimer::GiveUpOn(task));
    }

    /// Counts the task as lost, if it has been unreachable for as long as the framework waits.
    pub(super) fn give_up_if_overdue(&mut self, task: TaskId) {
        let Some(belief) = self.driver.beliefs.get(&task) else {
            return;
        };
        if belief.give_up_at.is_some_and(|at| at <= self.effects.now) {
            let agent = belief.agent;
            self.driver.beliefs.remove(&task);
            self.report_lost(task, agent);
        }
    }

    /// Tells the scheduler that a task is lost, once it has been taken out of the beliefs.
    pub(super) fn report_lost(&mut self, task: TaskId, agent: AgentId) {
        self.effects.report(Fact::TaskReleased(task));
        let update = StatusUpdate::synthetic(task, agent, TaskState::Lost, Reason::Reconciliation);
        self.notify(SchedulerEvent::StatusUpdate(update));
    }
}
