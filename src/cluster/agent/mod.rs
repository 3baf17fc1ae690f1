//! An agent, with its executors, their tasks, and a queue of status updates for each task.

mod executors;
mod registration;
mod tasks;
mod updates;

use smallvec::SmallVec;

use super::ZooKeeper;
use crate::model::SimConfig;
use crate::protocol::{
    Actor, AgentTimer, Effects, ExecutorEndReason, ExecutorState, Grant, Message, Reason, Signal,
    StatusUpdate, TaskInfo, TaskState, Timer, ToAgent, ToDriver, ToPinger,
};
use crate::units::{AgentId, Duration, ExecutorId, IdMap, Rng, TaskId};

#[derive(Clone, Debug)]
pub struct Agent {
    id: AgentId,
    total: crate::units::Resources,
    link: Link,
    /// Rises each time it starts looking for a master.
    round: u32,
    pings_heard: u64,
    executors: IdMap<ExecutorId, Executor>,
    /// Until they end.
    tasks: IdMap<TaskId, Task>,
    /// Until the terminal update is acknowledged.
    streams: IdMap<TaskId, Stream>,
    backoff_rng: Rng,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Link {
    NotStarted,
    NoMaster,
    /// With the master's term.
    Registering(u32),
    Registered,
}

#[derive(Clone, Debug)]
struct Executor {
    state: ExecutorState,
    live_tasks: SmallVec<[TaskId; 1]>,
    tasks_given: u64,
    /// Only a shared executor has resources of its own, and outlives its tasks by an idle timeout.
    shared: Option<Box<(Grant, Duration)>>,
}

#[derive(Clone, Debug)]
struct Task {
    info: Box<TaskInfo>,
    state: TaskState,
    /// Why it is being killed, if it is.
    kill: Option<ExecutorEndReason>,
    /// Its framework has been shut down here, so nobody is told of it.
    is_orphan: bool,
}

/// One task's updates. Only the head is in flight.
#[derive(Clone, Debug, Default)]
struct Stream {
    updates: SmallVec<[StatusUpdate; 2]>,
    sends: u32,
}

/// An agent in the middle of handling one message.
struct AgentContext<'a, 'b> {
    agent: &'a mut Agent,
    /// Why an executor that ends during this message does so.
    ending: ExecutorEndReason,
    config: &'a SimConfig,
    effects: &'a mut Effects<'b>,
}

impl Agent {
    pub fn new(config: &SimConfig, id: AgentId) -> Self {
        Self {
            id,
            total: config.agent(id).spec.resources.clone(),
            link: Link::NotStarted,
            round: 0,
            pings_heard: 0,
            executors: IdMap::default(),
            tasks: IdMap::default(),
            streams: IdMap::default(),
            backoff_rng: config.rng(Actor::Agent(id), "registration backoff"),
        }
    }

    /// Everything that the agent has, whether or not it is in use.
    pub fn total(&self) -> &crate::units::Resources {
        &self.total
    }

    pub fn unacknowledged_updates(&self) -> usize {
        self.streams
            .unordered()
            .map(|(_, stream)| stream.updates.len())
            .sum()
    }

    pub fn running_tasks(&self) -> impl Iterator<Item = TaskId> {
        self.tasks
            .iter()
            .filter(|(_, task)| task.state == TaskState::Running)
            .map(|(id, _)| *id)
    }

    pub fn is_cancelled(&self, timer: &AgentTimer) -> bool {
        match timer {
            AgentTimer::Register { round, .. } => {
                *round != self.round || !matches!(self.link, Link::Registering(_))
            }
            AgentTimer::PingTimeout(heard) => *heard != self.pings_heard,
            AgentTimer::ExecutorRegistered(executor)
            | AgentTimer::ExecutorFailed { executor, .. } => self
                .executors
                .get(executor)
                .is_none_or(|own| own.state != ExecutorState::Registering),
            AgentTimer::ExecutorIdle {
                executor,
                tasks_given,
            } => self
                .executors
                .get(executor)
                .is_none_or(|own| own.tasks_given != *tasks_given || !own.live_tasks.is_empty()),
            AgentTimer::TaskExited { task, .. }
            | AgentTimer::TaskConnects(task)
            | AgentTimer::HostedReady(task) => self
                .tasks
                .get(task)
                .is_none_or(|task| task.state != TaskState::Running),
            AgentTimer::ResendUpdate { task, sends, .. } => {
                self.link != Link::Registered
                    || self
                        .streams
                        .get(task)
                        .is_none_or(|stream| stream.sends != *sends)
            }
            AgentTimer::Start => false,
        }
    }

