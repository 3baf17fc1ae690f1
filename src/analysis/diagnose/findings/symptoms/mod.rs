//! The conditions that become findings once they have held for long enough.
//!
//! [`SYMPTOMS`] lists them. Each has a test, which looks at one framework or at the account of one
//! waiting workload, and gives a [`Detection`] if the condition holds. The tests are grouped by
//! where the trouble lies:
//!
//! - `scheduler`: in the framework's own scheduler or driver.
//! - `launch_loop`: in tasks that are launched and never get going.
//! - `held_offers`: in offers that are neither used nor given back.
//! - `rollouts`: in a deployment, or in maintenance.
//! - `waiting_work`: in anything else that keeps work waiting.
//!
//! The thresholds are judgements of what an operator would call trouble, and are not taken from
//! Mesos. `docs/findings.md` quotes them, so keep it in step.

mod held_offers;
mod launch_loop;
mod rollouts;
mod scheduler;
mod waiting_work;

use super::context::DetectorContext;
use super::episodes::Evidence;
use crate::analysis::diagnose::demand::{LONG_WAIT, Wait};
use crate::scenario::FindingKind;
use crate::units::{Duration, SchedulerId, Time};

/// One row of [`SYMPTOMS`].
pub struct Symptom {
    pub kind: FindingKind,
    pub headline: &'static str,
    /// Whether the headline goes on to name the workloads, and not their frameworks.
    pub names_workloads: bool,
    /// Anything briefer is only slowness.
    pub min_duration: Duration,
    pub detect: Detect,
}

/// A symptom's test, and what it is put to.
#[derive(Clone, Copy)]
pub enum Detect {
    Framework(fn(SchedulerId, &DetectorContext) -> Option<Detection>),
    /// Each waiting workload.
    Workload(fn(&Wait, &DetectorContext) -> Option<Detection>, Ending),
}

/// What ends a symptom of a workload. The ledger knows exactly when either happens, so an episode
/// does not have to end on a sample.
#[derive(Clone, Copy)]
pub enum Ending {
    /// A piece of the workload starts.
    FirstStart,
    /// Nothing of it is left waiting.
    LastStart,
}

/// A symptom, seen at one sample.
pub struct Detection {
    pub evidence: Evidence,
    /// When it began, if that is known more exactly than sampling can tell.
    pub began: Option<Time>,
    /// When it ended, if it was over before this sample.
    pub ended: Option<Time>,
    /// The symptom did not hold just before this time, so an episode that began earlier has ended.
    pub not_before: Time,
    /// The framework to name, if it is not the one whose work waits.
    pub culprit: Option<SchedulerId>,
}

impl Detection {
    fn new(evidence: Evidence) -> Self {
        Self {
            evidence,
            began: None,
            ended: None,
            not_before: Time::ZERO,
            culprit: None,
        }
    }

    /// A detection of a symptom that was last interrupted at `not_before`.
    fn since(not_before: Time, evidence: Evidence) -> Self {
        Self {
            not_before,
            ..Self::new(evidence)
        }
    }

    /// A detection of a symptom that is known to have begun at `began`, and to have held since.
    pub fn throughout(began: Time, evidence: Evidence) -> Self {
        Self {
            began: Some(began),
            ..Self::since(began, evidence)
        }
    }
}

/// For a condition that is trouble however briefly it holds.
const AT_ONCE: Duration = Duration::ZERO;

/// A stall this long has outlasted a burst of messages, or a dozen default offer filters.
const STALL: Duration = Duration::from_secs(60);

/// Noticing that an agent has gone takes up to 90 s by itself, and during that time its tasks are
/// ghosts through nobody's fault. This is over twice as long.
const GHOSTS_OUTLAST_DETECTION: Duration = Duration::from_secs(200);

/// A framework may rightly avoid an agent for a little while after failures there.
const BARRED_TOO_LONG: Duration = Duration::from_secs(90);

/// This comes on top of the time for which an offer must have been held to be detected at all.
const HOARDED_TOO_LONG: Duration = Duration::from_secs(40);

/// An executor keeps its size, so this need only outlast the launching of a set of them.
const EXECUTORS_SETTLED: Duration = Duration::from_secs(20);

