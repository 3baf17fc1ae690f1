//! An amount of one scalar resource, and the number that stands for that resource's name.

use std::fmt;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// An amount of a scalar resource, such as 0.5 CPUs or 4,096 MB.
///
/// It is kept in whole thousandths. Mesos rounds to the same precision whenever it adds or
/// compares scalars (`convertToFixed` in `values.cpp`), so both arrive at the same sums.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Scalar(u64);

impl Scalar {
    pub const ZERO: Self = Self(0);
    /// The largest amount that a file may give. A whole cluster's worth still adds up exactly.
    pub const MAX: f64 = 1e10;

    pub const fn whole(units: u64) -> Self {
        Self(units.saturating_mul(1000))
    }

    /// Rounds to the nearest thousandth.
    pub fn from_f64(value: f64) -> Self {
        Self((value * 1000.0).round() as u64)
    }

    pub const fn thousandths(self) -> u64 {
        self.0
    }

    /// The whole units, with any fraction dropped.
    pub const fn floor(self) -> u64 {
        self.0 / 1000
    }

    /// The double that Mesos's `convertToFloating` makes of this amount.
    ///
    /// It can differ from [`Self::as_f64`] in its last bit, which is enough to break a tie between
    /// two shares the other way.
    pub fn as_mesos_double(self) -> f64 {
        let units = (self.0 / 1000) as f64;
        let fraction = (self.0 % 1000) as f64 / 1000.0;
        units + fraction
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

/// An amount is never negative, so the difference stops at zero.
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

/// Stands for the name of a scalar resource, by its position in the [`Catalog`](super::Catalog).
///
/// The four that Mesos knows come first, and any that a scenario names follow. Ports are not a
/// scalar, and have no kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ResourceKind(pub usize);

impl ResourceKind {
    pub const CPUS: Self = Self(0);
    pub const MEM: Self = Self(1);
    pub const DISK: Self = Self(2);
    pub const GPUS: Self = Self(3);
    /// The names of the four kinds above, in order.
    pub const BUILT_IN: [&str; 4] = ["cpus", "mem", "disk", "gpus"];
}
