//! Callbacks, and the calls that they make. A call waits at the tail of the driver's own mailbox.

use super::{Belief, DriverContext, DriverState};
use crate::frameworks::{Request, Scheduler, SchedulerContext};
use crate::protocol::{
    Call, Fact, KillReason, Message, ProcessTimer, Reason, StatusUpdate, TaskState, ToDriver,
    ToMaster,
};
use crate::units::{AgentId, FrameworkId, TaskId};

impl DriverContext<'_, '_> {
    pub(super) fn callback(&mut self, run: impl FnOnce(&mut dyn Scheduler, &mut SchedulerContext)) {
        let Some(scheduler) = self
            .driver
            .scheduler
            .as_mut()
            .filter(|_| self.driver.state.is_running())
        else {
            return;
        };
        let mut requests = Vec::new();
        run(
            &mut **scheduler,
            &mut SchedulerContext {
                config: self.config,
                id: self.driver.id,
                effects: self.effects,
                requests: &mut requests,
            },
        );
        for request in requests {
            match request {
                Request::Subscribe => self.open_driver(),
                Request::Leave => return self.stop(),
                Request::Call(call) => self.queue_call(call),
                Request::Kill {
                    task,
                    agent,
                    reason,
                } => self.queue_kill(task, agent, reason),
                Request::Timer { wait, token } => {
                    self.set_timer(wait, ProcessTimer::Scheduler(token))
                }
            }
        }
    }

    pub(super) fn queue_kill(&mut self, task: TaskId, agent: AgentId, mut reason: KillReason) {
        if self.driver.framework.is_none() {
            return;
        }
        if let Some(belief) = self.driver.beliefs.get_mut(&task) {
            reason = *belief.kill_reason.get_or_insert(reason);
        }
        self.effects.report(Fact::KillRequested { task, reason });
        self.queue_call(Call::Kill { task, agent });
    }

    pub(super) fn queue_call(&mut self, call: Call) {
        let driver = &mut *self.driver;
        let Some(framework) = driver.framework else {
            return;
        };
        match &call {
            Call::Accept { tasks, .. } => {
                for task in tasks {
                    driver
                        .beliefs
                        .insert(task.id, Belief::on(task.agent, self.effects.now));
                    self.effects.report(Fact::TaskRequested {
                        task: task.id,
                        agent: task.agent,
                    });
                }
            }
            Call::Teardown => (driver.state, driver.framework) = (DriverState::Unsubscribed, None),
            _ => {}
        }
        self.effects.send(Message::Driver(
            driver.id,
            ToDriver::Send {
                incarnation: driver.incarnation,
                framework,
                call,
            },
        ));
    }

    /// While it is disconnected, calls are dropped and launches are reported lost.
    pub(super) fn send(&mut self, framework: FrameworkId, mut call: Call) {
        self.effects.spend(self.spec.time_per_call);
        // The acknowledgement of a task's end may have overtaken the question about it.
        if let Call::Reconcile(tasks) = &mut call
            && !tasks.is_empty()
        {
            tasks.retain(|(task, _)| self.driver.beliefs.contains_key(task));
            if tasks.is_empty() {
                return;
            }
        }
        if self.driver.state != DriverState::Subscribing || self.driver.framework != Some(framework)
        {
            self.effects
                .send(Message::Master(ToMaster::Call(framework, call)));
        } else if let Call::Accept { tasks, .. } = call {
            let state = if self.spec.info.partition_aware {
                TaskState::Dropped
            } else {
                TaskState::Lost
            };
            for task in tasks {
                let update =
                    StatusUpdate::synthetic(task.id, task.agent, state, Reason::MasterDisconnected);
                self.effects.report(Fact::TaskChanged {
                    task: task.id,
                    agent: task.agent,
                    from: None,
                    to: state,
                    reason: update.reason,
                });
                self.status(update);
            }
        }
    }

    pub(super) fn status(&mut self, update: StatusUpdate) {
        self.effects.spend(self.spec.time_per_update);
        // The acknowledgement goes out as the callback returns, ahead of any call it made.
        if update.from_agent {
            self.effects.send(Message::Master(ToMaster::Call(
                update.task.framework,
                Call::Acknowledge(update),
            )));
        }
        self.effects.report(Fact::UpdateHeard(update));
        if let Some(update) = self.revise_belief(update) {
            self.callback(|scheduler, cx| scheduler.status(update, cx));
        }
    }
}
