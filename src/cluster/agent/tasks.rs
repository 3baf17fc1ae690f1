//! Tasks: received, started, killed, ended.

use super::{AgentContext, Task};
use crate::protocol::{
    AgentTimer, ExecutorState, Fact, Message, Reason, TaskInfo, TaskState, ToDriver,
};
use crate::units::TaskId;

impl AgentContext<'_, '_> {
    pub(super) fn accept_task(&mut self, info: Box<TaskInfo>, new_executor: bool) {
        let (id, executor_id) = (info.id, info.executor_id());
        // A launch that was overtaken by the news of its own loss.
        if self.agent.streams.contains_key(&id) {
            return;
        }
        self.effects.report(Fact::TaskArrived {
            task: id,
            agent: self.agent.id,
        });
        if new_executor && !self.agent.executors.contains_key(&executor_id) {
            self.start_executor(&info);
        }
        self.agent.tasks.insert(
            id,
            Task {
                info,
                state: TaskState::Staging,
                kill: None,
                is_orphan: false,
            },
        );
        let Some(executor) = self
            .agent
            .executors
            .get_mut(&executor_id)
            .filter(|executor| executor.state != ExecutorState::Terminating)
        else {
            return self.end_task(id, TaskState::Lost, Some(Reason::ExecutorTerminated));
        };
        executor.live_tasks.push(id);
        executor.tasks_given += 1;
        if executor.state == ExecutorState::Running {
            self.start_task(id);
            self.review_executor(executor_id);
        }
    }

    /// They were running before the run began, so no update is owed. The master learns of them as after a failover.
    pub(super) fn find_running_tasks(&mut self) {
        let (agent, all) = (self.agent.id, &self.config.running);
        for info in all[all.partition_point(|task| task.agent < agent)..]
            .iter()
            .take_while(|task| task.agent == agent)
        {
            let id = info.id;
            let executor = info.executor_id();
            self.effects.report(Fact::TaskArrived { task: id, agent });
            self.add_executor(info);
            self.agent
                .executors
                .get_mut(&executor)
                .expect("just added")
                .live_tasks
                .push(id);
            self.agent.tasks.insert(
                id,
                Task {
                    info: Box::new(info.clone()),
                    state: TaskState::Running,
                    kill: None,
                    is_orphan: false,
                },
            );
            self.effects.report(Fact::TaskChanged {
                task: id,
                agent,
                from: None,
                to: TaskState::Running,
                reason: None,
            });
            self.set_executor_state(executor, ExecutorState::Running);
            self.review_executor(executor);
            self.set_task_timers(id);
        }
    }

    pub(super) fn start_task(&mut self, id: TaskId) {
        if self.config.master.sends_task_starting {
            self.transition(id, TaskState::Starting, None);
        }
        self.transition(id, TaskState::Running, None);
        self.set_task_timers(id);
    }

    fn set_task_timers(&mut self, id: TaskId) {
        let TaskInfo {
            fails,
            run_for,
            connects_after,
            hosts,
            ..
        } = *self.agent.tasks[&id].info;
        self.set_timer(
            run_for,
            AgentTimer::TaskExited {
                task: id,
                state: if fails {
                    TaskState::Failed
                } else {
                    TaskState::Finished
                },
            },
        );
        if let Some(wait) = connects_after {
            self.set_timer(wait, AgentTimer::TaskConnects(id));
        }
        if let Some(hosted) = hosts {
            self.set_timer(
                self.config.framework(hosted).spec.boot,
                AgentTimer::HostedReady(id),
            );
        }
    }

    pub(super) fn kill(&mut self, id: TaskId) {
        let Some(task) = self.agent.tasks.get_mut(&id) else {
            // Its launch was lost on the way, or its end has been reported and acknowledged already.
            if !self.agent.streams.contains_key(&id) {
                self.report_missing(id, TaskState::Lost, Reason::ExecutorTerminated);
            }
            return;
        };
        if task.kill.is_some() {
            return;
        }
        task.kill = Some(self.ending);
        if task.state == TaskState::Staging {
            return self.end_task(id, TaskState::Killed, Some(Reason::KilledDuringLaunch));
        }
        if task.info.executor.is_none() {
            self.set_executor_state(
                crate::units::ExecutorId::for_task(id),
                ExecutorState::Terminating,
            );
        }
        let finishes = self.config.master.killed_tasks_may_finish
            && self
                .config
                .framework(id.framework.scheduler)
                .spec
                .exits_zero_when_killed;
        let state = if finishes {
            TaskState::Finished
        } else {
            TaskState::Killed
        };
        self.set_timer(
            self.config.costs.task_kill,
            AgentTimer::TaskExited { task: id, state },
        );
    }

    pub(super) fn end_task(&mut self, id: TaskId, state: TaskState, reason: Option<Reason>) {
        let was_running = self.agent.tasks[&id].state == TaskState::Running;
        self.transition(id, state, reason);
        let info = self.agent.tasks.remove(&id).expect("a live task").info;
        if was_running && info.connects_after.is_some() {
            self.effects.send(Message::Driver(
                id.framework.scheduler,
                ToDriver::WorkerGone(id),
            ));
        }
        if let Some(hosted) = info.hosts.filter(|_| was_running) {
            self.effects
                .send(Message::Driver(hosted, ToDriver::HostEnded(id)));
        }
        if let Some(executor) = self
            .agent
            .executors
            .get_mut(&info.executor_id())
            .filter(|executor| executor.live_tasks.contains(&id))
        {
            executor.live_tasks.retain(|other| *other != id);
            self.review_executor(info.executor_id());
        }
    }

    fn transition(&mut self, id: TaskId, state: TaskState, reason: Option<Reason>) {
        let task = self.agent.tasks.get_mut(&id).expect("a live task");
        let from = Some(std::mem::replace(&mut task.state, state));
        self.effects.report(Fact::TaskChanged {
            task: id,
            agent: self.agent.id,
            from,
            to: state,
            reason,
        });
        if !task.is_orphan {
            self.queue_update(id, state, reason);
        }
    }
}
