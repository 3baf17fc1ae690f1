//! The two kinds of replay that a timeline hands out. Both can be advanced a slice at a time.

use std::rc::Rc;

use super::traffic::Traffic;
use crate::analysis::observe::ledger::{Ledger, LedgerObserver};
use crate::analysis::plots::PlotData;
use crate::analysis::plots::plotter::Plotter;
use crate::engine::{Moment, RunStatus, Simulation};
use crate::scenario::{Plot, Scenario};
use crate::units::Time;

/// The state of a run at one moment. It can move only forward.
#[derive(Clone)]
pub struct Cursor {
    pub simulation: Simulation,
    /// The ledger of all that the simulation has done.
    pub ledger: Ledger,
    /// The latest messages that it has sent.
    pub traffic: Traffic,
    /// The moment that it stands for, which may be later than the simulation's last event.
    pub moment: Moment,
}

impl Cursor {
    /// Handles up to `budget` events, and returns whether that has brought it to `target`.
    pub fn advance(&mut self, target: Moment, budget: u64) -> bool {
        let mut no_listener = ();
        let bookkeeper = LedgerObserver::new(&mut self.ledger, &mut no_listener);
        let mut observer = (bookkeeper, &mut self.traffic);
        let status = self.simulation.run_towards(target, budget, &mut observer);
        self.moment = match status {
            RunStatus::Finished => target,
            RunStatus::OutOfBudget => self.simulation.position(),
        };
        status == RunStatus::Finished
    }
}

/// A stretch of a run that is being replayed to fill in zoomed plots.
pub struct Window {
    /// It is dropped once it has covered the window, since it is as large as a snapshot.
    cursor: Option<Cursor>,
    scenario: Rc<Scenario>,
    plotter: Plotter,
    /// Where the replay stops: the end of the window, or as far as the run had been computed.
    end: Time,
}

impl Window {
    /// The cursor must not be past the start of the plotter's window.
    pub(super) fn new(cursor: Cursor, plotter: Plotter, end: Time) -> Self {
        Self {
            scenario: cursor.ledger.scenario.clone(),
            cursor: Some(cursor),
            plotter,
            end,
        }
    }

    /// Handles up to `budget` events, and returns whether the replay has covered the window.
    pub fn advance(&mut self, budget: u64) -> bool {
        let Some(cursor) = &mut self.cursor else {
            return true;
        };
        let simulation = &mut cursor.simulation;
        let mut observer = LedgerObserver::new(&mut cursor.ledger, &mut self.plotter);
        let status = simulation.run_towards(Moment::after(self.end), budget, &mut observer);
        if status == RunStatus::OutOfBudget {
            return false;
        }
        // This closes the columns that come after the last event.
        observer.advance(self.end);
        self.cursor = None;
        true
    }

    /// Returns how much of the window has been replayed, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        self.plotter.fraction_done()
    }

    /// Returns the window's plots, as far as they have been replayed.
    pub fn data(&self, plots: &[Plot]) -> PlotData {
        self.plotter.data(plots, &self.scenario)
    }
}
