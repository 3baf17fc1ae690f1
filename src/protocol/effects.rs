use super::{Actor, Fact, Message, Observer, Signal, Timer};
use crate::units::{Duration, Time};

/// A run stops with this many tasks alive, before they have filled the memory. No handler starts more.
pub const MAX_TASKS: usize = 500_000;

/// All that a handler can do besides changing its own state. Messages and timers take effect
/// once the cost it has spent has elapsed.
pub struct Effects<'a> {
    pub now: Time,
    pub cost: Duration,
    /// Set to stop the run, with what there are too many of.
    // REMOVE: use `Effects::stop_run`
    pub too_many: Option<&'static str>,
    outgoing: &'a mut Vec<Outgoing>,
    observer: &'a mut dyn Observer,
}

#[derive(Clone, Debug)]
pub enum Outgoing {
    Message(Message),
    Timer(Duration, Timer),
    Signal(Duration, Actor, Signal),
}

impl<'a> Effects<'a> {
    pub fn new(now: Time, outgoing: &'a mut Vec<Outgoing>, observer: &'a mut dyn Observer) -> Self {
        Self {
            now,
            cost: Duration::ZERO,
            too_many: None,
            outgoing,
            observer,
        }
    }

    /// Stops the run once this handler returns, because something has reached [`MAX_TASKS`].
    pub fn stop_run(&mut self, what: TooMany) {
        self.too_many = Some(what.in_words());
    }

    pub fn spend(&mut self, cost: Duration) {
        self.cost += cost;
    }

    pub fn send(&mut self, message: Message) {
        self.outgoing.push(Outgoing::Message(message));
    }

    /// A wait of forever sets no timer.
    pub fn set_timer(&mut self, wait: Duration, timer: Timer) {
        if wait != Duration::FOREVER {
            self.outgoing.push(Outgoing::Timer(wait, timer));
        }
    }

    /// A wait of forever sends no signal.
    pub fn signal_after(&mut self, wait: Duration, actor: Actor, signal: Signal) {
        if wait != Duration::FOREVER {
            self.outgoing.push(Outgoing::Signal(wait, actor, signal));
        }
    }

    pub fn interest(&self) -> Option<super::Interest> {
        self.observer.interest()
    }

    pub fn report(&mut self, fact: Fact<'_>) {
        self.observer.fact(self.now, &fact);
    }
}

/// What a handler has found [`MAX_TASKS`] of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooMany {
    LiveTasks,
    UnfinishedJobs,
    RunningWork,
}

impl TooMany {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::LiveTasks => "tasks alive",
            Self::UnfinishedJobs => "unfinished jobs",
            Self::RunningWork => "pieces of work running",
        }
    }
}
