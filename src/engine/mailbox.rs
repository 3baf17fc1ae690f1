//! What waits for one actor, and when the actor can next take it.

use std::collections::VecDeque;

use crate::protocol::{Envelope, Generation, Incarnation, Message, Payload, ToAgent};
use crate::units::Time;

/// One actor's queue of work, like the event queue of a libprocess `Process`. It has no priorities.
#[derive(Clone, Debug, Default)]
pub struct Mailbox {
    /// What has arrived and has not been handled, oldest first.
    pub waiting: VecDeque<Envelope>,
    /// Whether the actor's process has crashed and has not booted again. It is never set for an
    /// actor that [receives while it is down](crate::protocol::Actor::receives_while_down).
    pub is_down: bool,
    /// When the handler that ran last is done.
    pub(super) busy_until: Time,
    /// When the scenario's pause of the actor ends.
    pub(super) paused_until: Time,
    /// When the actor is to be woken. Any other alarm for it in the queue is stale.
    pub(super) alarm: Option<Time>,
    /// Rises when the process dies and when it boots, so that nothing sent before then reaches it.
    pub(super) incarnation: Incarnation,
    /// How many envelopes the actor has handled, apart from crashes and boots.
    pub(super) handled: u64,
}

impl Mailbox {
    /// When the actor can next take an envelope, which is never while it is down.
    pub fn free_at(&self) -> Time {
        if self.is_down {
            Time::NEVER
        } else {
            self.busy_until.max(self.paused_until)
        }
    }

    /// Whether one of the scenario's events has the actor paused.
    pub fn is_paused(&self, now: Time) -> bool {
        self.paused_until > now
    }

    /// Whether something that arrives at `now` is handled at once.
    pub(super) fn is_idle(&self, now: Time) -> bool {
        self.waiting.is_empty() && self.free_at() <= now
    }

    /// Whether the payload is handled at once, whatever is waiting. A signal always is. So is a
    /// probe while its agent is down, because it is the task that answers.
    pub(super) fn is_bypassed_by(&self, payload: &Payload) -> bool {
        let is_probe = matches!(
            payload,
            Payload::Message(Message::Agent(_, ToAgent::Probe(..)))
        );
        matches!(payload, Payload::Signal(..)) || (is_probe && self.is_down)
    }

    /// Whether an arriving envelope still has a receiver. A signal reaches even a process that is
    /// down, since that is how one boots.
    pub(super) fn accepts(&self, envelope: &Envelope) -> bool {
        let is_current = envelope.incarnation == self.incarnation;
        let is_reachable = !self.is_down || matches!(envelope.payload, Payload::Signal(..));
        (is_current && is_reachable) || envelope.outlives_process()
    }

    /// Drops all that belonged to the actor's process, which has crashed or booted.
    pub(super) fn begin_incarnation(&mut self) {
        self.waiting.retain(Envelope::outlives_process);
        self.busy_until = Time::ZERO;
        self.paused_until = Time::ZERO;
        self.incarnation = self.incarnation.next();
    }
}
