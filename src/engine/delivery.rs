//! The life of an envelope, from being posted to being handled.
//!
//! 1. It is posted to the [queue](super::queue), with the time at which it arrives.
//! 2. It arrives. It is dropped if its receiver has died since, or if it is a stale timer.
//! 3. If the receiver is busy, it waits in the [mailbox](super::mailbox). An alarm in the queue
//!    wakes the receiver when it is free.
//! 4. It is handled. The receiver is busy for what the handler spends, and what the handler sends
//!    is posted as of the end of that time.
//!
//! Only the last step is an event. This is the hottest code in the program, and allocates nothing
//! for each event.

use std::collections::VecDeque;
use std::mem;

use super::faults::Transit;
use super::limits::MAX_MAILBOX_DEPTH;
use super::queue::Due;
use super::{Limit, Simulation};
use crate::cluster::Cluster;
use crate::protocol::{
    Actor, Effects, Envelope, Fact, LossReason, Message, Observer, Outgoing, Payload, Signal,
};
use crate::units::{Duration, Time};

/// The least that a handler costs. Even with every cost set to zero, messages that cause each other
/// must move the clock.
const MIN_COST: Duration = Duration::from_nanos(1000);

/// How often the queue is cleared of timers that will never fire, and of spare room.
const EVENTS_BETWEEN_TIMER_SWEEPS: u64 = 256;

/// Posting.
impl Simulation {
    /// Posts something that is set at `now`, to arrive at `due`.
    pub(super) fn schedule(&mut self, sender: Actor, payload: Payload, now: Time, due: Time) {
        let receiver = payload.receiver();
        self.queue.push(Envelope {
            number: self.queue.next_number(),
            sender,
            receiver,
            payload,
            sent: now,
            arrives: due,
            is_scheduled: true,
            incarnation: self.mailbox(receiver).incarnation,
        });
    }

    /// Posts a message from a handler that began at `now` and ends at `done`. Within a process it
    /// arrives at once. Between processes it crosses the network, under the faults in force at
    /// `now`.
    fn send(
        &mut self,
        sender: Actor,
        message: Message,
        now: Time,
        done: Time,
        observer: &mut dyn Observer,
    ) {
        let mut arrives = done;
        let receiver = message.receiver();
        if sender.process() != receiver.process() {
            observer.fact(now, &Fact::MessageSent(&message));
            match self.faults.transit(sender, &message, &self.config, now) {
                Transit::Arrives { extra_delay } => {
                    arrives = done + self.config.costs.network_delay + extra_delay;
                }
                Transit::Lost { event } => {
                    report_loss(sender, &message, LossReason::Event(event), now, observer);
                    return;
                }
            }
        }
        self.queue.push(Envelope {
            number: self.queue.next_number(),
            sender,
            receiver,
            payload: Payload::Message(message),
            sent: done,
            arrives,
            is_scheduled: false,
            incarnation: self.mailbox(receiver).incarnation,
        });
    }
}

/// Arriving and waiting.
impl Simulation {
    /// Works through the queue until some actor has handled an envelope, and returns whether one
    /// has. It looks no further than `latest`.
    pub(super) fn handle_next_event(&mut self, latest: Time, observer: &mut dyn Observer) -> bool {
        let events_before = self.events;
        while self.events == events_before && self.stopped_by.is_none() {
            let Some((now, due)) = self.queue.due_by(latest) else {
                break;
            };
            match due {
                Due::Message => {
                    let message = self.queue.pop_message();
                    self.arrive(message, now, observer);
                }
                Due::Timer => {
                    let timer = self.queue.pop_timer();
                    if !self.is_stale(&timer) {
                        self.arrive(timer, now, observer);
                    }
                }
                Due::Alarm => {
                    let actor = self.queue.pop_alarm();
                    self.wake(actor, now, observer);
                }
            }
        }
        self.events > events_before
    }

