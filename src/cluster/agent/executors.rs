//! An agent's executors: launched, registered, idle and ended.
//!
//! A task without an `ExecutorInfo` gets a *command executor*, which runs that task alone and ends
//! with it. A *shared executor* has resources of its own, runs any number of one framework's tasks,
//! and stays for an idle timeout after the last of them.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{AgentContext, MasterLink};
use crate::protocol::{
    Actor, AgentTimer, ExecutorEndReason, ExecutorState, Fact, Grant, Reason, TaskInfo, TaskState,
    ToMaster,
};
use crate::units::{Duration, ExecutorId, FrameworkId, TaskId};

/// An executor that has been launched and has not ended.
#[derive(Clone, Debug)]
pub struct Executor {
    pub state: ExecutorState,
    /// The tasks that it has been given and that have not ended. Most executors have one.
    pub live_tasks: SmallVec<[TaskId; 1]>,
    /// How many tasks the master has sent it, which tells one spell of idleness from the next.
    pub tasks_given: u64,
    /// It is `None` for a command executor, and boxed to keep those small.
    pub shared: Option<Box<SharedExecutor>>,
}

/// What only a shared executor has.
#[derive(Clone, Debug)]
pub struct SharedExecutor {
    /// What it uses besides the resources of its tasks.
    pub booking: Grant,
    pub idle_timeout: Duration,
}

/// How an executor fails to start.
#[derive(Clone, Copy)]
pub enum StartFailure {
    /// It exited before it had registered.
    Exited,
    /// It hung, or was too slow for `--executor_registration_timeout`.
    TimedOut,
}

impl Executor {
    /// Whether it has no task, and has been given none since its count stood at `tasks_given`.
    pub fn has_been_idle_since(&self, tasks_given: u64) -> bool {
        self.live_tasks.is_empty() && self.tasks_given == tasks_given
    }

    /// How long it stays once it has no task, or `None` if it then ends at once.
    fn idle_timeout(&self) -> Option<Duration> {
        if self.state == ExecutorState::Terminating {
            return None;
        }
        self.shared.as_ref().map(|shared| shared.idle_timeout)
    }
}

impl AgentContext<'_, '_> {
    /// Records the executor for a task as registering, with no task yet. Follows
    /// `Framework::addExecutor`.
    pub(super) fn add_executor(&mut self, task: &TaskInfo) {
        let id = task.executor_id();
        debug_assert!(
            !self.agent.executors.contains_key(&id),
            "{id:?} is added twice"
        );
        let mut shape = Rc::clone(&task.shape);
        let mut shared = None;
        if let Some(info) = &task.executor {
            Rc::make_mut(&mut shape).resources = info.resources.clone();
            shared = Some(Box::new(SharedExecutor {
                booking: task.executor_booking(info),
                idle_timeout: info.idle_timeout,
            }));
        }
        self.effects.report(Fact::ExecutorStarted {
            executor: id,
            agent: self.agent.id,
            shape: &shape,
            is_shared: shared.is_some(),
        });
        let executor = Executor {
            state: ExecutorState::Registering,
            live_tasks: SmallVec::new(),
            tasks_given: 0,
            shared,
        };
        self.agent.executors.insert(id, executor);
    }

    /// Launches the executor for a task. Follows `Slave::launchExecutor`.
    ///
    /// How long it takes to start, and whether it exits or hangs instead, are drawn now. The draws
    /// depend on the scheduler and the task's number, and not on the agent.
    pub(super) fn launch_executor(&mut self, task: &TaskInfo) {
        self.add_executor(task);
        let executor = task.executor_id();
        let scheduler = task.id.framework.scheduler;
        let agent_spec = &self.config.agent(self.agent.id).spec;
        let agent_faults = agent_spec.executor_faults;
        let framework_faults = self.config.framework(scheduler).spec.executor_faults;
        let failure_rate =
            framework_faults.executor_failure_rate + agent_faults.executor_failure_rate;
        let failure_or_hang_rate =
            failure_rate + framework_faults.executor_hang_rate + agent_faults.executor_hang_rate;

        let scheduler_rng = self
            .config
            .rng(Actor::Scheduler(scheduler), "executor start");
        let mut rng = scheduler_rng.for_item(task.id.number);
        let start_time = self.config.costs.executor_start.draw(&mut rng);
        let draw = rng.fraction();

        let timeout = agent_spec.executor_registration_timeout;
        let exits = draw < failure_rate;
        let hangs = !exits && draw < failure_or_hang_rate;
        if hangs || start_time > timeout {
            let timer = AgentTimer::ExecutorFailed {
                executor,
                timed_out: true,
            };
            self.set_timer(timeout, timer);
        } else if exits {
            let timer = AgentTimer::ExecutorFailed {
                executor,
                timed_out: false,
            };
            self.set_timer(start_time, timer);
        } else {
            self.set_timer(start_time, AgentTimer::ExecutorRegistered(executor));
        }
    }

    /// Starts the tasks that have waited for an executor. Follows `Slave::registerExecutor`.
    pub(super) fn register_executor(&mut self, id: ExecutorId) {
        self.set_executor_state(id, ExecutorState::Running);
        let waiting_tasks = self.agent.executors[&id].live_tasks.clone();
        for &task in &waiting_tasks {
            self.start_task(task);
        }
        self.report_executor_load(id);
        // Every task of a shared executor may have been killed while it started.
        if waiting_tasks.is_empty() {
            let timeout = self.agent.executors[&id].idle_timeout();
            self.set_idle_timer(id, timeout.expect("a command executor ends with its task"));
        }
    }

