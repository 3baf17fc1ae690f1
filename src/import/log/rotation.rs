//! The same few frameworks, served in the same order again and again.

use std::collections::BTreeSet;

use super::Batch;
use crate::protocol::Call;

const FEWEST_ROUNDS: usize = 3;
const MAX_MEMBERS: usize = 100;
/// In seconds.
const SHORTEST_INTERVAL: f64 = 0.05;

pub struct Rotation {
    pub members: BTreeSet<usize>,
    pub rounds: usize,
    /// The mean seconds from one message to the next.
    pub gap: f64,
    /// Whether the gaps are alike, so that each message is likely one allocation.
    pub is_even: bool,
}

impl Rotation {
    /// A member's filter must end in the last gap before its turn. Unset if Mesos's default does, with time to spare.
    pub fn unusual_filter(&self) -> Option<f64> {
        let round = self.gap * self.members.len() as f64;
        let spare = round - Call::DEFAULT_REFUSAL.secs_f64();
        (spare < SHORTEST_INTERVAL || spare > self.gap).then_some(round - self.gap / 2.0)
    }

    /// The longest stretch in which each message goes to whoever had the one a round earlier.
    pub fn in_order(batches: &[Batch]) -> Option<Self> {
        let stretches = (2..=MAX_MEMBERS.min(batches.len() / FEWEST_ROUNDS)).flat_map(|period| {
            let breaks = (period..batches.len())
                .filter(move |&index| batches[index].framework != batches[index - period].framework)
                .chain([batches.len()]);
            breaks.scan(0, move |start, end| {
                Some((
                    &batches[std::mem::replace(start, end + 1 - period)..end],
                    period,
                ))
            })
        });
        let rotations = stretches
            .filter(|(stretch, period)| stretch.len() >= period * FEWEST_ROUNDS)
            .filter_map(|(stretch, period)| {
                let members: BTreeSet<usize> = stretch[..period]
                    .iter()
                    .map(|batch| batch.framework)
                    .collect();
                let gap = (stretch[stretch.len() - 1].seconds - stretch[0].seconds)
                    / (stretch.len() - 1) as f64;
                let is_usual =
                    |pair: &[Batch]| (pair[1].seconds - pair[0].seconds - gap).abs() < gap / 4.0;
                let is_even = gap >= SHORTEST_INTERVAL && stretch.windows(2).all(is_usual);
                (members.len() == period).then_some(Self {
                    members,
                    rounds: stretch.len() / period,
                    gap,
                    is_even,
                })
            });
        rotations.max_by_key(|rotation| rotation.rounds * rotation.members.len())
    }
}
