//! Symptoms whose cause is in the framework's own scheduler or driver.

use super::{Detection, STALL};
use crate::analysis::diagnose::demand::LAGGING;
use crate::analysis::diagnose::findings::context::DetectorContext;
use crate::analysis::diagnose::findings::episodes::Evidence;
use crate::frameworks::profile;
use crate::protocol::Actor;
use crate::units::SchedulerId;
use crate::units::text::{counted, grouped};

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
    let evidence = format!(
        "{} sent SUBSCRIBE {} times in {} before it had a reply.",
        context.name(id),
        grouped(attempts.count),
        took.in_words()
    );
    Some(Detection {
        ended: Some(attempts.last),
        ..Detection::throughout(attempts.first, Evidence::Words(evidence))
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
    // A pause can set a backlog off. But a scheduler that stays paused is not behind: it is
    // stopped.
    let is_stopped = lag >= STALL && context.survey.is_stopped(Actor::Scheduler(id));
    if lag < min_lag || !has_offers || is_stopped {
        return None;
    }
    Some(Detection::new(Evidence::Words(format!(
        "{} was {} behind its mailbox, with {} outstanding and {} rescinded so far.",
        context.name(id),
        lag.in_words(),
        counted(framework.outstanding, "offer"),
        grouped(framework.rescinded)
    ))))
}

/// The scheduler is up to date with its messages, and still counts tasks that have ended.
pub fn ghost_executors(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let framework = context.framework(id);
    if framework.work.ghosts == 0 || framework.is_down || context.lag(id) >= LAGGING {
        return None;
    }
    // A task that it knows to be unreachable, and has chosen to wait for, is no mistake of its own.
    let driver = context.survey.cluster().driver(id);
    let tasks = context.ledger.tasks.unordered();
    let oldest = tasks
        .filter(|(task, record)| task.framework.scheduler == id && record.is_believed)
        .filter(|(task, _)| driver.gives_up_at(*task).is_none())
        .filter_map(|(_, record)| record.ended)
        .min()?;
    let evidence = format!(
        "{} counted {} as alive, of which {} had ended. The oldest had been gone for {}.",
        context.name(id),
        counted(framework.work.believed, "task"),
        grouped(framework.work.ghosts),
        (context.now - oldest).in_words()
    );
    Some(Detection::throughout(oldest, Evidence::Words(evidence)))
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
    if !context.has_cpus_on_one_agent(id, cpus.min) {
        return None;
    }
    Some(Detection::new(Evidence::Words(format!(
        "{} had one executor of {} cores and one of {}, while other agents had room.",
        context.name(id),
        cpus.max,
        cpus.min
    ))))
}
