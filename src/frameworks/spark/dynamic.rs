//! Dynamic allocation: how many executors to ask for, and how many idle ones to let go. This
//! follows Spark's `ExecutorAllocationManager`.

use crate::frameworks::common::slots::SlotPool;
use crate::model::DynamicAllocation;
use crate::units::{Duration, Time};

/// The real manager looks at the load this often.
const TICK: Duration = Duration::from_millis(100);

/// Keeps a target number of executors, which rises in doubling steps while tasks are pending.
///
/// The driver calls [`observe`](Self::observe) after every change of the load, and then asks
/// [`next_tick`](Self::next_tick) when to call [`tick`](Self::tick). Ticks at which the real
/// manager would do nothing are not simulated.
#[derive(Clone, Debug)]
pub struct AllocationManager {
    spec: DynamicAllocation,
    /// Ticks fall at multiples of [`TICK`] from this time.
    started: Time,
    target: u64,
    /// How many executors the next raise adds. Spark calls this `numExecutorsToAdd`.
    step: u64,
    /// When to raise the target, while tasks are pending. Spark calls this `addTime`.
    raise_at: Option<Time>,
    /// The opening target stands until a stage is submitted or an idle timer runs out.
    is_initializing: bool,
}

/// What the task scheduler tells the manager.
#[derive(Clone, Copy)]
pub struct Load {
    pending_tasks: u64,
    running_tasks: u64,
    /// How many executors are registered and are not being killed.
    executors: u64,
    /// Since when the executor that has been idle longest has been idle.
    longest_idle_since: Option<Time>,
}

impl Load {
    pub fn from_pool(pool: &SlotPool) -> Self {
        Self {
            pending_tasks: pool.queue.waiting(),
            running_tasks: pool.queue.running(),
            executors: pool.in_service(),
            longest_idle_since: pool.longest_idle_since(),
        }
    }

    fn tasks(self) -> u64 {
        self.pending_tasks + self.running_tasks
    }
}

impl AllocationManager {
    pub fn new(spec: DynamicAllocation, now: Time) -> Self {
        Self {
            target: spec.initial,
            spec,
            started: now,
            step: 1,
            raise_at: None,
            is_initializing: true,
        }
    }

    pub fn target(&self) -> u64 {
        self.target
    }

    /// Starts or stops the backlog timer. Follows `onSchedulerBacklogged` and
    /// `onSchedulerQueueEmpty`.
    pub fn observe(&mut self, load: Load, now: Time) {
        if load.tasks() > 0 {
            self.is_initializing = false;
        }
        if load.pending_tasks == 0 {
            self.raise_at = None;
            self.step = 1;
        } else if self.raise_at.is_none() {
            self.raise_at = Some(now + self.spec.backlog_timeout);
        }
    }

    /// The first tick after `now` at which the manager would do something under this load.
    pub fn next_tick(&self, load: Load, now: Time) -> Option<Time> {
        let actions = [
            self.lower_at(load, now),
            self.raise_at,
            self.idle_expiry(load),
        ];
        let due = actions.into_iter().flatten().min()?;
        let first_when_due = (due - self.started).nanos().div_ceil(TICK.nanos());
        let first_after_now = (now - self.started).nanos() / TICK.nanos() + 1;
        Some(self.started + TICK * first_when_due.max(first_after_now))
    }

    /// A target that is higher than the load needs is lowered at once.
    fn lower_at(&self, load: Load, now: Time) -> Option<Time> {
        let is_too_high = self.max_needed(load).max(self.spec.min) < self.target;
        if is_too_high && !self.is_initializing {
            Some(now)
        } else {
            None
        }
    }

    /// When the first idle timer runs out, if the manager would act on that.
    fn idle_expiry(&self, load: Load) -> Option<Time> {
        let would_act = if self.is_initializing {
            !self.spec.keeps_initial_executors
        } else {
            self.removable(load) > 0
        };
        if !would_act {
            return None;
        }
        Some(load.longest_idle_since? + self.spec.idle_timeout)
    }

    /// Moves the target. Follows `updateAndSyncNumExecutorsTarget`.
    pub fn tick(&mut self, load: Load, now: Time) {
        if !self.spec.keeps_initial_executors
            && self.has_idled_too_long(load.longest_idle_since, now)
        {
            self.is_initializing = false;
        }
        if self.is_initializing {
            return;
        }
        let max_needed = self.max_needed(load);
        if max_needed < self.target {
            self.target = max_needed.max(self.spec.min);
            self.step = 1;
        } else if self.raise_at.is_some_and(|at| at <= now) {
            self.raise_target(load);
            self.raise_at = Some(now + self.spec.sustained_backlog_timeout);
        }
    }

    /// Adds a step to the target. The step doubles if all of it was added. Follows `addExecutors`.
    fn raise_target(&mut self, load: Load) {
        let stepped = self.target.max(load.executors) + self.step;
        let raised = stepped
            .min(self.max_needed(load))
            .clamp(self.spec.min, self.spec.max);
        if raised == self.target + self.step {
            self.step *= 2;
        } else {
            self.step = 1;
        }
        self.target = raised;
    }

    /// How many executors may be killed, if they have been idle for too long.
    pub fn removable(&self, load: Load) -> u64 {
        if self.is_initializing {
            return 0;
        }
        // The version whose kills lower the limit is also the one that does not check the target.
        let must_stay = if self.spec.idle_kills_lower_limit {
            self.spec.min
        } else {
            self.spec.min.max(self.target)
        };
        load.executors.saturating_sub(must_stay)
    }

    /// Whether an executor's idle timer has run out. `idle_since` is `None` for a busy one.
    pub fn has_idled_too_long(&self, idle_since: Option<Time>, now: Time) -> bool {
        idle_since.is_some_and(|since| now >= since + self.spec.idle_timeout)
    }

    /// Whether each kill of an idle executor also lowers the backend's limit, as in Spark 2.2.
    pub fn kills_lower_limit(&self) -> bool {
        self.spec.idle_kills_lower_limit
    }

    /// How many executors would run all the tasks at once. Follows `maxNumExecutorsNeeded`.
    fn max_needed(&self, load: Load) -> u64 {
        load.tasks().div_ceil(self.spec.slots)
    }
}

#[cfg(test)]
mod tests {
    use super::{AllocationManager, Load};
    use crate::model::DynamicAllocation;
    use crate::units::{Duration, Time};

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
            let load = Load {
                pending_tasks: 100,
                running_tasks: 0,
                executors: 0,
                longest_idle_since: None,
            };
            let mut now = Time::ZERO;
            let mut manager = AllocationManager::new(spec, now);
            manager.observe(load, now);
            for (seconds, limit) in (1..).zip(limits) {
                now = manager.next_tick(load, now).unwrap();
                manager.tick(load, now);
                assert_eq!(now, Time::ZERO + second * seconds);
                assert_eq!(manager.target(), limit);
            }
        }
    }
}
