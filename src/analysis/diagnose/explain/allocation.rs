//! One allocation run, replayed so as to hear each of its decisions.

use std::mem;

use crate::analysis::{Cursor, Timeline};
use crate::engine::Moment;
use crate::protocol::{
    Decision, DecisionInterest, Fact, Grant, Observer, SkipReason, SorterEntry, WithholdReason,
};
use crate::units::{AgentId, FrameworkId, IdMap, RoleId, Time};

/// The decisions of one run of the allocator.
#[derive(Clone, Debug, Default)]
pub struct Allocation {
    pub at: Time,
    /// The order of the frameworks as the run began.
    pub sort_order: Vec<SorterEntry>,
    /// Each agent with the decisions about it, in the order in which the agents were visited.
    pub agents: Vec<(AgentId, Vec<AgentDecision>)>,
}

/// One [`Decision`] about an agent, in a form that can be kept.
#[derive(Clone, Debug)]
pub enum AgentDecision {
    /// Too little was free to be worth an offer. These holdings had the rest.
    Full(Vec<Grant>),
    /// No framework of the role was offered anything.
    Withheld(RoleId, WithholdReason),
    /// What the role could be offered was cut down.
    Chopped(RoleId, WithholdReason),
    /// The framework was passed over.
    Passed(FrameworkId, SkipReason),
    Granted {
        grant: Grant,
        /// Whether it was made in the first stage, which serves quota guarantees.
        towards_guarantee: bool,
        /// The order of the frameworks before and after it, if this is the `detailed_agent`.
        sort_orders: Option<[Vec<SorterEntry>; 2]>,
    },
}

impl Allocation {
    /// The last run before the cursor that went over every agent.
    pub fn last_full(cursor: &Cursor, timeline: &Timeline) -> Option<Self> {
        let at = cursor.ledger.last_full_allocation()?;
        let recorder = DecisionRecorder {
            skips_partial_runs: true,
            ..DecisionRecorder::default()
        };
        recorder.replay(at, cursor, timeline)
    }

    /// The last run before the cursor. Only the grants on `detailed_agent` keep sort orders.
    pub fn last(
        cursor: &Cursor,
        timeline: &Timeline,
        detailed_agent: Option<AgentId>,
    ) -> Option<Self> {
        let at = cursor.ledger.last_allocation()?;
        let recorder = DecisionRecorder {
            interest: DecisionInterest { detailed_agent },
            ..DecisionRecorder::default()
        };
        recorder.replay(at, cursor, timeline)
    }
}

/// An observer that collects the decisions of each run, and keeps the last.
#[derive(Default)]
struct DecisionRecorder {
    interest: DecisionInterest,
    /// Whether to ignore a run that covers only some new agents.
    skips_partial_runs: bool,
    current: Allocation,
    /// Each agent's position in the `agents` of the current run.
    positions: IdMap<AgentId, usize>,
    last: Option<Allocation>,
}

impl DecisionRecorder {
    /// Replays the events at time `at`, but none that comes after the cursor.
    fn replay(mut self, at: Time, cursor: &Cursor, timeline: &Timeline) -> Option<Allocation> {
        let end = Moment::after(at).min(cursor.simulation.position());
        let mut simulation = timeline.simulation_at(Moment::before(at));
        simulation.run_until(end, &mut self);
        self.last
    }

    fn record(&mut self, decision: Decision<'_>, now: Time) {
        match decision {
            Decision::Began(sort_order) => {
                self.positions.clear();
                self.current = Allocation {
                    at: now,
                    sort_order: sort_order.to_vec(),
                    agents: Vec::new(),
                };
            }
            Decision::AgentFull { agent, holdings } => {
                self.add(agent, AgentDecision::Full(holdings.to_vec()))
            }
            Decision::Withheld { agent, role, why } => {
                // A role that the first stage passes over has its turn in the second.
                if why != WithholdReason::NoGuaranteeToMeet {
                    self.add(agent, AgentDecision::Withheld(role, why));
                }
            }
            Decision::Chopped { agent, role, why } => {
                self.add(agent, AgentDecision::Chopped(role, why))
            }
            Decision::Skipped {
                agent,
                framework,
                why,
            } => self.add(agent, AgentDecision::Passed(framework, why)),
            Decision::Granted {
                grant,
                towards_guarantee,
                sort_orders,
            } => {
                let granted = AgentDecision::Granted {
                    grant: grant.clone(),
                    towards_guarantee,
                    sort_orders: sort_orders
                        .map(|[before, after]| [before.to_vec(), after.to_vec()]),
                };
                self.add(grant.agent, granted);
            }
        }
    }

    fn add(&mut self, agent: AgentId, decision: AgentDecision) {
        let agents = &mut self.current.agents;
        let position = *self.positions.get_or_insert_with(agent, || agents.len());
        match agents.get_mut(position) {
            Some((_, decisions)) => decisions.push(decision),
            None => agents.push((agent, vec![decision])),
        }
    }
}

impl Observer for DecisionRecorder {
    fn decision_interest(&self) -> Option<DecisionInterest> {
        Some(self.interest)
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        match *fact {
            Fact::Decided(decision) => self.record(decision, now),
            Fact::AllocationRan {
                covers_all_agents, ..
            } if covers_all_agents || !self.skips_partial_runs => {
                self.last = Some(mem::take(&mut self.current));
            }
            _ => {}
        }
    }
}
