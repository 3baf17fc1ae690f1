//! Where each task's data is, and how long a job holds out for those agents.
//!
//! The wait is that of delay scheduling (Zaharia and others, EuroSys 2010). It starts when a job
//! first passes up an agent, and starts again once the job has launched a task beside its data.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::frameworks::admits_first_task;
use crate::frameworks::common::jobs::ActiveJob;
use crate::frameworks::common::queued_task::QueuedTask;
use crate::frameworks::context::SchedulerSetup;
use crate::protocol::AgentInfo;
use crate::units::{AgentId, Duration, Time};

/// A job looks among this many of its waiting tasks for one whose data is on an offered agent.
pub const TASKS_LOOKED_AT: usize = 2000;

/// For each entry of `work`, the agents that its tasks' data may be on.
#[derive(Clone, Debug)]
pub struct DataMap(Rc<[Vec<AgentId>]>);

impl DataMap {
    pub fn new(setup: &SchedulerSetup) -> Self {
        let all_work = setup.work().iter();
        Self(
            all_work
                .map(|work| setup.agents_with_data_of(work))
                .collect(),
        )
    }

    /// The agents that have the task's data. There are none if its work has no `replicas`.
    pub fn holders(&self, task: &QueuedTask) -> SmallVec<[AgentId; 4]> {
        let candidates = &self.0[task.job.workload.index.index()];
        let wanted = candidates.len().min(task.work.replicas as usize);
        let mut rng = task.data_rng;
        let mut holders = SmallVec::new();
        while holders.len() < wanted {
            let drawn = candidates[(rng.next_u64() % candidates.len() as u64) as usize];
            if !holders.contains(&drawn) {
                holders.push(drawn);
            }
        }
        holders
    }

    /// Whether the task would run beside its data, unless it has no preference among agents.
    pub fn is_local(&self, task: &QueuedTask, agent: AgentId, info: &AgentInfo) -> Option<bool> {
        if task.work.replicas > 0 {
            Some(self.holders(task).contains(&agent))
        } else if task.work.prefer.is_empty() {
            None
        } else {
            Some(admits_first_task(&task.work.prefer, info))
        }
    }
}

/// Whether the job will still take only the agents that it prefers, or that have its data.
pub fn is_holding_out(job: &ActiveJob, now: Time) -> bool {
    let work = job.work();
    if work.replicas > 0 {
        let waited = job.passed_up_at.map_or(Duration::ZERO, |since| now - since);
        return waited < work.locality_wait;
    }
    !work.prefer.is_empty() && now < job.stage_opened_at() + work.locality_wait
}
