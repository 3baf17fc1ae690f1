//! Copies of a run along the way, spaced by work done and thinned to a budget.

use super::{Moment, Simulation};

const MOST: usize = 100;
const USUAL_BUDGET: usize = 256 << 20;
/// A run too large for this many copies within the usual budget may take up to the largest.
const FEWEST_WANTED: usize = 12;
const LARGEST_BUDGET: usize = 800 << 20;
const MIN_SPACING: u64 = 1000;

/// Each copy has a companion: whatever observer state is needed to carry on from there.
pub struct Snapshots<Companion> {
    /// The first is the start of the run, and is never dropped.
    kept: Vec<(Simulation, Companion)>,
    spacing: u64,
}

impl<Companion: Clone> Snapshots<Companion> {
    pub fn new(start: &Simulation, companion: &Companion) -> Self {
        Self {
            kept: vec![(start.clone(), companion.clone())],
            spacing: least_spacing(start),
        }
    }

    /// Events until the next copy is due.
    pub fn due_in(&self, simulation: &Simulation) -> u64 {
        let last = self.kept.last().map_or(0, |(last, _)| last.events());
        (last + self.spacing).saturating_sub(simulation.events())
    }

    pub fn keep(&mut self, simulation: &Simulation, companion: &Companion) {
        let bytes = simulation.approximate_bytes();
        let room = (USUAL_BUDGET / bytes)
            .max(FEWEST_WANTED.min(LARGEST_BUDGET / bytes))
            .clamp(2, MOST);
        // The copy whose neighbours are closest is missed least.
        while self.kept.len() >= room {
            let events = |index: usize| {
                self.kept
                    .get(index)
                    .map_or(simulation.events(), |(kept, _)| kept.events())
            };
            self.kept.remove(
                (1..self.kept.len())
                    .min_by_key(|&index| events(index + 1) - events(index - 1))
                    .expect("there are two or more"),
            );
        }
        self.kept.push((simulation.clone(), companion.clone()));
        // As if the run went on at its pace so far, though a busy start is not trusted far.
        let part_done = simulation.position().time.secs_f64() / simulation.config().end.secs_f64();
        let expected = simulation.events() as f64 / part_done.max(1.0 / room as f64);
        self.spacing = least_spacing(simulation).max((expected / room as f64) as u64);
    }

    /// The last copy that passes the test, which must hold for all before it; or else the first.
    pub fn latest(&self, test: impl Fn(&Simulation) -> bool) -> &(Simulation, Companion) {
        &self.kept[self
            .kept
            .partition_point(|(kept, _)| test(kept))
            .saturating_sub(1)]
    }

    pub fn at_or_before(&self, moment: Moment) -> &(Simulation, Companion) {
        self.latest(|kept| kept.position() <= moment)
    }

    #[cfg(test)]
    pub fn all(&self) -> &[(Simulation, Companion)] {
        &self.kept
    }
}

/// Copying must stay cheap beside simulating, however large the cluster.
fn least_spacing(simulation: &Simulation) -> u64 {
    MIN_SPACING.max(simulation.approximate_bytes() as u64 / 150)
}
