//! The heaps that the [queue](super::queue) is made of.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::protocol::Envelope;
use crate::units::Time;

/// A heap keeps this many vacant slots, so that a small one is not forever growing again.
pub const SPARE_SLOTS: usize = 256;

/// An entry's place in the order: by time, and then by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub time: Time,
    number: u64,
}

impl Key {
    /// Later than any entry.
    pub const NEVER: Self = Self::after(Time::NEVER);

    pub const fn new(time: Time, number: u64) -> Self {
        Self { time, number }
    }

    /// Later than any entry at `time`, and earlier than any after it.
    pub const fn after(time: Time) -> Self {
        Self::new(time, u64::MAX)
    }

    /// Comparing one wide integer takes no branch, and a heap's branches cannot be predicted.
    fn as_integer(self) -> u128 {
        u128::from(self.time.nanos()) << u64::BITS | u128::from(self.number)
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_integer().cmp(&other.as_integer())
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// An item of a [`BinaryHeap`]. The earliest key counts as the greatest, and so comes out first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keyed<Item> {
    pub key: Key,
    pub item: Item,
}

impl<Item: Eq> Ord for Keyed<Item> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.key.cmp(&self.key)
    }
}

impl<Item: Eq> PartialOrd for Keyed<Item> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The earliest key in the heap, which is [`Key::NEVER`] if that is empty.
pub fn first_key<Item: Eq>(heap: &BinaryHeap<Keyed<Item>>) -> Key {
    heap.peek().map_or(Key::NEVER, |first| first.key)
}

/// A heap that leaves its envelopes where they are. Only their keys move when it is sifted.
#[derive(Clone, Debug, Default)]
pub struct EnvelopeHeap {
    /// The position in `slots` of each envelope.
    order: BinaryHeap<Keyed<u32>>,
    slots: Vec<Option<Envelope>>,
    /// The positions in `slots` that are `None`.
    vacant: Vec<u32>,
}

impl EnvelopeHeap {
    pub fn first_key(&self) -> Key {
        first_key(&self.order)
    }

    /// The envelopes, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = &Envelope> {
        self.slots.iter().flatten()
    }

    /// How many envelopes it has room for, whether or not they are there.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn push(&mut self, key: Key, envelope: Envelope) {
        let slot = self.vacant.pop().unwrap_or_else(|| self.add_slot());
        self.slots[slot as usize].get_or_insert(envelope);
        self.order.push(Keyed { key, item: slot });
    }

    fn add_slot(&mut self) -> u32 {
        self.slots.push(None);
        self.slots.len() as u32 - 1
    }

    /// Takes out the earliest envelope. There must be one.
    #[inline]
    pub fn pop(&mut self) -> Envelope {
        let slot = self.order.pop().expect("an envelope is due").item;
        self.vacant.push(slot);
        self.slots[slot as usize]
            .take()
            .expect("its slot is filled")
    }

    /// Gives up the slots that a burst once needed, which every later snapshot would copy.
    pub fn compact(&mut self) {
        if self.vacant.len() <= self.order.len() + SPARE_SLOTS {
            return;
        }
        let burst = std::mem::take(self);
        for envelope in burst.slots.into_iter().flatten() {
            self.push(Key::new(envelope.arrives, envelope.number), envelope);
        }
    }
}
