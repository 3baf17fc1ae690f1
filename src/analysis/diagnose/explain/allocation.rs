//! An allocation, replayed with a witness.

use crate::analysis::{Cursor, Timeline};
use crate::engine::Moment;
use crate::protocol::{
    Decision, Fact, Grant, Interest, Observer, SkipReason, SorterEntry, WithholdReason,
};
use crate::units::{AgentId, FrameworkId, IdMap, RoleId, Time};

#[derive(Clone, Debug, Default)]
pub struct Allocation {
    pub at: Time,
    pub line: Vec<SorterEntry>,
    /// In the order in which they were visited.
    pub agents: Vec<(AgentId, Vec<Step>)>,
}

/// One decision about an agent.
#[derive(Clone, Debug)]
pub enum Step {
    Full(Vec<Grant>),
    Withheld(RoleId, WithholdReason),
    Chopped(RoleId, WithholdReason),
    Passed(FrameworkId, SkipReason),
    Granted {
        grant: Grant,
        towards_guarantee: bool,
        lines: Option<[Vec<SorterEntry>; 2]>,
    },
}

struct Witness {
    interest: Interest,
    current: Allocation,
    positions: IdMap<AgentId, usize>,
    only_full: bool,
    last: Option<Allocation>,
}

impl Observer for Witness {
    fn interest(&self) -> Option<Interest> {
        Some(self.interest)
    }

    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        let (agent, step) = match *fact {
            Fact::AllocationRan { is_full, .. } if is_full || !self.only_full => {
                return self.last = Some(std::mem::take(&mut self.current));
            }
            Fact::Decided(Decision::Began(line)) => {
                self.positions.clear();
                return self.current = Allocation {
                    at: now,
                    line: line.to_vec(),
                    agents: Vec::new(),
                };
            }
            Fact::Decided(Decision::Full { agent, holdings }) => {
                (agent, Step::Full(holdings.to_vec()))
            }
            Fact::Decided(Decision::Withheld {
                why: WithholdReason::NoGuaranteeToMeet,
                ..
            }) => return,
            Fact::Decided(Decision::Withheld { agent, role, why }) => {
                (agent, Step::Withheld(role, why))
            }
            Fact::Decided(Decision::Chopped { agent, role, why }) => {
                (agent, Step::Chopped(role, why))
            }
            Fact::Decided(Decision::Passed {
                agent,
                framework,
                why,
            }) => (agent, Step::Passed(framework, why)),
            Fact::Decided(Decision::Granted {
                grant,
                towards_guarantee,
                lines,
            }) => (
                grant.agent,
                Step::Granted {
                    grant: grant.clone(),
                    towards_guarantee,
                    lines: lines.map(|lines| lines.map(<[_]>::to_vec)),
                },
            ),
            _ => return,
        };
        let position = *self
            .positions
            .get_or_insert_with(agent, || self.current.agents.len());
        match self.current.agents.get_mut(position) {
            Some((_, steps)) => steps.push(step),
            None => self.current.agents.push((agent, vec![step])),
        }
    }
}

impl Allocation {
    /// The last that went over every agent.
    pub fn last_full(cursor: &Cursor, timeline: &Timeline) -> Option<Self> {
        Self::replay(
            cursor.ledger.last_full_allocation()?,
            true,
            None,
            cursor,
            timeline,
        )
    }

    /// Share tables are kept only for the agent that is `opened`.
    pub fn last(cursor: &Cursor, timeline: &Timeline, opened: Option<AgentId>) -> Option<Self> {
        Self::replay(
            cursor.ledger.last_allocation()?,
            false,
            opened,
            cursor,
            timeline,
        )
    }

    fn replay(
        at: Time,
        only_full: bool,
        opened: Option<AgentId>,
        cursor: &Cursor,
        timeline: &Timeline,
    ) -> Option<Self> {
        let mut witness = Witness {
            interest: Interest { opened },
            current: Self::default(),
            positions: IdMap::default(),
            only_full,
            last: None,
        };
        timeline.simulation_at(Moment::before(at)).run_to(
            Moment::after(at).min(cursor.simulation.position()),
            u64::MAX,
            &mut witness,
        );
        witness.last
    }
}
