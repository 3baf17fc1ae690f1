//! The refusals standing on one agent.

use crate::units::{FrameworkId, Resources, RoleId, Time};

/// A framework in one role. Reviving moves it to a new epoch, which voids its filters on every agent at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Refuser {
    pub framework: FrameworkId,
    pub role: RoleId,
    pub epoch: u64,
}

#[derive(Clone, Debug)]
pub struct Filter {
    pub refuser: Refuser,
    pub refused: Resources,
    pub until: Time,
}

/// Sorted by refuser.
#[derive(Clone, Debug, Default)]
pub struct Filters(Vec<Filter>);

impl Filters {
    pub fn add(&mut self, new: Filter, now: Time) {
        let superseded = |old: &Filter| {
            (old.refuser.framework, old.refuser.role) == (new.refuser.framework, new.refuser.role)
                && (old.refuser.epoch < new.refuser.epoch
                    || (old.until <= new.until && new.refused.contains(&old.refused)))
        };
        self.0.retain(|old| old.until > now && !superseded(old));
        self.0.insert(
            self.0.partition_point(|old| old.refuser <= new.refuser),
            new,
        );
    }

    /// When the filter that blocks the offer ends, if one does. Each is tested alone, never their union.
    pub fn blocks(&self, refuser: Refuser, offer: &Resources, now: Time) -> Option<Time> {
        let own = self.0[self.0.partition_point(|filter| filter.refuser < refuser)..].iter();
        own.take_while(|filter| filter.refuser == refuser)
            .filter(|filter| filter.until > now && filter.refused.contains(offer))
            .map(|filter| filter.until)
            .max()
    }

    pub fn forget(&mut self, framework: FrameworkId) {
        self.0
            .retain(|filter| filter.refuser.framework != framework);
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Filter> {
        self.0.iter()
    }
}
