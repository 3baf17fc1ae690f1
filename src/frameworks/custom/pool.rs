//! Offers that tasks are being fitted into, before any of them is answered.

use std::borrow::Cow;
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use crate::protocol::{AgentInfo, DeclineReason, Offer};
use crate::units::{AgentId, IdMap, OfferId, ResourceRequest, Resources};

/// One offer, or all of an agent's offers for one role if the scheduler merges them.
#[derive(Clone)]
pub struct OfferPool {
    pub offers: SmallVec<[OfferId; 1]>,
    /// Why the last task that was tried here did not go here.
    pub why_unused: DeclineReason,
    pub agent: AgentId,
    pub agent_info: Rc<AgentInfo>,
    pub remaining: Resources,
    /// How many tasks it has taken.
    pub tasks: u64,
}

/// Where one task goes, and what it takes from there.
pub struct TaskPlacement {
    /// The position of the pool.
    pub pool: usize,
    /// The task's number within its stage, unless it is simply its job's next.
    pub task: Option<u64>,
    pub resources: Resources,
    /// The resources of the shared executor, if this task has to start one.
    pub new_executor: Option<Resources>,
}

impl OfferPool {
    /// Makes a pool of each offer, or of each agent and role if they are to be merged.
    pub fn of_offers<'a>(offers: impl Iterator<Item = &'a Offer>, merges: bool) -> Vec<Self> {
        let mut pools: Vec<Self> = Vec::new();
        let mut pool_by_agent_and_role = IdMap::default();
        for offer in offers {
            let mut index = pools.len();
            if merges {
                index =
                    *pool_by_agent_and_role.get_or_insert_with((offer.agent, offer.role), || index);
            }
            match pools.get_mut(index) {
                Some(pool) => {
                    pool.offers.push(offer.id);
                    pool.remaining += &offer.resources;
                }
                None => pools.push(Self::new(offer)),
            }
        }
        pools
    }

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
    pub fn fill(&self, need: &ResourceRequest) -> f64 {
        let remaining = self.remaining.quantities();
        need.scalars
            .shares(&remaining)
            .map(|(_, share)| share)
            .sum()
    }

    /// Takes out a task that is known to fit, with the executor that it has to start, if any.
    /// `position` is that of this pool.
    pub fn take(
        &mut self,
        position: usize,
        need: &ResourceRequest,
        executor: Option<&ResourceRequest>,
    ) -> TaskPlacement {
        let mut take = |need| {
            self.remaining
                .take(need)
                .expect("the pool was chosen because it fits")
        };
        let new_executor = executor.map(&mut take);
        let resources = take(need);
        self.tasks += 1;
        TaskPlacement {
            pool: position,
            task: None,
            resources,
            new_executor,
        }
    }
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
