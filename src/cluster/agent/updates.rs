//! Status updates, which an agent sends until they are acknowledged.
//!
//! This follows Mesos's `TaskStatusUpdateManagerProcess`, and the functions named here are its own.

use smallvec::SmallVec;

use super::{AgentContext, MasterLink};
use crate::protocol::{AgentTimer, Fact, Reason, StatusUpdate, TaskState, ToMaster};
use crate::units::{AgentId, Duration, TaskId};

/// The first wait for an acknowledgement: `STATUS_UPDATE_RETRY_INTERVAL_MIN`.
const MIN_RETRY_INTERVAL: Duration = Duration::from_secs(10);
/// The wait doubles with each retry, up to this: `STATUS_UPDATE_RETRY_INTERVAL_MAX`.
const MAX_RETRY_INTERVAL: Duration = Duration::from_secs(600);

/// The unacknowledged updates of one task: Mesos's `TaskStatusUpdateStream`.
#[derive(Clone, Debug, Default)]
pub struct UpdateStream {
    /// Oldest first. Only the first is in flight, and the rest wait for its acknowledgement.
    pub updates: SmallVec<[QueuedUpdate; 4]>,
    /// Rises with each send and each acknowledgement, which makes the last retry timer stale.
    pub version: u32,
}

/// What a [`StatusUpdate`] says besides its task and its agent, which the stream implies.
#[derive(Clone, Copy, Debug)]
pub struct QueuedUpdate {
    pub state: TaskState,
    reason: Option<Reason>,
    healthy: Option<bool>,
}

impl QueuedUpdate {
    fn in_full(self, task: TaskId, agent: AgentId) -> StatusUpdate {
        StatusUpdate {
            task,
            agent,
            state: self.state,
            reason: self.reason,
            from_agent: true,
            healthy: self.healthy,
        }
    }
}

impl UpdateStream {
    fn has_terminal_update(&self) -> bool {
        self.updates.iter().any(|update| update.state.is_terminal())
    }
}

/// Why the update at the head of a stream is sent.
#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    /// It has just become the head.
    First,
    /// It has not been acknowledged in time, or there is a new master or driver to hear it.
    Retry,
}

impl AgentContext<'_, '_> {
    /// Adds an update to a task's stream, and sends it if no other is ahead. Follows `_update`.
    pub(super) fn queue_update(&mut self, task: TaskId, state: TaskState, reason: Option<Reason>) {
        let update = QueuedUpdate {
            state,
            reason,
            healthy: None,
        };
        self.push_update(task, update);
    }

    /// Reports the result of a running task's health check.
    pub(super) fn queue_health_update(&mut self, task: TaskId, is_healthy: bool) {
        if self.agent.tasks[&task].is_orphan {
            return;
        }
        let update = QueuedUpdate {
            state: TaskState::Running,
            reason: None,
            healthy: Some(is_healthy),
        };
        self.push_update(task, update);
    }

    fn push_update(&mut self, task: TaskId, update: QueuedUpdate) {
        let stream = self.agent.update_streams.get_or_default(task);
        debug_assert!(!stream.has_terminal_update(), "{task:?} ends twice");
        stream.updates.push(update);
        if stream.updates.len() == 1 {
            self.send_first_update(task, MIN_RETRY_INTERVAL, Attempt::First);
        }
    }

    /// Reports as lost a task that is not here, and may never have been. If its real end is still
    /// waiting for an acknowledgement, that says enough.
    pub(super) fn report_missing_task(&mut self, task: TaskId, reason: Reason) {
        if self.agent.update_streams.contains_key(&task) {
            return;
        }
        let update = StatusUpdate::synthetic(task, self.agent.id, TaskState::Lost, reason);
        self.effects.report(Fact::TaskMarkedLost(update));
        self.queue_update(task, TaskState::Lost, Some(reason));
    }

    /// Sends an update again, and waits twice as long as before. Follows `timeout`.
    pub(super) fn update_timed_out(&mut self, task: TaskId, waited: Duration) {
        let interval = (waited * 2).min(MAX_RETRY_INTERVAL);
        self.send_first_update(task, interval, Attempt::Retry);
    }

    /// Sends the first update of each chosen task at once, and starts its backoff afresh. Follows
    /// `resume`.
    pub(super) fn resend_updates(&mut self, is_chosen: impl Fn(&TaskId) -> bool) {
        for task in self.agent.update_streams.ids(is_chosen) {
            self.send_first_update(task, MIN_RETRY_INTERVAL, Attempt::Retry);
        }
    }

    /// Drops an acknowledged update, and sends the task's next. An acknowledgement of anything but
    /// the update in flight is ignored. Follows `acknowledgement`.
    pub(super) fn acknowledged(&mut self, update: StatusUpdate) {
        let Some(stream) = self.agent.update_streams.get_mut(&update.task) else {
            return;
        };
        let in_flight = stream.updates.first();
        if in_flight.is_none_or(|own| own.in_full(update.task, self.agent.id) != update) {
            return;
        }
        stream.updates.remove(0);
        stream.version += 1;
        if update.state.is_terminal() {
            self.agent.update_streams.remove(&update.task);
        } else {
            self.send_first_update(update.task, MIN_RETRY_INTERVAL, Attempt::First);
        }
    }

    /// Sends the update at the head of a task's stream, if there is one, and sets a timer to retry.
    /// Nothing is sent while the agent is not registered. Follows `forward`.
    fn send_first_update(&mut self, task: TaskId, retry_after: Duration, attempt: Attempt) {
        if self.agent.link != MasterLink::Registered {
            return;
        }
        let Some(stream) = self.agent.update_streams.get_mut(&task) else {
            return;
        };
        let Some(first) = stream.updates.first() else {
            return;
        };
        let update = first.in_full(task, self.agent.id);
        let latest = stream.updates.last().unwrap_or(first).state;
        stream.version += 1;
        let timer = AgentTimer::ResendUpdate {
            task,
            version: stream.version,
            waited: retry_after,
        };
        self.effects.report(Fact::UpdateSent {
            update,
            is_retry: attempt == Attempt::Retry,
        });
        self.send_to_master(ToMaster::StatusUpdate { update, latest });
        self.set_timer(retry_after, timer);
    }
}
