//! `ExecutorAllocationManager`: how many executors to ask for, and which to let go.

use crate::model::DynamicAllocation;
use crate::units::{Duration, Time};

/// The manager looks at things this often.
const TICK: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub struct Manager {
    spec: DynamicAllocation,
    started: Time,
    pub target: u64,
    step: u64,
    /// When to ask for more, while tasks are pending.
    deadline: Option<Time>,
    /// The opening target stands until a stage is submitted or an idle timer runs out.
    initializing: bool,
}

/// What the rest of the driver tells the manager.
#[derive(Clone, Copy)]
pub struct Load {
    pub pending: u64,
    pub running: u64,
    /// Registered, and not being killed.
    pub executors: u64,
    /// Of the executor that has been idle longest.
    pub idle_since: Option<Time>,
}

impl Manager {
    pub fn new(spec: DynamicAllocation, now: Time) -> Self {
        Self {
            target: spec.initial,
            spec,
            started: now,
            step: 1,
            deadline: None,
            initializing: true,
        }
    }

    /// Called after anything that changes the load.
    pub fn observe(&mut self, load: Load, now: Time) {
        self.initializing &= load.pending + load.running == 0;
        if load.pending == 0 {
            (self.deadline, self.step) = (None, 1);
        } else if self.deadline.is_none() {
            self.deadline = Some(now + self.spec.backlog_timeout);
        }
    }

    /// The first tick after `now` at which the manager would do something. The rest are not simulated.
    pub fn next_tick(&self, load: Load, now: Time) -> Option<Time> {
        let lowers = !self.initializing && self.wanted(load).max(self.spec.min) < self.target;
        let may_act_on_idle = if self.initializing {
            !self.spec.keeps_initial_executors
        } else {
            self.spare(load) > 0
        };
        let expiry = load
            .idle_since
            .filter(|_| may_act_on_idle)
            .map(|since| since + self.spec.idle_timeout);
        let due = [lowers.then_some(now), self.deadline, expiry]
            .into_iter()
            .flatten()
            .min()?;
        let ticks = (due - self.started)
            .nanos()
            .div_ceil(TICK.nanos())
            .max((now - self.started).nanos() / TICK.nanos() + 1);
        Some(self.started + TICK * ticks)
    }

    /// Moves the target, and says how many of the executors that have been idle too long may go.
    pub fn tick(&mut self, load: Load, now: Time) -> u64 {
        let wanted = self.wanted(load);
        if self.initializing {
            self.initializing = self.spec.keeps_initial_executors
                || !load
                    .idle_since
                    .is_some_and(|since| self.has_expired(since, now));
        }
        if self.initializing {
            return 0;
        } else if wanted < self.target {
            (self.target, self.step) = (wanted.max(self.spec.min), 1);
        } else if self.deadline.is_some_and(|deadline| deadline <= now) {
            let raised = (self.target.max(load.executors) + self.step)
                .min(wanted)
                .clamp(self.spec.min, self.spec.max);
            self.step = if raised == self.target + self.step {
                self.step * 2
            } else {
                1
            };
            self.target = raised;
            self.deadline = Some(now + self.spec.sustained_backlog_timeout);
        }
        self.spare(load)
    }

    pub fn has_expired(&self, idle_since: Time, now: Time) -> bool {
        now >= idle_since + self.spec.idle_timeout
    }

    pub fn kills_lower_limit(&self) -> bool {
        self.spec.idle_kills_lower_limit
    }

    fn wanted(&self, load: Load) -> u64 {
        (load.pending + load.running).div_ceil(self.spec.slots)
    }

    fn spare(&self, load: Load) -> u64 {
        load.executors
            .saturating_sub(if self.spec.idle_kills_lower_limit {
                self.spec.min
            } else {
                self.spec.min.max(self.target)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are those of Spark's own manager, given 100 tasks and executors of 4 cores.
    #[test]
    fn requests_double_each_second_up_to_the_need_or_the_maximum() {
        let second = Duration::from_secs(1);
        for (max, limits) in [(u64::MAX, [1, 3, 7, 15, 25]), (10, [1, 3, 7, 10, 10])] {
            let spec = DynamicAllocation {
                min: 0,
                max,
                initial: 0,
                slots: 4,
                backlog_timeout: second,
                sustained_backlog_timeout: second,
                idle_timeout: second * 60,
                idle_kills_lower_limit: false,
                keeps_initial_executors: false,
            };
            let (mut manager, mut now) = (Manager::new(spec, Time::ZERO), Time::ZERO);
            let load = Load {
                pending: 100,
                running: 0,
                executors: 0,
                idle_since: None,
            };
            manager.observe(load, now);
            for (seconds, limit) in (1..).zip(limits) {
                now = manager.next_tick(load, now).unwrap();
                manager.tick(load, now);
                assert_eq!(
                    (now, manager.target),
                    (Time::ZERO + second * seconds, limit)
                );
            }
        }
    }
}
