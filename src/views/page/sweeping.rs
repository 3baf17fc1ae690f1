//! The sweep that the user has opened.

use super::Outline;
use crate::views::studies::Study;

#[derive(Clone, Debug, PartialEq)]
pub enum SweepAction {
    /// Shows the sweep that was last shown, or else the scenario's first, or else a new one.
    Open,
    /// Shows the sweep with this name.
    Show(String),
    /// Adds a sweep to the scenario, and shows it.
    Add,
    SetRunning(bool),
    /// Makes a what-if of the point with this index, so that it can be compared and shared.
    OpenPoint(usize),
    Close,
}

/// The sweep that is on screen, or that last was. A closed sweep can still be exported.
#[derive(Default)]
pub struct Sweeping {
    sweep: Option<OpenSweep>,
}

/// One of the scenario's sweeps.
pub struct OpenSweep {
    pub name: String,
    is_shown: bool,
    /// Whether its missing runs are wanted, as opposed to cancelled. A report includes it only if so.
    pub is_running: bool,
}

impl OpenSweep {
    pub fn study(&self) -> Study {
        Study::Sweep(self.name.clone())
    }
}

impl Sweeping {
    /// Returns the sweep that was last opened, whether or not it is still on screen.
    pub fn latest(&self) -> Option<&OpenSweep> {
        self.sweep.as_ref()
    }

    pub fn shown(&self) -> Option<&OpenSweep> {
        self.latest().filter(|sweep| sweep.is_shown)
    }

    /// Shows the sweep called `name`, and starts its runs.
    pub(super) fn show(&mut self, name: String) {
        self.sweep = Some(OpenSweep {
            name,
            is_shown: true,
            is_running: true,
        });
    }

    pub(super) fn set_running(&mut self, is_running: bool) {
        if let Some(sweep) = &mut self.sweep {
            sweep.is_running = is_running;
        }
    }

    pub(super) fn close(&mut self) {
        if let Some(sweep) = &mut self.sweep {
            sweep.is_shown = false;
        }
    }

    pub(super) fn reset(&mut self) {
        *self = Self::default();
    }

    /// Drops the sweep if it has left the scenario.
    pub(super) fn follow(&mut self, outline: &Outline) {
        self.sweep
            .take_if(|sweep| outline.sweeps.iter().all(|own| own.name != sweep.name));
    }
}
