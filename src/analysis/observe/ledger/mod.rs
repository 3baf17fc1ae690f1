//! Running totals and what is alive now. Its size follows the cluster, not the length of the run.

mod listener;
mod tasks;

use crate::model::{EventAction, RoleSpec};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

pub use listener::{LedgerListener, LedgerObserver};
pub use tasks::{EndedExecutor, Executor, TaskRecord};

use crate::protocol::{Actor, DeclineReason, Fact, Offer, OfferFate, RoleChange};
use crate::scenario::Scenario;
use crate::units::{ExecutorId, IdMap, Quantities, ResourceRequest, SchedulerId, TaskId, Time};

#[derive(Clone, Debug)]
pub struct Ledger {
    pub scenario: Rc<Scenario>,
    /// How far it has been kept.
    pub now: Time,
    /// Rises with every fact that can change a level, mailboxes aside.
    pub revision: u64,
    pub frameworks: Vec<FrameworkTotals>,
    pub agents: Vec<AgentTotals>,
    pub executors: IdMap<ExecutorId, Executor>,
    /// Executors that have ended, and that their frameworks still count.
    pub ghosts: IdMap<ExecutorId, Executor>,
    /// Those that are alive, or are believed to be.
    pub tasks: IdMap<TaskId, TaskRecord>,
    /// By slot, for all but the agents.
    backlogs: Vec<Backlog>,
    /// Only those that are not empty.
    pub agent_backlogs: IdMap<Actor, Backlog>,
    pub total: Quantities,
    pub used: Quantities,
    pub offered: Quantities,
    pub ports: PortCounts,
    pub agents_active: u64,
    pub allocations: u64,
    pub messages_lost: u64,
    pub master_crashes: u64,
    pub last_offer: Option<Time>,
    /// When the allocator last went over every agent.
    pub last_allocation: Option<Time>,
    /// When it last ran at all, perhaps only for a new agent.
    pub last_run: Option<Time>,
    /// The last few executors to end, newest last.
    pub ended: VecDeque<EndedExecutor>,
    /// As the scenario's events have left them.
    pub roles: Vec<RoleSpec>,
}

/// What a scheduler made of the last batch of offers that it was given.
#[derive(Clone, Debug, Default)]
pub struct OfferResponse {
    pub at: Time,
    pub offers: usize,
    pub tasks: u64,
    /// One example of each kind of refusal, and how many there were.
    pub refusals: Vec<(DeclineReason, u64)>,
}

