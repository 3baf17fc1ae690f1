//! The map for ids that are handed out in sequence, as those of offers, jobs and tasks are.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::ops::Index;
use std::vec;

use super::{IdMap, Order};

/// The table has at most this many places for each entry in it, besides [`SPARE_PLACES`].
const MAX_PLACES_PER_ENTRY: usize = 3;

/// Neighbouring ids may come a little out of order, and this leaves room for that.
const SPARE_PLACES: usize = 32;

/// A map whose ids are serial numbers, and whose entries mostly leave in the order that they came.
///
/// The entries of recent ids lie in a table that is indexed by id, so a lookup is one subtraction
/// and one read, and no id is stored. The table slides forward as old entries are removed. An entry
/// that outlives its neighbours would hold the table open, so it is moved to an [`IdMap`] instead.
/// So is one that is inserted after the table has slid past its id. Any pattern of ids therefore
/// works, and the table's length follows the number of entries.
#[derive(Clone, Debug)]
pub struct SerialMap<Id, Value> {
    /// The number of the table's first place. It never falls.
    first: u64,
    table: VecDeque<Option<Value>>,
    /// How many places of the table are filled.
    filled: usize,
    /// The entries whose numbers are below `first`.
    stragglers: IdMap<u64, Value>,
    id: PhantomData<Id>,
}

impl<Id, Value> Default for SerialMap<Id, Value> {
    fn default() -> Self {
        Self {
            first: 0,
            table: VecDeque::new(),
            filled: 0,
            stragglers: IdMap::default(),
            id: PhantomData,
        }
    }
}

impl<Id: Copy + Ord + From<u64> + Into<u64>, Value> SerialMap<Id, Value> {
    pub fn len(&self) -> usize {
        self.filled + self.stragglers.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn contains_key(&self, id: &Id) -> bool {
        self.get(id).is_some()
    }

    #[inline]
    pub fn get(&self, id: &Id) -> Option<&Value> {
        let number = (*id).into();
        match self.place_of(number) {
            Some(place) => self.table.get(place)?.as_ref(),
            None => self.stragglers.get(&number),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, id: &Id) -> Option<&mut Value> {
        let number = (*id).into();
        match self.place_of(number) {
            Some(place) => self.table.get_mut(place)?.as_mut(),
            None => self.stragglers.get_mut(&number),
        }
    }

    /// Adds an entry, or replaces the value of the one that has this id.
    pub fn insert(&mut self, id: Id, value: Value) {
        let number = id.into();
        if number < self.first {
            self.stragglers.insert(number, value);
            return;
        }
        self.slide_towards(number);
        let place = (number - self.first) as usize;
        while self.table.len() <= place {
            self.table.push_back(None);
        }
        if self.table[place].replace(value).is_none() {
            self.filled += 1;
        }
    }

    pub fn remove(&mut self, id: &Id) -> Option<Value> {
        let number = (*id).into();
        let Some(place) = self.place_of(number) else {
            return self.stragglers.remove(&number);
        };
        let value = self.table.get_mut(place)?.take()?;
        self.filled -= 1;
        while self.is_too_long(self.table.len() as u64) || matches!(self.table.front(), Some(None))
        {
            self.slide_by_one();
        }
        Some(value)
    }

    /// The entries that pass the test, in order of id.
    pub fn matching(&self, test: impl Fn(Id, &Value) -> bool) -> vec::IntoIter<(Id, &Value)> {
        let passing = self.unordered().filter(|(id, value)| test(*id, value));
        let mut entries: Vec<_> = passing.collect();
        entries.order_by_key(|(id, _)| *id);
        entries.into_iter()
    }

    /// The ids in order. The map can be changed while they are gone through.
    pub fn ids(&self) -> Vec<Id> {
        self.matching(|_, _| true).map(|(id, _)| id).collect()
    }

    /// The values in order of id. They are collected and sorted first.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.matching(|_, _| true).map(|(_, value)| value)
    }

    /// The entries in no particular order. See [`IdMap::unordered`].
    pub fn unordered(&self) -> impl Iterator<Item = (Id, &Value)> + Clone {
        let stragglers = self.stragglers.unordered();
        let stragglers = stragglers.map(|(number, value)| (Id::from(*number), value));
        let places = (self.first..).zip(&self.table);
        let in_table = places.filter_map(|(number, place)| Some((number.into(), place.as_ref()?)));
        stragglers.chain(in_table)
    }

    /// Where the number would be in an endless table, unless the table has slid past it.
    fn place_of(&self, number: u64) -> Option<usize> {
        let place = number.checked_sub(self.first)?;
        Some(usize::try_from(place).unwrap_or(usize::MAX))
    }

    fn is_too_long(&self, places: u64) -> bool {
        places > (self.filled * MAX_PLACES_PER_ENTRY + SPARE_PLACES) as u64
    }

    /// Slides the table forward until it can reach `number` without being mostly empty.
    fn slide_towards(&mut self, number: u64) {
        while self.filled > 0 && self.is_too_long(number - self.first + 1) {
            self.slide_by_one();
        }
        if self.filled == 0 {
            self.table.clear();
            self.first = number;
        }
    }

    fn slide_by_one(&mut self) {
        if let Some(Some(value)) = self.table.pop_front() {
            self.filled -= 1;
            self.stragglers.insert(self.first, value);
        }
        self.first += 1;
    }
}

impl<Id: Copy + Ord + From<u64> + Into<u64>, Value> Index<&Id> for SerialMap<Id, Value> {
    type Output = Value;

    fn index(&self, id: &Id) -> &Value {
        self.get(id).expect("the id is in the map")
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::{MAX_PLACES_PER_ENTRY, SPARE_PLACES, SerialMap};
    use crate::units::Rng;

    #[test]
    fn it_agrees_with_a_standard_map_and_stays_dense() {
        let mut ours = SerialMap::<u64, u64>::default();
        let mut theirs = BTreeMap::new();
        let mut rng = Rng::new(1, "serial map", "test");
        let mut newest: u64 = 0;
        for step in 0..40_000 {
            // Ids mostly rise by one, and now and then leap further than a `usize` of wasm32 goes.
            newest += if step % 9000 == 8999 { 1 << 33 } else { 1 };
            let id = newest.saturating_sub((rng.exponential() * 200.0) as u64);
            if rng.fraction() < 0.3 {
                ours.insert(id, step);
                theirs.insert(id, step);
            } else {
                assert_eq!(ours.remove(&id), theirs.remove(&id));
            }
            assert_eq!(ours.len(), theirs.len());
            assert_eq!(ours.get(&(newest / 2)), theirs.get(&(newest / 2)));
            assert!(ours.table.len() <= ours.filled * MAX_PLACES_PER_ENTRY + SPARE_PLACES);
        }
        assert!(ours.filled > 0 && !ours.stragglers.is_empty());
        let expected: Vec<_> = theirs.iter().map(|(id, value)| (*id, value)).collect();
        assert!(ours.matching(|_, _| true).eq(expected));
    }
}
