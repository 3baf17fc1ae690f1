//! The states of all of a Marathon's apps, and which of them are short of instances.

use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};

use super::AppIndex;
use super::app::AppState;

/// The state of each of the spec's apps, in the same order.
///
/// Marathon asks which apps want offers after every event, and of thousands only a few usually do.
/// So any app that is borrowed mutably is marked as unsettled, and only those are looked at.
///
/// It also keeps count of the missing instances. Whatever can alter [`AppState::missing`] must
/// therefore go through [`change`](Self::change), and not through a plain mutable borrow.
#[derive(Clone, Debug)]
pub struct Apps {
    states: Vec<AppState>,
    /// Every other app has no instance missing, and does not count as wanting offers.
    unsettled: BTreeSet<AppIndex>,
    /// The apps that have an instance missing, in order.
    short: Vec<AppIndex>,
    /// How many instances they miss between them.
    missing: u64,
}

impl Apps {
    /// Each of the apps must want no instances yet.
    pub fn new(states: Vec<AppState>) -> Self {
        Self {
            states,
            unsettled: BTreeSet::new(),
            short: Vec::new(),
            missing: 0,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &AppState> {
        self.states.iter()
    }

    /// The apps that have an instance missing, in order.
    pub fn short(&self) -> &[AppIndex] {
        &self.short
    }

    /// How many instances are missing, over all the apps.
    pub fn missing(&self) -> u64 {
        self.missing
    }

    /// Makes a change that may alter how many of the app's instances are missing. No other change
    /// may do that.
    pub fn change<T>(&mut self, app: AppIndex, change: impl FnOnce(&mut AppState) -> T) -> T {
        self.missing -= self[app].missing();
        let result = change(&mut self[app]);
        let missing = self[app].missing();
        self.missing += missing;
        match self.short.binary_search(&app) {
            Ok(position) if missing == 0 => {
                self.short.remove(position);
            }
            Err(position) if missing > 0 => self.short.insert(position, app),
            Ok(_) | Err(_) => {}
        }
        result
    }

    /// Calls `review` for each app that is short or has counted as wanting offers, and perhaps for
    /// some others.
    pub fn review(&mut self, mut review: impl FnMut(&mut AppState)) {
        self.unsettled.retain(|&app| {
            let state = &mut self.states[app];
            review(state);
            state.missing() > 0 || state.wanted_offers
        });
    }
}

impl Index<AppIndex> for Apps {
    type Output = AppState;

    fn index(&self, app: AppIndex) -> &AppState {
        &self.states[app]
    }
}

impl IndexMut<AppIndex> for Apps {
    fn index_mut(&mut self, app: AppIndex) -> &mut AppState {
        self.unsettled.insert(app);
        &mut self.states[app]
    }
}
