//! The plugin's queue of build agents that Jenkins has asked for and no offer has launched yet.

use std::collections::VecDeque;

use crate::model::JenkinsSpec;
use crate::units::{ResourceRequest, Resources, Shortfall};

/// Requests for build agents, oldest first.
///
/// Neighbouring requests of one size are stored as a run, so a flood of builds costs little. No run
/// is empty.
#[derive(Clone, Debug, Default)]
pub struct RequestQueue {
    runs: VecDeque<Run>,
}

#[derive(Clone, Debug)]
struct Run {
    count: u64,
    /// The slots of each build agent.
    slots: u64,
    /// What each build agent needs.
    need: ResourceRequest,
}

/// A request that fits an offer.
pub struct MatchedRequest {
    pub slots: u64,
    /// The part of the offer that the build agent takes.
    pub resources: Resources,
}

impl RequestQueue {
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// How many build agents are requested.
    pub fn len(&self) -> u64 {
        self.runs.iter().map(|run| run.count).sum()
    }

    /// How many slots those build agents will have in all.
    pub fn slots(&self) -> u64 {
        self.runs.iter().map(|run| run.count * run.slots).sum()
    }

    /// What the oldest request needs.
    pub fn next_need(&self) -> Option<&ResourceRequest> {
        self.runs.front().map(|run| &run.need)
    }

    /// What the request with the fewest slots needs.
    pub fn smallest_need(&self) -> Option<&ResourceRequest> {
        let smallest = self.runs.iter().min_by_key(|run| run.slots)?;
        Some(&smallest.need)
    }

    /// Requests a slot for each of the builds: as many build agents of the largest size as they
    /// fill, and a smaller one for the rest.
    pub fn cover(&mut self, builds: u64, spec: &JenkinsSpec) {
        let full_agents = builds / spec.max_executors;
        if full_agents > 0 {
            self.push(full_agents, spec.max_executors, spec);
        }
        let rest = builds % spec.max_executors;
        if rest > 0 {
            self.push(1, rest, spec);
        }
    }

    fn push(&mut self, count: u64, slots: u64, spec: &JenkinsSpec) {
        if let Some(last) = self.runs.back_mut()
            && last.slots == slots
        {
            last.count += count;
        } else {
            let need = spec.build_agent_request(slots);
            self.runs.push_back(Run { count, slots, need });
        }
    }

    /// Removes the first request that fits. If none does, this gives what the oldest one lacks. The
    /// queue must not be empty.
    pub fn take_first_fit(&mut self, offered: &Resources) -> Result<MatchedRequest, Shortfall> {
        let first_fit = self
            .runs
            .iter()
            .position(|run| offered.fits(&run.need).is_ok());
        let run = &mut self.runs[first_fit.unwrap_or(0)];
        let matched = MatchedRequest {
            slots: run.slots,
            resources: offered.clone().take(&run.need)?,
        };
        run.count -= 1;
        self.runs.retain(|run| run.count > 0);
        Ok(matched)
    }
}
