//! The one way in which a handler acts on the rest of the run.

use super::{Actor, DecisionInterest, Fact, Halt, Message, Observer, Signal, Timer};
use crate::units::{Duration, Time};

/// A run stops with this many tasks alive, before they have filled the memory. No handler starts
/// more.
pub const MAX_TASKS: usize = 500_000;

/// A run stops with this many filters in force, as when each of many frameworks refuses each of
/// many agents for long.
const MAX_FILTERS: usize = 4_000_000;

/// All that a handler can do besides changing its own state.
///
/// The engine makes one of these for each event, lends it to the actor's handler, and then carries
/// out what was asked for. The clock stands still meanwhile: a handler says how long its work takes
/// by calling [`spend`](Self::spend), and the actor is busy for the sum.
///
/// - Facts reach the observer at once, with the time at which the handler *began*.
/// - Messages leave, and timers and signals start counting, when the handler *ends*. So it does not
///   matter whether a cost is spent before or after something is sent.
/// - Things that fall due together are handled in the order in which they were asked for, so
///   reordering two calls here can change a run.
pub struct Effects<'a> {
    /// When the handler began.
    pub now: Time,
    /// When what it handles reached the mailbox.
    pub arrived: Time,
    /// What the handler has spent so far.
    pub cost: Duration,
    /// How many more operations the run's scripts may take between them.
    pub script_operations_left: u64,
    halt: Option<Halt>,
    outgoing: &'a mut Vec<Outgoing>,
    observer: &'a mut dyn Observer,
}

/// Something that a handler has asked for, and that the engine posts when the handler ends.
#[derive(Clone, Debug)]
pub enum Outgoing {
    Message(Message),
    /// A timer, due after this wait.
    Timer(Duration, Timer),
    /// A signal for an actor's process, due after this wait.
    Signal(Duration, Actor, Signal),
}

impl<'a> Effects<'a> {
    /// Starts a handler at `now`. What it asks for is appended to `outgoing`, which the caller can
    /// reuse from one event to the next.
    pub fn new(now: Time, outgoing: &'a mut Vec<Outgoing>, observer: &'a mut dyn Observer) -> Self {
        Self {
            now,
            arrived: now,
            cost: Duration::ZERO,
            script_operations_left: u64::MAX,
            halt: None,
            outgoing,
            observer,
        }
    }

    /// Keeps the actor busy for `cost` more.
    pub fn spend(&mut self, cost: Duration) {
        self.cost += cost;
    }

    /// Sends a message. If it goes to another process, the network delays it and may lose it.
    pub fn send(&mut self, message: Message) {
        self.outgoing.push(Outgoing::Message(message));
    }

    /// Sets a timer, unless the wait is forever.
    pub fn set_timer(&mut self, wait: Duration, timer: Timer) {
        if wait != Duration::FOREVER {
            self.outgoing.push(Outgoing::Timer(wait, timer));
        }
    }

    /// Signals the process that `actor` stands for, unless the wait is forever.
    pub fn signal_after(&mut self, wait: Duration, actor: Actor, signal: Signal) {
        if wait != Duration::FOREVER {
            self.outgoing.push(Outgoing::Signal(wait, actor, signal));
        }
    }

    /// Whether the observer wants every step of an allocation reported.
    pub fn decision_interest(&self) -> Option<DecisionInterest> {
        self.observer.decision_interest()
    }

    /// Tells the observer what has happened.
    pub fn report(&mut self, fact: Fact<'_>) {
        self.observer.fact(self.now, &fact);
    }

    /// Stops the run once this handler returns. If there are several reasons, the first counts.
    pub fn stop_run(&mut self, why: impl Into<Halt>) {
        self.halt.get_or_insert(why.into());
    }

    /// What the handler has stopped the run for, if it has.
    pub fn halt(&self) -> Option<&Halt> {
        self.halt.as_ref()
    }
}

/// What a handler has found its [limit](Self::limit) of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooMany {
    /// The tasks that the master knows of, or that the frameworks believe in.
    LiveTasks,
    /// The jobs in all the frameworks' queues.
    UnfinishedJobs,
    /// The pieces of work that frameworks run inside their tasks.
    RunningWork,
    /// The offer filters that are in force.
    Filters,
}

impl From<TooMany> for Halt {
    fn from(what: TooMany) -> Self {
        Self::TooMany(what)
    }
}

impl TooMany {
    pub fn limit(self) -> usize {
        match self {
            Self::LiveTasks | Self::UnfinishedJobs | Self::RunningWork => MAX_TASKS,
            Self::Filters => MAX_FILTERS,
        }
    }

    /// The plural noun that follows the number in a message to the user.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::LiveTasks => "tasks alive",
            Self::UnfinishedJobs => "unfinished jobs",
            Self::RunningWork => "pieces of work running",
            Self::Filters => "filters in force",
        }
    }
}
