//! Searches a row of values for the first that is good enough.

use std::collections::BTreeMap;

use crate::analysis::experiment::runs::{Unanswered, gather};

/// A range of no more values than this is tried whole.
const MAX_TRIED_WHOLE: u64 = 32;
/// A longer one is first tried at the ends of this many equal parts.
const FIRST_PARTS: u64 = 12;
/// The part that has the edge is then divided into this many, again and again.
const LATER_PARTS: u64 = 3;
/// This many values are tried on each side of the edge, where a ragged one is likeliest to show.
const NEIGHBOURS: u64 = 3;

/// What has been learnt about the positions from 0 up.
pub struct Edge {
    /// Whether each position that was tried holds.
    pub tried: BTreeMap<u64, bool>,
}

impl Edge {
    /// Looks for the first of `count` positions that `holds`, with no trust that all later ones do.
    pub fn find(
        count: u64,
        mut holds: impl FnMut(u64) -> Result<bool, Unanswered>,
    ) -> Result<Self, Unanswered> {
        let mut edge = Self {
            tried: BTreeMap::new(),
        };
        let parts = if count <= MAX_TRIED_WHOLE {
            count
        } else {
            FIRST_PARTS
        };
        let mut next = divide(0, count - 1, parts);
        while !next.is_empty() {
            let results = gather(next.iter().map(|&position| holds(position)))?;
            edge.tried.extend(next.into_iter().zip(results));
            next = edge.still_to_try(count);
        }
        Ok(edge)
    }

    /// The first position that is known to hold.
    pub fn first_holding(&self) -> Option<u64> {
        let (position, _) = self.tried.iter().find(|(_, holds)| **holds)?;
        Some(*position)
    }

    /// The positions past that one which fail all the same.
    pub fn relapses(&self) -> Vec<u64> {
        let past_the_edge = self.tried.iter().skip_while(|(_, holds)| !**holds);
        past_the_edge
            .filter(|(_, holds)| !**holds)
            .map(|(position, _)| *position)
            .collect()
    }

    fn still_to_try(&self, count: u64) -> Vec<u64> {
        let Some(edge) = self.first_holding() else {
            return Vec::new();
        };
        let last_failing = self
            .tried
            .range(..edge)
            .next_back()
            .map_or(0, |(position, _)| *position);
        let mut positions = if edge - last_failing > NEIGHBOURS {
            divide(last_failing, edge, LATER_PARTS)
        } else {
            (edge.saturating_sub(NEIGHBOURS)..count.min(edge + NEIGHBOURS)).collect()
        };
        positions.retain(|position| !self.tried.contains_key(position));
        positions
    }
}

/// The ends of `parts` nearly equal parts, from `first` to `last`.
fn divide(first: u64, last: u64, parts: u64) -> Vec<u64> {
    let mut ends: Vec<u64> = (0..=parts)
        .map(|part| first + (last - first) * part / parts)
        .collect();
    ends.dedup();
    ends
}

/// The first number in `range` that `holds`, if all later ones do. It is the range's end if none does.
pub fn bisect(
    range: std::ops::Range<u64>,
    mut holds: impl FnMut(u64) -> Result<bool, Unanswered>,
) -> Result<u64, Unanswered> {
    let (mut low, mut high) = (range.start, range.end);
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle)? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_edge_of_a_long_range_is_found_in_few_tries() {
        for first in 0..1000 {
            let edge = Edge::find(1000, |position| Ok(position >= first)).unwrap();
            assert_eq!(edge.first_holding(), Some(first));
            assert!(edge.relapses().is_empty());
            assert!(edge.tried.len() < 30);
            assert_eq!(bisect(0..1000, |position| Ok(position >= first)), Ok(first));
        }
    }

    #[test]
    fn a_ragged_edge_is_noticed() {
        let edge = Edge::find(1000, |position| Ok(position >= 500 && position != 501)).unwrap();
        assert_eq!(
            (edge.first_holding(), edge.relapses()),
            (Some(500), vec![501])
        );
        let short = Edge::find(20, |position| Ok(position == 3)).unwrap();
        assert_eq!(
            (short.first_holding(), short.relapses().len()),
            (Some(3), 16)
        );
    }
}
