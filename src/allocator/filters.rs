//! Offer filters: what frameworks have refused on each agent, and until when.

use std::collections::VecDeque;
use std::rc::Rc;
use std::slice;

use crate::units::{FrameworkId, Resources, RoleId, Time};

/// The owner of a filter: a framework in one of its roles, during one epoch.
///
/// A revive moves the framework to a new epoch. That voids its filters on every agent at once,
/// without visiting any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Refuser {
    pub framework: FrameworkId,
    pub role: RoleId,
    pub epoch: u64,
}

/// Blocks any offer that is no more than what was refused. Follows `RefusedOfferFilter`.
#[derive(Clone, Debug)]
pub struct Filter {
    pub refuser: Refuser,
    /// An agent's filters mostly refuse the same resources, and then share them.
    pub refused: Rc<Resources>,
    /// When it was set.
    pub since: Time,
    pub until: Time,
}

impl Filter {
    /// Whether `old` can block nothing that matters once this filter has been added.
    fn supersedes(&self, old: &Filter) -> bool {
        if old.refuser.framework != self.refuser.framework || old.refuser.role != self.refuser.role
        {
            return false;
        }
        if old.refuser.epoch < self.refuser.epoch {
            return true;
        }
        old.until <= self.until && self.refused.contains(&old.refused)
    }
}

/// One agent's filters, sorted by refuser.
///
/// No timer removes a filter. One that has expired or been voided blocks nothing, and stays until
/// a later [`add`](Self::add) drops it.
#[derive(Clone, Debug, Default)]
pub struct Filters(Vec<Filter>);

impl Filters {
    /// Adds a filter, and drops those that no longer matter. `ends` are those of its refuser.
    pub fn add(&mut self, new: Filter, ends: &mut FilterEnds, now: Time) {
        self.0.retain(|old| {
            let is_kept = old.until > now && !new.supersedes(old);
            if !is_kept && old.refuser == new.refuser {
                ends.remove(old.until);
            }
            is_kept
        });
        ends.add(new.until, now);
        let position = self.0.partition_point(|old| old.refuser <= new.refuser);
        self.0.insert(position, new);
    }

    /// The filter that blocks `offer` for longest, if any blocks it.
    ///
    /// Each filter is tested alone, and never their union. Follows
    /// `HierarchicalAllocatorProcess::isFiltered`.
    pub fn blocking(&self, refuser: Refuser, offer: &Resources, now: Time) -> Option<&Filter> {
        let first = self.0.partition_point(|filter| filter.refuser < refuser);
        self.0[first..]
            .iter()
            .take_while(|filter| filter.refuser == refuser)
            .filter(|filter| filter.until > now && filter.refused.contains(offer))
            .max_by_key(|filter| filter.until)
    }

    /// The resources for a new filter, which are those of a stored one if they are the same.
    pub fn share(&self, refused: &Resources) -> Rc<Resources> {
        match self.0.last() {
            Some(filter) if *filter.refused == *refused => filter.refused.clone(),
            _ => Rc::new(refused.clone()),
        }
    }

    pub fn remove_framework(&mut self, id: FrameworkId) {
        self.0.retain(|filter| filter.refuser.framework != id);
    }

    /// Every stored filter, including those that are no longer in force.
    pub fn iter(&self) -> slice::Iter<'_, Filter> {
        self.0.iter()
    }
}

/// When each of one refuser's filters ends, on all the agents, earliest first.
///
/// The filters in force are counted after every periodic run, and this spares a look at each. The
/// end of a filter that has expired may stay until the refuser's next filter is added.
#[derive(Clone, Debug, Default)]
pub struct FilterEnds(VecDeque<Time>);

impl FilterEnds {
    /// How many of the filters have not ended by `now`.
    pub fn count_after(&self, now: Time) -> usize {
        self.0.len() - self.0.partition_point(|&end| end <= now)
    }

    fn add(&mut self, until: Time, now: Time) {
        while self.0.front().is_some_and(|&end| end <= now) {
            self.0.pop_front();
        }
        if self.0.back().is_none_or(|&last| last <= until) {
            self.0.push_back(until);
        } else {
            let position = self.0.partition_point(|&end| end <= until);
            self.0.insert(position, until);
        }
    }

    /// Forgets a filter that is dropped, unless it has been forgotten for having ended.
    pub fn remove(&mut self, until: Time) {
        if let Ok(position) = self.0.binary_search(&until) {
            self.0.remove(position);
        }
    }
}
