//! Decides which offer each waiting task of a custom scheduler goes to.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::executors::SharedExecutors;
use crate::frameworks::common::constraint_counts::{ConstraintCounts, admits_first_task};
use crate::frameworks::common::jobs::ActiveJob;
use crate::frameworks::matcher::Objection;
use crate::model::{CustomSpec, Placement, Work};
use crate::protocol::{AgentInfo, DeclineReason, MAX_TASKS, Offer};
use crate::units::{AgentId, IdMap, OfferId, ResourceRequest, Resources, Time};

/// One pass of matching over the offers in hand.
///
/// It is made from the offers, given each waiting job in turn through [`MatchingPass::place_job`],
/// and then dropped. Pools only shrink during a pass. So the pass remembers what has not fitted and
/// does not try it again, which keeps a long queue against many offers cheap.
#[derive(Clone)]
pub struct MatchingPass<'a> {
    spec: &'a CustomSpec,
    pools: Vec<OfferPool>,
    /// The pools that may still take a task, in the order in which to try them.
    open: BTreeSet<RankedPool>,
    /// The agents that have a shared executor, or will have one after this pass.
    agents_with_executor: IdMap<AgentId, ()>,
    too_small: Option<TooSmall>,
    unplaceable: Vec<Unplaceable>,
}

/// One offer, or all of an agent's offers for one role if the scheduler merges them.
#[derive(Clone)]
pub struct OfferPool {
    pub offers: SmallVec<[OfferId; 1]>,
    /// Why the last task that was tried here did not go here.
    pub why_unused: DeclineReason,
    agent: AgentId,
    agent_info: Rc<AgentInfo>,
    remaining: Resources,
    tasks: u64,
}

/// Where one task goes, and what it takes from there.
pub struct TaskPlacement {
    /// The position of the pool in [`MatchingPass::pools`].
    pub pool: usize,
    pub resources: Resources,
    /// The resources of the shared executor, if this task has to start one.
    pub new_executor: Option<Resources>,
}

/// A pool's place in the order of trying.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RankedPool {
    /// To spread tasks, this is how many the pool has taken. Otherwise it is 0, which leaves the
    /// pools in the order of their offers.
    rank: u64,
    pool: usize,
}

/// The pools that are left out of `open` for as long as tasks of one size are being placed.
#[derive(Clone)]
struct TooSmall {
    need: ResourceRequest,
    pools: Vec<RankedPool>,
}

/// Work that found no place. Its later jobs are alike, and would find none either.
#[derive(Clone)]
struct Unplaceable {
    work: Rc<str>,
    need: ResourceRequest,
    /// How many tasks had to fit at once. A smaller gang may still fit.
    at_once: u64,
}

/// Which agents a search considers, among those that the constraints admit.
#[derive(Clone, Copy, PartialEq)]
pub enum Locality {
    Preferred,
    Anywhere,
}

impl OfferPool {
    fn new(offer: &Offer) -> Self {
        Self {
            offers: smallvec![offer.id],
            why_unused: DeclineReason::NothingToRun,
            agent: offer.agent,
            agent_info: offer.agent_info.clone(),
            remaining: offer.resources.clone(),
            tasks: 0,
        }
    }

    /// How tightly `need` fits: the share that it would take of each resource, added up.
    fn fill(&self, need: &ResourceRequest) -> f64 {
        let remaining = self.remaining.quantities();
        need.scalars
            .shares(&remaining)
            .map(|(_, share)| share)
            .sum()
    }
}

