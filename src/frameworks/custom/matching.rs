//! Decides which offer each waiting task of a custom scheduler goes to.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::mem;

use super::data::{DataMap, TASKS_LOOKED_AT, is_holding_out};
use super::executors::SharedExecutors;
use super::pool::{OfferPool, TaskPlacement, with_executor};
use crate::frameworks::common::constraint_counts::{ConstraintCounts, admits_first_task};
use crate::frameworks::common::jobs::ActiveJob;
use crate::frameworks::common::runnable::Lane;
use crate::frameworks::matcher::Objection;
use crate::model::{CustomSpec, Placement, Work};
use crate::protocol::{AgentInfo, DeclineReason, MAX_TASKS, Offer};
use crate::units::{AgentId, Duration, IdMap, ResourceRequest, Scalar, Time, WorkloadIndex};

/// One pass of matching over the offers in hand.
///
/// It is made from the offers, given each waiting job in turn through [`MatchingPass::place_job`],
/// and then dropped. Pools only shrink during a pass. So the pass remembers what has not fitted and
/// does not try it again, which keeps a long queue against many offers cheap.
#[derive(Clone)]
pub struct MatchingPass<'a> {
    spec: &'a CustomSpec,
    data: DataMap,
    pools: Vec<OfferPool>,
    /// The pools that may still take a task, in the order in which to try them.
    open: BTreeSet<RankedPool>,
    /// The agents that have a shared executor, or will have one after this pass.
    agents_with_executor: IdMap<AgentId, ()>,
    too_small: Option<TooSmall>,
    /// The attempts that have failed.
    unplaceable: IdMap<JobSize, Vec<Attempt>>,
    by_fill: Option<ByFill>,
}

/// The open pools with room for one size of task, for best fit.
///
/// A pool only gets tighter as it takes tasks of that size. So the tightest stays the tightest
/// until it is full, and the others keep their order.
#[derive(Clone)]
struct ByFill {
    need: ResourceRequest,
    /// Each pool with the bits of its fill, which are ordered as the fills are. The first of
    /// several that are as tight is the greatest.
    pools: BinaryHeap<(u64, Reverse<RankedPool>)>,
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

/// What a job's attempt is filed under. Every job of a list may have CPUs and memory of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct JobSize {
    workload: WorkloadIndex,
    cpus: Scalar,
    mem: Scalar,
}

/// What one job looks for in a pass. If it finds no place, like jobs of its work are not tried.
#[derive(Clone)]
struct Attempt {
    need: ResourceRequest,
    /// How many tasks have to fit at once. A smaller gang may still fit.
    at_once: u64,
    /// Whether it tries only the agents that it prefers. A later job may be at an earlier stage
    /// whose wait is over, and so find a place elsewhere.
    only_preferred: bool,
}

impl JobSize {
    fn of(lane: Lane) -> Self {
        Self {
            workload: lane.workload,
            cpus: lane.cpus,
            mem: lane.mem,
        }
    }
}

impl Attempt {
    fn of(job: &ActiveJob, lane: Lane, now: Time) -> Self {
        Self {
            need: job.stage().need.clone(),
            at_once: lane.at_once,
            only_preferred: job.work().replicas == 0 && is_holding_out(job, now),
        }
    }

    /// Whether the failure of this attempt shows that the other would fail too.
    fn rules_out(&self, other: &Self) -> bool {
        self.need == other.need
            && self.at_once <= other.at_once
            && (other.only_preferred || !self.only_preferred)
    }
}

/// Which agents a search considers, among those that the constraints admit.
#[derive(Clone, Copy, PartialEq)]
pub enum Locality<'a> {
    Preferred,
    /// Those that have a task's data.
    Among(&'a [AgentId]),
    Anywhere,
}

