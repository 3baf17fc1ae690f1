//! A Spark driver in coarse-grained mode.
//!
//! Each Mesos task is one executor. An executor registers straight with the Spark driver, which
//! hands it Spark's own tasks past Mesos. So the driver keeps two ledgers of executors:
//!
//! - The [`Backend`] counts one from its launch until a terminal status update. It answers offers.
//! - The task scheduler, here a [`SlotPool`], counts one from its registration until it
//!   disconnects. It runs the jobs.
//!
//! Nothing brings the two into line. If a terminal update is lost, the backend counts the executor
//! for ever, and launches none in its place.
//!
//! With dynamic allocation, an [`AllocationManager`] watches the second ledger, sets the limit of
//! the first, and has idle executors killed. This file joins the three. The backend stands apart so
//! that recordings of the real one can be replayed against it.

mod backend;
mod dynamic;
mod next_executor;
mod profile;
#[cfg(test)]
mod tests;

pub use backend::{Backend, BackendOffer, NewExecutor, OfferResponse, Spreading, UpdateOutcome};

use std::rc::Rc;

use super::JobQueue;
use super::common::constraint_counts::admits_first_task;
use super::common::slots::SlotPool;
use super::context::SchedulerContext;
use super::matcher::Matcher;
use super::scheduler::{InspectorRow, Scheduler, SchedulerEvent, SchedulerStatus};
use super::timers::TimerId;
use crate::model::{SparkSpec, Work};
use crate::protocol::{AgentInfo, KillReason, Offer, StatusUpdate, TaskInfo, TaskShape};
use crate::units::{AgentId, Duration, ResourceRequest, TaskId, Time, WorkloadIndex};
use dynamic::{AllocationManager, Load};
use next_executor::NextExecutor;

/// The state of a Spark driver.
#[derive(Clone, Debug)]
struct Spark {
    spec: Rc<SparkSpec>,
    backend: Backend,
    /// The queue of jobs, and the executors that have registered.
    executors: SlotPool,
    /// This is set when the driver starts, if dynamic allocation is on.
    manager: Option<AllocationManager>,
    next_tick: Option<PlannedTick>,
    /// When the wait for preferred hosts began: at the manager's latest request, or at the first
    /// batch of offers that found room under the limit.
    locality_wait_began: Option<Time>,
    /// This is kept here so that [`Scheduler::status`] can lend it out.
    smallest_executor: ResourceRequest,
    has_last_job: bool,
}

/// When the allocation manager next wakes.
#[derive(Clone, Copy, Debug)]
struct PlannedTick {
    at: Time,
    timer: TimerId,
}

#[derive(Clone, Debug)]
enum Timer {
    /// One of Spark's own tasks ends, on the executor in this Mesos task.
    TaskEnds(TaskId),
    ManagerTick,
    /// The agent's failures are forgotten, unless it has had another since it had `failures`.
    FailuresExpire {
        agent: AgentId,
        failures: u64,
    },
}

impl Scheduler for Spark {
    type Timer = Timer;

    /// Follows the callbacks of `MesosCoarseGrainedSchedulerBackend`.
    fn on_event(&mut self, event: SchedulerEvent, cx: &mut SchedulerContext<Timer>) {
        match event {
            SchedulerEvent::Started => self.start(cx),
            SchedulerEvent::TaskAdopted { task, .. } => self.backend.adopt(task.agent),
            SchedulerEvent::Offers(offers) => self.resource_offers(&offers, cx),
            SchedulerEvent::StatusUpdate(update) => self.status_update(update, cx),
            SchedulerEvent::WorkerConnected(task) => self.executor_registered(task, cx),
            SchedulerEvent::WorkerGone(task) => self.remove_executor(task, cx),
            SchedulerEvent::JobSubmitted { job, is_last } => {
                self.has_last_job = is_last;
                self.executors.queue.push(job, cx);
                self.load_changed(cx);
            }
            SchedulerEvent::NoMoreJobs => {
                self.has_last_job = true;
                self.load_changed(cx);
            }
            // It stores no state, never suppresses, holds no offers and has no services.
            SchedulerEvent::Restarted
            | SchedulerEvent::Subscribed
            | SchedulerEvent::Disconnected
            | SchedulerEvent::OfferRescinded(_)
            | SchedulerEvent::Reconciling
            | SchedulerEvent::ProbeAnswered { .. }
            | SchedulerEvent::Deploy { .. }
            | SchedulerEvent::Scale { .. } => {}
        }
    }