impl<'a> MatchingPass<'a> {
    pub fn new<'o>(
        spec: &'a CustomSpec,
        offers: impl Iterator<Item = &'o Offer>,
        executors: &SharedExecutors,
    ) -> Self {
        let pools = pool_offers(spec, offers);
        let mut open = BTreeSet::new();
        let mut agents_with_executor = IdMap::default();
        for (index, pool) in pools.iter().enumerate() {
            open.insert(RankedPool {
                rank: 0,
                pool: index,
            });
            if executors.has_one_on(pool.agent) {
                agents_with_executor.insert(pool.agent, ());
            }
        }
        Self {
            spec,
            pools,
            open,
            agents_with_executor,
            too_small: None,
            unplaceable: Vec::new(),
        }
    }

    pub fn pools(&self) -> &[OfferPool] {
        &self.pools
    }

    /// Whether any pool might still take a task of some size.
    pub fn has_room(&self) -> bool {
        !self.open.is_empty() || self.too_small.is_some()
    }

    /// Places as many of the job's waiting tasks as it can, and counts them in `placed`. Of a gang,
    /// it places all or none.
    pub fn place_job(
        &mut self,
        job: &ActiveJob,
        placed: &mut ConstraintCounts,
        now: Time,
    ) -> Vec<TaskPlacement> {
        let work = job.work();
        let need = &job.stage().need;
        let at_once = if work.gang { job.waiting() } else { 1 };
        let has_failed_before = self.unplaceable.iter().any(|earlier| {
            earlier.work == work.name && earlier.need == *need && earlier.at_once <= at_once
        });
        if has_failed_before {
            return Vec::new();
        }

        let placements = if work.gang {
            self.place_gang(job, placed, now)
        } else {
            self.place_tasks(job, placed, now)
        };
        if placements.len() < tasks_to_place(job) {
            self.unplaceable.push(Unplaceable {
                work: work.name.clone(),
                need: need.clone(),
                at_once,
            });
        }
        placements
    }

    /// Places the tasks one by one, and undoes it all if only some of them fit.
    fn place_gang(
        &mut self,
        job: &ActiveJob,
        placed: &mut ConstraintCounts,
        now: Time,
    ) -> Vec<TaskPlacement> {
        let pass_before = self.clone();
        let placed_before = placed.clone();
        let placements = self.place_tasks(job, placed, now);
        if placements.is_empty() || placements.len() == tasks_to_place(job) {
            return placements;
        }
        *self = pass_before;
        *placed = placed_before;
        for placement in placements {
            self.pools[placement.pool].why_unused = DeclineReason::GangIncomplete;
        }
        Vec::new()
    }

    /// Places tasks until all are placed or one does not fit.
    fn place_tasks(
        &mut self,
        job: &ActiveJob,
        placed: &mut ConstraintCounts,
        now: Time,
    ) -> Vec<TaskPlacement> {
        let mut placements = Vec::new();
        while placements.len() < tasks_to_place(job) {
            let Some(chosen) = self.choose_pool(job, placed, now) else {
                break;
            };
            placed.add(&job.work().constraints, &self.pools[chosen.pool].agent_info);
            placements.push(self.take(chosen, &job.stage().need));
        }
        placements
    }

    /// Looks on the agents that the job prefers, and on the others once its locality wait is over.
    fn choose_pool(
        &mut self,
        job: &ActiveJob,
        placed: &ConstraintCounts,
        now: Time,
    ) -> Option<RankedPool> {
        let work = job.work();
        let need = &job.stage().need;
        if !work.prefer.is_empty() {
            let preferred = self.search(work, need, placed, Locality::Preferred);
            if preferred.is_some() || is_holding_out(job, now) {
                return preferred;
            }
        }
        self.search(work, need, placed, Locality::Anywhere)
    }

    /// Finds the first open pool that can take the task, or the tightest one for best fit. Each
    /// pool that cannot take it is marked with the reason.
    fn search(
        &mut self,
        work: &Work,
        need: &ResourceRequest,
        placed: &ConstraintCounts,
        locality: Locality,
    ) -> Option<RankedPool> {
        // A pool that was too small for another size of task may do for this one.
        if let Some(set_aside) = self.too_small.take_if(|too_small| too_small.need != *need) {
            self.open.extend(set_aside.pools);
        }
        let mut chosen = None;
        let mut best_fill = f64::NEG_INFINITY;
        let mut too_small = Vec::new();
        for &ranked in &self.open {
            let executor = self.executor_needed(self.pools[ranked.pool].agent);
            let whole_need = with_executor(need, executor);
            let pool = &mut self.pools[ranked.pool];
            if let Err(shortfall) = pool.remaining.fits(&whole_need) {
                pool.why_unused = DeclineReason::TooSmall(shortfall);
                too_small.push(ranked);
            } else if let Some(objection) = objection(work, placed, locality, &pool.agent_info) {
                pool.why_unused = objection.into();
            } else if self.spec.placement == Placement::BestFit {
                let fill = pool.fill(&whole_need);
                if fill > best_fill {
                    chosen = Some(ranked);
                    best_fill = fill;
                }
            } else {
                chosen = Some(ranked);
                break;
            }
        }
        for ranked in too_small {
            self.set_aside(ranked, need);
        }
        chosen
    }

    fn set_aside(&mut self, ranked: RankedPool, need: &ResourceRequest) {
        self.open.remove(&ranked);
        let too_small = self.too_small.get_or_insert_with(|| TooSmall {
            need: need.clone(),
            pools: Vec::new(),
        });
        too_small.pools.push(ranked);
    }

    /// What the shared executor needs, if a task on this agent would have to start one.
    fn executor_needed(&self, agent: AgentId) -> Option<&'a ResourceRequest> {
        if self.agents_with_executor.contains_key(&agent) {
            return None;
        }
        self.spec.shared_executor.as_ref()
    }

    /// Takes a task's resources from the chosen pool, and ranks the pool afresh.
    fn take(&mut self, chosen: RankedPool, need: &ResourceRequest) -> TaskPlacement {
        let executor_need = self.executor_needed(self.pools[chosen.pool].agent);
        let pool = &mut self.pools[chosen.pool];
        let mut new_executor = None;
        if let Some(executor_need) = executor_need {
            let taken = pool.remaining.take(executor_need);
            new_executor = Some(taken.expect("the pool was chosen because it fits"));
            self.agents_with_executor.insert(pool.agent, ());
        }
        let resources = pool
            .remaining
            .take(need)
            .expect("the pool was chosen because it fits");
        pool.tasks += 1;

        self.open.remove(&chosen);
        if pool.tasks < self.spec.tasks_per_offer {
            let rank = match self.spec.placement {
                Placement::Spread => pool.tasks,
                Placement::FirstFit | Placement::BestFit => 0,
            };
            self.open.insert(RankedPool { rank, ..chosen });
        }
        TaskPlacement {
            pool: chosen.pool,
            resources,
            new_executor,
        }
    }
}

