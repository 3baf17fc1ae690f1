//! Finds a rotation: the same few frameworks, served in the same order again and again.
//!
//! A rotation is the mark of offer starvation, since whoever is not in it gets nothing.

use std::collections::BTreeSet;

use super::OfferMessage;
use crate::protocol::Call;

const MIN_ROUNDS: usize = 3;
const MIN_MEMBERS: usize = 2;
const MAX_MEMBERS: usize = 100;

/// Messages that are fewer seconds apart than this are not taken for separate allocations.
const MIN_INTERVAL: f64 = 0.05;

/// In an even rotation, every gap is within this fraction of the mean.
const MAX_DEVIATION: f64 = 0.25;

pub struct Rotation {
    /// The frameworks that take turns, as positions in the log's list.
    pub members: BTreeSet<usize>,
    pub rounds: usize,
    /// The mean number of seconds from one message to the next.
    pub gap: f64,
    /// Whether the gaps are alike, so that each message is likely to be one allocation.
    pub is_even: bool,
}

impl Rotation {
    /// Finds the rotation with the most messages. Of equal ones, it takes the last that it meets.
    pub fn find_longest(messages: &[OfferMessage]) -> Option<Self> {
        let max_period = MAX_MEMBERS.min(messages.len() / MIN_ROUNDS);
        let mut rotations = Vec::new();
        for period in MIN_MEMBERS..=max_period {
            for stretch in periodic_stretches(messages, period) {
                if let Some(rotation) = Self::new(stretch, period) {
                    rotations.push(rotation);
                }
            }
        }
        rotations
            .into_iter()
            .max_by_key(|rotation| rotation.rounds * rotation.members.len())
    }

    /// Describes a stretch of messages, unless some framework has two turns in one of its rounds.
    fn new(stretch: &[OfferMessage], period: usize) -> Option<Self> {
        let first_round = stretch[..period].iter();
        let members: BTreeSet<usize> = first_round.map(|message| message.framework).collect();
        if members.len() < period {
            return None;
        }
        let length = stretch[stretch.len() - 1].seconds - stretch[0].seconds;
        let gap = length / (stretch.len() - 1) as f64;
        let are_gaps_alike = stretch.windows(2).all(|pair| {
            let deviation = pair[1].seconds - pair[0].seconds - gap;
            deviation.abs() < gap * MAX_DEVIATION
        });
        Some(Self {
            members,
            rounds: stretch.len() / period,
            gap,
            is_even: gap >= MIN_INTERVAL && are_gaps_alike,
        })
    }

    /// The seconds from one turn of a member to its next.
    pub fn round_seconds(&self) -> f64 {
        self.gap * self.members.len() as f64
    }

    /// The length of filter that gives this rotation, unless Mesos's default does.
    ///
    /// A member's filter must end in the last gap before its turn, with some time to spare.
    pub fn unusual_filter(&self) -> Option<f64> {
        let round = self.round_seconds();
        let spare = round - Call::DEFAULT_REFUSAL.secs_f64();
        if (MIN_INTERVAL..=self.gap).contains(&spare) {
            return None;
        }
        Some(round - self.gap / 2.0)
    }
}

/// The stretches of [`MIN_ROUNDS`] or more in which each message goes to whoever had the one
/// `period` messages before it.
fn periodic_stretches(messages: &[OfferMessage], period: usize) -> Vec<&[OfferMessage]> {
    let mut stretches = Vec::new();
    let mut start = 0;
    for end in period..=messages.len() {
        let goes_on = messages
            .get(end)
            .is_some_and(|next| next.framework == messages[end - period].framework);
        if goes_on {
            continue;
        }
        if end - start >= period * MIN_ROUNDS {
            stretches.push(&messages[start..end]);
        }
        // The first round of the next stretch ends with the message that broke this one.
        start = end + 1 - period;
    }
    stretches
}
