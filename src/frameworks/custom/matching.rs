//! Decides which offer each waiting task goes to.

use crate::frameworks::constraint_counts::ConstraintCounts;
use crate::frameworks::jobs::Progress;
use crate::model::SimConfig;
use crate::model::{CustomSpec, Placement, Work};
use crate::protocol::{DeclineReason, Offer};
use crate::units::{AgentId, IdMap, OfferId, ResourceRequest, Resources, Time};
use smallvec::{SmallVec, smallvec};
use std::collections::BTreeSet;
use std::rc::Rc;

/// One offer, or all of an agent's for one role if they are merged.
#[derive(Clone)]
pub struct Pool {
    pub offers: SmallVec<[OfferId; 1]>,
    pub why_unused: DeclineReason,
    agent: AgentId,
    left: Resources,
    tasks: u64,
}

pub struct Placing {
    pub pool: usize,
    pub task: Resources,
    pub new_executor: Option<Resources>,
}

#[derive(Clone)]
pub struct Matcher<'a> {
    spec: &'a CustomSpec,
    pub pools: Vec<Pool>,
    /// The pools that may still take a task, in the order to try them.
    open: BTreeSet<(u64, usize)>,
    agents_with_executor: IdMap<AgentId, ()>,
    /// Pools only shrink, so one too small for a need is not tried for it again.
    too_small: Option<(ResourceRequest, Vec<(u64, usize)>)>,
    /// Work that found no place. Its later jobs are alike, and would find none either.
    /// Each with how many tasks had to fit at once.
    stuck: Vec<(Rc<str>, ResourceRequest, u64)>,
}