/// Whether the job will still take only the agents that it prefers.
pub fn is_holding_out(job: &ActiveJob, now: Time) -> bool {
    let work = job.work();
    !work.prefer.is_empty() && now < job.stage_opened_at() + work.locality_wait
}

/// Why a task of this work may not go on the agent, whatever room that has.
pub fn objection(
    work: &Work,
    placed: &ConstraintCounts,
    locality: Locality,
    agent: &AgentInfo,
) -> Option<Objection> {
    if let Some(position) = placed.first_failed(&work.constraints, agent) {
        return Some(Objection::Constraint(position));
    }
    if locality == Locality::Preferred && !admits_first_task(&work.prefer, agent) {
        return Some(Objection::NotPreferred);
    }
    None
}

/// What a task needs together with the executor that it has to start, if it has to start one.
pub fn with_executor<'a>(
    need: &'a ResourceRequest,
    executor: Option<&ResourceRequest>,
) -> Cow<'a, ResourceRequest> {
    let mut whole = Cow::Borrowed(need);
    if let Some(executor) = executor {
        whole.to_mut().scalars += &executor.scalars;
    }
    whole
}

/// Makes a pool of each offer, or of each agent and role if the scheduler merges offers.
fn pool_offers<'o>(spec: &CustomSpec, offers: impl Iterator<Item = &'o Offer>) -> Vec<OfferPool> {
    let mut pools: Vec<OfferPool> = Vec::new();
    let mut pool_by_agent_and_role = IdMap::default();
    for offer in offers {
        let mut index = pools.len();
        if spec.merge_offers {
            index = *pool_by_agent_and_role.get_or_insert_with((offer.agent, offer.role), || index);
        }
        match pools.get_mut(index) {
            Some(pool) => {
                pool.offers.push(offer.id);
                pool.remaining += &offer.resources;
            }
            None => pools.push(OfferPool::new(offer)),
        }
    }
    pools
}

/// How many of the job's tasks one pass tries to place.
fn tasks_to_place(job: &ActiveJob) -> usize {
    job.waiting().min(MAX_TASKS as u64) as usize
}
