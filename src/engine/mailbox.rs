use std::collections::VecDeque;

use crate::protocol::Envelope;
use crate::units::Time;

#[derive(Clone, Debug, Default)]
pub struct Mailbox {
    pub waiting: VecDeque<Envelope>,
    pub(super) busy_until: Time,
    pub(super) paused_until: Time,
    /// When the alarm that counts is set for. Others in the queue are stale.
    pub(super) alarm: Option<Time>,
    /// Rises when the process dies and when it boots, so that nothing sent before then reaches it.
    pub(super) incarnation: u32,
    pub is_down: bool,
    pub(super) handled: u64,
}

impl Mailbox {
    /// When it can next take a message.
    pub fn free_at(&self) -> Time {
        if self.is_down {
            Time::NEVER
        } else {
            self.busy_until.max(self.paused_until)
        }
    }

    pub fn is_paused(&self, now: Time) -> bool {
        self.paused_until > now
    }

    pub(super) fn accepts(&self, envelope: &Envelope) -> bool {
        (envelope.incarnation == self.incarnation && !self.is_down)
            || envelope.payload.outlives_process()
    }

    pub(super) fn begin_incarnation(&mut self, is_down: bool) {
        self.waiting
            .retain(|envelope| envelope.payload.outlives_process());
        (self.busy_until, self.paused_until) = (Time::ZERO, Time::ZERO);
        (self.incarnation, self.is_down) = (self.incarnation + 1, is_down);
    }
}
