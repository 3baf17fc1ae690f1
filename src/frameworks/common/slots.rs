//! Work that a scheduler hands straight to its own worker processes, past Mesos: builds to
//! Jenkins's build agents, and Spark's tasks to its executors.

use std::collections::BTreeSet;

use super::jobs::{Ending, JobQueue, Start, WorkItem};
use crate::frameworks::context::SchedulerContext;
use crate::frameworks::timers::TimerId;
use crate::protocol::{MAX_TASKS, TooMany};
use crate::units::{IdMap, TaskId, Time};

/// A queue of jobs, and the connected workers whose slots run them.
///
/// A worker goes by the id of the Mesos task that it runs in. Workers are not actors: a running
/// item is a timer of the scheduler's. [`SlotPool::dispatch`] sets it, and the scheduler calls
/// [`SlotPool::finish`] when it fires.
///
/// `open`, `idle` and the two counts are derived from `workers`. They stay right because every
/// change to a worker goes through [`SlotPool::change_worker`].
#[derive(Clone, Debug, Default)]
pub struct SlotPool {
    pub queue: JobQueue,
    workers: IdMap<TaskId, Worker>,
    /// The workers that have a free slot, ranked by their load.
    open: BTreeSet<RankedWorker>,
    /// The idle workers, ranked by the nanosecond at which they became idle.
    idle: BTreeSet<RankedWorker>,
    /// How many workers are not being stopped.
    in_service: u64,
    /// How many free slots those have between them.
    free_slots: u64,
}

/// An entry in either ranking. They share a type, since each type of set adds to the download.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct RankedWorker {
    rank: u64,
    task: TaskId,
}

/// A worker process that is connected to its scheduler.
#[derive(Clone, Debug)]
pub struct Worker {
    slots: u64,
    /// The running items, by the timer that ends each.
    running: IdMap<TimerId, WorkItem>,
    /// When it connected or last finished an item.
    last_active: Time,
    is_stopping: bool,
}

impl Worker {
    /// Since when it has had nothing to do. A worker that is being stopped does not count as idle.
    pub fn idle_since(&self) -> Option<Time> {
        if self.running.is_empty() && !self.is_stopping {
            Some(self.last_active)
        } else {
            None
        }
    }

    fn load(&self) -> u64 {
        self.running.len() as u64
    }

    fn free_slots(&self) -> u64 {
        if self.is_stopping {
            0
        } else {
            self.slots - self.load()
        }
    }

    fn by_load(&self, task: TaskId) -> RankedWorker {
        RankedWorker {
            rank: self.load(),
            task,
        }
    }

    fn by_last_activity(&self, task: TaskId) -> RankedWorker {
        RankedWorker {
            rank: self.last_active.nanos(),
            task,
        }
    }
}

impl SlotPool {
    pub fn workers(&self) -> &IdMap<TaskId, Worker> {
        &self.workers
    }

    pub fn free_slots(&self) -> u64 {
        self.free_slots
    }

    /// How many workers are not being stopped.
    pub fn in_service(&self) -> u64 {
        self.in_service
    }

    /// Since when the worker that has been idle longest has been idle.
    pub fn longest_idle_since(&self) -> Option<Time> {
        self.idle
            .first()
            .map(|worker| Time::from_nanos(worker.rank))
    }

    /// Puts a worker into service. One that is known already keeps its slots and its work.
    pub fn connect(&mut self, task: TaskId, slots: u64, now: Time) {
        // A stopping worker is in no ranking and no count, so it can be inserted directly.
        self.workers.get_or_insert_with(task, || Worker {
            slots,
            running: IdMap::default(),
            last_active: now,
            is_stopping: true,
        });
        self.change_worker(task, |worker| worker.is_stopping = false);
    }

    /// Gives the worker no more work.
    pub fn stop(&mut self, task: TaskId) {
        self.change_worker(task, |worker| worker.is_stopping = true);
    }

    /// Forgets the worker, and puts what it was running back into the queue.
    pub fn disconnect<Timer>(&mut self, task: TaskId, cx: &mut SchedulerContext<Timer>) {
        self.stop(task);
        let Some(worker) = self.workers.remove(&task) else {
            return;
        };
        for (timer, item) in worker.running.iter() {
            cx.cancel_timer(*timer);
            self.queue.retry(item.clone(), cx);
        }
    }

    /// Starts waiting work, oldest job first, and each item on the least loaded worker.
    /// `end_timer` makes the timer that ends an item on the given worker.
    pub fn dispatch<Timer>(
        &mut self,
        end_timer: fn(TaskId) -> Timer,
        cx: &mut SchedulerContext<Timer>,
    ) {
        while let Some(&RankedWorker { rank: load, task }) = self.open.first() {
            let Some((job, _)) = self.queue.runnable().next() else {
                return;
            };
            if self.queue.running() >= MAX_TASKS as u64 {
                cx.stop_run(TooMany::RunningWork);
                return;
            }
            let item = self.queue.start(job, Start::Launched, cx);
            cx.report_worker_load(task, load + 1);
            let timer = cx.set_timer(item.run_for, end_timer(task));
            self.change_worker(task, |worker| worker.running.insert(timer, item));
        }
    }

    /// Ends the item whose timer has fired.
    pub fn finish<Timer>(
        &mut self,
        task: TaskId,
        timer: TimerId,
        cx: &mut SchedulerContext<Timer>,
    ) {
        let now = cx.now();
        let mut finished = None;
        let mut load = 0;
        self.change_worker(task, |worker| {
            worker.last_active = now;
            finished = worker.running.remove(&timer);
            load = worker.load();
        });
        if let Some(item) = finished {
            cx.report_worker_load(task, load);
            self.queue.end(&item, Ending::Finished, cx);
        }
    }

    /// Changes the worker if it is connected, and keeps the rankings and the counts in step.
    fn change_worker(&mut self, task: TaskId, change: impl FnOnce(&mut Worker)) {
        let Some(worker) = self.workers.get_mut(&task) else {
            return;
        };
        self.open.remove(&worker.by_load(task));
        self.idle.remove(&worker.by_last_activity(task));
        if !worker.is_stopping {
            self.in_service -= 1;
        }
        self.free_slots -= worker.free_slots();

        change(worker);

        self.free_slots += worker.free_slots();
        if !worker.is_stopping {
            self.in_service += 1;
        }
        if worker.idle_since().is_some() {
            self.idle.insert(worker.by_last_activity(task));
        }
        if worker.free_slots() > 0 {
            self.open.insert(worker.by_load(task));
        }
    }
}
