//! The allocator as an actor. It passes the master's calls on to the [`Allocator`], and decides
//! when that runs and what a run costs.

use std::collections::BTreeMap;

use crate::allocator::{Allocator, DecisionSink};
use crate::model::{QuotaStage, SimConfig};
use crate::protocol::{
    AllocationTrigger, AllocatorTimer, Decision, Effects, Fact, FrameworkInfo, Grant, Message,
    RoleChange, Timer, ToAllocator, ToMaster, TooMany,
};
use crate::units::{AgentId, FrameworkId, ResourceKind, RoleId, Time, distinct};

/// The resources that have an `offered_or_allocated` gauge.
const GAUGED_RESOURCES: [ResourceKind; 3] =
    [ResourceKind::CPUS, ResourceKind::MEM, ResourceKind::DISK];

/// The allocator's process. It lives inside the master's, and is replaced when that crashes.
///
/// A run is triggered by the allocation interval, by a new agent or framework, by a revive and, in
/// some versions, by a change to a role. Where the version merges runs, a trigger only queues one
/// at the tail of the mailbox, and the triggers that are handled before it join it. The grants of
/// a run go to the master in one message.
#[derive(Clone, Debug)]
pub struct AllocatorActor {
    /// The allocator itself, which has no clock and no mailbox.
    pub core: Allocator,
    /// How many agents it knows, active or not. A run over all agents is charged for each.
    agent_count: usize,
    /// How many runs it has made.
    pub runs: u64,
    /// How many agents it has been told to remove. This goes with its grants, so that the master
    /// can drop those on an agent that has been removed since.
    removals_seen: u64,
    /// The run that is waiting in the mailbox.
    pending_run: Option<PendingRun>,
    /// While this is set, it offers nothing until it knows this many agents.
    expected_agents: Option<usize>,
}

/// What the triggers since the last run have asked for.
#[derive(Clone, Debug, Default)]
struct PendingRun {
    covers_all_agents: bool,
    /// The agents that have just been added, which are all that the run covers otherwise.
    new_agents: Vec<AgentId>,
    /// Whether the interval is among the triggers, so that the run must set the next timer.
    is_periodic: bool,
    /// When the first of the triggers reached the mailbox.
    asked_at: Time,
}

