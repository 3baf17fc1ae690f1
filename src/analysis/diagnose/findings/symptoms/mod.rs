//! The conditions of one framework that become findings once they have held for long enough.
//!
//! [`SYMPTOMS`] lists them. Each has a test, which looks at one framework at one moment and gives
//! a [`Detection`] if the condition holds. The tests are grouped by where the trouble lies:
//!
//! - `scheduler`: in the framework's own scheduler or driver.
//! - `held_offers`: in offers that are neither used nor given back.
//! - `waiting_work`: in what the allocator does, or cannot do, for work that waits.
//!
//! The thresholds are judgements of what an operator would call trouble, and are not taken from
//! Mesos. `docs/findings.md` quotes them, so keep it in step.

mod held_offers;
mod scheduler;
mod waiting_work;

use super::context::DetectorContext;
use crate::scenario::FindingKind;
use crate::units::{Duration, SchedulerId, Time};

/// One row of [`SYMPTOMS`].
pub struct Symptom {
    pub kind: FindingKind,
    pub headline: &'static str,
    /// Anything briefer is only slowness. An episode that lasts to the end needs half of this.
    pub min_duration: Duration,
    pub detect: fn(SchedulerId, &DetectorContext) -> Option<Detection>,
}

/// A symptom, seen in one framework at one sample.
#[derive(Default)]
pub struct Detection {
    /// The rest of a sentence that begins with the framework's name.
    pub evidence: String,
    /// When it began, if that is known more exactly than sampling can tell.
    pub began: Option<Time>,
    /// When it ended, if it was over before this sample.
    pub ended: Option<Time>,
    /// The symptom did not hold just before this time, so an episode that began earlier has ended.
    pub not_before: Time,
}

impl Detection {
    fn new(evidence: String) -> Self {
        Self {
            evidence,
            ..Self::default()
        }
    }

    /// A detection of a symptom that was last interrupted at `not_before`.
    fn since(not_before: Time, evidence: String) -> Self {
        Self {
            not_before,
            ..Self::new(evidence)
        }
    }
}

/// A scheduler this far behind its mailbox is not choosing to keep offers or tasks. It has not yet
/// got to the messages about them.
const LAGGING: Duration = Duration::from_secs(5);

/// For a condition that is trouble however briefly it holds.
const AT_ONCE: Duration = Duration::ZERO;

/// A stall this long has outlasted a burst of messages, or a dozen default offer filters.
const STALL: Duration = Duration::from_secs(60);

/// In a busy cluster it is normal to wait for other frameworks' tasks to end. A wait counts as
/// unfair only once it has lasted this long.
const UNFAIR_WAIT: Duration = Duration::from_secs(120);

/// Noticing that an agent has gone takes up to 90 s by itself, and during that time its tasks are
/// ghosts through nobody's fault. This is over twice as long, so that half of it is longer too.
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
        min_duration: AT_ONCE,
        detect: scheduler::subscribe_storm,
    },
    Symptom {
        kind: FindingKind::OfferBacklog,
        headline: "Offer backlog",
        min_duration: STALL,
        detect: scheduler::offer_backlog,
    },
    Symptom {
        kind: FindingKind::GhostExecutors,
        headline: "Ghost executors",
        min_duration: GHOSTS_OUTLAST_DETECTION,
        detect: scheduler::ghost_executors,
    },
    Symptom {
        kind: FindingKind::BarredAgents,
        headline: "Barred agents",
        min_duration: BARRED_TOO_LONG,
        detect: scheduler::barred_agents,
    },
    Symptom {
        kind: FindingKind::NeverFits,
        headline: "Work that can never fit",
        min_duration: AT_ONCE,
        detect: waiting_work::never_fits,
    },
    Symptom {
        kind: FindingKind::Deadlock,
        headline: "Deadlock",
        min_duration: STALL,
        detect: held_offers::deadlock,
    },
    Symptom {
        kind: FindingKind::Hoarding,
        headline: "Hoarding",
        min_duration: HOARDED_TOO_LONG,
        detect: held_offers::hoarding,
    },
    Symptom {
        kind: FindingKind::IdleHeadroom,
        headline: "Idle quota headroom",
        min_duration: STALL,
        detect: waiting_work::idle_headroom,
    },
    Symptom {
        kind: FindingKind::Starvation,
        headline: "Starvation",
        min_duration: UNFAIR_WAIT,
        detect: waiting_work::starvation,
    },
    Symptom {
        kind: FindingKind::Fragmentation,
        headline: "Fragmentation",
        min_duration: UNFAIR_WAIT,
        detect: waiting_work::fragmentation,
    },
    Symptom {
        kind: FindingKind::BelowFairShare,
        headline: "Below fair share",
        min_duration: UNFAIR_WAIT,
        detect: waiting_work::below_fair_share,
    },
    Symptom {
        kind: FindingKind::UnevenExecutors,
        headline: "Uneven executors",
        min_duration: EXECUTORS_SETTLED,
        detect: scheduler::uneven_executors,
    },
];
