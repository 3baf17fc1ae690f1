//! What the master knows of each framework, and how one is added and removed.

use super::counters::FrameworkCounters;
use super::{Master, MasterContext};
use crate::model::ReturningAgents;
use crate::protocol::{DriverPid, Fact, FrameworkInfo, Reason, TaskState, ToAgent, ToAllocator};
use crate::units::{FrameworkId, distinct};

/// The master's record of one framework: the `Framework` struct of Mesos's `master.hpp`.
#[derive(Clone, Debug)]
pub struct FrameworkRecord {
    pub state: FrameworkState,
    /// The driver that subscribed last. It is the default, which no driver has, until one does.
    pub pid: DriverPid,
    pub counters: FrameworkCounters,
    /// Whether a task or an executor has ever been booked to it. If not, no agent can be running
    /// it, and the search for such agents is skipped.
    pub has_had_tasks: bool,
}

/// Where a framework stands with the master.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FrameworkState {
    /// A driver is subscribed.
    Connected,
    /// Its driver's socket has closed, and its failover timeout is running.
    Disconnected,
    /// It is known only from agents' reports. It has no failover timer, so its tasks run on.
    Recovered,
    /// It has been torn down, or has not come back in time. Its id cannot be used again.
    Removed,
}

impl Master {
    /// Whether the framework has a subscribed driver.
    pub fn is_connected(&self, framework: FrameworkId) -> bool {
        self.framework_state(framework) == Some(FrameworkState::Connected)
    }

    /// Where the framework stands, if this master has heard of it.
    pub(super) fn framework_state(&self, framework: FrameworkId) -> Option<FrameworkState> {
        self.frameworks.get(&framework).map(|record| record.state)
    }

    /// The record of a framework that this master has heard of.
    pub(super) fn framework_mut(&mut self, framework: FrameworkId) -> &mut FrameworkRecord {
        let record = self.frameworks.get_mut(&framework);
        record.expect("a framework is never forgotten")
    }

    /// Whether the framework lost the driver `pid`, and no driver has subscribed since.
    pub(super) fn awaits_failover(&self, framework: FrameworkId, pid: DriverPid) -> bool {
        let Some(record) = self.frameworks.get(&framework) else {
            return false;
        };
        record.state == FrameworkState::Disconnected && record.pid == pid
    }
}

impl<'a> MasterContext<'a, '_> {
    /// The framework's description of itself. It never changes, so it is read from the settings
    /// rather than carried by each SUBSCRIBE and each agent's report.
    pub(super) fn framework_info(&self, framework: FrameworkId) -> &'a FrameworkInfo {
        &self.config.framework(framework.scheduler).spec.info
    }

    /// What the framework is told in place of `state`, which is one of the states that came with
    /// partition awareness. That is TASK_LOST unless both it and the master are partition-aware.
    pub(super) fn state_for_framework(
        &self,
        framework: FrameworkId,
        state: TaskState,
    ) -> TaskState {
        let master_is_aware = self.config.master.returning_agents != ReturningAgents::ShutDown;
        if master_is_aware && self.framework_info(framework).partition_aware {
            state
        } else {
            TaskState::Lost
        }
    }

    /// Follows `Master::addFramework`.
    pub(super) fn add_framework(&mut self, framework: FrameworkId, state: FrameworkState) {
        let record = FrameworkRecord {
            state,
            pid: DriverPid::default(),
            counters: FrameworkCounters::default(),
            has_had_tasks: false,
        };
        self.master.frameworks.insert(framework, record);
        self.send_to_allocator(ToAllocator::AddFramework {
            framework,
            info: self.framework_info(framework).clone(),
            active: state == FrameworkState::Connected,
        });
    }

    /// Adds a framework that an agent has reported, if it is new, and returns where it stands.
    /// Follows `Master::recoverFramework`.
    pub(super) fn recover_framework(&mut self, framework: FrameworkId) -> FrameworkState {
        if let Some(state) = self.master.framework_state(framework) {
            return state;
        }
        self.add_framework(framework, FrameworkState::Recovered);
        FrameworkState::Recovered
    }

    /// Removes a framework for good. Follows `Master::removeFramework`.
    ///
    /// Its tasks are booked as killed at once, before their agents have heard, and no update is
    /// sent for them.
    pub(super) fn remove_framework(&mut self, framework: FrameworkId) {
        self.master.framework_mut(framework).state = FrameworkState::Removed;
        self.effects.report(Fact::FrameworkRemoved(framework));
        self.send_to_allocator(ToAllocator::DeactivateFramework(framework));
        self.discard_offers_of(framework);
        self.broadcast_to_agents(framework, &ToAgent::ShutdownFramework(framework));
        for task in self.master.tasks.ids_of(framework) {
            let killed = TaskState::Killed;
            self.update_task(task, killed, killed, Some(Reason::FrameworkRemoved));
            self.remove_task(task);
        }
        for executor in self.master.executors.ids(|id| id.framework == framework) {
            self.remove_executor(executor);
        }
        self.send_to_allocator(ToAllocator::RemoveFramework(framework));
    }

    /// Sends the agents a message about a framework.
    ///
    /// Mesos writes to every agent, and the master pays for that here too. But only those that run
    /// the framework would act on the message, so only their copies are simulated.
    pub(super) fn broadcast_to_agents(&mut self, framework: FrameworkId, message: &ToAgent) {
        self.spend_on_items(self.master.registered_agents);
        if !self.master.frameworks[&framework].has_had_tasks {
            return;
        }
        let tasks = self.master.tasks.of_framework(framework);
        let of_tasks = tasks.into_iter().map(|(_, task)| task.agent);
        let executors = self
            .master
            .executors
            .matching(|id, _| id.framework == framework);
        let of_executors = executors.map(|(_, booking)| booking.agent);
        for agent in distinct(of_tasks.chain(of_executors)) {
            self.send_to_agent(agent, message.clone());
        }
    }
}
