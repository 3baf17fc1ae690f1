//! The map for ids that come in no particular sequence.

use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::vec;

use hashbrown::HashTable;

use super::Order;

/// A map with no more entries than this is searched from end to end, which is quicker than hashing.
const MAX_UNINDEXED: usize = 8;

/// A hash map that is iterated in order of id, so that no run can come to depend on hash order.
///
/// Looking up, inserting and removing take constant time. Iterating sorts the entries first, so on
/// a hot path use [`Self::unordered`] if the order makes no difference.
///
/// The standard maps do not serve here. The entries of this one lie side by side, so that a
/// snapshot copies no empty space, and the many maps that stay small have no index at all. Each
/// kind of `BTreeMap` would also cost the page several kilobytes of download.
#[derive(Clone, Debug)]
pub struct IdMap<Id, Value> {
    entries: Vec<(Id, Value)>,
    /// The position of every entry, once there have been more than [`MAX_UNINDEXED`].
    index: Option<Box<HashTable<u32>>>,
}

impl<Id, Value> Default for IdMap<Id, Value> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            index: None,
        }
    }
}

/// Hashes consecutive ids to neighbouring buckets.
///
/// Ids are made, and mostly looked up, in sequence. So each block of them is kept together, where
/// it shares a line of the processor's cache, and only the blocks are scattered.
struct BlockHasher(u32);

impl BlockHasher {
    const BLOCK_LENGTH: u32 = 16;
    /// The multiplier of Fibonacci hashing.
    const SCATTER: u32 = 0x9E37_79B9;
    /// The table takes the bucket from a hash's low bits, and a tag from these.
    const TAG_BITS: u32 = 0xFE00_0000;
}

impl Hasher for BlockHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u32(byte.into());
        }
    }

    fn write_u32(&mut self, word: u32) {
        self.0 = self.0.wrapping_mul(Self::SCATTER).wrapping_add(word);
    }

    fn write_u64(&mut self, word: u64) {
        self.write_u32(word as u32);
    }

    fn finish(&self) -> u64 {
        let block = self.0 / Self::BLOCK_LENGTH;
        // The best mixed bits of a product are its high ones, and the rotation brings them down.
        let block_start = block.wrapping_mul(Self::SCATTER).rotate_left(20);
        let bucket = block_start.wrapping_add(self.0 % Self::BLOCK_LENGTH);
        let tag = self.0.wrapping_mul(Self::SCATTER);
        let half = u64::from((bucket & !Self::TAG_BITS) | (tag & Self::TAG_BITS));
        // Both halves are the same, since on wasm32 the table reads only the lower one.
        (half << 32) | half
    }
}

fn hash(id: &impl Hash) -> u64 {
    let mut hasher = BlockHasher(0);
    id.hash(&mut hasher);
    hasher.finish()
}

fn id_at<Id, Value>(entries: &[(Id, Value)], position: u32) -> &Id {
    let (id, _) = &entries[position as usize];
    id
}

