//! Work that a scheduler hands straight to its own worker processes, past Mesos:
//! builds to Jenkins's build agents, Spark's tasks to its executors.

use super::jobs::{JobQueue, WorkItem};
use super::{SchedulerContext, Timers};
use crate::units::{IdMap, TaskId, Time};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub struct SlotPool {
    pub queue: JobQueue,
    workers: IdMap<TaskId, Worker>,
    /// Those with a free slot that are not being stopped, least loaded first.
    open: BTreeSet<(u64, TaskId)>,
    /// By the nanosecond since which they have been.
    idle: BTreeSet<(u64, TaskId)>,
    in_service: u64,
}

#[derive(Clone, Debug)]
pub struct Worker {
    slots: u64,
    /// By the token of the timer that ends each.
    running: IdMap<u64, WorkItem>,
    idle_since: Time,
    stopping: bool,
}

impl Worker {
    pub fn idle_since(&self) -> Option<Time> {
        (self.running.is_empty() && !self.stopping).then_some(self.idle_since)
    }

    fn free_slots(&self) -> u64 {
        if self.stopping {
            0
        } else {
            self.slots - self.running.len() as u64
        }
    }
}

impl SlotPool {
    pub fn workers(&self) -> &IdMap<TaskId, Worker> {
        &self.workers
    }

    pub fn free_slots(&self) -> u64 {
        self.workers
            .unordered()
            .map(|(_, worker)| worker.free_slots())
            .sum()
    }

    /// How many are not being stopped.
    pub fn in_service(&self) -> u64 {
        self.in_service
    }

    pub fn longest_idle_since(&self) -> Option<Time> {
        self.idle.first().map(|&(nanos, _)| Time::from_nanos(nanos))
    }

    pub fn connect(&mut self, task: TaskId, slots: u64, now: Time) {
        self.workers.get_or_insert_with(task, || Worker {
            slots,
            running: IdMap::default(),
            idle_since: now,
            stopping: true,
        });
        self.change(task, |worker| worker.stopping = false);
    }

    /// It takes no more work.
    pub fn stop(&mut self, task: TaskId) {
        self.change(task, |worker| worker.stopping = true);
    }

    /// What it was running goes back into the queue.
    pub fn disconnect<Purpose>(&mut self, task: TaskId, timers: &mut Timers<Purpose>, now: Time) {
        self.stop(task);
        for (token, piece) in self
            .workers
            .remove(&task)
            .iter()
            .flat_map(|worker| worker.running.iter())
        {
            timers.take(*token);
            self.queue.retry(piece.clone(), now);
        }
    }

    /// Starts waiting work, oldest job first, each piece on the least loaded worker.
    pub fn dispatch<Purpose>(
        &mut self,
        ends: fn(TaskId) -> Purpose,
        timers: &mut Timers<Purpose>,
        cx: &mut SchedulerContext,
    ) {
        while let (Some(&(load, task)), Some((job, _))) =
            (self.open.first(), self.queue.runnable_from(0))
        {
            if self.queue.running() >= crate::protocol::MAX_TASKS as u64 {
                return cx.effects.too_many = Some("pieces of work running");
            }
            let piece = self.queue.start(job);
            cx.work_started(&piece.label, piece.queued);
            cx.load_changed(task, load as usize + 1);
            let token = timers.set(piece.run_for, ends(task), cx);
            self.change(task, |worker| worker.running.insert(token, piece));
        }
    }

    /// The timer of a piece has fired.
    pub fn finish(&mut self, task: TaskId, token: u64, cx: &mut SchedulerContext) {
        let now = cx.now();
        let ended = self.change(task, |worker| {
            worker.idle_since = now;
            Some((worker.running.remove(&token)?, worker.running.len()))
        });
        if let Some((piece, load)) = ended.flatten() {
            cx.work_finished(&piece.label);
            cx.load_changed(task, load);
            self.queue.end(&piece, now);
        }
    }

    fn change<T>(&mut self, task: TaskId, change: impl FnOnce(&mut Worker) -> T) -> Option<T> {
        let worker = self.workers.get_mut(&task)?;
        self.open.remove(&(worker.running.len() as u64, task));
        self.idle.remove(&(worker.idle_since.nanos(), task));
        self.in_service -= u64::from(!worker.stopping);
        let result = change(worker);
        self.in_service += u64::from(!worker.stopping);
        self.idle
            .extend(worker.idle_since().map(|since| (since.nanos(), task)));
        if worker.free_slots() > 0 {
            self.open.insert((worker.running.len() as u64, task));
        }
        Some(result)
    }
}
