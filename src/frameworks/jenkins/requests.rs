//! The plugin's queue of build agents that Jenkins has asked for and no offer has launched yet.

use std::collections::VecDeque;

use crate::model::JenkinsSpec;
use crate::units::{IdMap, ResourceRequest, Resources, Shortfall};

/// Requests for build agents, oldest first.
///
/// Neighbouring requests of one size are stored as a run, so a flood of builds costs little. No run
/// is empty.
#[derive(Clone, Debug, Default)]
pub struct RequestQueue {
    runs: VecDeque<Run>,
    /// The same requests by their number of slots. A starved plugin gathers ever more runs, but they
    /// are of few sizes.
    sizes: IdMap<u64, Size>,
}

#[derive(Clone, Debug)]
struct Run {
    count: u64,
    /// The slots of each build agent.
    slots: u64,
}

/// The requests that have one number of slots. There is at least one.
#[derive(Clone, Debug)]
struct Size {
    count: u64,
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
        self.sizes.unordered().map(|(_, size)| size.count).sum()
    }

    /// How many slots those build agents will have in all.
    pub fn slots(&self) -> u64 {
        let sizes = self.sizes.unordered();
        sizes.map(|(slots, size)| slots * size.count).sum()
    }

    /// What the oldest request needs.
    pub fn next_need(&self) -> Option<&ResourceRequest> {
        let oldest = self.runs.front()?;
        Some(&self.sizes[&oldest.slots].need)
    }

    /// What the request with the fewest slots needs.
    pub fn smallest_need(&self) -> Option<&ResourceRequest> {
        let (_, smallest) = self.sizes.unordered().min_by_key(|(slots, _)| **slots)?;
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
        let size = self.sizes.get_or_insert_with(slots, || Size {
            count: 0,
            need: spec.build_agent_request(slots),
        });
        size.count += count;
        if let Some(last) = self.runs.back_mut()
            && last.slots == slots
        {
            last.count += count;
        } else {
            self.runs.push_back(Run { count, slots });
        }
    }

    /// Removes the first request that fits. If none does, this gives what the oldest one lacks. The
    /// queue must not be empty.
    pub fn take_first_fit(&mut self, offered: &Resources) -> Result<MatchedRequest, Shortfall> {
        let position = self.first_fit(offered).unwrap_or(0);
        let run = &mut self.runs[position];
        let slots = run.slots;
        let size = self.sizes.get_mut(&slots).expect("each run has its size");
        let resources = offered.clone().take(&size.need)?;
        size.count -= 1;
        if size.count == 0 {
            self.sizes.remove(&slots);
        }
        run.count -= 1;
        if run.count == 0 {
            self.runs.remove(position);
        }
        Ok(MatchedRequest { slots, resources })
    }

    /// The position of the first run whose requests fit.
    fn first_fit(&self, offered: &Resources) -> Option<usize> {
        // More slots never need less, so most offers are ruled out without a walk over the runs.
        offered.fits(self.smallest_need()?).ok()?;
        let fits = |run: &Run| offered.fits(&self.sizes[&run.slots].need).is_ok();
        self.runs.iter().position(fits)
    }
}
