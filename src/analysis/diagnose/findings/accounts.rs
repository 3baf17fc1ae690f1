//! The latest account of each waiting workload.
//!
//! An account looks at every agent, so renewing all of them at every sample could cost far more
//! than the run. They are renewed within a budget that grows with the run's own work, the stalest
//! first. The budget counts steps and not time, so it is the same on every machine.

use std::rc::Rc;

use crate::analysis::diagnose::demand::{Depth, LONG_WAIT, Survey, Wait};
use crate::protocol::Fact;
use crate::units::{Duration, IdMap, Order, Time, WorkloadId};

/// The steps that any run may spend. This keeps every account of a lesson fresh.
const OPENING_CREDIT: i64 = 100_000;
/// Each event earns this many more. A step takes about a thirtieth as long as an event.
const CREDIT_PER_EVENT: i64 = 1;

/// A wait that is younger than this is only the time that an offer takes, and gets no account.
pub const MIN_AGE: Duration = Duration::from_secs(2);

/// A wait that is this old gets its first account whatever the credit, so that it has a cause by
/// the time that it counts as long.
const MAX_UNEXPLAINED: Duration = Duration::from_nanos(LONG_WAIT.nanos() / 2);

/// While nothing changes in the cluster, an account is renewed when it is this part as old as its
/// reason, or else at [`MAX_QUIET_AGE`]. Only timers can then have changed the reason.
const QUIET_AGE_PART: f64 = 0.25;
const MAX_QUIET_AGE: Duration = Duration::from_secs(60);

/// The accounts of the workloads that were waiting at the last sample.
pub struct Accounts {
    latest: IdMap<WorkloadId, Account>,
    credit: i64,
    /// How many events had been handled at the last sample.
    events: u64,
    /// When something last happened that can change why work waits.
    last_change: Time,
}

struct Account {
    wait: Rc<Wait>,
    /// Since when every account of this wait has found the same cause.
    same_cause_since: Time,
}

impl Accounts {
    pub fn new() -> Self {
        Self {
            latest: IdMap::default(),
            credit: OPENING_CREDIT,
            events: 0,
            last_change: Time::ZERO,
        }
    }

    #[inline]
    pub fn on_fact(&mut self, fact: &Fact<'_>, now: Time) {
        let is_change = matches!(
            fact,
            Fact::Work(_)
                | Fact::Demand { .. }
                | Fact::TaskChanged { .. }
                | Fact::ResourcesFreed { .. }
                | Fact::AgentActive(..)
                | Fact::AgentRemoved { .. }
                | Fact::RoleChanged { .. }
                | Fact::Scripted { .. }
                | Fact::Subscribed { .. }
                | Fact::MasterElected
        );
        if is_change {
            self.last_change = now;
        }
    }

    /// The accounts, in order of workload.
    pub fn waits(&self) -> impl Iterator<Item = &Rc<Wait>> {
        self.latest.values().map(|account| &account.wait)
    }

    /// Drops the accounts of waits that are over, and renews as many as the budget allows.
    pub fn renew(&mut self, survey: &Survey) {
        let events = survey.simulation.events();
        self.credit += CREDIT_PER_EVENT * (events - self.events) as i64;
        self.events = events;
        self.latest.retain(|&id, account| {
            let since = survey.waiting_since(id);
            since.is_some_and(|since| since <= account.wait.at)
        });

        let mut due = Vec::new();
        for id in survey.scenario().workload_ids() {
            let Some(since) = survey.waiting_since(id) else {
                continue;
            };
            let age = survey.now - since;
            match self.latest.get(&id) {
                None if age >= MAX_UNEXPLAINED => self.examine(id, survey),
                None if age >= MIN_AGE => due.push((Time::ZERO, id)),
                Some(account) if self.is_due(account, survey.now) => {
                    due.push((account.wait.at, id))
                }
                None | Some(_) => {}
            }
        }
        if self.credit > 0 {
            due.order();
        }
        for (_, id) in due {
            if self.credit <= 0 {
                break;
            }
            self.examine(id, survey);
        }
    }

    /// Renews every account, whatever that costs.
    pub fn renew_all(&mut self, survey: &Survey) {
        self.latest.clear();
        for id in survey.scenario().workload_ids() {
            self.examine(id, survey);
        }
    }

    /// Takes what was spent on other questions about the same survey out of the budget.
    pub fn charge(&mut self, steps: u64) {
        self.credit -= steps as i64;
    }

    pub fn has_credit(&self) -> bool {
        self.credit > 0
    }

    fn is_due(&self, account: &Account, now: Time) -> bool {
        let made_at = account.wait.at;
        let quiet_age = (made_at - account.same_cause_since).scaled(QUIET_AGE_PART);
        self.last_change > made_at || now - made_at >= quiet_age.min(MAX_QUIET_AGE)
    }

    fn examine(&mut self, id: WorkloadId, survey: &Survey) {
        let steps_before = survey.steps();
        let wait = survey.wait_of(id, Depth::Cause);
        self.charge(survey.steps() - steps_before);
        let Some(wait) = wait else {
            self.latest.remove(&id);
            return;
        };
        let same_cause_since = match self.latest.get(&id) {
            Some(last) if last.wait.cause() == wait.cause() => last.same_cause_since,
            _ => survey.now,
        };
        let account = Account {
            wait: Rc::new(wait),
            same_cause_since,
        };
        self.latest.insert(id, account);
    }
}
