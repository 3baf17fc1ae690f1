//! Scripted events: things that are done to the cluster at a given time.

use std::rc::Rc;

use super::choices;
use crate::protocol::{Actor, AppUpdate, Crash, MessageKind, RoleChange, TaskState};
use crate::units::{Duration, Rng, RoleId, Time};

choices! {
    /// An event's `do`, as the file writes it. [`EventAction`] says what each leads to.
    EventKind {
        Pause = "pause",
        Slow = "slow",
        Crash = "crash",
        /// A crash that by default is soon over.
        Restart = "restart",
        PowerOff = "power-off",
        Partition = "partition",
        Heal = "heal",
        Drop = "drop",
        Delay = "delay",
        FailTask = "fail-task",
        Request = "request",
        AddAgents = "add-agents",
        Drain = "drain",
        SetWeight = "set-weight",
        SetQuota = "set-quota",
        Scale = "scale",
        Deploy = "deploy",
        Roll = "roll",
        Maintenance = "maintenance",
    }
}

/// One scripted event, which may occur many times.
///
/// At each occurrence the engine narrows `targets` by `hosting` and then by `pick`, and applies
/// `action` to those that are left.
#[derive(Clone, Debug)]
pub struct Event {
    /// The name of its entry in the file.
    pub name: String,
    /// What the file calls it. Only `action` decides what happens.
    pub kind: EventKind,
    pub action: EventAction,
    pub schedule: Schedule,
    /// The actors that it may act on, sorted.
    pub targets: Rc<[Actor]>,
    /// How many of the targets are drawn each time, if not all.
    pub pick: Option<u64>,
    /// If set, an agent counts as a target only while it runs a task of one of these frameworks.
    pub hosting: Option<Rc<[Actor]>>,
    /// How long each occurrence's effect lasts.
    pub duration: Duration,
    /// The source of its random choices, such as which targets are picked.
    pub rng: Rng,
}

/// What an event does to its targets.
#[derive(Clone, Debug)]
pub enum EventAction {
    /// They handle no messages.
    Pause,
    /// They take this many times as long over each message.
    Slow(f64),
    Crash(Crash),
    /// They are cut off from the rest of the cluster.
    Partition,
    /// Their pauses and faults end. With no target, everyone's do.
    Heal,
    /// Some of the messages that they send or receive are dropped or delayed.
    Interfere(MessageFault),
    /// Up to `count` of their running tasks fail, drawn at random.
    FailTasks {
        count: u64,
        /// If set, only a task with this number can be drawn.
        number: Option<u64>,
    },
    /// An operator's request keeps the master busy.
    Request,
    /// Nothing is left to do, since the new agents are in the config, each with its start.
    AddAgents,
    /// An operator drains the agents, and reactivates them when the event is over.
    Drain,
    /// An operator changes a role's weight or quota.
    ChangeRole(RoleId, RoleChange),
    /// A Marathon is asked for another number of instances.
    Scale {
        /// The app's position in [`MarathonSpec::apps`](super::MarathonSpec::apps).
        app: usize,
        instances: u64,
    },
    /// A Marathon is given a new release of an app, which replaces every instance.
    Deploy {
        app: usize,
        update: AppUpdate,
    },
    /// An operator drains the agents `batch` at a time, keeps each batch out for the event's
    /// duration, and waits for every service to be whole before the next.
    Roll {
        batch: u64,
    },
    /// An operator schedules a window of maintenance, which is as long as the event.
    Maintenance {
        /// From the event to the start of the window.
        notice: Duration,
        /// From the start of the window until the machines go down. They come up when it ends.
        down_after: Duration,
    },
}

/// Which messages an event drops or delays. An empty list matches any message.
#[derive(Clone, Debug)]
pub struct MessageFault {
    pub kinds: Vec<MessageKind>,
    /// If set, only status updates with this state match.
    pub state: Option<TaskState>,
    /// Sorted.
    pub senders: Rc<[Actor]>,
    /// Sorted.
    pub receivers: Rc<[Actor]>,
    /// The most messages that one occurrence hits.
    pub count: u64,
    /// The chance that a matching message is hit.
    pub probability: f64,
    /// How much later a message arrives. `None` drops it.
    pub delay: Option<Duration>,
}

/// When an event occurs.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The time of the first occurrence, before jitter.
    pub at: Time,
    /// The period, if it occurs more than once.
    pub every: Option<Duration>,
    /// The most occurrences.
    pub times: u64,
    /// No occurrence is later than this.
    pub until: Time,
    /// Each occurrence is later by a random part of this.
    pub jitter: Duration,
    /// The source of the jitter.
    pub rng: Rng,
}

impl Schedule {
    /// The time of an occurrence, numbered from 0, or `None` if the schedule has ended by then.
    pub fn time_of(&self, occurrence: u64) -> Option<Time> {
        if occurrence >= self.times {
            return None;
        }
        let offset = if occurrence == 0 {
            Duration::ZERO
        } else {
            self.every? * occurrence
        };
        let jitter = self.rng.for_item(occurrence).up_to(self.jitter);
        let time = self.at + offset + jitter;
        if time > self.until {
            return None;
        }
        Some(time)
    }

    /// The times of the occurrences, up to and including `end`.
    pub fn times_until(&self, end: Time) -> impl Iterator<Item = Time> {
        let times = (0..).map_while(|occurrence| self.time_of(occurrence));
        times.take_while(move |time| *time <= end)
    }
}
