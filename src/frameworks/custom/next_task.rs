//! A custom scheduler's answers about the next task of one job.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::Custom;
use super::matching::{Locality, is_holding_out, objection, with_executor};
use crate::frameworks::common::constraint_counts::ConstraintCounts;
use crate::frameworks::common::jobs::ActiveJob;
use crate::frameworks::matcher::{Gang, Matcher, Objection};
use crate::protocol::AgentInfo;
use crate::units::{AgentId, ResourceRequest, Time};

pub(super) struct NextTask<'a> {
    pub scheduler: &'a Custom,
    pub job: &'a ActiveJob,
    pub now: Time,
}

impl NextTask<'_> {
    fn counts(&self) -> Option<&ConstraintCounts> {
        self.scheduler.placed.get(&self.job.work().name)
    }
}

impl Matcher for NextTask<'_> {
    fn need(&self) -> Cow<'_, ResourceRequest> {
        let executor = self.scheduler.spec.shared_executor.as_ref();
        with_executor(&self.job.stage().need, executor)
    }

    fn need_on(&self, agent: AgentId) -> Cow<'_, ResourceRequest> {
        if self.scheduler.executors.is_alive_on(agent, self.now) {
            Cow::Borrowed(&self.job.stage().need)
        } else {
            self.need()
        }
    }

    fn objection(&self, _agent: AgentId, info: &AgentInfo) -> Option<Objection> {
        let locality = if is_holding_out(self.job, self.now) {
            Locality::Preferred
        } else {
            Locality::Anywhere
        };
        let nothing_placed = ConstraintCounts::default();
        let placed = self.counts().unwrap_or(&nothing_placed);
        objection(self.job.work(), placed, locality, info)
    }

    fn placed(&self, constraint: usize) -> Option<&BTreeMap<String, u64>> {
        self.counts()?.by_value(constraint)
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
        self.scheduler.spec.merge_offers
    }
}
