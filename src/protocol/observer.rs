//! How anything outside the simulation learns what happens in it.

use super::{DecisionInterest, Envelope, Fact};
use crate::units::Time;

/// A listener to a run. Ledgers, digests, plots, logs and explanations are all observers.
///
/// An observer is lent to the simulation for each call that advances it, and is no part of its
/// state. It cannot act on the run, so any stretch of a run can be replayed to a new observer with
/// the same result. It should fold what it hears into something of bounded size.
///
/// For each event, [`handling`](Self::handling) is called once, and then [`fact`](Self::fact) for
/// each thing that the actor does. [`Fact::Backlog`] and [`Fact::MessageLost`] can also come
/// between two events, when an envelope reaches a mailbox. Time never goes backwards.
///
/// `()` ignores everything, and a pair of observers both hear everything.
pub trait Observer {
    /// Whether it wants a [`Fact::Decided`] for every step of each allocation, which is slow.
    fn decision_interest(&self) -> Option<DecisionInterest> {
        None
    }

    /// An actor begins to handle an envelope. The facts that follow are what it does with it.
    fn handling(&mut self, _now: Time, _envelope: &Envelope) {}

    /// Something has happened.
    fn fact(&mut self, now: Time, fact: &Fact<'_>);
}

impl Observer for () {
    fn fact(&mut self, _: Time, _: &Fact<'_>) {}
}

impl<T: Observer + ?Sized> Observer for &mut T {
    fn decision_interest(&self) -> Option<DecisionInterest> {
        (**self).decision_interest()
    }

    #[inline]
    fn handling(&mut self, now: Time, envelope: &Envelope) {
        (**self).handling(now, envelope);
    }

    #[inline]
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        (**self).fact(now, fact);
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn decision_interest(&self) -> Option<DecisionInterest> {
        self.0.decision_interest().or(self.1.decision_interest())
    }

    fn handling(&mut self, now: Time, envelope: &Envelope) {
        self.0.handling(now, envelope);
        self.1.handling(now, envelope);
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        self.0.fact(now, fact);
        self.1.fact(now, fact);
    }
}
