//! The discrete-event engine: the clock, the event queue, the mailboxes and the network.
//!
//! Read [`Simulation`] first, and then [`delivery`], which follows one envelope from being posted
//! to being handled. The other files each have one job:
//!
//! | File | Job |
//! |---|---|
//! | [`queue`], [`heap`], [`mailbox`] | What is due when, and what waits for each actor |
//! | [`script`], [`faults`] | The scenario's events, and the faults that they leave in force |
//! | [`roll`] | The operator who drains agents a batch at a time |
//! | [`moment`], [`limits`] | Points in a run, and what stops one early |
//! | [`snapshots`] | Copies of a run from which any moment can be replayed |
//! | [`metrics`] | Asking a busy actor for its metrics |
//!
//! The engine moves envelopes and keeps time. What an envelope means is for [`Cluster`] and
//! [`protocol`](crate::protocol) to say. Only [`script`] and [`roll`] make messages of their own.
//!
//! # What must always hold
//!
//! - A run is a pure function of its [`SimConfig`]. It does not depend on the observer, or on how
//!   it is cut into calls.
//! - Time never goes backwards, and things that are due together go in the order of their posting.
//! - An actor handles one thing at a time, in order of arrival.
//! - Every run ends, at its end time or at a [`Limit`].

mod delivery;
mod faults;
mod heap;
mod limits;
mod mailbox;
mod metrics;
mod moment;
mod queue;
mod roll;
mod script;
mod snapshots;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use faults::Faults;
pub use limits::Limit;
use mailbox::Mailbox;
pub use metrics::MetricsReply;
pub use moment::Moment;
use queue::Queue;
pub use snapshots::Snapshots;

use crate::cluster::Cluster;
use crate::model::SimConfig;
use crate::protocol::{Actor, Envelope, Observer, Outgoing};
use crate::units::Time;

/// A script takes about as long over this many operations as the engine takes over one event.
const OPERATIONS_PER_EVENT: u64 = 20;

/// Rough sizes in a snapshot, which include each thing's part of the ledger that is kept with it.
const BYTES_PER_ACTOR: usize = 550;
const BYTES_PER_TASK: usize = 380;
const BYTES_PER_JOB: usize = 250;
const BYTES_PER_FILTER: usize = 50;
const BYTES_PER_ENVELOPE_OR_OFFER: usize = 110;

/// The whole state of a run. A clone goes on exactly as the original would.
///
/// It owns the actors, and everything that is on its way to them. It does no I/O, reads no clock,
/// and keeps no history: what happens is told to an [`Observer`], which the caller lends it.
///
/// An *event* is one actor handling one message, timer or signal, or the script performing one of
/// the scenario's events. A run is always between two events, at its [`position`](Self::position).
///
/// Its methods are of three kinds:
///
/// 1. [`new`](Self::new) starts a run at time 0.
/// 2. [`run_until`](Self::run_until), [`run_towards`](Self::run_towards) and
///    [`step_towards`](Self::step_towards) advance it. They can be mixed freely, with any observer
///    each time. A caller that must stay responsive gives `run_towards` a budget, and calls again.
/// 3. The rest, such as [`cluster`](Self::cluster), [`mailbox`](Self::mailbox) and
///    [`probe`](Self::probe), look at it between those calls, and change nothing.
///
/// A run cannot go back. To rewind, keep clones in [`Snapshots`], and advance one of those.
#[derive(Clone, Debug)]
pub struct Simulation {
    config: Rc<SimConfig>,
    cluster: Cluster,
    queue: Queue,
    /// Indexed by [`SimConfig::slot`].
    mailboxes: Vec<Mailbox>,
    faults: Faults,
    /// Nothing later than this is handled. It is the scenario's end, except in a probe's copy.
    end: Time,
    /// Just after the last event.
    position: Moment,
    /// How many events there have been.
    events: u64,
    /// How many operations the frameworks' scripts have taken.
    script_operations: u64,
    stopped_by: Option<Limit>,
    /// The buffer in which each handler leaves what it sends. It is empty between events, and is
    /// kept only to save an allocation for each.
    outgoing: Vec<Outgoing>,
}

/// What [`Simulation::step_towards`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It handled one event.
    Handled,
    /// It handled none, because the run has reached the target, its end or a [`Limit`].
    Finished,
}

/// Why [`Simulation::run_towards`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunStatus {
    /// The run has reached the target, its end or a [`Limit`].
    Finished,
    /// The budget is spent. There may or may not be more events before the target.
    OutOfBudget,
}

impl Simulation {
    /// A run at time 0, before its first event.
    pub fn new(config: Rc<SimConfig>) -> Self {
        let mut simulation = Self {
            cluster: Cluster::new(&config),
            queue: Queue::default(),
            mailboxes: config.actors().map(|_| Mailbox::default()).collect(),
            faults: Faults::default(),
            end: config.end,
            position: Moment::default(),
            events: 0,
            script_operations: 0,
            stopped_by: None,
            outgoing: Vec::new(),
            config,
        };
        for event in 0..simulation.config.events.len() {
            simulation.schedule_event(event, 0, Time::ZERO);
        }
        for (due, payload) in Cluster::opening_timers(&simulation.config) {
            simulation.schedule(payload.receiver(), payload, Time::ZERO, due);
        }
        simulation
    }