    fn on_timer(&mut self, id: TimerId, timer: Timer, cx: &mut SchedulerContext<Timer>) {
        match timer {
            Timer::TaskEnds(executor) => self.executors.finish(executor, id, cx),
            Timer::ManagerTick => self.manager_tick(cx),
            Timer::FailuresExpire { agent, failures } => {
                if self.backend.failures_on(agent) == failures {
                    self.backend.forget_failures(agent);
                }
            }
        }
        self.load_changed(cx);
    }

    fn status(&self) -> SchedulerStatus<'_> {
        let wanted = self.backend.room();
        SchedulerStatus {
            waiting: self.executors.queue.waiting(),
            wanted,
            barred_agents: self.backend.barred_agents(),
            next_need: if wanted > 0 {
                Some(&self.smallest_executor)
            } else {
                None
            },
        }
    }

    fn matcher(&self, _workload: WorkloadIndex, now: Time) -> Option<Box<dyn Matcher + '_>> {
        Some(Box::new(NextExecutor {
            driver: self,
            awaiting_locality: self.work_awaiting_locality(now),
        }))
    }

    fn jobs(&self) -> Option<&JobQueue> {
        Some(&self.executors.queue)
    }

    fn inspect(&self) -> Vec<InspectorRow> {
        let mut rows = vec![
            InspectorRow::new("Executors it counts", self.backend.executor_count()),
            InspectorRow::new("Executors registered", self.executors.workers().len()),
            InspectorRow::new("Cores it counts", self.backend.cores_acquired()),
            InspectorRow::new("Spark tasks running", self.executors.queue.running()),
        ];
        if self.backend.executor_limit < Backend::NO_LIMIT {
            rows.push(InspectorRow::new(
                "Executor limit",
                self.backend.executor_limit,
            ));
        }
        let barred = self.backend.barred_agents();
        if barred > 0 {
            rows.push(InspectorRow::new("Agents barred", barred));
        }
        rows
    }
}

/// Offers, and the lives of executors.
impl Spark {
    fn new(spec: Rc<SparkSpec>) -> Self {
        Self {
            backend: Backend::new(spec.clone()),
            smallest_executor: spec.smallest_executor(),
            spec,
            executors: SlotPool::default(),
            manager: None,
            next_tick: None,
            locality_wait_began: None,
            has_last_job: false,
        }
    }

    fn start(&mut self, cx: &mut SchedulerContext<Timer>) {
        if let Some(dynamic) = &self.spec.dynamic {
            if self.spec.limit_starts_at_zero || dynamic.initial > 0 {
                self.backend.executor_limit = dynamic.initial;
            }
            self.manager = Some(AllocationManager::new(dynamic.clone(), cx.now()));
        }
        cx.subscribe();
    }

    /// Has the backend answer the batch, and turns its answers into calls.
    fn resource_offers(&mut self, offers: &[Offer], cx: &mut SchedulerContext<Timer>) {
        self.time_locality_wait(cx.now());
        let awaiting = self.work_awaiting_locality(cx.now());
        let spreading = spreading_for(&awaiting);
        let batch = offers.iter().map(|offer| BackendOffer {
            agent: offer.agent,
            attributes: &offer.agent_info.attributes,
            resources: offer.resources.clone(),
            satisfies_locality: satisfies_locality(&awaiting, &offer.agent_info),
        });
        let responses = self.backend.resource_offers(batch.collect(), spreading);

        let label: Rc<str> = "executor".into();
        for (offer, response) in offers.iter().zip(responses) {
            match response {
                OfferResponse::Launch(executors) => {
                    let tasks = executors
                        .into_iter()
                        .map(|executor| self.executor_task(offer, executor, &label));
                    cx.accept(&[offer.id], tasks.collect(), None);
                }
                OfferResponse::Decline { refuse, reason } => cx.decline(offer.id, refuse, reason),
            }
        }
    }

    fn executor_task(&self, offer: &Offer, executor: NewExecutor, label: &Rc<str>) -> TaskInfo {
        let mut shape = TaskShape::from_offer(offer, label.clone(), executor.resources);
        shape.connects_after = Some(self.spec.executor_boot);
        TaskInfo::from_offer(offer, executor.task_number, Rc::new(shape))
    }

    /// Starts the wait for preferred hosts if there is room under the limit, and else clears it.
    fn time_locality_wait(&mut self, now: Time) {
        if self.backend.is_at_limit() {
            self.locality_wait_began = None;
        } else {
            self.locality_wait_began.get_or_insert(now);
        }
    }

    /// The waiting work whose preferred hosts the backend is still holding out for.
    fn work_awaiting_locality(&self, now: Time) -> Vec<Rc<Work>> {
        let Some(wait) = self.spec.locality_wait else {
            return Vec::new();
        };
        let began = self.locality_wait_began.unwrap_or(now);
        if self.backend.is_at_limit() || now > began + wait {
            return Vec::new();
        }
        self.executors
            .queue
            .runnable()
            .map(|(_, job)| job.work().clone())
            .filter(|work| !work.prefer.is_empty())
            .collect()
    }

