//! One allocation run. It follows `HierarchicalAllocatorProcess::__generateOffers`.
//!
//! The run visits each agent, and offers what is free there to the first framework in sorted order
//! that may have it. Roles are sorted first, and then the frameworks within each role. If some
//! guarantee is unmet, a first [`Stage`] does this for those roles alone.

use std::mem;

use super::Allocator;
use super::quota::{QuotaBook, Stage};
use super::sorter::{Counting, Walk};
use crate::model::{AgentOrder, AllocationLoop, CountRises};
use crate::protocol::{Decision, DecisionInterest, Grant, SkipReason};
use crate::units::{AgentId, FrameworkId, IdMap, Resources, RoleId, Time};

/// Receives each decision of a run as it is made. Explanations are built from these.
pub struct DecisionSink<'a> {
    pub interest: DecisionInterest,
    pub trace: &'a mut dyn FnMut(Decision<'_>),
}

/// The state of a run in progress.
struct AllocationRun<'a, 'sink> {
    allocator: &'a mut Allocator,
    sink: Option<DecisionSink<'sink>>,
    now: Time,
    stage: Stage,
    book: QuotaBook,
    grants: Vec<Grant>,
    /// The position in `grants` of each grant of the first stage. A later grant to the same
    /// recipient is added to it, so that the framework gets one offer.
    first_stage_grants: IdMap<Recipient, usize>,
}

/// Whom a grant is for, and where. A run makes at most one offer to each.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Recipient {
    agent: AgentId,
    framework: FrameworkId,
    role: RoleId,
}

impl Allocator {
    /// Grants what is free on the given agents, or on all of them for `None`.
    ///
    /// `only` must be in ascending order. The grants are held from now on, and come back grouped
    /// by framework.
    pub fn allocate(
        &mut self,
        only: Option<&[AgentId]>,
        now: Time,
        mut sink: Option<DecisionSink<'_>>,
    ) -> Vec<Grant> {
        if let Some(sink) = &mut sink {
            (sink.trace)(Decision::Began(&self.sort_order()));
        }
        self.runs += 1;
        self.update_sorter_totals();
        let mut agents = self.active_agents(only);
        if !agents.is_empty() {
            // Mesos reads weights at this sort, even if the run goes on to offer nothing.
            self.role_sorter.sort();
        }

        let mut run = AllocationRun {
            book: self.quota_book(),
            allocator: self,
            sink,
            now,
            stage: Stage::Guarantees,
            grants: Vec::new(),
            first_stage_grants: IdMap::default(),
        };
        if run.book.has_unmet_guarantees() {
            run.run_stage(Stage::Guarantees, &mut agents);
        }
        run.run_stage(Stage::Everyone, &mut agents);
        // The key has the shuffle's type, so that the page's download holds one copy of this sort.
        run.grants
            .sort_by_cached_key(|grant| u64::from(grant.framework.number));
        run.grants
    }

    fn active_agents(&self, only: Option<&[AgentId]>) -> Vec<AgentId> {
        let is_active = |id: &AgentId| {
            let status = self.statuses.get(id.index());
            status.is_some_and(|status| status.is_active)
        };
        match only {
            Some(agents) => agents.iter().copied().filter(is_active).collect(),
            None => {
                let all = (0..self.agents.len()).map(AgentId::at);
                all.filter(is_active).collect()
            }
        }
    }

    pub(super) fn quota_book(&self) -> QuotaBook {
        let quotas = self.roles.iter().map(|role| &role.quota);
        let charges = self.roles.iter().map(|role| &role.charges);
        self.eligibility().quota_book(
            self.catalog.roles().zip(quotas),
            charges,
            self.free_unreserved.clone(),
        )
    }
}

impl AllocationRun<'_, '_> {
    /// Runs one stage over `agents`, after dropping those that are full.
    fn run_stage(&mut self, stage: Stage, agents: &mut Vec<AgentId>) {
        self.stage = stage;
        self.drop_full_agents(agents);
        if self.allocator.config.agent_order == AgentOrder::Shuffled {
            self.shuffle(agents);
        }
        match self.allocator.config.allocation_loop {
            AllocationLoop::AgentFirst => {
                for &agent in agents.iter() {
                    self.allocate_agent(agent);
                }
            }
            AllocationLoop::FrameworkFirst => self.serve_frameworks_in_turn(agents.clone()),
        }
    }

