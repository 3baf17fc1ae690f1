//! The two steps of an ACCEPT, which turn offers into tasks.
//!
//! Mesos authorizes each task between the steps, so the second waits at the tail of the master's
//! mailbox. Meanwhile the offers are gone and the tasks are *pending*. A pending task can be
//! killed, and its agent or its framework can go away.

use std::rc::Rc;

use thin_vec::ThinVec;

use super::frameworks::FrameworkState;
use super::{AgentState, MasterContext};
use crate::protocol::{
    Fact, Grant, MAX_TASKS, Message, OfferFate, Operation, Reason, StatusUpdate, TaskInfo,
    TaskState, ToAgent, ToMaster, TooMany,
};
use crate::units::{AgentId, Duration, FrameworkId, OfferId, TaskId};

impl MasterContext<'_, '_> {
    /// The first step of an ACCEPT whose offers are all valid. Follows `Master::accept`.
    pub(super) fn accept(
        &mut self,
        offers: &[OfferId],
        operations: ThinVec<Operation>,
        tasks: Vec<TaskInfo>,
        refuse: Duration,
    ) {
        let fate = if tasks.is_empty() && operations.is_empty() {
            OfferFate::Declined
        } else {
            OfferFate::Accepted
        };
        let offered = self.remove_and_merge_offers(offers, fate);
        if self.master.tasks.len() + self.master.pending_tasks.len() + tasks.len() >= MAX_TASKS {
            self.effects.stop_run(TooMany::LiveTasks);
            return;
        }
        let Some(offered) = offered else {
            return;
        };
        for task in &tasks {
            self.master.pending_tasks.insert(task.id, task.agent);
        }
        self.effects.send(Message::Master(ToMaster::FinishAccept {
            offered: Box::new(offered),
            operations,
            tasks,
            refuse,
            removals_seen: self.master.agents_removed,
        }));
    }

    /// Ends offers of one agent and role, and returns all that they held.
    fn remove_and_merge_offers(&mut self, offers: &[OfferId], fate: OfferFate) -> Option<Grant> {
        let mut merged: Option<Grant> = None;
        for &offer in offers {
            let Some(grant) = self.remove_offer(offer, fate) else {
                continue;
            };
            match &mut merged {
                Some(merged) => merged.resources += &grant.resources,
                None => merged = Some(grant),
            }
        }
        merged
    }

    /// Refuses an ACCEPT that names an offer that it cannot use, as `Master::accept` does. Its
    /// other offers are discarded, and none of its tasks is launched.
    pub(super) fn reject_accept(
        &mut self,
        framework: FrameworkId,
        offers: &[OfferId],
        tasks: &[TaskInfo],
    ) {
        for &offer in offers {
            self.discard_offer(offer);
        }
        for task in tasks {
            self.drop_task(framework, task, Reason::InvalidOffers);
        }
    }

    /// The second step of an ACCEPT. It applies the operations, launches the tasks, and gives what is
    /// left over back to the allocator under the call's filter. Follows `Master::_accept`.
    pub(super) fn finish_accept(
        &mut self,
        mut offered: Grant,
        operations: &[Operation],
        tasks: Vec<TaskInfo>,
        mut refuse: Duration,
        removals_seen: u64,
    ) {
        self.spend_on_items(tasks.len());
        let framework = offered.framework;
        let framework_was_removed =
            self.master.framework_state(framework) == Some(FrameworkState::Removed);
        let agent_was_removed = self.master.was_removed_since(offered.agent, removals_seen);
        let agent_is_connected = self.master.agent_state(offered.agent) == AgentState::Connected;

        if !framework_was_removed && !agent_was_removed && agent_is_connected {
            let mut has_changed = false;
            for operation in operations {
                has_changed |= self.apply_operation(operation, &mut offered);
            }
            if has_changed {
                self.checkpoint_resources(offered.agent);
                // What has been converted is outside the filter, and brings the rest past it.
                refuse = Duration::ZERO;
            }
        }
        for task in tasks {
            let was_killed = self.master.pending_tasks.remove(&task.id).is_none();
            if was_killed || framework_was_removed {
                continue;
            }
            if agent_was_removed {
                self.drop_task(framework, &task, Reason::AgentRemoved);
            } else if !agent_is_connected {
                self.drop_task(framework, &task, Reason::AgentDisconnected);
            } else if self.master.is_drained(offered.agent) {
                // The order to drain has gone ahead, and so would never kill this task. In Mesos it
                // is the agent that drops it, with the same state and reason.
                self.drop_task(framework, &task, Reason::AgentDraining);
            } else {
                self.launch_task(task, &mut offered);
            }
        }
        if !agent_was_removed {
            self.recover(offered, refuse);
        }
    }

    /// Ends a task that cannot be launched, through no fault in its description.
    fn drop_task(&mut self, framework: FrameworkId, task: &TaskInfo, reason: Reason) {
        let state = self.state_for_framework(framework, TaskState::Dropped);
        self.reject_task(task.id, task.agent, state, reason);
    }

    /// Validates a task, takes what it needs out of `offered`, and sends it to its agent. This is
    /// the `LAUNCH` operation of `Master::_accept`.
    fn launch_task(&mut self, task: TaskInfo, offered: &mut Grant) {
        // A shared executor is paid for once, by the task that has it started.
        let new_shared_executor = task
            .executor
            .as_ref()
            .filter(|executor| !self.master.executors.contains_key(&executor.id));
        let mut needed = task.shape.resources.clone();
        if let Some(executor) = new_shared_executor {
            needed += &executor.resources;
        }
        let is_valid = task.agent == offered.agent
            && !task.shape.resources.is_empty()
            && !self.master.tasks.contains_key(&task.id)
            && offered.resources.contains(&needed);
        if !is_valid {
            self.reject_invalid_task(&task);
            return;
        }

        offered.resources -= &needed;
        if let Some(executor) = new_shared_executor {
            self.add_executor(executor.id, task.executor_booking(executor));
        }
        self.add_task(
            task.id,
            task.agent,
            Rc::clone(&task.shape),
            TaskState::Staging,
        );

        let new_executor = task.executor.is_none() || new_shared_executor.is_some();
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
        self.send_to_agent(task.agent, ToAgent::RunTask { task, new_executor });
    }

    fn reject_invalid_task(&mut self, task: &TaskInfo) {
        let state = if self.config.master.sends_task_error {
            TaskState::Error
        } else {
            TaskState::Lost
        };
        self.reject_task(task.id, task.agent, state, Reason::TaskInvalid);
    }

    /// Ends a task that was never booked or sent to an agent, and tells its framework.
    pub(super) fn reject_task(
        &mut self,
        task: TaskId,
        agent: AgentId,
        state: TaskState,
        reason: Reason,
    ) {
        debug_assert!(state.is_terminal(), "{task:?} is rejected as {state:?}");
        self.master.counters.count_ended_task(state, Some(reason));
        self.effects.report(Fact::TaskChanged {
            task,
            agent,
            from: None,
            to: state,
            reason: Some(reason),
        });
        self.forward(StatusUpdate::synthetic(task, agent, state, reason));
    }
}
