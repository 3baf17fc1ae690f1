//! An agent's tasks: received, started, killed and ended.

use super::{Agent, AgentContext};
use crate::protocol::{
    AgentTimer, ExecutorEndReason, ExecutorState, Fact, HostTask, Reason, TaskInfo, TaskState,
    ToDriver,
};
use crate::units::{ExecutorId, TaskId, Time};

/// A task that has arrived and has not ended.
#[derive(Clone, Debug)]
pub struct Task {
    pub info: TaskInfo,
    /// It is staging until its executor has registered, and running from then on.
    pub state: TaskState,
    pub running_since: Option<Time>,
    /// Why it is being killed, if it is. Its executor ends for the same cause.
    kill_cause: Option<ExecutorEndReason>,
    /// Whether its framework has been shut down here, so that Mesos tells nobody of it.
    pub is_orphan: bool,
}

impl Task {
    fn new(info: TaskInfo, state: TaskState) -> Self {
        Self {
            info,
            state,
            running_since: None,
            kill_cause: None,
            is_orphan: false,
        }
    }
}

impl Agent {
    pub(super) fn live_task_mut(&mut self, id: TaskId) -> &mut Task {
        self.tasks.get_mut(&id).expect("the task is live")
    }
}

impl AgentContext<'_, '_> {
    /// Gives a task to its executor, which is launched first if the master has charged for a new
    /// one. Follows `Slave::runTask` and `Slave::__run`.
    pub(super) fn run_task(&mut self, info: TaskInfo, new_executor: bool) {
        let id = info.id;
        let executor_id = info.executor_id();
        // A launch can be overtaken by a kill or a registration that has reported it lost.
        if self.agent.update_streams.contains_key(&id) {
            return;
        }
        debug_assert!(
            !self.agent.tasks.contains_key(&id),
            "{id:?} is launched twice"
        );
        self.effects.report(Fact::TaskArrived {
            workload: info.shape.workload,
            task: id,
            agent: self.agent.id,
        });
        if new_executor && !self.agent.executors.contains_key(&executor_id) {
            self.launch_executor(&info);
        }
        self.agent
            .tasks
            .insert(id, Task::new(info, TaskState::Staging));

        // A shared executor can end, or begin to, while the master still sends it tasks.
        let executor = self.agent.executors.get_mut(&executor_id);
        let Some(executor) = executor.filter(|own| own.state != ExecutorState::Terminating) else {
            self.remove_task(id, TaskState::Lost, Some(Reason::ExecutorTerminated));
            return;
        };
        executor.live_tasks.push(id);
        executor.tasks_given += 1;
        if executor.state == ExecutorState::Running {
            self.start_task(id);
            self.report_executor_load(executor_id);
        }
    }

    /// Takes on the tasks that the scenario has running on this agent before the run begins.
    ///
    /// No update is owed for them. The master learns of them from the agent's registration, as it
    /// would after a failover.
    pub(super) fn adopt_running_tasks(&mut self) {
        let agent = self.agent.id;
        // They are sorted by agent.
        let all = &self.config.running;
        let start = all.partition_point(|task| task.agent < agent);
        let end = all.partition_point(|task| task.agent <= agent);
        for info in &all[start..end] {
            self.adopt_running_task(info);
        }
    }

    fn adopt_running_task(&mut self, info: &TaskInfo) {
        let id = info.id;
        let agent = self.agent.id;
        let executor_id = info.executor_id();
        self.effects.report(Fact::TaskArrived {
            task: id,
            workload: info.shape.workload,
            agent,
        });
        self.add_executor(info);
        let executor = self.agent.executors.get_mut(&executor_id);
        executor.expect("it was just added").live_tasks.push(id);
        let task = Task::new(info.clone(), TaskState::Running);
        self.agent.tasks.insert(id, task);
        self.effects.report(Fact::TaskChanged {
            task: id,
            agent,
            from: None,
            to: TaskState::Running,
            reason: None,
        });
        self.set_executor_state(executor_id, ExecutorState::Running);
        self.report_executor_load(executor_id);
        self.set_task_timers(id);
    }

    /// A registered executor starts a task, which takes no time.
    pub(super) fn start_task(&mut self, id: TaskId) {
        if self.config.master.sends_task_starting {
            self.set_task_state(id, TaskState::Starting, None);
        }
        self.set_task_state(id, TaskState::Running, None);
        self.set_task_timers(id);
    }

    /// Sets a timer for each thing that the task's process will do.
    fn set_task_timers(&mut self, id: TaskId) {
        let task = self.agent.live_task_mut(id);
        task.running_since = Some(self.effects.now);
        let TaskInfo {
            fails,
            run_for,
            hosts,
            ..
        } = task.info;
        let connects_after = task.info.shape.connects_after;
        if let Some(check) = &task.info.shape.health_check {
            let delay = check.delay;
            let timer = AgentTimer::HealthCheck {
                task: id,
                failures: 0,
            };
            self.set_timer(delay, timer);
        }
        let state = if fails {
            TaskState::Failed
        } else {
            TaskState::Finished
        };
        self.set_timer(run_for, AgentTimer::TaskExited { task: id, state });
        if let Some(wait) = connects_after {
            self.set_timer(wait, AgentTimer::WorkerConnects(id));
        }
        if let Some(scheduler) = hosts {
            let boot_time = self.config.framework(scheduler).spec.boot;
            self.set_timer(boot_time, AgentTimer::HostedSchedulerBooted(id));
        }
    }

