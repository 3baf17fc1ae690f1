//! Sets of ports, as Mesos writes them: `[31000-32000, 8080-8080]`.

use std::fmt;
use std::ops::{AddAssign, SubAssign};
use std::str::FromStr;

use smallvec::SmallVec;

use super::Order;
use super::text::join;

/// A set of numbers, like Mesos's `Value::Ranges`. Attributes use it as well as ports.
///
/// It holds the first and the last number of each range. The ranges are sorted, and merged where
/// they touch, so that equal sets compare equal.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Ports(SmallVec<[(u32, u32); 2]>);

/// The derived clone would push the ranges one at a time, and every offer and booking is cloned.
impl Clone for Ports {
    #[inline]
    fn clone(&self) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        Self(SmallVec::from_slice(&self.0))
    }
}

fn range_length(first: u32, last: u32) -> u64 {
    u64::from(last - first) + 1
}

impl Ports {
    /// The numbers from `first` to `last`, both included.
    pub fn range(first: u32, last: u32) -> Self {
        Self(SmallVec::from_slice(&[(first, last)]))
    }

    /// Each port, in order.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self) -> u64 {
        self.0
            .iter()
            .map(|&(first, last)| range_length(first, last))
            .sum()
    }

    /// The first and the last number of each range, in order.
    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn contains(&self, other: &Self) -> bool {
        other
            .0
            .iter()
            .all(|&(first, last)| self.contains_range(first, last))
    }

    fn contains_range(&self, first: u32, last: u32) -> bool {
        self.0
            .iter()
            .any(|&(own_first, own_last)| own_first <= first && last <= own_last)
    }

    /// The lowest `count` numbers of the set, or all of them if there are fewer.
    pub fn lowest(&self, count: u64) -> Self {
        let mut taken = Self::default();
        let mut missing = count;
        for &(first, last) in &self.0 {
            if missing == 0 {
                break;
            }
            let length = missing.min(range_length(first, last));
            taken.0.push((first, first + (length - 1) as u32));
            missing -= length;
        }
        taken
    }
}

/// The union of two sets.
impl AddAssign<&Self> for Ports {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        if !other.is_empty() {
            self.merge(other);
        }
    }
}

/// The difference of two sets. Numbers that only `other` has are ignored.
impl SubAssign<&Self> for Ports {
    #[inline]
    fn sub_assign(&mut self, other: &Self) {
        for &(first, last) in &other.0 {
            self.cut(first, last);
        }
    }
}

impl Ports {
    fn merge(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
        self.0.order();
        self.0.dedup_by(|(next_first, next_last), (_, kept_last)| {
            let touches = *next_first <= kept_last.saturating_add(1);
            if touches {
                *kept_last = (*kept_last).max(*next_last);
            }
            touches
        });
    }

    fn cut(&mut self, cut_first: u32, cut_last: u32) {
        for (first, last) in std::mem::take(&mut self.0) {
            if first < cut_first {
                self.0.push((first, last.min(cut_first - 1)));
            }
            if last > cut_last {
                self.0.push((first.max(cut_last + 1), last));
            }
        }
    }
}

impl FromStr for Ports {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse_ranges(text).ok_or_else(|| {
            format!("`{text}` is not a list of ranges. Write it like [31000-32000,8080-8080].")
        })
    }
}

fn parse_ranges(text: &str) -> Option<Ports> {
    let inside = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    let mut ports = Ports::default();
    for range in inside.split(',') {
        if range.trim().is_empty() {
            continue;
        }
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let first = first.trim().parse().ok()?;
        let last = last.trim().parse().ok()?;
        if first > last {
            return None;
        }
        ports += &Ports::range(first, last);
    }
    Some(ports)
}

impl fmt::Display for Ports {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.0.iter().map(|(first, last)| format!("{first}-{last}"));
        write!(f, "[{}]", join(ranges, ", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_merge_and_split() {
        let mut ports: Ports = "[8-9, 1-5, 6-6]".parse().unwrap();
        assert_eq!(ports.to_string(), "[1-6, 8-9]");
        assert_eq!(ports.lowest(7).to_string(), "[1-6, 8-8]");
        ports -= &"[3-4, 6-8]".parse().unwrap();
        assert_eq!(ports.to_string(), "[1-2, 5-5, 9-9]");
        assert!(!ports.contains(&Ports::range(2, 5)));
    }
}