impl AllocatorActor {
    /// Starts with the roles of the configuration, and then the `changes` in the master's registry.
    pub fn new<'a>(
        config: &SimConfig,
        changes: impl Iterator<Item = &'a (RoleId, RoleChange)>,
    ) -> Self {
        let catalog = config.catalog.clone();
        let mut core = Allocator::new(config.allocator.clone(), catalog, config.seed);
        for role in &config.roles {
            core.set_weight(role.role, role.weight);
            core.set_quota(role.role, role.quota.clone());
        }
        let mut actor = Self {
            core,
            agent_count: 0,
            runs: 0,
            removals_seen: 0,
            pending_run: None,
            expected_agents: None,
        };
        for (role, change) in changes {
            actor.change_role(*role, change.clone());
        }
        actor
    }

    /// If any role has quota, holds offers back until most of the `known_agents` have returned to
    /// the new master. Otherwise the first agents back could all be given to the guarantees.
    ///
    /// Follows `HierarchicalAllocatorProcess::recover` in `hierarchical.cpp` at 1.11.0.
    pub(super) fn recover(
        &mut self,
        known_agents: usize,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        let master = &config.master;
        let expected = (known_agents as f64 * master.allocator_agent_recovery_factor) as usize;
        let knows_quota = config.allocator.quota_stage != QuotaStage::Off;
        if knows_quota && self.core.has_quota() && expected > 0 {
            self.expected_agents = Some(expected);
            let timer = Timer::Allocator(AllocatorTimer::RecoveryTimeout);
            effects.set_timer(master.allocator_recovery_timeout, timer);
        }
    }

    /// How many more agents it is waiting for after a failover, if it is waiting.
    pub fn awaited_agents(&self) -> Option<usize> {
        Some(self.expected_agents? - self.agent_count)
    }

    /// The allocator's gauges in `/metrics/snapshot`, under Mesos's names.
    pub fn gauges(&self, config: &SimConfig, now: Time) -> BTreeMap<String, f64> {
        let mut gauges = BTreeMap::new();
        for filter in self.core.filters(now) {
            let role = config.catalog.role_name(filter.role);
            let key = format!("allocator/mesos/offer_filters/roles/{role}/active");
            *gauges.entry(key).or_default() += 1.0;
        }
        let held = self.core.held();
        for kind in GAUGED_RESOURCES {
            let name = config.catalog.kind_name(kind);
            let key = format!("allocator/mesos/resources/{name}/offered_or_allocated");
            gauges.insert(key, held.get(kind).as_f64());
        }
        gauges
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
                self.core
                    .add_agent(agent, &config.agent(agent).name, &total);
                self.core.set_agent_active(agent, active);
                for grant in &used {
                    self.core.adopt(grant);
                }
                self.agent_count += 1;
                self.expected_agents
                    .take_if(|expected| self.agent_count >= *expected);
                self.trigger(AllocationTrigger::AgentAdded(agent), config, effects);
            }
            ToAllocator::Convert { from, to } => self.core.convert(&from, &to),
            ToAllocator::ChangeSchedule => {
                self.trigger(AllocationTrigger::ScheduleChanged, config, effects);
            }
            ToAllocator::SetAgentActive(agent, active) => self.core.set_agent_active(agent, active),
            ToAllocator::RemoveAgent(agent) => {
                self.core.remove_agent(agent);
                self.agent_count -= 1;
                self.removals_seen += 1;
            }
            ToAllocator::AddFramework {
                framework,
                info,
                active,
            } => {
                self.add_framework(framework, &info);
                if active {
                    let trigger = AllocationTrigger::FrameworkAdded(framework);
                    self.trigger(trigger, config, effects);
                } else {
                    self.core.deactivate_framework(framework);
                }
            }
            ToAllocator::ActivateFramework(framework) => {
                // A driver that subscribes has suppressed nothing yet.
                self.core.revive(framework, None);
                self.core.activate_framework(framework);
                let trigger = AllocationTrigger::FrameworkAdded(framework);
                self.trigger(trigger, config, effects);
            }
            ToAllocator::DeactivateFramework(framework) => {
                self.core.deactivate_framework(framework);
            }
            ToAllocator::RemoveFramework(framework) => self.core.remove_framework(framework),
            ToAllocator::Recover { returned, refuse } => {
                self.core.recover(&returned, refuse, effects.now);
            }
            ToAllocator::Suppress(framework) => self.core.suppress(framework, None),
            ToAllocator::Revive(framework) => {
                self.core.revive(framework, None);
                self.trigger(AllocationTrigger::Revived(framework), config, effects);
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
            ToAllocator::Run(trigger) => self.run(trigger, config, effects),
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
            AllocatorTimer::RecoveryTimeout => self.expected_agents = None,
        }
    }

    fn add_framework(&mut self, framework: FrameworkId, info: &FrameworkInfo) {
        // Ties go by Mesos's framework id, which ends in the number padded to four digits.
        let name = format!("{:04}", framework.number);
        self.core.add_framework(framework, &name, info);
    }

    fn change_role(&mut self, role: RoleId, change: RoleChange) {
        match change {
            RoleChange::Weight(weight) => self.core.set_weight(role, weight),
            RoleChange::Quota(quota) => self.core.set_quota(role, *quota),
        }
    }

    /// Asks for a run. Follows `HierarchicalAllocatorProcess::generateOffers`.
    fn trigger(&mut self, trigger: AllocationTrigger, config: &SimConfig, effects: &mut Effects) {
        if self.expected_agents.is_some() {
            if trigger == AllocationTrigger::Interval {
                set_next_tick(config, effects);
            }
            return;
        }
        let is_queued = self.pending_run.is_some();
        let pending = self.pending_run.get_or_insert_with(|| PendingRun {
            asked_at: effects.arrived,
            ..PendingRun::default()
        });
        match trigger {
            AllocationTrigger::AgentAdded(agent) => pending.new_agents.push(agent),
            AllocationTrigger::Interval => {
                pending.covers_all_agents = true;
                pending.is_periodic = true;
            }
            AllocationTrigger::FrameworkAdded(_)
            | AllocationTrigger::Revived(_)
            | AllocationTrigger::ScheduleChanged
            | AllocationTrigger::RoleChanged => pending.covers_all_agents = true,
        }
        if !config.master.merge_triggered_runs {
            self.run(trigger, config, effects);
        } else if !is_queued {
            effects.send(Message::Allocator(ToAllocator::Run(trigger)));
        }
    }

    /// Makes the pending run, which `trigger` was the first to ask for.
    ///
    /// Follows `HierarchicalAllocatorProcess::_generateOffers`.
    fn run(&mut self, trigger: AllocationTrigger, config: &SimConfig, effects: &mut Effects) {
        let Some(pending) = self.pending_run.take() else {
            return;
        };
        let new_agents = distinct(pending.new_agents);
        let only = if pending.covers_all_agents {
            None
        } else {
            Some(new_agents.as_slice())
        };
        // A filter that has run out while this run waited is ended by a message that is behind it.
        // See `HierarchicalAllocatorProcess::expire` in `hierarchical.cpp` at 1.11.0. When the
        // allocator keeps up, that is a race of microseconds, which the costs cannot decide.
        let is_behind = effects.now - pending.asked_at > config.allocator.allocation_interval;
        let filters_as_of = if config.allocator.filter_lasts_an_interval && is_behind {
            pending.asked_at
        } else {
            effects.now
        };
        let grants = self.allocate(only, filters_as_of, effects);
        self.runs += 1;

        let agents = only.map_or(self.agent_count, <[AgentId]>::len);
        let costs = &config.costs;
        effects.spend(costs.allocation_run + costs.allocation_per_agent * agents as u64);
        let cause = if pending.is_periodic {
            AllocationTrigger::Interval
        } else {
            trigger
        };
        effects.report(Fact::AllocationRan {
            cause,
            agents,
            grants: grants.len(),
            covers_all_agents: pending.covers_all_agents,
        });
        if !grants.is_empty() {
            effects.send(Message::Master(ToMaster::Allocated {
                grants,
                removals_seen: self.removals_seen,
            }));
        }
        if pending.is_periodic {
            let counts = self
                .core
                .count_filters(config.frameworks.len(), effects.now);
            effects.report(Fact::FiltersCounted(&counts));
            if counts.iter().sum::<u64>() >= TooMany::Filters.limit() as u64 {
                effects.stop_run(TooMany::Filters);
            }
            // The wait starts when the run ends, so the period is a little over the interval.
            set_next_tick(config, effects);
        }
    }

    /// Runs the allocator, and reports its decisions as facts if an observer wants them.
    fn allocate(
        &mut self,
        only: Option<&[AgentId]>,
        now: Time,
        effects: &mut Effects,
    ) -> Vec<Grant> {
        let Some(interest) = effects.decision_interest() else {
            return self.core.allocate(only, now, None);
        };
        let sink = DecisionSink {
            interest,
            trace: &mut |decision: Decision<'_>| effects.report(Fact::Decided(decision)),
        };
        self.core.allocate(only, now, Some(sink))
    }
}

pub(super) fn set_next_tick(config: &SimConfig, effects: &mut Effects) {
    let tick = Timer::Allocator(AllocatorTimer::Tick);
    effects.set_timer(config.allocator.allocation_interval, tick);
}
