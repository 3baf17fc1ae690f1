//! One look at the ledger, with what several symptoms need worked out at most once.

use std::cell::OnceCell;

use super::fitting::{UnschedulableWork, usable_by};
use crate::analysis::observe::fair_share::ideal_shares;
use crate::analysis::observe::ledger::{FrameworkTotals, Ledger};
use crate::protocol::Actor;
use crate::units::{
    Duration, IdMap, Quantities, ResourceKind, ResourceRequest, RoleId, Scalar, SchedulerId, Time,
};

pub struct DetectorContext<'a> {
    pub ledger: &'a Ledger,
    pub now: Time,
    pub last_look: Time,
    pub misfits: &'a UnschedulableWork,
    ideal_shares: OnceCell<Vec<f64>>,
    executor_cpus: OnceCell<IdMap<SchedulerId, (Scalar, Scalar)>>,
}

impl<'a> DetectorContext<'a> {
    pub fn new(
        ledger: &'a Ledger,
        now: Time,
        last_look: Time,
        misfits: &'a mut UnschedulableWork,
    ) -> Self {
        misfits.update(ledger);
        Self {
            ledger,
            now,
            last_look,
            misfits,
            ideal_shares: OnceCell::new(),
            executor_cpus: OnceCell::new(),
        }
    }

    pub fn others(
        &self,
        scheduler: SchedulerId,
    ) -> impl Iterator<Item = (SchedulerId, &'a FrameworkTotals)> + use<'a> {
        self.ledger
            .scenario
            .scheduler_ids()
            .zip(&self.ledger.frameworks)
            .filter(move |(other, _)| *other != scheduler)
    }

    pub fn name(&self, scheduler: SchedulerId) -> &'a str {
        &self.ledger.scenario.framework(scheduler).name
    }

    pub fn words(&self, quantities: &Quantities) -> String {
        self.ledger.scenario.catalog.in_words(quantities)
    }

    pub fn roles(&self, scheduler: SchedulerId) -> &'a [RoleId] {
        &self.ledger.scenario.framework(scheduler).spec.info.roles
    }

    /// What it needs for waiting work that some agent could take.
    pub fn need(&self, scheduler: SchedulerId) -> Option<&'a ResourceRequest> {
        let tally = self.ledger.tally(scheduler);
        tally
            .next_need
            .as_ref()
            .filter(|_| tally.waiting > 0 && !tally.is_down && self.misfits.of(scheduler).is_none())
    }

    /// How long the oldest message in its mailbox has waited.
    pub fn lag(&self, scheduler: SchedulerId) -> Duration {
        Some(self.ledger.backlog(Actor::Scheduler(scheduler)))
            .filter(|backlog| backlog.depth > 0)
            .map_or(Duration::ZERO, |backlog| self.now - backlog.oldest)
    }

    pub fn unused(&self) -> Quantities {
        self.ledger.total.saturating_sub(&self.ledger.used)
    }

    pub fn share(&self, scheduler: SchedulerId) -> f64 {
        self.ledger.share_in_use(&self.ledger.tally(scheduler).used)
    }

    pub fn ideal_share(&self, scheduler: SchedulerId) -> f64 {
        self.ideal_shares.get_or_init(|| ideal_shares(self.ledger))[scheduler.index()]
    }

    /// The least and the most among its executors.
    pub fn executor_cpus(&self, scheduler: SchedulerId) -> Option<(Scalar, Scalar)> {
        let all = self.executor_cpus.get_or_init(|| {
            let mut all = IdMap::default();
            for (id, executor) in self.ledger.executors.unordered() {
                let cpus = executor.resources.get(ResourceKind::CPUS);
                let (least, most) = all.get_or_insert_with(id.framework.scheduler, || (cpus, cpus));
                (*least, *most) = (cpus.min(*least), cpus.max(*most));
            }
            all
        });
        all.get(&scheduler).copied()
    }

    fn members(&self, role: RoleId) -> impl Iterator<Item = &'a FrameworkTotals> + use<'a> {
        let scenario = &self.ledger.scenario;
        let is_member = move |roles: &[RoleId]| {
            roles
                .iter()
                .any(|own| scenario.catalog.lineage(*own).any(|own| own == role))
        };
        scenario
            .frameworks
            .iter()
            .zip(&self.ledger.frameworks)
            .filter(move |(member, _)| is_member(&member.spec.info.roles))
            .map(|(_, tally)| tally)
    }

    fn used_by(&self, role: RoleId) -> Quantities {
        self.members(role)
            .flat_map(|tally| tally.used.iter())
            .collect()
    }

    /// Whether quota stops every one of its roles from having what it needs.
    pub fn is_capped(&self, scheduler: SchedulerId, need: &ResourceRequest) -> bool {
        let guarantee_is_limit = self.ledger.scenario.allocator.quota_role_in_stage_two
            != crate::model::QuotaRoleInStageTwo::ToLimits;
        self.roles(scheduler).iter().all(|role| {
            self.ledger
                .roles
                .iter()
                .filter(|spec| spec.role == *role && spec.quota.is_set())
                .any(|spec| {
                    let mut wanted = self.used_by(*role);
                    wanted += &need.scalars;
                    let passes = |(kind, most)| wanted.get(kind) > most;
                    if guarantee_is_limit {
                        spec.quota.guarantees.iter().any(passes)
                    } else {
                        spec.quota.limits.iter().copied().any(passes)
                    }
                })
        })
    }

    /// What is kept free for each other role's guarantee, and whether that role has a use for it.
    pub fn headroom(&self, scheduler: SchedulerId) -> Vec<(RoleId, Quantities, bool)> {
        let is_enforced =
            self.ledger.scenario.allocator.quota_stage != crate::model::QuotaStage::Off;
        let others = self.ledger.roles.iter().filter(|spec| {
            is_enforced && spec.quota.is_set() && !self.roles(scheduler).contains(&spec.role)
        });
        let unmet = others.map(|spec| {
            (
                spec.role,
                spec.quota
                    .guarantees
                    .saturating_sub(&self.used_by(spec.role)),
                self.members(spec.role).any(|tally| tally.wanted > 0),
            )
        });
        unmet.filter(|(_, unmet, _)| !unmet.is_empty()).collect()
    }

    pub fn fits_beside_headroom(&self, scheduler: SchedulerId, need: &ResourceRequest) -> bool {
        let mut free = self.unused();
        self.headroom(scheduler)
            .iter()
            .for_each(|(_, unmet, _)| free = free.saturating_sub(unmet));
        free.contains(&need.scalars)
    }

    /// Whether some agent that it may use is leaving that much unused.
    pub fn has_room(&self, scheduler: SchedulerId, need: &Quantities) -> bool {
        let scenario = &self.ledger.scenario;
        let mut agents = scenario
            .agents
            .iter()
            .zip(&self.ledger.agents)
            .filter(|(_, tally)| tally.is_active);
        self.unused().contains(need)
            && agents.any(|(agent, tally)| {
                usable_by(scheduler, &agent.spec, scenario)
                    .quantities()
                    .saturating_sub(&tally.used)
                    .contains(need)
            })
    }
}