impl<'a> Matcher<'a> {
    pub fn new<'o>(
        spec: &'a CustomSpec,
        offers: impl Iterator<Item = &'o Offer>,
        has_executor: impl Fn(AgentId) -> bool,
    ) -> Self {
        let mut pools: Vec<Pool> = Vec::new();
        let mut merged = IdMap::default();
        for offer in offers {
            let index = if spec.merge_offers {
                *merged.get_or_insert_with((offer.agent, offer.role), || pools.len())
            } else {
                pools.len()
            };
            match pools.get_mut(index) {
                Some(pool) => {
                    pool.offers.push(offer.id);
                    pool.left += &offer.resources;
                }
                None => pools.push(Pool {
                    offers: smallvec![offer.id],
                    why_unused: DeclineReason::NothingToRun,
                    agent: offer.agent,
                    left: offer.resources.clone(),
                    tasks: 0,
                }),
            }
        }
        let mut open = BTreeSet::new();
        open.extend((0..pools.len()).map(|index| (0, index)));
        Self {
            spec,
            open,
            agents_with_executor: pools
                .iter()
                .filter(|pool| has_executor(pool.agent))
                .map(|pool| (pool.agent, ()))
                .collect(),
            pools,
            too_small: None,
            stuck: Vec::new(),
        }
    }

    pub fn has_room(&self) -> bool {
        !self.open.is_empty()
            || self
                .too_small
                .as_ref()
                .is_some_and(|(_, pools)| !pools.is_empty())
    }

    /// Places as many of the job's waiting tasks as it can; of a gang, all or none.
    pub fn place_job(
        &mut self,
        job: &Progress,
        placed: &mut ConstraintCounts,
        config: &SimConfig,
        now: Time,
    ) -> Vec<Placing> {
        let (work, need) = (job.work(), &job.stage().need);
        let at_once = if work.gang { job.waiting() } else { 1 };
        if self
            .stuck
            .iter()
            .any(|(name, stuck, count)| *name == work.name && stuck == need && *count <= at_once)
        {
            return Vec::new();
        }
        let before = work.gang.then(|| (self.clone(), placed.clone()));
        let is_choosy = now < job.since + work.locality_wait;
        let mut placings = Vec::new();
        while (placings.len() as u64) < job.waiting().min(crate::protocol::MAX_TASKS as u64) {
            let preferred = (!work.prefer.is_empty())
                .then(|| self.choose(work, need, placed, true, config))
                .flatten();
            let anywhere = |matcher: &mut Self| {
                (work.prefer.is_empty() || !is_choosy)
                    .then(|| matcher.choose(work, need, placed, false, config))
                    .flatten()
            };
            let Some(entry) = preferred.or_else(|| anywhere(self)) else {
                if let Some((matcher, counts)) = before.filter(|_| !placings.is_empty()) {
                    (*self, *placed) = (matcher, counts);
                    placings.drain(..).for_each(|placing: Placing| {
                        self.pools[placing.pool].why_unused = DeclineReason::GangIncomplete
                    });
                }
                self.stuck.push((work.name.clone(), need.clone(), at_once));
                break;
            };
            placed.add(&work.constraints, config.agent(self.pools[entry.1].agent));
            placings.push(self.take(entry, need));
        }
        placings
    }

    fn choose(
        &mut self,
        work: &Work,
        need: &ResourceRequest,
        placed: &ConstraintCounts,
        preferred_only: bool,
        config: &SimConfig,
    ) -> Option<(u64, usize)> {
        if let Some((_, pools)) = self.too_small.take_if(|(other, _)| other != need) {
            self.open.extend(pools);
        }
        let mut best: Option<((u64, usize), f64)> = None;
        let mut misfits = Vec::new();
        for &entry in &self.open {
            let agent = config.agent(self.pools[entry.1].agent);
            let whole_need = self.with_executor(need, self.pools[entry.1].agent);
            let pool = &mut self.pools[entry.1];
            if let Err(shortfall) = pool.left.fits(&whole_need) {
                pool.why_unused = DeclineReason::TooSmall(shortfall);
                misfits.push(entry);
            } else if !placed.admits(&work.constraints, agent) {
                pool.why_unused = DeclineReason::Constraints;
            } else if preferred_only && !ConstraintCounts::default().admits(&work.prefer, agent) {
                pool.why_unused = DeclineReason::AwaitingPreferredAgent;
            } else if self.spec.placement != Placement::BestFit {
                best = Some((entry, 0.0));
                break;
            } else {
                let fill: f64 = whole_need
                    .scalars
                    .shares(&pool.left.quantities())
                    .map(|(_, share)| share)
                    .sum();
                best = best
                    .filter(|(_, best_fill)| *best_fill >= fill)
                    .or(Some((entry, fill)));
            }
        }
        for entry in misfits {
            self.open.remove(&entry);
            self.too_small
                .get_or_insert_with(|| (need.clone(), Vec::new()))
                .1
                .push(entry);
        }
        best.map(|(entry, _)| entry)
    }

    fn executor_needed(&self, agent: AgentId) -> Option<&'a ResourceRequest> {
        self.spec
            .shared_executor
            .as_ref()
            .filter(|_| !self.agents_with_executor.contains_key(&agent))
    }

    fn with_executor(&self, need: &ResourceRequest, agent: AgentId) -> ResourceRequest {
        let mut whole = need.clone();
        if let Some(executor) = self.executor_needed(agent) {
            whole.scalars += &executor.scalars;
        }
        whole
    }

    fn take(&mut self, entry: (u64, usize), need: &ResourceRequest) -> Placing {
        let index = entry.1;
        let executor = self.executor_needed(self.pools[index].agent);
        let pool = &mut self.pools[index];
        let new_executor =
            executor.map(|executor| pool.left.take(executor).expect("chosen because it fits"));
        let task = pool.left.take(need).expect("chosen because it fits");
        pool.tasks += 1;
        self.agents_with_executor
            .extend(executor.map(|_| (pool.agent, ())));
        self.open.remove(&entry);
        if pool.tasks < self.spec.tasks_per_offer {
            self.open.insert((
                if self.spec.placement == Placement::Spread {
                    pool.tasks
                } else {
                    0
                },
                index,
            ));
        }
        Placing {
            pool: index,
            task,
            new_executor,
        }
    }
}
