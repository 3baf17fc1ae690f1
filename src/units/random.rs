//! Random draws that depend only on the seed, an entity's name and a purpose.

use twox_hash::XxHash64;

use super::Duration;

/// How many random bits fit into the mantissa of a double.
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS;

/// A hash of a text that is the same on every platform and in every release.
pub fn stable_hash(text: &str) -> u64 {
    XxHash64::oneshot(0, text.as_bytes())
}

/// A stream of random draws, for one purpose of one entity.
///
/// A draw is a hash of the stream's key and a counter, and streams share no state. So adding an
/// agent to a scenario changes no other agent's draws, and a what-if changes only what it touches.
/// The results are part of every pinned digest, which is why this is not a library's generator.
#[derive(Clone, Copy, Debug)]
pub struct Rng {
    key: u64,
    /// How many draws have been made.
    counter: u64,
}

impl Rng {
    pub fn new(seed: u64, entity: &str, purpose: &str) -> Self {
        let entity_key = XxHash64::oneshot(seed, entity.as_bytes());
        Self {
            key: XxHash64::oneshot(entity_key, purpose.as_bytes()),
            counter: 0,
        }
    }

    /// The stream of one numbered thing, such as a task, whatever was drawn for the others.
    pub fn for_item(self, number: u64) -> Self {
        Self {
            key: XxHash64::oneshot(!self.key, &number.to_be_bytes()),
            counter: 0,
        }
    }

    /// Draws 64 random bits.
    pub fn next_u64(&mut self) -> u64 {
        self.counter += 1;
        XxHash64::oneshot(self.key, &self.counter.to_le_bytes())
    }

    /// Draws uniformly from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        let numerator = self.next_u64() >> (u64::BITS - FRACTION_BITS);
        numerator as f64 / (1u64 << FRACTION_BITS) as f64
    }

    /// Draws a duration uniformly from zero to `longest`.
    pub fn up_to(&mut self, longest: Duration) -> Duration {
        longest.scaled(self.fraction())
    }

    /// Draws from the exponential distribution with mean 1.
    pub fn exponential(&mut self) -> f64 {
        -libm::log(1.0 - self.fraction())
    }

    /// Puts the items into a random order, by the Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            // The arithmetic is done in `u64`, because `usize` is narrower on wasm32.
            let chosen = self.next_u64() % (last as u64 + 1);
            items.swap(last, chosen as usize);
        }
    }
}