    pub(super) fn handle(&mut self, message: ToAgent, config: &SimConfig, effects: &mut Effects) {
        effects.spend(config.costs.agent_message);
        let ending = match message {
            ToAgent::Kill(_) => ExecutorEndReason::Killed,
            ToAgent::Drain => ExecutorEndReason::Drained,
            ToAgent::ShutdownFramework(_) => ExecutorEndReason::FrameworkShutDown,
            ToAgent::Shutdown => ExecutorEndReason::AgentShutDown,
            _ => ExecutorEndReason::Idle,
        };
        AgentContext {
            ending,
            agent: self,
            config,
            effects,
        }
        .dispatch(message);
    }

    pub(super) fn handle_timer(
        &mut self,
        timer: AgentTimer,
        zookeeper: &ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        effects.spend(config.costs.agent_message);
        if self.is_cancelled(&timer) {
            return;
        }
        let ending = match &timer {
            AgentTimer::TaskExited { task, state } => {
                self.tasks[task]
                    .kill
                    .unwrap_or(if *state == TaskState::Failed {
                        ExecutorEndReason::TaskFailed
                    } else {
                        ExecutorEndReason::TaskFinished
                    })
            }
            AgentTimer::ExecutorFailed {
                timed_out: true, ..
            } => ExecutorEndReason::NeverRegistered,
            AgentTimer::ExecutorFailed { .. } => ExecutorEndReason::FailedAtStart,
            _ => ExecutorEndReason::Idle,
        };
        AgentContext {
            ending,
            agent: self,
            config,
            effects,
        }
        .fire(timer, zookeeper);
    }

    pub(super) fn signal(
        &mut self,
        signal: Signal,
        zookeeper: &ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        let ending = if signal == Signal::Expire {
            ExecutorEndReason::AgentStayedDown
        } else {
            ExecutorEndReason::AgentCrashed
        };
        let mut handling = AgentContext {
            ending,
            agent: self,
            config,
            effects,
        };
        match signal {
            _ if handling.agent.link == Link::NotStarted => {}
            Signal::Crash { how, .. } => handling.crash(how),
            Signal::Expire => handling.lose_executors(|_| true),
            Signal::Boot => handling.look_for(zookeeper.leader),
        }
    }
}

impl AgentContext<'_, '_> {
    fn dispatch(&mut self, message: ToAgent) {
        match message {
            ToAgent::Leader(_) if self.agent.link == Link::NotStarted => {}
            ToAgent::Leader(leader) => self.look_for(leader),
            ToAgent::Registered {
                term,
                tasks,
                executors,
            } => self.registered(term, &tasks, &executors),
            ToAgent::Ping => {
                self.effects
                    .send(Message::Pinger(ToPinger::Pong(self.agent.id)));
                self.await_ping();
            }
            ToAgent::RunTask { task, new_executor } => self.accept_task(task, new_executor),
            ToAgent::Kill(task) => self.kill(task),
            ToAgent::Drain => {
                self.agent
                    .tasks
                    .ids(|_| true)
                    .into_iter()
                    .for_each(|task| self.kill(task));
            }
            ToAgent::Acknowledged(update) => self.acknowledged(update),
            ToAgent::UpdateFramework(framework) => {
                self.resend_all(|task| task.framework == framework)
            }
            ToAgent::ShutdownFramework(framework) => self.shut_down(|owner| owner == framework),
            ToAgent::Shutdown => self.lose_executors(|_| true),
        }
    }

    fn fire(&mut self, timer: AgentTimer, zookeeper: &ZooKeeper) {
        match timer {
            AgentTimer::Start => {
                self.find_running_tasks();
                self.look_for(zookeeper.leader);
            }
            AgentTimer::PingTimeout(_) => self.look_for(zookeeper.leader),
            AgentTimer::Register { backoff, .. } => self.register(backoff),
            AgentTimer::ExecutorRegistered(executor) => self.executor_registered(executor),
            AgentTimer::ExecutorFailed {
                executor,
                timed_out,
            } => self.executor_failed(executor, timed_out),
            AgentTimer::ExecutorIdle { executor, .. } => self.end_executor(executor),
            AgentTimer::TaskExited { task, state } => self.end_task(
                task,
                state,
                (self.ending == ExecutorEndReason::Drained).then_some(Reason::AgentDraining),
            ),
            AgentTimer::TaskConnects(task) => self.effects.send(Message::Driver(
                task.framework.scheduler,
                ToDriver::WorkerConnected(task),
            )),
            AgentTimer::HostedReady(task) => {
                let hosted = self.agent.tasks[&task]
                    .info
                    .hosts
                    .expect("set only for a task that hosts");
                self.effects.send(Message::Driver(
                    hosted,
                    ToDriver::Start { host: Some(task) },
                ));
            }
            AgentTimer::ResendUpdate { task, waited, .. } => self.resend(task, waited),
        }
    }

    fn set_timer(&mut self, wait: Duration, timer: AgentTimer) {
        self.effects
            .set_timer(wait, Timer::Agent(self.agent.id, timer));
    }
}
