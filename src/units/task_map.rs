//! The map for the largest tables of tasks, such as those of the master and the ledger.

use std::marker::PhantomData;
use std::ops::Index;

use super::{ExecutorId, FrameworkId, IdMap, SerialMap, TaskId};

/// An id that each framework hands out in sequence.
pub trait NumberedByFramework: Copy {
    fn from_parts(framework: FrameworkId, number: u64) -> Self;
    fn parts(self) -> (FrameworkId, u64);
}

impl NumberedByFramework for TaskId {
    fn from_parts(framework: FrameworkId, number: u64) -> Self {
        Self { framework, number }
    }

    fn parts(self) -> (FrameworkId, u64) {
        (self.framework, self.number)
    }
}

impl NumberedByFramework for ExecutorId {
    fn from_parts(framework: FrameworkId, number: u64) -> Self {
        Self { framework, number }
    }

    fn parts(self) -> (FrameworkId, u64) {
        (self.framework, self.number)
    }
}

/// A record for each of many tasks, or of their executors. It has a [`SerialMap`] for each
/// framework that has any.
#[derive(Clone, Debug)]
pub struct TaskMap<Id, Value> {
    by_framework: IdMap<FrameworkId, SerialMap<u64, Value>>,
    len: usize,
    id: PhantomData<Id>,
}

impl<Id, Value> Default for TaskMap<Id, Value> {
    fn default() -> Self {
        Self {
            by_framework: IdMap::default(),
            len: 0,
            id: PhantomData,
        }
    }
}

impl<Id: NumberedByFramework, Value> TaskMap<Id, Value> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn contains_key(&self, id: &Id) -> bool {
        self.get(id).is_some()
    }

    pub fn get(&self, id: &Id) -> Option<&Value> {
        let (framework, number) = id.parts();
        self.by_framework.get(&framework)?.get(&number)
    }

    pub fn get_mut(&mut self, id: &Id) -> Option<&mut Value> {
        let (framework, number) = id.parts();
        self.by_framework.get_mut(&framework)?.get_mut(&number)
    }

    /// Adds an entry, or replaces the value of the one that has this id.
    pub fn insert(&mut self, id: Id, value: Value) {
        let (framework, number) = id.parts();
        let records = self.by_framework.get_or_default(framework);
        self.len -= records.len();
        records.insert(number, value);
        self.len += records.len();
    }

    pub fn remove(&mut self, id: &Id) -> Option<Value> {
        let (framework, number) = id.parts();
        let records = self.by_framework.get_mut(&framework)?;
        let value = records.remove(&number)?;
        self.len -= 1;
        if records.is_empty() {
            self.by_framework.remove(&framework);
        }
        Some(value)
    }

    /// One framework's entries, in order of id. No other framework's are looked at.
    pub fn of_framework(&self, framework: FrameworkId) -> Vec<(Id, &Value)> {
        let Some(records) = self.by_framework.get(&framework) else {
            return Vec::new();
        };
        let entries = records.matching(|_, _| true);
        entries
            .map(|(number, value)| (Id::from_parts(framework, number), value))
            .collect()
    }

    /// The ids of one framework's entries, in order. The map can be changed while they are gone
    /// through.
    pub fn ids_of(&self, framework: FrameworkId) -> Vec<Id> {
        let entries = self.of_framework(framework);
        entries.into_iter().map(|(id, _)| id).collect()
    }

    /// The entries in order of id. Each framework's are collected and sorted first.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &Value)> {
        let frameworks = self.by_framework.iter();
        frameworks.flat_map(|(framework, _)| self.of_framework(*framework))
    }

    /// The entries in no particular order. See [`IdMap::unordered`].
    pub fn unordered(&self) -> impl Iterator<Item = (Id, &Value)> + Clone {
        self.by_framework
            .unordered()
            .flat_map(|(&framework, records)| {
                let entries = records.unordered();
                entries.map(move |(number, value)| (Id::from_parts(framework, number), value))
            })
    }
}

impl<Id: NumberedByFramework, Value> Index<&Id> for TaskMap<Id, Value> {
    type Output = Value;

    fn index(&self, id: &Id) -> &Value {
        self.get(id).expect("the id is in the map")
    }
}