    /// The scheduler inside this task has booted, and its process starts.
    pub(super) fn start_hosted_scheduler(&mut self, id: TaskId) {
        let hosted = self.agent.tasks[&id].info.hosts;
        let scheduler = hosted.expect("only a task that hosts a scheduler has this timer");
        let host = Some(HostTask {
            task: id,
            agent: self.agent.id,
        });
        self.send_to_driver(scheduler, ToDriver::Start { host });
    }

    /// The scheduler inside this task has done its work, and the task ends with it.
    pub(super) fn hosted_scheduler_exited(&mut self, id: TaskId) {
        if self.agent.tasks.contains_key(&id) {
            self.task_exited(id, TaskState::Finished);
        }
    }

    /// Kills every task. Follows `Slave::drain`.
    pub(super) fn drain(&mut self) {
        for task in self.agent.tasks.ids(|_| true) {
            self.kill_task(task, ExecutorEndReason::Drained);
        }
    }

    /// Kills a task. One that has not started ends at once, and one that runs takes a while to
    /// exit. Follows `Slave::killTask` and `Slave::kill`.
    pub(super) fn kill_task(&mut self, id: TaskId, cause: ExecutorEndReason) {
        let Some(task) = self.agent.tasks.get_mut(&id) else {
            // Its launch was lost on the way, or it has ended already.
            self.report_missing_task(id, Reason::ExecutorTerminated);
            return;
        };
        if task.kill_cause.is_some() {
            return;
        }
        task.kill_cause = Some(cause);
        if task.state == TaskState::Staging {
            let reason = Some(Reason::KilledDuringLaunch);
            self.end_task(id, TaskState::Killed, reason, cause);
            return;
        }
        if task.info.executor.is_none() {
            self.set_executor_state(ExecutorId::for_task(id), ExecutorState::Terminating);
        }

        let framework = self.config.framework(id.framework.scheduler);
        let counts_as_finished =
            self.config.master.killed_tasks_may_finish && framework.spec.exits_zero_when_killed;
        let state = if counts_as_finished {
            TaskState::Finished
        } else {
            TaskState::Killed
        };
        let timer = AgentTimer::TaskExited { task: id, state };
        self.set_timer(self.config.costs.task_kill, timer);
    }

    /// A running task's process has exited. If it was being killed, that is taken as the cause.
    pub(super) fn task_exited(&mut self, id: TaskId, state: TaskState) {
        let own_cause = if state == TaskState::Failed {
            ExecutorEndReason::TaskFailed
        } else {
            ExecutorEndReason::TaskFinished
        };
        let cause = self.agent.tasks[&id].kill_cause.unwrap_or(own_cause);
        let reason = if cause == ExecutorEndReason::Drained {
            Some(Reason::AgentDraining)
        } else {
            None
        };
        self.end_task(id, state, reason, cause);
    }

    /// Ends a task that an executor has. If that ends the executor too, `cause` is why.
    pub(super) fn end_task(
        &mut self,
        id: TaskId,
        state: TaskState,
        reason: Option<Reason>,
        cause: ExecutorEndReason,
    ) {
        let executor_id = self.remove_task(id, state, reason);
        let executor = self.agent.executors.get_mut(&executor_id);
        let executor = executor.expect("an executor outlives its tasks");
        debug_assert!(executor.live_tasks.contains(&id), "{id:?} has no executor");
        executor.live_tasks.retain(|other| *other != id);
        self.report_executor_load(executor_id);
        self.idle_or_end_if_empty(executor_id, cause);
    }

    /// Gives a task its terminal state and removes it. Any scheduler that was in direct touch with
    /// its process notices. Returns the executor that the task was meant for.
    fn remove_task(&mut self, id: TaskId, state: TaskState, reason: Option<Reason>) -> ExecutorId {
        debug_assert!(state.is_terminal(), "{id:?} ends as {state:?}");
        let was_running = self.agent.tasks[&id].state == TaskState::Running;
        self.set_task_state(id, state, reason);
        let info = self.agent.tasks.remove(&id).expect("the task is live").info;
        if was_running {
            if info.shape.connects_after.is_some() {
                self.send_to_driver(id.framework.scheduler, ToDriver::WorkerGone(id));
            }
            if let Some(scheduler) = info.hosts {
                self.send_to_driver(scheduler, ToDriver::HostEnded(id));
            }
        }
        info.executor_id()
    }

    /// Changes a task's state, and makes a status update of it. Follows `Slave::statusUpdate`.
    fn set_task_state(&mut self, id: TaskId, state: TaskState, reason: Option<Reason>) {
        let agent = self.agent.id;
        let task = self.agent.live_task_mut(id);
        debug_assert!(!task.state.is_terminal(), "{id:?} ends twice");
        self.effects.report(Fact::TaskChanged {
            task: id,
            agent,
            from: Some(task.state),
            to: state,
            reason,
        });
        task.state = state;
        if !task.is_orphan {
            self.queue_update(id, state, reason);
        }
    }
}
