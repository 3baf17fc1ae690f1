//! Percentiles of any number of values, in bounded memory.

use crate::units::IdMap;

/// A histogram is exact while it has had no more distinct values than this.
const MAX_EXACT_VALUES: usize = 4096;

/// Past that, it ignores this many of the 52 bits of a value's mantissa. The 8 that are left tell
/// values apart to within 0.4 %.
const COARSE_SHIFT: u32 = 44;

/// Allows for rounding, when the weights add up to exactly the fraction that is asked for.
const TOLERANCE: f64 = 1e-12;

/// Values that are not negative, each with a weight.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    /// The key is the leading bits of the values, which are in the same order as they are.
    buckets: IdMap<u64, Bucket>,
    /// How many low bits of a value its key leaves out.
    shift: u32,
    weight: f64,
    weighted_sum: f64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Bucket {
    largest: f64,
    weight: f64,
}

impl Histogram {
    pub fn add(&mut self, value: f64, weight: f64) {
        self.weight += weight;
        self.weighted_sum += value * weight;
        self.add_to_bucket(value, weight);
    }

    /// Adds all the values of another.
    pub fn merge(&mut self, other: &Self) {
        self.weight += other.weight;
        self.weighted_sum += other.weighted_sum;
        for bucket in other.buckets.values() {
            self.add_to_bucket(bucket.largest, bucket.weight);
        }
    }

    fn add_to_bucket(&mut self, value: f64, weight: f64) {
        let bucket = self.buckets.get_or_default(value.to_bits() >> self.shift);
        bucket.largest = bucket.largest.max(value);
        bucket.weight += weight;
        if self.shift == 0 && self.buckets.len() > MAX_EXACT_VALUES {
            self.shift = COARSE_SHIFT;
            for exact in std::mem::take(&mut self.buckets).values() {
                self.add_to_bucket(exact.largest, exact.weight);
            }
        }
    }

    /// Each distinct value with its weight, the smallest first.
    pub fn weighted_values(&self) -> impl Iterator<Item = (f64, f64)> {
        let buckets = self.buckets.values();
        buckets.map(|bucket| (bucket.largest, bucket.weight))
    }

    /// The sum of the values, each times its weight.
    pub fn sum(&self) -> f64 {
        self.weighted_sum
    }

    pub fn mean(&self) -> Option<f64> {
        if self.weight > 0.0 {
            Some(self.weighted_sum / self.weight)
        } else {
            None
        }
    }

    /// The smallest value that has at least this fraction of the weight at or below it. This is the
    /// nearest-rank percentile, so the median of 1, 2, 3 and 4 is 2.
    pub fn quantile(&self, fraction: f64) -> Option<f64> {
        let wanted = fraction * self.weight * (1.0 - TOLERANCE);
        let mut seen = 0.0;
        let mut value = None;
        for bucket in self.buckets.values() {
            seen += bucket.weight;
            value = Some(bucket.largest);
            if fraction < 1.0 && seen >= wanted {
                break;
            }
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use super::Histogram;

    fn of_range(last: u32) -> Histogram {
        let mut histogram = Histogram::default();
        for value in 1..=last {
            histogram.add(value.into(), 1.0);
        }
        histogram
    }

    #[test]
    fn few_values_give_exact_percentiles() {
        let histogram = of_range(1000);
        assert_eq!(histogram.quantile(0.5), Some(500.0));
        assert_eq!(histogram.quantile(0.95), Some(950.0));
        assert_eq!(histogram.quantile(1.0), Some(1000.0));
        assert_eq!(histogram.mean(), Some(500.5));
        assert_eq!(Histogram::default().quantile(0.5), None);
    }

    #[test]
    fn many_values_give_percentiles_to_within_half_a_per_cent() {
        let histogram = of_range(100_000);
        let median = histogram.quantile(0.5).unwrap();
        assert!((50_000.0..50_200.0).contains(&median), "{median}");
        assert_eq!(histogram.quantile(1.0), Some(100_000.0));
        assert_eq!(histogram.mean(), Some(50_000.5));
    }

    #[test]
    fn a_weight_counts_as_that_many_values() {
        let mut histogram = of_range(3);
        let mut heavy = Histogram::default();
        heavy.add(10.0, 4.0);
        histogram.merge(&heavy);
        assert_eq!(histogram.quantile(0.5), Some(10.0));
        assert_eq!(histogram.sum(), 46.0);
    }
}
