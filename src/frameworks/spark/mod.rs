//! A Spark driver in coarse-grained mode. It keeps two ledgers of executors: the backend's, from
//! launch to terminal update, and the task scheduler's, from registration to disconnection.

mod backend;
mod dynamic;
mod profile;

pub use backend::{Answer, Backend, Candidate};

use super::constraint_counts::ConstraintCounts;
use super::slots::SlotPool;
use super::{Job, Request, Scheduler, SchedulerContext, Timers, belief};
use crate::model::{SparkSpec, Work};
use crate::protocol::{Call, KillReason, Offer, StatusUpdate, TaskInfo};
use crate::units::{AgentId, Duration, ResourceRequest, TaskId, Time};
use dynamic::{Load, Manager};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Spark {
    spec: Rc<SparkSpec>,
    backend: Backend,
    executors: SlotPool,
    manager: Option<Manager>,
    /// When the manager next wakes, and the token of that timer.
    next_tick: Option<(Time, u64)>,
    /// When the wait for preferred hosts began, once a batch has been seen with room under the limit.
    locality_since: Option<Time>,
    smallest_executor: ResourceRequest,
    has_last_job: bool,
    timers: Timers<Timer>,
}

#[derive(Clone, Debug)]
enum Timer {
    TaskEnds(TaskId),
    ManagerTick,
    /// Stale unless the agent still has exactly this many failures.
    FailuresExpire(AgentId, u64),
}

impl Spark {
    pub fn new(spec: Rc<SparkSpec>) -> Self {
        Self {
            backend: Backend::new(spec.clone()),
            smallest_executor: spec.smallest_executor(),
            spec,
            executors: SlotPool::default(),
            manager: None,
            next_tick: None,
            locality_since: None,
            has_last_job: false,
            timers: Timers::default(),
        }
    }

    fn load(&self) -> Load {
        Load {
            pending: self.executors.queue.waiting(),
            running: self.executors.queue.running(),
            executors: self.executors.in_service(),
            idle_since: self.executors.longest_idle_since(),
        }
    }

    /// Starts what can be started, and sets the manager's alarm.
    fn settle(&mut self, cx: &mut SchedulerContext) {
        self.executors
            .dispatch(Timer::TaskEnds, &mut self.timers, cx);
        if self.spec.leave_when_done && self.has_last_job && self.executors.queue.is_empty() {
            return cx.request(Request::Leave);
        }
        let Some(load) = self.manager.is_some().then(|| self.load()) else {
            return;
        };
        let Some(manager) = &mut self.manager else {
            return;
        };
        manager.observe(load, cx.now());
        if let Some(at) = manager
            .next_tick(load, cx.now())
            .filter(|at| self.next_tick.is_none_or(|(planned, _)| *at < planned))
        {
            self.next_tick
                .and_then(|(_, token)| self.timers.take(token));
            self.next_tick = Some((at, self.timers.set(at - cx.now(), Timer::ManagerTick, cx)));
        }
    }

    fn manager_tick(&mut self, cx: &mut SchedulerContext) {
        let (load, now) = (self.load(), cx.now());
        let Some(manager) = &mut self.manager else {
            return;
        };
        self.next_tick = None;
        let before = manager.target;
        let spare = manager.tick(load, now);
        if manager.target != before {
            self.backend.limit = manager.target;
            self.locality_since = Some(now);
        }
        let expired = self.executors.workers().matching(|_, worker| {
            worker
                .idle_since()
                .is_some_and(|since| manager.has_expired(since, now))
        });
        for task in expired
            .map(|(task, _)| *task)
            .take(spare as usize)
            .collect::<Vec<_>>()
        {
            self.executors.stop(task);
            if manager.kills_lower_limit() {
                self.backend.limit = self.backend.limit.saturating_sub(1);
            }
            if let Some(held) = self.backend.held().get(&task.number) {
                cx.kill(task, held.agent, KillReason::DynamicAllocation);
            }
        }
    }

    /// The work whose preferred hosts the backend is still holding out for.
    fn work_awaiting_locality(&mut self, now: Time) -> Vec<Rc<Work>> {
        let Some(wait) = self.spec.locality_wait else {
            return Vec::new();
        };
        if self.backend.is_at_limit() {
            self.locality_since = None;
        } else if now <= *self.locality_since.get_or_insert(now) + wait {
            return self
                .executors
                .queue
                .runnable()
                .map(|job| job.work().clone())
                .filter(|work| !work.prefer.is_empty())
                .collect();
        }
        Vec::new()
    }
}

impl Scheduler for Spark {
    fn start(&mut self, cx: &mut SchedulerContext) {
        if let Some(spec) = self.spec.dynamic.clone() {
            self.backend.limit = if self.spec.limit_starts_at_zero || spec.initial > 0 {
                spec.initial
            } else {
                self.backend.limit
            };
            self.manager = Some(Manager::new(spec, cx.now()));
        }
        cx.request(Request::Subscribe);
    }

