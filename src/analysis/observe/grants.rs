//! The table of the DRF paper: a row for each task that is granted, with every share after it.

use super::ledger::{Ledger, LedgerListener};
use crate::protocol::Fact;
use crate::units::{Quantities, Resources, SchedulerId, Time};

/// A table with more frameworks than this could not be read, and is not kept.
pub const MAX_FRAMEWORKS: usize = 6;
pub const MAX_GRANTS: usize = 400;

/// The first tasks and executors to which the master has booked resources.
#[derive(Default)]
pub struct GrantLog {
    pub grants: Vec<LoggedGrant>,
    /// Whether there have been more than are kept.
    pub is_cut_short: bool,
}

pub struct LoggedGrant {
    pub at: Time,
    pub scheduler: SchedulerId,
    /// What each framework uses once this has been granted, indexed by [`SchedulerId`].
    pub used: Vec<Quantities>,
    /// What the cluster has.
    pub total: Quantities,
    /// Whether no framework with work waiting had a lower dominant share before it.
    pub was_lowest: bool,
}

impl LedgerListener for GrantLog {
    #[inline]
    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        if let Fact::ResourcesUsed {
            framework,
            resources,
            ..
        } = *fact
        {
            self.add(framework.scheduler, resources, ledger);
        }
    }
}

impl GrantLog {
    #[inline(never)]
    fn add(&mut self, scheduler: SchedulerId, resources: &Resources, ledger: &Ledger) {
        if self.grants.len() == MAX_GRANTS || ledger.frameworks.len() > MAX_FRAMEWORKS {
            self.is_cut_short = true;
            return;
        }
        let own_share = ledger.share_in_use(&ledger.framework(scheduler).work.used);
        let mut waiting = ledger
            .frameworks
            .iter()
            .filter(|other| other.work.waiting > 0);
        let was_lowest = waiting.all(|other| ledger.share_in_use(&other.work.used) >= own_share);
        let mut used: Vec<Quantities> = ledger
            .frameworks
            .iter()
            .map(|totals| totals.work.used.clone())
            .collect();
        used[scheduler.index()] += &resources.quantities();
        self.grants.push(LoggedGrant {
            at: ledger.now,
            scheduler,
            used,
            total: ledger.total.clone(),
            was_lowest,
        });
    }
}
