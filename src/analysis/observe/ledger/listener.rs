use super::Ledger;
use crate::protocol::{Envelope, Fact, Observer};
use crate::units::Time;

/// An observer that reads the ledger instead of keeping its own totals.
pub trait LedgerListener {
    /// The ledger stood as it does now from `ledger.now` until `until`.
    fn elapse(&mut self, _until: Time, _ledger: &Ledger) {}

    fn handling(&mut self, _envelope: &Envelope, _ledger: &Ledger) {}

    /// The ledger does not yet include the fact.
    fn read(&mut self, _fact: &Fact<'_>, _ledger: &Ledger) {}
}

impl LedgerListener for () {}

impl<A: LedgerListener, B: LedgerListener> LedgerListener for (&mut A, &mut B) {
    fn elapse(&mut self, until: Time, ledger: &Ledger) {
        self.0.elapse(until, ledger);
        self.1.elapse(until, ledger);
    }

    fn handling(&mut self, envelope: &Envelope, ledger: &Ledger) {
        self.0.handling(envelope, ledger);
        self.1.handling(envelope, ledger);
    }

    fn read(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        self.0.read(fact, ledger);
        self.1.read(fact, ledger);
    }
}

impl<R: LedgerListener> LedgerListener for Vec<R> {
    fn elapse(&mut self, until: Time, ledger: &Ledger) {
        self.iter_mut()
            .for_each(|reader| reader.elapse(until, ledger));
    }

    fn handling(&mut self, envelope: &Envelope, ledger: &Ledger) {
        self.iter_mut()
            .for_each(|reader| reader.handling(envelope, ledger));
    }

    fn read(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        self.iter_mut().for_each(|reader| reader.read(fact, ledger));
    }
}

/// Keeps a ledger, and lets a reader look on.
pub struct LedgerObserver<'a, R>(pub &'a mut Ledger, pub &'a mut R);

impl<R: LedgerListener> LedgerObserver<'_, R> {
    pub fn advance(&mut self, now: Time) {
        if now > self.0.now {
            self.1.elapse(now, self.0);
            self.0.now = now;
        }
    }
}

impl<R: LedgerListener> Observer for LedgerObserver<'_, R> {
    fn handling(&mut self, now: Time, envelope: &Envelope) {
        self.advance(now);
        self.1.handling(envelope, self.0);
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        self.advance(now);
        self.1.read(fact, self.0);
        self.0.enter(fact);
    }
}
