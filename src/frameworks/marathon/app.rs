//! What Marathon knows of one app.

use std::collections::{BTreeSet, VecDeque};

use super::backoff::Backoff;
use crate::frameworks::common::constraint_counts::ConstraintCounts;
use crate::frameworks::context::SchedulerSetup;
use crate::model::App;
use crate::units::{IdMap, Rng, SchedulerId, Time};

/// The state of one app.
///
/// Its instances are numbered from 1 up to the number wanted, and a replacement takes the number of
/// the instance that it replaces. That is how a hosted scheduler comes back as itself. The missing
/// instances are those from `next_number` on, and the `vacant` ones below it.
#[derive(Clone, Debug)]
pub struct AppState {
    wanted: u64,
    /// No instance with this number or a higher one is counted as launched.
    next_number: u64,
    /// The numbers below `next_number` whose instances have ended.
    vacant: BTreeSet<u64>,
    /// How many instances have ever been launched or adopted.
    launches: u64,
    rng: Rng,
    /// The schedulers that run as this app's instances, by instance number.
    hosted: IdMap<u64, SchedulerId>,
    pub placed: ConstraintCounts,
    pub backoff: Backoff,
    /// Since when each missing instance has been missing, oldest first.
    pub shortfalls: VecDeque<Missing>,
    /// Whether it wanted offers when Marathon last decided whether to revive or suppress.
    pub wanted_offers: bool,
}

/// Instances that went missing at one time.
#[derive(Clone, Copy, Debug)]
pub struct Missing {
    pub since: Time,
    pub count: u64,
}

impl AppState {
    /// The state of an app that wants no instances yet.
    pub fn new(app: &App, setup: &SchedulerSetup) -> Self {
        Self {
            wanted: 0,
            next_number: 1,
            vacant: BTreeSet::new(),
            launches: 0,
            rng: setup.rng(&format!("app {}", app.name)),
            hosted: setup.schedulers_hosted_by(&app.name),
            placed: ConstraintCounts::default(),
            backoff: Backoff::default(),
            shortfalls: VecDeque::new(),
            wanted_offers: false,
        }
    }

    pub fn wanted(&self) -> u64 {
        self.wanted
    }

    /// How many instances are wanted and not launched.
    pub fn missing(&self) -> u64 {
        let never_launched = self.wanted.saturating_sub(self.next_number - 1);
        never_launched + self.vacant.len() as u64
    }

    /// Stops counting every instance with a number above `wanted`. The caller kills those.
    pub fn set_wanted(&mut self, wanted: u64) {
        self.wanted = wanted;
        self.next_number = self.next_number.min(wanted + 1);
        self.vacant.retain(|number| *number <= wanted);
    }

    /// The number that the next instance will get, which is the lowest that is missing.
    pub fn lowest_missing(&self) -> u64 {
        self.vacant.first().copied().unwrap_or(self.next_number)
    }

    /// Counts the instance with this number as launched.
    pub fn fill(&mut self, number: u64) {
        self.vacant.remove(&number);
        self.next_number = self.next_number.max(number + 1);
        self.launches += 1;
    }

    /// Counts the instance with this number as missing again.
    pub fn vacate(&mut self, number: u64) {
        self.vacant.insert(number);
    }

    /// The random stream of the latest launch, which decides how its task will run.
    pub fn latest_launch_rng(&self) -> Rng {
        self.rng.for_item(self.launches)
    }

    /// The scheduler whose process is the instance with this number.
    pub fn hosted_scheduler(&self, number: u64) -> Option<SchedulerId> {
        self.hosted.get(&number).copied()
    }
}
