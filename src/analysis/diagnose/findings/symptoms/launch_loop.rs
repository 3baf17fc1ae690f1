//! Tasks that are launched again and again, and never get to run steadily.

use super::Detection;
use crate::analysis::diagnose::demand::{LONG_WAIT, Reason};
use crate::analysis::diagnose::findings::context::DetectorContext;
use crate::analysis::diagnose::findings::episodes::Evidence;
use crate::analysis::observe::ledger::{FailedLaunches, STEADY_RUN, TaskEnding, WorkTotals};
use crate::protocol::{KillReason, TaskState};
use crate::units::text::grouped;
use crate::units::{SchedulerId, WorkloadId};

/// A loop has at least this many failed launches that each replaced a failed one.
const MIN_RELAUNCHES: u64 = 3;

/// The launches of one of the framework's workloads, or of its workers, keep coming to nothing.
pub fn launch_loop(id: SchedulerId, context: &DetectorContext) -> Option<Detection> {
    let scenario = &context.ledger.scenario;
    for workload in scenario.workloads_of(id) {
        let totals = &context.ledger.workload(workload).work;
        if totals.failed_launches.is_some()
            && let Some(series) = looping(totals, is_backing_off(workload, context), context)
        {
            return Some(detection(scenario.title_of_workload(workload), series));
        }
    }
    // Only worker processes are left, since the framework's other tasks belong to its workloads.
    let framework = context.framework(id);
    if framework.workloads.iter().any(|own| own.work.launched > 0) {
        return None;
    }
    let series = looping(&framework.work, false, context)?;
    Some(detection(context.name(id).into(), series))
}

fn is_backing_off(workload: WorkloadId, context: &DetectorContext) -> bool {
    let mut waits = context.waits_of(workload.scheduler).iter();
    waits.any(|wait| wait.workload == workload && wait.reason == Reason::Backoff)
}

/// The series of failed launches, if it is a loop and is still going round.
fn looping(
    totals: &WorkTotals,
    is_backing_off: bool,
    context: &DetectorContext,
) -> Option<FailedLaunches> {
    let series = totals.failed_launches?;
    let has_lasted = series.last.at - series.first_ended >= LONG_WAIT;
    // An instance that never passes its health check runs for as long as the last one did.
    let lap = if series.last.was_unhealthy() {
        STEADY_RUN + (series.last.at - series.last.launched_at)
    } else {
        STEADY_RUN
    };
    let is_still_going = context.now - series.last.at < lap
        || is_backing_off
        || (totals.starting > 0 && totals.running == 0);
    if series.relaunches >= MIN_RELAUNCHES && has_lasted && is_still_going {
        Some(series)
    } else {
        None
    }
}

fn detection(who: String, series: FailedLaunches) -> Detection {
    let evidence = format!(
        "{who} had {} launches in a row come to nothing. The last {}.",
        grouped(series.count),
        how_it_ended(series.last)
    );
    Detection::throughout(series.first_ended, Evidence::Words(evidence))
}

fn how_it_ended(ending: TaskEnding) -> String {
    let age = (ending.at - ending.launched_at).in_words();
    if ending.kill_reason == Some(KillReason::LaunchTimedOut) {
        return format!(
            "was still starting after {age}, so its scheduler killed it at its launch_timeout"
        );
    }
    if ending.was_unhealthy() {
        return format!("was killed {age} after its launch, for failing its health check");
    }
    let state = ending.state.name();
    match ending.ran_for {
        Some(ran_for) => format!("ran for {}, and ended as {state}", ran_for.in_words()),
        None if ending.state == TaskState::Lost => format!("was lost {age} after its launch"),
        None => format!("never ran, and ended as {state} after {age}"),
    }
}
