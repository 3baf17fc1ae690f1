use super::text::join;
use crate::units::Order;
use smallvec::SmallVec;
use std::fmt;
use std::ops::{AddAssign, SubAssign};
use std::str::FromStr;

/// A set of numbers as inclusive ranges, sorted and merged where they touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ports(SmallVec<[(u32, u32); 2]>);

impl Ports {
    pub fn range(first: u32, last: u32) -> Self {
        Self(SmallVec::from_slice(&[(first, last)]))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self) -> u64 {
        self.0
            .iter()
            .map(|(first, last)| u64::from(last - first) + 1)
            .sum()
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn contains(&self, other: &Self) -> bool {
        other.0.iter().all(|inner| {
            self.0
                .iter()
                .any(|outer| outer.0 <= inner.0 && inner.1 <= outer.1)
        })
    }

    /// The lowest `count` of them, or all if there are fewer.
    pub fn lowest(&self, mut count: u64) -> Self {
        let mut taken = Self::default();
        for &(first, last) in &self.0 {
            if count == 0 {
                break;
            }
            let length = count.min(u64::from(last - first) + 1);
            taken.0.push((first, first + (length - 1) as u32));
            count -= length;
        }
        taken
    }
}

impl AddAssign<&Self> for Ports {
    fn add_assign(&mut self, other: &Self) {
        if other.is_empty() {
            return;
        }
        self.0.extend_from_slice(&other.0);
        self.0.order();
        self.0.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
    }
}

impl SubAssign<&Self> for Ports {
    fn sub_assign(&mut self, other: &Self) {
        for &(cut_first, cut_last) in &other.0 {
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
}

impl FromStr for Ports {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unreadable =
            || format!("`{text}` is not a list of ranges. Write it like [31000-32000,8080-8080].");
        let inside = text
            .trim()
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .ok_or_else(unreadable)?;
        let mut ports = Self::default();
        for range in inside.split(',').filter(|range| !range.trim().is_empty()) {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            match (first.trim().parse(), last.trim().parse()) {
                (Ok(first), Ok(last)) if first <= last => ports += &Self::range(first, last),
                _ => return Err(unreadable()),
            }
        }
        Ok(ports)
    }
}

impl fmt::Display for Ports {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "[{}]",
            join(
                self.0.iter().map(|(first, last)| format!("{first}-{last}")),
                ", "
            )
        )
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
