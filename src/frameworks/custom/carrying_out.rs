//! Opens a [`Turn`] for a script or a player, and carries out what it has decided.

use std::collections::BTreeSet;
use std::mem;

use super::executors::SharedExecutors;
use super::pool::OfferPool;
use super::turn::{Answer, Decided, Interest, Turn};
use super::{Custom, Timer};
use crate::frameworks::common::queued_task::QueuedTask;
use crate::frameworks::context::SchedulerContext;
use crate::protocol::{DeclineReason, KillReason, MAX_TASKS, TaskInfo, TooMany};
use crate::units::{AgentId, IdMap, WorkloadIndex};

/// The reasons for leaving an offer unused are looked for among this many of the oldest jobs.
const JOBS_LOOKED_AT: usize = 200;

impl Custom {
    /// Lends the queue to a new turn. It must come back through [`Self::carry_out`] or
    /// [`Self::abandon`].
    pub(super) fn open_turn(&mut self, cx: &SchedulerContext<Timer>) -> Turn {
        self.forget_exited_executors(cx.now());
        let offers = self.held_offers.iter();
        // Holding an offer is of use only if the agent's later ones are added to it.
        let pools = OfferPool::of_offers(offers, self.is_holding || self.hand.is_playing);
        let mut pool_by_offer = IdMap::default();
        for (position, pool) in pools.iter().enumerate() {
            for &offer in &pool.offers {
                pool_by_offer.insert(offer, position);
            }
        }
        let no_executors = SharedExecutors::new(self.spec.executor_idle_timeout);
        Turn {
            now: cx.now(),
            catalog: cx.catalog().clone(),
            spec: self.spec.clone(),
            data: self.data.clone(),
            queue: mem::take(&mut self.queue),
            placed: mem::take(&mut self.placed),
            executors: mem::replace(&mut self.executors, no_executors),
            pools,
            pool_by_offer,
            decided: Decided::default(),
        }
    }

    /// Ends a turn and does none of what it has decided.
    pub(super) fn abandon(&mut self, mut turn: Turn) {
        for (task, placement) in &turn.decided.launches {
            let placed = turn.placed.entry(task.work.name.clone()).or_default();
            placed.remove(
                &task.work.constraints,
                &turn.pools[placement.pool].agent_info,
            );
        }
        self.queue = turn.queue;
        self.placed = turn.placed;
        self.executors = turn.executors;
    }

    /// Ends a turn and does what it has decided. An offer that it has not touched stays in hand.
    pub(super) fn carry_out(&mut self, mut turn: Turn, cx: &mut SchedulerContext<Timer>) {
        self.explain_unused_offers(&mut turn);
        let Turn {
            queue,
            placed,
            executors,
            pools,
            decided,
            ..
        } = turn;
        self.queue = queue;
        self.placed = placed;
        self.executors = executors;

        let mut tasks_by_pool = vec![Vec::new(); pools.len()];
        for (queued, placement) in decided.launches {
            let position = placement.pool;
            let offer = pools[position].offers[0];
            let task = self.start_task(queued.key.job, &queued.work, offer, placement, cx);
            tasks_by_pool[position].push(task);
        }
        for (position, tasks) in tasks_by_pool.into_iter().enumerate() {
            self.answer(
                &pools[position],
                tasks,
                decided.answers.get(&position).copied(),
                cx,
            );
        }
        self.is_holding = !self.held_offers.is_empty();
        if !decided.kills.is_empty() {
            for (id, task) in self.tasks.iter() {
                if decided.kills.contains(&self.queue.task_of(&task.item).key) {
                    cx.kill(id, task.agent, KillReason::Script);
                }
            }
        }
        if let Some(interest) = decided.interest {
            self.declare(interest, cx);
        }
        if self.tasks.len() >= MAX_TASKS {
            cx.stop_run(TooMany::LiveTasks);
        }
    }

    /// Turns offers off or on, because a script or a player says so.
    pub(super) fn declare(&mut self, interest: Interest, cx: &mut SchedulerContext<Timer>) {
        self.is_told_to_suppress = interest == Interest::Suppress;
        self.passed_over.clear();
        match interest {
            _ if !self.is_subscribed => {}
            Interest::Suppress => cx.suppress(),
            Interest::Revive => cx.revive(),
        }
    }

    fn answer(
        &mut self,
        pool: &OfferPool,
        tasks: Vec<TaskInfo>,
        answer: Option<Answer>,
        cx: &mut SchedulerContext<Timer>,
    ) {
        let refuse = match answer {
            Some(Answer::Decline(refuse)) => refuse,
            Some(Answer::Hold) if tasks.is_empty() => {
                return cx.report_unused_offer(pool.why_unused);
            }
            None if tasks.is_empty() => return,
            Some(Answer::Hold) | None => None,
        };
        for &offer in &pool.offers {
            self.forget_offer(offer, cx);
        }
        if tasks.is_empty() {
            let refuse = refuse.unwrap_or(self.spec.decline_refuse);
            for &offer in &pool.offers {
                cx.decline(offer, Some(refuse), pool.why_unused);
            }
        } else {
            let refuse = refuse.unwrap_or(self.spec.accept_refuse);
            cx.accept(&pool.offers, tasks, Some(refuse));
        }
    }

    /// A script gives no reasons, so this works out which waiting work each answered offer would
    /// have suited. The account of why work waits reads the result.
    fn explain_unused_offers(&mut self, turn: &mut Turn) {
        if turn.decided.answers.is_empty() && turn.decided.launches.is_empty() {
            return;
        }
        let next_tasks = next_task_of_each_workload(turn);
        for position in 0..turn.pools.len() {
            let agent = turn.pools[position].agent;
            let is_given_back = turn.is_declined(position) || turn.pools[position].tasks > 0;
            self.forget_passing_over(agent);
            let mut why_unused = None;
            for task in &next_tasks {
                let why = turn.why_unused(task, position);
                if why == DeclineReason::PassedOver && is_given_back {
                    self.passed_over.insert((agent, task.job.workload.index));
                }
                if why == DeclineReason::PassedOver || why_unused.is_none() {
                    why_unused = Some(why);
                }
            }
            turn.pools[position].why_unused = why_unused.unwrap_or(DeclineReason::NothingToRun);
        }
    }

    fn forget_passing_over(&mut self, agent: AgentId) {
        let first = (agent, WorkloadIndex::at(0));
        while let Some(&entry) = self
            .passed_over
            .range(first..)
            .next()
            .filter(|(of, _)| *of == agent)
        {
            self.passed_over.remove(&entry);
        }
    }
}

fn next_task_of_each_workload(turn: &Turn) -> Vec<QueuedTask> {
    let mut seen = BTreeSet::new();
    let jobs = turn.queue.runnable().take(JOBS_LOOKED_AT);
    let next_tasks =
        jobs.filter_map(|(_, job)| job.waiting_tasks().find(|task| !turn.has_launched(task)));
    next_tasks
        .filter(|task| seen.insert(task.job.workload.index))
        .collect()
}
