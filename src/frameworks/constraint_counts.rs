use crate::model::Constraint;
use crate::model::{AgentSpec, Member};
use std::collections::BTreeMap;

/// For each constraint of an app or a job, how many of its tasks stand on each value of the field.
#[derive(Clone, Debug, Default)]
pub struct ConstraintCounts(Vec<BTreeMap<String, u64>>);

impl ConstraintCounts {
    pub fn admits(&self, constraints: &[Constraint], agent: &Member<AgentSpec>) -> bool {
        let none = BTreeMap::new();
        let holds = |(index, constraint): (usize, &Constraint)| {
            constraint.holds(
                agent.field(&constraint.field).as_deref(),
                self.0.get(index).unwrap_or(&none),
            )
        };
        constraints.iter().enumerate().all(holds)
    }

    pub fn add(&mut self, constraints: &[Constraint], agent: &Member<AgentSpec>) {
        self.0.resize_with(constraints.len(), BTreeMap::new);
        for (counts, constraint) in self.0.iter_mut().zip(constraints) {
            if let Some(value) = agent.field(&constraint.field) {
                *counts.entry(value.into()).or_default() += 1;
            }
        }
    }

    pub fn remove(&mut self, constraints: &[Constraint], agent: &Member<AgentSpec>) {
        for (counts, constraint) in self.0.iter_mut().zip(constraints) {
            if let Some(value) = agent.field(&constraint.field)
                && let Some(count) = counts.get_mut(&*value)
            {
                *count -= 1;
                if *count == 0 {
                    counts.remove(&*value);
                }
            }
        }
    }
}

/// Whether the constraints allow this agent while no task has been placed.
pub fn admits_first_task(constraints: &[Constraint], agent: &crate::protocol::AgentInfo) -> bool {
    constraints.iter().all(|constraint| {
        constraint.holds(agent.field(&constraint.field).as_deref(), &BTreeMap::new())
    })
}
