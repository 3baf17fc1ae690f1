//! The counts that are kept alike for a whole framework and for each of its workloads.

use crate::protocol::{KillReason, TaskState};
use crate::units::{Duration, Quantities, Time};

/// A task that has run for this long was launched well, however it then ends.
pub const STEADY_RUN: Duration = Duration::from_secs(60);

/// The work and the Mesos tasks of one framework, or of one of its workloads.
///
/// A task is counted under the first ending that it is given, whether true or only declared. A
/// worker process belongs to no workload, so it counts only in its framework's totals.
#[derive(Clone, Debug, Default)]
pub struct WorkTotals {
    /// How many pieces of work are in the queue.
    pub waiting: u64,
    /// How many pieces of work have finished.
    pub work_finished: u64,
    /// How many jobs have finished with no task given up.
    pub jobs_finished: u64,

    /// How many tasks the scheduler has decided to launch.
    pub launched: u64,
    /// When it last decided to launch one.
    pub last_launch: Time,
    /// How many tasks are running, other than those that have been declared over.
    pub running: u64,
    /// How many tasks have ended as `TASK_FINISHED`.
    pub finished: u64,
    /// How many tasks have ended as `TASK_FAILED` or `TASK_ERROR`.
    pub failed: u64,
    /// How many tasks have ended as `TASK_KILLED`.
    pub killed: u64,
    /// How many tasks have ended in any other way.
    pub lost: u64,
    /// How many tasks the scheduler counts as alive.
    pub believed: u64,
    /// How many of the tasks that it counts as alive have in truth ended.
    pub ghosts: u64,
    /// How many of the tasks that it counts as alive have yet to run.
    pub starting: u64,
    /// How many tasks are on an agent although it does not count them.
    pub strays: u64,
    /// The latest series of launches that came to nothing, unless one has done well since.
    pub failed_launches: Option<FailedLaunches>,

    /// What the master has booked to the tasks. A framework's includes its shared executors.
    pub used: Quantities,
}

/// Launches that each ended before they had run steadily.
#[derive(Clone, Copy, Debug)]
pub struct FailedLaunches {
    pub count: u64,
    /// How many of them were launched after the first had ended. Without these there is no loop,
    /// but only one accident that has taken many tasks at once.
    pub relaunches: u64,
    pub first_ended: Time,
    pub last: TaskEnding,
}

/// How and when one task ended.
#[derive(Clone, Copy, Debug)]
pub struct TaskEnding {
    pub at: Time,
    pub state: TaskState,
    pub launched_at: Time,
    /// How long it had been running, if it ever ran.
    pub ran_for: Option<Duration>,
    /// Why its framework had asked to kill it, if it had.
    pub kill_reason: Option<KillReason>,
}

impl TaskEnding {
    fn is_failed_launch(self) -> bool {
        let was_unwanted = matches!(
            self.kill_reason,
            Some(
                KillReason::ScaledDown
                    | KillReason::Replaced
                    | KillReason::Idle
                    | KillReason::DynamicAllocation
            )
        );
        let ran_steadily =
            self.ran_for.is_some_and(|ran_for| ran_for >= STEADY_RUN) && !self.was_unhealthy();
        self.state != TaskState::Finished && !was_unwanted && !ran_steadily
    }

    /// Whether it was killed for failing its health checks, however long that took.
    pub fn was_unhealthy(self) -> bool {
        self.kill_reason == Some(KillReason::Unhealthy)
    }
}

impl WorkTotals {
    pub(super) fn count_launch(&mut self, now: Time) {
        self.launched += 1;
        self.last_launch = now;
    }

    pub(super) fn count_ending(&mut self, ending: TaskEnding) {
        match ending.state {
            TaskState::Finished => self.finished += 1,
            TaskState::Failed | TaskState::Error => self.failed += 1,
            TaskState::Killed => self.killed += 1,
            _ => self.lost += 1,
        }
        if ending.is_failed_launch() {
            self.count_failed_launch(ending);
        } else {
            self.failed_launches = None;
        }
    }

    fn count_failed_launch(&mut self, ending: TaskEnding) {
        if let Some(series) = &mut self.failed_launches {
            let has_recovered = self.running > 0
                && ending.at - series.last.at >= STEADY_RUN
                && !ending.was_unhealthy();
            if !has_recovered {
                series.count += 1;
                series.relaunches += u64::from(ending.launched_at >= series.first_ended);
                series.last = ending;
                return;
            }
        }
        self.failed_launches = Some(FailedLaunches {
            count: 1,
            relaunches: 0,
            first_ended: ending.at,
            last: ending,
        });
    }
}
