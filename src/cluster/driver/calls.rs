//! The scheduler's callbacks, and the calls that they make.
//!
//! A call is sent in two steps. As `MesosSchedulerDriver` dispatches to its `SchedulerProcess`,
//! [`DriverContext::queue_call`] puts it at the tail of the driver's own mailbox. When it reaches
//! the head, [`DriverContext::send_call`] sends it to the master.

use super::updates::Belief;
use super::{DriverContext, DriverState};
use crate::frameworks::{AnyScheduler, DriverLink, Request, SchedulerEvent};
use crate::protocol::{
    Call, Fact, KillReason, Message, ProcessTimer, Reason, StatusUpdate, TaskInfo, TaskState,
    ToAgent, ToDriver, ToMaster,
};
use crate::units::{AgentId, FrameworkId, TaskId};

impl DriverContext<'_, '_> {
    /// Gives the scheduler an event, if its process is running.
    pub(super) fn notify(&mut self, event: SchedulerEvent) {
        self.call_scheduler(|scheduler, link| scheduler.deliver(event, link));
    }

    /// Runs one callback if the process is running, and then does what the scheduler has asked.
    pub(super) fn call_scheduler(
        &mut self,
        callback: impl FnOnce(&mut dyn AnyScheduler, DriverLink),
    ) {
        if !self.driver.state.is_running() {
            return;
        }
        let Some(scheduler) = &mut self.driver.scheduler else {
            return;
        };
        let mut requests = Vec::new();
        let link = DriverLink {
            config: self.config,
            scheduler: self.driver.id,
            effects: self.effects,
            requests: &mut requests,
        };
        callback(scheduler.as_mut(), link);
        self.carry_out(requests);
    }

    fn carry_out(&mut self, requests: Vec<Request>) {
        for request in requests {
            match request {
                Request::Subscribe => self.start_driver(),
                Request::Exit => {
                    self.stop();
                    return;
                }
                Request::Call(call) => self.queue_call(call),
                Request::Kill {
                    task,
                    agent,
                    reason,
                } => self.queue_kill(task, agent, reason),
                Request::Probe { task, agent, probe } => {
                    self.effects
                        .send(Message::Agent(agent, ToAgent::Probe(task, probe)));
                }
                Request::Regard(task, regard) => self.regard_unreachable_task(task, regard),
                Request::SetTimer { id, wait } => {
                    self.set_timer(wait, ProcessTimer::Scheduler(id.0))
                }
            }
        }
    }

    /// Queues a KILL, and reports why. A task that is being killed already keeps its first reason.
    pub(super) fn queue_kill(&mut self, task: TaskId, agent: AgentId, reason: KillReason) {
        if self.driver.framework.is_none() {
            return;
        }
        let reason = match self.driver.beliefs.get_mut(&task) {
            Some(belief) => *belief.kill_reason.get_or_insert(reason),
            None => reason,
        };
        self.effects.report(Fact::KillRequested { task, reason });
        self.queue_call(Call::Kill { task, agent });
    }

    /// Puts a call at the tail of the driver's own mailbox. The framework believes from now on that
    /// it has been made. One that has no framework id yet can make no call.
    pub(super) fn queue_call(&mut self, call: Call) {
        let Some(framework) = self.driver.framework else {
            return;
        };
        if let Call::Accept { tasks, .. } = &call {
            for task in tasks {
                self.believe_in(task, Belief::staging(task.agent, self.effects.now));
            }
        }
        if let Call::Teardown = call {
            self.driver.state = DriverState::Unsubscribed;
            self.driver.framework = None;
        }
        let send = ToDriver::SendCall {
            incarnation: self.driver.incarnation,
            framework,
            call,
        };
        self.effects.send(Message::Driver(self.driver.id, send));
    }

    /// Sends a call that has reached the head of the mailbox. While the driver is disconnected, the
    /// call is dropped instead.
    pub(super) fn send_call(&mut self, framework: FrameworkId, mut call: Call) {
        self.effects.spend(self.spec.time_per_call);
        // The acknowledgement of a task's end may have overtaken the question about it.
        if let Call::Reconcile(tasks) = &mut call
            && !tasks.is_empty()
        {
            tasks.retain(|(task, _)| self.driver.beliefs.contains_key(task));
            // With no task left, the call would be taken for an implicit reconciliation.
            if tasks.is_empty() {
                return;
            }
        }
        let is_disconnected = self.driver.state == DriverState::Subscribing
            && self.driver.framework == Some(framework);
        if !is_disconnected {
            self.effects
                .send(Message::Master(ToMaster::Call(framework, call)));
        } else if let Call::Accept { tasks, .. } = call {
            for task in tasks {
                self.drop_launch(&task);
            }
        }
    }

    /// Tells the scheduler that a launch was never sent, as `SchedulerProcess::acceptOffers` does.
    fn drop_launch(&mut self, task: &TaskInfo) {
        let state = if self.spec.info.partition_aware {
            TaskState::Dropped
        } else {
            TaskState::Lost
        };
        let update =
            StatusUpdate::synthetic(task.id, task.agent, state, Reason::MasterDisconnected);
        self.effects.report(Fact::TaskChanged {
            task: task.id,
            agent: task.agent,
            from: None,
            to: state,
            reason: update.reason,
        });
        self.status_update(update);
    }
}
