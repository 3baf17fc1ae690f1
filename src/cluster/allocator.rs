//! The allocator as an actor: decides when it runs, and what a run costs.

use std::collections::BTreeMap;

use crate::allocator::Allocator;
use crate::model::SimConfig;
use crate::protocol::{
    AllocationTrigger, AllocatorTimer, Decision, Effects, Fact, Message, RoleChange, Timer,
    ToAllocator, ToMaster,
};
use crate::units::{AgentId, ResourceKind, RoleId, Time, distinct};

#[derive(Clone, Debug)]
pub struct AllocatorActor {
    pub core: Allocator,
    agents: usize,
    pub runs: u64,
    /// How many agents it has been told to remove.
    removals: u64,
    /// The run that is waiting in the mailbox.
    queued: Option<Run>,
}

#[derive(Clone, Debug, Default)]
struct Run {
    all_agents: bool,
    agents: Vec<AgentId>,
    is_periodic: bool,
}

impl AllocatorActor {
    pub fn new<'a>(
        config: &SimConfig,
        changes: impl Iterator<Item = &'a (RoleId, RoleChange)>,
    ) -> Self {
        let mut core = Allocator::new(
            config.allocator.clone(),
            config.catalog.clone(),
            config.seed,
        );
        for role in &config.roles {
            core.set_weight(role.role, role.weight);
            core.set_quota(role.role, role.quota.clone());
        }
        let mut actor = Self {
            core,
            agents: 0,
            runs: 0,
            removals: 0,
            queued: None,
        };
        changes.for_each(|(role, change)| actor.change_role(*role, change.clone()));
        actor
    }

    pub fn gauges(&self, config: &SimConfig, now: Time) -> BTreeMap<String, f64> {
        let mut gauges = BTreeMap::new();
        for filter in self.core.filters(now) {
            let role = config.catalog.role_name(filter.role);
            *gauges
                .entry(format!("allocator/mesos/offer_filters/roles/{role}/active"))
                .or_default() += 1.0;
        }
        let held = self.core.held();
        for (index, name) in ResourceKind::BUILT_IN[..3].iter().enumerate() {
            gauges.insert(
                format!("allocator/mesos/resources/{name}/offered_or_allocated"),
                held.get(ResourceKind(index)).as_f64(),
            );
        }
        gauges
    }

    fn change_role(&mut self, role: RoleId, change: RoleChange) {
        match change {
            RoleChange::Weight(weight) => self.core.set_weight(role, weight),
            RoleChange::Quota(quota) => self.core.set_quota(role, *quota),
        }
    }

    pub fn handle(&mut self, message: ToAllocator, config: &SimConfig, effects: &mut Effects) {
        effects.spend(config.costs.allocator_call);
        match message {
            ToAllocator::AddAgent {
                agent,
                total,
                used,
                active,
            } => {
                let member = config.agent(agent);
                self.core.add_agent(agent, &member.name, &total);
                self.core.set_agent_active(agent, active);
                used.iter().for_each(|used| self.core.adopt(used));
                self.agents += 1;
                self.trigger(AllocationTrigger::AgentAdded(agent), config, effects);
            }
            ToAllocator::SetAgentActive(agent, active) => self.core.set_agent_active(agent, active),
            ToAllocator::RemoveAgent(agent) => {
                self.core.remove_agent(agent);
                (self.agents, self.removals) = (self.agents - 1, self.removals + 1);
            }
            ToAllocator::AddFramework {
                framework,
                info,
                active,
            } => {
                self.core
                    .add_framework(framework, &format!("{:04}", framework.number), &info);
                self.core.set_framework_active(framework, active);
                if active {
                    self.trigger(
                        AllocationTrigger::FrameworkAdded(framework),
                        config,
                        effects,
                    );
                }
            }
            ToAllocator::ActivateFramework(framework) => {
                // A driver that subscribes has suppressed nothing yet.
                self.core.revive(framework, None);
                self.core.set_framework_active(framework, true);
                self.trigger(
                    AllocationTrigger::FrameworkAdded(framework),
                    config,
                    effects,
                );
            }
            ToAllocator::ChangeRole(role, change) => {
                effects.report(Fact::RoleChanged {
                    role,
                    change: &change,
                });
                self.change_role(role, change);
                if config.master.role_change_starts_run {
                    self.trigger(AllocationTrigger::RoleChanged, config, effects);
                }
            }
            ToAllocator::DeactivateFramework(framework) => {
                self.core.set_framework_active(framework, false)
            }
            ToAllocator::RemoveFramework(framework) => self.core.remove_framework(framework),
            ToAllocator::Recover { returned, refuse } => {
                self.core.recover(&returned, refuse, effects.now)
            }
            ToAllocator::Suppress(framework) => self.core.suppress(framework, None),
            ToAllocator::Revive(framework) => {
                self.core.revive(framework, None);
                self.trigger(AllocationTrigger::Revived(framework), config, effects);
            }

            ToAllocator::Run(cause) => self.run(cause, config, effects),
        }
    }

    pub fn handle_timer(
        &mut self,
        timer: AllocatorTimer,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        effects.spend(config.costs.allocator_call);
        match timer {
            AllocatorTimer::Tick => self.trigger(AllocationTrigger::Interval, config, effects),
        }
    }

    fn trigger(&mut self, cause: AllocationTrigger, config: &SimConfig, effects: &mut Effects) {
        let is_queued = self.queued.is_some();
        let run = self.queued.get_or_insert_default();
        match cause {
            AllocationTrigger::AgentAdded(agent) => run.agents.push(agent),
            _ => run.all_agents = true,
        }
        run.is_periodic |= cause == AllocationTrigger::Interval;
        if !config.master.merge_triggered_runs {
            self.run(cause, config, effects);
        } else if !is_queued {
            effects.send(Message::Allocator(ToAllocator::Run(cause)));
        }
    }

    fn run(&mut self, cause: AllocationTrigger, config: &SimConfig, effects: &mut Effects) {
        let Some(run) = self.queued.take() else {
            return;
        };
        let some = distinct(run.agents);
        let (now, interest) = (effects.now, effects.interest());
        let mut hear = |decision: Decision<'_>| effects.report(Fact::Decided(decision));
        let grants = self.core.allocate(
            (!run.all_agents).then_some(&some),
            now,
            interest.map(|interest| (interest, &mut hear as _)),
        );
        let agents = if run.all_agents {
            self.agents
        } else {
            some.len()
        };
        self.runs += 1;
        effects
            .spend(config.costs.allocation_run + config.costs.allocation_per_agent * agents as u64);
        effects.report(Fact::AllocationRan {
            cause: if run.is_periodic {
                AllocationTrigger::Interval
            } else {
                cause
            },
            agents,
            grants: grants.len(),
            is_full: run.all_agents,
        });
        if !grants.is_empty() {
            effects.send(Message::Master(ToMaster::Allocated {
                grants,
                removals_seen: self.removals,
            }));
        }
        // The wait starts when the run ends, so the period is a little longer than the interval.
        if run.is_periodic {
            let mut filters = vec![0; config.frameworks.len()];
            self.core
                .filters(effects.now)
                .for_each(|filter| filters[filter.framework.scheduler.index()] += 1);
            effects.report(Fact::FiltersCounted(&filters));
            effects.set_timer(
                config.allocator.interval,
                Timer::Allocator(AllocatorTimer::Tick),
            );
        }
    }
}