    fn is_stale(&self, envelope: &Envelope) -> bool {
        // A scheduler can be started by a message while its boot is still due. The boot would then
        // cut the running process off from its timers.
        if let Payload::Signal(Actor::Scheduler(scheduler), Signal::Boot) = envelope.payload {
            return self.cluster.driver(scheduler).state().is_running();
        }
        matches!(&envelope.payload, Payload::Timer(timer) if self.cluster.is_cancelled(timer))
    }

    /// Has the receiver handle the envelope at once, if it can. Otherwise that is dropped, or waits
    /// in the mailbox.
    #[inline]
    fn arrive(&mut self, envelope: Envelope, now: Time, observer: &mut dyn Observer) {
        let mailbox = self.mailbox(envelope.receiver);
        if !mailbox.accepts(&envelope) {
            if let Payload::Message(message) = &envelope.payload
                && message.kind().is_some()
            {
                let why = LossReason::ReceiverDown;
                report_loss(envelope.sender, message, why, now, observer);
            }
        } else if mailbox.is_idle(now) || mailbox.is_bypassed_by(&envelope.payload) {
            self.handle(envelope, now, observer);
        } else {
            self.enqueue(envelope, now, observer);
        }
    }

    /// Leaves an envelope in the mailbox of a busy actor, which may be more than it can bear.
    fn enqueue(&mut self, envelope: Envelope, now: Time, observer: &mut dyn Observer) {
        let actor = envelope.receiver;
        self.mailbox_mut(actor).waiting.push_back(envelope);
        self.set_alarm(actor, now);
        self.report_backlog(actor, now, observer);

        let mailbox = self.mailbox(actor);
        let depth = mailbox.waiting.len();
        if !mailbox.is_down
            && let Some(crash) = Cluster::crash_from_backlog(actor, depth, &self.config)
        {
            self.schedule(actor, Payload::Signal(actor, crash), now, now);
        } else if depth >= MAX_MAILBOX_DEPTH {
            self.stopped_by = Some(Limit::Mailbox(actor));
        }
    }

    /// Answers an alarm. The actor handles the head of its mailbox, unless the alarm is stale, or
    /// the actor has been held up since it was set.
    fn wake(&mut self, actor: Actor, now: Time, observer: &mut dyn Observer) {
        let mailbox = self.mailbox_mut(actor);
        if mailbox.alarm != Some(now) {
            return;
        }
        mailbox.alarm = None;
        if mailbox.free_at() > now {
            self.set_alarm(actor, now);
            return;
        }
        let head = mailbox.waiting.pop_front();
        // Most agents have had to queue at some time, and their empty buffers would add up.
        if mailbox.waiting.is_empty() && actor.agent().is_some() {
            mailbox.waiting = VecDeque::new();
        }
        self.report_backlog(actor, now, observer);
        if let Some(envelope) = head {
            self.handle(envelope, now, observer);
        }
    }

    /// Makes sure that an actor with something in its mailbox is woken by the time that it is free.
    pub(super) fn set_alarm(&mut self, actor: Actor, now: Time) {
        let mailbox = self.mailbox_mut(actor);
        let due = mailbox.free_at().max(now);
        if !mailbox.waiting.is_empty() && due < mailbox.alarm.unwrap_or(Time::NEVER) {
            mailbox.alarm = Some(due);
            self.queue.push_alarm(due, actor);
        }
    }

    fn report_backlog(&self, actor: Actor, now: Time, observer: &mut dyn Observer) {
        let waiting = &self.mailbox(actor).waiting;
        let backlog = Fact::Backlog {
            actor,
            depth: waiting.len(),
            oldest: waiting.front().map_or(now, |envelope| envelope.arrives),
        };
        observer.fact(now, &backlog);
    }
}

