//! The steps of one allocation, which are reported only to an observer that asks for them.
//!
//! They trace `HierarchicalAllocatorProcess::__generateOffers`: for each agent, for each role in
//! sort order, for each of its frameworks in sort order.

use super::Grant;
use crate::units::{AgentId, FrameworkId, RoleId, Time};

/// One step of an allocation.
#[derive(Clone, Copy, Debug)]
pub enum Decision<'a> {
    /// The run begins, with the frameworks in this sort order.
    Began(&'a [SorterEntry]),
    /// Too little of the agent is free to be worth an offer.
    AgentFull {
        agent: AgentId,
        /// Who holds the rest, whether in use or on offer.
        holdings: &'a [Grant],
    },
    /// No framework of the role is offered the agent.
    Withheld {
        agent: AgentId,
        role: RoleId,
        why: WithholdReason,
    },
    /// One framework is passed over for the agent.
    Skipped {
        agent: AgentId,
        framework: FrameworkId,
        why: SkipReason,
    },
    /// The grant that follows has been cut down by this rule.
    Chopped {
        agent: AgentId,
        role: RoleId,
        why: WithholdReason,
    },
    /// A framework is granted resources.
    Granted {
        grant: &'a Grant,
        /// Whether this is the first stage, which serves quota guarantees.
        towards_guarantee: bool,
        /// The sort order before and after the grant. It is given only for the agent in
        /// [`DecisionInterest::detailed_agent`].
        sort_orders: Option<[&'a [SorterEntry]; 2]>,
    },
}

/// Why a role is offered none of an agent, or less than is free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WithholdReason {
    /// The first stage serves only unmet guarantees, and the role has none.
    NoGuaranteeToMeet,
    /// What is free is reserved for this other role.
    Reserved(RoleId),
    /// More would take the role past its quota limit.
    QuotaLimit,
    /// Before Mesos 1.9, a role with quota gets nothing unreserved beyond its guarantee.
    PastGuarantee,
    /// The resources are kept back for guarantees that are not yet met.
    Headroom,
    /// What the role may use is less than the smallest offer.
    TooSmall,
}

/// Why one framework is passed over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SkipReason {
    /// It has refused these resources, and its filter has not yet expired.
    Filtered { until: Time },
    /// The agent has GPUs, and the framework lacks the `GPU_RESOURCES` capability.
    KeptForGpus,
}

/// A framework in one of its roles, as the sorters see it.
#[derive(Clone, Copy, Debug)]
pub struct SorterEntry {
    pub framework: FrameworkId,
    pub role: RoleId,
    /// Its share as its sorter computes it: offers count, and older versions divide by what the
    /// role holds.
    pub share: f64,
    /// The count of its past allocations, which can break a tie between equal shares.
    pub allocation_count: u64,
    /// The role's share, before weighting.
    pub role_share: f64,
    /// Whether it takes part in the sort. Suppressed and inactive frameworks do not, and are listed
    /// last.
    pub is_sorted: bool,
    pub suppressed: bool,
}

/// An observer's request for [`Decision`]s.
#[derive(Clone, Copy, Debug, Default)]
pub struct DecisionInterest {
    /// The agent whose grants are to come with the sort order before and after them.
    pub detailed_agent: Option<AgentId>,
}
