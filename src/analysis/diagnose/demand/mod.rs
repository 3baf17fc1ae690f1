//! The account of why a service or a job is waiting.
//!
//! [`Survey::wait_of`] is the one function that answers this. Explanations, findings, remedies and
//! reports all read its answer, which is a [`Wait`].
//!
//! It takes every agent through the obstacles in order, and counts the agents that each one stops.
//! That is the *funnel*. The obstacle that stops the last of them is the reason for the wait. Two
//! things are asked on the way, and neither is copied here:
//!
//! - The allocator's [`Eligibility`](crate::allocator::eligibility::Eligibility) and its filters
//!   say what would be offered.
//! - The scheduler's own [`Matcher`](crate::frameworks::Matcher) says what it would take.
//!
//! | File | Its job |
//! |---|---|
//! | `reason` | [`Reason`], and the coarser [`Cause`] that programs rely on |
//! | `survey` | The cluster at one moment, with what many accounts share |
//! | `inquiry` | One workload's question, from the funnel to the [`Wait`] |
//! | `stop` | The obstacles, in the order of testing |
//! | `funnel` | The walk over the agents |
//! | `answers` | The reason and its words, for each way in which the funnel can end |

mod answers;
mod funnel;
mod inquiry;
mod reason;
mod shared_funnels;
mod stop;
mod survey;

use serde::{Deserialize, Serialize};

use super::explain::Sentence;
use crate::scenario::{Path, WorkloadPath, workload_title};
use crate::units::text::{counted, join};
use crate::units::{Duration, Quantities, Time, WorkloadId};
pub use inquiry::Depth;
pub use reason::{Cause, Holder, Occupier, Outage, Reason};
pub use survey::{LAGGING, Survey};

/// Work that has waited this long always has a finding or a stated cause.
pub const LONG_WAIT: Duration = Duration::from_secs(120);

/// Why one workload is waiting at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub workload: WorkloadId,
    /// The name of its framework.
    pub framework: String,
    /// The name of its app, or of its entry of `work`.
    pub name: String,
    pub is_service: bool,
    /// Whether it is a service whose deployment has stalled.
    pub is_deploying: bool,
    /// The moment that this describes.
    pub at: Time,
    /// How many of its tasks are queued, how many of its instances are not running, or how many a
    /// stalled deployment has yet to see ready.
    pub count: u64,
    /// Since when its oldest task has waited, or the service has been short.
    pub since: Time,
    pub reason: Reason,
    /// The explanation. The first sentence is the answer, and there is always one.
    pub sentences: Vec<Sentence>,
    /// What became of the agents. This is unset where no task is looking for an agent.
    pub search: Option<Search>,
}

/// The search for an agent that could take a workload's next Mesos task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// The scalar resources that the task needs.
    pub need: Quantities,
    /// What its whole framework has in use.
    pub framework_used: Quantities,
    /// How many ports it needs.
    pub ports: u64,
    /// How many such tasks there is no room for.
    pub tasks: u64,
    /// How many agents were looked at. That is all of them, unless plenty could take the task.
    pub agents: u64,
    /// Each obstacle that stopped an agent, in order.
    pub steps: Vec<FunnelStep>,
    /// How many agents passed them all.
    pub takers: u64,
    /// Whether no agent of the scenario could take the task even if it were up and empty.
    pub never_fits: bool,
    /// Why some agents that are large enough are kept from it altogether, if any are.
    pub withheld: Option<Reason>,
    /// The groups that have an agent that is up, and that could take the task if it were empty.
    pub suitable_groups: Vec<SuitableGroup>,
}

/// One obstacle, and how many agents it was the first to stop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FunnelStep {
    /// A few words that describe those agents, such as `Fail hostname UNIQUE`.
    pub label: String,
    pub agents: u64,
}

/// A group of agents that more of would give a workload room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuitableGroup {
    pub name: String,
    /// How many of the workload's tasks one empty agent of the group could take.
    pub tasks_per_agent: u64,
}

impl Wait {
    pub fn cause(&self) -> Cause {
        self.reason.cause()
    }

    /// The whole explanation as plain text.
    pub fn detail(&self) -> String {
        join(&self.sentences, " ")
    }

    /// What waits, such as `5 instances` or `1 task`.
    pub fn count_in_words(&self) -> String {
        let noun = if self.is_service { "instance" } else { "task" };
        counted(self.count, noun)
    }

    /// The workload's name, with its framework's unless they are the same.
    pub fn title(&self) -> String {
        workload_title(&self.name, &self.framework)
    }

    /// The path that names the workload.
    pub fn path(&self) -> Path {
        let named = WorkloadPath {
            framework: &self.framework,
            is_service: self.is_service,
            name: &self.name,
        };
        named.to_path()
    }

    /// Whether anything is in its way but the time that an allocation and a launch take.
    pub fn has_obstacle(&self) -> bool {
        !matches!(self.reason, Reason::Starting | Reason::InLine)
    }

    pub fn never_fits(&self) -> bool {
        self.search.as_ref().is_some_and(|search| search.never_fits)
    }
}