    /// Handles the next event, unless that would pass `target`, the end or a [`Limit`].
    pub fn step_towards(&mut self, target: Moment, observer: &mut dyn Observer) -> Step {
        if self.position >= target || self.stopped_by.is_some() {
            return Step::Finished;
        }
        let latest = target.last_event_time().min(self.end);
        if !self.handle_next_event(latest, observer) {
            return Step::Finished;
        }
        if self.queue.len() >= limits::MAX_PENDING {
            self.stopped_by.get_or_insert(Limit::Pending);
        }
        Step::Handled
    }

    /// Handles at most `budget` events on the way to `target`, and fewer if scripts make them
    /// costly. The budget is one of [`effort`](Self::effort).
    pub fn run_towards(
        &mut self,
        target: Moment,
        budget: u64,
        observer: &mut dyn Observer,
    ) -> RunStatus {
        let last_effort = self.effort().saturating_add(budget);
        while self.effort() < last_effort {
            if self.step_towards(target, observer) == Step::Finished {
                return RunStatus::Finished;
            }
        }
        RunStatus::OutOfBudget
    }

    /// Handles every event up to `target`, unless the end or a [`Limit`] comes first.
    pub fn run_until(&mut self, target: Moment, observer: &mut dyn Observer) {
        while self.step_towards(target, observer) == Step::Handled {}
    }

    pub fn config(&self) -> &Rc<SimConfig> {
        &self.config
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// The moment just after the last event. It does not move on through a quiet stretch.
    pub fn position(&self) -> Moment {
        self.position
    }

    /// How many events there have been.
    pub fn events(&self) -> u64 {
        self.events
    }

    /// How much computing the run has taken: its events, and its scripts' operations as events.
    pub fn effort(&self) -> u64 {
        self.events + self.script_operations / OPERATIONS_PER_EVENT
    }

    /// What has stopped the run before its end, if anything has.
    pub fn stopped_by(&self) -> Option<&Limit> {
        self.stopped_by.as_ref()
    }

    pub fn mailbox(&self, actor: Actor) -> &Mailbox {
        &self.mailboxes[self.config.slot(actor)]
    }

    fn mailbox_mut(&mut self, actor: Actor) -> &mut Mailbox {
        &mut self.mailboxes[self.config.slot(actor)]
    }

    /// Whether a partition keeps the actor from the rest of the cluster.
    pub fn is_cut_off(&self, actor: Actor, now: Time) -> bool {
        self.faults.is_cut_off(actor, &self.config, now)
    }

    /// The worst fault that the actor is under, in a word or two for the user.
    pub fn fault_status(&self, actor: Actor, now: Time) -> Option<&'static str> {
        let mailbox = self.mailbox(actor);
        if mailbox.is_down {
            Some("down")
        } else if mailbox.is_paused(now) {
            Some("paused")
        } else if self.is_cut_off(actor, now) {
            Some("cut off")
        } else if self.faults.slowdown(actor, &self.config, now).is_some() {
            Some("slowed")
        } else {
            None
        }
    }

    /// The messages that actors have sent and that have not been handled, in no particular order.
    /// Whatever was [scheduled](Envelope::is_scheduled) is left out.
    pub fn undelivered(&self) -> impl Iterator<Item = &Envelope> {
        let waiting = self.mailboxes.iter().flat_map(|mailbox| &mailbox.waiting);
        let waiting_messages = waiting.filter(|envelope| !envelope.is_scheduled);
        self.in_flight().chain(waiting_messages)
    }

    /// Those of the [undelivered](Self::undelivered) messages that have not reached a mailbox.
    pub fn in_flight(&self) -> impl Iterator<Item = &Envelope> {
        self.queue.messages()
    }

    /// Roughly how much memory a snapshot of this run would take, together with its ledger.
    pub fn approximate_bytes(&self) -> usize {
        let waiting: usize = self.mailboxes.iter().map(|own| own.waiting.len()).sum();
        let envelopes = self.queue.envelope_slots() + waiting;
        let master = &self.cluster.master;
        let load = self.cluster.load();
        // A master that is behind has yet to hear of many tasks that their frameworks have launched.
        let tasks = master.task_count().max(load.tasks);
        BYTES_PER_ACTOR * self.mailboxes.len()
            + BYTES_PER_ENVELOPE_OR_OFFER * (envelopes + master.offers().len())
            + BYTES_PER_TASK * tasks
            + BYTES_PER_JOB * load.unfinished_jobs
            + BYTES_PER_FILTER * self.cluster.allocator.core.stored_filters()
    }
}
