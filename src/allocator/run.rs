//! One allocation run.

use super::Allocator;
use super::quota::{QuotaBook, Stage};
use super::sorter::{Sorter, Walk};
use crate::model::{AgentOrder, AllocationLoop, CountRises, QuotaStage};
use crate::protocol::{Decision, Grant, Interest, SkipReason, WithholdReason};
use crate::units::{AgentId, FrameworkId, IdMap, Quantities, Resources, RoleId, Time};

/// Hears each decision as it is made.
pub type Witness<'a> = (Interest, &'a mut dyn FnMut(Decision<'_>));

struct Run<'a, 'b> {
    allocator: &'a mut Allocator,
    witness: Option<Witness<'b>>,
    now: Time,
    stage: Stage,
    book: QuotaBook,
    grants: Vec<Grant>,
    /// Where each first-stage grant stands, since a second to the same receiver is added to it.
    guaranteed: IdMap<(AgentId, FrameworkId, RoleId), usize>,
}

impl Allocator {
    /// Over the given agents, in ascending order, or over all. Grants come grouped by framework.
    pub fn allocate(
        &mut self,
        only: Option<&[AgentId]>,
        now: Time,
        mut witness: Option<Witness<'_>>,
    ) -> Vec<Grant> {
        if let Some((_, hear)) = &mut witness {
            hear(Decision::Began(&self.line()));
        }
        self.runs += 1;
        self.share_out_total();
        let is_active = |id: &AgentId| self.agent(*id).is_some_and(|agent| agent.active);
        let mut agents: Vec<AgentId> = match only {
            Some(agents) => agents.iter().copied().filter(is_active).collect(),
            None => (0..self.agents.len())
                .map(AgentId::at)
                .filter(is_active)
                .collect(),
        };
        if !agents.is_empty() {
            // Mesos reads weights at this sort, even if the run goes on to offer nothing.
            self.role_sorter.sort();
        }
        let book = self.quota_book();
        let mut run = Run {
            allocator: self,
            witness,
            now,
            stage: Stage::Guarantees,
            book,
            grants: Vec::new(),
            guaranteed: IdMap::default(),
        };
        if run.book.has_unmet_guarantees() {
            run.visit(&mut agents);
        }
        run.stage = Stage::Everyone;
        run.visit(&mut agents);
        run.grants.sort_by_cached_key(|grant| grant.framework);
        run.grants
    }

    fn quota_book(&self) -> QuotaBook {
        let applies = |role: &RoleId| {
            self.roles[role.index()].quota.is_set() && self.rules.quota_stage != QuotaStage::Off
        };
        let roles = self.catalog.roles().filter(applies).map(|role| {
            (
                role,
                (
                    self.roles[role.index()].quota.clone(),
                    Quantities::default(),
                ),
            )
        });
        let mut roles: IdMap<_, _> = roles.collect();
        if !roles.is_empty() {
            for (id, role) in self.catalog.roles().zip(&self.roles) {
                if let Some((_, consumed)) =
                    self.lineage(id).last().and_then(|top| roles.get_mut(&top))
                {
                    *consumed += &role.reserved;
                    *consumed += &role.unreserved_held;
                }
            }
        }
        QuotaBook::new(roles, self.free_unreserved.clone())
    }

    fn is_worth_offering(&self, resources: &Resources) -> bool {
        let minimums = &self.rules.minimum_offers;
        let amounts = resources.quantities();
        !resources.is_empty()
            && (minimums.is_empty() || minimums.iter().any(|minimum| amounts.contains(minimum)))
    }

    fn sorter_of(&mut self, role: RoleId) -> &mut Sorter<FrameworkId> {
        &mut self.roles[role.index()]
            .sorting
            .as_mut()
            .expect("the role sorter lists only roles in use")
            .1
    }
}

impl Run<'_, '_> {
    fn tell(&mut self, decision: Decision<'_>) {
        self.witness.iter_mut().for_each(|(_, hear)| hear(decision));
    }

    fn visit(&mut self, agents: &mut Vec<AgentId>) {
        agents.retain(|&agent| {
            let has_room = self.has_room(agent);
            if let (false, Some((_, hear)), Some(full)) =
                (has_room, &mut self.witness, self.allocator.agent(agent))
            {
                hear(Decision::Full {
                    agent,
                    holdings: &full.holdings,
                });
            }
            has_room
        });
        if self.allocator.rules.agent_order == AgentOrder::Shuffled {
            let draw = self.allocator.runs * 2 + u64::from(self.stage == Stage::Everyone);
            agents.sort_by_cached_key(|&id| {
                self.allocator
                    .agent(id)
                    .map(|agent| agent.rng.for_item(draw).bits())
            });
        }
        match self.allocator.rules.allocation_loop {
            AllocationLoop::AgentFirst => agents.iter().for_each(|&agent| self.share_agent(agent)),
            AllocationLoop::FrameworkFirst => self.serve_frameworks_in_turn(agents.clone()),
        }
    }

    fn share_agent(&mut self, agent: AgentId) {
        let mut roles = self.allocator.role_sorter.sort();
        if self.stage == Stage::Guarantees && !self.book.has_unmet_guarantees() {
            return;
        }
        while let Some(role) = self.allocator.role_sorter.next(&mut roles) {
            if !self.book.may_be_served(self.stage, role) {
                continue;
            }
            let mut frameworks: Option<Walk> = None;
            while let Some(offer) = self.offer_for(role, agent) {
                let walk = frameworks.get_or_insert_with(|| self.allocator.sorter_of(role).sort());
                let taker = loop {
                    match self.allocator.sorter_of(role).next(walk) {
                        Some(framework) if !self.may_offer(framework, role, agent, &offer) => {}
                        found => break found,
                    }
                };
                let Some(framework) = taker else { break };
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

    /// Nothing is sorted again, so the first framework takes every agent it does not filter.
    fn serve_frameworks_in_turn(&mut self, mut agents: Vec<AgentId>) {
        let mut roles = self.allocator.role_sorter.sort();
        while let Some(role) = self.allocator.role_sorter.next(&mut roles) {
            let mut frameworks = self.allocator.sorter_of(role).sort();
            while let Some(framework) = self.allocator.sorter_of(role).next(&mut frameworks) {
                agents.retain(|&agent| {
                    if let Some(offer) = self
                        .offer_for(role, agent)
                        .filter(|offer| self.may_offer(framework, role, agent, offer))
                    {
                        self.grant(Grant {
                            framework,
                            agent,
                            role,
                            resources: offer,
                        });
                    }
                    self.has_room(agent)
                });
            }
        }
    }

    fn has_room(&self, agent: AgentId) -> bool {
        self.allocator
            .agent(agent)
            .is_some_and(|agent| self.allocator.is_worth_offering(&agent.free))
    }

    /// What any framework of the role would be offered now.
    fn offer_for(&mut self, role: RoleId, agent: AgentId) -> Option<Resources> {
        match self.work_out_offer(role, agent) {
            Ok((offer, cut)) => {
                cut.into_iter()
                    .for_each(|why| self.tell(Decision::Chopped { agent, role, why }));
                Some(offer)
            }
            Err(why) => {
                self.tell(Decision::Withheld { agent, role, why });
                None
            }
        }
    }

    fn work_out_offer(
        &self,
        role: RoleId,
        agent: AgentId,
    ) -> Result<(Resources, Option<WithholdReason>), WithholdReason> {
        let allocator = &*self.allocator;
        let free = &allocator.agent(agent).expect("visited agents exist").free;
        let (mut offer, mut reserved) = (Resources::default(), None);
        let (unreserved, cut) =
            self.book
                .allowance(self.stage, role, &free.unreserved, &allocator.rules)?;
        offer.unreserved = unreserved;
        for (owner, portion) in free.reserved() {
            if allocator.lineage(role).any(|role| role == *owner) {
                offer.add_portion(*owner, portion);
            } else {
                reserved = Some(WithholdReason::Reserved(*owner));
            }
        }
        if allocator.is_worth_offering(&offer) {
            Ok((offer, cut.or(reserved)))
        } else {
            Err(cut.or(reserved).unwrap_or(WithholdReason::TooSmall))
        }
    }

    fn may_offer(
        &mut self,
        id: FrameworkId,
        role: RoleId,
        agent: AgentId,
        offer: &Resources,
    ) -> bool {
        let (Some(framework), Some(host)) =
            (self.allocator.framework(id), self.allocator.agent(agent))
        else {
            return false;
        };
        let why = if self.allocator.rules.filter_gpu_resources
            && host.has_gpus
            && !framework.gpu_resources
        {
            Some(SkipReason::KeptForGpus)
        } else {
            host.filters
                .blocks(framework.refuser(role), offer, self.now)
                .map(|until| SkipReason::Filtered { until })
        };
        why.into_iter().for_each(|why| {
            self.tell(Decision::Passed {
                agent,
                framework: id,
                why,
            })
        });
        why.is_none()
    }

    fn grant(&mut self, grant: Grant) {
        let is_opened = self
            .witness
            .as_ref()
            .is_some_and(|(interest, _)| interest.opened == Some(grant.agent));
        let before = is_opened.then(|| self.allocator.line());
        self.book
            .consume(self.stage, grant.role, &grant.resources.unreserved.scalars);
        let allocator = &mut *self.allocator;
        let framework = allocator.frameworks[grant.framework.index()]
            .as_mut()
            .expect("sorted frameworks exist");
        let membership = framework
            .memberships
            .iter_mut()
            .find(|membership| membership.role == grant.role)
            .expect("sorted under its role");
        let first_in_run =
            std::mem::replace(&mut membership.counted_in_run, allocator.runs) != allocator.runs;
        allocator.hold(
            &grant,
            first_in_run || allocator.rules.count_rises == CountRises::PerGrant,
        );

        let lines = before.map(|before| [before, self.allocator.line()]);
        let lines = lines
            .as_ref()
            .map(|[before, after]| [&before[..], &after[..]]);
        self.tell(Decision::Granted {
            grant: &grant,
            towards_guarantee: self.stage == Stage::Guarantees,
            lines,
        });

        let receiver = (grant.agent, grant.framework, grant.role);
        if let Some(&earlier) = self.guaranteed.get(&receiver) {
            self.grants[earlier].resources += &grant.resources;
            return;
        }
        if self.stage == Stage::Guarantees {
            self.guaranteed.insert(receiver, self.grants.len());
        }
        self.grants.push(grant);
    }
}