    fn adopt(&mut self, task: &TaskInfo, _: &mut SchedulerContext) {
        self.backend
            .hold(task.agent, self.spec.executor_cores.unwrap_or(1), 0);
    }

    fn offers(&mut self, offers: Vec<Offer>, cx: &mut SchedulerContext) {
        let choosy = self.work_awaiting_locality(cx.now());
        let batch = offers.iter().map(|offer| {
            let agent = cx.config.agent(offer.agent);
            let is_local_enough = choosy.is_empty()
                || choosy
                    .iter()
                    .any(|work| ConstraintCounts::default().admits(&work.prefer, agent));
            Candidate {
                agent: offer.agent,
                attributes: &agent.spec.attributes,
                resources: offer.resources.clone(),
                is_local_enough,
            }
        });
        let label: Rc<str> = "executor".into();
        for (offer, answer) in offers
            .iter()
            .zip(self.backend.answer(batch.collect(), choosy.is_empty()))
        {
            match answer {
                Answer::Launch(executors) => {
                    let task = |(number, resources)| TaskInfo {
                        connects_after: Some(self.spec.executor_boot),
                        ..TaskInfo::on(offer, number, label.clone(), resources)
                    };
                    cx.accept(
                        vec![offer.id],
                        executors.into_iter().map(task).collect(),
                        None,
                    );
                }
                Answer::Decline(refuse, why) => cx.decline(offer.id, refuse, why),
            }
        }
    }

    fn status(&mut self, update: StatusUpdate, cx: &mut SchedulerContext) {
        let failures = self.backend.failures_on(update.agent);
        if self
            .backend
            .update(update.task.number, update.agent, update.state)
        {
            if self.backend.failures_on(update.agent) > failures
                && self.spec.agent_failure_expiry != Duration::FOREVER
            {
                self.timers.set(
                    self.spec.agent_failure_expiry,
                    Timer::FailuresExpire(update.agent, failures + 1),
                    cx,
                );
            }
            cx.call(Call::Revive);
            self.worker_gone(update.task, cx);
        }
    }

    fn submit(&mut self, job: Job, is_last: bool, cx: &mut SchedulerContext) {
        self.has_last_job = is_last;
        self.executors.queue.push(job, cx);
        self.settle(cx);
    }

    fn no_work_comes(&mut self, cx: &mut SchedulerContext) {
        self.has_last_job = true;
        self.settle(cx);
    }

    fn takes_workers_with_it(&self) -> bool {
        true
    }

    fn timer(&mut self, token: u64, cx: &mut SchedulerContext) {
        match self.timers.take(token) {
            Some(Timer::TaskEnds(executor)) => self.executors.finish(executor, token, cx),
            Some(Timer::ManagerTick) => self.manager_tick(cx),
            Some(Timer::FailuresExpire(agent, failures))
                if self.backend.failures_on(agent) == failures =>
            {
                self.backend.forget_failures(agent)
            }
            Some(Timer::FailuresExpire(..)) | None => {}
        }
        self.settle(cx);
    }

    fn is_cancelled(&self, token: u64) -> bool {
        self.timers.is_cancelled(token)
    }

    fn worker_connected(&mut self, task: TaskId, cx: &mut SchedulerContext) {
        if let Some(held) = self.backend.held().get(&task.number) {
            self.executors.connect(
                task,
                (held.cores + self.spec.extra_cores) / self.spec.task_cpus,
                cx.now(),
            );
            self.settle(cx);
        }
    }

    fn worker_gone(&mut self, task: TaskId, cx: &mut SchedulerContext) {
        self.executors.disconnect(task, &mut self.timers, cx.now());
        self.settle(cx);
    }

    fn waiting(&self) -> u64 {
        self.executors.queue.waiting()
    }

    fn barred_agents(&self) -> u64 {
        self.backend.barred_agents() as u64
    }

    fn wanted(&self) -> u64 {
        self.backend.room()
    }

    fn next_need(&self) -> Option<&ResourceRequest> {
        (self.backend.room() > 0).then_some(&self.smallest_executor)
    }

    fn beliefs(&self) -> Vec<(String, String)> {
        let mut beliefs = vec![
            belief("Executors it counts", self.backend.held().len()),
            belief("Executors registered", self.executors.workers().len()),
            belief("Cores it counts", self.backend.held_cores()),
            belief("Spark tasks running", self.executors.queue.running()),
        ];
        beliefs.extend(
            (self.backend.limit < u64::MAX).then(|| belief("Executor limit", self.backend.limit)),
        );
        beliefs.extend(
            Some(self.backend.barred_agents())
                .filter(|barred| *barred > 0)
                .map(|barred| belief("Agents barred", barred)),
        );
        beliefs
    }
}
