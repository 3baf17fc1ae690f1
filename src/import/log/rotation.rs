//! Finds a rotation: the same few frameworks, served in the same order again and again.
//!
//! A rotation is the mark of offer starvation, since whoever is not in it gets nothing.

use std::collections::BTreeSet;

use super::{Framework, Log, OfferMessage};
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
    /// When its last whole round began. Whoever wanted offers by then was passed over.
    last_round: f64,
    /// The mean number of seconds from one message to the next.
    pub gap: f64,
    /// Whether the gaps are alike, so that each message is likely to be one allocation.
    pub is_even: bool,
}

impl Rotation {
    /// Finds the rotation with the most messages, among those that pass the test. Of equal ones, it
    /// takes the last that it meets.
    pub fn find_longest(
        messages: &[OfferMessage],
        is_wanted: impl Fn(&Self) -> bool,
    ) -> Option<Self> {
        let max_period = MAX_MEMBERS.min(messages.len() / MIN_ROUNDS);
        let mut rotations = Vec::new();
        for period in MIN_MEMBERS..=max_period {
            for stretch in periodic_stretches(messages, period) {
                if let Some(rotation) = Self::new(stretch, period).filter(&is_wanted) {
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
            last_round: stretch[stretch.len() - period].seconds,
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

impl Log {
    /// The frameworks that wanted offers during the rotation, and were not in it.
    pub(super) fn left_out_of(&self, rotation: &Rotation) -> Vec<&Framework> {
        let newest_member = self.numbers_of(rotation).into_iter().max();
        // One that has just had an offer is passed over because of its own filter.
        let lately = rotation.last_round - Call::DEFAULT_REFUSAL.secs_f64()..rotation.last_round;
        let recent = self
            .messages
            .iter()
            .filter(|message| lately.contains(&message.seconds));
        let behind_filters: BTreeSet<usize> = recent.map(|message| message.framework).collect();
        let was_waiting = |framework: &Framework| {
            let mut sightings = framework.sightings.iter();
            match sightings.rfind(|sighting| sighting.seconds <= rotation.last_round) {
                Some(sighting) => sighting.wants_offers,
                // It is first seen later, but its number shows that it subscribed before a member.
                None => {
                    framework.added_at.is_none()
                        && framework
                            .number()
                            .parse()
                            .is_ok_and(|number| Some(number) < newest_member)
                }
            }
        };
        let others = self.frameworks.iter().enumerate().filter(|(position, _)| {
            !rotation.members.contains(position) && !behind_filters.contains(position)
        });
        others
            .map(|(_, framework)| framework)
            .filter(|framework| was_waiting(framework))
            .collect()
    }

    /// Frameworks that take turns are only being fair, unless another was there to be left out. An
    /// excerpt that shows nothing but the members leaves that open.
    pub(super) fn could_leave_one_out(&self, rotation: &Rotation) -> bool {
        let shows_only_members = self.frameworks.len() == rotation.members.len();
        let shows_all_subscribing = self
            .frameworks
            .iter()
            .all(|framework| framework.added_at.is_some());
        !self.left_out_of(rotation).is_empty()
            || self.unseen_among(rotation) > 0
            || shows_only_members && !shows_all_subscribing
    }

    /// How many numbers between the lowest and the highest of the members' are nowhere in the log.
    pub(super) fn unseen_among(&self, rotation: &Rotation) -> u64 {
        let numbers = self.numbers_of(rotation);
        let (Some(&lowest), Some(&highest)) = (numbers.iter().min(), numbers.iter().max()) else {
            return 0;
        };
        let all_numbers = self
            .frameworks
            .iter()
            .filter_map(|framework| framework.number().parse().ok());
        let seen = all_numbers
            .filter(|number| (lowest..=highest).contains(number))
            .count();
        (u64::from(highest - lowest) + 1).saturating_sub(seen as u64)
    }

    fn numbers_of(&self, rotation: &Rotation) -> Vec<u32> {
        let members = rotation.members.iter();
        members
            .filter_map(|&position| self.frameworks[position].number().parse().ok())
            .collect()
    }
}