impl<'a> MatchingPass<'a> {
    pub fn new<'o>(
        spec: &'a CustomSpec,
        offers: impl Iterator<Item = &'o Offer>,
        executors: &SharedExecutors,
        data: DataMap,
    ) -> Self {
        let pools = OfferPool::of_offers(offers, spec.merge_offers);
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
            data,
            pools,
            open,
            agents_with_executor,
            too_small: None,
            unplaceable: IdMap::default(),
            by_fill: None,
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
        let lane = job.lane().expect("the job has a task waiting");
        let attempt = Attempt::of(job, lane, now);
        let size = JobSize::of(lane);
        if self.has_ruled_out(&size, &attempt) {
            return Vec::new();
        }

        let placements = if work.gang {
            self.place_gang(job, placed, now)
        } else {
            self.place_tasks(job, placed, now)
        };
        // A later job has its data elsewhere, and so may find a place where this one did not.
        let is_like_later_jobs = work.replicas == 0 || !self.has_room_for(job, placed);
        if placements.len() < tasks_to_place(job) && is_like_later_jobs {
            self.unplaceable.get_or_default(size).push(attempt);
        }
        placements
    }

    /// Whether the later jobs of this one's [lane](ActiveJob::lane) are sure to find no place.
    pub fn has_ruled_out_lane(&self, job: &ActiveJob, now: Time) -> bool {
        let Some(lane) = job.lane() else {
            return false;
        };
        // A constraint can admit more as the pass goes on, which starts a later job's wait for data.
        if job.work().replicas > 0 && !job.work().constraints.is_empty() {
            return false;
        }
        let mut attempt = Attempt::of(job, lane, now);
        // A later job may have reached this stage sooner, and so be done with its wait.
        if lane.stage > 0 {
            attempt.only_preferred = false;
        }
        self.has_ruled_out(&JobSize::of(lane), &attempt)
    }

    fn has_ruled_out(&self, size: &JobSize, attempt: &Attempt) -> bool {
        let mut failures = self.unplaceable.get(size).into_iter().flatten();
        failures.any(|earlier| earlier.rules_out(attempt))
    }

    /// Whether one more of the job's tasks would fit, if it took any agent. The pools keep their
    /// reasons for being unused.
    pub fn has_room_for(&self, job: &ActiveJob, placed: &ConstraintCounts) -> bool {
        self.pools.iter().any(|pool| {
            let need = with_executor(&job.stage().need, self.executor_needed(pool.agent));
            pool.tasks < self.spec.tasks_per_offer
                && pool.remaining.fits(&need).is_ok()
                && placed.admits(&job.work().constraints, &pool.agent_info)
        })
    }

    /// Places the tasks one by one, and undoes it all if only some of them fit.
    fn place_gang(
        &mut self,
        job: &ActiveJob,
        placed: &mut ConstraintCounts,
        now: Time,
    ) -> Vec<TaskPlacement> {
        // The failures do not change here, and there may be too many to copy for each gang.
        let failures = mem::take(&mut self.unplaceable);
        let placements = self.place_all_or_none(job, placed, now);
        self.unplaceable = failures;
        placements
    }

    fn place_all_or_none(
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
        if job.work().replicas > 0 {
            return self.place_beside_data(job, placed, now);
        }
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

    /// Places the tasks whose data is on an agent with room, and then the others unless the job is
    /// holding out.
    fn place_beside_data(
        &mut self,
        job: &ActiveJob,
        placed: &mut ConstraintCounts,
        now: Time,
    ) -> Vec<TaskPlacement> {
        let work = job.work();
        let need = &job.stage().need;
        let mut placements = Vec::new();
        let mut left_over = Vec::new();
        let mut tasks = job.waiting_tasks().take(tasks_to_place(job));
        for task in tasks.by_ref().take(TASKS_LOOKED_AT) {
            let holders = self.data.holders(&task);
            match self.search(work, need, placed, Locality::Among(&holders)) {
                Some(chosen) => {
                    placements.push(self.take_task(chosen, job, task.key.number, placed))
                }
                None => left_over.push(task.key.number),
            }
        }
        let wait_starts_again = !placements.is_empty() && work.locality_wait > Duration::ZERO;
        if is_holding_out(job, now) || (wait_starts_again && !work.gang) {
            return placements;
        }
        // A gang cannot leave the tasks that were not looked at for a later pass.
        let rest_of_gang = tasks.take_while(|_| work.gang).map(|task| task.key.number);
        for number in left_over.into_iter().chain(rest_of_gang) {
            let Some(chosen) = self.search(work, need, placed, Locality::Anywhere) else {
                break;
            };
            placements.push(self.take_task(chosen, job, number, placed));
        }
        placements
    }

    fn take_task(
        &mut self,
        chosen: RankedPool,
        job: &ActiveJob,
        number: u64,
        placed: &mut ConstraintCounts,
    ) -> TaskPlacement {
        placed.add(&job.work().constraints, &self.pools[chosen.pool].agent_info);
        TaskPlacement {
            task: Some(number),
            ..self.take(chosen, &job.stage().need)
        }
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
        // Starting an executor changes what a task needs from a pool, and so its place in the order.
        let keeps_order = work.takes_any_agent() && self.spec.shared_executor.is_none();
        if let Some(by_fill) = self.by_fill.take()
            && keeps_order
            && by_fill.need == *need
        {
            return self.tightest(by_fill);
        }

        let mut chosen = None;
        let mut fills = Vec::new();
        let mut too_small = Vec::new();
        for &ranked in &self.open {
            let executor = self.executor_needed(self.pools[ranked.pool].agent);
            let whole_need = with_executor(need, executor);
            let pool = &mut self.pools[ranked.pool];
            if let Err(shortfall) = pool.remaining.fits(&whole_need) {
                pool.why_unused = DeclineReason::TooSmall(shortfall);
                too_small.push(ranked);
            } else if let Some(objection) =
                objection(work, placed, locality, pool.agent, &pool.agent_info)
            {
                pool.why_unused = objection.into();
            } else if self.spec.placement == Placement::BestFit {
                fills.push((pool.fill(&whole_need).to_bits(), Reverse(ranked)));
            } else {
                chosen = Some(ranked);
                break;
            }
        }
        for ranked in too_small {
            self.set_aside(ranked, need);
        }
        if let Some(&(_, Reverse(tightest))) = fills.iter().max() {
            chosen = Some(tightest);
            self.by_fill = keeps_order.then(|| ByFill {
                need: need.clone(),
                pools: fills.into(),
            });
        }
        chosen
    }

    /// Goes on from an earlier search for the best fit.
    fn tightest(&mut self, mut by_fill: ByFill) -> Option<RankedPool> {
        while let Some(&(_, Reverse(ranked))) = by_fill.pools.peek() {
            if self.open.contains(&ranked) {
                let pool = &mut self.pools[ranked.pool];
                let Err(shortfall) = pool.remaining.fits(&by_fill.need) else {
                    self.by_fill = Some(by_fill);
                    return Some(ranked);
                };
                pool.why_unused = DeclineReason::TooSmall(shortfall);
                self.set_aside(ranked, &by_fill.need);
            }
            by_fill.pools.pop();
        }
        None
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
        let placement = pool.take(chosen.pool, need, executor_need);
        if executor_need.is_some() {
            self.agents_with_executor.insert(pool.agent, ());
        }

        self.open.remove(&chosen);
        if pool.tasks < self.spec.tasks_per_offer {
            let rank = match self.spec.placement {
                Placement::Spread => pool.tasks,
                Placement::FirstFit | Placement::BestFit => 0,
            };
            self.open.insert(RankedPool { rank, ..chosen });
        }
        placement
    }
}

/// Why a task of this work may not go on the agent, whatever room that has.
pub fn objection(
    work: &Work,
    placed: &ConstraintCounts,
    locality: Locality,
    agent: AgentId,
    info: &AgentInfo,
) -> Option<Objection> {
    if let Some(position) = placed.first_failed(&work.constraints, info) {
        return Some(Objection::Constraint(position));
    }
    let is_considered = match locality {
        Locality::Preferred => admits_first_task(&work.prefer, info),
        Locality::Among(agents) => agents.contains(&agent),
        Locality::Anywhere => true,
    };
    (!is_considered).then_some(Objection::NotPreferred)
}

/// How many of the job's tasks one pass tries to place.
pub fn tasks_to_place(job: &ActiveJob) -> usize {
    job.waiting().min(MAX_TASKS as u64) as usize
}
