//! Jenkins's answers about its next build agent, which would serve any of its builds.

use std::borrow::Cow;

use super::Jenkins;
use crate::frameworks::matcher::{Matcher, Objection, Restraint};
use crate::model::JenkinsSpec;
use crate::protocol::AgentInfo;
use crate::units::{AgentId, ResourceRequest};

pub(super) struct NextBuildAgent<'a> {
    pub jenkins: &'a Jenkins,
}

impl Matcher for NextBuildAgent<'_> {
    /// The plugin launches the first request that fits, so the smallest is the one that matters.
    fn need(&self) -> Cow<'_, ResourceRequest> {
        match self.jenkins.requests.smallest_need() {
            Some(need) => Cow::Borrowed(need),
            None => Cow::Owned(self.jenkins.spec.build_agent_request(1)),
        }
    }

    fn objection(&self, _agent: AgentId, info: &AgentInfo) -> Option<Objection> {
        if self.jenkins.spec.admits(&info.attributes) {
            None
        } else {
            Some(Objection::Attributes)
        }
    }

    fn required_attributes(&self) -> String {
        let key = JenkinsSpec::ATTRIBUTES.name();
        format!("{key} = {}", self.jenkins.spec.attributes)
    }

    fn restraint(&self) -> Option<Restraint> {
        if self.jenkins.requests.is_empty() {
            Some(Restraint::NoWorkerRequested)
        } else {
            None
        }
    }

    fn unconnected_workers(&self) -> u64 {
        let connected = self.jenkins.builds.workers();
        let launched = self.jenkins.launched.unordered();
        let booting =
            launched.filter(|(task, agent)| !agent.is_offline() && !connected.contains_key(task));
        booting.count() as u64
    }
}
