//! What a symptom's test may ask about the cluster at one sample.

use std::cell::OnceCell;

use super::unschedulable::UnschedulableWork;
use crate::allocator::eligibility::{AgentResources, Obstacle, QuotaBook, has_gpus};
use crate::analysis::observe::fair_share::ideal_shares;
use crate::analysis::observe::ledger::{FrameworkTotals, Ledger};
use crate::protocol::{Actor, FrameworkInfo};
use crate::units::{
    AgentId, Duration, IdMap, Quantities, ResourceKind, ResourceRequest, Resources, RoleId, Scalar,
    SchedulerId, Time,
};

/// The ledger at one sample. What several symptoms need is worked out when first asked for.
///
/// Whether a framework could have something is always asked of the allocator's own rules, about
/// the cluster as it would be with no offer outstanding. Offers come and go too fast to sample,
/// and holding on to them is a symptom of its own.
pub struct DetectorContext<'a> {
    pub ledger: &'a Ledger,
    pub now: Time,
    /// The time of the sample before this one.
    pub last_sample: Time,
    pub unschedulable: &'a UnschedulableWork,
    /// The cluster's unused resources, by reservation.
    unused: Resources,
    quota_book: OnceCell<QuotaBook>,
    idle_headroom: OnceCell<Vec<IdleHeadroom>>,
    ideal_shares: OnceCell<Vec<f64>>,
    executor_cpus: OnceCell<IdMap<SchedulerId, CpuRange>>,
}

/// Resources that are kept free for the guarantee of a role that has no use for them.
pub struct IdleHeadroom {
    pub role: RoleId,
    pub kept: Quantities,
}

/// The CPUs of a framework's smallest and largest executors.
#[derive(Clone, Copy)]
pub struct CpuRange {
    pub min: Scalar,
    pub max: Scalar,
}

impl<'a> DetectorContext<'a> {
    pub fn new(
        ledger: &'a Ledger,
        now: Time,
        last_sample: Time,
        unschedulable: &'a UnschedulableWork,
    ) -> Self {
        Self {
            ledger,
            now,
            last_sample,
            unschedulable,
            unused: ledger.unused(),
            quota_book: OnceCell::new(),
            idle_headroom: OnceCell::new(),
            ideal_shares: OnceCell::new(),
            executor_cpus: OnceCell::new(),
        }
    }