    fn drop_full_agents(&mut self, agents: &mut Vec<AgentId>) {
        agents.retain(|&id| {
            if self.has_room(id) {
                return true;
            }
            if let Some(sink) = &mut self.sink
                && let Some(agent) = self.allocator.agent(id)
            {
                (sink.trace)(Decision::AgentFull {
                    agent: id,
                    holdings: &agent.holdings,
                });
            }
            false
        });
    }

    /// Puts the agents in a random order, which is drawn afresh for each stage of each run.
    fn shuffle(&self, agents: &mut [AgentId]) {
        const STAGES_PER_RUN: u64 = 2;
        let stage_number = u64::from(self.stage == Stage::Everyone);
        let draw = self.allocator.runs * STAGES_PER_RUN + stage_number;
        agents.sort_by_cached_key(|&id| {
            let agent = self.allocator.agent(id).expect("visited agents exist");
            agent.rng.for_item(draw).next_u64()
        });
    }

    /// Sorts again, and goes through the roles in order until the agent is full.
    fn allocate_agent(&mut self, agent: AgentId) {
        // The random sorter draws at every sort, so this comes before the early return.
        let mut roles = self.allocator.role_sorter.sort();
        if self.stage == Stage::Guarantees && !self.book.has_unmet_guarantees() {
            return;
        }
        while let Some(role) = self.allocator.role_sorter.next(&mut roles) {
            if !self.book.may_be_served(self.stage, role) {
                continue;
            }
            // The role's frameworks are sorted only once there is something to offer them.
            let mut frameworks: Option<Walk> = None;
            while let Some(offer) = self.offer_for(role, agent) {
                let sorter = self.allocator.framework_sorter(role);
                let walk = frameworks.get_or_insert_with(|| sorter.sort());
                let Some(framework) = self.next_taker(walk, role, agent, &offer) else {
                    break;
                };
                self.grant(Grant {
                    framework,
                    agent,
                    role,
                    resources: offer,
                });
                if !self.has_room(agent) {
                    return;
                }
            }
        }
    }

    /// The next framework of the role that may be made this offer.
    fn next_taker(
        &mut self,
        frameworks: &mut Walk,
        role: RoleId,
        agent: AgentId,
        offer: &Resources,
    ) -> Option<FrameworkId> {
        while let Some(framework) = self.allocator.framework_sorter(role).next(frameworks) {
            if self.may_offer(framework, role, agent, offer) {
                return Some(framework);
            }
        }
        None
    }

    /// The loop of early versions. Nothing is sorted again, so the first framework takes every
    /// agent that it does not filter.
    fn serve_frameworks_in_turn(&mut self, mut agents: Vec<AgentId>) {
        let mut roles = self.allocator.role_sorter.sort();
        while let Some(role) = self.allocator.role_sorter.next(&mut roles) {
            let mut frameworks = self.allocator.framework_sorter(role).sort();
            while let Some(framework) = self.allocator.framework_sorter(role).next(&mut frameworks)
            {
                agents.retain(|&agent| {
                    self.try_grant(framework, role, agent);
                    self.has_room(agent)
                });
            }
        }
    }

    fn try_grant(&mut self, framework: FrameworkId, role: RoleId, agent: AgentId) {
        let Some(offer) = self.offer_for(role, agent) else {
            return;
        };
        if self.may_offer(framework, role, agent, &offer) {
            self.grant(Grant {
                framework,
                agent,
                role,
                resources: offer,
            });
        }
    }

    fn has_room(&self, agent: AgentId) -> bool {
        self.allocator.statuses[agent.index()].has_room
    }

