//! A map that never shows its own order, so that no run can come to depend on it.
//!
//! Its entries lie side by side, so that a snapshot copies no empty space. The many that stay small have no index.
//! Each kind of `BTreeMap` costs the page several kilobytes of download, so this is the usual map for ids.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;

use super::Order;

const MAX_UNINDEXED: usize = 8;

#[derive(Clone, Debug)]
pub struct IdMap<Id, Value> {
    entries: Vec<(Id, Value)>,
    /// Positions among the entries.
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

/// Ids are made, and mostly looked up, in sequence. So each run of them gets neighbouring places in the index, where
/// they share a line of the processor's cache, and only the runs are scattered.
struct RunHasher(u32);

impl RunHasher {
    const RUN: u32 = 16;
    const SCATTER: u32 = 0x9E37_79B9;
    /// The table takes the place from a hash's low bits, and a tag from these.
    const TAG_BITS: u32 = 0xFE00_0000;
}

impl Hasher for RunHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u32((*byte).into()));
    }

    fn write_u32(&mut self, word: u32) {
        self.0 = self.0.wrapping_mul(Self::SCATTER).wrapping_add(word);
    }

    fn write_u64(&mut self, word: u64) {
        self.write_u32(word as u32);
    }

    fn finish(&self) -> u64 {
        let place = (self.0 / Self::RUN)
            .wrapping_mul(Self::SCATTER)
            .rotate_left(20)
            .wrapping_add(self.0 % Self::RUN);
        let half = u64::from(
            place & !Self::TAG_BITS | self.0.wrapping_mul(Self::SCATTER) & Self::TAG_BITS,
        );
        // Twice over, since wasm32 reads only the lower half.
        half << 32 | half
    }
}

fn hash(id: &impl Hash) -> u64 {
    let mut hasher = RunHasher(0);
    id.hash(&mut hasher);
    hasher.finish()
}

impl<Id: Copy + Ord + Hash, Value> IdMap<Id, Value> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn position(&self, id: &Id) -> Option<usize> {
        match &self.index {
            None => self.entries.iter().position(|(own, _)| own == id),
            Some(index) => index
                .find(hash(id), |&at| self.entries[at as usize].0 == *id)
                .map(|&at| at as usize),
        }
    }

    pub fn contains_key(&self, id: &Id) -> bool {
        self.position(id).is_some()
    }

    pub fn get(&self, id: &Id) -> Option<&Value> {
        self.position(id).map(|at| &self.entries[at].1)
    }

    pub fn get_mut(&mut self, id: &Id) -> Option<&mut Value> {
        self.position(id).map(|at| &mut self.entries[at].1)
    }

    pub fn get_or_insert_with(&mut self, id: Id, make: impl FnOnce() -> Value) -> &mut Value {
        let at = self.position(&id).unwrap_or_else(|| self.push(id, make()));
        &mut self.entries[at].1
    }

    pub fn get_or_default(&mut self, id: Id) -> &mut Value
    where
        Value: Default,
    {
        self.get_or_insert_with(id, Value::default)
    }

    pub fn insert(&mut self, id: Id, value: Value) {
        match self.position(&id) {
            Some(at) => self.entries[at].1 = value,
            None => _ = self.push(id, value),
        }
    }

    fn push(&mut self, id: Id, value: Value) -> usize {
        let at = self.entries.len();
        if at == self.entries.capacity() {
            self.entries.reserve_exact(at / 4 + 1);
        }
        self.entries.push((id, value));
        if at >= MAX_UNINDEXED || self.index.is_some() {
            let (index, rehash) = (self.index.get_or_insert_default(), |&at: &u32| {
                hash(&self.entries[at as usize].0)
            });
            for unindexed in index.len() as u32..=at as u32 {
                index.insert_unique(rehash(&unindexed), unindexed, rehash);
            }
        }
        at
    }

    pub fn remove(&mut self, id: &Id) -> Option<Value> {
        let at = match &mut self.index {
            None => self.position(id)?,
            Some(index) => {
                let (at, _) = index
                    .find_entry(hash(id), |&at| self.entries[at as usize].0 == *id)
                    .ok()?
                    .remove();
                let last = self.entries.len() as u32 - 1;
                index
                    .find_mut(hash(&self.entries[last as usize].0), |&other| other == last)
                    .into_iter()
                    .for_each(|moved| *moved = at);
                at as usize
            }
        };
        Some(self.entries.swap_remove(at).1)
    }

    /// The entries that pass the test, in order of id.
    pub fn matching(
        &self,
        test: impl Fn(&Id, &Value) -> bool,
    ) -> std::vec::IntoIter<(&Id, &Value)> {
        let mut entries: Vec<_> = self
            .unordered()
            .filter(|(id, value)| test(id, value))
            .collect();
        entries.order_by_key(|(id, _)| **id);
        entries.into_iter()
    }

    /// In order of id, which takes a sort.
    pub fn iter(&self) -> std::vec::IntoIter<(&Id, &Value)> {
        self.matching(|_, _| true)
    }

    /// In order of id, which takes a sort.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.iter().map(|(_, value)| value)
    }

    pub fn retain(&mut self, test: impl Fn(&Id, &Value) -> bool) {
        let unwanted = Vec::from_iter(
            self.unordered()
                .filter(|(id, value)| !test(id, value))
                .map(|(id, _)| *id),
        );
        unwanted.iter().for_each(|id| drop(self.remove(id)));
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn ids(&self, test: impl Fn(&Id) -> bool) -> Vec<Id> {
        self.matching(|id, _| test(id)).map(|(id, _)| *id).collect()
    }

    /// Only for counts, extremes and other folds to which order makes no difference.
    pub fn unordered(&self) -> impl Iterator<Item = (&Id, &Value)> + Clone {
        self.entries.iter().map(|(id, value)| (id, value))
    }
}

impl<Id: Copy + Ord + Hash, Value> std::ops::Index<&Id> for IdMap<Id, Value> {
    type Output = Value;

    fn index(&self, id: &Id) -> &Value {
        self.get(id).expect("the id is in the map")
    }
}

impl<Id: Copy + Ord + Hash, Value> Extend<(Id, Value)> for IdMap<Id, Value> {
    fn extend<Entries: IntoIterator<Item = (Id, Value)>>(&mut self, entries: Entries) {
        entries
            .into_iter()
            .for_each(|(id, value)| self.insert(id, value));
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
        let (mut ours, mut theirs) = (super::IdMap::default(), std::collections::BTreeMap::new());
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
