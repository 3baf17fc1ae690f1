//! Random draws that depend only on the seed, an entity's name and a purpose.

use super::Duration;
use xxhash_rust::xxh64::xxh64;

/// The same on every platform and in every release.
pub fn stable_hash(text: &str) -> u64 {
    xxh64(text.as_bytes(), 0)
}

/// A stream of draws. Streams share no state, so adding an entity disturbs no other's luck.
#[derive(Clone, Copy, Debug)]
pub struct Rng {
    key: u64,
    drawn: u64,
}

impl Rng {
    pub fn new(seed: u64, entity: &str, purpose: &str) -> Self {
        Self {
            key: xxh64(purpose.as_bytes(), xxh64(entity.as_bytes(), seed)),
            drawn: 0,
        }
    }

    /// The stream of one numbered thing, such as a task, whatever was drawn for the others.
    pub fn for_item(self, number: u64) -> Self {
        Self {
            key: xxh64(&number.to_be_bytes(), !self.key),
            drawn: 0,
        }
    }

    pub fn bits(&mut self) -> u64 {
        self.drawn += 1;
        xxh64(&self.drawn.to_le_bytes(), self.key)
    }

    /// Uniform in [0, 1).
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn up_to(&mut self, longest: Duration) -> Duration {
        longest.scaled(self.fraction())
    }

    /// Exponential, with mean 1.
    pub fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.fraction())
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.bits() % (last as u64 + 1)) as usize);
        }
    }
}
