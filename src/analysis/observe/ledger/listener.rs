//! How a simulation feeds a ledger, and how others listen in.

use super::Ledger;
use crate::protocol::{Envelope, Fact, Observer};
use crate::units::{Duration, Time};

/// An observer that reads the ledger instead of keeping its own totals.
///
/// A pair of listeners, a list of them and `()` are listeners too.
pub trait LedgerListener {
    /// Time passes. The ledger has stood as it does now from `ledger.now` until `until`.
    fn on_time_passed(&mut self, _until: Time, _ledger: &Ledger) {}

    /// An actor takes a message from its mailbox. The facts that follow are what it does with it.
    fn on_message(&mut self, _envelope: &Envelope, _ledger: &Ledger) {}

    /// A fact is reported. The ledger does not include it yet.
    fn on_fact(&mut self, _fact: &Fact<'_>, _ledger: &Ledger) {}
}

impl LedgerListener for () {}

impl<A: LedgerListener, B: LedgerListener> LedgerListener for (&mut A, &mut B) {
    fn on_time_passed(&mut self, until: Time, ledger: &Ledger) {
        self.0.on_time_passed(until, ledger);
        self.1.on_time_passed(until, ledger);
    }

    fn on_message(&mut self, envelope: &Envelope, ledger: &Ledger) {
        self.0.on_message(envelope, ledger);
        self.1.on_message(envelope, ledger);
    }

    #[inline]
    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        self.0.on_fact(fact, ledger);
        self.1.on_fact(fact, ledger);
    }
}

impl<L: LedgerListener> LedgerListener for Vec<L> {
    fn on_time_passed(&mut self, until: Time, ledger: &Ledger) {
        for listener in self {
            listener.on_time_passed(until, ledger);
        }
    }

    fn on_message(&mut self, envelope: &Envelope, ledger: &Ledger) {
        for listener in self {
            listener.on_message(envelope, ledger);
        }
    }

    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        for listener in self {
            listener.on_fact(fact, ledger);
        }
    }
}

/// The [`Observer`] that keeps a ledger. It tells its listener of each change before making it.
pub struct LedgerObserver<'a, L> {
    ledger: &'a mut Ledger,
    listener: &'a mut L,
}

impl<'a, L: LedgerListener> LedgerObserver<'a, L> {
    pub fn new(ledger: &'a mut Ledger, listener: &'a mut L) -> Self {
        Self { ledger, listener }
    }

    /// Moves the ledger's clock on to `now`, if that is later.
    pub fn advance(&mut self, now: Time) {
        if now > self.ledger.now {
            self.listener.on_time_passed(now, self.ledger);
            self.ledger.now = now;
        }
    }

    /// Moves the clock on to the end of the run. The listener is then told of an instant more, so
    /// that it closes any window or finding that reaches the very end.
    pub fn finish(&mut self, end: Time) {
        self.advance(end);
        self.listener
            .on_time_passed(end + Duration::from_nanos(1), self.ledger);
    }
}

impl<L: LedgerListener> Observer for LedgerObserver<'_, L> {
    fn handling(&mut self, now: Time, envelope: &Envelope) {
        self.advance(now);
        self.listener.on_message(envelope, self.ledger);
    }

    #[inline]
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        self.advance(now);
        self.listener.on_fact(fact, self.ledger);
        self.ledger.apply(fact);
    }
}
