//! Executors: started, registered, idle, gone.

use super::{AgentContext, Executor};
use crate::protocol::{
    Actor, AgentTimer, ExecutorState, Fact, Message, Reason, TaskInfo, TaskState, ToMaster,
};
use crate::units::{ExecutorId, FrameworkId, TaskId};

impl AgentContext<'_, '_> {
    pub(super) fn add_executor(&mut self, task: &TaskInfo) {
        let (executor, agent) = (task.executor_id(), self.agent.id);
        let shared = task
            .executor
            .as_ref()
            .map(|info| Box::new((task.grant_of(&info.resources), info.idle_timeout)));
        let resources = task
            .executor
            .as_ref()
            .map_or(&task.resources, |info| &info.resources);
        self.effects.report(Fact::ExecutorStarted {
            executor,
            agent,
            label: &task.label,
            resources,
            is_shared: shared.is_some(),
        });
        self.agent.executors.insert(
            executor,
            Executor {
                state: ExecutorState::Registering,
                live_tasks: Default::default(),
                tasks_given: 0,
                shared,
            },
        );
    }

    pub(super) fn start_executor(&mut self, task: &TaskInfo) {
        self.add_executor(task);
        let (executor, agent, scheduler) = (
            task.executor_id(),
            self.agent.id,
            task.id.framework.scheduler,
        );
        let mut rng = self
            .config
            .rng(Actor::Scheduler(scheduler), "executor start")
            .for_item(task.id.number);
        let (host, own) = (
            &self.config.agent(agent).spec,
            self.config.framework(scheduler).spec.executor_faults,
        );
        let (takes, allowed, luck) = (
            self.config.costs.executor_start.draw(&mut rng),
            host.executor_registration_timeout,
            rng.fraction(),
        );
        let failure_rate = own.failure_rate + host.executor_faults.failure_rate;
        if luck < failure_rate && takes <= allowed {
            self.set_timer(
                takes,
                AgentTimer::ExecutorFailed {
                    executor,
                    timed_out: false,
                },
            );
        } else if luck < failure_rate + own.hang_rate + host.executor_faults.hang_rate
            || takes > allowed
        {
            self.set_timer(
                allowed,
                AgentTimer::ExecutorFailed {
                    executor,
                    timed_out: true,
                },
            );
        } else {
            self.set_timer(takes, AgentTimer::ExecutorRegistered(executor));
        }
    }

    pub(super) fn executor_registered(&mut self, id: ExecutorId) {
        self.set_executor_state(id, ExecutorState::Running);
        self.agent.executors[&id]
            .live_tasks
            .clone()
            .into_iter()
            .for_each(|task| self.start_task(task));
        self.review_executor(id);
    }

    pub(super) fn executor_failed(&mut self, id: ExecutorId, timed_out: bool) {
        let reason = if timed_out {
            Reason::ExecutorRegistrationTimeout
        } else {
            Reason::ExecutorTerminated
        };
        self.agent.executors[&id]
            .live_tasks
            .clone()
            .into_iter()
            .for_each(|task| self.end_task(task, TaskState::Failed, Some(reason)));
        self.end_executor(id);
    }

    /// Their tasks are killed in good order, and nobody is told.
    pub(super) fn shut_down(&mut self, is_meant: impl Fn(FrameworkId) -> bool) {
        self.disown(&is_meant)
            .into_iter()
            .for_each(|task| self.kill(task));
        for id in self.agent.executors.ids(|id| is_meant(id.framework)) {
            self.set_executor_state(id, ExecutorState::Terminating);
            self.review_executor(id);
        }
    }

    /// They die at once, and their updates with them.
    pub(super) fn lose_executors(&mut self, is_meant: impl Fn(FrameworkId) -> bool) {
        self.disown(&is_meant)
            .into_iter()
            .for_each(|task| self.end_task(task, TaskState::Lost, Some(Reason::AgentRestarted)));
        self.agent
            .executors
            .ids(|id| is_meant(id.framework))
            .into_iter()
            .for_each(|id| self.end_executor(id));
    }

    fn disown(&mut self, is_meant: &impl Fn(FrameworkId) -> bool) -> Vec<TaskId> {
        self.agent
            .streams
            .ids(|id| is_meant(id.framework))
            .iter()
            .for_each(|task| drop(self.agent.streams.remove(task)));
        let disowned = self.agent.tasks.ids(|id| is_meant(id.framework));
        disowned
            .iter()
            .for_each(|id| self.agent.tasks.get_mut(id).expect("just listed").is_orphan = true);
        disowned
    }

    /// Reports its load, and ends it or starts its idle timer if it has no task left.
    pub(super) fn review_executor(&mut self, id: ExecutorId) {
        let executor = &self.agent.executors[&id];
        // A worker process is busy only when its scheduler says so.
        if self
            .agent
            .tasks
            .get(&id.first_task())
            .is_none_or(|task| task.info.connects_after.is_none())
        {
            self.effects.report(Fact::ExecutorLoad {
                executor: id,
                load: executor.live_tasks.len() as u64,
            });
        }
        match executor
            .shared
            .as_ref()
            .filter(|_| executor.state != ExecutorState::Terminating)
        {
            _ if !executor.live_tasks.is_empty() => {}
            Some(shared) => self.set_timer(
                shared.1,
                AgentTimer::ExecutorIdle {
                    executor: id,
                    tasks_given: executor.tasks_given,
                },
            ),
            None => self.end_executor(id),
        }
    }

    pub(super) fn set_executor_state(&mut self, id: ExecutorId, state: ExecutorState) {
        if let Some(executor) = self
            .agent
            .executors
            .get_mut(&id)
            .filter(|executor| executor.state != state)
        {
            executor.state = state;
            self.effects.report(Fact::ExecutorChanged {
                executor: id,
                state,
            });
        }
    }

    pub(super) fn end_executor(&mut self, id: ExecutorId) {
        if self.agent.executors.contains_key(&id) {
            self.effects.report(Fact::ExecutorEnded {
                executor: id,
                why: self.ending,
            });
        }
        self.set_executor_state(id, ExecutorState::Terminated);
        if self
            .agent
            .executors
            .remove(&id)
            .is_some_and(|executor| executor.shared.is_some())
            && self.agent.link != super::Link::NoMaster
        {
            self.effects
                .send(Message::Master(ToMaster::ExecutorExited(id)));
        }
    }
}
