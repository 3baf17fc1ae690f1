//! Agents registering: for the first time, with a new master, or after being out of touch.

use std::rc::Rc;

use super::agents::AgentDescription;
use super::bookings::Booking;
use super::frameworks::FrameworkState;
use super::{AgentState, MasterContext};
use crate::model::ReturningAgents;
use crate::protocol::{
    AgentReport, Fact, Grant, Message, Reason, StatusUpdate, ToAgent, ToAllocator, ToPinger,
};
use crate::units::{AgentId, FrameworkId, Resources, distinct};

impl MasterContext<'_, '_> {
    /// Follows `Master::registerSlave` and `Master::reregisterSlave`, in one step.
    pub(super) fn register_agent(&mut self, agent: AgentId, report: AgentReport) {
        if self.master.is_machine_down(agent) {
            self.send_to_agent(agent, ToAgent::Shutdown);
            return;
        }
        let previous = self.master.agent_state(agent);
        // For an agent that the master knows, it is the master's record of reservations that holds.
        if previous.is_registered() {
            let known = &self.master.agent(agent).description().info;
            if known.reservations != report.info.reservations {
                self.checkpoint_resources(agent);
            }
        }
        let runs_something = !report.tasks.is_empty() || !report.executors.is_empty();
        if previous == AgentState::Unreachable
            && self.config.master.returning_agents == ReturningAgents::ShutDown
            && runs_something
        {
            self.send_to_agent(agent, ToAgent::Shutdown);
            return;
        }

        // What an agent brings to its very first registration was in place before the run began.
        if previous != AgentState::Unknown {
            self.spend_on_items(report.tasks.len());
        }
        self.master.set_agent_state(agent, AgentState::Connected);
        match previous {
            AgentState::Unknown | AgentState::Recovered | AgentState::Unreachable => {
                self.admit_agent(agent, report, previous);
            }
            AgentState::Disconnected => self.update_agent_activity(agent),
            AgentState::Connected => {}
        }
        self.answer_registration(agent);
        if self.master.is_drained(agent) {
            self.send_to_agent(agent, ToAgent::Drain);
        }
        if self.master.pings(agent) {
            self.effects.send(Message::Pinger(ToPinger::Watch(agent)));
        }
    }

    /// Repeats the kills that may have been lost, and tells the agent what the master believes to
    /// be there. Follows `Master::reconcileKnownSlave`.
    fn answer_registration(&mut self, agent: AgentId) {
        let record = self.master.agent(agent);
        for &id in &record.tasks {
            let task = &self.master.tasks[&id];
            if task.is_being_killed && !task.state.is_terminal() {
                self.effects
                    .send(Message::Agent(agent, ToAgent::KillTask(id)));
            }
        }
        // Ended tasks are listed too, since the agent may have lost the update that is still to be
        // acknowledged.
        let reply = ToAgent::Registered {
            term: self.master.registry.term,
            tasks: record.tasks.clone(),
            executors: record.executors.to_vec(),
        };
        self.send_to_agent(agent, reply);
    }

    /// Adds an agent to the cluster, with what it already runs. Follows `Master::addSlave`.
    fn admit_agent(&mut self, agent: AgentId, report: AgentReport, previous: AgentState) {
        self.master.registered_agents += 1;
        let record = self.master.agent_mut(agent);
        record.unreachable_tasks.clear();
        record.has_former_id_awaited = report.has_new_id && previous == AgentState::Recovered;
        record.description = Some(AgentDescription {
            info: Rc::clone(&report.info),
            total: Rc::clone(&report.total),
        });
        self.update_unavailability(agent);
        self.effects.report(Fact::AgentAdded {
            agent,
            total: &report.total,
            is_returning: previous != AgentState::Unknown && !report.has_new_id,
        });

        let total = Box::new(Resources::clone(&report.total));
        let used = self.book_reported_work(agent, report, previous);
        let active = self.master.is_active(agent);
        self.effects.report(Fact::AgentActive(agent, active));
        self.send_to_allocator(ToAllocator::AddAgent {
            agent,
            total,
            used,
            active,
        });
    }

    /// Books the executors and tasks that may stay on a newly admitted agent, and returns their
    /// bookings.
    ///
    /// A launch that arrived after it had been marked lost can leave an agent running more than it
    /// has. A task that no longer fits is killed.
    fn book_reported_work(
        &mut self,
        agent: AgentId,
        report: AgentReport,
        previous: AgentState,
    ) -> Vec<Grant> {
        let kept_frameworks = self.keep_or_shut_down_frameworks(agent, &report, previous);
        let mut capacity = Capacity::new(&report.total);
        for executor in report.executors {
            let is_wanted = kept_frameworks.contains(&executor.id.framework)
                && !self.master.executors.contains_key(&executor.id);
            if is_wanted && capacity.try_book(Booking::for_executor(&executor.booking)) {
                self.add_executor(executor.id, executor.booking);
            }
        }

        let tells_frameworks = previous == AgentState::Unreachable
            && self.config.master.returning_agents == ReturningAgents::KeepAll;
        for task in report.tasks {
            if !kept_frameworks.contains(&task.id.framework) {
                continue;
            }
            let booking = Booking::for_task(task.id, agent, &task.shape);
            if !task.state.is_terminal() && !capacity.try_book(booking) {
                self.send_to_agent(agent, ToAgent::KillTask(task.id));
                continue;
            }
            self.add_task(task.id, agent, task.shape, task.state);
            if tells_frameworks {
                let reason = Reason::AgentReregistered;
                self.forward(StatusUpdate::synthetic(task.id, agent, task.state, reason));
            }
        }
        capacity.booked
    }

    /// Returns the frameworks in the report whose work may stay, and has the agent shut the others
    /// down.
    fn keep_or_shut_down_frameworks(
        &mut self,
        agent: AgentId,
        report: &AgentReport,
        previous: AgentState,
    ) -> Vec<FrameworkId> {
        // A master that has failed over since the removal does not know which tasks were declared
        // lost, so it keeps them all.
        let keeps_only_partition_aware = previous == AgentState::Unreachable
            && self.config.master.returning_agents == ReturningAgents::KeepAware
            && self.master.agent(agent).last_removal > 0;

        let of_tasks = report.tasks.iter().map(|task| task.id.framework);
        let of_executors = report
            .executors
            .iter()
            .map(|executor| executor.id.framework);
        let mut kept = Vec::new();
        for framework in distinct(of_tasks.chain(of_executors)) {
            let is_removed = self.recover_framework(framework) == FrameworkState::Removed;
            let was_declared_lost =
                keeps_only_partition_aware && !self.framework_info(framework).partition_aware;
            if is_removed || was_declared_lost {
                self.send_to_agent(agent, ToAgent::ShutdownFramework(framework));
            } else {
                kept.push(framework);
            }
        }
        kept
    }
}

/// An agent's resources, as the work that it reports is booked against them.
struct Capacity {
    free: Resources,
    booked: Vec<Grant>,
}

impl Capacity {
    fn new(total: &Resources) -> Self {
        Self {
            free: total.clone(),
            booked: Vec::new(),
        }
    }

    /// Takes the booking out of what is free, or returns false if it does not fit.
    fn try_book(&mut self, booking: Booking) -> bool {
        if !self.free.contains(booking.resources) {
            return false;
        }
        self.free -= booking.resources;
        self.booked.push(booking.to_grant());
        true
    }
}
