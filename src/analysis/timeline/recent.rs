//! The timeline's cache of one simulation from shortly before the playhead.

use std::cell::RefCell;

use super::is_large;
use crate::engine::{Moment, Simulation};

/// Holds at most one copy of the simulation, and gives it out only where it changes no result.
///
/// A snapshot stands immediately after an event. The copy here has been run to a moment, which may
/// be well after its last event, and so it may already have put later messages in mailboxes, or
/// lost them. Its [`position`](Simulation::position) does not show that, so the moment is kept too.
#[derive(Default)]
pub(super) struct RecentMoment {
    cached: RefCell<Option<Cached>>,
}

struct Cached {
    simulation: Simulation,
    /// The moment that it was run to.
    moment: Moment,
}

impl RecentMoment {
    /// Replaces the copy with one that has been run to `moment`. A large one only clears the cache.
    pub fn store(&self, simulation: &Simulation, moment: Moment) {
        let mut cached = self.cached.borrow_mut();
        if is_large(simulation) {
            *cached = None;
        } else {
            let simulation = simulation.clone();
            *cached = Some(Cached { simulation, moment });
        }
    }

    /// Returns the copy, if it has not passed `moment` and is further on than `snapshot`.
    pub fn at_or_before(&self, moment: Moment, snapshot: &Simulation) -> Option<Simulation> {
        self.clone_if(snapshot, |cached| cached.moment <= moment)
    }

    /// Returns the copy, if it has handled fewer than `events` and is further on than `snapshot`.
    ///
    /// A copy with exactly that many will not do, because an observer that joined it would miss the
    /// messages that had arrived since its last event.
    pub fn before_event(&self, events: u64, snapshot: &Simulation) -> Option<Simulation> {
        self.clone_if(snapshot, |cached| cached.simulation.events() < events)
    }

    fn clone_if(
        &self,
        snapshot: &Simulation,
        test: impl Fn(&Cached) -> bool,
    ) -> Option<Simulation> {
        let cached = self.cached.borrow();
        let cached = cached.as_ref()?;
        if test(cached) && cached.simulation.events() > snapshot.events() {
            Some(cached.simulation.clone())
        } else {
            None
        }
    }
}