/// A driver's latest run of unanswered SUBSCRIBE calls.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attempts {
    pub first: Time,
    pub last: Time,
    pub count: u64,
    is_answered: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Backlog {
    pub depth: usize,
    /// When the message at its head arrived.
    pub oldest: Time,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PortCounts {
    pub total: u64,
    pub used: u64,
    pub offered: u64,
}

/// One framework, across all its registrations.
#[derive(Clone, Debug, Default)]
pub struct FrameworkTotals {
    pub subscribes: u64,
    pub offers: u64,
    pub accepted: u64,
    pub declined: u64,
    pub rescinded: u64,
    pub discarded: u64,
    pub outstanding: u64,
    /// How many of those were made at each time.
    pub outstanding_since: BTreeMap<Time, u64>,
    pub last_offer: Option<Time>,
    pub last_refusal: Option<DeclineReason>,
    /// When it last turned down an offer that had some, but not enough, of what it needs.
    pub last_small_piece: Option<Time>,
    pub answer: OfferResponse,
    pub attempts: Attempts,
    pub last_launch: Time,
    pub wanted: u64,
    pub is_down: bool,
    pub filters: u64,
    pub launched: u64,
    pub running: u64,
    pub finished: u64,
    pub failed: u64,
    pub killed: u64,
    pub lost: u64,
    pub believed: u64,
    pub ghosts: u64,
    pub strays: u64,
    pub executors: u64,
    pub updates_resent: u64,
    pub barred_agents: u64,
    pub work_finished: u64,
    pub waiting: u64,
    pub waiting_since: Time,
    pub next_need: Option<ResourceRequest>,
    pub used: Quantities,
    pub offered: Quantities,
}

#[derive(Clone, Debug, Default)]
pub struct AgentTotals {
    /// Whether the master counts its resources, and whether it offers them.
    pub is_registered: bool,
    pub is_active: bool,
    pub used: Quantities,
}

impl FrameworkTotals {
    pub fn oldest_offer(&self) -> Option<Time> {
        self.outstanding_since.keys().next().copied()
    }

    /// Since when it has had work waiting and no offer.
    pub fn unserved_since(&self) -> Time {
        self.waiting_since.max(self.last_offer.unwrap_or_default())
    }
}

impl Ledger {
    pub fn new(scenario: Rc<Scenario>) -> Self {
        Self {
            now: Time::ZERO,
            revision: 0,
            frameworks: vec![FrameworkTotals::default(); scenario.frameworks.len()],
            agents: vec![AgentTotals::default(); scenario.agents.len()],
            executors: IdMap::default(),
            ghosts: IdMap::default(),
            tasks: IdMap::default(),
            backlogs: scenario
                .actors()
                .take_while(|actor| actor.agent().is_none())
                .map(|_| Backlog::default())
                .collect(),
            agent_backlogs: IdMap::default(),
            total: Quantities::default(),
            used: Quantities::default(),
            offered: Quantities::default(),
            ports: PortCounts::default(),
            agents_active: 0,
            allocations: 0,
            messages_lost: 0,
            master_crashes: 0,
            last_offer: None,
            last_allocation: None,
            last_run: None,
            ended: VecDeque::new(),
            roles: scenario.roles.clone(),
            scenario,
        }
    }

    pub fn tally(&self, scheduler: SchedulerId) -> &FrameworkTotals {
        &self.frameworks[scheduler.index()]
    }

    pub fn backlog(&self, actor: Actor) -> Backlog {
        self.backlogs
            .get(self.scenario.slot(actor))
            .or_else(|| self.agent_backlogs.get(&actor))
            .copied()
            .unwrap_or_default()
    }

    /// The dominant share of what is in use, as the DRF paper counts it: offers are left out.
    pub fn share_in_use(&self, used: &Quantities) -> f64 {
        used.dominant_share(&self.total)
            .map_or(0.0, |(_, share)| share)
    }

    fn enter(&mut self, fact: &Fact<'_>) {
        match *fact {
            Fact::Backlog {
                actor,
                depth,
                oldest,
            } => {
                match self.backlogs.get_mut(self.scenario.slot(actor)) {
                    Some(backlog) => *backlog = Backlog { depth, oldest },
                    None if depth == 0 => _ = self.agent_backlogs.remove(&actor),
                    None => self.agent_backlogs.insert(actor, Backlog { depth, oldest }),
                }
                return;
            }
            Fact::MessageLost { .. } => self.messages_lost += 1,
            Fact::MasterCrashed => {
                self.master_crashes += 1;
                self.frameworks
                    .iter_mut()
                    .for_each(|tally| tally.filters = 0);
            }
            Fact::AllocationRan { is_full, .. } => {
                self.allocations += 1;
                self.last_allocation = is_full.then_some(self.now).or(self.last_allocation);
                self.last_run = Some(self.now);
            }
            Fact::Scripted { event, .. } => self.follow_role_change(event),
            Fact::DriverRegistered(framework) => {
                self.frameworks[framework.scheduler.index()]
                    .attempts
                    .is_answered = true
            }
            Fact::OffersConsidered { scheduler, count } => {
                self.frameworks[scheduler.index()].answer = OfferResponse {
                    at: self.now,
                    offers: count,
                    ..OfferResponse::default()
                };
            }
            Fact::FiltersCounted(counts) => self
                .frameworks
                .iter_mut()
                .zip(counts)
                .for_each(|(tally, count)| tally.filters = *count),
            Fact::AgentAdded { agent, .. } => {
                self.agents[agent.index()].is_registered = true;
                let resources = &self.scenario.agent(agent).spec.resources;
                self.total += &resources.quantities();
                self.ports.total += resources.port_count();
            }
            Fact::AgentActive(agent, is_active) => {
                let was_active =
                    std::mem::replace(&mut self.agents[agent.index()].is_active, is_active);
                self.agents_active =
                    self.agents_active + u64::from(is_active) - u64::from(was_active);
            }
            Fact::AgentRemoved { agent, .. } if self.agents[agent.index()].is_registered => {
                self.enter(&Fact::AgentActive(agent, false));
                self.agents[agent.index()].is_registered = false;
                let resources = &self.scenario.agent(agent).spec.resources;
                self.total -= &resources.quantities();
                self.ports.total -= resources.port_count();
            }
            Fact::SubscribeSent(scheduler) => {
                let FrameworkTotals {
                    subscribes,
                    attempts,
                    ..
                } = &mut self.frameworks[scheduler.index()];
                if attempts.is_answered || attempts.count == 0 {
                    *attempts = Attempts {
                        first: self.now,
                        ..Attempts::default()
                    };
                }
                (*subscribes, attempts.count, attempts.last) =
                    (*subscribes + 1, attempts.count + 1, self.now);
            }
            Fact::OffersSent { framework, offers } => self.offers_sent(framework.scheduler, offers),
            Fact::OfferEnded { offer, fate } => self.offer_ended(offer, fate),
            Fact::ResourcesUsed {
                framework,
                agent,
                resources,
                ..
            }
            | Fact::ResourcesFreed {
                framework,
                agent,
                resources,
                ..
            } => {
                let (amounts, is_used) = (
                    resources.quantities(),
                    matches!(fact, Fact::ResourcesUsed { .. }),
                );
                if is_used {
                    self.ports.used += resources.port_count()
                } else {
                    self.ports.used -= resources.port_count()
                }
                for sum in [
                    &mut self.frameworks[framework.scheduler.index()].used,
                    &mut self.agents[agent.index()].used,
                    &mut self.used,
                ] {
                    if is_used {
                        *sum += &amounts
                    } else {
                        *sum -= &amounts
                    }
                }
            }
            Fact::UpdateSent {
                update,
                again: true,
            } => self.frameworks[update.task.framework.scheduler.index()].updates_resent += 1,
            Fact::WorkFinished { scheduler, .. } => {
                self.frameworks[scheduler.index()].work_finished += 1
            }
            Fact::Demand {
                scheduler,
                waiting,
                next,
                wanted,
                barred_agents,
                is_down,
            } => {
                let tally = &mut self.frameworks[scheduler.index()];
                if tally.waiting == 0 {
                    tally.waiting_since = self.now;
                }
                (tally.waiting, tally.next_need, tally.barred_agents) =
                    (waiting, next.cloned(), barred_agents);
                (tally.wanted, tally.is_down) = (wanted, is_down);
            }
            Fact::Refused { scheduler, why } => {
                let FrameworkTotals {
                    last_refusal,
                    last_small_piece,
                    answer,
                    ..
                } = &mut self.frameworks[scheduler.index()];
                if matches!(why, DeclineReason::TooSmall(shortfall) if !shortfall.offered.is_zero())
                {
                    *last_small_piece = Some(self.now);
                }
                *last_refusal = Some(why);
                match answer.refusals.iter_mut().find(|(other, _)| {
                    std::mem::discriminant(other) == std::mem::discriminant(&why)
                }) {
                    Some((_, count)) => *count += 1,
                    None => answer.refusals.push((why, 1)),
                }
            }
            _ if self.enter_task_fact(fact) => {}
            _ => return,
        }
        self.revision += 1;
    }

    fn follow_role_change(&mut self, event: usize) {
        let EventAction::ChangeRole(role, change) = &self.scenario.events[event].action else {
            return;
        };
        let index = self
            .roles
            .iter()
            .position(|spec| spec.role == *role)
            .unwrap_or_else(|| {
                self.roles.push(RoleSpec {
                    role: *role,
                    weight: 1.0,
                    quota: Default::default(),
                });
                self.roles.len() - 1
            });
        match change {
            RoleChange::Weight(weight) => self.roles[index].weight = *weight,
            RoleChange::Quota(quota) => self.roles[index].quota = (**quota).clone(),
        }
    }

    fn offers_sent(&mut self, scheduler: SchedulerId, offers: &[Offer]) {
        let (tally, count) = (&mut self.frameworks[scheduler.index()], offers.len() as u64);
        (tally.offers, tally.outstanding) = (tally.offers + count, tally.outstanding + count);
        *tally.outstanding_since.entry(self.now).or_default() += count;
        (tally.last_offer, self.last_offer) = (Some(self.now), Some(self.now));
        for offer in offers {
            let amounts = offer.resources.quantities();
            tally.offered += &amounts;
            self.offered += &amounts;
            self.ports.offered += offer.resources.port_count();
        }
    }

    fn offer_ended(&mut self, offer: &Offer, fate: OfferFate) {
        let (tally, amounts) = (
            &mut self.frameworks[offer.framework.scheduler.index()],
            offer.resources.quantities(),
        );
        tally.outstanding -= 1;
        match tally.outstanding_since.get_mut(&offer.made) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = tally.outstanding_since.remove(&offer.made),
        }
        tally.offered -= &amounts;
        self.offered -= &amounts;
        self.ports.offered -= offer.resources.port_count();
        match fate {
            OfferFate::Accepted => tally.accepted += 1,
            OfferFate::Declined => tally.declined += 1,
            OfferFate::Rescinded => tally.rescinded += 1,
            OfferFate::Discarded => tally.discarded += 1,
        }
    }
}
