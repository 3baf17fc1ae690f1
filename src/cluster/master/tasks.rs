//! Tasks: launched, updated, acknowledged, killed.

use super::frameworks::FrameworkState;
use super::{AgentState, MasterContext, Task};
use crate::protocol::{
    Fact, Grant, Message, Reason, StatusUpdate, TaskInfo, TaskState, ToAgent, ToDriver,
};
use crate::units::{AgentId, Duration, ExecutorId, TaskId};

impl MasterContext<'_, '_> {
    /// The second step of an ACCEPT. What is left over goes back under its filter.
    pub(super) fn finish_accept(
        &mut self,
        mut offered: Grant,
        tasks: Vec<TaskInfo>,
        refuse: Duration,
        removals_seen: u64,
    ) {
        self.spend_on_items(tasks.len());
        let is_void = self.master.is_void(offered.agent, removals_seen);
        let is_removed = self.master.standing(offered.framework) == Some(FrameworkState::Removed);
        for task in tasks {
            if self.master.pending.remove(&task.id).is_none() || is_removed {
                continue;
            } else if is_void || self.master.standing_of(offered.agent) != AgentState::Connected {
                let reason = if is_void {
                    Reason::AgentRemoved
                } else {
                    Reason::AgentDisconnected
                };
                self.reject_task(
                    task.id,
                    task.agent,
                    self.state_for_framework(offered.framework, TaskState::Dropped),
                    reason,
                );
            } else {
                self.launch(task, &mut offered);
            }
        }
        if !is_void {
            self.recover(offered, refuse);
        }
    }

    fn launch(&mut self, task: TaskInfo, offered: &mut Grant) {
        let new_shared = task
            .executor
            .as_ref()
            .filter(|executor| !self.master.executors.contains_key(&executor.id));
        let mut needed = task.resources.clone();
        if let Some(executor) = new_shared {
            needed += &executor.resources;
        }
        if task.agent != offered.agent
            || task.resources.is_empty()
            || self.master.tasks.contains_key(&task.id)
            || !offered.resources.contains(&needed)
        {
            let state = if self.config.master.sends_task_error {
                TaskState::Error
            } else {
                TaskState::Lost
            };
            return self.reject_task(task.id, task.agent, state, Reason::TaskInvalid);
        }
        offered.resources -= &needed;
        if let Some(executor) = new_shared {
            self.add_executor(executor.id, task.grant_of(&executor.resources));
        }
        self.add_task(task.id, task.grant_of(&task.resources), TaskState::Staging);
        let new_executor = task.executor.is_none() || new_shared.is_some();
        self.effects.report(Fact::TaskLaunched {
            task: &task,
            new_executor,
        });
        self.effects.report(Fact::TaskChanged {
            task: task.id,
            agent: task.agent,
            from: None,
            to: TaskState::Staging,
            reason: None,
        });
        self.effects.send(Message::Agent(
            task.agent,
            ToAgent::RunTask {
                task: Box::new(task),
                new_executor,
            },
        ));
    }

    pub(super) fn add_task(&mut self, id: TaskId, booking: Grant, state: TaskState) {
        if !state.is_terminal() {
            self.report_use(&booking);
        }
        self.master.agents[booking.agent.index()].tasks.push(id);
        self.record_of(id.framework).has_had_tasks = true;
        self.master.tasks.insert(
            id,
            Task {
                booking,
                state,
                reported: state,
                is_being_killed: false,
            },
        );
    }

    pub(super) fn add_executor(&mut self, id: ExecutorId, booking: Grant) {
        self.report_use(&booking);
        self.master.agents[booking.agent.index()].executors.push(id);
        self.record_of(id.framework).has_had_tasks = true;
        self.master.executors.insert(id, booking);
    }

    /// Its resources must have been freed.
    pub(super) fn drop_task(&mut self, id: TaskId) {
        if let Some(task) = self.master.tasks.remove(&id) {
            self.master.agents[task.booking.agent.index()]
                .tasks
                .retain(|other| *other != id);
        }
    }