impl<Id: Copy + Ord + Hash, Value> IdMap<Id, Value> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn contains_key(&self, id: &Id) -> bool {
        self.position(id).is_some()
    }

    pub fn get(&self, id: &Id) -> Option<&Value> {
        let (_, value) = &self.entries[self.position(id)?];
        Some(value)
    }

    pub fn get_mut(&mut self, id: &Id) -> Option<&mut Value> {
        let position = self.position(id)?;
        Some(self.value_at(position))
    }

    pub fn get_or_insert_with(&mut self, id: Id, make: impl FnOnce() -> Value) -> &mut Value {
        let position = match self.position(&id) {
            Some(position) => position,
            None => self.push(id, make()),
        };
        self.value_at(position)
    }

    pub fn get_or_default(&mut self, id: Id) -> &mut Value
    where
        Value: Default,
    {
        self.get_or_insert_with(id, Value::default)
    }

    /// Adds an entry, or replaces the value of the one that has this id.
    pub fn insert(&mut self, id: Id, value: Value) {
        if let Some(existing) = self.get_mut(&id) {
            *existing = value;
        } else {
            self.push(id, value);
        }
    }

    pub fn remove(&mut self, id: &Id) -> Option<Value> {
        let position = match &mut self.index {
            None => self.position(id)?,
            Some(index) => {
                let entries = &self.entries;
                let found = index.find_entry(hash(id), |&position| id_at(entries, position) == id);
                let (position, _) = found.ok()?.remove();
                // The last entry is about to move into the gap.
                let last = entries.len() as u32 - 1;
                if let Some(moved) = index.find_mut(hash(id_at(entries, last)), |&own| own == last)
                {
                    *moved = position;
                }
                position as usize
            }
        };
        let (_, value) = self.entries.swap_remove(position);
        Some(value)
    }

    /// Keeps only the entries that pass the test.
    pub fn retain(&mut self, test: impl Fn(&Id, &Value) -> bool) {
        let mut unwanted = Vec::new();
        for (id, value) in &self.entries {
            if !test(id, value) {
                unwanted.push(*id);
            }
        }
        for id in &unwanted {
            self.remove(id);
        }
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// The entries that pass the test, in order of id. Only those are sorted.
    pub fn matching(&self, test: impl Fn(&Id, &Value) -> bool) -> vec::IntoIter<(&Id, &Value)> {
        let mut entries: Vec<_> = self
            .unordered()
            .filter(|(id, value)| test(id, value))
            .collect();
        entries.order_by_key(|(id, _)| **id);
        entries.into_iter()
    }

    /// The ids that pass the test, in order. The map can be changed while they are gone through.
    pub fn ids(&self, test: impl Fn(&Id) -> bool) -> Vec<Id> {
        self.matching(|id, _| test(id)).map(|(id, _)| *id).collect()
    }

    /// The entries in order of id, which takes a sort.
    pub fn iter(&self) -> vec::IntoIter<(&Id, &Value)> {
        self.matching(|_, _| true)
    }

    /// The values in order of id, which takes a sort.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    /// The entries in no particular order. Use this only for counts, extremes and other folds to
    /// which order makes no difference.
    pub fn unordered(&self) -> impl Iterator<Item = (&Id, &Value)> + Clone {
        self.entries.iter().map(|(id, value)| (id, value))
    }

    #[inline]
    fn position(&self, id: &Id) -> Option<usize> {
        match &self.index {
            Some(index) => self.look_up(index, id),
            None => self.entries.iter().position(|(own, _)| own == id),
        }
    }

    fn look_up(&self, index: &HashTable<u32>, id: &Id) -> Option<usize> {
        let position = index.find(hash(id), |&position| id_at(&self.entries, position) == id)?;
        Some(*position as usize)
    }

    fn value_at(&mut self, position: usize) -> &mut Value {
        let (_, value) = &mut self.entries[position];
        value
    }

    /// Appends an entry whose id is not in the map, and returns its position.
    fn push(&mut self, id: Id, value: Value) -> usize {
        let position = self.entries.len();
        if position == self.entries.capacity() {
            // Growing by a quarter wastes less memory than doubling, over many thousands of maps.
            self.entries.reserve_exact(position / 4 + 1);
        }
        self.entries.push((id, value));
        if position >= MAX_UNINDEXED || self.index.is_some() {
            self.index_new_entries();
        }
        position
    }

    fn index_new_entries(&mut self) {
        let index = self.index.get_or_insert_default();
        let hash_at = |&position: &u32| hash(id_at(&self.entries, position));
        for position in index.len() as u32..self.entries.len() as u32 {
            index.insert_unique(hash_at(&position), position, hash_at);
        }
    }
}

impl<Id: Copy + Ord + Hash, Value> Index<&Id> for IdMap<Id, Value> {
    type Output = Value;

    fn index(&self, id: &Id) -> &Value {
        self.get(id).expect("the id is in the map")
    }
}

impl<Id: Copy + Ord + Hash, Value> Extend<(Id, Value)> for IdMap<Id, Value> {
    fn extend<Entries: IntoIterator<Item = (Id, Value)>>(&mut self, entries: Entries) {
        for (id, value) in entries {
            self.insert(id, value);
        }
    }
}

impl<Id: Copy + Ord + Hash, Value> FromIterator<(Id, Value)> for IdMap<Id, Value> {
    fn from_iter<Entries: IntoIterator<Item = (Id, Value)>>(entries: Entries) -> Self {
        let mut map = Self::default();
        map.extend(entries);
        map
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_a_standard_map_as_it_grows_and_shrinks() {
        let mut ours = super::IdMap::default();
        let mut theirs = std::collections::BTreeMap::new();
        for step in 0..3000u32 {
            let id = step * step % (3 + step / 20);
            if step % 3 == 0 || step > 2000 {
                assert_eq!(ours.remove(&id), theirs.remove(&id));
            } else {
                ours.insert(id, step);
                theirs.insert(id, step);
            }
            if step % 97 == 0 {
                ours.retain(|id, _| id % 4 != 0);
                theirs.retain(|id, _| id % 4 != 0);
            }
            assert!(ours.iter().eq(&theirs) && ours.get(&id) == theirs.get(&id));
        }
    }
}
