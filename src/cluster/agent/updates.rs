//! Status updates, which are sent again until they are acknowledged.

use super::{AgentContext, Link};
use crate::protocol::{AgentTimer, Fact, Message, Reason, StatusUpdate, TaskState, ToMaster};
use crate::units::{Duration, TaskId};

const FIRST_RESEND: Duration = Duration::from_secs(10);
const MAX_RESEND_INTERVAL: Duration = Duration::from_secs(600);

impl AgentContext<'_, '_> {
    pub(super) fn queue_update(&mut self, task: TaskId, state: TaskState, reason: Option<Reason>) {
        let stream = self
            .agent
            .streams
            .get_or_insert_with(task, Default::default);
        stream.updates.push(StatusUpdate {
            task,
            agent: self.agent.id,
            state,
            reason,
            from_agent: true,
        });
        if stream.updates.len() == 1 {
            self.send_head(task, FIRST_RESEND, false);
        }
    }

    /// For a task that is not here, and may never have been.
    pub(super) fn report_missing(&mut self, task: TaskId, state: TaskState, reason: Reason) {
        self.effects
            .report(Fact::TaskWrittenOff(StatusUpdate::synthetic(
                task,
                self.agent.id,
                state,
                reason,
            )));
        self.queue_update(task, state, Some(reason));
    }

    pub(super) fn resend(&mut self, task: TaskId, waited: Duration) {
        self.send_head(task, (waited * 2).min(MAX_RESEND_INTERVAL), true);
    }

    pub(super) fn resend_all(&mut self, is_meant: impl Fn(&TaskId) -> bool) {
        for task in self.agent.streams.ids(is_meant) {
            self.send_head(task, FIRST_RESEND, true);
        }
    }

    pub(super) fn acknowledged(&mut self, update: StatusUpdate) {
        let Some(stream) = self
            .agent
            .streams
            .get_mut(&update.task)
            .filter(|stream| stream.updates.first() == Some(&update))
        else {
            return;
        };
        stream.updates.remove(0);
        stream.sends += 1;
        if update.state.is_terminal() {
            self.agent.streams.remove(&update.task);
        }
        self.send_head(update.task, FIRST_RESEND, false);
    }

    /// Nothing is sent while the agent has no master.
    fn send_head(&mut self, task: TaskId, resend_after: Duration, again: bool) {
        let Some(stream) = self
            .agent
            .streams
            .get_mut(&task)
            .filter(|_| self.agent.link == Link::Registered)
        else {
            return;
        };
        let (Some(&update), Some(latest)) = (stream.updates.first(), stream.updates.last()) else {
            return;
        };
        self.effects.report(Fact::UpdateSent { update, again });
        self.effects.send(Message::Master(ToMaster::Status {
            update,
            latest: latest.state,
        }));
        stream.sends += 1;
        let timer = AgentTimer::ResendUpdate {
            task,
            sends: stream.sends,
            waited: resend_after,
        };
        self.set_timer(resend_after, timer);
    }
}