    pub(super) fn drop_executor(&mut self, id: ExecutorId) {
        if let Some(booking) = self.master.executors.remove(&id) {
            self.master.agents[booking.agent.index()]
                .executors
                .retain(|other| *other != id);
            self.free(booking);
        }
    }

    fn report_use(&mut self, booking: &Grant) {
        self.effects.report(Fact::ResourcesUsed {
            framework: booking.framework,
            agent: booking.agent,
            resources: &booking.resources,
        });
    }

    fn free(&mut self, booking: Grant) {
        self.effects.report(Fact::ResourcesFreed {
            framework: booking.framework,
            agent: booking.agent,
            resources: &booking.resources,
        });
        self.recover(booking, Duration::ZERO);
    }

    /// Ends a task that never reached an agent.
    pub(super) fn reject_task(
        &mut self,
        task: TaskId,
        agent: AgentId,
        state: TaskState,
        reason: Reason,
    ) {
        self.master.counters.count_ending(state, Some(reason));
        self.effects.report(Fact::TaskChanged {
            task,
            agent,
            from: None,
            to: state,
            reason: Some(reason),
        });
        self.forward(StatusUpdate::synthetic(task, agent, state, reason));
    }

    /// Forgets a task whose agent it has lost touch with. The one update that it sends is never repeated.
    pub(super) fn mark_lost(&mut self, update: StatusUpdate) {
        self.effects.report(Fact::TaskWrittenOff(update));
        self.book_state(update.task, update.state, update.reason);
        self.drop_task(update.task);
        self.forward(update);
    }

    pub(super) fn status(&mut self, update: StatusUpdate, latest: TaskState) {
        if !self.master.standing_of(update.agent).is_held() {
            return;
        }
        self.effects.report(Fact::UpdateReceived(update));
        self.forward(update);
        if let Some(task) = self
            .master
            .tasks
            .get_mut(&update.task)
            .filter(|task| !task.reported.is_terminal())
        {
            task.reported = update.state;
        }
        self.book_state(
            update.task,
            if self.config.master.updates_carry_latest_state {
                latest
            } else {
                update.state
            },
            None,
        );
    }

    /// Resources are freed as soon as the master sees a terminal state. A `reason` marks one that it made itself.
    pub(super) fn book_state(&mut self, id: TaskId, state: TaskState, reason: Option<Reason>) {
        let Some(task) = self
            .master
            .tasks
            .get_mut(&id)
            .filter(|task| !task.state.is_terminal())
        else {
            return;
        };
        task.state = state;
        if state.is_terminal() || state == TaskState::Unreachable {
            let booking = task.booking.clone();
            self.master.counters.count_ending(state, reason);
            self.free(booking);
        }
    }

    pub(super) fn forward(&mut self, update: StatusUpdate) {
        if self.master.is_connected(update.task.framework) {
            self.effects.report(Fact::UpdateForwarded(update));
            self.effects.send(Message::Driver(
                update.task.framework.scheduler,
                ToDriver::Status(update),
            ));
        }
    }

    pub(super) fn acknowledge(&mut self, update: StatusUpdate) {
        if self.master.standing_of(update.agent) != AgentState::Connected {
            return;
        }
        if update.state.is_terminal() {
            // The update may have come through an earlier master.
            self.book_state(update.task, update.state, None);
            self.drop_task(update.task);
        }
        self.effects
            .send(Message::Agent(update.agent, ToAgent::Acknowledged(update)));
    }

    /// It is forwarded once, and again only if the agent registers anew.
    pub(super) fn kill(&mut self, task: TaskId, agent: AgentId) {
        if self.master.pending.remove(&task).is_some() {
            self.reject_task(task, agent, TaskState::Killed, Reason::KilledDuringLaunch);
        } else if let Some(known) = self.master.tasks.get_mut(&task) {
            known.is_being_killed = true;
            self.effects
                .send(Message::Agent(known.booking.agent, ToAgent::Kill(task)));
        } else if self.config.master.kill_reconciles {
            self.answer_for(task, agent);
        }
    }
}
