//! Takes each of an agent's messages, timers and signals to its handler.

use std::rc::Rc;

use super::executors::StartFailure;
use super::{Agent, MasterLink};
use crate::cluster::ZooKeeper;
use crate::model::SimConfig;
use crate::protocol::{
    AgentTimer, Effects, ExecutorEndReason, ExecutorState, Message, Signal, TaskState, Timer,
    ToAgent, ToDriver, ToMaster,
};
use crate::units::{Duration, SchedulerId};

/// An agent in the middle of handling one event, with all that a handler may touch.
pub struct AgentContext<'a, 'b> {
    pub agent: &'a mut Agent,
    pub config: &'a SimConfig,
    pub effects: &'a mut Effects<'b>,
}

impl Agent {
    pub(in crate::cluster) fn handle(
        &mut self,
        message: ToAgent,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        effects.spend(config.costs.agent_message);
        self.context(config, effects).dispatch_message(message);
    }

    /// Handles a timer. One that went stale while it waited in the mailbox only costs time.
    pub(in crate::cluster) fn handle_timer(
        &mut self,
        timer: AgentTimer,
        zookeeper: &ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        effects.spend(config.costs.agent_message);
        if !self.is_cancelled(&timer) {
            self.context(config, effects)
                .dispatch_timer(timer, zookeeper);
        }
    }

    /// Handles a signal. An agent that has not yet started has nothing to lose or to resume.
    pub(in crate::cluster) fn handle_signal(
        &mut self,
        signal: Signal,
        zookeeper: &ZooKeeper,
        config: &SimConfig,
        effects: &mut Effects,
    ) {
        if self.link == MasterLink::NotStarted {
            return;
        }
        let mut context = self.context(config, effects);
        match signal {
            Signal::Crash { how, .. } => context.crash(how),
            Signal::Expire => context.destroy_all_executors(ExecutorEndReason::AgentStayedDown),
            Signal::Boot => context.look_for_master(zookeeper.leader),
        }
    }

    /// Whether the timer has gone stale. Each case of [`AgentTimer`] says when it does.
    pub fn is_cancelled(&self, timer: &AgentTimer) -> bool {
        match timer {
            AgentTimer::Start => false,
            AgentTimer::Register { round, .. } => {
                *round != self.round || !matches!(self.link, MasterLink::Registering(_))
            }
            AgentTimer::PingTimeout(pings_heard) => *pings_heard != self.pings_heard,
            AgentTimer::ExecutorRegistered(id)
            | AgentTimer::ExecutorFailed { executor: id, .. } => {
                let executor = self.executors.get(id);
                executor.is_none_or(|executor| executor.state != ExecutorState::Registering)
            }
            AgentTimer::ExecutorIdle {
                executor: id,
                tasks_given,
            } => {
                let executor = self.executors.get(id);
                executor.is_none_or(|executor| !executor.has_been_idle_since(*tasks_given))
            }
            AgentTimer::TaskExited { task: id, .. }
            | AgentTimer::HealthCheck { task: id, .. }
            | AgentTimer::WorkerConnects(id)
            | AgentTimer::HostedSchedulerBooted(id) => {
                let task = self.tasks.get(id);
                task.is_none_or(|task| task.state != TaskState::Running)
            }
            AgentTimer::ResendUpdate { task, version, .. } => {
                if self.link != MasterLink::Registered {
                    return true;
                }
                let stream = self.update_streams.get(task);
                stream.is_none_or(|stream| stream.version != *version)
            }
        }
    }

    fn context<'a, 'b>(
        &'a mut self,
        config: &'a SimConfig,
        effects: &'a mut Effects<'b>,
    ) -> AgentContext<'a, 'b> {
        AgentContext {
            agent: self,
            config,
            effects,
        }
    }
}

impl AgentContext<'_, '_> {
    fn dispatch_message(&mut self, message: ToAgent) {
        match message {
            ToAgent::Leader(leader) => {
                if self.agent.link != MasterLink::NotStarted {
                    self.look_for_master(leader);
                }
            }
            ToAgent::Registered {
                term,
                tasks,
                executors,
            } => self.registered(term, &tasks, &executors),
            ToAgent::Ping => self.ping(),
            ToAgent::RunTask { task, new_executor } => {
                self.run_task(task, new_executor);
            }
            ToAgent::KillTask(task) => self.kill_task(task, ExecutorEndReason::Killed),
            ToAgent::Drain => self.drain(),
            ToAgent::CheckpointResources {
                total,
                reservations,
            } => {
                self.agent.total = total;
                Rc::make_mut(&mut self.agent.info).reservations = reservations;
            }
            ToAgent::Probe(task, probe) => self.answer_probe(task, probe),
            ToAgent::HostedSchedulerExited(task) => self.hosted_scheduler_exited(task),
            ToAgent::Acknowledged(update) => self.acknowledged(update),
            ToAgent::UpdateFramework(framework) => {
                self.resend_updates(|task| task.framework == framework);
            }
            ToAgent::ShutdownFramework(framework) => self.shut_down_framework(framework),
            ToAgent::Shutdown => self.shut_down(),
        }
    }

    fn dispatch_timer(&mut self, timer: AgentTimer, zookeeper: &ZooKeeper) {
        match timer {
            AgentTimer::Start => {
                self.adopt_running_tasks();
                self.look_for_master(zookeeper.leader);
            }
            AgentTimer::Register { backoff, .. } => self.register(backoff),
            AgentTimer::PingTimeout(_) => self.look_for_master(zookeeper.leader),
            AgentTimer::ExecutorRegistered(executor) => self.register_executor(executor),
            AgentTimer::ExecutorFailed {
                executor,
                timed_out,
            } => {
                let failure = if timed_out {
                    StartFailure::TimedOut
                } else {
                    StartFailure::Exited
                };
                self.executor_failed(executor, failure);
            }
            AgentTimer::ExecutorIdle { executor, .. } => {
                self.end_executor(executor, ExecutorEndReason::Idle);
            }
            AgentTimer::TaskExited { task, state } => self.task_exited(task, state),
            AgentTimer::HealthCheck { task, failures } => self.check_health(task, failures),
            AgentTimer::WorkerConnects(task) => {
                self.send_to_driver(task.framework.scheduler, ToDriver::WorkerConnected(task));
            }
            AgentTimer::HostedSchedulerBooted(task) => self.start_hosted_scheduler(task),
            AgentTimer::ResendUpdate { task, waited, .. } => self.update_timed_out(task, waited),
        }
    }

    pub(super) fn set_timer(&mut self, wait: Duration, timer: AgentTimer) {
        let timer = Timer::Agent(self.agent.id, timer);
        self.effects.set_timer(wait, timer);
    }

    pub(super) fn send_to_master(&mut self, message: ToMaster) {
        self.effects.send(Message::Master(message));
    }

    /// Sends a scheduler news that comes from one of the agent's tasks, past Mesos.
    pub(super) fn send_to_driver(&mut self, scheduler: SchedulerId, message: ToDriver) {
        self.effects.send(Message::Driver(scheduler, message));
    }
}
