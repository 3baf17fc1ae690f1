//! What the rest of the program may ask about a kind of framework, without running one.

use super::any_scheduler::AnyScheduler;
use super::context::SchedulerSetup;
use super::log_wording::{LogEvent, plain_line};
use super::tactics::{Change, Tactic, WorkloadTactic};
use crate::model::Workload;
use crate::units::{Catalog, Duration};

/// All that is known about one kind of framework.
///
/// Each kind implements this for its own spec, in the `profile.rs` of its folder. Findings,
/// remedies, logs and views ask [`profile`](super::profile()) and never match on the kind, so a
/// new kind changes none of them.
pub trait Profile {
    /// Makes a scheduler of this kind, as it is before its first event.
    fn new_scheduler(&self, setup: &SchedulerSetup) -> Box<dyn AnyScheduler>;

    fn capabilities(&self) -> Capabilities;

    /// The settings that make a framework of this kind follow the tactic.
    fn settings_for(&self, tactic: Tactic) -> Change;

    /// The settings that make one of its workloads follow the tactic, each as `KEY=VALUE` within
    /// the framework's entry. There are none if the kind has no way to.
    fn settings_for_workload(
        &self,
        _workload: Workload,
        _tactic: &WorkloadTactic,
        _catalog: &Catalog,
    ) -> Vec<String> {
        Vec::new()
    }

    /// What its scheduler logs about the event. Each line lacks only the time and the level.
    fn log_lines(&self, event: LogEvent) -> Vec<String> {
        vec![plain_line(event)]
    }
}

/// The ways in which kinds differ that matter outside their schedulers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Capabilities {
    /// The scheduler's state outlives its process, so the next process carries on from it.
    pub stores_state: bool,
    /// Its worker processes exit by themselves when they lose their scheduler.
    pub workers_exit_with_scheduler: bool,
    /// It runs long-lived services, other frameworks' schedulers among them, rather than jobs.
    pub runs_services: bool,
    /// What it calls its worker processes, if its jobs run inside such and not as Mesos tasks.
    pub worker_noun: Option<&'static str>,
    /// An executor may take whatever cores its offer has, so executors can differ in size.
    pub sizes_executors_by_offer: bool,
    /// It kills overdue launches and repeats kills on clocks of its own, so its driver does not.
    pub times_launches_and_kills: bool,
    /// It is given TASK_UNREACHABLE, and says how to [regard](super::Regard) the task.
    pub handles_unreachable_tasks: bool,
    /// If its process exits when it loses the master, how soon another takes over.
    pub exits_without_master: Option<Duration>,
}
