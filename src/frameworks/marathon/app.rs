//! What Marathon knows of one app.

use std::collections::{BTreeSet, VecDeque};

use super::backoff::Backoff;
use super::deployment::Restart;
use super::volumes::Volume;
use super::waits::Missing;
use crate::frameworks::common::constraint_counts::ConstraintCounts;
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::timers::TimerId;
use crate::model::App;
use crate::units::{IdMap, ResourceRequest, Rng, SchedulerId, TaskId};

/// The state of one app.
///
/// An instance is *counted* while it is of the current release and is meant to stay. Each counted
/// instance has the lowest number from 1 that was free at its launch, so a replacement takes the
/// number of the instance that it replaces. That is how a hosted scheduler comes back as itself.
#[derive(Clone, Debug)]
pub struct AppState {
    pub wanted: u64,
    pub release: Release,
    /// The deployment that is under way.
    pub restart: Option<Restart>,
    /// No counted instance has this number or a higher one.
    next_number: u64,
    /// The numbers below `next_number` that no counted instance has.
    vacant: BTreeSet<u64>,
    /// How many of the counted instances are ready.
    pub ready: u64,
    /// How many are, of the counted and the old ones together.
    pub serving: u64,
    /// Its instances of every standing, for as long as Marathon knows them.
    pub tasks: IdMap<TaskId, ()>,
    /// How many instances have ever been launched or adopted.
    launches: u64,
    rng: Rng,
    /// The schedulers that run as this app's instances, by instance number.
    hosted: IdMap<u64, SchedulerId>,
    /// Where the reachable instances of the current release are, or else the app's volumes.
    pub placed: ConstraintCounts,
    pub volumes: Vec<Volume>,
    pub backoff: Backoff,
    /// The timer of the next health check, and how many rounds of them there have been.
    pub health_timer: Option<TimerId>,
    pub health_rounds: u64,
    /// Since when each missing instance has been missing, oldest first.
    pub shortfalls: VecDeque<Missing>,
    /// Whether it wanted offers when Marathon last decided whether to revive or suppress.
    pub wanted_offers: bool,
}

/// What a deployment can change about an app's instances.
#[derive(Clone, Debug)]
pub struct Release {
    pub need: ResourceRequest,
    /// Whether its instances ever pass their checks.
    pub is_healthy: bool,
}

impl AppState {
    /// The state of an app that wants no instances yet.
    pub fn new(app: &App, setup: &SchedulerSetup) -> Self {
        Self {
            wanted: 0,
            release: Release {
                need: app.need.clone(),
                is_healthy: true,
            },
            restart: None,
            next_number: 1,
            vacant: BTreeSet::new(),
            ready: 0,
            serving: 0,
            tasks: IdMap::default(),
            launches: 0,
            rng: setup.rng(&format!("app {}", app.name)),
            hosted: setup.schedulers_hosted_by(&app.name),
            placed: ConstraintCounts::default(),
            volumes: Vec::new(),
            backoff: Backoff::default(),
            health_timer: None,
            health_rounds: 0,
            shortfalls: VecDeque::new(),
            wanted_offers: false,
        }
    }

    pub fn counted(&self) -> u64 {
        self.next_number - 1 - self.vacant.len() as u64
    }

    /// How many instances it would launch if it had the offers. A deployment lets them out by turns.
    pub fn missing(&self) -> u64 {
        let allowed = match &self.restart {
            Some(restart) => restart.started.min(self.wanted),
            None => self.wanted,
        };
        allowed.saturating_sub(self.counted())
    }

    /// Whether no deployment is under way, and as many instances are ready as are wanted.
    pub fn is_whole(&self) -> bool {
        self.restart.is_none() && self.ready >= self.wanted
    }

    /// Counts one more instance, and gives its number.
    pub fn count(&mut self) -> u64 {
        if let Some(number) = self.vacant.pop_first() {
            return number;
        }
        self.next_number += 1;
        self.next_number - 1
    }

    /// Stops counting the instance with this number.
    pub fn uncount(&mut self, number: u64) {
        self.vacant.insert(number);
    }

    /// Notes a launch, and gives the random stream that decides how its task will run.
    pub fn next_launch_rng(&mut self) -> Rng {
        self.launches += 1;
        self.rng.for_item(self.launches)
    }

    /// The scheduler whose process is the instance with this number.
    pub fn hosted_scheduler(&self, number: u64) -> Option<SchedulerId> {
        self.hosted.get(&number).copied()
    }
}
