//! A value over the columns of a window, stored only where it changes.

use serde::{Deserialize, Serialize};

/// A step function of the column. Each step lasts until the next one starts.
///
/// The steps must be added in order of column.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Steps<T> {
    steps: Vec<Step<T>>,
}

/// A value, and the column from which it holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step<T> {
    pub column: u32,
    pub value: T,
}

/// A value that holds from the start of column `from` to the start of column `to`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch<T> {
    pub from: u32,
    pub to: u32,
    pub value: T,
}

impl<T: Copy + PartialEq> Steps<T> {
    /// Returns a function with one step.
    pub fn starting_with(column: u32, value: T) -> Self {
        Self {
            steps: vec![Step { column, value }],
        }
    }

    /// Adds a step, unless the value is already the latest.
    pub fn record(&mut self, column: u32, value: T) {
        if self.last_value() != Some(value) {
            self.push(column, value);
        }
    }

    /// Adds a step, even if the value is already the latest.
    pub fn push(&mut self, column: u32, value: T) {
        self.steps.push(Step { column, value });
    }

    /// Removes the last step if it passes `test`, and returns it.
    pub fn pop_if(&mut self, test: impl FnOnce(Step<T>) -> bool) -> Option<Step<T>> {
        self.steps.pop_if(|last| test(*last))
    }

    /// Returns the steps, in order.
    pub fn as_slice(&self) -> &[Step<T>] {
        &self.steps
    }

    /// Returns the value of each step, in order.
    pub fn values(&self) -> impl Iterator<Item = T> {
        self.steps.iter().map(|step| step.value)
    }

    /// Returns the value of the last step.
    pub fn last_value(&self) -> Option<T> {
        self.steps.last().map(|step| step.value)
    }

    /// Returns the value in `column`, or `None` if that is before the first step.
    pub fn at(&self, column: u32) -> Option<T> {
        let started = self.steps.partition_point(|step| step.column <= column);
        self.steps[..started].last().map(|step| step.value)
    }

    /// Returns each step with both of its ends. The last one lasts until column `end`.
    pub fn stretches(&self, end: u32) -> impl Iterator<Item = Stretch<T>> {
        self.steps.iter().enumerate().map(move |(index, step)| {
            let next = self.steps.get(index + 1);
            Stretch {
                from: step.column,
                to: next.map_or(end, |next| next.column),
                value: step.value,
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Steps;

    #[test]
    fn a_value_holds_until_it_changes() {
        let mut steps = Steps::starting_with(2, 'a');
        steps.record(3, 'a');
        steps.record(5, 'b');

        assert_eq!(steps.at(1), None);
        assert_eq!(steps.at(4), Some('a'));
        assert_eq!(steps.at(5), Some('b'));
        let columns: Vec<_> = steps.stretches(9).map(|part| part.from..part.to).collect();
        assert_eq!(columns, [2..5, 5..9]);
    }
}
