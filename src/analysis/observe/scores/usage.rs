//! Exact means of how much of the cluster is in use, and by whom.

use super::Amounts;
use crate::analysis::observe::ledger::Ledger;
use crate::protocol::Fact;
use crate::units::{Quantities, Time};

/// Integrates dominant shares over time, by bringing each up to date just before it changes.
///
/// Time in which the master knows no agent is left out. Its books are then empty whatever runs.
pub struct UsageFold {
    cluster: Usage,
    /// Indexed by scheduler id.
    frameworks: Vec<Usage>,
    /// How long the cluster has had agents, up to `cluster.counted_until`.
    seconds_with_agents: f64,
}

/// One user's integral of its dominant share, and the most that it has had.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    share_seconds: f64,
    counted_until: Time,
    pub peak: Amounts,
}

impl Usage {
    /// Adds the time since the last call, in which `used` has not changed.
    fn count(&mut self, used: &Quantities, ledger: &Ledger) {
        if ledger.now > self.counted_until && !used.is_empty() {
            let seconds = (ledger.now - self.counted_until).secs_f64();
            self.share_seconds += ledger.share_in_use(used) * seconds;
            self.peak = self.peak.max(Amounts::new(used));
        }
        self.counted_until = ledger.now;
    }
}

impl UsageFold {
    pub fn new(frameworks: usize) -> Self {
        Self {
            cluster: Usage::default(),
            frameworks: vec![Usage::default(); frameworks],
            seconds_with_agents: 0.0,
        }
    }

    /// Counts up to the present whatever the fact is about to change.
    pub fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        match *fact {
            Fact::ResourcesUsed { framework, .. } | Fact::ResourcesFreed { framework, .. } => {
                let used = &ledger.framework(framework.scheduler).work.used;
                self.frameworks[framework.scheduler.index()].count(used, ledger);
                self.count_cluster(ledger);
            }
            Fact::AgentAdded { .. } | Fact::AgentRemoved { .. } => self.count_all(ledger),
            _ => {}
        }
    }

    fn count_cluster(&mut self, ledger: &Ledger) {
        if !ledger.total.is_empty() {
            self.seconds_with_agents += (ledger.now - self.cluster.counted_until).secs_f64();
        }
        self.cluster.count(&ledger.used, ledger);
    }

    fn count_all(&mut self, ledger: &Ledger) {
        // While nothing is in use there is nothing to count, however many agents come and go.
        if !ledger.used.is_empty() {
            for (usage, totals) in self.frameworks.iter_mut().zip(&ledger.frameworks) {
                usage.count(&totals.work.used, ledger);
            }
        }
        self.count_cluster(ledger);
    }

    /// A copy that has been counted up to the present, to read the means from.
    pub fn settled(&self, ledger: &Ledger) -> Self {
        let mut settled = Self {
            frameworks: self.frameworks.clone(),
            ..*self
        };
        settled.count_all(ledger);
        settled
    }

    pub fn framework(&self, index: usize) -> Usage {
        self.frameworks[index]
    }

    /// The mean dominant share of all that is in use.
    pub fn utilisation(&self) -> Option<f64> {
        self.mean_share(self.cluster)
    }

    /// This is `None` if the cluster has never had an agent.
    pub fn mean_share(&self, usage: Usage) -> Option<f64> {
        if self.seconds_with_agents > 0.0 {
            Some(usage.share_seconds / self.seconds_with_agents)
        } else {
            None
        }
    }
}
