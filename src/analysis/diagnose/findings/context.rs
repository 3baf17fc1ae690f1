//! What a symptom's test may ask about the cluster at one sample.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::analysis::diagnose::demand::{Survey, Wait};
use crate::analysis::observe::fair_share::ideal_shares;
use crate::analysis::observe::ledger::{FrameworkTotals, Ledger};
use crate::protocol::{Actor, FrameworkInfo};
use crate::units::{
    Duration, IdMap, Quantities, ResourceKind, RoleId, Scalar, SchedulerId, Time, distinct,
};

/// A share counts as an excess above this multiple of the ideal, which allows for whole tasks.
const EXCESS_MULTIPLE_OF_IDEAL: f64 = 1.1;

/// One step of filling the ideal shares costs about this many of an account's.
const STEPS_PER_FILLING_STEP: usize = 10;

/// The run at one sample. What several symptoms need is worked out when first asked for.
pub struct DetectorContext<'a> {
    pub survey: &'a Survey<'a>,
    pub ledger: &'a Ledger,
    pub now: Time,
    /// The time of the sample before this one.
    pub last_sample: Time,
    /// The latest account of each waiting workload, in order. It may be from an earlier sample.
    pub waits: &'a [Rc<Wait>],
    /// This is empty if they cannot be worked out.
    ideal_shares: OnceCell<Rc<Vec<f64>>>,
    /// Up to two frameworks that have more than their ideal share, and are not entitled to it.
    in_excess: OnceCell<Vec<SchedulerId>>,
    /// Up to two frameworks that have launched a task, the latest first.
    latest_launchers: OnceCell<Vec<SchedulerId>>,
    executor_cpus: OnceCell<IdMap<SchedulerId, CpuRange>>,
}

/// The CPUs of a framework's smallest and largest executors.
#[derive(Clone, Copy)]
pub struct CpuRange {
    pub min: Scalar,
    pub max: Scalar,
}

impl<'a> DetectorContext<'a> {
    /// `known_shares` are ideal shares to use in place of fresh ones.
    pub fn new(
        survey: &'a Survey<'a>,
        last_sample: Time,
        waits: &'a [Rc<Wait>],
        known_shares: Option<Rc<Vec<f64>>>,
    ) -> Self {
        Self {
            survey,
            ledger: survey.ledger,
            now: survey.now,
            last_sample,
            waits,
            ideal_shares: known_shares.map_or_else(OnceCell::new, OnceCell::from),
            in_excess: OnceCell::new(),
            latest_launchers: OnceCell::new(),
            executor_cpus: OnceCell::new(),
        }
    }

    /// The ideal shares, if a test has asked for them.
    pub fn into_ideal_shares(self) -> Option<Rc<Vec<f64>>> {
        self.ideal_shares.into_inner()
    }

