//! The event queue, the mailboxes and the network between them.

mod faults;
mod mailbox;
mod metrics;
mod queue;
mod script;
mod snapshots;

use std::rc::Rc;

use faults::Faults;
use mailbox::Mailbox;
pub use metrics::MetricsReply;
use queue::{Entry, Queue};
use serde::{Deserialize, Serialize};
pub use snapshots::Snapshots;

use crate::cluster::Cluster;
use crate::model::SimConfig;
use crate::protocol::{
    Actor, AgentTimer, Crash, Effects, Envelope, Fact, LossReason, Message, Observer, Outgoing,
    Payload, Signal, Timer, ToAgent,
};
use crate::units::text::grouped;
use crate::units::{Duration, Time};

/// Even with every cost at zero, messages that cause each other must move the clock.
const MIN_COST: Duration = Duration::from_nanos(1000);
/// A mailbox this full stops the run before it has filled the tab's memory.
const MAX_WAITING: usize = 2_000_000;
const EVENTS_BETWEEN_TIDYINGS: u64 = 256;

/// What can stop a run early.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Events,
    Mailbox(Actor),
    TooMany(&'static str),
}

impl Limit {
    pub fn explain(self, config: &SimConfig) -> String {
        match self {
            Self::Events => {
                format!(
                    "it reached its limit of {} events. Raise `max_events` to go on",
                    grouped(config.max_events)
                )
            }
            Self::TooMany(what) => {
                format!(
                    "it reached the limit of {} {what} at once",
                    grouped(crate::protocol::MAX_TASKS)
                )
            }
            Self::Mailbox(actor) => format!(
                "the mailbox of `{}` reached the limit of {} messages",
                config.name_of(actor),
                grouped(MAX_WAITING)
            ),
        }
    }
}

/// A point in a run: a time, and how many of the events at exactly that time have happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    pub time: Time,
    pub events: u64,
}

impl Moment {
    pub const END: Self = Self::after(Time::NEVER);

    /// With every event at `time` done.
    pub const fn after(time: Time) -> Self {
        Self {
            time,
            events: u64::MAX,
        }
    }

    /// With none of them done.
    pub const fn before(time: Time) -> Self {
        Self { time, events: 0 }
    }