/// Handling.
impl Simulation {
    /// Carries out one event.
    fn handle(&mut self, envelope: Envelope, now: Time, observer: &mut dyn Observer) {
        self.events += 1;
        self.position = self.position.after_next_event(now);
        if self.events >= self.config.max_events {
            self.stopped_by = Some(Limit::Events);
        }
        observer.handling(now, &envelope);

        let actor = envelope.receiver;
        match envelope.payload {
            Payload::ScriptedEvent { event, occurrence } => {
                self.apply_event(event, occurrence, now, observer);
                return;
            }
            Payload::Roll(step) => {
                self.continue_roll(step, now, observer);
                return;
            }
            Payload::Signal(_, signal @ (Signal::Crash { .. } | Signal::Boot)) => {
                self.begin_incarnation(actor, signal, now, observer);
            }
            Payload::Signal(_, Signal::Expire) | Payload::Message(_) | Payload::Timer(_) => {
                self.mailbox_mut(actor).handled += 1;
            }
        }

        let done = self.run_handler(actor, envelope.payload, envelope.arrives, now, observer);
        self.post_outgoing(actor, now, done, observer);
        self.mailbox_mut(actor).busy_until = done;
        self.set_alarm(actor, now);
        if self.events.is_multiple_of(EVENTS_BETWEEN_TIMER_SWEEPS) {
            let cluster = &self.cluster;
            self.queue
                .sweep(|timer| cluster.is_cancelled_for_good(timer));
        }
    }

    /// Has the actor handle the payload, and returns when it will be done. What it sends is left in
    /// `self.outgoing`.
    fn run_handler(
        &mut self,
        actor: Actor,
        payload: Payload,
        arrived: Time,
        now: Time,
        observer: &mut dyn Observer,
    ) -> Time {
        let is_free = payload.is_free();
        let config = &*self.config;
        let mut effects = Effects::new(now, &mut self.outgoing, observer);
        effects.arrived = arrived;
        effects.script_operations_left = config.max_script_operations - self.script_operations;
        match payload {
            Payload::Message(message) => self.cluster.handle(message, config, &mut effects),
            Payload::Timer(timer) => self.cluster.handle_timer(timer, config, &mut effects),
            Payload::Signal(_, signal) => {
                self.cluster
                    .handle_signal(actor, signal, config, &mut effects);
            }
            Payload::ScriptedEvent { .. } | Payload::Roll(_) => {
                unreachable!("the script is not part of the cluster")
            }
        }
        self.script_operations = config.max_script_operations - effects.script_operations_left;
        if let Some(halt) = effects.halt() {
            self.stopped_by = Some(Limit::Halt(halt.clone()));
        }

        let cost = if is_free {
            Duration::ZERO
        } else {
            effects.cost.max(MIN_COST)
        };
        match self.faults.slowdown(actor, config, now) {
            Some(factor) => now + cost.scaled(factor),
            None => now + cost,
        }
    }

    /// Posts all that was sent by a handler that began at `now` and ends at `done`.
    fn post_outgoing(&mut self, sender: Actor, now: Time, done: Time, observer: &mut dyn Observer) {
        if self.outgoing.is_empty() {
            return;
        }
        let mut outgoing = mem::take(&mut self.outgoing);
        for item in outgoing.drain(..) {
            match item {
                Outgoing::Message(message) => self.send(sender, message, now, done, observer),
                Outgoing::Timer(wait, timer) => {
                    let incarnation = self.mailbox(timer.owner()).incarnation;
                    self.queue.push_timer(timer, incarnation, done, done + wait);
                }
                Outgoing::Signal(wait, target, signal) => {
                    self.schedule(sender, Payload::Signal(target, signal), done, done + wait);
                }
            }
        }
        self.outgoing = outgoing;
    }

    /// Applies the crash or the boot of a process to the mailboxes of all its actors.
    fn begin_incarnation(
        &mut self,
        process: Actor,
        signal: Signal,
        now: Time,
        observer: &mut dyn Observer,
    ) {
        for &actor in process.actors_in_process() {
            let mailbox = self.mailbox_mut(actor);
            mailbox.begin_incarnation();
            mailbox.is_down = signal != Signal::Boot && !actor.receives_while_down();
            self.report_backlog(actor, now, observer);
        }
    }
}

fn report_loss(
    sender: Actor,
    message: &Message,
    why: LossReason,
    now: Time,
    observer: &mut dyn Observer,
) {
    let loss = Fact::MessageLost {
        sender,
        message,
        why,
    };
    observer.fact(now, &loss);
}