    pub fn framework(&self, id: SchedulerId) -> &'a FrameworkTotals {
        self.ledger.framework(id)
    }

    pub fn name(&self, id: SchedulerId) -> &'a str {
        &self.ledger.scenario.framework(id).name
    }

    pub fn info(&self, id: SchedulerId) -> &'a FrameworkInfo {
        &self.ledger.scenario.framework(id).spec.info
    }

    pub fn in_words(&self, quantities: &Quantities) -> String {
        self.ledger.scenario.catalog.in_words(quantities)
    }

    /// All that no task or executor in the cluster is using, in words.
    pub fn unused_in_words(&self) -> String {
        self.in_words(&self.survey.unused().quantities())
    }

    /// How long the oldest message in the scheduler's mailbox has waited.
    pub fn lag(&self, id: SchedulerId) -> Duration {
        self.survey.lag(Actor::Scheduler(id))
    }

    /// The accounts of one framework's waiting workloads.
    pub fn waits_of(&self, id: SchedulerId) -> &'a [Rc<Wait>] {
        let first = self
            .waits
            .partition_point(|wait| wait.workload.scheduler < id);
        let end = self
            .waits
            .partition_point(|wait| wait.workload.scheduler <= id);
        &self.waits[first..end]
    }

    /// Since when the workload has waited with nothing of it starting.
    pub fn stalled_since(&self, wait: &Wait) -> Time {
        let known = self.ledger.workload(wait.workload).stalled_since();
        known.unwrap_or(wait.since)
    }

    /// The framework's dominant share of what is in use.
    pub fn share(&self, id: SchedulerId) -> f64 {
        self.ledger.share_in_use(&self.framework(id).work.used)
    }

    pub fn ideal_share(&self, id: SchedulerId) -> Option<f64> {
        let shares = self.ideal_shares.get_or_init(|| {
            let ideal = ideal_shares(self.ledger);
            self.survey.spend(STEPS_PER_FILLING_STEP * ideal.steps);
            Rc::new(ideal.shares.unwrap_or_default())
        });
        shares.get(id.index()).copied()
    }

    /// Another framework that has well over its ideal share, without a guarantee or a reservation.
    /// Either of those is a decision to be unequal.
    pub fn other_in_excess(&self, id: SchedulerId) -> Option<SchedulerId> {
        let in_excess = self.in_excess.get_or_init(|| {
            let entitled = EntitledRoles::new(self.ledger);
            let has_excess = |&other: &SchedulerId| {
                let ideal = self.ideal_share(other);
                let mut roles = self.info(other).roles.iter();
                ideal.is_some_and(|ideal| self.share(other) > EXCESS_MULTIPLE_OF_IDEAL * ideal)
                    && !roles.any(|&role| entitled.includes(role, self.ledger))
            };
            let all = self.ledger.scenario.scheduler_ids();
            all.filter(has_excess).take(2).collect()
        });
        in_excess.iter().copied().find(|&other| other != id)
    }

    /// The other framework that launched a task most recently.
    pub fn other_latest_launcher(&self, id: SchedulerId) -> Option<SchedulerId> {
        let launchers = self.latest_launchers.get_or_init(|| {
            let latest_but = |excluded: Option<SchedulerId>| {
                let all = self.ledger.scenario.scheduler_ids();
                all.filter(|&other| Some(other) != excluded)
                    .filter(|&other| self.framework(other).work.launched > 0)
                    .max_by_key(|&other| self.framework(other).work.last_launch)
            };
            let latest = latest_but(None);
            latest.into_iter().chain(latest_but(latest)).collect()
        });
        launchers.iter().copied().find(|&other| other != id)
    }

    /// The sizes of the framework's executors, if it has any.
    pub fn executor_cpus(&self, id: SchedulerId) -> Option<CpuRange> {
        let ranges = self.executor_cpus.get_or_init(|| cpu_ranges(self.ledger));
        ranges.get(&id).copied()
    }

    /// Whether some active agent has this many CPUs unused that the framework may use.
    pub fn has_cpus_on_one_agent(&self, id: SchedulerId, cpus: Scalar) -> bool {
        let eligibility = self.ledger.eligibility();
        let all = self.ledger.scenario.agent_ids();
        let mut active = all.filter(|agent| self.ledger.agents[agent.index()].is_active);
        active.any(|agent| {
            let unused = self.ledger.unused_on(agent);
            let mut roles = self.info(id).roles.iter();
            roles.any(|&role| {
                eligibility
                    .usable_by(role, &unused)
                    .amount(ResourceKind::CPUS)
                    >= cpus
            })
        })
    }
}

/// The roles that have a guarantee, and those that have a reservation. Both lists are sorted.
struct EntitledRoles {
    guaranteed: Vec<RoleId>,
    reserving: Vec<RoleId>,
}

impl EntitledRoles {
    fn new(ledger: &Ledger) -> Self {
        let eligibility = ledger.eligibility();
        let with_guarantee = ledger
            .roles
            .iter()
            .filter(|spec| eligibility.enforces(&spec.quota) && !spec.quota.guarantees.is_empty());
        let reservations = ledger.agent_totals().flat_map(|total| total.reserved());
        Self {
            guaranteed: distinct(with_guarantee.map(|spec| spec.role)),
            reserving: distinct(reservations.map(|(owner, _)| *owner)),
        }
    }

    fn includes(&self, role: RoleId, ledger: &Ledger) -> bool {
        let mut lineage = ledger.eligibility().lineage(role);
        self.guaranteed.binary_search(&role).is_ok()
            || lineage.any(|owner| self.reserving.binary_search(&owner).is_ok())
    }
}

fn cpu_ranges(ledger: &Ledger) -> IdMap<SchedulerId, CpuRange> {
    let mut ranges = IdMap::default();
    for (id, executor) in ledger.executors.unordered() {
        let cpus = executor.resources().get(ResourceKind::CPUS);
        let range = ranges.get_or_insert_with(id.framework.scheduler, || CpuRange {
            min: cpus,
            max: cpus,
        });
        range.min = range.min.min(cpus);
        range.max = range.max.max(cpus);
    }
    ranges
}
