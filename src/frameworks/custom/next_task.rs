//! A custom scheduler's answers about the next task of one job.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::data::{TASKS_LOOKED_AT, is_holding_out};
use super::matching::{Locality, objection};
use super::pool::with_executor;
use super::{Custom, Decider};
use crate::frameworks::common::constraint_counts::ConstraintCounts;
use crate::frameworks::common::jobs::ActiveJob;
use crate::frameworks::matcher::{Gang, Matcher, Objection};
use crate::protocol::AgentInfo;
use crate::units::{AgentId, ResourceRequest, Time, WorkloadIndex, distinct};

pub(super) struct NextTask<'a> {
    scheduler: &'a Custom,
    workload: WorkloadIndex,
    job: &'a ActiveJob,
    /// Where the work's earlier tasks are, unless it has had none.
    counts: Option<&'a ConstraintCounts>,
    now: Time,
    /// The agents that have the data of one of its waiting tasks.
    agents_with_data: Vec<AgentId>,
}

impl<'a> NextTask<'a> {
    /// Returns `None` if the workload has no task waiting.
    pub fn new(scheduler: &'a Custom, workload: WorkloadIndex, now: Time) -> Option<Self> {
        let (_, job) = scheduler.queue.oldest_runnable(workload)?;
        let mut agents_with_data = Vec::new();
        if job.work().replicas > 0 {
            let tasks = job.waiting_tasks().take(TASKS_LOOKED_AT);
            agents_with_data = distinct(tasks.flat_map(|task| scheduler.data.holders(&task)));
        }
        Some(Self {
            scheduler,
            workload,
            job,
            counts: scheduler.placed.get(&job.work().name),
            now,
            agents_with_data,
        })
    }
}

impl Matcher for NextTask<'_> {
    fn need(&self) -> Cow<'_, ResourceRequest> {
        let executor = self.scheduler.spec.shared_executor.as_ref();
        with_executor(&self.job.stage().need, executor)
    }

    fn goes_by_need_alone(&self) -> bool {
        let work = self.job.work();
        work.takes_any_agent() && !work.gang && self.scheduler.passed_over.is_empty()
    }

    fn need_on(&self, agent: AgentId) -> Cow<'_, ResourceRequest> {
        if self.scheduler.executors.is_alive_on(agent, self.now) {
            Cow::Borrowed(&self.job.stage().need)
        } else {
            self.need()
        }
    }

    fn objection(&self, agent: AgentId, info: &AgentInfo) -> Option<Objection> {
        let follows_policies = self.scheduler.decider() == Decider::Policies;
        let locality = if !follows_policies || !is_holding_out(self.job, self.now) {
            Locality::Anywhere
        } else if self.job.work().replicas > 0 {
            Locality::Among(&self.agents_with_data)
        } else {
            Locality::Preferred
        };
        let nothing_placed = ConstraintCounts::default();
        let placed = self.counts.unwrap_or(&nothing_placed);
        let was_passed_over = self.scheduler.passed_over.contains(&(agent, self.workload));
        objection(self.job.work(), placed, locality, agent, info)
            .or(was_passed_over.then_some(Objection::PassedOver))
    }

    fn placed(&self, constraint: usize) -> Option<&BTreeMap<String, u64>> {
        self.counts?.by_value(constraint)
    }

    fn gang(&self) -> Option<Gang> {
        if !self.job.work().gang {
            return None;
        }
        Some(Gang {
            size: self.job.waiting(),
            max_per_agent: self.scheduler.spec.tasks_per_offer,
        })
    }

    fn merges_offers(&self) -> bool {
        self.scheduler.spec.merge_offers || self.scheduler.decider() != Decider::Policies
    }
}