    /// Revives after every update that ends an executor, as
    /// `MesosCoarseGrainedSchedulerBackend.statusUpdate` does.
    fn status_update(&mut self, update: StatusUpdate, cx: &mut SchedulerContext<Timer>) {
        let agent = update.agent;
        let outcome = self
            .backend
            .status_update(update.task.number, agent, update.state);
        if outcome == UpdateOutcome::Ignored {
            return;
        }
        let expiry = self.spec.agent_failure_expiry;
        if outcome == UpdateOutcome::Failed && expiry != Duration::FOREVER {
            let failures = self.backend.failures_on(agent);
            cx.set_timer(expiry, Timer::FailuresExpire { agent, failures });
        }
        cx.revive();
        self.remove_executor(update.task, cx);
    }

    fn executor_registered(&mut self, task: TaskId, cx: &mut SchedulerContext<Timer>) {
        if let Some(executor) = self.backend.executor(task.number) {
            let slots = (executor.cores + self.spec.extra_cores) / self.spec.task_cpus;
            self.executors.connect(task, slots, cx.now());
            self.load_changed(cx);
        }
    }

    /// Takes the executor out of the task scheduler's ledger. The backend may still count it.
    fn remove_executor(&mut self, task: TaskId, cx: &mut SchedulerContext<Timer>) {
        self.executors.disconnect(task, cx);
        self.load_changed(cx);
    }

    /// Starts the Spark tasks that have a slot. Then the driver either exits, because its last job
    /// is done, or plans the allocation manager's next tick.
    fn load_changed(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.executors.dispatch(Timer::TaskEnds, cx);
        let is_done = self.has_last_job && self.executors.queue.is_empty();
        if self.spec.leave_when_done && is_done {
            cx.exit();
        } else {
            self.plan_manager_tick(cx);
        }
    }
}

/// Dynamic allocation.
impl Spark {
    /// Tells the manager of the load, and wakes it sooner than planned if it has to act sooner.
    fn plan_manager_tick(&mut self, cx: &mut SchedulerContext<Timer>) {
        let Some(manager) = &mut self.manager else {
            return;
        };
        let now = cx.now();
        let load = Load::from_pool(&self.executors);
        manager.observe(load, now);
        let Some(at) = manager.next_tick(load, now) else {
            return;
        };
        if let Some(planned) = self.next_tick {
            if planned.at <= at {
                return;
            }
            cx.cancel_timer(planned.timer);
        }
        let timer = cx.set_timer(at - now, Timer::ManagerTick);
        self.next_tick = Some(PlannedTick { at, timer });
    }

    /// Passes the manager's new target to the backend, and kills the idle executors that it can
    /// spare. Follows `ExecutorAllocationManager.schedule` and `removeExecutors`.
    fn manager_tick(&mut self, cx: &mut SchedulerContext<Timer>) {
        let Some(manager) = &mut self.manager else {
            return;
        };
        self.next_tick = None;
        let now = cx.now();
        let load = Load::from_pool(&self.executors);
        let old_target = manager.target();
        manager.tick(load, now);
        if manager.target() != old_target {
            self.backend.executor_limit = manager.target();
            self.locality_wait_began = Some(now);
        }

        let expired: Vec<TaskId> = self
            .executors
            .workers()
            .matching(|_, executor| manager.has_idled_too_long(executor.idle_since(), now))
            .map(|(task, _)| *task)
            .take(manager.removable(load) as usize)
            .collect();
        for task in expired {
            self.executors.stop(task);
            if manager.kills_lower_limit() {
                self.backend.executor_limit = self.backend.executor_limit.saturating_sub(1);
            }
            if let Some(executor) = self.backend.executor(task.number) {
                cx.kill(task, executor.agent, KillReason::DynamicAllocation);
            }
        }
    }
}

fn spreading_for(awaiting_locality: &[Rc<Work>]) -> Spreading {
    if awaiting_locality.is_empty() {
        Spreading::AnyNumberPerHost
    } else {
        Spreading::OnePerHost
    }
}

/// Whether no work is holding out for its preferred hosts, or this agent is one of them. Follows
/// `MesosCoarseGrainedSchedulerBackend.satisfiesLocality`.
fn satisfies_locality(awaiting: &[Rc<Work>], agent: &AgentInfo) -> bool {
    awaiting.is_empty()
        || awaiting
            .iter()
            .any(|work| admits_first_task(&work.prefer, agent))
}
