//! A Spark driver's answers about its next executor, which would serve any of its jobs.

use std::borrow::Cow;
use std::rc::Rc;

use super::{Spark, satisfies_locality, spreading_for};
use crate::frameworks::matcher::{Matcher, Objection, Restraint};
use crate::model::{SparkConf, Work};
use crate::protocol::AgentInfo;
use crate::units::{AgentId, ResourceRequest};

pub(super) struct NextExecutor<'a> {
    pub driver: &'a Spark,
    /// The work whose preferred hosts the backend is holding out for.
    pub awaiting_locality: Vec<Rc<Work>>,
}

impl Matcher for NextExecutor<'_> {
    fn need(&self) -> Cow<'_, ResourceRequest> {
        Cow::Borrowed(&self.driver.smallest_executor)
    }

    fn objection(&self, agent: AgentId, info: &AgentInfo) -> Option<Objection> {
        if !self.driver.spec.constraints.admits(&info.attributes) {
            return Some(Objection::Attributes);
        }
        let is_local = satisfies_locality(&self.awaiting_locality, info);
        let spreading = spreading_for(&self.awaiting_locality);
        self.driver.backend.objection(agent, is_local, spreading)
    }

    fn required_attributes(&self) -> String {
        let key = SparkConf::MESOS_CONSTRAINTS.name();
        format!("{key} = {}", self.driver.spec.constraints)
    }

    fn restraint(&self) -> Option<Restraint> {
        let backend = &self.driver.backend;
        backend.restraint(backend.min_executor_cores())
    }

    fn unconnected_workers(&self) -> u64 {
        let connected = self.driver.executors.workers().len() as u64;
        self.driver
            .backend
            .executor_count()
            .saturating_sub(connected)
    }
}
