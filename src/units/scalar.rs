//! Scalar resources in whole thousandths, as Mesos rounds them.

use std::fmt;
use std::ops::{Add, AddAssign, Sub, SubAssign};

use thin_vec::ThinVec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scalar(u64);

impl Scalar {
    pub const ZERO: Self = Self(0);
    /// Small enough that a whole cluster's worth still adds up exactly.
    pub const MAX: f64 = 1e10;

    pub const fn whole(units: u64) -> Self {
        Self(units.saturating_mul(1000))
    }

    pub fn from_f64(value: f64) -> Self {
        Self((value * 1000.0).round() as u64)
    }

    pub const fn thousandths(self) -> u64 {
        self.0
    }

    pub const fn floor(self) -> u64 {
        self.0 / 1000
    }

    /// The double that Mesos makes of it, which is not always `thousandths / 1000.0`.
    pub fn as_mesos_double(self) -> f64 {
        (self.0 / 1000) as f64 + (self.0 % 1000) as f64 / 1000.0
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    pub fn times(self, count: u64) -> Self {
        Self(self.0.saturating_mul(count))
    }
}

impl Add for Scalar {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Stops at zero.
impl Sub for Scalar {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_f64().fmt(f)
    }
}

/// A scalar resource's position in the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ResourceKind(pub usize);

impl ResourceKind {
    pub const CPUS: Self = Self(0);
    pub const MEM: Self = Self(1);
    pub const DISK: Self = Self(2);
    pub const GPUS: Self = Self(3);
    pub const BUILT_IN: [&str; 4] = ["cpus", "mem", "disk", "gpus"];
}

/// An amount of each kind; a missing kind is zero. The built-in kinds need no allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Quantities {
    built_in: [Scalar; 4],
    /// Never ends in a zero, so that equal quantities compare equal.
    named: ThinVec<Scalar>,
}

impl Quantities {
    pub fn get(&self, kind: ResourceKind) -> Scalar {
        match kind.0.checked_sub(4) {
            None => self.built_in[kind.0],
            Some(index) => self.named.get(index).copied().unwrap_or_default(),
        }
    }

    pub fn set(&mut self, kind: ResourceKind, amount: Scalar) {
        match kind.0.checked_sub(4) {
            None => self.built_in[kind.0] = amount,
            Some(index) => {
                self.named
                    .resize(self.named.len().max(index + 1), Scalar::ZERO);
                self.named[index] = amount;
                self.trim();
            }
        }
    }

    /// The kinds with an amount above zero.
    pub fn iter(&self) -> impl Iterator<Item = (ResourceKind, Scalar)> {
        let all = self.built_in.iter().chain(&self.named).enumerate();
        all.filter(|(_, amount)| !amount.is_zero())
            .map(|(kind, amount)| (ResourceKind(kind), *amount))
    }

    pub fn is_empty(&self) -> bool {
        self.built_in == [Scalar::ZERO; 4] && self.named.is_empty()
    }

    pub fn contains(&self, other: &Self) -> bool {
        let covers = |(own, other): (&Scalar, &Scalar)| own >= other;
        self.built_in.iter().zip(&other.built_in).all(covers)
            && self.named.len() >= other.named.len()
            && self.named.iter().zip(&other.named).all(covers)
    }

    /// What is left after taking as much of `other` as there is. Each kind stops at zero.
    #[must_use]
    pub fn saturating_sub(&self, other: &Self) -> Self {
        let mut difference = self.clone();
        difference.combine(other, Scalar::sub);
        difference
    }

    /// Lowers each kind to its amount in `ceiling`.
    pub fn chop(&mut self, ceiling: &Self) {
        self.combine(ceiling, Scalar::min);
    }

    /// The largest fraction of `total` held of any kind, and that kind.
    pub fn dominant_share(&self, total: &Self) -> Option<(ResourceKind, f64)> {
        self.shares(total)
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    /// The fraction of `total` held of each kind that both have.
    pub fn shares(&self, total: &Self) -> impl Iterator<Item = (ResourceKind, f64)> {
        self.iter().filter_map(|(kind, held)| {
            let whole = total.get(kind);
            (!whole.is_zero()).then(|| (kind, held.as_mesos_double() / whole.as_mesos_double()))
        })
    }

    fn combine(&mut self, other: &Self, operation: impl Fn(Scalar, Scalar) -> Scalar) {
        for (own, other) in self.built_in.iter_mut().zip(other.built_in) {
            *own = operation(*own, other);
        }
        if !(self.named.is_empty() && other.named.is_empty()) {
            self.named
                .resize(self.named.len().max(other.named.len()), Scalar::ZERO);
            for (index, own) in self.named.iter_mut().enumerate() {
                *own = operation(*own, other.named.get(index).copied().unwrap_or_default());
            }
            self.trim();
        }
    }

    fn trim(&mut self) {
        while self.named.last() == Some(&Scalar::ZERO) {
            self.named.pop();
        }
    }
}

impl AddAssign<&Self> for Quantities {
    fn add_assign(&mut self, other: &Self) {
        self.combine(other, Scalar::add);
    }
}

/// Subtracts exactly. Taking more than is there is a bug, such as a double free.
impl SubAssign<&Self> for Quantities {
    #[track_caller]
    fn sub_assign(&mut self, other: &Self) {
        debug_assert!(self.contains(other), "{self:?} lacks {other:?}");
        self.combine(other, Scalar::sub);
    }
}

impl FromIterator<(ResourceKind, Scalar)> for Quantities {
    fn from_iter<I: IntoIterator<Item = (ResourceKind, Scalar)>>(items: I) -> Self {
        let mut sum = Self::default();
        for (kind, amount) in items {
            sum.set(kind, sum.get(kind) + amount);
        }
        sum
    }
}
