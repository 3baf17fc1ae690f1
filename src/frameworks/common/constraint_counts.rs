//! The state that placement constraints need: where the earlier tasks have gone.

use std::collections::BTreeMap;

use crate::model::Constraint;
use crate::protocol::AgentInfo;

/// For each constraint of an app or a job, how many of its tasks are on agents with each value of
/// the constraint's field. Every call must pass the same list of constraints.
#[derive(Clone, Debug, Default)]
pub struct ConstraintCounts {
    /// These are in the order of the constraints. A value with no tasks has no entry.
    by_constraint: Vec<BTreeMap<String, u64>>,
}

impl ConstraintCounts {
    /// Whether every constraint allows one more task on this agent.
    pub fn admits(&self, constraints: &[Constraint], agent: &AgentInfo) -> bool {
        self.first_failed(constraints, agent).is_none()
    }

    /// The position of the first constraint that does not allow one more task on this agent.
    pub fn first_failed(&self, constraints: &[Constraint], agent: &AgentInfo) -> Option<usize> {
        if constraints.is_empty() {
            return None;
        }
        let nothing_placed = BTreeMap::new();
        (0..constraints.len()).find(|&position| {
            let constraint = &constraints[position];
            let counts = self.by_value(position).unwrap_or(&nothing_placed);
            !constraint.holds(agent.field(&constraint.field).as_deref(), counts)
        })
    }

    /// The counts of the constraint at this position, unless no task has ever been placed.
    pub fn by_value(&self, position: usize) -> Option<&BTreeMap<String, u64>> {
        self.by_constraint.get(position)
    }

    /// Counts a task that has been placed on this agent.
    pub fn add(&mut self, constraints: &[Constraint], agent: &AgentInfo) {
        self.by_constraint
            .resize_with(constraints.len(), BTreeMap::new);
        for (counts, constraint) in self.by_constraint.iter_mut().zip(constraints) {
            if let Some(value) = agent.field(&constraint.field) {
                *counts.entry(value.into()).or_default() += 1;
            }
        }
    }

    /// Stops counting a task that has ended on this agent.
    pub fn remove(&mut self, constraints: &[Constraint], agent: &AgentInfo) {
        for (counts, constraint) in self.by_constraint.iter_mut().zip(constraints) {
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
pub fn admits_first_task(constraints: &[Constraint], agent: &AgentInfo) -> bool {
    ConstraintCounts::default().admits(constraints, agent)
}