    /// What any framework of the role would be offered on the agent now.
    fn offer_for(&mut self, role: RoleId, agent: AgentId) -> Option<Resources> {
        let record = self.allocator.agent(agent).expect("visited agents exist");
        let eligibility = self.allocator.eligibility();
        match eligibility.offer(&self.book, self.stage, role, &record.free) {
            Ok(offer) => {
                if let Some(why) = offer.cut_by {
                    self.trace(Decision::Chopped { agent, role, why });
                }
                Some(offer.resources)
            }
            Err(why) => {
                self.trace(Decision::Withheld { agent, role, why });
                None
            }
        }
    }

    /// Whether the framework may be made this offer. If it may not, the reason is traced.
    fn may_offer(
        &mut self,
        framework: FrameworkId,
        role: RoleId,
        agent: AgentId,
        offer: &Resources,
    ) -> bool {
        let Some(why) = self.reason_to_skip(framework, role, agent, offer) else {
            return true;
        };
        self.trace(Decision::Skipped {
            agent,
            framework,
            why,
        });
        false
    }

    fn reason_to_skip(
        &self,
        framework: FrameworkId,
        role: RoleId,
        agent: AgentId,
        offer: &Resources,
    ) -> Option<SkipReason> {
        let allocator = &*self.allocator;
        let framework = allocator.framework(framework);
        let framework = framework.expect("sorted frameworks exist");
        let filters = &allocator.filters[agent.index()];
        let agent = allocator.agent(agent).expect("visited agents exist");
        let eligibility = allocator.eligibility();
        if eligibility.is_kept_for_gpus(framework.gpu_resources, agent.has_gpus) {
            return Some(SkipReason::KeptForGpus);
        }
        let refuser = framework.refuser(role);
        let until = filters.blocking(refuser, offer, self.now)?.until;
        Some(SkipReason::Filtered { until })
    }

    /// Books a grant, traces it, and adds it to the run's result.
    fn grant(&mut self, grant: Grant) {
        let mut order_before = None;
        if self.wants_sort_orders(grant.agent) {
            order_before = Some(self.allocator.sort_order());
        }

        let unreserved = &grant.resources.unreserved.scalars;
        self.book.consume(self.stage, grant.role, unreserved);
        let counting = self.count_grant(&grant);
        self.allocator.hold(&grant, counting);

        let orders = order_before.map(|before| [before, self.allocator.sort_order()]);
        self.trace(Decision::Granted {
            grant: &grant,
            towards_guarantee: self.stage == Stage::Guarantees,
            sort_orders: orders
                .as_ref()
                .map(|[before, after]| [before.as_slice(), after.as_slice()]),
        });
        self.add_to_result(grant);
    }

    /// Notes that this run has served the framework, and says whether its count rises for it.
    fn count_grant(&mut self, grant: &Grant) -> Counting {
        let allocator = &mut *self.allocator;
        let framework = allocator.frameworks[grant.framework.index()].as_mut();
        let framework = framework.expect("sorted frameworks exist");
        let membership = framework.membership_mut(grant.role);
        let previous_run = mem::replace(&mut membership.last_granted_in_run, allocator.runs);
        if previous_run != allocator.runs || allocator.config.count_rises == CountRises::PerGrant {
            Counting::NewAllocation
        } else {
            Counting::SameAllocation
        }
    }

    fn add_to_result(&mut self, grant: Grant) {
        let recipient = Recipient {
            agent: grant.agent,
            framework: grant.framework,
            role: grant.role,
        };
        if let Some(&earlier) = self.first_stage_grants.get(&recipient) {
            self.grants[earlier].resources += &grant.resources;
            return;
        }
        if self.stage == Stage::Guarantees {
            self.first_stage_grants.insert(recipient, self.grants.len());
        }
        self.grants.push(grant);
    }

    /// Whether the sink wants the sort order around each grant on this agent, which is slow.
    fn wants_sort_orders(&self, agent: AgentId) -> bool {
        let sink = self.sink.as_ref();
        sink.is_some_and(|sink| sink.interest.detailed_agent == Some(agent))
    }

    fn trace(&mut self, decision: Decision<'_>) {
        if let Some(sink) = &mut self.sink {
            (sink.trace)(decision);
        }
    }
}