    /// The position of a run that stood here and has handled one more event, at `now`.
    #[must_use]
    pub fn after_next_event(self, now: Time) -> Self {
        let earlier = if now == self.time { self.events } else { 0 };
        Self {
            time: now,
            events: earlier + 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Handled,
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunStatus {
    Finished,
    OutOfBudget,
}

/// The whole state of a run. A clone goes on exactly as the original would.
#[derive(Clone, Debug)]
pub struct Simulation {
    config: Rc<SimConfig>,
    cluster: Cluster,
    queue: Queue,
    mailboxes: Vec<Mailbox>,
    faults: Faults,
    end: Time,
    /// Just after the last event.
    position: Moment,
    events: u64,
    stopped_by: Option<Limit>,
    outgoing: Vec<Outgoing>,
}

impl Simulation {
    pub fn new(config: Rc<SimConfig>) -> Self {
        let mut simulation = Self {
            cluster: Cluster::new(&config),
            queue: Queue::default(),
            mailboxes: config.actors().map(|_| Mailbox::default()).collect(),
            faults: Faults::default(),
            end: config.end,
            position: Moment::default(),
            events: 0,
            stopped_by: None,
            outgoing: Vec::new(),
            config,
        };
        (0..simulation.config.events.len())
            .for_each(|event| simulation.schedule_event(event, 0, Time::ZERO));
        for (at, message) in Cluster::opening_timers(&simulation.config) {
            simulation.post(message.receiver(), message, Time::ZERO, at, true);
        }
        simulation
    }

    pub fn config(&self) -> &Rc<SimConfig> {
        &self.config
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    pub fn position(&self) -> Moment {
        self.position
    }

    /// Messages handled so far.
    pub fn events(&self) -> u64 {
        self.events
    }

    pub fn stopped_by(&self) -> Option<Limit> {
        self.stopped_by
    }

    /// Handles the next message, unless that would pass `target`, the end or the event limit.
    // REMOVE: use `step_towards`
    pub fn step(&mut self, target: Moment, observer: &mut dyn Observer) -> bool {
        if self.position >= target || self.stopped_by.is_some() {
            return false;
        }
        let limit = if target.events == 0 {
            target.time - Duration::from_nanos(1)
        } else {
            target.time
        };
        while let Some((now, entry)) = self.queue.pop_until(limit.min(self.end)) {
            let next = match entry {
                Entry::Arrival(envelope) => self.arrive(envelope, now, observer),
                Entry::Alarm(actor) => self.wake(actor, now, observer),
            };
            if let Some(envelope) = next {
                self.handle(envelope, now, observer);
                return true;
            } else if self.stopped_by.is_some() {
                break;
            }
        }
        false
    }

    /// Whether it got as far as it can go towards `target` within `budget` events.
    // REMOVE: use `run_until` or `run_towards`
    pub fn run_to(&mut self, target: Moment, budget: u64, observer: &mut dyn Observer) -> bool {
        (0..budget).any(|_| !self.step(target, observer))
    }

    pub fn step_towards(&mut self, target: Moment, observer: &mut dyn Observer) -> Step {
        if self.step(target, observer) {
            Step::Handled
        } else {
            Step::Finished
        }
    }

    pub fn run_towards(
        &mut self,
        target: Moment,
        budget: u64,
        observer: &mut dyn Observer,
    ) -> RunStatus {
        if self.run_to(target, budget, observer) {
            RunStatus::Finished
        } else {
            RunStatus::OutOfBudget
        }
    }

    pub fn run_until(&mut self, target: Moment, observer: &mut dyn Observer) {
        while self.step(target, observer) {}
    }

    pub fn mailbox(&self, actor: Actor) -> &Mailbox {
        &self.mailboxes[self.config.slot(actor)]
    }

    /// What is wrong with the actor, in a word or two.
    pub fn fault_status(&self, actor: Actor, now: Time) -> Option<&'static str> {
        let ailments = [
            (self.mailbox(actor).is_down, "down"),
            (self.mailbox(actor).is_paused(now), "paused"),
            (self.faults.is_cut_off(actor, &self.config, now), "cut off"),
            (
                self.faults.slowdown(actor, &self.config, now).is_some(),
                "slowed",
            ),
        ];
        ailments
            .into_iter()
            .find_map(|(holds, word)| holds.then_some(word))
    }

    /// Messages sent and not yet handled, in no order. Timers are left out.
    pub fn undelivered(&self) -> impl Iterator<Item = &Envelope> {
        self.queue
            .messages()
            .chain(self.mailboxes.iter().flat_map(|mailbox| &mailbox.waiting))
            .filter(|envelope| !envelope.is_scheduled)
    }

    /// A rough figure for budgeting snapshots, each with its ledger.
    pub fn approximate_bytes(&self) -> usize {
        let waiting: usize = self
            .mailboxes
            .iter()
            .map(|mailbox| mailbox.waiting.len())
            .sum();
        let master = &self.cluster.master;
        700 * self.mailboxes.len()
            + 150 * (self.queue.size() + waiting + master.offers().len())
            + 700 * master.task_count()
    }

    fn mailbox_mut(&mut self, actor: Actor) -> &mut Mailbox {
        &mut self.mailboxes[self.config.slot(actor)]
    }

    fn post(
        &mut self,
        sender: Actor,
        payload: Payload,
        sent: Time,
        arrives: Time,
        is_scheduled: bool,
    ) {
        let (number, incarnation) = (
            self.queue.next_number(),
            self.mailbox(payload.receiver()).incarnation,
        );
        self.queue.push(Envelope {
            number,
            sender,
            payload,
            sent,
            arrives,
            is_scheduled,
            incarnation,
        });
    }

    /// Gives the envelope back if its receiver is to handle it at once.
    fn arrive(
        &mut self,
        envelope: Envelope,
        now: Time,
        observer: &mut dyn Observer,
    ) -> Option<Envelope> {
        let actor = envelope.payload.receiver();
        let mailbox = self.mailbox(actor);
        if let Payload::Signal(..) = envelope.payload {
            return (envelope.incarnation == mailbox.incarnation
                || envelope.payload.outlives_process())
            .then_some(envelope);
        } else if !mailbox.accepts(&envelope) {
            if let Payload::Message(message) = &envelope.payload
                && message.kind().is_some()
            {
                observer.fact(
                    now,
                    &Fact::MessageLost {
                        sender: envelope.sender,
                        message,
                        why: LossReason::ReceiverDown,
                    },
                );
            }
            return None;
        } else if let Payload::Timer(timer) = &envelope.payload
            && self.cluster.is_cancelled(timer)
        {
            return None;
        } else if mailbox.waiting.is_empty() && mailbox.free_at() <= now {
            return Some(envelope);
        }
        self.mailbox_mut(actor).waiting.push_back(envelope);
        self.set_alarm(actor, now);
        self.report_backlog(actor, now, observer);
        let (depth, master) = (self.mailbox(actor).waiting.len(), &self.config.master);
        if actor == Actor::Master
            && Some(depth as u64) == master.mailbox_limit
            && !self.mailbox(actor).is_down
        {
            let death = Signal::Crash {
                how: Crash::OutOfMemory,
                down_for: master.failover_time,
            };
            self.post(actor, Payload::Signal(actor, death), now, now, true);
        } else if depth >= MAX_WAITING {
            self.stopped_by = Some(Limit::Mailbox(actor));
        }
        None
    }

    fn wake(&mut self, actor: Actor, now: Time, observer: &mut dyn Observer) -> Option<Envelope> {
        let mailbox = self.mailbox_mut(actor);
        mailbox.alarm.take_if(|alarm| *alarm == now)?;
        if mailbox.free_at() > now {
            self.set_alarm(actor, now);
            return None;
        }
        let next = mailbox.waiting.pop_front();
        self.report_backlog(actor, now, observer);
        next
    }

    fn set_alarm(&mut self, actor: Actor, now: Time) {
        let mailbox = self.mailbox_mut(actor);
        let at = mailbox.free_at().max(now);
        if !mailbox.waiting.is_empty() && at < mailbox.alarm.unwrap_or(Time::NEVER) {
            mailbox.alarm = Some(at);
            self.queue.push_alarm(at, actor);
        }
    }

    fn report_backlog(&self, actor: Actor, now: Time, observer: &mut dyn Observer) {
        let waiting = &self.mailbox(actor).waiting;
        let oldest = waiting.front().map_or(now, |envelope| envelope.arrives);
        observer.fact(
            now,
            &Fact::Backlog {
                actor,
                depth: waiting.len(),
                oldest,
            },
        );
    }

    fn handle(&mut self, envelope: Envelope, now: Time, observer: &mut dyn Observer) {
        self.events += 1;
        self.position = Moment {
            time: now,
            events: if now == self.position.time {
                self.position.events + 1
            } else {
                1
            },
        };
        if self.events >= self.config.max_events {
            self.stopped_by = Some(Limit::Events);
        }
        observer.handling(now, &envelope);
        let payload = envelope.payload;
        let actor = payload.receiver();
        // Pings come round at a fixed period and are free, so simulating them moves nothing else.
        let is_free = matches!(
            payload,
            Payload::Message(Message::Pinger(_) | Message::Agent(_, ToAgent::Ping))
                | Payload::Timer(Timer::Pinger(_) | Timer::Agent(_, AgentTimer::PingTimeout(_)))
        );
        match payload {
            Payload::ScriptedEvent { event, occurrence } => {
                return self.apply_event(event, occurrence, now, observer);
            }
            Payload::Signal(_, Signal::Crash { .. }) => {
                self.begin_incarnation(actor, true, now, observer)
            }
            Payload::Signal(_, Signal::Boot) => self.begin_incarnation(actor, false, now, observer),
            Payload::Signal(_, Signal::Expire) | Payload::Message(_) | Payload::Timer(_) => {
                self.mailbox_mut(actor).handled += 1
            }
        }

        let mut outgoing = std::mem::take(&mut self.outgoing);
        let mut effects = Effects::new(now, &mut outgoing, observer);
        match payload {
            Payload::Message(message) => self.cluster.handle(message, &self.config, &mut effects),
            Payload::Timer(timer) => self.cluster.handle_timer(timer, &self.config, &mut effects),
            Payload::Signal(actor, signal) => {
                self.cluster
                    .signal(actor, signal, &self.config, &mut effects)
            }
            Payload::ScriptedEvent { .. } => unreachable!("it has been applied above"),
        }
        if let Some(what) = effects.too_many {
            self.stopped_by = Some(Limit::TooMany(what));
        }
        let cost = if is_free {
            Duration::ZERO
        } else {
            effects.cost.max(MIN_COST)
        };
        let done = now
            + self
                .faults
                .slowdown(actor, &self.config, now)
                .map_or(cost, |factor| cost.scaled(factor));
        for next in outgoing.drain(..) {
            match next {
                Outgoing::Timer(wait, timer) => {
                    self.post(actor, Payload::Timer(timer), done, done + wait, true)
                }
                Outgoing::Signal(wait, target, signal) => self.post(
                    actor,
                    Payload::Signal(target, signal),
                    done,
                    done + wait,
                    true,
                ),
                Outgoing::Message(message) if actor.process() == message.receiver().process() => {
                    self.post(actor, Payload::Message(message), done, done, false)
                }
                Outgoing::Message(message) => {
                    observer.fact(now, &Fact::MessageSent(&message));
                    match self.faults.carry(actor, &message, &self.config, now) {
                        Ok(delay) => self.post(
                            actor,
                            Payload::Message(message),
                            done,
                            done + self.config.costs.network_delay + delay,
                            false,
                        ),
                        Err(event) => observer.fact(
                            now,
                            &Fact::MessageLost {
                                sender: actor,
                                message: &message,
                                why: LossReason::Event(event),
                            },
                        ),
                    }
                }
            }
        }
        self.outgoing = outgoing;
        self.mailbox_mut(actor).busy_until = done;
        self.set_alarm(actor, now);
        if self.events.is_multiple_of(EVENTS_BETWEEN_TIDYINGS) {
            self.queue
                .drop_spent_timers(|timer| self.cluster.is_cancelled_for_good(timer));
        }
    }

    /// The process has died or booted, and the mailboxes of all its actors with it.
    fn begin_incarnation(
        &mut self,
        process: Actor,
        is_down: bool,
        now: Time,
        observer: &mut dyn Observer,
    ) {
        let actors: &[Actor] = if process == Actor::Master {
            &[Actor::Master, Actor::Allocator, Actor::Pinger]
        } else {
            &[process]
        };
        for &actor in actors {
            // A scheduler's next process may be started by a message, so its mailbox stays open.
            self.mailbox_mut(actor)
                .begin_incarnation(is_down && actor.scheduler().is_none());
            self.report_backlog(actor, now, observer);
        }
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