    pub fn framework(&self, id: SchedulerId) -> &'a FrameworkTotals {
        self.ledger.framework(id)
    }

    /// Every framework but this one.
    pub fn others(&self, id: SchedulerId) -> impl Iterator<Item = SchedulerId> + use<> {
        let all = self.ledger.scenario.scheduler_ids();
        all.filter(move |&other| other != id)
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
        self.in_words(&self.unused.quantities())
    }

    /// What the framework's next task needs, if it is up, has work waiting, and has none that can
    /// never fit.
    pub fn need(&self, id: SchedulerId) -> Option<&'a Quantities> {
        let framework = self.framework(id);
        if framework.waiting == 0 || framework.is_down || self.unschedulable.reason(id).is_some() {
            return None;
        }
        Some(&framework.next_need.as_ref()?.scalars)
    }

    /// How long the oldest message in the scheduler's mailbox has waited.
    pub fn lag(&self, id: SchedulerId) -> Duration {
        let backlog = self.ledger.backlog(Actor::Scheduler(id));
        if backlog.depth == 0 {
            return Duration::ZERO;
        }
        self.now - backlog.oldest
    }

    /// The framework's dominant share of what is in use.
    pub fn share(&self, id: SchedulerId) -> f64 {
        self.ledger.share_in_use(&self.framework(id).used)
    }

    pub fn ideal_share(&self, id: SchedulerId) -> f64 {
        let shares = self.ideal_shares.get_or_init(|| ideal_shares(self.ledger));
        shares[id.index()]
    }

    /// The sizes of the framework's executors, if it has any.
    pub fn executor_cpus(&self, id: SchedulerId) -> Option<CpuRange> {
        let ranges = self.executor_cpus.get_or_init(|| cpu_ranges(self.ledger));
        ranges.get(&id).copied()
    }

    fn quota_book(&self) -> &QuotaBook {
        self.quota_book.get_or_init(|| self.ledger.quota_book())
    }

    /// Whether the quota of each of the framework's roles keeps `need` from it.
    pub fn is_capped(&self, id: SchedulerId, need: &Quantities) -> bool {
        let eligibility = self.ledger.eligibility();
        let request = without_ports(need);
        let mut roles = self.info(id).roles.iter();
        roles.all(|&role| eligibility.is_capped(role, &self.unused, self.quota_book(), &request))
    }

    /// The first idle headroom that is kept for a role other than the framework's own.
    pub fn idle_headroom(&self, id: SchedulerId) -> Option<&IdleHeadroom> {
        let all = self.idle_headroom.get_or_init(|| self.find_idle_headroom());
        let own_roles = &self.info(id).roles;
        all.iter().find(|idle| !own_roles.contains(&idle.role))
    }

    fn find_idle_headroom(&self) -> Vec<IdleHeadroom> {
        let mut idle = Vec::new();
        for spec in &self.ledger.roles {
            let role = spec.role;
            let kept = self.quota_book().headroom_for(role);
            if !kept.is_empty() && !self.has_demand(role) {
                idle.push(IdleHeadroom { role, kept });
            }
        }
        idle
    }

    /// Whether a framework of this very role wants more. One in a subrole does not count, because
    /// the allocator never offers it the role's headroom.
    fn has_demand(&self, role: RoleId) -> bool {
        let mut all = self.ledger.scenario.scheduler_ids();
        all.any(|id| self.framework(id).wanted > 0 && self.info(id).roles.contains(&role))
    }

    /// Whether some agent that the framework may use is leaving `need` unused, whatever quota says.
    pub fn has_room(&self, id: SchedulerId, need: &Quantities) -> bool {
        self.any_agent(id, need, |obstacle| match obstacle {
            Obstacle::OwnQuota | Obstacle::Headroom | Obstacle::BelowMinimumOffer => true,
            Obstacle::TooLarge(_)
            | Obstacle::KeptForGpus
            | Obstacle::Reserved(_)
            | Obstacle::Occupied(_) => false,
        })
    }

    /// Whether some agent has room for `need`, and quota would let the framework have it there.
    ///
    /// An operator does not set `min_allocatable_resources` in order to keep a task out, so room
    /// that is too small to be offered still counts.
    pub fn has_room_within_quota(&self, id: SchedulerId, need: &Quantities) -> bool {
        // The first test spares a search of every agent when quota rules them all out.
        self.fits_in_pool(id, &self.unused, need)
            && self.any_agent(id, need, |obstacle| obstacle == Obstacle::BelowMinimumOffer)
    }

    /// Whether the framework could have `need` if all that is unused on the agents that it may be
    /// offered were on one agent.
    pub fn fits_across_agents(&self, id: SchedulerId, need: &Quantities) -> bool {
        if !self.fits_in_pool(id, &self.unused, need) {
            return false;
        }
        let eligibility = self.ledger.eligibility();
        let is_gpu_capable = self.info(id).gpu_resources;
        let mut pool = Resources::default();
        for agent in self.active_agents() {
            let agent_has_gpus = has_gpus(self.ledger.agent_total(agent));
            if !eligibility.is_kept_for_gpus(is_gpu_capable, agent_has_gpus) {
                pool += &self.ledger.unused_on(agent);
            }
        }
        self.fits_in_pool(id, &pool, need)
    }

    fn fits_in_pool(&self, id: SchedulerId, pool: &Resources, need: &Quantities) -> bool {
        let eligibility = self.ledger.eligibility();
        let request = without_ports(need);
        self.info(id).roles.iter().any(|&role| {
            let verdict = eligibility.check_pool(role, pool, self.quota_book(), &request);
            verdict.is_ok()
        })
    }

    /// Whether some active agent has no obstacle to `need`, other than one that may be ignored.
    fn any_agent(
        &self,
        id: SchedulerId,
        need: &Quantities,
        may_ignore: fn(Obstacle) -> bool,
    ) -> bool {
        if !self.unused.quantities().contains(need) {
            return false;
        }
        let eligibility = self.ledger.eligibility();
        let info = self.info(id);
        let request = without_ports(need);
        for agent in self.active_agents() {
            let total = self.ledger.agent_total(agent);
            let used = &self.ledger.agents[agent.index()].used;
            // This quick test rules out most agents of a busy cluster.
            if !total.quantities().saturating_sub(used).contains(need) {
                continue;
            }
            let free = &self.ledger.unused_on(agent);
            let resources = AgentResources { total, free };
            for &role in &info.roles {
                let book = self.quota_book();
                let verdict = eligibility.check_agent(info, role, resources, book, &request);
                if verdict.err().is_none_or(may_ignore) {
                    return true;
                }
            }
        }
        false
    }

    fn active_agents(&self) -> impl Iterator<Item = AgentId> {
        let all = self.ledger.scenario.agent_ids();
        all.filter(|agent| self.ledger.agents[agent.index()].is_active)
    }
}

/// The ledger does not know which ports are in use, so the detectors leave ports out.
fn without_ports(need: &Quantities) -> ResourceRequest {
    ResourceRequest {
        scalars: need.clone(),
        ports: 0,
    }
}

fn cpu_ranges(ledger: &Ledger) -> IdMap<SchedulerId, CpuRange> {
    let mut ranges = IdMap::default();
    for (id, executor) in ledger.executors.unordered() {
        let cpus = executor.resources.get(ResourceKind::CPUS);
        let range = ranges.get_or_insert_with(id.framework.scheduler, || CpuRange {
            min: cpus,
            max: cpus,
        });
        range.min = range.min.min(cpus);
        range.max = range.max.max(cpus);
    }
    ranges
}
