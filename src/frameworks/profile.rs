//! What the rest of the program may ask about a kind of framework, without running one.

use std::rc::Rc;

use super::any_scheduler::AnyScheduler;
use super::context::SchedulerSetup;
use super::log_wording::{LogEvent, plain_line};
use crate::model::{App, Work};
use crate::protocol::AgentInfo;
use crate::units::{ResourceRequest, Time};

/// All that is known about one kind of framework.
///
/// Each kind implements this for its own spec, in the `profile.rs` of its folder. Findings,
/// remedies, logs and views ask [`profile`](super::profile()) and never match on the kind, so a
/// new kind changes none of them.
pub trait Profile {
    /// Makes a scheduler of this kind, as it is before its first event.
    fn new_scheduler(&self, setup: &SchedulerSetup) -> Box<dyn AnyScheduler>;

    fn capabilities(&self) -> Capabilities;

    /// The Mesos tasks that the framework will want to launch.
    ///
    /// `work` is the framework's sources of jobs. `next_need` is what its running scheduler has
    /// asked for, which is the answer for a kind whose tasks are worker processes.
    fn task_shapes<'a>(
        &'a self,
        work: &'a [Rc<Work>],
        next_need: &'a ResourceRequest,
    ) -> Vec<TaskShape<'a>>;

    /// The services that it keeps running, which an operator can scale.
    fn services(&self) -> &[App] {
        &[]
    }

    /// What its Mesos tasks need, where its own spec says so and not the stages of its work.
    fn declared_needs(&self) -> Vec<ResourceRequest> {
        Vec::new()
    }

    /// The settings that make a framework of this kind follow the tactic, each as `KEY=VALUE`
    /// within the framework's entry. There are none if the kind has no way to follow it.
    fn settings_for(&self, tactic: Tactic) -> Vec<String>;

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
    /// An executor may take whatever cores its offer has, so executors can differ in size.
    pub sizes_executors_by_offer: bool,
}

/// A change of behaviour that a remedy asks of a framework. Each kind has its own settings for it,
/// or none: see [`Profile::settings_for`]. The figures here are also in the remedies' titles.
#[derive(Clone, Copy, Debug)]
pub enum Tactic {
    /// Suppress offers while no work waits, and revive when some does.
    SuppressWhenIdle,
    /// Decline for a long time while no work waits, and revive when some does.
    RefuseLongWhenIdle,
    /// Give an unused offer straight back.
    HoldNoOffers,
    /// Hold an unused offer for about 5 s, and then refuse it for 30 s.
    HoldOffersBriefly,
    /// Keep unused offers, and add up those of one agent.
    HoldAndMergeOffers,
    /// Launch one task on an offer, and let the rest be offered again at once.
    OneTaskPerOffer,
    /// Put each task where it leaves the least room.
    PackTightly,
    /// Give every executor the same size. The largest agent has `agent_cores`.
    SizeExecutors { agent_cores: u64 },
    /// Do the same, after moving up from a release that cannot.
    UpgradeAndSizeExecutors { agent_cores: u64 },
    /// Forget the failures on an agent after 30 s.
    ForgetAgentFailures,
    /// Have no maximum number of executors.
    UnlimitedExecutors,
    /// Declare a failover timeout of 20 s.
    ShortFailoverTimeout,
}

/// One sort of Mesos task that a framework wants, and where it may run.
pub struct TaskShape<'a> {
    /// The time from which such tasks are wanted.
    pub from: Time,
    pub need: &'a ResourceRequest,
    /// How many must be launched at once. This is 1 unless they are a gang.
    pub gang_size: u64,
    /// The most tasks of a gang that one agent may take. This is 1 unless they are a gang.
    pub max_per_agent: u64,
    admits: Box<dyn Fn(&AgentInfo) -> bool + 'a>,
}

impl<'a> TaskShape<'a> {
    /// The shape of a task that is launched by itself, on any agent that passes `admits`.
    pub(super) fn new(
        from: Time,
        need: &'a ResourceRequest,
        admits: impl Fn(&AgentInfo) -> bool + 'a,
    ) -> Self {
        Self {
            from,
            need,
            gang_size: 1,
            max_per_agent: 1,
            admits: Box::new(admits),
        }
    }

    /// Whether the task's constraints allow this agent while no other task has been placed.
    pub fn admits(&self, agent: &AgentInfo) -> bool {
        (self.admits)(agent)
    }
}
