//! How a scheduler would match one waiting piece of work, asked without making it an offer.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::protocol::{AgentInfo, DeclineReason, ReservationId};
use crate::units::{AgentId, ResourceRequest, Resources, RoleId, Time};

/// A scheduler's own rules for the next Mesos task that one workload needs.
///
/// The account of why work waits puts these questions about every agent. Each kind answers them
/// with the very functions that it uses on offers, so that the account cannot drift from what the
/// scheduler does. A matcher borrows the scheduler, and changes nothing.
pub trait Matcher {
    /// What the task needs on an agent that runs nothing of this framework's.
    fn need(&self) -> Cow<'_, ResourceRequest>;

    /// Whether its answers about agents follow from its [`need`](Self::need) alone. Two such
    /// workloads of one framework then give the same answers if their needs are equal.
    fn goes_by_need_alone(&self) -> bool {
        false
    }

    /// What it needs on this agent, which is less if its executor is there already.
    fn need_on(&self, _agent: AgentId) -> Cow<'_, ResourceRequest> {
        self.need()
    }

    /// Whether it may use what is reserved for `owner`. [`RoleId::ANY`] owns what is unreserved.
    fn accepts_role(&self, _owner: RoleId) -> bool {
        true
    }

    /// What of the agent's unused resources it would leave alone, because that is reserved for
    /// another task's volume.
    fn off_limits(&self, _info: &AgentInfo, _unused: &Resources) -> Resources {
        Resources::default()
    }

    /// Whether it refuses any offer that has a GPU.
    fn avoids_gpus(&self) -> bool {
        false
    }

    /// The volumes that the waiting tasks have run on and must go back to, if they all have one.
    fn awaited_volumes(&self) -> Vec<(AgentId, ReservationId)> {
        Vec::new()
    }

    /// Why the scheduler would not put the task on this agent, however much room it had.
    fn objection(&self, agent: AgentId, info: &AgentInfo) -> Option<Objection>;

    /// For the constraint at this position, how many tasks are placed with each value of its field.
    fn placed(&self, _constraint: usize) -> Option<&BTreeMap<String, u64>> {
        None
    }

    /// The setting behind [`Objection::Attributes`], with its value.
    fn required_attributes(&self) -> String {
        String::new()
    }

    /// Why the scheduler would launch the task nowhere just now.
    fn restraint(&self) -> Option<Restraint> {
        None
    }

    /// How many worker processes it has launched that have not connected to it.
    fn unconnected_workers(&self) -> u64 {
        0
    }

    /// The tasks that must be launched together, if the next one is not launched alone.
    fn gang(&self) -> Option<Gang> {
        None
    }

    /// Whether it adds up the offers that it holds on one agent.
    fn merges_offers(&self) -> bool {
        false
    }
}

/// Why a scheduler rules out one agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Objection {
    /// The agent fails the workload's constraint at this position.
    Constraint(usize),
    /// The agent lacks attributes that the framework asks of all its agents.
    Attributes,
    /// The task has a volume on another agent.
    NotItsVolume,
    /// The agent's window of maintenance is near, or has begun.
    Maintenance,
    /// Too many of the framework's executors have failed there.
    Barred,
    /// The framework runs one executor on each agent, and has one there.
    HasExecutor,
    /// The work prefers other agents, and is still willing to wait for them.
    NotPreferred,
    /// When the agent was last on offer the task fitted, and a script or a player left it waiting.
    PassedOver,
}

/// Why a scheduler would launch nothing for a workload, whatever it were offered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Restraint {
    /// Launches are held back after instances have ended.
    Backoff {
        until: Time,
        /// Whether each kill for a failed health check lengthens the delay too.
        counts_health_kills: bool,
    },
    /// It has used all the launches that it allows itself in one period.
    LaunchTokens,
    /// `spark.cores.max` has no room for another executor.
    CoresMax { counted: u64, max: u64 },
    /// It counts as many executors as it wants.
    ExecutorLimit { counted: u64, limit: u64 },
    /// It has not asked for another worker process, because it has enough on their way or is about
    /// to ask.
    NoWorkerRequested,
}

/// Tasks that are launched all at once or not at all.
#[derive(Clone, Copy, Debug)]
pub struct Gang {
    pub size: u64,
    /// The most of them that one agent may take.
    pub max_per_agent: u64,
}

impl From<Objection> for DeclineReason {
    fn from(objection: Objection) -> Self {
        match objection {
            Objection::Constraint(_) | Objection::Attributes => Self::Constraints,
            Objection::NotItsVolume => Self::NotItsVolume,
            Objection::Maintenance => Self::Maintenance,
            Objection::Barred => Self::AgentBarred,
            Objection::HasExecutor => Self::AgentHasExecutor,
            Objection::NotPreferred => Self::AwaitingPreferredAgent,
            Objection::PassedOver => Self::PassedOver,
        }
    }
}

impl From<Restraint> for DeclineReason {
    fn from(restraint: Restraint) -> Self {
        match restraint {
            Restraint::Backoff { .. } | Restraint::LaunchTokens => Self::BackingOff,
            Restraint::CoresMax { counted, max } => Self::CoresAtMax { counted, max },
            Restraint::ExecutorLimit { counted, limit } => {
                Self::ExecutorsAtLimit { counted, limit }
            }
            Restraint::NoWorkerRequested => Self::NothingToRun,
        }
    }
}