/// Every symptom, in the order in which findings are listed: causes before what they lead to.
pub const SYMPTOMS: &[Symptom] = &[
    Symptom {
        kind: FindingKind::SubscribeStorm,
        headline: "Subscribe storm",
        names_workloads: false,
        min_duration: AT_ONCE,
        detect: Detect::Framework(scheduler::subscribe_storm),
    },
    Symptom {
        kind: FindingKind::OfferBacklog,
        headline: "Offer backlog",
        names_workloads: false,
        min_duration: STALL,
        detect: Detect::Framework(scheduler::offer_backlog),
    },
    Symptom {
        kind: FindingKind::GhostExecutors,
        headline: "Ghost executors",
        names_workloads: false,
        min_duration: GHOSTS_OUTLAST_DETECTION,
        detect: Detect::Framework(scheduler::ghost_executors),
    },
    Symptom {
        kind: FindingKind::BarredAgents,
        headline: "Barred agents",
        names_workloads: false,
        min_duration: BARRED_TOO_LONG,
        detect: Detect::Workload(waiting_work::barred_agents, Ending::FirstStart),
    },
    Symptom {
        kind: FindingKind::NeverFits,
        headline: "Work that can never fit",
        names_workloads: true,
        min_duration: AT_ONCE,
        detect: Detect::Workload(waiting_work::never_fits, Ending::LastStart),
    },
    Symptom {
        kind: FindingKind::Deadlock,
        headline: "Deadlock",
        names_workloads: false,
        min_duration: STALL,
        detect: Detect::Workload(held_offers::deadlock, Ending::FirstStart),
    },
    Symptom {
        kind: FindingKind::Hoarding,
        headline: "Hoarding",
        names_workloads: false,
        min_duration: HOARDED_TOO_LONG,
        detect: Detect::Workload(held_offers::hoarding, Ending::FirstStart),
    },
    Symptom {
        kind: FindingKind::IdleHeadroom,
        headline: "Idle quota headroom",
        names_workloads: false,
        min_duration: STALL,
        detect: Detect::Workload(waiting_work::idle_headroom, Ending::FirstStart),
    },
    Symptom {
        kind: FindingKind::Starvation,
        headline: "Starvation",
        names_workloads: false,
        min_duration: LONG_WAIT,
        detect: Detect::Workload(waiting_work::starvation, Ending::FirstStart),
    },
    Symptom {
        kind: FindingKind::Fragmentation,
        headline: "Fragmentation",
        names_workloads: false,
        min_duration: LONG_WAIT,
        detect: Detect::Workload(waiting_work::fragmentation, Ending::FirstStart),
    },
    Symptom {
        kind: FindingKind::BelowFairShare,
        headline: "Below fair share",
        names_workloads: false,
        min_duration: LONG_WAIT,
        detect: Detect::Workload(waiting_work::below_fair_share, Ending::LastStart),
    },
    Symptom {
        kind: FindingKind::UnevenExecutors,
        headline: "Uneven executors",
        names_workloads: false,
        min_duration: EXECUTORS_SETTLED,
        detect: Detect::Framework(scheduler::uneven_executors),
    },
    Symptom {
        kind: FindingKind::LaunchLoop,
        headline: "Launch loop",
        names_workloads: false,
        min_duration: AT_ONCE,
        detect: Detect::Framework(launch_loop::launch_loop),
    },
    Symptom {
        kind: FindingKind::StuckDeployment,
        headline: "Stuck deployment",
        names_workloads: true,
        min_duration: LONG_WAIT,
        detect: Detect::Workload(rollouts::stuck_deployment, Ending::LastStart),
    },
    Symptom {
        kind: FindingKind::LaunchedIntoMaintenance,
        headline: "Launched into maintenance",
        names_workloads: false,
        min_duration: AT_ONCE,
        detect: Detect::Framework(rollouts::launched_into_maintenance),
    },
    Symptom {
        kind: FindingKind::ServiceShort,
        headline: "Short of instances",
        names_workloads: true,
        min_duration: LONG_WAIT,
        detect: Detect::Workload(waiting_work::service_short, Ending::LastStart),
    },
    // This comes last, because it is only for the work that none of the others has explained.
    Symptom {
        kind: FindingKind::BlockedWork,
        headline: "Blocked work",
        names_workloads: true,
        min_duration: LONG_WAIT,
        detect: Detect::Workload(waiting_work::blocked_work, Ending::FirstStart),
    },
];