    /// Fails the tasks that have waited for an executor that will never register. Follows
    /// `Slave::executorTerminated` and `Slave::registerExecutorTimeout`.
    pub(super) fn executor_failed(&mut self, id: ExecutorId, failure: StartFailure) {
        let (reason, cause) = match failure {
            StartFailure::Exited => (Reason::ExecutorTerminated, ExecutorEndReason::FailedAtStart),
            StartFailure::TimedOut => (
                Reason::ExecutorRegistrationTimeout,
                ExecutorEndReason::NeverRegistered,
            ),
        };
        for task in self.agent.executors[&id].live_tasks.clone() {
            self.end_task(task, TaskState::Failed, Some(reason), cause);
        }
        self.end_executor(id, cause);
    }

    /// Kills a framework's tasks in good order, and sends no update for them. Each of its executors
    /// ends with its last task. Follows `Slave::shutdownFramework`.
    pub(super) fn shut_down_framework(&mut self, framework: FrameworkId) {
        let cause = ExecutorEndReason::FrameworkShutDown;
        for task in self.orphan_tasks(|owner| owner == framework) {
            self.kill_task(task, cause);
        }
        for id in self.agent.executors.ids(|id| id.framework == framework) {
            self.set_executor_state(id, ExecutorState::Terminating);
            self.report_executor_load(id);
            self.idle_or_end_if_empty(id, cause);
        }
    }

    /// Ends every executor at once. This follows `Slave::shutdown`, and an executor's own
    /// `ExecutorProcess::_recoveryTimeout`, except that the agent carries on afterwards.
    pub(super) fn destroy_all_executors(&mut self, cause: ExecutorEndReason) {
        self.destroy_executors(|_| true, cause);
    }

    /// Ends the executors of some frameworks at once. Their tasks and updates die with them.
    pub(super) fn destroy_executors(
        &mut self,
        is_affected: impl Fn(FrameworkId) -> bool,
        cause: ExecutorEndReason,
    ) {
        for task in self.orphan_tasks(&is_affected) {
            self.end_task(task, TaskState::Lost, Some(Reason::AgentRestarted), cause);
        }
        for id in self.agent.executors.ids(|id| is_affected(id.framework)) {
            self.end_executor(id, cause);
        }
    }

    /// Drops the updates of some frameworks, and stops their tasks from making more. Returns those
    /// tasks.
    fn orphan_tasks(&mut self, is_affected: impl Fn(FrameworkId) -> bool) -> Vec<TaskId> {
        for id in self
            .agent
            .update_streams
            .ids(|id| is_affected(id.framework))
        {
            self.agent.update_streams.remove(&id);
        }
        let orphans = self.agent.tasks.ids(|id| is_affected(id.framework));
        for &id in &orphans {
            self.agent.live_task_mut(id).is_orphan = true;
        }
        orphans
    }

    /// Reports how many tasks an executor has. A worker process is busy only when its scheduler
    /// says so, so nothing is reported for one.
    pub(super) fn report_executor_load(&mut self, id: ExecutorId) {
        let first_task = self.agent.tasks.get(&id.first_task());
        let is_worker = first_task.is_some_and(|task| task.info.shape.connects_after.is_some());
        if !is_worker {
            self.effects.report(Fact::ExecutorLoad {
                executor: id,
                load: self.agent.executors[&id].live_tasks.len() as u64,
            });
        }
    }

    /// If an executor has no task left, starts its idle timer, or ends it for `cause` if it is not
    /// one that stays.
    pub(super) fn idle_or_end_if_empty(&mut self, id: ExecutorId, cause: ExecutorEndReason) {
        let executor = &self.agent.executors[&id];
        if !executor.live_tasks.is_empty() {
            return;
        }
        match executor.idle_timeout() {
            Some(timeout) => self.set_idle_timer(id, timeout),
            None => self.end_executor(id, cause),
        }
    }

    fn set_idle_timer(&mut self, id: ExecutorId, timeout: Duration) {
        let timer = AgentTimer::ExecutorIdle {
            executor: id,
            tasks_given: self.agent.executors[&id].tasks_given,
        };
        self.set_timer(timeout, timer);
    }

    /// Moves an executor to `state` and reports that, unless it is there already or has ended.
    pub(super) fn set_executor_state(&mut self, id: ExecutorId, state: ExecutorState) {
        if let Some(executor) = self.agent.executors.get_mut(&id)
            && executor.state != state
        {
            executor.state = state;
            self.effects.report(Fact::ExecutorChanged {
                executor: id,
                state,
            });
        }
    }

    /// Removes an executor, unless it has ended already with its last task. Follows
    /// `Slave::executorTerminated` and `Slave::removeExecutor`.
    ///
    /// The master is told only of a shared executor, since it has booked nothing to any other.
    pub(super) fn end_executor(&mut self, id: ExecutorId, cause: ExecutorEndReason) {
        let Some(executor) = self.agent.executors.remove(&id) else {
            return;
        };
        debug_assert!(
            executor.live_tasks.is_empty(),
            "{id:?} ends before its tasks"
        );
        self.effects.report(Fact::ExecutorEnded {
            executor: id,
            why: cause,
        });
        self.effects.report(Fact::ExecutorChanged {
            executor: id,
            state: ExecutorState::Terminated,
        });
        if executor.shared.is_some() && self.agent.link != MasterLink::NoMaster {
            self.send_to_master(ToMaster::ExecutorExited(id));
        }
    }
}
