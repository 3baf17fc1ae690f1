//! The steps of one allocation, reported only to an observer that asks for them.

use super::Grant;
use crate::units::{AgentId, FrameworkId, RoleId, Time};

#[derive(Clone, Copy, Debug)]
pub enum Decision<'a> {
    /// The run begins with this line.
    Began(&'a [SorterEntry]),
    /// Too little of it is free to be worth an offer. These hold the rest.
    Full {
        agent: AgentId,
        holdings: &'a [Grant],
    },
    Withheld {
        agent: AgentId,
        role: RoleId,
        why: WithholdReason,
    },
    Passed {
        agent: AgentId,
        framework: FrameworkId,
        why: SkipReason,
    },
    /// The offer that follows has been cut down by this rule.
    Chopped {
        agent: AgentId,
        role: RoleId,
        why: WithholdReason,
    },
    /// The lines before and after are given only for the agent that the observer has opened.
    Granted {
        grant: &'a Grant,
        towards_guarantee: bool,
        lines: Option<[&'a [SorterEntry]; 2]>,
    },
}

/// Why no framework of a role is offered an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WithholdReason {
    /// The first stage serves only unmet guarantees.
    NoGuaranteeToMeet,
    Reserved(RoleId),
    QuotaLimit,
    /// Before 1.9, a role with quota gets nothing unreserved beyond its guarantee.
    PastGuarantee,
    Headroom,
    TooSmall,
}

/// Why one framework is passed over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SkipReason {
    Filtered { until: Time },
    KeptForGpus,
}

/// A framework in one of its roles.
#[derive(Clone, Copy, Debug)]
pub struct SorterEntry {
    pub framework: FrameworkId,
    pub role: RoleId,
    /// As its sorter computes it: offers count, and older versions divide by the role's holdings.
    pub share: f64,
    pub count: u64,
    /// The role's share, before weighting.
    pub role_share: f64,
    /// Suppressed and inactive frameworks are listed last.
    pub in_line: bool,
    pub suppressed: bool,
}

/// An observer's wish to hear decisions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interest {
    pub opened: Option<AgentId>,
}
