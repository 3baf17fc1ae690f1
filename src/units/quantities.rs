//! An amount of each scalar resource, with no regard to reservations.

use std::ops::{Add, AddAssign, Sub, SubAssign};

use thin_vec::ThinVec;

use super::{ResourceKind, Scalar};

const BUILT_IN_COUNT: usize = ResourceKind::BUILT_IN.len();

/// An amount of each kind of scalar resource, like Mesos's `ResourceQuantities`.
///
/// Shares, quota and totals are all counted in these. A kind that was never set is zero. The
/// built-in kinds are stored inline, so that the usual value is copied without an allocation.
///
/// There are two ways to subtract. `-=` is exact, and asserts in a debug build that nothing is
/// missing. [`Self::saturating_sub`] stops at zero, for questions such as "what is still unmet?".
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Quantities {
    built_in: [Scalar; BUILT_IN_COUNT],
    /// The kinds that a scenario has named. The list never ends in a zero, so that equal
    /// quantities compare equal.
    custom: ThinVec<Scalar>,
}

impl Quantities {
    pub fn get(&self, kind: ResourceKind) -> Scalar {
        match kind.0.checked_sub(BUILT_IN_COUNT) {
            None => self.built_in[kind.0],
            Some(index) => self.custom_at(index),
        }
    }

    pub fn set(&mut self, kind: ResourceKind, amount: Scalar) {
        match kind.0.checked_sub(BUILT_IN_COUNT) {
            None => self.built_in[kind.0] = amount,
            Some(index) => {
                self.pad_custom(index + 1);
                self.custom[index] = amount;
                self.trim_custom();
            }
        }
    }

    /// The kinds whose amount is above zero, in the catalog's order.
    pub fn iter(&self) -> impl Iterator<Item = (ResourceKind, Scalar)> {
        let kinds = (0..BUILT_IN_COUNT + self.custom.len()).map(ResourceKind);
        kinds
            .map(|kind| (kind, self.get(kind)))
            .filter(|(_, amount)| !amount.is_zero())
    }

    pub fn is_empty(&self) -> bool {
        self.built_in == [Scalar::ZERO; BUILT_IN_COUNT] && self.custom.is_empty()
    }

    /// Whether this has at least as much of every kind as `other`.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        let covers = |(own, other): (&Scalar, &Scalar)| own >= other;
        self.built_in.iter().zip(&other.built_in).all(covers)
            && self.custom.len() >= other.custom.len()
            && self.custom.iter().zip(&other.custom).all(covers)
    }

    /// What is left after taking as much of `other` as there is. Each kind stops at zero.
    #[must_use]
    pub fn saturating_sub(&self, other: &Self) -> Self {
        let mut difference = self.clone();
        difference.remove_saturating(other);
        difference
    }

    #[inline]
    pub(super) fn remove_saturating(&mut self, other: &Self) {
        self.combine(other, Scalar::sub);
    }

    /// Lowers each kind to at most its amount in `ceiling`. Mesos calls this chopping.
    pub fn chop(&mut self, ceiling: &Self) {
        self.combine(ceiling, Scalar::min);
    }

    /// The kind of which this is the largest fraction of `total`, and that fraction.
    ///
    /// Of two kinds with equal fractions, the first in the catalog is given.
    pub fn dominant_share(&self, total: &Self) -> Option<(ResourceKind, f64)> {
        let mut dominant = None;
        for (kind, share) in self.shares(total) {
            if dominant.is_none_or(|(_, largest)| share > largest) {
                dominant = Some((kind, share));
            }
        }
        dominant
    }

    /// The fraction of `total` that this is, for each kind that both have.
    pub fn shares(&self, total: &Self) -> impl Iterator<Item = (ResourceKind, f64)> {
        self.iter().filter_map(|(kind, held)| {
            let whole = total.get(kind);
            if whole.is_zero() {
                return None;
            }
            Some((kind, held.as_mesos_double() / whole.as_mesos_double()))
        })
    }

    /// Replaces each amount by `operation` of it and the same kind's amount in `other`.
    #[inline]
    fn combine(&mut self, other: &Self, operation: impl Fn(Scalar, Scalar) -> Scalar) {
        for (own, other) in self.built_in.iter_mut().zip(other.built_in) {
            *own = operation(*own, other);
        }
        if !self.custom.is_empty() || !other.custom.is_empty() {
            self.combine_custom(other, &operation);
        }
    }

    #[cold]
    fn combine_custom(&mut self, other: &Self, operation: &dyn Fn(Scalar, Scalar) -> Scalar) {
        self.pad_custom(other.custom.len());
        for (index, own) in self.custom.iter_mut().enumerate() {
            *own = operation(*own, other.custom_at(index));
        }
        self.trim_custom();
    }

    fn custom_at(&self, index: usize) -> Scalar {
        self.custom.get(index).copied().unwrap_or_default()
    }

    fn pad_custom(&mut self, length: usize) {
        if self.custom.len() < length {
            self.custom.resize(length, Scalar::ZERO);
        }
    }

    fn trim_custom(&mut self) {
        while self.custom.last() == Some(&Scalar::ZERO) {
            self.custom.pop();
        }
    }
}

impl AddAssign<&Self> for Quantities {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        self.combine(other, Scalar::add);
    }
}

/// Subtracts exactly. Taking more than is there is a bug, such as a double free.
impl SubAssign<&Self> for Quantities {
    #[inline]
    #[track_caller]
    fn sub_assign(&mut self, other: &Self) {
        debug_assert!(self.contains(other), "{self:?} lacks {other:?}");
        self.remove_saturating(other);
    }
}

/// Amounts of the same kind are added up.
impl FromIterator<(ResourceKind, Scalar)> for Quantities {
    fn from_iter<I: IntoIterator<Item = (ResourceKind, Scalar)>>(items: I) -> Self {
        let mut sum = Self::default();
        for (kind, amount) in items {
            sum.set(kind, sum.get(kind) + amount);
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cpus_and_mem(cpus: u64, mem: u64) -> Quantities {
        let mut quantities = Quantities::default();
        quantities.set(ResourceKind::CPUS, Scalar::whole(cpus));
        quantities.set(ResourceKind::MEM, Scalar::whole(mem));
        quantities
    }

    #[test]
    fn saturating_subtraction_stops_each_kind_at_zero() {
        let left = cpus_and_mem(2, 512).saturating_sub(&cpus_and_mem(3, 128));
        assert_eq!(left, cpus_and_mem(0, 384));
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic(expected = "lacks")]
    fn freeing_the_same_resources_twice_is_caught() {
        let mut used = cpus_and_mem(2, 512);
        used -= &cpus_and_mem(2, 512);
        used -= &cpus_and_mem(2, 512);
    }

    #[test]
    fn the_dominant_share_is_the_largest_fraction() {
        // The DRF paper's user A holds 3 of 9 CPUs and 12 of 18 GB.
        let share = cpus_and_mem(3, 12).dominant_share(&cpus_and_mem(9, 18));
        assert_eq!(share, Some((ResourceKind::MEM, 2.0 / 3.0)));
    }
}
