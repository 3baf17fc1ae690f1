//! Symptoms whose cause is in the framework's own scheduler or driver.

use super::{Detection, DetectorContext, LAGGING};
use crate::frameworks::profile;
use crate::protocol::DeclineReason;
use crate::units::text::{counted, grouped};
use crate::units::{Quantities, ResourceKind, SchedulerId};

/// A storm has at least this many calls. A few quick retries are a normal start to backing off.
const STORM_MIN_CALLS: u64 = 50;

/// A storm is at least this fast. A long outage also brings many calls, but slowly.
const STORM_MIN_CALLS_PER_SECOND: f64 = 20.0;

/// With a short offer timeout, a lag of this part of it already puts offers at risk.
const LAG_PART_OF_OFFER_TIMEOUT: f64 = 0.5;

/// Executors are uneven if one has this many times the cores of another. Smaller differences are
/// only the remainder of dividing cores among agents.
const UNEVEN_CORES_RATIO: u64 = 2;

/// The driver has sent a flood of SUBSCRIBE calls without waiting for a reply.
pub fn subscribe_storm(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let attempts = context.framework(id).subscribe_attempts;
    if attempts.count < STORM_MIN_CALLS || attempts.last < context.last_sample {
        return None;
    }
    let took = attempts.last - attempts.first;
    if (attempts.count as f64) < took.secs_f64() * STORM_MIN_CALLS_PER_SECOND {
        return None;
    }
    Some(Detection {
        evidence: format!(
            "sent SUBSCRIBE {} times in {} before it had a reply.",
            grouped(attempts.count),
            took.in_words()
        ),
        began: Some(attempts.first),
        ended: Some(attempts.last),
        not_before: attempts.first,
    })
}

/// The scheduler is far behind its mailbox while offers keep coming.
pub fn offer_backlog(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let min_lag = match context.ledger.scenario.master.offer_timeout {
        Some(timeout) => LAGGING.min(timeout.scaled(LAG_PART_OF_OFFER_TIMEOUT)),
        None => LAGGING,
    };
    let lag = context.lag(id);
    let framework = context.framework(id);
    let last_offer = framework.last_offer?;
    let has_offers = framework.outstanding > 0 || last_offer >= context.last_sample;
    if lag < min_lag || !has_offers {
        return None;
    }
    Some(Detection::new(format!(
        "was {} behind its mailbox, with {} outstanding and {} rescinded so far.",
        lag.in_words(),
        counted(framework.outstanding, "offer"),
        grouped(framework.rescinded)
    )))
}

/// The scheduler is up to date with its messages, and still counts tasks that have ended.
pub fn ghost_executors(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let framework = context.framework(id);
    if framework.ghosts == 0 || framework.is_down || context.lag(id) >= LAGGING {
        return None;
    }
    let tasks = context.ledger.tasks.unordered();
    let oldest = tasks
        .filter(|(task, record)| task.framework.scheduler == id && record.is_believed)
        .filter_map(|(_, record)| record.ended)
        .min()?;
    let evidence = format!(
        "counted {} as alive, of which {} had ended. The oldest had been gone for {}.",
        counted(framework.believed, "task"),
        grouped(framework.ghosts),
        (context.now - oldest).in_words()
    );
    Some(Detection {
        began: Some(oldest),
        ..Detection::since(oldest, evidence)
    })
}

/// The scheduler has work, and has just refused an agent because its executors failed there.
pub fn barred_agents(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let framework = context.framework(id);
    if context.need(id).is_none() || framework.barred_agents == 0 {
        return None;
    }
    let mut refusals = framework.last_response.refusals.iter();
    if !refusals.any(|refusals| refusals.example == DeclineReason::AgentBarred) {
        return None;
    }
    Some(Detection::new(format!(
        "had work waiting, and refused {} on which its executors had failed.",
        counted(framework.barred_agents, "agent")
    )))
}

/// The scheduler has let its offers size its executors very unevenly, although agents have room.
pub fn uneven_executors(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let spec = &context.ledger.scenario.framework(id).spec;
    if !profile(spec).capabilities().sizes_executors_by_offer {
        return None;
    }
    let cpus = context.executor_cpus(id)?;
    if cpus.max < cpus.min.times(UNEVEN_CORES_RATIO) {
        return None;
    }
    let mut smallest = Quantities::default();
    smallest.set(ResourceKind::CPUS, cpus.min);
    if !context.has_room(id, &smallest) {
        return None;
    }
    Some(Detection::new(format!(
        "had one executor of {} cores and one of {}, while other agents had room.",
        cpus.max, cpus.min
    )))
}
