//! Copies of a run along the way, spaced by work done and thinned to a budget of memory.

use super::{Moment, Simulation};

const MEBIBYTE: usize = 1 << 20;

/// The memory that all copies together usually stay within.
const USUAL_BUDGET: usize = 256 * MEBIBYTE;
/// A run too large to have this many copies within the usual budget may take up to [`MAX_BUDGET`].
const WANTED_COPIES: usize = 12;
const MAX_BUDGET: usize = 600 * MEBIBYTE;
/// The start of the run and the newest copy are kept whatever their size.
const MIN_COPIES: usize = 2;
const MAX_COPIES: usize = 100;

/// The least [effort](Simulation::effort) between two copies.
const MIN_SPACING: u64 = 1000;
/// A run handles at least one event for every so many bytes that it copies. That keeps copying
/// cheap beside simulating, however large the cluster.
const BYTES_COPIED_PER_EVENT: u64 = 150;

/// Copies of a run, from which any earlier moment can be reached by a short replay.
///
/// Each copy has a *companion*: whatever state an observer needs to carry on from there, such as a
/// ledger. Copies are spaced by [effort](Simulation::effort) and not by time, because that is what
/// a replay costs.
///
/// The owner of the run advances it by [`due_in`](Self::due_in), calls [`keep`](Self::keep),
/// and repeats. To go back, it clones what [`at_or_before`](Self::at_or_before) returns, and
/// advances that.
pub struct Snapshots<Companion> {
    /// The copies, earliest first. The first is the start of the run, and is never dropped.
    kept: Vec<(Simulation, Companion)>,
    /// How much effort after the last copy the next is due.
    spacing: u64,
}

impl<Companion: Clone> Snapshots<Companion> {
    /// Keeps the start of a run.
    pub fn new(start: &Simulation, companion: Companion) -> Self {
        Self {
            kept: vec![(start.clone(), companion)],
            spacing: min_spacing(start),
        }
    }

    /// How much more effort the run may take before the next copy is due.
    pub fn due_in(&self, simulation: &Simulation) -> u64 {
        let last_copied = self.kept.last().map_or(0, |(last, _)| last.effort());
        (last_copied + self.spacing).saturating_sub(simulation.effort())
    }

    /// Keeps a copy of the run as it stands, and drops earlier ones to make room for it.
    pub fn keep(&mut self, simulation: &Simulation, companion: Companion) {
        let capacity = capacity_for(simulation);
        while self.kept.len() >= capacity {
            self.drop_least_missed(simulation);
        }
        self.kept.push((simulation.clone(), companion));
        self.spacing = even_spacing(simulation, capacity).max(min_spacing(simulation));
    }

    /// Drops the copy whose neighbours are closest together. The run itself is the last one's later
    /// neighbour.
    fn drop_least_missed(&mut self, simulation: &Simulation) {
        let effort_at = |index: usize| match self.kept.get(index) {
            Some((copy, _)) => copy.effort(),
            None => simulation.effort(),
        };
        let gap_without = |index: &usize| effort_at(index + 1) - effort_at(index - 1);
        let least_missed = (1..self.kept.len()).min_by_key(gap_without);
        self.kept
            .remove(least_missed.expect("there is more than the first copy"));
    }

    /// The last copy that passes `test`, or the first if none does. A copy that passes must have
    /// only such copies before it.
    pub fn latest(&self, test: impl Fn(&Simulation) -> bool) -> &(Simulation, Companion) {
        let passing = self.kept.partition_point(|(copy, _)| test(copy));
        &self.kept[passing.saturating_sub(1)]
    }

    /// The last copy that has not passed `moment`.
    pub fn at_or_before(&self, moment: Moment) -> &(Simulation, Companion) {
        self.latest(|copy| copy.position() <= moment)
    }

    #[cfg(test)]
    pub fn all(&self) -> &[(Simulation, Companion)] {
        &self.kept
    }
}

/// How many copies of the run's present size there is room for.
fn capacity_for(simulation: &Simulation) -> usize {
    let bytes = simulation.approximate_bytes();
    let usual = USUAL_BUDGET / bytes;
    let stretched = WANTED_COPIES.min(MAX_BUDGET / bytes);
    usual.max(stretched).clamp(MIN_COPIES, MAX_COPIES)
}

/// The spacing that would spread `capacity` copies over the whole run, if it went on at its pace so
/// far. A busy start is not trusted far: the run counts as at least one copy's worth along.
fn even_spacing(simulation: &Simulation, capacity: usize) -> u64 {
    let copies = capacity as f64;
    let part_done = simulation.position().time.secs_f64() / simulation.config().end.secs_f64();
    let expected_effort = simulation.effort() as f64 / part_done.max(1.0 / copies);
    (expected_effort / copies) as u64
}

fn min_spacing(simulation: &Simulation) -> u64 {
    MIN_SPACING.max(simulation.approximate_bytes() as u64 / BYTES_COPIED_PER_EVENT)
}
